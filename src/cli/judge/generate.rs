//! `super2048 judge generate`.

use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::arguments::InputArguments;
use crate::cli::output::{Output, cannot_write};
use crate::cli::progress;
use crate::cli::status::{Status, WrongUsage};
use crate::judge::generate;
use crate::problems::{Limits, Problem};
use crate::system::guard::Guard;
use crate::system::streams;
use crate::text::{CANNOT_WRITE, counted, quote_path};

/// An input is kept until it has been solved: in memory up to this size, and else in a temporary
/// file.
const MOST_IN_MEMORY: usize = 16 << 20;

#[derive(Args)]
pub struct Arguments {
    /// The number of cases in a file [default: the set's limit]
    #[arg(long, value_name = "T")]
    cases: Option<u64>,
    /// Write N inputs, each with its answers, into --output-dir [default: 1]
    #[arg(long, value_name = "N", requires = "output_dir")]
    files: Option<NonZeroU64>,
    /// The folder for --files. It is created if it is not there
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    inputs: InputArguments,
    /// Draw the kinds of case at random, not in their fixed order
    #[arg(long)]
    shuffle: bool,
    /// Fail if the new cases run out, instead of repeating some
    #[arg(long)]
    distinct: bool,
    /// Write the problem's small sample, to show in a statement
    #[arg(long, conflicts_with_all = ["cases", "files", "seed", "set", "size", "shuffle", "distinct"])]
    sample: bool,
}

pub fn run(problem: &dyn Problem, arguments: &Arguments) -> Result<Status> {
    let limits = arguments.inputs.limits(problem)?;
    let count = arguments.cases.unwrap_or(limits.cases);
    let files = arguments.files.map_or(1, u64::from);
    ensure!(
        count == 1 || !limits.holds_one_case(),
        WrongUsage(format!(
            "a file of this problem holds one case; for more, use `--files {count} --output-dir DIR`"
        ))
    );
    // The cases are counted first, so that too few of them change no file.
    if arguments.distinct {
        let wanted = count.saturating_mul(files);
        let found = case_texts(problem, &limits, arguments).take(wanted as usize).count();
        ensure!(
            found as u64 == wanted,
            "the generator found only {} within these limits, and {wanted} are needed",
            counted(found, "distinct case")
        );
    }

    let count = (!arguments.sample).then_some(count);
    let texts = &mut case_texts(problem, &limits, arguments);
    let Some(folder) = &arguments.output_dir else {
        let mut out = streams::stdout().context(CANNOT_WRITE)?;
        write_input(problem, count, texts, &mut out).context(CANNOT_WRITE)?;
        return Ok(Status::Success);
    };
    let guard = Guard::new("test", [] as [&Path; 0]);
    for number in 1..=files {
        for path in test_paths(folder, number, files) {
            guard.check(&path)?;
        }
    }
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    let bar = progress::bar(files, "files");
    // Each file goes on where the last one stopped, so that small files too cover the mix.
    for number in 1..=files {
        let paths = test_paths(folder, number, files);
        let mut input = tempfile::spooled_tempfile_in(MOST_IN_MEMORY, folder);
        write_input(problem, count, texts, &mut input).with_context(|| cannot_write(&paths[0]))?;
        write_test(problem, input, &guard, &paths)?;
        bar.inc(1);
    }
    Ok(Status::Success)
}

/// The cases of all the files, one after another.
fn case_texts(
    problem: &dyn Problem,
    limits: &Limits,
    arguments: &Arguments,
) -> impl Iterator<Item = String> {
    let cases = generate::mix(problem, limits, arguments.inputs.seed, arguments.shuffle);
    generate::unrepeated_texts(cases, !arguments.distinct)
}

/// Writes an input with the next `count` of the `texts`, or else the problem's sample.
fn write_input(
    problem: &dyn Problem,
    count: Option<u64>,
    texts: &mut dyn Iterator<Item = String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let format = problem.format();
    let Some(count) = count else { return out.write_all(format.sample.as_bytes()) };
    let out = BufWriter::with_capacity(1 << 16, out);
    format.framing.write_input(out, count, texts.take(count as usize))
}

/// The input and the answers of test `number`, such as `07.in` and `07.ans`.
fn test_paths(folder: &Path, number: u64, files: u64) -> [PathBuf; 2] {
    let digits = files.to_string().len().max(2);
    ["in", "ans"].map(|ending| folder.join(format!("{number:0digits$}.{ending}")))
}

/// Neither file replaces an old one until both are complete, so a full disk leaves no new input
/// beside an old answer.
fn write_test(
    problem: &dyn Problem,
    mut text: tempfile::SpooledTempFile,
    guard: &Guard,
    [input_path, answer_path]: &[PathBuf; 2],
) -> Result<()> {
    let mut input = Output::guarded(input_path, guard)?;
    text.rewind()?;
    io::copy(&mut text, &mut input.writer).with_context(|| cannot_write(input_path))?;

    let mut answers = Output::guarded(answer_path, guard)?;
    text.rewind()?;
    problem
        .solve_quietly(Box::new(text), &mut answers.writer)
        .with_context(|| quote_path(answer_path))?;

    input.commit()?;
    answers.commit()
}
