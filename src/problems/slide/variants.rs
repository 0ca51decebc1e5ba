//! Boards that are like a failing one: simpler ones to shrink it, and similar ones to learn from.
//! A board is its [lines](super::lines_toward) here, so each variant serves every direction.

use std::ops::RangeInclusive;

use super::{LARGEST_EXPONENT as LARGEST, largest, lines_of, value};
use crate::problems::case::stretches;

/// Larger sides are tried only as they come up.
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

/// Each lacks some cells of every line, and as many lines: the emptiest, the first or the last.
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
    let old = |line, step| if line < side && step < side { lines[line * side + step] } else { 0 };
    // The board on another side, with an `offset` that wraps around to move it away from the wall.
    let resized = |other, offset: usize| {
        lines_of(other, |line, step| old(line.wrapping_add(offset), step.wrapping_add(offset)))
    };
    let mut boards = Vec::new();
    for other in *sides.start()..=MAX_SIDE.min(*sides.end()) {
        // The board's first corner stays in place, or else its last one does.
        boards.extend([resized(other, 0), resized(other, side.wrapping_sub(other))]);
    }
    // The board gets an empty border, and is laid four times in a square.
    boards.push(resized(side + 2, usize::MAX));
    boards.push(lines_of(2 * side, |line, step| old(line % side, step % side)));
    for chosen in 0..side.min(MAX_SIDE) {
        boards.push(only(lines, |line, _| line == chosen));
        boards.push(lines_of(side, |line, step| old((line + chosen) % side, step)));
        boards.push(lines_of(side, |line, step| old(line, (step + chosen) % side)));
    }
    for edge in [0, side - 1] {
        boards.push(only(lines, |line, _| line != edge));
        boards.push(only(lines, |_, step| step != edge));
    }
    for shift in 1..LARGEST {
        boards.push(with_tiles(lines, |tile| tile + shift));
        boards.push(with_tiles(lines, |tile| tile.saturating_sub(shift)));
    }
    // Smaller tiles may merge into the one that matters, given room.
    boards.push(vec![largest(lines).max(2) - 1; 4 * lines.len()]);
    let mut previous = 0;
    boards.push(with_tiles(lines, |_| {
        previous = previous % LARGEST + 1;
        previous
    }));
    boards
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
