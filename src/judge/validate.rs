//! Validation for problem setters: the exact layout and the contest's limits, with no leniency.
//!
//! A file has the exact layout if it is just what the judge would write for its cases. So the
//! solver's own reader reads them, and each is written out again and compared with the file.

use std::io::Read;

use crate::batch::Count;
use crate::formats::Kind;
use crate::problems::{Case, Limits, Problem, tokens};
use crate::text::{Error, Line, Result, quote};

/// A file is held in memory. The largest that a contest allows has under 5 MiB.
const MAX_MIB: usize = 64;
const COUNT: &str = "the number of cases T";

/// Returns the number of cases, or the first violation.
pub fn validate(problem: &dyn Problem, source: impl Read, limits: &Limits) -> Result<u64> {
    let mut text = Vec::new();
    source.take((MAX_MIB << 20) as u64).read_to_end(&mut text).map_err(Error::read)?;
    if text.len() == MAX_MIB << 20 {
        return Err(Error::invalid(format!("the file reaches the limit of {MAX_MIB} MiB")));
    }
    // POJ's own sample of a puzzle on one line has more spaces than it needs.
    let allows_spare_spaces =
        matches!(problem.format().kind, Kind::Puzzle(puzzle) if puzzle.layout.is_one_line());
    let characters =
        lines_of(&text).try_for_each(|line| check_characters(line, allows_spare_spaces));
    // If both checks fail, the fault on the earlier line is told.
    match (characters, check_cases(problem, &text, limits)) {
        (Err(late), Err(early)) if early.line().is_some() && early.line() < late.line() => {
            Err(early)
        }
        (characters, count) => characters.and(count),
    }
}

fn check_cases(problem: &dyn Problem, text: &[u8], limits: &Limits) -> Result<u64> {
    let (mut lines, mut total) = (lines_of(text), None);
    if problem.format().framing.count == Count::First
        && let Some(line) = lines.next()
    {
        let [count] = without_end(line).fields(COUNT)?;
        let count = line.number_in(count, COUNT, 1..=limits.most_cases)?;
        check_line(line, &count.to_string())?;
        total = Some(count);
    }
    let mut done = 0;
    for case in problem.cases_of(text, drop)?.take(limits.most_cases as usize) {
        done += 1;
        check_case(&*case?, &mut lines, limits).map_err(|error| error.in_case(done, total))?;
    }
    if let Some(line) = lines.next() {
        return Err(line.unexpected("the end of the file", quote(line.text)));
    }
    // The puzzles' reader may have taken the count for the side of a lone board.
    if total.is_some_and(|total| total != done) {
        return Err(Error::invalid(format!("expected {COUNT}, which is {done}")).on_line(1));
    }
    Ok(done)
}

/// Each line has its line end.
fn lines_of(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    (1..).zip(lines).map(|(number, text)| Line::new(number, text))
}

fn without_end(line: Line<'_>) -> Line<'_> {
    Line::new(line.number, line.text.trim_ascii_end())
}

/// A line is words and numbers with single spaces, and ends in LF.
fn check_characters(line: Line<'_>, allows_spare_spaces: bool) -> Result<()> {
    for at in 0..line.text.len() {
        let fault = match line.text[at..] {
            [b' ', _, ..] if allows_spare_spaces => continue,
            [b' ', ..] if at == 0 => "a space at the start of the line",
            [b' ', b'\n' | b'\r', ..] => "a space at the end of the line",
            [b' ', b' ', ..] => "more than one space",
            [b'\t', ..] => "a tab",
            [b'\r', ..] => "a carriage return; lines end in LF alone",
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a byte order mark",
            [b'\n'] => continue,
            [_] => "the last line does not end in a newline",
            [byte, ..] if byte.is_ascii_alphanumeric() || b" +-.".contains(&byte) => continue,
            _ => &format!("a stray character at the start of {}", quote(&line.text[at..])),
        };
        return Err(line.error(format!("column {}: {fault}", at + 1)));
    }
    Ok(())
}

/// Takes the lines of `case` from the file's `lines`. A broken limit is told on the first of them.
fn check_case<'a>(
    case: &dyn Case,
    lines: impl Iterator<Item = Line<'a>>,
    limits: &Limits,
) -> Result<()> {
    let (text, mut lines) = (case.text(), lines.peekable());
    let first = lines.peek().map_or(0, |line| line.number);
    for expected in text.lines() {
        check_line(lines.next().ok_or_else(|| Error::early_end("inside a case"))?, expected)?;
    }
    let (least, most) = limits.sizes.clone().into_inner();
    let fault = match case.sides().iter().find(|side| !limits.sizes.contains(side)) {
        Some(side) => Some(format!("expected a side from {least} to {most}, found {side}")),
        None => case.broken_limit(limits),
    };
    fault.map_or(Ok(()), |fault| Err(Error::invalid(fault).on_line(first)))
}

fn check_line(line: Line<'_>, expected: &str) -> Result<()> {
    let texts = [expected.as_bytes(), without_end(line).text];
    if tokens(texts[0]).eq(tokens(texts[1])) {
        return Ok(());
    }
    let [expected, found] =
        texts.map(|text| if text.is_empty() { "a blank line".to_owned() } else { quote(text) });
    Err(line.unexpected(expected, found))
}
