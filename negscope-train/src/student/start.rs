//! A network's recipe, and the weights that training starts from.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use fastrand::Rng;
use negscope_core::build::{InputDraft, LayerDraft, LayerShape, Matrix, TaggerDraft};
use negscope_core::{Feature, Key};
use serde::Deserialize;

use super::Example;
use crate::learn::Schedule;
use crate::vectors::{self, Vectors};

/// The largest value in a random vector. Pretrained ones are scaled to the same spread.
const VECTOR_RANGE: f32 = 0.5;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkRecipe {
    #[serde(default)]
    pub inputs: Vec<InputRecipe>,
    #[serde(default)]
    pub layers: Vec<LayerShape>,
    /// The share of values dropped after the embeddings and after each layer.
    #[serde(default)]
    pub dropout: f32,
    /// The share of words treated as unknown.
    #[serde(default)]
    pub word_dropout: f32,
    #[serde(default)]
    pub schedule: Schedule,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputRecipe {
    pub feature: Feature,
    pub width: usize,
    /// The most values that get a vector: the commonest in training, and then the pretrained ones.
    pub size: Option<usize>,
    /// Rarer values count as unknown.
    #[serde(default)]
    pub min_count: usize,
    pub vectors: Option<vectors::Origin>,
    /// A multiple of the learning rate; 0 freezes the vectors.
    pub pace: Option<f32>,
}

impl NetworkRecipe {
    /// The features of the network: an earlier one's, if training goes on from it.
    pub fn features(&self, earlier: Option<&TaggerDraft>) -> Vec<Feature> {
        match earlier {
            Some(draft) => draft.inputs.iter().map(|input| input.feature).collect(),
            None => self.inputs.iter().map(|input| input.feature).collect(),
        }
    }

    pub(super) fn pace(&self, input: &InputDraft) -> f32 {
        let recipe = self
            .inputs
            .iter()
            .find(|recipe| (recipe.feature, recipe.width) == (input.feature, input.width()));
        recipe.and_then(|recipe| recipe.pace).unwrap_or(1.0)
    }

    /// Random weights, with the vectors that `pretrained` gives for an input.
    pub fn start(
        &self,
        examples: &[Example],
        labels: usize,
        seed: u64,
        mut pretrained: impl FnMut(&InputRecipe) -> Result<Vectors>,
    ) -> Result<TaggerDraft> {
        ensure!(
            !self.inputs.is_empty() && self.inputs.iter().all(|input| input.width > 0),
            "a network needs inputs, each with a width"
        );
        let mut rng = Rng::with_seed(seed);
        let mut noise = |width: usize| -> Vec<f32> {
            (0..width).map(|_| (2.0 * rng.f32() - 1.0) * VECTOR_RANGE).collect()
        };
        let mut inputs = Vec::new();
        for (index, recipe) in self.inputs.iter().enumerate() {
            let known = pretrained(recipe)?.scaled(VECTOR_RANGE / 3f32.sqrt());
            let mut values = commonest(examples, index, self.inputs.len(), recipe.min_count);
            if recipe.pace == Some(0.0) && !known.is_empty() {
                // A frozen random vector is a name to learn by heart, which suits only common values.
                let common: HashSet<Key> =
                    commonest(examples, index, self.inputs.len(), examples.len() / 1000)
                        .into_iter()
                        .chain(known.iter().map(|(key, _)| *key))
                        .collect();
                values.retain(|value| common.contains(value));
            }
            values.extend(known.iter().map(|(key, _)| key));
            let mut known: HashMap<Key, Vec<f32>> = known.into_iter().collect();
            let mut table = BTreeMap::new();
            for value in values {
                if table.len() < recipe.size.unwrap_or(usize::MAX) {
                    table.entry(value).or_insert_with(|| {
                        known.remove(&value).unwrap_or_else(|| noise(recipe.width))
                    });
                }
            }
            inputs.push(input(recipe.feature, &vec![0.0; recipe.width], table));
        }
        let mut draft = TaggerDraft::new(inputs, &self.layers, labels, |rows, columns| {
            Matrix::random(rows, columns, || rng.f32())
        });
        for layer in &mut draft.layers {
            if let LayerDraft::BiLstm(directions) = layer {
                // An open forget gate lets the first gradients reach far.
                for bias in directions.iter_mut().map(|lstm| &mut lstm.input.bias) {
                    let units = bias.len() / 4;
                    bias[units..2 * units].fill(1.0);
                }
            }
        }
        Ok(draft)
    }

    /// An earlier network, with a vector for each value that the examples use twice and it lacks.
    /// The new vectors start as the unknown one, so the network starts with the same answers.
    pub fn resume(mut earlier: TaggerDraft, examples: &[Example]) -> TaggerDraft {
        let count = earlier.inputs.len();
        for (index, old) in earlier.inputs.iter_mut().enumerate() {
            let (unknown, vectors) = old.vectors.split_at(old.width());
            let mut table: BTreeMap<Key, Vec<f32>> = commonest(examples, index, count, 2)
                .into_iter()
                .map(|value| (value, unknown.to_vec()))
                .collect();
            table.extend(
                old.values.iter().copied().zip(vectors.chunks(unknown.len()).map(<[f32]>::to_vec)),
            );
            *old = input(old.feature, unknown, table);
        }
        earlier
    }
}

fn input(feature: Feature, unknown: &[f32], table: BTreeMap<Key, Vec<f32>>) -> InputDraft {
    InputDraft {
        feature,
        vectors: unknown.iter().chain(table.values().flatten()).copied().collect(),
        values: table.into_keys().collect(),
    }
}

/// The values of one of `inputs` inputs that occur `min_count` times, the commonest first.
fn commonest(examples: &[Example], input: usize, inputs: usize, min_count: usize) -> Vec<Key> {
    vectors::by_frequency(
        examples
            .iter()
            .flat_map(|example| example.keys.iter().skip(input).step_by(inputs))
            .copied(),
        min_count,
    )
}
