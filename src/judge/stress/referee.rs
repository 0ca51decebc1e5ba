//! Runs a program on one input, and judges that run. Several threads may share one referee.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::allowance::Allowance;
use super::{Listener, Progress, Settings, Test};
use crate::judge::Verdict;
use crate::judge::check::{Checked, examine};
use crate::problems::{Observation, Problem};
use crate::runner::{Ending, Memory, Program, Usage, describe, indented};

const STDERR_LINES: usize = 12;

/// How one run went.
pub struct Outcome {
    pub checked: Checked,
    /// The answers that could be read.
    pub answers: Vec<Observation>,
    /// Whether the program was stopped for writing too much.
    pub is_flood: bool,
    /// Empty for a flood.
    pub output: Vec<u8>,
    /// The last lines of stderr, ready to be shown.
    pub last_words: String,
    /// The CPU time of the run, or the time that it slept if that is more.
    pub time: Duration,
    pub usage: Usage,
    /// What confinement refused the program, as advice for the user.
    pub refusal: Option<String>,
}

impl Outcome {
    pub fn is(&self, verdict: Verdict) -> bool {
        self.checked.verdict == verdict
    }

    pub fn has_passed(&self) -> bool {
        self.is(Verdict::Accepted)
    }

    pub fn has_timed_out(&self) -> bool {
        self.is(Verdict::TimeLimit)
    }

    /// Whether the run was stopped for its time or its memory, and so gave no answer at all.
    pub fn was_stopped(&self) -> bool {
        self.has_timed_out() || self.is(Verdict::MemoryLimit)
    }

    /// Whether the run failed in a way that does not show which of its cases is at fault.
    pub fn is_unexplained(&self) -> bool {
        !self.has_passed() && !self.is(Verdict::WrongAnswer)
    }

    /// Whether both runs have the same verdict. Too much output counts as a verdict of its own.
    pub fn is_like(&self, other: &Self) -> bool {
        self.is(other.checked.verdict) && self.is_flood == other.is_flood
    }
}

pub struct Referee<'a> {
    pub problem: &'a dyn Problem,
    pub program: &'a Program<'a>,
    pub settings: &'a Settings,
    pub allowance: Allowance,
    pub progress: Listener<'a>,
    /// This is set when a test that seemed to hang has ended after all. The trial that is looking
    /// for the cause of that hang then starts no further run.
    pub is_called_off: AtomicBool,
    /// Whether a test has been too slow on both its runs. Later tests then get no second chance.
    is_late: AtomicBool,
}

impl<'a> Referee<'a> {
    pub fn new(
        problem: &'a dyn Problem,
        program: &'a Program<'a>,
        settings: &'a Settings,
        progress: Listener<'a>,
    ) -> Self {
        let Settings { time_limit, has_memory_limit, .. } = *settings;
        let allowance =
            Allowance::new(program.rules, program.language, time_limit, has_memory_limit);
        Self {
            problem,
            program,
            settings,
            allowance,
            progress,
            is_called_off: false.into(),
            is_late: false.into(),
        }
    }

    pub fn announce(&self, activity: &str) {
        (self.progress)(Progress::Doing(activity.to_owned()));
    }

    /// Runs the program on `input`. `jury` is the right output, if the test came with one.
    pub fn run(&self, input: &[u8], jury: Option<&[u8]>, limit: Duration) -> Result<Outcome> {
        let run = self.program.run(input, limit)?;
        let last_words = last_lines(&run.stderr);
        let (checked, answers) = match self.failure_of(&run.ending, run.was_asleep()) {
            Some((verdict, deed)) => {
                (Checked::new(verdict, format!("the program {deed}{last_words}")), Vec::new())
            }
            None => examine(self.problem, input, &run.stdout, jury)?,
        };
        let is_flood = matches!(run.ending, Ending::Flooded(_));
        let output = if is_flood { Vec::new() } else { run.stdout };
        let (time, usage, refusal) = (run.time, run.usage, run.refusal);
        Ok(Outcome { checked, answers, is_flood, output, last_words, time, usage, refusal })
    }

    /// The verdict on a run that did not come to a good end, and what the program did.
    fn failure_of(&self, ending: &Ending, was_asleep: bool) -> Option<(Verdict, String)> {
        Some(match ending {
            Ending::Exited(status) if status.success() => return None,
            Ending::Exited(status) => (Verdict::Crash, format!("ended with {}", describe(*status))),
            // This run may have had a shorter limit. But the message is shown only after a test has
            // had the full time, so it names that time.
            Ending::TimedOut => {
                let state = if was_asleep { "slept or waited" } else { "ran" };
                (Verdict::TimeLimit, format!("still {state} after {:?}", self.allowance.stop))
            }
            Ending::OutOfMemory(Memory::Limit(bytes)) => {
                (Verdict::MemoryLimit, format!("went past the limit of {} MB", bytes >> 20))
            }
            Ending::OutOfMemory(_) => {
                let deed = "went past the half of this machine's memory that all runs share";
                (Verdict::MemoryLimit, deed.to_owned())
            }
            Ending::Flooded(excess) => (Verdict::Malformed, excess.to_string()),
        })
    }

    /// Runs one test. A run that is over the judge's time gets a second chance, since even CPU time
    /// varies. So does a run that was stopped, if the caller `retries_stops`.
    pub fn run_test(&self, test: &Test, limit: Duration, retries_stops: bool) -> Result<Outcome> {
        let (input, jury) = (&test.input, test.answer.as_deref());
        let first = self.run(input, jury, limit)?;
        let is_late = self.is_over_time(&first) || retries_stops && first.was_stopped();
        if !is_late || self.is_late.load(Relaxed) {
            return Ok(first);
        }
        let second = self.run(input, jury, limit)?;
        if !self.is_over_time(&second) && !second.was_stopped() {
            return Ok(second);
        }
        self.is_late.store(true, Relaxed);
        Ok(if second.time < first.time { second } else { first })
    }

    /// Whether the answers were right, but came after the judge's time.
    pub fn is_over_time(&self, outcome: &Outcome) -> bool {
        outcome.has_passed() && self.allowance.is_over_time(outcome.time)
    }

    /// Whether the run was past the judge's limit on time or on memory.
    pub fn is_over_a_limit(&self, outcome: &Outcome) -> bool {
        !self.allowance.objections(outcome.time, outcome.usage).is_empty()
    }
}

fn last_lines(stderr: &[u8]) -> String {
    if stderr.trim_ascii().is_empty() {
        return String::new();
    }
    let lines = stderr.trim_ascii_end().rsplit(|&byte| byte == b'\n');
    let last: Vec<&[u8]> = lines.take(STDERR_LINES).collect();
    format!("\n\nthe end of its stderr:{}", indented(last.into_iter().rev()))
}
