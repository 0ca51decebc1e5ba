//! Runs a program on ever larger inputs until it fails, and shrinks that input.

use std::io;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::check::{Outcome, check};
pub use super::child::Program;
use super::child::{Ending, MAX_OUTPUT_MB};
use super::shrink::shrink;
use super::{Judged, Limits, Set, generate, input_text};
use crate::batch::{Cases, counted, escape};
use crate::progress;
use crate::random::Random;

/// After this long, the smallest input so far will do. Every time-out takes the whole time limit.
const SHRINKING_TIME: Duration = Duration::from_secs(30);

pub struct Failure {
    pub input: String,
    pub explanation: String,
    kind: Kind,
    case: Option<u64>,
}

/// Shrinking keeps to one kind, so that it does not slip from one bug to another.
#[derive(PartialEq)]
enum Kind {
    Rejected(Outcome),
    Crashed,
    TimedOut,
    Flooded,
}

/// The first round that fails, from 1, and its failure made small.
pub fn stress<J: Judged>(
    judge: &J,
    program: &Program,
    seed: u64,
    rounds: u32,
) -> Result<Option<(u32, Failure)>> {
    let bar = progress::bar(rounds.into(), "rounds");
    bar.enable_steady_tick(Duration::from_millis(200));
    let mut seeds = Random::new(seed);
    for round in 1..=rounds {
        let cases: Vec<J::Case> =
            generate::<J>(&limits_in::<J>(round, rounds), seeds.below(1 << 30) as u64).collect();
        let Some(mut failure) = try_on(judge, program, &cases)? else {
            bar.inc(1);
            continue;
        };
        let (start, mut is_cut_short) = (Instant::now(), false);
        let culprit = failure.case.map(|number| number as usize - 1);
        shrink(judge, cases, culprit, |cases| {
            is_cut_short = start.elapsed() > SHRINKING_TIME;
            if is_cut_short {
                return Ok(false);
            }
            bar.set_message(format!(
                "shrinking a failure of {}",
                counted(failure.input.len(), "byte")
            ));
            let smaller =
                try_on(judge, program, cases)?.filter(|smaller| smaller.kind == failure.kind);
            Ok(smaller.map(|smaller| failure = smaller).is_some())
        })?;
        if is_cut_short {
            failure.explanation += &format!(
                "\n\nShrinking stopped after {SHRINKING_TIME:?}; a smaller input may fail too."
            );
        }
        return Ok(Some((round, failure)));
    }
    Ok(None)
}

/// The first round is tiny, and the last fifth are at the contest's limits. Most rounds are small,
/// because small failures are the quickest to find and to shrink.
fn limits_in<J: Judged>(round: u32, rounds: u32) -> Limits {
    let large = J::limits(Set::Large);
    let full_from = u128::from(rounds - rounds / 5);
    let round = u128::from(round).min(full_from);
    let grown = |least: usize, most: usize| {
        least + ((most - least) as u128 * round.pow(2) / full_from.pow(2)) as usize
    };
    let smallest = *large.sizes.start();
    Limits {
        cases: grown(10, large.cases as usize) as u64,
        sizes: smallest..=grown(smallest + 1, *large.sizes.end()),
        pieces: grown(0, grown(0, large.pieces)).max(grown(10, 100)),
    }
}

fn try_on<J: Judged>(judge: &J, program: &Program, cases: &[J::Case]) -> Result<Option<Failure>> {
    let input = input_text(cases);
    let run = program.run(&input)?;
    let (kind, headline) = match run.ending {
        Ending::Exited(status) if status.success() => {
            let cases = Cases::open::<J::Problem>(input.as_bytes(), drop)?;
            let verdict = check(judge, cases, run.stdout, None::<io::Empty>)?;
            let (kind, explanation) = (Kind::Rejected(verdict.outcome), verdict.to_string());
            let failure = Failure { input, explanation, kind, case: verdict.case };
            return Ok((verdict.outcome != Outcome::Accepted).then_some(failure));
        }
        Ending::Exited(status) => {
            (Kind::Crashed, format!("crash: the program ended with {status}"))
        }
        Ending::TimedOut => (
            Kind::TimedOut,
            format!("time-out: the program still ran after {:?}", program.time_limit()),
        ),
        Ending::Flooded => {
            (Kind::Flooded, format!("too much output: the program wrote over {MAX_OUTPUT_MB} MB"))
        }
    };
    Ok(Some(Failure {
        input,
        explanation: headline + &last_lines(&run.end_of_stderr),
        kind,
        case: None,
    }))
}

fn last_lines(stderr: &[u8]) -> String {
    const SHOWN: usize = 12;
    if stderr.trim_ascii().is_empty() {
        return String::new();
    }
    let lines: Vec<&[u8]> = stderr.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    let shown =
        |line: &&[u8]| format!("\n  {}", escape(line.trim_ascii_end()).replace("\\t", "    "));
    let shown: String = lines[lines.len().saturating_sub(SHOWN)..].iter().map(shown).collect();
    format!("\n\nthe end of its stderr:{shown}")
}
