//! The tagger of negscope-core, in floats and with gradients.

mod example;
mod lstm;
mod network;
mod start;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use candle_core::{D, Device, Tensor};
use fastrand::Rng;
use negscope_core::Feature;
use negscope_core::build::TaggerDraft;

pub use example::Example;
pub use network::Network;
pub use start::{InputRecipe, NetworkRecipe};

use crate::learn::{Learner, Parameters, binary_cross_entropy, fit};

/// How a token's labels relate to each other.
#[derive(Clone, Copy)]
pub enum Loss {
    /// Any of them can hold.
    Independent,
    /// Exactly one holds.
    Exclusive,
}

impl Loss {
    /// The mean loss of a batch, from the logits of all its tokens.
    pub fn of(self, logits: &Tensor, batch: &[&Example]) -> Result<Tensor> {
        let gather = |field: fn(&Example) -> &Vec<f32>| {
            let values = batch.iter().flat_map(|example| field(example)).copied().collect();
            Tensor::from_vec(values, logits.shape(), logits.device())
        };
        let targets = gather(|example| &example.targets)?;
        let losses = match self {
            Self::Independent => binary_cross_entropy(logits, &targets)?,
            Self::Exclusive => {
                (candle_nn::ops::log_softmax(logits, D::Minus1)? * targets)?.neg()?
            }
        };
        // Every token counts the same, whether its batch has long sentences or short ones.
        const USUAL_LENGTH: usize = 20;
        Ok(((losses * gather(|example| &example.weights)?)?.sum_all()?
            / (USUAL_LENGTH * batch.len()) as f64)?)
    }
}

/// What a task gives the tagger to learn.
pub struct Course<'a> {
    pub name: &'a str,
    pub recipe: &'a NetworkRecipe,
    pub loss: Loss,
    pub examples: &'a [Example],
    /// Scores a network on held-out data; higher is better.
    pub dev_score: &'a dyn Fn(&Network) -> Result<f32>,
}

impl Course<'_> {
    /// Trains from the weights in `start`, and returns the best epoch's network.
    pub fn teach(
        &self,
        mut start: TaggerDraft,
        seed: u64,
        runs: &Path,
        device: &Device,
    ) -> Result<Network> {
        let checkpoint =
            runs.join(format!("{}-{:016x}.checkpoint", self.name, self.fingerprint(&start, seed)));
        let paces: Vec<f32> = start.inputs.iter().map(|input| self.recipe.pace(input)).collect();
        start
            .inputs
            .iter_mut()
            .zip(&paces)
            .filter(|(_, pace)| **pace == 0.0)
            .for_each(|(input, _)| input.round());
        let network = Network::new(start, &paces, device)?;
        let lesson = Lesson {
            course: self,
            rows: self.examples.iter().map(|example| network.rows(example)).collect(),
            network,
        };
        fit(self.name, &lesson, &self.recipe.schedule, seed, &checkpoint)?;
        Ok(lesson.network)
    }

    /// Differs when anything that shapes the weights does, so a run resumes only its own checkpoint.
    fn fingerprint(&self, start: &TaggerDraft, seed: u64) -> u64 {
        let mut hasher = DefaultHasher::new();
        (seed, format!("{:?}", self.recipe)).hash(&mut hasher);
        self.examples.iter().for_each(|example| example.keys.hash(&mut hasher));
        let targets =
            self.examples.iter().flat_map(|example| example.targets.iter().chain(&example.weights));
        let weights =
            start.inputs.iter().flat_map(|input| &input.vectors).chain(&start.output.weights);
        targets.chain(weights).for_each(|value| hasher.write_u32(value.to_bits()));
        hasher.finish()
    }
}

struct Lesson<'a> {
    course: &'a Course<'a>,
    network: Network,
    rows: Vec<Vec<u32>>,
}

impl Learner for Lesson<'_> {
    fn parameters(&self) -> &Parameters {
        &self.network.parameters
    }

    fn lengths(&self) -> Vec<usize> {
        self.rows.iter().map(Vec::len).collect()
    }

    fn loss(&self, batch: &[usize], rng: &mut Rng) -> Result<Tensor> {
        let Course { recipe, examples, loss, .. } = self.course;
        let features = self.network.features();
        let mut sentences: Vec<Vec<u32>> = batch.iter().map(|&at| self.rows[at].clone()).collect();
        for token in sentences.iter_mut().flat_map(|rows| rows.chunks_mut(features.len())) {
            // Forgetting a word now and then teaches the vector for unknown ones.
            if rng.f32() < recipe.word_dropout {
                token
                    .iter_mut()
                    .zip(&features)
                    .filter(|(_, feature)| **feature == Feature::Word)
                    .for_each(|(row, _)| *row = 0);
            }
        }
        let logits = self.network.forward(&sentences, recipe.dropout, Some(rng))?;
        loss.of(&logits, &batch.iter().map(|&at| &examples[at]).collect::<Vec<_>>())
    }

    fn dev_score(&self) -> Result<f32> {
        (self.course.dev_score)(&self.network)
    }
}
