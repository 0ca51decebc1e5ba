//! `super2048 judge grade`: a row, a report and a mark for each student of a class.

mod feedback;
mod row;
mod sheet;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::arguments::TrialArguments;
use crate::cli::status::Status;
use crate::cli::{note, print};
use crate::judge::class::{Class, Gradebook, Marker, Student};
use crate::judge::stress::{Finding, Listener, Progress, Test, rounds};
use crate::problems::Problem;
use crate::runner::{Launcher, can_confine};
use crate::system::streams;
use crate::system::whole_file::read_at_most;
use crate::text::{CANNOT_WRITE, quote_path};
use feedback::Feedback;
use row::{Format, Rows, shown};
use sheet::Sheet;

const MAX_GRADEBOOK_MIB: u64 = 64;

#[derive(Args)]
pub struct GradeArguments {
    /// Print this sheet from Moodle or Canvas with the marks filled in. The table goes to stderr
    #[arg(long, value_name = "SHEET", requires = "tests", conflicts_with_all = ["csv", "json"])]
    gradebook: Option<PathBuf>,
    /// The header of the gradebook's column that takes the marks [default: the only one that can]
    #[arg(long, value_name = "HEADER", requires = "gradebook")]
    column: Option<String>,
    /// Print CSV for a spreadsheet, instead of the table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print a line of JSON for each student, instead of the table
    #[arg(long)]
    json: bool,
    /// Write a report for each student into DIR, or into NAME.zip as Moodle takes it back
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Judge at most N students at once [default: the machine's cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    trial: TrialArguments,
    /// The class's zip or folder, as it was exported, or several students' files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(problem: &dyn Problem, arguments: &GradeArguments) -> Result<Status> {
    let GradeArguments { gradebook, column, csv, json, feedback, threads, trial, paths } =
        arguments;
    let settings = &trial.settings(problem)?;
    // No student's program may read the class, or the teacher's own files.
    let own: Vec<&PathBuf> = trial.tests.iter().chain(feedback).chain(gradebook).collect();
    let secrets = paths.iter().chain(own.iter().copied()).cloned().collect();
    let launcher = &Launcher::new(&trial.run_options, &problem.format().rules, Some(secrets))?;

    // Whatever can be refused is refused before any student is marked.
    let Class { students, skipped, .. } = Class::read(paths, &own)?;
    if !skipped.is_empty() {
        let names: Vec<_> = skipped.iter().map(shown).collect();
        note(format!("skipped as no student's work: `{}`", names.join("`, `")));
    }
    let given = trial.given_tests(problem)?;
    let given = given.as_deref();
    let inputs = paths.iter().chain(&trial.tests).chain(gradebook).collect();
    let mut book = None;
    if let Some(path) = gradebook {
        let bytes = read_at_most(path, MAX_GRADEBOOK_MIB)?;
        book =
            Some(Gradebook::read(&bytes, column.as_deref(), &students).context(quote_path(path))?);
    }
    let feedback = feedback.as_ref().map(|it| Feedback::new(it, inputs, &students)).transpose()?;

    // A report shows only generated inputs, so feedback needs them beside the teacher's tests.
    let generates = given.is_none() || feedback.is_some();
    let generated = &if generates { rounds(problem, settings).collect() } else { Vec::new() };
    let marker = Marker { problem, settings, launcher, commands: &trial.run, given, generated };
    let format = if *json {
        Format::Json
    } else if *csv {
        Format::Csv
    } else {
        Format::Table
    };
    let rows = Rows::new(format, &students, given.map(<[Test]>::len));
    let out: Box<dyn Write + Send> = match gradebook {
        Some(_) => Box::new(io::stderr()),
        None => Box::new(streams::stdout().context(CANNOT_WRITE)?),
    };
    let sheet = Sheet::start(out, &rows.header(), students.len()).context(CANNOT_WRITE)?;

    // Unlike `par_iter`, `par_bridge` starts the students in their order, so the first rows can be
    // printed while the rest are still being marked.
    let marking = students.iter().enumerate().par_bridge().map(|(index, student)| {
        let marks = marker.mark(student, None, &|progress| {
            if let Progress::Note(text) = progress {
                sheet.note(format!("{}: {text}", shown(&student.path)));
            }
        });
        if let Some(feedback) = &feedback {
            feedback.write(index, student, &marks);
        }
        sheet.add(index, rows.row(student, &marks)?, &marks.finding).context(CANNOT_WRITE)?;
        Ok((index, marks.score()))
    });
    let pool =
        ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build()?;
    let scores: Result<BTreeMap<_, _>> = pool.install(|| marking.collect());
    let scores: Vec<_> = scores?.into_values().collect();
    let status = sheet.finish(format == Format::Table);

    if let Some(book) = book {
        book.notes.iter().cloned().for_each(note);
        print(&book.filled(&scores)?)?;
    }
    feedback.map_or(Ok(()), Feedback::finish)?;
    Ok(status)
}

/// Judges one `student` for `judge stress`, just as for their row. `path` is what the user named.
pub fn mark_again(
    problem: &dyn Problem,
    trial: &TrialArguments,
    student: &Student,
    path: &Path,
    tests: &[Test],
    progress: Listener,
) -> Result<Finding> {
    let (settings, may_be_own) = (&trial.settings(problem)?, student.is_loose_source());
    // The user's own code is judged even where the system cannot confine it.
    let secrets = (can_confine() || !may_be_own).then(|| trial.tests.iter().cloned().collect());
    let launcher = &Launcher::new(&trial.run_options, &problem.format().rules, secrets)?;
    // Running every test gives a score, which here serves only to choose the best of several
    // programs. So a single file gets its tests as `generated`, and stops at the first failure.
    let given = (trial.tests.is_some() && !may_be_own).then_some(tests);
    let generated = if given.is_some() { &[] } else { tests };
    let marker = Marker { problem, settings, launcher, commands: &trial.run, given, generated };
    let marks = marker.mark(student, Some(&path.into()), progress);
    marks.notes.into_iter().map(Progress::Note).for_each(progress);
    Ok(marks.finding)
}
