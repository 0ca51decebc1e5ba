//! `super2048 judge check`, in its own form and as testlib's and Kattis's tools call it.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::arguments::OtherTools;
use super::report;
use crate::cli::output::cannot_write;
use crate::cli::status::Status;
use crate::cli::{input, note, tell};
use crate::judge::Verdict;
use crate::judge::check::kattis::Strictness;
use crate::judge::check::{Checked, check};
use crate::problems::{Problem, Source};
use crate::system::guard::Guard;
use crate::text::quote_path;

/// With a Kattis argument such as `case_sensitive`, the output is read twice, so it is held in
/// memory. It may have this many bytes more than the answer.
const MOST_EXTRA_OUTPUT: u64 = 64 << 20;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    tools: OtherTools,
    // testlib's `-appes` has one dash, so clap sees the option `-a` with the value `ppes`.
    #[arg(short = 'a', short_alias = 'A', hide = true, value_parser = ["ppes", "PPES"])]
    appes: Option<String>,
    /// The files, in the order of the usage above. One may be `-`, for stdin
    #[arg(required = true, value_name = "FILE")]
    words: Vec<PathBuf>,
}

pub fn run(problem: &dyn Problem, arguments: &Arguments) -> Result<Status> {
    let Arguments { tools, appes, words } = arguments;
    if tools.kattis {
        return run_kattis(problem, words);
    }
    let fewest = if appes.is_some() { 4 } else { 2 };
    ensure!(
        (fewest..=4).contains(&words.len()),
        "expected INPUT OUTPUT [ANSWER [REPORT [-appes]]]"
    );
    let (files, report_file) = (&words[..words.len().min(3)], words.get(3));
    if report_file.is_some() || tools.is_testlib() {
        return run_testlib(problem, files, report_file, appes.is_some());
    }
    let checked = check_files(problem, files, &Strictness::default())?;
    report(checked.report());
    Ok(status_of(checked.verdict))
}

/// The `files` are INPUT, OUTPUT, and perhaps ANSWER.
fn check_files(
    problem: &dyn Problem,
    files: &[PathBuf],
    strictness: &Strictness,
) -> Result<Checked> {
    let from_stdin = files.iter().filter(|path| path.as_os_str() == "-");
    ensure!(from_stdin.count() <= 1, "only one file can be stdin");
    let input = input::open(Some(&files[0]), "INPUT")?;
    let mut answer = files.get(2).map(|path| input::open(Some(path), "ANSWER")).transpose()?;
    let mut output = input::open(Some(&files[1]), "OUTPUT")?;

    // Kattis's arguments can only be applied by comparing the output with the jury's answer.
    let mut violation = None;
    if let Some(source) = answer.take_if(|_| *strictness != Strictness::default()) {
        let right = read_up_to(source, u64::MAX)?;
        let given = read_up_to(output, right.len() as u64 + MOST_EXTRA_OUTPUT)?;
        let given = strictness.rounded(&given, &right);
        violation = strictness.violation(&given, &right);
        output = Box::new(Cursor::new(given));
        answer = Some(Box::new(Cursor::new(right)));
    }
    let checked = check(problem, problem.cases_of(input, note).context("INPUT")?, output, answer)?;
    Ok(match violation {
        Some(violation) if checked.verdict == Verdict::Accepted => {
            Checked::new(Verdict::WrongAnswer, violation)
        }
        _ => checked,
    })
}

fn status_of(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Accepted => Status::Success,
        Verdict::Malformed => Status::Malformed,
        Verdict::NotJudged => Status::NoVerdict,
        _ => Status::Failure,
    }
}

/// Gives the verdict as a testlib checker does: on stderr, and in a report file if there is one.
fn run_testlib(
    problem: &dyn Problem,
    files: &[PathBuf],
    report_file: Option<&PathBuf>,
    as_xml: bool,
) -> Result<Status> {
    let guard = Guard::new("report", files);
    if let Some(path) = report_file {
        guard.check(path).context("the fourth file is testlib's REPORT")?;
    }
    // Under testlib, a missing output is the contestant's fault, and any other missing file the jury's.
    let missing = files.iter().filter(|path| is_missing(path));
    let Checked { verdict, detail, .. } = if missing.eq([&files[1]]) {
        Checked::new(Verdict::Malformed, format!("there is no file {}", quote_path(&files[1])))
    } else {
        check_files(problem, files, &Strictness::default())
            .unwrap_or_else(|error| Checked::new(Verdict::NotJudged, format!("{error:#}")))
    };
    let (prefix, outcome) = match verdict {
        Verdict::Accepted => ("ok", "accepted"),
        Verdict::WrongAnswer => ("wrong answer", "wrong-answer"),
        Verdict::Malformed => ("wrong output format", "presentation-error"),
        _ => ("FAIL", "fail"),
    };
    tell(format!("{prefix} {detail}"));
    if let Some(path) = report_file {
        let text = if as_xml { xml(outcome, &detail) } else { detail };
        guard.write(path, text).with_context(|| cannot_write(path))?;
    }
    Ok(status_of(verdict))
}

fn is_missing(path: &Path) -> bool {
    path.as_os_str() != "-" && path.try_exists().is_ok_and(|exists| !exists)
}

/// The text is ASCII throughout, so it is valid in the encoding that testlib declares.
fn xml(outcome: &str, message: &str) -> String {
    let mut text = String::new();
    for letter in message.chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\u{80}'.. => text += &format!("&#{};", u32::from(letter)),
            _ => text.push(letter),
        }
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{text}</result>\n"
    )
}

/// Gives the verdict as a Kattis output validator does: by exit code, and in a folder of feedback.
fn run_kattis(problem: &dyn Problem, words: &[PathBuf]) -> Result<Status> {
    let [input, answer, feedback, settings @ ..] = words else {
        bail!("expected --kattis INPUT ANSWER FEEDBACK_DIR");
    };
    let strictness = Strictness::parse(settings.iter().filter_map(|word| word.to_str()))?;
    let files = [input.clone(), "-".into(), answer.clone()];
    let (guard, message) = (Guard::new("report", &files), feedback.join("judgemessage.txt"));
    guard.check(&message)?;
    let checked = check_files(problem, &files, &strictness)?;
    guard.write(&message, checked.report() + "\n").with_context(|| cannot_write(&message))?;
    Ok(Status::Kattis(checked.verdict == Verdict::Accepted))
}

fn read_up_to(source: Source<'_>, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit).read_to_end(&mut bytes).context("cannot read OUTPUT or ANSWER")?;
    Ok(bytes)
}
