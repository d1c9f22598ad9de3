//! The integer dot product, once for each instruction set.
//!
//! Activations are seven bits and weights are eight. An activation then reads the same signed or
//! unsigned, and two products fit in 16 bits, so every CPU's byte multiply gives the exact sum.
//! The float arithmetic around it is ordinary Rust, compiled once per kernel for the compiler to
//! vectorize. Rust never reorders or fuses it, so all kernels agree to the last bit.

mod plain;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

/// Output rows that are computed side by side.
pub(crate) const LANES: usize = 16;
/// Input columns that one step multiplies and adds.
pub(crate) const DEPTH: usize = 4;

/// [`DEPTH`] signed weights for each of [`LANES`] rows: one cache line.
pub(crate) type Tile = [u8; LANES * DEPTH];

/// An instruction set. Holding a value proves that this CPU has it.
pub(crate) trait Simd: Copy {
    /// A 32-bit sum for each of [`LANES`] rows.
    type Sums: Copy;
    /// Whether there are registers enough to take several tokens through a tile at once.
    const MANY_REGISTERS: bool = false;

    fn zeros(self) -> Self::Sums;
    /// Adds to each row's sum its weights times `inputs`, each of which is below 128.
    fn multiply_add(self, sums: Self::Sums, weights: &Tile, inputs: [u8; DEPTH]) -> Self::Sums;
    fn unpack(self, sums: Self::Sums) -> [i32; LANES];
}

/// Work that is written once and compiled for every instruction set. `run` and all that it calls
/// must be `#[inline(always)]`, or they are compiled without the instructions.
pub(crate) trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// An implementation of the networks' arithmetic that this CPU can run. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Choice);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Plain,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni(x86::Avx512Vnni),
}

impl Kernel {
    /// The portable kernel, which defines the result.
    pub const PLAIN: Self = Self(Choice::Plain);

    /// The kernels that this CPU can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let choices = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512Vnni::detect().map(Choice::Avx512Vnni),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Choice::Avx2),
            Some(Choice::Plain),
        ];
        choices.into_iter().flatten().map(Self)
    }

    /// The fastest kernel that this CPU can run.
    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PLAIN)
    }

    /// The kernel's name, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Plain => "plain",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512Vnni(_) => "avx512-vnni",
        }
    }

    pub(crate) fn run(self, job: impl Job) {
        match self.0 {
            Choice::Plain => job.run(plain::Plain),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => simd.enable(job),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512Vnni(simd) => simd.enable(job),
        }
    }
}
