//! Keeps a judged program, and its compiler, from touching anything but its own scratch folder.
//!
//! Confinement has three parts, and none needs root or a daemon:
//!
//! - This file chooses the few environment variables that a program gets.
//! - `readable.rs` lists what it may read, and `linux.rs` has Landlock enforce that list.
//! - `calls.rs` covers what Landlock leaves open, such as modes, sockets and signals.
//!
//! Only Linux can confine. On other systems a program runs as it does under `--unconfined`.

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod linux;
mod readable;

use std::env;
use std::path::Path;
use std::process::Command;

#[cfg(not(target_os = "linux"))]
pub use elsewhere::{Supervisor, can_confine};
#[cfg(target_os = "linux")]
pub use linux::{Supervisor, can_confine};
pub use readable::Confinement;

/// The variables that a confined program inherits. They give the locale, and tell a toolchain or
/// its version manager where it is installed.
const INHERITED: &str = "PATH HOME LANG LC_ALL LC_CTYPE LD_LIBRARY_PATH CPATH LIBRARY_PATH \
    CONDA_PREFIX JAVA_HOME GOROOT PYTHONPATH PYENV_VERSION RBENV_VERSION RUSTUP_HOME RUSTUP_TOOLCHAIN";

/// How runtimes word a call that the kernel refused.
const REFUSALS: [&str; 3] = ["permission denied", "operation not permitted", "accessdenied"];

/// Takes all but the [`INHERITED`] variables from a `command` that runs in `folder`.
pub fn trim_environment(command: &mut Command, folder: &Path) {
    command.env_clear();
    for name in INHERITED.split_whitespace() {
        if let Some(value) = env::var_os(name) {
            command.env(name, value);
        }
    }
    // Tools would try to write to their usual caches, and be refused.
    command.env("XDG_CACHE_HOME", folder);
    command.env("CCACHE_DISABLE", "1").env("PYTHONDONTWRITEBYTECODE", "1");
}

/// The sentence for a confined run that tried the `deed`, or whose `stderr` speaks of a refusal.
/// Landlock does not tell what it refuses, so a refused read shows only in the program's own words.
pub fn explain_refusal(deed: Option<String>, stderr: &[u8]) -> Option<String> {
    if let Some(deed) = deed {
        return Some(format!("confinement kept the program from {deed}; `--unconfined` allows it"));
    }
    let stderr = String::from_utf8_lossy(stderr).to_lowercase();
    let is_refused = REFUSALS.iter().any(|words| stderr.contains(words));
    is_refused.then(|| {
        "the program was denied access, perhaps by confinement, which `--unconfined` lifts".into()
    })
}

/// The counterpart of `linux.rs` for a system that cannot confine.
#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::io;
    use std::path::{Path, PathBuf};
    use std::process::{Command, ExitStatus};
    use std::time::Duration;

    pub fn can_confine() -> bool {
        false
    }

    #[derive(Default)]
    pub struct Supervisor {}

    impl Supervisor {
        pub fn confine(&mut self, _: &mut Command, _: &[&Path], _: &[PathBuf]) -> io::Result<()> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub fn attach(&mut self, _leader: u32) {}

        pub fn refused(self, _status: ExitStatus) -> Option<String> {
            None
        }

        pub fn attend(&mut self, pause: Duration) {
            std::thread::sleep(pause);
        }

        pub fn is_awaited(&self) -> bool {
            false
        }
    }
}
