//! Opens what a command writes, and names it in the message if that fails.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use crate::system::guard::Guard;
use crate::system::whole_file::{WholeFile, is_stdout};
use crate::text::{CANNOT_WRITE, quote_path};

pub struct Output {
    pub writer: WholeFile,
    /// How a message about a failure begins.
    failure: String,
}

impl Output {
    /// Opens `path`, or stdout if it is `-` or absent.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) if path.as_os_str() != "-" && !is_stdout(path) => {
                Self::file(path, WholeFile::create(path))
            }
            _ => {
                let writer = WholeFile::stdout().context(CANNOT_WRITE)?;
                Ok(Self { writer, failure: CANNOT_WRITE.to_owned() })
            }
        }
    }

    /// Opens a file whose name the user did not choose, so `guard` must allow replacing it.
    pub fn guarded(path: &Path, guard: &Guard) -> Result<Self> {
        Self::file(path, guard.create(path))
    }

    fn file(path: &Path, writer: io::Result<WholeFile>) -> Result<Self> {
        let failure = cannot_write(path);
        Ok(Self { writer: writer.context(failure.clone())?, failure })
    }

    /// Puts the file in its place. Without this call, the old file stays.
    pub fn commit(self) -> Result<()> {
        self.writer.commit().context(self.failure)
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", quote_path(path))
}
