//! The counterpart of `format::Reader`.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use serde::Serialize;

use crate::Key;
use crate::format::{
    FORMAT_VERSION, HEADER_SIZE, MAGIC, TENSOR_ALIGNMENT, bucket_of, checksum, filter_bits,
};

const KEYS_PER_BUCKET: usize = 2;

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value)
        .expect("only values of known length are written, into a growing buffer")
}

pub(super) struct Writer {
    bytes: Vec<u8>,
}

impl Writer {
    pub fn new() -> Self {
        Self { bytes: vec![0; HEADER_SIZE] }
    }

    pub fn value(&mut self, value: &impl Serialize) {
        self.bytes.extend(encode(value));
    }

    pub fn tensor(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.bytes.resize(self.bytes.len().next_multiple_of(TENSOR_ALIGNMENT), 0);
        self.bytes.extend(bytes);
    }

    pub fn records(&mut self, records: &[impl bytemuck::Pod]) {
        self.tensor(bytemuck::cast_slice(records).iter().copied());
    }

    /// Writes a `KeyIndex` of sorted keys.
    pub fn key_index(&mut self, keys: impl Iterator<Item = Key>) {
        let keys: Vec<Key> = keys.collect();
        let count = keys.len().div_ceil(KEYS_PER_BUCKET);
        let mut buckets = vec![(0, 0); count];
        for (at, &key) in keys.iter().enumerate().rev() {
            let (first, filter) = &mut buckets[bucket_of(key, count)];
            (*first, *filter) = (at as u32, *filter | filter_bits(key));
        }
        self.value(&(count as u32, keys.len() as u32));
        self.tensor(
            buckets
                .into_iter()
                .flat_map(|(first, filter): (u32, u32)| [first, filter])
                .flat_map(u32::to_le_bytes),
        );
        self.tensor(keys.into_iter().flat_map(<[u8; 8]>::from));
    }

    /// Writes a `Table` of entries that are sorted by key.
    pub fn table(&mut self, entries: impl Iterator<Item = (Key, impl Serialize)>) {
        let (mut values, mut seen) = (Vec::<u8>::new(), BTreeMap::new());
        let mut start_of = |value| {
            *seen.entry(encode(&value)).or_insert_with_key(|bytes| {
                values.extend(bytes);
                (values.len() - bytes.len()) as u32
            })
        };
        let (keys, starts): (Vec<Key>, Vec<u32>) =
            entries.map(|(key, value)| (key, start_of(value))).unzip();
        self.key_index(keys.into_iter());
        self.tensor(starts.into_iter().flat_map(u32::to_le_bytes));
        self.value(&values);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let (size, sum) = (self.bytes.len() as u32, checksum(&self.bytes[HEADER_SIZE..]));
        let header =
            encode(&(MAGIC, FORMAT_VERSION.to_le_bytes(), size.to_le_bytes(), sum.to_le_bytes()));
        self.bytes[..HEADER_SIZE].copy_from_slice(&header);
        self.bytes
    }
}
