//! A map from keys to postcard values, searched and decoded where it lies in the file.

use serde::Deserialize;

use super::{KeyIndex, Reader};
use crate::error::check;
use crate::{Key, Result};

/// A key may have several values. Equal values are stored once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Table<'a> {
    pub index: KeyIndex<'a>,
    /// For each key, where its value starts in `values`.
    starts: &'a [[u8; 4]],
    values: &'a [u8],
}

impl<'a> Table<'a> {
    /// Reads a table, and checks that every value is a `T`.
    pub fn read<T: Deserialize<'a>>(reader: &mut Reader<'a>, field: &'static str) -> Result<Self> {
        let index = KeyIndex::read(reader, field)?;
        let table = Self {
            index,
            starts: reader.tensor(index.len(), field)?,
            values: reader.value(field)?,
        };
        check(table.entries::<T>().count() == index.len(), field)?;
        Ok(table)
    }

    pub fn entries<T: Deserialize<'a>>(self) -> impl Iterator<Item = (Key, T)> {
        self.index.keys().enumerate().filter_map(move |(at, key)| Some((key, self.value(at)?)))
    }

    pub fn get<T: Deserialize<'a>>(self, key: Key) -> impl Iterator<Item = T> {
        self.index.find_all(key).filter_map(move |at| self.value(at))
    }

    fn value<T: Deserialize<'a>>(self, at: usize) -> Option<T> {
        let start = u32::from_le_bytes(*self.starts.get(at)?);
        postcard::from_bytes(self.values.get(start as usize..)?).ok()
    }
}
