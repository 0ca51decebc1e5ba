//! Super 2048: [`reader`] → [`slide`] → [`writer`].

pub mod ai;
pub mod bare;
mod board;
mod direction;
pub mod game;
mod plain;
pub mod reader;
pub mod slide;
#[cfg(test)]
mod tests;
pub mod tile;
#[cfg_attr(any(portable, not(target_arch = "x86_64")), path = "vector/absent.rs")]
mod vector;
mod writer;

use std::io::Read;

pub use board::{Board, Slide};
pub use direction::Direction;

use crate::batch::{Answers, Input, Line, Problem, Result};
use reader::Header;
use vector::Vector;

/// Bytes kept after the last cell, so that wide loads and stores need no special case.
const SLACK: usize = 64;

pub struct Super2048 {
    vector: Option<Vector>,
}

impl Default for Super2048 {
    fn default() -> Self {
        Self { vector: Vector::available().next() }
    }
}

#[derive(Default)]
pub struct Batch {
    headers: Vec<Header>,
    /// The boards' exponents end to end. Only the first `used` mean anything.
    cells: Vec<u8>,
    used: usize,
    scratch: Vec<u8>,
}

impl Problem for Super2048 {
    type Batch = Batch;

    // One reads, one writes, one does what is between. Each holds a board, at a byte a cell.
    const USEFUL_THREADS: usize = 3;

    fn opens_case(line: Line<'_>) -> bool {
        Header::parse(line).is_ok()
    }

    #[inline]
    fn read(&self, input: &mut Input<impl Read>, batch: &mut Batch) -> Result<()> {
        let header = reader::read_case(input, self.vector, &mut batch.cells, batch.used)?;
        batch.used += header.side * header.side;
        batch.headers.push(header);
        Ok(())
    }

    fn answer(&self, batch: &mut Batch, answers: &mut Answers<'_>) {
        if batch.headers.is_empty() {
            return;
        }
        // Sliding all before writing any lets the wide stores land before narrow loads want them.
        let mut start = 0;
        for &Header { side, direction } in &batch.headers {
            let cells = &mut batch.cells[start..];
            match self.vector {
                Some(vector) => vector.slide(cells, side, direction, &mut batch.scratch),
                None => slide::slide_cells(&mut cells[..side * side], side, direction, |_, _| {}),
            }
            start += side * side;
        }
        let sides = batch.headers.drain(..).map(|header| header.side);
        writer::write_cases(answers, self.vector, sides, &batch.cells[..batch.used + SLACK]);
        batch.used = 0;
    }
}
