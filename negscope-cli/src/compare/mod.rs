//! `negscope compare`.

mod answer;
mod sources;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use negscope_core::compare::Tally;
use negscope_core::{Model, Unit};
use serde_json::value::RawValue;

use crate::batch::{self, Job};
use crate::input::{Fault, Framing, InputArgs, Record};
use crate::json::{self, JsonRecord};
use crate::model::{ModelName, Threads, with_workspace};
use answer::{Answer, Places};
use sources::{SourceArgs, Sources};

#[derive(clap::Args)]
pub struct Compare {
    #[command(flatten)]
    source: InputArgs,
    /// What the input holds
    #[arg(long, default_value = "jsonl")]
    input: Input,
    /// What to write [default: text on a terminal, and otherwise jsonl]
    #[arg(long)]
    format: Option<Format>,
    /// What offsets count: bytes (of UTF-8), chars or utf16
    #[arg(long, default_value = "bytes", value_name = "UNIT")]
    offsets: Unit,
    /// Give positions among the tokens that spaces divide, and not offsets
    #[arg(long, conflicts_with = "offsets")]
    token_positions: bool,
    #[command(flatten)]
    languages: SourceArgs,
    #[command(flatten)]
    model: ModelName,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Input {
    /// A JSON object on each line, with a "hypothesis" and either a "reference", a "source" and its
    /// "language", or a number of "source_negations"
    Jsonl,
    /// A reference, a tab and a hypothesis on each line
    #[value(alias = "text")]
    Lines,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people: a line for each record, and one for each difference
    Text,
    /// A JSON object for each record
    Jsonl,
}

impl Compare {
    pub fn run(self) -> Result<ExitCode> {
        let (bytes, source_bytes) = (self.model.bytes(), self.languages.bytes()?);
        let model = self.model.load(&bytes)?;
        self.threads.start()?;
        let piped = if io::stdout().is_terminal() { Format::Text } else { Format::Jsonl };
        let job = Comparer {
            sources: Sources::load(source_bytes.as_deref(), &model)?,
            model: &model,
            input: self.input,
            format: self.format.unwrap_or(piped),
            places: if self.token_positions {
                Places::Tokens
            } else {
                Places::Offsets(self.offsets)
            },
        };
        let framing = if self.input == Input::Lines { Framing::Line } else { Framing::FilledLine };
        batch::run(&job, self.source.open(framing))
    }
}

struct Comparer<'a> {
    model: &'a Model<'a>,
    sources: Sources<'a>,
    input: Input,
    format: Format,
    places: Places,
}

impl Comparer<'_> {
    /// Sets `id` as soon as it is known, so that a fault can be traced to its record.
    fn compare<'r>(
        &self,
        record: &'r Record,
        id: &mut Option<&'r RawValue>,
    ) -> Result<Answer, Fault> {
        let with_reference = |reference: &str, hypothesis: &str| {
            let answer = with_workspace(self.model, |workspace| {
                Ok(Answer::of(
                    &workspace.reference(reference)?.compare(hypothesis)?,
                    [reference, hypothesis],
                    self.places,
                ))
            });
            answer.map_err(|error| record.fault(error))
        };
        if self.input == Input::Lines {
            return match record.text()?.split('\t').collect::<Vec<_>>()[..] {
                [reference, hypothesis] => with_reference(reference, hypothesis),
                _ => Err(record.fault("a line needs a reference, one tab and a hypothesis")),
            };
        }
        let json = JsonRecord::parse(record)?;
        *id = json.id;
        let field = |raw, name| json::string_field(raw, name, record);
        let hypothesis = field(json.hypothesis, "hypothesis")?;
        let source = match (json.reference, json.source_negations, json.source) {
            (Some(_), ..) => {
                return with_reference(&field(json.reference, "reference")?, &hypothesis);
            }
            (_, Some(count), _) => Tally {
                words: count
                    .get()
                    .parse()
                    .map_err(|_| record.fault("\"source_negations\" must be a whole number"))?,
                implied: 0,
            },
            (.., Some(_)) => {
                let model = self
                    .sources
                    .model(json.language.and_then(json::string).as_deref())
                    .map_err(|message| record.fault(message))?;
                let source = field(json.source, "source")?;
                with_workspace(model, |workspace| workspace.tally(&source))
                    .map_err(|error| record.fault(error))?
            }
            _ => {
                return Err(record.fault(
                    "the record needs a \"reference\", or a \"source\" and its \"language\"",
                ));
            }
        };
        let features =
            with_workspace(self.model, |workspace| workspace.features(&hypothesis, source));
        Ok(Answer::without_reference(features.map_err(|error| record.fault(error))?, source))
    }

    fn fault(
        &self,
        out: &mut Vec<u8>,
        fault: &Fault,
        file: &str,
        id: Option<&RawValue>,
    ) -> io::Result<()> {
        if self.format == Format::Jsonl { json::write_fault(out, fault, file, id) } else { Ok(()) }
    }
}

impl Job for Comparer<'_> {
    fn frame(&self) -> (String, &'static str) {
        Default::default()
    }

    fn answer(&self, record: &Record, file: &str, out: &mut Vec<u8>) -> io::Result<Option<Fault>> {
        let mut id = None;
        match (self.compare(record, &mut id), self.format) {
            (Ok(answer), Format::Jsonl) => answer.write_json(out, id).map(|()| None),
            (Ok(answer), Format::Text) => {
                answer.write_text(out, &format!("{file}:{}", record.line)).map(|()| None)
            }
            (Err(fault), _) => self.fault(out, &fault, file, id).map(|()| Some(fault)),
        }
    }

    fn unreadable(&self, fault: &Fault, file: &str, out: &mut Vec<u8>) -> io::Result<()> {
        self.fault(out, fault, file, None)
    }
}
