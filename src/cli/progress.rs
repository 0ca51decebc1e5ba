//! Progress bars on stderr. indicatif draws them only on a terminal, and clears one that is dropped.

use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use indicatif::ProgressBar;
use indicatif::ProgressStyle;

use crate::problems::Watcher;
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
pub struct SearchBar(Mutex<Search>);

struct Search {
    answered: u64,
    last_answer: Instant,
    bar: Option<ProgressBar>,
}

impl SearchBar {
    pub fn new() -> Self {
        Self(Mutex::new(Search { answered: 0, last_answer: Instant::now(), bar: None }))
    }
}

impl Watcher for SearchBar {
    fn trying(&self, length: u32, total: Option<u64>) {
        let Search { answered, last_answer, bar: shown } = &mut *lock(&self.0);
        let waited = last_answer.elapsed();
        if waited > PACE {
            let bar = shown.get_or_insert_with(|| {
                let bar = bar(total.unwrap_or(*answered + 1), "boards");
                bar.with_position(*answered).with_elapsed(waited)
            });
            bar.set_message(format!("trying {length} moves"));
        }
    }

    fn answered(&self) {
        let mut search = lock(&self.0);
        *search = Search { answered: search.answered + 1, last_answer: Instant::now(), bar: None };
    }

    fn complain(&self, complaint: String) {
        super::note(complaint);
    }
}
