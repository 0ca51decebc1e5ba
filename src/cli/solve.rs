//! The main job: open the input and the output, and let the [`Problem`] answer the cases.

use std::io::Read;

use anyhow::{Result, bail};

use super::input::Files;
use super::other_problem::{self, Recording};
use super::output::Output;
use super::problems::ProblemOptions;
use super::progress::SearchProgress;
use super::{input, note, usage};
use crate::batch::Count;
use crate::problems::{InputFile, Problem};

pub fn run(problem: ProblemOptions, files: &Files) -> Result<()> {
    if let Some(suggestion) = files.file.as_deref().and_then(usage::suggestion) {
        bail!(suggestion);
    }
    let problem = problem.choose(files.threads.into())?;
    let awaited = match problem.format().framing.count {
        Count::First => "the number of cases, then the cases",
        Count::One => "one case",
        Count::UntilEnd => "the cases",
    };
    let (source, output) = files.open(awaited)?;
    solve_file(&*problem, source, input::is_on_disk(files.file.as_deref()), output, note)
}

/// Answers the cases of `source`. An output file is replaced only if all of them are answered.
pub fn solve_file(
    problem: &dyn Problem,
    source: impl Read + Send,
    is_on_disk: bool,
    mut output: Output,
    note: impl Fn(String) + Send + 'static,
) -> Result<()> {
    // The start of the input is kept, so that an error can name the `--problem` that it fits.
    let mut source = Recording::new(source);
    let watcher = &SearchProgress::new();
    let file =
        InputFile { source: &mut source, is_on_disk, note: Box::new(note), watcher: Some(watcher) };
    problem
        .solve(file, &mut output.writer)
        .map_err(|error| other_problem::explain(error.into(), problem.format(), &source.start))?;
    // Windows cannot replace a file that is open, and the output may be the input.
    drop(source);
    output.commit()
}
