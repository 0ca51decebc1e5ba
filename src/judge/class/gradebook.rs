//! Fills the marks into the sheet that Moodle or Canvas gives out, and changes no other cell.
//!
//! Moodle's grading worksheet is in the site's language, so it is known by its shape: each row starts
//! with a word and the student's id, and the maximum stands to the right of the grade.
//!
//! ```text
//! Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,...
//! Participant 4711,Student A,Submitted,,10.00,Yes,...
//! ```
//!
//! Canvas's gradebook has a column for each assignment, and a row with their maximums.
//!
//! ```text
//! Student,ID,SIS Login ID,Section,Lab 3 (901),Current Score
//!     Points Possible,,,,10.00,(read only)
//! "A, Student",55,astudent,Section 1,,
//! ```

use anyhow::{Context, Result, bail, ensure};
use csv::{ByteRecord, ReaderBuilder, Terminator, WriterBuilder};

use super::exports::{Export, is_number};
use super::roster::Student;
use crate::text::{decode, escape, quote_path};

const UNKNOWN_LAYOUT: &str = "this is neither Moodle's grading worksheet, whose rows start like \
    `Participant 4711`, nor Canvas's gradebook, which has `ID` and `Points Possible`, as CSV";

pub struct Gradebook {
    /// The cells stay bytes, so that a sheet in a spreadsheet's own code page comes back as it was.
    rows: Vec<ByteRecord>,
    /// How the file was written, and its byte order mark if it had one.
    format: WriterBuilder,
    start: &'static str,
    people: Vec<Person>,
    /// The column that takes the marks, and its maximum as the sheet spells it.
    column: usize,
    maximum: String,
    /// Sentences that name the students who get no mark here, and say why.
    pub notes: Vec<String>,
}

/// A student's row in the sheet.
struct Person {
    row: usize,
    id: String,
    name: String,
    /// The index in the class of the submission whose mark goes into this row.
    submission: Option<usize>,
}

impl Gradebook {
    /// Reads the sheet and pairs its rows with the `students`. `column` is a header, if the teacher
    /// named one.
    pub fn read(bytes: &[u8], column: Option<&str>, students: &[Student]) -> Result<Self> {
        let text = decode(bytes);
        // The delimiter is the one that gives the first rows the most cells.
        let delimiter = b"\t;,".iter().copied().max_by_key(|&delimiter| {
            records(&text, delimiter).take(3).map(|row| row.len()).sum::<usize>()
        });
        let delimiter = delimiter.unwrap_or(b',');
        let mut format = WriterBuilder::new();
        format.delimiter(delimiter).flexible(true);
        if text.split(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r")) {
            format.terminator(Terminator::CRLF);
        }
        let rows: Vec<_> = records(&text, delimiter).collect();
        let (people, column, maximum) = find_layout(&rows, column)?;
        // Decoding changes the bytes only if they begin with a byte order mark, which is then kept.
        let start = if text == bytes { "" } else { "\u{feff}" };
        let mut book = Self { rows, format, start, people, column, maximum, notes: Vec::new() };
        book.pair(students)?;
        Ok(book)
    }

    fn pair(&mut self, students: &[Student]) -> Result<()> {
        let (mut absent, mut not_in_sheet, mut excused) = (Vec::new(), Vec::new(), Vec::new());
        for (submission, student) in students.iter().enumerate() {
            let owners = self.owners(student);
            if owners.is_empty() {
                not_in_sheet.push(describe(&student.name, &student.id));
            }
            for person in self.people.iter_mut().filter(|person| owners.contains(&person.row)) {
                let is_first = person.submission.replace(submission).is_none();
                ensure!(is_first, "two submissions have the id {}", quote_path(&person.id));
            }
        }
        ensure!(
            not_in_sheet.len() < students.len(),
            "no id in this sheet is that of a submission; the sheet and the submissions must be \
             exported from the same assignment"
        );
        for Person { row, id, name, submission } in &mut self.people {
            if submission.is_none() {
                absent.push(describe(name, id));
            } else if cell(&self.rows[*row], self.column).eq_ignore_ascii_case("EX") {
                excused.push(describe(name, id));
                *submission = None;
            }
        }
        for (names, heading) in [
            (absent, "in the gradebook, but with no submission"),
            (not_in_sheet, "with a submission, but not in the gradebook"),
            (excused, "excused in the gradebook, and left so"),
        ] {
            if !names.is_empty() {
                self.notes.push(format!("{heading}: {}", names.join("; ")));
            }
        }
        Ok(())
    }

    /// The rows of those who get the mark of the `student`'s submission.
    fn owners(&self, student: &Student) -> Vec<usize> {
        let (mut by_id, mut by_group, mut is_named_so) = (Vec::new(), Vec::new(), false);
        for Person { row, id, name, .. } in &self.people {
            if *id == student.id {
                by_id.push(*row);
                is_named_so |= *name == student.name;
            }
            let mut details = self.rows[*row].iter().take(self.column).skip(2);
            if details.any(|cell| cell.trim_ascii() == student.name.as_bytes()) {
                by_group.push(*row);
            }
        }
        // Moodle exports a group's work under the group's name and id, which may also be the id of
        // some participant. The sheet has the group's name in each member's row.
        let is_group =
            student.export == Some(Export::Moodle) && !is_named_so && !by_group.is_empty();
        if is_group { by_group } else { by_id }
    }

    /// The sheet with a mark for each of the students' `scores`, which are out of 100.
    pub fn filled(mut self, scores: &[Option<f64>]) -> Result<Vec<u8>> {
        let maximum = number(&self.maximum).unwrap_or_default();
        // The decimal mark follows the teacher's language.
        let decimal_mark = self.maximum.rmatches(['.', ',']).next().unwrap_or(".");
        for person in self.people {
            let Some(score) = person.submission.and_then(|index| scores[index]) else { continue };
            let mark =
                format!("{:.2}", (score * maximum).round() / 100.0).replace('.', decimal_mark);
            let mut cells: Vec<&[u8]> = self.rows[person.row].iter().collect();
            // A spreadsheet may drop the empty cells at the end of a row.
            cells.resize(cells.len().max(self.column + 1), b"");
            cells[self.column] = mark.as_bytes();
            self.rows[person.row] = cells.into();
        }
        let mut writer = self.format.from_writer(Vec::from(self.start));
        for row in &self.rows {
            writer.write_record(row)?;
        }
        Ok(writer.into_inner()?)
    }
}

fn describe(name: &str, id: &str) -> String {
    let text = if name == id { name.to_owned() } else { format!("{name} ({id})") };
    escape(text.as_bytes())
}

fn records(text: &[u8], delimiter: u8) -> impl Iterator<Item = ByteRecord> {
    let mut format = ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true);
    // `flatten` drops no error here: any bytes are valid, and reading from memory cannot fail.
    format.from_reader(text).into_byte_records().flatten()
}

/// A cell's text without the spaces around it. It is empty if there is no such cell.
fn cell(row: &ByteRecord, column: usize) -> String {
    String::from_utf8_lossy(row.get(column).unwrap_or_default()).trim().to_owned()
}

/// Finds the students, the column for their marks, and its maximum. `wanted` is the header that the
/// teacher named, if any.
fn find_layout(rows: &[ByteRecord], wanted: Option<&str>) -> Result<(Vec<Person>, usize, String)> {
    // A title above the header has only one cell.
    let top = rows.iter().position(|row| row.iter().filter(|it| !it.is_empty()).count() > 2);
    let top = top.context(UNKNOWN_LAYOUT)?;
    let headers: Vec<_> = (0..rows[top].len()).map(|column| cell(&rows[top], column)).collect();
    let mut columns: Vec<usize> = (0..headers.len()).collect();

    // Only Canvas has a row of maximums.
    if let Some(points) = rows.iter().find(|row| cell(row, 0).contains("Points Possible")) {
        let id_column = column_of(&headers, "ID").context(UNKNOWN_LAYOUT)?;
        let people = people_below(rows, top, id_column, true)?;
        columns.retain(|&column| number(&cell(points, column)).is_some());
        let column = choose(&headers, &columns, wanted)?;
        return Ok((people, column, checked_maximum(cell(points, column), &headers[column])?));
    }

    let people = people_below(rows, top, column_of(&headers, "Identifier").unwrap_or(0), false)?;
    let first = &rows[people[0].row];
    match column_of(&headers, "Grade") {
        Some(grade) => columns = vec![grade],
        None => columns.retain(|&column| {
            people.iter().all(|it| is_moodles_grade(&rows[it.row], first, column))
        }),
    }
    let column = choose(&headers, &columns, wanted)?;
    let maximum = cell(first, column_of(&headers, "Maximum Grade").unwrap_or(column + 1));
    Ok((people, column, checked_maximum(maximum, &headers[column])?))
}

fn column_of(headers: &[String], name: &str) -> Option<usize> {
    headers.iter().position(|header| header.eq_ignore_ascii_case(name))
}

/// The students in the rows below the `header`. There is at least one.
fn people_below(
    rows: &[ByteRecord],
    header: usize,
    id_column: usize,
    is_canvas: bool,
) -> Result<Vec<Person>> {
    let mut people = Vec::new();
    for (row, cells) in rows.iter().enumerate().skip(header + 1) {
        // Canvas's id stands alone, and Moodle's follows a word.
        let text = cell(cells, id_column);
        let (word, id) = text.split_at(text.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        if !id.is_empty() && word.is_empty() == is_canvas {
            let name = cell(cells, if is_canvas { 0 } else { 1 });
            people.push(Person { row, id: id.into(), name, submission: None });
        }
    }
    ensure!(!people.is_empty(), UNKNOWN_LAYOUT);
    Ok(people)
}

fn checked_maximum(maximum: String, header: &str) -> Result<String> {
    ensure!(
        number(&maximum) > Some(0.0),
        "the column {} has no maximum to scale the marks to",
        quote_path(header)
    );
    Ok(maximum)
}

/// Whether a student's `row` has a mark or nothing in `column`, and beside it the same number as the
/// `first` student's row has.
fn is_moodles_grade(row: &ByteRecord, first: &ByteRecord, column: usize) -> bool {
    let (mark, maximum) = (cell(row, column), cell(row, column + 1));
    (mark.is_empty() || number(&mark).is_some())
        && number(&maximum).is_some()
        && maximum == cell(first, column + 1)
}

/// The column that the teacher `wanted`, or else the only one of the `likely` columns.
fn choose(headers: &[String], likely: &[usize], wanted: Option<&str>) -> Result<usize> {
    let mut columns = likely.to_vec();
    if let Some(wanted) = wanted {
        columns =
            (0..headers.len()).filter(|&column| is_called(&headers[column], wanted)).collect();
    }
    if let [column] = columns[..] {
        return Ok(column);
    }
    ensure!(!likely.is_empty(), "no column has a number for its maximum, to scale the marks to");
    let names: Vec<_> = likely.iter().map(|&column| quote_path(&headers[column])).collect();
    bail!("say with `--column` which column takes the marks: {}", names.join(", "))
}

/// Canvas's `Lab 3 (901)` is also called `Lab 3` and `901`.
fn is_called(header: &str, name: &str) -> bool {
    let (header, name) = (header.to_lowercase(), name.trim().to_lowercase());
    let title_and_id = header.trim_end_matches(')').rsplit_once(" (");
    header == name
        || title_and_id.is_some_and(|(title, id)| is_number(id) && (title == name || id == name))
}

/// The last point or comma is the decimal mark, as it is for Canvas's own importer.
fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    let whole = whole.replace(['.', ','], "");
    if !is_number(&whole) || !is_number(fraction) {
        return None;
    }
    format!("{whole}.{fraction}").parse().ok()
}
