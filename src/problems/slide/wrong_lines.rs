//! Wrong ways to slide a line, as people really program them. To add one, write what it does to a
//! line and list it in [`LINE_RULES`]. A line holds exponents, and has its wall at index 0.

use crate::problems::mistakes::Name;
use crate::super2048::slide::slide_line;

pub type LineRule = fn(&mut [u8]);

const TWICE: Name = Name { id: "merges-twice", title: "a merged tile merges again" };
const ACROSS_GAP: Name =
    Name { id: "merges-across-gap", title: "a merged tile merges again across a gap" };
const OVERWRITES: Name = Name { id: "overwrites", title: "a tile overwrites an unequal one" };
const NO_SLIDE: Name = Name { id: "no-slide", title: "tiles merge, but never slide" };
const ONE_MERGE: Name = Name { id: "one-merge", title: "only one merge a line" };
const WRONG_END: Name = Name { id: "wrong-end", title: "pairs are taken from the wrong end" };
const GAP_BLOCKS: Name = Name { id: "gap-blocks", title: "a gap blocks a merge" };
const GAP_LEFT: Name = Name { id: "gap-left", title: "a gap is left after a merge" };
pub const NO_MERGE: Name = Name { id: "no-merge", title: "tiles never merge" };
pub const UNMOVED: Name = Name { id: "unmoved", title: "the board is unmoved" };

const CHAIN: &str = "`2 2 4` left should give `4 4 0`, not `8 0 0`";
const GAP_IN_PAIR: &str = "`2 0 2 4` left should give `4 4 0 0`, not `8 0 0 0`";
const GAP_AFTER_PAIR: &str = "`2 2 0 4` left should give `4 4 0 0`, not `8 0 0 0`";

/// A rule's name, an example of it, and what it does.
pub const LINE_RULES: [(Option<Name>, &str, LineRule); 17] = [
    (Some(TWICE), CHAIN, merge_twice),
    (Some(TWICE), CHAIN, |line| stack(line, usize::MAX)),
    (Some(TWICE), CHAIN, until_stable),
    (Some(TWICE), "`4 2 2` left should give `4 4 0`, not `8 0 0`", merge_twice_backwards),
    (Some(ACROSS_GAP), GAP_IN_PAIR, |line| merge_again(line, Gap::Inside)),
    (Some(ACROSS_GAP), GAP_IN_PAIR, |line| merge_again(line, Gap::BeforeLast)),
    (Some(ACROSS_GAP), GAP_AFTER_PAIR, |line| merge_again(line, Gap::BeforeNext)),
    (Some(OVERWRITES), "`2 4` left should give `2 4`, not `4 0`", overwrite),
    (Some(ONE_MERGE), "`2 2 2 2` left should give `4 4 0 0`, not `4 2 2 0`", merge_one_pair),
    (Some(WRONG_END), "`2 2 2` right should give `0 2 4`, not `0 4 2`", pair_from_the_far_end),
    (Some(GAP_BLOCKS), "`2 0 2` left should give `4 0 0`, not `2 2 0`", merge_before_packing),
    (Some(GAP_LEFT), "`2 2 2` left should give `4 2 0`, not `4 0 2`", leave_gaps),
    (Some(NO_MERGE), "`2 2` left should give `4 0`, not `2 2`", pack),
    (Some(NO_SLIDE), "`0 2 2` left should give `4 0 0`, not `0 4 0`", |line| {
        merge(line, usize::MAX)
    }),
    (Some(UNMOVED), "the tiles should slide and merge, but the answer is the input", |_| {}),
    // Loops that stop early look like the rules above on a small board.
    (None, "", skip_the_far_cell),
    (None, "", move_one_step),
];

pub fn merge_twice(line: &mut [u8]) {
    stack(line, 1);
}

pub fn merge_twice_backwards(line: &mut [u8]) {
    backwards(line, merge_twice);
    pack(line);
}

pub fn merge_one_pair(line: &mut [u8]) {
    pack(line);
    merge(line, 1);
    pack(line);
}

pub fn pair_from_the_far_end(line: &mut [u8]) {
    slide_away(line);
    pack(line);
}

pub fn slide_away(line: &mut [u8]) {
    backwards(line, slide);
}

pub fn merge_before_packing(line: &mut [u8]) {
    merge(line, usize::MAX);
    pack(line);
}

pub fn leave_gaps(line: &mut [u8]) {
    pack(line);
    merge(line, usize::MAX);
}

fn skip_the_far_cell(line: &mut [u8]) {
    let length = line.len();
    slide(&mut line[..length - 1]);
}

fn move_one_step(line: &mut [u8]) {
    merge(line, usize::MAX);
    if let Some(gap) = line.iter().position(|&tile| tile == 0) {
        line[gap..].rotate_left(1);
    }
}

fn until_stable(line: &mut [u8]) {
    let mut before = Vec::new();
    while before != line {
        before = line.to_vec();
        slide(line);
    }
}

/// Where a gap lets a merged tile merge again.
#[derive(PartialEq)]
enum Gap {
    /// Anywhere among the tiles that the merged one was made of.
    Inside,
    /// Just before the last of those tiles.
    BeforeLast,
    /// Just before the tile that it meets.
    BeforeNext,
}

/// Slides with two pointers, but forgets at a `gap` that the last tile has merged.
fn merge_again(line: &mut [u8], gap: Gap) {
    // `resting` tiles are in place. `had_gap` is whether a gap lay inside the last of them, and
    // `has_gap` whether one lies just before the tile that is read.
    let (mut resting, mut is_merged, mut had_gap, mut has_gap) = (0, false, false, false);
    for read in 0..line.len() {
        let tile = std::mem::take(&mut line[read]);
        let may_merge = !is_merged || if gap == Gap::BeforeNext { has_gap } else { had_gap };
        if tile != 0 && resting > 0 && line[resting - 1] == tile && may_merge {
            (line[resting - 1], is_merged) = (tile + 1, true);
            had_gap = has_gap || had_gap && gap == Gap::Inside;
        } else if tile != 0 {
            (line[resting], is_merged, had_gap) = (tile, false, false);
            resting += 1;
        }
        has_gap = tile == 0;
    }
}

/// Two pointers, where an unequal tile is written before the write pointer moves on, and not after.
fn overwrite(line: &mut [u8]) {
    let mut write = 0;
    for read in 0..line.len() {
        let tile = std::mem::take(&mut line[read]);
        if tile != 0 {
            let held = line[write];
            line[write] = tile + u8::from(held == tile);
            write += usize::from(held != 0);
        }
    }
}

/// Each arriving tile merges up to `most` times in a row, with merged tiles too.
fn stack(line: &mut [u8], most: usize) {
    let mut resting = 0;
    for read in 0..line.len() {
        let mut tile = std::mem::take(&mut line[read]);
        for _ in 0..most {
            if tile == 0 || resting == 0 || line[resting - 1] != tile {
                break;
            }
            (resting, tile) = (resting - 1, tile + 1);
            line[resting] = 0;
        }
        line[resting] = tile;
        resting += usize::from(tile != 0);
    }
}

/// Applies `rule` as if the wall were at the far end.
fn backwards(line: &mut [u8], rule: LineRule) {
    line.reverse();
    rule(line);
    line.reverse();
}

/// Merges the first `most` pairs of neighbours in place, leaving gaps.
fn merge(line: &mut [u8], mut most: usize) {
    for index in 1..line.len() {
        if most > 0 && line[index] != 0 && line[index] == line[index - 1] {
            (line[index - 1], line[index], most) = (line[index] + 1, 0, most - 1);
        }
    }
}

fn pack(line: &mut [u8]) {
    stack(line, 0);
}

pub fn slide(line: &mut [u8]) {
    slide_line(line, |_, _| {});
}
