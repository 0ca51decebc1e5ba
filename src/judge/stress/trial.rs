//! Turns a test that the program failed into a report:
//!
//! 1. If the program has answered nothing yet, [`probe`] whether every input fails.
//! 2. Repeat the test, since a program whose results come and go has no smallest failing input.
//! 3. If the test's layout is unusual, write the same cases plainly. If the program then no longer
//!    fails in the same way, the layout is to blame, and the test is reported as it stands.
//! 4. [`shrink`] the test to the smallest input that fails in the same way.
//! 5. If one case is left, [`survey`] the cases around it to find the cause. If several are left,
//!    find out what the earlier ones do to the last.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use rayon::iter::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::probes::probe;
use super::referee::{Outcome, Referee};
use super::review::{Passed, add_lines};
use super::shrink::shrink;
use super::survey::survey;
use super::{Finding, Test, doubt};
use crate::judge::Verdict;
use crate::problems::{AnyCase, Observation};
use crate::text::counted;

/// The time limit for a run that only guides the search. It is enough to tell an endless loop, but
/// too short for a report to rest on.
pub const BRIEF: Duration = Duration::from_millis(250);
/// A failing input is repeated as often as fits into this time, but within these counts.
const REPEATING_TIME: Duration = Duration::from_secs(2);
const FEWEST_REPEATS: usize = 2;
const MOST_REPEATS: usize = 8;
/// After runs of this much time, shrinking stops and the smallest failing input so far is reported.
const SHRINKING_TIME: Duration = Duration::from_secs(30);
/// The same for a program that hangs, where every step forward waits for a time-out.
const SHRINKING_TIME_FOR_A_HANG: Duration = Duration::from_secs(10);

/// The finding for a program that has `passed` some tests, and then had this `failure` on `test`.
pub fn explain(
    referee: &Referee<'_>,
    passed: &Passed,
    test: &Test,
    failure: &Outcome,
) -> Result<Finding> {
    let mut trial = Trial {
        referee,
        test,
        failure,
        observations: Vec::new(),
        observed: HashSet::new(),
        spent: Duration::ZERO,
        slowest: passed.slowest,
    };
    trial.observe(&passed.answers);
    trial.record(failure);

    let probed = if passed.has_answered { None } else { probe(&mut trial)? };
    let mut finding = match probed {
        Some(finding) => finding,
        None => trial.blame_an_input()?,
    };
    // The real judge may never meet a failure on a case that is in doubt. So for such a failure,
    // what else that judge would refuse is told too.
    if let Some(input) = &finding.blamed
        && let Some(doubt) = doubt(&referee.problem.read_cases(input)?)
    {
        finding.facts.push(doubt.to_owned());
        if passed.has_answered {
            finding.facts.extend(passed.review(referee)?.warnings.into_iter().map(|it| it.text));
        }
    }
    Ok(Finding { failed_test: Some(test.clone()), right_tests: passed.inputs.len(), ..finding })
}

/// The experiments on one failure. They are collected in a fixed order, so that what the trial knows
/// does not depend on which run ended first.
pub struct Trial<'a> {
    pub referee: &'a Referee<'a>,
    test: &'a Test,
    pub failure: &'a Outcome,
    /// The cases that were run, with the latest last. One that gets the same answer again is not
    /// added again.
    pub observations: Vec<Observation>,
    observed: HashSet<(String, Option<Vec<u8>>)>,
    /// The [times](Outcome::time) of all runs together. Experiments are limited by this and not by
    /// the clock, so that a busy machine makes as many of them as an idle one.
    spent: Duration,
    /// The longest time of any run that did not time out.
    slowest: Duration,
}

impl Trial<'_> {
    /// Runs the program on each of the `inputs`, on all cores. Each run gets at least this much
    /// `patience`. If an input of one case gets no answer, that case is observed to fail.
    pub fn run_each(
        &mut self,
        inputs: &[Vec<AnyCase>],
        patience: Duration,
    ) -> Result<Vec<Outcome>> {
        let (referee, limit) = (self.referee, self.time_for(patience));
        let runs = inputs.par_iter().map(|cases| {
            ensure!(!referee.is_called_off.load(Relaxed), "the trial was called off");
            referee.run(&referee.problem.input_of(cases), None, limit)
        });
        let outcomes: Vec<Outcome> = runs.collect::<Result<_>>()?;
        for (cases, outcome) in inputs.iter().zip(&outcomes) {
            self.record(outcome);
            // These runs have a short limit, so a time-out counts as a failure only if the test
            // timed out too.
            if let [case] = &cases[..]
                && outcome.is_unexplained()
                && (self.failure.has_timed_out() || !outcome.has_timed_out())
            {
                self.observe(&[Observation::new(case, None, false)]);
            }
        }
        Ok(outcomes)
    }

    /// Runs one input, with patience enough for a report.
    fn run(&mut self, cases: &[AnyCase]) -> Result<Outcome> {
        Ok(self.run_each(&[cases.to_vec()], self.referee.allowance.experiment())?.remove(0))
    }

    /// A slow program gets more than the `patience`, but never more than a test gets.
    fn time_for(&self, patience: Duration) -> Duration {
        patience.max(4 * self.slowest).min(self.referee.allowance.stop)
    }

    fn record(&mut self, outcome: &Outcome) {
        self.spent += outcome.time;
        if !outcome.has_timed_out() {
            self.slowest = self.slowest.max(outcome.time);
        }
        self.observe(&outcome.answers);
    }

    fn observe(&mut self, answers: &[Observation]) {
        for answer in answers {
            if self.observed.insert((answer.text.clone(), answer.given.clone())) {
                self.observations.push(answer.clone());
            }
        }
    }

    /// Adds what the failure's limits and its source lines can tell.
    pub fn with_details(&self, mut finding: Finding) -> Result<Finding> {
        let Self { referee, test, failure, .. } = self;
        let input = finding.blamed.as_ref().unwrap_or(&test.input).clone();
        if let Some(refusal) = &failure.refusal {
            finding.advise(refusal);
        }
        if failure.has_timed_out() {
            finding.advise(&referee.allowance.advice_on_time());
            let given = self.time_for(referee.allowance.experiment());
            if given < referee.allowance.stop && (finding.blamed.is_none() || input != test.input) {
                finding.explanation += &format!(
                    "\n\n{} had all that time. Simpler inputs had at most {given:.1?}.",
                    test.name
                );
            }
        }
        if finding.mistake.is_none() && !referee.is_called_off.load(Relaxed) {
            add_lines(&mut finding, referee, &input)?;
        }
        Ok(finding)
    }

    fn blame_an_input(&mut self) -> Result<Finding> {
        let finding = match self.flaky(&self.test.input, self.test.answer.as_deref())? {
            Some(flaky) => flaky,
            None => self.smallest_failure()?,
        };
        self.with_details(finding)
    }

    /// A finding if several runs on `input` differ from each other, or from the failure. A run that
    /// was stopped gave no answer, and so no different one.
    fn flaky(&self, input: &[u8], jury: Option<&[u8]>) -> Result<Option<Finding>> {
        let Self { referee, failure, .. } = self;
        if failure.was_stopped() {
            return Ok(None);
        }
        let repeats = REPEATING_TIME.div_duration_f64(failure.time) as usize;
        let runs = (0..repeats.clamp(FEWEST_REPEATS, MOST_REPEATS)).into_par_iter();
        let mut runs: Vec<Outcome> = runs
            .map(|_| referee.run(input, jury, referee.allowance.stop))
            .collect::<Result<_>>()?;
        runs.retain(|run| !run.was_stopped());

        let verdict = failure.checked.verdict;
        let difference = if let Some(other) = runs.iter().find(|run| !run.is(verdict)) {
            &format!(
                "One run was `{}`, and another `{}`",
                verdict.name(),
                other.checked.verdict.name()
            )
        } else if verdict == Verdict::WrongAnswer
            && runs.iter().any(|run| run.checked != runs[0].checked)
        {
            // Only wrong answers must have equal reports. The report of a crash or of malformed
            // output quotes what the program printed, which may hold a time or an address.
            "Two runs gave different wrong answers"
        } else {
            return Ok(None);
        };
        let fact = "the same input gives different answers from run to run";
        let details = format!(
            "{difference}. Look for memory that is read before it is written, for threads, and for \
            randomness."
        );
        Ok(Some(Finding::of_no_input(Verdict::Flaky, fact, &details)))
    }

    fn smallest_failure(&mut self) -> Result<Finding> {
        let Self { referee, test, failure, .. } = *self;
        let mut finding = blame(test.input.clone(), failure);
        let cases = referee.problem.read_cases(&test.input)?;
        if referee.problem.input_of(&cases) != test.input
            && let tidy = self.run(&cases)?
            && !tidy.is_like(failure)
        {
            if tidy.has_passed() {
                finding.facts.push("the same cases pass when they are laid out tidily".to_owned());
            }
            return Ok(finding);
        }

        // Most time-outs are endless loops, which a much shorter limit finds as well. If the result
        // then passes under the real limit, the program was only slow, and the whole test is blamed.
        let (patience, time) = if failure.has_timed_out() {
            (BRIEF, SHRINKING_TIME_FOR_A_HANG)
        } else {
            (referee.allowance.experiment(), SHRINKING_TIME)
        };
        let budget = self.spent + time;
        let few = self.shrink_until(budget, cases, patience)?;
        let is_unfinished = self.spent > budget;
        let (outcome, input) = (self.run(&few)?, referee.problem.input_of(&few));
        if input != test.input
            && let Some(flaky) = self.flaky(&input, None)?
        {
            return Ok(flaky);
        }
        if !outcome.is_like(failure) {
            return Ok(finding);
        }

        referee.announce("looking for the cause");
        finding = blame(input, &outcome);
        if is_unfinished {
            finding.explanation += &format!("\n\nShrinking stopped after {time:?}.");
        }
        if let [case] = &few[..] {
            survey(self, case, &mut finding)?;
        } else if !is_unfinished {
            finding.facts.extend(self.why_together(&few)?);
        }
        Ok(finding)
    }

    /// Shrinks `cases` until the trial has spent the `budget`. A smaller input counts only if it fails
    /// in the same way, so that the search does not drift from one bug to another. For the same
    /// reason, it never introduces a case that the real judge may never test.
    fn shrink_until(
        &mut self,
        budget: Duration,
        cases: Vec<AnyCase>,
        patience: Duration,
    ) -> Result<Vec<AnyCase>> {
        let Self { referee, failure, .. } = *self;
        let began_in_doubt = doubt(&cases).is_some();
        shrink(
            referee.problem,
            &referee.settings.limits,
            cases,
            failure.checked.case,
            &mut |cases| {
                if self.spent > budget {
                    return Ok(None);
                }
                let fails = (began_in_doubt || doubt(cases).is_none())
                    && self.run_each(&[cases.to_vec()], patience)?[0].is_like(failure);
                if fails {
                    let size = counted(referee.problem.input_of(cases).len(), "byte");
                    referee.announce(&format!("shrinking a failure of {size}"));
                }
                Ok(Some(fails))
            },
        )
    }

    /// Says why the `cases` fail together, when no fewer of them do.
    fn why_together(&mut self, cases: &[AnyCase]) -> Result<Option<String>> {
        let (mut trimmed, mut cause) = (cases.to_vec(), None);
        for case in &mut trimmed {
            // A case that fails alone, in another way, says nothing about the others.
            if !self.run(std::slice::from_ref(case))?.has_passed() {
                return Ok(None);
            }
            if let Some((shorter, sentence)) = case.without_idle_end() {
                (*case, cause) = (shorter, Some(sentence.to_owned()));
            }
        }
        if cause.is_some() && self.run(&trimmed)?.has_passed() {
            return Ok(cause);
        }
        // Only a wrong answer or a crash points to left-over state. Malformed output may be a
        // `Case #1:` that never counts up, and a time-out may just be too much work.
        let is_state = self.failure.is(Verdict::WrongAnswer) || self.failure.is(Verdict::Crash);
        let cause = if is_state { ": state is not reset, or input is left unread" } else { "" };
        Ok(Some(format!("each of these {} cases passes alone{cause}", cases.len())))
    }
}

/// The finding that shows `input`, on which a run had this `outcome`.
fn blame(input: Vec<u8>, Outcome { checked, .. }: &Outcome) -> Finding {
    Finding {
        blamed: Some(input),
        mistake: checked.mistake.clone(),
        ..Finding::new(checked.verdict, checked.report())
    }
}
