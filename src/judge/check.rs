//! Judges an output against an input, case by case, and explains the first fault.

use std::io::Read;

use anyhow::{Context, Result, bail};

use super::sheet::Sheet;
use super::suspects::Suspects;
use super::{Fault, Judged};
use crate::batch::{Cases, counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    WrongAnswer,
    Malformed,
}

#[derive(Debug)]
pub struct Verdict {
    pub outcome: Outcome,
    /// The number of the first case that is not right.
    pub case: Option<u64>,
    pub report: String,
}

/// An error is a fault of the input or of the `jury`'s answers, or a failed read.
pub fn check<J: Judged>(
    judge: &J,
    cases: Cases<impl Read>,
    output: impl Read,
    jury: Option<impl Read>,
) -> Result<Verdict> {
    let mut suspects = Suspects::new(J::mistakes());
    let mut verdict = examine(judge, cases, output, jury, &mut suspects)?;
    if verdict.outcome == Outcome::WrongAnswer {
        verdict.report += &suspects.blame(&suspects.fitting());
    }
    Ok(verdict)
}

/// [`check`], but it only gathers evidence about the `suspects`, and names none.
pub(super) fn examine<J: Judged>(
    judge: &J,
    mut cases: Cases<impl Read>,
    output: impl Read,
    jury: Option<impl Read>,
    suspects: &mut Suspects<J::Case>,
) -> Result<Verdict> {
    let total = cases.total();
    let mut output = Sheet::new(output, total).context("cannot read OUTPUT")?;
    let mut jury =
        jury.map(|jury| Sheet::new(jury, total)).transpose().context("cannot read ANSWER")?;
    let (mut wrong, mut malformed) = (Tally::default(), Tally::default());
    suspects.next_output();

    while let Some(case) = cases.next(J::read).context("INPUT")? {
        let (number, limit) = (cases.done(), J::longest_answer(&case));
        let official = match &mut jury {
            Some(jury) => {
                Some(jury.answer(number, limit)?.or_else(|text| blame_jury(number, &text))?)
            }
            None => None,
        };
        let given = output.answer(number, limit).context("cannot read OUTPUT")?;
        // Solving may be slow, and an answer that cannot be read needs none.
        let is_needed = given.is_ok() || official.is_some();
        let expected =
            if is_needed { judge.answer(&case, official.as_deref()) } else { String::new() };
        let find_fault = |answer: &[u8]| {
            let is_same = answer.eq_ignore_ascii_case(expected.as_bytes());
            if is_same { None } else { J::compare(&case, &expected, answer) }
        };
        if let Some(Fault::Wrong(text) | Fault::Malformed(text) | Fault::BeatsJury(text)) =
            official.as_deref().and_then(find_fault)
        {
            return blame_jury(number, &text);
        }
        match given.map(|given| (find_fault(&given), given)) {
            Ok((None, given)) => suspects.weigh(&case, &given, true),
            Ok((Some(Fault::Wrong(text)), given)) => {
                suspects.weigh(&case, &given, false);
                wrong.add(number, text);
            }
            Ok((Some(Fault::Malformed(text)), _)) | Err(text) => malformed.add(number, text),
            Ok((Some(Fault::BeatsJury(text)), _)) => return blame_jury(number, &text),
        }
    }
    if let Some(surplus) = jury.as_mut().map(Sheet::surplus).transpose()?.flatten() {
        bail!("ANSWER: {surplus}");
    }
    if let Some(verdict) = explain(&wrong, &malformed, total) {
        return Ok(verdict);
    }
    let (outcome, report) = match output.surplus().context("cannot read OUTPUT")? {
        Some(surplus) => (Outcome::Malformed, format!("malformed output: {surplus}")),
        None => (Outcome::Accepted, format!("accepted: {}", counted(total, "case"))),
    };
    Ok(Verdict { outcome, case: None, report })
}

/// The cases with one kind of fault.
#[derive(Default)]
struct Tally {
    count: u64,
    first: Option<(u64, String)>,
}

impl Tally {
    fn add(&mut self, number: u64, text: String) {
        self.count += 1;
        self.first.get_or_insert_with(|| (number, format!("case {number}{text}")));
    }
}

fn blame_jury<T>(number: u64, text: &str) -> Result<T> {
    bail!("ANSWER is not right: case {number}{text}")
}

/// The earliest fault decides the outcome.
fn explain(wrong: &Tally, malformed: &Tally, total: u64) -> Option<Verdict> {
    let first = wrong.first.iter().chain(&malformed.first).min()?;
    let (case, text) = (Some(first.0), &first.1);
    if malformed.first.as_ref() == Some(first) {
        return Some(Verdict {
            outcome: Outcome::Malformed,
            case,
            report: format!("malformed output: {text}"),
        });
    }
    let verb = if wrong.count == 1 { "is" } else { "are" };
    let mut report =
        format!("wrong answer: {} of {} {verb} wrong", wrong.count, counted(total, "case"));
    if let Some((_, text)) = &malformed.first {
        report += &format!(
            "\n{} more cannot be read, the first being {}",
            malformed.count,
            text.lines().next()?
        );
    }
    Some(Verdict { outcome: Outcome::WrongAnswer, case, report: format!("{report}\n\n{text}") })
}
