//! Writes boards by copying ready-made text, two tiles at a time.
//!
//! Every copy has the same size, and the next one starts where the text really ended. So there is
//! no branch on a tile's length.

use super::vector::Vector;
use super::{SLACK, tile};
use crate::batch::Answers;

/// Tiles, each followed by a space. The last byte holds the length of that text.
type Text<const SIZE: usize> = [u8; SIZE];

/// Pairs are ready for the tiles below 2^16.
const PAIRED: usize = 16;
static PAIRS: [Text<16>; PAIRED * PAIRED] = {
    let mut table = [[0; 16]; PAIRED * PAIRED];
    let mut index = 0;
    while index < table.len() {
        table[index] = append(append([0; 16], index / PAIRED), index % PAIRED);
        index += 1;
    }
    table
};

static SINGLES: [Text<32>; 64] = {
    let mut table = [[0; 32]; 64];
    let mut exponent = 0;
    while exponent < table.len() {
        table[exponent] = append([0; 32], exponent);
        exponent += 1;
    }
    table
};

/// Writes the answers for square boards that lie end to end in `cells`, with slack after them.
pub fn write_cases(
    answers: &mut Answers<'_>,
    vector: Option<Vector>,
    sides: impl Iterator<Item = usize>,
    mut cells: &[u8],
) {
    let tiles = &cells[..cells.len() - SLACK];
    let all_paired = usize::from(tiles.iter().fold(0, |bits, &cell| bits | cell)) < PAIRED;
    for side in sides {
        answers.begin_case(b'\n');
        if !all_paired {
            write_rows::<false>(answers, cells, side);
        } else if !vector.is_some_and(|vector| vector.write_board(answers, cells, side)) {
            match side {
                // The classic size gets its loops unrolled.
                4 => write_rows::<true>(answers, cells, 4),
                _ => write_rows::<true>(answers, cells, side),
            }
        }
        cells = &cells[side * side..];
    }
}

#[inline(always)]
fn write_rows<const IN_PAIRS: bool>(answers: &mut Answers<'_>, cells: &[u8], side: usize) {
    let longest_tile = if IN_PAIRS { "32768 ".len() } else { "9223372036854775808 ".len() };
    for row in cells[..side * side].chunks_exact(side) {
        let out = answers.room(side * longest_tile + size_of::<Text<32>>());
        let (pairs, singles) = if IN_PAIRS { row.as_chunks() } else { (&[][..], row) };
        let mut at = 0;
        for &[first, second] in pairs {
            at += copy(&PAIRS[usize::from(first * PAIRED as u8 + second)], out, at);
        }
        for &single in singles {
            at += copy(&SINGLES[usize::from(single)], out, at);
        }
        out[at - 1] = b'\n';
        answers.advance(at);
    }
}

#[inline(always)]
fn copy<const SIZE: usize>(text: &Text<SIZE>, out: &mut [u8], at: usize) -> usize {
    out[at..at + SIZE].copy_from_slice(text);
    text[SIZE - 1].into()
}

const fn append<const SIZE: usize>(mut text: Text<SIZE>, exponent: usize) -> Text<SIZE> {
    let (digits, length) = tile::digits(exponent as u8);
    let start = text[SIZE - 1] as usize;
    let mut index = 0;
    while index <= length {
        text[start + index] = if index < length { digits[index] } else { b' ' };
        index += 1;
    }
    text[SIZE - 1] += index as u8;
    text
}
