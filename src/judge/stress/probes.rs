//! Probes are a few very simple inputs, which are tried when a program fails before it has answered
//! any test. If it fails on all of them in the same way, its fault is in how it is called or how it
//! prints, and blaming any one input would mislead. It may also be a solution to another problem,
//! which that problem's sample then shows.
//!
//! [`wire_up`](super::wire_up) uses the same inputs to find out which files a program uses.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::Finding;
use super::referee::{Outcome, Referee};
use super::trial::Trial;
use crate::formats::{FORMATS, Format};
use crate::judge::{Verdict, generate};
use crate::problems::{self, AnyCase, Limits, Problem};
use crate::runner::indented;
use crate::text::{counted, decode};

/// How many probes are run. All of them must fail for the report to blame no input.
const PROBES: usize = 6;
/// How many are run if the program runs out of time or memory, since each such run takes long.
const PROBES_FOR_A_HANG: usize = 2;
/// The samples are tiny. Most are of no use to the program, which may well hang on them.
const TIME_FOR_A_SAMPLE: Duration = Duration::from_secs(1);
/// A run that could not find a file says one of these.
const MISSING_FILE: [&str; 3] = ["no such file", "filenotfound", "cannot find the"];

/// The probes, of one case each. Their sides go from 4 down to the smallest, and then start again.
/// No probe has an empty line for its answer, since printing nothing would pass that.
pub fn inputs(problem: &dyn Problem, limits: &Limits) -> Vec<Vec<AnyCase>> {
    let mut probes = Vec::new();
    for (size, seed) in limits.tiny().sizes.rev().cycle().take(PROBES).zip(0..) {
        let limits = Limits { sizes: size..=size, ..limits.tiny() };
        let cases = generate::mix(problem, &limits, seed, true);
        probes.push(cases.filter(|case| !case.has_empty_answer()).take(1).collect());
    }
    probes
}

/// A finding if no input is to blame for the `trial`'s failure.
pub fn probe(trial: &mut Trial<'_>) -> Result<Option<Finding>> {
    let Trial { referee, failure, .. } = *trial;
    let mut probes = inputs(referee.problem, &referee.settings.limits);
    if failure.was_stopped() {
        probes.truncate(PROBES_FOR_A_HANG);
    }
    let mut outcomes = trial.run_each(&probes, referee.allowance.first_look())?;
    if outcomes.iter().any(Outcome::has_passed) {
        return Ok(None);
    }
    let mistake = outcomes[0].checked.mistake.clone();
    if let Some(finding) = other_problem(referee, failure, &outcomes)? {
        return Ok(Some(Finding { mistake, ..finding }));
    }
    // The program may only be slow to start.
    if outcomes.iter().all(Outcome::has_timed_out) {
        outcomes = trial.run_each(&probes, referee.allowance.experiment())?;
    }

    let Some(mut finding) = common_failure(failure, &outcomes) else { return Ok(None) };
    let mut runs = probes.iter().zip(&outcomes);
    if finding.verdict == Verdict::Malformed
        && runs.all(|(probe, outcome)| has_answer_among_other_text(referee, &probe[0], outcome))
    {
        finding.explanation += "\n\nThe right answers are there, among other text. \
            Prompts and debugging belong on stderr.";
    }
    // If confinement refused the program something, that is the likelier reason for its silence.
    let is_silent = finding.verdict == Verdict::NoOutput && failure.refusal.is_none();
    let last_words = failure.last_words.to_lowercase();
    let misses_a_file = MISSING_FILE.iter().any(|phrase| last_words.contains(phrase));
    if (is_silent || misses_a_file) && !referee.program.has_files() {
        let start = if referee.program.is_source() {
            "If it has files that the judge did not notice,"
        } else {
            "If it reads or writes files of its own, give its source file, or"
        };
        finding.advise(&format!(
            "{start} name them with `--input-file NAME` and `--output-file NAME`."
        ));
    }
    trial.with_details(Finding { mistake, ..finding }).map(Some)
}

/// The way in which the `first` failing test and all the `probes` fail, if they share one.
fn common_failure(first: &Outcome, probes: &[Outcome]) -> Option<Finding> {
    let Outcome { checked, output, last_words, .. } = &probes[0];
    let first_lines = output.trim_ascii().split(|&byte| byte == b'\n').take(3);
    let start = format!("Its output begins:{}", indented(first_lines));

    // A program that always prints the same gets a wrong answer on some inputs and malformed output
    // on others, so equal outputs count as failing alike even if the verdicts differ.
    let is_constant = has_run_to_its_end(first)
        && probes.iter().all(|probe| has_run_to_its_end(probe) && probe.output == first.output);
    let is_alike = probes.iter().all(|probe| probe.is_like(first));
    // Prompts ask for something, and have no number that could be an answer.
    let is_only_prompts =
        !output.iter().any(u8::is_ascii_digit) && output.iter().any(|byte| b":?>".contains(byte));

    let verdict = first.checked.verdict;
    let (verdict, way, details) = if is_constant && output.trim_ascii().is_empty() {
        (Verdict::NoOutput, "prints nothing", last_words.trim_start().to_owned())
    } else if is_constant && is_only_prompts {
        let details = start + "\n\nPrompts belong on stderr.";
        (Verdict::NoOutput, "prints only prompts, and no answer,", details)
    } else if is_constant {
        (verdict, "prints the same", start)
    } else if !is_alike || verdict == Verdict::WrongAnswer {
        return None;
    } else if has_run_to_its_end(first) {
        (verdict, "fails in the same way", format!("{}\n\n{start}", checked.report()))
    } else {
        (verdict, "fails in the same way", checked.report())
    };
    let tried = counted(probes.len() + 1, "input");
    let fact = format!("the program {way} on all {tried} that were tried, even the simplest");
    Some(Finding::of_no_input(verdict, &fact, &details))
}

fn has_run_to_its_end(outcome: &Outcome) -> bool {
    outcome.is(Verdict::WrongAnswer) || outcome.is(Verdict::Malformed) && !outcome.is_flood
}

/// Whether the output has all the words of the right answer, in their order, and more besides.
fn has_answer_among_other_text(referee: &Referee<'_>, case: &AnyCase, outcome: &Outcome) -> bool {
    let Ok(answer) = case.right_answer(None) else { return false };
    let right = referee.problem.format().framing.label.text(1) + &answer;
    let printed = String::from_utf8_lossy(&outcome.output);
    let mut rest = &printed[..];
    for word in right.split_whitespace() {
        let Some((_, after)) = rest.split_once(word) else { return false };
        rest = after;
    }
    printed.matches(char::is_alphanumeric).count() > right.matches(char::is_alphanumeric).count()
}

/// A finding if the program answers the sample of another problem, and not that of this one.
fn other_problem(
    referee: &Referee<'_>,
    first: &Outcome,
    probes: &[Outcome],
) -> Result<Option<Finding>> {
    let limit = TIME_FOR_A_SAMPLE.min(referee.allowance.stop);
    let samples: BTreeSet<&str> = FORMATS.iter().map(|format| format.sample).collect();
    let runs = samples
        .into_par_iter()
        .map(|sample| Ok((sample, referee.program.run(sample.as_bytes(), limit)?)));
    let runs: BTreeMap<_, _> = runs.collect::<Result<_>>()?;
    // A program that prints the same for every input has answered nothing.
    let mut outputs =
        runs.values().map(|run| &run.stdout).chain(probes.iter().map(|it| &it.output));
    if outputs.all(|output| *output == probes[0].output) {
        return Ok(None);
    }
    let mut answered: Vec<&Format> = Vec::new();
    for format in FORMATS {
        let (run, mut right) = (&runs[format.sample], Vec::new());
        let other = problems::of(format, Default::default());
        other.solve_quietly(Box::new(format.sample.as_bytes()), &mut right)?;
        if run.has_succeeded() && words(&run.stdout) == words(&right) {
            answered.push(format);
        }
    }
    if answered.is_empty() || answered.contains(&referee.problem.format()) {
        return Ok(None);
    }
    let fact = format!("the program answers the sample of another problem, {}", answered[0].title);
    let names: Vec<&str> = answered.iter().map(|format| format.name).collect();
    let advice = format!("Judge it with `--problem {}`.", names.join("` or `--problem "));
    Ok(Some(Finding { advice, ..Finding::of_no_input(first.checked.verdict, &fact, "") }))
}

fn words(output: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(&decode(output)).split_whitespace().map(str::to_owned).collect()
}
