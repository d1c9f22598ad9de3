//! Principal components, by orthogonal iteration.

use anyhow::Result;
use candle_core::{Device, Tensor};
use fastrand::Rng;
use negscope_core::Key;

const ITERATIONS: usize = 40;

/// Gives every vector `width` values: its strongest components if it has more, and zeros if fewer.
pub fn reduce(vectors: &mut [(Key, Vec<f32>)], width: usize) -> Result<()> {
    let full = vectors[0].1.len();
    if full <= width {
        vectors.iter_mut().for_each(|(_, vector)| vector.resize(width, 0.0));
        return Ok(());
    }
    let all =
        Tensor::from_iter(vectors.iter().flat_map(|(_, vector)| vector).copied(), &Device::Cpu)?
            .reshape(((), full))?;
    let centred = all.broadcast_sub(&all.mean_keepdim(0)?)?;
    let covariance = centred.t()?.matmul(&centred)?;
    let mut rng = Rng::with_seed(0);
    let mut axes: Vec<Vec<f32>> =
        (0..width).map(|_| (0..full).map(|_| rng.f32() - 0.5).collect()).collect();
    for _ in 0..ITERATIONS {
        axes = Tensor::new(axes, &Device::Cpu)?.matmul(&covariance)?.to_vec2()?;
        orthonormalize(&mut axes);
    }
    let reduced = centred.matmul(&Tensor::new(axes, &Device::Cpu)?.t()?)?.to_vec2()?;
    vectors.iter_mut().zip(reduced).for_each(|((_, vector), reduced)| *vector = reduced);
    Ok(())
}

/// Gram-Schmidt. An axis that the earlier ones already span becomes zero.
fn orthonormalize(axes: &mut [Vec<f32>]) {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for index in 0..axes.len() {
        let (earlier, later) = axes.split_at_mut(index);
        let axis = &mut later[0];
        let before = dot(axis, axis).sqrt();
        for other in earlier {
            let shared = dot(axis, other);
            axis.iter_mut().zip(other).for_each(|(value, other)| *value -= shared * *other);
        }
        let length = dot(axis, axis).sqrt();
        let scale = if length > 1e-4 * before { 1.0 / length } else { 0.0 };
        axis.iter_mut().for_each(|value| *value *= scale);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_direction_that_varies() {
        let mut vectors =
            [-2.0, 0.0, 2.0].map(|x: f32| (Key::default(), vec![0.6 * x, 7.0, 0.8 * x]));
        reduce(&mut vectors, 2).unwrap();
        let lengths = vectors.map(|(_, vector)| [vector[0].abs().round(), vector[1].abs().round()]);
        assert_eq!(lengths, [[2.0, 0.0], [0.0, 0.0], [2.0, 0.0]]);
    }
}
