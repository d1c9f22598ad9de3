//! The model file: a fixed header, then sections of postcard values and aligned tensors.
//! `docs/model-format.md` describes it.

mod key_index;
mod reader;
mod table;

use serde::{Deserialize, Serialize};

pub(crate) use key_index::KeyIndex;
#[cfg(feature = "build")]
pub(crate) use key_index::{bucket_of, filter_bits};
pub(crate) use reader::Reader;
pub(crate) use table::Table;

/// The line endings in it show when a transfer has treated the file as text.
pub(crate) const MAGIC: [u8; 8] = *b"\x89NSM\r\n\x1a\n";
/// The newest format that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;
/// Magic, version, file length and the body's checksum.
pub(crate) const HEADER_SIZE: usize = 8 + 4 + 4 + 8;
/// Tensors start at multiples of this, counted from the start of the file.
pub(crate) const TENSOR_ALIGNMENT: usize = 64;

/// What comes next in the body. New kinds go at the end, so older files keep their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Section {
    Text,
    Lexicon,
    Tags,
    Cues,
    Scopes,
    Clinical,
    Dictionary,
    Roles,
    Scores,
}

pub(crate) fn checksum(body: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, body)
}
