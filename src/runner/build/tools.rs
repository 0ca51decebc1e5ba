//! What all builds share: things that are made once and cached, and the Python interpreters.
//!
//! Only the judge's own code is ever built into the cache: the shim, a precompiled header, and Go's
//! standard library. Judged programs and their compilers can read the cache, but not write to it.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use crate::runner::folder;
use crate::runner::launcher::Launcher;
use crate::system::conventions::ascii_alias;
use crate::system::folders;

/// How many builds the cache keeps. A precompiled header takes up to 150 MB.
const KEPT: usize = 12;
/// The file that marks a cached build as whole. Its time is that of the build's last use.
const DONE: &str = "done";

pub struct Tools {
    pub cache: PathBuf,
    /// The folder of the modules that every Python gets.
    pub python_modules: PathBuf,
    /// What each command that may start Python was found to be.
    pub(super) pythons: Mutex<HashMap<&'static str, Option<Vec<PathBuf>>>>,
}

impl Tools {
    /// Where the user has no cache folder to write to, the cache is in the `scratch` folder.
    pub fn new(scratch: &Path) -> Result<Self> {
        let mut cache = folders::cache().unwrap_or(scratch.into()).join("builds");
        if fs::create_dir_all(&cache).and(folder::check_room(&cache, 0)).is_err() {
            cache = scratch.join("builds");
        }
        let modules = scratch.join("python");
        folder::write(
            &modules.join("sitecustomize.py"),
            include_str!("../shims/sitecustomize.py"),
        )?;
        folder::write(&modules.join("super2048_locks.py"), include_str!("../shims/locks.py"))?;
        Ok(Self { cache: ascii_alias(&cache), python_modules: modules, pythons: Mutex::default() })
    }

    /// The variable that makes Python find the judge's modules, then the user's, and then `more`.
    pub fn python_path(&self, more: &[PathBuf]) -> (&'static str, OsString) {
        let mut folders = vec![self.python_modules.clone()];
        let inherited = env::var_os("PYTHONPATH").unwrap_or_default();
        folders.extend(env::split_paths(&inherited).flat_map(std::path::absolute));
        folders.extend_from_slice(more);
        ("PYTHONPATH", env::join_paths(folders).unwrap_or_default())
    }
}

impl Launcher {
    /// The path of the `product` that the command `words` builds from the `files`, which are pairs
    /// of a name and a text. Returns `None` if the command fails.
    pub(super) fn cached(
        &self,
        files: &[(&str, &str)],
        words: &[OsString],
        product: &str,
    ) -> Option<PathBuf> {
        let folder = self.tools.cache.join(key(files, words));
        let (done, product) = (folder.join(DONE), folder.join(product));
        fs::create_dir_all(&folder).ok()?;
        // Other threads and other judges that need the same build wait here.
        let turn = File::create(folder.join("lock")).ok()?;
        let _ = turn.lock();
        if !done.exists() || !product.exists() {
            folder::remove(&done);
            for (name, text) in files {
                folder::write(&folder.join(name), text).ok()?;
            }
            let variables = vec![("GOCACHE", product.clone().into())];
            self.compile(&folder, words, variables, None)
                .ok()?
                .filter(|run| run.has_succeeded())?;
            remove_the_oldest(&self.tools.cache);
        }
        fs::write(done, "\n").ok()?;
        Some(product)
    }
}

/// The name of a build's folder. It changes when the compiler is upgraded.
fn key(files: &[(&str, &str)], words: &[OsString]) -> String {
    let mut hasher = DefaultHasher::new();
    (files, words).hash(&mut hasher);
    // The compiler need not be the first word, as in `ccache g++`.
    for program in words.iter().take(2).flat_map(which::which).flat_map(fs::metadata) {
        (program.len(), program.modified().ok()).hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
}

fn remove_the_oldest(cache: &Path) {
    let mut builds: Vec<PathBuf> = folder::entries(cache).collect();
    builds.sort_by_cached_key(|build| {
        let last_use = build.join(DONE).metadata().or_else(|_| build.metadata());
        last_use.and_then(|file| file.modified()).ok()
    });
    for build in builds.iter().rev().skip(KEPT) {
        folder::remove(build);
    }
}
