//! The main job: answer a file of cases.

use anyhow::{Result, bail};

use super::arguments::{Files, ProblemName};
use super::search_progress::SearchProgress;
use super::{note, usage};
use crate::batch::{Cases, solve_parallel};
use crate::fifteen::Fifteen;
use crate::super2048::Super2048;
use crate::tetris::Tetris;

pub fn run(problem: ProblemName, files: &Files) -> Result<()> {
    if let Some(suggestion) = files.file.as_deref().and_then(usage::suggestion) {
        bail!(suggestion);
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
