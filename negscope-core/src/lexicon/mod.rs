//! The words that may be cues. One lexicon serves every task, each picking its own classes.

mod class;
mod pattern;

use core::ops::Range;

use heapless::Vec;
use serde::{Deserialize, Serialize};

pub use class::{Classes, CueClass};
#[cfg(feature = "build")]
pub(crate) use pattern::Pattern;
use pattern::Patterns;

use crate::chars::{chars_backward, fold, is_word_part, offset_after};
use crate::format::{Reader, Table};
use crate::text::Token;
use crate::{Key, Result, Span};

/// The most words in a phrase.
pub const MAX_PHRASE_WORDS: usize = 8;

/// When a match needs the cue classifier's word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// The match is always a cue.
    #[default]
    Never,
    /// Only in a sentence with a question mark: `isn't it?` denies nothing.
    InQuestions,
    /// Context always decides: `save the date`, `all save one`.
    Always,
}

/// What follows from a word that opens an entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Form<Bytes> {
    /// The words with these keys come next.
    Phrase(Bytes),
    /// This word comes later in the sentence.
    Split(Key),
    /// The cue is these characters of the word.
    Affix { start: u8, end: u8 },
    /// A hyphen joins the word to the one before it.
    Hyphenated,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Entry<Bytes> {
    pub form: Form<Bytes>,
    pub class: CueClass,
    pub doubt: Doubt,
}

/// A place where an entry matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The entry's class.
    pub class: CueClass,
    /// When the entry is in doubt.
    pub doubt: Doubt,
    /// The cue: one span, or two if it is split.
    pub spans: Vec<Span, 2>,
    /// The tokens of the first span.
    pub(crate) opening: Range<usize>,
    /// The token of the second span.
    pub(crate) closing: Option<usize>,
}

impl Candidate {
    /// The positions of the cue's tokens in the sentence.
    pub fn tokens(&self) -> impl Iterator<Item = usize> + use<> {
        self.opening.clone().chain(self.closing)
    }
}

/// Phrases, split cues and affixed words, found by their first word; and patterns for other words.
#[derive(Clone, Debug)]
pub struct Lexicon<'a> {
    pub(crate) by_first_word: Table<'a>,
    pub(crate) patterns: Patterns<'a>,
}

impl<'a> Lexicon<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(Self {
            by_first_word: Table::read::<Entry<&[u8]>>(reader, "lexicon")?,
            patterns: Patterns::read(reader)?,
        })
    }

    /// A quick test that is false for nearly every token that opens no candidate.
    #[inline(always)]
    pub(crate) fn may_open(&self, key: Key, word: &[u8]) -> bool {
        self.by_first_word.index.may_have(key) | self.patterns.may_match(word)
    }

    /// A closer test, which is still true for every token that opens a candidate of one of `classes`.
    pub(crate) fn may_hold(
        &self,
        key: Key,
        word: &[u8],
        next: impl Fn() -> Option<Token>,
        classes: Classes,
    ) -> bool {
        let fits = |Entry { form, class, .. }: Entry<&[u8]>| {
            classes.contains(class)
                && match form {
                    Form::Phrase(words) => words
                        .first_chunk()
                        .is_none_or(|&word| next().is_some_and(|next| next.key == Key::from(word))),
                    Form::Split(_) | Form::Affix { .. } | Form::Hyphenated => true,
                }
        };
        self.by_first_word.get(key).any(fits)
            || self.patterns.may_match(word) && self.patterns.entry(word).is_some_and(fits)
    }

    /// Every entry that matches at token `at`. A split cue must close within `reach` tokens.
    /// Patterns are tried only on a word that no entry matches.
    pub fn candidates(
        &self,
        text: &[u8],
        tokens: &[Token],
        at: usize,
        reach: usize,
        mut found: impl FnMut(Candidate),
    ) {
        let Some((token, word)) =
            tokens.get(at).and_then(|token| Some((token, text.get(token.span.range())?)))
        else {
            return;
        };
        let following = tokens.get(at + 1..tokens.len().min(at + reach.max(1))).unwrap_or_default();
        let candidate = |Entry { form, class, doubt }: Entry<&[u8]>| {
            let (mut span, mut opening, mut closing) = (token.span, at..at + 1, None);
            match form {
                Form::Phrase(words) => {
                    let words = words.as_chunks().0.iter().map(|&word| Key::from(word));
                    let rest = following
                        .get(..words.len())
                        .filter(|rest| rest.iter().map(|token| token.key).eq(words))?;
                    span.end = rest.last().unwrap_or(token).span.end;
                    opening.end += rest.len();
                }
                Form::Split(word) => {
                    closing = Some(at + 1 + following.iter().position(|token| token.key == word)?)
                }
                Form::Affix { start, end } => {
                    span = Span::new(
                        span.start + offset_after(word, start.into()),
                        span.start + offset_after(word, end.into()),
                    );
                }
                Form::Hyphenated if ends_in_joining_hyphen(text.get(..span.start)?) => {}
                Form::Hyphenated => return None,
            }
            let mut spans = Vec::from_array([span]);
            if let Some(closing) = closing {
                spans.push(tokens.get(closing)?.span).ok()?;
            }
            (!span.is_empty()).then_some(Candidate { class, doubt, spans, opening, closing })
        };
        let listed = self.by_first_word.get(token.key).filter_map(&candidate);
        if listed.map(&mut found).count() == 0 {
            self.patterns.entry(word).and_then(candidate).map(found);
        }
    }
}

fn ends_in_joining_hyphen(text: &[u8]) -> bool {
    let mut before = chars_backward(text).map(|(_, c)| c);
    before.next().and_then(fold) == Some('-') && before.next().is_some_and(is_word_part)
}
