//! What all players with the same options share: the static score's look-up tables, and the tables
//! of solved positions.
//!
//! Looking up a move never builds a table. It says which table is missing, and the caller decides
//! whether to wait for it, as `ai hint` does, or to play on without it, as the terminal game does.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Effort;
use super::corner::{self, Corner};
use super::packed::Packed;
use super::search::{ANY_MOVE, Allowed, Search};
use super::table::Table;
use super::three_by_three::PerfectTable;
use super::tuned::Tuned;
use crate::super2048::{Board, Direction};
use crate::system::cache::{self, Cache, News};

/// Hears how the building of a table is going.
pub type Listener = dyn Fn(News) + Send + Sync;

/// The error of a table that is asked for a move before it has been prepared.
#[derive(Debug, PartialEq)]
pub struct NotBuilt;

/// A table of solved positions that is kept in the cache folder.
pub trait Stored: Sync {
    fn cache(&self) -> &Cache;

    /// The size of the table in bytes.
    fn length(&self) -> usize;

    /// The most bytes that are in use while the table is built, its own included.
    fn memory_to_build(&self) -> usize;

    /// Works out the table's bytes. `report` hears how many steps of how many are done.
    fn build(&self, report: &dyn Fn(usize, usize)) -> Vec<u8>;

    /// Builds the table on all cores, unless the cache has all of it.
    fn prepare(&self, listener: &Listener) -> io::Result<()> {
        let report = |done, all| listener(News::Building { percent: (100 * done / all) as u8 });
        let build = || {
            // The table gets its own threads, since the caller's may all be waiting for it. They
            // start before the memory is asked for, because they take some too.
            let pool = rayon::ThreadPoolBuilder::new().build().map_err(|cause| {
                io::Error::other(format!("cannot start the threads that build a table: {cause}"))
            })?;
            pool.install(|| {
                cache::require_memory(self.memory_to_build())?;
                Ok(self.build(&report))
            })
        };
        self.cache().prepare(self.length(), build, listener)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableName {
    Corner(Corner),
    ThreeByThree,
}

/// The options and the tables that players share. Each table is made when a board first needs it.
pub struct Knowledge {
    pub effort: Effort,
    pub four_chance: u8,
    cache_folder: Option<PathBuf>,
    listener: Box<Listener>,
    model: OnceLock<Tuned>,
    rescuer: OnceLock<Tuned>,
    /// In the order of [`Corner::ALL`].
    corners: [OnceLock<Table>; Corner::ALL.len()],
    three_by_three: OnceLock<PerfectTable>,
}

impl Knowledge {
    /// `four_chance` is how often a new tile is a 4, in percent. Panics if it is over 100.
    pub fn new(effort: Effort, four_chance: u8, listener: Box<Listener>) -> Self {
        assert!(four_chance <= 100);
        let cache_folder = crate::system::folders::cache();
        let (model, rescuer, corners, three_by_three) = Default::default();
        Self {
            effort,
            four_chance,
            cache_folder,
            listener,
            model,
            rescuer,
            corners,
            three_by_three,
        }
    }

    pub fn cache_folder(&self) -> Option<&Path> {
        self.cache_folder.as_deref()
    }

    pub fn model(&self) -> &Tuned {
        self.model.get_or_init(|| Tuned::new(&self.effort.weights()))
    }

    /// The model that takes the place of [`Self::model`] on a broken `board`. The usual weights only
    /// lead from one table to the next. Those of `quick` are tuned to survive without any.
    pub fn rescuer(&self, board: Packed) -> Option<&Tuned> {
        let is_needed = self.effort != Effort::Quick && corner::is_broken(board);
        is_needed.then(|| self.rescuer.get_or_init(|| Tuned::new(&Effort::Quick.weights())))
    }

    /// The tables that boards of this `side` may need. `quick` has none, since building them costs
    /// more than dozens of quick games.
    pub fn tables(&self, side: usize) -> Vec<TableName> {
        match (side, self.effort) {
            (4, Effort::Default | Effort::Strong) => Corner::ALL.map(TableName::Corner).to_vec(),
            (3, Effort::Strong) => vec![TableName::ThreeByThree],
            _ => Vec::new(),
        }
    }

    pub fn prepare(&self, name: TableName) -> io::Result<()> {
        self.table(name).prepare(&self.listener)
    }

    /// The size of a table's file. That of the 3x3 table is known only once it is prepared.
    pub fn size_on_disk(&self, name: TableName) -> usize {
        cache::size_on_disk(self.table(name).length())
    }

    /// The moves on `board` among which the search may choose: a table's, or else all. The error
    /// names the table that must be prepared first.
    pub fn allowed_moves(&self, board: &Board) -> Result<Allowed, TableName> {
        if let Some(board) = Packed::new(board) {
            return self.allowed_on_4x4(board);
        }
        if self.effort != Effort::Strong || board.width() != 3 {
            return Ok(ANY_MOVE);
        }
        let moves = self.three_by_three().best_moves(board).or(Err(TableName::ThreeByThree))?;
        Ok(moves.unwrap_or(ANY_MOVE))
    }

    /// On 4x4, the moves that serve a carry come before a table's move.
    pub fn allowed_on_4x4(&self, board: Packed) -> Result<Allowed, TableName> {
        if self.effort == Effort::Quick {
            return Ok(ANY_MOVE);
        }
        if let Some(moves) =
            corner::carry::best_moves(board, self.four_chance, self.effort.budget())
        {
            return Ok(moves);
        }
        let Some((corner, symmetry, walled)) = corner::locked(board) else { return Ok(ANY_MOVE) };
        let best = self.corner(corner).best_move(walled).or(Err(TableName::Corner(corner)))?;
        Ok(match best {
            Some(best) if !self.is_blunder(symmetry.apply(board), best) => {
                symmetry.undo_on_moves(Direction::ALL.map(|way| way == best))
            }
            _ => ANY_MOVE,
        })
    }

    /// Whether a search overrules the table's move on a `board` with walls at the top left. The
    /// table is far better at building tiles, so the search looks only for two things that it misses.
    pub(super) fn is_blunder(&self, board: Packed, direction: Direction) -> bool {
        if !corner::has_small_wall(board) {
            return false;
        }
        let model = self.model();
        let (budget, tolerance) = if corner::is_about_to_open(board) {
            // The table takes its walls to last, so it cannot see the traps that follow their merge.
            (self.effort.budget(), 0.01 * model.height(board.cell(1).min(board.cell(4))))
        } else {
            // The table may take a real risk to avoid a safe position that it leaves out.
            (self.effort.budget() / 16, 0.1 * model.height(board.largest()))
        };
        let mut search = Search::new(self.four_chance);
        let values = model.compare_moves(&mut search, board, ANY_MOVE, budget);
        values[direction as usize].is_none_or(|value| value < -tolerance)
    }

    fn table(&self, name: TableName) -> &dyn Stored {
        match name {
            TableName::Corner(corner) => self.corner(corner),
            TableName::ThreeByThree => self.three_by_three(),
        }
    }

    fn corner(&self, corner: Corner) -> &Table {
        self.corners[corner as usize]
            .get_or_init(|| Table::new(corner.plan(self.four_chance), self.file(corner.name())))
    }

    fn three_by_three(&self) -> &PerfectTable {
        self.three_by_three.get_or_init(|| PerfectTable::new(self.four_chance, self.file("3x3")))
    }

    fn file(&self, table: &str) -> Option<PathBuf> {
        Some(self.cache_folder()?.join(format!("{table}-{}.table", self.four_chance)))
    }
}
