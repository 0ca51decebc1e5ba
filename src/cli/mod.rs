//! The command line: dispatch, and the one place where errors become exit codes.

mod arguments;
mod input;
mod moves;
mod output;
mod search_progress;
mod solve;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};

const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Runs the `super2048` command.
pub fn main() -> ExitCode {
    let result = match Arguments::try_parse() {
        Ok(arguments) => run(arguments),
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return WRONG_USAGE.into();
        }
        Err(help) => help.print().map_err(Into::into),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            tell(format_args!("error: {error:#}"));
            FAILURE.into()
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command {
        None => solve::run(arguments.problem, &arguments.files),
        Some(Command::Move(arguments)) => moves::run(arguments),
        Some(Command::Completions { shell }) => {
            // The generator panics on a failed write, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "super2048", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

/// The reader has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that fails.
fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn note(message: String) {
    tell(format_args!("note: {message}"));
}
