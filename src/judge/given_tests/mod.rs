//! The tests that a user gives with `--tests`: one file that lists cases, or a folder in which each
//! `NAME.in` may have a `NAME.ans` or a `NAME.out`.
//!
//! A bad input or a wrong answer among them is an error here, so that no solution is blamed for it.

mod list;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::Verdict;
use super::check::examine;
use super::stress::Test;
use crate::problems::{Problem, Reader};
use crate::text::quote_path;

/// `tell` hears of text that is skipped.
pub fn read(problem: &dyn Problem, path: &Path, tell: fn(String)) -> Result<Vec<Test>> {
    if !path.is_dir() {
        let name = quote_path(path);
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        return list::read(problem, Box::new(file), &name, tell).context(name);
    }
    let mut tests = Vec::new();
    for file in input_files(path)? {
        tests.push(read_test(problem, path, &file).with_context(|| quote_path(&file))?);
    }
    Ok(tests)
}

/// The `.in` files in `folder` and its subfolders, in the order of their paths. There is at least
/// one. The `._NAME.in` that a macOS archive holds beside each `NAME.in` is left out.
pub fn input_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.with_context(|| format!("cannot read {}", quote_path(folder)))?;
        let name = entry.file_name().as_encoded_bytes();
        if name.ends_with(b".in") && !name.starts_with(b"._") && !entry.file_type().is_dir() {
            paths.push(entry.into_path());
        }
    }
    ensure!(!paths.is_empty(), "{} holds no `.in` file", quote_path(folder));
    Ok(paths)
}

fn read_test(problem: &dyn Problem, folder: &Path, path: &Path) -> Result<Test> {
    let input = fs::read(path)?;
    // A failing puzzle is shrunk and written out again, which would lose a goal that its file states.
    if let Reader::Puzzles(problem) = problem.reader() {
        let mut puzzles = problem.open(&input[..], drop).with_chosen_goal_only();
        while puzzles.next()?.is_some() {}
    }
    let beside = ["ans", "out"].map(|extension| path.with_extension(extension));
    let answer_path = beside.iter().find(|path| path.exists());
    let answer = answer_path.map(fs::read).transpose()?;
    let (checked, _) = examine(problem, &input, answer.as_deref().unwrap_or_default(), None)?;
    if let Some(path) = answer_path {
        let (path, report) = (quote_path(path), checked.report());
        ensure!(checked.verdict == Verdict::Accepted, "{path} is not its answer: {report}");
    }
    let label = path.strip_prefix(folder).unwrap_or(path).display().to_string();
    Ok(Test { name: format!("Test {}", quote_path(path)), label, input, answer })
}
