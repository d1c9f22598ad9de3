//! The nonlinearities, and the seven-bit values that pass between layers.

/// The byte that stands for 0.
pub(crate) const ZERO: u8 = 64;
/// The steps from [`ZERO`] to the byte for 1, or for -1.
pub(crate) const STEPS: f32 = 63.0;

/// `tanh` to within 0.0014, a tenth of a seven-bit step: the [5/4] Padé approximant, cut off just
/// before it reaches 1.
#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    let x = x.clamp(-3.64, 3.64);
    let square = x * x;
    x * (945.0 + square * (105.0 + square)) / (945.0 + square * (420.0 + square * 15.0))
}

/// The logistic function to within 0.0007.
#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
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
                (tanh(x) - libm::tanhf(x)).abs() <= 0.0014 && tanh(x).abs() <= 1.0,
                "tanh({x})"
            );
            assert!((sigmoid(x) - probability(x)).abs() <= 0.0007, "sigmoid({x})");
        }
    }

    #[test]
    fn quantized_values_fill_seven_bits() {
        assert_eq!([-1.0, -0.009, 0.0, 0.007, 1.0].map(quantize), [1, 63, 64, 64, 127]);
    }
}
