//! Vectors from unlabelled text: each value's positive mutual information with its neighbours.

use std::collections::HashMap;

use anyhow::Result;
use negscope_core::{Feature, Key, Sentence, Workspace};

use super::by_frequency;
use crate::places::Places;
use crate::teacher::texts::Source;

const NEIGHBOURS: [isize; 4] = [-2, -1, 1, 2];
/// Only this many of the commonest values count as neighbours.
const CONTEXTS: usize = 250;
const MIN_COUNT: usize = 5;

pub fn count(
    feature: Feature,
    sources: &[Source],
    places: &Places,
    workspace: &mut Workspace,
) -> Result<Vec<(Key, Vec<f32>)>> {
    let mut sentences: Vec<Vec<Key>> = Vec::new();
    for source in sources {
        for text in source.documents(places)?.into_values() {
            for tokens in negscope_corpus::sentences(&text, workspace.model().text_rules()) {
                let window =
                    workspace.scope_window(Sentence::new(&text, &tokens)?, &tokens[..1])?;
                sentences
                    .push(window.iter().map(|token| feature.of(text.as_bytes(), token)).collect());
            }
        }
    }
    let values = by_frequency(sentences.iter().flatten().copied(), MIN_COUNT);
    let ranks: HashMap<Key, usize> = values.iter().copied().zip(0..).collect();
    let contexts = CONTEXTS.min(values.len());
    let mut counts = vec![vec![0.0f32; NEIGHBOURS.len() * contexts]; values.len()];
    let mut totals = vec![0.0f32; NEIGHBOURS.len() * contexts];
    for (sentence, at) in
        sentences.iter().flat_map(|sentence| (0..sentence.len()).map(move |at| (sentence, at)))
    {
        let rank = |shift: isize| ranks.get(sentence.get(at.checked_add_signed(shift)?)?).copied();
        for (side, shift) in NEIGHBOURS.into_iter().enumerate() {
            if let (Some(value), Some(neighbour)) =
                (rank(0), rank(shift).filter(|&rank| rank < contexts))
            {
                counts[value][side * contexts + neighbour] += 1.0;
                totals[side * contexts + neighbour] += 1.0;
            }
        }
    }
    let all: f32 = totals.iter().sum();
    for row in &mut counts {
        let own: f32 = row.iter().sum();
        row.iter_mut()
            .zip(&totals)
            .filter(|(count, _)| **count > 0.0)
            .for_each(|(count, total)| *count = (*count * all / (own * total)).ln().max(0.0));
    }
    Ok(values.into_iter().zip(counts).collect())
}
