//! `judge check`, `generate` and `validate` through the real binary.

use std::fs;

use crate::common::{Run, run, run_in, stdout};
use crate::judge::{folder_with, judge};

const INPUT: &str = "2\n1 up\n2\n3 left\n2 2 4\n0 0 0\n0 2 0\n";
const ANSWER: &str = "Case #1:\n2\nCase #2:\n4 4 0\n0 0 0\n2 0 0\n";

/// Runs `judge check` where the files `in` and `ans` exist, with `output` on stdin.
fn check(
    arguments: &str,
    input: &str,
    answer: &str,
    output: impl AsRef<[u8]>,
) -> (Run, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    fs::write(folder.path().join("ans"), answer).unwrap();
    let arguments: Vec<&str> =
        ["judge", "check"].into_iter().chain(arguments.split_whitespace()).collect();
    (run_in(folder.path(), &arguments, output), folder)
}

#[test]
fn layout_case_and_encoding_do_not_matter() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let crlf = ANSWER.replace('\n', " \r\n");
    let outputs = [
        ANSWER.replace('\n', " ").to_uppercase().into_bytes(),
        format!("\u{feff}{crlf}").into_bytes(),
        utf16(&format!("\u{feff}{crlf}")),
    ];
    for output in outputs {
        for arguments in ["in -", "in - ans"] {
            let (run, _) = check(arguments, INPUT, ANSWER, &output);
            assert_eq!((run.code, run.stdout.as_str()), (0, "accepted: 2 cases\n"));
        }
    }
}

#[test]
fn each_fault_has_its_code_and_its_words() {
    let faults = [
        ("4 4 0", "8 0 0", 1, "likely mistake: a merged tile merges again"),
        ("4 4 0\n0 0 0\n2 0 0", "2 2 4\n0 0 0\n0 2 0", 1, "likely mistake: the board is unmoved"),
        (
            "4 4 0\n0 0 0\n2 0 0",
            "0 4 4\n0 0 0\n0 0 2",
            1,
            "(the program slides right when it should slide left)",
        ),
        ("#1", "#0", 2, "likely mistake: cases counted from 0"),
        (":", "", 2, "likely mistake: a missing colon"),
        ("4 4 0", "4, 4, 0", 2, "case 2, row 1, column 1: expected a number, found `4,`"),
        ("4 4 0", "4 4", 2, "case 2: expected 9 tiles in 3 rows, found 8"),
        ("4 4 0", "4 \x1b[2J 0", 2, "found `\\u{1b}[2J`"),
        ("2 0 0\n", "2 0 0\nCase #3:", 2, "the input has 2 cases, but the answers go on"),
        ("Case #1", "C\0a\0", 2, "has NUL bytes, as UTF-16 with no byte order mark does"),
        (ANSWER, "", 2, "case 1: missing"),
    ];
    for (right, wrong, code, words) in faults {
        let (run, _) = check("in -", INPUT, "", ANSWER.replace(right, wrong));
        assert!(run.code == code && run.stdout.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn a_mistake_is_named_only_if_it_explains_every_case() {
    let twice = "2\n3 left\n2 2 4\n0 0 0\n0 0 0\n3 left\n4 4 8\n0 0 0\n0 0 0\n";
    let (run, _) =
        check("in -", twice, "", "Case #1: 8 0 0 0 0 0 0 0 0 Case #2: 8 8 0 0 0 0 0 0 0");
    assert!(
        run.stdout.starts_with("wrong answer: 1 of 2 cases is wrong")
            && !run.stdout.contains("mistake")
    );
    let large = "1\n2 left\n1073741824 1073741824\n0 0\n";
    let (run, _) = check("in -", large, "", "Case #1: -2147483648 0 0 0");
    assert!(run.stdout.contains("likely mistake: 32-bit overflow"), "{run:?}");
}

#[test]
fn a_malformed_case_is_counted_apart_and_hides_no_mistake() {
    let input = "3\n3 left\n2 2 4\n0 0 0\n0 0 0\n1 up\n2\n1 up\n2\n";
    let (run, _) = check("in -", input, "", "Case #1: 8 0 0 0 0 0 0 0 0 Case 2: 2 Case #3: 2");
    let start = "wrong answer: 1 of 3 cases is wrong\n2 more cannot be read, the first being case 2: expected";
    assert!(run.stdout.starts_with(start) && run.stdout.contains("merges again"), "{run:?}");
}

#[test]
fn a_fault_in_input_answer_or_the_call_exits_3() {
    let calls = [
        ("in -", "2\n1 up\n2\n1 up\n3\n", ANSWER),
        ("in - ans", INPUT, "Case #1:\n2\n"),
        ("in - ans", INPUT, &ANSWER.replace("4 4", "8 0")),
        ("in - ans", INPUT, &format!("{ANSWER}Case #3:")),
        ("in missing", INPUT, ANSWER),
        ("in", INPUT, ANSWER),
        ("", INPUT, ANSWER),
        ("- -", INPUT, ANSWER),
        ("in - --nonsense", INPUT, ANSWER),
        ("--kattis in ans missing", INPUT, ANSWER),
    ];
    for (arguments, input, answer) in calls {
        let (run, _) = check(arguments, input, answer, "junk");
        assert_eq!((run.code, run.stdout.as_str()), (3, ""), "{arguments}: {run:?}");
    }
}

#[test]
fn kattis_gets_its_codes_and_a_message() {
    for (output, code, message) in [(ANSWER, 42, "accepted"), ("junk", 43, "malformed output")] {
        let (run, folder) = check("--kattis in ans . case_sensitive", INPUT, ANSWER, output);
        assert_eq!(run.code, code);
        assert!(
            fs::read_to_string(folder.path().join("judgemessage.txt"))
                .unwrap()
                .starts_with(message)
        );
    }
}

#[test]
fn any_shortest_puzzle_solution_is_accepted() {
    // Opposite the goal on a 2x2 board, both ways round take six moves.
    let input = "1\n0 3\n2 1\n";
    let answers = [
        ("6 DRULDR", 0, "accepted"),
        ("6 rdlurd", 0, "accepted"),
        ("8 DUDRULDR", 1, "solved in 8 moves, but 6 will do"),
        ("6 ULDRUL", 1, "the letters give the tile's way"),
        ("2 DR", 1, "do not reach the goal"),
        ("IMPOSSIBLE", 1, "the board can be solved"),
        ("5 DRULDR", 2, "expected a count and that many"),
    ];
    for (answer, code, words) in answers {
        for arguments in ["--problem fifteen in -", "--problem fifteen in - ans"] {
            let (run, _) =
                check(arguments, input, "Case #1: 6 RDLURD", format!("Case #1: {answer}"));
            assert!(run.code == code && run.stdout.contains(words), "{answer}: {run:?}");
        }
    }
    for output in ["Case #1: 6 DRULDR", "Case #1: 8 DUDRULDR"] {
        let (longer, _) = check("--problem fifteen in - ans", input, "Case #1: 8 DUDRULDR", output);
        assert!(longer.code == 3 && longer.stderr.contains("but 6 will do"), "{longer:?}");
    }
}

#[test]
fn the_listed_tetris_faults_are_named() {
    let faults = [
        ("1\n4 2 2\n5 0 0\n5 0 2\n", ".... xxxx", "the second of two adjacent full rows survives"),
        ("1\n4 2 2\n1 1 0\n6 1 0\n", ".xx. xx..", "rows are cleared before the height check"),
    ];
    for (input, field, name) in faults {
        let (run, _) = check("--problem tetris in -", input, "", format!("Case #1: {field}"));
        assert!(run.code == 1 && run.stdout.contains(name), "{run:?}");
    }
}

#[test]
fn a_seed_always_gives_the_same_file() {
    let file = |seed| stdout(&["judge", "generate", "--seed", seed], "");
    assert_eq!(file("7"), file("7"));
    assert_ne!(file("7"), file("8"));
}

#[test]
fn a_file_alone_is_stressed_and_a_mistyped_command_is_not() {
    let folder = folder_with(&[("mute.py", "")]);
    for call in ["mute.py --json", "--problem 12100 --rounds 1 --json mute.py"] {
        assert!(judge(&folder, call, "").stdout.contains("no-output"), "{call}");
    }
    let run = judge(&folder, "chekc in out", "");
    assert!(run.code == 2 && run.stderr.contains("'check'"), "{run:?}");
}

#[test]
fn a_default_file_has_every_side_with_every_direction() {
    let file = stdout(&["judge", "generate"], "");
    for side in 1..=20 {
        for direction in ["left", "right", "up", "down"] {
            assert!(file.contains(&format!("\n{side} {direction}\n")), "{side} {direction}");
        }
    }
    for tile in ["0", "1024"] {
        assert!(
            file.contains(&format!("{}\n", [tile; 20].join(" ")).repeat(20)),
            "a board of {tile}"
        );
    }
}

#[test]
fn generated_puzzles_take_at_most_45_moves() {
    let answers = stdout(
        &["--problem", "fifteen"],
        stdout(&["judge", "generate", "--problem", "fifteen"], ""),
    );
    let lengths: Vec<u32> =
        answers.lines().filter_map(|line| line.split(' ').nth(2)?.parse().ok()).collect();
    assert!((50..90).contains(&lengths.len()) && (35..=45).contains(lengths.iter().max().unwrap()));
}

#[test]
fn sizes_may_pass_the_contests_limits_but_not_the_solvers() {
    let file = stdout(&["judge", "generate", "--cases", "150", "--size", "37"], "");
    assert_eq!(stdout(&[], &file).lines().count(), 150 * 38);
    assert_eq!(run(&["judge", "validate"], &file).code, 1);
    assert_eq!(run(&["judge", "generate", "--size", "16385"], "").code, 2);
}

#[test]
fn validate_names_the_first_violation() {
    let violations = [
        ("1\r\n1 up\r\n2\r\n", "line 1: column 2: a carriage return"),
        ("\u{feff}1\n1 up\n2\n", "line 1: column 1: a byte order mark"),
        ("1\n1 up \n2\n", "line 2: column 5: a space at the end"),
        ("1\n1  up\n2\n", "column 2: more than one space"),
        ("1\n1,up\n2\n", "column 2: a stray character"),
        ("1\n\n1 up\n2\n", "found a blank line"),
        ("1\n01 up\n2\n", "line 2, case 1 of 1: expected `1 up`, found `01 up`"),
        ("1\n1 up\n+2\n", "expected `2`, found `+2`"),
        ("1\n1 RIGHT\n2\n", "expected `1 right`, found `1 RIGHT`"),
        ("1\n1 up\n2048\n", "from 0 to 1024"),
        ("1\n1 up\n6\n", "a power of two"),
        ("2\n1 up\n6\n1\tup\n2\n", "line 3, case 1 of 2: expected a tile"),
        (&format!("1\n21 up\n{}", format!("{}0\n", "0 ".repeat(20)).repeat(21)), "from 1 to 20"),
        ("01\n1 up\n2\n", "line 1: expected `1`, found `01`"),
        ("1\n2 up\n2 2 2 2\n", "line 3, case 1 of 1: expected `2 2`, found `2 2 2 2`"),
        ("Input\n1\n1 up\n2\n", "line 1: expected the number of cases"),
        ("0\n", "from 1 to 100"),
        ("1\n1 up\n2", "does not end in a newline"),
        ("1\n1 up\n2\n\n", "expected the end of the file"),
        ("2\n1 up\n2\n", "the input ends before this case"),
    ];
    for (input, words) in violations {
        let strict = run(&["judge", "validate"], input);
        assert!(strict.code == 1 && strict.stderr.contains(words), "{words}: {strict:?}");
        assert_eq!(run(&["judge", "validate", "--kattis"], input).code, 43);
    }
    assert_eq!(stdout(&["judge", "validate", "--set", "small"], INPUT), "valid: 2 cases\n");
    assert_eq!(run(&["judge", "validate", "--kattis"], INPUT).code, 42);
    assert_eq!(run(&["judge", "validate", "--problem", "tetris"], "1\n3 4 0\n").code, 1);
    assert_eq!(run(&["judge", "validate", "--problem", "fifteen"], "1\n1 2\n3 00\n").code, 1);
    assert_eq!(run(&["judge", "validate", "--problem", "fifteen"], "2\n1 2\n3 0\n").code, 1);
}

#[test]
fn the_headline_counts_missing_answers() {
    let input = "3\n1 up\n2\n1 up\n4\n1 up\n8\n";
    let (run, _) = check("in -", input, "", "Case #1: 4");
    assert!(
        run.stdout.starts_with("wrong answer: 1 of 3 cases is wrong\n2 more cannot be read, the first being case 2: missing"),
        "{run:?}"
    );
    let (run, _) = check("in -", input, "", "Case #1: 2");
    assert!(
        run.code == 2 && run.stdout.ends_with("case 2: missing, since the answers end before it\n"),
        "{run:?}"
    );
}

#[test]
fn an_output_that_many_rules_explain_gets_no_name() {
    for (board, given) in [
        ("2 left\n0 2\n0 0", "0 2 0 0"),
        ("2 left\n2 0\n0 0", "0 2 0 0"),
        ("3 left\n2 0 2\n0 0 0\n0 0 0", "2 2 0 0 0 0 0 0 0"),
    ] {
        let (run, _) = check("in -", &format!("1\n{board}\n"), "", format!("Case #1: {given}"));
        assert!(
            run.stdout.contains("too little to tell") && !run.stdout.contains("mistake"),
            "{run:?}"
        );
    }
}

#[test]
fn a_puzzle_is_judged_against_the_goal_that_is_asked_for() {
    let input = "1\n1 2 3\n8 4 0\n7 6 5\n";
    assert_eq!(check("--problem fifteen --goal spiral in -", input, "", "Case #1: 1 L").0.code, 0);
    assert_eq!(check("--problem fifteen in -", input, "", "Case #1: 1 L").0.code, 1);
    let goal = ["--problem", "fifteen", "--goal", "blank-first"];
    let file =
        stdout(&[&["judge", "generate", "--cases", "20", "--size", "3"], &goal[..]].concat(), "");
    assert!(file.contains("\n0 1 2\n3 4 5\n6 7 8\n"), "{file}");
}

#[test]
fn a_rectangle_is_judged_against_its_own_goal() {
    let input = "2 3\n1 2 3\n4 5 0\n2 3\n0 1 2\n4 5 3\n";
    let run = |output| check("--problem fifteen --goal paired in -", input, "", output).0;
    assert_eq!(run("Case #1: 3 ULL").code, 0);
    let wrong = run("Case #1: 3 LLU");
    assert!(wrong.code == 1 && wrong.stdout.contains("goal\n"), "{wrong:?}");
}

#[test]
fn a_puzzle_past_the_limit_of_work_gets_no_verdict_without_an_answer_file() {
    let input = "3 6\n0 1 2 3 4 5\n7 8 9 10 11 6\n13 14 15 16 17 12\n";
    let right = "Case #1: 7 RRRRRDD";
    let run = |arguments| check(&format!("--problem fifteen {arguments}"), input, right, right).0;
    let stopped = run("--max-positions 3 in -");
    assert!(stopped.code == 3 && stopped.stderr.contains("needs at least 7 moves"), "{stopped:?}");
    let trusting = run("--max-positions 3 in - ans");
    assert!(trusting.code == 0 && trusting.stdout.contains("gave up on 1 case"), "{trusting:?}");
    assert_eq!(run("in -").code, 0);
}

#[test]
fn shuffled_single_cases_come_from_the_whole_mix() {
    let header = |seed: u32| {
        let file = stdout(
            &["judge", "generate", "--cases", "1", "--shuffle", "--seed", &seed.to_string()],
            "",
        );
        file.lines().nth(1).unwrap().to_owned()
    };
    assert!(std::collections::HashSet::<String>::from_iter((0..30).map(header)).len() > 20);
}
