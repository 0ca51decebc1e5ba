//! Finds out, by running a program, which file is its input and where it puts its answers.
//!
//! Take a solution that reads `B.in`, and writes `B.out` and `log.txt`.
//!
//! 1. The program runs until its shim logs a file name that is new. From then on the judge *gives*
//!    that file, which means that it holds a copy of the input when a run starts. This repeats
//!    until the program names no further file. All these runs together are one *attempt*.
//! 2. Of stdout and the files that were written, the one that looks most like answers is the
//!    output.
//! 3. If there are no answers, further attempts *withhold* files in turn, which leaves them absent.
//!    A program may append to its output file, or insist on creating it.
//! 4. Last, each given file gets another input in turn. If the answers change, it is an input file.
//!    Here that holds for `B.in` alone, so the others need not be given any more.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use super::{FileName, Places, Wiring};
use crate::runner::folder::RunFolder;
use crate::runner::launcher::{Ending, Run};
use crate::runner::program::{Program, Purpose};
use crate::text::search::contains;

/// The arguments to try, for a program that takes the names of its files from them.
const ARGUMENTS: [&[&str]; 3] = [&[], &["input.txt"], &["input.txt", "output.txt"]];
/// The most attempts in one search for files to withhold.
const MAX_WITHHOLDINGS: usize = 11;
/// Files are withheld only for the first this many inputs, since each attempt takes several runs.
const INPUTS_WITH_CHOICES: usize = 2;
/// The search ends after this many runs that hang, since each costs the whole time limit.
const MAX_HANGS: usize = 2;
/// A program that has named no file after running for this long is tried no further.
const PATIENCE: Duration = Duration::from_secs(3);

/// How much an output looks like the answers, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The output is empty or only white space, or the run did not end by itself.
    Blank,
    /// The output does not have the format of answers.
    Unreadable,
    /// The output has the right format, but some answer is wrong.
    Wrong,
    Right,
}

#[derive(PartialEq)]
pub enum Connection {
    /// The search has finished. This does not mean that the program gave any answers.
    Made,
    /// The program takes the start of its input for the name of a file.
    NameFromStdin,
}

/// Rates an output. Its arguments are the input and then that output.
type Rater<'a> = dyn Fn(&[u8], &[u8]) -> Result<Fit> + 'a;

/// Finds the input and output files of `program`, and stores them in its [`Wiring`]. The `inputs`
/// are tried in turn, until one gets answers that can be read. A program with no shim is left as it
/// is, since its file names cannot be seen.
pub fn connect(
    program: &mut Program,
    inputs: &[String],
    time_limit: Duration,
    rate: &Rater,
) -> Result<Connection> {
    let Some(places) = program.places() else { return Ok(Connection::Made) };
    let folder = &program.take_folder()?;
    let search = Search { program, places, folder, inputs, time_limit, rate };
    let best = search.best_attempt()?;
    let wiring = search.final_wiring(&best)?;
    let takes_a_name = search.takes_a_name_from_stdin(best.input, &wiring)?;
    let has_own_files = best.fit > Fit::Blank && wiring.describe().is_some();
    program.wiring = wiring;
    if !has_own_files && let Some(script) = program.script.take() {
        *program = *script;
    } else if takes_a_name {
        return Ok(Connection::NameFromStdin);
    }
    Ok(Connection::Made)
}

/// How the program does with one choice of which files to give.
struct Attempt<'a> {
    input: &'a [u8],
    wiring: Wiring,
    /// The given files that the program neither wrote to nor removed.
    untouched: Vec<FileName>,
    /// The last run, whose `stdout` holds the answers.
    run: Run,
    fit: Fit,
}

impl Attempt<'_> {
    /// Whether the program gave readable answers and exited with status 0. Answers alone are not
    /// enough, since a program may write them and then crash on a given file.
    fn works(&self) -> bool {
        self.fit >= Fit::Wrong && self.run.has_succeeded()
    }

    /// Orders attempts from worst to best. If the outputs fit equally well, the attempt that names
    /// more files wins, because the program got further. After that, the one that gives fewer
    /// files wins, because a needless file may disturb the program.
    fn rank(&self) -> impl Ord + use<> {
        (self.works(), self.fit, self.wiring.known.len(), Reverse(self.wiring.given.len()))
    }

    /// The wirings to try after this one. For the first `settled` files, it has been decided
    /// whether they are given. Each choice withholds one later file, and forgets the files after
    /// that one, since the program may name others once it is absent.
    ///
    /// The caller takes choices from the end, so the likeliest come last. Those are the ones that
    /// withhold a file that the program wrote to.
    fn further_choices(&self, settled: usize, start: &Wiring) -> Vec<Wiring> {
        let Wiring { known, given, arguments, .. } = &self.wiring;
        let mut indexes: Vec<usize> = (settled..known.len()).collect();
        indexes.sort_by_key(|&index| !self.untouched.contains(&known[index]));
        let mut choices = Vec::new();
        for index in indexes {
            let mut choice = Wiring { known: known[..=index].to_vec(), arguments, ..start.clone() };
            choice.given.extend(known[..index].iter().filter(|it| given.contains(it)).cloned());
            choices.push(choice);
        }
        choices
    }
}

struct Search<'a> {
    program: &'a Program<'a>,
    places: &'a Places,
    folder: &'a RunFolder,
    inputs: &'a [String],
    time_limit: Duration,
    rate: &'a Rater<'a>,
}

impl<'a> Search<'a> {
    /// Tries each input with each of the [`ARGUMENTS`], until the program gives readable answers.
    fn best_attempt(&self) -> Result<Attempt<'a>> {
        let mut best: Option<Attempt> = None;
        let (mut hangs, mut spent) = (0, Duration::ZERO);
        'inputs: for (number, input) in self.inputs.iter().enumerate() {
            let mut files_named = 0;
            for arguments in ARGUMENTS {
                let wiring = Wiring { arguments, ..self.program.wiring.clone() };
                let mut attempt = self.attempt(input.as_bytes(), wiring)?;
                let has_hung = has_hung(&attempt.run);
                hangs += usize::from(has_hung);
                spent += attempt.run.time;
                // Withholding again pays only if the arguments make the program name more files.
                if number < INPUTS_WITH_CHOICES && attempt.wiring.known.len() > files_named {
                    files_named = attempt.wiring.known.len();
                    attempt = self.best_choice(attempt, &mut hangs)?;
                }
                let has_answers = attempt.fit >= Fit::Wrong;
                if best.as_ref().is_none_or(|best| attempt.rank() > best.rank()) {
                    best = Some(attempt);
                }
                if has_answers || hangs >= MAX_HANGS {
                    break 'inputs;
                }
                if has_hung {
                    break;
                }
            }
            if spent > PATIENCE && best.as_ref().is_some_and(|best| best.wiring.known.is_empty()) {
                break;
            }
        }
        Ok(best.expect("there are inputs"))
    }

    /// Starts from an attempt that gives every file, and withholds files until the program works.
    fn best_choice(&self, mut best: Attempt<'a>, hangs: &mut usize) -> Result<Attempt<'a>> {
        let mut choices = best.further_choices(0, &self.program.wiring);
        for _ in 0..MAX_WITHHOLDINGS {
            let may_go_on = !best.works() && !has_hung(&best.run) && *hangs < MAX_HANGS;
            let Some(choice) = choices.pop().filter(|_| may_go_on) else { break };
            let settled = choice.known.len();
            let attempt = self.attempt(best.input, choice)?;
            choices.extend(attempt.further_choices(settled, &self.program.wiring));
            // A program whose input file is withheld may still print answers, but always the same
            // ones. So unless the program created the withheld files itself, its answers must be
            // shown to depend on the input.
            let has_all = attempt.wiring.known.iter().all(|it| self.folder.metadata(it).is_some());
            if has_hung(&attempt.run) {
                *hangs += 1;
            } else if attempt.rank() > best.rank()
                && (has_all || self.heeds(&attempt, true, &attempt.wiring.given)?)
            {
                best = attempt;
            }
        }
        Ok(best)
    }

    /// Runs the program with this `wiring`, gives it every further file that it names, and then
    /// looks for its answers.
    fn attempt(&self, input: &'a [u8], mut wiring: Wiring) -> Result<Attempt<'a>> {
        let mut run = loop {
            self.folder.lay_out(&wiring.given, input)?;
            let run = self.start(&wiring, input, Purpose::NextName)?;
            if !self.places.learn_next(self.folder, &mut wiring) {
                break run;
            }
        };
        let has_ended = matches!(run.ending, Ending::Exited(_));
        let mut fit = if has_ended { (self.rate)(input, &run.stdout)? } else { Fit::Blank };
        if has_ended && wiring.output.is_none() {
            for file in self.folder.largest_other(&wiring.known).iter().chain(&wiring.known) {
                let text = self.folder.written(file).filter(|text| !is_copy(text, input));
                let Some(text) = text else { continue };
                let its_fit = (self.rate)(input, &text)?;
                // A file that the program was not seen to name may be a crash dump, so it must hold
                // answers. A file wins a tie, because a program that writes one uses stdout for
                // remarks. But a log with no number in it does not beat badly written answers.
                if (wiring.known.contains(file) || its_fit >= Fit::Wrong)
                    && (its_fit, has_number(&text)) >= (fit, has_number(&run.stdout))
                {
                    (fit, run.stdout, wiring.output) = (its_fit, text, Some(file.clone()));
                }
            }
        }
        let mut untouched = wiring.given.clone();
        untouched.retain(|file| self.folder.is_untouched(file));
        Ok(Attempt { input, wiring, untouched, run, fit })
    }

    fn start(&self, wiring: &Wiring, stdin: &[u8], purpose: Purpose) -> Result<Run> {
        self.program.start(self.folder, wiring, stdin, self.time_limit, purpose)
    }

    /// The attempt's wiring, with its input files marked. The other files are no longer given, if
    /// one more run shows that the answers stay the same without them.
    fn final_wiring(&self, attempt: &Attempt) -> Result<Wiring> {
        let mut wiring = attempt.wiring.clone();
        let found = self.input_files(attempt)?;
        // Where the answers cannot tell, the untouched files are taken for the inputs.
        if wiring.inputs.is_empty() {
            wiring.inputs = found.clone().unwrap_or(attempt.untouched.clone());
        }
        if let Some(found) = found {
            let needed = [&self.program.wiring.given[..], &found].concat();
            self.folder.lay_out(&needed, attempt.input)?;
            if needed.len() < wiring.given.len()
                && self.start(&wiring, attempt.input, Purpose::Answers)?.stdout
                    == attempt.run.stdout
            {
                wiring.given = needed;
            }
        }
        Ok(wiring)
    }

    /// The files whose contents change the answers. The untouched files are tried first, then
    /// stdin, and last the other files, which are more likely outputs. The list is empty if the
    /// input comes from stdin. `None` if nothing is given, or nothing changes the answers.
    fn input_files(&self, attempt: &Attempt) -> Result<Option<Vec<FileName>>> {
        let Attempt { wiring, untouched, fit, .. } = attempt;
        if *fit == Fit::Blank || wiring.given.is_empty() {
            return Ok(None);
        }
        let mut inputs = Vec::new();
        for is_untouched in [true, false] {
            for file in wiring.given.iter().filter(|it| untouched.contains(it) == is_untouched) {
                if self.heeds(attempt, false, std::slice::from_ref(file))? {
                    inputs.push(file.clone());
                }
            }
            if !inputs.is_empty() || is_untouched && self.heeds(attempt, true, &[])? {
                return Ok(Some(inputs));
            }
        }
        Ok(None)
    }

    /// Whether the attempt's answers change when the `files` hold another input, and so does stdin
    /// if `with_stdin`.
    fn heeds(&self, attempt: &Attempt, with_stdin: bool, files: &[FileName]) -> Result<bool> {
        let Attempt { input, wiring, run, .. } = attempt;
        // If possible, the other input is one whose right answers differ.
        let others = self.inputs.iter().map(String::as_bytes).filter(|other| other != input);
        let other = others
            .min_by_key(|other| (self.rate)(other, &run.stdout).ok() == Some(Fit::Right))
            .unwrap_or(input);
        self.folder.lay_out(&wiring.given, input)?;
        self.folder.give(files, other)?;
        let stdin = if with_stdin { other } else { input };
        Ok(self.start(wiring, stdin, Purpose::Answers)?.stdout != run.stdout)
    }

    /// Whether an input file's name holds a word from stdin, and changes when that word does.
    fn takes_a_name_from_stdin(&self, input: &[u8], wiring: &Wiring) -> Result<bool> {
        // No name would hold this word by chance.
        const WORD: &str = "738291";
        let text = String::from_utf8_lossy(input);
        let mut words = text.split_whitespace().take(2);
        if !words.any(|word| wiring.inputs.iter().any(|file| file.shown.contains(word))) {
            return Ok(false);
        }
        self.folder.lay_out(&wiring.given, input)?;
        self.start(wiring, format!("{WORD}\n{WORD}0\n").as_bytes(), Purpose::NextName)?;
        Ok(super::logged(self.folder).iter().any(|name| contains(name, WORD)))
    }
}

/// Whether the run was stopped for its time or its memory.
fn has_hung(run: &Run) -> bool {
    matches!(run.ending, Ending::TimedOut | Ending::OutOfMemory(_))
}

fn has_number(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

/// Whether `text` is the input again, but for white space, as a program's debugging copy would be.
fn is_copy(text: &[u8], input: &[u8]) -> bool {
    text.iter().filter(is_shown).eq(input.iter().filter(is_shown))
}

fn is_shown(byte: &&u8) -> bool {
    !byte.is_ascii_whitespace()
}
