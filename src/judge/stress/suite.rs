//! Runs a program on its tests, and reaches the verdict.
//!
//! The tests start in order and run on all cores. Their results are weighed in order too, so the
//! failure that is reported is always the first one, whichever run happened to end first.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use rayon::iter::{IntoParallelRefIterator, ParallelBridge, ParallelIterator};

use super::referee::{Outcome, Referee};
use super::review::Passed;
use super::trial::explain;
use super::{Finding, Progress, Test};
use crate::judge::Verdict;
use crate::judge::check::examine;
use crate::runner::Usage;

/// At most this many results wait to be weighed.
const BATCH: usize = 100;
/// A program that is over its judge's time is rejected in any case. Its answers are checked on this
/// many slow rounds before the judge stops waiting for more.
const MOST_SLOW_TESTS: usize = 10;

/// How a program did on one test.
#[derive(Clone, Copy, Default)]
pub struct Score {
    /// The share of the cases that got a right answer, even if the run then crashed. A run that is
    /// over its time or its memory earns none.
    pub share: f64,
    /// Whether the whole output was right, and the run within its limits.
    pub passed: bool,
}

/// Runs the tests up to the first that fails, and finds out why that one does.
pub fn run_tests(
    referee: &Referee<'_>,
    mut tests: impl Iterator<Item = Test> + Send,
) -> Result<Finding> {
    let (mut passed, mut slow_tests) = (Passed::default(), 0);
    // Tests start with a short limit, so that an endless loop is noticed early.
    let mut limit = referee.allowance.first_look();
    loop {
        let batch = run_batch(referee, &mut tests, limit);
        if batch.is_empty() {
            return passed.review(referee);
        }
        for (test, outcome) in batch.into_values() {
            let (mut outcome, mut finding) = (outcome?, None);
            if outcome.was_stopped() {
                (outcome, finding) = run_again(referee, &passed, &test, &outcome)?;
                // If that run passed, the program is only slow, and later tests get the full time.
                limit = referee.allowance.stop;
            }
            if !outcome.has_passed() {
                let finding =
                    finding.unwrap_or_else(|| explain(referee, &passed, &test, &outcome))?;
                return Ok(Finding { usage: Some(passed.usage.worst(outcome.usage)), ..finding });
            }
            slow_tests += usize::from(referee.is_over_time(&outcome));
            passed.add(referee, &test, outcome);
            if slow_tests == MOST_SLOW_TESTS && !referee.settings.has_given_tests {
                return passed.review(referee);
            }
        }
    }
}

/// Runs the next tests, and starts no more once one has failed or been over its time. The results
/// are sorted by the tests' places.
fn run_batch(
    referee: &Referee<'_>,
    tests: &mut (dyn Iterator<Item = Test> + Send),
    limit: Duration,
) -> BTreeMap<usize, (Test, Result<Outcome>)> {
    let must_end = AtomicBool::new(false);
    let wanted = std::iter::from_fn(|| if must_end.load(Relaxed) { None } else { tests.next() });
    let runs = wanted.take(BATCH).enumerate().par_bridge().map(|(place, test)| {
        let outcome = referee.run_test(&test, limit, false);
        if outcome.as_ref().is_ok_and(|run| run.has_passed() && !referee.is_over_time(run)) {
            (referee.progress)(Progress::TestPassed);
        } else {
            must_end.store(true, Relaxed);
        }
        (place, (test, outcome))
    });
    runs.collect()
}

/// Gives the full time to a `test` whose `first` run was stopped. If it hangs again, the finding for
/// that is returned too.
fn run_again(
    referee: &Referee<'_>,
    passed: &Passed,
    test: &Test,
    first: &Outcome,
) -> Result<(Outcome, Option<Result<Finding>>)> {
    let stop = referee.allowance.stop;
    if !first.has_timed_out() {
        // All runs share one cap on memory, so this one is alone.
        return Ok((referee.run_test(test, stop, false)?, None));
    }
    // An endless loop takes the whole limit, so the search for its cause goes on meanwhile. It is
    // called off if the second run ends after all.
    std::thread::scope(|scope| {
        let second = scope.spawn(|| {
            let second = referee.run_test(test, stop, false);
            referee
                .is_called_off
                .store(!second.as_ref().is_ok_and(Outcome::has_timed_out), Relaxed);
            second
        });
        let finding = explain(referee, passed, test, first);
        referee.announce(&format!("waiting out the limit of {stop:?}"));
        let second = second.join().expect("a run does not panic")?;
        let hangs = !referee.is_called_off.swap(false, Relaxed);
        Ok((second, hangs.then_some(finding)))
    })
}

/// Runs every test, and scores each. The finding is that of [`run_tests`]. Also names a rule of the
/// judge that the program breaks, if any, since that judge would then accept no run at all.
pub fn run_all_tests(
    referee: &Referee<'_>,
    tests: &[Test],
) -> Result<(Finding, Vec<Score>, Option<&'static str>)> {
    let stop = referee.allowance.stop;
    let runs = tests.par_iter().map(|test| referee.run_test(test, stop, true));
    let outcomes: Vec<Outcome> = runs.collect::<Result<_>>()?;
    let usage = outcomes.iter().map(|outcome| outcome.usage).reduce(Usage::worst);

    let (mut passed, mut scores, mut failure) = (Passed::default(), Vec::new(), None);
    for (test, mut outcome) in tests.iter().zip(outcomes) {
        // All runs share one cap on memory, so only a run that is alone can be blamed for it.
        if failure.is_none() && outcome.is(Verdict::MemoryLimit) {
            outcome = referee.run_test(test, stop, true)?;
        }
        scores.push(score(referee, test, &outcome)?);
        if outcome.has_passed() {
            passed.add(referee, test, outcome);
        } else if failure.is_none() {
            failure = Some(explain(referee, &passed, test, &outcome)?);
        }
    }
    let (finding, warnings) = match failure {
        // The rules hold for a program with a wrong answer too, or that would outscore a right one.
        Some(finding) => (finding, passed.broken_rules(referee)?),
        None => (passed.review(referee)?, Vec::new()),
    };
    let rule = warnings.iter().chain(&finding.warnings).find(|it| it.verdict == Verdict::Rejected);
    let rule = rule.map(|warning| warning.name);
    Ok((Finding { usage, ..finding }, scores, rule))
}

fn score(referee: &Referee<'_>, test: &Test, outcome: &Outcome) -> Result<Score> {
    if outcome.was_stopped() || referee.is_over_a_limit(outcome) {
        return Ok(Score::default());
    }
    if outcome.has_passed() {
        return Ok(Score { share: 1.0, passed: true });
    }
    let mut output = &outcome.output[..];
    if outcome.is(Verdict::Crash) {
        // The last line may have been cut short, and still look like a right answer.
        output = &output[..memchr::memrchr(b'\n', output).unwrap_or(0)];
    }
    let (_, answers) = examine(referee.problem, &test.input, output, test.answer.as_deref())?;
    let right = answers.iter().filter(|answer| answer.is_right).count();
    let cases = referee.problem.read_cases(&test.input)?.len();
    Ok(Score { share: right as f64 / cases.max(1) as f64, passed: false })
}
