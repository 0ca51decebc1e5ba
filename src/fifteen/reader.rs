//! Reads a square board, a row a line. The first row gives the side.

use std::io::Read;

use super::puzzle::{MAX_SIDE, Puzzle};
use crate::batch::{Error, Input, Line, Result, counted};

pub fn read_puzzle(input: &mut Input<impl Read>) -> Result<Puzzle> {
    let first = input.first_of_case()?;
    let side = first.tokens().count();
    if !(2..=MAX_SIDE).contains(&side) {
        let reason =
            if side > MAX_SIDE { ": boards larger than 4x4 are not supported" } else { "" };
        return Err(first.unexpected("a row of 2, 3 or 4 tiles", format_args!("{side}{reason}")));
    }
    let mut tiles = Vec::new();
    let mut line_numbers = vec![first.number];
    parse_row(first, side, &mut tiles)?;
    for done in 1..side {
        let line = input.next_of(done as u64, side as u64, "row")?;
        line_numbers.push(line.number);
        parse_row(line, side, &mut tiles)?;
    }
    Puzzle::new(&tiles).ok_or_else(|| {
        // The board is full, so a tile is missing just when another repeats.
        let repeat =
            (0..tiles.len()).find(|&cell| tiles[..cell].contains(&tiles[cell])).unwrap_or(0);
        let missing = (0..).find(|tile| !tiles.contains(tile)).unwrap_or(0);
        let name =
            |tile: u8| if tile == 0 { "the blank".to_owned() } else { format!("tile {tile}") };
        let message =
            format!("{} is repeated, and {} is missing", name(tiles[repeat]), name(missing));
        Error::invalid(message).on_line(line_numbers[repeat / side])
    })
}

fn parse_row(line: Line<'_>, side: usize, tiles: &mut Vec<u8>) -> Result<()> {
    let cells = (side * side) as u64;
    let found = line.tokens().count();
    for token in line.tokens().take(side) {
        // The blank is 0, or the number after the last tile.
        tiles.push((line.number_in(token, "a tile", 0..=cells)? % cells) as u8);
    }
    if found == side { Ok(()) } else { Err(line.unexpected(counted(side, "tile"), found)) }
}
