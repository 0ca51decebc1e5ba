//! Runs a compiler, and tells a fault in the source from any other failure.
//!
//! A [`CompileError`] is the fault of the solution. Any other error is not: a compiler is missing,
//! a file cannot be read, or the disk is full.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result, bail, ensure};

use super::{COPY, go};
use crate::runner::folder;
use crate::runner::launcher::{Ending, Job, Launcher, Memory, Run, Variables, indented};
use crate::runner::process::describe;
use crate::text::quote_path;
use crate::text::search::contains;

const TIME_LIMIT: Duration = Duration::from_secs(300);
const FOLDER_MEGABYTES: u64 = 2048;
const LINES_SHOWN: usize = 30;
/// How Unix and Windows say that a disk is full.
const FULL_DISK: [&str; 3] =
    ["No space left on device", "quota exceeded", "not enough space on the disk"];
/// A disk counts as full unless this many bytes fit. A smaller test could pass, since a compiler
/// that fails removes its files.
const ROOM_TO_BUILD: usize = 64 << 20;
/// A line with one of these says why a build failed. GCC's linker gives its reason without the word
/// "error", and the error below that says only that linking failed.
const SIGNS_OF_AN_ERROR: [&str; 4] =
    ["error", "undefined reference", "multiple definition", "cannot find"];
const INT64_HINT: &str =
    "only compilers for Windows know `__int64`: write `long long`, and `%lld` for `%I64d`";

/// The compiler refused the source.
#[derive(Debug)]
pub struct CompileError {
    file: PathBuf,
    pub(super) messages: Vec<u8>,
    /// A sentence on what confinement refused the compiler, if anything.
    pub refusal: Option<String>,
    /// Whether the compiler found fault with the source, and not with an option or a library.
    pub(super) blames_source: bool,
    /// Whether the build went past a limit. No other version of the language is tried then.
    pub(super) was_stopped: bool,
}

impl CompileError {
    pub(super) fn new(file: &Path, run: Run) -> Self {
        let stopped = match run.ending {
            Ending::TimedOut => format!("error: the build still ran after {TIME_LIMIT:?}\n"),
            Ending::Flooded(excess) => format!("error: the build {excess}\n"),
            _ => String::new(),
        };
        let messages = [stopped.as_bytes(), &run.stderr, &run.stdout].concat();
        Self {
            file: file.to_owned(),
            refusal: run.refusal,
            blames_source: contains(&messages, COPY),
            messages,
            was_stopped: !stopped.is_empty(),
        }
    }

    /// The line of the compiler's messages that best says why it failed, and a hint if there is one.
    pub fn gist(&self) -> String {
        let lines = self.first_lines();
        let error = lines
            .lines()
            .find(|line| SIGNS_OF_AN_ERROR.iter().any(|sign| line.to_lowercase().contains(sign)));
        let error = error.unwrap_or("it does not compile").trim();
        if self.says("__int64'") { format!("{error} ({INT64_HINT})") } else { error.to_owned() }
    }

    /// Whether `text` is anywhere in the compiler's messages.
    pub fn says(&self, text: &str) -> bool {
        contains(&self.messages, text)
    }

    fn first_lines(&self) -> String {
        indented(self.messages.trim_ascii_end().split(|&byte| byte == b'\n').take(LINES_SHOWN))
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} does not compile:{}", quote_path(&self.file), self.first_lines())?;
        if self.says("__int64'") { write!(f, "\nhint: {INT64_HINT}") } else { Ok(()) }
    }
}

impl std::error::Error for CompileError {}

impl Launcher {
    /// Runs a build command, such as `make`, on the project of `file`, which lies in `folder`.
    pub fn build_in(
        &self,
        folder: &Path,
        words: &[OsString],
        mut variables: Variables,
        file: &Path,
    ) -> Result<()> {
        if words[0] == "go" {
            variables.extend(go::variables(self, folder)?);
        }
        let run = self.compile(folder, words, variables, Some(&[]));
        // The build is the student's code, and the judge goes on to read the files in `folder`.
        folder::remove_links(folder);
        let run = run?.with_context(|| format!("cannot find {}", quote_path(&words[0])))?;
        ensure!(run.has_succeeded(), CompileError::new(file, run));
        Ok(())
    }

    /// Runs a compiler in `folder`. Returns `None` if there is no such compiler. `readable` is as
    /// in [`Job`].
    pub(super) fn compile(
        &self,
        folder: &Path,
        words: &[OsString],
        variables: Variables,
        readable: Option<&[PathBuf]>,
    ) -> Result<Option<Run>> {
        let mut command = self.command(words, folder);
        command.envs(variables);
        let job = Job {
            input: b"",
            writable: &[folder],
            readable,
            time: TIME_LIMIT,
            memory: Memory::Apart,
            stack_bytes: None,
            folder_megabytes: FOLDER_MEGABYTES,
            aborts: false,
            is_enough: &|| false,
        };
        let compiler = quote_path(&words[0]);
        let run = match self.run(command, &job) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            run => run.with_context(|| format!("cannot start {compiler}"))?,
        };
        match run.ending {
            Ending::OutOfMemory(_) => bail!("the build needs over half of the memory"),
            Ending::Exited(status) => match status.code() {
                Some(0) => return Ok(Some(run)),
                // A shell gives 127 when a wrapper, such as a version manager's, finds no compiler.
                Some(127) => return Ok(None),
                Some(1..) => {}
                // A crash has no exit code on Unix, and a negative one on Windows.
                _ => bail!("{compiler} ended with {}", describe(status)),
            },
            _ => {}
        }
        // A compiler quotes the source, which may hold any words, so the disk must confirm them.
        if FULL_DISK.iter().any(|it| contains(&run.stderr, it) || contains(&run.stdout, it)) {
            let has_room = folder::check_room(folder, ROOM_TO_BUILD).is_ok();
            ensure!(has_room, "cannot build in the scratch folder: the disk is full");
        }
        Ok(Some(run))
    }
}
