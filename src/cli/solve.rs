//! The main job: answer a file of cases.

use std::path::Path;

use anyhow::{Result, bail};
use clap::{CommandFactory, ValueEnum};

use super::arguments::{Files, ProblemName};
use super::note;
use super::search_progress::SearchProgress;
use crate::batch::{Cases, quote_path, solve_parallel};
use crate::fifteen::Fifteen;
use crate::super2048::Super2048;
use crate::tetris::Tetris;

pub fn run(problem: ProblemName, files: &Files) -> Result<()> {
    if let Some(file) = &files.file {
        refuse_mistyped_subcommand(file)?;
    }
    let (source, mut output) = files.open("the number of cases, then the cases")?;
    let (out, threads) = (&mut output.writer, files.threads.into());
    match problem {
        ProblemName::Super2048 => solve_parallel(
            &Super2048::default(),
            Cases::open::<Super2048>(source, note)?,
            out,
            threads,
        ),
        ProblemName::Tetris => {
            solve_parallel(&Tetris, Cases::open::<Tetris>(source, note)?, out, threads)
        }
        ProblemName::Fifteen => {
            let cases = Cases::open::<Fifteen<'_>>(source, note)?;
            let progress = SearchProgress::new(cases.total());
            let report = |length: u32| progress.report(length);
            solve_parallel(&Fifteen::new(&report), cases, progress.watch(out), threads)
        }
    }?;
    output.commit()
}

fn refuse_mistyped_subcommand(file: &Path) -> Result<()> {
    if !matches!(file.try_exists(), Ok(false)) {
        return Ok(());
    }
    let typed = file.to_string_lossy().to_lowercase();
    if ProblemName::from_str(&typed, true).is_ok() {
        bail!("there is no file {}; did you mean `super2048 --problem {typed}`?", quote_path(file));
    }
    let mut command = super::Arguments::command();
    command.build();
    let mut names = command.get_subcommands().map(clap::Command::get_name);
    if let Some(name) =
        names.find(|name| strsim::damerau_levenshtein(name, &typed) <= 1 + name.len() / 6)
    {
        bail!("there is no file {}; did you mean `super2048 {name}`?", quote_path(file));
    }
    Ok(())
}
