//! Deals with a command as the user typed it: tells whether it is a source file, explains why it
//! cannot start, and moves it to a scratch folder that looks like the user's working folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

use super::folder::CANNOT_WRITE;
use crate::formats::Language;
use crate::text::quote_path;

/// What the first word of a command is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A program to run as it was typed.
    Command,
    /// A file to build.
    Source,
    /// A source file that can also be executed, given by a path such as `./b.py`.
    Script,
    /// An executable script whose extension misleads, such as a `b.py` that starts with
    /// `#!/bin/sh`. It runs as a command.
    OtherScript,
}

impl Kind {
    pub fn of(path: &Path) -> Self {
        let Some(language) = Language::of(path) else { return Self::Command };
        match interpreter(path) {
            None if is_bare(path) && !path.exists() && which::which(path).is_ok() => Self::Command,
            None => Self::Source,
            Some(name) if !language.is_run_by(&name) => Self::OtherScript,
            Some(_) if is_bare(path) => Self::Source,
            Some(_) => Self::Script,
        }
    }
}

/// Whether the system would look for `path` on the PATH, and not in the working folder.
fn is_bare(path: &Path) -> bool {
    path.parent() == Some(Path::new(""))
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file()
        && ["bat", "cmd", "exe"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Refuses a file that is marked as executable, but is no program. The C library would hand it to a
/// shell. Linux can run a program for Windows, as under WSL.
pub fn check_format(program: &Path) -> Result<()> {
    let start = first_bytes(program);
    let is_program = [&b"#!"[..], b"\x7fELF", b"MZ"].iter().any(|magic| start.starts_with(magic));
    ensure!(
        is_program || start.is_empty() || is_bare(program) || !cfg!(target_os = "linux"),
        "cannot start {}: it is no program for this system, and has no `#!` line",
        quote_path(program)
    );
    Ok(())
}

/// Whether the command is a compiled solution, such as `./a.out`. An interpreter is compiled too,
/// but is found on the PATH or is given a file.
pub fn is_compiled(words: &[OsString]) -> bool {
    let program = Path::new(&words[0]);
    let is_given_a_file = words[1..].iter().any(|word| Path::new(word).exists());
    !is_bare(program) && !is_given_a_file && first_bytes(program).contains(&0)
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if is_executable(path) {
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut bytes));
    }
    bytes
}

/// The interpreter that the `#!` line names, if `script` can really be executed. Its mode alone
/// does not tell: files from a Windows disk are often all executable, and a carriage return breaks
/// the line.
fn interpreter(script: &Path) -> Option<String> {
    let start = String::from_utf8_lossy(&first_bytes(script)).into_owned();
    let line = start.strip_prefix("#!")?.split('\n').next().filter(|line| !line.ends_with('\r'))?;
    let mut words =
        line.split_whitespace().filter(|word| !word.starts_with('-') && !word.contains('='));
    let mut name = words.next().filter(|first| is_executable(Path::new(first)))?;
    if name.ends_with("/env") {
        name = words.next().filter(|name| which::which(name).is_ok())?;
    }
    Some(name.rsplit('/').next()?.to_owned())
}

/// Says why `program` did not start, and what to do about it.
pub fn cannot_start(program: &Path, cause: &io::Error) -> String {
    if [io::ErrorKind::StorageFull, io::ErrorKind::QuotaExceeded].contains(&cause.kind()) {
        return format!("{CANNOT_WRITE}: {cause}");
    }
    let advice = if program.is_file() && !is_executable(program) {
        "it is not executable; give its command after `--`, as in `-- perl program.pl`"
    } else if program.is_dir() {
        "it is a folder; name the program in it"
    } else if program.is_file() && is_bare(program) {
        &format!("write {} for the file in this folder", quote_path(Path::new(".").join(program)))
    } else if cause.kind() != io::ErrorKind::NotFound {
        &cause.to_string()
    } else if program.is_file() {
        "the interpreter that its first line names does not exist"
    } else if program.to_string_lossy().contains(' ') {
        "there is no such file; check the path, or give a command without quotes around it"
    } else if is_bare(program) {
        "there is no such file, and no such command on the PATH; check the name"
    } else {
        "there is no such file; check the path"
    };
    format!("cannot start {}: {advice}", quote_path(program))
}

/// The path in the scratch folder of a file that `--input-file` or `--output-file` names.
pub fn own_file(name: &str) -> Result<PathBuf> {
    let path: PathBuf =
        Path::new(name).components().filter(|&it| it != Component::CurDir).collect();
    ensure!(
        path.components().all(|part| matches!(part, Component::Normal(_))),
        "a command's file must be inside its working folder, and {} is not; \
         give the source file instead, which may name any path",
        quote_path(name)
    );
    Ok(path)
}

/// Gets a command's `words` ready to run in a scratch folder. A word that names a file is made
/// absolute, unless the folder `has_links` that lead to that file, or the file is one of the
/// program's `own`.
pub fn make_absolute(words: &mut [OsString], own: &[PathBuf], has_links: bool) -> io::Result<()> {
    for (index, word) in words.iter_mut().enumerate() {
        let path = Path::new(word);
        let is_own = own.iter().any(|own| own == path.strip_prefix(".").unwrap_or(path));
        let is_lost = path.exists() && !is_own && (path.starts_with("..") || !has_links);
        if index == 0 && !is_bare(path) || index > 0 && is_lost {
            *word = std::path::absolute(path)?.into();
        }
    }
    Ok(())
}

/// Makes the subfolders of `copy` that the program's `own` files lie in. If there is an `original`
/// folder, `copy` gets a link to everything else in it.
pub fn mirror(_original: Option<PathBuf>, copy: &Path, own: &[PathBuf]) -> io::Result<()> {
    let mut folders = BTreeSet::from([Path::new("")]);
    folders.extend(own.iter().flat_map(|file| file.ancestors().skip(1)));
    for folder in folders {
        fs::create_dir_all(copy.join(folder))?;
        #[cfg(unix)]
        for entry in _original.iter().flat_map(|it| super::folder::entries(&it.join(folder))) {
            let name = folder.join(entry.file_name().unwrap_or_default());
            if !own.iter().any(|file| file.starts_with(&name)) {
                std::os::unix::fs::symlink(entry, copy.join(name))?;
            }
        }
    }
    Ok(())
}
