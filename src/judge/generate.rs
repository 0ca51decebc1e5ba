//! Streams of test cases, from a problem's mix.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::problems::{AnyCase, Limits, Problem};
use crate::random::Random;

/// Every problem's mix shows all its kinds of case within this many indexes.
const MIX: usize = 100;
/// After this many repeated cases in a row, the mix counts as having no new ones.
const MOST_REPEATS: usize = 10_000;
/// One round in this many has the full limits. The others are small, which makes them quick to run.
const ROUNDS_PER_FULL_ONE: u32 = 4;

/// The problem's mix without end: in its order, or drawn from anywhere if it `is_shuffled`.
///
/// Where a file holds one case, the seed also says where in the mix to start. Otherwise every seed
/// would give the mix's first kind of case.
pub fn mix(
    problem: &dyn Problem,
    limits: &Limits,
    seed: u64,
    is_shuffled: bool,
) -> impl Iterator<Item = AnyCase> {
    let mut random = Random::new(seed);
    let first = if limits.holds_one_case() { seed % (1 << 32) } else { 0 };
    (first..).map(move |next| {
        let index = if is_shuffled { random.below(MIX) as u64 } else { next };
        problem.generate(index, limits, &mut random)
    })
}

/// The texts of `cases`, without those that came before, for as long as new ones come. With boards
/// of side 1, they soon run out. The texts then go on with repeats if `may_repeat`, or else end.
pub fn unrepeated_texts(
    mut cases: impl Iterator<Item = AnyCase>,
    may_repeat: bool,
) -> impl Iterator<Item = String> {
    // Hashes keep this small. Should two collide, a new case is skipped, and none is repeated.
    let (mut seen, hasher) = (HashSet::new(), BuildHasherDefault::<DefaultHasher>::new());
    let mut repeats = 0;
    std::iter::from_fn(move || {
        while repeats < MOST_REPEATS {
            let text = cases.next()?.text();
            if seen.insert(hasher.hash_one(&text)) {
                repeats = 0;
                return Some(text);
            }
            repeats += 1;
        }
        may_repeat.then_some(cases.next()?.text())
    })
}

/// The cases of round `number` of a stress test, counted from 1.
///
/// Two small rounds come first, since a small failure is the quickest to explain. The third has the
/// full `limits`. Full rounds and small ones each go through the problem's mix from its start, where
/// its strongest cases are.
pub fn round(
    problem: &dyn Problem,
    limits: &Limits,
    seed: u64,
    number: u32,
    rounds: u32,
) -> Vec<AnyCase> {
    let full_rounds_before = number / ROUNDS_PER_FULL_ONE;
    // Rounds 3, 7, 11... are full. If there are fewer than three rounds, the last one is.
    let (limits, like_rounds_before) = if number % ROUNDS_PER_FULL_ONE == rounds.min(3) {
        (limits, full_rounds_before)
    } else {
        (&limits.small(problem.format()), number - 1 - full_rounds_before)
    };
    let mut random = Random::new(Random::next_seed(seed) ^ u64::from(number));
    let first = u64::from(like_rounds_before) * limits.cases;
    (first..first + limits.cases)
        .map(|index| problem.generate(index, limits, &mut random))
        .collect()
}
