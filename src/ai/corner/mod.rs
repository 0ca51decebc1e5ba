//! Exact moves for a locked corner: one that is filled by large tiles, which must not move.
//!
//! Most games are lost when large tiles fill a corner and the next has to be built in the cells
//! left, which takes hundreds of moves: far beyond any search.
//!
//! ```text
//! 16384  8192  4096     2          #   #   #   2
//!  2048  1024   256     .    →     #   # 256   .
//!   128    32     8     2        128  32   8   2
//!     4     2     .     .          4   2   .   .
//! ```
//!
//! While the five stand still their sizes do not matter, so they become walls, and a table has the
//! moves with the best chance of building the next tile.
//!
//! There are three shapes. Those with six and seven walls are the last stretches before 65536.
//!
//! ```text
//! # # # .      # # # .      # # # .
//! # # G .      # # # .      # # # .      The goal G is a 1024 beside five walls,
//! . . . .      G . . .      # G . .      and a 512 beside six or seven.
//! . . . .      . . . .      . . . .
//! ```
//!
//! On the way to its 1024, the goal's cell beside five walls holds a 128, a 256 and a 512 in turn.
//! So that table also serves corners whose smallest wall is less than 1024: as soon as the tile on
//! the goal's cell equals that wall, the search takes over and merges the two.
//!
//! Fixed walls are this method's limit: a table with no position left out does no better. Letting
//! the large tiles shift does a little better, but takes far larger tables, as in
//! <https://github.com/game-difficulty/2048EndgameTablebase>.

pub mod carry;
mod costs;

use super::packed::{Packed, Symmetry};
use super::table::plan::{Plan, WALL, layer_of};
use crate::super2048::tile;

// The exponents of some tiles.
const TILE_8: u8 = 3;
const TILE_32: u8 = 5;
const TILE_64: u8 = 6;
const TILE_128: u8 = 7;
const TILE_512: u8 = 9;
const TILE_1024: u8 = 10;
const TILE_2048: u8 = 11;

/// A shape of walls that has a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Corner {
    Five,
    Six,
    Seven,
}

impl Corner {
    pub const ALL: [Self; 3] = [Self::Five, Self::Six, Self::Seven];

    pub fn name(self) -> &'static str {
        match self {
            Self::Five => "five-walls",
            Self::Six => "six-walls",
            Self::Seven => "seven-walls",
        }
    }

    /// A board with the walls and nothing else.
    pub fn walls(self) -> Packed {
        match self {
            Self::Five => Packed(0x00ff_0fff),
            Self::Six => Packed(0x0fff_0fff),
            Self::Seven => Packed(0x000f_0fff_0fff),
        }
    }

    pub fn plan(self, four_chance: u8) -> Plan {
        const W: u8 = WALL;
        // Beside six or seven walls so few cells are free that no costs are needed.
        let seven = Plan {
            limits: [W, W, W, 6, W, W, W, 7, W, 9, 8, 7, 7, 8, 7, 6],
            costs: Vec::new(),
            goal_cell: 9,
            goal: TILE_512,
            largest_stray: TILE_512,
            outside: 0.001,
            // The tiles add up to at most the goal, and 64 in small tiles beside it.
            layers: (512 + 64) / 2,
            layer_size: usize::MAX,
            four_chance,
        };
        match self {
            Self::Seven => seven,
            Self::Six => Plan {
                limits: [W, W, W, 6, W, W, W, 6, 9, 8, 7, 6, 7, 6, 6, 5],
                goal_cell: 8,
                largest_stray: TILE_32,
                ..seven
            },
            Self::Five => Plan {
                // Most of the best games keep a 256 in the top right corner.
                limits: [W, W, W, 9, W, W, 10, 9, 9, 9, 9, 9, 7, 7, 7, 7],
                costs: costs::COSTS.to_vec(),
                goal_cell: 6,
                goal: TILE_1024,
                largest_stray: TILE_64,
                // Where the table's chance is below this, the search may do better by moving walls.
                outside: 0.1,
                layers: (1024 + 64) / 2,
                // More would add under 0.1% to the chance of reaching the goal.
                layer_size: 1_500_000,
                four_chance,
            },
        }
    }

    /// `board` with its large tiles made walls, if they fill its top left corner in this shape.
    fn with_walls(self, board: Packed) -> Option<Packed> {
        let walls = self.walls();
        let free = Packed(board.0 & !walls.0);
        // One bit for each exponent that stands on a wall's cell.
        let mut exponents = 0_u16;
        for cell in (0..16).filter(|&cell| walls.cell(cell) == WALL) {
            exponents |= 1 << board.cell(cell);
        }
        let smallest = exponents.trailing_zeros() as u8;
        // Unless the walls all differ and are the largest tiles, there is merging to do.
        if exponents.count_ones() != walls.0.count_ones() / 4 || free.largest() >= smallest {
            return None;
        }
        let has_table = match self {
            // The new tile must be able to merge with the smallest wall, from below or from the
            // right. Even a wall of 8 is worth having, since the table avoids traps better than the
            // search. Before there is a 2048 the search is good enough, so early hints need no table.
            Self::Five => {
                (board.cell(2) == smallest || board.cell(5) == smallest)
                    && smallest >= TILE_8
                    && board.largest() >= TILE_2048
            }
            Self::Six => smallest > TILE_512 && free.largest() < TILE_512,
            Self::Seven => smallest == TILE_512 && board.cell(8) == TILE_512,
        };
        has_table.then_some(Packed(free.0 | walls.0))
    }
}

/// If large tiles fill a corner of `board`: their shape, the turn or flip that brings them to the
/// top left, and the turned board with those tiles made walls.
pub fn locked(board: Packed) -> Option<(Corner, Symmetry, Packed)> {
    for symmetry in Symmetry::all() {
        let turned = symmetry.apply(board);
        for corner in Corner::ALL.into_iter().rev() {
            if let Some(walled) = corner.with_walls(turned) {
                return Some((corner, symmetry, walled));
            }
        }
    }
    None
}

/// Whether a locked corner at the top left of `board` has a wall of 128 or less.
pub fn has_small_wall(board: Packed) -> bool {
    board.cell(2).min(board.cell(5)) <= TILE_128
}

/// Whether a new tile is about to merge with the last wall of the second row, on a `board` with five
/// walls at the top left. That leaves a gap in the row, so that a trap may shift it.
pub fn is_about_to_open(board: Packed) -> bool {
    // Some small tiles are always left over when a large one is built.
    const LEFT_OVER: u64 = 8;
    let free_sum = 2 * layer_of(Packed(board.0 & !Corner::Five.walls().0)) as u64;
    board.cell(5) < board.cell(2) && free_sum >= tile::value(board.cell(5)) + LEFT_OVER
}

/// Whether `board` has at least four large tiles, and no corner from which they descend. A tile that
/// has an equal may stand anywhere, since the two must travel to merge.
pub fn is_broken(board: Packed) -> bool {
    let is_out_of_order = |symmetry: Symmetry| {
        let cells = symmetry.apply(board).cells();
        let is_behind_a_smaller_tile = |cell: usize| {
            let is_smaller = |before: usize| (1..cells[cell]).contains(&cells[before]);
            !cell.is_multiple_of(4) && is_smaller(cell - 1) || cell >= 4 && is_smaller(cell - 4)
        };
        let is_alone = |exponent: u8| cells.iter().filter(|&&other| other == exponent).count() == 1;
        (0..16).any(|cell| {
            cells[cell] >= TILE_64 && is_behind_a_smaller_tile(cell) && is_alone(cells[cell])
        })
    };
    board.count_from(TILE_64) >= 4 && Symmetry::all().all(is_out_of_order)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::super2048::Board;

    fn board(first: [u64; 4], second: [u64; 4], third: [u64; 4]) -> Packed {
        Packed::new(&Board::from_rows([first, second, third, [4, 2, 0, 0]]).unwrap()).unwrap()
    }

    #[test]
    fn every_corner_and_every_size_of_wall_looks_the_same() {
        let free = board([0, 0, 0, 2], [0, 0, 64, 0], [32, 8, 0, 0]);
        let expected = Packed(free.0 | Corner::Five.walls().0);
        for walls in [[16384, 8192, 4096, 2048, 1024], [1 << 20, 2048, 128, 4096, 256]] {
            let [a, b, c, d, e] = walls;
            for symmetry in Symmetry::all() {
                let turned = symmetry.apply(board([a, b, c, 2], [d, e, 64, 0], [32, 8, 0, 0]));
                assert_eq!(locked(turned).map(|(_, _, walled)| walled), Some(expected));
            }
        }
    }

    #[test]
    fn a_corner_is_broken_by_a_lone_large_tile_behind_a_smaller_one() {
        for (first, second, third, is_expected) in [
            ([4096, 2048, 1024, 2], [4, 512, 64, 0], [8, 2, 0, 0], true),
            ([4096, 2048, 16, 2], [1024, 512, 64, 0], [8, 2, 0, 0], true),
            ([4096, 2048, 64, 2], [1024, 512, 32, 0], [8, 16, 0, 0], false),
            // The 512 can still slide back.
            ([4096, 2048, 1024, 2], [0, 512, 64, 0], [8, 2, 0, 0], false),
            // The two 512s are on their way to a merge.
            ([4096, 2048, 4, 2], [1024, 512, 8, 2], [2, 512, 4, 0], false),
            // Three large tiles leave room enough.
            ([4096, 2048, 4, 2], [4, 512, 8, 0], [8, 2, 0, 0], false),
        ] {
            for symmetry in Symmetry::all() {
                let turned = symmetry.apply(board(first, second, third));
                assert_eq!(is_broken(turned), is_expected, "{first:?} {second:?} {third:?}");
            }
        }
    }

    #[test]
    fn the_last_stretches_have_their_own_tables() {
        let (first, second) = ([32768, 16384, 8192, 2], [4096, 2048, 1024, 0]);
        let shape = |third| locked(board(first, second, third)).map(|(corner, ..)| corner);
        assert_eq!(shape([256, 128, 0, 0]), Some(Corner::Six));
        assert_eq!(shape([512, 128, 0, 0]), Some(Corner::Seven));
    }

    #[test]
    fn the_search_keeps_the_boards_that_are_early_or_have_merging_to_do() {
        for (first, second) in [
            ([1024, 512, 256, 2], [128, 64, 4, 0]),
            ([4096, 2048, 1024, 2], [512, 256, 256, 0]),
            ([4096, 2048, 512, 2], [512, 256, 4, 0]),
            ([4096, 2048, 1024, 2], [256, 512, 4, 0]),
            ([4096, 2048, 1024, 2], [512, 4, 2, 0]),
        ] {
            assert!(locked(board(first, second, [8, 2, 0, 0])).is_none(), "{first:?} {second:?}");
        }
    }
}
