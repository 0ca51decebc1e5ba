//! `super2048 judge`.

mod arguments;

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

pub use arguments::Arguments;
use arguments::{CheckArguments, GenerateArguments, StressArguments, Task, ValidateArguments};

use super::arguments::ProblemName;
use super::output::Output;
use super::{Status, WrongUsage, input, note};
use crate::batch::{CANNOT_WRITE, Cases, counted, quote_path};
use crate::judge::check::{Outcome, check};
use crate::judge::stress::{Program, stress};
use crate::judge::{self, FifteenJudge, Judged, Super2048Judge, TetrisJudge};

/// `earlier` is a `--problem` that stood before `judge`.
pub fn run(arguments: Arguments, earlier: Option<ProblemName>) -> Result<Status> {
    match arguments.problem.or(earlier).unwrap_or_default() {
        ProblemName::Super2048 => run_task(&Super2048Judge, arguments.task),
        ProblemName::Tetris => run_task(&TetrisJudge, arguments.task),
        ProblemName::Fifteen => run_task(&FifteenJudge::default(), arguments.task),
    }
}

fn run_task<J: Judged>(judge: &J, task: Task) -> Result<Status> {
    match task {
        Task::Check(arguments) => run_check(judge, &arguments),
        Task::Stress(arguments) => run_stress(judge, arguments),
        Task::Generate(arguments) => run_generate::<J>(&arguments),
        Task::Validate(arguments) => run_validate::<J>(&arguments),
    }
}

fn run_check<J: Judged>(judge: &J, arguments: &CheckArguments) -> Result<Status> {
    let stdin = PathBuf::from("-");
    let (input, output, answer, feedback) = match (arguments.kattis, &arguments.files[..]) {
        (false, [input, output]) => (input, output, None, None),
        (false, [input, output, answer]) => (input, output, Some(answer), None),
        // Judging systems may add the flags of their default validator.
        (true, [input, answer, feedback, ..]) => (input, &stdin, Some(answer), Some(feedback)),
        (false, _) => bail!("expected INPUT OUTPUT [ANSWER]"),
        (true, _) => bail!("expected --kattis INPUT ANSWER FEEDBACK_DIR"),
    };
    let from_stdin =
        [Some(input), Some(output), answer].into_iter().filter(|&path| path == Some(&stdin));
    ensure!(from_stdin.count() <= 1, "only one file can be stdin");
    let cases =
        Cases::open::<J::Problem>(input::open(Some(input), "INPUT")?, note).context("INPUT")?;
    let answer = answer.map(|path| input::open(Some(path), "ANSWER")).transpose()?;
    let verdict = check(judge, cases, input::open(Some(output), "OUTPUT")?, answer)?;
    if let Some(folder) = feedback {
        let path = folder.join("judgemessage.txt");
        fs::write(&path, format!("{}\n", verdict.report))
            .with_context(|| format!("cannot write {}", quote_path(&path)))?;
        return Ok(Status::kattis(verdict.outcome == Outcome::Accepted));
    }
    report(&verdict.report);
    Ok(match verdict.outcome {
        Outcome::Accepted => Status::Success,
        Outcome::WrongAnswer => Status::Failure,
        Outcome::Malformed => Status::Malformed,
    })
}

fn run_stress<J: Judged>(judge: &J, arguments: StressArguments) -> Result<Status> {
    const LONGEST_SHOWN: usize = 30;
    let StressArguments { seed, rounds, time_limit, save, command } = arguments;
    let Some((round, failure)) = stress(judge, &Program::new(command)?, seed, rounds, time_limit)?
    else {
        report(format_args!("passed: {} with seed {seed}", counted(rounds, "round")));
        return Ok(Status::Success);
    };
    let shown = match failure.input.lines().count() {
        ..=LONGEST_SHOWN => format!(
            ":\n\n{}",
            failure.input.lines().map(|line| format!("  {line}\n")).collect::<String>()
        ),
        lines => format!(" has {lines} lines.\n"),
    };
    report(format_args!(
        "Round {round} failed. The smallest failing input found{shown}\n{}",
        failure.explanation
    ));
    let mut output = Output::open(Some(&save))?;
    output.writer.write_all(failure.input.as_bytes())?;
    output.commit()?;
    report(format_args!("\nThe input is saved in {}.", quote_path(&save)));
    Ok(Status::Failure)
}

fn run_generate<J: Judged>(arguments: &GenerateArguments) -> Result<Status> {
    let mut limits = J::limits(arguments.set);
    limits.cases = arguments.cases.unwrap_or(limits.cases);
    if let Some(size) = arguments.size {
        WrongUsage::unless_within("--size", size, J::SIZES)?;
        limits.sizes = size..=size;
    }
    let out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    judge::write_input(out, limits.cases, judge::generate::<J>(&limits, arguments.seed))
        .context(CANNOT_WRITE)?;
    Ok(Status::Success)
}

fn run_validate<J: Judged>(arguments: &ValidateArguments) -> Result<Status> {
    let source = input::open(arguments.file.as_deref(), "an input file")?;
    let is_valid = match judge::validate::<J>(source, &J::limits(arguments.set)) {
        Err(error) if std::error::Error::source(&error).is_some() => return Err(error.into()),
        Err(violation) => {
            super::tell(format_args!("invalid: {violation}"));
            false
        }
        Ok(total) => {
            if !arguments.kattis {
                report(format_args!("valid: {}", counted(total, "case")));
            }
            true
        }
    };
    Ok(match (arguments.kattis, is_valid) {
        (true, _) => Status::kattis(is_valid),
        (false, true) => Status::Success,
        (false, false) => Status::Failure,
    })
}

/// The exit status carries the verdict, so it must not depend on whether anyone reads this.
fn report(text: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{text}");
}
