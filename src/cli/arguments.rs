//! The top level of the command line. Each subcommand's arguments stand beside its code.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::input::Files;
use super::problems::ProblemOptions;
use super::status::{Status, WrongUsage};
use super::{ai, judge, moves, usage};

const ABOUT: &str = "\
Solve a Kick Start \"Super 2048\" file:  super2048 < input.in > output.out

  input.in      output.out
  1             Case #1:
  2 left        4 0
  2 2           4 0
  0 4";

const USAGE: &str = "super2048 [OPTIONS] [FILE]
       super2048 [OPTIONS] FILE... --output-dir DIR
       super2048 <COMMAND>";

#[derive(Parser)]
#[command(version, about = ABOUT, override_usage = USAGE)]
#[command(after_help = "Exit status: 0 solved, 1 bad input or an I/O error, 2 wrong usage.")]
pub struct Arguments {
    #[command(flatten)]
    pub problem: ProblemOptions,
    #[command(flatten)]
    pub files: Files,
    #[arg(value_name = "FILE", requires = "output_dir", hide = true)]
    pub more_files: Vec<PathBuf>,
    /// Solve each of many FILEs, NAME.in to DIR/NAME.out
    #[arg(long, value_name = "DIR", requires = "file", conflicts_with = "output")]
    pub output_dir: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

impl Arguments {
    /// Parses the command line.
    pub fn from_words(words: &[OsString]) -> Result<Self, clap::Error> {
        usage::check_first_word(words)?;
        let mut words = words.to_vec();
        judge::standardise(&mut words);
        Self::try_parse_from(words)
    }

    /// The status that an error ends with. Where the exit code is a verdict, it must differ from
    /// that of a wrong answer.
    pub fn status_on_error(&self) -> Status {
        match &self.command {
            Some(Command::Judge(judge)) if judge.gives_verdict() => Status::NoVerdict,
            _ => Status::Failure,
        }
    }

    /// Refuses the solver's options before a subcommand, where they would have no effect. Only the
    /// options that choose a problem may stand before `judge`.
    pub fn check_placement(&self) -> Result<(), WrongUsage> {
        let Files { file, output, threads } = &self.files;
        let has_files = file.is_some() || output.is_some() || threads.is_some();
        let has_problem = self.problem != ProblemOptions::default();
        match self.command {
            Some(Command::Judge(_)) if !has_files => Ok(()),
            Some(_) if has_files || has_problem => Err(WrongUsage(
                "a subcommand comes first, and its options and files after it".to_owned(),
            )),
            _ => Ok(()),
        }
    }
}

// With `defer`, clap builds a subcommand's options only when needed, so the solver starts sooner.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Play moves on one 2048 board, and print the result
    Move(moves::Arguments),
    /// Find out why your own solution is wrong; make and validate test files
    Judge(Box<judge::Arguments>),
    /// Suggest 2048 moves, or play whole games
    #[command(subcommand)]
    Ai(ai::Command),
    /// Play 2048, Tetris or the 15-puzzle in the terminal
    #[cfg(feature = "play")]
    Play(super::play::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}
