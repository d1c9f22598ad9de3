//! A bidirectional LSTM layer.

use super::activation::{ZERO, quantize, sigmoid, tanh};
use super::layer::{padded, store};
use super::linear::{BLOCK, Linear, Panel, Rows};
use crate::Result;
use crate::arena::Arena;
use crate::format::Reader;
use crate::kernel::{LANES, Simd};

/// Input, forget, candidate and output. Each panel of units has its four gates side by side, which
/// makes them one block of the weights.
pub(crate) const GATES: usize = BLOCK;
/// Tokens whose sums are held at once: enough to reuse the weights, few enough to stay in cache. A
/// microcontroller has no cache, and little memory.
const CHUNK: usize = if cfg!(target_os = "none") { 1 } else { 24 };

/// What the directions work in, one after the other.
pub(crate) struct Memory<'a> {
    sums: &'a mut [[Panel; GATES]],
    cells: &'a mut [Panel],
    hidden: &'a mut [[u8; LANES]],
}

impl<'a> Memory<'a> {
    /// Memory for this many panels of units.
    pub fn carve(arena: &mut Arena<'a>, panels: usize) -> Self {
        Self {
            sums: arena.take(CHUNK * panels),
            cells: arena.take(panels),
            hidden: arena.take(2 * panels),
        }
    }
}

/// One direction's weights.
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
}

/// Runs both directions over `inputs`. Each writes its half of every row of `outputs`.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    directions: &[Lstm; 2],
    inputs: Rows,
    outputs: &mut [u8],
    width: usize,
    memory: &mut Memory,
) -> Option<()> {
    let tokens = outputs.len().checked_div(width)?;
    for (lstm, is_backward) in directions.iter().zip([false, true]) {
        let mut pass = Pass::new(lstm, memory)?;
        for done in (0..tokens).step_by(CHUNK) {
            let count = CHUNK.min(tokens - done);
            let first = if is_backward { tokens - done - count } else { done };
            pass.take_in(simd, inputs.skip(first), count)?;
            for step in 0..count {
                let at = if is_backward { count - 1 - step } else { step };
                pass.step(simd, at)?;
                let start = (first + at) * width + usize::from(is_backward) * width / 2;
                let half = outputs.get_mut(start..)?.get_mut(..width / 2)?;
                for (index, &panel) in pass.hidden.iter().enumerate() {
                    store(half.get_mut(index * LANES..)?, panel);
                }
            }
        }
    }
    Some(())
}

/// One direction on its way through a sentence.
struct Pass<'p> {
    lstm: &'p Lstm<'p>,
    /// The inputs' share of the gates, for the tokens that were last taken in.
    sums: &'p mut [[Panel; GATES]],
    cells: &'p mut [Panel],
    hidden: &'p mut [[u8; LANES]],
    next_hidden: &'p mut [[u8; LANES]],
}

impl<'p> Pass<'p> {
    #[inline(always)]
    fn new(lstm: &'p Lstm, memory: &'p mut Memory) -> Option<Self> {
        let blocks = lstm.input.panels() / GATES;
        let cells = memory.cells.get_mut(..blocks)?;
        let (hidden, next_hidden) =
            memory.hidden.get_mut(..2 * blocks)?.split_at_mut_checked(blocks)?;
        cells.fill([0.0; LANES]);
        hidden.fill([ZERO; LANES]);
        Some(Self { lstm, sums: memory.sums, cells, hidden, next_hidden })
    }

    /// The inputs' share of the gates waits for nothing, so it takes many tokens at once.
    #[inline(always)]
    fn take_in<S: Simd>(&mut self, simd: S, inputs: Rows, count: usize) -> Option<()> {
        let (sums, panels) = (self.sums.as_flattened_mut(), self.lstm.input.panels());
        self.lstm.input.apply(
            simd,
            inputs,
            count,
            #[inline(always)]
            |row, panel, values| sums.get_mut(row * panels + panel).map(|slot| *slot = values),
        )
    }

    /// Reads the token at `at` among those taken in.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, at: usize) -> Option<()> {
        let (blocks, recurrent) = (self.cells.len(), &self.lstm.recurrent);
        let from_input = self.sums.get(at * blocks..)?.get(..blocks)?;
        let previous = Rows { bytes: self.hidden.as_flattened(), stride: 0 };
        // Going to and fro, a step begins with the weights that the last left in the cache.
        let block_at = |turn: usize| if at.is_multiple_of(2) { turn } else { blocks - 1 - turn };
        let [mut feedback] =
            recurrent.product::<S, GATES, 1>(simd, block_at(0) * GATES, previous)?;
        for turn in 0..blocks {
            // The next block's weights load while this block's gates are worked out.
            let (block, ready) = (block_at(turn), feedback);
            if turn + 1 < blocks {
                [feedback] =
                    recurrent.product::<S, GATES, 1>(simd, block_at(turn + 1) * GATES, previous)?;
            }
            *self.next_hidden.get_mut(block)? =
                advance(from_input.get(block)?, &ready, self.cells.get_mut(block)?);
        }
        core::mem::swap(&mut self.hidden, &mut self.next_hidden);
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
