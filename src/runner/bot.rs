//! Talks to someone's 2048 bot: a program that reads a board's rows and prints a direction, over
//! and over.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::command::cannot_start;
use super::process::{ProcessTrees, Tree, describe};
use crate::ai::games::{Bot, Fault, FaultKind, Reply};
use crate::super2048::{Board, Direction};
use crate::system::threads::lock;
use crate::text::quote;

const LONGEST_REPLY: u64 = 256;
/// How long a bot may take to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(1);

/// Starts the bot's processes. None outlives its [`RunningBot`], or Ctrl-C.
pub struct BotCommand {
    words: Vec<OsString>,
    time_limit: Duration,
    /// The time limit for a process's first reply, which includes the time that it takes to start.
    start_limit: Duration,
    trees: Arc<Mutex<ProcessTrees>>,
    /// The total time and the number of all replies, apart from each process's first.
    waited: Mutex<(Duration, u64)>,
}

impl BotCommand {
    /// `words` must not be empty.
    pub fn new(
        words: Vec<OsString>,
        time_limit: Duration,
        start_limit: Duration,
    ) -> io::Result<Self> {
        let trees = ProcessTrees::shared(|| {})?;
        Ok(Self { words, time_limit, start_limit, trees, waited: Mutex::default() })
    }

    pub fn start(&self) -> io::Result<RunningBot<'_>> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut tree = lock(&self.trees)
            .start(&mut command)
            .map_err(|cause| io::Error::other(cannot_start(self.words[0].as_ref(), &cause)))?;
        let stdin = tree.child.stdin.take().expect("it is piped");
        let stdout = tree.child.stdout.take().expect("it is piped");
        let (boards, asked) = mpsc::channel();
        let (answer, replies) = mpsc::channel();
        let bot = RunningBot {
            command: self,
            tree: Some(tree),
            boards: Some(boards),
            replies,
            replies_read: 0,
        };
        // A pipe has no time limit of its own, so another thread waits on the pipes.
        thread::Builder::new().spawn(move || converse(stdin, stdout, asked, answer))?;
        Ok(bot)
    }

    /// The mean time of a reply, leaving out the first of each process. `None` if there was no
    /// other.
    pub fn mean_wait(&self) -> Option<Duration> {
        let (total, replies) = *lock(&self.waited);
        (replies > 0).then(|| total.div_f64(replies as f64))
    }
}

/// Sends each board and passes on the word that comes back, until either side stops.
fn converse(
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    boards: Receiver<String>,
    replies: Sender<Vec<u8>>,
) -> Option<u64> {
    let mut stdout = BufReader::new(stdout);
    for board in boards {
        // A failed write is ignored, because a bot that has ended may still have left a reply.
        let _ = stdin.write_all(board.as_bytes());
        replies.send(read_word(&mut stdout)?).ok()?;
    }
    drop(stdin);
    // Every board has had its reply, so one more move shows that the bot prints too many.
    let _ = replies.send(read_word(&mut stdout)?);
    // A bot may still print as it exits, and a closed pipe would make it fail.
    io::copy(&mut stdout, &mut io::sink()).ok()
}

/// Reads a reply: a whole line, or the `move` of a JSON object as `ai hint --json` prints.
fn read_word(stdout: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let length = stdout.take(LONGEST_REPLY).read_until(b'\n', &mut line).ok()?;
    let json: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
    (length > 0).then(|| json["move"].as_str().map_or(line.trim_ascii(), str::as_bytes).to_vec())
}

pub struct RunningBot<'a> {
    command: &'a BotCommand,
    /// `None` once the process has been ended.
    tree: Option<Tree>,
    /// Dropping this sender closes the bot's input.
    boards: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    replies_read: u64,
}

impl RunningBot<'_> {
    /// Closes the bot's input and ends its process. Returns its status if it ended by itself.
    fn finish(&mut self) -> Option<ExitStatus> {
        let (mut tree, start) = (self.tree.take()?, Instant::now());
        // A bot that ran out of time has lost its input already, and gets no grace.
        let grace = self.boards.take().map_or(Duration::ZERO, |_| GRACE);
        while tree.has_ended().is_ok_and(|has_ended| !has_ended) && start.elapsed() < grace {
            thread::sleep(Duration::from_millis(1));
        }
        let has_ended = tree.has_ended().unwrap_or(false);
        let (status, _) = lock(&self.command.trees).end(tree).ok()?;
        has_ended.then_some(status)
    }

    /// Says what is wrong with a reply that is no legal move.
    fn explain_illegal(&mut self, word: &[u8]) -> String {
        match Direction::parse(word) {
            Some(direction) if self.has_printed_extra_move() => format!(
                "printed more moves than it was given boards, so its `{direction}`, which changes \
                 nothing, is a stale reply to an earlier board; print one line for each board"
            ),
            Some(direction) => format!("moved {direction}, which changes nothing"),
            None if word == b"none" => "said none, though a move is legal".to_owned(),
            None => format!("printed {}, and not left, right, up or down", quote(word)),
        }
    }

    /// Closes the bot's input, and looks at what it prints after its last reply.
    fn has_printed_extra_move(&mut self) -> bool {
        if self.replies_read < 2 {
            return false;
        }
        self.finish();
        self.replies.recv_timeout(GRACE).is_ok_and(|word| Direction::parse(&word).is_some())
    }
}

impl Bot for RunningBot<'_> {
    fn choose(&mut self, board: &Board) -> io::Result<Reply> {
        let start = Instant::now();
        if let Some(boards) = &self.boards {
            let _ = boards.send(board.to_string());
        }
        let (limit, option) = if self.replies_read == 0 {
            (self.command.start_limit, "--start-limit")
        } else {
            (self.command.time_limit, "--time-limit")
        };
        let (kind, deed) = match self.replies.recv_timeout(limit) {
            Ok(word) => {
                if self.replies_read > 0 {
                    let (total, replies) = &mut *lock(&self.command.waited);
                    *total += start.elapsed();
                    *replies += 1;
                }
                self.replies_read += 1;
                if let Some(direction) = Direction::parse(&word)
                    && board.can_slide(direction)
                {
                    return Ok(Reply::Move(direction));
                }
                (FaultKind::IllegalMove, self.explain_illegal(&word))
            }
            Err(RecvTimeoutError::Disconnected) => {
                let deed = match self.finish() {
                    Some(status) => format!("ended without a move ({})", describe(status)),
                    None => "closed its output without a move".to_owned(),
                };
                (FaultKind::Crash, deed)
            }
            Err(RecvTimeoutError::Timeout) => {
                let seconds = limit.as_secs_f64();
                let deed = format!(
                    "gave no move in {seconds} s; it must read each board, and flush after each \
                     line that it prints ({option} allows longer)"
                );
                self.boards = None;
                (FaultKind::TimeLimit, deed)
            }
        };
        Ok(Reply::Fault(Fault { kind, deed }))
    }
}

impl Drop for RunningBot<'_> {
    fn drop(&mut self) {
        self.finish();
    }
}
