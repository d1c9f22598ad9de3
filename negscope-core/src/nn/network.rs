//! Embeddings, hidden layers and an output layer: from rows of tables to a logit per label.

use core::ops::Range;

use heapless::Vec;

use super::MAX_BATCH;
use super::activation::ZERO;
use super::embedding::Embedding;
use super::layer::{Layer, MAX_UNITS, padded, store};
use super::linear::{Linear, Rows};
use super::lstm::Memory;
use crate::arena::Arena;
use crate::error::check;
use crate::format::Reader;
use crate::kernel::{Job, Kernel, LANES, Simd};
use crate::{Error, Result};

pub(crate) const MAX_INPUTS: usize = 8;
const MAX_LAYERS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Network<'a> {
    pub embeddings: Vec<Embedding<'a>, MAX_INPUTS>,
    pub layers: Vec<Layer<'a>, MAX_LAYERS>,
    pub output: Linear<'a>,
    pub labels: usize,
}

/// A network's output: for each token, a logit per label.
#[derive(Clone, Copy, Debug)]
pub struct Logits<'a> {
    values: &'a [f32],
    labels: usize,
}

impl<'a> Logits<'a> {
    /// Each token's logits, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'a [f32]> + ExactSizeIterator + use<'a> {
        self.values.chunks_exact(self.labels.max(1))
    }

    /// Those of some of the tokens.
    pub fn of(self, tokens: Range<usize>) -> Self {
        let values = self.values.get(tokens.start * self.labels..tokens.end * self.labels);
        Self { values: values.unwrap_or_default(), ..self }
    }
}

/// How large each buffer of a [`Scratch`] must be.
#[derive(Clone, Copy, Default)]
pub(crate) struct ScratchSize {
    activations: usize,
    states: usize,
    logits: usize,
}

/// The memory that networks work in, one after another.
pub(crate) struct Scratch<'a> {
    activations: [&'a mut [u8]; 2],
    memory: Memory<'a>,
    logits: &'a mut [f32],
}

impl ScratchSize {
    /// Grows to suit `network` on up to `tokens` tokens.
    pub fn fit(&mut self, network: &Network, tokens: usize) {
        let mut width = network.input_width();
        for layer in &network.layers {
            let (left, right) = layer.margins();
            self.activations = self.activations.max((left + tokens + right) * width);
            self.states = self.states.max(layer.states());
            width = layer.width();
        }
        self.activations = self.activations.max(tokens * width);
        self.logits = self.logits.max(tokens * network.labels);
    }

    pub fn carve<'a>(&self, arena: &mut Arena<'a>) -> Scratch<'a> {
        Scratch {
            activations: [arena.take(self.activations), arena.take(self.activations)],
            memory: Memory::carve(arena, self.states),
            logits: arena.take(self.logits),
        }
    }
}

impl<'a> Network<'a> {
    /// Reads a network whose embeddings have the given numbers of rows.
    pub fn read(reader: &mut Reader<'a>, table_rows: impl Iterator<Item = usize>) -> Result<Self> {
        let mut embeddings = Vec::new();
        for rows in table_rows {
            embeddings
                .push(Embedding::read(reader, rows)?)
                .map_err(|_| Error::InvalidModel("number of inputs"))?;
        }
        let mut width = padded(embeddings.iter().map(Embedding::width).sum());
        check((1..=MAX_UNITS).contains(&width), "input width")?;
        let mut layers = Vec::new();
        for _ in 0..reader.value::<u8>("number of layers")? {
            let layer = Layer::read(reader, width)?;
            width = layer.width();
            layers.push(layer).map_err(|_| Error::InvalidModel("number of layers"))?;
        }
        let labels = usize::from(reader.value::<u8>("number of labels")?);
        Ok(Self {
            embeddings,
            layers,
            output: Linear::read(reader, labels.div_ceil(LANES), width)?,
            labels,
        })
    }

    fn input_width(&self) -> usize {
        padded(self.embeddings.iter().map(Embedding::width).sum())
    }

    /// The most sentences in one run. A window would see across from one to the next.
    pub fn max_sentences(&self) -> usize {
        if self.layers.iter().all(|layer| layer.margins() == (0, 0)) { MAX_BATCH } else { 1 }
    }

    /// Runs the network. `lengths` gives each sentence's tokens, and `row(token, input)` says which
    /// row of each embedding stands for a token.
    pub fn run<'s>(
        &self,
        kernel: Kernel,
        lengths: &[usize],
        row: impl Fn(usize, usize) -> u32,
        scratch: &'s mut Scratch,
    ) -> Logits<'s> {
        let (width, tokens) = (self.input_width(), lengths.iter().sum::<usize>());
        let margin = self.layers.first().map_or(0, |layer| layer.margins().0);
        let [activations, _] = &mut scratch.activations;
        let vectors =
            activations.get_mut(margin * width..(margin + tokens) * width).unwrap_or_default();
        vectors.fill(ZERO);
        // One input at a time, every token takes the same branches, so its loads overlap the next one's.
        let mut column = 0;
        for (input, embedding) in self.embeddings.iter().enumerate() {
            for (token, vector) in vectors.chunks_exact_mut(width.max(1)).enumerate() {
                let values = embedding.row(row(token, input));
                if let Some(columns) =
                    vector.get_mut(column..).and_then(|free| free.get_mut(..values.len()))
                {
                    columns.copy_from_slice(values);
                }
            }
            column += embedding.width();
        }
        kernel.run(Forward { network: self, lengths, scratch });
        Logits {
            values: scratch.logits.get(..tokens * self.labels).unwrap_or_default(),
            labels: self.labels,
        }
    }
}

struct Forward<'r, 'a, 's> {
    network: &'r Network<'a>,
    lengths: &'r [usize],
    scratch: &'r mut Scratch<'s>,
}

impl Job for Forward<'_, '_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let finished = self.through_layers(simd);
        debug_assert!(finished.is_some(), "the scratch memory was fitted to the network");
    }
}

impl Forward<'_, '_, '_> {
    /// Here and in all that it calls, `None` stands for a slice that is too short. The sizes were
    /// checked at load, so that cannot happen; saying so with `?` leaves the code no panic.
    #[inline(always)]
    fn through_layers<S: Simd>(self, simd: S) -> Option<()> {
        let Self {
            network,
            lengths,
            scratch: Scratch { activations: [inputs, outputs], memory, logits },
        } = self;
        let tokens: usize = lengths.iter().sum();
        let (mut inputs, mut outputs, mut width) =
            (&mut **inputs, &mut **outputs, network.input_width());
        for (index, layer) in network.layers.iter().enumerate() {
            let (left, right) = layer.margins();
            let next_margin = network.layers.get(index + 1).map_or(0, |next| next.margins().0);
            let rows = outputs
                .get_mut(next_margin * layer.width()..)?
                .get_mut(..tokens * layer.width())?;
            layer.run(
                simd,
                inputs.get_mut(..(left + tokens + right) * width)?,
                width,
                lengths,
                rows,
                memory,
            )?;
            (inputs, outputs, width) = (outputs, inputs, layer.width());
        }
        let labels = network.labels;
        network.output.apply(
            simd,
            Rows { bytes: inputs, stride: width },
            tokens,
            #[inline(always)]
            |token, panel, values| {
                store(logits.get_mut(token * labels..)?.get_mut(panel * LANES..labels)?, values);
                Some(())
            },
        )
    }
}
