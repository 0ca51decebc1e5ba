//! How the problems of sliding puzzles write a case and its answer.

use crate::fifteen::goal::Goal;
use crate::fifteen::puzzle::Move;

#[derive(Clone, Copy)]
pub struct PuzzleFormat {
    /// The side of the square board, or `None` if a puzzle may have any shape.
    pub side: Option<usize>,
    pub layout: PuzzleLayout,
    pub goal: Goal,
    /// The most moves that a solvable puzzle needs, if the judge promises a limit.
    pub farthest: Option<usize>,
    pub solution: Solution,
    /// The answer for a puzzle that has no solution. `None` if the judge promises that all have one.
    pub unsolvable: Option<&'static str>,
    /// Whether the judge's tests may lack the puzzle that is solved already, as when the statement
    /// gives no answer for it. `judge stress` then tries that puzzle last.
    pub may_omit_solved: bool,
}

/// How the judge writes a puzzle. The solver reads every other way too. Only `Rows` suits a problem
/// whose puzzles may have any shape.
#[derive(Clone, Copy, PartialEq)]
pub enum PuzzleLayout {
    /// A line for each row, with 0 for the blank.
    Rows,
    /// One line, with `x` for the blank.
    OneLine,
    /// The same, with a blank line above it.
    OneLineApart,
    /// One word of digits, with 0 for the blank. This fits boards up to 3x3.
    Digits,
}

impl PuzzleLayout {
    pub fn is_one_line(self) -> bool {
        matches!(self, Self::OneLine | Self::OneLineApart)
    }
}

/// The usual letters for down, left, right and up.
pub const CAPITALS: &[u8; 4] = b"DLRU";

/// The answer for a puzzle that has a solution.
#[derive(Clone, Copy, PartialEq)]
pub enum Solution {
    FewestMoves,
    /// The fewest moves, and then any path of that length, as in `2 RD`.
    ShortestPath,
    /// Any path of at most `longest` moves, with these `letters` for down, left, right and up.
    Path {
        letters: &'static [u8; 4],
        longest: usize,
    },
}

impl PuzzleFormat {
    /// An answer's line, without its label and its end.
    pub fn answer_text(&self, moves: Option<&[Move]>) -> String {
        let Some(moves) = moves else {
            return self.unsolvable.expect("the reader refuses such a puzzle").to_owned();
        };
        match self.solution {
            Solution::FewestMoves => moves.len().to_string(),
            Solution::ShortestPath if moves.is_empty() => "0".to_owned(),
            Solution::ShortestPath => format!("{} {}", moves.len(), spelt(moves, CAPITALS)),
            Solution::Path { letters, .. } => spelt(moves, letters),
        }
    }
}

fn spelt(moves: &[Move], letters: &[u8; 4]) -> String {
    moves.iter().map(|&step| char::from(letters[step as usize])).collect()
}
