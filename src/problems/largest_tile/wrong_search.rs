//! The searches of wrong programs: one with a wrong slide, and one that slides rightly but has a fault
//! of its own. The solver's search cannot stand in for them, since its prunings rest on the right rule.

use std::collections::HashSet;

use super::TileCase;
use crate::problems::slide::wrong_slide::WrongSlide;
use crate::problems::slide::{largest, value};
use crate::super2048::slide::slide_cells;
use crate::super2048::{Board, Direction};

/// A wrong rule is given up on after sliding this many cells, which takes some milliseconds.
const MAX_CELLS: usize = 1 << 20;

/// Whether so many `moves` of this `slide` can make a tile of exponent `target`. `None` if that is
/// not known after sliding [`MAX_CELLS`].
///
/// The search assumes that a tile doubles at most once a move, and `extra_merges` more times in
/// all. So with 0 it misses nothing, unless the rule merges a tile twice.
pub fn reaches(
    slide: WrongSlide,
    board: &Board,
    moves: usize,
    target: u8,
    extra_merges: usize,
) -> Option<bool> {
    let (side, seen) = (board.width(), HashSet::new());
    let mut search =
        WithWrongSlide { slide, side, target, extra_merges, cells_left: MAX_CELLS, seen };
    search.reaches(board.exponents(), moves)
}

struct WithWrongSlide {
    slide: WrongSlide,
    side: usize,
    target: u8,
    extra_merges: usize,
    cells_left: usize,
    /// Boards, each with the moves that were left.
    seen: HashSet<(Vec<u8>, usize)>,
}

impl WithWrongSlide {
    fn reaches(&mut self, cells: &[u8], left: usize) -> Option<bool> {
        if largest(cells) >= self.target {
            return Some(true);
        }
        // Smaller tiles cannot double often enough to be a part of the target.
        let smallest = usize::from(self.target).saturating_sub(left + self.extra_merges).max(1);
        let useful = cells.iter().filter(|&&tile| usize::from(tile) >= smallest);
        let is_hopeless = useful.copied().map(value).sum::<i128>() < value(self.target);
        if left == 0 || is_hopeless || !self.seen.insert((cells.to_vec(), left)) {
            return Some(false);
        }
        for direction in Direction::ALL {
            self.cells_left = self.cells_left.checked_sub(cells.len())?;
            let mut slid = cells.to_vec();
            self.slide.apply(&mut slid, self.side, direction);
            if slid != cells && self.reaches(&slid, left - 1)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

/// A fault of a depth-first search.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// No move is undone, so the next direction is played on a board that has moved.
    UndoesNothing,
    /// All depths save the board in one array, so only the deepest copy is there to be put back.
    UndoesLastMove,
    /// The deeper moves are played on a copy, but this depth's move is not undone.
    UndoesDeeperMoves,
    /// Every move is undone, except those in this direction.
    UndoesAllBut(Direction),
    /// A board that was seen is skipped, even if more moves are left this time. The starting board,
    /// and those with no move left, may or may not be marked as seen.
    SkipsSeen {
        marks_start: bool,
        marks_leaves: bool,
    },
    NeverRepeats,
    /// Only tiles that are made within this many last moves count.
    CountsMergesOfLast(usize),
}

/// The exponent that a program prints if it has this `fault`, and tries the directions in this
/// `order`. `None` if finding that out would take too long.
pub fn answer_with(fault: Fault, order: [Direction; 4], case: &TileCase) -> Option<u8> {
    let (side, mut cells) = (case.board.width(), case.board.exponents().to_vec());
    let (mut best, mut ceiling, mut seen) = (largest(&cells), case.best(), HashSet::new());
    match fault {
        Fault::SkipsSeen { marks_start: true, .. } => _ = seen.insert((cells.clone(), None)),
        Fault::CountsMergesOfLast(_) => best = 0,
        Fault::SkipsSeen { .. } | Fault::NeverRepeats => {}
        // Moves that are not undone add up to longer ways, which only the tiles' sum limits.
        _ => ceiling = cells.iter().copied().map(value).sum::<i128>().max(1).ilog2() as u8,
    }
    let mut search = WithFault { fault, order, side, best, ceiling, cells_left: MAX_CELLS, seen };
    search.visit(&mut cells, case.search.moves, None)?;
    Some(search.best)
}

/// How many moves are left, and the last one that was played.
type Depth = (usize, Direction);

struct WithFault {
    fault: Fault,
    order: [Direction; 4],
    side: usize,
    best: u8,
    /// The search ends at this answer, since there can be no higher one.
    ceiling: u8,
    cells_left: usize,
    seen: HashSet<(Vec<u8>, Option<Depth>)>,
}

impl WithFault {
    /// Tries each direction on `cells`, with so many moves `left`. A move that is not undone
    /// changes `cells`. `None` if the search has slid too many cells.
    fn visit(&mut self, cells: &mut Vec<u8>, left: usize, last: Option<Direction>) -> Option<()> {
        for direction in self.order {
            if left == 0 || self.best >= self.ceiling {
                break;
            }
            if self.fault == Fault::NeverRepeats && last == Some(direction) {
                continue;
            }
            self.cells_left = self.cells_left.checked_sub(cells.len())?;
            let (mut slid, mut made) = (cells.clone(), 0);
            slide_cells(&mut slid, self.side, direction, |_, tile| made = made.max(tile));
            if !matches!(self.fault, Fault::CountsMergesOfLast(moves) if left > moves) {
                self.best = self.best.max(made);
            }
            match self.fault {
                Fault::UndoesLastMove if left == 1 => continue,
                Fault::UndoesNothing | Fault::UndoesLastMove => {
                    *cells = slid;
                    self.visit(cells, left - 1, None)?;
                    continue;
                }
                Fault::UndoesAllBut(kept) if kept != direction => {}
                Fault::UndoesAllBut(_) | Fault::UndoesDeeperMoves => cells.clone_from(&slid),
                Fault::SkipsSeen { marks_leaves: false, .. } if left == 1 => continue,
                // For the other faults, remembering the depth too only saves time.
                fault => {
                    let forgets_depth = matches!(fault, Fault::SkipsSeen { .. });
                    let depth = (!forgets_depth).then_some((left, direction));
                    if !self.seen.insert((slid.clone(), depth)) {
                        continue;
                    }
                }
            }
            self.visit(&mut slid, left - 1, Some(direction))?;
        }
        Some(())
    }
}
