//! A tagger in floats, as a trainer holds it.

use alloc::vec::Vec;

use half::f16;

use super::matrix::{Columns, Matrix, RowOrder};
use super::writer::Writer;
use crate::error::check;
use crate::nn::activation::{STEPS, ZERO};
use crate::nn::embedding::Embedding;
use crate::nn::layer::{Layer, LayerShape};
use crate::nn::lstm::GATES;
use crate::tagger::Tagger;
use crate::{Feature, Key, Result};

/// A feature and its table of vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct InputDraft {
    /// The feature.
    pub feature: Feature,
    /// The values that have a vector, in ascending order.
    pub values: Vec<Key>,
    /// The vector for unknown values, and then one for each of `values`.
    pub vectors: Vec<f32>,
}

/// One direction of an LSTM. Rows are the input, forget, candidate and output gates, in that order.
#[derive(Clone, Debug, PartialEq)]
pub struct LstmDraft {
    /// From the layer's input to the gates.
    pub input: Matrix,
    /// From the previous output to the gates.
    pub recurrent: Matrix,
}

/// A hidden layer's weights.
#[derive(Clone, Debug, PartialEq)]
pub enum LayerDraft {
    /// See [`LayerShape::Window`]. Columns run from the leftmost token to the rightmost.
    Window {
        /// Tokens seen before.
        left: u8,
        /// Tokens seen after.
        right: u8,
        /// The weights.
        matrix: Matrix,
    },
    /// See [`LayerShape::BiLstm`]: the forward direction, then the backward.
    BiLstm([LstmDraft; 2]),
}

/// A network from features to labels.
#[derive(Clone, Debug, PartialEq)]
pub struct TaggerDraft {
    /// One to eight inputs, whose vectors are joined in this order.
    pub inputs: Vec<InputDraft>,
    /// Up to four hidden layers.
    pub layers: Vec<LayerDraft>,
    /// From the last layer to a logit for each label.
    pub output: Matrix,
}

impl InputDraft {
    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.vectors.len() / (self.values.len() + 1)
    }

    /// Rounds the vectors to the values that a file can hold. Frozen vectors that are rounded before
    /// training lose nothing afterwards.
    pub fn round(&mut self) {
        let steps = self.steps();
        for (value, step) in self.vectors.iter_mut().zip(steps.iter().cycle()) {
            *value = in_steps(*value, *step) * step.to_f32();
        }
    }

    /// Each column is quantized to its own range.
    fn steps(&self) -> Vec<f16> {
        let width = self.width();
        let largest = |column: usize| {
            self.vectors
                .iter()
                .skip(column)
                .step_by(width)
                .fold(0.0, |largest: f32, value| largest.max(value.abs()))
        };
        (0..width)
            .map(|column| f16::from_f32(largest(column) / STEPS).max(f16::MIN_POSITIVE))
            .collect()
    }

    /// Returns the columns' steps.
    fn write_vectors(&self, writer: &mut Writer) -> Result<Vec<f16>> {
        let width = self.width();
        check(width * (self.values.len() + 1) == self.vectors.len(), "embedding")?;
        check(self.vectors.iter().all(|value| value.is_finite()), "embedding")?;
        let steps = self.steps();
        writer.value(&u16::try_from(width).unwrap_or(0));
        writer.tensor(steps.iter().flat_map(|step| step.to_le_bytes()));
        let quantize =
            |(value, step): (&f32, &f16)| (in_steps(*value, *step) + f32::from(ZERO)) as u8;
        writer.tensor(self.vectors.iter().zip(steps.iter().cycle()).map(quantize));
        Ok(steps)
    }
}

fn in_steps(value: f32, step: f16) -> f32 {
    libm::roundf(value / step.to_f32()).clamp(-STEPS, STEPS)
}

fn steps<'a>(embedding: &Embedding<'a>) -> impl Iterator<Item = f32> + Clone + use<'a> {
    embedding.steps.iter().map(|&step| f16::from_le_bytes(step).to_f32())
}

impl LayerDraft {
    /// The layer's kind and size.
    pub fn shape(&self) -> LayerShape {
        let units = |rows: usize| u16::try_from(rows).unwrap_or(u16::MAX);
        match self {
            &Self::Window { left, right, ref matrix } => {
                LayerShape::Window { left, right, units: units(matrix.bias.len()) }
            }
            Self::BiLstm([forward, _]) => {
                LayerShape::BiLstm { units: units(forward.input.bias.len() / GATES) }
            }
        }
    }

    /// The layer's matrices, in the order that the file has them.
    pub fn matrices(&self) -> Vec<&Matrix> {
        match self {
            Self::Window { matrix, .. } => Vec::from([matrix]),
            Self::BiLstm(directions) => {
                directions.iter().flat_map(|lstm| [&lstm.input, &lstm.recurrent]).collect()
            }
        }
    }

    /// A layer whose matrices come from `matrix(rows, columns)`, in the order of [`Self::matrices`].
    /// Returns it with the width of its output.
    pub fn new(
        shape: LayerShape,
        inputs: usize,
        mut matrix: impl FnMut(usize, usize) -> Matrix,
    ) -> (Self, usize) {
        match shape {
            LayerShape::Window { left, right, units } => {
                let tokens = usize::from(left) + 1 + usize::from(right);
                (
                    Self::Window { left, right, matrix: matrix(units.into(), tokens * inputs) },
                    units.into(),
                )
            }
            LayerShape::BiLstm { units } => {
                let units = usize::from(units);
                let lstm = |_| LstmDraft {
                    input: matrix(GATES * units, inputs),
                    recurrent: matrix(GATES * units, units),
                };
                (Self::BiLstm(core::array::from_fn(lstm)), 2 * units)
            }
        }
    }
}

/// How each matrix of a layer is laid out, and the columns that the layer gives the next.
fn layouts(shape: LayerShape, inputs: &Columns) -> (Vec<(RowOrder, Columns)>, Columns) {
    match shape {
        LayerShape::Window { left, right, units } => {
            let window = inputs.repeat(usize::from(left) + 1 + usize::from(right));
            (Vec::from([(RowOrder::plain(units.into()), window)]), Columns::hidden(units.into()))
        }
        LayerShape::BiLstm { units } => {
            let (rows, hidden) =
                (RowOrder { gates: GATES, units: units.into() }, Columns::hidden(units.into()));
            (
                [inputs, &hidden, inputs, &hidden].map(|columns| (rows, columns.clone())).into(),
                hidden.repeat(2),
            )
        }
    }
}

impl TaggerDraft {
    /// A network whose matrices come from `matrix(rows, columns)`.
    pub fn new(
        inputs: Vec<InputDraft>,
        shapes: &[LayerShape],
        labels: usize,
        mut matrix: impl FnMut(usize, usize) -> Matrix,
    ) -> Self {
        let mut width = inputs.iter().map(InputDraft::width).sum();
        let mut layers = Vec::new();
        for &shape in shapes {
            let layer;
            (layer, width) = LayerDraft::new(shape, width, &mut matrix);
            layers.push(layer);
        }
        Self { inputs, layers, output: matrix(labels, width) }
    }

    pub(super) fn write(&self, writer: &mut Writer) -> Result<()> {
        let count = |items: usize| u8::try_from(items).unwrap_or(u8::MAX);
        writer.value(&count(self.inputs.len()));
        for input in &self.inputs {
            writer.value(&input.feature);
            writer.key_index(input.values.iter().copied());
        }
        let steps: Vec<_> =
            self.inputs.iter().map(|input| input.write_vectors(writer)).collect::<Result<_>>()?;
        let mut columns = Columns::new(steps.iter().flatten().map(|step| step.to_f32()));
        writer.value(&count(self.layers.len()));
        for layer in &self.layers {
            writer.value(&layer.shape());
            let matrices;
            (matrices, columns) = layouts(layer.shape(), &columns);
            for (matrix, (rows, columns)) in layer.matrices().into_iter().zip(matrices) {
                matrix.write(writer, rows, &columns)?;
            }
        }
        let labels = count(self.output.bias.len());
        writer.value(&labels);
        self.output.write(writer, RowOrder::plain(labels.into()), &columns)
    }

    pub(super) fn read(Tagger { inputs, network }: &Tagger) -> Self {
        let inputs =
            inputs.iter().zip(&network.embeddings).map(|(&(feature, values), embedding)| {
                let vectors = embedding
                    .values
                    .iter()
                    .zip(steps(embedding).cycle())
                    .map(|(&byte, step)| (f32::from(byte) - f32::from(ZERO)) * step);
                InputDraft { feature, values: values.keys().collect(), vectors: vectors.collect() }
            });
        let mut columns = Columns::new(network.embeddings.iter().flat_map(steps));
        let (mut shapes, mut matrices) = (Vec::new(), Vec::new());
        for layer in &network.layers {
            let (shape, linears) = match *layer {
                Layer::Window { left, right, units, linear } => (
                    LayerShape::Window {
                        left: left as u8,
                        right: right as u8,
                        units: units as u16,
                    },
                    Vec::from([linear]),
                ),
                Layer::BiLstm { units, directions } => (
                    LayerShape::BiLstm { units: units as u16 },
                    directions.iter().flat_map(|lstm| [lstm.input, lstm.recurrent]).collect(),
                ),
            };
            let places;
            (places, columns) = layouts(shape, &columns);
            matrices.extend(
                linears
                    .iter()
                    .zip(places)
                    .map(|(linear, (rows, columns))| Matrix::read(linear, rows, &columns)),
            );
            shapes.push(shape);
        }
        matrices.push(Matrix::read(&network.output, RowOrder::plain(network.labels), &columns));
        Self::new(inputs.collect(), &shapes, network.labels, |_, _| matrices.remove(0))
    }
}
