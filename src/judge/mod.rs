//! The judge: checks, stresses, grades, generates and validates, for any
//! [`Problem`](crate::problems::Problem).

pub mod check;
pub mod class;
pub mod game;
pub mod generate;
pub mod given_tests;
pub mod stress;
#[cfg(test)]
mod tests;
mod validate;
mod verdict;

pub use validate::validate;
pub use verdict::Verdict;
