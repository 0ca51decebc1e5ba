//! `--output-dir`: answers many files, each into its own.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::arguments::Arguments;
use super::output::Output;
use super::solve::solve_file;
use super::status::{Status, WrongUsage};
use super::{input, note, tell};
use crate::problems::Problem;
use crate::system::conventions::folded_name;
use crate::system::guard::Guard;
use crate::system::whole_file::destination;
use crate::text::quote_path;

pub fn run(arguments: &Arguments, folder: &Path) -> Result<Status> {
    let inputs: Vec<&PathBuf> = arguments.files.file.iter().chain(&arguments.more_files).collect();
    let guard = Guard::new("file of answers", &inputs);
    let outputs = name_outputs(&inputs, folder, &guard).map_err(WrongUsage)?;
    let problem = arguments.problem.choose(arguments.files.threads.into())?;
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", quote_path(folder)))?;
    let mut status = Status::Success;
    for (input, output) in inputs.iter().zip(&outputs) {
        if let Err(error) = solve(&*problem, input, output, &guard) {
            tell(format_args!("error: {error:#}"));
            if output.is_file() {
                note(format!("{} is an older file, and was left as it was", quote_path(output)));
            }
            status = Status::Failure;
        }
    }
    Ok(status)
}

/// The output of each input, or the reason why one of them may not be written.
fn name_outputs(inputs: &[&PathBuf], folder: &Path, guard: &Guard) -> Result<Vec<PathBuf>, String> {
    let mut outputs = Vec::new();
    let mut written_for = HashMap::new();
    for input in inputs {
        let shown = quote_path(input);
        let Some(name) = input.file_name().filter(|_| input.as_os_str() != "-") else {
            return Err(format!("{shown} has no name to give its output in `--output-dir`"));
        };
        let output = folder.join(Path::new(name).with_extension("out"));
        guard.check(&output).map_err(|refusal| format!("{shown}: {refusal}"))?;
        // Files are compared where their links lead, since that is where they would be written.
        if let Some(target) = destination(&output)
            && let Some(other) = written_for.insert(folded_name(target.as_os_str()), input)
        {
            let (other, output) = (quote_path(other), quote_path(&output));
            return Err(format!("{shown} and {other} would both be solved into {output}"));
        }
        outputs.push(output);
    }
    Ok(outputs)
}

fn solve(problem: &dyn Problem, input: &Path, output: &Path, guard: &Guard) -> Result<()> {
    let (source, name) = (Box::new(input::open_file(input)?), quote_path(input));
    let output = Output::guarded(output, guard).context(name.clone())?;
    solve_file(problem, source, input.is_file(), output, move |text| {
        note(format!("{name}: {text}"))
    })
    .with_context(|| quote_path(input))
}
