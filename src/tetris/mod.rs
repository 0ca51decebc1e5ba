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

use std::io::Read;

use crate::batch::{Answers, Input, Problem, Result};
use field::Field;
use reader::Header;

pub const GAME_OVER: &str = "Game Over!";

pub struct Tetris;

#[derive(Default)]
pub struct Batch {
    /// `None` is a game that is over.
    fields: Vec<Option<Field>>,
    cells: usize,
}

impl Problem for Tetris {
    type Batch = Batch;

    // Pieces are played as they are read, so that any number of them fits in memory. That leaves
    // only the writing for another thread.
    const USEFUL_THREADS: usize = 2;

    fn read(&self, input: &mut Input<impl Read>, batch: &mut Batch) -> Result<()> {
        let header = Header::parse(input.first_of_case()?)?;
        let mut field = Some(Field::new(header.width, header.height));
        // The pieces after the game's end are checked too.
        for done in 0..header.pieces {
            let piece = reader::read_piece(input, header, done)?;
            field.take_if(|field| !field.drop_piece(piece));
        }
        batch.fields.push(field);
        batch.cells += header.width * header.height;
        Ok(())
    }

    fn is_full(batch: &Batch) -> bool {
        batch.cells > 1 << 20
    }

    fn answer(&self, batch: &mut Batch, answers: &mut Answers<'_>) {
        for field in std::mem::take(batch).fields {
            answers.begin_case(b'\n');
            let Some(field) = field else {
                answers.push(GAME_OVER.as_bytes());
                answers.push(b"\n");
                continue;
            };
            let width = field.width();
            for y in (0..field.height()).rev() {
                let line = answers.room(width + 1);
                field.draw_row(y, &mut line[..width]);
                line[width] = b'\n';
                answers.advance(width + 1);
            }
        }
    }
}
