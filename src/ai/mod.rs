//! A 2048 player. Its move depends on the board and the options alone.
//!
//! [`search`] looks a few moves ahead, and scores the boards that it reaches with [`tuned`] on 4x4,
//! or else with `any_size`. Once five large tiles fill a [`corner`], a [`table`] of solved
//! positions gives the move instead, and [`corner::carry`] merges them. If the corner breaks, the
//! search changes to weights that value room. On 2x2, and on 3x3 at `strong`, each move has the
//! highest expected score: see `two_by_two` and `three_by_three`.
//! [`knowledge`] holds the tables, `games` plays whole games, and `summary` describes them.

mod any_size;
pub mod corner;
pub(crate) mod games;
pub mod knowledge;
pub mod packed;
pub mod search;
pub(crate) mod summary;
pub mod table;
#[cfg(test)]
mod tests;
mod three_by_three;
pub mod tuned;
mod two_by_two;
mod weights;

use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::super2048::{Board, Direction};
use any_size::{AnySize, Cells};
use knowledge::{Knowledge, TableName};
use packed::Packed;
use search::{ANY_MOVE, Allowed, Search};
use tuned::Weights;
use weights::{QUICK_WEIGHTS, WEIGHTS};

// These two are exported here for the programs in `tools/ai`, which can reach only public items.
pub use crate::random::Random;
pub use crate::super2048::game::USUAL_FOUR_CHANCE;

pub const SIDES: RangeInclusive<usize> = 2..=8;

/// How much work a move may take. It is counted in positions, so results do not depend on speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Effort {
    /// Hundredths of a millisecond a move, and no tables
    Quick,
    /// Tenths of a millisecond a move
    #[default]
    Default,
    /// About a millisecond a move. Perfect on 3x3
    Strong,
}

impl Effort {
    /// About how many positions the search may look at for a move on 4x4.
    pub fn budget(self) -> u64 {
        match self {
            Self::Quick => 1_400,
            Self::Default => 25_000,
            Self::Strong => 60_000,
        }
    }

    /// The budget on other sides, counted in cells. There the search makes every move, while on 4x4
    /// the tables make most of them.
    fn budget_on_any_size(self) -> u64 {
        match self {
            Self::Quick => 1_400,
            Self::Default => 20_000,
            Self::Strong => 100_000,
        }
    }

    pub fn weights(self) -> Weights {
        if self == Self::Quick { QUICK_WEIGHTS } else { WEIGHTS }
    }
}

/// How far each move falls short of the best one, in the order of [`Direction::ALL`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values([Option<f32>; 4]);

impl Values {
    /// 0 for the best move, and less for a worse one. `None` for a move that changes nothing, and
    /// for one that a table or a carry ruled out: those name good moves, but measure no others.
    pub fn of(self, direction: Direction) -> Option<f32> {
        self.0[direction as usize]
    }

    /// `None` if no move is legal.
    pub fn best(self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.of(direction) == Some(0.0))
    }
}

/// A player for one thread. It owns the search's cache of positions, and shares the rest. Its
/// methods panic on a board of more than 64 cells.
pub struct Player {
    knowledge: Arc<Knowledge>,
    tuned: Search<Packed>,
    any_size: Search<Cells>,
}

impl Player {
    pub fn new(knowledge: Arc<Knowledge>) -> Self {
        let four_chance = knowledge.four_chance;
        Self { knowledge, tuned: Search::new(four_chance), any_size: Search::new(four_chance) }
    }

    /// Compares the moves on `board`. If that takes a table which is not built yet, this builds it,
    /// and fails if there is not enough memory.
    pub fn values(&mut self, board: &Board) -> io::Result<Values> {
        loop {
            match self.knowledge.allowed_moves(board) {
                Ok(allowed) => return Ok(self.search(board, allowed)),
                Err(missing) => self.knowledge.prepare(missing)?,
            }
        }
    }

    /// Like [`Self::values`], but never waits for a table. If one is missing, the search decides
    /// alone, and that table's name is returned too.
    pub fn values_at_once(&mut self, board: &Board) -> (Values, Option<TableName>) {
        let allowed = self.knowledge.allowed_moves(board);
        (self.search(board, allowed.unwrap_or(ANY_MOVE)), allowed.err())
    }

    fn search(&mut self, board: &Board, allowed: Allowed) -> Values {
        let Knowledge { effort, four_chance, .. } = *self.knowledge;
        if let Some(board) = Packed::new(board) {
            let model = self.knowledge.rescuer(board).unwrap_or_else(|| self.knowledge.model());
            Values(model.compare_moves(&mut self.tuned, board, allowed, effort.budget()))
        } else if board.exponents().len() == 4 {
            Values(two_by_two::compare_moves(board, four_chance))
        } else {
            let (model, cells) = AnySize::new(board);
            Values(self.any_size.compare_moves(&model, cells, allowed, effort.budget_on_any_size()))
        }
    }
}
