//! Text out of files, folders and `.tar.gz` archives, and files that are never half written.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::GzDecoder;

use crate::{Error, Result};

/// The most bytes that are held as one piece: a record, a model, or a file of rules, terms or examples.
pub const MAX_BYTES: usize = 256 << 20;

/// All of a stream, unless it has more than [`MAX_BYTES`].
pub fn read_bytes(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        return Err(std::io::Error::other(format!(
            "the file is larger than {} MiB; divide it",
            MAX_BYTES >> 20
        )));
    }
    Ok(bytes)
}

/// Reads `encoding` as UTF-8 without a byte-order mark. With none it reads UTF-8, or UTF-16 that has
/// its mark; other bytes pass through, for [`utf8`] to refuse.
pub fn decoder(reader: impl Read, encoding: Option<&'static Encoding>) -> impl Read {
    let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
    DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// Decoded bytes as text, or else the number of whole lines before the first fault. A NUL is a fault:
/// UTF-16 without its mark would otherwise pass for text with no words in it.
pub fn utf8(bytes: &[u8]) -> std::result::Result<&str, usize> {
    let lines_before = |at: usize| bytes[..at].iter().filter(|&&byte| byte == b'\n').count();
    let text =
        simdutf8::compat::from_utf8(bytes).map_err(|error| lines_before(error.valid_up_to()))?;
    memchr::memchr(0, bytes).map_or(Ok(text), |at| Err(lines_before(at)))
}

/// The text of a whole stream.
pub fn decode(reader: impl Read) -> Result<String> {
    let bytes = read_bytes(decoder(reader, None))?;
    let text = utf8(&bytes).map_err(|lines| {
        Error::at(lines + 1, "this is not UTF-8 text, or has a NUL byte; save the file as UTF-8")
    })?;
    // Some programs still end lines with a bare CR.
    Ok(if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") })
}

/// The text of one file.
pub fn read(path: &Path) -> Result<String> {
    File::open(path).map_err(Error::from).and_then(decode).map_err(|error| error.in_file(path))
}

/// The files with one of `extensions` at or below `path`, sorted by name, each with its text.
/// The path may lead into an archive, as in `notes.tar.gz/2019`.
pub fn read_all(path: &Path, extensions: &[&str]) -> Result<Vec<(PathBuf, String)>> {
    let wanted = |file: &Path| {
        extensions
            .iter()
            .any(|&wanted| file.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted)))
    };
    let mut files = Vec::new();
    match archive_of(path) {
        Some(archive) => {
            read_archive(archive, &|file| file.starts_with(path) && wanted(file), &mut files)
        }
        None => read_tree(path, &wanted, &mut files),
    }
    .map_err(|error| error.in_file(path))?;
    files.sort();
    Ok(files)
}

pub(crate) fn archive_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|file| file.to_string_lossy().ends_with(".tar.gz") && file.is_file())
}

fn read_archive(
    archive: &Path,
    wanted: &dyn Fn(&Path) -> bool,
    files: &mut Vec<(PathBuf, String)>,
) -> Result<()> {
    for entry in tar::Archive::new(GzDecoder::new(File::open(archive)?)).entries()? {
        let entry = entry?;
        let file = archive.join(entry.path()?);
        if wanted(&file) {
            let text = decode(entry).map_err(|error| error.in_file(&file))?;
            files.push((file, text));
        }
    }
    Ok(())
}

fn read_tree(
    path: &Path,
    wanted: &dyn Fn(&Path) -> bool,
    files: &mut Vec<(PathBuf, String)>,
) -> Result<()> {
    if fs::metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            read_tree(&entry?.path(), wanted, files)?;
        }
    } else if wanted(path) {
        files.push((path.to_owned(), read(path)?));
    }
    Ok(())
}

/// Has `write` fill a draft beside `path`, and then moves the draft into place. A crash leaves the
/// old file or the new one, never half of either.
pub fn replace<E: From<std::io::Error>>(
    path: &Path,
    write: impl FnOnce(&Path) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    // The move would put the file in place of a link, and not where the link leads.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if path.exists() && !path.is_file() {
        return Err(std::io::Error::other("it is not a regular file").into());
    }
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let attempt = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        write(&draft)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        Ok(fs::rename(&draft, path)?)
    };
    // The draft may not exist, and the first error is the one to report.
    attempt().inspect_err(|_| drop(fs::remove_file(&draft)))
}
