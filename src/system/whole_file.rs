//! The one way to write a file: it is the old file or the complete new one, never a part.
//!
//! | The path names | What happens |
//! |---|---|
//! | Nothing yet, or a regular file | A new file takes its place at [`WholeFile::commit`] |
//! | A symbolic link | The same happens where the link leads |
//! | A device, a FIFO, or an open stream such as `/dev/stdout` | It is written to, after what it holds |

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use anyhow::{Context, ensure};

use super::guard::Stamp;
use super::replacement::{Replacement, folder_of};
use super::streams;
use crate::quote::quote_path;

/// What `/dev/stdout` and its like lead to.
const STDOUT_PATHS: [&str; 2] = ["/proc/self/fd/1", "/dev/fd/1"];

/// An unbuffered file that is being written. Dropped before [`Self::commit`], it changes nothing
/// in a regular file.
pub enum WholeFile {
    Replacing(Replacement),
    Stream(Box<dyn Write + Send>),
}

/// Makes `bytes` the content of `path` without waiting for the disk, for a file that is replaced many
/// times a second. A power cut may lose that file, though no end of this process can.
pub fn write_unsynced(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = WholeFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    match file {
        WholeFile::Replacing(replacement) => replacement.commit_unsynced(),
        stream => stream.commit(),
    }
}

/// The bytes of the file at `path`, unless they are more than so many `mebibytes`.
pub fn read_at_most(path: &Path, mebibytes: u64) -> anyhow::Result<Vec<u8>> {
    let (name, limit, mut bytes) = (quote_path(path), mebibytes << 20, Vec::new());
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name} is over the limit of {mebibytes} MiB");
    Ok(bytes)
}

/// Whether writing to `path` would write to this process's stdout.
pub fn is_stdout(path: &Path) -> bool {
    let target = follow_links(path);
    STDOUT_PATHS.iter().any(|stdout| target == Path::new(stdout))
}

/// The full name of the regular file that writing to `path` would make or replace, by which two
/// paths can be compared. `None` for a device or a stream.
pub fn destination(path: &Path) -> Option<PathBuf> {
    let target = follow_links(path);
    if is_descriptor(&target) || target.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return None;
    }
    let in_real_folder = || Some(folder_of(&target).canonicalize().ok()?.join(target.file_name()?));
    target.canonicalize().ok().or_else(in_real_folder).or(Some(target))
}

impl WholeFile {
    pub fn stdout() -> io::Result<Self> {
        Ok(Self::Stream(Box::new(streams::stdout()?)))
    }

    pub fn create(path: &Path) -> io::Result<Self> {
        if is_stdout(path) {
            return Self::stdout();
        }
        if is_windows_device(path) {
            return Ok(Self::Stream(Box::new(File::options().write(true).open(path)?)));
        }
        let target = follow_links(path);
        // Opening also refuses a read-only file, which renaming over it would not.
        let old = match File::options().append(true).open(path) {
            Ok(file) if is_descriptor(&target) || !file.metadata()?.is_file() => {
                return Ok(Self::Stream(Box::new(file)));
            }
            Ok(file) => Some(file.metadata()?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            // Windows would say that access to a folder is denied.
            Err(_) if path.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Err(error) => return Err(error),
        };
        let replacement = Replacement::begin(target.clone(), old.as_ref());
        replacement
            .map(Self::Replacing)
            .map_err(|error| blame_folder(error, &target, old.is_some()))
    }

    /// Has the file bear a stamp, by which a later run knows it. A stream needs none.
    pub(super) fn stamped(mut self, stamp: Stamp) -> Self {
        if let Self::Replacing(replacement) = &mut self {
            replacement.stamp = Some(stamp);
        }
        self
    }

    /// Puts the new file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        match self {
            Self::Replacing(replacement) => replacement.commit(),
            Self::Stream(_) => Ok(()),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Replacing(replacement) => replacement,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// The system's own message would seem to be about the file, which may well be writable.
fn blame_folder(error: io::Error, target: &Path, replaces_a_file: bool) -> io::Error {
    let cause = match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "is read-only",
        ErrorKind::NotFound => "does not exist",
        _ => return error,
    };
    let folder = crate::quote::quote_path(folder_of(target));
    let reason = if replaces_a_file { ", and replacing a file makes a new one there" } else { "" };
    io::Error::new(error.kind(), format!("the folder {folder} {cause}{reason}"))
}

/// Whether `path` is one such as `NUL` or `CON`, whose full form is `\\.\NUL`. It has no metadata.
fn is_windows_device(path: &Path) -> bool {
    let is_device = |part: Component<'_>| match part {
        Component::Prefix(prefix) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        other => other == Component::RootDir,
    };
    cfg!(windows) && std::path::absolute(path).is_ok_and(|full| full.components().all(is_device))
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn follow_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 40;
    let mut path = path.to_path_buf();
    for _ in 0..LONGEST_CHAIN {
        match fs::read_link(&path) {
            Ok(link) if !is_descriptor(&path) => path.set_file_name(link),
            _ => break,
        }
    }
    path
}

/// Whether `path` names a stream that is already open, as `/dev/stdout` leads to.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}
