//! Builds Go.
//!
//! Go builds its standard library into a cache that the compiler must be able to write to. So the
//! usual packages are built once, and each solution's compiler gets its own copy of that cache.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Build, EXECUTABLE, SourceFile, words, words_and};
use crate::runner::folder::CANNOT_WRITE;
use crate::runner::launcher::{Launcher, Variables};

const SHIM: (&str, &str) = ("shim.go", include_str!("../shims/shim.go"));
const USUAL_PACKAGES: &str = "bufio bytes container/heap container/list encoding/hex fmt io \
    io/ioutil log math math/bits math/rand os sort strconv strings";

impl Build<'_> {
    pub(super) fn go(&mut self, files: &[SourceFile]) -> Result<()> {
        let copies = self.add_rewritten_copies(files, SHIM)?;
        let command = words_and(&format!("go build -o {EXECUTABLE}"), &copies);
        self.compile(&command, variables(self.launcher, &self.folder)?)?;
        Ok(())
    }
}

/// Makes a cache in `folder`, and returns the variables with which `go` builds there.
pub fn variables(launcher: &Launcher, folder: &Path) -> Result<Variables> {
    // Go does not look for packages in a folder whose name starts with a dot.
    let own = tempfile::Builder::new().prefix(".go").tempdir_in(folder)?.keep();
    let command = words(&format!("go build {USUAL_PACKAGES}"));
    if let Some(library) = launcher.cached(&[], &command, "library") {
        copy_folder(&library, &own).context(CANNOT_WRITE)?;
    }
    // Go would otherwise count its uses and keep its modules under the home folder. It would also
    // ignore a `go.mod` that lies in the temporary folder itself.
    let names = ["GOCACHE", "GOPATH", "TMPDIR", "XDG_CONFIG_HOME"];
    Ok(names.map(|name| (name, own.clone().into())).into())
}

fn copy_folder(original: &Path, copy: &Path) -> Result<()> {
    for entry in WalkDir::new(original).into_iter().flatten() {
        let path = copy.join(entry.path().strip_prefix(original)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(path)?;
        } else {
            fs::copy(entry.path(), path)?;
        }
    }
    Ok(())
}
