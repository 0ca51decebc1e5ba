//! The outline of the program: read the arguments, run the command, and turn its result into an
//! exit code. With no command, that is the main job, in [`solve`].

mod ai;
mod arguments;
mod goal;
mod input;
mod json;
mod judge;
mod moves;
mod output;
mod output_dir;
mod pasted;
#[cfg(feature = "play")]
pub(crate) mod play;
mod problems;
mod progress;
mod seconds;
mod solve;
mod status;
mod usage;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::system::{self, streams};
use crate::text::CANNOT_WRITE;
use arguments::{Arguments, Command};
use status::{Status, WrongUsage};

/// Runs the `super2048` command.
pub fn main() -> ExitCode {
    let words = system::arguments();
    let status = match Arguments::from_words(&words) {
        Ok(arguments) => {
            let on_error = arguments.status_on_error();
            run(arguments, &words).unwrap_or_else(|error| report(error, on_error))
        }
        Err(complaint) if complaint.use_stderr() => usage::complain(&complaint, &words),
        // clap returns the text for `--help` and `--version` as an error too.
        Err(help) => {
            usage::print_help(&help).unwrap_or_else(|error| report(error, Status::Failure))
        }
    };
    status.into()
}

fn run(arguments: Arguments, words: &[OsString]) -> Result<Status> {
    arguments.check_placement()?;
    if let Some(folder) = &arguments.output_dir {
        return output_dir::run(&arguments, folder);
    }
    match arguments.command {
        None => solve::run(arguments.problem, &arguments.files)?,
        Some(Command::Move(moves)) => moves::run(moves)?,
        Some(Command::Judge(judge)) => return judge::run(*judge, arguments.problem, words),
        Some(Command::Ai(command)) => return ai::run(command),
        #[cfg(feature = "play")]
        Some(Command::Play(game)) => play::run(game)?,
        Some(Command::Completions { shell }) => usage::print_completions(shell)?,
    }
    Ok(Status::Success)
}

/// Tells the user of `error`, and returns the status to end with, which is usually `on_error`.
fn report(error: anyhow::Error, on_error: Status) -> Status {
    // A reader that has seen enough closes the pipe, as `head` does. That is no failure.
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if on_error == Status::Failure && causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return Status::Success;
    }
    tell(format!("error: {error:#}"));
    if error.is::<WrongUsage>() { Status::WrongUsage } else { on_error }
}

/// Writes to stdout. Unlike `print!`, it does not panic if that fails.
fn print(text: &[u8]) -> Result<()> {
    streams::stdout().and_then(|mut out| out.write_all(text)).context(CANNOT_WRITE)
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that fails.
fn tell(message: impl Display) {
    // One write, so that another thread's answers cannot land inside the line.
    let _ = streams::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Tells the user of something that is no error, such as a line that was skipped.
fn note(message: String) {
    tell(format!("note: {message}"));
}
