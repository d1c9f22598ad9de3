//! `negscope rules`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use negscope_core::Model;
use negscope_core::build::ModelDraft;

use crate::model::ModelName;

#[derive(clap::Args)]
#[command(mut_arg("model", |model| model.default_value("en-clinical")))]
pub struct Rules {
    /// Rule files, NegEx trigger files or medspaCy ConText files; a later one overrides an earlier
    #[arg(required_unless_present = "rules_only")]
    files: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Drop the model's own rules first
    #[arg(long)]
    replace: bool,
    /// Keep only the tokenizer and the rules, for firmware that calls check
    #[arg(long)]
    rules_only: bool,
    #[command(flatten)]
    model: ModelName,
}

impl Rules {
    pub fn run(self) -> Result<()> {
        let output = self.output.canonicalize().ok();
        if output.is_some() && self.files.iter().any(|file| file.canonicalize().ok() == output) {
            crate::wrong_call(
                "--output names one of the rule files; give the model a name of its own",
            );
        }
        let bytes = compile(&self.model.load(&self.model.bytes())?, &self.files, self.replace)?;
        let bytes = if self.rules_only { rules_only(&Model::load(&bytes)?)? } else { bytes };
        negscope_corpus::files::replace(&self.output, |draft| std::fs::write(draft, &bytes))
            .with_context(|| format!("cannot write {}", self.output.display()))
    }
}

/// A model file with more rules in it.
pub fn compile(model: &Model, files: &[PathBuf], replace: bool) -> Result<Vec<u8>> {
    let mut draft = ModelDraft::from(model);
    if replace {
        draft.clinical = Some(Default::default());
    }
    for file in files {
        negscope_rules::add_file(&mut draft, file)?;
    }
    Ok(draft.to_bytes()?)
}

fn rules_only(model: &Model) -> Result<Vec<u8>> {
    /// With this reach, the workspace fits `NEGSCOPE_FIRMWARE_WORKSPACE_SIZE`.
    const REACH: u16 = 64;
    let ModelDraft { mut text, clinical, .. } = ModelDraft::from(model);
    let mut clinical = clinical.context("the model has no rules; name a file of them")?;
    (text.reach, clinical.settings) = (REACH, Default::default());
    Ok(ModelDraft { text, clinical: Some(clinical), ..ModelDraft::default() }.to_bytes()?)
}
