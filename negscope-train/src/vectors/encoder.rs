//! Word vectors from a transformer's table of subwords.

use std::collections::HashSet;

use anyhow::{Result, anyhow};
use negscope_core::Key;

use crate::teacher::Pretrained;

/// The subwords that are whole words, in the encoder's order, which follows their frequency.
pub fn words(encoder: &Pretrained) -> Result<Vec<(Key, Vec<f32>)>> {
    let table = encoder.subword_vectors()?.to_vec2::<f32>()?;
    let mut words = Vec::new();
    for (id, vector) in (0..).zip(table) {
        let word = encoder.tokenizer.decode(&[id], true).map_err(|error| anyhow!(error))?;
        let word = word.trim();
        let alone =
            encoder.tokenizer.encode(format!(" {word}"), false).map_err(|error| anyhow!(error))?;
        if alone.get_ids() == [id] && word.chars().all(char::is_alphabetic) {
            words.push((Key::of(word), word.chars().any(char::is_uppercase), vector));
        }
    }
    // Keys ignore case, and `bill` says more about that key than `Bill` does.
    let uncapitalized: HashSet<Key> =
        words.iter().filter(|(_, has_capital, _)| !has_capital).map(|(key, ..)| *key).collect();
    words.retain(|(key, has_capital, _)| !has_capital || !uncapitalized.contains(key));
    Ok(words.into_iter().map(|(key, _, vector)| (key, vector)).collect())
}
