//! Plays whole games on several threads, with our player or any other bot, and hands them over in
//! order.

use std::io;
use std::sync::Mutex;

use serde::Serialize;

use super::Player;
use crate::super2048::game::Game;
use crate::super2048::{Board, Direction, tile};
use crate::system::threads::{Threads, in_order, lock};

/// Each thread's player has a search cache of up to 2.4 MB, or is a process of its own.
const MAX_THREADS: usize = 32;
const MOVES_BETWEEN_REPORTS: u64 = 256;

/// A player of whole games: ours, or another program.
pub trait Bot {
    /// `board` has at least one legal move. An error is no fault of the bot's, and ends all games.
    fn choose(&mut self, board: &Board) -> io::Result<Reply>;
}

pub enum Reply {
    /// A legal move.
    Move(Direction),
    Fault(Fault),
}

impl Bot for Player {
    fn choose(&mut self, board: &Board) -> io::Result<Reply> {
        Ok(Reply::Move(self.values(board)?.best().expect("some move is legal")))
    }
}

/// Why a bot's game ended early.
pub struct Fault {
    pub kind: FaultKind,
    /// What the bot did, as in "moved left, which changes nothing".
    pub deed: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    IllegalMove,
    Crash,
    TimeLimit,
}

/// The result of a game, as a line of `ai play --json` gives it.
#[derive(Serialize)]
pub struct Outcome {
    pub seed: u64,
    pub score: u64,
    pub moves: u64,
    pub largest_tile: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultKind>,
    /// Whether the game got to [`Series::until`], if there is such a tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached: Option<bool>,
}

/// A game, and the moves that led to it.
pub struct Record {
    pub seed: u64,
    pub start: Game,
    pub game: Game,
    pub moves: Vec<Direction>,
    pub fault: Option<Fault>,
}

impl Record {
    /// Whether the bot crashed or stayed silent before its first move. Such a bot does not work at
    /// all, whereas a wrong move may be a slip on one board.
    pub fn has_dead_bot(&self) -> bool {
        let fault = self.fault.as_ref();
        self.moves.is_empty() && fault.is_some_and(|fault| fault.kind != FaultKind::IllegalMove)
    }

    fn play_move(&mut self, bot: &mut dyn Bot) -> io::Result<()> {
        match bot.choose(self.game.board())? {
            Reply::Move(direction) => {
                self.game.play(direction);
                self.moves.push(direction);
            }
            Reply::Fault(fault) => self.fault = Some(fault),
        }
        Ok(())
    }
}

/// The value of the largest tile, or 0 if the board is empty.
pub fn largest_tile(board: &Board) -> u64 {
    tile::value(board.exponents().iter().copied().fold(0, u8::max))
}

/// Games whose seeds count up from `first_seed`.
pub struct Series {
    pub games: u64,
    pub first_seed: u64,
    /// The games start from these boards in turn. With none, each is a new game of this `side`.
    pub boards: Vec<Board>,
    pub side: usize,
    pub four_chance: u8,
    pub max_moves: u64,
    /// A game stops as soon as it has this tile, or a larger one.
    pub until: Option<u64>,
    /// Whether a bot that finished a game without a fault plays another, in place of a new bot.
    pub reuses_bots: bool,
}

impl Series {
    /// Calls `finished` with each game as soon as those before it are in, and stops if that fails.
    /// `under_way` is called now and then with a game's number, from 1, and its score so far.
    ///
    /// The first move of the first game is made before any other game starts. If it shows that the
    /// bot is [dead](Record::has_dead_bot), that game is the only one.
    pub fn play<B: Bot + Send>(
        &self,
        threads: Threads,
        new_bot: impl Fn() -> io::Result<B> + Sync,
        under_way: impl Fn(u64, u64) + Sync,
        mut finished: impl FnMut(Record) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let (mut record, mut bot) = (self.start(0), new_bot()?);
        if self.goes_on(&record) {
            record.play_move(&mut bot)?;
        }
        if record.has_dead_bot() {
            return finished(record);
        }
        let first_game = Mutex::new(Some((record, bot)));
        // A thread starts a bot only when none is idle, so there are never more bots than threads.
        let idle_bots = Mutex::new(Vec::new());
        let play_game = |index: u64, is_wanted: &dyn Fn() -> bool| {
            let (mut record, mut bot) = if index == 0 {
                lock(&first_game).take().expect("each game is played once")
            } else {
                let idle = lock(&idle_bots).pop();
                (self.start(index), idle.map_or_else(&new_bot, Ok)?)
            };
            while self.goes_on(&record) && is_wanted() {
                record.play_move(&mut bot)?;
                if record.game.moves().is_multiple_of(MOVES_BETWEEN_REPORTS) {
                    under_way(index + 1, record.game.score());
                }
            }
            if self.reuses_bots && record.fault.is_none() {
                lock(&idle_bots).push(bot);
            }
            io::Result::Ok(record)
        };
        in_order(self.games, threads.count().min(MAX_THREADS), play_game, finished)
    }

    pub fn outcome(&self, Record { seed, game, fault, .. }: &Record) -> Outcome {
        Outcome {
            seed: *seed,
            score: game.score(),
            moves: game.moves(),
            largest_tile: largest_tile(game.board()),
            fault: fault.as_ref().map(|fault| fault.kind),
            reached: self.has_reached(game),
        }
    }

    fn start(&self, index: u64) -> Record {
        let seed = self.first_seed.wrapping_add(index);
        let game = if self.boards.is_empty() {
            Game::new(self.side, self.four_chance, seed)
        } else {
            let board = &self.boards[index as usize % self.boards.len()];
            Game::on(board.clone(), self.four_chance, seed)
        };
        Record { seed, start: game.clone(), game, moves: Vec::new(), fault: None }
    }

    fn goes_on(&self, Record { game, fault, .. }: &Record) -> bool {
        fault.is_none()
            && game.moves() < self.max_moves
            && !game.is_over()
            && self.has_reached(game) != Some(true)
    }

    fn has_reached(&self, game: &Game) -> Option<bool> {
        self.until.map(|tile| largest_tile(game.board()) >= tile)
    }
}
