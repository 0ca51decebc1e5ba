//! The contest's Tetris: pieces fall straight down, and the answer is the field they leave.

#[cfg(feature = "play")]
pub mod falling;
pub mod field;
#[cfg(feature = "play")]
pub mod game;
pub mod piece;
pub mod reader;
#[cfg(test)]
mod tests;

use std::io::{Read, Write};
use std::ops::Range;

use crate::batch::{Answers, Cases, Job, Label, More};
use crate::system::threads::Threads;
use crate::text::{Error, Input, READ_SIZE, Result};
use field::Field;
use piece::Piece;
use reader::Header;

pub const GAME_OVER: &str = "Game Over!";

/// Reading is about a quarter of the work, and only one thread can do it at a time.
const MAX_THREADS: usize = 4;

/// Pieces wait in a batch, to be played while another thread reads. Beyond this many they are
/// played as they are read, so that any number of them fits in memory.
const MAX_WAITING: usize = 1 << 16;

/// A batch whose fields have this many cells in all is large enough to answer.
const ENOUGH_CELLS: usize = 1 << 20;

/// So is one with this many games. When memory is short, even the smallest field takes whole pages.
const ENOUGH_GAMES: usize = 200;

/// Writes the answers to all of `cases`, each after its `label`.
pub fn solve(
    mut cases: Cases<impl Read + Send>,
    label: Label,
    output: impl Write + Send,
    threads: Threads,
) -> Result<()> {
    let read = |batch: &mut Batch| batch.read(&mut cases);
    let answer = |batch: &mut Batch, answers: &mut Answers<'_>| batch.answer(label, answers);
    Job::new(read, answer, output).run_on_threads(threads.count().min(MAX_THREADS))
}

/// Games that are read but not yet answered.
#[derive(Default)]
struct Batch {
    first_case: u64,
    /// Each game so far, or `None` if it is over, and which of `pieces` it has still to play.
    games: Vec<(Option<Field>, Range<usize>)>,
    pieces: Vec<Piece>,
}

impl Batch {
    /// Reads games until there are enough to answer, or until the input is idle.
    fn read(&mut self, cases: &mut Cases<impl Read>) -> Result<More> {
        self.first_case = cases.done() + 1;
        let enough_text = cases.input.bytes_read() + READ_SIZE as u64;
        let mut cells = 0;
        while let Some(header) = cases.next(|input| self.read_game(input))? {
            cells += header.width * header.height;
            let input = &cases.input;
            let is_full = cells >= ENOUGH_CELLS || self.games.len() == ENOUGH_GAMES;
            if is_full || input.is_idle() || input.bytes_read() >= enough_text {
                return Ok(More::Perhaps);
            }
        }
        Ok(More::No)
    }

    fn read_game(&mut self, input: &mut Input<impl Read>) -> Result<Header> {
        let header @ Header { width, height, pieces } = Header::read(input)?;
        let mut field = Field::try_new(width, height);
        if field.is_none() {
            return Err(Error::out_of_memory(format!("a field of {width} by {height}")));
        }
        let start = self.pieces.len();
        // The pieces after the game's end are checked too.
        for done in 0..pieces {
            self.pieces.push(reader::read_piece(input, header, done)?);
            if self.pieces.len() >= MAX_WAITING {
                field = play(field, &self.pieces[start..]);
                self.pieces.truncate(start);
            }
        }
        self.games.push((field, start..self.pieces.len()));
        Ok(header)
    }

    fn answer(&mut self, label: Label, answers: &mut Answers<'_>) -> Result<()> {
        for (number, (field, waiting)) in (self.first_case..).zip(self.games.drain(..)) {
            answers.push(label.text(number).as_bytes());
            match play(field, &self.pieces[waiting]) {
                Some(field) => draw(&field, answers),
                None => answers.push(format!("{GAME_OVER}\n").as_bytes()),
            }
        }
        self.pieces.clear();
        Ok(())
    }
}

/// The field after `pieces`, or `None` if the game is over.
pub fn play(field: Option<Field>, pieces: &[Piece]) -> Option<Field> {
    let mut field = field?;
    for &piece in pieces {
        if !field.drop_piece(piece) {
            return None;
        }
    }
    Some(field)
}

fn draw(field: &Field, answers: &mut Answers<'_>) {
    let width = field.width();
    for y in (0..field.height()).rev() {
        let line = answers.room(width + 1);
        field.draw_row(y, &mut line[..width]);
        line[width] = b'\n';
        answers.advance(width + 1);
    }
}
