//! One slide of a 2048 board. Super 2048, Kattis's 2048 and SWEA 6109 differ only in their files.

mod case;
mod generate;
pub mod variants;
pub mod wrong_lines;
pub mod wrong_slide;

use std::io::Read;
use std::ops::RangeInclusive;

pub use case::{FAILS_AT_REST, on_tiles, too_large_tile};

use super::mistakes::{Mistake, Name, Rule};
use super::{AnyCase, InputFile, Limits, Problem, Reader, Sink, is_mostly_numbers};
use crate::batch::{self, Framing};
use crate::formats::{Format, SlideLayout};
use crate::random::Random;
use crate::super2048::reader::{self, MAX_SIDE, read_board};
use crate::super2048::{self, Board, Direction};
use crate::system::threads::Threads;
use crate::text::{Error, Input, Line, Result};
use case::SlideCase;

/// No judge has a tile above 1024.
pub const LARGEST_EXPONENT: u8 = 10;

/// The side of every board in the layout [`SlideLayout::DigitBelow`].
const SIDE_WITH_DIGIT: usize = 4;
/// The directions in the order of their digits.
const DIRECTIONS: [Direction; 4] =
    [Direction::Left, Direction::Up, Direction::Right, Direction::Down];

pub const SIDE_1: Name = Name { id: "side-1-is-zero", title: "side 1 gives 0" };
const OVERFLOW: Name = Name { id: "overflow", title: "32-bit overflow" };

pub struct SlideProblem {
    pub format: &'static Format,
    pub layout: SlideLayout,
    pub threads: Threads,
}

impl Problem for SlideProblem {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn solve(&self, file: InputFile<'_>, output: Sink<'_>) -> Result<()> {
        let (cases, framing) = (file.open(self)?, self.format.framing);
        if self.layout == SlideLayout::HeaderAbove && framing == Framing::KICK_START {
            // This is the main job, Kick Start's "Super 2048".
            return super2048::solve(cases, output, self.threads);
        }
        batch::solve_each(cases, framing.label, output, |input| {
            let (mut board, direction) = read_case(self.layout, input)?;
            board.slide(direction)?;
            Ok(board)
        })
    }

    fn opens_case(&self, line: Line<'_>) -> bool {
        match self.layout {
            SlideLayout::HeaderAbove => reader::opens_case(line),
            SlideLayout::DigitBelow => is_mostly_numbers(line),
        }
    }

    fn reader(&self) -> Reader<'_> {
        Reader::OneByOne(Box::new(|input| {
            let (board, direction) = read_case(self.layout, input)?;
            Ok(SlideCase::any(board, direction, self.layout))
        }))
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        match self.layout {
            SlideLayout::HeaderAbove => 1..=MAX_SIDE,
            SlideLayout::DigitBelow => SIDE_WITH_DIGIT..=SIDE_WITH_DIGIT,
        }
    }

    fn generate(&self, index: u64, limits: &Limits, random: &mut Random) -> AnyCase {
        let (lines, direction) = generate::case(index, &limits.sizes, random);
        SlideCase::of_lines(&lines, direction, self.layout)
    }

    fn mistakes(&self) -> Vec<Mistake> {
        let signed = Rule::Overflow(|tile| (tile as i32).into());
        let unsigned = Rule::Overflow(|tile| (tile as u32).into());
        let mut all = wrong_slide::mistakes();
        all.extend([
            Mistake::new(SIDE_1, "its one tile should stay", Rule::ZeroOnSide1).needing_repeats(),
            Mistake::new(OVERFLOW, "two tiles of 1073741824 should make 2147483648", signed),
            Mistake::new(OVERFLOW, "two tiles of 2147483648 should make 4294967296", unsigned),
        ]);
        all
    }
}

fn read_case(layout: SlideLayout, input: &mut Input<impl Read>) -> Result<(Board, Direction)> {
    const DIRECTION: &str = "a direction (0 left, 1 up, 2 right or 3 down)";
    if layout == SlideLayout::HeaderAbove {
        return reader::read_case(input);
    }
    // The direction may share the last row's line only if other rows share it too. After a row
    // that has a line to itself, a digit is a fifth tile.
    let board = read_board(input, SIDE_WITH_DIGIT, |_, row_begins_line| Ok(!row_begins_line))?;
    let line = input.first_of_case().map_err(|error| match error.line() {
        Some(last) if error.is_early_end() => {
            Error::early_end("before the direction").on_line(last)
        }
        _ => error,
    })?;
    if line.tokens().count() == 2 * SIDE_WITH_DIGIT {
        let hint = "if the sample's answer was pasted beside its input, copy the input alone";
        return Err(line.unexpected(DIRECTION, format_args!("{line}; {hint}")));
    }
    let [token] = line.fields(DIRECTION)?;
    let direction = match token.number() {
        Some(digit @ 0..4) => Some(DIRECTIONS[digit as usize]),
        _ => Direction::parse(token.0),
    };
    Ok((board, direction.ok_or_else(|| line.unexpected(DIRECTION, token))?))
}

/// A square's cells, line after line, with the exponent that `cell` gives for each line and step.
pub fn lines_of(side: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Vec<u8> {
    (0..side * side).map(|index| cell(index / side, index % side)).collect()
}

/// The lines of `board` that slide in this `direction`, end to end and each from its wall.
pub fn lines_toward(board: &Board, direction: Direction) -> Vec<u8> {
    let side = board.width();
    lines_of(side, |line, step| board.exponents()[direction.cell(side, side, line, step)])
}

/// The inverse of [`lines_toward`].
pub fn board_of(lines: &[u8], direction: Direction) -> Board {
    let (side, mut cells) = (lines.len().isqrt(), lines.to_vec());
    for (index, &exponent) in lines.iter().enumerate() {
        cells[direction.cell(side, side, index / side, index % side)] = exponent;
    }
    Board::from_exponents(side, cells)
}

/// The tile of an `exponent`. It has 128 bits, because several merges can take a tile past 64.
pub fn value(exponent: u8) -> i128 {
    if exponent == 0 { 0 } else { 1 << exponent }
}

/// The exponent of the largest tile.
pub fn largest(cells: &[u8]) -> u8 {
    cells.iter().copied().fold(0, u8::max)
}
