//! Prints the students' rows below a progress bar, and the summary of the class.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use crate::cli::note;
use crate::cli::progress::{self, ProgressBar};
use crate::cli::status::Status;
use crate::judge::Verdict;
use crate::judge::stress::Finding;
use crate::system::signals;
use crate::system::threads::lock;
use crate::text::counted;

/// How long Ctrl-C waits for a reader of stdout that may have stopped reading, such as a pager.
const TIME_TO_FLUSH: Duration = Duration::from_secs(2);

/// All threads share the sheet, which prints their rows in order. On Ctrl-C it also prints the rows
/// that still wait behind an unfinished one.
pub struct Sheet(Arc<Mutex<State>>);

struct State {
    out: Box<dyn Write + Send>,
    bar: ProgressBar,
    /// The rows that are done but not printed, by their index.
    waiting: BTreeMap<usize, Vec<u8>>,
    printed: usize,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    accepted: usize,
    not_judged: usize,
    /// How many students have each named mistake, each warning, or else each verdict.
    mistakes: BTreeMap<String, usize>,
}

impl Sheet {
    pub fn start(mut out: Box<dyn Write + Send>, header: &[u8], rows: usize) -> io::Result<Self> {
        out.write_all(header)?;
        let bar = progress::bar(rows as u64, "students");
        let state =
            State { out, bar, waiting: BTreeMap::new(), printed: 0, tally: Tally::default() };
        let state = Arc::new(Mutex::new(state));
        let shared = Arc::downgrade(&state);
        signals::on_termination(move || {
            let Some(shared) = shared.upgrade() else { return };
            let (done, flushed) = mpsc::channel();
            // A write may block for ever, so another thread does it.
            let _ = std::thread::Builder::new().spawn(move || {
                print_waiting_rows(&shared, rows);
                done.send(())
            });
            let _ = flushed.recv_timeout(TIME_TO_FLUSH);
        })?;
        Ok(Self(state))
    }

    /// Prints the `row` as soon as those before it are printed.
    pub fn add(&self, index: usize, row: Vec<u8>, finding: &Finding) -> io::Result<()> {
        let State { out, bar, waiting, printed, tally } = &mut *lock(&self.0);
        tally.add(finding);
        bar.inc(1);
        waiting.insert(index, row);
        while let Some(row) = waiting.remove(printed) {
            bar.suspend(|| out.write_all(&row))?;
            *printed += 1;
        }
        Ok(())
    }

    pub fn note(&self, text: String) {
        lock(&self.0).bar.suspend(|| note(text));
    }

    pub fn finish(self, has_summary: bool) -> Status {
        let State { out, bar, printed, tally, .. } = &mut *lock(&self.0);
        bar.finish_and_clear();
        if has_summary {
            // The exit status carries the result, so it does not depend on whether this is read.
            let _ = out.write_all(tally.summary(*printed).as_bytes());
        }
        if tally.accepted == *printed { Status::Success } else { Status::Failure }
    }
}

/// Prints every finished row, when Ctrl-C stops the marking of so many `students`.
fn print_waiting_rows(state: &Mutex<State>, students: usize) {
    let mut state = lock(state);
    let State { out, bar, waiting, .. } = &mut *state;
    let finished = bar.position();
    bar.finish_and_clear();
    let _ = waiting.values().try_for_each(|row| out.write_all(row));
    note(format!("stopped after {finished} of {}", counted(students, "student")));
    // The lock is never given back, so that no row is cut short when the process ends.
    std::mem::forget(state);
}

impl Tally {
    fn add(&mut self, finding: &Finding) {
        match (finding.verdict, &finding.mistake) {
            (Verdict::Accepted, _) => self.accepted += 1,
            (Verdict::NotJudged, _) => self.not_judged += 1,
            (_, Some(blame)) => self.count(blame.name.title),
            (Verdict::WrongAnswer, None) => {
                self.count("a wrong answer that no known mistake explains");
            }
            (verdict, None) => self.count(verdict.name()),
        }
        for warning in &finding.warnings {
            self.count(&format!("warning: {}", warning.name));
        }
    }

    fn count(&mut self, mistake: &str) {
        *self.mistakes.entry(mistake.to_owned()).or_default() += 1;
    }

    fn summary(&self, students: usize) -> String {
        let Self { accepted, not_judged, .. } = *self;
        let mut text = format!("\n{accepted} of {} accepted", counted(students, "student"));
        if not_judged > 0 {
            text +=
                &format!(", {} failed, {not_judged} not judged", students - accepted - not_judged);
        }
        let mut counts: Vec<(&String, &usize)> = self.mistakes.iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        if !counts.is_empty() {
            text += "\n\ncommon mistakes, and how many made each:";
        }
        for (name, count) in counts {
            text += &format!("\n{count:5}  {name}");
        }
        text + "\n"
    }
}
