//! Where a recipe's files are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use negscope_core::Unit;
use negscope_corpus::{Passage, files, propbank};
use serde::de::DeserializeOwned;

/// The folders that every command shares.
#[derive(Clone, Debug, clap::Args)]
pub struct Places {
    /// The corpus folder, which recipes call $DATA
    #[arg(long, env = "NEGSCOPE_DATA", global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// The folder of WordNet 3.0's data files
    #[arg(
        long,
        env = "WNSEARCHDIR",
        global = true,
        value_name = "DIR",
        default_value = "/usr/share/wordnet"
    )]
    pub wordnet: PathBuf,
    /// Where checkpoints, teachers and downloaded encoders go
    #[arg(long, global = true, value_name = "DIR", default_value = "runs")]
    pub runs: PathBuf,
    /// The folder of the recipe in hand.
    #[arg(skip)]
    base: PathBuf,
}

impl Places {
    /// Reads a TOML file, and returns it with the places that its paths start from.
    pub fn open<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, Self)> {
        let value = toml::from_str(&files::read(path)?)
            .with_context(|| format!("cannot use {}", path.display()))?;
        Ok((value, Self { base: path.parent().unwrap_or(path).to_owned(), ..self.clone() }))
    }

    /// A recipe's path: under `$DATA`, or else beside the recipe.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        match path.as_ref().strip_prefix("$DATA") {
            Ok(rest) => Ok(self
                .data
                .as_ref()
                .context("set NEGSCOPE_DATA or --data to the corpus folder")?
                .join(rest)),
            Err(_) => Ok(self.base.join(path)),
        }
    }

    pub fn resolve_all(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        paths.iter().map(|path| self.resolve(path)).collect()
    }

    pub fn propbank(&self, paths: &[PathBuf]) -> Result<Vec<propbank::Sentence>> {
        Ok(propbank::read_many(&self.resolve_all(paths)?)?)
    }

    pub fn corpora(&self, paths: &[PathBuf], unit: Unit) -> Result<Vec<Passage>> {
        Ok(negscope_corpus::read_many(&self.resolve_all(paths)?, unit)?)
    }
}
