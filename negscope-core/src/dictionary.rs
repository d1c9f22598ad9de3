//! What no rule can tell about a word: its irregular forms, what it names, and its opposites.

use serde::{Deserialize, Serialize};

use crate::format::{Reader, Table};
use crate::{Key, Label, Result};

/// A kind of fact about a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fact {
    /// The verb's past tense, where the spelling rules would give another, or where the verb looks
    /// like a form of another, as `found` does.
    Past,
    /// Its third person singular, likewise.
    ThirdPerson,
    /// The verb of which the word is an irregular form.
    Base,
    /// The noun usually names a person. This fact has no other word.
    Person,
    /// The noun usually names a place. This fact has no other word.
    Place,
    /// A word of the opposite meaning.
    Antonym,
}

/// Facts about words, each with the other word that it names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dictionary<'a>(pub Table<'a>);

impl<'a> Dictionary<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Table::read::<(Fact, &[u8])>(reader, "dictionary").map(Self)
    }

    pub fn all(self, word: Key, fact: Fact) -> impl Iterator<Item = Label> {
        let entries = self.0.get::<(Fact, &str)>(word);
        entries.filter(move |&(found, _)| found == fact).map(|(_, other)| Label::new(other))
    }

    pub fn get(self, word: Key, fact: Fact) -> Option<Label> {
        self.all(word, fact).next()
    }
}
