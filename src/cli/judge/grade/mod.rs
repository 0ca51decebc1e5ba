//! `super2048 judge grade`: a row, a report and a mark for each student of a class.

mod feedback;
mod row;
mod sheet;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::arguments::TrialArguments;
use crate::cli::note;
use crate::cli::status::Status;
use crate::judge::class::{Builder, Class, Gradebook, Marker, Student};
use crate::judge::stress::{Finding, Listener, Progress, Test, rounds};
use crate::problems::Problem;
use crate::runner::Launcher;
use crate::system::streams;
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
    let own: Vec<&PathBuf> = trial.tests.iter().chain(feedback).chain(gradebook).collect();
    let secrets = paths.iter().chain(own.iter().copied()).cloned().collect();
    let launcher = Launcher::new(trial.run_options.for_submissions(secrets))?;

    // Whatever can be refused is refused before any student is marked.
    let Class { students, skipped, .. } = Class::read(paths, &own)?;
    if !skipped.is_empty() {
        let names: Vec<String> = skipped.iter().map(|path| format!("`{}`", shown(path))).collect();
        note(format!("skipped as no student's work: {}", names.join(", ")));
    }
    let given = trial.given_tests(problem)?;
    let given = given.as_deref();
    let inputs = paths.iter().chain(&trial.tests).chain(gradebook).collect();
    let gradebook = match gradebook {
        Some(path) => Some(read_gradebook(path, column.as_deref(), &students)?),
        None => None,
    };
    let feedback = match feedback {
        Some(path) => Some(Feedback::new(path, inputs, &students)?),
        None => None,
    };

    let generates = given.is_none() || feedback.is_some();
    let generated = &if generates { rounds(problem, settings).collect() } else { Vec::new() };
    let builder = builder(problem, trial, &launcher);
    let marker = Marker { problem, settings, builder, given, generated };
    let format = match (json, csv) {
        (true, _) => Format::Json,
        (_, true) => Format::Csv,
        _ => Format::Table,
    };
    let rows = Rows::new(format, &students, given);
    let out: Box<dyn Write + Send> = match gradebook {
        Some(_) => Box::new(io::stderr()),
        None => Box::new(streams::stdout().context(CANNOT_WRITE)?),
    };
    let sheet = Sheet::start(out, &rows.header(), students.len()).context(CANNOT_WRITE)?;

    let mark = |(index, student): (usize, &Student)| {
        let marks = marker.mark(student, None, &|progress| {
            if let Progress::Note(text) = progress {
                sheet.note(format!("{}: {text}", shown(&student.path)));
            }
        });
        if let Some(feedback) = &feedback
            && let Err(error) = feedback.write(index, student, &marks)
        {
            sheet.fail_report(&error);
        }
        sheet.add(index, rows.row(student, &marks), &marks.finding).context(CANNOT_WRITE)?;
        Ok((index, marks.score()))
    };
    // A bridge starts the students in their order, so that the first rows come first.
    let pool =
        ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build()?;
    let scores: Result<BTreeMap<usize, Option<f64>>> =
        pool.install(|| students.iter().enumerate().par_bridge().map(mark).collect());
    let scores: Vec<Option<f64>> = scores?.into_values().collect();
    let status = sheet.finish(format == Format::Table);

    if let Some(gradebook) = gradebook {
        gradebook.notes.iter().cloned().for_each(note);
        streams::stdout()?.write_all(&gradebook.filled(&scores)).context(CANNOT_WRITE)?;
    }
    feedback.map_or(Ok(()), Feedback::finish)?;
    status
}

/// Judges one `student` for `judge stress`, just as for their row. `path` is what the user named.
pub fn mark_again(
    problem: &dyn Problem,
    trial: &TrialArguments,
    student: &Student,
    path: &Path,
    tests: &[Test],
    progress: Listener<'_>,
) -> Result<Finding> {
    let (settings, options) = (&trial.settings(problem)?, &trial.run_options);
    let secrets = trial.tests.iter().cloned().collect();
    let may_be_own = student.is_loose_source();
    let launcher = match Launcher::new(options.for_submissions(secrets)) {
        // The user's own code is judged even where the system cannot confine it.
        Err(_) if may_be_own => Launcher::new(options.for_own_code())?,
        launcher => launcher?,
    };
    // Scores only choose among programs, so a single file is stopped at its first failure.
    let given = (trial.tests.is_some() && !may_be_own).then_some(tests);
    let generated = if given.is_some() { &[] } else { tests };
    let builder = builder(problem, trial, &launcher);
    let marker = Marker { problem, settings, builder, given, generated };
    let marks = marker.mark(student, Some(path), progress);
    marks.notes.into_iter().map(Progress::Note).for_each(progress);
    Ok(marks.finding)
}

fn builder<'a>(
    problem: &dyn Problem,
    trial: &'a TrialArguments,
    launcher: &'a Launcher,
) -> Builder<'a> {
    let rules = &problem.format().rules;
    Builder { launcher, commands: &trial.run, options: &trial.run_options, rules }
}

fn read_gradebook(path: &Path, column: Option<&str>, students: &[Student]) -> Result<Gradebook> {
    let (name, limit, mut bytes) = (quote_path(path), MAX_GRADEBOOK_MIB << 20, Vec::new());
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name} is over the limit of {MAX_GRADEBOOK_MIB} MiB");
    Gradebook::read(&bytes, column, students).context(name)
}
