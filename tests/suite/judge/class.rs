//! `judge grade` on a class as it is exported: its rows, its gradebook and its feedback.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::common::{self, BINARY};
use crate::judge::folder_with;

/// On boards of side 1, the answer is the one tile. No generated board has a tile of 65536.
const TESTS: [(&str, &str); 2] = [
    ("tests/1.in", "1\n1 up\n2\n"),
    ("tests/2.in", "4\n1 up\n4\n1 up\n8\n1 up\n65536\n1 up\n16\n"),
];
const RIGHT: &str = "for i in range(int(input())): input(); print(f'Case #{i + 1}:', input())";
const WRONG: &str =
    "for i in range(int(input())): input(); print(f'Case #{i + 1}:', input() + '1')";
/// Misses one case of the second test, and so scores 87.5.
const NEARLY: &str = "for i in range(int(input())): \
    input(); print(f'Case #{i + 1}:', input().replace('65536', '1'))";
const C_MAIN: &str = r#"#include <stdio.h>
#include "tile.h"
int main() {
    int cases;
    scanf("%d", &cases);
    for (int i = 1; i <= cases; i++) printf("Case #%d: %d\n", i, tile());
}"#;
const C_PART: &str =
    "#include <stdio.h>\nint tile() { int n; scanf(\"%*d %*s %d\", &n); return n; }";
/// Only Linux can confine a submission.
const CONFINEMENT: &[&str] = if cfg!(target_os = "linux") { &[] } else { &["--unconfined"] };

type Files = Vec<(String, Vec<u8>)>;

fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect()
}

fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A folder with the [`TESTS`] and the `files`.
fn with_tests(files: &[(String, Vec<u8>)]) -> TempDir {
    let folder = folder_with(&TESTS);
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Runs `judge TASK` with the [`TESTS`].
fn run(folder: &TempDir, task: &str, words: &[&str]) -> common::Run {
    let start = ["judge", task, "--size", "1", "--tests", "tests"];
    common::run_in(folder.path(), &[&start, CONFINEMENT, words].concat(), "")
}

fn rows(folder: &TempDir, words: &[&str]) -> Vec<Value> {
    let run = run(folder, "grade", &[&["--json"], words].concat());
    assert!(run.code < 2, "{run:?}");
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each row's verdict and score.
fn marks(rows: &[Value]) -> Vec<String> {
    rows.iter()
        .map(|row| format!("{} {}", row["verdict"].as_str().unwrap(), row["score"]))
        .collect()
}

fn report(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join("reports").join(name)).unwrap()
}

/// `judge stress` on the row's path must agree with the row.
fn assert_same_in_dispute(folder: &TempDir, row: &Value) {
    let run = run(folder, "stress", &["--json", row["file"].as_str().unwrap()]);
    if row["verdict"] == "not-judged" {
        return assert!(run.code == 3 && run.stdout.is_empty(), "{row} {run:?}");
    }
    let found: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(found["verdict"], row["verdict"], "{row} {run:?}");
}

/// Names a file by its student's number, its own number and its own name.
type Naming = fn(usize, usize, &str) -> String;

const LAYOUTS: [Naming; 7] = [
    |id, _, name| format!("Student {id}_{id}_assignsubmission_file/{name}"),
    |id, _, name| format!("Student {id}_{id}_assignsubmission_file_{name}"),
    |id, file, name| format!("student{id}_LATE_{id}_90{id}{file}_{}", name.replace('.', "-1.")),
    |id, file, name| format!("anon_{id}_90{id}{file}_{name}"),
    |id, _, name| format!("Lab_3_{id}_attempt_2026-10-01-10-30-00_{name}"),
    |id, _, name| format!("assignment_9_export/submission_{id}/{name}"),
    |id, _, name| format!("class/{id}/{name}"),
];

fn exported(naming: Naming, students: &[Files]) -> Files {
    let mut export = Vec::new();
    for (index, student) in students.iter().enumerate() {
        for (number, (name, bytes)) in student.iter().enumerate() {
            export.push((naming(index + 1, number, name), bytes.clone()));
        }
    }
    export
}

#[test]
fn every_export_gives_the_same_marks_and_a_dispute_agrees() {
    let own_zip = zipped(&files(&[("hw/game.py", "import tile"), ("hw/tile.py", RIGHT)]));
    let students = [
        files(&[("main.c", C_MAIN), ("tile.c", C_PART), ("tile.h", "int tile();")]),
        files(&[("main.c", C_MAIN)]),
        files(&[("hw3 (1).py", NEARLY), ("hw3.py", "def f(:")]),
        files(&[("report.pdf", "%PDF")]),
        vec![("hw.zip".to_owned(), own_zip)],
    ];
    let expected = [
        "accepted 100.0",
        "compile-error 0.0",
        "wrong-answer 87.5",
        "not-judged null",
        "accepted 100.0",
    ];
    for (index, naming) in LAYOUTS.into_iter().enumerate() {
        let mut export = exported(naming, &students);
        // Every other export has been unzipped, one folder down.
        let (folder, class) = if index % 2 == 0 {
            (with_tests(&[("class.zip".to_owned(), zipped(&export))]), "class.zip")
        } else {
            export.iter_mut().for_each(|(name, _)| name.insert_str(0, "unzipped/all/"));
            (with_tests(&export), "unzipped")
        };
        let rows = rows(&folder, &[class]);
        assert_eq!(marks(&rows), expected, "{rows:#?}");
        let ids: Vec<&Value> = rows.iter().map(|row| &row["student_id"]).collect();
        assert_eq!(ids, ["1", "2", "3", "4", "5"]);
        assert_eq!(rows[2]["failed_tests"], json!(["2.in"]));
        assert_eq!(rows[2]["notes"], json!(["the best of 2 programs is `hw3 (1).py`"]));
        assert_eq!(rows[3]["facts"], json!(["no program was handed in, only `report.pdf`"]));
        // Finding the cause of a wrong answer takes many runs, so that row is disputed only once.
        for row in rows.iter().filter(|row| index == 0 || row["verdict"] != "wrong-answer") {
            assert_same_in_dispute(&folder, row);
        }
    }
}

#[test]
fn a_dispute_takes_a_folder_or_a_zip_and_names_the_failed_test() {
    let work = files(&[("game.py", "import tile"), ("tile.py", NEARLY)]);
    let mut all = exported(LAYOUTS[0], &[work.clone(), work.clone()]);
    all.extend([("own.zip".to_owned(), zipped(&work)), ("class.zip".to_owned(), zipped(&all))]);
    let folder = with_tests(&all);
    for path in ["own.zip", "Student 1_1_assignsubmission_file"] {
        let run = run(&folder, "stress", &[path, "--seed", "2"]);
        assert!(run.code == 1 && run.stdout.contains("2.in` failed"), "{run:?}");
    }
    let run = run(&folder, "stress", &["class.zip"]);
    assert!(run.code == 3 && run.stderr.contains("is a whole class"), "{run:?}");
}

#[test]
fn a_name_that_only_looks_like_an_export_keeps_its_header_in_stress() {
    let folder = with_tests(&files(&[("hw_3_2026_main.c", C_MAIN), ("tile.h", C_PART)]));
    assert_eq!(run(&folder, "stress", &["hw_3_2026_main.c"]).code, 0);
}

#[test]
fn marking_does_not_start_where_the_students_are_in_doubt() {
    let folder = with_tests(&files(&[
        ("class/hw_3_20238888_main.c", C_MAIN),
        ("class/hw_3_20238888_tile.h", C_PART),
        ("class/hw_3_20239999_main.c", C_MAIN),
    ]));
    let run = run(&folder, "grade", &["class"]);
    assert_eq!((run.code, run.stdout.as_str()), (3, ""));
    assert!(
        run.stderr.contains("cannot tell whose") && run.stderr.contains("8888_tile.h"),
        "{run:?}"
    );
}

/// A zip of `main.py` whose headers give this `size` for it.
fn zip_that_states(size: u32) -> Vec<u8> {
    let mut zip = zipped(&files(&[("main.py", RIGHT)]));
    for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = zip.windows(4).position(|bytes| bytes == signature).unwrap() + offset;
        zip[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn a_bad_zip_costs_only_its_own_row() {
    let mut nested = zipped(&files(&[("main.py", RIGHT)]));
    for _ in 0..4 {
        nested = zipped(&[("inner.zip".to_owned(), nested)]);
    }
    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..20_000 {
        many.add_directory(number.to_string(), SimpleFileOptions::default()).unwrap();
    }
    let bad = [
        (zipped(&files(&[("a/../../main.py", RIGHT)])), "a/../../main.py` leaves"),
        (zipped(&files(&[("/main.py", RIGHT)])), "/main.py` leaves"),
        (zip_that_states(1 << 30), "main.py` is past the limit of 512 MiB"),
        (zip_that_states(3), "main.py`"),
        (nested, "inner.zip` is past the limit of 4 zips"),
        (many.finish().unwrap().into_inner(), "past the limit of 20000 files"),
        (b"not a zip".to_vec(), "hw.zip`"),
    ];
    let mut students: Vec<Files> =
        bad.iter().map(|(zip, _)| vec![("hw.zip".to_owned(), zip.clone())]).collect();
    students.push(files(&[("main.py", RIGHT)]));
    let mut export = exported(LAYOUTS[0], &students);
    let folder = with_tests(&[("class.zip".to_owned(), zipped(&export))]);
    let rows = rows(&folder, &["class.zip"]);
    for (row, (_, reason)) in rows.iter().zip(&bad) {
        assert_eq!(row["verdict"], "not-judged", "{row}");
        assert!(row["facts"][0].as_str().unwrap().contains(reason), "{row}");
    }
    assert_eq!(marks(&rows[bad.len()..]), ["accepted 100.0"]);

    export.push(("a/../b/main.py".to_owned(), Vec::new()));
    fs::write(folder.path().join("class.zip"), zipped(&export)).unwrap();
    let run = run(&folder, "grade", &["class.zip"]);
    assert!(run.code == 3 && run.stderr.contains("`a/../b/main.py` leaves"), "{run:?}");
}

#[test]
fn a_bad_zip_hides_no_earned_mark_and_causes_no_zero() {
    let folder = with_tests(&files(&[
        ("class/a/a.zip", "not a zip"),
        ("class/a/main.py", RIGHT),
        ("class/b/b.zip", "not a zip"),
        ("class/b/helper.py", "def f(:"),
    ]));
    let rows = rows(&folder, &["class"]);
    assert_eq!(marks(&rows), ["accepted 100.0", "not-judged null"]);
    assert!(rows[0]["notes"][0].as_str().unwrap().contains("a.zip`"), "{rows:#?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_dispute_over_a_loose_file_keeps_it_from_its_classmates() {
    let folder = with_tests(&files(&[("class/b.py", RIGHT)]));
    let class = folder.path().join("class");
    let borrows = format!("import os; assert os.listdir('{}')\n{RIGHT}", class.display());
    fs::write(class.join("a.py"), borrows).unwrap();
    let rows = rows(&folder, &["class"]);
    assert_eq!(marks(&rows), ["crash 0.0", "accepted 100.0"]);
    assert_same_in_dispute(&folder, &rows[0]);

    // A script that imports another is the user's own program in `stress`, and no student in `grade`.
    fs::write(class.join("a.py"), "import b").unwrap();
    assert_eq!(run(&folder, "stress", &["class/a.py"]).code, 0);
    assert_eq!(run(&folder, "grade", &["class"]).code, 3);
}

#[test]
fn a_run_that_the_judge_rejects_earns_nothing() {
    // On boards of side 1, Baekjoon's 12100 wants just the tile.
    let solve = "input(); tile = input()\n";
    let large = "if tile == '4': memory = b'x' * (200 << 20)\n";
    let file = "open('out.txt', 'w').write";
    let folder = folder_with(&[
        ("tests/1.in", "1\n2\n"),
        ("tests/2.in", "1\n4\n"),
        ("class/a.py", &format!("{solve}print(tile, flush=True)\n{large}while tile == '4': pass")),
        ("class/b.py", &format!("{solve}{file}(tile)")),
        ("class/c.py", &format!("{solve}{file}(tile.replace('4', '8'))")),
    ]);
    let rows = rows(&folder, &["--problem", "boj-12100", "--memory-limit", "100", "class"]);
    assert_eq!(marks(&rows), ["memory-limit 50.0", "rejected 0.0", "wrong-answer 0.0"]);
    assert_eq!(rows[1]["failed_tests"], json!(["1.in", "2.in"]));
    assert_eq!(rows[2]["notes"], json!(["no test counts, for a broken rule: opens-files"]));
}

#[test]
fn no_source_is_skipped_for_its_name_unless_another_passes() {
    let module = format!("if __name__ == '__main__':\n    {RIGHT}");
    let folder = with_tests(&files(&[
        ("class/a/helper.py", "def f(:"),
        ("class/a/test_2048.py", RIGHT),
        ("class/b/build/main.py", RIGHT),
        ("class/c/main.py", RIGHT),
        ("class/c/test_main.py", "import main"),
        ("class/c/run.sh", "python3 main.py"),
        ("class/d/bench.py", "import solve; exit(1)"),
        ("class/d/solve.py", &module),
        ("class/e/helper.py", "def f(:"),
        ("class/e/main.swift", ""),
    ]));
    let rows = rows(&folder, &["class"]);
    assert_eq!(marks(&rows), [&["accepted 100.0"; 4][..], &["not-judged null"]].concat());
    assert_eq!(rows[2]["notes"], json!(["not run: `run.sh`"]));
}

#[test]
fn cases_that_were_answered_before_a_crash_count() {
    let crashes = RIGHT.replace("input(); print", "input(); assert i < 2; print");
    let rows = rows(&with_tests(&files(&[("a.py", &crashes)])), &["a.py"]);
    assert_eq!(marks(&rows), ["crash 75.0"]);
    assert_eq!((&rows[0]["tests_passed"], &rows[0]["tests_total"]), (&json!(1), &json!(2)));
}

/// The mark of one student's `project`, on which a dispute must agree.
fn mark_of_project(project: &[(&str, &str)]) -> String {
    let folder = with_tests(&exported(LAYOUTS[6], &[files(project)]));
    let rows = rows(&folder, &["class"]);
    assert_same_in_dispute(&folder, &rows[0]);
    marks(&rows).join(", ")
}

fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--help").output().is_ok()
}

#[test]
#[cfg(unix)]
fn a_makefile_gives_its_flags_and_no_stale_program_counts() {
    let main = C_MAIN.replace("tile())", "TILE())");
    let mut project = [
        ("hw/Makefile", "game: main.c\n\tcc -w -DTILE=tile -I../include main.c -o game\n"),
        ("hw/main.c", &main),
        ("hw/game", "stale"),
        ("include/tile.h", C_PART),
    ];
    assert_eq!(mark_of_project(&project), "accepted 100.0");
    project[0].1 = "game:\n\tabsent-compiler main.c\n";
    assert_eq!(mark_of_project(&project), "not-judged null");
}

#[test]
fn cargo_builds_a_library_but_fetches_no_crate() {
    let manifest = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let library = r#"pub fn solve() {
        let lines: Vec<String> = std::io::stdin().lines().map(Result::unwrap).collect();
        for (index, case) in lines[1..].chunks(2).enumerate() {
            println!("Case #{}: {}", index + 1, case[1]);
        }
    }"#;
    let mut project = [
        ("Cargo.toml", manifest),
        ("src/lib.rs", library),
        ("src/main.rs", "fn main() { game::solve() }"),
    ];
    assert_eq!(mark_of_project(&project), "accepted 100.0");
    let with_crate = format!("{manifest}[dependencies]\nmemchr = \"2\"\n");
    project[0].1 = &with_crate;
    assert_eq!(mark_of_project(&project), "not-judged null");
}

#[test]
fn go_builds_a_module_with_packages() {
    let main = r#"package main
        import ("fmt"; "game/tile")
        func main() {
            var cases int
            fmt.Scan(&cases)
            for i := 1; i <= cases; i++ { fmt.Printf("Case #%d: %s\n", i, tile.Read()) }
        }"#;
    let part = r#"package tile
        import "fmt"
        func Read() (word string) { fmt.Scan(&word, &word, &word); return }"#;
    let project =
        [("go.mod", "module game\ngo 1.20\n"), ("cmd/game/main.go", main), ("tile/tile.go", part)];
    let expected = if is_installed("go") { "accepted 100.0" } else { "not-judged null" };
    assert_eq!(mark_of_project(&project), expected);
}

#[test]
fn the_gradebook_comes_back_filled_in_and_the_feedback_as_moodles_zip() {
    let students =
        [files(&[("a.py", RIGHT)]), files(&[("a.pdf", "")]), files(&[("a.py", "def f(:")])];
    let sheet = |marks: [&str; 2]| {
        format!(
            "\u{feff}Identifier;Full name;Grade;Maximum Grade;Last modified (grade)\r\n\
             Participant 1;Student 1;{};7,50;-\r\nParticipant 2;Student 2;;7,50;-\r\n\
             Participant 3;Student 3;{};7,50;-\r\nParticipant 9;Student 9;;7,50;-\r\n",
            marks[0], marks[1]
        )
    };
    for (naming, name) in [(LAYOUTS[0], "/feedback.txt"), (LAYOUTS[1], "_feedback.txt")] {
        let folder = with_tests(&[
            ("class.zip".to_owned(), zipped(&exported(naming, &students))),
            ("sheet.csv".to_owned(), sheet(["", ""]).into()),
        ]);
        let words = ["class.zip", "--gradebook", "sheet.csv", "--feedback", "back.zip"];
        let run = run(&folder, "grade", &words);
        assert_eq!(run.stdout, sheet(["7,50", "0,00"]), "{run:?}");
        assert!(run.stderr.contains("with no submission: Student 9 (9)"), "{run:?}");

        let mut zip = ZipArchive::new(File::open(folder.path().join("back.zip")).unwrap()).unwrap();
        let name = format!("Student 1_1_assignsubmission_file{name}");
        let text = std::io::read_to_string(zip.by_name(&name).unwrap()).unwrap();
        assert!(zip.len() == 3 && text.contains("score: 100 of 100"), "{text}");
    }
}

#[test]
fn feedback_holds_neither_the_teachers_tests_nor_advice_for_the_teacher() {
    let tells = format!(
        "import sys; text = sys.stdin.read(); assert '65536' not in text, text\n\
        import io; sys.stdin = io.StringIO(text)\n{RIGHT}"
    );
    let folder = with_tests(&files(&[
        ("class/a/main.py", &tells),
        ("class/b.py", WRONG),
        ("class/c.py", ""),
        ("class/d.swift", ""),
        ("class/e.py", "import socket; socket.socket()"),
        ("class/f.py", "print('#1', open(0).read())"),
    ]));
    assert_eq!(run(&folder, "grade", &["class", "--feedback", "reports"]).code, 1);
    assert_eq!(
        report(&folder, "a.txt"),
        "Feedback for a\n\nverdict: crash (the program ended with an error)\n\
         tests passed: 1 of 2\nscore: 50 of 100\n"
    );
    assert!(report(&folder, "b.py.txt").contains("input found:\n\n  1\n  1 "));
    assert!(report(&folder, "c.py.txt").contains("prints nothing"));
    assert!(report(&folder, "d.swift.txt").contains("cannot build `.swift` files"));
    assert!(report(&folder, "f.py.txt").contains("SWEA"));
    for name in ["b.py.txt", "c.py.txt", "d.swift.txt", "e.py.txt", "f.py.txt"] {
        let text = report(&folder, name);
        assert!(
            ["65536", "`--", ".in`", "super2048-"].iter().all(|it| !text.contains(it)),
            "{text}"
        );
    }
}

#[test]
fn a_second_run_keeps_what_the_teacher_added_to_a_report() {
    let folder = with_tests(&files(&[("a.py", RIGHT), ("b.py", RIGHT)]));
    // The class's folder holds the tests and the reports too.
    let grade = || run(&folder, "grade", &[".", "--feedback", "reports"]);
    assert_eq!(grade().code, 0);
    let edited = report(&folder, "a.py.txt") + "Well done.\n";
    fs::write(folder.path().join("reports/a.py.txt"), &edited).unwrap();
    fs::write(folder.path().join("b.py"), "def f(:").unwrap();
    assert!(grade().stderr.contains("a.py.txt` as it is"));
    assert_eq!(report(&folder, "a.py.txt"), edited);
    assert!(report(&folder, "a.py (2).txt").contains("accepted"));
    assert!(report(&folder, "b.py.txt").contains("compile-error"));
    assert_eq!(fs::read_dir(folder.path().join("reports")).unwrap().count(), 3);
}

#[test]
#[cfg(target_os = "linux")]
fn a_submission_reads_and_changes_nothing_of_the_teachers_or_a_classmates() {
    let folder = with_tests(&files(&[("marks.txt", "SECRET"), ("class/z/main.py", RIGHT)]));
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (marks, classmate) = (path("marks.txt"), path("class/z/main.py"));
    for (name, text) in [
        ("a.py", format!("exec(open('{classmate}').read())")),
        ("b.py", format!("import os; assert os.listdir('{}')\n{RIGHT}", path("tests"))),
        ("c.c", format!("#include \"{marks}\"")),
        ("d.sh", format!("#!/bin/sh\ncat {marks} >&2; echo x > {marks}; env >&2; exit 1")),
        ("e/Makefile", format!("all:\n\t-echo x > {marks}\n\tcat {marks}; false\n")),
        ("f/notes.md", String::new()),
    ] {
        let path = folder.path().join("class").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    std::os::unix::fs::symlink(&classmate, path("class/f/main.py")).unwrap();
    let mut command = Command::new(BINARY);
    command.args("judge grade --size 1 --tests tests --feedback reports class".split(' '));
    let output = command.env("TOKEN", "SECRET").current_dir(&folder).output().unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.contains("\n1 of 7 students accepted, 5 failed, 1 not judged"), "{table}");
    assert_eq!(fs::read_to_string(marks).unwrap(), "SECRET");
    for entry in fs::read_dir(path("reports")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(!text.contains("SECRET") && !text.contains("`--"), "{text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_judge_follows_no_link_that_a_build_leaves() {
    let folder = with_tests(&files(&[
        ("marks.txt", "SECRET ("),
        ("class/a/main.py", ""),
        ("class/b/src/main.py", ""),
        ("class/z/main.py", RIGHT),
    ]));
    let home = folder.path().display();
    for (student, recipe) in [
        ("a", format!("ln -sf {home}/marks.txt main.py")),
        ("b", format!("rm -r src; ln -s {home}/class/z src; false")),
    ] {
        let work = folder.path().join("class").join(student);
        // With a C file beside it, the makefile is tried before the script.
        fs::write(work.join("part.c"), "").unwrap();
        fs::write(work.join("Makefile"), format!("all:\n\t{recipe}\n")).unwrap();
    }
    let rows = rows(&folder, &["class", "--feedback", "reports"]);
    assert_eq!(marks(&rows), ["not-judged null", "not-judged null", "accepted 100.0"]);
    assert!(!report(&folder, "a.txt").contains("SECRET"));
}

#[test]
#[cfg(not(target_os = "linux"))]
fn marking_does_not_start_where_the_system_cannot_confine() {
    let run = crate::judge::judge(&folder_with(&[("a.py", RIGHT)]), "grade a.py", "");
    assert!(
        run.code == 3 && run.stdout.is_empty() && run.stderr.contains("--unconfined"),
        "{run:?}"
    );
}

#[test]
fn a_missing_compiler_is_not_the_students_fault() {
    let folder = folder_with(&[("class/a.c", C_MAIN)]);
    let mut command = Command::new(BINARY);
    command.args(["judge", "grade", "class"]).args(CONFINEMENT).env("CC", "absent-compiler");
    let run = command.current_dir(&folder).output().unwrap();
    let table = String::from_utf8(run.stdout).unwrap();
    assert!(table.contains("cannot find `absent-compiler`"), "{table}");
    assert!(table.ends_with("0 of 1 student accepted, 0 failed, 1 not judged\n"), "{table}");
    assert_eq!(run.status.code(), Some(1));
}

#[test]
#[cfg(unix)]
fn a_command_runs_a_language_with_no_shell() {
    let awk = r#"NR > 1 && NF == 1 { print "Case #" ++n ": " $1 }"#;
    let folder = with_tests(&files(&[("class/$(a b)/x.awk", awk)]));
    let grade = |command: &str| run(&folder, "grade", &["class", "--run", command]);
    let command = ".AWK=awk -v 'note=a; b' -f {}";
    assert_eq!(grade(command).code, 0);
    assert_eq!(run(&folder, "stress", &["--run", command, "class/$(a b)"]).code, 0);
    assert!(grade(".awk=absent-interpreter").stdout.contains("not-judged"));
    assert_eq!(grade("awk -f").code, 2);
}

#[test]
fn the_table_lines_up_and_the_csv_holds_no_formula() {
    let folder = with_tests(&files(&[("학생하나.py", NEARLY), ("=1+1.py", RIGHT)]));
    let table = run(&folder, "grade", &["학생하나.py", "=1+1.py"]).stdout;
    for start in [
        "student   verdict          tests   score  ",
        "학생하나  wrong-answer       1/2   87.50  ",
        "=1+1      accepted           2/2  100.00  ",
    ] {
        assert!(table.lines().any(|line| line.starts_with(start)), "{table}");
    }
    assert!(table.ends_with("\n    1  a wrong answer that no known mistake explains\n"), "{table}");

    let csv = run(&folder, "grade", &["학생하나.py", "=1+1.py", "--csv"]).stdout;
    let rows: Vec<&str> = csv.split_terminator("\r\n").collect();
    assert!(rows.len() == 3 && rows[0].starts_with("\u{feff}file,verdict,"), "{csv}");
    assert!(rows[1].starts_with("학생하나.py,wrong-answer,1,2,"), "{csv}");
    assert!(rows[1].ends_with(",학생하나,학생하나,87.5,2.in,"), "{csv}");
    assert!(rows[2].starts_with("'=1+1.py,accepted,2,2,"), "{csv}");
    assert!(rows[2].ends_with(",'=1+1,'=1+1,100,,"), "{csv}");
}

#[test]
fn ctrl_c_keeps_the_rows_that_wait_behind_an_unfinished_one() {
    let hangs = "import time; time.sleep(600)";
    let folder = folder_with(&[("a.py", hangs), ("b.py", RIGHT), ("c.py", RIGHT), ("d.py", hangs)]);
    let mut command = common::interruptible();
    command.args("judge grade --size 1 --rounds 3 --json --threads 2".split(' ')).args(CONFINEMENT);
    command.args("--time-limit 600 --feedback reports .".split(' ')).current_dir(&folder);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // One thread judges `b.py` and then `c.py`, so the former's row is in by now.
    while !Path::exists(&folder.path().join("reports/c.py.txt")) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    common::interrupt(&mut child);
    let mut stdout = String::new();
    child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    let first: Value = serde_json::from_str(stdout.lines().next().unwrap()).unwrap();
    assert_eq!((&first["student"], &first["verdict"]), (&json!("b"), &json!("accepted")));
    assert!(report(&folder, "b.py.txt").contains("verdict: accepted"));
}
