//! What can be wrong with a corpus. No message quotes the corpus's text.

use std::path::{Path, PathBuf};

/// The result of reading a corpus.
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in a corpus, with its place.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

impl Error {
    /// A fault of a whole file.
    pub fn new(message: impl ToString) -> Self {
        Self { file: None, line: None, message: message.to_string() }
    }

    /// A fault on one line, counted from 1.
    pub fn at(line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    /// The line, counted from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Names the file, unless a more exact one is named already.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}
