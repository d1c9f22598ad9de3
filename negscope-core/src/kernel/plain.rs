//! The kernel that runs anywhere, and that the others must match.

use super::{DEPTH, Job, LANES, Simd, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plain;

impl Plain {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }

    pub fn enable(self, job: impl Job) {
        job.run(self);
    }
}

impl Simd for Plain {
    type Sums = [i32; LANES];

    #[inline(always)]
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) {
        for (sum, row) in sums.iter_mut().zip(weights.as_chunks::<DEPTH>().0) {
            for (&weight, input) in row.iter().zip(inputs) {
                *sum += i32::from(weight.cast_signed()) * i32::from(input);
            }
        }
    }
}
