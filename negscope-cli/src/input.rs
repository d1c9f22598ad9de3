//! Files and standard input, as batches of records.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::Encoding;
use negscope_corpus::files;

use crate::batch::Source;

/// Bytes read at a time, and so roughly the size of a batch.
pub const BUFFER: usize = 1 << 18;
pub const NOT_UTF8: &str = "this is not UTF-8 text, or has a NUL byte; name its encoding, as in --encoding windows-1252 or --encoding utf-16le";

pub type Reader = BufReader<Bounded>;

/// An input that fails rather than give one batch more than a record may hold.
pub struct Bounded {
    source: Box<dyn Read>,
    pub allowance: Allowance,
}

/// The bytes that have been read for the batch in hand.
#[derive(Clone, Default)]
pub struct Allowance(Rc<Cell<usize>>);

impl Allowance {
    pub fn renew(&self) {
        self.0.set(0);
    }

    pub fn spend(&self, bytes: usize) {
        self.0.update(|spent| spent + bytes);
    }
}

impl Read for Bounded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A batch may already hold smaller records, and the buffer may run ahead.
        if self.allowance.0.get() > files::MAX_BYTES + 2 * BUFFER {
            return Err(io::Error::other(format!(
                "a record is larger than {} MiB, so it and the rest of the file were not read; divide it, or check --input",
                files::MAX_BYTES >> 20
            )));
        }
        let room = buffer.len().min(BUFFER);
        self.source.read(&mut buffer[..room]).inspect(|count| self.allowance.spend(*count))
    }
}

#[derive(clap::Args)]
pub struct InputArgs {
    /// Files to read; with none, or with -, standard input
    files: Vec<PathBuf>,
    /// The input's encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its byte-order mark]
    #[arg(long, value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("it is not an encoding's name; try windows-1252 or utf-16le")
}

/// What makes one record.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    File,
    /// Every line, even a blank one.
    Line,
    FilledLine,
    /// The lines up to a blank one.
    Block,
}

/// A record as it was read, without its last line ending.
pub struct Record {
    /// The number of its first line.
    pub line: usize,
    pub bytes: Vec<u8>,
    /// The rest of a table's row, whose text is `bytes`.
    pub row: Option<Box<Row>>,
}

pub struct Row {
    pub id: Option<String>,
    pub section: String,
    pub fault: Option<&'static str>,
}

/// Why a record got no answer. The message never holds its text.
pub struct Fault {
    pub line: Option<usize>,
    pub message: String,
}

impl Record {
    pub fn text(&self) -> Result<&str, Fault> {
        files::utf8(&self.bytes)
            .map_err(|lines| Fault { line: Some(self.line + lines), message: NOT_UTF8.to_owned() })
    }

    /// Each line with its number.
    pub fn rows(&self) -> Result<Vec<(usize, &str)>, Fault> {
        Ok((self.line..).zip(self.text()?.lines()).collect())
    }

    pub fn fault(&self, message: impl ToString) -> Fault {
        Fault { line: Some(self.line), message: message.to_string() }
    }
}

impl From<negscope_corpus::Error> for Fault {
    fn from(error: negscope_corpus::Error) -> Self {
        Self { line: error.line(), message: error.message().to_owned() }
    }
}

impl Fault {
    pub fn in_file(&self, name: &str) -> String {
        let line = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        format!("{name}: {line}{}", self.message)
    }
}

/// One file's records.
pub struct Records {
    reader: Reader,
    framing: Framing,
    lines_read: usize,
}

impl InputArgs {
    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// Each input's name, and its records if it opens.
    pub fn open(&self, framing: Framing) -> impl Iterator<Item = (String, io::Result<Records>)> {
        self.readers().map(move |(name, reader)| {
            (name, reader.map(|reader| Records { reader, framing, lines_read: 0 }))
        })
    }

    /// Each input's name, and its bytes as UTF-8 if it opens.
    pub fn readers(&self) -> impl Iterator<Item = (String, io::Result<Reader>)> {
        let standard_input = Path::new("-");
        let paths = self
            .files
            .iter()
            .map(PathBuf::as_path)
            .chain(self.files.is_empty().then_some(standard_input));
        paths.map(move |path| {
            let (name, source): (_, io::Result<Box<dyn Read>>) = if path == standard_input {
                ("stdin".to_owned(), Ok(Box::new(io::stdin())))
            } else {
                (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _))
            };
            let reader = |source| {
                BufReader::with_capacity(
                    BUFFER,
                    Bounded {
                        source: Box::new(files::decoder(source, self.encoding)),
                        allowance: Allowance::default(),
                    },
                )
            };
            (name, source.map(reader))
        })
    }
}

impl Source for Records {
    /// The next record, and all after it that have arrived. It never waits for a second one, so a
    /// program can write a record and wait for the answer.
    fn next_batch(&mut self) -> io::Result<Vec<Record>> {
        self.reader.get_ref().allowance.renew();
        let mut batch = Vec::new();
        let mut size = 0;
        while let Some(record) = self.next_record()? {
            size += record.bytes.len() + size_of::<Record>();
            batch.push(record);
            if size >= BUFFER || !self.has_whole_record() {
                break;
            }
        }
        Ok(batch)
    }
}

impl Records {
    /// Whether the next record is in the buffer, so that reading it can neither wait nor fail.
    fn has_whole_record(&self) -> bool {
        let mut lines =
            self.reader.buffer().trim_ascii_start().split_inclusive(|&byte| byte == b'\n');
        lines.any(|line| {
            line.ends_with(b"\n")
                && (self.framing != Framing::Block || line.trim_ascii().is_empty())
        })
    }

    fn next_record(&mut self) -> io::Result<Option<Record>> {
        let mut record = Record { line: self.lines_read + 1, bytes: Vec::new(), row: None };
        if self.framing == Framing::File {
            self.lines_read += 1;
            self.reader.read_to_end(&mut record.bytes)?;
            return Ok((record.line == 1).then_some(record));
        }
        loop {
            let start = record.bytes.len();
            let at_end = self.reader.read_until(b'\n', &mut record.bytes)? == 0;
            self.lines_read += 1;
            if self.lines_read == 1
                && !record.bytes.ends_with(b"\n")
                && record.bytes.trim_ascii().contains(&b'\r')
            {
                return Err(io::Error::other(
                    "its lines end in a bare CR; save it with LF or CRLF line endings",
                ));
            }
            let is_blank = record.bytes[start..].trim_ascii().is_empty();
            match self.framing {
                _ if at_end && start == 0 => return Ok(None),
                Framing::FilledLine | Framing::Block if is_blank && start == 0 => {
                    record = Record { line: record.line + 1, bytes: Vec::new(), row: None }
                }
                Framing::Block if is_blank => {
                    record.bytes.truncate(start);
                    break;
                }
                Framing::Block => {}
                _ => break,
            }
        }
        for ending in [b'\n', b'\r'] {
            record.bytes.pop_if(|last| *last == ending);
        }
        Ok(Some(record))
    }
}
