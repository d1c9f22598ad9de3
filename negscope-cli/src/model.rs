//! The options that choose a model and what it looks for.

use std::borrow::Cow;
use std::fs::File;
use std::num::NonZeroUsize;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use negscope_core::{CueClass, Model, Options, Workspace};
use negscope_corpus::files;

#[derive(clap::Args)]
pub struct ModelName {
    /// A built-in model (en, en-tiny, en-clinical, es-clinical) or the path of a model file
    #[arg(long, short, default_value = "en")]
    model: PathBuf,
}

#[derive(clap::Args)]
pub struct ClassNames {
    /// The classes of cue to find
    #[arg(long, default_value = "negation", value_delimiter = ',', value_parser = class_parser())]
    classes: Vec<CueClass>,
}

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to work on; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn class_parser() -> impl TypedValueParser<Value = CueClass> {
    PossibleValuesParser::new(CueClass::ALL.map(CueClass::name)).map(|name| {
        CueClass::ALL.into_iter().find(|class| class.name() == name).unwrap_or_default()
    })
}

/// A model file in memory, on a cache line, where the kernels read it fastest.
pub struct ModelBytes {
    bytes: Cow<'static, [u8]>,
    start: usize,
}

impl ModelBytes {
    /// A built-in model or a file. A name that leads nowhere is a wrong call.
    pub fn open(name: &Path) -> Self {
        if let Some(bytes) = name.to_str().and_then(negscope_models::by_name) {
            return Self { bytes: bytes.into(), start: 0 };
        }
        let file = File::open(name).and_then(files::read_bytes).unwrap_or_else(|error| {
            let names: Vec<&str> = negscope_models::ALL.iter().map(|(name, _)| *name).collect();
            crate::wrong_call(format!(
                "{} is not a built-in model ({}), and cannot be read: {error}",
                name.display(),
                names.join(", ")
            ))
        });
        Self::copy(&file)
    }

    pub fn copy(file: &[u8]) -> Self {
        const CACHE_LINE: usize = 64;
        let mut bytes = Vec::<u8>::with_capacity(file.len() + CACHE_LINE);
        let start = bytes.as_ptr().align_offset(CACHE_LINE);
        bytes.resize(start, 0);
        bytes.extend_from_slice(file);
        Self { bytes: bytes.into(), start }
    }
}

impl Deref for ModelBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl ModelName {
    pub fn bytes(&self) -> ModelBytes {
        ModelBytes::open(&self.model)
    }

    pub fn load<'a>(&self, bytes: &'a [u8]) -> Result<Model<'a>> {
        Model::load(bytes).with_context(|| self.model.display().to_string())
    }
}

impl ClassNames {
    pub fn options(&self) -> Options {
        Options::default().with_classes(self.classes.iter().copied())
    }
}

impl Threads {
    /// Sizes rayon's pool. This thread is one of its workers, so `--threads 1` starts no other.
    pub fn start(&self) -> Result<()> {
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .build_global()
            .context("cannot start the threads; ask for fewer with --threads")
    }
}

/// Lends `work` a workspace in memory that this thread keeps from call to call.
pub fn with_workspace<T>(
    model: &Model,
    work: impl FnOnce(&mut Workspace) -> negscope_core::Result<T>,
) -> negscope_core::Result<T> {
    thread_local!(static MEMORY: std::cell::RefCell<Vec<u8>> = const { std::cell::RefCell::new(Vec::new()) });
    MEMORY.with_borrow_mut(|memory| {
        let size = model.workspace_size();
        if memory.len() < size {
            // Fresh zeros cost nothing until a stage touches them.
            *memory = vec![0; size];
        }
        work(&mut Workspace::new(model, memory)?)
    })
}
