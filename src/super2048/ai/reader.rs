//! Reads square boards one after another. A board's first row gives its side.

use std::io::Read;

use super::SIDES;
use crate::batch::{Error, Input, Result};
use crate::super2048::Board;
use crate::super2048::bare::Titles;
use crate::super2048::reader::{parse_row, parse_tile};

pub struct Boards<R> {
    input: Input<R>,
    found_one: bool,
}

impl<R: Read> Boards<R> {
    pub fn new(source: R) -> Self {
        Self { input: Input::new(source), found_one: false }
    }

    /// Never waits for more input than the board. `note` hears of each title above the first.
    pub fn next(&mut self, note: impl FnMut(String)) -> Result<Option<Board>> {
        let Some(mut cells) = self.first_row(note)? else { return Ok(None) };
        let side = cells.len();
        cells.resize(side * side, 0);
        for (done, row) in (1..).zip(cells.chunks_mut(side).skip(1)) {
            parse_row(self.input.next_of(done, side as u64, "row")?, row)?;
        }
        self.found_one = true;
        Ok(Some(Board::from_exponents(side, cells)))
    }

    fn first_row(&mut self, mut note: impl FnMut(String)) -> Result<Option<Vec<u8>>> {
        let mut titles = Titles::default();
        while let Some(line) = self.input.next_line()? {
            if !self.found_one && titles.skip(line, &mut note) {
                continue;
            }
            let tiles = line.tokens().map(|token| parse_tile(line, token));
            let row = tiles.collect::<Result<Vec<u8>>>()?;
            if !SIDES.contains(&row.len()) {
                let expected = format!("a row of {} to {} tiles", SIDES.start(), SIDES.end());
                return Err(line.unexpected(expected, row.len()));
            }
            return Ok(Some(row));
        }
        if self.found_one { Ok(None) } else { Err(Error::invalid("the input holds no board")) }
    }
}
