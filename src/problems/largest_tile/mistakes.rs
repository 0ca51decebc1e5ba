//! Wrong rules for the largest tile: each wrong slide, and faults in the search around it.

use super::TileCase;
use super::wrong_search::{Fault, answer_with, reaches};
use crate::problems::case::plain_number;
use crate::problems::mistakes::{Mistake, Name, Rule, WRONG_DIRECTION};
use crate::problems::slide::wrong_lines::UNMOVED;
use crate::problems::slide::wrong_slide::{self, EVERY_WAY, WrongSlide};
use crate::problems::slide::{SIDE_1, value};
use crate::super2048::Direction;
use crate::super2048::best_tile::best_tile;

const TOO_FEW: Name = Name { id: "too-few-moves", title: "too few moves are searched" };
const TOO_MANY: Name = Name { id: "too-many-moves", title: "too many moves are searched" };
const MISSING: Name = Name { id: "missing-direction", title: "a direction is never played" };
const NO_REPEAT: Name = Name { id: "no-repeat", title: "no direction is played twice running" };
const NOT_RESTORED: Name =
    Name { id: "not-restored", title: "the board is not restored after a try" };
const START_IGNORED: Name = Name { id: "start-ignored", title: "the starting tiles do not count" };
const SEEN: Name =
    Name { id: "seen-without-depth", title: "a board is marked as seen without its depth" };
const STUCK: Name = Name { id: "stuck-is-zero", title: "a board that cannot move gives 0" };

/// A deeper search of a larger board would take too long.
const MAX_SIDE: usize = 24;

/// One number says little, so each of these must explain several before it is named.
pub fn all(moves: usize) -> Vec<Mistake> {
    let mut all = Vec::new();
    for mistake in wrong_slide::mistakes() {
        match mistake.name {
            // Swapped directions change no answer here. If `left` slides up, then `left` is
            // missing, which the next arm covers.
            Some(WRONG_DIRECTION) => {}
            Some(UNMOVED) if mistake.scope() != EVERY_WAY => {
                all.push(Mistake::new(MISSING, "all four should be tried", mistake.rule));
            }
            _ => all.push(mistake),
        }
    }
    // A solution of the harder problem searches ten moves.
    for depth in (1..=moves + 2).chain([10]).filter(|&depth| depth != moves) {
        let name = if depth < moves { TOO_FEW } else { TOO_MANY };
        let detail = format!("the search should go {moves} moves deep");
        all.push(Mistake::new(name, &detail, Rule::Depth(depth)));
    }
    all.push(Mistake::new(STUCK, "its largest tile should be the answer", Rule::ZeroIfStuck));
    all.push(Mistake::new(SIDE_1, "its one tile should be the answer", Rule::ZeroOnSide1));
    for order in wrong_slide::four_directions() {
        if Direction::ALL.iter().all(|way| order.contains(way)) {
            all.extend(faults_in(order, moves).into_iter().map(|fault| describe(fault, order)));
        }
    }
    all.into_iter().map(Mistake::needing_repeats).collect()
}

/// The faults to try with this `order` of the directions. What most of them print depends on it.
fn faults_in(order: [Direction; 4], moves: usize) -> Vec<Fault> {
    let mut faults = vec![Fault::UndoesNothing, Fault::UndoesDeeperMoves, Fault::UndoesLastMove];
    // If one direction is not undone, it matters only which directions come after that one. So of
    // the orders that agree in this, only the sorted one is tried.
    let numbers = order.map(|way| way as usize);
    for at in (0..3).filter(|&at| numbers[..at].is_sorted() && numbers[at + 1..].is_sorted()) {
        faults.push(Fault::UndoesAllBut(order[at]));
    }
    for (marks_start, marks_leaves) in [(true, true), (true, false), (false, true)] {
        faults.push(Fault::SkipsSeen { marks_start, marks_leaves });
    }
    if order == Direction::ALL {
        faults.extend([moves, 1].map(Fault::CountsMergesOfLast));
        faults.push(Fault::NeverRepeats);
    }
    faults
}

fn describe(fault: Fault, order: [Direction; 4]) -> Mistake {
    let (name, detail) = match fault {
        Fault::SkipsSeen { .. } => {
            (SEEN, "a board that is met again with more moves left should be searched again")
        }
        Fault::NeverRepeats => (NO_REPEAT, "the search should try left twice, as `2 2 4` needs"),
        Fault::CountsMergesOfLast(_) => {
            (START_IGNORED, "a tile should count even if no merge made it")
        }
        Fault::UndoesLastMove => {
            (NOT_RESTORED, "each depth of the search should have its own copy of the board")
        }
        _ => (NOT_RESTORED, "each direction should start from the same board"),
    };
    Mistake::new(name, detail, Rule::Search(fault, order))
}

/// See [`Case::follows`](crate::problems::Case::follows).
pub fn follows(case: &TileCase, rule: Rule, given: &[u8]) -> Option<bool> {
    let (given, side) = (plain_number(given), case.board.width());
    // Every rule answers with 0 or with a tile.
    let Some(given) = (0..100).find(|&exponent| given == Some(value(exponent))) else {
        return Some(false);
    };
    let answer = match rule {
        Rule::Slide(slide) => return ends_at(case, slide, given),
        _ if side > MAX_SIDE => return None,
        Rule::Depth(moves) => best_tile(&case.board, moves).exponent,
        Rule::Search(fault, order) => answer_with(fault, order, case)?,
        Rule::ZeroIfStuck if case.is_stuck() => 0,
        Rule::ZeroOnSide1 if side == 1 => 0,
        _ => case.best(),
    };
    Some(answer == given)
}

/// Whether a program with this `slide` reaches the tile of exponent `given`, and none above it.
fn ends_at(case: &TileCase, slide: WrongSlide, given: u8) -> Option<bool> {
    let makes_given = makes(case, slide, given);
    if makes_given == Some(false) || makes(case, slide, given + 1)? {
        return Some(false);
    }
    makes_given
}

/// Whether a program with this `slide` can make the tile of exponent `target`.
fn makes(case: &TileCase, slide: WrongSlide, target: u8) -> Option<bool> {
    // These lines make an 8 only under a rule that merges a tile twice in one move.
    let merges_twice = [[1, 0, 1, 2], [1, 1, 0, 2], [2, 1, 1, 0]].into_iter().any(|mut line| {
        (slide.rule)(&mut line);
        line.contains(&3)
    });
    // Ways with few extra merges are found soonest, and only the last search can rule one out.
    let extra_merges: &[usize] = if merges_twice { &[0, 1, 2, 100] } else { &[0] };
    for &extra in extra_merges {
        if reaches(slide, &case.board, case.search.moves, target, extra)? {
            return Some(true);
        }
    }
    Some(false)
}
