//! Reruns the experiments of Fancellu et al. (2016), and prints our figures beside theirs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use negscope_core::build::{LayerShape, ModelDraft};
use negscope_core::{Span, Unit};
use negscope_corpus::measures::Scores;
use negscope_corpus::{Negation, Passage, Task};
use serde::Deserialize;

use crate::recipe::open_model;
use crate::stages::scopes::ScopesRecipe;
use crate::stages::{Run, with_workspace};
use crate::student::InputRecipe;

/// The paper's scope-token F1, and its share of scopes that are exactly right.
type Published = [f64; 2];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiments {
    pub seed: u64,
    /// The model whose tokenizer and part-of-speech tagger are used.
    tagger: PathBuf,
    train: Vec<PathBuf>,
    dev: Vec<PathBuf>,
    test: Vec<PathBuf>,
    /// Table 3's corpora, by name.
    subsets: BTreeMap<String, PathBuf>,
    baseline: Baseline,
    /// What all rows share.
    scopes: ScopesRecipe,
    layers: BTreeMap<String, LayerShape>,
    inputs: BTreeMap<String, InputRecipe>,
    row: Vec<Row>,
}

/// Takes the tokens within a fixed window of the cue as its scope.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Baseline {
    left: usize,
    right: usize,
    published: Published,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    layer: String,
    inputs: Vec<String>,
    published: Published,
    /// The row's figures in Table 3, if it is there.
    #[serde(default)]
    subsets: BTreeMap<String, Published>,
}

impl Experiments {
    /// Trains every row, and returns Tables 2 and 3 in Markdown.
    pub fn run(&self, run: &Run) -> Result<String> {
        let read = |paths: &[PathBuf]| run.places.corpora(paths, Unit::Bytes);
        let (train, dev, test) = (read(&self.train)?, read(&self.dev)?, read(&self.test)?);
        let base = ModelDraft { cues: None, scopes: None, ..open_model(&self.tagger)? };
        let mut table_2 = heading("System")
            + &line("Baseline", &self.baseline.score(&test), self.baseline.published);
        let mut table_3 = heading("System and subset");
        for row in &self.row {
            eprintln!("{}", row.name);
            let mut recipe = self.scopes.clone();
            recipe.network.layers = vec![named(&self.layers, &row.layer)?];
            recipe.network.inputs =
                row.inputs.iter().map(|name| named(&self.inputs, name)).collect::<Result<_>>()?;
            let scopes = with_workspace(&base, |workspace| {
                recipe.train(run, &train, &dev, &base, workspace)
            })?;
            let model = ModelDraft { scopes: Some(scopes), ..base.clone() };
            let score = |passages: &[Passage]| {
                with_workspace(&model, |workspace| {
                    Ok(Task::with_gold_cues().score(workspace, passages)?)
                })
            };
            table_2 += &line(&row.name, &score(&test)?, row.published);
            for (subset, &published) in &row.subsets {
                table_3 += &line(
                    &format!("{}: {subset}", row.name),
                    &score(&read(&[named(&self.subsets, subset)?])?)?,
                    published,
                );
            }
        }
        Ok(format!("Table 2\n\n{table_2}\nTable 3\n\n{table_3}"))
    }
}

impl Baseline {
    fn score(&self, passages: &[Passage]) -> Scores {
        let mut scores = Scores::default();
        for Passage { text, tokens, negations } in passages {
            let tokens = tokens.as_deref().unwrap_or_default();
            let predict = |gold: &Negation| {
                let pieces: Vec<(Span, bool)> =
                    tokens.iter().flat_map(|token| token.span.split_at_cue(&gold.cue)).collect();
                let is_near = |at: usize| {
                    pieces
                        .iter()
                        .take(at + self.left + 1)
                        .skip(at.saturating_sub(self.right))
                        .any(|&(_, in_cue)| in_cue)
                };
                let scope = (0..pieces.len())
                    .filter(|&at| !pieces[at].1 && is_near(at))
                    .map(|at| pieces[at].0)
                    .collect();
                Negation { cue: gold.cue.clone(), scope, ..Negation::default() }
            };
            scores.add(text, tokens, negations, &negations.iter().map(predict).collect::<Vec<_>>());
        }
        scores
    }
}

fn named<T: Clone>(table: &BTreeMap<String, T>, name: &str) -> Result<T> {
    table.get(name).cloned().with_context(|| format!("the recipe does not define {name}"))
}

fn heading(first: &str) -> String {
    format!(
        "| {first} | Precision | Recall | F1 | Paper's F1 | Exact % | Paper's exact % |\n|---|--:|--:|--:|--:|--:|--:|\n"
    )
}

fn line(name: &str, scores: &Scores, [f1, exact]: Published) -> String {
    let (tokens, scopes) = (scores.scope_tokens.rates(), scores.scopes.rates());
    format!(
        "| {name} | {:.2} | {:.2} | {:.2} | {f1:.2} | {:.2} | {exact:.2} |\n",
        tokens.precision, tokens.recall, tokens.f1, scopes.recall
    )
}
