//! `negscope check`.

mod note;
mod output;
mod rows;
mod table;
mod terms;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use negscope_core::clinical::{CheckOptions, Finding, Method};
use negscope_core::{Model, Offsets, Unit};

use crate::batch::{self, Job};
use crate::input::{Fault, Framing, InputArgs, Record};
use crate::model::{ModelBytes, ModelName, Threads, with_workspace};
use crate::wrong_call;
use note::{MAX_TARGETS, Note, too_many_targets};
use output::{Format, Output};
use table::{Columns, Table};
use terms::Terms;

#[derive(clap::Args)]
#[command(mut_arg("model", |model| model.default_value("en-clinical")))]
pub struct Check {
    #[command(flatten)]
    source: InputArgs,
    /// What the input holds; all but jsonl need --terms
    #[arg(long, default_value = "text")]
    input: Input,
    /// Find these terms, one on each line, and check them too
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Add rules to the model's for this run; `negscope rules` makes a model file of them
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    columns: Columns,
    /// What to write [default: text on a terminal; otherwise a table for a table, and jsonl for the rest]
    #[arg(long)]
    format: Option<Format>,
    /// What offsets count: bytes (of UTF-8), chars or utf16
    #[arg(long, default_value = "bytes", value_name = "UNIT")]
    offsets: Unit,
    /// What decides; the others are for measuring the model's parts
    #[arg(long, default_value = "both")]
    method: MethodName,
    #[command(flatten)]
    model: ModelName,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Input {
    /// Running text, a note in each file
    Text,
    /// A note on each line
    Lines,
    /// A JSON object on each line, with a "text", its "targets", and perhaps an "id" and a "section"
    Jsonl,
    /// A table with commas, semicolons or tabs, and a note in each row
    Csv,
    /// The same with tabs
    Tsv,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodName {
    Both,
    Rules,
    Network,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        if self.terms.is_none() && self.input != Input::Jsonl {
            wrong_call(
                "there is nothing to check; name the findings with --terms FILE, or give records with targets and --input jsonl",
            );
        }
        if self.columns.are_named() && !matches!(self.input, Input::Csv | Input::Tsv) {
            wrong_call("only a table has columns; add --input csv or --input tsv");
        }
        let mut bytes = self.model.bytes();
        if !self.rules.is_empty() {
            let compiled = crate::rules::compile(&self.model.load(&bytes)?, &self.rules, false)?;
            bytes = ModelBytes::copy(&compiled);
        }
        let model = self.model.load(&bytes)?;
        self.threads.start()?;
        let format = self.format.unwrap_or(match self.input {
            _ if io::stdout().is_terminal() => Format::Text,
            Input::Csv => Format::Csv,
            Input::Tsv => Format::Tsv,
            _ => Format::Jsonl,
        });
        let method = match self.method {
            MethodName::Both => Method::Both,
            MethodName::Rules => Method::Rules,
            MethodName::Network => Method::Network,
        };
        let job = Checker {
            terms: self.terms.as_deref().map(|path| Terms::read(path, &model)).transpose()?,
            model: &model,
            input: self.input,
            options: CheckOptions::default().with_unit(self.offsets).with_method(method),
            output: Output { format, unit: self.offsets },
        };
        let columns = &self.columns;
        let table = |delimiters| {
            self.source.readers().map(move |(name, reader)| {
                (name, reader.and_then(|reader| Table::open(reader, columns, delimiters)))
            })
        };
        match self.input {
            Input::Text => batch::run(&job, self.source.open(Framing::File)),
            Input::Lines => batch::run(&job, self.source.open(Framing::Line)),
            Input::Jsonl => batch::run(&job, self.source.open(Framing::FilledLine)),
            Input::Csv => batch::run(&job, table(b",;\t".as_slice())),
            Input::Tsv => batch::run(&job, table(b"\t".as_slice())),
        }
    }
}

struct Checker<'a> {
    model: &'a Model<'a>,
    input: Input,
    terms: Option<Terms>,
    options: CheckOptions<'static>,
    output: Output,
}

impl Checker<'_> {
    fn fill<'r>(&'r self, record: &'r Record, note: &mut Note<'r>) -> Result<(), Fault> {
        note.read(record, self.input, self.terms.is_some())?;
        if let Some(terms) = &self.terms {
            let mut offsets = Offsets::new(note.text.as_bytes(), self.options.unit);
            for (span, term) in terms.find(&note.text, self.model) {
                if note.findings.len() == MAX_TARGETS {
                    return Err(record.fault(too_many_targets()));
                }
                note.findings.push(Finding::new(offsets.in_unit(span)));
                note.terms.push(term);
            }
        }
        let options = self.options.with_section(&note.section);
        with_workspace(self.model, |workspace| {
            workspace.check(&note.text, options, &mut note.findings)
        })
        .map_err(|error| record.fault(error))
    }
}

impl Job for Checker<'_> {
    fn frame(&self) -> (String, &'static str) {
        (self.output.opening(), "")
    }

    fn answer(&self, record: &Record, file: &str, out: &mut Vec<u8>) -> io::Result<Option<Fault>> {
        let mut note = Note::default();
        let fault = self.fill(record, &mut note).err();
        let place = || {
            if self.input == Input::Text {
                file.to_owned()
            } else {
                format!("{file}:{}", record.line)
            }
        };
        match &fault {
            None => self.output.note(out, &note, place)?,
            Some(fault) => self.output.fault(out, fault, file, &note, place)?,
        }
        Ok(fault)
    }

    fn unreadable(&self, fault: &Fault, file: &str, out: &mut Vec<u8>) -> io::Result<()> {
        self.output.fault(out, fault, file, &Note::default(), || file.to_owned())
    }
}
