//! Sorts one student's source files into programs.
//!
//! A program starts at a file that defines `main`, or at a script. The student's other files of that
//! language are its parts. Reading the text only suggests which start is the solution and which
//! parts it needs: the tests have the last word on the first, and the compiler on the second.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::items::Item;
use super::names::{family, is_header, is_scaffolding, is_source, stem};
use crate::formats::Language;
use crate::runner::Code;
use crate::text::decode;
use crate::text::search::contains;

/// How much of a file is searched for `main` and for the names of other files.
const SEARCHED_BYTES: u64 = 1 << 20;

pub struct Sources(Vec<Source>);

struct Source {
    /// The file's path in its student's folder.
    name: PathBuf,
    stem: String,
    /// `None` for a language that the judge cannot build.
    family: Option<Language>,
    is_scaffolding: bool,
    has_main: bool,
    /// The words in this file that are the stem of some source file.
    words: HashSet<String>,
}

impl Source {
    fn mentions(&self, other: &Self) -> bool {
        self.words.contains(&other.stem) && self.family == other.family && self.name != other.name
    }
}

impl Sources {
    /// Reads the source files among the `items`.
    pub fn read(items: &[Item]) -> Self {
        let files = items.iter().filter(|item| !item.is_folder() && is_source(&item.name));
        let stems: HashSet<_> = files.clone().map(|file| stem(&file.name)).collect();
        let mut sources = Vec::new();
        for file @ Item { name, .. } in files {
            let (text, family) = (decode(&file.start(SEARCHED_BYTES)), family(name));
            sources.push(Source {
                name: name.clone(),
                stem: stem(name),
                family,
                is_scaffolding: is_scaffolding(name),
                has_main: !is_scripted(family) && !is_header(name) && defines_main(&text),
                words: &possible_names(&text, family) & &stems,
            });
        }
        Self(sources)
    }

    pub fn count_programs(&self) -> usize {
        self.starts().iter().filter(|(_, is_likely)| *is_likely).count()
    }

    /// A script that another imports, if there is one.
    pub fn module(&self) -> Option<PathBuf> {
        let mut scripts = self.0.iter().filter(|source| is_scripted(source.family));
        let module = scripts.find(|script| self.0.iter().any(|other| other.mentions(script)))?;
        Some(module.name.clone())
    }

    /// The files at which a program may start, each with whether that is likely. It is not for a
    /// test, for a tool's file, or for a script that another imports.
    pub fn starts(&self) -> Vec<(PathBuf, bool)> {
        let mains = self.0.iter().filter(|source| source.has_main && !source.is_scaffolding);
        let mut starts = Vec::new();
        for source in &self.0 {
            // Where no file of a language has `main`, each is tried: it is a script, or else its
            // compiler tells the student what is missing.
            let is_start = source.has_main
                || source.family.is_none()
                || mains.clone().all(|main| main.family != source.family);
            if is_start && !is_header(&source.name) && source.stem != "__init__" {
                let is_module = is_scripted(source.family)
                    && self.0.iter().any(|other| !other.is_scaffolding && other.mentions(source));
                starts.push((source.name.clone(), !source.is_scaffolding && !is_module));
            }
        }
        starts
    }

    /// The sets of parts to build `main` with, the likeliest first: those that it mentions, directly
    /// or through others; then none; then all. So neither a draft that does not compile, nor a `.cpp`
    /// file that `main` includes, fails a program that is right.
    pub fn attempts(&self, main: &Path) -> Vec<BTreeSet<&PathBuf>> {
        let main = self.0.iter().find(|source| source.name == main).expect("it is a start");
        let mut others = self.neighbours(main);
        // A header or a module is read only if it is needed, so it harms no attempt.
        let harmless =
            others.iter().filter(|it| is_header(&it.name) || !lists_its_files(it.family));
        let fewest: BTreeSet<_> = harmless.map(|source| &source.name).collect();
        let (mut mentioned, mut unvisited) = (fewest.clone(), vec![main]);
        while let Some(file) = unvisited.pop() {
            for other in others.extract_if(.., |other| file.mentions(other)) {
                mentioned.insert(&other.name);
                unvisited.push(other);
            }
        }
        let mut all = mentioned.clone();
        all.extend(others.iter().filter(|other| !other.has_main).map(|other| &other.name));
        let mut attempts = Vec::new();
        for parts in [mentioned, fewest, all] {
            if !attempts.contains(&parts) {
                attempts.push(parts);
            }
        }
        attempts
    }

    /// The other files of the language of `main`. Of two files that a compiler would know by one
    /// name, such as `Board.java` and `old/Board.java`, the one nearer to `main` is meant.
    fn neighbours(&self, main: &Source) -> Vec<&Source> {
        let mut others: Vec<_> =
            self.0.iter().filter(|it| it.family == main.family && it.name != main.name).collect();
        others.sort_by_key(|other| {
            Reverse(other.name.iter().zip(&main.name).take_while(|(a, b)| a == b).count())
        });
        let mut names = HashSet::from([main.name.file_name()]);
        others.retain(|it| !lists_its_files(it.family) || names.insert(it.name.file_name()));
        others
    }
}

/// Whether the compiler is given every file of a program, and does not look for them itself.
fn lists_its_files(family: Option<Language>) -> bool {
    matches!(family, Some(Language::C | Language::Go | Language::Java | Language::Kotlin))
}

/// Whether the source `file` needs no other: it names no header of its own, no path to a module, and
/// none of its `siblings`.
pub fn stands_alone(file: &Item, siblings: &[Item]) -> bool {
    let text = decode(&file.start(SEARCHED_BYTES));
    let names = possible_names(&text, family(&file.path));
    let signs = ["include \"", "include\"", "include!", "#[path", "sys.path", "../"];
    !signs.iter().any(|sign| contains(&text, sign))
        && siblings.iter().all(|it| it.path == file.path || !names.contains(&stem(&it.path)))
}

/// Whether a program starts at the top of a file, and not at a function `main`.
fn is_scripted(family: Option<Language>) -> bool {
    matches!(family, Some(Language::JavaScript | Language::Python | Language::Ruby))
}

/// The words of `text` that may name another file. In a script, only the lines of imports are read.
/// In any other language, the word `main` is taken for the function and not for a file.
fn possible_names(text: &[u8], family: Option<Language>) -> HashSet<String> {
    let (is_script, mut words) = (is_scripted(family), HashSet::new());
    for line in
        String::from_utf8_lossy(text).split(['\n', '\r']).filter(|it| !is_script || is_import(it))
    {
        let parts = line.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '-');
        words.extend(parts.map(String::from));
    }
    if !is_script {
        words.remove("main");
    }
    words
}

fn is_import(line: &str) -> bool {
    let line = line.trim_start();
    let starts = ["import ", "from ", "} from ", "export * ", "export {", "require"];
    starts.iter().any(|start| line.starts_with(start))
        || line.contains("require(") && !line.starts_with("//")
}

/// A call such as `Other.main(args)` is no definition, nor is a `main` in a comment or a string.
fn defines_main(text: &[u8]) -> bool {
    let code = Code::new(text);
    code.indexes().any(|at| {
        code.token(at) == "main" && code.token(at + 1) == "(" && code.before(at, 1) != "."
    })
}
