//! The role labeller.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use negscope_core::build::{ModelDraft, RolesDraft};
use negscope_core::roles::{MAX_ROLES, OUTSIDE, opening};
use negscope_core::{Sentence, Workspace};
use negscope_corpus::propbank::{self, RoleScores};
use serde::Deserialize;

use super::{Run, with_workspace};
use crate::student::{Course, Example, Loss, Network, NetworkRecipe};

/// A role that is rarer than this cannot be learned.
const MIN_COUNT: usize = 20;

/// The `[roles]` table of a recipe.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RolesRecipe {
    train: Vec<PathBuf>,
    dev: Vec<PathBuf>,
    /// How often an epoch shows each negated verb. It shows the others once.
    negated_repeats: Option<usize>,
    network: NetworkRecipe,
}

impl RolesRecipe {
    pub fn train(
        &self,
        run: &Run,
        draft: &ModelDraft,
        workspace: &mut Workspace,
    ) -> Result<RolesDraft> {
        let (train, dev) = (run.places.propbank(&self.train)?, run.places.propbank(&self.dev)?);
        let names = common_roles(&train);
        let (features, labels) = (self.network.features(None), opening(names.len()));
        let mut examples = Vec::new();
        for sentence in &train {
            let tokens = sentence.tokens();
            // An auxiliary is a predicate with no roles.
            for (verb, parse) in sentence.verbs().filter(|(_, parse)| parse.roles.len() > 1) {
                let window = workspace
                    .scope_window(Sentence::new(&sentence.text, &tokens)?, &[tokens[verb]])?;
                let mut example = Example::new(&sentence.text, window, &features, labels);
                for (at, token) in window.iter().enumerate() {
                    let label = parse
                        .roles
                        .iter()
                        .find(|role| role.span.overlap(token.span).is_some())
                        .and_then(|role| {
                            let number =
                                names.iter().position(|name| name == role.label.as_str())?;
                            Some(opening(number) + usize::from(token.span.start > role.span.start))
                        });
                    example.set(at, label.unwrap_or(OUTSIDE), 1.0, 1.0);
                }
                let repeats = propbank::role(parse.roles, "ARGM-NEG").and(self.negated_repeats);
                examples.extend(std::iter::repeat_n(example, repeats.unwrap_or(1)));
            }
        }

        let stage = |network: &Network| {
            anyhow::Ok(RolesDraft { names: names.clone(), tagger: network.draft()? })
        };
        let dev_score = |network: &Network| {
            let draft = ModelDraft { roles: Some(stage(network)?), scopes: None, ..draft.clone() };
            with_workspace(&draft, |workspace| {
                Ok(RoleScores::of(workspace, &dev)?.roles.rates().f1 as f32)
            })
        };
        let course = Course {
            name: "roles",
            recipe: &self.network,
            loss: Loss::Exclusive,
            examples: &examples,
            dev_score: &dev_score,
        };
        stage(&run.teach(&course, labels, None, workspace)?)
    }
}

fn common_roles(sentences: &[propbank::Sentence]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for role in
        sentences.iter().flat_map(propbank::Sentence::verbs).flat_map(|(_, parse)| parse.roles)
    {
        *counts.entry(role.label.as_str()).or_default() += 1;
    }
    let mut ranked: Vec<_> =
        counts.into_iter().filter(|&(name, count)| name != "V" && count >= MIN_COUNT).collect();
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    ranked.into_iter().take(MAX_ROLES).map(|(name, _)| name.to_owned()).collect()
}
