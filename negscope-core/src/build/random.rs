//! A network with random weights, for sizing and testing one before any training.

use alloc::vec::Vec;

use super::{InputDraft, LayerShape, Matrix, ModelDraft, ScopesDraft, TaggerDraft};
use crate::scope::{Decoding, LABELS};
use crate::text::TextRules;
use crate::{Feature, Key};

impl Matrix {
    /// Weights that keep the spread of their inputs, and no bias. `uniform` gives numbers from 0 to 1.
    pub fn random(rows: usize, columns: usize, mut uniform: impl FnMut() -> f32) -> Self {
        let range = libm::sqrtf(3.0 / columns as f32);
        Self {
            weights: (0..rows * columns).map(|_| (2.0 * uniform() - 1.0) * range).collect(),
            bias: alloc::vec![0.0; rows],
        }
    }
}

impl ModelDraft {
    /// A model with the widest reach and nothing but a random scope network, whose one input is a
    /// table of `rows` vectors. `uniform` gives numbers from 0 to 1.
    pub fn with_random_scopes(
        rows: u32,
        width: usize,
        layers: &[LayerShape],
        mut uniform: impl FnMut() -> f32,
    ) -> Self {
        let mut values: Vec<Key> = (1..rows).map(|row| Key::of_number(row.into())).collect();
        values.sort_unstable();
        let vectors = (0..(values.len() + 1) * width).map(|_| 2.0 * uniform() - 1.0).collect();
        let inputs = Vec::from([InputDraft { feature: Feature::Word, values, vectors }]);
        let tagger = TaggerDraft::new(inputs, layers, LABELS, |rows, columns| {
            Matrix::random(rows, columns, &mut uniform)
        });
        let mut draft = Self {
            scopes: Some(ScopesDraft { decoding: Decoding::default(), tagger }),
            ..Self::default()
        };
        draft.text.reach = *TextRules::REACHES.end();
        draft
    }
}
