//! Reads clinical rules into a model: negscope's own text format, NegEx's trigger file, and
//! medspaCy's ConText JSON. `docs/clinical-rules.md` describes them.

mod context;
mod native;
mod negex;
mod phrases;

use std::collections::HashSet;
use std::path::Path;

use negscope_core::build::{ClinicalDraft, ModelDraft};
use negscope_core::clinical::{MAX_RULE_TOKENS, Rule};
use negscope_core::{Key, Model};
use negscope_corpus::{Error, Result, files};

/// The most phrases in one file, once its choices are spelled out.
pub const MAX_PHRASES: usize = 500_000;

/// One rule of a file.
struct Entry {
    place: Place,
    phrases: Vec<String>,
    /// With none, the phrases are turned off.
    rule: Option<Rule>,
}

/// Where a rule stands, for a message.
#[derive(Clone, Copy)]
enum Place {
    Line(usize),
    /// Its position in a JSON list, counted from 1.
    Rule(usize),
}

impl Place {
    fn error(self, message: impl std::fmt::Display) -> Error {
        match self {
            Self::Line(line) => Error::at(line, message),
            Self::Rule(number) => Error::new(format!("rule {number}: {message}")),
        }
    }
}

/// Adds the rules of a file to a model. See [`add`].
pub fn add_file(draft: &mut ModelDraft, path: &Path) -> Result<()> {
    add(draft, &files::read(path)?).map_err(|error| error.in_file(path))
}

/// Adds rules in any of the three formats. A phrase that they name loses the rules that it had, so
/// the last file to name a phrase decides what it does. After an error, `draft` is unchanged.
pub fn add(draft: &mut ModelDraft, file: &str) -> Result<()> {
    let entries = if file.trim_start().starts_with('{') {
        context::parse(file)
    } else if negex::recognizes(file) {
        negex::parse(file)
    } else {
        native::parse(file)
    }?;
    if entries.is_empty() {
        return Err(Error::new("it has no rules"));
    }
    let tokenizer = ModelDraft { text: draft.text.clone(), ..ModelDraft::default() }
        .to_bytes()
        .map_err(Error::new)?;
    let tokenizer = Model::load(&tokenizer).map_err(Error::new)?;
    let mut clinical = draft.clinical.clone().unwrap_or_else(|| {
        // A model that answered from its own scopes goes on doing so.
        let mut first = ClinicalDraft::default();
        first.settings.learned_cues = draft.scopes.is_some();
        first
    });
    let mut named = HashSet::new();
    for Entry { place, phrases, rule } in entries {
        if phrases.is_empty() {
            return Err(place.error("it has no phrase"));
        }
        for phrase in phrases {
            let keys: Vec<Key> =
                tokenizer.text_rules().tokens(&phrase).map(|(token, _)| token.key).collect();
            if !(1..=MAX_RULE_TOKENS).contains(&keys.len()) {
                return Err(
                    place.error(format!("a phrase must have 1 to {MAX_RULE_TOKENS} tokens"))
                );
            }
            let rules = clinical.rules_mut(&keys);
            if named.insert(keys) || rule.is_none() {
                rules.clear();
            }
            let Some(rule) = rule else { continue };
            match rules.iter_mut().find(|old| old.action() == rule.action()) {
                Some(old) => *old = old.merge(rule).ok_or_else(|| place.error("an earlier rule gives one of these phrases another reach, or other options"))?,
                None => rules.push(rule),
            }
        }
    }
    draft.clinical = Some(clinical);
    Ok(())
}
