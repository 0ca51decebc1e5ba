//! Reads a case: `N DIR`, then N rows of N tiles.
//!
//! A line may hold many rows or cases, as it may for a solution that reads token by token. But it
//! may not end inside a row, since a short row is the only sign that a tile is missing.

use std::io::Read;

use super::{Board, Direction, tile};
use crate::text::{Error, Input, Line, Result, Token, counted};

pub const MAX_SIDE: usize = 16_384;

/// What stands before a case's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub side: usize,
    pub direction: Direction,
}

pub fn read_case(input: &mut Input<impl Read>) -> Result<(Board, Direction)> {
    let header = read_header(input)?;
    let board = read_board(input, header.side, is_header_next)?;
    Ok((board, header.direction))
}

/// Reads `N DIR`. The direction may also stand on the line below the side.
pub fn read_header(input: &mut Input<impl Read>) -> Result<Header> {
    const EXPECTED: &str = "a side and a direction, such as `4 left`";

    let mut line = input.first_of_case()?;
    let mut tokens = line.tokens();
    let (first, mut second) = (tokens.next().unwrap_or_default(), tokens.next());
    // An empty token, or no `rest`, means that a spreadsheet has an empty cell there.
    let is_header = match second {
        Some(word) => !word.0.is_empty() && tokens.rest().is_some(),
        None => first.number().is_some(),
    };
    if !is_header {
        return Err(line.unexpected(EXPECTED, line));
    }
    let side = line.number_in(first, "a side N", 1..=MAX_SIDE as u64)? as usize;

    if second.is_none() {
        // The side stands alone, so the direction must begin the next line.
        let number = line.number;
        line = match input.next_line()? {
            Some(below) if !below.starts_with_number() => below,
            _ => return Err(Line::new(number, b"").unexpected(EXPECTED, format!("`{side}`"))),
        };
        tokens = line.tokens();
        second = tokens.next();
    }
    let Some(rest) = tokens.rest() else { return Err(line.unexpected("a direction", line)) };
    let word = second.unwrap_or_default();
    let Some(direction) = Direction::parse(word.0) else {
        return Err(line.unexpected("left, right, up or down", word));
    };
    // Tiles may follow on the same line. They are put back, for `read_row` to read.
    let length = rest.text.len();
    input.put_back_rest(length);
    Ok(Header { side, direction })
}

/// Reads `side` rows of `side` tiles. [`read_row`] explains `may_follow`.
pub fn read_board<R: Read>(
    input: &mut Input<R>,
    side: usize,
    may_follow: impl Fn(&mut Input<R>, bool) -> Result<bool>,
) -> Result<Board> {
    let mut cells = Vec::new();
    for done in 0..side {
        // The board grows a row at a time, so a header that claims a huge side costs no memory.
        cells.try_reserve(side).map_err(|_| too_large(side))?;
        cells.resize((done + 1) * side, tile::EMPTY);
        read_row(input, done, &mut cells[done * side..], &may_follow)?;
    }
    Ok(Board::from_exponents(side, cells))
}

/// Reads the next row of a square board into `row`. The board has `done` rows so far.
///
/// If the line goes on after the board's last row, `may_follow` says whether the format allows what
/// comes next: in Super 2048, only the next case's header. Its `bool` is whether this row was the
/// first thing on its line.
pub fn read_row<R: Read>(
    input: &mut Input<R>,
    done: usize,
    row: &mut [u8],
    may_follow: impl Fn(&mut Input<R>, bool) -> Result<bool>,
) -> Result<()> {
    let side = row.len();
    let begins_line = !input.is_inside_line();
    let line = input.next_of(done as u64, side as u64, "row")?;
    let mut tokens = line.tokens();
    for (found, cell) in row.iter_mut().enumerate() {
        let Some(token) = tokens.next() else {
            return Err(short_row(line, side, found, if begins_line { None } else { Some(done) }));
        };
        *cell = parse_tile(line, token)?;
    }

    let Some(rest) = tokens.rest() else { return Err(not_a_tile(line, Token(b""))) };
    if rest.text.is_empty() {
        return Ok(());
    }
    // The line goes on: with the next row, with what follows the board, or with a tile too many.
    let is_last_row = done + 1 == side;
    // Less than a whole further row on the line means that this row is too long.
    if !is_last_row && begins_line && rest.tokens().nth(side - 1).is_none() {
        return Err(long_row(rest, side));
    }
    let length = rest.text.len();
    input.put_back_rest(length);
    if !is_last_row || may_follow(input, begins_line)? {
        return Ok(());
    }
    let rest = input.rest_of_line()?;
    if begins_line {
        return Err(long_row(rest, side));
    }
    Err(rest.error(format!("the board is whole, but its line goes on: {rest}")))
}

/// The exponent of a tile on `line`.
#[inline]
pub fn parse_tile(line: Line<'_>, token: Token<'_>) -> Result<u8> {
    if let Some(number) = token.number()
        && number <= 1 << tile::MAX_INPUT
        && let Some(exponent) = tile::exponent(number as u64)
    {
        return Ok(exponent);
    }
    Err(not_a_tile(line, token))
}

/// Whether `line` is a header, alone or followed by tiles.
pub fn opens_case(line: Line<'_>) -> bool {
    let mut tokens = line.tokens();
    let side = tokens.next().and_then(Token::number).unwrap_or(0);
    (1..=MAX_SIDE as u128).contains(&side)
        && tokens.next().is_some_and(|word| Direction::parse(word.0).is_some())
        && tokens.next().is_none_or(|tile| tile.number().is_some())
}

/// Peeks at whether the rest of a board's last line is the next case's header.
pub fn is_header_next(input: &mut Input<impl Read>, _row_began_line: bool) -> Result<bool> {
    Ok(input.peek_at(read_header)?.is_some())
}

/// The error for a board that the system has no memory for.
pub fn too_large(side: usize) -> Error {
    Error::out_of_memory(format!("a board of side {side}"))
}

#[cold]
fn not_a_tile(line: Line<'_>, token: Token<'_>) -> Error {
    if token.number() > Some(1 << tile::MAX_INPUT) {
        line.unexpected(format!("a tile of at most 2^{}", tile::MAX_INPUT), token)
    } else {
        line.unexpected(format!("a tile ({})", tile::EXPECTED), token)
    }
}

/// The error for a row of only `found` tiles. `row` is its index from 0, and is given if the line
/// holds several rows, so that the line's number does not show which is meant.
fn short_row(line: Line<'_>, side: usize, found: usize, row: Option<usize>) -> Error {
    let mut expected = counted(side, "tile");
    if let Some(row) = row {
        expected += &format!(" in row {}", row + 1);
    }
    line.unexpected(expected, format!("{found}: a line may not end inside a row"))
}

/// The error for a row in which `surplus` follows the `side` tiles.
fn long_row(surplus: Line<'_>, side: usize) -> Error {
    for token in surplus.tokens() {
        if let Err(error) = parse_tile(surplus, token) {
            return error;
        }
    }
    surplus.unexpected(counted(side, "tile"), side + surplus.tokens().count())
}
