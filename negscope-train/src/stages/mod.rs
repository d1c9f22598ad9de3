//! The trained stages of a model. Each is its examples, its labels and its dev score.

pub mod cues;
pub mod learn_cues;
pub mod roles;
pub mod scopes;
pub mod scores;
pub mod tags;

use anyhow::Result;
use candle_core::Device;
use negscope_core::build::{ModelDraft, TaggerDraft};
use negscope_core::{Span, Workspace};

use crate::places::Places;
use crate::student::{Course, Network, NetworkRecipe};
use crate::vectors::Vectors;

/// What every stage of one run shares.
pub struct Run {
    pub places: Places,
    pub device: Device,
    pub seed: u64,
}

impl Run {
    /// Teaches a course, from an earlier network if there is one.
    fn teach(
        &self,
        course: &Course,
        labels: usize,
        earlier: Option<&TaggerDraft>,
        workspace: &mut Workspace,
    ) -> Result<Network> {
        let start = match earlier {
            Some(earlier) => NetworkRecipe::resume(earlier.clone(), course.examples),
            None => course.recipe.start(course.examples, labels, self.seed, |input| {
                Vectors::for_input(input, &self.places, workspace)
            })?,
        };
        course.teach(start, self.seed, &self.places.runs, &self.device)
    }
}

/// Exports a draft and runs it through core, which is where all features and published figures come from.
pub fn with_workspace<T>(
    draft: &ModelDraft,
    work: impl FnOnce(&mut Workspace) -> Result<T>,
) -> Result<T> {
    let bytes = draft.to_bytes()?;
    let model = negscope_core::Model::load(&bytes)?;
    work(&mut Workspace::new(&model, &mut vec![0; model.workspace_size()])?)
}

/// The tokens of a text that is one sentence.
pub fn token_spans(text: &str, workspace: &Workspace) -> Vec<Span> {
    workspace.model().text_rules().tokens(text).map(|(token, _)| token.span).collect()
}
