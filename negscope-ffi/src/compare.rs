//! `negscope_compare`, and what a decoder can ask with no reference.

use core::ffi::{c_char, c_void};

use negscope_core::compare::{Place, Tally, token_positions};
use negscope_core::{Offsets, Span};

use crate::results::NegscopeSpan;
use crate::status::{NEGSCOPE_RESULTS_TOO_SMALL, NegscopeStatus, Stop, guard};
use crate::workspace::NegscopeWorkspace;
use crate::writer::ResultWriter;
use crate::{options, pointers};

/// Spans count the tokens that spaces divide, from 0. Only `negscope_compare` takes this unit.
pub const NEGSCOPE_UNIT_TOKENS: u32 = 3;

/// Only the reference has the negation.
pub const NEGSCOPE_DROPPED: u32 = 0;
/// Only the hypothesis has it.
pub const NEGSCOPE_ADDED: u32 = 1;
/// The hypothesis negates something else.
pub const NEGSCOPE_MOVED: u32 = 2;

/// Running text, or a decoder's tokens with spaces between them. SentencePiece pieces, "@@" pieces
/// and Moses escapes are read as the words that they spell.
#[repr(C)]
pub struct NegscopeText {
    /// Its bytes.
    pub data: *const c_char,
    /// The number of bytes.
    pub size: usize,
}

/// How to report differences. Every field but `size` has its default at zero.
#[repr(C)]
pub struct NegscopeCompareOptions {
    /// sizeof(negscope_compare_options).
    pub size: usize,
    /// The NEGSCOPE_UNIT_ that spans count.
    pub unit: u32,
}

/// A negation that was dropped, added or moved. The spans of a text that lacks it are empty.
#[repr(C)]
pub struct NegscopeDifference {
    /// The cue in the reference.
    pub reference_cue: NegscopeSpan,
    /// The word that it negates; empty if none stands near.
    pub reference_negated: NegscopeSpan,
    /// The cue in the hypothesis.
    pub hypothesis_cue: NegscopeSpan,
    /// The word that it negates; empty if none stands near.
    pub hypothesis_negated: NegscopeSpan,
    /// NEGSCOPE_DROPPED, NEGSCOPE_ADDED or NEGSCOPE_MOVED.
    pub kind: u32,
    /// From 0 to 1: how sure it is that the meaning changed.
    pub severity: f32,
}

/// How one hypothesis's negations differ from the reference's.
#[repr(C)]
pub struct NegscopeComparison {
    /// The differences, which lie in the result buffer; NULL if there is no buffer.
    pub differences: *const NegscopeDifference,
    /// The number of differences.
    pub count: usize,
    /// From 0 to 1. Two texts with no negation score 0, however much they differ.
    pub mismatch: f32,
    /// The mismatch is 0.5 or more.
    pub error: bool,
}

/// The negations of a text. If you count a source yourself, set `words` and leave `implied` at 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NegscopeTally {
    /// Negating words, such as "not" and "kein".
    pub words: usize,
    /// Affixes and words that imply a negation, which a translation may or may not spell out.
    pub implied: usize,
}

/// A hypothesis beside the tally of its source.
#[repr(C)]
pub struct NegscopeFeatures {
    /// The hypothesis's own negations.
    pub tally: NegscopeTally,
    /// The tokens in the scopes of its negating words.
    pub scope_tokens: usize,
    /// Its negating words less the source's.
    pub difference: isize,
    /// The lowest confidence among those negations, or 1 with none.
    pub confidence: f32,
    /// From 0 to 1. Implied negations on either side excuse a difference.
    pub mismatch: f32,
    /// The mismatch is 0.5 or more.
    pub error: bool,
}

impl From<Tally> for NegscopeTally {
    fn from(Tally { words, implied }: Tally) -> Self {
        Self { words, implied }
    }
}

/// Compares `count` English hypotheses with their reference, and fills `count` comparisons.
///
/// `options` may be NULL. If you want only the mismatches, pass NULL and 0 for `buffer`. Otherwise
/// the differences go there; after NEGSCOPE_RESULTS_TOO_SMALL, `*needed` is a size that holds them
/// all. `needed` may be NULL. After any failure the comparisons mean nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_compare(
    workspace: *mut NegscopeWorkspace,
    reference: NegscopeText,
    hypotheses: *const NegscopeText,
    count: usize,
    options: *const NegscopeCompareOptions,
    comparisons: *mut NegscopeComparison,
    buffer: *mut c_void,
    buffer_size: usize,
    needed: *mut usize,
) -> NegscopeStatus {
    guard(|| {
        let wants_differences = !buffer.is_null();
        // SAFETY: the header's rules for pointers.
        let (needed, NegscopeWorkspace(workspace), wanted, hypotheses, unit, comparisons, buffer) = unsafe {
            (
                (!needed.is_null()).then(|| pointers::output(needed, 0)).transpose()?,
                pointers::one_mut(workspace)?,
                pointers::text(reference.data, reference.size)?,
                pointers::input(hypotheses, count)?,
                pointers::options(options)?.map_or(0, |options| options.unit),
                pointers::outputs(comparisons, count)?,
                pointers::memory(buffer, buffer_size)?,
            )
        };
        let unit = (unit != NEGSCOPE_UNIT_TOKENS).then(|| options::unit(unit)).transpose()?;
        let spans = |place: Option<Place>, text: &str| {
            let convert = |span: Span| {
                unit.map_or_else(
                    || token_positions(text, span),
                    |unit| Offsets::new(text.as_bytes(), unit).in_unit(span),
                )
            };
            [place.map(|place| place.cue), place.and_then(|place| place.negated)]
                .map(|span| span.map(convert).unwrap_or_default().into())
        };
        let (mut reference, mut writer) = (workspace.reference(wanted)?, ResultWriter::new(buffer));
        for (hypothesis, slot) in hypotheses.iter().zip(comparisons) {
            // SAFETY: the header's rules for pointers.
            let found = unsafe { pointers::text(hypothesis.data, hypothesis.size) }?;
            let comparison = reference.compare(found)?;
            let count = comparison.differences().count();
            let differences = comparison.differences().map(|difference| {
                let [reference_cue, reference_negated] = spans(difference.reference, wanted);
                let [hypothesis_cue, hypothesis_negated] = spans(difference.hypothesis, found);
                let kind = match (difference.reference, difference.hypothesis) {
                    (_, None) => NEGSCOPE_DROPPED,
                    (None, _) => NEGSCOPE_ADDED,
                    _ => NEGSCOPE_MOVED,
                };
                NegscopeDifference {
                    reference_cue,
                    reference_negated,
                    hypothesis_cue,
                    hypothesis_negated,
                    kind,
                    severity: difference.severity,
                }
            });
            let differences =
                if wants_differences { writer.list(count, differences) } else { core::ptr::null() };
            slot.write(NegscopeComparison {
                differences,
                count,
                mismatch: comparison.mismatch(),
                error: comparison.is_error(),
            });
        }
        let Some(shortfall) = writer.shortfall() else { return Ok(()) };
        needed.into_iter().for_each(|needed| *needed = shortfall);
        Err(Stop(NEGSCOPE_RESULTS_TOO_SMALL))
    })
}

/// Counts the negations of a text in the language of the workspace's model. For a source, that can
/// be one of the built-in cue lists: "de-cues", "es-cues" or "fr-cues".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_count(
    workspace: *mut NegscopeWorkspace,
    text: NegscopeText,
    tally: *mut NegscopeTally,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (tally, NegscopeWorkspace(workspace), text) = unsafe {
            (
                pointers::output(tally, Tally::default().into())?,
                pointers::one_mut(workspace)?,
                pointers::text(text.data, text.size)?,
            )
        };
        *tally = workspace.tally(text)?.into();
        Ok(())
    })
}

/// Fills `count` features for `count` hypotheses of one source, for a decoder that has no reference.
/// After any failure the features mean nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_compare_source(
    workspace: *mut NegscopeWorkspace,
    source: NegscopeTally,
    hypotheses: *const NegscopeText,
    count: usize,
    features: *mut NegscopeFeatures,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (NegscopeWorkspace(workspace), hypotheses, features) = unsafe {
            (
                pointers::one_mut(workspace)?,
                pointers::input(hypotheses, count)?,
                pointers::outputs(features, count)?,
            )
        };
        for (hypothesis, slot) in hypotheses.iter().zip(features) {
            // SAFETY: the header's rules for pointers.
            let text = unsafe { pointers::text(hypothesis.data, hypothesis.size) }?;
            let found =
                workspace.features(text, Tally { words: source.words, implied: source.implied })?;
            slot.write(NegscopeFeatures {
                tally: found.tally.into(),
                scope_tokens: found.scope_tokens,
                difference: found.difference,
                confidence: found.confidence,
                mismatch: found.mismatch,
                error: found.is_error(),
            });
        }
        Ok(())
    })
}
