//! Tells which `--problem` a refused file is for, by giving its start to each problem's own reader.

use std::io::{self, Read};

use anyhow::anyhow;

use crate::formats::{FORMATS, Format};
use crate::problems::{self, Settings};
use crate::text::{Error, ErrorKind};

/// How much of a file's start is kept.
const KEPT: usize = 16 << 10;

/// A file fits a problem if this many of its cases are good, even if a later one is bad.
const CONVINCING: u64 = 3;

/// Passes a source through, and keeps its start, since a pipe cannot be read again.
pub struct Recording<R> {
    source: R,
    pub start: Vec<u8>,
}

impl<R> Recording<R> {
    pub fn new(source: R) -> Self {
        Self { source, start: Vec::new() }
    }
}

impl<R: Read> Read for Recording<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.start.extend_from_slice(&buffer[..count.min(KEPT - self.start.len())]);
        Ok(count)
    }
}

/// Adds to `error` the first problem that the file fits, unless it fits the one that was `tried`.
pub fn explain(error: anyhow::Error, tried: &'static Format, start: &[u8]) -> anyhow::Error {
    if error.downcast_ref().map(Error::kind) == Some(ErrorKind::InvalidInput)
        && !fits(tried, start)
        && let Some(other) = FORMATS.iter().find(|format| fits(format, start))
    {
        return anyhow!("{error:#}; this looks like a file for `--problem {}`", other.name);
    }
    error
}

fn fits(format: &'static Format, mut start: &[u8]) -> bool {
    let is_cut = start.len() == KEPT;
    if is_cut && let Some(last_line_end) = memchr::memrchr2(b'\n', b'\r', start) {
        start = &start[..last_line_end];
    }
    match problems::of(format, Settings::default()).read_cases(start) {
        Ok(cases) => !cases.is_empty(),
        Err(error) if error.is_early_end() => is_cut || error.case() > Some(1),
        Err(error) => error.case() > Some(CONVINCING),
    }
}
