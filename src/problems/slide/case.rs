//! Judging one board and the direction in which it slides.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::wrong_slide::{WrongSlide, listed, some_ways};
use super::{DIRECTIONS, LARGEST_EXPONENT, board_of, largest, lines_toward, read_case};
use super::{value, variants};
use crate::formats::SlideLayout;
use crate::problems::case::{any_number, plain_number};
use crate::problems::evidence::{on_size, that_hold};
use crate::problems::mistakes::Rule;
use crate::problems::{AnyCase, Case, Comparison, Evidence, Limits, picture, tokens};
use crate::super2048::{Board, Direction, tile};
use crate::text::{Result, counted, quote};

/// How much of a long line is shown.
const SHOWN_CELLS: usize = 10;
/// Trying hundreds of wrong rules on a larger board would take too long.
const MAX_SIDE_FOR_MISTAKES: usize = 500;
/// Most faults show with tiles below this, so only a bound from here on is worth telling.
const NOTABLE_EXPONENT: u8 = 5;

pub const FAILS_AT_REST: &str = "it fails even on a board where no tile can move";

pub struct SlideCase {
    board: Board,
    direction: Direction,
    layout: SlideLayout,
}

impl SlideCase {
    pub fn any(board: Board, direction: Direction, layout: SlideLayout) -> AnyCase {
        Arc::new(Self { board, direction, layout })
    }

    pub fn of_lines(lines: &[u8], direction: Direction, layout: SlideLayout) -> AnyCase {
        Self::any(board_of(lines, direction), direction, layout)
    }

    fn lines(&self) -> Vec<u8> {
        lines_toward(&self.board, self.direction)
    }

    fn slid(&self) -> Board {
        let mut board = self.board.clone();
        board.slide(self.direction).expect("the tiles of a file have room to merge once");
        board
    }
}

impl Case for SlideCase {
    fn text(&self) -> String {
        let Self { board, direction, layout } = self;
        if *layout == SlideLayout::HeaderAbove {
            return format!("{} {direction}\n{board}", board.width());
        }
        let digit = DIRECTIONS.iter().position(|way| way == direction);
        format!("{board}{}\n", digit.expect("all four have a digit"))
    }

    fn sides(&self) -> [usize; 2] {
        [self.board.width(); 2]
    }

    fn broken_limit(&self, _: &Limits) -> Option<String> {
        too_large_tile(&self.board)
    }

    fn right_answer(&self, _: Option<&[u8]>) -> Result<String> {
        Ok(tiles_text(&self.slid()))
    }

    fn compare(&self, _: &str, given: &[u8]) -> Comparison {
        let side = self.board.width();
        for (cell, token) in tokens(given).take(side * side).enumerate() {
            let digits = token.strip_prefix(b"-").unwrap_or(token);
            if !(1..=40).contains(&digits.len()) || !digits.iter().all(u8::is_ascii_digit) {
                let (place, found) = (picture::place(cell, side), quote(token));
                return Comparison::Malformed(format!(
                    ", {place}: expected a number, found {found}"
                ));
            }
        }
        let count = tokens(given).count();
        if count == side * side {
            return Comparison::Wrong;
        }
        let (tiles, rows) = (counted(side * side, "tile"), counted(side, "row"));
        let mut text = format!(": expected {tiles} in {rows}, found {count}");
        if let Some(extra) = tokens(given).nth(side * side) {
            text += &format!("; the first extra is {}", quote(extra));
        }
        Comparison::Malformed(text)
    }

    fn explain(&self, expected: &str, given: &str) -> String {
        let (side, direction, before) =
            (self.board.width(), self.direction, tiles_text(&self.board));
        let mut pairs = expected.split(' ').zip(given.split(' ')).enumerate();
        let (cell, (right, wrong)) =
            pairs.find(|(_, (right, wrong))| right != wrong).expect("the boards differ");
        let place = picture::place(cell, side);
        let mut text =
            format!(" ({side}x{side}, {direction}), {place}: expected {right}, found {wrong}");
        if any_number(wrong.as_bytes()) == any_number(right.as_bytes()) {
            text += ", which is the right tile in the wrong spelling";
        }

        let (mut rows, mut columns) = (0..side, 0..side);
        if side > picture::SIDE_SHOWN_WHOLE {
            // Each line slides by itself, so only the wrong one is shown.
            let (height, width) =
                if direction.is_vertical() { (SHOWN_CELLS, 1) } else { (1, SHOWN_CELLS) };
            rows = picture::window(side, cell / side, height);
            columns = picture::window(side, cell % side, width);
            text += &picture::caption(&rows, &columns);
        }
        let [before, expected, given] =
            [&before, expected, given].map(|board| cropped(board, side, &rows, &columns));
        let width =
            before.iter().chain(&expected).chain(&given).fold(1, |most, tile| tile.len().max(most));
        text + &picture::wrapped(&[
            (" before", picture::marked_rows(&before, &before, columns.len(), width)),
            (" expected", picture::marked_rows(&expected, &expected, columns.len(), width)),
            (" given", picture::marked_rows(&given, &expected, columns.len(), width)),
        ])
    }

    /// A slide keeps the sum of the tiles, and each merge leaves one tile fewer.
    fn symptom(&self, given: &[u8]) -> Option<&'static str> {
        let mut given: Vec<i128> = tokens(given).map(plain_number).collect::<Option<_>>()?;
        let mut right = self.slid().exponents().iter().copied().map(value).collect();
        let (given_sum, right_sum) = (sort_and_sum(&mut given), sort_and_sum(&mut right));
        match (given_sum.cmp(&right_sum), given.len().cmp(&right.len())) {
            (Ordering::Less, _) => Some("adds up to less than the board: something is lost"),
            (Ordering::Greater, _) => Some("adds up to more than the board: something is gained"),
            (_, Ordering::Less) => Some("has the right sum, but more merges than it should"),
            (_, Ordering::Greater) => Some("has the right sum, but fewer merges than it should"),
            _ => (given == right).then_some("has the right tiles, in wrong places"),
        }
    }

    fn follows(&self, rule: Rule, given: &[u8]) -> Option<bool> {
        let side = self.board.width();
        let slide = match rule {
            _ if side > MAX_SIDE_FOR_MISTAKES => return None,
            Rule::ZeroOnSide1 if side == 1 => return Some(given == b"0"),
            Rule::Slide(slide) => slide,
            _ => WrongSlide::RIGHT,
        };
        let printed = if let Rule::Overflow(printed) = rule { printed } else { |tile| tile };
        let mut cells = self.board.exponents().to_vec();
        slide.apply(&mut cells, side, self.direction);
        let tiles = cells.into_iter().map(|exponent| Some(printed(value(exponent))));
        Some(tiles.eq(tokens(given).map(plain_number)))
    }

    fn simpler(&self) -> Vec<AnyCase> {
        let boards = variants::simpler(&self.lines());
        boards.iter().map(|lines| Self::of_lines(lines, self.direction, self.layout)).collect()
    }

    /// Each similar board in every direction, and the same board moved every other way.
    fn neighbours(&self, limits: &Limits) -> Vec<AnyCase> {
        let similar = variants::similar(&self.lines(), &limits.sizes);
        let mut cases = Vec::new();
        for direction in Direction::ALL {
            cases.push(Self::any(self.board.clone(), direction, self.layout));
            for lines in &similar {
                cases.push(Self::of_lines(lines, direction, self.layout));
            }
        }
        cases
    }

    fn conditions(&self) -> Vec<String> {
        let mut conditions = Vec::new();
        for ways in some_ways().filter(|ways| ways[self.direction as usize]) {
            let is_one = ways.iter().filter(|&&is_chosen| is_chosen).count() == 1;
            let verb = if is_one { "fails" } else { "fail" };
            conditions.push(format!("only {} {verb}", listed(ways, "`", "and")));
        }
        let (side, lines) = (self.board.width(), self.lines());
        conditions.extend(on_size("side", side, 4));
        conditions.extend(on_tiles(&self.board));
        let merges = self.board.clone().slide(self.direction).is_ok_and(|slide| slide.points > 0);
        let is_used: Vec<bool> = lines.chunks(side).map(|line| largest(line) > 0).collect();
        let used = is_used.iter().filter(|&&is_used| is_used).count();
        let is_far = lines.chunks(side).any(|line| line[side - 1] > 0);
        conditions.extend(that_hold(&[
            (merges, "only when tiles merge"),
            (used > 1, "only when several lines hold tiles: each line passes alone"),
            (is_used[0], "only when the first line holds tiles"),
            (is_used[side - 1], "only when the last line holds tiles"),
            (is_far, "only when a tile is in the cell farthest from the wall"),
            (used == 0, "only when the board is empty"),
        ]));
        conditions
    }

    fn deductions(&self, evidence: &Evidence<'_>) -> Vec<String> {
        // A board is at rest if its move changes nothing. This is told only if such boards fail in
        // all four directions, since otherwise "only `down` fails" would say more.
        let mut fails_at_rest = [false; 4];
        for seen in &evidence.failing {
            let (board, direction) = seen.read(|input| read_case(self.layout, input));
            fails_at_rest[direction as usize] |= !board.can_slide(direction);
        }
        that_hold(&[(fails_at_rest == [true; 4], FAILS_AT_REST)])
    }
}

/// The tiles in some `rows` and `columns` of a board, which is given as its [`tiles_text`].
fn cropped<'a>(
    board: &'a str,
    side: usize,
    rows: &Range<usize>,
    columns: &Range<usize>,
) -> Vec<&'a str> {
    let mut shown = Vec::new();
    for (cell, tile) in board.split(' ').enumerate() {
        if rows.contains(&(cell / side)) && columns.contains(&(cell % side)) {
            shown.push(tile);
        }
    }
    shown
}

/// Drops the empty cells from `tiles`, sorts the rest, and returns their sum.
fn sort_and_sum(tiles: &mut Vec<i128>) -> i128 {
    tiles.retain(|&tile| tile != 0);
    tiles.sort_unstable();
    tiles.iter().copied().fold(0, i128::saturating_add)
}

/// The tiles with single spaces between them.
fn tiles_text(board: &Board) -> String {
    // Formatting each tile anew would take most of the time of checking a large output.
    static TILES: LazyLock<Vec<String>> =
        LazyLock::new(|| (0..=tile::MAX).map(|exponent| format!("{} ", value(exponent))).collect());
    let mut text: String =
        board.exponents().iter().map(|&exponent| &*TILES[usize::from(exponent)]).collect();
    text.pop();
    text
}

/// The conditions that a board meets by its largest tile.
pub fn on_tiles(board: &Board) -> Vec<String> {
    let mut conditions = Vec::new();
    for least in (NOTABLE_EXPONENT..=largest(board.exponents())).rev() {
        let more = if least == LARGEST_EXPONENT { "" } else { " or more" };
        conditions.push(format!("only with tiles of {}{more}", value(least)));
    }
    conditions
}

/// Names the first tile that is larger than the judges allow.
pub fn too_large_tile(board: &Board) -> Option<String> {
    let cell = board.exponents().iter().position(|&exponent| exponent > LARGEST_EXPONENT)?;
    let (place, tile) = (picture::place(cell, board.width()), value(board.exponents()[cell]));
    Some(format!("{place}: expected a tile from 0 to {}, found {tile}", value(LARGEST_EXPONENT)))
}
