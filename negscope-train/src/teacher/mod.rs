//! The transformer whose labels the small networks learn from.

mod encoder;
mod label;
pub mod labels;
mod network;
mod pretrained;
pub mod texts;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::Device;
use negscope_core::build::ModelDraft;
use negscope_core::{Unit, Workspace};
use negscope_corpus::measures::Scores;
use negscope_corpus::{Passage, files};
use serde::Deserialize;

use crate::language::Language;
use crate::learn::Schedule;
use crate::places::Places;
use crate::recipe::open_model;
use crate::stages::with_workspace;
use label::{HeldOut, Job};
use network::Teacher;
pub use pretrained::Pretrained;

/// How to make a teacher, and what it should label.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeacherRecipe {
    /// Names the teacher's files in the runs folder.
    name: String,
    /// A hub name or a folder.
    encoder: String,
    seed: u64,
    train: Vec<PathBuf>,
    dev: Vec<PathBuf>,
    schedule: Schedule,
    /// Finds the sentences and the cues to label.
    #[serde(default)]
    language: Language,
    /// The model whose parts of speech guide `negate = "by-tag"`.
    tagger: Option<PathBuf>,
    /// Corpora, or JSON Lines with a `text`, whose sentences are never labelled.
    #[serde(default)]
    held_out: Vec<PathBuf>,
    #[serde(default)]
    label: Vec<Job>,
}

impl TeacherRecipe {
    fn untrained(&self, places: &Places, device: &Device) -> Result<Teacher> {
        Teacher::new(Pretrained::open(&self.encoder, places)?, device, self.seed)
    }

    fn trained(&self, places: &Places, device: &Device) -> Result<Teacher> {
        let teacher = self.untrained(places, device)?;
        teacher
            .load(&self.file(places, "safetensors"))
            .context("there is no trained teacher; run `negscope-train teacher train` first")?;
        Ok(teacher)
    }

    fn file(&self, places: &Places, extension: &str) -> PathBuf {
        places.runs.join(&self.name).with_added_extension(extension)
    }

    /// Fine-tunes the teacher, saves it, and returns its scores on dev.
    pub fn train(&self, places: &Places, device: &Device) -> Result<Scores> {
        let (train, dev) =
            (places.corpora(&self.train, Unit::Bytes)?, places.corpora(&self.dev, Unit::Bytes)?);
        let teacher = self.untrained(places, device)?;
        let scores = teacher.train(
            &train,
            &dev,
            &self.schedule,
            self.seed,
            &self.file(places, "checkpoint"),
        )?;
        teacher.save(&self.file(places, "safetensors"))?;
        std::fs::remove_file(self.file(places, "checkpoint"))?;
        Ok(scores)
    }

    /// The trained teacher's scores with gold cues.
    pub fn score(&self, passages: &[Passage], places: &Places, device: &Device) -> Result<Scores> {
        self.trained(places, device)?.score(passages)
    }

    /// Writes each file of labels that is not there yet, so a stopped run goes on where it was.
    pub fn label(&self, places: &Places, device: &Device) -> Result<()> {
        let teacher = self.trained(places, device)?;
        let tags = self.tagger.as_deref().map(open_model).transpose()?.and_then(|model| model.tags);
        let mut draft = ModelDraft { tags, ..ModelDraft::default() };
        self.language.add_to(&mut draft, places)?;
        with_workspace(&draft, |workspace| self.label_with(&teacher, workspace, places))
    }

    fn label_with(
        &self,
        teacher: &Teacher,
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
                    labelled_by: format!("model-labelled: {}, fine-tuned", self.encoder),
                    source: job.source,
                };
                labels::write(&output, &header, records)?;
            }
        }
        Ok(())
    }
}

fn held_out_texts(path: &Path) -> Result<Vec<String>> {
    if path.extension().is_some_and(|extension| extension == "jsonl") {
        return files::read(path)?.lines().map(|line| texts::json_field(line, "text")).collect();
    }
    Ok(negscope_corpus::read(path, Unit::Bytes)?.into_iter().map(|passage| passage.text).collect())
}
