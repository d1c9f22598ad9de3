//! The integer dot product, once for each instruction set.
//!
//! Activations are seven bits and weights are eight. An activation then reads the same signed or
//! unsigned, and two products fit in 16 bits, so every CPU's byte multiply gives the exact sum.
//! The float arithmetic around it is ordinary Rust, compiled once per kernel for the compiler to
//! vectorize. Rust never reorders or fuses it, so all kernels agree to the last bit.

#[cfg(arm_dsp)]
#[allow(unsafe_code)]
mod cortex_m;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code)]
mod neon;
// Where every CPU has `smlad`, a second kernel would only take flash.
#[cfg(not(arm_dsp))]
mod plain;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use bytemuck::{Pod, Zeroable};

/// Output rows that are computed side by side.
pub(crate) const LANES: usize = 16;
/// Input columns that one step multiplies and adds.
pub(crate) const DEPTH: usize = 4;

/// [`DEPTH`] signed weights for each of [`LANES`] rows: one cache line.
pub(crate) type Tile = [u8; LANES * DEPTH];

/// An instruction set. Holding a value proves that this CPU has it.
pub(crate) trait Simd: Copy {
    /// A 32-bit sum for each of [`LANES`] rows.
    type Sums: Pod;
    /// Whether there are registers enough to take several tokens through a tile at once.
    const MANY_REGISTERS: bool = false;

    /// Adds to each row's sum its weights times `inputs`, each of which is below 128.
    fn multiply_add(self, sums: &mut Self::Sums, weights: &Tile, inputs: [u8; DEPTH]);

    #[inline(always)]
    fn zeros(self) -> Self::Sums {
        Zeroable::zeroed()
    }

    #[inline(always)]
    fn unpack(self, sums: Self::Sums) -> [i32; LANES] {
        bytemuck::must_cast(sums)
    }

    /// The top bit of each byte. Without an instruction for it, a multiply gathers eight.
    #[inline(always)]
    fn top_bits(self, bytes: [u8; 64]) -> u64 {
        let gather = |eight: &[u8; 8]| {
            (u64::from_le_bytes(*eight) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081)
                >> 56
        };
        bytes.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
    }
}

/// Work that is written once and compiled for every instruction set. `run` and all that it calls
/// must be `#[inline(always)]`, or they are compiled without the instructions.
pub(crate) trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// An implementation of the networks' arithmetic that this CPU can run. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Choice);

/// Declares the kernels, the fastest first. Each type has `detect` and `enable`.
macro_rules! kernels {
    ($($(#[$only:meta])? $variant:ident($simd:ty) = $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Choice {
            $($(#[$only])? $variant($simd),)+
        }

        impl Kernel {
            /// The kernels that this CPU can run, the fastest first.
            pub fn available() -> impl Iterator<Item = Self> {
                [$($(#[$only])? <$simd>::detect().map(Choice::$variant),)+].into_iter().flatten().map(Self)
            }

            /// The kernel's name, such as `avx2`.
            pub fn name(self) -> &'static str {
                match self.0 {
                    $($(#[$only])? Choice::$variant(_) => $name,)+
                }
            }

            pub(crate) fn run(self, job: impl Job) {
                match self.0 {
                    $($(#[$only])? Choice::$variant(simd) => simd.enable(job),)+
                }
            }
        }
    };
}

kernels! {
    #[cfg(target_arch = "x86_64")] Avx512Vnni(x86::Avx512Vnni) = "avx512-vnni",
    #[cfg(target_arch = "x86_64")] AvxVnni(x86::AvxVnni) = "avx-vnni",
    #[cfg(target_arch = "x86_64")] Avx2(x86::Avx2) = "avx2",
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] NeonDot(neon::Neon<true>) = "neon-dot",
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] Neon(neon::Neon<false>) = "neon",
    #[cfg(arm_dsp)] Smlad(cortex_m::Smlad) = "smlad",
    #[cfg(not(arm_dsp))] Plain(plain::Plain) = "plain",
}

impl Kernel {
    /// The portable kernel, which defines the result.
    #[cfg(not(arm_dsp))]
    pub const PLAIN: Self = Self(Choice::Plain(plain::Plain));

    /// The fastest kernel that this CPU can run.
    pub fn fastest() -> Self {
        #[cfg(arm_dsp)]
        return Self(Choice::Smlad(cortex_m::Smlad));
        #[cfg(not(arm_dsp))]
        Self::available().next().unwrap_or(Self::PLAIN)
    }
}
