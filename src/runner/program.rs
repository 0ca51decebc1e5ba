//! A solution that is ready to run: it has been built if it is source, and each run gives it the
//! input on stdin and in any files that it reads. Several threads may run one program at once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::build::{Build, Objection, QUICK_START, sanitize};
use super::command::{self, Kind, is_executable};
use super::confine::{self, Confinement, can_confine};
use super::folder::{self, CANNOT_WRITE, RunFolder};
use super::launcher::{Ending, Job, Launcher, Memory, Run, Words};
use super::redirect::{FileName, Places, Wiring};
use crate::formats::{EXTENSIONS, Language, Rules};
use crate::system::threads::lock;
use crate::text::quote_path;

/// The cap on a run's scratch folder.
const FOLDER_MEGABYTES: u64 = 256;
/// A run that takes longer than this gains nothing from a [`QUICK_START`].
const QUICK_RUN: Duration = Duration::from_secs(1);

/// Why a program is run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose<'a> {
    Answers,
    /// To learn a file name. The run is stopped as soon as the program names a further file, or
    /// spells a known one in a new way.
    NextName,
    /// To run the sanitized build at this path, in place of the program's own executable.
    Sanitizing(&'a OsString),
}

pub struct Program<'a> {
    pub(super) launcher: &'a Launcher,
    pub rules: &'static Rules,
    /// The language whose limits apply. A compiled program counts as C, and any other command has
    /// none.
    pub language: Option<Language>,
    words: Words,
    /// What the program may read beyond what every program may.
    readable: Vec<PathBuf>,
    /// `None` for a command, which runs as it was typed.
    pub(super) build: Option<Build<'a>>,
    pub(super) wiring: Wiring,
    /// For a program with no shim, the files that `--input-file` and `--output-file` name.
    named: Vec<PathBuf>,
    /// The scratch folders that no run is using.
    spare_folders: Mutex<Vec<RunFolder>>,
    /// If the user gave an executable script such as `./b.py`, this program is a copy with a shim,
    /// and this field holds the original. The original replaces a copy that turns out to use no
    /// input or output file.
    pub(super) script: Option<Box<Self>>,
}

impl<'a> Program<'a> {
    /// `words` is a source file or a program, and then its arguments. A submission may read only
    /// its `own` files and folders.
    pub fn prepare(launcher: &'a Launcher, words: &[OsString], own: &[PathBuf]) -> Result<Self> {
        let (path, mut words) = (PathBuf::from(&words[0]), words.to_vec());
        let mut language = None;
        match Kind::of(&path) {
            Kind::Source => return Self::from_sources(launcher, &[path], &words[1..], own),
            Kind::Script => {
                let script = Self::new(launcher, words.clone(), Language::of(&path), own, None);
                let Ok(copy) = Self::from_sources(launcher, &[path], &words[1..], own) else {
                    return script;
                };
                return Ok(Self { script: script.ok().map(Box::new), ..copy });
            }
            Kind::OtherScript => words[0] = Path::new(".").join(path).into(),
            Kind::Command => {
                command::check_format(&path)?;
                language = command::is_compiled(&words).then_some(Language::C);
            }
        }
        Self::new(launcher, words, language, own, None)
    }

    /// Builds a copy of the source files at `paths`. The first is the main file, and the others
    /// are its headers, classes and modules.
    pub fn from_sources(
        launcher: &'a Launcher,
        paths: &[PathBuf],
        arguments: &[OsString],
        own: &[PathBuf],
    ) -> Result<Self> {
        let build = Build::new(launcher, paths, own)?;
        let (words, readable) = ([&build.run, arguments].concat(), build.readable.clone());
        Self::new(launcher, words, Some(build.language), &readable, Some(build))
    }

    fn new(
        launcher: &'a Launcher,
        words: Words,
        language: Option<Language>,
        readable: &[PathBuf],
        build: Option<Build<'a>>,
    ) -> Result<Self> {
        let mut program = Self {
            launcher,
            rules: launcher.rules,
            language,
            words,
            readable: readable.to_vec(),
            build,
            wiring: Wiring::default(),
            named: Vec::new(),
            spare_folders: Mutex::default(),
            script: None,
        };
        if let Some(name) = &launcher.options.input_file {
            program.wiring.inputs = vec![program.name_file(name)?];
            program.wiring.given = program.wiring.inputs.clone();
        }
        if let Some(name) = &launcher.options.output_file {
            program.wiring.output = Some(program.name_file(name)?);
        }
        Ok(program)
    }

    fn name_file(&mut self, name: &str) -> Result<FileName> {
        if let Some(places) = self.places() {
            return Ok(places.learn(name.as_bytes()));
        }
        self.named.push(command::own_file(name)?);
        Ok(FileName::plain(name))
    }

    /// `None` unless the program has a shim.
    pub(super) fn places(&self) -> Option<&Places> {
        self.build.as_ref()?.places.as_ref()
    }

    /// Whether this is a command that runs in the user's own folder, as it does from a shell.
    fn runs_in_place(&self) -> bool {
        self.build.is_none() && self.named.is_empty() && self.launcher.confinement.is_none()
    }

    /// Whether this is a command whose scratch folder has links to all that is in the user's folder.
    fn has_links(&self) -> bool {
        let confinement = self.launcher.confinement.as_ref();
        let is_submission = confinement.is_some_and(Confinement::is_for_submissions);
        cfg!(unix) && self.build.is_none() && !self.runs_in_place() && !is_submission
    }

    /// Runs the program. The run's `stdout` holds the answers, wherever they were written.
    pub fn run(&self, input: &[u8], time_limit: Duration) -> Result<Run> {
        // Java first tries a mode that suits short runs. Once a run is not short, that run is
        // repeated in the usual mode, and all later runs use it too.
        if let Some(build) = &self.build
            && build.starts_quickly.load(Relaxed)
        {
            let run = self.run_for(Purpose::Answers, input, time_limit.min(QUICK_RUN))?;
            if !matches!(run.ending, Ending::TimedOut) {
                return Ok(run);
            }
            build.starts_quickly.store(false, Relaxed);
        }
        self.run_for(Purpose::Answers, input, time_limit)
    }

    pub(super) fn run_for(&self, purpose: Purpose, input: &[u8], time: Duration) -> Result<Run> {
        let folder = self.take_folder()?;
        folder.lay_out(&self.wiring.given, input)?;
        let mut run = self.start(&folder, &self.wiring, input, time, purpose)?;
        // A program that could not write because the disk is full is not to blame.
        folder::check_room(folder.path.parent().unwrap_or(&folder.path), 4096)
            .context(CANNOT_WRITE)?;
        if let Some(build) = &self.build
            && purpose == Purpose::Answers
            && !run.has_succeeded()
        {
            run.stderr = build.with_own_names(&run.stderr);
        }
        // Clearing a folder spares the subfolders that `--input-file` or `--output-file` needed. A
        // program could keep an earlier test in those, so such a folder is not used again.
        if self.named.is_empty() {
            lock(&self.spare_folders).push(folder);
        }
        Ok(run)
    }

    /// Runs the program as an online judge does, with only stdin and stdout. Also tells whether the
    /// program made a file.
    pub fn run_without_files(&self, input: &[u8], time_limit: Duration) -> Result<(Run, bool)> {
        let folder = self.take_folder()?;
        folder.lay_out(&[], input)?;
        let run = self.start(&folder, &Wiring::default(), input, time_limit, Purpose::Answers)?;
        Ok((run, folder.made().count() > 0))
    }

    pub(super) fn take_folder(&self) -> Result<RunFolder> {
        if let Some(folder) = lock(&self.spare_folders).pop() {
            return Ok(folder);
        }
        let scratch = self.launcher.new_folder()?;
        let original = self.has_links().then(std::env::current_dir).transpose()?;
        command::mirror(original, &scratch, &self.named).context(CANNOT_WRITE)?;
        Ok(RunFolder::new(scratch))
    }

    /// Runs the program in a `folder` that has been laid out for the `wiring`.
    pub(super) fn start(
        &self,
        folder: &RunFolder,
        wiring: &Wiring,
        stdin: &[u8],
        time: Duration,
        purpose: Purpose,
    ) -> Result<Run> {
        let Launcher { options, confinement, tools, .. } = self.launcher;
        let mut job = Job {
            input: stdin,
            writable: &[&folder.path, &folder.log],
            readable: Some(&self.readable),
            time,
            memory: options
                .memory_limit
                .map_or(Memory::Shared, |it| Memory::Limit(u64::from(it) << 20)),
            stack_bytes: self.language.map(|_| self.rules.stack_megabytes << 20),
            folder_megabytes: FOLDER_MEGABYTES,
            aborts: false,
            // A run that names a new file is repeated in any case, and may hang without that file.
            is_enough: &|| {
                purpose == Purpose::NextName
                    && self
                        .places()
                        .is_some_and(|places| places.next_name(folder, wiring).is_some())
            },
        };
        let (mut words, mut variables) = (self.words.clone(), Vec::new());
        if let Some(build) = &self.build {
            variables = build.environment.clone();
            if build.starts_quickly.load(Relaxed) {
                words.insert(1, QUICK_START.into());
            }
        } else if !self.runs_in_place() {
            command::make_absolute(&mut words, &self.named, self.has_links())?;
            variables.extend(confinement.as_ref().map(|_| tools.python_path(&[])));
        }
        if let Purpose::Sanitizing(executable) = purpose {
            words[0] = executable.clone();
            variables.extend(sanitize::ENVIRONMENT.map(|(name, value)| (name, value.into())));
            job.memory = Memory::Apart;
            job.stack_bytes = Some(sanitize::STACK_BYTES);
            job.aborts = true;
        }
        let mut command = self.launcher.command(&words, &folder.path);
        command.args(wiring.arguments).envs(variables);
        if self.runs_in_place() {
            command.current_dir(".");
        }
        if let Some(places) = self.places() {
            places.prepare(&mut command, folder)?;
        }
        let mut run =
            self.launcher.run(command, &job).map_err(|cause| self.cannot_start(&cause))?;
        if let (Some(file), Ending::Exited(_)) = (&wiring.output, run.ending) {
            run.stdout = wiring.answers_in(folder, file).unwrap_or_default();
        }
        Ok(run)
    }

    fn cannot_start(&self, cause: &std::io::Error) -> anyhow::Error {
        let path = Path::new(&self.words[0]);
        let message = command::cannot_start(path, cause);
        if path.is_file() && !is_executable(path) {
            return anyhow!("{message}, or name a source file ({EXTENSIONS})");
        }
        match confine::explain_refusal(None, message.as_bytes()) {
            Some(refusal) if self.launcher.confinement.is_some() => anyhow!("{message}; {refusal}"),
            _ => anyhow!(message),
        }
    }

    /// The file to name if the program uses any: its input, its output, or else the first it named.
    pub fn main_file(&self) -> Option<String> {
        let Wiring { inputs, output, known, .. } = &self.wiring;
        inputs.iter().chain(output).chain(known).next().map(|file| quote_path(&file.shown))
    }

    /// Whether a file is known for both the input and the output.
    pub fn has_files(&self) -> bool {
        !self.wiring.inputs.is_empty() && self.wiring.output.is_some()
    }

    /// Whether the judge built the program.
    pub fn is_source(&self) -> bool {
        self.build.is_some()
    }

    /// Why the real judge would refuse the source without running it.
    pub fn objections(&self) -> Vec<Objection> {
        self.build.iter().flat_map(|build| build.objections.clone()).collect()
    }

    /// What the user should know of how the program runs: which files stand for its input and
    /// output, and which protection it lacks.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.launcher.options.unconfined && !can_confine() {
            let note = "this system cannot keep a solution from writing outside its scratch folder";
            notes.extend(self.launcher.once(note.into()));
        }
        if self.build.as_ref().is_some_and(|build| build.has_lost_its_shim) {
            notes
                .push("its file names could not be redirected, so it uses them as they are".into());
        }
        notes.extend(self.wiring.describe());
        notes
    }
}
