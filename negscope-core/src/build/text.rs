//! A tokenizer's rules, from lists of words.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;

use super::writer::Writer;
use crate::Key;
use crate::chars::folded;
use crate::text::{TextRules, WordKind};

/// What a tokenizer should know of a language. Each field is words divided by white space.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WordLists {
    /// Words that keep their full stops or slashes: `dr.`, `e.g.`, `w/o`.
    pub abbreviations: String,
    /// Abbreviations only before a number: `no.`
    pub number_prefixes: String,
    /// Endings that split from their word: `n't`, `'s`.
    pub clitics: String,
    /// Two words written as one, with a bar between them: `can|not`.
    pub fused: String,
    /// Endings whose full stop ends no sentence: `.com`.
    pub endings: String,
    /// Words that, with a capital, open a sentence after an abbreviation or a line break.
    pub starters: String,
    /// Words that cannot end a sentence, so that the next line goes on with it.
    pub connectives: String,
}

/// A tokenizer that can still be changed.
#[derive(Clone, Debug, PartialEq)]
pub struct TextDraft {
    /// How many tokens a scope can extend to each side of its cue, from 16 to 256.
    pub reach: u16,
    words: BTreeMap<Key, [u8; 2]>,
}

impl Default for TextDraft {
    fn default() -> Self {
        Self { reach: 96, words: BTreeMap::new() }
    }
}

impl TextDraft {
    /// Adds to what the tokenizer knows.
    pub fn add(&mut self, lists: &WordLists) {
        let kinds = [
            (&lists.abbreviations, WordKind::Abbreviation),
            (&lists.number_prefixes, WordKind::NumberPrefix),
            (&lists.clitics, WordKind::Clitic),
            (&lists.endings, WordKind::Ending),
            (&lists.starters, WordKind::Starter),
            (&lists.connectives, WordKind::Connective),
        ];
        for (list, kind) in kinds {
            for word in list.split_whitespace() {
                self.words.entry(Key::of(word)).or_default()[0] |= kind as u8;
            }
        }
        for (first, second) in
            lists.fused.split_whitespace().filter_map(|word| word.split_once('|'))
        {
            self.words.entry(Key::of([first, second].concat())).or_default()[1] =
                folded(first.as_bytes()).count() as u8;
        }
    }

    /// The words that are two in one.
    pub(super) fn fused(&self) -> Vec<Key> {
        self.words.iter().filter(|(_, [_, split])| *split > 0).map(|(&word, _)| word).collect()
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.value(&self.reach);
        writer.key_index(self.words.keys().copied());
        writer.tensor(self.words.values().flatten().copied());
    }
}

impl From<&TextRules<'_>> for TextDraft {
    fn from(rules: &TextRules) -> Self {
        Self { reach: rules.reach() as u16, words: rules.entries().collect() }
    }
}
