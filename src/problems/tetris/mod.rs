//! Kick Start's Tetris.

mod case;
mod explain;
mod generate;
mod mistakes;
mod variants;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use mistakes::Fault;

use super::mistakes::Mistake;
use super::{AnyCase, InputFile, Limits, Problem, Reader, Set, Sink};
use crate::formats::Format;
use crate::random::Random;
use crate::system::threads::Threads;
use crate::tetris::field::Field;
use crate::tetris::{self, reader};
use crate::text::{Line, Result};
use case::{Game, Landing};

/// No field of the contest is narrower. Its heights start at 1.
const MIN_WIDTH: usize = 4;

/// How many pieces one game may have.
fn most_pieces(limits: &Limits) -> usize {
    match limits.set {
        Set::Tiny => 6,
        Set::Small => 100,
        Set::Large => 5000,
    }
}

pub struct TetrisProblem {
    pub format: &'static Format,
    pub threads: Threads,
}

impl Problem for TetrisProblem {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn solve(&self, file: InputFile<'_>, output: Sink<'_>) -> Result<()> {
        tetris::solve(file.open(self)?, self.format.framing.label, output, self.threads)
    }

    fn opens_case(&self, line: Line<'_>) -> bool {
        reader::opens_case(line)
    }

    fn reader(&self) -> Reader<'_> {
        Reader::OneByOne(Box::new(|input| {
            let header = reader::Header::read(input)?;
            let mut pieces = Vec::new();
            for done in 0..header.pieces {
                pieces.push(reader::read_piece(input, header, done)?);
            }
            Ok(Arc::new(Game { width: header.width, height: header.height, pieces }))
        }))
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        MIN_WIDTH..=Field::MAX_SIDE
    }

    fn generate(&self, index: u64, limits: &Limits, random: &mut Random) -> AnyCase {
        Arc::new(generate::game(index, limits, random))
    }

    fn mistakes(&self) -> Vec<Mistake> {
        mistakes::all()
    }
}
