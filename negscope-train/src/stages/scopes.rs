//! The scope network, from gold negations and a teacher's labels.

use std::path::PathBuf;

use anyhow::{Context, Result};
use negscope_core::build::{ModelDraft, ScopesDraft};
use negscope_core::scope::{Decoding, EDGE, EVENT, INSIDE, LABELS, is_decided};
use negscope_core::{Feature, Sentence, Span, Workspace};
use negscope_corpus::Passage;
use negscope_corpus::measures::Scores;
use serde::Deserialize;

use super::{Run, token_spans, with_workspace};
use crate::student::{Course, Example, Loss, Network, NetworkRecipe};
use crate::teacher::{Chance, ScopeLabels, labels};

/// The event is one word of many, and matters less than the scope.
pub const EVENT_WEIGHT: f32 = 0.5;

/// The `[scopes]` table of a recipe.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScopesRecipe {
    /// Files of a teacher's labels to learn from.
    #[serde(default)]
    labels: Vec<PathBuf>,
    /// Files of a teacher's labels that count as much as the dev corpus in choosing an epoch.
    #[serde(default)]
    dev_labels: Vec<PathBuf>,
    /// How often an epoch shows each gold negation.
    gold_repeats: Option<usize>,
    #[serde(default)]
    decoding: Decoding,
    pub network: NetworkRecipe,
}

impl ScopesRecipe {
    pub fn train(
        &self,
        run: &Run,
        train: &[Passage],
        dev: &[Passage],
        draft: &ModelDraft,
        workspace: &mut Workspace,
    ) -> Result<ScopesDraft> {
        let earlier = draft.scopes.as_ref().map(|stage| &stage.tagger);
        let features = self.network.features(earlier);
        let has_events = !self.labels.is_empty()
            || train
                .iter()
                .flat_map(|passage| &passage.negations)
                .any(|negation| !negation.event.is_empty());
        let decoding = Decoding {
            event_threshold: self.decoding.event_threshold.filter(|_| has_events),
            ..self.decoding
        };
        let mut maker = ExampleMaker { workspace, features: &features, decoding };
        let mut examples = vec![maker.gold(train)?; self.gold_repeats.unwrap_or(1)].concat();
        examples.extend(maker.soft(&self.labels, run)?);
        let mut dev_sets = vec![
            ("dev", maker.gold(dev)?),
            ("the teacher's held-out labels", maker.soft(&self.dev_labels, run)?),
        ];
        dev_sets.retain(|(_, examples)| !examples.is_empty());
        eprintln!("scopes: {} examples in an epoch", examples.len());

        let dev_score = |network: &Network| {
            let scores = dev_sets.iter().map(|(_, examples)| {
                Ok(merit(&agreement(examples, &network.predict(examples)?, decoding)))
            });
            Ok(scores.sum::<Result<f32>>()? / dev_sets.len().max(1) as f32)
        };
        let course = Course {
            name: "scopes",
            recipe: &self.network,
            loss: Loss::Independent,
            examples: &examples,
            dev_score: &dev_score,
        };
        let network = run.teach(&course, LABELS, earlier, workspace)?;
        let stage = ScopesDraft { decoding, tagger: network.draft()? };
        for (name, examples) in &dev_sets {
            let exported = ModelDraft { scopes: Some(stage.clone()), ..draft.clone() };
            let quantized = with_workspace(&exported, |workspace| {
                examples
                    .iter()
                    .map(|example| {
                        Ok(workspace
                            .scope_logits(
                                &network.rows(example),
                                &[example.targets.len() / LABELS],
                            )?
                            .iter()
                            .flatten()
                            .copied()
                            .collect())
                    })
                    .collect()
            })?;
            let [float, int8] = [network.predict(examples)?, quantized].map(|logits| {
                let scores = agreement(examples, &logits, decoding);
                format!(
                    "F1 {:.2}, {:.1}% exact",
                    scores.scope_tokens.rates().f1,
                    scores.scopes.rates().recall
                )
            });
            eprintln!("scopes: on {name}, floats give {float} and int8 gives {int8}");
        }
        Ok(stage)
    }
}

/// One number to choose by. Token F1 alone jumps with a few long scopes; the exact scopes steady it.
pub fn merit(scores: &Scores) -> f32 {
    (0.75 * scores.scope_tokens.rates().f1 + 0.25 * scores.scopes.rates().recall) as f32
}

/// How well decoded logits match the examples' likelier labels, over the words that are decided.
fn agreement(examples: &[Example], logits: &[Vec<f32>], decoding: Decoding) -> Scores {
    let mut scores = Scores::default();
    for (example, logits) in examples.iter().zip(logits) {
        let mut labels = vec![0; logits.len() / LABELS];
        let decided = logits
            .chunks(LABELS)
            .zip(example.weights.chunks(LABELS))
            .map(|(logits, weights)| (weights[INSIDE] > 0.0).then_some(logits));
        decoding.label(decided, &mut labels);
        let mut all_right = true;
        for (label, targets) in labels.into_iter().zip(example.targets.chunks(LABELS)) {
            let (wanted, found) = (targets[INSIDE] > 0.5, label == 1);
            scores.scope_tokens.record(wanted, found, found);
            all_right &= wanted == found;
        }
        scores.scopes.record(true, true, all_right);
    }
    scores
}

struct ExampleMaker<'a, 'w> {
    workspace: &'a mut Workspace<'w>,
    features: &'a [Feature],
    decoding: Decoding,
}

impl ExampleMaker<'_, '_> {
    fn gold(&mut self, passages: &[Passage]) -> Result<Vec<Example>> {
        let certain = |spans: &[Span]| spans.iter().map(|&span| (span, 100)).collect::<Vec<_>>();
        let mut examples = Vec::new();
        for (number, passage) in
            (1..).zip(passages).filter(|(_, passage)| !passage.negations.is_empty())
        {
            let sentences = passage.sentences(self.workspace.model().text_rules());
            for gold in &passage.negations {
                let tokens =
                    sentences.get(gold.sentence_among(&sentences)).map_or(&[][..], Vec::as_slice);
                let example = self.example(
                    &passage.text,
                    tokens,
                    &gold.cue,
                    &certain(&gold.scope),
                    &certain(&gold.event),
                );
                examples.push(example.with_context(|| format!("passage {number} of the corpus"))?);
            }
        }
        Ok(examples)
    }

    fn soft(&mut self, files: &[PathBuf], run: &Run) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        for path in files {
            for (text, label) in
                labels::read::<ScopeLabels>(&run.places.resolve(path)?, &run.places)?
            {
                let tokens = token_spans(&text, self.workspace);
                examples.push(self.example(
                    &text,
                    &tokens,
                    &label.cue,
                    &label.scope,
                    &label.event,
                )?);
            }
        }
        Ok(examples)
    }

    fn example(
        &mut self,
        text: &str,
        tokens: &[Span],
        cue: &[Span],
        scope: &[Chance],
        event: &[Chance],
    ) -> Result<Example> {
        let window = self.workspace.scope_window(Sentence::new(text, tokens)?, cue)?;
        let mut example = Example::new(text, window, self.features, LABELS);
        let mut previous: Option<f32> = None;
        for (at, token) in window.iter().enumerate().filter(|(_, token)| is_decided(token)) {
            let chance = |spans: &[Chance]| {
                spans
                    .iter()
                    .find(|(span, _)| span.overlap(token.span).is_some())
                    .map_or(0.0, |&(_, percent)| f32::from(percent) / 100.0)
            };
            example.set(at, INSIDE, chance(scope), 1.0);
            if let Some(previous) =
                previous.replace(chance(scope)).filter(|_| self.decoding.edge_weight > 0.0)
            {
                // Neighbours that are equally in doubt stand or fall together.
                example.set(at, EDGE, (chance(scope) - previous).abs(), 1.0);
            }
            if self.decoding.event_threshold.is_some() {
                example.set(at, EVENT, chance(event), EVENT_WEIGHT);
            }
        }
        Ok(example)
    }
}
