//! Counts the quotes in each row of a table. The CSV reader forgives a quote that a later row's
//! closes, and would give one patient the next one's note.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::rc::Rc;

use crate::input::Allowance;

/// The offsets of the quotes that have been read and not yet counted.
#[derive(Clone, Default)]
pub struct Quotes(Rc<RefCell<VecDeque<u64>>>);

impl Quotes {
    /// Counts those before an offset.
    pub fn take_before(&self, end: u64) -> usize {
        let mut offsets = self.0.borrow_mut();
        let count = offsets.partition_point(|&offset| offset < end);
        offsets.drain(..count).count()
    }
}

/// A reader that notes its quotes.
pub struct Watched<R> {
    pub source: R,
    pub offset: u64,
    pub quotes: Quotes,
    pub delimiter: u8,
    pub allowance: Allowance,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let mut quotes = self.quotes.0.borrow_mut();
        for at in memchr::memchr2_iter(b'"', self.delimiter, &buffer[..count]) {
            quotes.extend((buffer[at] == b'"').then_some(self.offset + at as u64));
            // An offset is kept for each quote here, and for each cell by the CSV reader.
            self.allowance.spend(size_of::<u64>());
        }
        self.offset += count as u64;
        Ok(count)
    }
}
