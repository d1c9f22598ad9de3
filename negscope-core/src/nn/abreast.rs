//! One direction of an LSTM over several sentences at once. Each weight is loaded once for them all,
//! and one sentence's step overlaps the others'. The answers are those of one sentence at a time.

use core::ops::Range;

use heapless::Vec;

use super::activation::ZERO;
use super::linear::Rows;
use super::lstm::{GATES, Half, Lstm, Memory, advance};
use crate::kernel::{LANES, Simd};
use crate::slices::insert_in_order;

/// The most sentences that a network takes in one run. A microcontroller has room for one.
pub const MAX_BATCH: usize = if cfg!(target_os = "none") { 1 } else { 32 };
/// Sentences that go through the weights side by side.
pub(super) const ABREAST: usize = if MAX_BATCH > 1 { 4 } else { 1 };

/// Each of [`ABREAST`] tracks takes the longest sentence left when it ends its last, so all finish
/// at about the same time.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    lstm: &Lstm,
    inputs: Rows,
    lengths: &[usize],
    outputs: &mut Half,
    memory: &mut Memory,
) -> Option<()> {
    let (mut waiting, mut start): (Vec<Range<usize>, MAX_BATCH>, _) = (Vec::new(), 0);
    for &length in lengths {
        insert_in_order(&mut waiting, start..start + length, |a, b| a.len() <= b.len());
        start += length;
    }
    let blocks = lstm.input.panels() / GATES;
    let (mut hidden, mut next_hidden) =
        memory.hidden.get_mut(..2 * ABREAST * blocks)?.split_at_mut_checked(ABREAST * blocks)?;
    let mut tracks = [const { 0..0 }; ABREAST];
    loop {
        let mut tokens = [None; ABREAST];
        for (index, (track, token)) in tracks.iter_mut().zip(&mut tokens).enumerate() {
            if Range::is_empty(track) {
                *track = waiting.pop().unwrap_or_default();
                memory.cells.get_mut(index * blocks..)?.get_mut(..blocks)?.fill([0.0; LANES]);
                hidden.get_mut(index * blocks..)?.get_mut(..blocks)?.fill([ZERO; LANES]);
            }
            *token = if outputs.is_backward { track.next_back() } else { track.next() };
        }
        if tokens == [None; ABREAST] {
            return Some(());
        }
        // A track with nothing left reads the first token, and its answer goes nowhere.
        let current = tokens.map(|token| inputs.skip(token.unwrap_or(0)).bytes);
        let previous =
            Rows { bytes: hidden.as_flattened(), stride: blocks * LANES }.first::<ABREAST>();
        for block in 0..blocks {
            let from_input =
                lstm.input.product::<S, GATES, ABREAST>(simd, block * GATES, current)?;
            let feedback =
                lstm.recurrent.product::<S, GATES, ABREAST>(simd, block * GATES, previous)?;
            for (index, (from_input, feedback)) in from_input.iter().zip(&feedback).enumerate() {
                let at = index * blocks + block;
                *next_hidden.get_mut(at)? =
                    advance(from_input, feedback, memory.cells.get_mut(at)?);
            }
        }
        (hidden, next_hidden) = (next_hidden, hidden);
        for (index, token) in tokens.into_iter().enumerate() {
            if let Some(token) = token {
                outputs.put(token, hidden.get(index * blocks..)?.get(..blocks)?)?;
            }
        }
    }
}
