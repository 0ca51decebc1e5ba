//! Judges an output against an input, case by case, and explains the first fault.

mod answer_file;
pub mod kattis;

use anyhow::{Context, Result, anyhow, bail};

use super::Verdict;
use crate::formats::Format;
use crate::problems::mistakes::{Blame, Suspects};
use crate::problems::{AnyCase, CaseStream, Comparison, Observation, Problem, Source};
use crate::text::counted;
use answer_file::{AnswerFile, Entry};

const CANNOT_TELL: &str =
    "This output is too little to tell which rule went wrong. `judge stress` can find out.";

/// How much memory the right answers above the first wrong one may take, and about what each takes
/// besides its text.
const MOST_KEPT_BYTES: usize = 16 << 20;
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
/// The `jury`'s answers are checked too. Only where our own search gives up is the jury's path
/// taken to be a shortest one, and then the report says so.
pub fn check(
    problem: &dyn Problem,
    cases: CaseStream<'_>,
    output: Source<'_>,
    jury: Option<Source<'_>>,
) -> Result<Checked> {
    // Trying hundreds of rules on a case costs far more than solving it, and a right output needs
    // none of that work. Yet right answers refute rules too, so the first of them are kept for later.
    let mut suspects: Option<Suspects> = None;
    let (mut kept, mut kept_bytes) = (Vec::new(), 0);
    let weigh = &mut |case: &AnyCase, given: &[u8], is_right: bool| {
        if !is_right || suspects.is_some() {
            let suspects = suspects.get_or_insert_with(|| Suspects(problem.mistakes()));
            suspects.weigh(is_right, |rule| case.follows(rule, given));
        } else if kept_bytes < MOST_KEPT_BYTES {
            kept_bytes += given.len() + BYTES_A_CASE;
            kept.push((case.clone(), given.to_vec()));
        }
    };
    let mut checked = compare_files(problem.format(), cases, output, jury, false, weigh)?;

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
    let (cases, mut answers) = (problem.cases_of(input, drop)?, Vec::new());
    let (output, jury) = (Box::new(output), jury.map(|jury| Box::new(jury) as _));
    let checked = compare_files(
        problem.format(),
        cases,
        output,
        jury,
        true,
        &mut |case, given, is_right| {
            answers.push(Observation::new(case, Some(given), is_right));
        },
    )?;
    Ok((checked, answers))
}

/// `observe` sees each answer that can be read: its case, its text, and whether it is right. An error
/// is a fault of the input or of the `jury`'s answers, or a failed read.
fn compare_files(
    format: &'static Format,
    cases: CaseStream<'_>,
    output: Source<'_>,
    jury: Option<Source<'_>>,
    trusts_jury: bool,
    observe: &mut dyn FnMut(&AnyCase, &[u8], bool),
) -> Result<Checked> {
    let mut output = AnswerFile::new(output, format);
    let mut jury = jury.map(|jury| AnswerFile::new(jury, format));
    let (mut faults, mut number, mut given_up) = (Faults::default(), 0, 0);

    for case in cases {
        let case = case.context("INPUT")?;
        number += 1;
        let blame_jury = |text: &str| anyhow!("ANSWER is not right: case {number}{text}");
        let official = match jury.as_mut().map(|jury| jury.entry(number, &*case)).transpose()? {
            Some(Entry::Answer(answer)) => Some(answer),
            Some(Entry::Unreadable(text)) => return Err(blame_jury(&text)),
            Some(Entry::LeftOut) | None => None,
        };
        let given = match output.entry(number, &*case).context("cannot read OUTPUT")? {
            Entry::Answer(answer) => Some(answer),
            Entry::LeftOut => None,
            Entry::Unreadable(text) => {
                faults.add_unreadable(number, &text, output.label_mistake.take());
                None
            }
        };
        // Solving may be slow, and is not needed without an answer to judge.
        if official.is_none() && given.is_none() {
            continue;
        }
        let mut expected = case.right_answer(official.as_deref().filter(|_| trusts_jury));
        if expected.is_err() && official.is_some() {
            given_up += 1;
            expected = case.right_answer(official.as_deref());
        }
        let expected = expected.map_err(|error| anyhow!("INPUT: case {number}: {error}"))?;
        let explain = |answer| case.explain(&expected, &String::from_utf8_lossy(answer));

        if let Some(official) = &official {
            match case.judge(&expected, official) {
                Comparison::Right => {}
                Comparison::Wrong => return Err(blame_jury(&explain(official))),
                Comparison::Malformed(text) | Comparison::BeatsJury(text) => {
                    return Err(blame_jury(&text));
                }
            }
        }
        let Some(given) = &given else { continue };
        match case.judge(&expected, given) {
            Comparison::Right => observe(&case, given, true),
            Comparison::Wrong => {
                observe(&case, given, false);
                faults.wrong += 1;
                faults
                    .first
                    .get_or_insert_with(|| fault(Verdict::WrongAnswer, number, &explain(given)));
            }
            Comparison::Malformed(text) => faults.add_unreadable(number, &text, None),
            Comparison::BeatsJury(text) => return Err(blame_jury(&text)),
        }
    }

    let total = counted(number, "case");
    let goes_on = |words| format!("the input has {total}, but the answers go on: {words}");
    if let Some(jury) = &mut jury
        && let Some(surplus) = jury.surplus()?
    {
        bail!("ANSWER: {}", goes_on(surplus));
    }
    if let Some(checked) = faults.report(&total) {
        return Ok(checked);
    }
    if let Some(surplus) = output.surplus().context("cannot read OUTPUT")? {
        return Ok(Checked::new(Verdict::Malformed, goes_on(surplus)));
    }
    if let Some(fault) = output.spacing_fault {
        let judge = format.rules.judge;
        let detail = format!("the answers are right, but {fault}, which {judge} refuses");
        return Ok(Checked::new(Verdict::Malformed, detail));
    }
    let mut checked = Checked::new(Verdict::Accepted, total);
    if given_up > 0 {
        checked.detail += &format!(
            "\n\nThe search gave up on {}. There, ANSWER's length is taken to be the least.",
            counted(given_up, "case")
        );
    }
    Ok(checked)
}

fn fault(verdict: Verdict, number: u64, text: &str) -> Checked {
    Checked { case: Some(number), ..Checked::new(verdict, format!("case {number}{text}")) }
}

#[derive(Default)]
struct Faults {
    /// The earliest fault, which decides the verdict.
    first: Option<Checked>,
    wrong: u64,
    /// How many answers are malformed or missing, and what is the matter with the first of those.
    unreadable: u64,
    first_unreadable: String,
}

impl Faults {
    fn add_unreadable(&mut self, number: u64, text: &str, mistake: Option<Blame>) {
        self.unreadable += 1;
        if self.unreadable == 1 {
            let fault = Checked { mistake, ..fault(Verdict::Malformed, number, text) };
            self.first_unreadable = fault.detail.clone();
            self.first.get_or_insert(fault);
        }
    }

    /// `total` is the cases, counted.
    fn report(self, total: &str) -> Option<Checked> {
        let Self { first, wrong, unreadable, first_unreadable } = self;
        let mut checked = first?;
        if checked.verdict == Verdict::WrongAnswer {
            let verb = if wrong == 1 { "is" } else { "are" };
            let mut headline = format!("{wrong} of {total} {verb} wrong");
            if unreadable > 0 {
                headline += &format!(
                    "\n{unreadable} more cannot be read, the first being {first_unreadable}"
                );
            }
            checked.detail = format!("{headline}\n\n{}", checked.detail);
        }
        Some(checked)
    }
}
