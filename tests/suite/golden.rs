//! Runs every `fixtures/<folder>/<name>.in`. A new case is that file and `<name>.out` or
//! `<name>.err`, the exact stdout and stderr. `<name>.args` replaces the folder's arguments.
//! `<name>.code` is the exit code, which is otherwise 1 for an error or a wrong answer, and else 0.

use std::fs;

fn check_folder(folder: &str, arguments: &str) {
    let mut checked = 0;
    for entry in fs::read_dir(crate::common::fixture(folder)).unwrap() {
        let input = entry.unwrap().path();
        if input.extension().is_none_or(|extension| extension != "in") {
            continue;
        }
        let beside = |extension| fs::read_to_string(input.with_extension(extension)).ok();
        let (stdout, stderr) = (beside("out"), beside("err"));
        assert!(stdout.is_some() || stderr.is_some(), "{input:?} has no expected result");
        let (stdout, stderr) = (stdout.unwrap_or_default(), stderr.unwrap_or_default());
        let is_failure = stderr.contains("error: ") || stdout.starts_with("wrong answer");
        let code = beside("code").map_or(is_failure.into(), |code| code.trim().parse().unwrap());
        let expected = crate::common::Run { code, stdout, stderr };
        let arguments = beside("args").unwrap_or_else(|| arguments.to_owned());
        let arguments: Vec<&str> = arguments.split_whitespace().collect();
        assert_eq!(
            crate::common::run(&arguments, fs::read(&input).unwrap()),
            expected,
            "{input:?}"
        );
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
fn super2048() {
    check_folder("2048", "");
}

#[test]
fn tetris() {
    check_folder("tetris", "--problem tetris");
}

#[test]
fn fifteen() {
    check_folder("fifteen", "--problem fifteen");
}

#[test]
fn moves() {
    check_folder("move", "move left");
}

#[test]
fn judge_reports() {
    check_folder("judge", "");
}

#[test]
fn ai() {
    check_folder("ai", "ai hint");
}

#[test]
fn game_logs() {
    check_folder("game", "judge game");
}

#[test]
fn other_judges_formats() {
    for problem in crate::common::other_judges_problems() {
        check_folder(&problem, &format!("--problem {problem}"));
    }
}
