//! The options that choose a problem.

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::goal::GoalParser;
use super::status::WrongUsage;
use crate::fifteen::goal::GoalChoice;
use crate::formats::{FORMATS, Format, SUPER_2048};
use crate::problems::{self, Problem, Settings};
use crate::system::threads::Threads;

const FOR_FIFTEEN: &str = "For --problem fifteen";

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct ProblemOptions {
    /// The problem, by its name or its number [default: 2048]
    #[arg(long)]
    problem: Option<&'static Format>,
    /// What to reach, by name or as '1 2 3/8 0 4/7 6 5' [default: blank-last]
    #[arg(long, value_parser = GoalParser, help_heading = FOR_FIFTEEN)]
    goal: Option<GoalChoice>,
    /// Give up on a board after this many positions, but for squares up to 4x4 [default: 5e8]
    #[arg(long, value_name = "N", value_parser = positions, help_heading = FOR_FIFTEEN)]
    max_positions: Option<u64>,
}

impl ProblemOptions {
    /// These options may stand before a subcommand's name as well as after it. Each one that is not
    /// given here is taken from those that stood `earlier`.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            problem: self.problem.or(earlier.problem),
            goal: self.goal.or(earlier.goal),
            max_positions: self.max_positions.or(earlier.max_positions),
        }
    }

    /// The problem that these options name, from [`problems::of`].
    pub fn choose(self, threads: Threads) -> Result<Box<dyn Problem>, WrongUsage> {
        let Self { problem, goal, max_positions } = self;
        let format = problem.unwrap_or(&SUPER_2048);
        if !format.has_any_puzzle() && (goal.is_some() || max_positions.is_some()) {
            let option = if goal.is_some() { "--goal" } else { "--max-positions" };
            return Err(WrongUsage(format!("`{option}` needs `--problem fifteen`")));
        }
        Ok(problems::of(format, Settings { goal, max_positions, threads }))
    }
}

/// `--problem` takes a name from the table, or that name without its judge, as in `12100`. Luogu's
/// numbers may also lose their `p`.
impl ValueEnum for &'static Format {
    fn value_variants<'a>() -> &'a [Self] {
        FORMATS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let value = PossibleValue::new(self.name).help(self.title);
        Some(match self.name.split_once('-') {
            Some((_, number)) => value.aliases([number, number.trim_start_matches('p')]),
            None => value,
        })
    }
}

/// Reads the value of `--max-positions`.
fn positions(text: &str) -> Result<u64, &'static str> {
    let count = text.parse().ok().filter(|&count: &f64| count >= 1.0 && count.fract() == 0.0);
    count.map(|count| count as u64).ok_or("expected a whole number from 1, such as 5000 or 1e10")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_finds_its_own_problem() {
        let find = |word: &str| <&Format>::from_str(word, false).unwrap().name;
        assert_eq!(["2048", "1379", "p1379"].map(find), ["2048", "luogu-p1379", "luogu-p1379"]);
        for format in FORMATS.iter().filter(|format| format.name != "kattis-2048") {
            let number = format.name.split_once('-').map_or(format.name, |(_, number)| number);
            assert_eq!(find(number), format.name);
        }
    }
}
