//! The one matrix product under every network.

#![expect(clippy::indexing_slicing, reason = "every index is below its array's constant length")]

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

/// Repeats a statement for each index below a constant of at most 4. Under link-time optimization a
/// loop is unrolled too late for its sums to get registers, which halves the speed.
macro_rules! unrolled {
    ($index:ident < $count:expr => $body:expr) => {
        unrolled!($index < $count => $body, 0 1 2 3)
    };
    ($index:ident < $count:expr => $body:expr, $($value:literal)+) => {{
        const { assert!($count <= 4) };
        $(if let Some($index) = const { if $value < $count { Some($value) } else { None } } {
            $body;
        })+
    }};
}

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
        Self { bytes: self.bytes.get(rows * self.stride..).unwrap_or_default(), ..self }
    }

    #[inline(always)]
    pub fn first<const ROWS: usize>(self) -> [&'a [u8]; ROWS] {
        let mut rows = [self.bytes; ROWS];
        unrolled!(row < ROWS => rows[row] = self.skip(row).bytes);
        rows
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

    /// Gives `emit` each panel of the output for `count` rows, with the numbers of its row and panel.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        inputs: Rows,
        count: usize,
        mut emit: impl FnMut(usize, usize, Panel) -> Option<()>,
    ) -> Option<()> {
        let in_whole_blocks = self.panels() / BLOCK * BLOCK;
        for first in (0..in_whole_blocks).step_by(BLOCK) {
            self.apply_block::<S, BLOCK>(simd, first, inputs, count, &mut emit)?;
        }
        for first in in_whole_blocks..self.panels() {
            self.apply_block::<S, 1>(simd, first, inputs, count, &mut emit)?;
        }
        Some(())
    }

    /// Takes every row through one block while the block is in the nearest cache.
    #[inline(always)]
    fn apply_block<S: Simd, const PANELS: usize>(
        &self,
        simd: S,
        first: usize,
        inputs: Rows,
        count: usize,
        emit: &mut impl FnMut(usize, usize, Panel) -> Option<()>,
    ) -> Option<()> {
        let mut row = 0;
        while row < count {
            row += match count - row {
                4.. if S::MANY_REGISTERS => {
                    self.apply_rows::<S, PANELS, 4>(simd, first, inputs, row, emit)?
                }
                2.. if S::MANY_REGISTERS => {
                    self.apply_rows::<S, PANELS, 2>(simd, first, inputs, row, emit)?
                }
                _ => self.apply_rows::<S, PANELS, 1>(simd, first, inputs, row, emit)?,
            };
        }
        Some(())
    }

    #[inline(always)]
    fn apply_rows<S: Simd, const PANELS: usize, const ROWS: usize>(
        &self,
        simd: S,
        first: usize,
        inputs: Rows,
        row: usize,
        emit: &mut impl FnMut(usize, usize, Panel) -> Option<()>,
    ) -> Option<usize> {
        for (index, panels) in self
            .product::<S, PANELS, ROWS>(simd, first, inputs.skip(row).first())?
            .iter()
            .enumerate()
        {
            for (panel, &values) in panels.iter().enumerate() {
                emit(row + index, first + panel, values)?;
            }
        }
        Some(ROWS)
    }

    /// Computes `PANELS` panels from panel `first` on, for `ROWS` rows, with every sum in a register.
    #[inline(always)]
    pub fn product<S: Simd, const PANELS: usize, const ROWS: usize>(
        &self,
        simd: S,
        first: usize,
        inputs: [&[u8]; ROWS],
    ) -> Option<[[Panel; PANELS]; ROWS]> {
        let tiles =
            self.tiles.get(first * self.depth..)?.as_chunks::<PANELS>().0.get(..self.depth)?;
        let factors = self.factors.get(first..)?.first_chunk::<PANELS>()?;
        let mut rows: [&[[u8; DEPTH]]; ROWS] = [&[]; ROWS];
        unrolled!(row < ROWS => rows[row] = inputs[row].as_chunks().0.get(..self.depth)?);
        // A few sums cannot hide each instruction's latency, so they are kept in two sets.
        let (mut even, mut odd) = ([[simd.zeros(); PANELS]; ROWS], [[simd.zeros(); PANELS]; ROWS]);
        let pairs = if S::MANY_REGISTERS && PANELS * ROWS <= BLOCK { self.depth / 2 } else { 0 };
        for pair in 0..pairs {
            accumulate(simd, &mut even, tiles, rows, 2 * pair)?;
            accumulate(simd, &mut odd, tiles, rows, 2 * pair + 1)?;
        }
        for step in 2 * pairs..self.depth {
            accumulate(simd, &mut even, tiles, rows, step)?;
        }
        let mut outputs = [[[0.0; LANES]; PANELS]; ROWS];
        unrolled!(row < ROWS => unrolled!(panel < PANELS => {
            let sums = [even[row][panel], odd[row][panel]];
            outputs[row][panel] = rescale(simd.unpack(sums[0]), simd.unpack(sums[1]), &factors[panel]);
        }));
        Some(outputs)
    }
}

#[inline(always)]
fn accumulate<S: Simd, const PANELS: usize, const ROWS: usize>(
    simd: S,
    sums: &mut [[S::Sums; PANELS]; ROWS],
    tiles: &[[Tile; PANELS]],
    rows: [&[[u8; DEPTH]]; ROWS],
    step: usize,
) -> Option<()> {
    let tiles = tiles.get(step)?;
    unrolled!(row < ROWS => {
        let inputs = *rows[row].get(step)?;
        unrolled!(panel < PANELS => simd.multiply_add(&mut sums[row][panel], &tiles[panel], inputs));
    });
    Some(())
}

#[inline(always)]
fn rescale(even: [i32; LANES], odd: [i32; LANES], factors: &[u8; 8 * LANES]) -> Panel {
    let [scales, biases]: &[[[u8; 4]; LANES]; 2] = bytemuck::must_cast_ref(factors);
    let mut panel = [0.0; LANES];
    for lane in 0..LANES {
        panel[lane] = (even[lane] + odd[lane]) as f32 * f32::from_le_bytes(scales[lane])
            + f32::from_le_bytes(biases[lane]);
    }
    panel
}
