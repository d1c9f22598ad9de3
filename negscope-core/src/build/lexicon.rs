//! A cue lexicon, from entries as people write them.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::writer::Writer;
use crate::chars::folded;
use crate::lexicon::{Doubt, Entry, Form, Lexicon, MAX_PHRASE_WORDS, Pattern};
use crate::text::TextRules;
use crate::{CueClass, Key};

/// Why a lexicon entry cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EntryError {
    /// A phrase is empty or too long.
    #[error("a phrase has 1 to {MAX_PHRASE_WORDS} tokens")]
    Length,
    /// A side of `...` is not one token.
    #[error("a split cue has one token on each side of its dots")]
    Split,
    /// The braces or the star are misplaced.
    #[error("an affix is written {{un}}fair, care{{less}}, {{un}}*able or *{{less}}ly")]
    Affix,
}

#[derive(Clone, Debug, PartialEq)]
struct OwnedPattern {
    head: String,
    tail: String,
    cue_in_tail: u8,
    class: CueClass,
    doubt: Doubt,
}

/// A lexicon that can still be changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LexiconDraft {
    entries: BTreeMap<(Key, Form<Vec<u8>>, CueClass), Doubt>,
    patterns: Vec<OwnedPattern>,
}

impl LexiconDraft {
    /// Adds an entry, or changes the doubt of one that is there. `rules` splits it into tokens.
    ///
    /// | Entry | Matches |
    /// |---|---|
    /// | `no longer` | these tokens in a row |
    /// | `neither ... nor` | the first token, and the second later on |
    /// | `-free` | the word, where a hyphen joins it to the one before |
    /// | `{un}fair`, `care{less}ly` | the word, with the part in braces as its cue |
    /// | `{un}*able`, `*{less}` | any such word that no other kind of entry matches; the first pattern added wins |
    ///
    /// # Errors
    ///
    /// The entry is none of these.
    pub fn add(
        &mut self,
        entry: &str,
        class: CueClass,
        doubt: Doubt,
        rules: &TextRules,
    ) -> Result<(), EntryError> {
        let keys =
            |words: &str| -> Vec<Key> { rules.tokens(words).map(|(token, _)| token.key).collect() };
        let (first, form) = if let Some((before, rest)) = entry.split_once('{') {
            let (cue, after) =
                rest.split_once('}').filter(|(cue, _)| !cue.is_empty()).ok_or(EntryError::Affix)?;
            if entry.contains('*') {
                return self.add_pattern([before, cue, after].map(fold), class, doubt);
            }
            let start = length(before)?;
            (
                Key::of([before, cue, after].concat()),
                Form::Affix { start, end: start.saturating_add(length(cue)?) },
            )
        } else if let Some((opening, closing)) = entry.split_once(" ... ") {
            let (&[opening], &[closing]) = (&*keys(opening), &*keys(closing)) else {
                return Err(EntryError::Split);
            };
            (opening, Form::Split(closing))
        } else if let Some(&[word]) = entry.strip_prefix('-').map(keys).as_deref() {
            (word, Form::Hyphenated)
        } else {
            let words = keys(entry);
            let (&first, rest) = words
                .split_first()
                .filter(|_| words.len() <= MAX_PHRASE_WORDS)
                .ok_or(EntryError::Length)?;
            (first, Form::Phrase(rest.iter().flat_map(|&word| <[u8; 8]>::from(word)).collect()))
        };
        self.entries.insert((first, form, class), doubt);
        Ok(())
    }

    fn add_pattern(
        &mut self,
        [before, cue, after]: [String; 3],
        class: CueClass,
        doubt: Doubt,
    ) -> Result<(), EntryError> {
        let (head, tail, cue_in_tail) = match (before.as_str(), after.strip_prefix('*')) {
            ("", Some(tail)) => (cue, tail.into(), 0),
            ("*", None) => (String::new(), [cue.as_str(), &after].concat(), length(&cue)?),
            _ => return Err(EntryError::Affix),
        };
        self.patterns.retain(|old| (&old.head, &old.tail, old.class) != (&head, &tail, class));
        self.patterns.push(OwnedPattern { head, tail, cue_in_tail, class, doubt });
        Ok(())
    }

    /// Skimming finds the `not` of `cannot` only if the whole word is in the table, so each of
    /// `fused` is there, with an entry that matches nothing.
    pub(super) fn write(&self, writer: &mut Writer, fused: &[Key]) {
        let mut entries = self.entries.clone();
        entries.extend(fused.iter().map(|&word| {
            ((word, Form::Affix { start: 0, end: 0 }, CueClass::Idiom), Doubt::Never)
        }));
        writer.table(
            entries
                .into_iter()
                .map(|((first, form, class), doubt)| (first, Entry { form, class, doubt })),
        );
        let patterns = self.patterns.iter().map(|p| Pattern {
            head: &p.head,
            tail: &p.tail,
            cue_in_tail: p.cue_in_tail,
            class: p.class,
            doubt: p.doubt,
        });
        writer.value(&patterns.collect::<Vec<_>>());
    }
}

fn fold(word: &str) -> String {
    folded(word.as_bytes()).map(|(_, c)| c).collect()
}

fn length(word: &str) -> Result<u8, EntryError> {
    folded(word.as_bytes()).count().try_into().map_err(|_| EntryError::Affix)
}

impl From<&Lexicon<'_>> for LexiconDraft {
    fn from(lexicon: &Lexicon) -> Self {
        let owned = |p: &Pattern| OwnedPattern {
            head: p.head.into(),
            tail: p.tail.into(),
            cue_in_tail: p.cue_in_tail,
            class: p.class,
            doubt: p.doubt,
        };
        Self {
            entries: lexicon
                .by_first_word
                .entries::<Entry<Vec<u8>>>()
                .map(|(first, entry)| ((first, entry.form, entry.class), entry.doubt))
                .collect(),
            patterns: lexicon.patterns.all.iter().map(owned).collect(),
        }
    }
}
