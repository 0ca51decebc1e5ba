//! The main job: answer a file of cases.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, CommandFactory};

use super::output::Output;
use super::{input, note};
use crate::batch::{self, Cases, quote_path};
use crate::super2048::Super2048;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// The input file [default: stdin]
    file: Option<PathBuf>,
    /// Write to OUT, which is replaced only on success and may be FILE itself
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Use at most N threads [default: the machine's cores, as far as they help]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    if let Some(file) = &arguments.file {
        refuse_mistyped_subcommand(file)?;
    }
    let source = input::open(arguments.file.as_deref(), "the number of cases, then the cases")?;
    let mut output = Output::open(arguments.output.as_deref())?;
    let cases = Cases::open::<Super2048>(source, note)?;
    batch::solve_parallel(
        &Super2048::default(),
        cases,
        &mut output.writer,
        arguments.threads.into(),
    )?;
    output.commit()
}

fn refuse_mistyped_subcommand(file: &Path) -> Result<()> {
    if !matches!(file.try_exists(), Ok(false)) {
        return Ok(());
    }
    let typed = file.to_string_lossy().to_lowercase();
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
