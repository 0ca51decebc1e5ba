//! Gets JavaScript, Python and Ruby ready. Their build only checks the syntax, and their shim is
//! loaded before the solution starts.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Build, Objection, SourceFile, first_to_compile, words_and};
use crate::runner::process::{largest_stack, machine_memory};
use crate::system::threads::lock;
use crate::text::search::contains;

/// Prints the path of the interpreter, and then each folder that it imports from.
const DESCRIBE: &str = "import os, sys; \
    os.write(1, getattr(os, 'fsencode', str)('\\n'.join([sys.executable] + sys.path)))";
const CHECK: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
const START: &str = "__import__('sitecustomize').run_solution()";

impl Build<'_> {
    pub(super) fn javascript(&mut self, files: &[SourceFile]) -> Result<()> {
        // Node's own limit on the stack must stay below the system's, or an overflow is a segfault.
        let stack = (largest_stack(self.launcher.rules.stack_megabytes << 20) >> 10) * 15 / 16;
        let heap = machine_memory().unwrap_or(0) >> 20;
        let node = format!("node --stack-size={stack} --max-old-space-size={heap} --require");
        let shim = self.add_file("super2048_shim.cjs", include_str!("../shims/node.cjs"))?;
        let copy = self.add_script(files, &node, shim)?;
        self.compile(&words_and("node --check", &[copy]), Vec::new())?;
        Ok(())
    }

    pub(super) fn ruby(&mut self, files: &[SourceFile]) -> Result<()> {
        let shim = self.add_file("super2048_shim.rb", include_str!("../shims/shim.rb"))?;
        let copy = self.add_script(files, "ruby -r", shim)?;
        self.compile(&words_and("ruby -c", &[copy]), Vec::new())?;
        Ok(())
    }

    /// Copies the files, and returns the name of the main one. That one runs by the `command`,
    /// whose last option loads the `shim`.
    fn add_script(
        &mut self,
        files: &[SourceFile],
        command: &str,
        shim: OsString,
    ) -> Result<OsString> {
        self.add_modules(files)?;
        let copy = self.add_copy(&files[0], &files[0].text)?;
        self.run = words_and(command, &[shim, self.folder.join(&copy).into()]);
        self.use_shim();
        Ok(copy)
    }

    pub(super) fn python(&mut self, files: &[SourceFile]) -> Result<()> {
        let main = &files[0];
        let text = String::from_utf8_lossy(&main.text);
        self.object_to_imports(&text);
        // `-S` skips the start-up code of installed packages, which can take longer than all the
        // rest. The processes that `multiprocessing` starts need that step to get the shim.
        let has_children = files.iter().any(|file| {
            contains(&file.text, "multiprocessing") || contains(&file.text, "concurrent")
        });
        let command = if has_children { "python -B -c" } else { "python -B -S -c" };
        let copy = self.add_script(files, command, START.into())?;
        // Otherwise Python prints in the user's code page, and fails on letters that it lacks.
        if cfg!(windows) {
            self.environment.push(("PYTHONUTF8", "1".into()));
        }

        let commands = python_commands(&text);
        let mut pythons = commands.into_iter().filter_map(|it| self.find_python(it)).peekable();
        ensure!(pythons.peek().is_some(), self.not_installed(commands[0]));
        let (paths, _) = first_to_compile(pythons.map(|paths| {
            let check = [paths[0].clone().into(), "-Sc".into(), CHECK.into(), copy.clone()];
            self.compile(&check, self.environment.clone()).and(Ok(paths))
        }))?;
        self.run[0] = paths[0].clone().into();
        self.environment.push(self.launcher.tools.python_path(&paths[1..]));
        self.environment.push(("SUPER2048_SOURCE", std::path::absolute(&main.path)?.into()));
        Ok(())
    }

    /// The paths that the interpreter behind `command` prints for [`DESCRIBE`], if there is one.
    /// The command is often a version manager's wrapper, which takes longer to start than a solution
    /// takes to run. So it is asked only once, and the interpreter is then started by its path.
    fn find_python(&self, command: &'static str) -> Option<Vec<PathBuf>> {
        let mut pythons = lock(&self.launcher.tools.pythons);
        pythons.entry(command).or_insert_with(|| self.describe_python(command)).clone()
    }

    fn describe_python(&self, command: &str) -> Option<Vec<PathBuf>> {
        // This run is not confined, so it also saves the shim's bytecode for the later ones. Python
        // imports from its working folder, so it gets an empty one with none of the solution's files.
        let folder = self.launcher.new_folder().ok()?;
        let describe = words_and(command, &["-c".into(), DESCRIBE.into()]);
        let variables = vec![
            self.launcher.tools.python_path(&[]),
            ("PYTHONUTF8", "1".into()),
            ("PYTHONDONTWRITEBYTECODE", "".into()),
        ];
        let run = self.launcher.compile(&folder, &describe, variables, None).ok()??;
        let mut paths: Vec<_> =
            String::from_utf8_lossy(&run.stdout).lines().map(PathBuf::from).collect();
        paths.retain(|path| path.is_absolute());
        // A stand-in for a missing interpreter, such as the Microsoft Store's, prints no path.
        (!paths.is_empty()).then_some(paths)
    }

    fn object_to_imports(&mut self, text: &str) {
        let rules = self.launcher.rules;
        for module in rules.refused_python_modules {
            if text.lines().any(|line| imports(line, module)) {
                let text = format!("{} refuses a source that imports `{module}`", rules.judge);
                self.objections.push(Objection { name: "judge-compiler", text });
            }
        }
    }
}

/// The commands to try. Much Python 2 is valid syntax for Python 3 too, so the check alone cannot
/// choose. The launcher `py` is all that Python's installer for Windows puts on the PATH.
fn python_commands(text: &str) -> [&'static str; 5] {
    let asks_for_2 =
        text.starts_with("#!") && text.lines().take(1).any(|it| it.contains("python2"));
    let uses_2 = ["raw_input", "xrange"]
        .iter()
        .any(|name| text.contains(&format!("{name}(")) && !text.contains(&format!("{name} =")));
    if asks_for_2 || uses_2 {
        ["python2", "py -2", "python", "python3", "py -3"]
    } else {
        ["python3", "python", "py -3", "python2", "py -2"]
    }
}

/// Whether a `line` of Python imports `module`, or something from it.
fn imports(line: &str, module: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    code.split(';').any(|statement| {
        let mut names = statement.split([' ', '\t', ',']).filter(|name| !name.is_empty());
        match names.next() {
            Some("import") => names.any(|name| name == module),
            Some("from") => names.next() == Some(module),
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_import_counts() {
        for line in ["import sys", "  import os,sys as s", "a = 1; import sys", "from sys import x"]
        {
            assert!(imports(line, "sys"), "{line}");
        }
        for line in ["# import sys", "import system", "import os # sys", "from os import sys"] {
            assert!(!imports(line, "sys"), "{line}");
        }
    }
}
