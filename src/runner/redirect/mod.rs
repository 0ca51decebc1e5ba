//! Keeps the files that a solution opens in its scratch folder, whatever it calls them.
//!
//! A name may be an absolute path, or be put together as the program runs, so it cannot be found by
//! reading the source. Instead, each name that the program opens, looks for, makes, moves or
//! removes goes through a small function, the language's *shim* (see `shims/`). The shim returns
//! the name's *place*: the file in the scratch folder that stands in for that name. Only this file
//! has the rule that maps names to places, [`flattened`]. A shim just
//!
//! 1. appends the name, in hexadecimal, as a line to the log that `SUPER2048_LOG` names;
//! 2. looks the place up in the variable `SUPER2048_NAME_` + that hexadecimal;
//! 3. and, if the judge has not yet learnt the name, uses the name's last component for now.
//!
//! The judge reads the log, learns the name, and runs the program again (see `connect.rs`):
//!
//! ```text
//! first run:   fopen("C:\in\B.txt")  logs 433a5c…  and opens FOLDER/B.txt, which is not there
//! later runs:  SUPER2048_NAME_433a5c…=C_in_B.txt   and opens FOLDER/C_in_B.txt, the input
//! ```
//!
//! How the shim gets into a program depends on the language:
//!
//! | Languages | The shim is | See |
//! |---|---|---|
//! | C, C++, Rust | a library that intercepts the system's file calls | `build/native.rs` |
//! | Java, Kotlin, Go | a function that a rewritten copy of the source calls | `rewrite.rs` |
//! | JavaScript, Python, Ruby | a module that is loaded before the solution | `build/scripts.rs` |

pub mod connect;
pub mod lexer;
pub mod rewrite;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::process::Command;
use std::sync::Mutex;

use anyhow::Result;

use super::folder::{self, RunFolder};
use crate::system::threads::lock;
use crate::text::quote_path;

/// Each run has its own folder, so the names that are learnt have this in place of that folder's
/// path. No real path holds a NUL.
const RUN_FOLDER: &[u8] = b"\0";
/// The place of a name, such as `.`, that stands for the scratch folder itself.
const THE_FOLDER: &str = ".";
/// A longer place is cut to its last this many bytes, since file systems allow a name only 255.
const LONGEST_PLACE: usize = 200;
/// A program that opens files in a loop may log without end, so only this much is read.
const LOG_BYTES_READ: u64 = 1 << 18;
/// Once this many names are known, further spellings of them are not learnt.
const MAX_NAMES: usize = 200;
/// The most files that are learnt for one program. Any further file that it names is not given.
const MAX_FILES: usize = 16;

/// A file that a program uses.
#[derive(Clone, PartialEq)]
pub struct FileName {
    /// What the program calls the file.
    pub shown: String,
    /// The file's path within the scratch folder.
    pub place: String,
}

impl FileName {
    /// A file that no shim has moved.
    pub fn plain(name: &str) -> Self {
        Self { shown: name.into(), place: name.into() }
    }
}

/// How a program gets its input and gives its answers. The input is on stdin in any case.
#[derive(Clone, Default)]
pub struct Wiring {
    /// Every file that the program was seen to name, in that order.
    pub known: Vec<FileName>,
    /// The files that hold a copy of the input when the program starts.
    pub given: Vec<FileName>,
    /// Those of the `given` files that the program really reads its input from.
    pub inputs: Vec<FileName>,
    /// The file that gets the answers, or `None` for stdout.
    pub output: Option<FileName>,
    /// File names to add to the command, for a program that takes its files from its arguments.
    pub arguments: &'static [&'static str],
}

impl Wiring {
    /// What a run wrote to its `output` file. A program with a shim may give that file a new name
    /// in each run, such as one with the date in it, so its largest new file is taken otherwise.
    pub fn answers_in(&self, folder: &RunFolder, output: &FileName) -> Option<Vec<u8>> {
        match folder.written(output) {
            None if !self.known.is_empty() => folder.written(&folder.largest_other(&self.known)?),
            answers => answers,
        }
    }

    /// The note that tells the user of the files. `None` if the program uses only stdin and stdout.
    pub fn describe(&self) -> Option<String> {
        if self.inputs.is_empty() && self.output.is_none() {
            return None;
        }
        let (reads, writes) = (list(&self.inputs, "stdin"), list(self.output.as_slice(), "stdout"));
        let mut text = format!("took {reads} for the input and {writes} for the output");
        if !self.arguments.is_empty() {
            text += &format!(", with the arguments `{}`", self.arguments.join(" "));
        }
        Some(text)
    }
}

/// The names of the `files`, or else that of the `stream`.
fn list(files: &[FileName], stream: &str) -> String {
    let names: Vec<_> = files.iter().map(|file| quote_path(&file.shown)).collect();
    if names.is_empty() { stream.into() } else { names.join(" and ") }
}

/// The names that one program has used, and their places.
pub struct Places {
    build_folder: Vec<u8>,
    table: Mutex<BTreeMap<Vec<u8>, String>>,
}

impl Places {
    pub fn new(build_folder: &Path) -> Self {
        let places = Self { build_folder: bytes_of(build_folder).into(), table: Mutex::default() };
        places.learn(THE_FOLDER.as_bytes());
        places.learn(RUN_FOLDER);
        places
    }

    /// Gives `name` its place in all later runs.
    pub fn learn(&self, name: &[u8]) -> FileName {
        let file = self.file(name);
        // Java's shim hands the path that it made back to the program, which may open that.
        let path = [RUN_FOLDER, MAIN_SEPARATOR_STR.as_bytes(), file.place.as_bytes()].concat();
        lock(&self.table).extend([name.to_vec(), path].map(|name| (name, file.place.clone())));
        file
    }

    /// Learns the [next name](Self::next_name) in a run's log, and returns whether there was one.
    /// If it is a further file, the `wiring` gives that file from now on.
    pub fn learn_next(&self, folder: &RunFolder, wiring: &mut Wiring) -> bool {
        let Some((name, is_new_file)) = self.next_name(folder, wiring) else { return false };
        let mut file = self.learn(&name);
        // The name may start with the place of a folder, which is then shown by its own name.
        for FileName { shown, place } in &wiring.known {
            if let Some(rest) = file.shown.strip_prefix(place)
                && rest.starts_with(['/', '\\'])
            {
                file.shown = format!("{shown}{rest}");
                break;
            }
        }
        if is_new_file {
            wiring.known.push(file.clone());
            wiring.given.push(file);
        }
        true
    }

    /// Empties the log, and tells the shim in `command` all that it needs.
    pub fn prepare(&self, command: &mut Command, folder: &RunFolder) -> Result<()> {
        command.env("SUPER2048_FOLDER", &*folder.path).env("SUPER2048_LOG", &folder.log);
        for (name, place) in lock(&self.table).iter() {
            let name = with_start_replaced(name, RUN_FOLDER, bytes_of(&folder.path));
            command.env(format!("SUPER2048_NAME_{}", hexadecimal(&name)), place);
        }
        folder::write(&folder.log, "")
    }

    /// The first name in the log whose file the run may have missed, so that it must be repeated.
    /// Also tells whether that is a further file, and not a new spelling of a known one.
    ///
    /// A further file is found by counting: if two files are known, it is the third in the log. A
    /// temporary file may have a new name in each run, so comparing names would never end.
    pub fn next_name(&self, folder: &RunFolder, wiring: &Wiring) -> Option<(Vec<u8>, bool)> {
        let (table, known, mut met) = (lock(&self.table), &wiring.known, Vec::new());
        for name in logged(folder) {
            let place = self.file(&name).place;
            let is_known = place == THE_FOLDER || known.iter().any(|file| file.place == place);
            if place != THE_FOLDER && !met.contains(&place) {
                met.push(place);
            }
            let is_new_file = met.len() > known.len();
            if is_new_file || is_known && !table.contains_key(&name) && table.len() < MAX_NAMES {
                return (known.len() < MAX_FILES).then_some((name, is_new_file));
            }
        }
        None
    }

    /// A name inside one of the program's own folders means the same as the relative name.
    fn file(&self, name: &[u8]) -> FileName {
        let inside = name.strip_prefix(RUN_FOLDER).or(name.strip_prefix(&*self.build_folder));
        let name = inside.map_or(name, |rest| rest.get(1..).unwrap_or_default());
        FileName {
            shown: String::from_utf8_lossy(name).trim_start_matches("./").into(),
            place: flattened(name),
        }
    }
}

/// The names in the log of a run, in order. The program may still be writing the last line.
fn logged(folder: &RunFolder) -> Vec<Vec<u8>> {
    let mut text = String::new();
    let _ =
        File::open(&folder.log).and_then(|log| log.take(LOG_BYTES_READ).read_to_string(&mut text));
    let lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let names = lines.filter_map(|line| from_hexadecimal(line.trim_end()));
    names.map(|name| with_start_replaced(&name, bytes_of(&folder.path), RUN_FOLDER)).collect()
}

fn with_start_replaced(name: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    name.strip_prefix(old).map_or(name.to_vec(), |rest| [new, rest].concat())
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// The one rule that makes any path a plain file name. The path's components are joined with `_`,
/// and any byte that some system or locale cannot spell is written in hexadecimal.
fn flattened(name: &[u8]) -> String {
    const SEPARATORS: &[u8] = b"/\\:";
    let mut parts: Vec<&[u8]> = name.split(|byte| SEPARATORS.contains(byte)).collect();
    parts.retain(|part| !matches!(part, [] | [b'.']));
    let is_absolute = name.first().is_some_and(|first| SEPARATORS.contains(first));
    let mut place = String::from(if is_absolute && !parts.is_empty() { "_" } else { "" });
    for byte in parts.join(&b'_') {
        if byte.is_ascii_alphanumeric() || b"._-".contains(&byte) {
            place.push(char::from(byte));
        } else {
            place += &hexadecimal(&[byte]);
        }
    }
    match place.trim_matches('.') {
        "" => THE_FOLDER.to_owned(),
        _ => place[place.len().saturating_sub(LONGEST_PLACE)..].to_owned(),
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn from_hexadecimal(text: &str) -> Option<Vec<u8>> {
    let pairs = text.as_bytes().chunks(2);
    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_becomes_one_plain_name() {
        for (name, place) in [
            ("B.out", "B.out"),
            ("./B.out", "B.out"),
            (r".\B.out", "B.out"),
            ("/home//me/./B.out", "_home_me_B.out"),
            (r"C:\data\", "C_data"),
            ("../B.in", ".._B.in"),
            ("résultat 1.out", "rc3a9sultat201.out"),
            ("..", "."),
            ("", "."),
        ] {
            assert_eq!(flattened(name.as_bytes()), place);
            assert_eq!(flattened(place.as_bytes()), place);
        }
        assert_eq!(flattened(&[b'a'; 999]).len(), LONGEST_PLACE);
    }
}
