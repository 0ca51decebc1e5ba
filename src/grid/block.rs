//! The rows of one board as they were written, and the one rectangle that they stand for.
//!
//! Rows in which every cell is written have one reading. The doubts come from places with nothing
//! in them, which may be empty cells, or may be padding, margins and filler:
//!
//! ```text
//! 2,0,     The board writes its empty cells, so the last column is padding.
//! 0,4,
//!
//! ,,       The rows make a square, and the tiles alone do not. So every place is a cell.
//! 2,,4
//! ,8,
//!
//! 2,4,     This is 2 rows of 3, or 2 rows of 2 with padding. It is refused.
//! 4,8,
//! ```

use super::{Row, Style};
use crate::text::{Error, Result, counted};

/// Stands for a place with nothing written in it. A game's empty cell is 0.
pub const UNWRITTEN: u8 = u8::MAX;

type Rows = Vec<Vec<u8>>;

#[derive(Default)]
pub struct Block {
    pub rows: Rows,
    /// The first and the last row as they were written.
    pub first: Row,
    last: Row,
    /// The index of the first row of each band. A band is the rows between two rules of a table.
    bands: Vec<usize>,
    /// The first row is below a rule, or has a bar as its very first character.
    starts_at_border: bool,
    /// The board writes its empty cells, with `0` or a sign.
    pub has_zeros: bool,
    has_dashes: bool,
    /// One of the first two rows is like `| - | - |`, and no other cell is a dash.
    may_have_markdown_rule: bool,
    /// Some row has wide spaces or a `#`, which may stand for empty cells.
    may_have_hidden_cells: bool,
    /// The error for the first row that is not as long as the first. It is reported only if the
    /// rows still differ without their padding.
    ragged: Option<Error>,
}

impl Block {
    /// Adds the `cells` that a game has read from `row`.
    pub fn push(&mut self, row: Row, cells: Vec<u8>, is_below_rule: bool) {
        if self.rows.is_empty() {
            self.starts_at_border = is_below_rule || row.text.starts_with('|');
            self.first = row.clone();
        } else if cells.len() != self.rows[0].len() && self.ragged.is_none() {
            let margins = if self.has_frame() { 2 } else { 0 };
            let expected = counted(self.rows[0].len() - margins, "tile");
            let (first, found) = (self.first.line, cells.len().saturating_sub(margins));
            self.ragged =
                Some(row.error(format!("expected {expected}, as on line {first}, found {found}")));
        }
        if self.rows.is_empty() || is_below_rule {
            self.bands.push(self.rows.len());
        }
        if row.text.contains('-') {
            self.may_have_markdown_rule =
                self.rows.len() < 2 && !self.has_dashes && row.written().all(|cell| cell == "-");
            self.has_dashes = true;
        }
        self.has_zeros |= cells.contains(&0);
        // A `#` among words begins a comment, but one that is repeated or has no words may be a
        // cell.
        self.may_have_hidden_cells |= !self.rows.is_empty() && is_out_of_line(&self.last, &row)
            || row.text.contains("# #")
            || row.text.contains('#') && !row.text.contains(char::is_alphabetic);
        self.last = row;
        self.rows.push(cells);
    }

    /// Whether the rows are a square that no further row could be part of.
    pub fn is_whole_square(&self) -> bool {
        if let Some(solid) = solid_part(&self.rows).filter(|_| self.has_zeros) {
            return is_square(&solid);
        }
        // A table's blank lines may yet prove to be Markdown's header or parts of tall cells, so its
        // lines count as rows only where the rules show that they are.
        let height = self.rows.len();
        let written = self.rows.iter().filter(|row| !is_vacant(row)).count();
        let are_rows = self.first.style != Style::Table
            || self.bands.len() == 1 && written > 1
            || self.bands.len() == height && (height > 2 || written == height);
        let margins = if self.has_frame() && self.starts_at_border { 2 } else { 0 };
        are_rows && height + margins == self.rows[0].len()
    }

    /// The rectangle that the rows stand for, or an error if they have two readings. `width` is
    /// from `--width`, and a spreadsheet of just that width has no padding.
    pub fn into_rows(mut self, width: Option<usize>) -> Result<Rows> {
        if self.may_have_hidden_cells && !self.has_zeros {
            return Err(self.first.error(
                "wide spaces or a `#` may stand for empty cells here, or for nothing; write 0 in \
                 each empty cell, and one space between the tiles",
            ));
        }
        let is_table = self.first.style == Style::Table;
        let has_blanks = self.rows.iter().any(|row| row.contains(&UNWRITTEN));
        if !is_table && (!has_blanks || width == Some(self.rows[0].len())) {
            return self.ragged.map_or(Ok(self.rows), Err);
        }
        let has_header = is_table && self.join_bands()?;
        let solid = solid_part(&self.rows);
        // A second valid reading, which makes the board an error.
        let mut other = None;
        if let Some(solid) =
            solid.clone().filter(|_| self.has_zeros || self.first.style == Style::Spaced)
        {
            // Blank places are no cells here, so they are padding.
            self.rows = solid;
        } else if let Some(error) = self.ragged {
            return Err(error);
        } else if self.has_frame() {
            // The margins outside the frame are dropped. But if the first bar is indented, the
            // space before it may be an empty cell.
            other =
                Some(self.rows.clone()).filter(|rows| !self.starts_at_border && is_square(rows));
            for row in &mut self.rows {
                row.pop();
                row.remove(0);
            }
        } else if is_square(&self.rows) {
            // Every place may be a cell, or the written part may be a smaller board with padding.
            other = solid.filter(|solid| (2..=solid.len()).contains(&solid[0].len()));
        } else {
            // Some programs print two tabs between the tiles, so inner columns may be padding too.
            other = solid.filter(|solid| solid[0].len() > 2).or(without_blank_edges(&self.rows));
        }
        // Markdown demands a header, so people leave it blank or put the first row there.
        if has_header
            && !is_square(&self.rows)
            && (is_vacant(&self.rows[0]) || is_square(&self.rows[1..]))
        {
            other = Some(self.rows[1..].to_vec());
        }
        let Some(other) = other.filter(|other| *other != self.rows) else { return Ok(self.rows) };
        let [one, other] = [&self.rows, &other].map(|rows| shape(rows.len(), rows[0].len()));
        Err(self.first.error(format!(
            "the board may be {one} or {other}; write 0 in each of its empty cells, and leave out \
             any padding or header"
        )))
    }

    /// Whether the block is a table with a bar at both ends of each row.
    fn has_frame(&self) -> bool {
        self.first.style == Style::Table
            && self.rows.iter().all(|row| matches!(row[..], [UNWRITTEN, _, .., UNWRITTEN]))
    }

    /// Makes one row of each band, if the table has a rule below every row, so that its cells may
    /// be of any height. Returns whether the table is instead Markdown's, with a rule below its
    /// first row only.
    fn join_bands(&mut self) -> Result<bool> {
        let height = match self.bands[..] {
            [_] if self.may_have_markdown_rule && self.rows.len() > 2 => {
                return Err(self.first.error(
                    "the dashes may be a row of empty cells or the rule of a Markdown table; write \
                     a row with 0, or a rule as `---`",
                ));
            }
            [_, 1] if self.rows.len() > 2 => return Ok(true),
            [_, height, ..] => height,
            _ => return Ok(false),
        };
        let mut rows = Vec::new();
        for (index, band) in self.rows.chunks(height).enumerate() {
            let mut written = band.iter().filter(|row| !is_vacant(row));
            rows.push(written.next().unwrap_or(&band[0]).clone());
            if written.next().is_some() || self.bands.get(index) != Some(&(index * height)) {
                return Err(self.first.error(
                    "a table needs a rule between all of its rows or none; if it holds two boards, \
                     put a blank line between them",
                ));
            }
        }
        self.rows = rows;
        Ok(false)
    }
}

/// "2 rows of 3".
pub fn shape(height: usize, width: usize) -> String {
    format!("{} of {width}", counted(height, "row"))
}

pub fn is_square(rows: &[Vec<u8>]) -> bool {
    rows.first().is_some_and(|row| row.len() == rows.len())
}

pub fn is_vacant(row: &[u8]) -> bool {
    written_columns(row).next().is_none()
}

pub fn written_columns(row: &[u8]) -> impl Iterator<Item = usize> {
    (0..row.len()).filter(|&column| row[column] != UNWRITTEN)
}

/// The rectangle that is left when the wholly blank rows and columns are dropped. There is none if
/// a blank place would remain in it.
fn solid_part(rows: &Rows) -> Option<Rows> {
    let model = rows.iter().find(|row| !is_vacant(row))?;
    let mut solid = Vec::new();
    for row in rows.iter().filter(|row| !is_vacant(row)) {
        if !written_columns(row).eq(written_columns(model)) {
            return None;
        }
        solid.push(written_columns(row).map(|column| row[column]).collect());
    }
    Some(solid)
}

/// The smallest rectangle that holds all that is written. The `rows` must be equally long.
fn without_blank_edges(rows: &Rows) -> Option<Rows> {
    let top = rows.iter().position(|row| !is_vacant(row))?;
    let bottom = rows.iter().rposition(|row| !is_vacant(row))?;
    let left = rows.iter().flat_map(|row| written_columns(row)).min()?;
    let right = rows.iter().flat_map(|row| written_columns(row)).max()?;
    Some(rows[top..=bottom].iter().map(|row| row[left..=right].to_vec()).collect())
}

/// Whether two rows have wide spaces, and numbers that do not stand above each other. Such spaces
/// may be empty cells, as in `2       4` above `    8   4`.
fn is_out_of_line(above: &Row, below: &Row) -> bool {
    let has_wide_spaces =
        |row: &Row| row.style == Style::Spaced && row.text.trim_end().contains("    ");
    if !has_wide_spaces(above) && !has_wide_spaces(below) {
        return false;
    }
    // Numbers that stand above each other share a run of columns.
    let columns = above.text.bytes().zip(below.text.bytes());
    let shared: Vec<bool> =
        columns.map(|(a, b)| a.is_ascii_digit() && b.is_ascii_digit()).collect();
    shared.split(|is_shared| !is_shared).filter(|run| !run.is_empty()).count() < below.numbers()
}
