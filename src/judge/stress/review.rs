//! Looks past the answers. A program that answered every test rightly is checked for what its judge
//! would still refuse, and for undefined behaviour. A C or C++ program that failed is run with
//! sanitizers, to find the lines of its source that are at fault.

use std::time::Duration;

use anyhow::Result;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::referee::{Outcome, Referee};
use super::{Finding, Progress, Test, Warning, fit};
use crate::judge::Verdict;
use crate::problems::Observation;
use crate::runner::{Clue, Ending, Fit, Objection, Sanitized, Usage, indented};

/// No further sanitized runs start once those before them have taken this much time.
const SANITIZING_TIME: Duration = Duration::from_secs(10);
/// A program that opens a file is run this many times without it, to see whether it needs the file.
const RUNS_WITHOUT_FILES: usize = 6;
/// How many of the latest right answers are remembered, so that memory stays bounded.
const REMEMBERED: usize = 400;
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

/// The tests that a program has answered rightly, and what else their runs showed.
#[derive(Default)]
pub struct Passed {
    pub inputs: Vec<Vec<u8>>,
    pub answers: Vec<Observation>,
    pub usage: Usage,
    pub slowest: Duration,
    /// Whether any output was more than blank lines.
    pub has_answered: bool,
    has_byte_order_mark: bool,
    first_over_a_limit: Option<Test>,
}

impl Passed {
    pub fn add(&mut self, referee: &Referee<'_>, test: &Test, outcome: Outcome) {
        self.inputs.push(test.input.clone());
        self.usage = self.usage.worst(outcome.usage);
        self.slowest = self.slowest.max(outcome.time);
        self.has_answered |= !outcome.output.trim_ascii().is_empty();
        self.has_byte_order_mark |=
            BYTE_ORDER_MARKS.iter().any(|mark| outcome.output.starts_with(mark));
        if referee.is_over_a_limit(&outcome) {
            self.first_over_a_limit.get_or_insert_with(|| test.clone());
        }
        self.answers.extend(outcome.answers);
        self.answers.drain(..self.answers.len().saturating_sub(REMEMBERED));
    }

    /// The finding for a program that has failed no test. The first warning that rejects it gives the
    /// verdict.
    pub fn review(&self, referee: &Referee<'_>) -> Result<Finding> {
        let mut warnings = self.broken_rules(referee)?;
        warnings.extend(referee.allowance.objections(self.slowest, self.usage));
        if let Some(clue) = self.undefined_behaviour(referee)? {
            warnings.push(Warning {
                name: "undefined-behaviour",
                text: format!("{clue}; the answers are right here, but need not be on the judge"),
                verdict: if referee.settings.is_strict {
                    Verdict::Rejected
                } else {
                    Verdict::Accepted
                },
            });
        }
        let mut finding = Finding::new(Verdict::Accepted, String::new());
        for warning in warnings.iter().filter(|warning| warning.verdict != Verdict::Accepted) {
            if finding.facts.is_empty() {
                let explanation = "The answers were right, but the program is rejected.";
                finding = Finding::new(warning.verdict, explanation.to_owned());
            }
            finding.facts.push(warning.text.clone());
        }
        let failed_test = self.first_over_a_limit.clone();
        if failed_test.is_some() {
            finding
                .advise("`--time-limit` and `--memory-limit` set other limits than the judge's.");
        }
        let (usage, right_tests) = (Some(self.usage), self.inputs.len());
        Ok(Finding { failed_test, usage, right_tests, warnings, ..finding })
    }

    /// The rules of its judge that the program breaks, other than its limits.
    pub fn broken_rules(&self, referee: &Referee<'_>) -> Result<Vec<Warning>> {
        let (program, rules) = (referee.program, referee.program.rules);
        let mut warnings = Vec::new();
        for Objection { name, text } in program.objections() {
            warnings.push(Warning::rejecting(name, text));
        }
        if let Some(file) = program.main_file()
            && !rules.allows_files
            && self.needs_files(referee)?
        {
            let judge = rules.judge;
            let text = format!("the program opens {file}, but {judge} gives only stdin and stdout");
            warnings.push(Warning::rejecting("opens-files", text));
        }
        if self.has_byte_order_mark {
            let text = "the output starts with a byte order mark, which a judge takes for part of \
                the first word";
            warnings.push(Warning::rejecting("byte-order-mark", text.to_owned()));
        }
        Ok(warnings)
    }

    /// The last input, the first, the second last and so on. Faults gather at the smallest and the
    /// largest inputs, so these come first in case the time runs out.
    fn inputs_from_both_ends(&self) -> Vec<&Vec<u8>> {
        let pairs = self.inputs.iter().rev().zip(&self.inputs);
        pairs.flat_map(|(late, early)| [late, early]).take(self.inputs.len()).collect()
    }

    /// Whether the program makes a file, or fails when it is given none. A program that looks for a
    /// file and then falls back on stdin does neither, and the real judge accepts it.
    fn needs_files(&self, referee: &Referee<'_>) -> Result<bool> {
        for input in self.inputs_from_both_ends().iter().take(RUNS_WITHOUT_FILES) {
            let (run, made_a_file) =
                referee.program.run_without_files(input, referee.allowance.stop)?;
            if made_a_file
                || !run.has_succeeded()
                || fit(referee.problem, input, &run.stdout)? != Fit::Right
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn undefined_behaviour(&self, referee: &Referee<'_>) -> Result<Option<Clue>> {
        let Some(sanitized) = sanitize(referee) else { return Ok(None) };
        // `has_run` is whether the sanitized build is known to work at all.
        let (mut spent, mut has_run) = (Duration::ZERO, self.inputs.is_empty());
        let limit = referee.allowance.stop.min(SANITIZING_TIME);
        // The runs go in groups that double in size. So the same inputs are tried on any number of
        // cores, and a slow program does not go far past the time.
        let (mut waiting, mut size) = (self.inputs_from_both_ends(), 1);
        while !waiting.is_empty() && spent < SANITIZING_TIME {
            size = waiting.len().min(2 * size);
            let inputs: Vec<_> = waiting.drain(..size).collect();
            let runs: Vec<_> = inputs.par_iter().map(|input| sanitized.run(input, limit)).collect();
            for run in runs {
                let Some((run, clue)) = run? else { return Ok(None) };
                if clue.as_ref().is_some_and(|clue| clue.is_undefined) {
                    return Ok(clue);
                }
                has_run |= run.has_succeeded();
                spent += run.time;
            }
        }
        if !has_run {
            let note =
                "no run with sanitizers came to its end, so undefined behaviour may be unseen";
            (referee.progress)(Progress::Note(note.to_owned()));
        }
        Ok(None)
    }
}

/// Builds a C or C++ program with sanitizers, and tells the user if that fails.
fn sanitize<'a>(referee: &Referee<'a>) -> Option<Sanitized<'a>> {
    let sanitized = Sanitized::new(referee.program)?;
    match sanitized.note_of_absence() {
        Some(note) => (referee.progress)(Progress::Note(note)),
        None => referee.announce("running it with sanitizers"),
    }
    Some(sanitized)
}

/// Puts the source lines that are at fault in front of the facts of a failure. They are sought by a
/// sanitized run on the `input` that fails.
pub fn add_lines(finding: &mut Finding, referee: &Referee<'_>, input: &[u8]) -> Result<()> {
    use Verdict::{Crash, Flaky, MemoryLimit, TimeLimit};

    let Some(sanitized) = sanitize(referee) else { return Ok(()) };
    // A program that hangs is aborted, which makes the sanitizer print the line that it had reached.
    let is_hang = finding.verdict == TimeLimit;
    let limit = if is_hang { referee.allowance.first_look() } else { referee.allowance.stop };
    let mut clues = Vec::new();
    // The sanitized build is slower. If the original did not hang, a time-out here points to no
    // faulty line.
    if let Some((run, clue)) = sanitized.run(input, limit)?
        && (is_hang || !matches!(run.ending, Ending::TimedOut))
    {
        clues.extend(clue);
    }
    if matches!(finding.verdict, Crash | TimeLimit | MemoryLimit | Flaky) {
        clues.extend(sanitized.compiler_warnings());
    }
    let lines: Vec<String> = clues.iter().map(Clue::to_string).collect();
    if finding.blamed.is_none() && !lines.is_empty() {
        let shown = indented(lines.iter().map(String::as_bytes));
        finding.explanation += &format!("\n\nfound with sanitizers and warnings:{shown}");
    }
    finding.facts.splice(..0, lines);
    Ok(())
}
