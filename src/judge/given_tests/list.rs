//! Reads a list of counterexamples: cases one after another, each perhaps with a title above it
//! and a [`Note`] below it. Each case becomes a test of its own.
//!
//! The file is cut at its notes, and the problem's own reader takes the text between them. A case
//! that is cut short therefore cannot borrow lines from the next.

use anyhow::{Context, Result, bail, ensure};

use crate::batch::Count;
use crate::judge::stress::Test;
use crate::problems::{AnyCase, Comparison, Problem, Reader, Source, tokens};
use crate::text::note::{Kind, Note};
use crate::text::{Input, Titles, counted, quote};

struct Entry {
    line: u64,
    case: AnyCase,
    answer: String,
    notes: Vec<Note>,
}

/// `name` is the file's, in backticks. `tell` hears of skipped titles.
pub fn read(
    problem: &dyn Problem,
    source: Source<'_>,
    name: &str,
    tell: fn(String),
) -> Result<Vec<Test>> {
    let (mut input, mut entries, mut titles) = (Input::new(source), Vec::new(), Vec::new());
    loop {
        let lines_above = input.lines_read();
        let (text, note) = read_up_to_note(&mut input)?;
        entries.extend(read_cases(problem, Box::new(&text[..]), lines_above, &mut titles, tell)?);
        let Some(note) = note else { break };
        let entry = entries.last_mut().with_context(|| {
            format!(
                "line {}: an answer belongs below its case, and none is above this one",
                note.line
            )
        })?;
        entry.add_note(note, &mut input)?;
    }
    ensure!(!entries.is_empty(), "the file holds no case");
    if let Some(first) = titles.first() {
        let count = counted(titles.len(), "line");
        tell(format!("skipped {count} of text in {name}, starting with {first}"));
    }
    entries.into_iter().map(|entry| entry.into_test(problem, name)).collect()
}

fn read_up_to_note(input: &mut Input<Source<'_>>) -> Result<(Vec<u8>, Option<Note>)> {
    let (mut text, mut number) = (Vec::new(), input.lines_read() + 1);
    while let Some(line) = input.next_line_or_part()? {
        ensure!(!line.is_binary() || line.is_blank(), line.unexpected("text", "binary data"));
        if let Some(note) = Note::parse(line) {
            return Ok((text, Some(note)));
        }
        // A very long line comes in parts, which have the same number.
        if line.number > number {
            text.push(b'\n');
        }
        text.extend(line.text);
        number = line.number;
    }
    Ok((text, None))
}

/// Reads the cases between two notes, and adds the lines that it skips to `skipped`.
fn read_cases(
    problem: &dyn Problem,
    source: Source<'_>,
    lines_above: u64,
    skipped: &mut Vec<String>,
    tell: fn(String),
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let read = match problem.reader() {
        Reader::OneByOne(read) => read,
        Reader::Puzzles(problem) => {
            let mut puzzles = problem.open(source, tell).into_list(lines_above);
            while let Some(task) = puzzles.next()? {
                entries.push(Entry::new(puzzles.line, problem.case(task))?);
            }
            return Ok(entries);
        }
    };
    let has_counts = problem.format().framing.count == Count::First;
    let (mut input, mut titles, mut count_line) = (Input::new(source), Titles::default(), None);
    input.add_lines(lines_above);
    // A lone number that begins no case may be meant as an answer.
    let hint = |line| format!("If line {line} is an answer, write `answer:` before it");
    while let Some(line) = input.next_line()? {
        let (number, is_number) = (line.number, line.is_one_number());
        if is_number && has_counts && count_line.is_none() {
            count_line = Some(number);
        } else if titles.skip(line, problem.opens_case(line)) {
            skipped.push(format!("line {number}: {line}"));
        } else {
            input.put_back();
            match read(&mut input) {
                Err(error) if is_number && !entries.is_empty() => {
                    bail!("{error}. {}", hint(number))
                }
                case => entries.push(Entry::new(number, case?)?),
            }
            (titles, count_line) = Default::default();
        }
    }
    if let Some(line) = count_line {
        bail!("line {line}: no case follows this number. {}", hint(line));
    }
    Ok(entries)
}

impl Entry {
    fn new(line: u64, case: AnyCase) -> Result<Self> {
        let answer = case.right_answer(None).map_err(|error| error.on_line(line))?;
        Ok(Self { line, case, answer, notes: Vec::new() })
    }

    /// A `note` that is shorter than the answer goes on in the lines below.
    fn add_note(&mut self, mut note: Note, input: &mut Input<Source<'_>>) -> Result<()> {
        let length = tokens(self.answer.as_bytes()).count();
        while note.words.len() < length
            && let Some(line) = input.next_line_or_part()?
        {
            if Note::parse(line).is_some() {
                input.put_back();
                break;
            }
            note.extend(line.text);
            if line.is_blank() && !note.words.is_empty() {
                break;
            }
        }
        self.notes.push(note);
        Ok(())
    }

    /// The test for this case, unless one of its notes is wrong.
    fn into_test(self, problem: &dyn Problem, name: &str) -> Result<Test> {
        let Self { line, case, answer, mut notes } = self;
        // Beside another note, an `output:` note tells what a wrong program printed.
        if notes.iter().any(|note| note.kind != Kind::Output) {
            notes.retain(|note| note.kind != Kind::Output);
        }
        for note in notes {
            let given = note.words.join(" ").into_bytes();
            ensure!(
                case.judge(&answer, &given) == Comparison::Right,
                "line {}: the note says {}, but the answer to the case on line {line} is {}",
                note.line,
                quote(&given),
                quote(answer.as_bytes())
            );
        }
        Ok(Test {
            name: format!("The case on line {line} of {name}"),
            label: format!("line {line}"),
            input: problem.input_of(&[case]),
            answer: Some(format!("{}{answer}\n", problem.format().framing.label.text(1)).into()),
        })
    }
}
