//! `negscope-train`: trains, quantizes and exports negscope models.

mod device;
mod english;
mod files;
mod language;
mod learn;
mod paper;
mod places;
mod recipe;
mod stages;
mod student;
mod teacher;
mod vectors;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use negscope_core::Unit;
use negscope_core::build::ModelDraft;

use device::DeviceName;
use places::Places;
use recipe::Recipe;
use stages::Run;

// candle allocates every tensor afresh, and the system allocator hands large ones back each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Trains, quantizes and exports negscope models.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    places: Places,
    /// What to compute on
    #[arg(long, global = true, default_value = "cpu")]
    device: DeviceName,
}

#[derive(Subcommand)]
enum Command {
    /// Train a model from a recipe, or from a corpus alone. A stopped run resumes when run again
    Train(Train),
    /// Rerun the experiments of Fancellu et al. (2016)
    Paper {
        /// The experiments' recipe
        recipe: PathBuf,
    },
    /// Make and use a transformer that labels text for small networks to learn from
    #[command(subcommand)]
    Teacher(teacher::Action),
    /// Derive the English lexicon of negative prefixes from WordNet
    Affixes {
        /// The lexicon file to write
        output: PathBuf,
        /// Keep only words that WordNet's tagged texts use, for a small model
        #[arg(long)]
        common: bool,
    },
}

#[derive(Args)]
struct Train {
    /// A recipe; without one, the networks have sizes that suit a few thousand negations
    recipe: Option<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Corpora to learn from, in place of the recipe's
    #[arg(long, num_args = 1.., value_name = "CORPUS", required_unless_present = "recipe")]
    train: Vec<PathBuf>,
    /// Corpora to choose the best epoch by [default: every tenth training passage]
    #[arg(long, num_args = 1.., value_name = "CORPUS")]
    dev: Vec<PathBuf>,
    /// Go on from a built-in model or a model file
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// What the offsets in JSON Lines count: bytes, chars or utf16
    #[arg(long, default_value = "bytes", value_name = "UNIT")]
    offsets: Unit,
    /// A seed in place of the recipe's
    #[arg(long)]
    seed: Option<u64>,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("negscope-train: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Cli { command, places, device }: Cli) -> Result<()> {
    let device = device.open()?;
    match command {
        Command::Train(arguments) => arguments.run(places, device)?,
        Command::Paper { recipe } => {
            let (experiments, places) = places.open::<paper::Experiments>(&recipe)?;
            print!("{}", experiments.run(&Run { places, device, seed: experiments.seed })?);
        }
        Command::Teacher(action) => action.run(&places, &device)?,
        Command::Affixes { output, common } => {
            files::write(&output, english::affixes::lexicon(&places.wordnet, common)?.as_bytes())?
        }
    }
    Ok(())
}

impl Train {
    fn run(self, places: Places, device: candle_core::Device) -> Result<()> {
        let (recipe, places): (Recipe, _) = match (&self.recipe, &self.from) {
            (Some(path), _) => places.open(path)?,
            (None, Some(_)) => (toml::from_str(recipe::FINE_TUNE)?, places),
            (None, None) => (toml::from_str(recipe::FROM_SCRATCH)?, places),
        };
        let corpus = |given: &[PathBuf], listed| {
            if given.is_empty() {
                places.corpora(listed, self.offsets)
            } else {
                Ok(negscope_corpus::read_many(given, self.offsets)?)
            }
        };
        let (train, dev) = (corpus(&self.train, &recipe.train)?, corpus(&self.dev, &recipe.dev)?);
        let start =
            self.from.as_deref().map_or_else(|| Ok(ModelDraft::default()), recipe::open_model)?;
        let run = Run { places, device, seed: self.seed.unwrap_or(recipe.seed) };
        let bytes = recipe.cook(&run, start, train, dev)?.to_bytes()?;
        files::write(&self.output, &bytes)?;
        eprintln!("wrote {}, {} KiB", self.output.display(), bytes.len().div_ceil(1024));
        Ok(())
    }
}
