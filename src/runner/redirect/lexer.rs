//! Splits source in a language of C's family into tokens, well enough to find a call, a class or an
//! `#include` in it.

use std::ops::Range;

use memchr::memmem;

/// Words that may stand right before a call, and so do not declare what follows them.
const KEYWORDS: [&str; 6] = ["return", "else", "do", "if", "in", "to"];

pub struct Code<'a> {
    source: &'a [u8],
    /// The bytes of each token. Comments are left out, and a whole string is one token.
    pub tokens: Vec<Range<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let (mut tokens, mut at) = (Vec::new(), 0);
        while at < source.len() {
            let rest = &source[at..];
            // `None` is a comment or a word that goes on to the end. A sign gets length 0, and then
            // 1.
            let length = match rest {
                [b'/', b'/', comment @ ..] => memmem::find(comment, b"\n").map(|end| end + 2),
                [b'/', b'*', comment @ ..] => memmem::find(comment, b"*/").map(|end| end + 4),
                [b'"' | b'`', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => {
                    Some(quoted_length(rest))
                }
                _ => rest.iter().position(|&byte| !is_in_word(byte)),
            };
            let end = at + length.unwrap_or(rest.len()).max(1);
            if !matches!(rest, [b'/', b'/' | b'*', ..]) && !rest[0].is_ascii_whitespace() {
                tokens.push(at..end);
            }
            at = end;
        }
        Self { source, tokens }
    }

    pub fn indexes(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The token's text, which is empty if there is no such token or if it is not UTF-8.
    pub fn token(&self, index: usize) -> &'a str {
        let bytes = self.tokens.get(index).cloned().unwrap_or_default();
        str::from_utf8(&self.source[bytes]).unwrap_or_default()
    }

    /// The token that stands `distance` before token `index`.
    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        self.token(index.wrapping_sub(distance))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.token(index).bytes().next().is_some_and(is_in_word)
    }

    /// Whether the token is a word, but none of the [`KEYWORDS`].
    fn is_name(&self, index: usize) -> bool {
        self.is_word(index) && !KEYWORDS.contains(&self.token(index))
    }

    /// Whether the source declares something of its own called `word`. A declaration has a type or
    /// a keyword such as `class` before the name, on the same line.
    pub fn defines(&self, word: &str) -> bool {
        (1..self.tokens.len()).filter(|&index| self.token(index) == word).any(|index| {
            // A type may end in a bracket, as `List<T>` and `int[]` do, but `->` is no type.
            let follows_a_type = self.is_name(index - 1)
                || [">", "]"].contains(&self.before(index, 1)) && self.before(index, 2) != "-";
            let gap = self.tokens[index - 1].end..self.tokens[index].start;
            follows_a_type && !self.source[gap].contains(&b'\n')
        })
    }

    /// The first token of an expression such as `new a.B(c).d[0].name`, given the last, `name`.
    pub fn start_of_chain(&self, name: usize) -> usize {
        // This walks backward, and `depth` counts the brackets that it is inside.
        let (mut start, mut depth) = (name, 0);
        while start > 0 {
            let previous = self.token(start - 1);
            let closes = [")", "]"].contains(&previous);
            let is_continued = match self.token(start) {
                // Kotlin's keywords `in` and `to` are common names in Java.
                "." => closes || self.is_word(start - 1),
                "(" | "[" => closes || self.is_name(start - 1),
                _ => false,
            };
            if depth == 0 && !is_continued && previous != "." && previous != "new" {
                break;
            }
            depth += i32::from(closes) - i32::from(previous == "(" || previous == "[");
            start -= 1;
        }
        // A chain such as Kotlin's `a?.name` cannot be followed to its start.
        if self.token(start) == "." { name } else { start }
    }

    /// The tokens of the argument that starts at token `start`.
    pub fn argument(&self, start: usize) -> Range<usize> {
        start..self.end_of(start, ",")
    }

    /// From `start` on, the first closing bracket that has no opening one, or the first `sign`
    /// outside all brackets. If there is neither, this is `start`.
    pub fn end_of(&self, start: usize, sign: &str) -> usize {
        let mut depth = 0;
        for index in start..self.tokens.len() {
            match self.token(index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth > 0 => depth -= 1,
                ")" | "]" | "}" => return index,
                token if token == sign && depth == 0 => return index,
                _ => {}
            }
        }
        start
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// The length of the string that starts `text`. One that is never closed ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] && (text[at] != b'\n' || text[0] == b'`') {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}
