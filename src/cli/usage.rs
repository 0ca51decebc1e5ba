//! Helps with the command line: the help text, completions, and what to say when it is wrong.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use clap::error::ErrorKind;
use clap::{CommandFactory, Subcommand, ValueEnum};

use super::arguments::{Arguments, Command};
use super::status::Status;
use super::{judge, print, tell};
use crate::formats::Format;
use crate::system::streams;
use crate::text::{CANNOT_WRITE, escape};

/// Lets clap print the help, so that a terminal gets its colours. Stdout is opened first, because
/// clap would not notice that it is closed.
pub fn print_help(help: &clap::Error) -> Result<Status> {
    streams::stdout().and_then(|_| help.print()).context(CANNOT_WRITE)?;
    Ok(Status::Success)
}

pub fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics on a failed write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "super2048", &mut script);
    print(&script)
}

/// Tells the user why clap has refused `words`.
pub fn complain(complaint: &clap::Error, words: &[OsString]) -> Status {
    // The message repeats the user's words, so it is escaped.
    for line in complaint.to_string().lines() {
        tell(escape(line.as_bytes()));
    }
    if judge::has_testlibs_codes(words) { Status::NoVerdict } else { Status::WrongUsage }
}

/// clap takes any unknown first word for the input file, and so never suggests a command. This does,
/// for a word that names no file.
pub fn check_first_word(words: &[OsString]) -> Result<(), clap::Error> {
    if let Some(word) = words.get(1).and_then(|word| word.to_str())
        && !word.starts_with('-')
        && !Command::has_subcommand(word)
        && let Ok(false) = Path::new(word).try_exists()
        && let Some(meant) = what_was_meant(&word.to_lowercase())
    {
        let text = format!("there is no file `{word}`; did you mean `super2048 {meant}`?");
        return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, text));
    }
    Ok(())
}

fn what_was_meant(word: &str) -> Option<String> {
    if <&Format>::from_str(word, false).is_ok() {
        return Some(format!("--problem {word}"));
    }
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    for command in program.get_subcommands() {
        let name = command.get_name();
        if strsim::damerau_levenshtein(name, word) <= 1 + name.len() / 6 {
            return Some(name.to_owned());
        }
        if command.find_subcommand(word).is_some() {
            return Some(format!("{name} {word}"));
        }
    }
    None
}
