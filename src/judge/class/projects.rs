//! Builds a student's project with its own tool, confined and offline.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::build::{NotJudged, with_path};
use super::names::{ending, file_name};
use crate::formats::Language;
use crate::runner::{CompileError, Launcher, is_executable};

/// A build tool. In its command and its variables, `{}` stands for the project's folder.
pub struct Tool {
    /// The names of a file that makes its folder a project.
    files: &'static [&'static str],
    /// The [family](super::names::family) of the sources that the tool usually builds.
    pub family: Language,
    command: &'static str,
    variables: &'static [(&'static str, &'static str)],
    /// The folder in the project that gets the programs. `None` if they may land anywhere.
    output: Option<&'static str>,
    /// What the tool says if this machine lacks something. It exits as it does for a fault in the
    /// source, so only its words tell.
    signs_of_lack: &'static [&'static str],
}

const TOOLS: &[Tool] = &[
    Tool {
        files: &["GNUmakefile", "Makefile", "makefile"],
        family: Language::C,
        // A student's own build may have come along, so `-B` makes everything again.
        command: "make -B --no-print-directory -C {}",
        variables: &[("PWD", "{}")],
        output: None,
        signs_of_lack: &["] Error 127"],
    },
    Tool {
        files: &["go.mod"],
        family: Language::Go,
        command: "go build -C {} -buildvcs=false -o super2048-output/ ./...",
        variables: &[("GOPROXY", "off"), ("GOTOOLCHAIN", "local")],
        output: Some("super2048-output"),
        signs_of_lack: &["GOPROXY=off", "GOTOOLCHAIN=local", "missing go.sum entry"],
    },
    Tool {
        files: &["Cargo.toml"],
        family: Language::Rust,
        command: "cargo build --quiet --release --offline --manifest-path {}/Cargo.toml",
        variables: &[
            ("CARGO_HOME", "{}/super2048-output/home"),
            ("CARGO_TARGET_DIR", "{}/super2048-output"),
            ("RUSTFLAGS", "-A warnings"),
            ("RUSTUP_AUTO_INSTALL", "0"),
        ],
        output: Some("super2048-output/release"),
        signs_of_lack: &["offline mode", "--offline", "is not installed"],
    },
];

impl Tool {
    /// The tool that builds a project from the file at `path`.
    pub fn of(path: &Path) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.files.contains(&file_name(path).as_str()))
    }

    /// Builds the project of `file`, a path inside the student's `folder`, and returns the
    /// executables that this made.
    pub fn build(&self, launcher: &Launcher, folder: &Path, file: &Path) -> Result<Vec<PathBuf>> {
        let manifest = folder.join(file);
        let home = manifest.parent().unwrap_or(folder);
        let words: Vec<_> = self.command.split(' ').map(|word| with_path(word, home)).collect();
        let variables = self.variables.iter().map(|&(name, value)| (name, with_path(value, home)));
        let (output, depth) = match self.output {
            Some(output) => (home.join(output), 1),
            None => (folder.to_owned(), usize::MAX),
        };
        let before = executables(&output, depth);
        let built = launcher.build_in(folder, &words, variables.collect(), file);
        if let Err(error) = &built
            && let Some(error) = error.downcast_ref::<CompileError>()
            && self.signs_of_lack.iter().any(|sign| error.says(sign))
        {
            let gist = error.gist();
            bail!(NotJudged::Because(format!(
                "the build needs something that is not installed here: {gist}"
            )));
        }
        built?;
        let mut made = executables(&output, depth);
        made.retain(|path| !before.contains(path));
        Ok(made)
    }
}

/// The programs in `folder`, down to `depth`. Shared libraries are left out, though they are marked
/// as executable.
fn executables(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().flatten() {
        let is_library = ["dylib", "so"].contains(&ending(entry.path()).as_str());
        if is_executable(entry.path()) && !is_library {
            paths.push(entry.into_path());
        }
    }
    paths
}
