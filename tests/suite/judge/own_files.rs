//! Solutions that open, look for, make, move and remove files of their own.

use std::fs;

use crate::judge::{finding, folder_with, judge, program};

const BOTH: &str = "took `HOME/B.in` for the input and `HOME/B.out` for the output";
const IN_A_FOLDER: &str = "took `HOME/B.in` for the input and `HOME/out/B.out` for the output";
const READS: &str = "took `HOME/B.in` for the input and stdout for the output";
/// The note of a system with no Landlock.
const UNCONFINED: &str = "cannot keep a solution from writing";
/// The note of a compiler with no sanitizers, such as MinGW.
const UNSANITIZED: &str = "undefined behaviour is not looked for";

/// Asserts that the solution passes with this `note`, and that the user's folder is untouched.
/// `HOME` in its `main` stands for that folder.
fn passes(name: &str, main: &str, note: &str) {
    let folder = folder_with(&[("B.in", "stale"), ("B.out", "precious")]);
    let home = &folder.path().to_str().unwrap().replace('\\', "/");
    let (source, size) = match name.rsplit('.').next().unwrap() {
        "py" => (program("solve.py") + main, 3),
        "cc" | "cpp" => (program("solve.cpp") + main, 3),
        "c" => (main.to_owned(), 1),
        "mjs" => (program("side_1.js").replace("STATEMENTS", main), 1),
        other => (program(&format!("side_1.{other}")).replace("STATEMENTS", main), 1),
    };
    let source = source.replace("HOME", home);
    fs::write(folder.path().join(name), &source).unwrap();
    let run =
        judge(&folder, &format!("stress {name} --rounds 2 --size {size} --time-limit 100"), "");
    let passed =
        run.stdout.starts_with("passed: 2 rounds") && run.stdout.ends_with("verdict: accepted\n");
    assert!(run.code == 0 && passed, "{main}: {run:?}");
    let is_about_files = |note: &&str| !note.contains(UNCONFINED) && !note.contains(UNSANITIZED);
    let notes = String::from_iter(run.stderr.lines().filter(is_about_files));
    let said = notes.trim_start_matches("note: ");
    // On Windows, some languages turn a name's slashes into backslashes.
    let unified = |note: &str| note.replace(std::path::MAIN_SEPARATOR, "/");
    assert_eq!(unified(said), unified(&note.replace("HOME", home)), "{main}");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read("B.in"), read("B.out"), read(name)], ["stale", "precious", &source]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "{main}");
}

#[test]
fn cpp_is_built_and_given_its_files() {
    passes("plain.cc", "int main() { solve(cin, cout); }", "");
    passes(
        "parts.cpp",
        r#"int main() { string name = "HOME/B"; ifstream in(name + ".in"); char path[999];
           sprintf(path, "%s.out", name.c_str()); ofstream out; out.open(path, ios::app);
           cout << "working"; solve(in, out); }"#,
        BOTH,
    );
    passes(
        "windows.cpp",
        r#"int main() { freopen("C:\\Users\\me\\B.in", "r", stdin); solve(cin, cout); }"#,
        r"took `C:\Users\me\B.in` for the input and stdout for the output",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs GCC 9 or later")]
fn cpp_may_use_the_filesystem_library() {
    passes(
        "paths.cpp",
        r#"#include <filesystem>
           namespace fs = std::filesystem;
           int main() { fs::path home = "HOME"; fs::remove(home / "B.out");
           if (!fs::exists(home / "B.in") || !fs::create_directories(home / "out")) return 1;
           ifstream in(home / "B.in"); ofstream out(home / "B.out"); solve(in, out);
           fs::rename(string_view("HOME/B.out"), home / "out" / "B.out"); }"#,
        IN_A_FOLDER,
    );
}

#[test]
fn macros_aliases_and_types_do_not_hide_a_file() {
    passes(
        "b.cpp",
        r#"#define FR freopen
           struct Door { void open(int) {} };
           int main() { FR("HOME/B.in", "r", stdin); ofstream(string{"HOME/B.out"}).close();
           auto out = ofstream(); out.open("HOME/B.out"); solve(cin, out); }"#,
        BOTH,
    );
}

#[test]
fn a_file_that_is_named_by_hand_is_found_however_it_is_spelt() {
    let c = r#"int main() { ofstream out("résultat.out"); solve(cin, out); }"#;
    let python = r"solve(sys.stdin, open('.\\B.out', 'w'))";
    let folder = folder_with(&[
        ("b.cpp", &(program("solve.cpp") + c)),
        ("b.py", &(program("solve.py") + python)),
    ]);
    for words in ["résultat.out b.cpp", r".\B.out b.py", "B.out b.py"] {
        let found = finding(&folder, &format!("--rounds 1 --size 2 --output-file {words}"));
        assert_eq!(found["verdict"], "accepted", "{words}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_confined_solution_may_open_its_standard_streams_again() {
    let main =
        "open('/dev/stderr', 'w'); solve(open('/dev/stdin', 'r+'), open('/dev/stdout', 'w'))";
    passes("b.py", main, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_solutions_children_cannot_write_outside_the_scratch_folder() {
    let folder = folder_with(&[("B.out", "precious"), ("B.in", "precious")]);
    let home = folder.path().display();
    let main = format!(
        "import os\nassert os.system('echo > own && echo > /dev/null') == 0
os.system('echo > {home}/B.out; rm {home}/B.in; mkdir {home}/new')\nsolve(sys.stdin, sys.stdout)"
    );
    fs::write(folder.path().join("b.py"), program("solve.py") + &main).unwrap();
    let run = judge(&folder, "stress --rounds 1 b.py", "");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    let is_untouched = [read("B.in"), read("B.out")] == ["precious"; 2];
    let is_untouched = is_untouched && !folder.path().join("new").exists();
    assert!(run.code == 0 && is_untouched != run.stderr.contains(UNCONFINED), "{run:?}");
}

#[test]
#[cfg(unix)]
fn c_removes_and_makes_files_only_in_the_scratch_folder() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <sys/stat.h>
        #include <unistd.h>
        int main() { char name[] = "HOME/XXXXXX"; int cases, number = 0, tile; FILE *out;
          mkstemp(name); remove("HOME/B.out");
          if (chdir("HOME") || mkdir("out", 0700) || access("B.in", R_OK)) return 1;
          freopen("B.in", "r", stdin); unlink("B.in"); out = fopen("./draft", "wx");
          for (scanf("%d", &cases); number < cases && scanf("%*d %*s %d", &tile) == 1;)
            fprintf(out, "Case #%d:\n%d\n", ++number, tile);
          fclose(out); return rename("draft", "B.out"); }"#;
    passes("b.c", source, "took `B.in` for the input and `B.out` for the output");
}

#[test]
fn python_is_given_its_files() {
    passes("random.py", "import random\nsolve(sys.stdin, sys.stdout)", "");
    passes(
        "b.py",
        "name = 'HOME/B'\nsys.stdin = open(f'{name}.in')\nsolve(sys.stdin, open(name + '.out', 'w'))",
        BOTH,
    );
    passes(
        "b.py",
        "import argparse\nargparse.ArgumentParser()\nsolve(open(sys.argv[1]), open(sys.argv[2], 'w'))",
        "took `input.txt` for the input and `output.txt` for the output, with the arguments `input.txt output.txt`",
    );
    passes(
        "b.py",
        "if len(sys.argv) < 3: print('usage: b IN OUT')\nelse: solve(open(sys.argv[1]), open(sys.argv[2], 'x'))",
        "took `input.txt` for the input and `output.txt` for the output, with the arguments `input.txt output.txt`",
    );
    passes("b.py", "import os\nos.remove('HOME/B.out')\nsolve(sys.stdin, sys.stdout)", "");
    passes("b.py", "solve(sys.stdin, sys.stdout)\nopen('HOME/B.out', 'x')", "");
    let only_at_home = "try:\n open('local')\n print('debug')\nexcept OSError:\n pass\nsolve(sys.stdin, sys.stdout)";
    passes("b.py", only_at_home, "");
}

#[test]
fn python_may_look_for_make_move_and_remove_its_files() {
    for (main, note) in [
        ("assert os.path.isfile(IN) and Path(IN).exists(); solve(open(IN), sys.stdout)", READS),
        ("os.remove(OUT); os.makedirs('HOME/a/b'); solve(open(IN), sys.stdout)", READS),
        ("out = open(OUT, 'x'); solve(open(IN), out)", BOTH),
        ("assert not os.path.exists(OUT); solve(open(IN), open(OUT, 'w'))", BOTH),
        ("os.mkdir('HOME/out'); solve(open(IN), open('HOME/out/B.out', 'w'))", IN_A_FOLDER),
        ("Path('HOME/d').mkdir(); shutil.rmtree('HOME/d'); solve(open(IN), sys.stdout)", READS),
        ("shutil.copy(IN, 'debug.txt'); solve(open('debug.txt'), sys.stdout)", READS),
        (
            "text = sys.stdin.read(); Path(OUT).write_text(text); solve(io.StringIO(text), sys.stdout)",
            "",
        ),
        ("solve(open(IN), open('HOME/draft.py', 'w')); os.replace('HOME/draft.py', OUT)", BOTH),
        (
            "out = tempfile.NamedTemporaryFile('w', dir='HOME', delete=False); \
             solve(open(IN), out); out.close(); shutil.move(out.name, OUT)",
            BOTH,
        ),
        (
            "text = open(IN).read(); solve(io.StringIO(text), open(IN, 'w'))",
            "took `HOME/B.in` for the input and `HOME/B.in` for the output",
        ),
        (
            "solve(open(Path(__file__).resolve().parent / 'B.in'), sys.stdout)",
            "took `B.in` for the input and stdout for the output",
        ),
    ] {
        let start = "import io, os, shutil, tempfile\nfrom pathlib import Path\n";
        passes("b.py", &format!("{start}IN, OUT = 'HOME/B.in', 'HOME/B.out'\n{main}"), note);
    }
}

#[test]
fn a_name_may_change_from_run_to_run_or_be_in_another_module() {
    let main = "import os, helper\nsolve(helper.source(), helper.sink(os.getpid()))";
    let helper = "def source(): return open('B.in')\ndef sink(id): return open(f'B{id}.out', 'w')";
    let folder = folder_with(&[("b.py", &(program("solve.py") + main)), ("helper.py", helper)]);
    let run = judge(&folder, "stress --rounds 2 b.py", "");
    assert!(run.code == 0 && run.stderr.contains("took `B.in` for the input and `B"), "{run:?}");
}

#[test]
#[cfg_attr(windows, ignore = "needs both Rust and MinGW")]
fn rust_is_given_its_files() {
    let main = r#"use std::fs::{self, remove_file}; let _ = remove_file("HOME/B.out");
        let input = std::path::Path::new("HOME/B.in"); assert!(input.exists());
        fs::create_dir("HOME/out")?; fs::write("HOME/B.out", solve(fs::read_to_string(input)?))?;
        fs::rename("HOME/B.out", "HOME/out/B.out")"#;
    passes("b.rs", main, IN_A_FOLDER);
    let main = r#"use std::fs::{self as f};
        let _ = r"C:\data\"; f::write("HOME/B.out", solve(f::read_to_string("HOME/B.in")?))"#;
    passes("b.rs", main, BOTH);
}

#[test]
#[ignore = "needs Java and Node.js"]
fn java_and_node_are_given_their_files() {
    let java = r#"new File("HOME/B.out").delete(); Path folder = Paths.get("HOME/out");
        File out = folder.resolve("B.out").toFile(), draft = File.createTempFile("draft", "");
        Files.createDirectory(folder); out.getParentFile().mkdirs();
        solve(new Scanner(new File("HOME", "B.in")), new PrintStream(draft));
        Files.move(draft.toPath(), out.toPath());"#;
    passes("B.java", java, IN_A_FOLDER);
    let java = r#"solve(new Scanner(Main.class.getResourceAsStream("/B.in")), System.out);"#;
    passes("B.java", java, "took `/B.in` for the input and stdout for the output");
    let node = r#"const fs = require("fs"); fs.rmSync("HOME/B.out", {force: true});
        fs.mkdirSync("HOME/out"); if (fs.existsSync("HOME/B.in"))
        fs.createWriteStream("HOME/out/B.out", {flags: "wx"}).end(solve(fs.readFileSync("HOME/B.in")));"#;
    passes("b.js", node, IN_A_FOLDER);
    let node = r#"import {readFile} from "node:fs/promises"; console.log(solve(await readFile("HOME/B.in")));"#;
    passes("b.mjs", node, READS);
}

#[test]
#[ignore = "needs Go"]
fn go_is_given_its_files() {
    let go = r#"os.Remove("HOME/B.out"); os.Mkdir("HOME/out", 0700)
        os.WriteFile("HOME/B.out", solve(os.ReadFile("HOME/B.in")), 0600)
        os.Rename("HOME/B.out", "HOME/out/B.out")"#;
    passes("b.go", go, IN_A_FOLDER);
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin_is_given_its_files() {
    passes(
        "b.kt",
        r#"File("HOME/B.out").writeText(solve(FileReader("HOME/B.in").readText()))"#,
        BOTH,
    );
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_is_given_its_files() {
    passes("b.rb", "require 'set'\nrequire 'json'\nputs solve($stdin.read)", "");
    passes("b.rb", "$stdin.reopen('HOME/B.in')\nputs solve($stdin.read)", READS);
    let main = "Dir.mkdir('HOME/out')\nFile.open('HOME/B.out', 'w') { |out| out << solve(File.read('HOME/B.in')) }
        File.rename('HOME/B.out', 'HOME/out/B.out')";
    passes("b.rb", main, IN_A_FOLDER);
    passes("b.rb", "File.write('HOME/B.out', solve(open('HOME/B.in', &:read)))", BOTH);
}

#[test]
fn a_name_that_is_read_from_stdin_gets_no_input_blamed() {
    for main in [
        "solve(open(input()), sys.stdout)",
        "name = input('File: '); solve(open(name + '.in'), open(name + '.out', 'w'))",
    ] {
        let found = finding(&folder_with(&[("b.py", &(program("solve.py") + main))]), "b.py");
        assert_eq!(found["facts"][0], "the program reads the name of a file from stdin", "{found}");
        assert!(found["input"].is_null());
    }
}

#[test]
fn a_fault_of_a_program_with_files_is_not_put_down_to_them() {
    for (main, words) in [
        ("out = open('B.out', 'x'); open('B.in').read(); 1 / 0", "ZeroDivisionError"),
        ("open(sys.argv[1]).read(); 1 / 0", "ZeroDivisionError"),
        ("try: open('B.in')\nexcept OSError: print('no B1.in')\nelse: 1 / 0", "ZeroDivisionError"),
        ("open('log', 'w').write('start'); print('Case 1: 2')", "begins:\n  Case 1: 2"),
        ("pass", "prints nothing"),
    ] {
        let run =
            judge(&folder_with(&[("b.py", &format!("import sys\n{main}"))]), "stress b.py", "");
        assert!(run.stdout.contains(words) && !run.stdout.contains("source file"), "{run:?}");
    }
}
