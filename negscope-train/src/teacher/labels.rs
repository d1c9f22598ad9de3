//! The teacher's labels in stand-off form: gzipped JSON Lines that hold offsets and no text.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use negscope_core::{Offsets, Span, Unit};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::texts::{Documents, Source};
use crate::english::negate::{self, Edit};
use crate::files;
use crate::places::Places;

/// The first line of a file.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// Says that these are a model's labels, and whose.
    pub labelled_by: String,
    pub source: Source,
}

/// What a teacher says of one sentence.
pub trait Labels: Serialize + DeserializeOwned {
    /// Every place in the sentence that the labels name.
    fn spans(&mut self) -> impl Iterator<Item = &mut Span>;
}

/// Where a sentence came from, in characters.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub document: String,
    pub sentence: Span,
    /// These count from the start of the sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
}

/// Each later line. Its labels count characters from the start of the edited sentence.
#[derive(Serialize, Deserialize)]
pub struct Record<L> {
    #[serde(flatten)]
    origin: Origin,
    #[serde(flatten)]
    labels: L,
}

impl<L: Labels> Record<L> {
    /// From labels that count the bytes of `text`, the edited sentence.
    pub fn new(origin: Origin, text: &str, mut labels: L) -> Self {
        let mut offsets = Offsets::new(text.as_bytes(), Unit::Chars);
        labels.spans().for_each(|span| *span = offsets.in_unit(*span));
        Self { origin, labels }
    }

    /// The edited sentence, and its labels in bytes.
    fn resolve(self, document: &str, in_document: &mut Offsets) -> Option<(String, L)> {
        let Self { origin: Origin { sentence, mut edits, .. }, mut labels } = self;
        let sentence = &document[in_document.in_bytes(sentence)?.range()];
        to_bytes(sentence, edits.iter_mut().map(|(span, _)| span))?;
        let text = edits
            .is_sorted_by(|a, b| a.0.end <= b.0.start)
            .then(|| negate::apply(sentence, &edits))?;
        to_bytes(&text, labels.spans())?;
        Some((text, labels))
    }
}

fn to_bytes<'a>(text: &str, mut spans: impl Iterator<Item = &'a mut Span>) -> Option<()> {
    let mut offsets = Offsets::new(text.as_bytes(), Unit::Chars);
    spans.try_for_each(|span| offsets.in_bytes(*span).map(|bytes| *span = bytes))
}

pub fn write(path: &Path, header: &Header, mut records: Vec<Record<impl Labels>>) -> Result<()> {
    records.sort_by(|a, b| {
        (&a.origin.document, a.origin.sentence).cmp(&(&b.origin.document, b.origin.sentence))
    });
    files::replace(path, |draft| {
        let mut out = GzEncoder::new(BufWriter::new(File::create(draft)?), Compression::best());
        writeln!(out, "{}", serde_json::to_string(header)?)?;
        for record in &records {
            writeln!(out, "{}", serde_json::to_string(record)?)?;
        }
        Ok(out.finish()?.flush()?)
    })
}

/// Reads a file of labels, and fetches their sentences from its source.
pub fn read<L: Labels>(path: &Path, places: &Places) -> Result<Vec<(String, L)>> {
    let attempt = || {
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(GzDecoder::new(
            File::open(path)?,
        )));
        let documents: Documents = Header::deserialize(&mut json)?.source.documents(places)?;
        let mut offsets: HashMap<&str, Offsets> = documents
            .iter()
            .map(|(name, text)| (name.as_str(), Offsets::new(text.as_bytes(), Unit::Chars)))
            .collect();
        let mut labels = Vec::new();
        for (line, record) in (2..).zip(json.into_iter::<Record<L>>()) {
            let record = record?;
            let name = record.origin.document.as_str();
            let document = documents.get(name).zip(offsets.get_mut(name));
            let resolved = document.and_then(|(text, offsets)| record.resolve(text, offsets));
            labels.push(resolved.with_context(|| format!("line {line} does not fit its text"))?);
        }
        anyhow::Ok(labels)
    };
    attempt().with_context(|| format!("cannot read the labels in {}", path.display()))
}
