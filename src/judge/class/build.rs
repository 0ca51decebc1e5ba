//! Lists what may be a student's solution, and makes each such candidate a program that can run.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};

use super::items::{Copies, Item};
use super::names::{ending, family, is_scaffolding, is_source};
use super::programs::Sources;
use super::projects::Tool;
use super::roster::Student;
use crate::formats::Language;
use crate::runner::{CompileError, Kind, Launcher, Program, unlock};
use crate::text::escape;
use crate::text::search::is_among;

/// Sorting sources into programs compares each with each, so their number is limited.
const MAX_SOURCES: usize = 2000;
/// How a compiled program starts on Linux, on Windows and on macOS.
const EXECUTABLE_MARKS: [&[u8]; 3] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe"];

/// Why a student's work gets no verdict. The student may read these reasons, and no others.
#[derive(Debug)]
pub enum NotJudged {
    /// The judge cannot build a source file with this ending.
    UnknownLanguage(String),
    Because(String),
}

impl fmt::Display for NotJudged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownLanguage(ending) => write!(f, "the judge cannot build `.{ending}` files"),
            Self::Because(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for NotJudged {}

/// The teacher's command for the files with one ending, written as `.swift=swift {}`.
#[derive(Clone)]
pub struct RunCommand {
    /// In lower case and without its dot.
    ending: String,
    words: Vec<String>,
}

impl FromStr for RunCommand {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected an ending and a command, as in '.swift=swift {}'";
        let (ending, command) = text.split_once('=').ok_or(FORM)?;
        let ending = ending.trim().trim_start_matches('*').trim_start_matches('.').to_lowercase();
        let mut words = shlex::split(command).ok_or("a quotation mark is not closed")?;
        if ending.is_empty() || ending.contains(['.', ' ', '/']) || words.is_empty() {
            return Err(FORM);
        }
        if !command.contains("{}") {
            words.push("{}".to_owned());
        }
        Ok(Self { ending, words })
    }
}

/// `word` with `path` in place of each `{}`. The path must be absolute, so that no student's name
/// can pass for an option.
pub fn with_path(word: &str, path: &Path) -> OsString {
    let pieces: Vec<OsString> = word.split("{}").map(OsString::from).collect();
    pieces.join(path.as_os_str())
}

/// A file that may be the start of the student's solution.
pub struct Candidate {
    /// Its path in the student's folder.
    pub name: PathBuf,
    /// An unlikely candidate is tried only if no likely one passes.
    pub is_likely: bool,
    way: Way,
}

/// How a candidate becomes a program.
enum Way {
    Project(&'static Tool),
    Source,
    Command(Vec<OsString>),
}

/// One student's work, copied to where it is built.
pub struct Work<'a> {
    launcher: &'a Launcher,
    pub copies: Copies,
    sources: Sources,
}

impl<'a> Work<'a> {
    pub fn new(launcher: &'a Launcher, student: &Student) -> Result<Self> {
        let copies = Copies::new(launcher.new_folder()?, &student.items);
        let mut files = Vec::new();
        for name in copies.files.keys().filter(|it| is_source(it) || Tool::of(it).is_some()) {
            let mut file = Item::on_disk(&copies.folder.join(name));
            file.name = name.clone();
            files.push(file);
        }
        ensure!(
            files.len() <= MAX_SOURCES,
            NotJudged::Because(format!("over {MAX_SOURCES} source files were handed in"))
        );
        Ok(Self { launcher, copies, sources: Sources::read(&files) })
    }

    /// The likely candidates come first, and among those the projects. `is_named` tells whether the
    /// teacher named the student's file.
    pub fn candidates(&self, commands: &[RunCommand], is_named: bool) -> Vec<Candidate> {
        // A compiled program counts only if the teacher named it. One that lies among a student's
        // files may be older than their source, or be somebody else's.
        let may_be_compiled = is_named && self.copies.files.len() == 1;
        let (mut candidates, mut in_projects) = (Vec::new(), HashSet::new());
        let mut starts = self.sources.starts();
        for name in self.copies.files.keys().filter(|name| !is_source(name)) {
            let is_likely = !is_scaffolding(name);
            let Some(tool) = Tool::of(name) else {
                starts.push((name.clone(), is_likely));
                continue;
            };
            let parts = self.sources_of(tool, name);
            let is_likely = is_likely && !parts.is_empty();
            if is_likely {
                in_projects.extend(parts);
            }
            candidates.push(Candidate { name: name.clone(), is_likely, way: Way::Project(tool) });
        }
        for (name, is_likely) in starts {
            if let Some(way) = self.way_to_run(&name, commands, may_be_compiled) {
                let is_likely = is_likely && !in_projects.contains(&name);
                candidates.push(Candidate { name, is_likely, way });
            }
        }
        candidates.sort_by_key(|candidate| !candidate.is_likely);
        candidates
    }

    /// `None` if the file is neither source code nor a program.
    fn way_to_run(
        &self,
        name: &Path,
        commands: &[RunCommand],
        may_be_compiled: bool,
    ) -> Option<Way> {
        let path = self.copies.folder.join(name);
        if let Some(command) = commands.iter().rfind(|command| command.ending == ending(name)) {
            return Some(Way::Command(
                command.words.iter().map(|it| with_path(it, &path)).collect(),
            ));
        }
        // A file `a.py` that the teacher named is run as a script if it starts with `#!/bin/sh`.
        let is_misnamed =
            may_be_compiled && Kind::of(&self.copies.files[name]) == Kind::OtherScript;
        if Language::of(name).is_some() && !is_misnamed {
            return Some(Way::Source);
        }
        let start = Item::on_disk(&path).start(4);
        let is_compiled = EXECUTABLE_MARKS.iter().any(|mark| start.starts_with(mark))
            || cfg!(windows) && is_among(&ending(name), "bat cmd");
        if start.starts_with(b"#!") || may_be_compiled && is_compiled {
            // Exports lose a file's mode, so the first line alone makes it a script.
            unlock(&path);
            return Some(Way::Command(vec![path.into()]));
        }
        is_source(name).then_some(Way::Source)
    }

    /// The source files that the project of this `file` probably builds.
    fn sources_of(&self, tool: &Tool, file: &Path) -> BTreeSet<&PathBuf> {
        let home = file.parent().unwrap_or(file);
        let names = self.copies.files.keys().filter(|name| name.starts_with(home));
        names.filter(|name| family(name) == Some(tool.family)).collect()
    }

    /// Returns the programs that `candidate` makes, which for a project may be several or none. The
    /// student's source files that go into them are added to `used`. Among the errors, only a
    /// [`CompileError`] is the student's fault.
    pub fn build(
        &'a self,
        Candidate { name, way, .. }: &Candidate,
        used: &mut BTreeSet<&'a PathBuf>,
    ) -> Vec<Result<Program<'a>>> {
        match way {
            Way::Command(words) => vec![self.prepare(words)],
            Way::Source => vec![self.build_source(name, used)],
            Way::Project(tool) => {
                used.extend(self.sources_of(tool, name));
                match tool.build(self.launcher, &self.copies.folder, name) {
                    Ok(made) => made.into_iter().map(|path| self.prepare(&[path.into()])).collect(),
                    Err(error) => vec![Err(error)],
                }
            }
        }
    }

    fn prepare(&self, words: &[OsString]) -> Result<Program<'a>> {
        Program::prepare(self.launcher, words, &[self.copies.folder.to_owned()])
    }

    fn build_source(
        &'a self,
        name: &Path,
        used: &mut BTreeSet<&'a PathBuf>,
    ) -> Result<Program<'a>> {
        ensure!(
            Language::of(name).is_some(),
            NotJudged::UnknownLanguage(escape(ending(name).as_bytes()))
        );
        let (folder, mut tried) = (&self.copies.folder, Vec::new());
        for parts in self.sources.attempts(name) {
            let mut paths = vec![folder.join(name)];
            paths.extend(parts.iter().map(|part| folder.join(part)));
            let program =
                Program::from_sources(self.launcher, &paths, &[], &[folder.to_path_buf()]);
            let compiles = !program.as_ref().is_err_and(|error| error.is::<CompileError>());
            tried.push((compiles, parts, program));
            if compiles {
                break;
            }
        }
        // If none compiles, the errors are those of the largest set of parts, which lacks nothing.
        let best = tried.into_iter().max_by_key(|(compiles, parts, _)| (*compiles, parts.len()));
        let (_, parts, program) = best.expect("there are attempts");
        used.extend(parts);
        program
    }
}
