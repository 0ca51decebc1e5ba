//! The scratch folders that programs are built and run in.
//!
//! A program controls all that is in its folder, and the judge is not confined. So the judge
//! follows no link there, and relies on no file's mode.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::redirect::FileName;
use crate::system::conventions::ascii_alias;
use crate::system::signals;
use crate::text::quote_path;

pub const CANNOT_WRITE: &str = "cannot write to the scratch folder";

/// The path of a folder that is removed when this value is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new(parent: &Path, prefix: &str) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(prefix).tempdir_in(parent);
        let path = folder.context("cannot create a scratch folder")?.keep();
        // The judge must know the folder by the same path as a program that runs in it.
        Ok(Self(if cfg!(unix) { path.canonicalize()? } else { ascii_alias(&path) }))
    }
}

impl Deref for Scratch {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Ctrl-C removes the scratch folders while threads still use them, and so causes errors.
        // Such an error drops this value before it is printed, so waiting here keeps it unseen.
        signals::wait_if_ending();
        remove(self);
    }
}

/// Removes a file or a folder, even if a program has made the folders in it read-only.
pub fn remove(path: &Path) {
    if fs::remove_file(path).is_err() && fs::remove_dir_all(path).is_err() && !path.is_symlink() {
        unlock(path);
        entries(path).for_each(|entry| remove(&entry));
        let _ = fs::remove_dir(path);
    }
}

/// Removes all that is neither a file nor a folder from `folder`. A link could lead the judge to the
/// user's files, and a named pipe could make it wait for ever.
pub fn remove_links(folder: &Path) {
    unlock(folder);
    for entry in entries(folder) {
        match entry.symlink_metadata() {
            Ok(kind) if kind.is_dir() => remove_links(&entry),
            Ok(kind) if kind.is_file() => {}
            _ => remove(&entry),
        }
    }
}

/// Gives the user, and no one else, all rights to a file or a folder.
pub fn unlock(_path: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(_path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

/// The bytes in a `folder`. A part that cannot be looked into could hold any amount.
pub fn size(folder: &Path) -> u64 {
    const BYTES_OF_A_NAME: u64 = 1024;
    let mut total: u64 = 0;
    for entry in WalkDir::new(folder) {
        let length = entry.and_then(|entry| {
            Ok(if entry.path_is_symlink() { 0 } else { entry.metadata()?.len() })
        });
        match length {
            Ok(length) => total = total.saturating_add(length.max(BYTES_OF_A_NAME)),
            Err(error) if error.path().is_some_and(is_hidden) => return u64::MAX,
            Err(_) => {}
        }
    }
    total
}

/// Whether `path` could not be read for another reason than that it has just been removed.
fn is_hidden(path: &Path) -> bool {
    let causes = [ErrorKind::PermissionDenied, ErrorKind::InvalidFilename];
    cfg!(unix) && fs::read_dir(path).is_err_and(|error| causes.contains(&error.kind()))
}

/// What `folder` holds, as far as that can be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Writes a file, and makes the folders on the way to it.
pub fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let folder = fs::create_dir_all(path.parent().unwrap_or(path));
    folder.and(fs::write(path, text)).context(CANNOT_WRITE)
}

/// Fails unless the disk of `folder` has room for so many `bytes`.
pub fn check_room(folder: &Path, bytes: usize) -> io::Result<()> {
    tempfile::tempfile_in(folder)?.write_all(&vec![0; bytes])
}

/// The folder of one run at a time, which is cleared for the next.
pub struct RunFolder {
    pub path: Scratch,
    /// The file in which the shim lists the names that the program uses. It lies beside the folder,
    /// where the program does not come across it.
    pub log: PathBuf,
    /// What the folder held before any run: a command's links to the user's files.
    fixtures: HashSet<PathBuf>,
}

/// The modification time of each file that the judge gives. Any other time shows that the program
/// wrote to the file.
fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

impl RunFolder {
    pub fn new(path: Scratch) -> Self {
        Self { fixtures: entries(&path).collect(), log: path.with_extension("log"), path }
    }

    /// Removes what earlier runs left, which could be mistaken for answers or give a test away.
    /// Then gives the program the `files`, each of which holds the `input`.
    pub fn lay_out(&self, files: &[FileName], input: &[u8]) -> Result<()> {
        let _ = fs::create_dir(&*self.path);
        unlock(&self.path);
        self.made().for_each(|entry| remove(&entry));
        self.give(files, input)
    }

    /// Creates each of the `files` with this `text`.
    pub fn give(&self, files: &[FileName], text: &[u8]) -> Result<()> {
        for file in files {
            self.create(file, text).with_context(|| {
                format!("cannot create {} in the scratch folder", quote_path(&file.shown))
            })?;
        }
        Ok(())
    }

    fn create(&self, file: &FileName, text: &[u8]) -> io::Result<()> {
        let path = self.place(file).ok_or(ErrorKind::InvalidInput)?;
        remove(&path);
        let mut given = File::create_new(path)?;
        given.write_all(text)?;
        given.set_modified(long_ago())
    }

    /// What is known of `file` itself, and not of what it may link to. `None` if it is absent.
    pub fn metadata(&self, file: &FileName) -> Option<fs::Metadata> {
        self.place(file)?.symlink_metadata().ok()
    }

    /// Whether `file` is just as the judge gave it.
    pub fn is_untouched(&self, file: &FileName) -> bool {
        self.metadata(file).and_then(|file| file.modified().ok()) == Some(long_ago())
    }

    /// What the program left in `file`, if it wrote to that file.
    pub fn written(&self, file: &FileName) -> Option<Vec<u8>> {
        if !self.metadata(file)?.is_file() || self.is_untouched(file) {
            return None;
        }
        fs::read(self.place(file)?).ok()
    }

    /// The largest file that the program made, other than the `known` ones.
    pub fn largest_other(&self, known: &[FileName]) -> Option<FileName> {
        let mut files = Vec::new();
        for path in self.made() {
            let file = path.symlink_metadata().ok().filter(|file| file.is_file());
            if let (Some(file), Some(name)) = (file, path.file_name()?.to_str())
                && known.iter().all(|known| known.place != name)
            {
                files.push((file.len(), name.to_owned()));
            }
        }
        Some(FileName::plain(&files.iter().max()?.1))
    }

    /// The entries at the top of the folder, apart from those that it held before any run.
    pub fn made(&self) -> impl Iterator<Item = PathBuf> {
        entries(&self.path).filter(|entry| !self.fixtures.contains(entry))
    }

    /// The path of `file`, unless it is the folder itself, or a link on the way leads elsewhere.
    fn place(&self, file: &FileName) -> Option<PathBuf> {
        let path = self.path.join(&file.place);
        let mut folders = path.ancestors().skip(1).take_while(|&folder| folder != &*self.path);
        (path != *self.path && !folders.any(Path::is_symlink)).then_some(path)
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        remove(&self.log);
    }
}
