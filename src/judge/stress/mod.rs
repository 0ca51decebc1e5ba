//! The stress test: runs the user's program on tests until one fails, and then finds out why. A
//! test is an input file, which holds one or more cases.
//!
//! 1. [`wire_up`] finds out where the program reads and writes.
//! 2. [`suite`] runs the tests on all cores, and a [`referee`] judges each run.
//! 3. If all answers are right, [`review`] looks for what else the real judge would reject.
//! 4. Otherwise the first failure gets a [`trial`]. It asks [`probes`] whether every input fails,
//!    has [`shrink`] find the smallest one that does, and has [`survey`] find the cause.
//!
//! No step looks at the clock. Limits and budgets are in runs or in CPU time, so a busy machine
//! gives the same report as an idle one.

mod allowance;
mod finding;
mod probes;
mod referee;
mod review;
pub mod shrink;
mod suite;
mod survey;
mod trial;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

pub use finding::{Finding, Warning};
pub use referee::Referee;
pub use suite::{Score, run_all_tests, run_tests};

use super::check::examine;
use super::{Verdict, generate};
use crate::problems::{AnyCase, Limits, Problem};
use crate::runner::{Connection, Fit, Program, Sanitized, connect};

/// A program that passes this many tests is likely to be right.
const PROMISING: usize = 10;

pub struct Settings {
    pub seed: u64,
    pub rounds: u32,
    /// No input that the judge makes goes past these.
    pub limits: Limits,
    /// The user's own limits, which take the place of the judge's.
    pub time_limit: Option<Duration>,
    pub has_memory_limit: bool,
    /// Whether the tests are the user's own, none of which may be skipped.
    pub has_given_tests: bool,
    /// Whether undefined behaviour rejects a program whose answers are right.
    pub is_strict: bool,
}

#[derive(Clone)]
pub struct Test {
    /// What a sentence calls the test, such as "Round 8".
    pub name: String,
    /// What a list of tests calls it, such as `01.in`.
    pub label: String,
    pub input: Vec<u8>,
    /// The right output, if the test came with one.
    pub answer: Option<Vec<u8>>,
}

pub enum Progress {
    /// Something to tell the user, such as which files the program turned out to use.
    Note(String),
    TestPassed,
    /// What the judge is busy with now.
    Doing(String),
}

/// Hears of [`Progress`], from any thread.
pub type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Generated tests, one for each [round](generate::round).
///
/// Cases that the real judge [may never test](doubt) are left out of them, so that a failure on an
/// ordinary case is found first. The first round that had such a case is repeated whole, after all
/// the others.
pub fn rounds(problem: &dyn Problem, settings: &Settings) -> impl Iterator<Item = Test> + Send {
    let Settings { seed, rounds, ref limits, .. } = *settings;
    let (mut numbers, mut postponed) = (1..=rounds, None);
    std::iter::from_fn(move || {
        for number in numbers.by_ref() {
            let mut cases = generate::round(problem, limits, seed, number, rounds);
            if doubt(&cases).is_some() {
                postponed.get_or_insert_with(|| test_of(problem, number, &cases));
                cases.retain(|case| case.doubt().is_none());
            }
            if !cases.is_empty() {
                return Some(test_of(problem, number, &cases));
            }
        }
        postponed.take()
    })
}

fn test_of(problem: &dyn Problem, round: u32, cases: &[AnyCase]) -> Test {
    let (name, label) = (format!("Round {round}"), format!("round {round}"));
    Test { name, label, input: problem.input_of(cases), answer: None }
}

/// Why the real judge may never test one of these `cases`.
fn doubt(cases: &[AnyCase]) -> Option<&'static str> {
    cases.iter().find_map(|case| case.doubt())
}

/// Whether a failure that was saved earlier may be tried before the rounds: it must be an input
/// that they could have made.
pub fn fits_the_rounds(problem: &dyn Problem, settings: &Settings, input: &[u8]) -> bool {
    super::validate(problem, input, &settings.limits).is_ok()
        && problem.read_cases(input).is_ok_and(|cases| doubt(&cases).is_none())
}

/// [`wire_up`], and then [`run_tests`].
pub fn stress(
    problem: &dyn Problem,
    mut program: Program<'_>,
    settings: &Settings,
    tests: impl Iterator<Item = Test> + Send,
    progress: Listener<'_>,
) -> Result<Finding> {
    if let Some(finding) = wire_up(problem, &mut program, settings, progress)? {
        return Ok(finding);
    }
    // A program that passes every test is then run with sanitizers, and that build is slow. So it
    // starts in the background as soon as the program looks promising.
    let passed = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let listener = |event| {
            if matches!(event, Progress::TestPassed) && passed.fetch_add(1, Relaxed) == PROMISING {
                scope.spawn(|| Sanitized::new(&program));
            }
            progress(event);
        };
        run_tests(&Referee::new(problem, &program, settings, &listener), tests)
    })
}

/// Finds out where the program takes its input and gives its answers. Returns a finding if there is
/// no way to give it a test.
pub fn wire_up(
    problem: &dyn Problem,
    program: &mut Program<'_>,
    settings: &Settings,
    progress: Listener<'_>,
) -> Result<Option<Finding>> {
    let mut inputs = Vec::new();
    for probe in probes::inputs(problem, &settings.limits) {
        inputs.push(String::from_utf8(problem.input_of(&probe))?);
    }
    let time_limit = settings.time_limit.unwrap_or(allowance::USUAL_STOP);
    let connection =
        connect(program, &inputs, time_limit, &|input, output| fit(problem, input, output))?;
    if connection == Connection::NameFromStdin {
        let fact = "the program reads the name of a file from stdin";
        let details = "The judge puts the input itself on stdin. Read it from there, or from a file \
            whose name is in the source or is the program's first argument.";
        return Ok(Some(Finding::of_no_input(Verdict::NoOutput, fact, details)));
    }
    program.notes().into_iter().map(Progress::Note).for_each(progress);
    Ok(None)
}

/// How close `output` comes to answering `input`. The runner tells by this which of the files that
/// a program opens is its input, and which its output.
fn fit(problem: &dyn Problem, input: &[u8], output: &[u8]) -> Result<Fit> {
    let (checked, _) = examine(problem, input, output, None)?;
    Ok(match checked.verdict {
        Verdict::Accepted => Fit::Right,
        Verdict::WrongAnswer => Fit::Wrong,
        _ if output.trim_ascii().is_empty() => Fit::Blank,
        _ => Fit::Unreadable,
    })
}
