//! The main job: open the input and the output, and let the [`Problem`] answer the cases.

use anyhow::Result;

use super::input::Files;
use super::output::Output;
use super::problems::ProblemOptions;
use super::progress::SearchBar;
use super::{input, note};
use crate::batch::Count;
use crate::problems::{InputFile, Problem, Source};

pub fn run(problem: ProblemOptions, files: &Files) -> Result<()> {
    // Without `--problem`, this is Super 2048.
    let problem = problem.choose(files.threads.into())?;
    // A user who forgot to give a file is told what to type.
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
    source: Source<'_>,
    is_on_disk: bool,
    mut output: Output,
    note: impl Fn(String) + Send + 'static,
) -> Result<()> {
    let file = InputFile { source, is_on_disk, note: Box::new(note), watcher: &SearchBar::new() };
    // `solve` takes the input and closes it. That matters when the output is the same file, since
    // Windows cannot replace a file that is open.
    problem.solve(file, &mut output.writer)?;
    output.commit()
}
