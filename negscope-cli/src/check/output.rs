//! A note's findings, or its fault, in each format.

use std::borrow::Cow;
use std::io::{self, Write};

use negscope_core::clinical::{Finding, Status};
use negscope_core::{Offsets, Span, Unit};
use serde::Serialize;
use serde_json::value::RawValue;

use super::note::Note;
use crate::input::Fault;
use crate::json;
use crate::view::one_line;

const COLUMNS: [&str; 15] = [
    "id",
    "start",
    "end",
    "target",
    "term",
    "status",
    "present",
    "historical",
    "hypothetical",
    "other_person",
    "cue",
    "historical_cue",
    "hypothetical_cue",
    "other_person_cue",
    "error",
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people: a line for each target
    Text,
    /// A JSON object for each note
    Jsonl,
    /// A row for each target
    Csv,
    /// The same with tabs
    Tsv,
}

pub struct Output {
    pub format: Format,
    pub unit: Unit,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RawValue>,
    targets: Vec<JsonTarget<'a>>,
}

#[derive(Serialize)]
struct JsonTarget<'a> {
    span: Span,
    #[serde(skip_serializing_if = "Option::is_none")]
    term: Option<&'a str>,
    status: Status,
    cue: &'a [Span],
    historical: bool,
    hypothetical: bool,
    other_person: bool,
    present: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    historical_cue: &'a [Span],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    hypothetical_cue: &'a [Span],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    other_person_cue: &'a [Span],
}

impl<'a> JsonTarget<'a> {
    fn new((finding, term): (&'a Finding, Option<&'a str>)) -> Self {
        let &Finding { span, status, historical, hypothetical, other_person, present, .. } =
            finding;
        let [cue, historical_cue, hypothetical_cue, other_person_cue] =
            cues(finding).map(|cue| if cue.is_empty() { &[] } else { std::slice::from_ref(cue) });
        Self {
            span,
            term,
            status,
            cue,
            historical,
            hypothetical,
            other_person,
            present,
            historical_cue,
            hypothetical_cue,
            other_person_cue,
        }
    }
}

fn cues(finding: &Finding) -> [&Span; 4] {
    [&finding.cue, &finding.historical_cue, &finding.hypothetical_cue, &finding.other_person_cue]
}

impl Output {
    fn delimiter(&self) -> u8 {
        if self.format == Format::Tsv { b'\t' } else { b',' }
    }

    pub fn opening(&self) -> String {
        match self.format {
            Format::Csv | Format::Tsv => {
                COLUMNS.join(&char::from(self.delimiter()).to_string()) + "\n"
            }
            Format::Text | Format::Jsonl => String::new(),
        }
    }

    /// `place` names a note that has no id.
    pub fn note(
        &self,
        out: &mut Vec<u8>,
        note: &Note,
        place: impl FnOnce() -> String,
    ) -> io::Result<()> {
        if self.format == Format::Jsonl {
            return json::write_line(
                out,
                &JsonLine {
                    id: note.id.as_deref(),
                    targets: note.findings().map(JsonTarget::new).collect(),
                },
            );
        }
        let name = name(note, place);
        // Each kind of span moves through the note at its own pace, so each keeps its own place.
        let mut offsets: [Offsets; 5] =
            std::array::from_fn(|_| Offsets::new(note.text.as_bytes(), self.unit));
        let mut rows = Vec::new();
        for (finding, term) in note.findings() {
            let mut words = |kind: usize, span: Span| {
                Some(span)
                    .filter(|span| !span.is_empty())
                    .and_then(|span| offsets[kind].in_bytes(span))
                    .map_or("", |span| &note.text[span.range()])
            };
            let (target, cues) = (
                words(4, finding.span),
                std::array::from_fn::<_, 4, _>(|kind| words(kind, *cues(finding)[kind])),
            );
            if self.format == Format::Text {
                write_line(out, &name, target, finding, cues)?;
            } else {
                let flags = [
                    finding.present,
                    finding.historical,
                    finding.hypothetical,
                    finding.other_person,
                ]
                .map(|flag| if flag { "true" } else { "false" });
                let [start, end] =
                    [finding.span.start, finding.span.end].map(|offset| offset.to_string());
                let cells =
                    [&name, &start, &end, target, term.unwrap_or_default(), finding.status.name()]
                        .into_iter()
                        .chain(flags)
                        .chain(cues)
                        .chain([""]);
                rows.push(cells.map(as_text).collect());
            }
        }
        self.write_rows(out, rows)
    }

    pub fn fault(
        &self,
        out: &mut Vec<u8>,
        fault: &Fault,
        file: &str,
        note: &Note,
        place: impl FnOnce() -> String,
    ) -> io::Result<()> {
        match self.format {
            Format::Text => Ok(()),
            Format::Jsonl => json::write_fault(out, fault, file, note.id.as_deref()),
            Format::Csv | Format::Tsv => {
                let mut row = vec![String::new(); COLUMNS.len()];
                (row[0], row[COLUMNS.len() - 1]) =
                    (as_text(&name(note, place)), as_text(&fault.in_file(file)));
                self.write_rows(out, vec![row])
            }
        }
    }

    fn write_rows(&self, out: &mut Vec<u8>, rows: Vec<Vec<String>>) -> io::Result<()> {
        let mut table = csv::WriterBuilder::new()
            .delimiter(self.delimiter())
            .buffer_capacity(256)
            .from_writer(out);
        rows.into_iter().try_for_each(|row| table.write_record(row))?;
        table.flush()
    }
}

fn name(note: &Note, place: impl FnOnce() -> String) -> String {
    note.id.as_deref().map_or_else(place, |id| {
        json::string(id).map_or_else(|| id.get().to_owned(), Cow::into_owned)
    })
}

/// A cell on one line. An apostrophe keeps a spreadsheet from running one that begins like a formula.
fn as_text(cell: &str) -> String {
    let cell = one_line(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

fn write_line(
    out: &mut Vec<u8>,
    name: &str,
    target: &str,
    finding: &Finding,
    cues: [&str; 4],
) -> io::Result<()> {
    let flags = [
        (true, finding.status.name()),
        (finding.historical, "historical"),
        (finding.hypothetical, "hypothetical"),
        (finding.other_person, "other person"),
    ];
    let answers = flags.into_iter().zip(cues).filter(|((holds, _), _)| *holds);
    let answers: Vec<String> = answers
        .map(
            |((_, answer), cue)| {
                if cue.is_empty() { answer.to_owned() } else { format!("{answer} ({cue})") }
            },
        )
        .collect();
    writeln!(out, "{}", one_line(&format!("{name}: {target}: {}", answers.join(", "))))
}
