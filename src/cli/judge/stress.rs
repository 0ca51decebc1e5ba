//! `super2048 judge stress`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Serialize;

use super::arguments::TrialArguments;
use super::grade::mark_again;
use super::report;
use crate::cli::output::cannot_write;
use crate::cli::status::Status;
use crate::cli::{note, progress, tell};
use crate::judge::Verdict;
use crate::judge::class::disputed_student;
use crate::judge::stress::{self, Finding, Listener, Progress, Settings, Test};
use crate::problems::Problem;
use crate::runner::{CompileError, Launcher, Program, Usage, indented};
use crate::system::guard::Guard;
use crate::text::{counted, escape, quote_path};

const USUAL_SAVE: &str = "stress-failure.in";
/// A failing input with more lines is only saved.
const LONGEST_SHOWN: usize = 30;

#[derive(Args)]
pub struct StressArguments {
    #[command(flatten)]
    trial: TrialArguments,
    /// Where to save the smallest failing input, which the next run tries first [default: stress-failure.in]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run this one input file, in place of the rounds or --tests, and save nothing
    #[arg(long, value_name = "FILE")]
    again: Option<PathBuf>,
    /// Print one JSON object: verdict, mistake, facts, failing input, time, memory and warnings
    #[arg(long)]
    json: bool,
    /// A source file (.c, .cc, .cpp, .go, .java, .js, .kt, .py, .rb, .rs), a program, or a student's folder or zip. Put a command after `--`
    #[arg(required = true)]
    command: Vec<OsString>,
}

/// `words` is the whole command line.
pub fn run(
    problem: &dyn Problem,
    arguments: &StressArguments,
    words: &[OsString],
) -> Result<Status> {
    let StressArguments { trial, save, again, json, command } = arguments;
    let mut settings = trial.settings(problem)?;
    // A folder among the words, as in `java -cp . Main`, does not make every file in it an input.
    let named_files = command.iter().map(Path::new).filter(|word| word.is_file());
    let guard = Guard::new("failing input", named_files.chain(trial.tests.as_deref()));
    let save = save.clone().unwrap_or_else(|| guard.free_name(Path::new(USUAL_SAVE)));
    if again.is_none() {
        guard.check(&save)?;
    }

    let given = match again {
        Some(path) => Some(vec![saved_test(problem, path)?]),
        None => trial.given_tests(problem)?,
    };
    let mut tests = Vec::new();
    let mut plan = format!("{} with seed {}", counted(settings.rounds, "round"), settings.seed);
    if let Some(given) = given {
        plan = counted(given.len(), "test");
        tests = given;
        settings.rounds = 0;
    } else if save.is_file()
        && let Ok(test) = saved_test(problem, &save)
        && stress::fits_the_rounds(problem, &settings, &test.input)
    {
        // After a small edit, the input that failed last is the likeliest to fail.
        tests.push(test);
        plan.insert_str(0, "the last failure, and ");
    }
    let count = tests.len() + settings.rounds as usize;
    let tests = tests.into_iter().chain(stress::rounds(problem, &settings));

    let bar = progress::bar(count as u64, "tests");
    let finding = judge(problem, arguments, &settings, tests, &|event| match event {
        Progress::Note(text) => bar.suspend(|| note(text)),
        Progress::TestPassed => bar.inc(1),
        Progress::Doing(activity) => bar.set_message(activity),
    })?;
    drop(bar);

    let complaint = paragraphs(&[&finding.explanation, &finding.advice]);
    let mut text = match finding.verdict {
        Verdict::NotJudged => bail!(complaint),
        Verdict::CompileError => {
            tell(format!("error: {complaint}"));
            String::new()
        }
        _ if finding.has_right_answers() => describe_right_answers(&finding, count, &plan),
        _ => describe_failure(&finding),
    };
    // The report is printed even if the input cannot be saved.
    let mut saved = Ok(());
    if let Some(input) = failing_input(&finding).filter(|_| again.is_none()) {
        saved = guard.write(&save, input);
        let (name, command) = (quote_path(&save), command_with_again(words, &save));
        if saved.is_ok() {
            text += &format!("\n\nThe input is saved in {name}. To run it again:\n  {command}");
        }
        if arguments.save.is_none() && save != Path::new(USUAL_SAVE) {
            note(format!("left `{USUAL_SAVE}` as it is, and took the name {name}"));
        }
    }
    if *json {
        report(serde_json::to_string(&Summary::from(&finding))?);
    } else {
        report(paragraphs(&[&text, &verdict_line(&finding)]));
    }
    saved.with_context(|| cannot_write(&save))?;
    Ok(match finding.verdict {
        Verdict::Accepted => Status::Success,
        Verdict::CompileError => Status::NoVerdict,
        _ => Status::Failure,
    })
}

/// Builds and judges the user's own program, or a student's work as `grade` does.
fn judge(
    problem: &dyn Problem,
    StressArguments { trial, command, .. }: &StressArguments,
    settings: &Settings,
    tests: impl Iterator<Item = Test> + Send,
    progress: Listener<'_>,
) -> Result<Finding> {
    let path = Path::new(&command[0]);
    if command.len() == 1
        && let Some(student) = disputed_student(path, !trial.run.is_empty(), trial.tests.is_some())?
    {
        let tests: Vec<Test> = tests.collect();
        return mark_again(problem, trial, &student, path, &tests, progress);
    }
    let launcher = Launcher::new(&trial.run_options, &problem.format().rules, None)?;
    match Program::prepare(&launcher, command, &[]) {
        Ok(program) => stress::stress(problem, program, settings, tests, progress),
        Err(error) if error.is::<CompileError>() => Ok(Finding::of_error(&error)),
        Err(error) => Err(error),
    }
}

fn saved_test(problem: &dyn Problem, path: &Path) -> Result<Test> {
    let (name, label) = (quote_path(path), path.display().to_string());
    let input = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    problem.read_cases(&input).with_context(|| name.clone())?;
    Ok(Test { name: format!("The input in {name}"), label, input, answer: None })
}

/// The input that is blamed, or else the one that took a right program past its judge's limits.
fn failing_input(finding: &Finding) -> Option<&[u8]> {
    match (&finding.blamed, &finding.failed_test) {
        (Some(input), _) => Some(input),
        (None, Some(test)) if finding.has_right_answers() => Some(&test.input),
        (None, _) => None,
    }
}

/// The command line as a shell takes it, with `--again` and the `saved` file among its options.
fn command_with_again(words: &[OsString], saved: &Path) -> String {
    let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let (options, command) = words.split_at(end_of_options);
    let words = [options, &["--again".into(), saved.into()], command].concat();
    let words: Vec<String> = words.iter().map(|word| escape(word.as_encoded_bytes())).collect();
    shlex::try_join(words.iter().map(String::as_str)).expect("a NUL has been escaped")
}

/// `plan` tells of the `count` tests, as in "40 rounds with seed 1".
fn describe_right_answers(finding: &Finding, count: usize, plan: &str) -> String {
    let usage = describe_usage(finding);
    let headline = if finding.verdict == Verdict::Accepted {
        format!("passed: {plan} ({usage})")
    } else if finding.verdict == Verdict::TimeLimit && finding.right_tests < count {
        let ran = counted(finding.right_tests, "test");
        format!("The answers were right in the {ran} that ran; the rest were skipped ({usage}).")
    } else {
        format!("The answers were right: {plan} ({usage}).")
    };
    let mut lines = Vec::new();
    for warning in &finding.warnings {
        lines.push(format!("{}: {}", warning.name, warning.text));
    }
    if let Some(test) = &finding.failed_test {
        lines.push(format!("{} was the first to go past a limit.", test.name));
    }
    paragraphs(&[&headline, &lines.join("\n"), &finding.advice])
}

fn describe_failure(finding: &Finding) -> String {
    let Finding { mistake, facts, failed_test, blamed, explanation, advice, .. } = finding;
    let mistake = mistake.as_ref().map(ToString::to_string).unwrap_or_default();
    let test = failed_test.as_ref().map_or("", |test| &test.name);
    let Some(input) = blamed else {
        let first = if test.is_empty() { "" } else { &format!("{test} was the first to fail.") };
        return paragraphs(&[explanation, &mistake, first, advice]);
    };
    let lines = input.trim_ascii_end().split(|&byte| byte == b'\n');
    let shown = match lines.clone().count() {
        ..=LONGEST_SHOWN => format!(":\n{}", indented(lines)),
        count => format!(" has {count} lines."),
    };
    let mut facts = indented(facts.iter().map(String::as_bytes));
    if !facts.is_empty() {
        facts.insert_str(0, "found by experiment:");
    }
    let headline = format!("{test} failed. The smallest failing input found{shown}");
    let usage = format!("up to that failure: {}", describe_usage(finding));
    paragraphs(&[&headline, explanation, &mistake, &facts, &usage, advice])
}

/// The `texts` that are not empty, with a blank line between them.
fn paragraphs(texts: &[&str]) -> String {
    let mut texts = texts.to_vec();
    texts.retain(|text| !text.is_empty());
    texts.join("\n\n")
}

fn describe_usage(finding: &Finding) -> String {
    let usage = finding.usage.unwrap_or_default();
    format!("slowest run {:.2} s of CPU, peak memory {} MB", usage.seconds(), usage.megabytes())
}

/// The verdict, with the mistake or the warnings by name.
fn verdict_line(finding: &Finding) -> String {
    let Summary { verdict, warnings, .. } = Summary::from(finding);
    let warnings = warnings.join(", ");
    if let Some(blame) = &finding.mistake {
        format!("verdict: {verdict} (likely: {})", blame.name.title)
    } else if warnings.is_empty() {
        format!("verdict: {verdict}")
    } else if finding.verdict == Verdict::Accepted {
        format!("verdict: {verdict}, with a warning ({warnings})")
    } else {
        format!("verdict: {verdict} ({warnings})")
    }
}

/// A finding as `--json` prints it.
#[derive(Serialize)]
pub struct Summary<'a> {
    verdict: &'static str,
    mistake: Option<&'static str>,
    facts: &'a [String],
    input: Option<Cow<'a, str>>,
    seconds: Option<f64>,
    megabytes: Option<u64>,
    warnings: Vec<&'static str>,
    test: Option<&'a str>,
    advice: Vec<&'a str>,
}

impl<'a> From<&'a Finding> for Summary<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            verdict: finding.verdict.name(),
            mistake: finding.mistake.as_ref().map(|blame| blame.name.id),
            facts: &finding.facts,
            input: finding.blamed.as_deref().map(String::from_utf8_lossy),
            seconds: finding.usage.map(Usage::seconds),
            megabytes: finding.usage.map(Usage::megabytes),
            warnings: finding.warnings.iter().map(|warning| warning.name).collect(),
            test: finding.failed_test.as_ref().map(|test| test.label.as_str()),
            advice: finding.advice.lines().collect(),
        }
    }
}
