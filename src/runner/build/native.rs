//! Builds C, C++ and Rust, and the shim that they share.
//!
//! The shim is a small library that intercepts the C library's file calls. Linux loads it through
//! `LD_PRELOAD`, macOS through `DYLD_INSERT_LIBRARIES`, and Windows as a DLL that the program
//! names.

use std::ffi::OsString;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::OnceLock;
use std::{env, fs, iter};

use anyhow::{Result, ensure};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::{Build, CompileError, EXECUTABLE, SourceFile, first_to_compile, words, words_and};
use crate::formats::Language;
use crate::runner::launcher::{Run, Words};
use crate::runner::redirect::lexer::Code;
use crate::system::conventions::ascii_alias;

/// Old solutions use names that a newer standard has taken, and new ones use its features. So these
/// standards are tried after the judge's own. Old compilers know only the draft names.
/// C89 is not among them, since there a `main` that lacks its `return` would seem to crash.
const C_STANDARDS: &str = "gnu17 gnu99 gnu2x";
const CPP_STANDARDS: &str = "gnu++17 gnu++2b gnu++2a gnu++11 gnu++98";

/// GCC 14 and Clang 16 refuse C that the judges' older compilers only warn about.
const AS_OLDER_COMPILERS: &str = "-fpermissive -fcommon -Wno-error=implicit-function-declaration \
    -Wno-error=implicit-int -Wno-error=int-conversion -Wno-error=incompatible-pointer-types \
    -Wno-error=return-type";

/// Clang refuses `P p = {v.size(), 1}`, which GCC accepts. The compiler looks in `fallback` last,
/// so GCC's own `bits/stdc++.h` wins where there is one, and Clang gets the judge's.
const AS_GCC: &str = "-Wno-narrowing -idirafter fallback";
const FALLBACK: (&str, &str) = ("fallback/bits/stdc++.h", include_str!("../shims/stdc++.h"));

/// Since C99, a function that is only `inline` links only if the optimiser inlines every call of
/// it, which depends on the compiler and its flags. With this flag it always links.
pub const OLD_INLINE: &str = "-fgnu89-inline";

/// Most of the time that a solution takes to compile goes into one of these headers.
const SLOW_HEADERS: [&str; 2] = ["<bits/stdc++.h>", "<iostream>"];

/// The shim's file, the compiler's arguments that build it, and its source.
const SHIM: (&str, &str, &str) = if cfg!(windows) {
    ("super2048_shim.dll", "-shared -static -x c shim.c", include_str!("../shims/windows.c"))
} else if cfg!(target_os = "macos") {
    ("shim.dylib", "-O0 -dynamiclib -x c shim.c", include_str!("../shims/macos.c"))
} else {
    ("shim.so", "-shared -fPIC -x c shim.c -ldl", include_str!("../shims/preload.c"))
};

/// How a C or C++ solution is compiled, apart from the flags that choose the kind of build.
#[derive(Clone)]
pub struct Recipe {
    /// The compiler, with the user's flags and the standard.
    compiler: Words,
    /// The sources, the include path, the macros and the libraries.
    arguments: Words,
    /// The one of the [`SLOW_HEADERS`] that can be precompiled for this solution.
    header: Option<&'static str>,
    /// The name of the program. Each recipe has its own, so that they can be tried at once.
    output: String,
    /// The path of the program with sanitizers once that is built, or why it could not be.
    pub sanitized: OnceLock<Result<OsString, String>>,
}

impl Build<'_> {
    pub(super) fn c(&mut self, files: &[SourceFile]) -> Result<()> {
        let (compiler, rules) = (compiler(self.language)?, self.launcher.rules);
        let is_c = self.language == Language::C;
        let judges = if is_c { &[rules.c_standard] } else { rules.cpp_standards };
        let others = if is_c { C_STANDARDS } else { CPP_STANDARDS }.split(' ');
        let mut standards = Vec::new();
        // A standard in the user's own flags comes first, and excuses the source from the judge's.
        let has_own_standard = compiler.iter().any(|word| starts_with(word, "-std="));
        if has_own_standard {
            standards.push(String::new());
        }
        for standard in judges.iter().copied().chain(others.filter(|it| !judges.contains(it))) {
            standards.push(format!("-std={standard}"));
        }
        if is_c {
            standards.push(format!("{OLD_INLINE} {}", standards[0]));
        }

        let arguments = self.c_arguments(files)?;
        // Precompiling pays only for the first standard, under which nearly every solution builds.
        let mut header = slow_header(files).filter(|_| cfg!(unix) && !is_c);
        let mut recipes = Vec::new();
        for (index, standard) in standards.iter().enumerate() {
            recipes.push(Recipe {
                compiler: [compiler.clone(), words(standard)].concat(),
                arguments: arguments.clone(),
                header: header.take(),
                output: format!("{index}{EXECUTABLE}"),
                sanitized: OnceLock::new(),
            });
        }
        // A mere typing error fails under every standard, at seconds each. So after the first, as
        // many are tried at once as there are cores.
        let groups =
            iter::once(&recipes[..1]).chain(recipes[1..].chunks(rayon::current_num_threads()));
        let (recipe, errors) = first_to_compile(groups.flat_map(|group| self.try_recipes(group)))?;
        // If all the judge's own standards failed, the real judge would not compile this source.
        if !is_c
            && !has_own_standard
            && errors.len() >= judges.len()
            && let [standard, ..] = judges
        {
            self.object_to_version(&standard.replace("gnu", "C").replace("2b", "23"), &errors);
        }
        self.run[0] = self.folder.join(&recipe.output).into();
        self.recipe = Some(recipe.clone());
        self.set_stack()
    }

    fn try_recipes<'r>(&self, recipes: &'r [Recipe]) -> Vec<Result<&'r Recipe>> {
        let attempts = recipes.par_iter().map(|recipe| {
            self.compile_c(recipe, "-O2", &format!("-w -o {}", recipe.output)).and(Ok(recipe))
        });
        attempts.collect()
    }

    /// Copies the sources, and returns [`Recipe::arguments`].
    fn c_arguments(&mut self, files: &[SourceFile]) -> Result<Words> {
        let mut arguments = vec![self.add_copy(&files[0], &files[0].text)?];
        for file in &files[1..] {
            if Language::of(&file.path).is_some() && !is_included(files, file) {
                arguments.push(self.add_copy(file, &file.text)?);
            }
        }
        // Headers are not copied, so the folder of each file goes on the include path.
        for file in files {
            let (home, given) = (ascii_alias(&file.home()), file.path.with_file_name(""));
            // GCC prints a folder with forward slashes on Windows too.
            let folder = home.join("").display().to_string().replace(MAIN_SEPARATOR, "/");
            let names = (folder.clone(), given.display().to_string());
            if !self.own_names.contains(&names) {
                arguments.push("-iquote".into());
                arguments.push(if cfg!(windows) { folder.into() } else { home.into() });
                self.own_names.push(names);
            }
        }
        self.add_file(FALLBACK.0, FALLBACK.1)?;
        self.add_shim();
        let lenient = if self.language == Language::C { AS_OLDER_COMPILERS } else { AS_GCC };
        let mut flags = format!("{lenient} -lm {}", self.stack_argument(""));
        for name in self.launcher.rules.defines {
            flags += &format!(" -D{name}");
        }
        if cfg!(windows) {
            // Otherwise the program takes the first C++ library on the PATH, which is often another
            // compiler's, and the shim would miss that library's calls.
            flags += " -static";
        }
        if cfg!(windows) && self.places.is_some() {
            // In a 32-bit program, a function's symbol starts with an underscore.
            flags += " super2048_shim.dll -Wl,-u,super2048_shim,-u,_super2048_shim";
        }
        Ok([arguments, words(&flags)].concat())
    }

    /// Compiles the solution by its `recipe`. The `flags` choose the kind of build, and the
    /// `others` are those that make no difference to a precompiled header.
    pub(super) fn compile_c(&self, recipe: &Recipe, flags: &str, others: &str) -> Result<Run> {
        let command =
            [&recipe.compiler[..], &recipe.arguments, &words(flags), &words(others)].concat();
        // The judge reads the compiler's messages, so they must be in English.
        let english = vec![("LC_ALL", "C".into())];
        if let Some(header) = self.precompiled_header(recipe, flags) {
            let quick = [&command[..], &["-include".into(), header]].concat();
            match self.compile(&quick, english.clone()) {
                // A failure that is not the source's may be that of a stale or damaged header.
                Err(error)
                    if error.downcast_ref().is_some_and(|it: &CompileError| !it.blames_source) => {}
                result => return result,
            }
        }
        self.compile(&command, english)
    }

    /// The path of a header that has been precompiled with the same compiler and `flags`.
    fn precompiled_header(&self, recipe: &Recipe, flags: &str) -> Option<OsString> {
        let text = format!("#include {}\n", recipe.header?);
        let mut command = recipe.compiler.clone();
        command.extend(words(&format!("{AS_GCC} {flags} -x c++-header first.h -o first.h.gch")));
        let built =
            self.launcher.cached(&[("first.h", &text), FALLBACK], &command, "first.h.gch")?;
        Some(built.with_extension("").into())
    }

    pub(super) fn rust(&mut self, files: &[SourceFile]) -> Result<()> {
        self.add_shim();
        let mut text = files[0].text.clone();
        // Rust may link with MSVC's linker, which cannot link to the DLL, so the program loads it.
        if cfg!(windows) && self.places.is_some() {
            text.extend(include_bytes!("../shims/windows_rust.txt"));
            self.is_rewritten = true;
        }
        self.add_modules(files)?;
        let copy = [self.add_copy(&files[0], &text)?];
        // Printing a backtrace opens the program and its libraries, which would pass for inputs.
        self.environment.push(("RUST_BACKTRACE", "0".into()));
        let stack = self.stack_argument("-Clink-arg=");
        first_to_compile(["2021", "2024", "2015"].into_iter().map(|edition| {
            let command = format!(
                "rustc -O --cap-lints allow --crate-name solution --edition {edition} -o {EXECUTABLE} {stack}"
            );
            self.compile(&words_and(&command, &copy), Vec::new())
        }))?;
        self.set_stack()
    }

    /// Puts the shim into the build folder, unless it cannot be built.
    fn add_shim(&mut self) {
        let (name, arguments, source) = SHIM;
        // The user's flags for C++ or for a sanitizer do not suit the shim.
        let mut command = compiler(self.language).unwrap_or(words("gcc"));
        command.retain(|word| !starts_with(word, "-std") && !starts_with(word, "-fsan"));
        command.extend(words(&format!("-w -o {name} {arguments}")));
        // Rust builds for 64 bits, though the C compiler may not by default.
        if cfg!(windows) && self.language == Language::Rust {
            command.push("-m64".into());
        }
        let files = [("shim.c", source), ("places.h", include_str!("../shims/places.h"))];
        let copy = self.folder.join(name);
        let built = self.launcher.cached(&files, &command, name);
        self.has_lost_its_shim |= built.is_none_or(|built| fs::copy(built, &copy).is_err());
        if self.has_lost_its_shim {
            return;
        }
        self.use_shim();
        if cfg!(target_os = "macos") {
            self.environment.push(("DYLD_INSERT_LIBRARIES", copy.into()));
        } else if cfg!(unix) {
            // `LD_PRELOAD` cannot hold a space, which the scratch folder's path may have. A program
            // runs in a folder beside its build folder, so a relative path avoids that.
            let folder = self.folder.file_name().unwrap_or_default().display();
            self.environment.push(("LD_PRELOAD", format!("../{folder}/{name}").into()));
            // The user's own compiler flags may ask for AddressSanitizer, which wants to be first.
            self.environment.push(("ASAN_OPTIONS", "verify_asan_link_order=0".into()));
        }
    }

    /// macOS caps the limit on a stack at 64 MB, so there the linker must set the size. It takes no
    /// less than the default of 8 MB.
    fn stack_argument(&self, prefix: &str) -> String {
        if !cfg!(target_os = "macos") {
            return String::new();
        }
        format!("{prefix}-Wl,-stack_size,{:#x}", self.launcher.rules.stack_megabytes.max(8) << 20)
    }

    /// On Windows, sets the size of the program's stack. Each linker there has its own flag for
    /// that, and Rust may use any of them, so the size is changed in the file's header.
    fn set_stack(&self) -> Result<()> {
        // These offsets are from Microsoft's description of the PE format.
        const POINTER_TO_SIGNATURE: u64 = 0x3c;
        const SIGNATURE_TO_STACK_SIZE: u32 = 4 + 20 + 72;
        if cfg!(windows) {
            let mut file = fs::File::options().read(true).write(true).open(&self.run[0])?;
            let mut signature = [0; 4];
            file.seek(SeekFrom::Start(POINTER_TO_SIGNATURE))?;
            file.read_exact(&mut signature)?;
            let field = u32::from_le_bytes(signature) + SIGNATURE_TO_STACK_SIZE;
            file.seek(SeekFrom::Start(field.into()))?;
            // The field has four bytes in a 32-bit program. In a 64-bit one, these are its lower half.
            file.write_all(&(self.launcher.rules.stack_megabytes << 20).to_le_bytes()[..4])?;
        }
        Ok(())
    }
}

/// The C++ compiler for C++, and otherwise the C compiler.
fn compiler(language: Language) -> Result<Words> {
    let (variable, mut names) = match language {
        Language::Cpp => ("CXX", ["c++", "g++", "clang++"]),
        _ => ("CC", ["cc", "gcc", "clang"]),
    };
    // Many builds of GCC for Windows have no `cc` and no `c++`.
    if cfg!(windows) {
        names.swap(0, 1);
    }
    let named = env::var_os(variable).unwrap_or_default();
    let mut compiler = if Path::new(&named).is_file() {
        vec![std::path::absolute(named)?.into()]
    } else {
        // The variable may hold a whole command, as in `CXX="ccache g++ -Wall"`.
        words(&named.to_string_lossy())
    };
    // Neither the shim nor a sanitizer can be loaded into a static program.
    compiler.retain(|word| word != "-static" && word != "--static");
    for word in &compiler {
        let name = Path::new(word).file_stem().unwrap_or_default().to_ascii_lowercase();
        ensure!(
            name != "cl" && name != "clang-cl",
            "{variable} names Microsoft's compiler, and the judge builds only with GCC or Clang; \
             install MinGW-w64 and unset {variable}, or build the program yourself and judge its `.exe`"
        );
    }
    if compiler.is_empty() {
        compiler = words(names.iter().find(|name| which::which(name).is_ok()).unwrap_or(&names[0]));
    }
    Ok(compiler)
}

fn starts_with(word: &OsString, start: &str) -> bool {
    word.to_string_lossy().starts_with(start)
}

/// The slow header that can be put in front of a solution without changing its meaning. The
/// solution must be one source file, with only comments and other standard headers before that
/// header.
fn slow_header(files: &[SourceFile]) -> Option<&'static str> {
    if files[1..].iter().any(|file| Language::of(&file.path).is_some()) {
        return None;
    }
    let code = Code::new(&files[0].text);
    let start: String = code.indexes().take(500).map(|index| code.token(index)).collect();
    let lines = start.split_inclusive('>').map_while(|line| line.strip_prefix("#include"));
    let included: Vec<_> = lines.take_while(|header| header.starts_with('<')).collect();
    SLOW_HEADERS.into_iter().find(|header| included.contains(header))
}

/// Whether some file has an `#include` of the source `file`, which then must not be compiled twice.
fn is_included(files: &[SourceFile], file: &SourceFile) -> bool {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    files.iter().any(|other| {
        let text = String::from_utf8_lossy(&other.text);
        let directives = text.lines().filter(|line| line.trim_start().starts_with('#'));
        let mut paths = directives.filter_map(|line| line.split('"').nth(1));
        paths.any(|path| path.rsplit(['/', '\\']).next() == Some(&name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_precompiled_only_if_nothing_before_it_can_change_it() {
        for (text, header) in [
            ("// B\n#include<bits/stdc++.h>\n#define int long", Some("<bits/stdc++.h>")),
            ("#include <cstdio>\r\n/* a */ # include <iostream>\r\nint a;", Some("<iostream>")),
            ("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>", None),
            ("#include \"own.h\"\n#include <iostream>", None),
            ("#pragma GCC target(\"avx2\")\n#include <iostream>", None),
            ("// #include <iostream>\n#include <cstdio>", None),
        ] {
            let file = SourceFile { path: "b.cpp".into(), text: text.into() };
            assert_eq!(slow_header(&[file]), header, "{text}");
        }
    }
}
