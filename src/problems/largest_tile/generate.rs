//! Boards whose one-number answer still shows a wrong slide.
//!
//! On a random board many sequences of moves reach the best tile, so a fault rarely changes it. The
//! boards here are built around a chain, in which every tile and every move is needed:
//!
//! ```text
//! 2 2 4 8 16 32      scattered so that some five moves merge them all into 64
//! ```
//!
//! A chain of just the allowed length shows faults that lose a merge. One that is a move too long
//! shows faults that gain one. Some faults show on few chains, so each chain is also aimed at one
//! wrong rule in one direction: it is changed at random until that rule changes its answer.

use std::ops::RangeInclusive;

use super::wrong_search::reaches;
use crate::problems::slide::wrong_lines::{self as wrong, LineRule};
use crate::problems::slide::wrong_slide::WrongSlide;
use crate::problems::slide::{LARGEST_EXPONENT as LARGEST, lines_of};
use crate::random::Random;
use crate::super2048::best_tile::best_tile;
use crate::super2048::{Board, tile};

/// How many chains may be built for one board, and how many changes are tried on each.
const ATTEMPTS: usize = 40;
const CHANGES: usize = 160;
/// More spare tiles would give a chain other ways to finish.
const MAX_SPARES: u64 = 3;

const LOSE_A_MERGE: [LineRule; 4] = [
    wrong::pair_from_the_far_end,
    wrong::merge_one_pair,
    wrong::merge_before_packing,
    wrong::leave_gaps,
];
const GAIN_A_MERGE: [LineRule; 2] = [wrong::merge_twice, wrong::merge_twice_backwards];

/// The side, the percentage of cells that hold a tile, and the tiles' exponents. These give long
/// runs, many gaps, the slowest boards to search, and the largest answer.
const CROWDS: [(usize, usize, RangeInclusive<usize>); 5] = [
    (usize::MAX, 85, 1..=10),
    (8, 100, 1..=2),
    (usize::MAX, 100, 10..=10),
    (10, 60, 1..=1),
    (usize::MAX, 100, 1..=6),
];

/// What a chain is built for: each of the `rules` must change its answer, even in a program that
/// has that rule only for this `direction`.
struct Aim<'a> {
    rules: &'a [LineRule],
    direction: usize,
    /// 1 if the rules gain a merge, so that the chain must be a move too long. Otherwise 0.
    extra_links: usize,
}

/// Every seven indexes in a row give each kind of board, and every 40 give each aim.
pub fn board(
    moves: usize,
    index: u64,
    sides: &RangeInclusive<usize>,
    random: &mut Random,
) -> Board {
    let (least, most) = sides.clone().into_inner();
    let (lap, kind) = ((index / 7) as usize, (index % 7) as usize);
    let chain_side = random.between(if moves > 5 { 5 } else { 4 }, 6).clamp(least, most);
    // Three of the seven kinds lose a merge. They go through its four rules in four directions.
    let turn = (3 * lap + kind / 2) % 16;
    let lost = Aim { rules: &LOSE_A_MERGE[turn / 4..][..1], direction: turn % 4, extra_links: 0 };
    let gained = Aim { rules: &GAIN_A_MERGE, direction: lap % 4, extra_links: 1 };
    match kind {
        // A smaller board has too little room for a chain.
        0 | 1 | 2 | 4 if most < 4 => crowded(most, 80, 1..=4, random),
        0 => chained(moves, &lost, most, random),
        1 => chained(moves, &gained, chain_side, random),
        2 | 4 => chained(moves, &lost, chain_side, random),
        3 => {
            let lowest = random.between(1, 8);
            crowded((least + lap % 3).min(most), 70, lowest..=lowest + 2, random)
        }
        5 => stuck(random.between(least, most).max(2).min(most), random),
        _ => {
            let (side, percent_full, exponents) = CROWDS[lap % CROWDS.len()].clone();
            crowded(side.clamp(least, most), percent_full, exponents, random)
        }
    }
}

/// A full board with no two neighbours equal. Its one largest tile is in a corner, where a loop
/// that stops short overlooks it.
fn stuck(side: usize, random: &mut Random) -> Board {
    // Odd and even exponents alternate like the squares of a chessboard.
    let mut cells =
        lines_of(side, |row, column| (1 + (row + column) % 2 + 2 * random.below(4)) as u8);
    cells[random.pick(&[0, side - 1, side * side - side, side * side - 1])] = LARGEST;
    Board::from_exponents(side, cells)
}

/// Random tiles, of which there is at least one.
fn crowded(
    side: usize,
    percent_full: usize,
    exponents: RangeInclusive<usize>,
    random: &mut Random,
) -> Board {
    let cells = lines_of(side, |row, column| {
        let tile = random.between(*exponents.start(), *exponents.end()) as u8;
        if row + column == 0 || random.chance(percent_full) { tile } else { 0 }
    });
    Board::from_exponents(side, cells)
}

/// Builds and changes chains until one has its full length and meets the `aim`. If none does, a
/// random board takes its place.
fn chained(moves: usize, aim: &Aim<'_>, side: usize, random: &mut Random) -> Board {
    let length = moves + aim.extra_links;
    let highest_start = (usize::from(LARGEST) + 1).saturating_sub(length).max(1);
    let any_start = random.between(1, highest_start);
    let start = random.pick(&[1, any_start, highest_start]) as u8;
    let target = start + length as u8;
    for _ in 0..ATTEMPTS {
        let Some(mut board) = chain(side.min(6), start, length, random) else { continue };
        for _ in 0..CHANGES {
            let other = changed(&board, start, random);
            let sum: u64 = other.exponents().iter().copied().map(tile::value).sum();
            // A change is kept if the board has few spare tiles, and still needs every move.
            if sum <= (1 << target) + (MAX_SPARES << start)
                && best_tile(&other, length).exponent == target
                && best_tile(&other, length - 1).exponent < target
            {
                board = other;
                if aim.is_met(&board, moves, target) {
                    return spread(&board, side, random);
                }
            }
        }
    }
    crowded(side, 80, 1..=4, random)
}

impl Aim<'_> {
    /// Whether each rule changes the answer for a chain that ends in `target`.
    fn is_met(&self, board: &Board, moves: usize, target: u8) -> bool {
        let scope = std::array::from_fn(|direction| direction == self.direction);
        self.rules.iter().all(|&rule| {
            let slide = WrongSlide::new(rule, scope);
            reaches(slide, board, moves, target, self.extra_links) == Some(self.extra_links > 0)
        })
    }
}

/// Adds a link at a time, wherever one more move can merge it. `None` if one does not fit.
fn chain(side: usize, start: u8, length: usize, random: &mut Random) -> Option<Board> {
    const TRIES: usize = 300;
    let mut board = Board::from_exponents(side, vec![0; side * side]);
    put(&mut board, start, random);
    for links in 0..length {
        let link = start + links as u8;
        board = (0..TRIES).find_map(|tried| {
            let mut longer = board.clone();
            // After many failures, the tiles that are there must be in the way.
            if tried > TRIES / 5 {
                longer.exponents_mut().swap(random.below(side * side), random.below(side * side));
            }
            // No file may hold a 2048, so that link is two tiles.
            for _ in 0..=link.saturating_sub(LARGEST) {
                put(&mut longer, link.min(LARGEST), random);
            }
            (best_tile(&longer, links + 1).exponent > link).then_some(longer)
        })?;
    }
    Some(board)
}

/// Puts `tile` on an empty cell, if there is one.
fn put(board: &mut Board, tile: u8, random: &mut Random) {
    let cells = board.exponents_mut();
    let empty: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
    if !empty.is_empty() {
        cells[random.pick(&empty)] = tile;
    }
}

/// The board with two cells swapped, a tile split into halves, or one more of the `smallest` tile.
fn changed(board: &Board, smallest: u8, random: &mut Random) -> Board {
    let mut other = board.clone();
    let (cells, side) = (other.exponents_mut(), board.width());
    let tiles: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] > 0).collect();
    let cell = random.pick(&tiles);
    let in_line = if random.chance(50) {
        cell - cell % side + random.below(side)
    } else {
        cell % side + side * random.below(side)
    };
    match random.below(4) {
        0 if cells[in_line] == 0 && cells[cell] > smallest => {
            cells[cell] -= 1;
            cells[in_line] = cells[cell];
        }
        1 => put(&mut other, smallest, random),
        2 => cells.swap(cell, in_line),
        _ => cells.swap(cell, random.below(side * side)),
    }
    other
}

/// The board with empty rows and columns put in between its own, up to `side`. That changes no
/// answer.
fn spread(board: &Board, side: usize, random: &mut Random) -> Board {
    let old = board.width();
    let (rows, columns) = (places(old, side, random), places(old, side, random));
    let mut cells = vec![0; side * side];
    for (cell, &tile) in board.exponents().iter().enumerate() {
        cells[rows[cell / old] * side + columns[cell % old]] = tile;
    }
    Board::from_exponents(side, cells)
}

/// `count` of the numbers below `side`, in order, with the first and the last among them.
fn places(count: usize, side: usize, random: &mut Random) -> Vec<usize> {
    let mut places: Vec<usize> = (0..side).collect();
    while places.len() > count {
        places.remove(random.between(1, places.len() - 2));
    }
    places
}
