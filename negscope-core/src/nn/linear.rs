//! The one matrix product under every network.

use crate::Result;
use crate::error::check;
use crate::format::Reader;
use crate::kernel::{DEPTH, LANES, Simd, Tile};

/// [`LANES`] neighbouring outputs.
pub(crate) type Panel = [f32; LANES];

/// Panels whose tiles are interleaved, so that one pass over the inputs serves them all.
pub(crate) const BLOCK: usize = 4;
/// Keeps every sum of products within 32 bits.
const MAX_COLUMNS: usize = 1 << 16;
/// Keeps every output finite.
const MAX_FACTOR: f32 = 1e9;

/// `scale * (weights · inputs) + bias`, with int8 weights and a scale and bias for each row.
///
/// Weights lie in the order they are read: block by block, and within a block, one tile per panel
/// for each [`DEPTH`] columns. Panels left over at the end are blocks of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Linear<'a> {
    /// Tiles across a row.
    pub depth: usize,
    pub tiles: &'a [Tile],
    /// Each panel's scales and then its biases, as little-endian floats.
    pub factors: &'a [[u8; 8 * LANES]],
}

/// Rows of activations, `stride` bytes apart. They overlap when a window slides over tokens.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn skip(self, rows: usize) -> Self {
        Self { bytes: &self.bytes[rows * self.stride..], ..self }
    }
}

impl<'a> Linear<'a> {
    pub fn read(reader: &mut Reader<'a>, panels: usize, columns: usize) -> Result<Self> {
        check(panels > 0 && (1..=MAX_COLUMNS).contains(&columns), "layer size")?;
        let depth = columns / DEPTH;
        let tiles = reader.tensor(panels * depth, "layer weights")?;
        let factors = reader.tensor::<{ 8 * LANES }>(panels, "layer scales")?;
        let floats =
            factors.as_flattened().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        check(floats.into_iter().all(|factor| factor.abs() <= MAX_FACTOR), "layer scales")?;
        Ok(Self { depth, tiles, factors })
    }

    pub fn panels(&self) -> usize {
        self.factors.len()
    }

    /// Fills `outputs`, which holds [`Self::panels`] panels for each input row.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: Rows, outputs: &mut [Panel]) {
        let in_whole_blocks = self.panels() / BLOCK * BLOCK;
        for first in (0..in_whole_blocks).step_by(BLOCK) {
            self.apply_block::<S, BLOCK>(simd, first, inputs, outputs);
        }
        for first in in_whole_blocks..self.panels() {
            self.apply_block::<S, 1>(simd, first, inputs, outputs);
        }
    }

    /// Takes every row through one block while the block is in the nearest cache.
    #[inline(always)]
    fn apply_block<S: Simd, const PANELS: usize>(
        &self,
        simd: S,
        first: usize,
        mut inputs: Rows,
        mut outputs: &mut [Panel],
    ) {
        let panels = self.panels();
        while !outputs.is_empty() {
            let done = if S::MANY_REGISTERS && outputs.len() >= 4 * panels {
                self.product::<S, PANELS, 4>(simd, first, inputs, outputs)
            } else if S::MANY_REGISTERS && outputs.len() >= 2 * panels {
                self.product::<S, PANELS, 2>(simd, first, inputs, outputs)
            } else {
                self.product::<S, PANELS, 1>(simd, first, inputs, outputs)
            };
            (inputs, outputs) = (inputs.skip(done), &mut outputs[done * panels..]);
        }
    }

    /// Computes `PANELS` panels from panel `first` on, for `ROWS` rows, with every sum in a register.
    #[inline(always)]
    fn product<S: Simd, const PANELS: usize, const ROWS: usize>(
        &self,
        simd: S,
        first: usize,
        inputs: Rows,
        outputs: &mut [Panel],
    ) -> usize {
        let tiles = &self.tiles[first * self.depth..].as_chunks::<PANELS>().0[..self.depth];
        let mut rows: [&[[u8; DEPTH]]; ROWS] = [&[]; ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = &inputs.skip(index).bytes.as_chunks().0[..self.depth];
        }
        let mut sums = [[simd.zeros(); PANELS]; ROWS];
        for (step, tiles) in tiles.iter().enumerate() {
            for (sums, row) in sums.iter_mut().zip(rows) {
                for (sum, tile) in sums.iter_mut().zip(tiles) {
                    *sum = simd.multiply_add(*sum, tile, row[step]);
                }
            }
        }
        let factors = &self.factors[first..][..PANELS];
        for (index, sums) in sums.into_iter().enumerate() {
            let outputs = &mut outputs[index * self.panels() + first..][..PANELS];
            for panel in 0..PANELS {
                outputs[panel] = rescale(simd.unpack(sums[panel]), &factors[panel]);
            }
        }
        ROWS
    }
}

#[inline(always)]
fn rescale(sums: [i32; LANES], factors: &[u8; 8 * LANES]) -> Panel {
    let factors = factors.as_chunks().0;
    let mut panel = [0.0; LANES];
    for lane in 0..LANES {
        panel[lane] = sums[lane] as f32 * f32::from_le_bytes(factors[lane])
            + f32::from_le_bytes(factors[LANES + lane]);
    }
    panel
}
