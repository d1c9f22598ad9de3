//! What can be said of a translation with no reference: only how its negations count up.

use super::{ERROR_THRESHOLD, pieces, profile};
use crate::text::Tokens;
use crate::{CueClass, Cursor, Negation, Options, Result, Workspace};

/// The negations of a text, in any language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Negating words, such as `not` and `kein`.
    pub words: usize,
    /// Affixes and words that imply a negation, which a translation may or may not spell out.
    pub implied: usize,
}

/// A hypothesis beside the [`Tally`] of its source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// The hypothesis's own negations.
    pub tally: Tally,
    /// The tokens in the scopes of its negating words.
    pub scope_tokens: usize,
    /// The lowest confidence among those negations, or 1 with none.
    pub confidence: f32,
    /// Its negating words less the source's.
    pub difference: isize,
    /// From 0 to 1. Implied negations on either side excuse a difference.
    pub mismatch: f32,
}

impl Features {
    /// Whether the mismatch is high enough to call the hypothesis wrong.
    pub fn is_error(&self) -> bool {
        self.mismatch >= ERROR_THRESHOLD
    }
}

impl Workspace<'_> {
    /// Counts the negations of a text in this model's language. A model of cues alone is enough.
    ///
    /// # Errors
    ///
    /// The text has subword pieces, and more than [`MAX_JOINED_BYTES`](super::MAX_JOINED_BYTES).
    pub fn tally(&mut self, text: &str) -> Result<Tally> {
        self.tally_with(text, true, |_, _| {})
    }

    /// The features of a hypothesis in this model's language, for a decoder to rescore with.
    ///
    /// # Errors
    ///
    /// As for [`Self::tally`], or the model has no scope network.
    pub fn features(&mut self, hypothesis: &str, source: Tally) -> Result<Features> {
        let (rules, mut scope_tokens, mut confidence) = (self.model.text, 0, 1f32);
        let tally = self.tally_with(hypothesis, false, |text, negation| {
            let tokens =
                |end, start| Tokens::new(rules, text.get(..end).unwrap_or_default(), start);
            scope_tokens += negation
                .scope
                .iter()
                .map(|span| tokens(span.end, span.start).count())
                .sum::<usize>();
            confidence = confidence.min(negation.confidence);
        })?;
        let excess = |own: Tally, other: Tally| {
            own.words.saturating_sub(other.words.saturating_add(other.implied))
        };
        let mismatch = match excess(tally, source).max(excess(source, tally)) {
            0 if tally.words == source.words => 0.0,
            0 => 0.25,
            // Languages often differ by one in a long sentence, but seldom on whether it has any.
            _ if tally.words.min(source.words) == 0 => 0.9,
            1 => 0.6,
            _ => 0.7,
        };
        let difference = tally.words.cast_signed().saturating_sub_unsigned(source.words);
        Ok(Features { tally, scope_tokens, confidence, difference, mismatch })
    }

    fn tally_with(
        &mut self,
        text: &str,
        cues_only: bool,
        mut each_word: impl FnMut(&[u8], Negation),
    ) -> Result<Tally> {
        let buffer = core::mem::take(&mut self.comparer.hypothesis.joined);
        let mut count = || {
            let text = pieces::join(text, buffer)?
                .and_then(|length| buffer.get(..length))
                .unwrap_or(text.as_bytes());
            let mut negations = self.resume(
                text,
                Options::default().with_classes(profile::CLASSES).with_cues_only(cues_only),
                Cursor::default(),
            )?;
            let mut tally = Tally::default();
            while let Some(negation) = negations.next() {
                if negation.class == CueClass::Negation && !negation.is_affix {
                    tally.words += 1;
                    each_word(text, negation);
                } else {
                    tally.implied += 1;
                }
            }
            Ok(tally)
        };
        let tally = count();
        self.comparer.hypothesis.joined = buffer;
        tally
    }
}
