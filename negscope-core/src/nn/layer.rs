//! The hidden layers: a feed-forward window, or a bidirectional LSTM.

use serde::{Deserialize, Serialize};

use super::activation::{ZERO, quantize, tanh};
use super::linear::{Linear, Rows};
use super::lstm::{self, Lstm, Memory};
use crate::Result;
use crate::error::check;
use crate::format::Reader;
use crate::kernel::{DEPTH, LANES, Simd};

/// The most units in a layer, and the most columns in a network's input.
pub(crate) const MAX_UNITS: usize = 2048;

/// The bytes that a row of activations takes: whole steps of the kernel.
pub(crate) fn padded(width: usize) -> usize {
    width.next_multiple_of(DEPTH)
}

/// The kind and size of a hidden layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum LayerShape {
    /// A `tanh` layer over each token and its neighbours. Past the sentence's ends it sees zeros.
    Window {
        /// Tokens seen before.
        left: u8,
        /// Tokens seen after.
        right: u8,
        /// Outputs for each token.
        units: u16,
    },
    /// Two LSTMs, one reading each way, with their outputs side by side.
    BiLstm {
        /// Units in each direction.
        units: u16,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Layer<'a> {
    Window { left: usize, right: usize, units: usize, linear: Linear<'a> },
    BiLstm { units: usize, directions: [Lstm<'a>; 2] },
}

impl<'a> Layer<'a> {
    pub fn read(reader: &mut Reader<'a>, inputs: usize) -> Result<Self> {
        let shape = reader.value("layer")?;
        let (LayerShape::Window { units, .. } | LayerShape::BiLstm { units }) = shape;
        let units = usize::from(units);
        check(units <= MAX_UNITS, "layer size")?;
        Ok(match shape {
            LayerShape::Window { left, right, .. } => {
                let (left, right) = (usize::from(left), usize::from(right));
                let linear =
                    Linear::read(reader, units.div_ceil(LANES), (left + 1 + right) * inputs)?;
                Self::Window { left, right, units, linear }
            }
            LayerShape::BiLstm { .. } => Self::BiLstm {
                units,
                directions: [
                    Lstm::read(reader, units, inputs)?,
                    Lstm::read(reader, units, inputs)?,
                ],
            },
        })
    }

    /// Bytes in a row of output.
    pub fn width(&self) -> usize {
        match *self {
            Self::Window { units, .. } => padded(units),
            Self::BiLstm { units, .. } => 2 * padded(units),
        }
    }

    /// Rows that the layer reads before the first token, and after the last.
    pub fn margins(&self) -> (usize, usize) {
        match *self {
            Self::Window { left, right, .. } => (left, right),
            Self::BiLstm { .. } => (0, 0),
        }
    }

    /// Panels of units that keep a state from token to token.
    pub fn states(&self) -> usize {
        match *self {
            Self::Window { .. } => 0,
            Self::BiLstm { units, .. } => units.div_ceil(LANES),
        }
    }

    /// Fills `outputs`, a row for each token. `inputs` has rows of `width` bytes for the tokens and,
    /// still to be cleared, for the margins around them. A window takes one sentence, and an LSTM any
    /// `lengths`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        inputs: &mut [u8],
        width: usize,
        lengths: &[usize],
        outputs: &mut [u8],
        memory: &mut Memory,
    ) -> Option<()> {
        let (left, right) = self.margins();
        let end = inputs.len().checked_sub(right * width)?;
        inputs.get_mut(..left * width)?.fill(ZERO);
        inputs.get_mut(end..)?.fill(ZERO);
        let (inputs, own_width) = (Rows { bytes: inputs, stride: width }, self.width());
        match self {
            // Tokens lie one after another, so a window is just a longer row.
            Self::Window { linear, .. } => {
                let tokens = outputs.len().checked_div(own_width)?;
                linear.apply(
                    simd,
                    inputs,
                    tokens,
                    #[inline(always)]
                    |token, panel, sums| {
                        let mut units = [0; LANES];
                        units
                            .iter_mut()
                            .zip(sums)
                            .for_each(|(unit, sum)| *unit = quantize(tanh(sum)));
                        store(
                            outputs
                                .get_mut(token * own_width..)?
                                .get_mut(panel * LANES..own_width)?,
                            units,
                        );
                        Some(())
                    },
                )
            }
            Self::BiLstm { directions, .. } => {
                lstm::run(simd, directions, inputs, lengths, outputs, own_width, memory)
            }
        }
    }
}

/// Writes a panel, or as much of it as a row still has room for.
#[inline(always)]
pub(super) fn store<T: Copy>(room: &mut [T], panel: [T; LANES]) {
    match room.first_chunk_mut() {
        Some(whole) => *whole = panel,
        None => room.iter_mut().zip(panel).for_each(|(slot, value)| *slot = value),
    }
}
