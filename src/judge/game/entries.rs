//! Splits a game's log into its entries. A log has a JSON object on each line, or is a JSON array of
//! such objects. Either kind is streamed, so a log may be of any length.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::Value;

use crate::problems::Source;
use crate::text::{Error, Input, Result, decode, decoded, quote, refuse_nul};

/// The limit on an entry of an array, which is that on a line.
const MAX_ENTRY_MIB: usize = 4;

/// Why the referee stops at an entry.
pub enum Objection {
    /// The game has broken a rule.
    Fault(String),
    /// The entry makes no sense.
    Malformed(String),
}

/// The referee, who is given each entry.
type Follow<'a> = &'a mut dyn FnMut(Value) -> std::result::Result<(), Objection>;

/// Gives each entry to `follow`, up to the first fault. Returns that fault, with its place in the log.
pub fn first_fault(source: Source<'_>, follow: Follow<'_>) -> Result<Option<String>> {
    let mut text = BufReader::new(decoded(source));
    // The first byte that is not blank tells lines from an array. The blank lines before it are put
    // back, so that the line numbers stay right.
    let mut blanks = Vec::new();
    let first_byte = loop {
        match text.fill_buf().map_err(Error::read)?.first().copied() {
            Some(byte) if byte.is_ascii_whitespace() && blanks.len() < MAX_ENTRY_MIB << 20 => {
                blanks.push(byte);
                text.consume(1);
            }
            other => break other,
        }
    };
    let text: Source<'_> = Box::new(io::Cursor::new(blanks).chain(text));
    if first_byte == Some(b'[') { in_arrays(text, follow) } else { in_lines(text, follow) }
}

fn in_lines(text: Source<'_>, follow: Follow<'_>) -> Result<Option<String>> {
    let mut input = Input::new(text);
    while let Some(line) = input.next_line()? {
        // Logs that were joined into one file may each begin with a byte order mark.
        let json = if line.text[0].is_ascii() { line.text } else { &decode(line.text) };
        let entry = serde_json::from_slice(json).map_err(|error| {
            line.error(format!(
                "expected a whole JSON object on each line, found {}, which breaks off or goes \
                wrong at column {}",
                quote(json.trim_ascii()),
                error.column()
            ))
        })?;
        match follow(entry) {
            Ok(()) => {}
            Err(Objection::Fault(fault)) => {
                return Ok(Some(format!("line {}: {fault}", line.number)));
            }
            Err(Objection::Malformed(message)) => return Err(line.error(message)),
        }
    }
    Ok(None)
}

/// Several arrays may follow each other, as when each game writes its own.
fn in_arrays(text: Source<'_>, follow: Follow<'_>) -> Result<Option<String>> {
    let entry_bytes = Cell::new(0);
    let text = EntryLimit { text: BufReader::new(text), entry_bytes: &entry_bytes };
    let mut json = serde_json::Deserializer::from_reader(text);
    let mut entries = Entries { follow, entry_bytes: &entry_bytes, number: 1, objection: None };
    let mut result = json.deserialize_seq(&mut entries);
    while result.is_ok() && json.end().is_err() {
        result = json.deserialize_seq(&mut entries);
    }
    let place = format!("entry {}", entries.number);
    let message = match (entries.objection, result) {
        (None, Ok(())) => return Ok(None),
        (Some(Objection::Fault(fault)), _) => return Ok(Some(format!("{place}: {fault}"))),
        (Some(Objection::Malformed(message)), _) => message,
        _ if entry_bytes.get() > MAX_ENTRY_MIB << 20 => {
            format!("it is over the limit of {MAX_ENTRY_MIB} MiB")
        }
        (_, Err(error)) if error.is_io() => {
            return Err(io::Error::from(error).downcast().unwrap_or_else(Error::read));
        }
        (_, Err(error)) if error.is_eof() => "the log ends before the array's `]`".to_owned(),
        (_, Err(error)) => {
            let (line, column) = (error.line(), error.column());
            format!("the JSON array goes wrong on line {line}, at column {column}")
        }
    };
    Err(Error::invalid(format!("{place}: {message}")))
}

/// Follows an array's entries as they are parsed.
struct Entries<'a> {
    follow: Follow<'a>,
    entry_bytes: &'a Cell<usize>,
    /// The number of the entry that is being read, from 1.
    number: u64,
    objection: Option<Objection>,
}

impl<'de> Visitor<'de> for &mut Entries<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> std::result::Result<(), A::Error> {
        while let Some(entry) = array.next_element()? {
            self.objection = (self.follow)(entry).err();
            if self.objection.is_some() {
                return Err(de::Error::custom("the rest of the log is not read"));
            }
            self.number += 1;
            self.entry_bytes.set(0);
        }
        Ok(())
    }
}

/// Ends the text early if one entry is too long to hold in memory.
struct EntryLimit<'a> {
    text: BufReader<Source<'a>>,
    entry_bytes: &'a Cell<usize>,
}

impl Read for EntryLimit<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.entry_bytes.get() > MAX_ENTRY_MIB << 20 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.text.read(buffer)?;
        refuse_nul(&buffer[..count]).map_err(io::Error::other)?;
        self.entry_bytes.set(self.entry_bytes.get() + count);
        Ok(count)
    }
}
