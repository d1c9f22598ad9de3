//! A weight and a bias.

use anyhow::Result;
use candle_core::Tensor;
use candle_nn::ops;

/// The weight and bias of a linear layer or a layer norm.
pub struct Affine {
    pub weight: Tensor,
    pub bias: Tensor,
}

impl Affine {
    /// Weights are held as `[inputs, outputs]`, so that their gradient needs no transposing.
    pub fn linear(&self, rows: &Tensor, training: bool) -> Result<Tensor> {
        let (weight, bias) = self.tensors(training);
        Ok(rows.matmul(&weight)?.broadcast_add(&bias)?)
    }

    pub fn norm(&self, rows: &Tensor, epsilon: f32, training: bool) -> Result<Tensor> {
        let (weight, bias) = self.tensors(training);
        let norm = if training { ops::layer_norm_slow } else { ops::layer_norm };
        Ok(norm(rows, &weight, &bias, epsilon)?)
    }

    /// Detached tensors record no graph, so predicting frees each layer's values as it goes.
    fn tensors(&self, training: bool) -> (Tensor, Tensor) {
        let take = if training { Tensor::clone } else { Tensor::detach };
        (take(&self.weight), take(&self.bias))
    }
}
