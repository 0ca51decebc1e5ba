//! Judges an output against an input, case by case, and explains the first fault.

mod answer_file;
pub mod kattis;

use anyhow::{Context, Result, anyhow, bail};

use super::Verdict;
use crate::problems::mistakes::{Blame, Suspects};
use crate::problems::{Case, CaseStream, Comparison, Observation, Problem, Source};
use crate::text::counted;
use answer_file::{AnswerFile, Entry};

const CANNOT_TELL: &str =
    "This output is too little to tell which rule went wrong. `judge stress` can find out.";

/// The right answers above the first wrong one are kept in at most this much memory.
const MOST_KEPT_BYTES: usize = 16 << 20;
/// About how much a kept case takes, besides its answer.
const BYTES_A_CASE: usize = 1 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    pub verdict: Verdict,
    /// The number of the first case that is not right.
    pub case: Option<u64>,
    /// What follows the verdict's heading in the [report](Self::report).
    pub detail: String,
    /// A mistake that the report does not name yet.
    pub mistake: Option<Blame>,
}

impl Checked {
    /// A verdict that blames no one case.
    pub fn new(verdict: Verdict, detail: String) -> Self {
        Self { verdict, case: None, detail, mistake: None }
    }

    /// Such as "wrong answer: 1 of 3 cases is wrong", and then the first fault.
    pub fn report(&self) -> String {
        let heading = match self.verdict {
            Verdict::WrongAnswer => "wrong answer",
            Verdict::Malformed => "malformed output",
            Verdict::TimeLimit => "time-out",
            Verdict::MemoryLimit => "out of memory",
            other => other.name(),
        };
        format!("{heading}: {}", self.detail)
    }
}

/// Judges one output, and names its mistake if the output holds enough to tell.
///
/// The `jury`'s answers are the official ones, from the file ANSWER. They are checked too. Only
/// where our own search gives up is the jury's path taken to be a shortest one, and then the report
/// says so.
pub fn check(
    problem: &dyn Problem,
    cases: CaseStream<'_>,
    output: Source<'_>,
    jury: Option<Source<'_>>,
) -> Result<Checked> {
    let mut checker = Checker::new(problem, output, jury);
    // Trying hundreds of rules on a case costs far more than solving it, and a right output needs
    // none of that work. Yet right answers refute rules too, so the first of them are kept for later.
    let mut suspects: Option<Suspects> = None;
    let (mut kept, mut kept_bytes) = (Vec::new(), 0);
    for case in cases {
        let case = case.context("INPUT")?;
        let Some((given, is_right)) = checker.judge_next(&*case)? else { continue };
        if !is_right || suspects.is_some() {
            let suspects = suspects.get_or_insert_with(|| Suspects(problem.mistakes()));
            suspects.weigh(is_right, |rule| case.follows(rule, &given));
        } else if kept_bytes < MOST_KEPT_BYTES {
            kept_bytes += given.len() + BYTES_A_CASE;
            kept.push((case, given));
        }
    }
    let mut checked = checker.finish()?;

    let mut remark = checked.mistake.take().map(|blame| blame.to_string());
    if let (Verdict::WrongAnswer, Some(mut suspects)) = (checked.verdict, suspects) {
        for (case, given) in kept {
            suspects.weigh(true, |rule| case.follows(rule, &given));
        }
        remark = match suspects.blame(1) {
            Some(blame) => Some(blame.to_string()),
            None => suspects.fitting().next().map(|_| CANNOT_TELL.to_owned()),
        };
    }
    if let Some(remark) = remark {
        checked.detail += &format!("\n\n{remark}");
    }
    Ok(checked)
}

/// Judges one of many outputs, and also gives each answer that could be read. The `jury`'s answers
/// have been checked before, so they stand in for a slow search.
pub fn examine(
    problem: &dyn Problem,
    input: &[u8],
    output: &[u8],
    jury: Option<&[u8]>,
) -> Result<(Checked, Vec<Observation>)> {
    let mut checker = Checker::new(problem, Box::new(output), jury.map(|jury| Box::new(jury) as _));
    checker.trusts_jury = true;
    let mut answers = Vec::new();
    for case in problem.cases_of(input, drop)? {
        let case = case.context("INPUT")?;
        if let Some((given, is_right)) = checker.judge_next(&*case)? {
            answers.push(Observation::new(&case, Some(given), is_right));
        }
    }
    Ok((checker.finish()?, answers))
}

/// Goes through an output, and counts its faults. An error is a fault of the input or of the
/// `jury`'s answers, or a failed read.
struct Checker<'a> {
    output: AnswerFile<'a>,
    jury: Option<AnswerFile<'a>>,
    trusts_jury: bool,
    /// The number of the latest case.
    number: u64,
    /// How many cases our own search gave up on.
    given_up: u64,
    /// The earliest fault, which decides the verdict.
    first_fault: Option<Checked>,
    wrong: u64,
    /// How many answers are malformed or missing, and what is the matter with the first of those.
    unreadable: u64,
    first_unreadable: Option<String>,
}

impl<'a> Checker<'a> {
    fn new(problem: &dyn Problem, output: Source<'a>, jury: Option<Source<'a>>) -> Self {
        Self {
            output: AnswerFile::new(output, problem.format()),
            jury: jury.map(|jury| AnswerFile::new(jury, problem.format())),
            trusts_jury: false,
            number: 0,
            given_up: 0,
            first_fault: None,
            wrong: 0,
            unreadable: 0,
            first_unreadable: None,
        }
    }

    /// Returns the answer to the next `case` and whether it is right, if it can be read.
    fn judge_next(&mut self, case: &dyn Case) -> Result<Option<(Vec<u8>, bool)>> {
        self.number += 1;
        let number = self.number;
        let official = match self.jury.as_mut().map(|jury| jury.entry(number, case)).transpose()? {
            Some(Entry::Answer(answer)) => Some(answer),
            Some(Entry::Unreadable(text)) => return Err(self.blame_jury(&text)),
            Some(Entry::LeftOut) | None => None,
        };
        let given = match self.output.entry(number, case).context("cannot read OUTPUT")? {
            Entry::Answer(answer) => Some(answer),
            Entry::LeftOut => None,
            Entry::Unreadable(text) => {
                self.add_unreadable(&text);
                None
            }
        };
        // Solving may be slow, and is not needed without an answer to judge.
        if official.is_none() && given.is_none() {
            return Ok(None);
        }
        let expected = self.right_answer(case, official.as_deref())?;
        let Some(given) = given else { return Ok(None) };
        match case.judge(&expected, &given) {
            Comparison::Right => Ok(Some((given, true))),
            Comparison::Wrong => {
                self.wrong += 1;
                if self.first_fault.is_none() {
                    let text = case.explain(&expected, &String::from_utf8_lossy(&given));
                    self.add_fault(Verdict::WrongAnswer, &text);
                }
                Ok(Some((given, false)))
            }
            Comparison::Malformed(text) => {
                self.add_unreadable(&text);
                Ok(None)
            }
            Comparison::BeatsJury(text) => Err(self.blame_jury(&text)),
        }
    }

    /// Solves `case`, and checks the jury's `official` answer by that.
    fn right_answer(&mut self, case: &dyn Case, official: Option<&[u8]>) -> Result<String> {
        let mut expected = case.right_answer(official.filter(|_| self.trusts_jury));
        if expected.is_err() && official.is_some() {
            self.given_up += 1;
            expected = case.right_answer(official);
        }
        let expected = expected.map_err(|error| anyhow!("INPUT: case {}: {error}", self.number))?;
        let Some(official) = official else { return Ok(expected) };
        let fault = match case.judge(&expected, official) {
            Comparison::Right => return Ok(expected),
            Comparison::Wrong => case.explain(&expected, &String::from_utf8_lossy(official)),
            Comparison::Malformed(text) | Comparison::BeatsJury(text) => text,
        };
        Err(self.blame_jury(&fault))
    }

    fn blame_jury(&self, text: &str) -> anyhow::Error {
        anyhow!("ANSWER is not right: case {}{text}", self.number)
    }

    fn add_fault(&mut self, verdict: Verdict, text: &str) {
        self.first_fault.get_or_insert_with(|| Checked {
            verdict,
            case: Some(self.number),
            detail: format!("case {}{text}", self.number),
            mistake: self.output.label_mistake.take(),
        });
    }

    fn add_unreadable(&mut self, text: &str) {
        self.unreadable += 1;
        self.first_unreadable.get_or_insert_with(|| format!("case {}{text}", self.number));
        self.add_fault(Verdict::Malformed, text);
    }

    /// The verdict on the whole output, once every case has been judged.
    fn finish(mut self) -> Result<Checked> {
        let total = counted(self.number, "case");
        let goes_on = format!("the input has {total}, but the answers go on");
        if let Some(jury) = &mut self.jury
            && let Some(surplus) = jury.surplus()?
        {
            bail!("ANSWER: {goes_on}: {surplus}");
        }
        if let Some(mut checked) = self.first_fault {
            if checked.verdict == Verdict::WrongAnswer {
                let verb = if self.wrong == 1 { "is" } else { "are" };
                let mut headline = format!("{} of {total} {verb} wrong", self.wrong);
                if let Some(first) = self.first_unreadable {
                    let count = self.unreadable;
                    headline += &format!("\n{count} more cannot be read, the first being {first}");
                }
                checked.detail = format!("{headline}\n\n{}", checked.detail);
            }
            return Ok(checked);
        }
        if let Some(surplus) = self.output.surplus().context("cannot read OUTPUT")? {
            return Ok(Checked::new(Verdict::Malformed, format!("{goes_on}: {surplus}")));
        }
        if let Some(fault) = self.output.spacing_fault {
            let detail = format!("the answers are right, but {fault}");
            return Ok(Checked::new(Verdict::Malformed, detail));
        }
        let mut checked = Checked::new(Verdict::Accepted, total);
        if self.given_up > 0 {
            checked.detail += &format!(
                "\n\nThe search gave up on {}. There, ANSWER's length is taken to be the least.",
                counted(self.given_up, "case")
            );
        }
        Ok(checked)
    }
}
