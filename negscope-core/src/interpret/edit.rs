//! What becomes of each word of a sentence.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::Label;
use crate::english::Tense;

/// A [`Change`] in plain bytes, so that it can lie in the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Edit {
    kind: u8,
    word: Label,
}

pub(super) enum Change {
    Keep,
    Drop,
    Replace(Label),
    /// The word stays, after this one.
    Insert(Label),
    Inflect(Tense),
}

impl Edit {
    pub const KEEP: Self = Self { kind: 0, word: Label::EMPTY };
    pub const DROP: Self = Self { kind: 1, ..Self::KEEP };

    pub fn replace(word: &str) -> Self {
        Self { kind: 2, word: Label::new(word) }
    }

    pub fn insert(word: &str) -> Self {
        Self { kind: 3, word: Label::new(word) }
    }

    pub fn inflect(tense: Tense) -> Self {
        Self { kind: 4 + tense as u8, ..Self::KEEP }
    }

    pub fn change(self) -> Change {
        match self.kind {
            0 => Change::Keep,
            1 => Change::Drop,
            2 => Change::Replace(self.word),
            3 => Change::Insert(self.word),
            4 => Change::Inflect(Tense::Past),
            _ => Change::Inflect(Tense::ThirdPerson),
        }
    }
}

/// An edit for each word. Positions beyond the sentence are ignored.
pub(super) struct Edits<'a>(&'a mut [Edit]);

impl<'a> Edits<'a> {
    /// Edits that change nothing, for as many `words` as `buffer` holds.
    pub fn new(buffer: &'a mut [Edit], words: usize) -> Self {
        let edits = buffer.get_mut(..words).unwrap_or_default();
        edits.fill(Edit::KEEP);
        Self(edits)
    }

    pub fn get(&self, at: usize) -> Edit {
        self.0.get(at).copied().unwrap_or(Edit::KEEP)
    }

    pub fn set(&mut self, at: usize, edit: Edit) {
        self.set_all(at..at + 1, edit);
    }

    pub fn set_all(&mut self, words: Range<usize>, edit: Edit) {
        self.0.get_mut(words).unwrap_or_default().fill(edit);
    }
}
