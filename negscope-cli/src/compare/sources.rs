//! The models that count a source text's negations.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use negscope_core::build::ModelDraft;
use negscope_core::lexicon::Doubt;
use negscope_core::{CueClass, Model};
use negscope_corpus::files;

use crate::model::ModelBytes;

/// The languages that have a built-in cue list: their codes, their names and the list's.
const LISTS: [([&str; 3], &str); 3] = [
    (["de", "deu", "german"], "de-cues"),
    (["fr", "fra", "french"], "fr-cues"),
    (["es", "spa", "spanish"], "es-cues"),
];

#[derive(clap::Args)]
pub struct SourceArgs {
    /// Count every source's negations with this model, whatever its "language"
    #[arg(long, value_name = "MODEL")]
    source_model: Option<PathBuf>,
    /// Count them with this list of cues, one on each line
    #[arg(long, value_name = "FILE", conflicts_with = "source_model")]
    source_cues: Option<PathBuf>,
}

impl SourceArgs {
    /// The file of the model that the call names for all sources.
    pub fn bytes(&self) -> Result<Option<ModelBytes>> {
        let Some(path) = &self.source_cues else {
            return Ok(self.source_model.as_deref().map(ModelBytes::open));
        };
        let mut draft = ModelDraft::default();
        let tokenizer = draft.to_bytes()?;
        let tokenizer = Model::load(&tokenizer)?;
        let list = files::read(path)?;
        ensure!(!list.trim().is_empty(), "{} has no cues", path.display());
        for (line, cue) in (1..).zip(list.lines().map(str::trim)).filter(|(_, cue)| !cue.is_empty())
        {
            let added =
                draft.lexicon.add(cue, CueClass::Negation, Doubt::Never, tokenizer.text_rules());
            added.with_context(|| format!("{}: line {line}", path.display()))?;
        }
        Ok(Some(ModelBytes::copy(&draft.to_bytes()?)))
    }
}

pub enum Sources<'a> {
    Named(Box<Model<'a>>),
    ByLanguage { english: &'a Model<'a>, lists: Vec<Model<'a>> },
}

impl<'a> Sources<'a> {
    pub fn load(named: Option<&'a [u8]>, english: &'a Model<'a>) -> Result<Self> {
        if let Some(bytes) = named {
            return Ok(Self::Named(Model::load(bytes).context("the source's model")?.into()));
        }
        let lists = LISTS
            .iter()
            .map(|(_, name)| Model::load(negscope_models::by_name(name).unwrap_or_default()));
        Ok(Self::ByLanguage { english, lists: lists.collect::<Result<_, _>>()? })
    }

    /// The model for a language such as `de`, `de-AT` or `German`.
    pub fn model(&self, language: Option<&str>) -> Result<&Model<'a>, &'static str> {
        let code = language
            .and_then(|language| language.trim().split(['-', '_']).next())
            .unwrap_or_default()
            .to_lowercase();
        match self {
            Self::Named(model) => Ok(model),
            Self::ByLanguage { english, .. }
                if ["en", "eng", "english"].contains(&code.as_str()) =>
            {
                Ok(english)
            }
            Self::ByLanguage { lists, .. } => {
                let found =
                    LISTS.iter().zip(lists).find(|((names, _), _)| names.contains(&code.as_str()));
                found.map(|(_, model)| model).ok_or("the \"language\" must be de, fr, es or en; for another, give \"source_negations\", --source-cues or --source-model")
            }
        }
    }
}
