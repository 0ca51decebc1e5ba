//! One line without lists: its cells, and whether it is a row at all.
//!
//! ```text
//! 2 0 4              Spaced    `2` `0` `4`
//! 2,,4,              Sheet     `2` `` `4` ``
//! | 2 |   | 4 |      Table     `` `2` `` `4` ``
//! ```
//!
//! One line cannot show whether a place with nothing in it is an empty cell, a spreadsheet's
//! padding or a table's margin, so every such place is kept.

use std::fmt;

use super::{Grid, Item};
use crate::text::{Error, Result, Token, quote};

/// What people and programs write for an empty cell, in either case. Only puzzles take `x`.
const EMPTY_SIGNS: &str = ". - _ * -1 x · – — null none nil nan undefined";

pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// The line is meant as a row, though a cell may be mistyped.
    #[default]
    Cells,
    Words,
    /// A border or a separator, such as `+---+---+`.
    Rule,
    Comment,
    Blank,
}

/// What stands between the cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    #[default]
    Spaced,
    /// Commas, semicolons or tabs.
    Sheet,
    /// Bars.
    Table,
    /// The cells stand in brackets, of which this is the opening one.
    List(char),
}

#[derive(Clone, Default)]
pub struct Row {
    pub line: u64,
    pub kind: Kind,
    pub style: Style,
    /// The line as it was written. A row from a list has none.
    pub text: String,
    /// Each cell, followed by a line feed. A `Vec` of cells would take ten times the memory.
    pub(super) cells: String,
}

/// The row on a line, or the whole grid of a line such as `1 2 3/4 0 6` or `Goal: 1 2 3 0`. The
/// line has been through [`plain_text`], and `code` is its part before any `comment`.
pub(super) fn parse(line: u64, code: &str, comment: &str) -> Item {
    let mut row = Row::split(line, code);
    if !comment.is_empty() && code.trim_matches(|c| " \t|,;\"([".contains(c)).is_empty() {
        // Some programs print `#` for an empty cell, so a comment may really start with cells.
        let end = match comment.find(char::is_alphabetic) {
            Some(word) => comment[..word].rfind('#').unwrap_or(0),
            None => comment.len(),
        };
        row = Row { kind: Kind::Comment, ..Row::split(line, &[code, &comment[..end]].concat()) };
    } else if code.contains([':', '=', '/']) {
        let (label, cells) = split_label(code);
        let rows = cells.split('/').map(|cells| Row::split(line, cells)).collect();
        let grid = Grid { label: label.to_lowercase(), rows, ..Grid::default() };
        // `Score: 12/128` and `up/down` are words.
        let is_whole = if label.is_empty() { grid.rows.len() > 1 } else { !grid.is_short() };
        let has_row = grid.rows.iter().any(|row| row.kind == Kind::Cells && row.numbers() > 1);
        if is_whole && (grid.rows[0].kind == Kind::Cells || has_row) {
            return Item::Grids(vec![grid]);
        }
        if !label.is_empty() {
            row.kind = Kind::Words;
        }
    }
    Item::Line(Row { text: [code, comment].concat(), ..row })
}

impl Row {
    pub fn split(line: u64, text: &str) -> Self {
        let (style, cells) = split_cells(text);
        let kind = kind_of(text.trim(), &cells);
        let mut row = Self { line, kind, style, ..Self::default() };
        row.cells.reserve(text.len() + 1);
        for cell in cells {
            row.push(cell);
        }
        row
    }

    pub(super) fn push(&mut self, cell: &str) {
        self.cells.push_str(cell);
        self.cells.push('\n');
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.split_terminator(['\n'])
    }

    /// The cells in which something is written.
    pub fn written(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// How many cells are numbers or signs for an empty cell.
    pub fn numbers(&self) -> usize {
        self.cells().filter(|cell| is_cell(cell)).count()
    }

    /// The row's cell, if it has only one.
    pub fn only_cell(&self) -> Option<&str> {
        self.cells().next().filter(|cell| cell.len() + 1 == self.cells.len())
    }

    /// The cells of a row such as `2.0a`, in which each character is one. `a` to `f` are 10 to 15.
    pub fn digits(&self) -> Option<Self> {
        let digits = self.only_cell()?;
        let mut row = Self { line: self.line, ..Self::default() };
        for digit in digits.chars() {
            row.push(&digit.to_digit(16).map_or(digit.into(), |number| number.to_string()));
        }
        Some(row)
    }

    /// Whether the row is too short for a board, as a score, a size or a position is.
    pub fn is_short(&self) -> bool {
        // Nine or sixteen digits that are run together are a whole board.
        let cell = self.only_cell().unwrap_or_default();
        self.numbers() < 3 && !(matches!(cell.len(), 9 | 16) && is_run_of_digits(cell))
    }

    /// Refuses to skip this line if it could be a row like its `neighbour`. Skipping a real row
    /// would give a smaller board with no warning. Such a line has as many parts as the neighbour.
    /// The parts that are no cells are all one sign, as in `# # # 2`, or start as numbers, as in
    /// `1k 2k 0 0`.
    pub(super) fn refuse_if_like(&self, neighbour: &Self) -> Result<()> {
        let parts: Vec<&str> =
            self.written().map(|cell| cell.trim_matches(['[', ']', '(', ')'])).collect();
        let unknown: Vec<&str> =
            parts.iter().copied().filter(|part| !is_cell(part.trim_end_matches(':'))).collect();
        let is_as_wide = match (self.only_cell(), neighbour.only_cell()) {
            (Some(line), Some(digits)) => line.len() == digits.len(),
            _ if self.style == neighbour.style => self.cells().count() == neighbour.cells().count(),
            _ => parts.len() == neighbour.written().count(),
        };
        let could_be_row = if self.kind == Kind::Rule {
            ![self.style, neighbour.style].contains(&Style::Table)
        } else if matches!(unknown[..], [word] if word == parts[0] && is_heading(word)) {
            // These are headings, such as `Score: 12`, `Puzzle 2:` and `my boards,,,`.
            false
        } else {
            unknown.iter().all(|part| *part == unknown[0] || part.starts_with(char::is_numeric))
        };
        if is_as_wide && could_be_row && !parts.is_empty() {
            Err(self.doubtful_row())
        } else {
            Ok(())
        }
    }

    pub fn doubtful_row(&self) -> Error {
        self.error(format!(
            "{self} may be a row of the board or a line to skip; write its cells as numbers, or \
             remove it"
        ))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).on_line(self.line)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.cells.replace('\n', " ");
        let text = if self.text.is_empty() { &cells } else { &self.text };
        f.write_str(&quote(text.trim().as_bytes()))
    }
}

pub fn number(cell: &str) -> Option<u128> {
    Token(cell.as_bytes()).number()
}

/// Whether `text` is a number or a sign for an empty cell. A game may still refuse it.
pub fn is_cell(text: &str) -> bool {
    number(text).is_some() || is_listed(text, EMPTY_SIGNS)
}

/// Whether `word` is one of the `words`, in either case.
pub fn is_listed(word: &str, words: &str) -> bool {
    words.split([' ']).any(|listed| word.eq_ignore_ascii_case(listed))
}

/// The rows and columns of a size such as `2x3`.
pub fn size(text: &str) -> Option<(usize, usize)> {
    let (rows, columns) = text.split_once(['x', 'X', '×'])?;
    Some((rows.parse().ok()?, columns.parse().ok()?))
}

/// A line is a row if most of its parts are cells, if nothing is written between its separators, if
/// it has digits and no letters, or if it is one run of digits.
fn kind_of(text: &str, cells: &[&str]) -> Kind {
    let written = cells.iter().filter(|cell| !cell.is_empty()).count();
    let numbers = cells.iter().filter(|cell| is_cell(cell)).count();
    // A line that starts with two cells is a row even if words follow, as in `2 4  Score: 12`. It is
    // then refused for those words, and not skipped.
    let margin = usize::from(text.starts_with('|'));
    let leading = cells
        .iter()
        .skip(margin)
        .take_while(|cell| is_cell(cell) || cell.is_empty() && margin == 1);
    if cells.is_empty() && text.is_empty() {
        Kind::Blank
    } else if cells.is_empty() || numbers < written && is_rule(text) {
        Kind::Rule
    } else if 2 * numbers > written
        || written == 0
        || leading.count() >= 2
        || text.contains(char::is_numeric) && !text.contains(char::is_alphabetic)
        || cells.len() == 1 && is_run_of_digits(cells[0])
    {
        Kind::Cells
    } else {
        Kind::Words
    }
}

/// Whether `text` is meant as cells that are run together, such as `4_6`, `....` or `22a1`.
fn is_run_of_digits(text: &str) -> bool {
    let digits = text.matches(|c: char| c.is_ascii_digit() || c == '.').count();
    2 * digits >= text.len()
        || digits > 0 && text.chars().all(|c| c.is_ascii_hexdigit() || "._-*x".contains(c))
}

/// Whether `text` is a line such as `+--+--+`, `/--+--\` or `|:-:|:-:|`.
fn is_rule(text: &str) -> bool {
    const STROKES: &[u8] = b"-+=_:~*";
    text.bytes().all(|byte| STROKES.contains(&byte) || b"|/\\., \t".contains(&byte))
        && text.as_bytes().windows(2).any(|pair| pair.iter().all(|byte| STROKES.contains(byte)))
}

/// Whether `text` is surely a heading and no mistyped cell: a word with a capital, several words, a
/// label such as `score:`, or the `shape` that a program prints above a table. Signs alone are none.
fn is_heading(text: &str) -> bool {
    let is_word = text.len() > 2 && text.chars().all(char::is_alphabetic);
    let is_phrase = text.contains(' ') && !text.ends_with(char::is_numeric);
    is_word && !text.starts_with(char::is_lowercase)
        || (is_phrase || text.ends_with([':', '='])) && text.contains(char::is_alphanumeric)
        || text.starts_with("shape")
}

/// Cuts `text` at its bars, or else at the first kind of separator that leaves no cell with several
/// numbers.
fn split_cells(mut text: &str) -> (Style, Vec<&str>) {
    if text.contains('|') {
        let cells: Vec<&str> = text.split('|').map(unquoted).collect();
        match cells[..] {
            // In `| 2 0 4 |` the bars frame the whole row.
            ["", inside, ""]
                if inside.contains(SEPARATORS) || inside.is_empty() && text.starts_with('|') =>
            {
                text = inside
            }
            _ => return (Style::Table, cells),
        }
    }
    for separator in [',', ';', '\t'].into_iter().filter(|&separator| text.contains(separator)) {
        let cells: Vec<&str> = text.split(separator).map(unquoted).collect();
        if !cells
            .iter()
            .any(|cell| cell.contains(SEPARATORS) && !cell.contains(char::is_alphabetic))
        {
            return (Style::Sheet, cells);
        }
    }
    let words = text.split_ascii_whitespace().map(unquoted);
    (Style::Spaced, words.filter(|word| !word.is_empty()).collect())
}

fn unquoted(cell: &str) -> &str {
    cell.trim_matches(|c| matches!(c, ',' | ';' | '\t' | ' ' | '"' | '\'' | '`'))
}

/// Cuts `Goal: 1 2 3 0` and `17: 1 2 3 0` after their labels. Other text has an empty label.
fn split_label(text: &str) -> (&str, &str) {
    let Some(end) = text.rfind([':', '=']) else { return ("", text) };
    let is_numbering =
        number(text[..end].trim()).is_some() && !text[end + 1..].starts_with(char::is_numeric);
    let is_words = text[..end].contains(char::is_alphabetic)
        && Row::split(0, &text[..end]).kind == Kind::Words;
    if is_numbering || is_words { (text[..=end].trim(), &text[end + 1..]) } else { ("", text) }
}

/// A line with ASCII in place of box drawing and of Unicode's spaces, and without a terminal's
/// colours. A Markdown fence is a blank line.
pub(super) fn plain_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.extend(chunk.valid().chars().map(plain_character));
        // A lone A0 is the no-break space of Latin-1.
        text.extend(chunk.invalid().iter().map(|&byte| plain_character(byte.into())));
    }
    if ["```", "~~~"].contains(&text.trim().trim_end_matches(char::is_alphabetic)) {
        return String::new();
    }
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // These codes set a colour or clear the screen. Any other may move what follows it.
        let command = piece.trim_start_matches(|c: char| c.is_ascii_digit() || "[;".contains(c));
        plain +=
            command.strip_prefix(['m', 'J', 'K']).or(piece.strip_prefix("[H")).unwrap_or("\x1b");
    }
    table_of_brackets(plain.trim()).unwrap_or(plain)
}

/// Writes `[2][ ][4]`, in which each cell has its own brackets, as a table.
fn table_of_brackets(text: &str) -> Option<String> {
    let mut table = "|".to_owned();
    for piece in text.strip_suffix(']')?.split(']') {
        let cell = piece.trim_start().strip_prefix('[')?.trim();
        if !cell.is_empty() && !is_cell(cell) {
            return None;
        }
        table.extend([cell, "|"]);
    }
    Some(table)
}

fn plain_character(character: char) -> char {
    match character {
        '\t' | ' '..='~' => character,
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '｜' | '¦' => '|',
        '─'..='╿' => '+',
        '，' => ',',
        '；' => ';',
        '：' => ':',
        // DOS ends a file with Ctrl-Z.
        '\u{feff}' | '\u{200b}' | '\x1a' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}
