//! What a call found, as C sees it.

use core::ffi::c_char;
use core::ptr;

use negscope_core::Span;

/// A range of the text, with its end excluded.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NegscopeSpan {
    /// The offset of its start.
    pub start: usize,
    /// The offset just past its end.
    pub end: usize,
}

/// One negation. Each list of spans is in order and lies in the result buffer.
#[repr(C)]
pub struct NegscopeNegation {
    /// The words or affix that negate: one span, or two for the likes of "neither ... nor".
    pub cue: *const NegscopeSpan,
    /// The number of spans in `cue`.
    pub cue_count: usize,
    /// What is negated. It leaves the cue out, can have gaps, and can be empty.
    pub scope: *const NegscopeSpan,
    /// The number of spans in `scope`.
    pub scope_count: usize,
    /// The negated event or property, where the sentence states it as fact.
    pub event: *const NegscopeSpan,
    /// The number of spans in `event`.
    pub event_count: usize,
    /// The sentence or, of a very long one, the part that was read for this cue.
    pub sentence: NegscopeSpan,
    /// From `negscope_interpret`, what a negated verb implies; otherwise NULL.
    pub reading: *const NegscopeReading,
    /// From 0 to 1: the cue's probability times that of the least certain word of the scope.
    pub confidence: f32,
    /// One of the NEGSCOPE_CLASS_ bits.
    pub cue_class: u32,
}

/// A point from which a call can go on. Only pass it back, with the same text and options.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NegscopeCursor {
    /// Its meaning may change between releases.
    pub opaque: [usize; 4],
}

/// What a call found.
#[repr(C)]
pub struct NegscopeResults {
    /// The negations, in the order of their cues. They lie in the result buffer.
    pub negations: *const NegscopeNegation,
    /// The number of negations; 0 after any failure.
    pub count: usize,
    /// After NEGSCOPE_MORE or NEGSCOPE_RESULTS_TOO_SMALL: where to go on from.
    pub next: NegscopeCursor,
    /// After either of those: a size of buffer that holds the next negation.
    pub needed: usize,
}

impl NegscopeResults {
    pub fn empty() -> Self {
        Self { negations: ptr::null(), count: 0, next: NegscopeCursor::default(), needed: 0 }
    }
}

impl From<Span> for NegscopeSpan {
    fn from(Span { start, end }: Span) -> Self {
        Self { start, end }
    }
}

/// One positive statement that a negation may imply.
#[repr(C)]
pub struct NegscopeInterpretation {
    /// The statement, such as "John eats something, but not meat.", ending in NUL.
    pub text: *const c_char,
    /// Its bytes, without the NUL.
    pub text_size: usize,
    /// The words of the role that it takes as denied.
    pub span: NegscopeSpan,
    /// That role, ending in NUL: PropBank's, such as "ARG0" or "ARGM-TMP", or "V".
    pub role: [c_char; 16],
    /// From 0, surely false, to 5, surely true.
    pub score: f32,
}

/// What a negated verb implies. All of it lies in the result buffer.
#[repr(C)]
pub struct NegscopeReading {
    /// The negated verb.
    pub verb: NegscopeSpan,
    /// The sentence made positive, ending in NUL.
    pub counterpart: *const c_char,
    /// Its bytes, without the NUL.
    pub counterpart_size: usize,
    /// The interpretations, the best first.
    pub interpretations: *const NegscopeInterpretation,
    /// The number of interpretations.
    pub count: usize,
}
