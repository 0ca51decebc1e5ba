//! Writes games as `judge game` reads them: a JSON object for the start, and one for each move.
//!
//! The log replaces its file when the run ends, whether by itself, by an error or by Ctrl-C, and
//! then holds the games that were finished. The old file stays if none was, or if a write failed.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::ai::games::Record;
use crate::cli::json;
use crate::system::guard::Guard;
use crate::system::signals;
use crate::system::threads::lock;
use crate::system::whole_file::{WholeFile, is_stdout};
use crate::text::quote_path;

#[derive(Serialize)]
struct Start {
    board: Vec<Vec<u64>>,
    seed: u64,
}

#[derive(Serialize)]
struct Turn {
    r#move: &'static str,
    board: Vec<Vec<u64>>,
    score: u64,
    over: bool,
}

/// A clone writes to the same file.
#[derive(Clone)]
pub struct Log(Arc<Mutex<State>>);

struct State {
    /// `None` after [`Log::close`], or after a write has failed.
    file: Option<WholeFile>,
    has_games: bool,
    name: String,
    is_stdout: bool,
}

/// Whether `--log` was given `-`, which stands for stdout.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Log {
    pub fn open(path: &Path, guard: &Guard) -> io::Result<Self> {
        let is_stdout = is_dash(path) || is_stdout(path);
        let name = if is_stdout { "the log".to_owned() } else { quote_path(path).to_string() };
        let mut state = State { file: None, has_games: false, name, is_stdout };
        let file = if is_stdout {
            WholeFile::stdout()
        } else {
            guard.check(path)?;
            guard.create(path)
        };
        let file = file.map_err(|cause| state.cannot_write(&cause))?;
        // A stream has nothing to commit, and a write that is blocked on it would hold up Ctrl-C.
        let needs_commit = matches!(file, WholeFile::Replacing(_));
        state.file = Some(file);
        let log = Self(Arc::new(Mutex::new(state)));
        if needs_commit {
            let log = log.clone();
            signals::on_termination(move || drop(log.close()))?;
        }
        Ok(log)
    }

    /// Plays the game again from its start, so that its boards need not be kept.
    pub fn add(&self, record: &Record) -> io::Result<()> {
        let mut state = lock(&self.0);
        let Some(mut file) = state.file.take() else { return Ok(()) };
        let written = write(BufWriter::new(&mut file), record);
        written.map_err(|cause| state.cannot_write(&cause))?;
        (state.file, state.has_games) = (Some(file), true);
        Ok(())
    }

    /// Puts the games that were added in the place of the old file, if there are any.
    pub fn close(&self) -> io::Result<()> {
        let mut state = lock(&self.0);
        let file = state.file.take().filter(|_| state.has_games);
        file.map_or(Ok(()), WholeFile::commit).map_err(|cause| state.cannot_write(&cause))
    }
}

impl State {
    /// A closed pipe ends the run quietly only on stdout, so only there the error keeps its kind.
    fn cannot_write(&self, cause: &io::Error) -> io::Error {
        let kind = if self.is_stdout { cause.kind() } else { io::ErrorKind::Other };
        io::Error::new(kind, format!("cannot write {}: {cause}", self.name))
    }
}

fn write(mut out: impl Write, record: &Record) -> io::Result<()> {
    let mut game = record.start.clone();
    json::write_line(&mut out, &Start { board: game.board().to_rows(), seed: record.seed })?;
    for &direction in &record.moves {
        game.play(direction);
        let (board, score, over) = (game.board().to_rows(), game.score(), game.is_over());
        json::write_line(&mut out, &Turn { r#move: direction.name(), board, score, over })?;
    }
    out.flush()
}
