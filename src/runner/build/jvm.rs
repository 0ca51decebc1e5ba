//! Builds Java and Kotlin.

use anyhow::Result;

use super::{Build, Objection, SourceFile, first_to_compile, words, words_and};
use crate::formats::Rules;
use crate::runner::redirect::lexer::Code;
use crate::text::quote_path;

/// Without its optimising compiler, the virtual machine takes half the CPU time for a short job. A
/// long job takes longer than on the judge.
pub const QUICK_START: &str = "-XX:TieredStopAtLevel=1";
/// `-UsePerfData` keeps Java from writing to the system's temporary folder. `stringConcat=inline`
/// compiles `+` on strings now, which would otherwise be done at the start of each run.
const JAVAC: &str = "javac -J-XX:-UsePerfData -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 \
    -XDstringConcat=inline -nowarn -d classes";
const KOTLINC: &str = if cfg!(windows) { "kotlinc.bat" } else { "kotlinc" };
const SHIM: (&str, &str) = ("super2048/Shim.java", include_str!("../shims/Shim.java"));

impl Build<'_> {
    pub(super) fn java(&mut self, files: &[SourceFile]) -> Result<()> {
        let (rules, names) = (self.launcher.rules, Names::find(&files[0].text));
        if let Some(required) = rules.java_class
            && let Some(mismatch) = names.mismatch(required)
        {
            let judge = rules.judge;
            let text = format!("{mismatch}, but {judge} runs a class `{required}` in no package");
            self.objections.push(Objection { name: "class-name", text });
        }
        self.use_the_jvm()?;
        let class = names.main_class.unwrap_or("Main".into());
        self.run.extend(["-cp".into(), self.folder.join("classes").into(), class.into()]);

        // Any byte is valid Latin-1, so comments in an unknown encoding do no harm.
        let is_utf8 = files.iter().all(|file| str::from_utf8(&file.text).is_ok());
        let encoding = if is_utf8 { "UTF-8" } else { "ISO-8859-1" };
        let copies = self.add_rewritten_copies(files, SHIM)?;
        let judges_version = rules.java_release.map(|release| format!("--release {release}"));
        let attempts = judges_version.into_iter().chain([String::new()]).map(|version| {
            let command = format!("{JAVAC} -encoding {encoding} {version}");
            self.compile(&words_and(&command, &copies), Vec::new())
        });
        let (_, errors) = first_to_compile(attempts)?;
        self.object_to_version(&format!("Java {}", rules.java_release.unwrap_or(0)), &errors);
        Ok(())
    }

    pub(super) fn kotlin(&mut self, files: &[SourceFile]) -> Result<()> {
        self.use_the_jvm()?;
        // With `-jar`, Java ignores `-cp`, so the shim's class goes on the boot class path.
        let classes = format!("-Xbootclasspath/a:{}", self.folder.join("classes").display());
        self.run.extend([classes.into(), "-jar".into(), self.folder.join("solution.jar").into()]);

        let copies = self.add_rewritten_copies(files, SHIM)?;
        // Kotlin's compiler reads the shim, but leaves compiling Java to `javac`.
        if self.places.is_some() {
            self.compile(&words(&format!("{JAVAC} {}", SHIM.0)), Vec::new())?;
        }
        let command = format!("{KOTLINC} -nowarn -include-runtime -d solution.jar");
        let options = format!("-Xmx512m -XX:-UsePerfData -Djava.io.tmpdir=. {QUICK_START}");
        self.compile(&words_and(&command, &copies), vec![("JAVA_OPTS", options.into())])?;
        Ok(())
    }

    /// Makes [`Self::run`] start the virtual machine, with the judge's flags.
    fn use_the_jvm(&mut self) -> Result<()> {
        let Rules { stack_megabytes, java_flags, .. } = self.launcher.rules;
        self.starts_quickly = true.into();
        self.run = words(&format!(
            "java -XX:+IgnoreUnrecognizedVMOptions -XX:-UsePerfData -XX:+UseSerialGC \
             -Xss{stack_megabytes}m -Djava.io.tmpdir=. {java_flags}"
        ));
        // Java 8's compiler wants its output folder to exist.
        Ok(std::fs::create_dir_all(self.folder.join("classes"))?)
    }
}

/// The names in a Java source file that the compiler, the virtual machine and the judges care
/// about.
#[derive(Default)]
pub struct Names {
    /// Empty if there is no `package` line.
    package: String,
    public_class: Option<String>,
    /// The class that has `main`, with its package. Since Java 25, `main` may be in no class.
    main_class: Option<String>,
}

impl Names {
    pub fn find(source: &[u8]) -> Self {
        let (code, mut names) = (Code::new(source), Self::default());
        // For each method that is called `main`, its merit and the path of its class.
        let mut mains = Vec::new();
        // For each open brace, the class that it begins, if it begins one.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for index in code.indexes() {
            match code.token(index) {
                "package" => {
                    let parts = index + 1..code.end_of(index, ";");
                    names.package = parts.map(|index| code.token(index)).collect();
                }
                "public" => is_public = true,
                "class" | "enum" | "interface" | "record"
                    if code.before(index, 1) != "." && code.is_word(index + 1) =>
                {
                    declared = Some(code.token(index + 1));
                    if is_public && open.is_empty() {
                        names.public_class = declared.map(String::from);
                    }
                }
                "{" => open.push(declared.take()),
                "}" => {
                    open.pop();
                    is_public = false;
                }
                "main" if code.before(index, 1) == "void" => {
                    let path: Vec<&str> = open.iter().flatten().copied().collect();
                    // The classic `main(String[])` wins, and then one in the public class.
                    let takes_arguments = code.token(index + 2) != ")";
                    let is_in_public = path.first().copied() == names.public_class.as_deref();
                    mains.push(((takes_arguments, is_in_public), path.join("$")));
                }
                _ => {}
            }
        }
        match mains.into_iter().rev().max_by_key(|main| main.0) {
            // A file whose `main` is in no class is itself a class, which holds any others.
            Some((_, class)) if class.is_empty() => names.public_class = None,
            Some((_, class)) if names.package.is_empty() => names.main_class = Some(class),
            Some((_, class)) => names.main_class = Some(format!("{}.{class}", names.package)),
            None => {}
        }
        names
    }

    pub fn file_stem(self) -> String {
        self.public_class.unwrap_or("Main".into())
    }

    /// What keeps the source from being saved as `required`.java and run as that class, if
    /// anything.
    fn mismatch(&self, required: &str) -> Option<String> {
        if !self.package.is_empty() {
            return Some(format!("the source is in the package {}", quote_path(&self.package)));
        }
        if let Some(class) = self.main_class.as_ref().filter(|&class| class != required) {
            return Some(format!("`main` is in the class {}", quote_path(class)));
        }
        let class = self.public_class.as_ref().filter(|&class| class != required)?;
        Some(format!("the public class is {}", quote_path(class)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str) -> Names {
        let source = source.replace("MAIN", "public static void main(String[] a) {}");
        Names::find(source.as_bytes())
    }

    #[test]
    fn the_package_the_public_class_and_main_are_found() {
        let names = names(
            "package a.b; // class Not
             class Helper { public class Inner {} MAIN }
             public final class Main { static class Run { MAIN } }",
        );
        assert_eq!(names.package, "a.b");
        assert_eq!(names.public_class.as_deref(), Some("Main"));
        assert_eq!(names.main_class.as_deref(), Some("a.b.Main$Run"));
    }

    #[test]
    fn main_may_have_no_arguments_and_no_class() {
        assert_eq!(names("class B { static void main() {} }").main_class.unwrap(), "B");
        assert_eq!(names("class A { void main() {} } class B { MAIN }").main_class.unwrap(), "B");
        let compact = names("public record Cell(int tile) {} void main() {}");
        assert_eq!((compact.main_class, compact.public_class), (None, None));
        assert_eq!(names("public class Helper {}").public_class.unwrap(), "Helper");
    }

    #[test]
    fn only_the_required_class_in_no_package_matches() {
        for (source, mismatch) in [
            ("class Helper {} class Main { MAIN }", None),
            ("package a; class Main { MAIN }", Some("the source is in the package `a`")),
            ("class B { MAIN }", Some("`main` is in the class `B`")),
            ("public class B {} class Main { MAIN }", Some("the public class is `B`")),
        ] {
            assert_eq!(names(source).mismatch("Main").as_deref(), mismatch);
        }
    }
}
