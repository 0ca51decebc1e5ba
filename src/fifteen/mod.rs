//! The 15-puzzle and its kin of other sizes, solved in the fewest moves.

pub mod game;
pub mod goal;
pub mod puzzle;
pub mod reader;
pub mod solver;
#[cfg(test)]
mod tests;

use puzzle::Move;

pub const IMPOSSIBLE: &str = "IMPOSSIBLE";

/// What follows `Case #i: `.
pub fn answer_text(solution: Option<&[Move]>) -> String {
    let Some(moves) = solution else { return IMPOSSIBLE.to_owned() };
    if moves.is_empty() {
        return "0".to_owned();
    }
    let letters: String = moves.iter().map(|step| step.letter()).collect();
    format!("{} {letters}", moves.len())
}
