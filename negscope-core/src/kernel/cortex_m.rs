//! The kernel for Cortex-M4 and M7, whose `smlad` makes two 16-bit products at once.

use core::arch::asm;

use super::{DEPTH, Job, LANES, Simd, Tile};

/// Spelled out, since the compiler sizes assembly by its lines and would misjudge a `.rept`.
macro_rules! four_rows {
    () => {
        concat!(four_rows!(pair), four_rows!(pair))
    };
    (pair) => {
        concat!(
            "ldrd {a}, {b}, [{sums}]\n",
            four_rows!("{a}"),
            four_rows!("{b}"),
            "strd {a}, {b}, [{sums}], #8\n"
        )
    };
    ($sum:literal) => {
        concat!(
            "ldr {row}, [{weights}], #4\n",
            "sxtb16 {pair}, {row}\n",
            "sxtb16 {row}, {row}, ror #8\n",
            concat!("smlad ", $sum, ", {pair}, {even}, ", $sum, "\n"),
            concat!("smlad ", $sum, ", {row}, {odd}, ", $sum, "\n"),
        )
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Smlad;

impl Smlad {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }

    pub fn enable(self, job: impl Job) {
        job.run(self);
    }
}

impl Simd for Smlad {
    type Sums = [i32; LANES];

    #[inline(always)]
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) {
        let inputs = u32::from_le_bytes(inputs);
        // SAFETY: every target that compiles this module has these instructions, whose intrinsics are
        // not stable. They read the 64 weights, which `ldr` may do at any address,
        // and change the 16 sums, which are aligned.
        unsafe {
            asm!(
                four_rows!(), four_rows!(), four_rows!(), four_rows!(),
                sums = inout(reg) sums.as_mut_ptr() => _,
                weights = inout(reg) weights.as_ptr() => _,
                even = in(reg) inputs & 0x00FF_00FF,
                odd = in(reg) inputs >> 8 & 0x00FF_00FF,
                a = out(reg) _, b = out(reg) _, row = out(reg) _, pair = out(reg) _,
                options(nostack),
            );
        }
    }
}
