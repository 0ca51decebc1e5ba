//! Iterative-deepening A*: a depth-first search that gives up on a path as soon as the moves made
//! plus the moves surely left exceed a limit, and raises the limit until it succeeds.
//!
//! The pattern databases are asked about the board and about its mirror image, and the larger sum
//! counts. Moves are tried in the order of their letters, so the result is the alphabetically first
//! of the shortest solutions, whatever the databases.

use super::patterns::{MAX_PATTERNS, Patterns, Position};
use super::puzzle::{MAX_CELLS, Move, Puzzle, mirror_cell, mirror_tile};

/// How many boards are expanded between two calls of `go_on`: a few milliseconds' worth.
const PATIENCE: u32 = 1 << 17;

/// Solves a solvable puzzle. `go_on` is told the limit now and then, and may end the search.
pub fn search(
    puzzle: &Puzzle,
    patterns: &Patterns,
    go_on: &mut dyn FnMut(u32) -> bool,
) -> Option<Vec<Move>> {
    let side = puzzle.side();
    let positions = [patterns.locate(puzzle), patterns.locate(&puzzle.mirrored())];
    let sums = positions.map(|view| view.iter().map(|position| position.distance).sum::<u32>());
    let mut search = Search {
        patterns,
        tiles: std::array::from_fn(|cell| puzzle.tiles().get(cell).copied().unwrap_or(0)),
        positions,
        neighbours: std::array::from_fn(|cell| {
            Move::ALL.map(|step| step.from(cell, side).map(|next| next as u8))
        }),
        mirror_cells: std::array::from_fn(|cell| mirror_cell(cell, side)),
        mirror_owners: std::array::from_fn(|tile| {
            patterns.owner(mirror_tile((tile % (side * side)) as u8, side))
        }),
        limit: sums[0].max(sums[1]),
        backwards: Vec::new(),
        patience: PATIENCE,
        go_on,
    };
    loop {
        match search.descend(puzzle.blank(), usize::MAX, sums, search.limit) {
            // Every solution's length has the parity of the estimate.
            Outcome::TooLong => search.limit += 2,
            Outcome::Stopped => return None,
            Outcome::Solved => return Some(search.backwards.into_iter().rev().collect()),
        }
    }
}

#[derive(PartialEq)]
enum Outcome {
    TooLong,
    Solved,
    Stopped,
}

struct Search<'a> {
    patterns: &'a Patterns,
    /// The blank's cell holds a stale tile.
    tiles: [u8; MAX_CELLS],
    /// For the board, and for its mirror image.
    positions: [[Position; MAX_PATTERNS]; 2],
    neighbours: [[Option<u8>; 4]; MAX_CELLS],
    mirror_cells: [usize; MAX_CELLS],
    mirror_owners: [usize; MAX_CELLS],
    limit: u32,
    backwards: Vec<Move>,
    patience: u32,
    go_on: &'a mut dyn FnMut(u32) -> bool,
}

impl Search<'_> {
    /// Looks for a solution of `left` moves that does not begin by going back to `previous`.
    fn descend(&mut self, blank: usize, previous: usize, sums: [u32; 2], left: u32) -> Outcome {
        if left == 0 {
            return Outcome::Solved;
        }
        self.patience -= 1;
        if self.patience == 0 {
            self.patience = PATIENCE;
            if !(self.go_on)(self.limit) {
                return Outcome::Stopped;
            }
        }
        for (step, next) in Move::ALL.into_iter().zip(self.neighbours[blank]) {
            let Some(next) = next.map(usize::from).filter(|&next| next != previous) else {
                continue;
            };
            let tile = self.tiles[next];
            let owners = [self.patterns.owner(tile), self.mirror_owners[usize::from(tile)]];
            let before = [self.positions[0][owners[0]], self.positions[1][owners[1]]];
            let after = [
                self.patterns.step(owners[0], before[0], next, blank),
                self.patterns.step(
                    owners[1],
                    before[1],
                    self.mirror_cells[next],
                    self.mirror_cells[blank],
                ),
            ];
            let sums = [0, 1].map(|view| sums[view] + after[view].distance - before[view].distance);
            if sums[0].max(sums[1]) >= left {
                continue;
            }
            self.tiles[blank] = tile;
            (self.positions[0][owners[0]], self.positions[1][owners[1]]) = after.into();
            match self.descend(next, blank, sums, left - 1) {
                Outcome::TooLong => {}
                outcome => {
                    self.backwards.push(step);
                    return outcome;
                }
            }
            self.tiles[next] = tile;
            (self.positions[0][owners[0]], self.positions[1][owners[1]]) = before.into();
        }
        Outcome::TooLong
    }
}
