//! One sentence, as features and the labels to learn.

use negscope_core::text::Token;
use negscope_core::{Feature, Key};

#[derive(Clone)]
pub struct Example {
    /// For each token, the value of each feature.
    pub keys: Vec<Key>,
    /// For each token, the probability of each label.
    pub targets: Vec<f32>,
    /// How much each target counts; 0 where nothing is known.
    pub weights: Vec<f32>,
    labels: usize,
}

impl Example {
    /// An example that says nothing yet of any label.
    pub fn new(text: &str, tokens: &[Token], features: &[Feature], labels: usize) -> Self {
        let keys = tokens
            .iter()
            .flat_map(|token| features.iter().map(|feature| feature.of(text.as_bytes(), token)))
            .collect();
        let zeros = vec![0.0; tokens.len() * labels];
        Self { keys, targets: zeros.clone(), weights: zeros, labels }
    }

    pub fn set(&mut self, token: usize, label: usize, target: f32, weight: f32) {
        (self.targets[token * self.labels + label], self.weights[token * self.labels + label]) =
            (target, weight);
    }
}
