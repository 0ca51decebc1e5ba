//! Rewrites a copy of Java, Kotlin or Go source so that its file names go through the shim:
//!
//! ```text
//! new FileReader(folder + "B.in")   →   new FileReader(super2048.Shim.path(folder + "B.in"))
//! ```
//!
//! These languages cannot replace a library's function as they run, and their users may have no C
//! compiler for a library that intercepts the calls. So the calls are found by their tokens.

use std::ops::Range;

use super::lexer::Code;
use crate::formats::Language;
use crate::text::search::is_among;

const JVM_TAKE_A_NAME: &str = "FileReader FileWriter FileInputStream FileOutputStream PrintWriter \
    PrintStream RandomAccessFile Formatter";
const JVM_RESOURCES: &str =
    "getResource getResourceAsStream getSystemResource getSystemResourceAsStream";
const GO_TAKE_A_NAME: &str = "Open Create OpenFile ReadFile WriteFile Remove RemoveAll Mkdir \
    MkdirAll Stat Lstat Truncate CreateTemp MkdirTemp TempFile";

/// Some tokens, and the texts to put before and after them.
struct Wrap(Range<usize>, &'static str, &'static str);

/// `source` with calls of the shim put in. Every line keeps its number.
pub fn rewritten(source: &[u8], language: Language) -> Vec<u8> {
    let code = Code::new(source);
    wrapped(source, &code, wraps(&code, language))
}

fn wraps(code: &Code, language: Language) -> Vec<Wrap> {
    let mut wraps = Vec::new();
    for name in code.indexes().filter(|&name| code.token(name + 1) == "(") {
        if language == Language::Go {
            wraps.extend(in_go(code, name).into_iter().map(|it| Wrap(it, "super2048_path(", ")")));
        } else {
            wraps.extend(on_the_jvm(code, name, language));
        }
    }
    wraps
}

fn wrapped(source: &[u8], code: &Code, wraps: Vec<Wrap>) -> Vec<u8> {
    let mut insertions = Vec::new();
    for Wrap(tokens, before, after) in wraps {
        if !tokens.is_empty() {
            // At one offset the wraps must nest: first come the closing texts, innermost first,
            // and then the opening texts, outermost first.
            let length = tokens.len() as isize;
            insertions.push((code.tokens[tokens.end - 1].end, false, length, after));
            insertions.push((code.tokens[tokens.start].start, true, -length, before));
        }
    }
    // The last insertion is made first, so that the offsets of the others stay right.
    insertions.sort();
    let mut copy = source.to_vec();
    for (at, _, _, text) in insertions.into_iter().rev() {
        copy.splice(at..at, text.bytes());
    }
    copy
}

/// What to wrap, if anything, in the call of the function or the constructor at token `name`.
fn on_the_jvm(code: &Code, name: usize, language: Language) -> Option<Wrap> {
    // If `start < name`, this is a call of a method. It is the library's unless the source defines
    // it.
    let (word, start) = (code.token(name), code.start_of_chain(name));

    // A `File` or a `Path` may be made of several parts, so the whole object is wrapped.
    let makes_a_path = match (code.before(name, 2), word) {
        (_, "File" | "Path") => is_constructor(code, name, language),
        ("Paths", "get") | ("Path", "of") => true,
        (_, "getPath" | "resolve" | "resolveSibling") => {
            code.token(name + 2) != ")" && start < name && !code.defines(word)
        }
        _ => false,
    };
    let tokens = if makes_a_path {
        start..(code.end_of(name + 2, ")") + 1).min(code.tokens.len())
    } else if is_among(word, JVM_TAKE_A_NAME) && is_constructor(code, name, language) {
        code.argument(name + 2)
    } else if is_among(word, JVM_RESOURCES) && start < name && !code.defines(word) {
        // The class or its loader is commented out, and the shim takes its place.
        return Some(Wrap(start..name - 1, "/*", "*/super2048.Shim"));
    } else {
        return None;
    };
    Some(Wrap(tokens, "super2048.Shim.path(", ")"))
}

/// Kotlin has no `new`, so there a constructor is any call that the source does not define.
fn is_constructor(code: &Code, name: usize, language: Language) -> bool {
    code.token(code.start_of_chain(name)) == "new"
        || language == Language::Kotlin && !code.defines(code.token(name))
}

/// The arguments that are file names, in the call of the function at token `name`.
fn in_go(code: &Code, name: usize) -> Vec<Range<usize>> {
    if !is_among(code.before(name, 2), "os ioutil") {
        return Vec::new();
    }
    let first = code.argument(name + 2);
    match code.token(name) {
        "Rename" | "Link" | "Symlink" => vec![code.argument(first.end + 1), first],
        word if is_among(word, GO_TAKE_A_NAME) => vec![first],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{Go, Java, Kotlin};
    use super::*;

    /// In `marked`, `«` and `»` stand around each expression that must be found.
    fn finds(language: Language, marked: &str) {
        let source = marked.replace(['«', '»'], "");
        let code = Code::new(source.as_bytes());
        let marks = wraps(&code, language).into_iter().map(|wrap| Wrap(wrap.0, "«", "»"));
        let copy = wrapped(source.as_bytes(), &code, marks.collect());
        assert_eq!(String::from_utf8(copy).unwrap(), marked);
    }

    #[test]
    fn what_only_looks_like_a_file_is_left_alone() {
        finds(Java, "// new File(a)\n/* new File(b) */ print(\"new File(c)\");");
        finds(Java, "String resolve(int a) { return this.resolve(a); } file.getPath();");
        finds(Kotlin, "val a = b?.resolve(c)");
        finds(Kotlin, "data class Path(val moves: String)\nval start = Path(\"\")");
    }

    #[test]
    fn a_call_that_is_never_closed_is_no_panic() {
        for source in ["new File(", "new FileReader(", "os.Rename(", ".resolve(a)", "a).resolve(b)"]
        {
            for language in [Go, Java, Kotlin] {
                assert!(rewritten(source.as_bytes(), language).len() >= source.len());
            }
        }
    }

    #[test]
    fn wraps_that_start_together_nest() {
        assert_eq!(
            rewritten(b"new FileReader(A.class.getResource(a).getFile())", Java),
            b"new FileReader(super2048.Shim.path(/*A.class*/super2048.Shim.getResource(a).getFile()))"
        );
    }

    #[test]
    fn names_are_found() {
        finds(Java, "return «to.resolve(a)»; return «(b).resolve(c)»;");
        finds(Java, r#"new Scanner(«new java.io.File(folder, "a")»); new Scanner("text");"#);
        finds(Java, r#"new PrintWriter(«new FileWriter(«"a"»)»); lines(«Paths.get(a, b)»);"#);
        finds(Java, r#"return ««Path.of(a)».resolve(b)»; f(«A.class.loader()».getResource(a));"#);
        finds(Kotlin, "val a = b\n«File(c)».writeText(«java.io.File(d)».readText())");
        finds(Kotlin, "import java.io.File\nval out = PrintWriter(«name»)");
        finds(Go, r#"file, _ := os.Create(«`C:\out`»); os.Rename(«a», «b»)"#);
    }
}
