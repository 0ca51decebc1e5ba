//! Splits a game's log into its entries, which are JSON objects. They may stand on lines of their own,
//! or in arrays. An entry ends where its braces balance, so a log of any length is streamed.

use serde_json::{Map, Value};

use crate::problems::Source;
use crate::text::{Error, Input, Line, Result};

/// An entry may be as long as a line may.
const MAX_ENTRY_MIB: usize = 4;

pub type Object = Map<String, Value>;

/// Why the referee stops at an entry.
pub enum Objection {
    /// The game has broken a rule.
    Fault(String),
    /// The entry makes no sense.
    Malformed(String),
}

/// Gives each entry to `follow`, up to the first fault. Returns that fault, with its place in the log.
pub fn first_fault(
    source: Source<'_>,
    mut follow: impl FnMut(Object) -> std::result::Result<(), Objection>,
) -> Result<Option<String>> {
    let mut input = Input::new(source);
    let mut splitter = Splitter::default();
    while let Some(line) = input.next_line_or_part()? {
        if splitter.open_braces == 0 && line.is_blank() {
            continue;
        }
        for at in 0..line.text.len() {
            let Some(entry) = splitter.add(line, at)? else { continue };
            match follow(entry) {
                Ok(()) => splitter.done += 1,
                Err(Objection::Fault(fault)) => return Ok(Some(splitter.placed(&fault))),
                Err(Objection::Malformed(message)) => return Err(splitter.error(&message)),
            }
        }
    }
    if splitter.open_braces + splitter.open_arrays > 0 {
        return Err(splitter.error("the log ends before its brackets are closed"));
    }
    Ok(None)
}

#[derive(Default)]
struct Splitter {
    /// How many entries have been followed.
    done: u64,
    /// The text of the next entry so far, and the line on which it begins.
    text: Vec<u8>,
    line: u64,
    /// How many arrays are open around the entry, and how many braces in it.
    open_arrays: u64,
    open_braces: u64,
    is_in_string: bool,
    /// The last byte was a backslash, so the next one ends no string.
    is_escaped: bool,
}

impl Splitter {
    /// Takes the byte `at` a place in `line`. Returns the entry that it ends, if it ends one.
    fn add(&mut self, line: Line<'_>, at: usize) -> Result<Option<Object>> {
        let byte = line.text[at];
        if self.open_braces == 0 {
            self.line = line.number;
            self.text.clear();
            match byte {
                b'{' => self.open_braces = 1,
                b'[' => self.open_arrays += 1,
                b']' if self.open_arrays > 0 => self.open_arrays -= 1,
                // Logs that were joined into one file may each begin with a byte order mark.
                b' ' | b'\t' | b',' | 0xef | 0xbb | 0xbf => {}
                _ => {
                    let rest = Line::new(line.number, &line.text[at..]);
                    return Err(self.error(&format!("expected a JSON object, found {rest}")));
                }
            }
            self.text.push(byte);
            return Ok(None);
        }
        // A line comes without its end, so a space keeps `1` and `2` on two lines from becoming
        // `12`.
        if at == 0 && !self.is_in_string {
            self.text.push(b' ');
        }
        self.text.push(byte);
        match byte {
            _ if self.text.len() > MAX_ENTRY_MIB << 20 => {
                return Err(self.error(&format!("it is over the limit of {MAX_ENTRY_MIB} MiB")));
            }
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = true,
            b'"' => self.is_in_string = !self.is_in_string,
            b'{' if !self.is_in_string => self.open_braces += 1,
            b'}' if !self.is_in_string => self.open_braces -= 1,
            _ => {}
        }
        if self.open_braces > 0 {
            return Ok(None);
        }
        serde_json::from_slice(&self.text).map(Some).map_err(|error| {
            let (text, column) = (Line::new(self.line, &self.text), error.column());
            self.error(&format!("expected JSON, found {text}, which goes wrong at byte {column}"))
        })
    }

    /// The `message` with its line. In an array it gets the entry's number, since a whole array may
    /// stand on one line.
    fn placed(&self, message: &str) -> String {
        if self.open_arrays > 0 {
            format!("entry {}: {message}", self.done + 1)
        } else {
            format!("line {}: {message}", self.line)
        }
    }

    fn error(&self, message: &str) -> Error {
        Error::invalid(self.placed(message))
    }
}
