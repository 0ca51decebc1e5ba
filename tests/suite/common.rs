//! Running the real binary.

use std::path::{Path, PathBuf};

pub const BINARY: &str = env!("CARGO_BIN_EXE_super2048");

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run_in(Path::new("."), arguments, stdin)
}

pub fn run_in(folder: &Path, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    // This goes through the runner that cargo has for the target, such as an emulator.
    let mut command = assert_cmd::Command::cargo_bin("super2048").unwrap();
    let output =
        command.current_dir(folder).args(arguments).write_stdin(stdin.as_ref()).output().unwrap();
    Run {
        code: output.status.code().expect("no signal ended it"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The output of a run that must succeed quietly.
pub fn stdout(arguments: &[&str], stdin: impl AsRef<[u8]>) -> String {
    let run = run(arguments, stdin);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{arguments:?}");
    run.stdout
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// The command that starts Python 3.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The binary, in a console of its own, so that [`interrupt`] reaches nothing else.
#[cfg(windows)]
pub fn interruptible() -> std::process::Command {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let mut command = std::process::Command::new(BINARY);
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command
}

/// Presses Ctrl-C in the console of `child`, and waits for the child to end. Ctrl-Break follows,
/// because a test may inherit Ctrl-C as ignored.
#[cfg(windows)]
pub fn interrupt(child: &mut std::process::Child) {
    let press = format!(
        "import ctypes; windows = ctypes.windll.kernel32; windows.FreeConsole(); \
         windows.AttachConsole({}) or exit(2); windows.SetConsoleCtrlHandler(None, True); \
         [windows.GenerateConsoleCtrlEvent(key, 0) for key in (0, 1)]",
        child.id()
    );
    let pressed = std::process::Command::new(PYTHON).args(["-c", &press]).output().unwrap();
    assert_ne!(pressed.status.code(), Some(2), "{pressed:?}");
    assert!(!child.wait().unwrap().success());
}

/// The binary, for [`interrupt`]. The tests may run under `nohup`, so the hang-up's usual action
/// is put back first.
#[cfg(unix)]
pub fn interruptible() -> std::process::Command {
    let script = "import os, signal, sys; signal.signal(signal.SIGHUP, signal.SIG_DFL); \
        os.execv(sys.argv[1], sys.argv[1:])";
    let mut command = std::process::Command::new(PYTHON);
    command.args(["-c", script, BINARY]);
    command
}

/// Hangs up on `child`, as closing its terminal does, and waits for the child to end.
#[cfg(unix)]
pub fn interrupt(child: &mut std::process::Child) {
    use rustix::process::{Pid, Signal, kill_process};
    use std::os::unix::process::ExitStatusExt;

    kill_process(Pid::from_child(child), Signal::HUP).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::HUP.as_raw()));
}

/// A folder of `fixtures` that has a dash in its name is named after its problem.
pub fn other_judges_problems() -> Vec<String> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(fixture("")).unwrap() {
        names.push(entry.unwrap().file_name().into_string().unwrap());
    }
    names.retain(|name| name.contains('-'));
    assert!(!names.is_empty());
    names
}
