//! `judge check` as Kattis/ICPC systems and testlib's users call it.

use std::fs;

use crate::common::{run_in, stdout};
use crate::judge::{folder_with, judge};

const FILES: [(&str, &str); 2] = [("in", "1\n2 left\n2 2\n0 4\n"), ("ans", "Case #1:\n4 0\n4 0\n")];

#[test]
fn kattis_arguments_mean_what_they_do_for_its_default_validator() {
    let folder = folder_with(&FILES);
    for (arguments, output, code) in [
        ("", "CASE #1:\x0b4 0 4 0", 42),
        ("case_sensitive", "Case #1: 4 0 4 0", 42),
        ("case_sensitive", "case #1:\n4 0\n4 0\n", 43),
        ("space_change_sensitive", "case #1:\n4 0\n4 0\n", 42),
        ("space_change_sensitive", "Case #1:\n4 0 \n4 0\n", 43),
        ("space_change_sensitive", "Case #1:\n4 0\n4 0", 43),
        ("space_change_sensitive", "Case #1:\n4 0\n4 0\n\n", 43),
        ("space_change_sensitive", "\u{feff}Case #1:\n4 0\n4 0\n", 43),
        ("case_sensitive", "\u{feff}Case #1:\n4 0\n4 0\n", 42),
        ("case_sensitive", "\u{feff}case #1:\n4 0\n4 0\n", 43),
        ("--foo -x --group 3 -all --bar=1", "case #1: 4 0 4 0", 42),
        ("--set small", "case #1: 4 0 4 0", 42),
        ("--foo case_sensitive", "case #1: 4 0 4 0", 43),
        ("--foo --problem swea-6109", "Case #1: 4 0 4 0", 3),
        ("", "Case #1: 4.0 0 4 0", 43),
        ("float_tolerance 1e-6", "Case #1: 4.0 0 4.0000001 -0", 42),
        ("float_tolerance 1e-6", "Case #1: 4.1 0 4 0", 43),
        ("float_relative_tolerance 0.1", "Case #1: 4.3 0 4 0", 42),
        ("float_absolute_tolerance 0.1 case_sensitive", "Case #1: 4.3 0 4 0", 43),
        ("float_tolerance", "Case #1: 4 0 4 0", 3),
    ] {
        let run = judge(&folder, &format!("check --kattis in ans . {arguments}"), output);
        assert_eq!(run.code, code, "{arguments}: {output:?}");
    }
}

#[test]
fn an_input_file_gets_the_verdict_that_a_piped_input_gets() {
    let cases = stdout(&["judge", "generate", "--cases", "500"], "");
    let (input, right) = (format!("Sample Input\n{cases}"), stdout(&[], &cases));
    let late = right.rfind(" 4 ").unwrap();
    for (output, code) in [
        (right.clone(), 0),
        (right.trim_end().to_owned(), 0),
        (right.replace("#400:\n", "#400: "), 0),
        (format!("{} 8 {}", &right[..late], &right[late + 3..]), 1),
        (right.replacen(" 4 ", " 8 ", 1), 1),
        (right[..right.len() / 2].to_owned(), 2),
        (format!("{right}2"), 2),
    ] {
        let folder = folder_with(&[("in", &input), ("out", &output), ("ans", &right)]);
        let careful = judge(&folder, "check - out", &input);
        assert!(careful.code == code && careful.stderr.starts_with("note: "), "{careful:?}");
        assert_eq!(judge(&folder, "check in - ans", &output), careful);
        assert_eq!(judge(&folder, "check in ans out", "").code, if code == 0 { 0 } else { 3 });
    }
}

#[test]
fn a_missing_output_is_the_contestants_fault_only_for_testlib() {
    let folder = folder_with(&FILES);
    for (call, code) in [
        ("--testlib in absent ans", 2),
        ("in absent ans report", 2),
        ("--testlib absent absent ans", 3),
        ("--testlib in absent absent", 3),
        ("in absent ans", 3),
        ("in ans --foo", 3),
        ("in ans ans --foo", 3),
    ] {
        assert_eq!(judge(&folder, &format!("check {call}"), "").code, code, "{call}");
    }
}

#[test]
fn a_testlib_call_gets_its_message_on_stderr_and_in_the_report() {
    let folder = folder_with(&FILES);
    let report = || fs::read_to_string(folder.path().join("report")).unwrap();
    for call in ["--testlib in - ans", "--testset tests --group 1 in - ans", "in - ans report"] {
        let run = judge(&folder, &format!("check {call}"), FILES[1].1);
        assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (0, "", "ok 1 case\n"));
    }
    assert_eq!(report(), "1 case");
    for (call, output, code, start, outcome) in [
        ("in - ans report -appes", "Case #1: 4 0 0 4", 1, "wrong answer ", "wrong-answer"),
        ("in - ans report -APPES", "<b>", 2, "wrong output format ", "presentation-error"),
        ("in - in report -appes", "", 3, "FAIL ", "fail"),
    ] {
        let run = judge(&folder, &format!("check {call}"), output);
        assert!(run.code == code && run.stderr.starts_with(start), "{run:?}");
        assert!(
            report().contains(&format!(r#"?><result outcome = "{outcome}">"#))
                && !report().contains("<b>")
        );
    }
}

#[test]
fn a_wildcard_that_names_three_outputs_loses_none() {
    let folder = folder_with(&[FILES[0], ("a.out", FILES[1].1), ("b.out", FILES[1].1)]);
    fs::write(folder.path().join("c.out"), FILES[1].1).unwrap();
    // An output that we wrote ourselves is no report either.
    assert_eq!(run_in(folder.path(), &["in", "--output-dir", "."], "").code, 0);
    for last in ["c.out", "in.out", "a.out"] {
        let run = judge(&folder, &format!("check in a.out b.out {last}"), "");
        assert!(run.code == 3 && run.stderr.contains("will not replace"), "{run:?}");
        assert_eq!(fs::read_to_string(folder.path().join(last)).unwrap(), FILES[1].1);
    }
}
