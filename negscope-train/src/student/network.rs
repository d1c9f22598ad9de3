//! A tagger's weights as tensors, and its forward pass.

use anyhow::Result;
use candle_core::{Device, Tensor};
use fastrand::Rng;
use negscope_core::Feature;
use negscope_core::build::{InputDraft, LayerDraft, LayerShape, Matrix, TaggerDraft};

use super::Example;
use super::lstm::{self, Steps};
use crate::learn::{Affine, Parameters, dropout};

pub struct Network {
    pub parameters: Parameters,
    /// The inputs' features and values; their vectors are in `tables`.
    inputs: Vec<InputDraft>,
    tables: Vec<Tensor>,
    layers: Vec<Layer>,
    output: Affine,
}

enum Layer {
    Window {
        left: u8,
        right: u8,
        affine: Affine,
    },
    /// For each direction, the input weights with the whole bias, and the recurrent weights.
    BiLstm([(Affine, Tensor); 2]),
}

impl Network {
    /// Each input learns at its own pace, and stays as it is at 0.
    pub fn new(start: TaggerDraft, paces: &[f32], device: &Device) -> Result<Self> {
        let mut parameters = Parameters::new(device);
        let mut tables = Vec::new();
        for (index, (input, &pace)) in start.inputs.iter().zip(paces).enumerate() {
            let table = Tensor::from_slice(&input.vectors, ((), input.width()), device)?;
            tables.push(if pace > 0.0 {
                parameters.add(&format!("input.{index}"), &table, pace)?
            } else {
                table
            });
        }
        let mut layers = Vec::new();
        for layer in &start.layers {
            layers.push(match layer {
                LayerDraft::Window { left, right, matrix } => Layer::Window {
                    left: *left,
                    right: *right,
                    affine: affine(matrix, &mut parameters)?,
                },
                LayerDraft::BiLstm(directions) => {
                    let [forward, backward] = directions.each_ref().map(|lstm| {
                        let bias = lstm
                            .input
                            .bias
                            .iter()
                            .zip(&lstm.recurrent.bias)
                            .map(|(a, b)| a + b)
                            .collect();
                        let input = affine(
                            &Matrix { weights: lstm.input.weights.clone(), bias },
                            &mut parameters,
                        )?;
                        anyhow::Ok((input, weight(&lstm.recurrent, &mut parameters)?))
                    });
                    Layer::BiLstm([forward?, backward?])
                }
            });
        }
        let output = affine(&start.output, &mut parameters)?;
        Ok(Self { parameters, inputs: start.inputs, tables, layers, output })
    }

    /// The present weights, ready to be quantized.
    pub fn draft(&self) -> Result<TaggerDraft> {
        let mut inputs = self.inputs.clone();
        for (input, table) in inputs.iter_mut().zip(&self.tables) {
            input.vectors = table.flatten_all()?.to_vec1()?;
        }
        let matrix = |weight: &Tensor, bias: &Tensor| {
            anyhow::Ok(Matrix {
                weights: weight.t()?.flatten_all()?.to_vec1()?,
                bias: bias.to_vec1()?,
            })
        };
        let (mut shapes, mut matrices) = (Vec::new(), Vec::new());
        for layer in &self.layers {
            match layer {
                &Layer::Window { left, right, ref affine } => {
                    shapes.push(LayerShape::Window {
                        left,
                        right,
                        units: affine.bias.elem_count().try_into()?,
                    });
                    matrices.push(matrix(&affine.weight, &affine.bias)?);
                }
                Layer::BiLstm(directions) => {
                    shapes.push(LayerShape::BiLstm { units: directions[0].1.dim(0)?.try_into()? });
                    for (input, recurrent) in directions {
                        matrices.extend([
                            matrix(&input.weight, &input.bias)?,
                            matrix(recurrent, &input.bias.zeros_like()?)?,
                        ]);
                    }
                }
            }
        }
        matrices.push(matrix(&self.output.weight, &self.output.bias)?);
        Ok(TaggerDraft::new(inputs, &shapes, self.output.bias.elem_count(), |_, _| {
            matrices.remove(0)
        }))
    }

    pub fn features(&self) -> Vec<Feature> {
        self.inputs.iter().map(|input| input.feature).collect()
    }

    /// For each token of an example, its row in each table.
    pub fn rows(&self, example: &Example) -> Vec<u32> {
        let keys = example.keys.iter().zip(self.inputs.iter().cycle());
        keys.map(|(key, input)| input.values.binary_search(key).map_or(0, |at| at as u32 + 1))
            .collect()
    }

    /// For each example, the logits of each token in turn.
    pub fn predict(&self, examples: &[Example]) -> Result<Vec<Vec<f32>>> {
        let mut predictions = Vec::new();
        for batch in examples.chunks(64) {
            let sentences: Vec<Vec<u32>> = batch.iter().map(|example| self.rows(example)).collect();
            let mut logits =
                self.forward(&sentences, 0.0, None)?.flatten_all()?.to_vec1::<f32>()?.into_iter();
            predictions.extend(
                batch.iter().map(|example| logits.by_ref().take(example.targets.len()).collect()),
            );
        }
        Ok(predictions)
    }

    /// From each sentence's [`Self::rows`] to the logits of all their tokens, `[tokens, labels]`.
    pub fn forward(
        &self,
        sentences: &[Vec<u32>],
        dropped: f32,
        rng: Option<&mut Rng>,
    ) -> Result<Tensor> {
        self.read(self.embed(sentences)?, sentences, dropped, rng)
    }

    /// The input vectors of all the sentences' tokens.
    pub fn embed(&self, sentences: &[Vec<u32>]) -> Result<Tensor> {
        let mut vectors = Vec::new();
        for (input, table) in self.tables.iter().enumerate() {
            let rows = sentences.iter().flatten().skip(input).step_by(self.tables.len()).copied();
            vectors.push(table.embedding(&Tensor::from_iter(rows, &self.parameters.device)?)?);
        }
        Ok(Tensor::cat(&vectors, 1)?)
    }

    /// Takes the sentences' input vectors through the layers.
    pub fn read(
        &self,
        vectors: Tensor,
        sentences: &[Vec<u32>],
        dropped: f32,
        mut rng: Option<&mut Rng>,
    ) -> Result<Tensor> {
        let lengths: Vec<usize> =
            sentences.iter().map(|rows| rows.len() / self.tables.len()).collect();
        let mut values = dropout(vectors, dropped, rng.as_deref_mut())?;
        for layer in &self.layers {
            let outputs = match layer {
                Layer::Window { left, right, affine } => affine
                    .linear(&windows(&values, &lengths, (*left).into(), (*right).into())?, true)?
                    .tanh()?,
                Layer::BiLstm(directions) => {
                    let run = |((input, recurrent), backward): (&(Affine, Tensor), bool)| {
                        lstm::run(
                            &values.matmul(&input.weight)?,
                            recurrent,
                            &input.bias,
                            Steps::new(&lengths, backward),
                        )
                    };
                    Tensor::cat(
                        &directions
                            .iter()
                            .zip([false, true])
                            .map(run)
                            .collect::<Result<Vec<_>, _>>()?,
                        1,
                    )?
                }
            };
            values = dropout(outputs, dropped, rng.as_deref_mut())?;
        }
        self.output.linear(&values, true)
    }
}

fn weight(matrix: &Matrix, parameters: &mut Parameters) -> Result<Tensor> {
    let by_output = Tensor::from_slice(&matrix.weights, (matrix.bias.len(), ()), &Device::Cpu)?;
    parameters.add(&format!("weight.{}", parameters.all.len()), &by_output.t()?, 1.0)
}

fn affine(matrix: &Matrix, parameters: &mut Parameters) -> Result<Affine> {
    let bias = Tensor::new(matrix.bias.as_slice(), &Device::Cpu)?;
    Ok(Affine {
        weight: weight(matrix, parameters)?,
        bias: parameters.add(&format!("bias.{}", parameters.all.len()), &bias, 1.0)?,
    })
}

/// Each token's row joined to its neighbours', with zeros past its sentence's ends.
fn windows(values: &Tensor, lengths: &[usize], left: usize, right: usize) -> Result<Tensor> {
    let tokens = values.dim(0)?;
    let (mut rows, mut start) = (Vec::new(), 0);
    for &length in lengths {
        let row = |shifted: usize| {
            shifted.checked_sub(left).filter(|&at| at < length).map_or(tokens, |at| start + at)
                as u32
        };
        rows.extend((0..length).flat_map(|at| at..=at + left + right).map(row));
        start += length;
    }
    Ok(values
        .pad_with_zeros(0, 0, 1)?
        .embedding(&Tensor::new(rows, values.device())?)?
        .reshape((tokens, ()))?)
}
