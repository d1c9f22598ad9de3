//! The classifier that decides the lexicon's doubtful candidates.

use std::path::PathBuf;

use anyhow::Result;
use negscope_core::build::{ModelDraft, TaggerDraft};
use negscope_core::lexicon::Candidate;
use negscope_core::text::Token;
use negscope_core::{CueClass, Model, Options, Sentence, Unit, Workspace};
use negscope_corpus::{Negation, Passage, Task};
use serde::Deserialize;

use super::{Run, with_workspace};
use crate::student::{Course, Example, Loss, Network, NetworkRecipe};

/// The `[cues]` table of a recipe.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CuesRecipe {
    /// More corpora, of which only the cues are used.
    #[serde(default)]
    train: Vec<PathBuf>,
    #[serde(default)]
    dev: Vec<PathBuf>,
    network: NetworkRecipe,
}

impl CuesRecipe {
    /// Returns no classifier if the corpus has nothing in doubt.
    pub fn train(
        &self,
        run: &Run,
        train: &[Passage],
        dev: &[Passage],
        draft: &ModelDraft,
        workspace: &mut Workspace,
    ) -> Result<Option<TaggerDraft>> {
        let train = [train, &run.places.corpora(&self.train, Unit::Bytes)?].concat();
        let dev = [dev, &run.places.corpora(&self.dev, Unit::Bytes)?].concat();
        let features = self.network.features(draft.cues.as_ref());
        let mut examples = Vec::new();
        for passage in &train {
            for (tokens, mut candidates) in candidates(passage, workspace.model())? {
                candidates.retain(|candidate| candidate.is_in_doubt(&tokens));
                if candidates.is_empty() {
                    continue;
                }
                let mut example =
                    Example::new(&passage.text, &tokens, &features, CueClass::ALL.len());
                for candidate in &candidates {
                    let class_at = |at: usize| {
                        let covers =
                            |gold: &&Negation| tokens[at].span.covered_by(&gold.cue).is_some();
                        passage
                            .negations
                            .iter()
                            .filter(covers)
                            .map(|gold| gold.class)
                            .collect::<Vec<_>>()
                    };
                    // Corpora mark no idioms: one holds wherever none of its words is a cue.
                    let is_idiom = candidate.class == CueClass::Idiom
                        && candidate.tokens().all(|at| class_at(at).is_empty());
                    for at in candidate.tokens() {
                        let holds = is_idiom || class_at(at).contains(&candidate.class);
                        example.set(at, candidate.class as usize, f32::from(holds), 1.0);
                    }
                }
                examples.push(example);
            }
        }
        if examples.is_empty() {
            return Ok(draft.cues.clone());
        }

        let classes =
            dev.iter().flat_map(|passage| &passage.negations).map(|negation| negation.class);
        let task = Task {
            options: Options::default().with_classes(classes).with_cues_only(true),
            ..Task::default()
        };
        let dev_score = |network: &Network| {
            let draft = ModelDraft {
                cues: Some(network.draft()?),
                text: draft.text.clone(),
                lexicon: draft.lexicon.clone(),
                ..ModelDraft::default()
            };
            with_workspace(&draft, |workspace| {
                Ok(task.score(workspace, &dev)?.cues.rates_b().f1 as f32)
            })
        };
        let course = Course {
            name: "cues",
            recipe: &self.network,
            loss: Loss::Independent,
            examples: &examples,
            dev_score: &dev_score,
        };
        run.teach(&course, CueClass::ALL.len(), draft.cues.as_ref(), workspace)?.draft().map(Some)
    }
}

/// The tokens of each sentence, with every candidate among them.
pub fn candidates(passage: &Passage, model: &Model) -> Result<Vec<(Vec<Token>, Vec<Candidate>)>> {
    let in_sentence = |spans: &Vec<_>| {
        let tokens: Vec<Token> = Sentence::new(&passage.text, spans)?.tokens().collect();
        let mut found = Vec::new();
        for at in 0..tokens.len() {
            model.lexicon().candidates(
                passage.text.as_bytes(),
                &tokens,
                at,
                model.text_rules().reach(),
                |candidate| found.push(candidate),
            );
        }
        Ok((tokens, found))
    };
    passage.sentences(model.text_rules()).iter().map(in_sentence).collect()
}
