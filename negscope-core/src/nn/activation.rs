//! The nonlinearities, and the seven-bit values that pass between layers.

/// The byte that stands for 0.
pub(crate) const ZERO: u8 = 64;
/// The steps from [`ZERO`] to the byte for 1, or for -1.
pub(crate) const STEPS: f32 = 63.0;

/// `tanh` to within 0.0006, a thirtieth of a seven-bit step: a minimax fit of degrees 3 over 4, cut
/// off just before it reaches 1.
#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    scaled_tanh(x, 1.0, 1.0)
}

/// The logistic function to within 0.0003.
#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    0.5 + scaled_tanh(x, 2.0, 0.5)
}

/// `height * tanh(x / width)`. The compiler folds both into the coefficients.
#[inline(always)]
fn scaled_tanh(x: f32, width: f32, height: f32) -> f32 {
    let (x, width_squared) = (x.clamp(-4.0 * width, 4.0 * width), width * width);
    let (square, scale) = (x * x, height * width);
    let numerator = x * (158.278 * width_squared * scale + 12.902 * scale * square);
    numerator
        / (158.289 * width_squared * width_squared + square * (65.33 * width_squared + square))
}

/// The nearest byte to a value from -1 to 1.
#[inline(always)]
pub(crate) fn quantize(value: f32) -> u8 {
    // Floats from 2^23 up are whole numbers, so the sum rounds, and its low bits are the byte.
    const ROUNDER: f32 = (1 << 23) as f32 + ZERO as f32;
    (value * STEPS + ROUNDER).to_bits() as u8
}

/// The exact logistic function, for the few values that become a confidence.
pub(crate) fn probability(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approximations_keep_their_stated_bounds() {
        for x in (-20_000..=20_000).map(|step| step as f32 / 1000.0) {
            assert!(
                (tanh(x) - libm::tanhf(x)).abs() <= 0.0006 && tanh(x).abs() <= 1.0,
                "tanh({x})"
            );
            assert!((sigmoid(x) - probability(x)).abs() <= 0.0003, "sigmoid({x})");
        }
    }

    #[test]
    fn quantized_values_fill_seven_bits() {
        assert_eq!([-1.0, -0.009, 0.0, 0.007, 1.0].map(quantize), [1, 63, 64, 64, 127]);
    }
}
