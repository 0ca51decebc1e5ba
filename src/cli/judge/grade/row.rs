//! A student's row in the table, in JSON and in CSV.

use std::ffi::OsStr;

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::cli::judge::stress::Summary;
use crate::judge::class::{Marks, Student};
use crate::judge::stress::Finding;
use crate::text::escape;

/// Excel reads a CSV file as UTF-8 only if it starts with a byte order mark. The count of tests has
/// two columns, since a spreadsheet takes `3/10` for a date.
const CSV_HEADER: &str = "\u{feff}file,verdict,tests_passed,tests_total,time_seconds,\
    memory_megabytes,warnings,mistake_or_fact,student,student_id,score,failed_tests,notes\r\n";
const TABLE_HEADER: [&str; 7] =
    ["student", "verdict", "tests", "score", "time", "memory", "file, and likely mistake or fact"];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Table,
    Json,
    Csv,
}

pub struct Rows {
    format: Format,
    /// The number of the teacher's tests, if there are any.
    tests_total: Option<usize>,
    /// The width of the table's first column, in the terminal's cells.
    name_width: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    file: String,
    #[serde(flatten)]
    summary: Summary<'a>,
    tests_passed: Option<usize>,
    tests_total: Option<usize>,
    student: &'a str,
    student_id: &'a str,
    score: Option<f64>,
    failed_tests: Option<&'a [String]>,
    notes: &'a [String],
}

impl Rows {
    pub fn new(format: Format, students: &[Student], tests_total: Option<usize>) -> Self {
        let widths = students.iter().map(|student| shown(&student.name).width());
        Self { format, tests_total, name_width: widths.fold("student".len(), usize::max) }
    }

    /// The header has its line end, as a row does.
    pub fn header(&self) -> Vec<u8> {
        match self.format {
            Format::Table => self.table_line(TABLE_HEADER.map(String::from)),
            Format::Json => Vec::new(),
            Format::Csv => CSV_HEADER.into(),
        }
    }

    pub fn row(&self, student: &Student, marks: &Marks) -> Result<Vec<u8>> {
        let Marks { path, finding, credit, notes, .. } = marks;
        let row = Row {
            file: path.display().to_string(),
            summary: finding.into(),
            tests_passed: credit.as_ref().map(|credit| credit.passed),
            tests_total: self.tests_total,
            student: &student.name,
            student_id: &student.id,
            score: marks.score(),
            failed_tests: credit.as_ref().map(|credit| &*credit.failed),
            notes,
        };
        let seconds = finding.usage.map(|usage| format!("{:.2}", usage.seconds()));
        let megabytes = finding.usage.map(|usage| usage.megabytes());
        let warnings: Vec<_> = finding.warnings.iter().map(|warning| warning.name).collect();
        let (verdict, mut remarks) = (finding.verdict.name().into(), remarks(finding));
        Ok(match self.format {
            Format::Json => (serde_json::to_string(&row)? + "\n").into(),
            Format::Table => {
                if !warnings.is_empty() {
                    remarks.push(format!("warning: {}", warnings.join(", ")));
                }
                remarks.extend_from_slice(notes);
                self.table_line([
                    shown(row.student),
                    verdict,
                    or_dash(row.tests_passed, &format!("/{}", or_empty(row.tests_total))),
                    or_dash(row.score.map(|score| format!("{score:.2}")), ""),
                    or_dash(seconds, " s"),
                    or_dash(megabytes, " MB"),
                    format!("{}  {}", shown(path), remarks.join("; ")),
                ])
            }
            Format::Csv => csv_line([
                shown(path),
                verdict,
                or_empty(row.tests_passed),
                or_empty(row.tests_total),
                or_empty(seconds),
                or_empty(megabytes),
                warnings.join(" "),
                remarks.join("; "),
                shown(row.student),
                shown(row.student_id),
                or_empty(row.score),
                row.failed_tests.unwrap_or_default().join(", "),
                notes.join("; "),
            ])?,
        })
    }

    fn table_line(&self, cells: [String; 7]) -> Vec<u8> {
        let [name, verdict, tests, score, time, memory, rest] = cells;
        // `format!` pads by characters, and a Korean one takes two cells.
        let padding = " ".repeat(self.name_width - name.width());
        let credit = or_empty(self.tests_total.map(|_| format!("  {tests:>7}  {score:>6}")));
        let rest = rest.trim_end();
        format!("{name}{padding}  {verdict:13}{credit}  {time:>7}  {memory:>8}  {rest}\n").into()
    }
}

fn or_dash(value: Option<impl ToString>, unit: &str) -> String {
    value.map_or("-".into(), |value| value.to_string() + unit)
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn csv_line(cells: [String; 13]) -> Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    writer.write_record(cells.map(|cell| as_text(&cell)))?;
    Ok(writer.into_inner()?)
}

/// A cell that no spreadsheet takes for a formula: an apostrophe goes before a sign that would start
/// one. Where Excel's separator is the semicolon, a cell starts after that too.
fn as_text(cell: &str) -> String {
    let mut text = String::new();
    for piece in cell.split_inclusive(';') {
        let start = piece.trim_start_matches([' ', '"']);
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            text.push('\'');
        }
        text += piece;
    }
    text
}

/// A name or a path with its control codes spelled out. Unlike [`escape`], this keeps what people's
/// names hold: accents and vowel signs that combine with a letter, and the wide space of Japanese.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        for letter in chunk.valid().chars() {
            // `escape_debug` leaves a visible character as it is. It would spell out an accent at
            // the start of a text, so an `a` is put in front.
            let is_visible = format!("a{letter}").escape_debug().count() == 2;
            if is_visible || letter == '\u{3000}' {
                text.push(letter);
            } else {
                text += &escape(letter.to_string().as_bytes());
            }
        }
        text += &escape(chunk.invalid());
    }
    text
}

/// The mistake, or else the facts, or else what went wrong, and then the advice for the teacher.
fn remarks(finding: &Finding) -> Vec<String> {
    let mut remarks = match &finding.mistake {
        Some(blame) => vec![blame.name.title.into()],
        None => finding.facts.clone(),
    };
    if remarks.is_empty() {
        remarks.extend(finding.explanation.lines().next().map(String::from));
    }
    remarks.extend(finding.advice.lines().next().map(String::from));
    remarks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula() {
        assert_eq!(as_text("학생, \"A\""), "학생, \"A\"");
        assert_eq!(as_text("=1+1"), "'=1+1");
        assert_eq!(as_text(" @A1;-2;a-b"), "' @A1;'-2;a-b");
    }

    #[test]
    fn names_keep_their_marks_and_lose_their_control_codes() {
        for name in ["Jose\u{301}", "प्रिया", "山田\u{3000}太郎", "O'Neil"] {
            assert_eq!(shown(name), name);
        }
        assert_eq!(shown("a\n\u{1b}[2J\u{202e}"), "a\\n\\u{1b}[2J\\u{202e}");
    }
}
