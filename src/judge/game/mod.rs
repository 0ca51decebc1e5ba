//! Checks the log of a whole game of 2048: its slides, new tiles, score and end.

mod entries;
mod fairness;
mod log;
#[cfg(test)]
mod tests;
mod turn;

use std::collections::{BTreeSet, VecDeque};

use crate::problems::Source;
use crate::problems::picture;
use crate::super2048::{Board, Direction};
use crate::text::{Error, Result, counted, quote};
use entries::Objection;
use fairness::Fairness;
use log::{Entry, Grid};
use turn::Turn;

/// A wrong slide is blamed on a known mistake only if that mistake would also have made the right
/// turns before it. This many of those are kept, or fewer if they have more cells than this in all.
const REMEMBERED_TURNS: usize = 500;
const REMEMBERED_CELLS: usize = 1 << 20;

/// With fewer new tiles, not even a game that never deals a 4 could be shown to be unfair.
const TILES_FOR_FAIRNESS: u64 = 300;

/// The report names at most this many of the keys that were ignored.
const NAMED_KEYS: usize = 8;

const EXPONENTS_ADVICE: &str = "if the cells are exponents, add `--exponents`";

pub enum Ruling {
    Accepted(String),
    Fault(String),
}

/// A new tile should be a 4 `four_chance` times in a hundred. With `exponents`, a cell of 3 is an 8.
/// An error is a log that cannot be read, or that has nothing to check.
pub fn check(source: Source<'_>, four_chance: u8, exponents: bool) -> Result<Ruling> {
    let mut referee = Referee {
        game: None,
        earlier: VecDeque::new(),
        fairness: Fairness::new(four_chance),
        tally: Tally::default(),
    };
    let fault = entries::first_fault(source, |object| {
        let entry = log::parse(object, exponents).map_err(Objection::Malformed)?;
        referee.follow(&entry).map_err(|objection| with_advice(objection, &entry.board))
    })?;
    if let Some(fault) = fault.or_else(|| referee.fairness.accusation()) {
        return Ok(Ruling::Fault(fault));
    }
    referee.tally.report(referee.fairness.tiles).map(Ruling::Accepted)
}

fn with_advice(objection: Objection, board: &Grid) -> Objection {
    match objection {
        _ if !board.looks_like_exponents() => objection,
        Objection::Fault(text) => Objection::Fault(format!("{text}\n\nnote: {EXPONENTS_ADVICE}")),
        Objection::Malformed(text) => Objection::Malformed(format!("{text}; {EXPONENTS_ADVICE}")),
    }
}

struct Referee {
    /// The board and the score so far.
    game: Option<(Board, u128)>,
    /// The last turns, the latest first.
    earlier: VecDeque<Turn>,
    fairness: Fairness,
    tally: Tally,
}

impl Referee {
    fn follow(&mut self, entry: &Entry) -> std::result::Result<(), Objection> {
        let (board, score) = match entry.direction {
            Some(direction) => self.make_move(direction, entry)?,
            None => {
                let board = Board::from_rows(entry.board.rows()).map_err(|error| {
                    Objection::Malformed(format!("the starting board, {error}"))
                })?;
                (board, entry.score.unwrap_or(0))
            }
        };
        if let Some(fault) = entry.is_over.and_then(|is_over| end_fault(&board, is_over)) {
            return Err(Objection::Fault(fault));
        }
        self.game = Some((board, score));
        self.tally.add(entry);
        Ok(())
    }

    /// Returns the board and the score after the move.
    fn make_move(
        &mut self,
        direction: Direction,
        entry: &Entry,
    ) -> std::result::Result<(Board, u128), Objection> {
        let Some((board, score)) = &self.game else {
            let message = "a move comes before any game; start one with a line that has no `move`";
            return Err(Objection::Malformed(message.to_owned()));
        };
        let (size, found) = (Grid::of(board).size(), entry.board.size());
        if found != size {
            let message =
                format!("the board was {size} and is now {found}; a new game has no `move`");
            return Err(Objection::Malformed(message));
        }
        let turn = Turn::new(board, direction, &entry.board)
            .map_err(|error| Objection::Malformed(error.to_string()))?;
        if let Some(fault) = turn.fault(&self.earlier) {
            return Err(Objection::Fault(fault));
        }
        let expected = score + turn.points;
        if let Some(found) = entry.score.filter(|&found| found != expected) {
            let sum = format!("{expected} ({score} + {})", turn.points);
            let headline = format!("a wrong score: expected {sum}, found {found}");
            return Err(Objection::Fault(headline + &turn.boards()));
        }
        if let Some((cell, tile)) = turn.new_tile() {
            self.fairness.observe(&turn, cell, tile == 4);
        }
        self.earlier.truncate(REMEMBERED_TURNS.min(1 + REMEMBERED_CELLS / entry.board.cells.len()));
        self.earlier.push_front(turn);
        let board = Board::from_rows(entry.board.rows()).expect("a right turn leaves only tiles");
        Ok((board, expected))
    }
}

fn end_fault(board: &Board, is_over: bool) -> Option<String> {
    let legal: Vec<&str> = board.legal_moves().map(Direction::name).collect();
    // A game may log its empty board before it deals.
    let is_empty = board.exponents().iter().all(|&tile| tile == 0);
    let headline = if is_over && !legal.is_empty() {
        format!("the game ends too early: it can still move {}", legal.join(", "))
    } else if !is_over && legal.is_empty() && !is_empty {
        "the game ends too late: no move is left, but `over` is false".to_owned()
    } else {
        return None;
    };
    let grid = Grid::of(board);
    Some(headline + &picture::side_by_side(&[(" board", grid.lines(&grid))]))
}

/// How much of the log was checked.
#[derive(Default)]
struct Tally {
    games: u64,
    moves: u64,
    /// How many of the moves came with a score, and how many said whether the game was over.
    scores: u64,
    ends: u64,
    ignored_keys: BTreeSet<String>,
}

impl Tally {
    fn add(&mut self, entry: &Entry) {
        if entry.direction.is_some() {
            self.moves += 1;
            self.scores += u64::from(entry.score.is_some());
            self.ends += u64::from(entry.is_over.is_some());
        } else {
            self.games += 1;
        }
        for key in &entry.other_keys {
            if self.ignored_keys.len() < NAMED_KEYS {
                self.ignored_keys.insert(quote(key.as_bytes()));
            }
        }
    }

    /// The line that accepts a log with this many `new_tiles`, and says what that covers.
    fn report(self, new_tiles: u64) -> Result<String> {
        if self.games == 0 {
            return Err(Error::invalid("the log is empty"));
        }
        let keys: Vec<String> = self.ignored_keys.into_iter().collect();
        let mut ignored = String::new();
        if !keys.is_empty() {
            ignored = format!("; ignored keys: {}", keys.join(", "));
        }
        if self.moves == 0 {
            let message = "no line has `move`, so each starts a game and nothing could be checked";
            return Err(Error::invalid(format!("{message}{ignored}")));
        }
        let mut checked = vec!["slides".to_owned(), "new tiles".to_owned()];
        let mut unchecked = Vec::new();
        for (part, key, count) in [("score", "score", self.scores), ("end", "over", self.ends)] {
            if count == 0 {
                unchecked.push(format!("the {part} (no move has `{key}`)"));
            } else if count < self.moves {
                checked.push(format!("the {part} (at {})", counted(count, "move")));
            } else {
                checked.push(format!("the {part}"));
            }
        }
        if new_tiles < TILES_FOR_FAIRNESS {
            unchecked.push(format!("fairness (only {})", counted(new_tiles, "new tile")));
        } else {
            checked.push("fairness".to_owned());
        }
        let (games, moves) = (counted(self.games, "game"), counted(self.moves, "move"));
        let mut report = format!("accepted: {games}, {moves}; checked: {}", checked.join(", "));
        if !unchecked.is_empty() {
            report += &format!("; not checked: {}", unchecked.join(", "));
        }
        Ok(report + &ignored)
    }
}
