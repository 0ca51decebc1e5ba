//! The one way to run a compiler or a solution: confined, within limits, and leaving nothing
//! behind.
//!
//! A run has two clocks, and neither depends on the machine's load. One is its CPU time. The other
//! goes only while none of its threads has or wants a core, and stops a program that sleeps or
//! blocks.
//!
//! The three standard streams are files, as on the judges. So a program that does not read cannot
//! block the judge, and one that exits at once loses none of its output.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use anyhow::{Context, Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;

use super::build::Tools;
use super::confine::{self, Confinement, Supervisor, can_confine};
use super::folder::{self, Scratch};
use super::process::{ProcessTrees, Tree, Usage, Watchdog, machine_memory, set_limits};
use crate::formats::Rules;
use crate::system::signals;
use crate::system::threads::lock;
use crate::text::escape;
use crate::text::search::replaced;

/// Sixty times the largest answer within the contest's limits.
const MAX_OUTPUT_MB: u64 = 64;
const MAX_PROCESSES: usize = 500;
/// How long a sanitizer may take to print where an aborted program was.
const TIME_TO_ABORT: Duration = Duration::from_secs(10);
/// Adding up a folder takes longer than the other checks, so it is done only this often.
const FOLDER_CHECK: Duration = Duration::from_millis(100);
/// At most this much of the time between two samples counts as the program's sleep. Any more means
/// that the judge itself was stopped, or waited for a core.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// A program and its arguments. No shell sees them.
pub type Words = Vec<OsString>;
/// Names and values for a program's environment.
pub type Variables = Vec<(&'static str, OsString)>;

/// What the user says about running a solution.
#[derive(Clone, clap::Args)]
pub struct RunOptions {
    /// Stop a run that uses more memory. Without this, a run may finish, and is then held to the
    /// judge's limit for the language, if one is known
    #[arg(long, value_name = "MEGABYTES", value_parser = value_parser!(u32).range(1..))]
    pub memory_limit: Option<u32>,
    /// The program reads this file, not stdin [default: found by running a source file]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub input_file: Option<String>,
    /// The program writes its answers to this file [default: found by running a source file]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub output_file: Option<String>,
    /// Let programs and compilers use your files, your environment and the network
    #[arg(long)]
    pub unconfined: bool,
}

/// Starts programs for all threads. Its processes and its scratch folder go when the judge ends, in
/// whatever way.
pub struct Launcher {
    pub options: RunOptions,
    /// The rules of the judge that the programs are written for.
    pub rules: &'static Rules,
    /// `None` if programs are not confined.
    pub(super) confinement: Option<Confinement>,
    pub(super) tools: Tools,
    scratch: Scratch,
    watchdog: Watchdog,
    trees: Arc<Mutex<ProcessTrees>>,
    memory: SharedMemory,
    notes: Mutex<HashSet<String>>,
}

/// What one run gets, and what it may use.
pub(super) struct Job<'a> {
    pub input: &'a [u8],
    /// The run's scratch folder, and then any files outside it that the run may write to.
    pub writable: &'a [&'a Path],
    /// What the run may read beyond what every program may. `None` is for the judge's own code,
    /// which is not confined.
    pub readable: Option<&'a [PathBuf]>,
    pub time: Duration,
    pub memory: Memory,
    pub stack_bytes: Option<u64>,
    pub folder_megabytes: u64,
    /// Whether a run that is out of time is aborted before it is killed: see [`Tree::abort`].
    pub aborts: bool,
    /// The run is stopped, as if it were out of time, once this function returns true.
    pub is_enough: &'a dyn Fn() -> bool,
}

/// How much memory a run may use.
#[derive(Clone, Copy)]
pub enum Memory {
    /// This many bytes.
    Limit(u64),
    /// All such runs together may use half of the machine's memory.
    Shared,
    /// The run may use half of the machine's memory, and does not count toward the shared half.
    /// This is for compilers and sanitized runs, which must not cause a solution to be stopped.
    Apart,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded(Excess),
    /// The program passed this [`Memory`] bound.
    OutOfMemory(Memory),
}

/// What a program made too much of. Its text follows "the program".
#[derive(Clone, Copy)]
pub enum Excess {
    Output,
    /// The files in its scratch folder passed this many megabytes.
    Files(u64),
    Processes,
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Output => write!(f, "wrote over {MAX_OUTPUT_MB} MB"),
            Self::Files(cap) => write!(f, "filled its scratch folder with over {cap} MB"),
            Self::Processes => write!(f, "started over {MAX_PROCESSES} processes"),
        }
    }
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The CPU time, or the time asleep if that is longer. This is what the time limit applies to.
    pub time: Duration,
    pub usage: Usage,
    /// A sentence on what confinement refused. It may explain the failure of this run.
    pub refusal: Option<String>,
}

impl Run {
    pub fn has_succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// Whether the program spent longer asleep or blocked than computing.
    pub fn was_asleep(&self) -> bool {
        self.time > self.usage.cpu_time
    }
}

impl Launcher {
    /// With `secrets`, the programs are students' submissions, which must read neither those paths
    /// nor anything else of the user's. Without, they are the user's own, and may read any file.
    pub fn new(
        options: &RunOptions,
        rules: &'static Rules,
        secrets: Option<Vec<PathBuf>>,
    ) -> Result<Self> {
        ensure!(
            options.unconfined || secrets.is_none() || can_confine(),
            "this system cannot keep a submission from reading and changing your files, which needs \
             Linux 6.2 with Landlock and seccomp; `--unconfined` runs submissions with all your rights"
        );
        let scratch = Scratch::new(&std::env::temp_dir(), "super2048-")?;
        let root = scratch.to_owned();
        // The watchdog starts before the judge adopts orphans, so that it is not taken for one.
        let watchdog =
            Watchdog::start(|| folder::remove(&root)).context("cannot start a process")?;
        let trees = ProcessTrees::shared(move || folder::remove(&root))?;
        let tools = Tools::new(&scratch)?;
        let confines = cfg!(target_os = "linux") && !options.unconfined;
        Ok(Self {
            options: options.clone(),
            rules,
            confinement: confines.then(|| {
                Confinement::new(secrets, &[tools.cache.clone(), tools.python_modules.clone()])
            }),
            tools,
            scratch,
            watchdog,
            trees,
            memory: SharedMemory::new(machine_memory().unwrap_or(u64::MAX) / 2),
            notes: Mutex::default(),
        })
    }

    /// Makes an empty folder in the scratch folder.
    pub fn new_folder(&self) -> Result<Scratch> {
        Scratch::new(&self.scratch, "").inspect_err(|_| signals::wait_if_ending())
    }

    /// Returns a `note` about the machine only the first time, since it holds for every program.
    pub fn once(&self, note: String) -> Option<String> {
        lock(&self.notes).insert(note.clone()).then_some(note)
    }

    /// A command that runs in `folder`, and keeps its temporary files there.
    pub(super) fn command(&self, words: &[OsString], folder: &Path) -> Command {
        let mut command = Command::new(&words[0]);
        if self.confinement.is_some() {
            confine::trim_environment(&mut command, folder);
        }
        command.args(&words[1..]).current_dir(folder);
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)));
        command
    }

    pub(super) fn run(&self, mut command: Command, job: &Job) -> io::Result<Run> {
        let mut supervisor = Supervisor::default();
        // Windows could not remove the scratch folder on Ctrl-C if the streams were open in it.
        let mut folder_of_streams = std::env::temp_dir();
        let confinement = self.confinement.as_ref().zip(job.readable);
        if let Some((confinement, own)) = confinement {
            let readable = confinement.readable_by(&command, own);
            supervisor.confine(&mut command, job.writable, &readable)?;
            // A confined program can open `/dev/stdout` only if that file is in its own folder.
            folder_of_streams = job.writable[0].to_owned();
        }
        let mut stdin = tempfile::tempfile_in(&folder_of_streams)?;
        let stdout = tempfile::tempfile_in(&folder_of_streams)?;
        let stderr = tempfile::tempfile_in(&folder_of_streams)?;
        stdin.write_all(job.input)?;
        stdin.rewind()?;
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        set_limits(&mut command, job.stack_bytes, job.folder_bytes() + 1);

        let mut tree = lock(&self.trees).start(&mut command)?;
        let leader = tree.child.id();
        self.watchdog.toggle(leader);
        supervisor.attach(leader);
        let mut watch = Watch {
            job,
            leader,
            memory: &self.memory,
            supervisor,
            outputs: [&stdout, &stderr],
            usage: Usage::default(),
            asleep: Duration::ZERO,
        };
        let stopped = watch.follow(&mut tree, job.time);
        if job.aborts && matches!(stopped, Ok(Some(Ending::TimedOut))) {
            tree.abort();
            let _ = watch.follow(&mut tree, job.time + TIME_TO_ABORT);
        }
        let ended = lock(&self.trees).end(tree);
        self.watchdog.toggle(leader);
        let (status, usage) = ended.inspect_err(|_| self.memory.release(leader))?;

        // A quick program can pass a limit and end between two samples, so all is checked again.
        watch.usage = watch.usage.worst(usage);
        let passed = watch.passed_limit(job.time).or(job.full_folder(0));
        self.memory.release(leader);
        let stderr = contents(&stderr)?;
        Ok(Run {
            ending: stopped?.or(passed).unwrap_or(Ending::Exited(status)),
            time: watch.usage.cpu_time.max(watch.asleep),
            usage: watch.usage,
            refusal: confinement
                .and(confine::explain_refusal(watch.supervisor.refused(status), &stderr)),
            stdout: contents(&stdout)?,
            stderr,
        })
    }
}

impl Job<'_> {
    /// The cap on the scratch folder. The input, which may be there twice, does not count.
    fn folder_bytes(&self) -> u64 {
        (self.folder_megabytes << 20) + 2 * self.input.len() as u64
    }

    fn full_folder(&self, bytes_in_removed_files: u64) -> Option<Ending> {
        let bytes = folder::size(self.writable[0]).saturating_add(bytes_in_removed_files);
        (bytes > self.folder_bytes())
            .then_some(Ending::Flooded(Excess::Files(self.folder_megabytes)))
    }
}

/// The judge's account of one run.
struct Watch<'a> {
    job: &'a Job<'a>,
    /// The id of the run's first process.
    leader: u32,
    memory: &'a SharedMemory,
    supervisor: Supervisor,
    /// The program's stdout and stderr.
    outputs: [&'a File; 2],
    usage: Usage,
    asleep: Duration,
}

impl Watch<'_> {
    /// Samples the `tree` until it must be stopped, or until it ends, and then returns `None`.
    fn follow(&mut self, tree: &mut Tree, time: Duration) -> io::Result<Option<Ending>> {
        let start = Instant::now();
        let (mut sampled, mut folder_checked, mut last_total) = (start, start, 0);
        loop {
            // The pause grows, so that a quick program is measured, and a slow one is sampled
            // seldom.
            let pause = start.elapsed() / 4;
            self.supervisor
                .attend(pause.clamp(Duration::from_millis(1), Duration::from_millis(20)));
            if tree.has_ended()? {
                return Ok(None);
            }
            let sample = tree.sample();
            let gap = mem::replace(&mut sampled, Instant::now()).elapsed().min(LONGEST_GAP);
            let computed = sample.cpu_time.saturating_sub(self.usage.cpu_time);
            if !sample.is_running && !self.supervisor.is_awaited() {
                self.asleep += gap.saturating_sub(computed);
            }
            // A shared page can be counted twice while processes start or end. So a total counts
            // only if two samples in a row reach it.
            let bytes = sample.total_bytes.min(last_total).max(sample.largest_bytes);
            last_total = sample.total_bytes;
            self.usage = self.usage.worst(Usage { cpu_time: sample.cpu_time, bytes });

            let mut ending = self.passed_limit(time);
            if sample.processes.len() > MAX_PROCESSES {
                ending = Some(Ending::Flooded(Excess::Processes));
            } else if (self.job.is_enough)() {
                ending = Some(Ending::TimedOut);
            } else if folder_checked.elapsed() > FOLDER_CHECK {
                ending = ending.or(self.job.full_folder(sample.bytes_in_removed_files()));
                folder_checked = Instant::now();
            }
            if ending.is_some() {
                return Ok(ending);
            }
        }
    }

    fn passed_limit(&self, time: Duration) -> Option<Ending> {
        let bytes = self.usage.bytes;
        let is_out_of_memory = match self.job.memory {
            Memory::Limit(limit) => bytes > limit,
            Memory::Shared => self.memory.must_stop(self.leader, bytes),
            Memory::Apart => bytes > self.memory.bytes,
        };
        let mut outputs = self.outputs.into_iter().flat_map(File::metadata);
        if outputs.any(|output| output.len() > MAX_OUTPUT_MB << 20) {
            Some(Ending::Flooded(Excess::Output))
        } else if is_out_of_memory {
            Some(Ending::OutOfMemory(self.job.memory))
        } else if self.usage.cpu_time.max(self.asleep) > time {
            Some(Ending::TimedOut)
        } else {
            None
        }
    }
}

fn contents(mut output: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(MAX_OUTPUT_MB << 20).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A number of bytes that the runs share, so that together they cannot use up the machine's memory.
struct SharedMemory {
    bytes: u64,
    /// The bytes of each run that is going on, by its process id.
    runs: Mutex<HashMap<u32, u64>>,
}

impl SharedMemory {
    fn new(bytes: u64) -> Self {
        Self { bytes, runs: Mutex::default() }
    }

    /// Records that `run` has used `bytes`, and tells whether that run must stop. When the runs
    /// together pass the cap, only the largest stops, so a modest run never pays for a greedy one.
    fn must_stop(&self, run: u32, bytes: u64) -> bool {
        let mut runs = lock(&self.runs);
        runs.insert(run, bytes);
        runs.values().sum::<u64>() > self.bytes && runs.values().all(|&other| other <= bytes)
    }

    /// Gives back the share of a `run` that has ended.
    fn release(&self, run: u32) {
        lock(&self.runs).remove(&run);
    }
}

/// Lines that a program printed, each escaped, cut short and indented on a new line.
pub fn indented<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    const LONGEST: usize = 300;
    let mut text = String::new();
    for line in lines {
        text += "\n  ";
        text += &escape(&replaced(line[..line.len().min(LONGEST)].trim_ascii_end(), "\t", "    "));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_becomes_spaces_but_a_windows_path_stays() {
        assert_eq!(indented([&b"\tC:\\temp"[..]].into_iter()), "\n      C:\\temp");
    }

    #[test]
    fn only_the_largest_run_stops_when_the_shared_memory_is_used_up() {
        let memory = SharedMemory::new(100);
        assert!(!memory.must_stop(1, 70) && !memory.must_stop(2, 30));
        assert!(!memory.must_stop(2, 40));
        assert!(memory.must_stop(1, 70));
        memory.release(1);
        assert!(!memory.must_stop(2, 100));
        assert!(memory.must_stop(2, 101));
    }
}
