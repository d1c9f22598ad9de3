//! A bidirectional LSTM layer.

use super::abreast::{self, ABREAST};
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
    pub cells: &'a mut [Panel],
    pub hidden: &'a mut [[u8; LANES]],
}

impl<'a> Memory<'a> {
    /// Memory for this many panels of units.
    pub fn carve(arena: &mut Arena<'a>, panels: usize) -> Self {
        Self {
            sums: arena.take(CHUNK * panels),
            cells: arena.take(ABREAST * panels),
            hidden: arena.take(2 * ABREAST * panels),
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

/// Runs both directions over each sentence of `inputs`. Each writes its half of every row of `outputs`.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    directions: &[Lstm; 2],
    inputs: Rows,
    lengths: &[usize],
    outputs: &mut [u8],
    width: usize,
    memory: &mut Memory,
) -> Option<()> {
    for (lstm, is_backward) in directions.iter().zip([false, true]) {
        let mut outputs = Half { rows: &mut *outputs, width, is_backward };
        if S::MANY_REGISTERS && lengths.len() >= ABREAST {
            abreast::run(simd, lstm, inputs, lengths, &mut outputs, memory)?;
            continue;
        }
        let mut start = 0;
        for &tokens in lengths {
            let mut pass = Pass::new(lstm, memory)?;
            for done in (0..tokens).step_by(CHUNK) {
                let count = CHUNK.min(tokens - done);
                let first = start + if is_backward { tokens - done - count } else { done };
                pass.take_in(simd, inputs.skip(first), count)?;
                for step in 0..count {
                    let at = if is_backward { count - 1 - step } else { step };
                    pass.step(simd, at)?;
                    outputs.put(first + at, pass.hidden)?;
                }
            }
            start += tokens;
        }
    }
    Some(())
}

/// One direction's half of each row of a layer's output.
pub(super) struct Half<'a> {
    rows: &'a mut [u8],
    width: usize,
    pub is_backward: bool,
}

impl Half<'_> {
    #[inline(always)]
    pub fn put(&mut self, token: usize, hidden: &[[u8; LANES]]) -> Option<()> {
        let start = token * self.width + usize::from(self.is_backward) * self.width / 2;
        let half = self.rows.get_mut(start..)?.get_mut(..self.width / 2)?;
        for (index, &panel) in hidden.iter().enumerate() {
            store(half.get_mut(index * LANES..)?, panel);
        }
        Some(())
    }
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
        let previous = [self.hidden.as_flattened()];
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
pub(super) fn advance(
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
