//! The unlabelled texts, as documents with names that stand-off labels can point to.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use negscope_core::Unit;
use negscope_corpus::files;
use serde::{Deserialize, Serialize};

use crate::english::wordnet;
use crate::places::Places;

/// Documents by name.
pub type Documents = BTreeMap<String, String>;

/// A body of text in the corpus folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Gutenberg,
    /// The sentences of the training file, with a space between their tokens.
    CdScoTrain,
    UdEwtTrain,
    UdEwtDev,
    Condaqa,
    Wordnet,
    /// The training and validation files. Test files are kept for measuring.
    MtsDialog,
    /// The notes of the training and validation files. Test files are kept for measuring.
    AciBench,
    /// Days 1 and 2. The later days are kept for measuring.
    Primock57,
    E3c,
}

impl Source {
    pub fn documents(self, places: &Places) -> Result<Documents> {
        let data = |path: &str| places.resolve(Path::new("$DATA").join(path));
        let tables = |folder: &str, names: [&str; 2], columns: &[&str]| -> Result<Documents> {
            let tables = names
                .iter()
                .map(|name| csv_cells(&data(folder)?.join(name), columns))
                .collect::<Result<Vec<_>>>()?;
            Ok(tables.into_iter().flatten().collect())
        };
        match self {
            Self::Gutenberg => Ok(files::read_all(&data("text/gutenberg")?, &["txt"])?
                .into_iter()
                .map(|(path, text)| (stem(&path), text))
                .collect()),
            Self::CdScoTrain => {
                let passages = negscope_corpus::read(&data("cd-sco/train.txt")?, Unit::Bytes)?;
                Ok((1..)
                    .zip(passages)
                    .map(|(number, passage): (usize, _)| (number.to_string(), passage.text))
                    .collect())
            }
            Self::UdEwtTrain => conllu_texts(&data("ud-ewt/en_ewt-ud-train.conllu")?),
            Self::UdEwtDev => conllu_texts(&data("ud-ewt/en_ewt-ud-dev.conllu")?),
            Self::Condaqa => {
                let file = files::read(&data("condaqa/cues.jsonl")?)?;
                (1..)
                    .zip(file.lines())
                    .map(|(line, json): (usize, _)| {
                        Ok((line.to_string(), json_field(json, "original passage")?))
                    })
                    .collect()
            }
            Self::Wordnet => {
                let mut documents = Documents::new();
                for part in wordnet::PARTS_OF_SPEECH {
                    let synsets = wordnet::read(&places.wordnet, part)?;
                    // Offsets differ between builds of the same WordNet, but its order does not.
                    documents.extend(
                        synsets
                            .iter()
                            .enumerate()
                            .map(|(index, synset)| (format!("{part}/{index}"), synset.examples())),
                    );
                }
                Ok(documents)
            }
            Self::MtsDialog => tables(
                "text/mts-dialog",
                ["MTS-Dialog-TrainingSet.csv", "MTS-Dialog-ValidationSet.csv"],
                &["section_text", "dialogue"],
            ),
            Self::AciBench => tables("text/aci-bench", ["train.csv", "valid.csv"], &["note"]),
            Self::Primock57 => {
                let mut notes = json_files(&data("text/primock57")?, "note")?;
                notes.retain(|name, _| name.starts_with("day1") || name.starts_with("day2"));
                Ok(notes)
            }
            Self::E3c => json_files(&data("text/e3c-cc-by.tar.gz")?, "text"),
        }
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn json_field(json: &str, field: &str) -> Result<String> {
    let record: serde_json::Value = serde_json::from_str(json)?;
    Ok(record[field].as_str().with_context(|| format!("a record has no {field}"))?.to_owned())
}

fn json_files(folder: &Path, field: &str) -> Result<Documents> {
    let document = |(path, json): &(std::path::PathBuf, String)| {
        Ok((stem(path), json_field(json, field).with_context(|| path.display().to_string())?))
    };
    files::read_all(folder, &["json"])?.iter().map(document).collect()
}

/// Each sentence as it was typed, by its id.
fn conllu_texts(path: &Path) -> Result<Documents> {
    let file = files::read(path)?;
    let comments = |key: &'static str| {
        file.lines().filter_map(move |line| line.strip_prefix(key)).map(str::to_owned)
    };
    Ok(comments("# sent_id = ").zip(comments("# text = ")).collect())
}

/// The cells of some columns, named `file/row/column` with rows counted from 0.
fn csv_cells(path: &Path, columns: &[&str]) -> Result<Documents> {
    let file = files::read(path)?;
    let mut documents = Documents::new();
    for (row, record) in
        csv::Reader::from_reader(file.as_bytes()).deserialize::<Documents>().enumerate()
    {
        let cells = record.with_context(|| path.display().to_string())?.into_iter();
        let wanted = cells.filter(|(column, _)| columns.contains(&column.as_str()));
        documents
            .extend(wanted.map(|(column, text)| (format!("{}/{row}/{column}", stem(path)), text)));
    }
    Ok(documents)
}
