//! Reads grids as people paste them, whatever their cells mean.
//!
//! The [`Scanner`] turns text into [`Item`]s, and decides nothing about where a board ends:
//!
//! | Text | Item | Where |
//! |---|---|---|
//! | `2 0 4`, `2,,4`, `\| 2 \|   \| 4 \|`, `[2, 0, 4]` | A row of cells | [`row`] |
//! | `Score: 128`, `+---+---+`, `# a comment` | A line that is no row | [`row`] |
//! | `int b[2][2] = {{2, 0}, {0, 4}};`, `2 0/0 4` | Whole grids | [`list`] |
//!
//! The games then put rows together. The layout shows where a 2048 board ends ([`block`]), and a
//! sliding puzzle ends where it has each tile once. Both games follow one rule: text with two valid
//! readings is an error. Neither asks whether more input has arrived, so a file and a pipe agree.

pub mod block;
mod list;
mod row;
#[cfg(test)]
pub mod tests;

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

pub use list::EACH;
pub use row::{Kind, Row, Style, is_cell, is_listed, number, size};

use crate::system::memory::has_room_for;
use crate::text::{Error, Input, Line, Result};

/// A longer run of words is some other kind of file.
const MAX_LINES_OF_WORDS: usize = 50;

/// Labels and comments are looked at only this far, which keeps the time for a long line linear.
const MAX_PROSE: usize = 1000;

/// A file with a heading above each of its boards gets only this many notes.
const MAX_NOTES: usize = 5;

pub enum Item {
    Line(Row),
    /// All that stands in the brackets of one value, declaration or JSON object.
    Grids(Vec<Grid>),
}

#[derive(Default)]
pub struct Grid {
    /// The words and keys before the grid, in lower case, such as `grid:cells:`.
    pub label: String,
    /// There is at least one row. If there is only one, it may be a whole board.
    pub rows: Vec<Row>,
    /// The code that may change the grid, as it was written.
    unknown_code: Option<Arc<str>>,
}

impl Grid {
    pub fn numbers(&self) -> usize {
        self.rows.iter().map(Row::numbers).sum()
    }

    /// Whether the grid is too small for a board, as a score, a size or a position is.
    pub fn is_short(&self) -> bool {
        self.rows[0].is_short() && self.numbers() < 3
    }

    /// The rows of each board. There is one board, unless each row `is_a_board` itself.
    pub fn into_boards(self, is_a_board: bool) -> Result<Vec<Vec<Row>>> {
        if let Some(code) = &self.unknown_code {
            return Err(list::unknown_code(&self.rows[0], code));
        }
        Ok(if is_a_board {
            self.rows.into_iter().map(|row| vec![row]).collect()
        } else {
            vec![self.rows]
        })
    }
}

pub struct Scanner<R> {
    pub input: Input<R>,
    /// Items that were read but not yet given out. A reader may put one back at the front.
    pub ahead: VecDeque<Item>,
    /// The number of the last line that was read.
    pub line: u64,
    /// The comment at the end of that line.
    pub comment: String,
    /// The last row, and the lines that were skipped below it. A skipped line is checked against
    /// the rows on both sides of it, in case it is a row of theirs.
    last_row: Row,
    skipped: Vec<Row>,
    lines_of_words: usize,
    notes: usize,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> Self {
        Self {
            input: Input::new(source),
            ahead: VecDeque::new(),
            line: 0,
            comment: String::new(),
            last_row: Row::default(),
            skipped: Vec::new(),
            lines_of_words: 0,
            notes: 0,
        }
    }

    /// The next item, or `None` at the end of the input. This waits for no line beyond the item.
    pub fn next(&mut self) -> Result<Option<Item>> {
        if self.ahead.is_empty() {
            self.read_line()?;
        }
        Ok(self.ahead.pop_front())
    }

    /// The note that tells the user of a skipped line, if the line needs one.
    pub fn note_on(&mut self, skipped: &Row) -> Option<String> {
        if matches!(skipped.kind, Kind::Blank | Kind::Rule | Kind::Comment)
            || self.notes == MAX_NOTES
        {
            return None;
        }
        self.notes += 1;
        let others = if self.notes == MAX_NOTES { ", and any more like it" } else { "" };
        Some(format!("skipped line {}, which is no row{others}: {skipped}", skipped.line))
    }

    /// Queues the items of one line, or of as many lines as it takes to close its brackets.
    fn read_line(&mut self) -> Result<()> {
        let above = self.line;
        let Some(text) = self.next_text()? else { return Ok(()) };
        // Only the parts of a very long line share a number.
        if self.line == above {
            let message = "only a list in brackets may be a line of over 4 MiB";
            return Err(Error::invalid(message).on_line(above));
        }
        let (code, comment) =
            text.split_at(Line::new(0, text.as_bytes()).without_comment().text.len());
        self.comment = comment.chars().take(MAX_PROSE).collect();
        let mut items =
            if code.contains(['[', '(', '{']) { self.read_brackets(&text)? } else { Vec::new() };
        if items.is_empty() {
            items.push(row::parse(self.line, code, comment));
        }
        for item in items {
            match &item {
                Item::Line(row) if row.kind == Kind::Cells => self.start_afresh(row)?,
                Item::Line(line) if line.kind == Kind::Blank => {}
                Item::Line(line) => self.skip(line)?,
                Item::Grids(_) => self.start_afresh(&Row::default())?,
            }
            self.ahead.push_back(item);
        }
        Ok(())
    }

    /// The next line in plain characters, or the next part of a very long one.
    fn next_text(&mut self) -> Result<Option<String>> {
        let Some(line) = self.input.next_line_or_part()? else { return Ok(None) };
        self.line = line.number;
        // A small allocation that fails aborts the process. To give an error instead, each long line
        // and every 256th short one first checks for more memory than its cells and rows will take.
        let is_due = line.text.len() > 1024 || line.number.is_multiple_of(256);
        let rows = memchr::memchr_iter(b'/', line.text);
        if is_due && !has_room_for(20 * line.text.len() + 300 * rows.count() + (4 << 20)) {
            return Err(Error::out_of_memory("the board"));
        }
        Ok(Some(row::plain_text(line.text)))
    }

    /// The items of the lists that begin in `first_line`. There are none if it is only prose.
    fn read_brackets(&mut self, first_line: &str) -> Result<Vec<Item>> {
        let first = self.line;
        let mut parser = list::Parser::default();
        parser.add_line(first, first_line)?;
        while parser.needs_more() {
            let Some(text) = self.next_text()? else {
                return Err(Error::early_end("before this line's bracket is closed").on_line(first));
            };
            parser.add_line(self.line, &text)?;
        }
        let items = parser.finish()?;
        if items.is_empty() && (self.line > first || first_line.starts_with('{')) {
            return Err(Error::invalid("these brackets hold no board").on_line(first));
        }
        Ok(items)
    }

    /// Checks a `line` that is no row against the row above it, and keeps it for the row below.
    fn skip(&mut self, line: &Row) -> Result<()> {
        if line.kind == Kind::Words {
            self.lines_of_words += 1;
            if self.lines_of_words > MAX_LINES_OF_WORDS || line.text.contains('\x1b') {
                return Err(line.error(format!("expected a board, found other text: {line}")));
            }
        }
        if self.skipped.len() < 2 * MAX_LINES_OF_WORDS {
            self.skipped.push(line.clone());
        }
        line.refuse_if_like(&self.last_row)
    }

    /// Ends a run of skipped lines, at a `row`.
    fn start_afresh(&mut self, row: &Row) -> Result<()> {
        self.last_row = row.clone();
        self.lines_of_words = 0;
        self.skipped.drain(..).try_for_each(|line| line.refuse_if_like(row))
    }
}
