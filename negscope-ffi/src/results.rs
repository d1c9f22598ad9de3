//! What a call found, laid out in the caller's buffer.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use negscope_core::{Negation, Offsets, Span};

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

// Both types are whole words, so one alignment serves the front of a buffer and its back.
const _: () = assert!(align_of::<NegscopeNegation>() == WORD && align_of::<NegscopeSpan>() == WORD);
const WORD: usize = size_of::<usize>();

/// Fills a buffer with negations from its front, and with their spans from its back.
pub struct ResultWriter<'a> {
    /// Every write and every pointer given to C derives from this one.
    start: *mut u8,
    /// The bytes that are still free, as offsets from `start`; both are multiples of a word.
    free: Range<usize>,
    buffer: PhantomData<&'a mut [MaybeUninit<u8>]>,
}

impl<'a> ResultWriter<'a> {
    pub fn new(buffer: &'a mut [MaybeUninit<u8>]) -> Self {
        let slack = buffer.as_ptr().addr().wrapping_neg() % WORD;
        let aligned = buffer.get_mut(slack..).unwrap_or_default();
        Self {
            start: aligned.as_mut_ptr().cast(),
            free: 0..aligned.len() / WORD * WORD,
            buffer: PhantomData,
        }
    }

    /// Adds a negation to `results` and returns true, or else sets `results.needed`.
    pub fn push(
        &mut self,
        negation: &Negation,
        offsets: &mut Offsets,
        results: &mut NegscopeResults,
    ) -> bool {
        let lists = [negation.cue, negation.scope, negation.event];
        let size = size_of::<NegscopeNegation>()
            + lists.iter().map(|spans| spans.len() * size_of::<NegscopeSpan>()).sum::<usize>();
        if size > self.free.len() {
            results.needed = size + WORD - 1;
            return false;
        }
        let mut in_unit = |span: Span| NegscopeSpan {
            start: offsets.offset_in_unit(span.start),
            end: offsets.offset_in_unit(span.end),
        };
        let [cue, scope, event] = lists.map(|spans| {
            self.free.end -= spans.len() * size_of::<NegscopeSpan>();
            let list = self.start.wrapping_add(self.free.end).cast::<NegscopeSpan>();
            for (index, &span) in spans.iter().enumerate() {
                // SAFETY: the place is aligned, and within the free bytes that `size` was checked against.
                unsafe { list.add(index).write(in_unit(span)) };
            }
            list.cast_const()
        });
        let [cue_count, scope_count, event_count] = lists.map(<[Span]>::len);
        let (sentence, confidence, cue_class) =
            (in_unit(negation.sentence), negation.confidence, 1 << negation.class as u32);
        let written = NegscopeNegation {
            cue,
            cue_count,
            scope,
            scope_count,
            event,
            event_count,
            sentence,
            confidence,
            cue_class,
        };
        // SAFETY: as for the spans.
        unsafe { self.start.add(self.free.start).cast::<NegscopeNegation>().write(written) };
        self.free.start += size_of::<NegscopeNegation>();
        (results.negations, results.count) = (self.start.cast(), results.count + 1);
        true
    }
}
