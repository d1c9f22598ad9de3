//! The teacher's labels in stand-off form: gzipped JSON Lines that hold offsets and no text.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use negscope_core::{CueClass, Offsets, Span, Unit};
use serde::{Deserialize, Serialize};

use super::network::Verdict;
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

/// Each later line: one cue. Offsets count characters; those of `sentence` count from the start of
/// the document, those of `edits` from the sentence's, and the rest from the edited sentence's.
#[derive(Serialize, Deserialize)]
pub struct Record {
    document: String,
    sentence: Span,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<Edit>,
    class: CueClass,
    cue: Vec<Span>,
    scope: Vec<Chance>,
    event: Vec<Chance>,
}

/// The probability, in percent, of the words in a span. Words in no span have 0.
type Chance = (Span, u8);

/// One cue with its sentence, in byte offsets.
#[derive(Clone, Debug)]
pub struct SoftLabel {
    pub text: String,
    pub cue: Vec<Span>,
    pub scope: Vec<(Span, f32)>,
    pub event: Vec<(Span, f32)>,
}

/// Where a sentence came from.
#[derive(Clone)]
pub struct Origin {
    pub document: String,
    /// In characters.
    pub sentence: Span,
    /// In characters.
    pub edits: Vec<Edit>,
}

impl Record {
    pub fn new(
        origin: Origin,
        text: &str,
        class: CueClass,
        cue: &[Span],
        verdicts: &[Verdict],
    ) -> Self {
        let mut offsets = Offsets::new(text.as_bytes(), Unit::Chars);
        let cue = cue.iter().map(|&span| offsets.in_unit(span)).collect();
        let mut runs = |chance: fn(&Verdict) -> f32| {
            // Steps of 5% lose nothing that a student could learn, and make the runs long.
            let percent = |verdict: &Verdict| (chance(verdict) * 20.0).round() as u8 * 5;
            let runs = verdicts
                .chunk_by(|a, b| percent(a) == percent(b))
                .filter(|run| percent(&run[0]) > 0);
            runs.map(|run| {
                (
                    offsets.in_unit(Span::new(run[0].word.start, run[run.len() - 1].word.end)),
                    percent(&run[0]),
                )
            })
            .collect()
        };
        let Origin { document, sentence, edits } = origin;
        Self {
            document,
            sentence,
            edits,
            class,
            cue,
            scope: runs(|verdict| verdict.scope),
            event: runs(|verdict| verdict.event),
        }
    }

    fn resolve(&self, document: &str, in_document: &mut Offsets) -> Option<SoftLabel> {
        let sentence = &document[in_document.in_bytes(self.sentence)?.range()];
        let mut offsets = Offsets::new(sentence.as_bytes(), Unit::Chars);
        let edits: Option<Vec<Edit>> = self
            .edits
            .iter()
            .map(|(span, new)| Some((offsets.in_bytes(*span)?, new.clone())))
            .collect();
        let text = negate::apply(
            sentence,
            &edits.filter(|edits| edits.is_sorted_by(|a, b| a.0.end <= b.0.start))?,
        );
        let mut offsets = Offsets::new(text.as_bytes(), Unit::Chars);
        let cue = self.cue.iter().map(|&span| offsets.in_bytes(span)).collect::<Option<_>>()?;
        let mut chances = |runs: &[Chance]| {
            runs.iter()
                .map(|&(span, percent)| Some((offsets.in_bytes(span)?, f32::from(percent) / 100.0)))
                .collect::<Option<_>>()
        };
        let (scope, event) = (chances(&self.scope)?, chances(&self.event)?);
        Some(SoftLabel { text, cue, scope, event })
    }
}

pub fn write(path: &Path, header: &Header, mut records: Vec<Record>) -> Result<()> {
    records.sort_by(|a, b| (&a.document, a.sentence).cmp(&(&b.document, b.sentence)));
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
pub fn read(path: &Path, places: &Places) -> Result<Vec<SoftLabel>> {
    let attempt = || {
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(GzDecoder::new(
            File::open(path)?,
        )));
        let documents: Documents = Header::deserialize(&mut json)?.source.documents(places)?;
        let records: Vec<Record> = json.into_iter().collect::<Result<_, _>>()?;
        let mut labels = Vec::new();
        for run in records.chunk_by(|a, b| a.document == b.document) {
            let document = documents.get(&run[0].document).map_or("", String::as_str);
            let mut offsets = Offsets::new(document.as_bytes(), Unit::Chars);
            for record in run {
                let line = labels.len() + 2;
                labels.push(
                    record
                        .resolve(document, &mut offsets)
                        .with_context(|| format!("line {line} does not fit its text"))?,
                );
            }
        }
        anyhow::Ok(labels)
    };
    attempt().with_context(|| format!("cannot read the labels in {}", path.display()))
}
