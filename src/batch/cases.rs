//! The frame around the cases: perhaps a title, then T, then T cases, then nothing.

use std::io::Read;

use super::{Error, Input, Line, Problem, Result};

/// A longer run of prose is some other kind of file.
pub const MAX_TITLE_LINES: usize = 5;

pub struct Cases<R> {
    pub input: Input<R>,
    total: u64,
    done: u64,
}

impl<R: Read> Cases<R> {
    /// Reads up to T. `note` hears of each title line that was skipped.
    pub fn open<P: Problem>(source: R, note: impl FnMut(String)) -> Result<Self> {
        const EXPECTED: &str = "the number of cases T alone on a line";
        let mut input = Input::new(source);
        let mut notes = Vec::new();
        // With no T below it, a title was no title, and is itself the first fault.
        let mut first_fault: Option<Error> = None;
        while let Some(line) = input.next_line()? {
            let (first, second) = (line.tokens().next().unwrap_or_default(), line.tokens().nth(1));
            if first.number().is_some() && second.is_none() {
                let total = line.number_in(first, "the number of cases T", 0..=u64::MAX)?;
                notes.into_iter().for_each(note);
                return Ok(Self { input, total, done: 0 });
            }
            if first.is("case") && second.is_some_and(|token| token.0.starts_with(b"#")) {
                let found = format_args!("{line}: this is an answer file, not an input");
                return Err(line.unexpected(EXPECTED, found));
            }
            if is_binary(line.text) {
                return Err(line.unexpected(EXPECTED, format_args!("binary data: {line}")));
            }
            if !is_title(line) {
                return Err(line.unexpected(EXPECTED, line));
            }
            first_fault.get_or_insert_with(|| line.unexpected(EXPECTED, line));
            if notes.len() == MAX_TITLE_LINES || P::opens_case(line) {
                break;
            }
            notes.push(skipped_title(line));
        }
        Err(first_fault.unwrap_or_else(|| Error::invalid("the input is empty")))
    }

    /// T.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// How many cases have been read.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// Reads the next case with `read`. After the last, checks that nothing follows.
    #[inline]
    pub fn next<T>(&mut self, read: impl FnOnce(&mut Input<R>) -> Result<T>) -> Result<Option<T>> {
        if self.done == self.total {
            let Some(line) = self.input.next_line()? else { return Ok(None) };
            return Err(line.error(format!("T is {}, but the input goes on: {line}", self.total)));
        }
        self.done += 1;
        read(&mut self.input).map(Some).map_err(|error| error.in_case(self.done, self.total))
    }
}

/// Whether `line` is words for people rather than data.
pub fn is_title(line: Line<'_>) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let is_rule = |text: &[u8]| text.iter().all(|byte| b"-=*#_~".contains(byte));
    !is_binary(line.text) && line.tokens().any(|word| word.0.iter().any(is_letter))
        || line.tokens().all(|word| is_rule(word.0))
}

pub fn skipped_title(line: Line<'_>) -> String {
    format!("skipped line {}, which looks like a title: {line}", line.number)
}

fn is_binary(text: &[u8]) -> bool {
    text.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}
