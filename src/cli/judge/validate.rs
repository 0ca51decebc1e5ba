//! `super2048 judge validate`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::arguments::OtherTools;
use crate::cli::progress::{self, ProgressBar};
use crate::cli::status::Status;
use crate::cli::{input, tell};
use crate::judge::{given_tests, validate};
use crate::problems::{Limits, Problem, Set};
use crate::text::{self, ErrorKind, counted, quote_path};

#[derive(Args)]
pub struct Arguments {
    /// Whose limits to check
    #[arg(long, default_value = "large")]
    set: Set,
    #[command(flatten)]
    tools: OtherTools,
    /// Input files, and folders of .in files [default: stdin]
    #[arg(value_name = "PATH")]
    words: Vec<PathBuf>,
}

pub fn run(problem: &dyn Problem, arguments: &Arguments) -> Result<Status> {
    let Arguments { set, tools, words } = arguments;
    let (mut files, mut has_folder) = (Vec::new(), false);
    for path in words {
        // A package hands its validators words of its own, such as `max_n=4`.
        if tools.kattis && !path.is_file() && path.as_os_str() != "-" {
            continue;
        }
        if path.is_dir() {
            has_folder = true;
            files.extend(given_tests::input_files(path)?);
        } else {
            files.push(path.clone());
        }
    }
    if files.is_empty() {
        files.push("-".into());
    }
    let are_many = has_folder || files.len() > 1;

    let limits = Limits::of(problem.format(), *set);
    let (mut failed, mut cases) = (0, 0);
    let bar =
        if are_many { progress::bar(files.len() as u64, "files") } else { ProgressBar::hidden() };
    for file in bar.wrap_iter(files.iter()) {
        let complaint = match count_cases(problem, &limits, file) {
            Ok(Ok(count)) => {
                cases += count;
                continue;
            }
            Ok(Err(violation)) if are_many => format!("invalid: {}: {violation}", quote_path(file)),
            Ok(Err(violation)) => format!("invalid: {violation}"),
            Err(error) if are_many => format!("error: {error:#}"),
            Err(error) => return Err(error),
        };
        failed += 1;
        bar.suspend(|| tell(complaint));
    }
    drop(bar);

    let (cases, files) = (counted(cases, "case"), counted(files.len(), "file"));
    if failed > 0 && are_many {
        tell(format!("{failed} of {files} failed"));
    }
    if tools.kattis {
        return Ok(Status::Kattis(failed == 0));
    }
    if failed > 0 {
        return Ok(if tools.is_testlib() { Status::NoVerdict } else { Status::Failure });
    }
    super::report(if are_many {
        format!("valid: {cases} in {files}")
    } else {
        format!("valid: {cases}")
    });
    Ok(Status::Success)
}

/// The outer error is a failed read, and the inner one a violation.
fn count_cases(problem: &dyn Problem, limits: &Limits, file: &Path) -> Result<text::Result<u64>> {
    match validate(problem, input::open(Some(file), "an input file")?, limits) {
        Err(error) if error.kind() != ErrorKind::InvalidInput => Err(error.into()),
        result => Ok(result),
    }
}
