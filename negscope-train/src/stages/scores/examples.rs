//! A file of scored interpretations, joined with the corpus that it points into.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use negscope_core::interpret::{Features, Parse};
use negscope_core::{Label, Span, Workspace};
use negscope_corpus::{files, propbank};
use serde::Deserialize;

#[derive(Deserialize)]
struct Row {
    sentence: String,
    verb: usize,
    start: usize,
    role: String,
    score: f64,
    part: Part,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Train,
    Test,
}

pub struct Scored<'a> {
    pub sentence: &'a propbank::Sentence,
    /// Sentences are numbered in the order that the file first names them.
    pub sentence_number: usize,
    pub parse: Parse<'a>,
    pub role: Label,
    pub span: Span,
    pub features: Features,
    pub score: f64,
    pub part: Part,
}

pub fn read<'a>(
    path: &Path,
    corpus: &'a [propbank::Sentence],
    workspace: &mut Workspace,
) -> Result<Vec<Scored<'a>>> {
    let by_id: HashMap<&str, _> =
        corpus.iter().filter_map(|sentence| Some((sentence.id.as_deref()?, sentence))).collect();
    let mut seen = HashMap::new();
    let mut join = |row: Row| {
        ensure!((0.0..=5.0).contains(&row.score), "a score is from 0 to 5");
        let sentence =
            *by_id.get(row.sentence.as_str()).context("the corpus has no such sent_id")?;
        let next = seen.len();
        let (sentence_number, part) = *seen.entry(row.sentence).or_insert((next, row.part));
        ensure!(part == row.part, "a sentence must be all in train or all in test");
        let (_, parse) = sentence
            .negated_verbs()
            .find(|&(at, _)| at == row.verb)
            .context("no negated verb stands there")?;
        let (start, mut found) = (sentence.words.get(row.start).map(|word| word.span.start), None);
        workspace.interpretation_features(&sentence.text, parse, |role, features| {
            if role.label.as_str() == row.role && Some(role.span.start) == start {
                found = Some((role, features));
            }
        })?;
        let (role, features) = found.context("the verb has no role with that name and start")?;
        Ok(Scored {
            sentence,
            sentence_number,
            parse,
            role: role.label,
            span: role.span,
            features,
            score: row.score,
            part,
        })
    };

    let file = files::read(path)?;
    let lines = (1..)
        .zip(file.lines())
        .filter(|(_, line)| !line.starts_with('#') && !line.trim().is_empty());
    let mut records = lines.map(|(number, line)| {
        (number, line.split('\t').map(str::trim).collect::<csv::StringRecord>())
    });
    let header: Option<csv::StringRecord> =
        records.next().map(|(_, names)| names.iter().map(str::to_lowercase).collect());
    let example = |(number, record): (usize, csv::StringRecord)| {
        let row = record.deserialize(header.as_ref()).ok().context(
            "a row needs a sentence, verb, start, role, score and part, with tabs between them",
        );
        row.and_then(&mut join).with_context(|| format!("{}: line {number}", path.display()))
    };
    records.map(example).collect()
}

/// The mean training score of a role, or the middle of the scale if it has none.
pub fn mean_of_role(examples: &[Scored], role: Label) -> f64 {
    let same =
        examples.iter().filter(|example| example.part == Part::Train && example.role == role);
    let (sum, count) =
        same.fold((0.0, 0.0), |(sum, count), example| (sum + example.score, count + 1.0));
    if count > 0.0 { sum / count } else { 2.5 }
}

pub fn role_means(path: &Path) -> Result<HashMap<String, f64>> {
    #[derive(Deserialize)]
    struct Row {
        role_label: String,
        mean: f64,
    }
    let file = files::read(path)?;
    let rows = csv::Reader::from_reader(file.as_bytes()).into_deserialize();
    let means: Option<_> =
        rows.map(|row| row.ok().map(|row: Row| (row.role_label, row.mean))).collect();
    means.with_context(|| format!("{}: every row needs a role_label and a mean", path.display()))
}
