//! The 64-bit Arm kernels.

use core::arch::aarch64::*;
use core::arch::asm;

use bytemuck::cast;

use super::{DEPTH, Job, Simd, Tile};

/// NEON, with the `sdot` instruction or without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neon<const HAS_DOT: bool>(());

impl<const HAS_DOT: bool> Neon<HAS_DOT> {
    pub fn detect() -> Option<Self> {
        (!HAS_DOT || has_dot()).then_some(Self(()))
    }

    pub fn enable(self, job: impl Job) {
        job.run(self);
    }

    /// Adds to each of four sums its four weights times `inputs`.
    #[inline(always)]
    fn dot(self, mut sums: int32x4_t, weights: int8x16_t, inputs: int8x16_t) -> int32x4_t {
        // SAFETY: this module is compiled only with NEON, `self` proves `sdot` where that is used,
        // and none of these touches memory.
        unsafe {
            if HAS_DOT {
                // Its intrinsic is not stable.
                asm!(
                    ".arch_extension dotprod",
                    "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
                    inout(vreg) sums, in(vreg) weights, in(vreg) inputs,
                    options(pure, nomem, nostack, preserves_flags),
                );
                sums
            } else {
                let low = vmull_s8(vget_low_s8(weights), vget_low_s8(inputs));
                vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(weights, inputs)))
            }
        }
    }
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn has_dot() -> bool {
    const AT_HWCAP: usize = 16;
    const HWCAP_ASIMDDP: usize = 1 << 20;
    unsafe extern "C" {
        safe fn getauxval(kind: usize) -> usize;
    }
    getauxval(AT_HWCAP) & HWCAP_ASIMDDP != 0
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn has_dot() -> bool {
    cfg!(target_feature = "dotprod")
}

impl<const HAS_DOT: bool> Simd for Neon<HAS_DOT> {
    type Sums = [int32x4_t; 4];

    #[inline(always)]
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) {
        let ([a, b, c, d], [e, f, g, h]) = (*sums, cast::<_, [int8x16_t; 4]>(*weights));
        let inputs = cast([u32::from_ne_bytes(inputs); 4]);
        *sums = [
            self.dot(a, e, inputs),
            self.dot(b, f, inputs),
            self.dot(c, g, inputs),
            self.dot(d, h, inputs),
        ];
    }
}
