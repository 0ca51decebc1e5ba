//! Chooses the pattern databases for a puzzle, and builds each when it is first needed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::patterns::Patterns;
use super::puzzle::{MAX_SIDE, Move, Puzzle};
use super::search::search;

/// By side from 2: patterns whose databases take a few milliseconds to build.
#[rustfmt::skip]
const QUICK: [&[u8]; MAX_SIDE - 1] = [
    &[0, 0,
      0],
    &[0, 0, 1,
      0, 0, 1,
      1, 1],
    &[0, 0, 1, 1,
      0, 0, 1, 1,
      2, 2, 3, 3,
      2, 2, 3],
];

/// Patterns for side 4 that take a fifth of a second to build, and search far faster. No
/// split of 6, 6 and 3 tiles that was tried on random boards did clearly better.
#[rustfmt::skip]
const STRONG: &[u8] = &[
    2, 2, 2, 1,
    0, 0, 1, 1,
    0, 0, 1, 1,
    0, 0, 1,
];

/// How often searches with the quick databases may ask to go on, all told, before the strong ones
/// are worth building.
const QUICK_ROUNDS: u32 = 8;

#[derive(Default)]
pub struct Solver {
    quick: [OnceLock<Patterns>; MAX_SIDE - 1],
    strong: OnceLock<Patterns>,
    quick_rounds: AtomicU32,
}

impl Solver {
    /// The alphabetically first of the shortest solutions. `None` if there is none, or if `go_on`
    /// said no. It is asked every few milliseconds, and told the length that is being tried.
    pub fn solve(&self, puzzle: &Puzzle, go_on: &mut dyn FnMut(u32) -> bool) -> Option<Vec<Move>> {
        if !puzzle.is_solvable() {
            return None;
        }
        let side = puzzle.side();
        let quick = || self.quick[side - 2].get_or_init(|| Patterns::build(side, QUICK[side - 2]));
        if side < MAX_SIDE {
            return search(puzzle, quick(), go_on);
        }
        let mut is_easy = |_| self.quick_rounds.fetch_add(1, Ordering::Relaxed) < QUICK_ROUNDS;
        if self.quick_rounds.load(Ordering::Relaxed) <= QUICK_ROUNDS
            && let Some(moves) = search(puzzle, quick(), &mut is_easy)
        {
            return Some(moves);
        }
        search(puzzle, self.strong.get_or_init(|| Patterns::build(side, STRONG)), go_on)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn quick_and_strong_databases_give_the_same_letters() {
        let (quick, strong) = (Patterns::build(4, QUICK[2]), Patterns::build(4, STRONG));
        let mut random = Random::new(15);
        for _ in 0..50 {
            let wander =
                |puzzle: Puzzle, _| puzzle.after(random.pick(&Move::ALL)).unwrap_or(puzzle);
            let puzzle = (0..150).fold(Puzzle::solved(4), wander);
            let moves = search(&puzzle, &quick, &mut |_| true).unwrap();
            assert!(
                moves
                    .iter()
                    .try_fold(puzzle, |puzzle, &step| puzzle.after(step))
                    .unwrap()
                    .is_solved()
            );
            assert_eq!(search(&puzzle, &strong, &mut |_| true), Some(moves));
        }
    }
}
