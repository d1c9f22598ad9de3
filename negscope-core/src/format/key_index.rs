//! A set of keys that is searched where it lies in the file.

use super::Reader;
use crate::error::check;
use crate::{Key, Result};

/// Sorted keys, and a bucket for each equal share of the key space.
///
/// A bucket holds the position of its first key and a 32-bit filter of its keys. Most words of a
/// text are in no lexicon, and the filter turns them away with one load and a predictable branch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyIndex<'a> {
    buckets: &'a [[u8; 8]],
    keys: &'a [[u8; 8]],
}

pub(crate) fn bucket_of(key: Key, buckets: usize) -> usize {
    (((key.bits() >> 32) * buckets as u64) >> 32) as usize
}

pub(crate) fn filter_bits(key: Key) -> u32 {
    1 << (key.bits() & 31) | 1 << (key.bits() >> 5 & 31) | 1 << (key.bits() >> 10 & 31)
}

impl<'a> KeyIndex<'a> {
    pub fn read(reader: &mut Reader<'a>, field: &'static str) -> Result<Self> {
        let (buckets, keys): (u32, u32) = reader.value(field)?;
        let index = Self {
            buckets: reader.tensor(buckets as usize, field)?,
            keys: reader.tensor(keys as usize, field)?,
        };
        check(index.keys().is_sorted(), field)?;
        Ok(index)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> + use<'a> {
        self.keys_from(0)
    }

    pub fn keys_from(&self, first: usize) -> impl Iterator<Item = Key> + use<'a> {
        self.keys.get(first..).unwrap_or_default().iter().map(|&bytes| Key::from(bytes))
    }

    /// The position of the first key in `key`'s bucket, if the bucket's filter lets it pass.
    #[inline(always)]
    fn bucket_start(&self, key: Key) -> Option<usize> {
        let bucket = u64::from_le_bytes(*self.buckets.get(bucket_of(key, self.buckets.len()))?);
        (filter_bits(key) & !(bucket >> 32) as u32 == 0).then_some(bucket as u32 as usize)
    }

    /// False for nearly every key that is not there.
    #[inline(always)]
    pub fn may_have(&self, key: Key) -> bool {
        self.bucket_start(key).is_some()
    }

    /// The position of the first key equal to `key`.
    #[inline]
    pub fn find(&self, key: Key) -> Option<usize> {
        // Counting the smaller keys of a usual bucket takes no branch that could be mispredicted.
        const USUAL_BUCKET: usize = 6;
        let first = self.bucket_start(key)?;
        let near = self.keys.get(first..)?.first_chunk::<USUAL_BUCKET>();
        let first = first
            + near.map_or(0, |near| near.iter().filter(|&&found| Key::from(found) < key).count());
        let (at, found) = (first..).zip(self.keys_from(first)).find(|&(_, found)| found >= key)?;
        (found == key).then_some(at)
    }

    /// The positions of all keys equal to `key`.
    #[inline]
    pub fn find_all(&self, key: Key) -> core::ops::Range<usize> {
        let equal = |first| self.keys_from(first).take_while(|&found| found == key).count();
        self.find(key).map_or(0..0, |first| first..first + equal(first))
    }
}
