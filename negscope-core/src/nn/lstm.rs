//! One direction of an LSTM layer.

use super::activation::{ZERO, quantize, sigmoid, tanh};
use super::layer::{Buffers, CHUNK, padded};
use super::linear::{Linear, Panel, Rows};
use crate::Result;
use crate::format::Reader;
use crate::kernel::{LANES, Simd};

/// Input, forget, candidate and output. Each panel of units has its four gates side by side.
pub(crate) const GATES: usize = 4;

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
    ) {
        let panels = self.input.panels();
        let tokens = outputs.len() / (2 * width);
        let (feedback, from_inputs) = buffers.sums.split_at_mut(panels);
        let cells = &mut buffers.cells[..panels / GATES];
        let hidden = &mut buffers.hidden[..panels / GATES];
        cells.fill([0.0; LANES]);
        hidden.fill([ZERO; LANES]);

        for done in (0..tokens).step_by(CHUNK) {
            let count = CHUNK.min(tokens - done);
            let first = if backward { tokens - done - count } else { done };
            // The inputs' share of the gates waits for nothing, so it takes many tokens at once.
            self.input.apply(simd, inputs.skip(first), &mut from_inputs[..count * panels]);
            for step in 0..count {
                let at = if backward { count - 1 - step } else { step };
                self.recurrent.apply(
                    simd,
                    Rows { bytes: hidden.as_flattened(), stride: 0 },
                    feedback,
                );
                advance(&from_inputs[at * panels..][..panels], feedback, cells, hidden);
                let half = 2 * (first + at) + usize::from(backward);
                outputs[half * width..][..width].copy_from_slice(&hidden.as_flattened()[..width]);
            }
        }
    }
}

/// Moves every unit on by one token.
#[inline(always)]
fn advance(
    from_input: &[Panel],
    feedback: &[Panel],
    cells: &mut [Panel],
    hidden: &mut [[u8; LANES]],
) {
    let gates = from_input.as_chunks::<GATES>().0.iter().zip(feedback.as_chunks::<GATES>().0);
    for ((from_input, feedback), (cells, hidden)) in gates.zip(cells.iter_mut().zip(hidden)) {
        for lane in 0..LANES {
            let gate = |index: usize| from_input[index][lane] + feedback[index][lane];
            cells[lane] = sigmoid(gate(1)) * cells[lane] + sigmoid(gate(0)) * tanh(gate(2));
            hidden[lane] = quantize(sigmoid(gate(3)) * tanh(cells[lane]));
        }
    }
}
