//! Boards that are built to break solutions.
//!
//! A file first has every side with every direction, in a scattered order so that boards both grow
//! and shrink from case to case. The last fifth is the extremes: empty, full, and the largest tiles.

use std::ops::RangeInclusive;

use super::{LARGEST_EXPONENT as LARGEST, lines_of};
use crate::random::Random;
use crate::super2048::Direction;

/// A board's [lines](super::lines_toward), and the direction in which they slide.
pub fn case(
    index: u64,
    sides: &RangeInclusive<usize>,
    random: &mut Random,
) -> (Vec<u8>, Direction) {
    let (least, most) = sides.clone().into_inner();
    let (index, count) = (index as usize, most - least + 1);
    // There are `count` sides. The mix repeats after `4 * count` pairings and `count` extremes.
    let (pairings, turn) = (4 * count, index % (5 * count));
    if turn < pairings {
        // A prime step visits each pairing once. The mix opens on side 4, which suits a sample.
        let pairing = (12 + turn * 37) % pairings;
        let (side, direction) = (least + pairing / 4, Direction::ALL[pairing % 4]);
        let mut lines: Vec<u8> = (0..side).flat_map(|_| line(side, random)).collect();
        if index == 0 {
            // A sample should show a merge.
            lines[..side.min(2)].fill(1);
        }
        return (lines, direction);
    }
    // This is how many extremes have come before.
    let extreme = index / (5 * count) * count + turn - pairings;
    let side = if extreme % 10 < 5 { most } else { random.between(least, most) };
    let direction = Direction::ALL[extreme % 4];
    let (lone_line, lone_tile) = (random.below(side), exponent(random));
    // The extremes are: all 1024, empty, stuck, full at random, and one tile far from the wall.
    let lines = lines_of(side, |line, step| match extreme % 5 {
        0 => LARGEST,
        1 => 0,
        2 => 1 + ((line + step) % 2) as u8,
        3 => exponent(random),
        _ if line == lone_line && step == side - 1 => lone_tile,
        _ => 0,
    });
    (lines, direction)
}

/// Runs and chains of tiles, with no gaps, a few or many.
fn line(length: usize, random: &mut Random) -> Vec<u8> {
    let gap_chance = random.pick(&[0, 0, 0, 20, 40, 70]);
    let mut line = Vec::new();
    while line.len() < length {
        let tile = exponent(random);
        let above = |steps: u8| (tile + steps).min(LARGEST);
        let tiles = match random.below(7) {
            0 | 1 => vec![tile; random.between(2, 5)],
            2 => vec![tile, tile, above(1), above(2)],
            3 => vec![above(1), tile, tile],
            4 => vec![tile, above(1), tile],
            _ => vec![tile],
        };
        for tile in tiles {
            while random.chance(gap_chance) {
                line.push(0);
            }
            line.push(tile);
        }
    }
    line.truncate(length);
    line
}

fn exponent(random: &mut Random) -> u8 {
    let any = random.between(1, LARGEST.into()) as u8;
    random.pick(&[1, 1, 2, any, any, any, LARGEST])
}
