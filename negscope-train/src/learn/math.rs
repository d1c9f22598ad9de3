//! Small numerical pieces that candle lacks or gets wrong.

use candle_core::{CpuStorage, Layout, Result, Tensor};
use fastrand::Rng;

/// `tanh` to within 1e-4, from Lambert's continued fraction. Unlike libm's, it vectorizes.
#[inline]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let s = x * x;
    x * (135_135.0 + s * (17_325.0 + s * (378.0 + s)))
        / (135_135.0 + s * (62_370.0 + s * (3_150.0 + s * 28.0)))
}

#[inline]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

/// The loss of each logit, in a form that stays finite for large ones.
pub fn binary_cross_entropy(logits: &Tensor, targets: &Tensor) -> Result<Tensor> {
    let magnitude = logits.abs()?;
    ((logits + &magnitude)? * 0.5)? - (logits * targets)?
        + (magnitude.neg()?.exp()? + 1.0)?.log()?
}

/// Dropout from our own generator, since candle's cannot be seeded on the CPU. Without a
/// generator, as when predicting, it changes nothing.
pub fn dropout(values: Tensor, share: f32, rng: Option<&mut Rng>) -> Result<Tensor> {
    let Some(rng) = rng.filter(|_| share > 0.0) else { return Ok(values) };
    let mut draws = vec![0; values.elem_count()];
    rng.fill(&mut draws);
    let threshold = (share * 256.0) as u8;
    let scale = 256.0 / (256.0 - f32::from(threshold));
    let mask = draws.iter().map(|&draw| if draw < threshold { 0.0 } else { scale }).collect();
    &values * Tensor::from_vec::<_, f32>(mask, values.shape(), values.device())?
}

/// The values behind an argument of a custom operation.
pub fn cpu_slice<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(&storage.as_slice()?[start..end]),
        None => candle_core::bail!("a custom operation needs a contiguous tensor"),
    }
}
