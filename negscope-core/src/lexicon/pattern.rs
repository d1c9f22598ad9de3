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
    /// The letters that can stand in each of the first three places of a match, as bit sets.
    first_letters: [u32; 3],
    /// The same from the last place back, for patterns with no head.
    last_letters: [u32; 3],
}

/// Accents are folded only later, so a byte outside ASCII may be any letter.
fn letter_bit(byte: u8) -> u32 {
    if byte.is_ascii() { 1 << (byte & 31) } else { u32::MAX }
}

impl<'a> Patterns<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let all: Vec<Pattern, MAX_PATTERNS> = reader.value("affix patterns")?;
        let letters = |has_head: bool, letter: fn(&Pattern, usize) -> Option<u8>| {
            let patterns = || all.iter().filter(|pattern| pattern.head.is_empty() != has_head);
            [0, 1, 2].map(|place| {
                patterns().fold(0, |set, pattern| {
                    set | letter(pattern, place).map_or(u32::MAX, letter_bit)
                })
            })
        };
        let first_letters =
            letters(true, |pattern, place| pattern.head.as_bytes().get(place).copied());
        let last_letters = letters(false, |pattern, place| pattern.tail.bytes().nth_back(place));
        Ok(Self { all, first_letters, last_letters })
    }

    #[inline(always)]
    pub fn may_match(&self, word: &[u8]) -> bool {
        // A word that is too short is tested as spaces, since a branch here would be hard to predict.
        let word = core::hint::select_unpredictable(word.len() > SHORTEST_ROOT, word, b"    ");
        let (Some(&first), Some(&[x, y, z])) = (word.first_chunk(), word.last_chunk()) else {
            return false;
        };
        let fits = |[a, b, c]: [u32; 3], [x, y, z]: [u8; 3]| {
            a >> (x & 31) & b >> (y & 31) & c >> (z & 31) | u32::from((x | y | z) >> 7)
        };
        (fits(self.first_letters, first) | fits(self.last_letters, [z, y, x])) & 1 != 0
    }

    pub fn entry(&self, word: &[u8]) -> Option<Entry<&'static [u8]>> {
        // Most words that get this far are ASCII, and need no folding to be turned away.
        let same =
            |a: Option<&[u8]>, b: &str| a.is_some_and(|a| a.eq_ignore_ascii_case(b.as_bytes()));
        let fits = |Pattern { head, tail, .. }: &Pattern| {
            same(word.get(..head.len()), head)
                && same(word.get(word.len().wrapping_sub(tail.len())..), tail)
        };
        if word.is_ascii() && !self.all.iter().any(fits) {
            return None;
        }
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
