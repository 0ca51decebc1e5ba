//! Judges an output against an input, case by case, and explains the first fault.

use std::fmt;
use std::io::{self, Read};

use anyhow::{Context, Result, bail};

use super::replies::Replies;
use super::{Fault, Judged, Mistake};
use crate::batch::{Cases, counted, quote};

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
    report: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

/// An error is a fault of `input` or of the `jury`'s answers, or a failed read.
pub fn check<J: Judged>(
    judge: &J,
    mut cases: Cases<impl Read>,
    output: impl Read,
    jury: Option<impl Read>,
) -> Result<Verdict> {
    let total = cases.total();
    let mut output = Sheet::new(output, total).context("cannot read OUTPUT")?;
    let mut jury =
        jury.map(|jury| Sheet::new(jury, total)).transpose().context("cannot read ANSWER")?;
    let mut suspects = J::mistakes();
    let mut first: Option<(u64, Fault)> = None;
    let mut wrong: u64 = 0;

    while let Some(case) = cases.next(J::read).context("INPUT")? {
        let (number, limit) = (cases.done(), J::longest_answer(&case));
        let official = match &mut jury {
            Some(jury) => {
                Some(jury.answer(number, limit)?.or_else(|fault| blame_jury(number, fault))?)
            }
            None => None,
        };
        let given = output.answer(number, limit).context("cannot read OUTPUT")?;
        // Solving may be slow, and an answer that cannot be read needs none.
        let expected = if given.is_ok() || official.is_some() {
            judge.answer(&case, official.as_deref())
        } else {
            String::new()
        };
        let find_fault = |answer: &[u8]| {
            let is_same = answer.eq_ignore_ascii_case(expected.as_bytes());
            if is_same { None } else { J::compare(&case, &expected, answer) }
        };
        if let Some(fault) = official.as_deref().and_then(find_fault) {
            return blame_jury(number, fault);
        }
        suspects
            .retain(|mistake| given.as_ref().is_ok_and(|given| explains(mistake, &case, given)));
        match given.map_or_else(Some, |given| find_fault(&given)) {
            Some(fault @ Fault::BeatsJury(_)) => return blame_jury(number, fault),
            Some(fault) => {
                wrong += 1;
                first.get_or_insert((number, fault));
            }
            None => {}
        }
    }
    if let Some(surplus) = jury.as_mut().map(Sheet::surplus).transpose()?.flatten() {
        bail!("ANSWER: {surplus}");
    }
    Ok(match first {
        Some((number, fault)) => explain(number, fault, wrong, total, &suspects),
        None => match output.surplus().context("cannot read OUTPUT")? {
            Some(surplus) => Verdict {
                outcome: Outcome::Malformed,
                case: None,
                report: format!("malformed output: {surplus}"),
            },
            None => Verdict {
                outcome: Outcome::Accepted,
                case: None,
                report: format!("accepted: {}", counted(total, "case")),
            },
        },
    })
}

fn explains<Case>(mistake: &Mistake<Case>, case: &Case, given: &[u8]) -> bool {
    (mistake.answer)(case).is_some_and(|answer| given.eq_ignore_ascii_case(answer.as_bytes()))
}

fn blame_jury<T>(number: u64, fault: Fault) -> Result<T> {
    let (Fault::Wrong(text) | Fault::Malformed(text) | Fault::BeatsJury(text)) = fault;
    bail!("ANSWER is not right: case {number}{text}")
}

/// `suspects` are the mistakes that reproduce every answer, right or wrong.
fn explain<Case>(
    number: u64,
    fault: Fault,
    wrong: u64,
    total: u64,
    suspects: &[Mistake<Case>],
) -> Verdict {
    let (outcome, mut report) = match fault {
        Fault::Malformed(text) => {
            (Outcome::Malformed, format!("malformed output: case {number}{text}"))
        }
        Fault::Wrong(text) | Fault::BeatsJury(text) => {
            let (total, verb) = (counted(total, "case"), if wrong == 1 { "is" } else { "are" });
            (
                Outcome::WrongAnswer,
                format!("wrong answer: {wrong} of {total} {verb} wrong\n\ncase {number}{text}"),
            )
        }
    };
    for (index, variants) in suspects.chunk_by(|one, other| one.name == other.name).enumerate() {
        let lead = if index == 0 { "\n\nlikely mistake" } else { "\nor" };
        report += &format!("{lead}: {} ({})", variants[0].name, variants[0].detail);
    }
    Verdict { outcome, case: Some(number), report }
}

/// A file of answers.
struct Sheet<R> {
    replies: Replies<R>,
    total: u64,
    /// After a bad label or an endless answer, there is no telling where the next case starts.
    is_lost: bool,
}

impl<R: Read> Sheet<R> {
    fn new(source: R, total: u64) -> io::Result<Self> {
        Ok(Self { replies: Replies::new(source)?, total, is_lost: false })
    }

    fn answer(&mut self, number: u64, limit: usize) -> io::Result<Result<Vec<u8>, Fault>> {
        if std::mem::replace(&mut self.is_lost, true) {
            return Ok(Err(Fault::Malformed(": not read".to_owned())));
        }
        if let Some(fault) = label_fault(&self.replies.label()?, number, self.total) {
            return Ok(Err(Fault::Malformed(fault)));
        }
        let answer = self.replies.answer(limit)?;
        if answer.is_too_long {
            return Ok(Err(Fault::Malformed(format!(
                ": the answer {} is far too long",
                quote(&answer.text)
            ))));
        }
        self.is_lost = false;
        Ok(Ok(answer.text))
    }

    fn surplus(&mut self) -> io::Result<Option<String>> {
        let (label, total) = (self.replies.label()?, counted(self.total, "case"));
        Ok((!label.is_empty())
            .then(|| format!("the input has {total}, but the answers go on: {}", quote(&label))))
    }
}

fn label_fault(label: &[u8], number: u64, total: u64) -> Option<String> {
    let is = |text: String| label.eq_ignore_ascii_case(text.as_bytes());
    if is(format!("Case #{number}:")) {
        return None;
    }
    if label.is_empty() {
        return Some(format!(
            ": missing; the answers end after {} of {}",
            number - 1,
            counted(total, "case")
        ));
    }
    let from_zero = number == 1 && (is("Case #0:".to_owned()) || is("Case #0".to_owned()));
    let no_colon = is(format!("Case #{number}")) || from_zero && !label.ends_with(b":");
    let mistake = match (from_zero, no_colon) {
        (true, true) => "\n\nlikely mistake: cases counted from 0, and a missing colon",
        (true, false) => "\n\nlikely mistake: cases counted from 0 (the first is 1)",
        (false, true) => "\n\nlikely mistake: a missing colon (it goes right after the number)",
        (false, false) => "",
    };
    Some(format!(": expected `Case #{number}:`, found {}{mistake}", quote(label)))
}
