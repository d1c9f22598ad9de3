//! The part-of-speech tagger.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use negscope_core::build::{ModelDraft, TagsDraft};
use negscope_core::{Sentence, Unit, Workspace};
use negscope_corpus::{Passage, tag_accuracy};
use serde::Deserialize;

use super::{Run, with_workspace};
use crate::student::{Course, Example, Loss, Network, NetworkRecipe};

/// The `[tags]` table of a recipe.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TagsRecipe {
    train: Vec<PathBuf>,
    dev: Vec<PathBuf>,
    /// The tags of each coarse class, divided by spaces. Tags in none share one more class.
    #[serde(default)]
    coarse: BTreeMap<String, String>,
    network: NetworkRecipe,
}

impl TagsRecipe {
    pub fn train(
        &self,
        run: &Run,
        draft: &ModelDraft,
        workspace: &mut Workspace,
    ) -> Result<TagsDraft> {
        let (train, dev) = (
            run.places.corpora(&self.train, Unit::Bytes)?,
            run.places.corpora(&self.dev, Unit::Bytes)?,
        );
        let names: Vec<&str> =
            train.iter().flat_map(tags).flatten().collect::<BTreeSet<_>>().into_iter().collect();
        let coarse = |name: &str| {
            self.coarse
                .values()
                .take_while(|members| !members.split_whitespace().any(|member| member == name))
                .count() as u8
        };
        let tag_set: Vec<(String, u8)> =
            names.iter().map(|&name| (name.to_owned(), coarse(name))).collect();

        let features = self.network.features(None);
        let mut examples = Vec::new();
        for passage in &train {
            let spans =
                passage.token_spans().context("a tagger needs a corpus with its own tokens")?;
            let tokens: Vec<_> = Sentence::new(&passage.text, &spans)?.tokens().collect();
            let mut example = Example::new(&passage.text, &tokens, &features, names.len());
            for (at, tag) in tags(passage).enumerate() {
                if let Some(label) = tag.and_then(|tag| names.binary_search(&tag).ok()) {
                    example.set(at, label, 1.0, 1.0);
                }
            }
            examples.push(example);
        }

        let stage = |network: &Network| {
            anyhow::Ok(TagsDraft { tags: tag_set.clone(), tagger: network.draft()? })
        };
        let dev_score = |network: &Network| {
            let draft = ModelDraft { tags: Some(stage(network)?), ..draft.clone() };
            with_workspace(&draft, |workspace| {
                Ok(tag_accuracy(workspace, &dev)?.rates().recall as f32)
            })
        };
        let course = Course {
            name: "tags",
            recipe: &self.network,
            loss: Loss::Exclusive,
            examples: &examples,
            dev_score: &dev_score,
        };
        stage(&run.teach(&course, names.len(), None, workspace)?)
    }
}

fn tags(passage: &Passage) -> impl Iterator<Item = Option<&str>> {
    passage.tokens.iter().flatten().map(|token| token.tag.as_deref())
}
