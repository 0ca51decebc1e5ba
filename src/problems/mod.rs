//! What the program knows of each kind of game.
//!
//! [`of`] turns a row of the table into a [`Problem`], which solves, reads and generates files. The
//! judge asks all else of the [`Case`]s that it gets from there, so it has no code for any one game.

mod case;
pub mod evidence;
mod largest_tile;
mod limits;
pub mod mistakes;
pub mod picture;
mod puzzle;
pub mod slide;
mod tetris;

use std::io::{Read, Write};
use std::iter::from_fn;
use std::ops::RangeInclusive;

pub use case::{AnyCase, Case, Comparison, omissions, tokens};
pub use evidence::{ENOUGH_FAILURES, Evidence, Observation};
pub use limits::{Limits, Set};

use crate::batch::Cases;
use crate::fifteen::goal::GoalChoice;
use crate::formats::{Format, Kind};
use crate::random::Random;
use crate::system::threads::Threads;
use crate::text::{Input, Line, Result};
use largest_tile::LargestTileProblem;
use mistakes::Mistake;
use puzzle::PuzzleProblem;
use slide::SlideProblem;
use tetris::TetrisProblem;

/// The problem that `format` describes. The main job is a [`SlideProblem`].
pub fn of(format: &'static Format, settings: Settings) -> Box<dyn Problem> {
    let threads = settings.threads;
    match format.kind {
        Kind::Slide(layout) => Box::new(SlideProblem { format, layout, threads }),
        Kind::LargestTile(search) => Box::new(LargestTileProblem { format, search }),
        Kind::Tetris => Box::new(TetrisProblem { format, threads }),
        Kind::Puzzle(rules) => Box::new(PuzzleProblem::new(format, rules, settings)),
    }
}

/// What the command line says of a problem besides its name.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub goal: Option<GoalChoice>,
    pub max_positions: Option<u64>,
    pub threads: Threads,
}

pub trait Problem: Sync {
    fn format(&self) -> &'static Format;

    /// Writes the answers to all the cases of `file`.
    fn solve(&self, file: InputFile<'_>, output: Sink<'_>) -> Result<()>;

    /// Whether `line` may be the first of a case, and so is no title. By default that is a line of
    /// mostly numbers, even if one of them is mistyped.
    fn opens_case(&self, line: Line<'_>) -> bool {
        is_mostly_numbers(line)
    }

    /// How the judge reads the cases, which it needs as [`Case`]s and not only as answers.
    fn reader(&self) -> Reader<'_>;

    /// The sides of a board or a field that the solver takes.
    fn sizes(&self) -> RangeInclusive<usize>;

    /// Case `index` of the problem's *mix*, from 0. The mix is an endless series in which the kinds
    /// of test case take turns, so `index` chooses the kind and `random` fills in the rest.
    fn generate(&self, index: u64, limits: &Limits, random: &mut Random) -> AnyCase;

    /// The wrong rules that people program for this problem.
    fn mistakes(&self) -> Vec<Mistake>;
}

/// The bytes of a file, from any reader.
pub type Source<'a> = Box<dyn Read + Send + 'a>;
pub type Sink<'a> = &'a mut (dyn Write + Send);

/// A file to solve.
pub struct InputFile<'a> {
    pub source: Source<'a>,
    /// A file on disk can be read faster than a pipe, by several threads.
    pub is_on_disk: bool,
    /// This is called with a message for the user about any text that is skipped.
    pub note: Box<dyn FnMut(String) + Send>,
    pub watcher: &'a dyn Watcher,
}

/// Shows how the search for a file's answers is going. Only puzzles take long enough to need this.
pub trait Watcher: Sync {
    /// Says that a search is trying solutions of `length` moves, in a file of `total` puzzles.
    fn trying(&self, _length: u32, _total: Option<u64>) {}

    /// Says that a search has ended, and that its answer is about to be written.
    fn answered(&self) {}

    /// Tells of trouble that changed no answer, such as a table that could not be stored.
    fn complain(&self, _complaint: String) {}
}

struct Unwatched;

impl Watcher for Unwatched {}

impl<'a> InputFile<'a> {
    /// Reads the title and the number of cases, and stops at the first case. Puzzles do not use
    /// this, since they have a reader of their own.
    fn open(self, problem: &dyn Problem) -> Result<Cases<Source<'a>>> {
        let count = problem.format().framing.count;
        let mut cases =
            Cases::open(self.source, count, |line| problem.opens_case(line), self.note)?;
        cases.is_on_disk = self.is_on_disk;
        cases.allows_samples = true;
        Ok(cases)
    }
}

/// How the judge reads a problem's cases.
pub enum Reader<'a> {
    OneByOne(Box<ReadCase<'a>>),
    /// Puzzles are read as a whole file, since only what follows a board shows where it ends.
    Puzzles(&'a PuzzleProblem),
}

/// Reads one case, from the input's next line on.
pub type ReadCase<'a> = dyn Fn(&mut Input<Source<'_>>) -> Result<AnyCase> + 'a;

/// The cases of a file, as they are read.
pub type CaseStream<'a> = Box<dyn Iterator<Item = Result<AnyCase>> + 'a>;

impl dyn Problem + '_ {
    /// [`Problem::solve`], with no notes and no progress.
    pub fn solve_quietly(&self, source: Source<'_>, output: Sink<'_>) -> Result<()> {
        let file =
            InputFile { source, is_on_disk: false, note: Box::new(drop), watcher: &Unwatched };
        self.solve(file, output)
    }

    /// The cases of an input file, one at a time. `note` hears of text that is skipped.
    pub fn cases_of<'a>(
        &'a self,
        source: impl Read + Send + 'a,
        note: fn(String),
    ) -> Result<CaseStream<'a>> {
        let source: Source<'a> = Box::new(source);
        match self.reader() {
            Reader::OneByOne(read) => {
                let count = self.format().framing.count;
                let mut cases = Cases::open(source, count, |line| self.opens_case(line), note)?;
                Ok(Box::new(from_fn(move || cases.next(&read).transpose())))
            }
            Reader::Puzzles(problem) => {
                let mut puzzles = problem.open(source, note);
                let tasks = from_fn(move || puzzles.next().transpose());
                Ok(Box::new(tasks.map(|task| Ok(problem.case(task?)))))
            }
        }
    }

    pub fn read_cases(&self, input: &[u8]) -> Result<Vec<AnyCase>> {
        self.cases_of(input, drop)?.collect()
    }

    /// The input file that holds these `cases`.
    pub fn input_of(&self, cases: &[AnyCase]) -> Vec<u8> {
        let (mut input, texts) = (Vec::new(), cases.iter().map(|case| case.text()));
        let framing = self.format().framing;
        framing.write_input(&mut input, cases.len() as u64, texts).expect("memory takes it");
        input
    }
}

/// A single character counts as a number here, since it may be a mistyped one or a puzzle's `x`.
fn is_mostly_numbers(line: Line<'_>) -> bool {
    let numbers = line.tokens().filter(|token| token.number().is_some() || token.0.len() == 1);
    2 * numbers.count() > line.tokens().count()
}

#[cfg(test)]
pub mod testing {
    pub fn named(name: &str) -> Box<dyn super::Problem> {
        super::of(crate::formats::named(name), super::Settings::default())
    }
}
