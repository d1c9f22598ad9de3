//! Notes in the rows of a CSV or TSV file.

use std::io::{self, BufRead, Cursor, Read};

use csv::{ByteRecord, Position, ReaderBuilder};

use super::quotes::{Quotes, Watched};
use crate::batch::Source;
use crate::input::{Allowance, BUFFER, Reader, Record, Row};

/// Lines of a title that may stand above the header.
const LONGEST_TITLE: usize = 20;
/// Bytes in the longest header.
const LONGEST_HEADER: u64 = 1 << 20;
/// A row that is put after the file. It goes missing only if a quote is left open, which would
/// otherwise swallow the remaining notes in silence.
const LAST_ROW: &[u8] = b"\0end";

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct Columns {
    /// The column of the notes [default: text]
    #[arg(long, value_name = "NAME")]
    text_column: Option<String>,
    /// The column that identifies a note [default: id, if there is one]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column that names each note's section [default: section, if there is one]
    #[arg(long, value_name = "NAME")]
    section_column: Option<String>,
}

impl Columns {
    pub fn are_named(&self) -> bool {
        [&self.text_column, &self.id_column, &self.section_column].iter().any(|name| name.is_some())
    }
}

pub struct Table {
    rows: std::iter::Peekable<csv::ByteRecordsIntoIter<Box<dyn Read>>>,
    allowance: Allowance,
    quotes: Quotes,
    header_line: usize,
    width: usize,
    text: usize,
    id: Option<usize>,
    section: Option<usize>,
}

fn rows<R: Read>(reader: R, delimiter: u8) -> csv::ByteRecordsIntoIter<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(reader)
        .into_byte_records()
}

fn column(header: &ByteRecord, name: &str) -> io::Result<Option<usize>> {
    let is_named = |(_, cell): &(usize, &[u8])| {
        String::from_utf8_lossy(cell).trim().to_lowercase() == name.trim().to_lowercase()
    };
    match header.iter().enumerate().filter(is_named).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [(at, _)] => Ok(Some(at)),
        _ => Err(io::Error::other(format!("two columns are named {name}; rename one"))),
    }
}

impl Table {
    /// Reads up to the header: the first line that, with one of `delimiters`, has the text column.
    pub fn open(mut reader: Reader, columns: &Columns, delimiters: &[u8]) -> io::Result<Self> {
        let missing = |name: &str, option: &str| {
            io::Error::other(format!(
                "no header has a column named {name}; check {option}, --input and --encoding"
            ))
        };
        let allowance = reader.get_ref().allowance.clone();
        let text_column = columns.text_column.as_deref().unwrap_or("text");
        for header_line in 1..=LONGEST_TITLE {
            let mut line = Vec::new();
            reader.read_until(b'\n', &mut line)?;
            for &delimiter in delimiters {
                let mut in_line = rows(line.as_slice().take(LONGEST_HEADER), delimiter);
                let header = in_line.next().transpose()?.unwrap_or_default();
                let Some(text) = column(&header, text_column)? else { continue };
                let named = |name: &Option<String>, usual| match name {
                    Some(name) => column(&header, name)?
                        .map(Some)
                        .ok_or_else(|| missing(name, &format!("--{usual}-column"))),
                    None => column(&header, usual),
                };
                let (id, section) =
                    (named(&columns.id_column, "id")?, named(&columns.section_column, "section")?);
                let quotes = Quotes::default();
                let rest: Box<dyn Read> = Box::new(Watched {
                    source: Cursor::new(line).chain(reader).chain(&b"\n"[..]).chain(LAST_ROW),
                    offset: 0,
                    quotes: quotes.clone(),
                    delimiter,
                    allowance: allowance.clone(),
                });
                let mut rows = rows(rest, delimiter).peekable();
                rows.next();
                return Ok(Self {
                    rows,
                    allowance,
                    quotes,
                    header_line,
                    width: header.len(),
                    text,
                    id,
                    section,
                });
            }
        }
        Err(missing(text_column, "--text-column"))
    }

    fn record(&mut self, cells: &ByteRecord) -> Record {
        let cell = |at: Option<usize>| {
            at.map(|at| {
                str::from_utf8(cells.get(at).unwrap_or_default()).map(|cell| cell.trim().to_owned())
            })
            .transpose()
        };
        let (id, section) = (cell(self.id), cell(self.section));
        let offset = |row: &ByteRecord| row.position().map_or(0, Position::byte);
        self.quotes.take_before(offset(cells));
        let next = self.rows.peek().map(|row| row.as_ref().map_or(0, offset));
        let has_odd_quotes = self.quotes.take_before(next.unwrap_or(0)) % 2 == 1;
        let is_misaligned = cells.len() <= self.text
            || cells.iter().skip(self.width).any(|extra| !extra.trim_ascii().is_empty());
        let fault = if next.is_none() {
            Some("a quote in this row is never closed, so the rows after it were not read")
        } else if has_odd_quotes && cells.as_slice().contains(&b'\n') {
            Some(
                "a quote in this row is not closed, so it runs into the rows after it; double any quote inside a note",
            )
        } else if is_misaligned {
            Some(
                "this row's cells do not match the header's; put quotes around a note that holds a delimiter or a line break",
            )
        } else {
            (id.is_err() || section.is_err()).then_some(crate::input::NOT_UTF8)
        };
        let line =
            self.header_line - 1 + cells.position().map_or(1, |position| position.line() as usize);
        let row = Row {
            // What stands in the id's place may be the rest of a note.
            id: id.ok().flatten().filter(|_| !is_misaligned),
            section: section.ok().flatten().unwrap_or_default(),
            fault,
        };
        Record {
            line,
            bytes: cells.get(self.text).unwrap_or_default().to_vec(),
            row: Some(Box::new(row)),
        }
    }
}

impl Source for Table {
    fn next_batch(&mut self) -> io::Result<Vec<Record>> {
        let (mut batch, mut size) = (Vec::new(), 0);
        self.allowance.renew();
        // The rows before a failure are answered first.
        while size < BUFFER
            && let Some(cells) =
                self.rows.next_if(|row| row.is_ok() || batch.is_empty()).transpose()?
        {
            if cells.as_slice() != LAST_ROW && !cells.as_slice().trim_ascii().is_empty() {
                batch.push(self.record(&cells));
                size += cells.as_slice().len() + size_of::<Row>();
            }
        }
        Ok(batch)
    }
}
