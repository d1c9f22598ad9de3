//! The transformers whose labels the small networks learn from.

mod encoder;
mod job;
pub mod labels;
mod pretrained;
mod roles;
mod scopes;
mod subwords;
pub mod texts;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::{Device, safetensors};
use negscope_core::build::ModelDraft;
use negscope_core::{Unit, Workspace};
use negscope_corpus::{files, propbank};
use serde::Deserialize;

use crate::language::Language;
use crate::learn::{Parameters, Schedule};
use crate::places::Places;
use crate::recipe::open_model;
use crate::stages::with_workspace;
use job::{Chosen, HeldOut, Job};
pub use pretrained::Pretrained;
pub use roles::RoleLabels;
pub use scopes::{Chance, ScopeLabels};

/// What to do with a teacher.
#[derive(clap::Subcommand)]
pub enum Action {
    /// Train it, and print its scores on dev
    Train { recipe: PathBuf },
    /// Write each of the recipe's label files that is not there yet
    Label { recipe: PathBuf },
    /// Print its scores on corpora, given the cues or the verbs
    Eval {
        recipe: PathBuf,
        #[arg(required = true)]
        corpora: Vec<PathBuf>,
    },
}

impl Action {
    pub fn run(&self, places: &Places, device: &Device) -> Result<()> {
        let (Self::Train { recipe } | Self::Label { recipe } | Self::Eval { recipe, .. }) = self;
        let (recipe, places) = places.open::<TeacherRecipe>(recipe)?;
        let tags =
            recipe.tagger.as_deref().map(open_model).transpose()?.and_then(|model| model.tags);
        let mut draft = ModelDraft { tags, ..ModelDraft::default() };
        recipe.language.add_to(&mut draft, &places)?;
        with_workspace(&draft, |workspace| match recipe.roles {
            Some(_) => recipe.run::<roles::RoleTeacher>(self, &places, device, workspace),
            None => recipe.run::<scopes::ScopeTeacher>(self, &places, device, workspace),
        })
    }
}

trait Teacher: Sized {
    type Labels: labels::Labels;
    /// How many cues of one sentence it has something new to say for.
    const CUES_OF_A_SENTENCE: usize;

    /// A teacher that has learned nothing of the task yet.
    fn new(
        recipe: &TeacherRecipe,
        places: &Places,
        device: &Device,
        workspace: &mut Workspace,
    ) -> Result<Self>;
    fn parameters(&self) -> &Parameters;
    fn train(
        &self,
        recipe: &TeacherRecipe,
        places: &Places,
        checkpoint: &Path,
        workspace: &mut Workspace,
    ) -> Result<()>;
    /// Its scores on corpora, for people to read.
    fn report(&self, corpora: &[PathBuf], workspace: &mut Workspace) -> Result<String>;
    fn label(&self, chosen: &[Chosen], workspace: &mut Workspace) -> Result<Vec<Self::Labels>>;
}

/// How to make a teacher, and what it should label.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TeacherRecipe {
    /// Names the teacher's files in the runs folder.
    name: String,
    /// A hub name or a folder.
    encoder: String,
    seed: u64,
    train: Vec<PathBuf>,
    dev: Vec<PathBuf>,
    schedule: Schedule,
    /// Makes it a teacher of roles, and not of scopes.
    roles: Option<roles::Head>,
    /// Finds the sentences and the cues to label.
    #[serde(default)]
    language: Language,
    /// The model whose parts of speech guide `negate = "by-tag"`, and find verbs.
    tagger: Option<PathBuf>,
    /// Corpora, or JSON Lines with a `text`, whose sentences are never labelled.
    #[serde(default)]
    held_out: Vec<PathBuf>,
    #[serde(default)]
    label: Vec<Job>,
}

impl TeacherRecipe {
    fn run<T: Teacher>(
        &self,
        action: &Action,
        places: &Places,
        device: &Device,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let teacher = T::new(self, places, device, workspace)?;
        let [weights, checkpoint] = ["safetensors", "checkpoint"]
            .map(|extension| places.runs.join(&self.name).with_added_extension(extension));
        if let Action::Train { .. } = action {
            teacher.train(self, places, &checkpoint, workspace)?;
            crate::files::replace(&weights, |draft| {
                Ok(safetensors::save(&teacher.parameters().snapshot()?, draft)?)
            })?;
            std::fs::remove_file(checkpoint)?;
        }
        let saved = safetensors::load(weights, &Device::Cpu)
            .context("there is no trained teacher; run `negscope-train teacher train` first")?;
        teacher.parameters().restore(&saved)?;
        match action {
            Action::Train { .. } => {
                print!("{}", teacher.report(&places.resolve_all(&self.dev)?, workspace)?)
            }
            Action::Eval { corpora, .. } => print!("{}", teacher.report(corpora, workspace)?),
            Action::Label { .. } => self.write_labels(&teacher, workspace, places)?,
        }
        Ok(())
    }

    /// Writes each file of labels that is not there yet, so a stopped run goes on where it was.
    fn write_labels(
        &self,
        teacher: &impl Teacher,
        workspace: &mut Workspace,
        places: &Places,
    ) -> Result<()> {
        let mut held_out = HeldOut::default();
        for path in self.dev.iter().chain(&self.held_out) {
            held_out_texts(&places.resolve(path)?)?
                .iter()
                .for_each(|text| held_out.add(text, workspace.model().text_rules()));
        }
        for job in &self.label {
            let output = places.resolve(&job.output)?;
            if !output.exists() {
                let records = job.run(
                    &job.source.documents(places)?,
                    teacher,
                    workspace,
                    &held_out,
                    self.seed,
                )?;
                let header = labels::Header {
                    labelled_by: format!("model-labelled: a teacher built on {}", self.encoder),
                    source: job.source,
                };
                labels::write(&output, &header, records)?;
            }
        }
        Ok(())
    }
}

fn held_out_texts(path: &Path) -> Result<Vec<String>> {
    Ok(match path.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl") => files::read(path)?
            .lines()
            .map(|line| texts::json_field(line, "text"))
            .collect::<Result<_>>()?,
        _ if path.to_string_lossy().ends_with(".srl.tsv") => {
            propbank::read(path)?.into_iter().map(|sentence| sentence.text).collect()
        }
        _ => negscope_corpus::read(path, Unit::Bytes)?
            .into_iter()
            .map(|passage| passage.text)
            .collect(),
    })
}
