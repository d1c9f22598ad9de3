//! Answers the records of every input on many threads, and writes the answers in order.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::input::{Fault, Record};

/// Records that one thread takes at a time, at most.
const SHARE: usize = 64;

/// An input that yields its records a batch at a time. An empty batch is the end.
pub trait Source {
    fn next_batch(&mut self) -> io::Result<Vec<Record>>;
}

/// What a subcommand makes of a record.
pub trait Job: Sync {
    /// What stands before the first answer, and after the last.
    fn frame(&self) -> (String, &'static str);
    /// Appends a record's answer, or what stands in its place, to `out`.
    fn answer(&self, record: &Record, file: &str, out: &mut Vec<u8>) -> io::Result<Option<Fault>>;
    /// Appends what stands in the place of a file that cannot be read.
    fn unreadable(&self, fault: &Fault, file: &str, out: &mut Vec<u8>) -> io::Result<()>;
}

pub fn run<S: Source>(
    job: &impl Job,
    inputs: impl Iterator<Item = (String, io::Result<S>)>,
) -> Result<ExitCode> {
    let progress =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
    progress.set_style(ProgressStyle::with_template("{spinner} {bytes} read, {bytes_per_sec}")?);
    let mut run = Run {
        out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        progress,
        status: ExitCode::SUCCESS,
    };
    let written = run.all(job, inputs).context("cannot write the output");
    run.progress.finish_and_clear();
    written.map(|()| run.status)
}

struct Run {
    out: BufWriter<io::StdoutLock<'static>>,
    progress: ProgressBar,
    status: ExitCode,
}

impl Run {
    fn all<S: Source>(
        &mut self,
        job: &impl Job,
        inputs: impl Iterator<Item = (String, io::Result<S>)>,
    ) -> io::Result<()> {
        let (opening, closing) = job.frame();
        self.out.write_all(opening.as_bytes())?;
        for (file, source) in inputs {
            let failure = match source {
                Ok(source) => self.file(job, &file, source)?,
                Err(error) => Some(error),
            };
            if let Some(error) = failure {
                let (fault, mut bytes) =
                    (Fault { line: None, message: error.to_string() }, Vec::new());
                job.unreadable(&fault, &file, &mut bytes)?;
                self.emit(&bytes, &[fault], &file)?;
            }
        }
        self.out.write_all(closing.as_bytes())?;
        self.out.flush()
    }

    /// Fails if the output does, and returns the input's failure.
    fn file(
        &mut self,
        job: &impl Job,
        file: &str,
        mut source: impl Source,
    ) -> io::Result<Option<io::Error>> {
        loop {
            let batch = match source.next_batch() {
                Ok(batch) if !batch.is_empty() => batch,
                end => return Ok(end.err()),
            };
            let answer = |records: &[Record]| {
                let mut bytes = Vec::new();
                let faults = records
                    .iter()
                    .filter_map(|record| job.answer(record, file, &mut bytes).transpose())
                    .collect::<io::Result<Vec<_>>>()?;
                Ok((bytes, faults))
            };
            let share = batch.len().div_ceil(4 * rayon::current_num_threads()).min(SHARE);
            for (bytes, faults) in
                batch.par_chunks(share).map(answer).collect::<io::Result<Vec<_>>>()?
            {
                self.emit(&bytes, &faults, file)?;
            }
            self.out.flush()?;
            self.progress.inc(batch.iter().map(|record| record.bytes.len() as u64).sum());
        }
    }

    fn emit(&mut self, bytes: &[u8], faults: &[Fault], file: &str) -> io::Result<()> {
        for fault in faults {
            self.progress.suspend(|| crate::complain(fault.in_file(file)));
            self.status = ExitCode::FAILURE;
        }
        self.out.write_all(bytes)
    }
}
