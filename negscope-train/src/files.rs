//! Writing whole files, with the path in any error.

use std::path::Path;

use anyhow::{Context, Result};

/// See [`negscope_corpus::files::replace`].
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    negscope_corpus::files::replace(path, write)
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, |draft| Ok(std::fs::write(draft, bytes)?))
}
