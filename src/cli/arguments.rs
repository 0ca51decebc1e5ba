//! The top level of the command line. Each subcommand's arguments stand beside its code.

use clap::{Parser, Subcommand};

use super::solve;

const ABOUT: &str = "\
Solve a Kick Start \"Super 2048\" file:  super2048 < input.in > output.out

  input.in      output.out
  1             Case #1:
  2 left        4 0
  2 2           4 0
  0 4";

#[derive(Parser)]
#[command(version, about = ABOUT, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 solved, 1 bad input or an I/O error, 2 wrong usage.")]
pub struct Arguments {
    #[command(flatten)]
    pub solve: solve::Arguments,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}
