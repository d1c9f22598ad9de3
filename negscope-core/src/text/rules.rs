//! What the tokenizer knows of one language. It comes from the model file.

use core::ops::RangeInclusive;

use super::Tokens;
use crate::error::check;
use crate::format::{KeyIndex, Reader};
use crate::{Key, Result};

/// A reason for the tokenizer to know a word. Each is a bit of the word's entry.
#[derive(Clone, Copy)]
pub(crate) enum WordKind {
    /// Keeps its full stops or slashes: `Dr.`, `e.g.`, `w/o`.
    Abbreviation = 1,
    /// An abbreviation only before a number: `No. 5`.
    NumberPrefix = 2,
    /// Splits from the word before it: `n't`, `'s`.
    Clitic = 4,
    /// Stays with the word before it: `.com`.
    Ending = 8,
    /// Opens a sentence when it follows an abbreviation or a line break with a capital.
    Starter = 16,
    /// Cannot end a sentence, so the line after it goes on: `of`, `the`.
    Connective = 32,
}

/// A language's abbreviations, contractions and sentence-boundary words.
#[derive(Clone, Copy, Debug)]
pub struct TextRules<'a> {
    reach: usize,
    words: KeyIndex<'a>,
    /// For each word, its kinds and the characters before its split if it is two words in one.
    entries: &'a [[u8; 2]],
    /// The bits of every word that is two in one, so that most words need no search.
    fused: [u64; 2],
}

fn bits(word: Key) -> [u64; 2] {
    [16, 28].map(|shift| 1 << (word.bits() >> shift & 63) | 1 << (word.bits() >> (shift + 6) & 63))
}

impl<'a> TextRules<'a> {
    /// The lower bound leaves room for the longest cue.
    pub(crate) const REACHES: RangeInclusive<u16> = 16..=256;

    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let reach = reader.value("reach")?;
        check(Self::REACHES.contains(&reach), "reach")?;
        let words = KeyIndex::read(reader, "tokenizer")?;
        let entries = reader.tensor(words.len(), "tokenizer")?;
        let fused = words.keys().zip(entries).filter(|(_, [_, split])| *split > 0);
        let fused = fused.map(|(word, _)| bits(word)).fold([0; 2], |[a, b], [c, d]| [a | c, b | d]);
        Ok(Self { reach: reach.into(), words, entries, fused })
    }

    /// The tokens of a text, each with whether it opens a sentence.
    pub fn tokens(&self, text: &'a str) -> Tokens<'a> {
        Tokens::new(*self, text.as_bytes(), 0)
    }

    /// How many tokens a scope can extend to each side of its cue.
    pub fn reach(&self) -> usize {
        self.reach
    }

    #[inline]
    fn entry(&self, word: Key) -> [u8; 2] {
        self.words.find(word).and_then(|at| self.entries.get(at).copied()).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn knows(&self, word: Key) -> bool {
        self.words.find(word).is_some()
    }

    pub(crate) fn is(&self, kind: WordKind, word: Key) -> bool {
        self.entry(word)[0] & kind as u8 != 0
    }

    /// The characters in the first half of a word like `cannot`.
    #[inline]
    pub(crate) fn fused_split(&self, word: Key) -> Option<usize> {
        let ([a, b], [c, d]) = (bits(word), self.fused);
        (a & !c | b & !d == 0)
            .then(|| self.entry(word)[1].into())
            .filter(|&characters| characters > 0)
    }

    #[cfg(feature = "build")]
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key, [u8; 2])> {
        self.words.keys().zip(self.entries.iter().copied())
    }
}
