//! Who the students are, which programs they have, and how a gradebook is filled in.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::items::Item;
use super::programs::Sources;
use super::*;

const MAIN: &str = "int main() {}";
const USES_BOARD: &str = "#include \"board.h\"\nint main() {}";

/// Reads the folder that holds the `files`, each of which is a program unless it is a header.
fn class(files: &[&str], arguments: &[&str]) -> Result<Class> {
    let folder = tempfile::tempdir().unwrap();
    for name in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, MAIN).unwrap();
    }
    let arguments: Vec<PathBuf> = arguments.iter().map(|name| folder.path().join(name)).collect();
    Class::read(&arguments, &[&folder.path().join("tests")])
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, reason: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(reason), "{message}");
}

/// A line for each student: the name, the id, and the own names of what they handed in.
fn students(files: &[&str], arguments: &[&str]) -> Vec<String> {
    let mut lines = Vec::new();
    for student in class(files, arguments).unwrap().students {
        let names: Vec<&str> = student.items.iter().map(|it| it.name.to_str().unwrap()).collect();
        let line = format!("{}|{}|{}", student.name, student.id, names.join(","));
        lines.push(line.replace('\\', "/"));
    }
    lines
}

#[test]
fn each_export_gives_the_student_and_the_own_name() {
    let exports: [(&[&str], &[&str]); 6] = [
        (
            &[
                "Student A_4711_assignsubmission_file/main.c",
                "Student A_4711_assignsubmission_onlinetext/onlinetext.html",
                "Student A_4712_assignsubmission_file_/main.c",
                "Student B_4713_assignsubmission_file_hw_3_1_main.c",
                "index.html",
            ],
            &["Student A|4711|,", "Student A|4712|", "Student B|4713|hw_3_1_main.c"],
        ),
        (
            &[
                "astudent_LATE_55_903_main-1.c",
                "astudent_LATE_55_904_Makefile-2",
                "b_student_56_905_part-1.h",
                "b_student_56_906_part-2.h",
                "cstudent_57_text.html",
            ],
            &[
                "astudent|55|main.c,Makefile",
                "b_student|56|part-1.h,part-2.h",
                "cstudent|57|text.html",
            ],
        ),
        (
            &["LATE_anon_Zz9_902_a_1_2_b.c", "anon_Xy7Qa_901_main.c"],
            &["Zz9|Zz9|a_1_2_b.c", "Xy7Qa|Xy7Qa|main.c"],
        ),
        (
            &[
                "Lab_3_1_2026_attempt_2026-10-01-10-30-00.txt",
                "Lab_3_1_a_x_attempt_2026-10-01-10-30-00.txt",
                "Lab_3_1_a_x_attempt_2026-10-01-10-30-00_main.c",
                "Lab_3_1_b_x_attempt_2026-10-01-10-30-00_a.c",
                "Lab_3_1_b_x_attempt_2026-10-02-10-30-00_a.c",
            ],
            &[
                "2026|2026|",
                "a_x|a_x|main.c",
                "b_x|b_x|2026-10-01-10-30-00/a.c,2026-10-02-10-30-00/a.c",
            ],
        ),
        (
            &["submission_444/main.c", "submission_445/main.c", "submission_metadata.yml"],
            &["submission_444|444|", "submission_445|445|"],
        ),
        (
            &["a/src/main.c", "a.pdf", "b.c", "c.pdf", "d.zip", "README.md", "tests/1.in"],
            &["a|a|,a.pdf", "b|b|b.c", "c|c|c.pdf", "d|d|d.zip"],
        ),
    ];
    for (files, expected) in exports {
        assert_eq!(students(files, &[""]), expected);
        let files = files.iter().filter(|file| !file.starts_with("tests"));
        let mut lower: Vec<String> = files.map(|file| format!("export/{file}")).collect();
        lower.push("__MACOSX/export/._a".to_owned());
        let lower: Vec<&str> = lower.iter().map(String::as_str).collect();
        assert_eq!(students(&lower, &[""]), expected);
    }
}

#[test]
fn a_lone_folder_is_the_class_or_its_only_student() {
    assert_eq!(students(&["all/a/main.c", "all/b/report.pdf"], &[""]), ["a|a|", "b|b|"]);
    assert_eq!(students(&["all/more/a.c", "all/more/b.c"], &[""]), ["a|a|a.c", "b|b|b.c"]);
    for files in [
        ["a/src/main.c", "a/include/board.h"],
        ["a/main.c", "a/board.h"],
        ["a/hw3.py", "a/hw3 (1).py"],
    ] {
        assert_eq!(students(&files, &[""]), ["a|a|"]);
    }
    assert_eq!(students(&["a/go.mod", "a/cmd/main.go", "a/tile/tile.go"], &[""]), ["a|a|"]);
    assert_refused(class(&["all/Makefile", "all/a/main.c", "all/b/main.c"], &[""]), "Makefile`");
}

#[test]
fn several_arguments_are_students_or_classes() {
    let files = ["one/a/x.c", "one/b/x.c", "two/c.c", "two/d.c", "e/main.c", "f/v1.c", "f/v2.c"];
    assert_eq!(students(&files, &["two", "one"]), ["c|c|c.c", "d|d|d.c", "a|a|", "b|b|"]);
    assert_eq!(
        students(&files, &["f", "e", "absent.c"]),
        ["f|f|", "e|e|", "absent|absent|absent.c"]
    );
    let same_names = ["a/hw_main.c", "b/hw_main.c"];
    assert_eq!(students(&same_names, &same_names), ["a|a|hw_main.c", "b|b|hw_main.c"]);
    let canvas = ["a_1_20_main.c", "a_1_21_board.h", "b_2_22_main.c"];
    assert_eq!(students(&canvas, &canvas), ["a|1|main.c,board.h", "b|2|main.c"]);
}

#[test]
fn names_that_only_look_like_an_export_never_join_students() {
    assert_eq!(
        students(&["hw_3_20238888_main.c", "hw_3_20239999_main.c"], &[""]).len(),
        2,
        "Canvas gives no student two files of one name"
    );
    for files in [
        &["hw_3_20238888_board.h", "hw_3_20238888_main.c", "hw_3_20239999_main.c"][..],
        &["a_board.py", "a_main.py", "b_main.py"],
        &["board.py", "main.py"],
        &["hw3 (1).py", "hw3.py"],
        &["Makefile", "a.c"],
        &["src/main.c", "docs/notes.md"],
    ] {
        assert_refused(class(files, &[""]), "seems to belong with a file beside it");
    }
    for files in [
        &["hw_3_20238888_slide.c", "hw_3_20239999_game.c"][..],
        &["hw_3_1_a.c", "lab_3_2_b.c", "x_4_3_c.c"],
    ] {
        assert_refused(class(files, &[""]), "as in an export of Canvas");
    }
    let sections = ["one/a/x.c", "one/b/x.c", "two/c/x.c", "two/d/x.c"];
    assert_refused(class(&sections, &[""]), "if they are classes");
    let repositories = ["a/hw1/x.c", "a/hw2/x.c", "b/hw1/x.c", "b/hw2/x.c"];
    assert_eq!(students(&repositories, &[""]), ["a|a|", "b|b|"]);
    assert_refused(class(&repositories, &["a", "b"]), "if they are classes");
    let data = ["a/x.c", "a/board_4_4_up.txt", "a/grid_2_2_up.txt", "b/x.c"];
    assert_eq!(students(&data, &[""]), ["a|a|", "b|b|"]);
    let twice = ["one/A_1_assignsubmission_file/x.c", "two/A_1_assignsubmission_file/x.c"];
    assert_refused(class(&twice, &[""]), "in two exports");
    assert_refused(class(&["README.md"], &[""]), "holds no submission");
}

#[test]
fn gradescope_names_the_submitters_but_not_earlier_ones() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Student A\n    :sid: '7'\n  \
        - :sid: '8'\n    :name: \"Student B\"\n  :history:\n  - :submitters:\n    - :name: Student C\n";
    assert_eq!(exports::gradescope_names(metadata)["submission_1"], ["Student A", "Student B"]);
}

/// A line for each likely start, with the parts of its first attempt.
fn programs(files: &[(&str, &str)]) -> Vec<String> {
    let (folder, mut items) = (tempfile::tempdir().unwrap(), Vec::new());
    for (index, (name, text)) in files.iter().enumerate() {
        let path = folder.path().join(index.to_string());
        fs::write(&path, text).unwrap();
        items.push(Item::on_disk(&path));
        items[index].name = name.into();
    }
    let sources = Sources::read(&items);
    let mut lines = Vec::new();
    for (start, _) in sources.starts().into_iter().filter(|(_, is_likely)| *is_likely) {
        let parts = sources.attempts(&start).remove(0);
        let names: Vec<&str> =
            [&start].into_iter().chain(parts).flat_map(|it| it.to_str()).collect();
        lines.push(names.join(" + "));
    }
    lines
}

#[test]
fn files_that_belong_together_are_one_program() {
    let files = [
        ("build/CMakeFiles/id.cpp", MAIN),
        ("include/board.h", ""),
        ("src/board.cpp", "/* int main() {} */"),
        ("src/draft.cpp", "oops"),
        ("src/solve.cpp", USES_BOARD),
        ("Board.java", "class Board { Tile tile; }"),
        ("BoardTest.java", "class BoardTest { Board board; }"),
        ("Game.java", "class Game { static void main(String[] a) { new Board(); } }"),
        ("Tile.java", "class Tile {}"),
        ("game.py", "from lib.board import slide"),
        ("lib/__init__.py", ""),
        ("lib/board.py", "if __name__ == '__main__': pass"),
        ("test_game.py", "import game"),
        ("run.sh", ""),
    ];
    assert_eq!(
        programs(&files),
        [
            "src/solve.cpp + include/board.h + src/board.cpp",
            "Game.java + Board.java + Tile.java",
            "game.py + lib/__init__.py + lib/board.py + test_game.py",
        ]
    );
}

#[test]
fn of_two_parts_with_one_name_the_nearer_is_taken() {
    let files =
        [("a/board.h", ""), ("a/main.c", USES_BOARD), ("b/board.h", ""), ("b/main.c", USES_BOARD)];
    assert_eq!(programs(&files), ["a/main.c + a/board.h", "b/main.c + b/board.h"]);
}

const MOODLE: &str = "\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Student A,Submitted,,20.00,-,\"=1, \"\"two\"\"\nlines\"
Participant 2,Student B,Submitted,3.00,20.00,-,007
Participant 4,Student D,No submission,,20.00,-,
";
const CANVAS: &str = "\
Student,ID,Section,Lab 2 (900),Lab 3 (901),Current Score
,,,,Manual Posting,
    Points Possible,,,5.00,20.00,(read only)
\"A, Student\",1,S,4.00,,80
\"B, Student\",2,S,,3.00,
\"D, Student\",4,S,,,
";

/// Student A scores 96.7, student B is not judged, and student C is in no sheet.
fn fill(sheet: &[u8], column: Option<&str>) -> Result<(Vec<u8>, Vec<String>)> {
    let files = ["A_1", "B_2", "C_3"].map(|it| format!("Student {it}_assignsubmission_file/a.c"));
    let students = class(&files.each_ref().map(String::as_str), &[""]).unwrap().students;
    let gradebook = Gradebook::read(sheet, column, &students)?;
    let notes = gradebook.notes.clone();
    Ok((gradebook.filled(&[Some(96.7), None, Some(50.0)])?, notes))
}

#[test]
fn only_the_marks_change_however_the_sheet_was_saved() {
    let moodle = (MOODLE, MOODLE.replace("Submitted,,", "Submitted,19.34,"), None);
    let canvas = (CANVAS, CANVAS.replace("4.00,,", "4.00,19.34,"), Some("lab 3"));
    let savings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace(',', ";").replace('.', ",").into(),
        |text| text.replace(',', "\t").into(),
        |text| format!("Marks for lab 3\n{text}").into(),
        |text| text.replace("Status", "Stätus").chars().map(|latin_1| latin_1 as u8).collect(),
    ];
    for (sheet, expected, column) in [moodle, canvas] {
        for save in savings {
            let (filled, notes) = fill(&save(sheet), column).unwrap();
            assert_eq!(
                filled.escape_ascii().to_string(),
                save(&expected).escape_ascii().to_string()
            );
            assert!(
                notes[0].ends_with(" (4)") && notes[1].ends_with(": Student C (3)"),
                "{notes:?}"
            );
        }
    }
}

#[test]
fn moodles_sheet_is_read_in_any_language() {
    let sheet = "ID,Name,Matrikel,Status,Bewertung,Bestwertung,Geändert\n\
        Teilnehmer/in1,Student A,7,Abgegeben,,\"10,00\",-\n";
    let filled = fill(sheet.as_bytes(), None).unwrap().0;
    assert_eq!(String::from_utf8(filled).unwrap(), sheet.replace(",,", ",\"9,67\","));
}

#[test]
fn a_groups_mark_goes_to_its_members_and_not_to_whoever_has_its_id() {
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n\
        Participant 1,Student X,Student C,,100\n\
        Participant 8,Student Y,Student A,,100\n\
        Participant 9,Student Z,Student A,,100\n";
    let filled = String::from_utf8(fill(sheet.as_bytes(), None).unwrap().0).unwrap();
    assert_eq!(filled, sheet.replace("C,,", "C,50.00,").replace("A,,", "A,96.70,"));
}

#[test]
fn an_excused_student_stays_excused() {
    let sheet = CANVAS.replace("4.00,,", "4.00,EX,");
    let (filled, notes) = fill(sheet.as_bytes(), Some("901")).unwrap();
    assert_eq!(filled, sheet.as_bytes());
    assert!(notes[2].starts_with("excused"), "{notes:?}");
}

#[test]
fn an_unclear_sheet_is_refused() {
    let labs = "which column takes the marks: `Lab 2 (900)`, `Lab 3 (901)`";
    let scale = MOODLE.replace("Maximum Grade", "Set").replace("20.00", "Good");
    for (sheet, column, reason) in [
        (CANVAS, None, labs),
        (CANVAS, Some("Lab 4"), labs),
        (CANVAS, Some("Section"), "`Section` has no maximum"),
        (&scale, None, "`Grade` has no maximum"),
        (&MOODLE.replace("pant ", "pant 9"), None, "no id in this sheet"),
        ("", None, "neither Moodle's"),
        ("name,mark\nStudent A,\n", None, "neither Moodle's"),
    ] {
        assert_refused(fill(sheet.as_bytes(), column), reason);
    }
}
