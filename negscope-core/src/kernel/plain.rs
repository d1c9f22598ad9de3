//! The kernel that runs anywhere, and that the others must match.

use super::{DEPTH, LANES, Simd, Tile};

#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Simd for Plain {
    type Sums = [i32; LANES];

    #[inline(always)]
    fn zeros(self) -> Self::Sums {
        [0; LANES]
    }

    #[inline(always)]
    fn multiply_add(self, mut sums: Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) -> Self::Sums {
        for (sum, row) in sums.iter_mut().zip(weights.as_chunks::<DEPTH>().0) {
            for (&weight, input) in row.iter().zip(inputs) {
                *sum += i32::from(weight.cast_signed()) * i32::from(input);
            }
        }
        sums
    }

    #[inline(always)]
    fn unpack(self, sums: Self::Sums) -> [i32; LANES] {
        sums
    }
}
