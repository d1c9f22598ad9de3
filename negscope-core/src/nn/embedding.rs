//! A table of vectors, stored as the bytes that the first layer reads.

use half::f16;

use crate::Result;
use crate::error::check;
use crate::format::Reader;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Embedding<'a> {
    /// What one step of each column was worth in training. The first layer's weights already
    /// include it; it is kept so that training can go on from the file.
    pub steps: &'a [[u8; 2]],
    pub values: &'a [u8],
}

impl<'a> Embedding<'a> {
    pub fn read(reader: &mut Reader<'a>, rows: usize) -> Result<Self> {
        let width = usize::from(reader.value::<u16>("embedding width")?);
        let steps = reader.tensor(width, "embedding")?;
        let values = reader.tensor::<1>(rows.saturating_mul(width), "embedding")?.as_flattened();
        check(
            width > 0 && steps.iter().all(|&step| f16::from_le_bytes(step).is_normal()),
            "embedding",
        )?;
        // Kernels would disagree on a byte with its eighth bit set.
        check(values.is_ascii(), "embedding")?;
        Ok(Self { steps, values })
    }

    pub fn width(&self) -> usize {
        self.steps.len()
    }

    /// A row past the table reads as row 0, which stands for everything unknown.
    #[inline]
    pub fn row(&self, row: u32) -> &'a [u8] {
        let width = self.width();
        let start = (row as usize).saturating_mul(width);
        let at = |start: usize| self.values.get(start..)?.get(..width);
        at(start).or(at(0)).unwrap_or_default()
    }
}
