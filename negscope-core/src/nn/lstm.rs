//! One direction of an LSTM layer.

use super::activation::{ZERO, quantize, sigmoid, tanh};
use super::layer::{Buffers, CHUNK, padded, store};
use super::linear::{BLOCK, Linear, Panel, Rows};
use crate::Result;
use crate::format::Reader;
use crate::kernel::{LANES, Simd};

/// Input, forget, candidate and output. Each panel of units has its four gates side by side, which
/// makes them one block of the weights.
pub(crate) const GATES: usize = BLOCK;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lstm<'a> {
    pub input: Linear<'a>,
    pub recurrent: Linear<'a>,
}

impl<'a> Lstm<'a> {
    pub fn read(reader: &mut Reader<'a>, units: usize, inputs: usize) -> Result<Self> {
        let panels = GATES * units.div_ceil(LANES);
        Ok(Self {
            input: Linear::read(reader, panels, inputs)?,
            recurrent: Linear::read(reader, panels, padded(units))?,
        })
    }

    /// Reads a row of `inputs` for each row of `outputs`, and writes that row's first half or, going
    /// backward, its second. Each half is `width` bytes.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        inputs: Rows,
        outputs: &mut [u8],
        width: usize,
        backward: bool,
        buffers: &mut Buffers,
    ) -> Option<()> {
        let blocks = self.input.panels() / GATES;
        let tokens = outputs.len().checked_div(2 * width)?;
        let cells = buffers.cells.get_mut(..blocks)?;
        let (mut hidden, mut next_hidden) =
            buffers.hidden.get_mut(..2 * blocks)?.split_at_mut_checked(blocks)?;
        cells.fill([0.0; LANES]);
        hidden.fill([ZERO; LANES]);

        for done in (0..tokens).step_by(CHUNK) {
            let count = CHUNK.min(tokens - done);
            let first = if backward { tokens - done - count } else { done };
            // The inputs' share of the gates waits for nothing, so it takes many tokens at once.
            let sums = buffers.sums.as_flattened_mut();
            self.input.apply(
                simd,
                inputs.skip(first),
                count,
                #[inline(always)]
                |row, panel, values| {
                    sums.get_mut(row * blocks * GATES + panel).map(|slot| *slot = values)
                },
            )?;
            for step in 0..count {
                let at = if backward { count - 1 - step } else { step };
                let from_input = buffers.sums.get(at * blocks..)?.get(..blocks)?;
                let previous = Rows { bytes: hidden.as_flattened(), stride: 0 };
                // Going to and fro, a step begins with the weights that the last left in the cache.
                let block_at = |turn: usize| if step % 2 == 0 { turn } else { blocks - 1 - turn };
                let [mut feedback] =
                    self.recurrent.product::<S, GATES, 1>(simd, block_at(0) * GATES, previous)?;
                for turn in 0..blocks {
                    let (block, ready) = (block_at(turn), feedback);
                    if turn + 1 < blocks {
                        [feedback] = self.recurrent.product::<S, GATES, 1>(
                            simd,
                            block_at(turn + 1) * GATES,
                            previous,
                        )?;
                    }
                    *next_hidden.get_mut(block)? =
                        advance(from_input.get(block)?, &ready, cells.get_mut(block)?);
                }
                (hidden, next_hidden) = (next_hidden, hidden);
                let half = 2 * (first + at) + usize::from(backward);
                let row = outputs.get_mut(half * width..)?.get_mut(..width)?;
                for (index, &panel) in hidden.iter().enumerate() {
                    store(row.get_mut(index * LANES..)?, panel);
                }
            }
        }
        Some(())
    }
}

/// Moves one panel of units on by a token, and returns their outputs.
#[inline(always)]
#[expect(clippy::indexing_slicing, reason = "every index is below its array's constant length")]
fn advance(
    from_input: &[Panel; GATES],
    feedback: &[Panel; GATES],
    cells: &mut Panel,
) -> [u8; LANES] {
    let mut hidden = [0; LANES];
    for lane in 0..LANES {
        let gate = |index: usize| from_input[index][lane] + feedback[index][lane];
        cells[lane] = sigmoid(gate(1)) * cells[lane] + sigmoid(gate(0)) * tanh(gate(2));
        hidden[lane] = quantize(sigmoid(gate(3)) * tanh(cells[lane]));
    }
    hidden
}
