//! Reads a model file in place.

use bytemuck::Pod;
use serde::Deserialize;

use super::{FORMAT_VERSION, HEADER_SIZE, MAGIC, Section, TENSOR_ALIGNMENT, checksum};
use crate::{Error, Result};

/// A position in a file whose header and checksum are good.
pub(crate) struct Reader<'a> {
    file_size: usize,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Checks the header. Bytes after the length that it states, such as a flash page's padding, are ignored.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if bytes.is_empty() || bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
            return Err(Error::NotAModel);
        }
        let header = bytes.get(MAGIC.len()..HEADER_SIZE).ok_or(Error::TruncatedModel)?;
        let (version, size, sum) =
            postcard::from_bytes(header).map_err(|_| Error::TruncatedModel)?;
        match u32::from_le_bytes(version) {
            0 => return Err(Error::DamagedModel),
            1..=FORMAT_VERSION => {}
            _ => return Err(Error::NewerModel),
        }
        let file = bytes.get(..u32::from_le_bytes(size) as usize).ok_or(Error::TruncatedModel)?;
        let body = file.get(HEADER_SIZE..).filter(|body| checksum(body) == u64::from_le_bytes(sum));
        Ok(Self { file_size: file.len(), rest: body.ok_or(Error::DamagedModel)? })
    }

    /// Reads `section` if it comes next. Sections stand in the order of their kinds.
    pub fn section<T>(
        &mut self,
        section: Section,
        read: fn(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match postcard::take_from_bytes::<Section>(self.rest) {
            Ok((found, rest)) if found == section => {
                self.rest = rest;
                read(self).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Makes sure that nothing is left unread.
    pub fn finish(self) -> Result<()> {
        match postcard::from_bytes::<Section>(self.rest) {
            _ if self.rest.is_empty() => Ok(()),
            Ok(_) => Err(Error::InvalidModel("order of sections")),
            Err(_) => Err(Error::NewerModel),
        }
    }

    pub fn value<T: Deserialize<'a>>(&mut self, field: &'static str) -> Result<T> {
        let (value, rest) =
            postcard::take_from_bytes(self.rest).map_err(|_| Error::InvalidModel(field))?;
        self.rest = rest;
        Ok(value)
    }

    /// Borrows a tensor of records that are made of bytes, and so can lie anywhere.
    pub fn records<T: Pod>(&mut self, count: usize, field: &'static str) -> Result<&'a [T]> {
        let bytes = self.tensor::<1>(count.saturating_mul(size_of::<T>()), field)?;
        bytemuck::try_cast_slice(bytes).map_err(|_| Error::InvalidModel(field))
    }

    /// Borrows a tensor of `count` elements, each `N` bytes wide.
    pub fn tensor<const N: usize>(
        &mut self,
        count: usize,
        field: &'static str,
    ) -> Result<&'a [[u8; N]]> {
        let padding = (self.file_size - self.rest.len()).wrapping_neg() % TENSOR_ALIGNMENT;
        let split = || self.rest.get(padding..)?.split_at_checked(count.checked_mul(N)?);
        let (tensor, rest) = split().ok_or(Error::InvalidModel(field))?;
        self.rest = rest;
        Ok(tensor.as_chunks().0)
    }
}
