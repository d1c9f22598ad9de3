//! A dictionary of facts about words.

use alloc::collections::BTreeSet;
use alloc::string::String;

use super::writer::Writer;
use crate::dictionary::{Dictionary, Fact};
use crate::{Key, Label};

/// A dictionary that can still be changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DictionaryDraft(BTreeSet<(Key, (Fact, String))>);

impl DictionaryDraft {
    /// Adds a fact about `word`, unless the other word that it names is too long for a [`Label`].
    pub fn add(&mut self, word: &str, fact: Fact, other: &str) {
        if other.len() <= Label::CAPACITY {
            self.0.insert((Key::of(word), (fact, other.into())));
        }
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.table(self.0.iter().map(|(word, entry)| (*word, entry)));
    }
}

impl From<Dictionary<'_>> for DictionaryDraft {
    fn from(dictionary: Dictionary) -> Self {
        Self(dictionary.0.entries().collect())
    }
}
