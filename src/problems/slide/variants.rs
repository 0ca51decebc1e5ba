//! Boards that are like a failing one: simpler ones to shrink it, and similar ones to learn from.
//! A board is its [lines](super::lines_toward) here, so each variant serves every direction.

use std::ops::RangeInclusive;

use super::{LARGEST_EXPONENT as LARGEST, largest, lines_of, value};
use crate::problems::case::stretches;

/// A board is resized to every side up to this one. Trying larger ones would take too long.
const MAX_SIDE: usize = 24;

/// Steps toward the smallest board with the fewest, smallest tiles.
pub fn simpler(lines: &[u8]) -> Vec<Vec<u8>> {
    let side = lines.len().isqrt();
    let mut boards =
        [smaller_boards(lines, side), fewer_tiles(lines, side), smaller_tiles(lines)].concat();
    boards.retain(|board| complexity(board) < complexity(lines));
    boards
}

fn complexity(lines: &[u8]) -> (usize, usize, i128) {
    let tiles = lines.iter().filter(|&&exponent| exponent > 0).count();
    (lines.len(), tiles, lines.iter().copied().map(value).sum())
}

/// Each of these boards lacks the same stretch of cells in every line. To stay square, it also
/// lacks as many lines: the emptiest, the first or the last.
fn smaller_boards(lines: &[u8], side: usize) -> Vec<Vec<u8>> {
    let in_order: Vec<usize> = (0..side).collect();
    let mut emptiest = in_order.clone();
    emptiest.sort_by_key(|line| complexity(&lines[line * side..][..side]));
    let mut boards = Vec::new();
    for steps in &stretches(side)[1..] {
        let count = steps.len();
        for gone in [&emptiest[..count], &in_order[..count], &in_order[side - count..]] {
            let mut board = Vec::new();
            for (number, line) in lines.chunks(side).enumerate() {
                if !gone.contains(&number) {
                    board.extend(line[..steps.start].iter().chain(&line[steps.end..]));
                }
            }
            boards.push(board);
        }
    }
    boards
}

/// Keeps one line, or empties a stretch of tiles, or merges a pair.
fn fewer_tiles(lines: &[u8], side: usize) -> Vec<Vec<u8>> {
    let tiles: Vec<usize> = (0..lines.len()).filter(|&index| lines[index] > 0).collect();
    let mut boards = Vec::new();
    for kept in 0..side {
        boards.push(only(lines, |line, _| line == kept));
    }
    for gone in stretches(tiles.len()) {
        let mut thinned = lines.to_vec();
        thinned[tiles[gone.start]..=tiles[gone.end - 1]].fill(0);
        boards.push(thinned);
    }
    // `2 2 2 2` may fail for the same reason as `2 2 4`.
    for pair in tiles.windows(2).take(256) {
        let (mut merged, tile) = (lines.to_vec(), lines[pair[0]]);
        if tile == lines[pair[1]] && tile < LARGEST {
            (merged[pair[0]], merged[pair[1]]) = (tile + 1, 0);
            boards.push(merged);
        }
    }
    boards
}

/// Lowers all tiles, then all from some size up, then all of one size, and last single tiles.
fn smaller_tiles(lines: &[u8]) -> Vec<Vec<u8>> {
    let mut boards = Vec::new();
    for steps in (1..LARGEST).rev() {
        boards.push(with_tiles(lines, |tile| tile.saturating_sub(steps)));
    }
    for from in 2..=LARGEST {
        boards.push(with_tiles(lines, |tile| tile - u8::from(tile >= from)));
    }
    for kind in 2..=LARGEST {
        for lower in 1..kind {
            boards.push(with_tiles(lines, |tile| if tile == kind { lower } else { tile }));
        }
    }
    for index in (0..lines.len()).filter(|&index| lines[index] > 1).take(32) {
        for lower in 1..lines[index] {
            boards.push([&lines[..index], &[lower], &lines[index + 1..]].concat());
        }
    }
    boards
}

/// The board on other `sides`, moved, thinned out, with other tiles, and with no merges.
pub fn similar(lines: &[u8], sides: &RangeInclusive<usize>) -> Vec<Vec<u8>> {
    let side = lines.len().isqrt();
    let mut boards = Vec::new();
    for other in *sides.start()..=MAX_SIDE.min(*sides.end()) {
        // The board's first corner stays in place, or else its last one does.
        boards.push(resized(lines, other, 0));
        boards.push(resized(lines, other, other as isize - side as isize));
    }
    // The board gets an empty border, and then it is laid four times in a square.
    boards.push(resized(lines, side + 2, 1));
    boards.push(lines_of(2 * side, |line, step| lines[line % side * side + step % side]));
    for chosen in 0..side.min(MAX_SIDE) {
        // One line stands alone, the lines are rotated, and the cells in each line are rotated.
        boards.push(only(lines, |line, _| line == chosen));
        boards.push(lines_of(side, |line, step| lines[(line + chosen) % side * side + step]));
        boards.push(lines_of(side, |line, step| lines[line * side + (step + chosen) % side]));
    }
    for edge in [0, side - 1] {
        boards.push(only(lines, |line, _| line != edge));
        boards.push(only(lines, |_, step| step != edge));
    }
    for shift in 1..LARGEST {
        boards.push(with_tiles(lines, |tile| tile + shift));
        boards.push(with_tiles(lines, |tile| tile.saturating_sub(shift)));
    }
    // The fault may lie in a tile that only merges make, so a large board is full of its halves.
    boards.push(vec![largest(lines).max(2) - 1; 4 * lines.len()]);
    // Each tile differs from the one before it, so that nothing merges.
    let mut previous = 0;
    boards.push(with_tiles(lines, |_| {
        previous = previous % LARGEST + 1;
        previous
    }));
    boards
}

/// The board on another `side`, with its tiles moved along the diagonal by `shift`. Those that fall
/// outside are lost.
fn resized(lines: &[u8], side: usize, shift: isize) -> Vec<u8> {
    let old = lines.len().isqrt();
    lines_of(side, |line, step| {
        match (line.checked_add_signed(-shift), step.checked_add_signed(-shift)) {
            (Some(line), Some(step)) if line < old && step < old => lines[line * old + step],
            _ => 0,
        }
    })
}

/// The board with only those tiles that are `kept`, by their line and step.
fn only(lines: &[u8], kept: impl Fn(usize, usize) -> bool) -> Vec<u8> {
    let side = lines.len().isqrt();
    lines_of(side, |line, step| if kept(line, step) { lines[line * side + step] } else { 0 })
}

/// The board with a `change` made to each tile's exponent, as far as the limits allow.
fn with_tiles(lines: &[u8], mut change: impl FnMut(u8) -> u8) -> Vec<u8> {
    lines.iter().map(|&tile| if tile == 0 { 0 } else { change(tile).clamp(1, LARGEST) }).collect()
}
