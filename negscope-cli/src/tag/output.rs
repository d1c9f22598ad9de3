//! A tagged document, or a fault, in each format.

use std::io;

use negscope_core::text::TextRules;
use negscope_core::{Offsets, Span, Unit};
use negscope_corpus::{Negation, Passage, Token, sem};
use serde::Serialize;
use serde_json::value::RawValue;

use super::document::{Body, Document};
use crate::input::Fault;
use crate::json;
use crate::view::{html, terminal};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people: a line for each negation, with its cue and scope marked
    Text,
    /// A JSON object for each document
    Jsonl,
    /// One self-contained page
    Html,
    /// *SEM 2012 columns
    Sem,
}

pub struct Output<'a> {
    pub format: Format,
    pub unit: Unit,
    pub with_text: bool,
    pub colour: bool,
    pub rules: &'a TextRules<'a>,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    negations: &'a [Negation],
}

impl Output<'_> {
    pub fn frame(&self) -> (String, &'static str) {
        match self.format {
            Format::Html => {
                (html::opening("Negations", ["Line", "Sentence", "Confidence"]), html::CLOSING)
            }
            _ => Default::default(),
        }
    }

    pub fn fault(
        &self,
        out: &mut Vec<u8>,
        fault: &Fault,
        name: &str,
        id: Option<&RawValue>,
    ) -> io::Result<()> {
        match self.format {
            Format::Jsonl => json::write_fault(out, fault, name, id),
            Format::Html => html::fault_row(out, &fault.in_file(name)),
            Format::Text | Format::Sem => Ok(()),
        }
    }

    pub fn document(
        &self,
        out: &mut Vec<u8>,
        mut document: Document,
        name: &str,
        id: Option<&RawValue>,
    ) -> io::Result<()> {
        let mut negations = std::mem::take(&mut document.negations);
        match (self.format, &mut document.body) {
            (Format::Jsonl, _) => {
                let mut offsets = Offsets::new(document.text().as_bytes(), self.unit);
                negations
                    .iter_mut()
                    .flat_map(Negation::spans_mut)
                    .for_each(|span| *span = offsets.in_unit(*span));
                json::write_line(
                    out,
                    &JsonLine {
                        id,
                        text: self.with_text.then(|| document.text()),
                        negations: &negations,
                    },
                )
            }
            (Format::Sem, Body::Sem(sentence)) => {
                sentence.passage.negations = negations;
                sentence.write(out)
            }
            (Format::Sem, _) => self.write_columns(out, &document, negations, name),
            (Format::Text | Format::Html, _) => self.write_rows(out, &document, &negations, name),
        }
    }

    fn write_rows(
        &self,
        out: &mut Vec<u8>,
        document: &Document,
        negations: &[Negation],
        name: &str,
    ) -> io::Result<()> {
        let text = document.text();
        let (mut line, mut counted) = (document.record.line, 0);
        for negation in negations {
            if let (Body::Plain(_), Some(cue)) = (&document.body, negation.cue.first()) {
                line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..cue.start]).count();
                counted = cue.start;
            }
            let (place, confidence) =
                (format!("{name}:{line}"), format!("{:.2}", negation.confidence.unwrap_or(1.0)));
            match self.format {
                Format::Html => html::row(out, &place, text, negation, &confidence)?,
                _ => terminal::row(out, &place, text, negation, &confidence, self.colour)?,
            }
        }
        Ok(())
    }

    /// Running text becomes columns on the model's own sentences and tokens.
    fn write_columns(
        &self,
        out: &mut Vec<u8>,
        document: &Document,
        negations: Vec<Negation>,
        name: &str,
    ) -> io::Result<()> {
        let text = document.text();
        let name = format!("{name}:{}", document.record.line);
        let mut negations = negations.into_iter().peekable();
        for (number, spans) in negscope_corpus::sentences(text, self.rules).into_iter().enumerate()
        {
            let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
            let shifted = |span: Span| Span::new(span.start - start, span.end - start);
            let mut own: Vec<Negation> =
                std::iter::from_fn(|| negations.next_if(|negation| negation.cue[0].start < end))
                    .collect();
            own.iter_mut().flat_map(Negation::spans_mut).for_each(|span| *span = shifted(*span));
            let tokens =
                spans.into_iter().map(|span| Token { span: shifted(span), tag: None }).collect();
            sem::Sentence::new(
                &name,
                number,
                Passage { text: text[start..end].to_owned(), tokens: Some(tokens), negations: own },
            )
            .write(out)?;
        }
        Ok(())
    }
}
