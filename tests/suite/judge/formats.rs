//! Judging other judges' formats. Their solvers' goldens are in `fixtures/`.

use std::fs;

use crate::common::{other_judges_problems, stdout};
use crate::judge::{folder_with, judge};

/// The inputs of `judge generate --files`, each with its answer.
fn generated(problem: &str, options: &str) -> Vec<(String, String)> {
    let folder = folder_with(&[]);
    assert_eq!(
        judge(&folder, &format!("generate --problem {problem} --output-dir . {options}"), "").code,
        0
    );
    let read = |number: usize, ending: &str| {
        fs::read_to_string(folder.path().join(format!("{number:02}.{ending}"))).ok()
    };
    (1..).map_while(|number| read(number, "in").zip(read(number, "ans"))).collect()
}

#[test]
fn generated_files_are_valid_and_their_answers_accepted() {
    for problem in &other_judges_problems() {
        let files = generated(problem, "--files 14");
        for (input, answer) in &files {
            assert!(
                stdout(&["judge", "validate", "--problem", problem], input).starts_with("valid")
            );
            let check = judge(
                &folder_with(&[("in", input)]),
                &format!("check --problem {problem} in -"),
                answer,
            );
            assert_eq!(check.code, 0, "{check:?}");
        }
    }
}

#[test]
fn each_judge_compares_white_space_and_letter_case_in_its_own_way() {
    let (board, eights) =
        ("1\n2 left\n2 2\n0 4\n", "2\n\n1 2 3 4 5 6 7 x 8\n\n1 2 3 4 5 x 7 8 6\n");
    for (problem, input, output, code) in [
        ("12209", board, "Case #1: \n4 0 \n4 0\n\n", 0),
        ("12209", board, "Case #1: 4 0 4 0", 0),
        ("12209", board, "case #1:\n4 0\n4 0\n", 2),
        ("12209", board, "Case #1:\n4  0\n4  0\n", 2),
        ("12209", board, "Case #1:\n\n4 0\n4 0\n", 2),
        ("2048", board, "case #1:\n\n 4  0\n4 0\n", 0),
        ("652", eights, "r\n\nd\n", 0),
        ("652", eights, "r\nd\n", 2),
        ("652", eights, "r\n\nu\n", 1),
    ] {
        let folder = folder_with(&[("in", input)]);
        let check = judge(&folder, &format!("check --problem {problem} in -"), output);
        assert_eq!(check.code, code, "{problem} {output:?}: {check:?}");
    }
}

#[test]
fn a_file_of_one_case_points_to_files() {
    let run = judge(&folder_with(&[]), "generate --problem boj-1525 --cases 9", "");
    assert!(run.code == 2 && run.stderr.contains("--files 9"), "{run:?}");
}

#[test]
fn each_judge_has_its_own_rules_for_a_path() {
    let one_move = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n";
    let uva = format!("3\n{one_move}{}{one_move}", one_move.replace("0 15", "15 0"));
    let detour = |pairs: usize| format!("R\n\n{}R\n", "UD".repeat(pairs));
    for (problem, input, output, code) in [
        ("uva-10181", &uva[..], "R\n\nR", 0),
        ("uva-10181", &uva, "R\r\nLR\r\nR\r\n\r\n", 0),
        ("uva-10181", &uva, &detour(24), 0),
        ("uva-10181", &uva, &detour(25), 1),
        ("uva-10181", &uva, "R\nR\n", 1),
        ("uva-10181", &uva, "r\n\nr\n", 2),
        ("uva-10181", &uva, "R\n\n", 2),
        ("uva-10181", &uva, "R\n\nThis puzzle is not solvable.\n", 1),
        ("poj-1077", "1 2 3 4 5 6 7 x 8\n", &("ud".repeat(5000) + "r"), 0),
        ("poj-1077", "1 2 3 4 5 6 7 8 x\n", "\n", 0),
        ("poj-1077", "1 2 3 4 5 6 7 8 x\n", "unsolvable\n", 1),
        ("poj-1077", "2 1 3 4 5 6 7 8 x\n1 2 3 4 5 6 7 x 8\n", "unsolvable\nr\n", 0),
        ("hdu-1043", "2 1 3 4 5 6 7 8 x\n1 2 3 4 5 6 7 x 8\n", "unsolvable\n", 2),
        ("swea-6109", "2\n1 up\n2\n1 up\n4\n", "#1\r\n2 \r\n#2 4", 0),
        ("swea-6109", "2\n1 up\n2\n1 up\n4\n", "#1\n2\n#2\n2\n", 1),
        ("swea-6109", "2\n1 up\n2\n1 up\n4\n", "#1\n2\n#1\n4\n", 2),
        ("boj-1525", "1 2 3\n4 5 6\n7 0 8\n", "3\n", 1),
        ("boj-1525", "1 2 3\n4 5 6\n7 0 8\n", "1\n1\n", 2),
    ] {
        let run = judge(
            &folder_with(&[("in", input)]),
            &format!("check --problem {problem} in -"),
            output,
        );
        assert_eq!(run.code, code, "{output:.60}: {run:?}");
    }
}

#[test]
fn a_report_uses_the_judges_own_spelling() {
    for (problem, input, output, code, words) in [
        ("boj-12100", "1\n2\n", "02", 2, "`02` must be spelt `2`"),
        ("boj-12094", "1\n2\n", "+2", 2, "`+2` must be spelt `2`"),
        ("boj-1525", "1 2 3\n4 5 6\n7 0 8\n", "01", 2, "`01` must be spelt `1`"),
        ("2048", "1\n1 up\n2\n", "Case #1: 02", 1, "the right tile in the wrong spelling"),
        ("poj-1077", "1 2 3 4 5 6 7 x 8\n", "rr", 1, "move 2 (right) takes the blank off"),
        ("poj-1077", "1 2 3 4 5 6 7 x 8\n", "rr", 1, "  7 x 8"),
    ] {
        let call = format!("check --problem {problem} in -");
        let run = judge(&folder_with(&[("in", input)]), &call, output);
        assert!(run.code == code && run.stdout.contains(words), "{run:?}");
        assert!(!run.stdout.contains("rule") && !run.stdout.contains("mistake"), "{run:?}");
    }
}

#[test]
fn validate_holds_each_judges_limits() {
    let side_21 = format!("{}2\n", "0 ".repeat(20)).repeat(21);
    for (problem, input, words) in [
        ("poj-1077", " 2  3  4  1  5  x  7  6  8 \n", "valid"),
        ("poj-1077", "2 3 4 1 5 0 7 6 8\n", "expected `2 3 4 1 5 x 7 6 8`"),
        ("boj-1525", "1 2 3\n4 5 6\n7 8 9\n", "expected `7 8 0`, found `7 8 9`"),
        ("uva-10181", "1\n0 12 9 13\n15 11 10 14\n3 7 2 5\n4 8 6 1\n", "over 45 moves"),
        ("poj-1077", &"1 2 3 4 5 6 7 x 8\n".repeat(2), "the end of the file"),
        ("hdu-1043", &"1 2 3 4 5 6 7 x 8\n".repeat(200), "valid"),
        ("hdu-1043", "1 2 3 4 5 6 7 x 8\n1 2 3\n", "case 2"),
        ("swea-6109", &("200\n".to_owned() + &"1 up\n2\n".repeat(200)), "valid"),
        ("swea-6109", &format!("1\n21 up\n{side_21}"), "from 1 to 20"),
        ("boj-12100", "1\n0\n", "no tile"),
        ("boj-12094", &format!("21\n{side_21}"), "from 1 to 20"),
        ("kattis-2048", &("0 0 0 2\n".repeat(4) + "4\n"), "0 left, 1 up, 2 right or 3 down"),
    ] {
        let run = judge(&folder_with(&[]), &format!("validate --problem {problem}"), input);
        assert_eq!(run.code, i32::from(words != "valid"), "{run:?}");
        assert!((run.stdout + &run.stderr).contains(words), "{words}");
    }
}

#[test]
fn swea_has_the_answers_of_super_2048_under_its_own_labels() {
    let input = stdout(&["judge", "generate", "--cases", "1200", "--set", "small"], "");
    let [kick_start, swea] = ["2048", "swea-6109"].map(|name| stdout(&["--problem", name], &input));
    assert_eq!(swea, kick_start.replace("Case ", "").replace(':', ""));

    let folder = folder_with(&[("in", &input)]);
    for (problem, output, advice) in
        [("2048", swea, "SWEA 6109"), ("swea-6109", kick_start, "Kick Start")]
    {
        let run = judge(&folder, &format!("check --problem {problem} in -"), output);
        assert!(run.code == 2 && run.stdout.contains(&format!("the label of {advice}")), "{run:?}");
    }
}

#[cfg(unix)]
mod eight {
    use serde_json::Value;

    use crate::common::BINARY;
    use crate::judge::{finding, folder_with};

    /// What `stress` finds of the solver, if its answers go through `sed` with this `script`.
    fn edited(problem: &str, script: &str) -> Value {
        let command = format!("'{BINARY}' --problem {problem} | sed '{script}'");
        let options = format!("--problem {problem} --set small --rounds 24 -- sh run.sh");
        finding(&folder_with(&[("run.sh", &command)]), &options)
    }

    #[test]
    fn the_solved_puzzle_hides_no_warning() {
        let source = format!(
            "import subprocess
path = subprocess.check_output([r'{BINARY}', '--problem', 'poj-1077'], stdin=open('in.txt'))
print(path.decode().strip() or 'unsolvable')"
        );
        let options = "--problem poj-1077 --set small --rounds 24 b.py";
        let found = finding(&folder_with(&[("b.py", &source)]), options);
        assert_eq!(found["input"], "1 2 3 4 5 6 7 8 x\n");
        assert!(found["facts"].to_string().contains("the program opens `in.txt`"), "{found}");
    }

    #[test]
    fn the_solved_puzzle_is_blamed_only_if_nothing_else_fails() {
        for problem in ["poj-1077", "hdu-1043"] {
            let found = edited(problem, "s/^$/unsolvable/");
            assert_eq!(found["verdict"], "wrong-answer");
            assert_eq!(found["input"], "1 2 3 4 5 6 7 8 x\n");
            assert!(found["facts"].to_string().contains("may never test"), "{found}");

            let found = edited(problem, "s/^$/unsolvable/; s/^[dlru]\\{9,\\}$/unsolvable/");
            let path =
                crate::common::stdout(&["--problem", problem], found["input"].as_str().unwrap());
            assert_eq!(path.trim().len(), 9, "{found}");
            assert!(!found["facts"].to_string().contains("may never test"), "{found}");
        }
    }

    #[test]
    fn answering_one_puzzle_is_enough_for_poj_but_not_for_hdu() {
        assert_eq!(edited("poj-1077", "1!d")["verdict"], "accepted");
        let found = edited("hdu-1043", "1!d");
        assert_eq!(found["verdict"], "malformed");
        assert_eq!(found["input"].as_str().unwrap().lines().count(), 2);
    }
}

#[cfg(unix)]
mod largest_tile {
    use std::process::Command;

    use tempfile::TempDir;

    use super::*;
    use crate::judge::{finding, program};

    /// A folder with `./solve MOVES FAULT`.
    fn built() -> TempDir {
        let folder = folder_with(&[("solve.cpp", &program("largest_tile.cpp"))]);
        let mut compiler = Command::new("c++");
        assert!(
            compiler
                .args(["-O2", "solve.cpp", "-o", "solve"])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
        folder
    }

    /// Each is tried in all directions, and in each alone.
    const SLIDE_FAULTS: &str =
        "merges-twice merges-back wrong-end gap-blocks gap-left one-merge missing";
    const OTHER_FAULTS: &str = "not-restored start-ignored stuck-is-zero side-1-is-zero stale-flag \
        bad-index skips-last-cell skips-last-line side-20 stops-at-1024";

    #[test]
    fn forty_files_expose_every_fault() {
        let folder = built();
        let in_each_way = |fault| ["", "-l", "-r", "-u", "-d"].map(|way| format!("{fault}{way}"));
        let mut faults = Vec::from_iter(SLIDE_FAULTS.split(' ').flat_map(in_each_way));
        faults.extend(OTHER_FAULTS.split(' ').map(str::to_owned));
        for (problem, moves, seed) in
            [("boj-12100", 5, 77), ("boj-12100", 5, 1313), ("boj-12094", 10, 77)]
        {
            let files = generated(problem, &format!("--files 40 --seed {seed}"));
            // A search of this program's is too slow for large, crowded boards.
            let is_quick = |(input, _): &(String, String)| {
                moves == 5 || input.split_whitespace().filter(|&tile| tile != "0").count() < 70
            };
            let (inputs, answers): (String, String) = files.into_iter().filter(is_quick).unzip();
            let passes = |moves: u32, fault: &str| {
                let mut solve = assert_cmd::Command::new(folder.path().join("solve"));
                solve
                    .args([&moves.to_string(), fault])
                    .write_stdin(&inputs[..])
                    .output()
                    .unwrap()
                    .stdout
                    == answers.as_bytes()
            };
            assert!(
                passes(moves, "none") && !passes(moves - 1, "none") && !passes(moves + 1, "none")
            );
            let hidden = Vec::from_iter(faults.iter().filter(|fault| passes(moves, fault)));
            assert!(hidden.is_empty(), "{problem}, seed {seed}: {hidden:?}");
        }
    }

    #[test]
    fn a_fault_of_merged_tiles_is_not_put_down_to_the_starting_ones() {
        let found = finding(&built(), "--problem boj-12100 -- ./solve 5 stops-at-2048");
        let facts = ["only when the right answer is 4096 or more"];
        assert_eq!(found["facts"], serde_json::json!(facts));
    }

    #[test]
    fn a_wrong_number_is_shrunk_and_its_rule_is_named_if_it_is_known() {
        let folder = built();
        for (arguments, mistake) in [
            ("5 merges-twice", Some("merges-twice")),
            ("5 merges-across-gap", Some("merges-across-gap")),
            ("5 seen-without-depth", Some("seen-without-depth")),
            ("5 one-copy", Some("not-restored")),
            ("5 start-ignored", Some("start-ignored")),
            ("6 none", Some("too-many-moves")),
            ("5 side-1-is-zero", Some("side-1-is-zero")),
            ("5 stops-at-1024", None),
        ] {
            let found = finding(
                &folder,
                &format!("--problem boj-12100 --set small --rounds 60 -- ./solve {arguments}"),
            );
            assert_eq!(
                (found["verdict"].as_str(), found["mistake"].as_str()),
                (Some("wrong-answer"), mistake),
                "{found}"
            );
        }
    }
}
