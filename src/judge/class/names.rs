//! What a file's name says: whether it is source code, and whether it is likely to be a solution.

use std::path::Path;

use super::items::Item;
use crate::formats::Language;
use crate::text::search::is_among;

/// The endings of common languages that the judge cannot build.
const OTHER_LANGUAGES: &str = "adb asm awk bas bash clj cob cr cs d dart elm erl ex exs f f90 f95 \
    fs fsx groovy hs ipynb jl kts lisp lua m ml mm nim pas php pl pp ps1 r rkt s scala scm sh \
    swift tcl ts v vb zig";
const HEADERS: &str = "h h++ hh hpp hxx inl ipp tpp";
/// Folders of tests, and folders that build tools fill with source files of their own.
const SIDE_FOLDERS: &str =
    "build CMakeFiles Debug dist obj out Release target test tests vendor venv x64";

/// The language of the program that this file can be a part of. C, C++ and their headers count as C.
pub fn family(path: &Path) -> Option<Language> {
    match Language::of(path) {
        Some(Language::Cpp) => Some(Language::C),
        None if is_header(path) => Some(Language::C),
        language => language,
    }
}

/// Whether the file is source code, also in a language that the judge cannot build.
pub fn is_source(path: &Path) -> bool {
    family(path).is_some() || is_among(&ending(path), OTHER_LANGUAGES)
}

/// In lower case and without its dot. Empty if there is none.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_header(path: &Path) -> bool {
    is_among(&ending(path), HEADERS)
}

/// Whether an archiver, an editor or the system made this, so that it is nobody's work.
pub fn is_litter(path: &Path) -> bool {
    let name = file_name(path);
    name.starts_with("._")
        || is_among(&name, "__MACOSX __pycache__ .DS_Store .git .hg .svn desktop.ini Thumbs.db")
}

/// Whether `child` is hidden, or is what a teacher keeps beside a class.
pub fn is_side_file(child: &Item) -> bool {
    let name = &child.name;
    let is_table = is_among(&ending(name), "csv json ods xlsx");
    let is_read_me = stem(name).eq_ignore_ascii_case("readme") && !is_source(name);
    file_name(name).starts_with('.') || !child.is_folder() && (is_table || is_read_me)
}

/// Whether `child` is something to read, such as a report.
pub fn is_document(child: &Item) -> bool {
    !child.is_folder() && is_among(&ending(&child.path), "doc docx htm html md odt pdf rtf txt")
}

/// Whether this is a folder of other people's code, which may hold many thousands of files.
pub fn is_library(path: &Path) -> bool {
    is_among(&file_name(path), "node_modules site-packages")
}

/// Whether the source file at this path in a student's folder is probably there to test or to build
/// another, or was made by a tool.
pub fn is_scaffolding(path: &Path) -> bool {
    for folder in path.ancestors().skip(1).map(file_name) {
        if is_among(&folder, SIDE_FOLDERS)
            || folder.starts_with('.')
            || folder.starts_with("cmake-build-")
        {
            return true;
        }
    }
    let stem = stem(path);
    let ends = ["_test", "_tests", "Test", "Tests", ".test", ".spec", ".config"];
    stem.starts_with("test_")
        || stem.starts_with('.')
        || ends.iter().any(|end| stem.ends_with(end) && stem != *end)
        || is_among(&file_name(path), "build.rs conftest.py gradlew mvnw setup.py")
        || is_among(&ending(path), "bash d kts ps1 sh")
}
