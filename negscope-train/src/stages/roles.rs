//! The role labeller.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::path::PathBuf;

use anyhow::Result;
use negscope_core::build::{ModelDraft, RolesDraft};
use negscope_core::roles::{MAX_ROLES, OUTSIDE, opening};
use negscope_core::text::Token;
use negscope_core::{Feature, Labelled, Sentence, Span, Workspace};
use negscope_corpus::propbank::{self, RoleScores};
use serde::Deserialize;

use super::{Run, token_spans, with_workspace};
use crate::student::{Course, Example, Loss, Network, NetworkRecipe};
use crate::teacher::{RoleLabels, labels};

/// A role that is rarer than this cannot be learned.
const MIN_COUNT: usize = 20;

/// The `[roles]` table of a recipe.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RolesRecipe {
    train: Vec<PathBuf>,
    dev: Vec<PathBuf>,
    /// Files of a teacher's labels to learn from.
    #[serde(default)]
    labels: Vec<PathBuf>,
    /// How often an epoch shows each verb of `train`.
    gold_repeats: Option<usize>,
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
        let (names, features) = (common_roles(&train), self.network.features(None));
        let mut examples = Vec::new();
        let mut add = |workspace: &mut Workspace,
                       text: &str,
                       tokens: &[Span],
                       roles: &[Labelled],
                       repeats: usize| {
            // Of a verb with a particle, only the verb is marked.
            let verb = propbank::role(roles, "V")
                .and_then(|verb| tokens.iter().copied().find(|token| token.start == verb.start));
            let window = workspace.scope_window(Sentence::new(text, tokens)?, verb.as_slice())?;

            examples.extend(repeat_n(example(text, window, &features, &names, roles), repeats));
            anyhow::Ok(())
        };
        for sentence in &train {
            // An auxiliary is a predicate with no roles.
            for (_, parse) in sentence.verbs().filter(|(_, parse)| parse.roles.len() > 1) {
                add(
                    workspace,
                    &sentence.text,
                    &sentence.tokens(),
                    parse.roles,
                    self.gold_repeats.unwrap_or(1),
                )?;
            }
        }
        for path in run.places.resolve_all(&self.labels)? {
            for (text, labels) in labels::read::<RoleLabels>(&path, &run.places)? {
                let tokens = token_spans(&text, workspace);
                labels.verbs().try_for_each(|roles| add(workspace, &text, &tokens, &roles, 1))?;
            }
        }
        eprintln!("roles: {} examples in an epoch", examples.len());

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
        stage(&run.teach(&course, opening(names.len()), None, workspace)?)
    }
}

/// The tokens around a verb, each labelled with its place in one of the roles that have `names`.
pub fn example(
    text: &str,
    window: &[Token],
    features: &[Feature],
    names: &[String],
    roles: &[Labelled],
) -> Example {
    let mut example = Example::new(text, window, features, opening(names.len()));
    for (at, token) in window.iter().enumerate() {
        let label =
            roles.iter().find(|role| role.span.overlap(token.span).is_some()).and_then(|role| {
                let number = names.iter().position(|name| name == role.label.as_str())?;
                Some(opening(number) + usize::from(token.span.start > role.span.start))
            });
        example.set(at, label.unwrap_or(OUTSIDE), 1.0, 1.0);
    }
    example
}

pub fn common_roles(sentences: &[propbank::Sentence]) -> Vec<String> {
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
