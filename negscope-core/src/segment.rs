//! The tokens in hand: a whole sentence or, of a very long one, an overlapping stretch.

use crate::Span;
use crate::arena::Arena;
use crate::slices::Lenient;
use crate::text::{Sentence, TextRules, Token, Tokens, span_of};

/// Where tokens come from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Text(&'a [u8]),
    Sentence(Sentence<'a>),
}

impl<'a> Source<'a> {
    pub fn text(&self) -> &'a [u8] {
        match self {
            Self::Text(text) | Self::Sentence(Sentence { text, .. }) => text,
        }
    }
}

/// A point in a text from which tagging can go on, in byte offsets. The default is the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// Where to read from, so that the next cue has its context.
    pub context: usize,
    /// Cues that begin before this are already reported.
    pub next: usize,
}

/// Holds four reaches of tokens. When a sentence has more, the segment answers for the cues in its
/// first three, and the next one starts at the third, so every cue has a full reach on each side.
pub(crate) struct Segment<'a> {
    buffer: &'a mut [Token],
    count: usize,
    /// Cues that open at this token or later are the next segment's.
    pub own_tokens: usize,
    /// Where the next segment starts, if any text is left.
    pub following: Option<Cursor>,
    pub has_tags: bool,
}

impl<'a> Segment<'a> {
    pub fn capacity(reach: usize) -> usize {
        4 * reach
    }

    pub fn carve(arena: &mut Arena<'a>, reach: usize) -> Self {
        Self {
            buffer: arena.take(Self::capacity(reach)),
            count: 0,
            own_tokens: 0,
            following: None,
            has_tags: false,
        }
    }

    /// Takes in the tokens from byte `from` on.
    pub fn fill(&mut self, rules: &TextRules, source: Source, from: usize) {
        match source {
            Source::Text(text) => self.fill_from(Tokens::new(*rules, text, from), rules.reach()),
            Source::Sentence(Sentence { text, tokens }) => {
                let rest = tokens.part(tokens.partition_point(|token| token.start < from)..);
                self.fill_from(
                    Sentence { text, tokens: rest }.tokens().map(|token| (token, false)),
                    rules.reach(),
                );
            }
        }
    }

    fn fill_from(&mut self, tokens: impl Iterator<Item = (Token, bool)>, reach: usize) {
        (self.count, self.following, self.has_tags) = (0, None, false);
        for (token, opens_sentence) in tokens {
            if opens_sentence && self.count > 0 {
                self.following = Some(Cursor { context: token.span.start, next: token.span.start });
                break;
            }
            let Some(slot) = self.buffer.get_mut(self.count) else {
                self.own_tokens = 3 * reach;
                self.following = Some(Cursor {
                    context: self.buffer.item(2 * reach).span.start,
                    next: self.buffer.item(3 * reach).span.start,
                });
                return;
            };
            *slot = token;
            self.count += 1;
        }
        self.own_tokens = self.count;
    }

    pub fn tokens(&self) -> &[Token] {
        self.buffer.part(..self.count)
    }

    pub fn tokens_mut(&mut self) -> &mut [Token] {
        self.buffer.part_mut(..self.count)
    }

    /// Whether a cue that opens at token `at` is only part of it.
    pub fn splits(&self, at: usize, cue: &[Span]) -> bool {
        self.tokens().get(at).is_some_and(|token| token.span.covered_by(cue) != Some(token.span))
    }

    pub fn span(&self) -> Span {
        span_of(self.tokens())
    }
}
