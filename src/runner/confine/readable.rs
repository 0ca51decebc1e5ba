//! Lists the files and folders that a confined program may read.
//!
//! Landlock can only allow a folder with all that is in it. To hide one thing in an allowed folder,
//! the list has everything beside that thing instead: hiding `/usr/src/app` turns `/usr` into
//! `/usr/bin`, `/usr/lib` and so on, with the other folders of `/usr/src`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::runner::folder::entries;

/// The system's programs, libraries and settings, and the files from which a runtime learns about
/// the machine. The rest of `/proc` is left out, since it shows other processes' arguments.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /etc /nix/store /gnu/store /snap \
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/cgroups /proc/sys/vm /sys/devices/system \
    /sys/fs/cgroup /sys/kernel/mm";

/// The system's own secrets, which a judge that runs as root could otherwise pass on.
const SYSTEM_SECRETS: &str =
    "/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private";

/// The tools that the judge itself calls. The PATH may hold only a link to one of them.
const TOOLS: &str = "cc c++ gcc g++ clang clang++ java javac kotlinc python3 python2 python pypy3 \
    node ruby go rustc cargo make";

/// A folder that has one of these beside its `bin` or its `shims` is a toolchain's installation.
const SIGNS_OF_A_TOOLCHAIN: [&str; 4] = ["lib", "libexec", "pkg", "installs"];

/// The parts of an installation that shares its folder with the user's own files.
const PARTS_OF_A_TOOLCHAIN: [&str; 5] = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/// What version managers keep under the home folder, apart from the folder that is on the PATH.
const IN_THE_HOME_FOLDER: [&str; 3] = [".rustup", ".tool-versions", ".config/mise"];

/// What the programs of one launcher may read.
pub struct Confinement {
    /// What all of them may read. The root folder in this list allows only listing folders.
    common: Vec<PathBuf>,
    /// `None` if the programs are the user's own.
    secrets: Option<Secrets>,
}

/// What a submission must not read, even if it lies in a folder of the system's or a toolchain's.
struct Secrets {
    /// The user's own files and folders.
    private: Vec<PathBuf>,
    /// The same, with the system's secrets and the judge itself, which solves every problem.
    hidden: Vec<PathBuf>,
}

impl Confinement {
    /// With `secrets`, programs may read only the system and the toolchains on the PATH. Without,
    /// they may read all but `/dev`, where they could see what is typed at a terminal. They may
    /// always read the judge's `tools`.
    pub fn new(secrets: Option<Vec<PathBuf>>, tools: &[PathBuf]) -> Self {
        let secrets = secrets.map(Secrets::new);
        let mut common = tools.to_vec();
        if let Some(secrets) = &secrets {
            common.extend(secrets.cut_from(&system_and_toolchains(&secrets.private)));
        } else {
            common.extend(["/".into(), "/dev/shm".into()]);
            add_without(Path::new("/"), &["/dev".into()], &mut common);
        }
        Self { common, secrets }
    }

    pub fn is_for_submissions(&self) -> bool {
        self.secrets.is_some()
    }

    /// All that `command` may read. That includes its `own` files, its toolchain, and the files
    /// that it names.
    pub fn readable_by(&self, command: &Command, own: &[PathBuf]) -> Vec<PathBuf> {
        let mut readable = [&self.common, own].concat();
        if let Some(secrets) = &self.secrets {
            let program = command.get_program();
            readable.extend(secrets.cut_from(&installation_of(program.as_ref(), &secrets.private)));
            let words = command.get_args().chain([program]).map(PathBuf::from);
            readable.extend(words.filter(|word| word.is_absolute() && word.is_file()));
        }
        readable
    }
}

impl Secrets {
    fn new(mut paths: Vec<PathBuf>) -> Self {
        paths.push(env::temp_dir());
        paths.extend(env::current_dir());
        if let Some(home) = env::home_dir() {
            paths.extend([home.join(".local"), home]);
        }
        let private = resolved(&paths);
        // Listing `/etc` file by file slows each run, and only root can read its secrets.
        if fs::File::open("/etc/shadow").is_ok() {
            paths.extend(SYSTEM_SECRETS.split_whitespace().map(PathBuf::from));
        }
        paths.extend(env::current_exe());
        Self { private, hidden: resolved(&paths) }
    }

    /// The `roots`, without the secrets that lie in them.
    fn cut_from(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let mut readable = Vec::new();
        for root in resolved(roots) {
            add_without(&root, &self.hidden, &mut readable);
        }
        // Sorting puts each folder right before all that is in it.
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(outer));
        readable
    }
}

fn system_and_toolchains(private: &[PathBuf]) -> Vec<PathBuf> {
    let mut roots: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        roots.extend(installation_around(&folder, private));
    }
    for tool in TOOLS.split_whitespace() {
        roots.extend(installation_of(Path::new(tool), private));
    }
    roots.extend(env::var_os("RUSTUP_HOME").map(PathBuf::from));
    if let Some(home) = env::home_dir() {
        roots.extend(IN_THE_HOME_FOLDER.map(|name| home.join(name)));
    }
    roots
}

/// The file of a `program`, given by its path or by its name, and the toolchain that it belongs to.
fn installation_of(program: &Path, private: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Ok(found) = which::which(program) {
        // A virtual environment's Python is a link to another, and needs both installations.
        for file in [resolve(&found), found] {
            paths.extend(installation_around(file.parent().unwrap_or(&file), private));
            paths.push(file);
        }
    }
    paths
}

/// The toolchain whose programs are in `folder`, if there is one.
fn installation_around(folder: &Path, private: &[PathBuf]) -> Vec<PathBuf> {
    let holds_programs =
        folder.is_absolute() && (folder.ends_with("bin") || folder.ends_with("shims"));
    let prefix = resolve(folder.parent().unwrap_or(folder));
    if !holds_programs || !SIGNS_OF_A_TOOLCHAIN.iter().any(|sign| prefix.join(sign).is_dir()) {
        Vec::new()
    } else if private.iter().any(|path| path.starts_with(&prefix)) {
        PARTS_OF_A_TOOLCHAIN.map(|part| prefix.join(part)).into()
    } else {
        vec![prefix]
    }
}

/// `path` with its links resolved. A path that does not exist yet, such as the folder for feedback,
/// is only made absolute.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().or(std::path::absolute(path)).unwrap_or_default()
}

fn resolved(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| resolve(path)).collect()
}

/// Adds `path` to the list, without the `hidden` paths in it.
fn add_without(path: &Path, hidden: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|hidden| hidden.starts_with(path)) {
        readable.push(path.to_owned());
    } else if !hidden.iter().any(|hidden| hidden == path) {
        // Allowing a link would allow what it leads to, which may be hidden.
        for entry in entries(path).filter(|entry| !entry.is_symlink()) {
            add_without(&entry, hidden, readable);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_left_out_of_its_folder_and_so_is_a_link_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["bin", "src/tests", "src/other"] {
            fs::create_dir_all(path(name)).unwrap();
        }
        std::os::unix::fs::symlink(path("src/tests"), path("link")).unwrap();
        let mut readable = Vec::new();
        add_without(folder.path(), &[path("src/tests")], &mut readable);
        readable.sort();
        assert_eq!(readable, [path("bin"), path("src/other")]);
    }

    #[test]
    fn a_toolchain_beside_a_secret_gives_only_its_own_parts() {
        let folder = tempfile::tempdir().unwrap();
        let prefix = folder.path().canonicalize().unwrap();
        let (bin, tests) = (prefix.join("bin"), prefix.join("tests"));
        assert!(installation_around(&bin, &[]).is_empty());
        fs::create_dir(prefix.join("lib")).unwrap();
        fs::create_dir(&tests).unwrap();
        assert_eq!(installation_around(&bin, &[]), std::slice::from_ref(&prefix));
        let parts = installation_around(&bin, &[tests]);
        assert!(parts.contains(&prefix.join("lib")) && !parts.contains(&prefix));
    }
}
