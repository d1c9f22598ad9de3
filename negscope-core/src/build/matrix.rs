//! Float weights to the kernels' int8 layout, and back.

use alloc::vec;
use alloc::vec::Vec;

use super::writer::Writer;
use crate::Result;
use crate::error::check;
use crate::kernel::{DEPTH, LANES};
use crate::nn::activation::{STEPS, ZERO};
use crate::nn::layer::padded;
use crate::nn::linear::{BLOCK, Linear};

/// A linear layer in floats.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    /// The weights of each output, one output after another.
    pub weights: Vec<f32>,
    /// A bias for each output.
    pub bias: Vec<f32>,
}

/// For each byte of an input row, what one step of it is worth. Padding is worth nothing.
#[derive(Clone)]
pub(super) struct Columns(Vec<Option<f32>>);

impl Columns {
    pub fn new(steps: impl Iterator<Item = f32>) -> Self {
        let mut columns: Vec<_> = steps.map(Some).collect();
        columns.resize(padded(columns.len()), None);
        Self(columns)
    }

    /// The outputs of hidden units, which lie between -1 and 1.
    pub fn hidden(units: usize) -> Self {
        Self::new((0..units).map(|_| 1.0 / STEPS))
    }

    pub fn repeat(&self, times: usize) -> Self {
        Self(self.0.repeat(times))
    }

    /// Each real column's place in the row, and its step.
    fn real(&self) -> impl Iterator<Item = (usize, f32)> {
        self.0.iter().enumerate().filter_map(|(column, step)| Some((column, (*step)?)))
    }
}

/// Where the rows of a [`Matrix`] go: it has `gates` groups of `units` rows, and the file has each
/// panel of units with its gates side by side.
#[derive(Clone, Copy)]
pub(super) struct RowOrder {
    pub gates: usize,
    pub units: usize,
}

impl RowOrder {
    pub fn plain(units: usize) -> Self {
        Self { gates: 1, units }
    }

    fn panels(self) -> usize {
        self.gates * self.units.div_ceil(LANES)
    }

    /// The panel and lane of each row.
    fn places(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.gates).flat_map(move |gate| {
            (0..self.units).map(move |unit| (unit / LANES * self.gates + gate, unit % LANES))
        })
    }

    /// The offset of one weight, in a layer with `depth` tiles across.
    fn offset(self, (panel, lane): (usize, usize), column: usize, depth: usize) -> usize {
        let block = if panel < self.panels() / BLOCK * BLOCK { BLOCK } else { 1 };
        let tile = panel / block * block * depth + column / DEPTH * block + panel % block;
        (tile * LANES + lane) * DEPTH + column % DEPTH
    }
}

impl Matrix {
    /// The inputs' steps go into the weights, and their zero point into the bias.
    pub(super) fn write(
        &self,
        writer: &mut Writer,
        rows: RowOrder,
        columns: &Columns,
    ) -> Result<()> {
        let (width, depth) = (columns.real().count(), columns.0.len() / DEPTH);
        let count = rows.gates * rows.units;
        check(
            width > 0 && self.bias.len() == count && self.weights.len() == count * width,
            "layer size",
        )?;
        check(self.weights.iter().all(|weight| weight.is_finite()), "layer weights")?;
        let mut tiles = vec![0; rows.panels() * LANES * columns.0.len()];
        let mut factors = vec![[[0.0f32; LANES]; 2]; rows.panels()];
        for ((row, bias), place @ (panel, lane)) in
            self.weights.chunks(width).zip(&self.bias).zip(rows.places())
        {
            let per_step = || {
                row.iter()
                    .zip(columns.real())
                    .map(|(weight, (column, step))| (column, weight * step))
            };
            let scale = per_step()
                .map(|(_, weight)| weight.abs() / 127.0)
                .fold(f32::MIN_POSITIVE, f32::max);
            let mut sum = 0.0;
            for (column, weight) in per_step() {
                let quantized = libm::roundf(weight / scale);
                tiles[rows.offset(place, column, depth)] = (quantized as i8).cast_unsigned();
                sum += quantized;
            }
            factors[panel][0][lane] = scale;
            factors[panel][1][lane] = bias - scale * sum * f32::from(ZERO);
        }
        writer.tensor(tiles);
        writer.tensor(factors.into_iter().flatten().flatten().flat_map(f32::to_le_bytes));
        Ok(())
    }

    pub(super) fn read(linear: &Linear, rows: RowOrder, columns: &Columns) -> Self {
        let mut matrix = Self { weights: Vec::new(), bias: Vec::new() };
        for place @ (panel, lane) in rows.places() {
            let [scale, bias] = [lane, LANES + lane]
                .map(|at| f32::from_le_bytes(linear.factors[panel].as_chunks().0[at]));
            let mut sum = 0.0;
            for (column, step) in columns.real() {
                let quantized = f32::from(
                    linear.tiles.as_flattened()[rows.offset(place, column, linear.depth)]
                        .cast_signed(),
                );
                matrix.weights.push(quantized * scale / step);
                sum += quantized;
            }
            matrix.bias.push(bias + scale * sum * f32::from(ZERO));
        }
        matrix
    }
}
