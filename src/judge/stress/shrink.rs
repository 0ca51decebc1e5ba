//! Makes a failing input as small as it can be while it still fails.
//!
//! The shrinker tries simpler inputs, with the largest simplification first, and keeps the first
//! one that fails too. Then it starts again from that input, until every simpler one passes. For a
//! program that merges twice:
//!
//! ```text
//! 100 cases              fails
//! the wrong case alone   fails, so keep it
//! 2 2 4 8 0 16           fails (one line of that case)
//! 2 2 4                  fails, so keep it
//! 2 2                    passes, and so does every other step: `2 2 4` is the result
//! ```

use std::collections::HashSet;

use anyhow::Result;

use crate::judge::generate;
use crate::problems::{AnyCase, Limits, Problem, omissions};

/// If the shrunk input has more lines than this, a smaller failure is sought among fresh tiny
/// inputs.
const FEW_LINES: usize = 7;

/// Runs the program on an input and says whether it failed, or gives `None` when the time is up.
type Fails<'a> = &'a mut dyn FnMut(&[AnyCase]) -> Result<Option<bool>>;

/// The smallest input found that still `fails`. No input is run twice, and no case is made smaller
/// than the `limits` allow.
///
/// `culprit` is the number of the first case that was answered wrongly, if that is known. The case
/// is tried alone, and then together with the cases before it.
pub fn shrink(
    problem: &dyn Problem,
    limits: &Limits,
    mut cases: Vec<AnyCase>,
    culprit: Option<u64>,
    fails: Fails<'_>,
) -> Result<Vec<AnyCase>> {
    let tried = HashSet::from([problem.input_of(&cases)]);
    let mut shrinker =
        Shrinker { problem, least_side: *limits.sizes.start(), tried, fails, has_time: true };
    if let Some(end) = culprit.map(|number| number as usize) {
        let parts = vec![cases[end - 1..end].to_vec(), cases[..end].to_vec()];
        shrinker.take_first_failing(parts, &mut cases)?;
    }
    shrinker.simplify(&mut cases)?;

    // Every simpler input may pass although a much smaller one fails. A fresh tiny input can find
    // that.
    let tiny = limits.tiny();
    for seed in 0..5 {
        if lines_of(problem, &cases) <= FEW_LINES {
            break;
        }
        let fresh = generate::mix(problem, &tiny, seed, false).take(tiny.cases as usize).collect();
        let mut other = Vec::new();
        if shrinker.take_first_failing(vec![fresh], &mut other)? {
            shrinker.simplify(&mut other)?;
            cases = std::cmp::min_by_key(cases, other, |cases| lines_of(problem, cases));
        }
    }
    Ok(cases)
}

fn lines_of(problem: &dyn Problem, cases: &[AnyCase]) -> usize {
    memchr::memchr_iter(b'\n', &problem.input_of(cases)).count()
}

struct Shrinker<'a, 'b> {
    problem: &'a dyn Problem,
    least_side: usize,
    /// Every input that has been run.
    tried: HashSet<Vec<u8>>,
    fails: Fails<'b>,
    has_time: bool,
}

impl Shrinker<'_, '_> {
    /// Replaces `cases` with the first of the `inputs` that fails, and returns whether there is one.
    fn take_first_failing(
        &mut self,
        inputs: Vec<Vec<AnyCase>>,
        cases: &mut Vec<AnyCase>,
    ) -> Result<bool> {
        for input in inputs {
            if input.is_empty() || !self.tried.insert(self.problem.input_of(&input)) {
                continue;
            }
            match (self.fails)(&input)? {
                Some(false) => {}
                Some(true) => {
                    *cases = input;
                    return Ok(true);
                }
                None => {
                    self.has_time = false;
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Drops cases, then simplifies those that are left, until neither helps.
    fn simplify(&mut self, cases: &mut Vec<AnyCase>) -> Result<()> {
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            while self.take_first_failing(omissions(cases), cases)? {}
            for index in 0..cases.len() {
                // Finding a simpler puzzle takes a search, which is wasted once the time is up.
                while self.has_time
                    && self.take_first_failing(self.with_simpler(cases, index), cases)?
                {
                    has_changed = true;
                }
            }
        }
        Ok(())
    }

    /// Copies of `cases`, each with a simpler one at `index`.
    fn with_simpler(&self, cases: &[AnyCase], index: usize) -> Vec<Vec<AnyCase>> {
        let mut inputs = Vec::new();
        for simpler in cases[index].simpler() {
            if simpler.sides().iter().all(|&side| side >= self.least_side) {
                inputs.push([&cases[..index], &[simpler], &cases[index + 1..]].concat());
            }
        }
        inputs
    }
}
