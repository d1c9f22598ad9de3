//! Notes in the rows of a CSV or TSV file.

use std::io::{self, BufRead, Cursor, Read};

use csv::{ByteRecord, ReaderBuilder};

use super::rows::{Seen, SeenRows, Watcher};
use crate::batch::Source;
use crate::input::{Allowance, BUFFER, Reader, Record, Row};

/// Lines of a title that may stand above the header.
const LONGEST_TITLE: usize = 20;
/// Bytes in the longest header.
const LONGEST_HEADER: u64 = 1 << 20;
const OPEN_QUOTE: &str = "a quote in this row is never closed, so it runs into the rows after it; double any quote inside a note";
const MISALIGNED: &str = "this row's cells do not match the header's; put quotes around a note that holds a delimiter or a line break";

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
    seen: SeenRows,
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
                let (rest, seen) = (Cursor::new(line).chain(reader), SeenRows::default());
                let rest =
                    Watcher::new(rest, delimiter, header_line, allowance.clone(), seen.clone());
                let mut rows = rows(Box::new(rest) as Box<dyn Read>, delimiter).peekable();
                rows.next().transpose()?;
                if seen.borrow_mut().pop_front().is_some_and(|header| header.has_open_quote) {
                    return Err(io::Error::other(format!("line {header_line}: {OPEN_QUOTE}")));
                }
                return Ok(Self { rows, allowance, seen, width: header.len(), text, id, section });
            }
        }
        Err(missing(text_column, "--text-column"))
    }

    fn record(&self, cells: &ByteRecord, Seen { line, has_open_quote }: Seen) -> Record {
        let cell = |at: Option<usize>| {
            at.map(|at| {
                str::from_utf8(cells.get(at).unwrap_or_default()).map(|cell| cell.trim().to_owned())
            })
            .transpose()
        };
        let (id, section) = (cell(self.id), cell(self.section));
        let last_read = self.text.max(self.id.max(self.section).unwrap_or(0));
        let is_misaligned = cells.len() <= last_read
            || cells.iter().skip(self.width).any(|extra| !extra.trim_ascii().is_empty());
        let fault = has_open_quote
            .then_some(OPEN_QUOTE)
            .or(is_misaligned.then_some(MISALIGNED))
            .or((id.is_err() || section.is_err()).then_some(crate::input::NOT_UTF8));
        let row = Row {
            // What stands in the id's place may be the rest of a note.
            id: id.ok().flatten().filter(|id| !is_misaligned && !id.contains(['\n', '\r'])),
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
            let seen = self.seen.borrow_mut().pop_front().unwrap_or_default();
            if cells.as_slice().trim_ascii().is_empty() {
                self.allowance.renew();
            } else {
                batch.push(self.record(&cells, seen));
                size += cells.as_slice().len() + size_of::<Row>();
            }
        }
        Ok(batch)
    }
}
