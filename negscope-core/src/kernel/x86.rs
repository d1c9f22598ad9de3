//! The x86-64 kernels.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::{DEPTH, Job, Simd, Tile};

/// Declares a type whose values exist only on a CPU with the given features.
macro_rules! instruction_set {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self(()))
            }

            pub fn enable(self, job: impl Job) {
                $(#[target_feature(enable = $feature)])+
                fn enabled(simd: $name, job: impl Job) {
                    job.run(simd);
                }
                // SAFETY: `self` came from `detect`, which found these features.
                unsafe { enabled(self, job) }
            }
        }
    };
}

instruction_set!(Avx2: "avx2", "bmi1", "bmi2");
instruction_set!(AvxVnni: "avx2", "avxvnni", "bmi1", "bmi2");
instruction_set!(Avx512Vnni: "avx512f", "avx512bw", "avx512vl", "avx512vnni", "bmi1", "bmi2");

impl Simd for Avx2 {
    type Sums = [__m256i; 2];

    #[inline(always)]
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) {
        let weights: [__m256i; 2] = cast(*weights);
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        unsafe {
            let (inputs, ones) =
                (_mm256_set1_epi32(i32::from_le_bytes(inputs)), _mm256_set1_epi16(1));
            sums[0] = _mm256_add_epi32(
                sums[0],
                _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights[0]), ones),
            );
            sums[1] = _mm256_add_epi32(
                sums[1],
                _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights[1]), ones),
            );
        }
    }

    #[inline(always)]
    fn top_bits(self, bytes: [u8; 64]) -> u64 {
        let [low, high]: [__m256i; 2] = cast(bytes);
        // SAFETY: `self` proves AVX2, and the intrinsic touches no memory.
        cast(unsafe { [_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)] })
    }
}

impl Simd for AvxVnni {
    type Sums = [__m256i; 2];

    #[inline(always)]
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) {
        let weights: [__m256i; 2] = cast(*weights);
        // SAFETY: `self` proves AVX2 and AVX-VNNI, and these intrinsics touch no memory.
        unsafe {
            let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
            sums[0] = _mm256_dpbusd_avx_epi32(sums[0], inputs, weights[0]);
            sums[1] = _mm256_dpbusd_avx_epi32(sums[1], inputs, weights[1]);
        }
    }

    #[inline(always)]
    fn top_bits(self, bytes: [u8; 64]) -> u64 {
        // This set includes that one.
        Avx2(()).top_bits(bytes)
    }
}

impl Simd for Avx512Vnni {
    type Sums = __m512i;
    const MANY_REGISTERS: bool = true;

    #[inline(always)]
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) {
        // SAFETY: `self` proves AVX-512 F and VNNI, and these intrinsics touch no memory.
        *sums = unsafe {
            _mm512_dpbusd_epi32(
                *sums,
                _mm512_set1_epi32(i32::from_le_bytes(inputs)),
                cast(*weights),
            )
        };
    }

    #[inline(always)]
    fn top_bits(self, bytes: [u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX-512 BW, and the intrinsic touches no memory.
        unsafe { _mm512_movepi8_mask(cast(bytes)) }
    }
}
