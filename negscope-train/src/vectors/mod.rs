//! Vectors to start an embedding from.

mod context;
mod encoder;
mod files;
mod pca;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use negscope_core::{Feature, Key, Workspace};
use serde::Deserialize;

use crate::places::Places;
use crate::student::InputRecipe;
use crate::teacher::Pretrained;
use crate::teacher::texts::Source;

/// Where vectors come from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// A GloVe or word2vec file; word2vec's binary form must be named `*.bin`.
    File(PathBuf),
    /// The input vectors of a transformer, by its hub name or folder.
    Encoder(String),
    /// The company that each value keeps in unlabelled texts.
    Texts(Vec<Source>),
}

/// A vector for each key, the commonest first.
#[derive(Default)]
pub struct Vectors(Vec<(Key, Vec<f32>)>);

impl Vectors {
    /// The vectors that a recipe asks for, cut to its width by their principal components.
    pub fn for_input(
        recipe: &InputRecipe,
        places: &Places,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let Some(origin) = &recipe.vectors else { return Ok(Self::default()) };
        ensure!(
            recipe.feature == Feature::Word || matches!(origin, Origin::Texts(_)),
            "only words have vectors in files and encoders"
        );
        let mut vectors = match origin {
            Origin::File(path) => files::read(&places.resolve(path)?)?,
            Origin::Encoder(name) => encoder::words(&Pretrained::open(name, places)?)?,
            Origin::Texts(sources) => context::count(recipe.feature, sources, places, workspace)?,
        };
        // Spellings that share a key take the vector of the commonest.
        let mut seen = HashSet::new();
        vectors.retain(|(key, _)| seen.insert(*key));
        ensure!(!vectors.is_empty(), "there are no vectors for the {:?} input", recipe.feature);
        pca::reduce(&mut vectors, recipe.width)?;
        Ok(Self(vectors))
    }

    /// The vectors, scaled so that their values have this root mean square.
    pub fn scaled(mut self, spread: f32) -> Vec<(Key, Vec<f32>)> {
        let values = || self.0.iter().flat_map(|(_, vector)| vector);
        let mean_square =
            values().map(|&value| f64::from(value).powi(2)).sum::<f64>() / values().count() as f64;
        let scale = spread / (mean_square.sqrt() as f32).max(f32::EPSILON);
        self.0.iter_mut().flat_map(|(_, vector)| vector).for_each(|value| *value *= scale);
        self.0
    }
}

/// The keys that occur at least `min_count` times, the commonest first.
pub fn by_frequency(keys: impl Iterator<Item = Key>, min_count: usize) -> Vec<Key> {
    let mut counts: HashMap<Key, usize> = HashMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    let mut ranked: Vec<(usize, Key)> = counts
        .into_iter()
        .map(|(key, count)| (count, key))
        .filter(|(count, _)| *count >= min_count)
        .collect();
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    ranked.into_iter().map(|(_, key)| key).collect()
}
