//! The 15-puzzle and its kin of other sizes, solved in the fewest moves.

pub mod game;
pub mod goal;
pub mod puzzle;
pub mod reader;
pub mod solver;
#[cfg(test)]
mod tests;
