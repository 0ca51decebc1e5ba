//! Baekjoon's 2048 problems: N, then N rows. The answer is the largest tile after a few moves.

mod case;
mod directions;
mod generate;
mod mistakes;
mod wrong_search;

use std::io::Read;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use wrong_search::Fault;

use super::mistakes::Mistake;
use super::slide::value;
use super::{AnyCase, InputFile, Limits, Problem, Reader, Sink};
use crate::batch;
use crate::formats::{Format, LargestTile};
use crate::random::Random;
use crate::super2048::reader;
use crate::text::{Input, Result};
use case::TileCase;

pub struct LargestTileProblem {
    pub format: &'static Format,
    pub search: LargestTile,
}

impl Problem for LargestTileProblem {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn solve(&self, file: InputFile<'_>, output: Sink<'_>) -> Result<()> {
        batch::solve_each(file.open(self)?, self.format.framing.label, output, |input| {
            let case = read_case(self.search, input)?;
            Ok(format!("{}\n", value(case.best())))
        })
    }

    fn reader(&self) -> Reader<'_> {
        Reader::OneByOne(Box::new(|input| Ok(Arc::new(read_case(self.search, input)?))))
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=self.search.max_side
    }

    fn generate(&self, index: u64, limits: &Limits, random: &mut Random) -> AnyCase {
        let board = generate::board(self.search.moves, index, &limits.sizes, random);
        Arc::new(TileCase { board, search: self.search })
    }

    fn mistakes(&self) -> Vec<Mistake> {
        mistakes::all(self.search.moves)
    }
}

fn read_case(search: LargestTile, input: &mut Input<impl Read>) -> Result<TileCase> {
    let line = input.first_of_case()?;
    let (first, rest) = line.split(1);
    let [side] = first.fields("a side N")?;
    let side = line.number_in(side, "a side N", 1..=search.max_side as u64)? as usize;
    // A whole board may follow N on its line. Fewer tiles there mean that the file lacks N, and
    // that this line is its first row.
    if (1..side * side).contains(&rest.tokens().count()) {
        return Err(line.unexpected("a side N on a line of its own", line));
    }
    let rest = rest.text.len();
    input.put_back_rest(rest);
    Ok(TileCase { board: reader::read_board(input, side, |_, _| Ok(false))?, search })
}
