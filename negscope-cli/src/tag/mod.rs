//! `negscope tag` and `negscope interpret`.

mod document;
mod output;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use negscope_core::{Model, Unit};
use negscope_corpus::Task;

use crate::batch::{self, Job};
use crate::input::{Fault, Framing, InputArgs, Record};
use crate::model::{ClassNames, ModelName, Threads, with_workspace};
use document::Document;
use output::{Format, Output};

#[derive(clap::Args)]
pub struct Tag {
    #[command(flatten)]
    source: InputArgs,
    /// What the input holds
    #[arg(long, default_value = "text")]
    input: Input,
    /// What to write [default: text on a terminal; otherwise sem for sem input, and jsonl for the rest]
    #[arg(long)]
    format: Option<Format>,
    /// What offsets count: bytes (of UTF-8), chars or utf16
    #[arg(long, default_value = "bytes", value_name = "UNIT")]
    offsets: Unit,
    /// Keep the cues of sem input, and predict only their scopes and events
    #[arg(long)]
    gold_cues: bool,
    /// Repeat each document's text in jsonl output, which makes it a training corpus
    #[arg(long)]
    with_text: bool,
    #[command(flatten)]
    model: ModelName,
    #[command(flatten)]
    classes: ClassNames,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Input {
    /// Running text, a document in each file
    Text,
    /// A document on each line
    Lines,
    /// A JSON object on each line, with a "text" and perhaps an "id"
    Jsonl,
    /// *SEM 2012 columns, tagged on their own tokens
    Sem,
    /// For interpret: PropBank's CoNLL columns, with your own tags, tree and roles
    Conll,
}

impl Tag {
    pub fn run(self, interpret: bool) -> Result<ExitCode> {
        if self.gold_cues && self.input != Input::Sem {
            crate::wrong_call("--gold-cues needs --input sem");
        }
        if interpret && (self.gold_cues || self.format == Some(Format::Sem)) {
            crate::wrong_call(
                "--gold-cues and --format sem are for tag; give interpret your own cues with --input conll",
            );
        }
        if self.input == Input::Conll && !interpret {
            crate::wrong_call("--input conll is for interpret");
        }
        let bytes = self.model.bytes();
        let model = self.model.load(&bytes)?;
        if interpret
            && let Err(error) =
                with_workspace(&model, |workspace| workspace.regress([].into_iter()))
        {
            crate::wrong_call(format!("{error}; of the built-in models, only en can interpret"));
        }
        self.threads.start()?;
        let on_terminal = io::stdout().is_terminal();
        let piped_format =
            if self.input == Input::Sem && !interpret { Format::Sem } else { Format::Jsonl };
        let output = Output {
            format: self.format.unwrap_or(if on_terminal { Format::Text } else { piped_format }),
            unit: self.offsets,
            // The text of a sentence in columns is ours, so its offsets would mean nothing without it.
            with_text: self.with_text || matches!(self.input, Input::Sem | Input::Conll),
            colour: on_terminal
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            rules: model.text_rules(),
        };
        let framing = match self.input {
            Input::Text => Framing::File,
            Input::Lines => Framing::Line,
            Input::Jsonl => Framing::FilledLine,
            Input::Sem | Input::Conll => Framing::Block,
        };
        let task = Task { options: self.classes.options(), gold_cues: self.gold_cues, interpret };
        batch::run(
            &Tagger { model: &model, task, input: self.input, output },
            self.source.open(framing),
        )
    }
}

struct Tagger<'a> {
    model: &'a Model<'a>,
    task: Task,
    input: Input,
    output: Output<'a>,
}

impl Job for Tagger<'_> {
    fn frame(&self) -> (String, &'static str) {
        self.output.frame()
    }

    fn answer(&self, record: &Record, file: &str, out: &mut Vec<u8>) -> io::Result<Option<Fault>> {
        let mut id = None;
        match Document::read(record, self.input, &mut id)
            .and_then(|document| document.tagged(self.model, self.task))
        {
            Ok(document) => self.output.document(out, document, file, id).map(|()| None),
            Err(fault) => self.output.fault(out, &fault, file, id).map(|()| Some(fault)),
        }
    }

    fn unreadable(&self, fault: &Fault, file: &str, out: &mut Vec<u8>) -> io::Result<()> {
        self.output.fault(out, fault, file, None)
    }
}
