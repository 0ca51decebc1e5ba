//! Each judge's problem, as a row of data.
//!
//! The solver and every command of the judge know each [`Format`] in [`FORMATS`]. CONTRIBUTING.md
//! shows how to add one.

mod language;
pub mod puzzles;
pub mod rules;
mod table;

use std::ops::RangeInclusive;

pub use language::{EXTENSIONS, Language};
pub use rules::Rules;
pub use table::{FORMATS, SUPER_2048};

use crate::batch::Framing;
use puzzles::PuzzleFormat;

/// One problem, as one judge poses it.
pub struct Format {
    /// What `--problem` takes: the judge, a dash, and the problem's number there.
    pub name: &'static str,
    pub title: &'static str,
    pub kind: Kind,
    pub framing: Framing,
    pub comparing: Comparing,
    /// The two sizes of test that `--set` chooses between. The large set has the judge's own
    /// limits.
    pub small: TestSet,
    pub large: TestSet,
    /// Whether the statement allows more cases in a file than a [`TestSet`] has.
    pub allows_any_count: bool,
    /// How the judge builds and runs a solution.
    pub rules: Rules,
    /// A small input with only one likely answer. `judge stress` runs it to tell whether a program
    /// was written for this problem, and `judge generate --sample` prints it.
    pub sample: &'static str,
}

/// The game that a problem is about, and what varies between the problems of that game.
#[derive(Clone, Copy)]
pub enum Kind {
    /// One move of 2048. The answer is the board after it.
    Slide(SlideLayout),
    /// A few moves of 2048. The answer is the largest tile that they can make.
    LargestTile(LargestTile),
    Tetris,
    /// A sliding puzzle.
    Puzzle(PuzzleFormat),
}

#[derive(Clone, Copy, PartialEq)]
pub enum SlideLayout {
    /// A line such as `4 left`, and then the rows.
    HeaderAbove,
    /// Four rows, and then the direction as a digit.
    DigitBelow,
}

#[derive(Clone, Copy)]
pub struct LargestTile {
    pub moves: usize,
    /// Our own limit on N, which keeps the worst search to a few seconds. The judge's is 20.
    pub max_side: usize,
}

/// How a judge compares an output with the right one.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparing {
    /// Any white space may stand between the tokens, and a label may have any letter case.
    Tokens,
    /// One blank or one line end stands between two tokens, and letter case counts. Blanks at the
    /// end of a line are ignored. This is Baekjoon's way: see <https://djm03178.tistory.com/22>.
    Strict,
}

pub struct TestSet {
    /// How many cases a file has.
    pub cases: u64,
    /// The range of a board's side, or of a field's width and height.
    pub sizes: RangeInclusive<usize>,
}

impl Format {
    /// Whether this is our own puzzle format, in which the user chooses the goal and the shapes.
    pub fn has_any_puzzle(&self) -> bool {
        matches!(self.kind, Kind::Puzzle(PuzzleFormat { side: None, .. }))
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[cfg(test)]
pub fn named(name: &str) -> &'static Format {
    FORMATS.iter().find(|format| format.name == name).expect("there is such a problem")
}
