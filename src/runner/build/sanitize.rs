//! Builds C or C++ again with sanitizers or with warnings, and reads from what those print the line
//! of the user's own source that is at fault.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::native::{OLD_INLINE, Recipe};
use super::{Build, CompileError};
use crate::formats::Language;
use crate::runner::launcher::{Ending, Run};
use crate::runner::program::{Program, Purpose};
use crate::text::escape;
use crate::text::search::is_among;

/// A sanitized program needs more stack than the real one, whatever the judge allows.
pub const STACK_BYTES: u64 = 512 << 20;
const EXECUTABLE: &str = "sanitized.exe";
/// With the assertions, `std::vector` and its kin check each index. AddressSanitizer guards C's
/// global arrays only if they are not common symbols.
const SANITIZERS: &str = "-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined \
    -fno-sanitize-recover=all -fno-common -D_GLIBCXX_ASSERTIONS";
/// Leaking memory is no fault in a solution. An abort must print a stack trace too.
pub const ENVIRONMENT: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:verify_asan_link_order=0:color=never"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
];
/// The warnings that can explain a crash, a hang, or answers that change from run to run.
const TELLING_WARNINGS: &str = "return-type uninitialized maybe-uninitialized \
    sometimes-uninitialized array-bounds aggressive-loop-optimizations infinite-recursion \
    return-local-addr return-stack-address format format-overflow stringop-overflow div-by-zero";
const MOST_WARNINGS: usize = 3;

/// Something that a sanitizer or the compiler says about a line of the user's source.
pub struct Clue {
    /// Such as `main.cpp:12`.
    line: String,
    text: String,
    /// Whether a sanitizer proved that the program's behaviour is undefined.
    pub is_undefined: bool,
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.text)
    }
}

/// A C or C++ program, built again with sanitizers and run as the original is.
pub struct Sanitized<'a> {
    program: &'a Program<'a>,
    build: &'a Build<'a>,
    recipe: &'a Recipe,
    /// The path of the program, or else the compiler's first error. The compiler may have no
    /// sanitizers, or the program may link only when it is fully optimised.
    executable: &'a Result<OsString, String>,
}

impl<'a> Sanitized<'a> {
    /// `None` unless the judge built the `program` from C or C++. Only the first call builds it.
    pub fn new(program: &'a Program<'a>) -> Option<Self> {
        let build = program.build.as_ref()?;
        let recipe = build.recipe.as_ref()?;
        let executable = recipe.sanitized.get_or_init(|| build.with_sanitizers(recipe));
        Some(Self { program, build, recipe, executable })
    }

    /// The run, and what a sanitizer caught in it. `None` if the sanitized build failed.
    pub fn run(&self, input: &[u8], time_limit: Duration) -> Result<Option<(Run, Option<Clue>)>> {
        let Ok(executable) = self.executable else { return Ok(None) };
        let run = self.program.run_for(Purpose::Sanitizing(executable), input, time_limit)?;
        let clue = self.clue(&run);
        Ok(Some((run, clue)))
    }

    /// The compiler's first few [`TELLING_WARNINGS`]. They come from a build without sanitizers,
    /// because the sanitizers' checks keep the optimiser from finding some of them.
    pub fn compiler_warnings(&self) -> Vec<Clue> {
        let run = self.build.compile_c(self.recipe, "-O2", "-Wall -o warned");
        let messages = run.map(|run| run.stderr).unwrap_or_default();
        let messages = String::from_utf8_lossy(&messages);
        messages.lines().filter_map(|line| self.warning(line)).take(MOST_WARNINGS).collect()
    }

    /// The note for a sanitized build that failed, unless the user has had one for the same error.
    pub fn note_of_absence(&self) -> Option<String> {
        let error = self.executable.as_ref().err()?;
        self.program.launcher.once(format!(
            "the build with `-fsanitize=address,undefined` failed, so undefined behaviour is not \
             looked for: {error}"
        ))
    }

    /// The clue in a compiler's `message`, if that is one of the [`TELLING_WARNINGS`].
    fn warning(&self, message: &str) -> Option<Clue> {
        let (place, rest) = message.split_once(": warning: ")?;
        let (text, option) = rest.rsplit_once(" [-W")?;
        let text = format!("the compiler warns: {}", escape(text.as_bytes()));
        let clue = Clue { line: self.own_line(place)?, text, is_undefined: false };
        is_among(option.split(['=', ']']).next()?, TELLING_WARNINGS).then_some(clue)
    }

    /// What stopped a sanitized run, at the innermost line of the stack trace that is the user's.
    fn clue(&self, run: &Run) -> Option<Clue> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let (mut text, is_undefined) = stderr.lines().find_map(complaint)?;
        // The judge aborts a run that is out of time.
        if !is_undefined && matches!(run.ending, Ending::TimedOut) {
            text = "the program was still running here".to_owned();
        }
        let mut report = stderr.lines().skip_while(|line| complaint(line).is_none());
        let line = report.find_map(|line| self.own_line(line))?;
        Some(Clue { line, text: escape(text.as_bytes()), is_undefined })
    }

    /// The `file:line` in a message or a stack frame, if that file is the user's and not a library's.
    fn own_line(&self, text: &str) -> Option<String> {
        self.build.own_names.iter().find_map(|(name, own)| {
            // `name` is either a copy, and then `header` is empty, or a folder of the user's.
            let (header, rest) = text.split_once(name)?.1.split_once(':')?;
            let number: u32 = rest.split([':', ' ']).next()?.parse().ok()?;
            let is_beside = Path::new(header).iter().count() <= 1;
            is_beside.then(|| escape(format!("{own}{header}:{number}").as_bytes()))
        })
    }
}

impl Build<'_> {
    fn with_sanitizers(&self, recipe: &Recipe) -> Result<OsString, String> {
        let output = format!("-w -o {EXECUTABLE}");
        let mut result = self.compile_c(recipe, SANITIZERS, &output);
        // Old C may define a global in several files, or have a function that is only `inline`,
        // which the sanitizers' checks keep from being inlined.
        if self.language == Language::C && result.is_err() {
            result = self.compile_c(recipe, SANITIZERS, &format!("-fcommon {OLD_INLINE} {output}"));
        }
        match result {
            Ok(_) => Ok(self.folder.join(EXECUTABLE).into()),
            Err(error) => Err(error.downcast_ref().map_or(error.to_string(), CompileError::gist)),
        }
    }
}

/// If `line` opens a sanitizer's report, returns a description of the fault for the user, and
/// whether the report proves undefined behaviour.
fn complaint(line: &str) -> Option<(String, bool)> {
    if let Some((_, text)) = line.split_once(": runtime error: ") {
        return Some((text.to_owned(), true));
    }
    // The solution's own `assert` opens its condition with a backtick, and so does not match.
    if let Some((_, condition)) = line.split_once(": Assertion '") {
        let condition = condition.trim_end_matches("' failed.");
        let fault = if condition.contains("size()") {
            "an index is outside its container"
        } else if condition.contains("empty()") {
            "an empty container is read or popped"
        } else {
            "the standard library is misused"
        };
        return Some((format!("{fault} (`{condition}` is false)"), true));
    }
    let kind = line.split_once("ERROR: AddressSanitizer: ")?.1.split([' ', ':']).next()?;
    let (fault, is_undefined) = match kind {
        "ABRT" => ("the program aborts here, by an `assert` or an uncaught exception", false),
        // Running out of stack or memory proves no undefined behaviour, since a sanitized program
        // needs more of both than the real one.
        "stack-overflow" => ("the stack overflows, as in a recursion with no end", false),
        "allocator" | "out" | "out-of-memory" | "requested" => {
            ("the program asks for more memory than there is", false)
        }
        "SEGV" | "BUS" => ("memory that is not the program's is read or written", true),
        _ if kind.ends_with("flow") => ("memory outside an array is read or written", true),
        _ if kind.contains("use-after") => ("memory is used after its life has ended", true),
        _ => ("memory is misused", true),
    };
    Some((if is_undefined { format!("{fault} ({kind})") } else { fault.to_owned() }, is_undefined))
}
