//! `negscope bench`.

mod task;
mod timing;

use std::hint::black_box;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use fastrand::Rng;
use negscope_core::build::{LayerShape, ModelDraft};
use negscope_core::{Kernel, MAX_BATCH, Model, Workspace};

use crate::batch::Source;
use crate::input::{Framing, InputArgs};
use crate::model::{ClassNames, ModelBytes, ModelName, Threads};
use task::{Call, Task};
use timing::{Report, StageTime};

const SAMPLE: &str = include_str!("sample.txt");
/// Words in a random network's table.
const VOCABULARY: u32 = 5000;
/// Different sentences that a random network is timed on.
const SENTENCES: usize = 64;
/// Tokens that a random network can take in one call.
const MOST_TOKENS: usize = 2048;
const NOT_FOR_NETWORKS: [&str; 4] = ["files", "model", "task", "whole"];

#[derive(clap::Args)]
pub struct Bench {
    #[command(flatten)]
    source: InputArgs,
    /// What to time; check needs a model such as en-clinical
    #[arg(long, default_value = "tag")]
    task: Task,
    /// Give each call the whole input, and not one sentence
    #[arg(long)]
    whole: bool,
    /// Time a BiLSTM of this size with random weights, from token ids to labels, and not a model
    #[arg(long, value_name = "INPUTxHIDDEN", value_parser = size, group = "network", conflicts_with_all = NOT_FOR_NETWORKS)]
    bilstm: Option<(u16, u16)>,
    /// Likewise a feed-forward network, which sees 9 tokens to the left and 15 to the right
    #[arg(long, value_name = "INPUTxHIDDEN", value_parser = size, group = "network", conflicts_with_all = NOT_FOR_NETWORKS)]
    feed_forward: Option<(u16, u16)>,
    /// Tokens in each of that network's sentences
    #[arg(long, default_value_t = 20, requires = "network", value_parser = clap::value_parser!(u16).range(1..=512))]
    tokens: u16,
    /// Sentences in each call to a BiLSTM, as tagging a long text gives them
    #[arg(long, default_value_t = 1, requires = "bilstm", value_parser = clap::value_parser!(u8).range(1..=MAX_BATCH as i64))]
    batch: u8,
    /// The kernel to use [default: the fastest that this CPU can run]
    #[arg(long, value_parser = kernel)]
    kernel: Option<Kernel>,
    /// How long to go on, though every sentence is timed at least once
    #[arg(long, default_value = "1", value_parser = seconds)]
    seconds: Duration,
    /// What to write
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    model: ModelName,
    #[command(flatten)]
    classes: ClassNames,
    // Every subcommand takes it, but a latency is timed on one thread.
    #[command(flatten)]
    _threads: Threads,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

fn size(text: &str) -> Result<(u16, u16), &'static str> {
    let number = |digits: &str| digits.parse().ok().filter(|number| (1..=2048).contains(number));
    text.split_once('x')
        .and_then(|(input, hidden)| number(input).zip(number(hidden)))
        .ok_or("write two sizes from 1 to 2048, as in 150x200")
}

fn kernel(name: &str) -> Result<Kernel, String> {
    let names = || Kernel::available().map(Kernel::name).collect::<Vec<_>>().join(", ");
    Kernel::available()
        .find(|kernel| kernel.name() == name)
        .ok_or_else(|| format!("this CPU can run {}", names()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds <= 600.0)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number from 0 to 600")
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let mut rng = Rng::with_seed(1);
        let bilstm = self.bilstm.map(|(input, units)| (input, LayerShape::BiLstm { units }));
        let network = bilstm.or(self
            .feed_forward
            .map(|(input, units)| (input, LayerShape::Window { left: 9, right: 15, units })));
        let bytes = match network {
            Some((input, layer)) => ModelBytes::copy(
                &ModelDraft::with_random_scopes(VOCABULARY, input.into(), &[layer], || rng.f32())
                    .to_bytes()?,
            ),
            None => self.model.bytes(),
        };
        let started = Instant::now();
        let model = self.model.load(&bytes)?;
        let load = started.elapsed();
        let mut memory = vec![0; model.workspace_size()];
        let mut workspace = Workspace::new(&model, &mut memory)?;
        workspace.set_kernel(self.kernel.unwrap_or_else(Kernel::fastest));

        let timed = match network {
            Some(_) => self.time_network(&mut workspace, &mut rng)?,
            None => self.time_model(&mut workspace)?,
        };
        let report = Report {
            kernel: workspace.kernel().name(),
            load_us: timing::microseconds(load),
            model_bytes: bytes.len(),
            workspace_bytes: model.workspace_size(),
            ..timed
        };
        Ok(match self.format {
            Format::Text => write!(io::stdout(), "{report}"),
            Format::Json => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?),
        }?)
    }

    fn time_network(&self, workspace: &mut Workspace, rng: &mut Rng) -> Result<Report> {
        if usize::from(self.tokens) * usize::from(self.batch) > MOST_TOKENS {
            crate::wrong_call(format!("--tokens times --batch must be at most {MOST_TOKENS}"));
        }
        let lengths = vec![usize::from(self.tokens); self.batch.into()];
        let tokens = lengths.iter().sum();
        let mut sentences: Vec<Vec<u32>> =
            (0..SENTENCES).map(|_| (0..tokens).map(|_| rng.u32(..VOCABULARY)).collect()).collect();
        let mut labels = vec![0; tokens];
        let times = timing::repeat(&mut sentences, self.seconds, |rows| {
            negscope_core::scope::Decoding::default()
                .label(workspace.scope_logits(rows, &lengths)?.iter().map(Some), &mut labels);
            black_box(&labels);
            Ok(())
        })?;
        Ok(Report::new(times, tokens as f64))
    }

    fn time_model(&self, workspace: &mut Workspace) -> Result<Report> {
        let text = self.text()?;
        let text = if text.trim().is_empty() { SAMPLE } else { &text };
        let (sentences, tokens) = sentences(text, workspace.model());
        let mut calls: Vec<Call> =
            if self.whole { vec![text] } else { sentences }.into_iter().map(Call::new).collect();
        let tokens_per_call = tokens as f64 / calls.len() as f64;
        let mut buffer = vec![0; 1 << 16];
        let mut time = |stage, seconds| {
            timing::repeat(&mut calls, seconds, |call| {
                call.run(stage, workspace, self.classes.options(), &mut buffer)
                    .map(|found| _ = black_box(found))
            })
        };
        // The whole task goes first, so that its first call finds nothing warm.
        let [earlier @ .., (last_name, last)] = self.task.stages() else {
            unreachable!("every task has a stage")
        };
        let mut report = Report::new(time(*last, self.seconds)?, tokens_per_call);
        let mut totals = Vec::new();
        for &(name, stage) in earlier {
            totals
                .push((name, timing::microseconds(timing::mean(&time(stage, self.seconds / 4)?))));
        }
        let mut before = 0.0;
        for (name, total) in totals.into_iter().chain([(*last_name, report.mean_us)]) {
            report.stages.push(StageTime {
                name,
                mean_us: (total - std::mem::replace(&mut before, total)).max(0.0),
            });
        }
        Ok(report)
    }

    fn text(&self) -> Result<String> {
        let mut text = String::new();
        if self.source.has_files() || !io::stdin().is_terminal() {
            for (name, records) in self.source.open(Framing::File) {
                for record in records
                    .and_then(|mut records| records.next_batch())
                    .with_context(|| name.clone())?
                {
                    text.extend([
                        record.text().map_err(|fault| anyhow!(fault.in_file(&name)))?,
                        "\n\n",
                    ]);
                }
            }
        }
        Ok(text)
    }
}

/// A text's sentences, and the number of tokens in them all.
fn sentences<'a>(text: &'a str, model: &Model) -> (Vec<&'a str>, usize) {
    let sentences = negscope_corpus::sentences(text, model.text_rules());
    (
        sentences
            .iter()
            .map(|tokens| &text[tokens[0].start..tokens[tokens.len() - 1].end])
            .collect(),
        sentences.iter().map(Vec::len).sum(),
    )
}
