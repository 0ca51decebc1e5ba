//! Makes a failing input as small as it can be while it still fails.

use std::collections::HashSet;

use anyhow::Result;

use super::{Judged, input_text};

/// Drops cases, then simplifies those that are left, until neither helps. `culprit` is the index of
/// a case that may well fail alone. `fails` never sees an input twice.
pub fn shrink<J: Judged>(
    judge: &J,
    mut cases: Vec<J::Case>,
    culprit: Option<usize>,
    mut fails: impl FnMut(&[J::Case]) -> Result<bool>,
) -> Result<Vec<J::Case>> {
    let mut tried = HashSet::from([input_text(&cases)]);
    let mut fails = |cases: &[J::Case]| -> Result<bool> {
        Ok(!cases.is_empty() && tried.insert(input_text(cases)) && fails(cases)?)
    };
    if let Some(index) = culprit {
        for part in [index..=index, 0..=index] {
            if fails(&cases[part.clone()])? {
                cases = cases[part].to_vec();
                break;
            }
        }
    }
    loop {
        let mut changed = descend(&mut cases, |cases| omissions(cases), |cases| fails(cases))?;
        for index in 0..cases.len() {
            let mut case = cases[index].clone();
            changed |= descend(
                &mut case,
                |case| judge.simpler(case),
                |case| {
                    cases[index] = case.clone();
                    fails(&cases)
                },
            )?;
            cases[index] = case;
        }
        if !changed {
            return Ok(cases);
        }
    }
}

/// Takes the first candidate that fails, again and again. Returns whether any did.
fn descend<T>(
    value: &mut T,
    candidates: impl Fn(&T) -> Vec<T>,
    mut fails: impl FnMut(&T) -> Result<bool>,
) -> Result<bool> {
    let mut changed = false;
    'simplified: loop {
        for candidate in candidates(value) {
            if fails(&candidate)? {
                (*value, changed) = (candidate, true);
                continue 'simplified;
            }
        }
        return Ok(changed);
    }
}

/// `items` without each of its [`stretches`].
pub fn omissions<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    stretches(items.len()).map(|gap| [&items[..gap.start], &items[gap.end..]].concat()).collect()
}

/// All of `0..length`, then its halves, quarters and so on, the later ones first. It stops at a
/// few hundred, since each costs a run of the user's program.
pub fn stretches(length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let sizes =
        std::iter::successors(Some(length.max(1)), |&size| (size > 1).then(|| size.div_ceil(2)));
    let of_size = move |size: usize| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    };
    sizes.flat_map(of_size).take(256)
}
