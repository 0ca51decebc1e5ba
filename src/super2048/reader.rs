//! Reads a case: `N DIR`, then N rows of N tiles.
//!
//! Each line goes to the fastest reader that accepts it: [`vector`](super::vector), then
//! [`plain`], then the careful one here, which takes untidy text and alone words the errors.

use std::io::Read;

use super::vector::Vector;
use super::{Board, Direction, SLACK, plain, tile};
use crate::batch::{Input, Line, Result, Token, counted};

pub const MAX_SIDE: usize = 16_384;

/// A case's first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub side: usize,
    pub direction: Direction,
}

impl Header {
    pub fn parse(line: Line<'_>) -> Result<Self> {
        let [side, direction] = line.fields("a side and a direction, such as `4 left`")?;
        let side = line.number_in(side, "a side N", 1..=MAX_SIDE as u64)? as usize;
        let direction = Direction::parse(direction.0)
            .ok_or_else(|| line.unexpected("left, right, up or down", direction))?;
        Ok(Self { side, direction })
    }
}

/// Reads a case as a board of its own.
pub fn read_board(input: &mut Input<impl Read>) -> Result<(Board, Direction)> {
    let mut cells = Vec::new();
    let Header { side, direction } = read_case(input, Vector::available().next(), &mut cells, 0)?;
    cells.truncate(side * side);
    Ok((Board::from_exponents(side, cells), direction))
}

/// Reads a case into `cells[start..]`, which grows with the rows really read, and keeps [`SLACK`].
#[inline]
pub(super) fn read_case(
    input: &mut Input<impl Read>,
    vector: Option<Vector>,
    cells: &mut Vec<u8>,
    start: usize,
) -> Result<Header> {
    let header = match plain::header(input.unread()) {
        Some((header, bytes)) => {
            input.skip(bytes, 1);
            header
        }
        None => Header::parse(input.first_of_case()?)?,
    };
    let side = header.side;
    let mut done = 0;
    while done < side {
        // A tile takes two bytes of text or more.
        let room = ((side - done) * side).min(input.unread().len() / 2 + side) + SLACK;
        let filled = start + done * side;
        if cells.len() < filled + room {
            grow(cells, filled + room);
        }
        let out = &mut cells[filled..];
        let (rows, bytes) = match vector {
            Some(vector) => vector.scan_rows(input.unread_with_margin(), side, side - done, out),
            None => (0, 0),
        };
        input.skip(bytes, rows);
        done += rows;
        if rows == 0 {
            done += read_one_row(input, done, &mut out[..side])?;
        }
    }
    Ok(header)
}

#[cold]
fn grow(cells: &mut Vec<u8>, length: usize) {
    cells.resize(length + 4096, 0);
}

/// Returns 1, or 0 if the row was not all buffered and now is.
#[inline(never)]
fn read_one_row(input: &mut Input<impl Read>, done: usize, row: &mut [u8]) -> Result<usize> {
    if input.complete_line()? {
        return Ok(0);
    }
    match plain::row(input.unread(), row) {
        Some(bytes) => input.skip(bytes, 1),
        None => parse_row(input.next_of(done as u64, row.len() as u64, "row")?, row)?,
    }
    Ok(1)
}

/// Fills `row` from a line that must hold just as many tiles.
pub fn parse_row(line: Line<'_>, row: &mut [u8]) -> Result<()> {
    let mut found = 0;
    for token in line.tokens() {
        let exponent = parse_tile(line, token)?;
        if let Some(cell) = row.get_mut(found) {
            *cell = exponent;
        }
        found += 1;
    }
    if found == row.len() {
        Ok(())
    } else {
        Err(line.unexpected(counted(row.len(), "tile"), found))
    }
}

/// The exponent of a tile on `line`.
#[inline]
pub fn parse_tile(line: Line<'_>, token: Token<'_>) -> Result<u8> {
    match token.number() {
        Some(value) if value > 1 << tile::MAX_INPUT => {
            Err(line.unexpected(format_args!("a tile of at most 2^{}", tile::MAX_INPUT), token))
        }
        value => value
            .and_then(|value| tile::exponent(value as u64))
            .ok_or_else(|| line.unexpected(format_args!("a tile ({})", tile::EXPECTED), token)),
    }
}
