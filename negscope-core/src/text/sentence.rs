//! A sentence that the caller has already split into tokens.

use super::Token;
use crate::{Error, Result, Span};

/// A text and the caller's own tokens, which stand in for the model's tokenizer.
#[derive(Clone, Copy, Debug)]
pub struct Sentence<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) tokens: &'a [Span],
}

impl<'a> Sentence<'a> {
    /// Pairs a text with its tokens: spans of bytes, in order, none empty and none overlapping.
    ///
    /// # Errors
    ///
    /// [`Error::BadSpan`] names the first token that breaks those rules.
    pub fn new(text: &'a str, tokens: &'a [Span]) -> Result<Self> {
        check_spans(text.as_bytes(), tokens.iter().copied(), "token")?;
        Ok(Self { text: text.as_bytes(), tokens })
    }

    /// The tokens, as the networks see them.
    pub fn tokens(&self) -> impl Iterator<Item = Token> + use<'a> {
        let text = self.text;
        self.tokens.iter().map(move |&span| Token::read(text, span))
    }

    /// Checks that a cue's spans keep to the same rules as tokens.
    pub(crate) fn check_cue(&self, cue: &[Span]) -> Result<()> {
        check_spans(self.text, cue.iter().copied(), "cue span")
    }
}

/// Checks that spans are in order, on characters, and neither empty nor overlapping.
pub(crate) fn check_spans(
    text: &[u8],
    spans: impl Iterator<Item = Span>,
    what: &'static str,
) -> Result<()> {
    let is_boundary = |at: usize| {
        text.get(at).map_or(at == text.len(), |&byte| !crate::offsets::is_continuation(byte))
    };
    let mut previous_end = 0;
    for (index, span) in spans.enumerate() {
        if span.is_empty()
            || span.start < previous_end
            || !is_boundary(span.start)
            || !is_boundary(span.end)
        {
            return Err(Error::BadSpan { what, index });
        }
        previous_end = span.end;
    }
    Ok(())
}
