//! Many files at once, and streams and folders in a bad state.

use std::fs;
use std::path::Path;

use crate::common::run_in;

const INPUT: &str = "1\n2 left\n2 2\n0 4\n";
const ANSWER: &str = "Case #1:\n4 0\n4 0\n";

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_bad_file_among_many_is_named_and_the_rest_are_solved() {
    let titled = format!("Sample\n{INPUT}");
    let folder = folder_with(&[("a.1.in", INPUT), ("bad.in", "2\n1 up\n2\n"), ("c", &titled)]);
    let run =
        run_in(folder.path(), &["a.1.in", "bad.in", "none.in", "c", "--output-dir", "x/y"], "");
    let lines = Vec::from_iter(run.stderr.lines());
    assert_eq!((run.code, run.stdout.as_str(), lines.len()), (1, "", 3), "{run:?}");
    assert!(lines[0].starts_with("error: `bad.in`: line 3, case 2 of 2: "), "{run:?}");
    assert!(lines[1].starts_with("error: cannot open `none.in`"), "{run:?}");
    assert!(lines[2].starts_with("note: `c`: skipped line 1"), "{run:?}");
    let out = folder.path().join("x/y");
    assert_eq!(names_in(&out), ["a.1.out", "c.out"]);
    assert_eq!(fs::read_to_string(out.join("c.out")).unwrap(), ANSWER);
}

#[test]
fn clashing_names_are_refused_before_anything_is_written() {
    let folder = folder_with(&[("a.in", INPUT), ("a.txt", INPUT), ("b.out", INPUT)]);
    for call in [
        "b.out a.in a.txt --output-dir out",
        "a.in b.out --output-dir .",
        "- --output-dir out",
        "--output-dir out",
        "a.in --output-dir out -o c",
    ] {
        assert_eq!(run_in(folder.path(), &Vec::from_iter(call.split(' ')), "").code, 2, "{call}");
        assert_eq!(names_in(folder.path()), ["a.in", "a.txt", "b.out"]);
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{Read, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::net::UnixStream;
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Output, Stdio};

    use super::*;
    use crate::common::BINARY;

    const NOBODY: u32 = 65_534;

    /// Runs `script`, in which `$0` is the program.
    fn shell(folder: &Path, script: &str) -> Output {
        Command::new("sh").args(["-c", script, BINARY]).current_dir(folder).output().unwrap()
    }

    #[test]
    fn a_stdout_that_cannot_be_written_is_an_error() {
        let folder = folder_with(&[("in", INPUT), ("board", "2 2\n0 4\n")]);
        for call in ["in", "in -o /dev/stdout", "move up board", "ai hint board", "--version"] {
            for redirection in [">&-", "<&- >&-", "1<board"] {
                let run = shell(folder.path(), &format!("\"$0\" {call} {redirection}"));
                assert_eq!(run.status.code(), Some(1), "{call} {redirection}");
                assert!(run.stderr.starts_with(b"error: cannot write the output"), "{run:?}");
            }
        }
        for script in ["\"$0\" in 1<>/dev/null", "\"$0\" in >/dev/null", "\"$0\" in -o out >&-"] {
            assert!(shell(folder.path(), script).status.success(), "{script}");
        }
    }

    #[test]
    fn streams_that_do_not_block_are_waited_for() {
        const CASES: usize = 200_000;
        let pair = || {
            let (ours, theirs) = UnixStream::pair().unwrap();
            theirs.set_nonblocking(true).unwrap();
            (ours, Stdio::from(OwnedFd::from(theirs)))
        };
        let ((mut input, stdin), (mut output, stdout)) = (pair(), pair());
        let mut child = Command::new(BINARY).stdin(stdin).stdout(stdout).spawn().unwrap();
        // After this answer the program finds stdin empty, and the rest overfills stdout.
        write!(input, "{}\n1 up\n2\n", CASES + 1).unwrap();
        output.read_exact(&mut [0; "Case #1:\n2\n".len()]).unwrap();
        let feeder =
            std::thread::spawn(move || input.write_all("1 up\n2\n".repeat(CASES).as_bytes()));
        let mut answers = String::new();
        output.read_to_string(&mut answers).unwrap();
        feeder.join().unwrap().unwrap();
        assert!(child.wait().unwrap().success());
        assert_eq!(answers.lines().count(), 2 * CASES);
    }

    #[test]
    fn an_output_that_is_a_link_to_another_input_or_output_is_refused() {
        for target in ["../b.in", "b.out"] {
            let folder = folder_with(&[("a.in", "1\n1 up\n2\n"), ("b.in", "1\n1 up\n4\n")]);
            fs::create_dir(folder.path().join("out")).unwrap();
            std::os::unix::fs::symlink(target, folder.path().join("out/a.out")).unwrap();
            let run = run_in(folder.path(), &["a.in", "b.in", "--output-dir", "out"], "");
            assert_eq!(run.code, 2, "{target}");
            assert_eq!(fs::read_to_string(folder.path().join("b.in")).unwrap(), "1\n1 up\n4\n");
            assert_eq!(names_in(&folder.path().join("out")), ["a.out"]);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_board_with_no_memory_for_it_is_an_error_after_the_answers_before_it() {
        let folder =
            folder_with(&[("top", "2\n1 up\n2\n16384 left\n"), ("row", &"2 ".repeat(16384))]);
        let script = "{ cat top; yes \"$(cat row)\"; } | (ulimit -v 64000; \"$0\" --threads 1)";
        let run = shell(folder.path(), script);
        assert_eq!((run.status.code(), run.stdout.as_slice()), (Some(1), &b"Case #1:\n2\n"[..]));
        let message = "error: cannot hold a board of side 16384: out of memory";
        assert!(String::from_utf8(run.stderr).unwrap().contains(message));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_field_with_no_memory_for_it_is_an_error() {
        // The tower needs over 12 MB, and the limit is lowered until the run fails.
        let tower = format!("1\n10000 10000 2501\n{}", "6 0 0\n".repeat(2501));
        let folder = folder_with(&[("in", &tower)]);
        let script = "limit=160000
            while (ulimit -v $limit; \"$0\" --problem tetris in); do limit=$((limit - 8000)); done";
        let stderr = String::from_utf8(shell(folder.path(), script).stderr).unwrap();
        assert_eq!(stderr, "error: cannot hold a field of 10000 by 10000: out of memory\n");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn many_small_fields_need_little_memory() {
        let folder = folder_with(&[("in", &format!("60000\n{}", "1 1 0\n".repeat(60_000)))]);
        let run = shell(folder.path(), "ulimit -v 64000; \"$0\" --problem tetris --threads 2 in");
        assert!(run.status.success() && run.stdout.ends_with(b"Case #60000:\n.\n"));
    }

    #[test]
    fn a_limit_on_file_size_leaves_the_old_file_and_no_other() {
        let input = format!("9999\n{}", "1 up\n2\n".repeat(9999));
        let folder = folder_with(&[("in", &input)]);
        assert_eq!(shell(folder.path(), "ulimit -f 8; \"$0\" in -o in").status.code(), Some(1));
        assert_eq!(names_in(folder.path()), ["in"]);
        assert!(fs::read_to_string(folder.path().join("in")).unwrap() == input);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn being_killed_leaves_no_file() {
        let folder = folder_with(&[]);
        let mut command = Command::new(BINARY);
        command
            .args(["-o", "out"])
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // The note on the title shows that the output is open.
        child.stdin.as_ref().unwrap().write_all(b"Title\n2\n").unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0; 4]).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(names_in(folder.path()), [""; 0]);
    }

    #[test]
    fn the_owner_stays_and_a_read_only_folder_is_named() {
        let folder = folder_with(&[("in", INPUT), ("out", "old")]);
        let out = folder.path().join("out");
        // Only root can give a file away, and only others heed a folder's mode.
        let is_root = chown(&out, Some(NOBODY), Some(NOBODY)).is_ok();
        let owner = || out.metadata().map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        assert_eq!(run_in(folder.path(), &["in", "-o", "out"], "").code, 0);
        assert_eq!((owner(), fs::read_to_string(&out).unwrap().as_str()), (before, ANSWER));

        // `NOBODY` may not be able to reach the build's folder.
        assert!(shell(folder.path(), "cp \"$0\" program").status.success());
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o555)).unwrap();
        let mut command = Command::new(folder.path().join("program"));
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        let run = command.args(["in", "-o", "out"]).current_dir(&folder).output().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
        let message = String::from_utf8(run.stderr).unwrap();
        assert!(message.contains("the folder `.` is read-only"), "{message}");
    }
}

#[test]
fn a_folder_in_place_of_a_file_is_called_a_folder() {
    let folder = folder_with(&[("in", INPUT)]);
    fs::create_dir(folder.path().join("sub")).unwrap();
    let run = run_in(folder.path(), &["sub"], "");
    assert_eq!((run.code, run.stderr.as_str()), (1, "error: `sub` is a folder, not a file\n"));
    let run = run_in(folder.path(), &["in", "-o", "sub"], "");
    assert!(run.code == 1 && run.stderr.to_lowercase().contains("is a directory"), "{run:?}");
}

#[test]
fn names_outside_ascii_are_read_and_written() {
    let folder = folder_with(&[("입력 é.in", INPUT)]);
    for call in [["입력 é.in", "--output-dir", "답"], ["입력 é.in", "-o", "입력 é.in"]] {
        assert_eq!(run_in(folder.path(), &call, "").stderr, "");
    }
    for name in ["답/입력 é.out", "입력 é.in"] {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), ANSWER);
    }
}

#[cfg(windows)]
mod windows {
    use std::io::{Read, Write};
    use std::process::Stdio;

    use super::*;

    #[test]
    fn wildcards_are_expanded() {
        let folder = folder_with(&[]);
        let class = folder.path().join("my class [1]");
        fs::create_dir(&class).unwrap();
        for name in ["a.in", "B.IN", "풀이.in", ".hidden.in", "c.txt"] {
            fs::write(class.join(name), INPUT).unwrap();
        }
        let absolute = format!(r"{}\?.txt", class.display());
        for (pattern, answers) in [
            (r"my class [1]\*.in", &["B.out", "a.out", "풀이.out"][..]),
            ("my*/a.in", &["a.out"]),
            (&absolute, &["c.out"]),
        ] {
            let run = run_in(folder.path(), &[pattern, "--output-dir", "out"], "");
            assert_eq!(names_in(&folder.path().join("out")), answers, "{run:?}");
            fs::remove_dir_all(folder.path().join("out")).unwrap();
        }
        let run = run_in(folder.path(), &["*.none"], "");
        assert!(run.code == 1 && run.stderr.contains("cannot open `*.none`"), "{run:?}");
    }

    #[test]
    fn being_interrupted_leaves_no_file() {
        let folder = folder_with(&[]);
        let mut command = crate::common::interruptible();
        command.args(["-o", "out"]).current_dir(&folder);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The note on the title shows that the output is open.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(b"Title\n2\n").unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0; 4]).unwrap();
        assert_eq!(names_in(folder.path()).len(), 1);
        crate::common::interrupt(&mut child);
        assert_eq!(names_in(folder.path()), [""; 0]);
    }
}
