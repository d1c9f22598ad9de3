//! A recipe: everything that goes into one model.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use negscope_core::Model;
use negscope_core::build::ModelDraft;
use negscope_core::clinical::Settings;
use negscope_corpus::Passage;
use serde::Deserialize;

use crate::english::dictionary::DictionaryRecipe;
use crate::language::Language;
use crate::stages::cues::CuesRecipe;
use crate::stages::roles::RolesRecipe;
use crate::stages::scopes::ScopesRecipe;
use crate::stages::scores::ScoresRecipe;
use crate::stages::tags::TagsRecipe;
use crate::stages::{Run, learn_cues, with_workspace};

/// The recipe for a corpus that comes without one.
pub const FROM_SCRATCH: &str = include_str!("../recipes/from-scratch.toml");
/// The same, for going on from a trained model.
pub const FINE_TUNE: &str = include_str!("../recipes/fine-tune.toml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub train: Vec<PathBuf>,
    #[serde(default)]
    pub dev: Vec<PathBuf>,
    #[serde(default)]
    language: Language,
    tags: Option<TagsRecipe>,
    cues: Option<CuesRecipe>,
    scopes: Option<ScopesRecipe>,
    clinical: Option<ClinicalRecipe>,
    dictionary: Option<DictionaryRecipe>,
    roles: Option<RolesRecipe>,
    scores: Option<ScoresRecipe>,
}

/// The `[clinical]` table of a recipe.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClinicalRecipe {
    rules: Vec<PathBuf>,
    #[serde(default)]
    settings: Settings,
}

impl Recipe {
    /// Trains each stage that the recipe has, and keeps `draft`'s other stages. With no `dev`, every
    /// tenth passage of `train` is held out.
    pub fn cook(
        &self,
        run: &Run,
        mut draft: ModelDraft,
        mut train: Vec<Passage>,
        mut dev: Vec<Passage>,
    ) -> Result<ModelDraft> {
        if dev.is_empty() {
            let mut place = (0..10).cycle();
            dev = train.extract_if(.., |_| place.next() == Some(9)).collect();
        }
        if self.cues.is_some() || self.scopes.is_some() {
            let has_negation =
                |passages: &[Passage]| passages.iter().any(|passage| !passage.negations.is_empty());
            ensure!(
                has_negation(&train),
                "there is no negation to learn from; name a corpus with --train"
            );
            ensure!(
                has_negation(&dev),
                "there is no negation to choose the best epoch by; name a corpus with --dev"
            );
        }
        self.language.add_to(&mut draft, &run.places)?;
        if self.language.learn_cues {
            let mut lexicon = draft.lexicon.clone();
            with_workspace(&draft, |workspace| {
                learn_cues::add(&mut lexicon, &train, workspace.model())
            })?;
            draft.lexicon = lexicon;
        }
        if let Some(recipe) = &self.tags {
            draft.tags =
                Some(with_workspace(&draft, |workspace| recipe.train(run, &draft, workspace))?);
        }
        if let Some(recipe) = &self.cues {
            draft.cues = with_workspace(&draft, |workspace| {
                recipe.train(run, &train, &dev, &draft, workspace)
            })?;
        }
        if let Some(recipe) = &self.scopes {
            draft.scopes = Some(with_workspace(&draft, |workspace| {
                recipe.train(run, &train, &dev, &draft, workspace)
            })?);
        }
        if let Some(ClinicalRecipe { rules, settings }) = &self.clinical {
            draft.clinical.get_or_insert_default().settings = *settings;
            for path in rules {
                negscope_rules::add_file(&mut draft, &run.places.resolve(path)?)?;
            }
        }
        if let Some(recipe) = &self.dictionary {
            draft.dictionary = Some(recipe.build(&run.places)?);
        }
        if let Some(recipe) = &self.roles {
            draft.roles =
                Some(with_workspace(&draft, |workspace| recipe.train(run, &draft, workspace))?);
        }
        if let Some(recipe) = &self.scores {
            draft.scores =
                Some(with_workspace(&draft, |workspace| recipe.train(run, &draft, workspace))?);
        }
        Ok(draft)
    }
}

/// A built-in model or a model file, back in floats.
pub fn open_model(name: &Path) -> Result<ModelDraft> {
    let attempt = || {
        let bytes = name.to_str().and_then(negscope_models::by_name).map_or_else(
            || File::open(name).and_then(negscope_corpus::files::read_bytes),
            |bytes| Ok(bytes.to_vec()),
        )?;
        anyhow::Ok(ModelDraft::from(&Model::load(&bytes)?))
    };
    attempt().with_context(|| format!("cannot open the model {}", name.display()))
}
