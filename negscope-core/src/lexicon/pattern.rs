//! Productive affixes, for words that no list can hold: `un…able`, `…less`.

use heapless::{String, Vec};
use serde::{Deserialize, Serialize};

use super::{CueClass, Doubt, Entry, Form};
use crate::Result;
use crate::chars::folded;
use crate::format::Reader;

const MAX_PATTERNS: usize = 32;
/// Characters that must stand between a pattern's head and its tail.
const SHORTEST_ROOT: usize = 3;
/// Bytes in the longest word that is tried.
const LONGEST_WORD: usize = 64;

/// Words that begin with `head` and end with `tail`, both folded. The first that matches counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pattern<'a> {
    pub head: &'a str,
    pub tail: &'a str,
    /// The cue is this many characters at the start of the tail, or the head if that is 0.
    pub cue_in_tail: u8,
    pub class: CueClass,
    pub doubt: Doubt,
}

#[derive(Clone, Debug)]
pub(crate) struct Patterns<'a> {
    pub all: Vec<Pattern<'a>, MAX_PATTERNS>,
    /// The letters that can stand first and second in a match, as bit sets.
    first_letters: [u32; 2],
    /// The same for the last and second last, for patterns with no head.
    last_letters: [u32; 2],
}

/// Accents are folded only later, so a byte outside ASCII may be any letter.
#[inline]
fn letter_bit(byte: u8) -> u32 {
    if byte.is_ascii() { 1 << (byte & 31) } else { u32::MAX }
}

impl<'a> Patterns<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut patterns = Self {
            all: reader.value("affix patterns")?,
            first_letters: [0; 2],
            last_letters: [0; 2],
        };
        for (Pattern { head, tail, .. }, place) in
            patterns.all.iter().flat_map(|pattern| [(pattern, 0), (pattern, 1)])
        {
            if head.is_empty() {
                patterns.last_letters[place] |=
                    tail.bytes().nth_back(place).map_or(u32::MAX, letter_bit);
            } else {
                patterns.first_letters[place] |=
                    head.as_bytes().get(place).copied().map_or(u32::MAX, letter_bit);
            }
        }
        Ok(patterns)
    }

    #[inline]
    pub fn may_match(&self, word: &[u8]) -> bool {
        let &[first, second, .., second_last, last] = word else { return false };
        let fits = |letters: [u32; 2], a, b| {
            (letters[0] & letter_bit(a) != 0) & (letters[1] & letter_bit(b) != 0)
        };
        fits(self.first_letters, first, second) | fits(self.last_letters, last, second_last)
    }

    pub fn entry(&self, word: &[u8]) -> Option<Entry> {
        let mut plain: String<LONGEST_WORD> = String::new();
        let mut length = 0;
        for (_, c) in folded(word) {
            (c.is_alphabetic() || c == '-').then_some(())?;
            plain.push(c).ok()?;
            length += 1;
        }
        self.all.iter().find_map(|&Pattern { head, tail, cue_in_tail, class, doubt }| {
            let root = plain.strip_prefix(head)?.strip_suffix(tail)?.chars().count();
            let tail_start = length - tail.chars().count() as u8;
            let (start, end) = match cue_in_tail {
                0 => (0, tail_start - root as u8),
                _ => (tail_start, tail_start.saturating_add(cue_in_tail)),
            };
            (root >= SHORTEST_ROOT).then_some(Entry {
                form: Form::Affix { start, end },
                class,
                doubt,
            })
        })
    }
}
