//! Reads a file of answers case by case, and checks its labels.
//!
//! The file is some program's output, so any bytes may come, and without end. Only one answer is in
//! memory at a time, and reading stops at one that is far too long.

use std::io::{self, BufRead, BufReader};
use std::mem::take;

use crate::batch::{Count, Label};
use crate::formats::{Comparing, Format};
use crate::problems::mistakes::{Blame, Name};
use crate::problems::{Case, Source};
use crate::text::{Decoded, decoded, quote};

const FROM_ZERO: Name = Name { id: "counts-from-zero", title: "cases counted from 0" };
const NO_COLON: Name = Name { id: "missing-colon", title: "a missing colon" };
const OTHER_LABEL: Name = Name { id: "other-label", title: "another judge's label" };

/// A longer token is no label.
const LONGEST_LABEL: usize = 64;
/// An answer may have this many bytes, and a [`LONGEST_TILE`] more for each cell of its board. It
/// is this large because POJ allows a path of any length.
const LONGEST_ANSWER: usize = 32 << 20;
const LONGEST_TILE: usize = "-9223372036854775808 ".len();

pub struct AnswerFile<'a> {
    source: BufReader<Decoded<Source<'a>>>,
    format: &'static Format,
    line: u64,
    /// The white space since the last token: its line ends, and the blanks after the last of them.
    line_ends: u64,
    blanks: u64,
    /// The first token of the next label, which had to be read to see that an answer was over.
    next_label: Vec<u8>,
    /// After a bad label or an endless answer, there is no telling where the next case starts.
    is_lost: bool,
    /// The mistake that a bad label has shown.
    pub label_mistake: Option<Blame>,
    /// The first white space so far that a [strict](Comparing::Strict) judge refuses.
    pub spacing_fault: Option<String>,
}

pub enum Entry {
    /// The answer's tokens, with single spaces between them.
    Answer(Vec<u8>),
    /// The file has ended. That is no fault, because the right answer is an empty line.
    LeftOut,
    /// The reason, in words that go on from "case N".
    Unreadable(String),
}

/// This is C's `isspace`, which other judges use. Rust's own test leaves out the vertical tab.
pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'a> AnswerFile<'a> {
    pub fn new(source: Source<'a>, format: &'static Format) -> Self {
        Self {
            source: BufReader::with_capacity(1 << 16, decoded(source)),
            format,
            line: 1,
            // The start of the file counts as the end of a line.
            line_ends: 1,
            blanks: 0,
            next_label: Vec::new(),
            is_lost: false,
            label_mistake: None,
            spacing_fault: None,
        }
    }

    /// Reads the answer to `case`, which has this `number`.
    pub fn entry(&mut self, number: u64, case: &dyn Case) -> io::Result<Entry> {
        if self.is_lost {
            return Ok(Entry::Unreadable(": not read".to_owned()));
        }
        if self.next_label.is_empty() && !self.skip_spaces()? {
            if case.has_empty_answer() {
                return Ok(Entry::LeftOut);
            }
            return Ok(Entry::Unreadable(": missing, since the answers end before it".to_owned()));
        }
        let [width, height] = case.sides();
        let limit = LONGEST_ANSWER + width * height * LONGEST_TILE;
        let framing = self.format.framing;
        // Without labels, answer i is line i. With blank lines between the answers, it is line 2i -
        // 1.
        let answer = match (framing.label, framing.count) {
            (Label::Absent, Count::One) => self.read_answer(u64::MAX, None, limit)?,
            (Label::Absent, _) => self.read_answer(number, None, limit)?,
            (Label::BlankLineBetween, _) if self.line < 2 * number - 1 => {
                let found = quote(&self.read_tokens(1)?);
                return Ok(self.give_up(format!(": expected a blank line, found {found}")));
            }
            (Label::BlankLineBetween, _) => self.read_answer(2 * number - 1, None, limit)?,
            (label, _) => {
                if let Some(fault) = self.read_label(number)? {
                    return Ok(self.give_up(fault));
                }
                let label_start = if label == Label::Number { "#" } else { "case" };
                self.read_answer(u64::MAX, Some(label_start), limit)?
            }
        };
        if let Some(fault) = nul_fault(&answer) {
            return Ok(self.give_up(fault));
        }
        if answer.len() > limit {
            return Ok(self.give_up(format!(": the answer {} is far too long", quote(&answer))));
        }
        Ok(Entry::Answer(answer))
    }

    /// The start of whatever follows the last answer.
    pub fn surplus(&mut self) -> io::Result<Option<String>> {
        let words = self.read_tokens(2)?;
        Ok((!words.is_empty()).then(|| quote(&words)))
    }

    fn give_up(&mut self, reason: String) -> Entry {
        self.is_lost = true;
        Entry::Unreadable(reason)
    }

    /// Reads the label of case `number`, and returns what is wrong with it.
    fn read_label(&mut self, number: u64) -> io::Result<Option<String>> {
        let label = self.format.framing.label.text(number);
        let expected = label.trim_end();
        let found = self.read_tokens(expected.split(' ').count())?;
        let is_right = match self.format.comparing {
            Comparing::Tokens => found.eq_ignore_ascii_case(expected.as_bytes()),
            Comparing::Strict => found == expected.as_bytes(),
        };
        if is_right {
            return Ok(None);
        }
        self.label_mistake = label_mistake(self.format.framing.label, &found, number);
        let fault = format!(": expected `{expected}`, found {}", quote(&found));
        Ok(nul_fault(&found).or(Some(fault)))
    }

    /// Reads `count` short tokens, or as many as are left.
    fn read_tokens(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut text = take(&mut self.next_label);
        let read_already = usize::from(!text.is_empty());
        for _ in read_already..count {
            if self.skip_spaces()? {
                self.append_token(&mut text, LONGEST_LABEL)?;
            }
        }
        Ok(text)
    }

    /// Reads tokens up to the end of `last_line`, or up to one that begins with `label_start` in any
    /// letter case. It stops early once it has over `limit` bytes.
    fn read_answer(
        &mut self,
        last_line: u64,
        label_start: Option<&str>,
        limit: usize,
    ) -> io::Result<Vec<u8>> {
        let mut answer = Vec::new();
        while answer.len() <= limit && self.skip_spaces()? && self.line <= last_line {
            let start = self.append_token(&mut answer, limit + LONGEST_LABEL)?;
            if let Some(word) = label_start
                && let Some(found) = answer.get(start..start + word.len())
                && found.eq_ignore_ascii_case(word.as_bytes())
            {
                self.next_label = answer.split_off(start);
                answer.pop();
                break;
            }
        }
        Ok(answer)
    }

    /// Moves to the next token, and returns whether there is one.
    fn skip_spaces(&mut self) -> io::Result<bool> {
        while let Some(byte) = self.source.fill_buf()?.first() {
            if *byte == b'\n' {
                self.line += 1;
                self.line_ends += 1;
                self.blanks = 0;
            } else if is_space(byte) {
                self.blanks += 1;
            } else {
                return Ok(true);
            }
            self.source.consume(1);
        }
        Ok(false)
    }

    /// Adds the next token to `text`, after a space, and returns where it starts there. The token is
    /// cut short once `text` has over `limit` bytes.
    fn append_token(&mut self, text: &mut Vec<u8>, limit: usize) -> io::Result<usize> {
        self.check_spacing();
        if !text.is_empty() {
            text.push(b' ');
        }
        let start = text.len();
        while text.len() <= limit
            && let Some(byte) = self.source.fill_buf()?.first()
            && !is_space(byte)
        {
            text.push(*byte);
            self.source.consume(1);
        }
        Ok(start)
    }

    /// Looks at the white space before a token.
    fn check_spacing(&mut self) {
        let spacing = (take(&mut self.line_ends), take(&mut self.blanks));
        if self.format.comparing == Comparing::Tokens || self.spacing_fault.is_some() {
            return;
        }
        let fault = match spacing {
            (2.., _) => "has a blank line above it",
            (1, 1..) => "starts with a blank",
            (0, 2..) => "has two blanks in a row",
            _ => return,
        };
        let (line, judge) = (self.line, self.format.rules.judge);
        self.spacing_fault = Some(format!("line {line} {fault}, which {judge} refuses"));
    }
}

/// Explains NUL bytes in `text`, if it has any, since an editor would not show them.
fn nul_fault(text: &[u8]) -> Option<String> {
    let causes = "as UTF-16 with no byte order mark does, or a string that is printed past its end";
    text.contains(&0).then(|| format!(": {} has NUL bytes, {causes}", quote(text)))
}

fn label_mistake(style: Label, found: &[u8], number: u64) -> Option<Blame> {
    let found = String::from_utf8_lossy(found).to_lowercase();
    let (name, detail) = match (number, found.as_str()) {
        (1, "#0" | "case #0:") => (FROM_ZERO, "the first is 1"),
        (1, "case #0") => (FROM_ZERO, "the first is 1, and a colon goes right after it"),
        (1, "case") if style == Label::Number => {
            (OTHER_LABEL, "`Case #1:` is the label of Kick Start's Super 2048")
        }
        (1, _) if style == Label::AboveAnswer && found.split(' ').next() == Some("#1") => {
            (OTHER_LABEL, "`#1` is the label of SWEA 6109")
        }
        _ if found == format!("case #{number}") => (NO_COLON, "it goes right after the number"),
        _ => return None,
    };
    Some(Blame { name, detail: detail.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::testing::named;

    #[test]
    fn a_strict_judge_allows_extra_blanks_only_at_the_ends_of_lines() {
        let case = named("boj-12209").read_cases(b"1\n1 up\n2\n").unwrap().remove(0);
        let fault = |output: &str| {
            let mut file =
                AnswerFile::new(Box::new(output.as_bytes()), crate::formats::named("boj-12209"));
            assert!(
                matches!(file.entry(1, &*case).unwrap(), Entry::Answer(tokens) if tokens == b"4 0")
            );
            Some(file.spacing_fault?.strip_suffix(", which Baekjoon refuses").unwrap().to_owned())
        };
        assert_eq!(fault("Case #1: \r\n4 0 \n\n"), None);
        assert_eq!(fault("Case #1: 4 0"), None);
        assert_eq!(fault("Case #1:\n4  0").unwrap(), "line 2 has two blanks in a row");
        assert_eq!(fault("Case #1:\n 4 0").unwrap(), "line 2 starts with a blank");
        assert_eq!(fault("\nCase #1: 4 0").unwrap(), "line 2 has a blank line above it");
    }
}
