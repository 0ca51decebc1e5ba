//! The judge: checks, stresses, generates and validates, for any problem that is [`Judged`].

pub mod check;
mod child;
mod family;
mod fifteen;
mod grid;
mod replies;
mod sheet;
mod shrink;
pub mod stress;
mod strict;
mod super2048;
mod suspects;
#[cfg(test)]
mod tests;
mod tetris;

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;

pub use fifteen::FifteenJudge;
pub use strict::validate;
pub use super2048::Super2048Judge;
pub use tetris::TetrisJudge;

use crate::batch::{Input, Problem, Result};
use crate::random::Random;
use strict::Strict;

/// What the judge needs to know of a problem. An answer here is what follows `Case #i:`, as
/// tokens with single spaces between them.
pub trait Judged {
    type Problem: Problem;
    /// Displays as it stands in an input file.
    type Case: Clone + Display;

    /// The sizes that the solver takes.
    const SIZES: RangeInclusive<usize>;

    fn limits(set: Set) -> Limits;

    fn read(input: &mut Input<impl Read>) -> Result<Self::Case>;

    fn validate(input: &mut Strict<impl Read>, limits: &Limits) -> Result<()>;

    /// Case `index` of a file, from 0. What this makes of a seed must never change.
    fn generate(index: u64, limits: &Limits, random: &mut Random) -> Self::Case;

    /// Valid cases that are strictly simpler than `case`, the boldest steps first.
    fn simpler(&self, case: &Self::Case) -> Vec<Self::Case>;

    /// No answer worth reading has more bytes.
    fn longest_answer(case: &Self::Case) -> usize;

    /// A right answer. The `jury`'s may stand in for a slow search.
    fn answer(&self, case: &Self::Case, jury: Option<&[u8]>) -> String;

    /// Judges an answer that is not the `expected` one to the letter. `None` accepts it.
    fn compare(case: &Self::Case, expected: &str, given: &[u8]) -> Option<Fault>;

    fn mistakes() -> Vec<Mistake<Self::Case>>;
}

/// One of the contest's two test sets.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Set {
    Small,
    Large,
}

#[derive(Clone)]
pub struct Limits {
    pub cases: u64,
    /// Of a board's side, or a field's width and height.
    pub sizes: RangeInclusive<usize>,
    /// In one game of Tetris.
    pub pieces: usize,
}

/// What is wrong with one answer. The text goes on from "case N".
pub enum Fault {
    Wrong(String),
    Malformed(String),
    /// The answer is valid, and better than the jury's.
    BeatsJury(String),
}

/// A wrong rule that people program.
pub struct Mistake<Case> {
    pub name: &'static str,
    pub detail: String,
    /// What a program with this rule answers, unless the case is too large to try.
    pub answer: Box<Rule<Case>>,
}

type Rule<Case> = dyn Fn(&Case) -> Option<String>;

pub fn generate<J: Judged>(limits: &Limits, seed: u64) -> impl Iterator<Item = J::Case> {
    let mut random = Random::new(seed);
    (0..limits.cases).map(move |index| J::generate(index, limits, &mut random))
}

pub fn write_input(
    mut out: impl Write,
    count: u64,
    cases: impl IntoIterator<Item: Display>,
) -> io::Result<()> {
    writeln!(out, "{count}")?;
    cases.into_iter().try_for_each(|case| write!(out, "{case}"))?;
    out.flush()
}

fn input_text(cases: &[impl Display]) -> String {
    format!("{}\n{}", cases.len(), cases.iter().map(ToString::to_string).collect::<String>())
}

fn tokens(answer: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    answer.split(|&byte| byte == b' ').filter(|token| !token.is_empty())
}
