//! `super2048 judge`.

mod arguments;
mod check;
mod generate;
mod grade;
mod stress;
mod validate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, Command, Subcommand, value_parser};

use super::input;
use super::problems::ProblemOptions;
use super::status::Status;
use crate::formats::SUPER_2048;
use crate::judge::game::{self, Ruling};
use crate::problems::Problem;
use crate::super2048::game::USUAL_FOUR_CHANCE;
use crate::system::threads::Threads;
use crate::text::ErrorKind;
use arguments::OTHER_TOOLS;

#[derive(Args)]
#[command(
    override_usage = "super2048 judge [OPTIONS] SOURCE_FILE\n       super2048 judge <COMMAND>"
)]
pub struct Arguments {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Run a solution on generated inputs, shrink a failure to the smallest case, and say why
    #[command(override_usage = "super2048 judge [stress] [OPTIONS] SOURCE_FILE\n       \
        super2048 judge [stress] [OPTIONS] -- COMMAND...")]
    #[command(after_help = "Exit status: 0 all passed, 1 a failure was found, 2 wrong usage, \
        3 the solution does not compile or start, or an I/O error.")]
    Stress(Judging<stress::StressArguments>),
    /// Compare a solution's output with the right one, and explain the first difference
    #[command(override_usage = "super2048 judge check [OPTIONS] INPUT OUTPUT [ANSWER]\n       \
        super2048 judge check [OPTIONS] INPUT OUTPUT ANSWER REPORT [-appes]\n       \
        super2048 judge check [OPTIONS] --kattis INPUT ANSWER FEEDBACK_DIR [ARGUMENTS] < OUTPUT")]
    #[command(after_help = "Exit status: 0 accepted, 1 wrong answer, 2 malformed output, \
        3 a fault in INPUT, ANSWER or the call.")]
    Check(Judging<check::Arguments>),
    /// Mark a class: judge each submission, and print a table
    #[command(after_help = "Exit status: 0 all are accepted, 1 some are not, 2 wrong usage, \
        3 a fault in the tests or an I/O error.")]
    Grade(Judging<grade::GradeArguments>),
    /// Check the log of a 2048 clone's games: slides, new tiles, score and end
    #[command(
        after_help = r#"The log has a JSON object a line, or is an array of them. One with no "move" starts a game:
  {"board": [[2, 0], [0, 2]]}
  {"move": "left", "board": [[2, 2], [2, 0]], "score": 0, "over": false}

Exit status: 0 accepted, 1 a fault, 2 a malformed log, 3 a fault in the call."#
    )]
    Game(GameArguments),
    /// Print an input file that is built to break solutions, or write a folder of tests
    Generate(Judging<generate::Arguments>),
    /// Check input files' exact layout and the contest's limits
    Validate(Judging<validate::Arguments>),
}

/// The arguments of a command that works on any problem.
#[derive(Args)]
struct Judging<Own: Args> {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    own: Own,
}

impl<Own: Args> Judging<Own> {
    /// `earlier` has the options that stood before the command's name.
    fn problem(&self, earlier: ProblemOptions) -> Result<Box<dyn Problem>> {
        Ok(self.problem.or(earlier).choose(Threads::default())?)
    }
}

#[derive(Args)]
struct GameArguments {
    /// How often a new tile should be a 4
    #[arg(long, value_name = "PERCENT", default_value_t = USUAL_FOUR_CHANCE)]
    #[arg(value_parser = value_parser!(u8).range(..=100))]
    four_chance: u8,
    /// The cells are exponents: 1 is a 2, 11 is 2048, and 0 is empty
    #[arg(long)]
    exponents: bool,
    /// The log [default: stdin]
    log: Option<PathBuf>,
}

impl Arguments {
    /// Whether exit code 1 blames the user's solution, and so must not stand for an error.
    pub fn gives_verdict(&self) -> bool {
        !matches!(self.task, Task::Generate(_) | Task::Validate(_))
    }
}

/// Where the name of the judge's command stands in a command line, if that calls the judge. The
/// options that choose a problem may stand before it, and before `judge` too.
fn place_of_task(words: &[OsString]) -> Option<usize> {
    // Most calls have no `judge` in them, and are spared the cost of describing its options.
    words.iter().find(|word| *word == "judge")?;
    let problem_options = ProblemOptions::augment_args(Command::default());
    let (mut place, mut is_judge) = (1, false);
    loop {
        let word = words.get(place)?.to_string_lossy();
        if has_option(&problem_options, &word) {
            // The option's value is the next word, unless it follows a `=`.
            place += usize::from(!word.contains('='));
        } else if word == "judge" && !is_judge {
            is_judge = true;
        } else {
            return is_judge.then_some(place);
        }
        place += 1;
    }
}

/// Whether `word` is one of the `command`'s long options, as in `--goal` or `--goal=spiral`. Those
/// for other judges' tools do not count, since a Kattis package may have a `--group` of its own.
fn has_option(command: &Command, word: &str) -> bool {
    let Some(name) = word.strip_prefix("--") else { return false };
    command.get_arguments().any(|option| {
        option.get_long() == name.split('=').next()
            && option.get_help_heading() != Some(OTHER_TOOLS)
    })
}

/// Rewrites the two kinds of call that clap cannot describe: `judge main.cpp`, which names no
/// command, and a call from a Kattis package, which may have flags that we do not know.
pub fn standardise(words: &mut Vec<OsString>) {
    let Some(place) = place_of_task(words) else { return };
    let task = &*words[place].to_string_lossy();
    let tasks = Task::augment_subcommands(Command::default());
    let is_help = ["help", "-h", "--help"].contains(&task);
    // A plain word that names no file is a mistyped command, for which clap has a suggestion.
    let is_mistyped = task.chars().all(char::is_alphabetic) && !Path::new(task).exists();
    if let Some(command) = tasks.find_subcommand(task) {
        if task == "check" || task == "validate" {
            drop_package_flags(words, command);
        }
    } else if !is_help && !is_mistyped {
        // `judge main.cpp` means `judge stress main.cpp`.
        words.insert(place, "stress".into());
    }
}

/// A Kattis package gives the same flags to all its validators, and some are not meant for this
/// `command`. The value of such a flag stays, as one more of the package's plain words.
fn drop_package_flags(words: &mut Vec<OsString>, command: &Command) {
    let Some(kattis) = words.iter().position(|word| word == "--kattis") else { return };
    for word in words.split_off(kattis + 1) {
        let text = word.to_string_lossy();
        let is_flag = matches!(text.as_bytes(), [b'-', second, ..] if !second.is_ascii_digit());
        if !is_flag || has_option(command, &text) || ["--help", "-h", "--"].contains(&&*text) {
            words.push(word);
        }
    }
}

/// Whether the call is `judge check` or `judge game`. Their exit code 2 means malformed output, so
/// wrong usage must end with another.
pub fn has_testlibs_codes(words: &[OsString]) -> bool {
    place_of_task(words).is_some_and(|place| words[place] == "check" || words[place] == "game")
}

/// `earlier` has the options that stood before `judge`, and `words` is the whole command line.
pub fn run(arguments: Arguments, earlier: ProblemOptions, words: &[OsString]) -> Result<Status> {
    let earlier = arguments.problem.or(earlier);
    match &arguments.task {
        Task::Stress(task) => stress::run(&*task.problem(earlier)?, &task.own, words),
        Task::Check(task) => check::run(&*task.problem(earlier)?, &task.own),
        Task::Grade(task) => grade::run(&*task.problem(earlier)?, &task.own),
        Task::Game(task) => run_game(&*earlier.choose(Threads::default())?, task),
        Task::Generate(task) => generate::run(&*task.problem(earlier)?, &task.own),
        Task::Validate(task) => validate::run(&*task.problem(earlier)?, &task.own),
    }
}

fn run_game(problem: &dyn Problem, arguments: &GameArguments) -> Result<Status> {
    ensure!(*problem.format() == SUPER_2048, "`judge game` knows only 2048");
    let source = input::open(arguments.log.as_deref(), "a game's log, in JSON")?;
    let (text, status) = match game::check(source, arguments.four_chance, arguments.exponents) {
        Ok(Ruling::Accepted(text)) => (text, Status::Success),
        Ok(Ruling::Fault(text)) => (text, Status::Failure),
        Err(error) if error.kind() != ErrorKind::InvalidInput => return Err(error.into()),
        Err(error) => (format!("malformed log: {error}"), Status::Malformed),
    };
    report(text);
    Ok(status)
}

/// Prints a report. A failed write is ignored, because the exit status carries the verdict, and
/// must not depend on whether anyone reads this.
fn report(text: impl std::fmt::Display) {
    let _ = super::print(format!("{text}\n").as_bytes());
}
