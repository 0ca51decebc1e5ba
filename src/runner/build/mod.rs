//! Builds a solution in a scratch folder. Each language's own steps are in a file beside this one.
//!
//! The compiler gets a copy of the user's source, with no byte order mark and with an ASCII name
//! that any compiler can open, such as `super2048_1.cpp`. Headers of C and C++ are not copied, and
//! are read from the user's folders.

mod compiler;
mod go;
mod jvm;
mod native;
pub mod sanitize;
mod scripts;
mod tools;

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, anyhow, ensure};
use memchr::memmem;

pub use compiler::CompileError;
pub use jvm::QUICK_START;
pub use tools::Tools;

use super::folder::{self, Scratch};
use super::launcher::{Launcher, Run, Variables, Words};
use super::redirect::{Places, rewrite};
use crate::formats::Language;
use crate::system::whole_file::read_at_most;
use crate::text::search::replaced;
use crate::text::{decode, quote_path, refuse_nul};

/// The name of a compiled program in its build folder.
const EXECUTABLE: &str = if cfg!(windows) { "solution.exe" } else { "solution" };
/// How the name of each copy starts.
const COPY: &str = "super2048_";
const MAX_SOURCE_MIB: u64 = 16;

/// A reason for which the real judge refuses a source that builds here.
#[derive(Clone)]
pub struct Objection {
    /// Programs read these names, so they never change.
    pub name: &'static str,
    pub text: String,
}

struct SourceFile {
    /// As the user gave it.
    path: PathBuf,
    text: Vec<u8>,
}

impl SourceFile {
    fn read(path: &PathBuf) -> Result<Self> {
        ensure!(path.exists(), "there is no file {}; check the path", quote_path(path));
        Ok(Self { path: path.clone(), text: decode(&read_at_most(path, MAX_SOURCE_MIB)?) })
    }

    /// The absolute path of the folder that holds the file.
    fn home(&self) -> PathBuf {
        let mut path = std::path::absolute(&self.path).unwrap_or_default();
        path.pop();
        path
    }
}

/// A solution that is being built, or has been. Dropping it removes its folder.
pub struct Build<'a> {
    launcher: &'a Launcher,
    pub language: Language,
    folder: Scratch,
    /// The command that runs the program, and its variables.
    pub run: Words,
    pub environment: Variables,
    /// Whether runs get the option [`QUICK_START`].
    pub starts_quickly: AtomicBool,
    /// What the compiler and the program may read beyond what every program may. The first path is
    /// the main file's.
    pub readable: Vec<PathBuf>,
    /// `None` unless a shim keeps the program's files in the scratch folder: see `redirect/`.
    pub places: Option<Places>,
    /// Whether the solution should have a shim, but could be built only without one.
    pub has_lost_its_shim: bool,
    /// Whether calls of the shim were put into the copies, which may keep them from compiling.
    is_rewritten: bool,
    pub objections: Vec<Objection>,
    /// Pairs of a name that appears in compilers' messages and stack traces, and the name that the
    /// user knows for that file or folder.
    own_names: Vec<(String, String)>,
    /// For C and C++, how to build the program again.
    recipe: Option<native::Recipe>,
}

impl<'a> Build<'a> {
    /// Builds the solution whose files are `paths`, of which the first is the main file. The
    /// compiler may also read the `own` files and folders.
    pub fn new(launcher: &'a Launcher, paths: &[PathBuf], own: &[PathBuf]) -> Result<Self> {
        let files: Vec<_> = paths.iter().map(SourceFile::read).collect::<Result<_>>()?;
        let folder = launcher.new_folder()?;
        let mut build = Self {
            launcher,
            language: Language::of(&paths[0]).context("the main file is no source file")?,
            run: vec![folder.join(EXECUTABLE).into()],
            environment: Vec::new(),
            starts_quickly: false.into(),
            readable: [paths, own, &[folder.to_owned()]].concat(),
            folder,
            places: None,
            has_lost_its_shim: false,
            is_rewritten: false,
            objections: Vec::new(),
            own_names: Vec::new(),
            recipe: None,
        };
        let mut result = build.take_steps(&files);
        // The rewriting may be the cause of a failure, and errors should quote the user's own text.
        if result.is_err() && build.is_rewritten {
            build.has_lost_its_shim = true;
            build.places = None;
            build.objections.clear();
            build.own_names.clear();
            result = build.take_steps(&files);
        }
        // A compiler's own words for UTF-16 with no byte order mark would be of no help.
        if let Err(error) = &mut result
            && let Some(CompileError { messages, .. }) = error.downcast_mut()
            && let Err(cause) = refuse_nul(&files[0].text)
        {
            *messages = format!("error: {cause}").into();
        }
        result.and(Ok(build))
    }

    fn take_steps(&mut self, files: &[SourceFile]) -> Result<()> {
        match self.language {
            Language::C | Language::Cpp => self.c(files),
            Language::Go => self.go(files),
            Language::Java => self.java(files),
            Language::JavaScript => self.javascript(files),
            Language::Kotlin => self.kotlin(files),
            Language::Python => self.python(files),
            Language::Ruby => self.ruby(files),
            Language::Rust => self.rust(files),
        }
    }

    /// Runs a compiler, and fails unless that succeeds.
    fn compile(&self, words: &[OsString], variables: Variables) -> Result<Run> {
        let run = self.launcher.compile(&self.folder, words, variables, Some(&self.readable))?;
        let run = run.ok_or_else(|| self.not_installed(&words[0]))?;
        if run.has_succeeded() {
            return Ok(run);
        }
        let mut error = CompileError::new(&self.readable[0], run);
        error.messages = self.with_own_names(&error.messages);
        Err(error.into())
    }

    fn not_installed(&self, tool: impl AsRef<Path>) -> anyhow::Error {
        anyhow!("cannot find {}: {}", quote_path(tool), self.language.advice())
    }

    /// Records that the judge has only `version` of the language, if the first of the `errors`,
    /// which came from that version, finds fault with the source.
    fn object_to_version(&mut self, version: &str, errors: &[CompileError]) {
        if let Some(error) = errors.first().filter(|error| error.blames_source) {
            let (judge, gist) = (self.launcher.rules.judge, error.gist());
            let text = format!("{judge} has {version}, under which it does not compile: {gist}");
            self.objections.push(Objection { name: "judge-compiler", text });
        }
    }

    /// Writes a file in the build folder, and returns its path.
    fn add_file(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Result<OsString> {
        let path = self.folder.join(name);
        folder::write(&path, text)?;
        Ok(path.into())
    }

    /// Adds a copy of `file` that holds `text`, and returns the copy's name.
    fn add_copy(&mut self, file: &SourceFile, text: &[u8]) -> Result<OsString> {
        let ending = match self.language {
            Language::C => ".c".to_owned(),
            Language::Cpp => ".cpp".to_owned(),
            // The compiler wants a file to be named after its public class.
            Language::Java => format!("/{}.java", jvm::Names::find(text).file_stem()),
            _ => format!(".{}", file.path.extension().unwrap_or_default().display()).to_lowercase(),
        };
        let name = format!("{COPY}{}{ending}", self.own_names.len() + 1);
        self.add_file(&name, text)?;
        self.own_names.push((name.clone(), file.path.display().to_string()));
        Ok(name.into())
    }

    /// Adds copies of the `files` in which file names go through the `shim`, which is a name and a
    /// text. Returns what to compile: the copies, and the shim if they call it.
    fn add_rewritten_copies(&mut self, files: &[SourceFile], shim: (&str, &str)) -> Result<Words> {
        let mut names = Vec::new();
        for file in files {
            let mut text = file.text.clone();
            if !self.has_lost_its_shim {
                text = rewrite::rewritten(&text, self.language);
            }
            self.is_rewritten |= text != file.text;
            names.push(self.add_copy(file, &text)?);
        }
        if self.is_rewritten && !self.has_lost_its_shim {
            self.use_shim();
            self.add_file(shim.0, shim.1)?;
            names.push(shim.0.into());
        }
        Ok(names)
    }

    fn use_shim(&mut self) {
        self.places = Some(Places::new(&self.folder));
    }

    /// Copies all files but the first. They keep their names and their places beside the main file,
    /// which loads them by those.
    fn add_modules(&self, files: &[SourceFile]) -> Result<()> {
        for file in &files[1..] {
            if let Ok(path) = std::path::absolute(&file.path)?.strip_prefix(files[0].home())
                && path.iter().all(|part| part != "..")
            {
                self.add_file(path, &file.text)?;
            }
        }
        Ok(())
    }

    /// Puts the user's own file names in place of the copies' names, in a compiler's messages or a
    /// stack trace.
    pub fn with_own_names(&self, text: &[u8]) -> Vec<u8> {
        let mut text = replaced(text, &self.folder.join("").display().to_string(), "");
        // `own_names` lists folders after files, and is walked backward here. Otherwise the
        // folders' names would also be replaced inside the user's paths that were just put in. The
        // root folder is skipped, since it would match every `/` in the text.
        for (name, own) in self.own_names.iter().rev().filter(|(name, _)| name != "/") {
            text = replaced(&text, &format!("./{name}"), name);
            text = replaced(&text, &name.replace('/', MAIN_SEPARATOR_STR), name);
            text = replaced(&text, name, own);
        }
        text
    }
}

/// Takes the first of the `attempts` that compiles, where each is with another version of the
/// language. Returns it with the errors of those before it. There must be at least one attempt.
///
/// If none compiles, the error is the one with the fewest complaints, since that version is
/// probably the author's. An error that says only that the compiler lacks a version is chosen last.
fn first_to_compile<T>(
    attempts: impl Iterator<Item = Result<T>>,
) -> Result<(T, Vec<CompileError>)> {
    let mut errors = Vec::new();
    for attempt in attempts {
        let error: CompileError = match attempt {
            Ok(built) => return Ok((built, errors)),
            Err(error) => error.downcast()?,
        };
        ensure!(!error.was_stopped, error);
        errors.push(error);
    }
    errors.sort_by_key(|error| {
        let lacks_version = !error.blames_source && (error.says("-std=") || error.says("release"));
        (lacks_version, memmem::find_iter(&error.messages, " error: ").count())
    });
    Err(errors.swap_remove(0).into())
}

fn words(text: &str) -> Words {
    text.split_whitespace().map(OsString::from).collect()
}

/// The words of `text`, and then some `more`, which may hold spaces.
fn words_and(text: &str, more: &[OsString]) -> Words {
    [&words(text), more].concat()
}
