//! A corpus as users name it: a path, and perhaps one part of it.

use std::path::{Path, PathBuf};

use negscope_core::Unit;

use crate::{Error, Passage, Result, bioscope, brat, conllu, files, jsonl, norec, sem};

/// Reads a corpus in the format that its name shows.
///
/// | Name | Format |
/// |---|---|
/// | `*.xml` | BioScope |
/// | `*.json` | NoReC |
/// | `*.jsonl` | negscope's own, with offsets in `unit` |
/// | `*.conllu` | Universal Dependencies |
/// | `*.ann`, a folder, or a path into a `.tar.gz` | brat |
/// | anything else | *SEM columns |
///
/// For a corpus with no split of its own, add `@train`, `@dev` or `@test` to the name: of every ten
/// documents, the ninth is dev and the tenth is test.
pub fn read(name: &Path, unit: Unit) -> Result<Vec<Passage>> {
    let (path, part) = match name.to_str().and_then(|name| name.rsplit_once('@')) {
        Some((path, "train")) => (PathBuf::from(path), 0..8),
        Some((path, "dev")) => (PathBuf::from(path), 8..9),
        Some((path, "test")) => (PathBuf::from(path), 9..10),
        _ => (name.to_owned(), 0..10),
    };
    let documents = documents(&path, unit).map_err(|error| error.in_file(&path))?;
    let in_part =
        documents.into_iter().enumerate().filter(|(index, _)| part.contains(&(index % 10)));
    let passages: Vec<Passage> = in_part.flat_map(|(_, passages)| passages).collect();
    if passages.is_empty() {
        Err(Error::new("there is no text in this corpus").in_file(name))
    } else {
        Ok(passages)
    }
}

/// Reads several corpora as one.
pub fn read_many(names: &[PathBuf], unit: Unit) -> Result<Vec<Passage>> {
    let corpora: Vec<Vec<Passage>> =
        names.iter().map(|name| read(name, unit)).collect::<Result<_>>()?;
    Ok(corpora.into_iter().flatten().collect())
}

fn documents(path: &Path, unit: Unit) -> Result<Vec<Vec<Passage>>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let passages = match extension.as_str() {
        _ if extension == "ann" || path.is_dir() || files::archive_of(path).is_some() => {
            brat::read(path)
        }
        "xml" => return bioscope::parse(&files::read(path)?),
        "json" => norec::parse(&files::read(path)?),
        "jsonl" => jsonl::parse(&files::read(path)?, unit),
        "conllu" => conllu::parse(&files::read(path)?),
        _ => sem::parse(&files::read(path)?),
    };
    Ok(passages?.into_iter().map(|passage| vec![passage]).collect())
}
