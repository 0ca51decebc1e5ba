//! Shows a bar during long searches, and keeps it out of the way of the answers.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::progress::{self, ProgressBar};

/// While answers come faster than this, they are progress enough.
const QUIET: Duration = Duration::from_millis(100);

pub struct SearchProgress {
    total: u64,
    start: Instant,
    state: Mutex<State>,
}

struct State {
    answered: u64,
    last_answer: Instant,
    longest: u32,
    bar: Option<ProgressBar>,
}

impl SearchProgress {
    pub fn new(total: u64) -> Self {
        let start = Instant::now();
        let state = Mutex::new(State { answered: 0, last_answer: start, longest: 0, bar: None });
        Self { total, start, state }
    }

    /// Says that a search is trying solutions of `length` moves.
    pub fn report(&self, length: u32) {
        let mut state = self.lock();
        if state.last_answer.elapsed() > QUIET {
            state.longest = state.longest.max(length);
            let (answered, message) = (state.answered, format!("trying {} moves", state.longest));
            let new = || {
                let bar = progress::bar_since(self.start, self.total, "boards");
                bar.inc(answered);
                bar
            };
            state.bar.get_or_insert_with(new).set_message(message);
        }
    }

    /// Wraps the output, in which each line is an answer.
    pub fn watch(&self, output: impl Write + Send) -> impl Write + Send {
        Watched { progress: self, output }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Watched<'a, W> {
    progress: &'a SearchProgress,
    output: W,
}

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let mut state = self.progress.lock();
        (state.bar, state.longest) = (None, 0);
        let count = self.output.write(text)?;
        state.answered += memchr::memchr_iter(b'\n', &text[..count]).count() as u64;
        state.last_answer = Instant::now();
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
