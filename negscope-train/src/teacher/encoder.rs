//! The transformer encoder of BERT and RoBERTa, from operations that have gradients.
//! candle-transformers' version uses fused ones that have none.

use anyhow::Result;
use candle_core::{CpuStorage, CustomOp1, D, Layout, Shape, Tensor};
use candle_nn::ops;
use fastrand::Rng;

use super::Pretrained;
use crate::learn::{Affine, Parameters, cpu_slice, dropout, tanh};

const DROPOUT: f32 = 0.1;

/// The encoder. Its subword and position vectors stay as they were pretrained.
pub struct Encoder {
    subwords: Tensor,
    positions: Tensor,
    input_norm: Affine,
    layers: Vec<Layer>,
    heads: usize,
    epsilon: f32,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    mix: Affine,
    mix_norm: Affine,
    widen: Affine,
    narrow: Affine,
    output_norm: Affine,
}

impl Encoder {
    pub fn new(pretrained: &Pretrained, parameters: &mut Parameters) -> Result<Self> {
        let device = parameters.device.clone();
        let mut affine = |name: &str| -> Result<Affine> {
            let [weight, bias] = ["weight", "bias"].map(|part| format!("{name}.{part}"));
            let values = pretrained.tensor(&weight)?;
            let values = if values.rank() == 2 { values.t()? } else { values };
            Ok(Affine {
                weight: parameters.add(&weight, &values, 1.0)?,
                bias: parameters.add(&bias, &pretrained.tensor(&bias)?, 1.0)?,
            })
        };
        let config = &pretrained.config;
        let input_norm = affine("embeddings.LayerNorm")?;
        let mut layers = Vec::new();
        for index in 0..config.num_hidden_layers {
            let mut part = |name: &str| affine(&format!("encoder.layer.{index}.{name}"));
            layers.push(Layer {
                query: part("attention.self.query")?,
                key: part("attention.self.key")?,
                value: part("attention.self.value")?,
                mix: part("attention.output.dense")?,
                mix_norm: part("attention.output.LayerNorm")?,
                widen: part("intermediate.dense")?,
                narrow: part("output.dense")?,
                output_norm: part("output.LayerNorm")?,
            });
        }
        let positions = pretrained.tensor("embeddings.position_embeddings.weight")?;
        let first = config.first_position();
        let segment = pretrained.tensor("embeddings.token_type_embeddings.weight")?.get(0)?;
        let positions =
            positions.narrow(0, first, positions.dim(0)? - first)?.broadcast_add(&segment)?;
        Ok(Self {
            subwords: pretrained.subword_vectors()?.to_device(&device)?,
            positions: positions.to_device(&device)?,
            input_norm,
            layers,
            heads: config.num_attention_heads,
            epsilon: config.layer_norm_eps,
        })
    }

    pub fn width(&self) -> usize {
        self.subwords.dims()[1]
    }

    /// Encodes sentences of subword ids into `[batch * length, width]` vectors, where `length` is the
    /// longest sentence's. `added`, of the same shape, joins the input vectors.
    pub fn encode(
        &self,
        sentences: &[&[u32]],
        added: Option<&Tensor>,
        mut rng: Option<&mut Rng>,
    ) -> Result<Tensor> {
        let (batch, length) =
            (sentences.len(), sentences.iter().map(|ids| ids.len()).max().unwrap_or(0));
        let (training, device) = (rng.is_some(), self.subwords.device());
        let padded = || sentences.iter().flat_map(|ids| (0..length).map(|at| ids.get(at)));
        let ids = Tensor::from_iter(padded().map(|id| id.copied().unwrap_or(0)), device)?;
        let padding = Tensor::from_iter(padded().map(|id| id.map_or(-1e4, |_| 0.0f32)), device)?;
        let positions = self.positions.narrow(0, 0, length)?.repeat((batch, 1))?;
        let mut input = (self.subwords.embedding(&ids)? + positions)?;
        if let Some(added) = added {
            input = (input + added)?;
        }
        let mut rows = dropout(
            self.input_norm.norm(&input, self.epsilon, training)?,
            DROPOUT,
            rng.as_deref_mut(),
        )?;
        let padding = padding
            .reshape((batch, 1, 1, length))?
            .broadcast_as((batch, self.heads, length, length))?
            .contiguous()?;
        for layer in &self.layers {
            let mixed =
                layer.mix.linear(&self.attend(layer, &rows, &padding, training)?, training)?;
            let mixed = dropout(mixed, DROPOUT, rng.as_deref_mut())?;
            rows = layer.mix_norm.norm(&(rows + mixed)?, self.epsilon, training)?;
            let wide = gelu(&layer.widen.linear(&rows, training)?)?;
            let narrow =
                dropout(layer.narrow.linear(&wide, training)?, DROPOUT, rng.as_deref_mut())?;
            rows = layer.output_norm.norm(&(rows + narrow)?, self.epsilon, training)?;
        }
        Ok(rows)
    }

    fn attend(
        &self,
        layer: &Layer,
        rows: &Tensor,
        padding: &Tensor,
        training: bool,
    ) -> Result<Tensor> {
        let (batch, heads, length, _) = padding.dims4()?;
        let size = self.width() / heads;
        let by_head = |affine: &Affine| -> Result<Tensor> {
            Ok(affine
                .linear(rows, training)?
                .reshape((batch, length, heads, size))?
                .transpose(1, 2)?
                .contiguous()?)
        };
        let scores = ((by_head(&layer.query)?.matmul(&by_head(&layer.key)?.t()?)?
            / (size as f64).sqrt())?
            + padding)?;
        let weights = if training {
            ops::softmax(&scores, D::Minus1)?
        } else {
            ops::softmax_last_dim(&scores)?
        };
        Ok(weights.matmul(&by_head(&layer.value)?)?.transpose(1, 2)?.reshape(rows.shape())?)
    }
}

fn gelu(rows: &Tensor) -> candle_core::Result<Tensor> {
    if rows.device().is_cpu() { rows.apply_op1(Gelu { slope: false }) } else { rows.gelu() }
}

/// GELU, or its slope, in one vectorized pass. candle's calls libm for every value.
struct Gelu {
    slope: bool,
}

impl CustomOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(
        &self,
        storage: &CpuStorage,
        layout: &Layout,
    ) -> candle_core::Result<(CpuStorage, Shape)> {
        const LINEAR: f32 = 0.797_884_6;
        const CUBIC: f32 = 0.044_715 * LINEAR;
        let values = cpu_slice(storage, layout)?.iter().map(|&x| {
            let t = tanh(x * (LINEAR + CUBIC * x * x));
            let slope = 0.5 * (1.0 + t + x * (1.0 - t * t) * (LINEAR + 3.0 * CUBIC * x * x));
            if self.slope { slope } else { 0.5 * x * (1.0 + t) }
        });
        Ok((CpuStorage::F32(values.collect()), layout.shape().clone()))
    }

    fn bwd(
        &self,
        input: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> candle_core::Result<Option<Tensor>> {
        (input.apply_op1_no_bwd(&Gelu { slope: true })? * gradient).map(Some)
    }
}
