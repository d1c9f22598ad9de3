//! Byte ranges into the caller's text.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A range of a text, in bytes, with its end excluded. It serializes as `[start, end]`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
#[repr(C)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset just past the last byte.
    pub end: usize,
}

impl Span {
    /// The span from `start` up to `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The span as a range, for slicing.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The number of bytes covered.
    pub const fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// Whether the span covers nothing.
    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// The bytes that both spans cover, if there are any.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let shared = Self::new(self.start.max(other.start), self.end.min(other.end));
        (!shared.is_empty()).then_some(shared)
    }

    /// The part of this span that the first overlapping one of `others` covers.
    pub fn covered_by(self, others: &[Self]) -> Option<Self> {
        others.iter().find_map(|other| self.overlap(*other))
    }

    /// Cuts a token at the edges of a cue, as in `care|less|ly`, and says which piece is the cue.
    pub fn split_at_cue(self, cue: &[Self]) -> impl Iterator<Item = (Self, bool)> + use<> {
        let marked = self.covered_by(cue).unwrap_or(Self::new(self.end, self.end));
        let before = Self::new(self.start, marked.start);
        let after = Self::new(marked.end, self.end);
        [(before, false), (marked, true), (after, false)]
            .into_iter()
            .filter(|(piece, _)| !piece.is_empty())
    }
}

impl From<[usize; 2]> for Span {
    fn from([start, end]: [usize; 2]) -> Self {
        Self { start, end }
    }
}

impl From<Span> for [usize; 2] {
    fn from(span: Span) -> Self {
        [span.start, span.end]
    }
}
