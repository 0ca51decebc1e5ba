//! Looks for the cause of a failure, by running the program on many more cases.
//!
//! 1. The judge knows a list of wrong rules, such as "a merged tile merges again", and can work out
//!    what each would answer. It runs neighbours of the smallest failing case and fresh cases, first
//!    those on which the rules disagree. If only one mistake predicts every answer, it is named.
//! 2. Otherwise the report gives facts: conditions that every failing case meets, such as "only
//!    `down` fails". The failing cases may share something by chance, so each fact is first tested
//!    on those of their neighbours that do not meet it.
//! 3. To these the smallest case adds what it can deduce from all the answers, such as the broken
//!    direction.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::Finding;
use super::trial::{BRIEF, Trial};
use crate::judge::{Verdict, generate};
use crate::problems::mistakes::{Blame, Suspects};
use crate::problems::{AnyCase, ENOUGH_FAILURES, Evidence, Limits};
use crate::random::Random;

/// The CPU time that the runs of each of the three steps may take.
const TIME_PER_STEP: Duration = Duration::from_secs(15);
/// A time-out is slow and tells little, so it counts this many times against its step's time.
const WEIGHT_OF_A_TIME_OUT: u32 = 4;
/// How often a failing input may be split into ten, to find the cases at fault.
const MAX_SPLITS: usize = 16;
/// This many inputs run at once. It is the same on every machine, so that the report is too.
const BATCH: usize = 4;
/// Mistakes are tested on this many inputs, and on up to twice as many if none can be named.
const INPUTS_FOR_MISTAKES: usize = 70;
/// A fact is tested on at most this many inputs, and this many cases.
const INPUTS_PER_FACT: usize = 60;
const CASES_PER_FACT: usize = 400;
/// A fact counts as tested once this many cases outside its condition have passed, or all of them
/// if there are fewer.
const ENOUGH_PASSES: usize = 12;
/// If a condition had nothing to do with the fault, cases outside it would fail as often as those
/// inside. A fact is told only if that would have given this many failures, and there were none.
/// Luck does that less than once in a thousand times.
const EXPECTED_FAILURES: usize = 7;
/// How many of the latest failing cases get their neighbours or their companions run, and how many
/// of the shortest.
const SAMPLES: usize = 3;

/// Adds to the `finding` for the `smallest` failing case the one mistake that explains all the
/// program's answers, or else facts about the failing cases.
pub fn survey(trial: &mut Trial<'_>, smallest: &AnyCase, finding: &mut Finding) -> Result<()> {
    let settings = trial.referee.settings;
    let (limits, random) = (&settings.limits, Random::new(!settings.seed));
    let mut survey = Survey { trial, limits, random, time_left: TIME_PER_STEP };
    if let Some(blame) = survey.find_mistake(smallest)? {
        finding.mistake = Some(blame);
        return Ok(());
    }
    survey.time_left = TIME_PER_STEP;
    let facts = survey.tested_facts(&smallest.telling_conditions())?;

    survey.time_left = TIME_PER_STEP;
    let mut companions = smallest.companions();
    companions.extend(survey.sample_of_failures().iter().flat_map(|case| case.companions()));
    let companions = survey.fit_to_run(companions);
    survey.run(&companions)?;

    let evidence = Evidence::of(&trial.observations);
    finding.facts = smallest.deductions(&evidence);
    finding.facts.extend(facts.into_iter().chain(common_symptom(&evidence)));
    Ok(())
}

struct Survey<'a, 'b> {
    trial: &'a mut Trial<'b>,
    limits: &'a Limits,
    random: Random,
    /// No more runs start in a step once this is used up.
    time_left: Duration,
}

impl Survey<'_, '_> {
    fn find_mistake(&mut self, smallest: &AnyCase) -> Result<Option<Blame>> {
        let (problem, limits) = (self.trial.referee.problem, self.limits);
        let is_wrong = self.trial.failure.is(Verdict::WrongAnswer);
        let mut suspects = Suspects(if is_wrong { problem.mistakes() } else { Vec::new() });
        self.weigh(&mut suspects, 0);

        let mut cases = smallest.neighbours(limits);
        for limits in [&limits.tiny(), &limits.small(problem.format()), limits] {
            let seed = self.random.below(1 << 30) as u64;
            cases.extend(
                generate::mix(problem, limits, seed, false).take(limits.cases.max(28) as usize),
            );
        }
        let mut cases = self.fit_to_run(cases);
        cases.sort_by_cached_key(|case| Reverse(suspects.interest_in(&**case)));
        for cases in cases.chunks(INPUTS_FOR_MISTAKES * limits.cases as usize).take(2) {
            let known = self.trial.observations.len();
            self.run(cases)?;
            self.weigh(&mut suspects, known);
            if let Some(blame) = suspects.blame(ENOUGH_FAILURES) {
                return Ok(Some(blame));
            }
        }
        Ok(None)
    }

    /// Drops each suspect that would not have given the answers after the first `known` ones.
    fn weigh(&self, suspects: &mut Suspects, known: usize) {
        // The latest cases are those of the shrinking. Being small, they rule suspects out cheaply.
        for seen in self.trial.observations[known..].iter().rev() {
            suspects.weigh(seen.is_right, |rule| seen.case.follows(rule, seen.given.as_ref()?));
        }
    }

    /// Those of the `conditions` that were tested, and that no experiment refuted. A new failure
    /// refutes a fact, so the facts are worked out again after each test.
    fn tested_facts(&mut self, conditions: &[String]) -> Result<Vec<String>> {
        let (mut met, mut tried, mut withstood) = (Vec::new(), HashSet::new(), HashSet::new());
        loop {
            // `met` holds, for each observation, whether it passed and the conditions that it
            // meets.
            for seen in &self.trial.observations[met.len()..] {
                met.push((seen.is_right, seen.case.conditions().into_iter().collect()));
            }
            let mut facts = facts(conditions, &met);
            let Some(&fact) = facts.iter().find(|fact| !tried.contains(*fact)) else {
                facts.retain(|fact| withstood.contains(fact));
                return Ok(facts.into_iter().cloned().collect());
            };
            tried.insert(fact);
            if self.withstands(fact)? {
                withstood.insert(fact);
            }
        }
    }

    /// Runs neighbours of failing cases that the `fact` says will pass, and tells whether they do.
    fn withstands(&mut self, fact: &String) -> Result<bool> {
        let sample = self.sample_of_failures();
        let cases =
            self.fit_to_run(sample.iter().flat_map(|case| case.neighbours(self.limits)).collect());
        let outside = cases.into_iter().filter(|case| !case.conditions().contains(fact));
        let most = CASES_PER_FACT.min(INPUTS_PER_FACT * self.limits.cases as usize);
        let cases: Vec<AnyCase> = outside.take(most).collect();
        Ok(self.run(&cases)? >= cases.len().clamp(1, ENOUGH_PASSES))
    }

    /// The latest failing cases, which may have refuted a fact and so are likely to refute the next,
    /// and the shortest, which are the quickest to run.
    fn sample_of_failures(&self) -> Vec<AnyCase> {
        let mut failing = Evidence::of(&self.trial.observations).failing;
        let latest = failing.split_off(failing.len().saturating_sub(SAMPLES));
        failing.sort_by_key(|seen| seen.text.len());
        latest.iter().chain(failing.iter().take(SAMPLES)).map(|seen| seen.case.clone()).collect()
    }

    /// Those of the `cases` that the real judge could ask, once each and in random order.
    fn fit_to_run(&mut self, mut cases: Vec<AnyCase>) -> Vec<AnyCase> {
        let mut texts = HashSet::new();
        cases.retain(|case| {
            let has_size = case.sides().iter().all(|side| self.limits.sizes.contains(side));
            has_size && case.doubt().is_none() && texts.insert(case.text())
        });
        self.random.shuffle(&mut cases);
        cases
    }

    /// Runs the `cases` for as long as the step lasts, as many to an input as the problem allows.
    /// Returns how many passed, or 0 if any failed.
    fn run(&mut self, cases: &[AnyCase]) -> Result<usize> {
        let mut waiting: Vec<_> =
            cases.chunks(self.limits.cases as usize).rev().map(Vec::from).collect();
        let (mut passed, mut all_passed, mut splits) = (0, true, 0);
        while !waiting.is_empty() && !self.time_left.is_zero() {
            let inputs = waiting.split_off(waiting.len().saturating_sub(BATCH));
            for (input, outcome) in inputs.iter().zip(self.trial.run_each(&inputs, BRIEF)?) {
                passed += input.len();
                all_passed &= outcome.has_passed();
                let weight = if outcome.has_timed_out() { WEIGHT_OF_A_TIME_OUT } else { 1 };
                self.time_left = self.time_left.saturating_sub(weight * outcome.time);
                if outcome.is_unexplained() && input.len() > 1 && splits < MAX_SPLITS {
                    splits += 1;
                    waiting.extend(input.chunks(input.len().div_ceil(10)).map(Vec::from));
                }
            }
        }
        Ok(if all_passed { passed } else { 0 })
    }
}

/// The `conditions` that all failing cases meet, and that enough passing ones do not. Each must
/// explain passes that those before it do not, so none merely follows from another.
///
/// Each of the `cases` is whether it passed, and the conditions that it meets.
fn facts<'a>(conditions: &'a [String], cases: &[(bool, HashSet<String>)]) -> Vec<&'a String> {
    let (mut unexplained, failing): (Vec<_>, Vec<_>) =
        cases.iter().partition(|(passed, _)| *passed);
    let mut facts = Vec::new();
    for condition in conditions {
        if failing.iter().all(|(_, met)| met.contains(condition)) {
            let (inside, outside): (Vec<_>, Vec<_>) =
                unexplained.iter().partition(|(_, met)| met.contains(condition));
            // Inside the condition, `failing / (failing + inside)` of the cases fail. This asks how
            // many of those `outside` would have failed at that rate.
            if outside.len() * failing.len() >= EXPECTED_FAILURES * (failing.len() + inside.len()) {
                unexplained = inside;
                facts.push(condition);
            }
        }
    }
    facts
}

/// A fact such as "every wrong answer has the right tiles, in wrong places".
fn common_symptom(evidence: &Evidence<'_>) -> Option<String> {
    let mut symptoms = evidence.failing.iter().map(|seen| seen.case.symptom(seen.given.as_ref()?));
    let first = symptoms.next()??;
    let is_common =
        evidence.failing.len() >= ENOUGH_FAILURES && symptoms.all(|other| other == Some(first));
    is_common.then(|| format!("every wrong answer {first}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::evidence::on_size;

    fn find(failing: &[usize], passing: &[usize]) -> Vec<String> {
        let mut cases = Vec::new();
        for (has_passed, sides) in [(false, failing), (true, passing)] {
            for &side in sides {
                cases.push((has_passed, on_size("side", side, 4).into_iter().collect()));
            }
        }
        facts(&on_size("side", failing[0], 4), &cases).into_iter().cloned().collect()
    }

    #[test]
    fn a_fact_needs_no_exception_and_more_than_chance() {
        let sides: Vec<usize> = (1..=20).collect();
        assert_eq!(find(&[14, 11, 20], &sides[..10]), ["only from side 11"]);
        assert_eq!(find(&[20, 20], &sides[..10]), ["only side 20 fails"]);
        assert_eq!(find(&[1, 3, 2], &sides[3..]), ["only up to side 3"]);
        assert_eq!(find(&[11, 14, 20], &[1, 2]), [""; 0], "too few other cases");
        assert_eq!(find(&[11, 20], &sides), [""; 0], "most large ones pass too");
    }
}
