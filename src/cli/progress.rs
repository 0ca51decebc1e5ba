//! Progress bars on stderr. indicatif draws them only on a terminal, and clears one that is dropped.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use indicatif::ProgressBar;
use indicatif::ProgressStyle;

use crate::problems::{Sink, Watcher};
use crate::system::threads::lock;

/// How often a bar is drawn. Work that takes less time than this needs no bar.
const PACE: Duration = Duration::from_millis(200);

/// A bar that counts up to `total` of `unit`, such as "games".
pub fn bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("[{{bar:20}}] {{pos}}/{{len}} {unit}, {{elapsed}}  {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style.progress_chars("#."));
    if !bar.is_hidden() {
        bar.enable_steady_tick(PACE);
    }
    bar
}

/// The progress through a file of puzzles. A bar shows only while an answer keeps the user waiting,
/// because the answers may go to the same terminal.
pub struct SearchProgress(Mutex<Search>);

struct Search {
    total: Option<u64>,
    answered: u64,
    last_answer: Instant,
    bar: Option<ProgressBar>,
}

impl SearchProgress {
    pub fn new() -> Self {
        Self(Mutex::new(Search {
            total: None,
            answered: 0,
            last_answer: Instant::now(),
            bar: None,
        }))
    }
}

impl Watcher for SearchProgress {
    fn report(&self, length: u32) {
        let mut search = lock(&self.0);
        let waited = search.last_answer.elapsed();
        if search.bar.is_none() && waited > PACE {
            let total = search.total.unwrap_or(search.answered + 1);
            let bar = bar(total, "boards").with_position(search.answered).with_elapsed(waited);
            search.bar = Some(bar);
        }
        if let Some(bar) = &search.bar {
            bar.set_message(format!("trying {length} moves"));
        }
    }

    fn watch<'a>(&'a self, output: Sink<'a>, total: Option<u64>) -> Box<dyn Write + Send + 'a> {
        lock(&self.0).total = total;
        Box::new(Watched { search: &self.0, output })
    }

    fn complain(&self, complaint: String) {
        super::note(complaint);
    }
}

struct Watched<'a, W> {
    search: &'a Mutex<Search>,
    output: W,
}

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let mut search = lock(self.search);
        search.bar = None;
        let count = self.output.write(text)?;
        search.answered += memchr::memchr_iter(b'\n', &text[..count]).count() as u64;
        search.last_answer = Instant::now();
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
