//! The options that several of the judge's commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::cli::note;
use crate::cli::seconds::parse_seconds;
use crate::cli::status::WrongUsage;
use crate::judge::class::RunCommand;
use crate::judge::given_tests;
use crate::judge::stress::{Settings, Test};
use crate::problems::{Limits, Problem, Set};
use crate::runner::RunOptions;

const ROUNDS: u32 = 40;
const ROUNDS_OF_ONE_CASE: u32 = 200;

/// What `stress` and `grade` share.
#[derive(Args)]
pub struct TrialArguments {
    /// Use these tests instead of generated inputs: a folder of .in files, with their .ans or
    /// .out, or one file of cases, each perhaps with a line such as `answer: 32` below it
    #[arg(long, value_name = "PATH", conflicts_with = "rounds")]
    pub tests: Option<PathBuf>,
    /// How many inputs to try, from tiny to the limits [default: 40, or 200 if each holds one case]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// The CPU time that one run may take, or the time that it may sleep [default: the judge's limit for the language, or else 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    pub run_options: RunOptions,
    #[command(flatten)]
    inputs: InputArguments,
    /// Reject a program with undefined behaviour, though its answers are right
    #[arg(long)]
    strict: bool,
    /// Run a student's files with one ending by a command, as in '.swift=swift {}'. No shell is used
    #[arg(long, value_name = "ENDING=COMMAND")]
    pub run: Vec<RunCommand>,
}

impl TrialArguments {
    /// The tests that `--tests` gives, once they are checked.
    pub fn given_tests(&self, problem: &dyn Problem) -> anyhow::Result<Option<Vec<Test>>> {
        self.tests.as_ref().map(|path| given_tests::read(problem, path, note)).transpose()
    }

    pub fn settings(&self, problem: &dyn Problem) -> Result<Settings, WrongUsage> {
        let limits = self.inputs.limits(problem)?;
        let usual = if limits.holds_one_case() { ROUNDS_OF_ONE_CASE } else { ROUNDS };
        let (seed, rounds) = (self.inputs.seed, self.rounds.unwrap_or(usual));
        Ok(Settings {
            seed,
            rounds,
            limits,
            time_limit: self.time_limit,
            has_memory_limit: self.run_options.memory_limit.is_some(),
            has_given_tests: self.tests.is_some(),
            is_strict: self.strict,
        })
    }
}

/// What to generate.
#[derive(Args)]
pub struct InputArguments {
    /// The same seed gives the same inputs, on every platform
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Whose limits to keep to
    #[arg(long, default_value = "large")]
    set: Set,
    /// The side of every board or field [default: all that the set allows]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
}

impl InputArguments {
    pub fn limits(&self, problem: &dyn Problem) -> Result<Limits, WrongUsage> {
        let mut limits = Limits::of(problem.format(), self.set);
        if let Some(size) = self.size {
            limits.sizes = WrongUsage::unless_within("--size", size, problem.sizes())?..=size;
        }
        Ok(limits)
    }
}

/// How other tools call `check` and `validate`.
#[derive(Args)]
pub struct OtherTools {
    /// Act as a Kattis/ICPC validator: exit with 42 or 43
    #[arg(long, help_heading = OTHER_TOOLS)]
    pub kattis: bool,
    /// Act as a testlib checker or validator
    #[arg(long, conflicts_with = "kattis", help_heading = OTHER_TOOLS)]
    testlib: bool,
    /// Implies --testlib, and is not used otherwise
    #[arg(long, value_name = "NAME", help_heading = OTHER_TOOLS)]
    testset: Option<OsString>,
    /// Implies --testlib, and is not used otherwise
    #[arg(long, value_name = "NAME", help_heading = OTHER_TOOLS)]
    group: Option<OsString>,
}

pub const OTHER_TOOLS: &str = "For other judges' tools";

impl OtherTools {
    pub fn is_testlib(&self) -> bool {
        self.testlib || self.testset.is_some() || self.group.is_some()
    }
}
