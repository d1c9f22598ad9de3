//! The parts of a model that are written, not learned: the tokenizer's lists and the cue lexicon.

use std::path::PathBuf;

use anyhow::{Context, Result};
use negscope_core::build::{ModelDraft, WordLists};
use negscope_core::lexicon::Doubt;
use negscope_core::{CueClass, Model};
use serde::Deserialize;

use crate::places::Places;

/// The `[language]` table of a recipe.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Files of the tokenizer's word lists.
    pub text: Vec<PathBuf>,
    /// Files of cues.
    pub lexicon: Vec<PathBuf>,
    /// Add the training corpus's cues to the lexicon.
    pub learn_cues: bool,
    /// How many tokens a scope can extend to each side of its cue.
    pub reach: Option<u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LexiconFile {
    group: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    class: CueClass,
    #[serde(default)]
    doubt: Doubt,
    /// Entries, divided by commas or line breaks.
    cues: String,
}

impl Language {
    pub fn add_to(&self, draft: &mut ModelDraft, places: &Places) -> Result<()> {
        draft.text.reach = self.reach.unwrap_or(draft.text.reach);
        for path in &self.text {
            draft.text.add(&places.open::<WordLists>(&places.resolve(path)?)?.0);
        }
        let tokenizer =
            ModelDraft { text: draft.text.clone(), ..ModelDraft::default() }.to_bytes()?;
        let tokenizer = Model::load(&tokenizer)?;
        for path in &self.lexicon {
            let (file, _) = places.open::<LexiconFile>(&places.resolve(path)?)?;
            for (number, Group { class, doubt, cues }) in (1..).zip(file.group) {
                for (index, entry) in (1..)
                    .zip(cues.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty()))
                {
                    let added = draft.lexicon.add(entry, class, doubt, tokenizer.text_rules());
                    added.with_context(|| {
                        format!("{}: group {number}, entry {index}", path.display())
                    })?;
                }
            }
        }
        Ok(())
    }
}
