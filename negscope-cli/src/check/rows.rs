//! Follows a table's quotes and lines beside the CSV reader. That reader forgives a quote that is
//! left open, and would give one patient the next one's note.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::rc::Rc;

use crate::input::Allowance;

/// What was seen of one row.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub line: usize,
    /// A quote in it is never closed, or is closed on a later line by one that ends no cell.
    pub has_open_quote: bool,
}

/// The rows that have been read and not yet taken, in order.
pub type SeenRows = Rc<RefCell<VecDeque<Seen>>>;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    RowStart,
    CellStart,
    Bare,
    Quoted,
    AfterQuote,
}

/// A reader that notes each row of what it passes on.
pub struct Watcher<R> {
    source: R,
    delimiter: u8,
    allowance: Allowance,
    rows: SeenRows,
    place: Place,
    line: usize,
    /// The line where the last quoted cell began.
    quote_line: usize,
    previous: u8,
}

impl<R> Watcher<R> {
    pub fn new(
        source: R,
        delimiter: u8,
        line: usize,
        allowance: Allowance,
        rows: SeenRows,
    ) -> Self {
        Self {
            source,
            delimiter,
            allowance,
            rows,
            place: Place::RowStart,
            line,
            quote_line: line,
            previous: 0,
        }
    }

    fn see(&mut self, byte: u8) {
        let ends_line = matches!(byte, b'\n' | b'\r');
        if self.place == Place::RowStart && !ends_line {
            self.rows.borrow_mut().push_back(Seen { line: self.line, has_open_quote: false });
        }
        self.place = match (self.place, byte) {
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::AfterQuote, b'"') => Place::Quoted,
            (Place::RowStart | Place::CellStart, b'"') => {
                self.quote_line = self.line;
                Place::Quoted
            }
            _ if ends_line => Place::RowStart,
            _ if byte == self.delimiter => {
                // The CSV reader keeps an offset for each cell.
                self.allowance.spend(size_of::<usize>());
                Place::CellStart
            }
            (Place::AfterQuote, _) if self.quote_line < self.line => self.open_quote(),
            _ => Place::Bare,
        };
        self.line += usize::from(ends_line && [self.previous, byte] != *b"\r\n");
        self.previous = byte;
    }

    fn open_quote(&self) -> Place {
        if let Some(row) = self.rows.borrow_mut().back_mut() {
            row.has_open_quote = true;
        }
        Place::Bare
    }
}

impl<R: Read> Read for Watcher<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        buffer[..count].iter().for_each(|&byte| self.see(byte));
        if count == 0 && self.place == Place::Quoted {
            self.open_quote();
        }
        Ok(count)
    }
}
