//! A board that is being read, row by row. It takes only rows that repeat none of its tiles.

use super::lines::Role;
use crate::fifteen::puzzle::{MOST_CELLS, Puzzle, Shape};
use crate::grid::{self, Row, Style};
use crate::text::{Error, Result, counted, quote};

/// How the tiles stand on a line.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    Apart,
    /// They are run together, as in `4_6`.
    Digits,
    /// They are a whole board after its number, as in `17. 1 2 3 0`.
    Numbered,
}

#[derive(Clone, Default)]
pub struct Draft {
    /// How many boards all readings had found when this one began. The last of them is the one
    /// above it in its own reading, so these numbers link a reading's boards into a chain.
    pub above: usize,
    /// The shape, if a header or the problem states it.
    pub shape: Option<Shape>,
    pub has_header: bool,
    /// Another reading takes the first row as the count.
    pub may_be_count: bool,
    pub role: Role,
    /// The goal that stands in the same object or statement as this board.
    pub own_goal: Option<Puzzle>,
    /// A blank line stands between the first two rows.
    pub is_spaced: bool,
    /// The lines of the first row and of the last.
    pub line: u64,
    pub last_line: u64,
    /// The tiles so far, with 0 for the blank, and how many a line has.
    pub tiles: Vec<usize>,
    pub width: usize,
    pub form: Form,
}

impl Draft {
    /// Adds to `drafts` each way in which this board can go on with `row`. If there is none, the error
    /// is that of the likeliest way.
    pub fn go_on(mut self, row: &Row, drafts: &mut Vec<Self>) -> Result<()> {
        if !self.tiles.is_empty() {
            self.add(row)?;
            drafts.push(self);
            return Ok(());
        }
        // This is the board's first row, which may be read in several forms.
        let (before, mut fault) = (drafts.len(), Ok(()));
        for (form, width) in forms(row) {
            let mut draft = Self { form, width, line: row.line, ..self.clone() };
            match draft.add(row) {
                Ok(()) => drafts.push(draft),
                error => fault = fault.and(error),
            }
        }
        if drafts.len() > before { Ok(()) } else { fault }
    }

    /// Reads a board whose rows stand in brackets or between slashes.
    pub fn listed(rows: &[Row]) -> Result<Self> {
        let (form, width) = forms(&rows[0])[0];
        let mut draft = Self { form, width, line: rows[0].line, ..Self::default() };
        draft.shape = Shape::new(rows.len(), width);
        for row in rows {
            draft.add(row)?;
        }
        if draft.puzzle().is_some() { Ok(draft) } else { Err(draft.why_unfinished()) }
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        self.last_line = row.line;
        let tiles = self.tiles_of(row)?;
        if tiles.len() != self.width {
            let advice = if tiles.len() + 1 == self.width {
                "; if the blank is left out, write 0"
            } else {
                ""
            };
            let expected = counted(self.width, "tile");
            return Err(row.error(format!("expected {expected}, found {}{advice}", tiles.len())));
        }
        // A line may hold one tile, one row or the whole board.
        if let Some(shape) =
            self.shape.filter(|shape| ![1, shape.columns(), shape.cells()].contains(&self.width))
        {
            return Err(
                row.error(format!("expected a row of a {shape} board, found {} tiles", self.width))
            );
        }
        for tile in tiles {
            if self.tiles.contains(&tile) {
                let name = if tile == 0 { "the blank" } else { &format!("tile {tile}") };
                return Err(row.error(format!("{name} is repeated")));
            }
            if let Some(shape) = self.shape.filter(|shape| tile > shape.cells()) {
                return Err(row.error(bad_tile(tile, shape.cells())));
            }
            if self.tiles.len() == self.shape.map_or(MOST_CELLS, Shape::cells) {
                return Err(self.why_unfinished());
            }
            self.tiles.push(tile);
        }
        // A numbered line must hold a whole board. One tile a line is allowed only if the shape is
        // known.
        if self.form == Form::Numbered && self.puzzle().is_none()
            || self.width == 1 && self.shape.is_none()
        {
            return Err(self.why_unfinished());
        }
        Ok(())
    }

    fn tiles_of(&self, row: &Row) -> Result<Vec<usize>> {
        let row = if self.form == Form::Digits {
            &row.digits().ok_or_else(|| row.error("expected a row of digits"))?
        } else {
            row
        };
        let mut cells = written_part(row);
        // The blank may be left unwritten at the edge of a row that has no padding.
        if cells.len() + 1 == self.width && places(row).len() == self.width {
            cells = places(row);
        }
        let mut tiles = Vec::with_capacity(cells.len());
        for cell in cells.into_iter().skip((self.form == Form::Numbered).into()) {
            tiles.push(match grid::number(cell) {
                Some(number) => number.try_into().unwrap_or(usize::MAX),
                None if cell.is_empty() || grid::is_cell(cell) => 0,
                None => {
                    return Err(
                        row.error(format!("expected a tile, found {}", quote(cell.as_bytes())))
                    );
                }
            });
        }
        Ok(tiles)
    }

    /// Whether the board is complete, but `row` looks more like a mistyped row of a larger one than
    /// like the start of another.
    pub fn may_go_on_with(&self, row: &Row) -> bool {
        if self.puzzle().is_none() {
            return false;
        }
        let Ok(tiles) = self.tiles_of(row) else { return true };
        tiles.len() <= self.width + 1 && tiles.iter().any(|&tile| tile > self.tiles.len())
    }

    /// The rows and columns that the board has if it ends here.
    fn sides(&self) -> (usize, usize) {
        let height = self.tiles.len() / self.width.max(1);
        match self.shape {
            Some(shape) => (shape.rows(), shape.columns()),
            // A single line is a whole square. But where a count may stand, `1023` is that and no
            // 2x2.
            None if height == 1 && !self.may_be_count => (self.width.isqrt(), self.width.isqrt()),
            // `1 2 3` above `4 5 6` may be a 2x3 whose blank is 6, but is more likely cut short.
            None if self.tiles.iter().any(|&tile| tile >= self.tiles.len()) => {
                (height.max(self.width), self.width)
            }
            None => (height, self.width),
        }
    }

    /// The board, if it is complete. Its blank is 0 or the number of cells.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let (rows, columns) = self.sides();
        let cells = self.tiles.len();
        if cells != rows * columns || self.tiles.iter().any(|&tile| tile > cells) {
            return None;
        }
        let tiles: Vec<u8> = self.tiles.iter().map(|tile| (tile % cells) as u8).collect();
        Puzzle::with_shape(Shape::new(rows, columns)?, &tiles)
    }

    /// The error for a board that is not complete, but cannot go on.
    pub fn why_unfinished(&self) -> Error {
        let ((rows, columns), count) = (self.sides(), self.tiles.len());
        let message = if count > rows * columns {
            format!(
                "expected more rows of {count} tiles; if the line is a whole board, write its rows \
                 and columns above it, as `2 3`"
            )
        } else if Shape::new(rows, columns).is_none() {
            bad_sides(rows, columns)
        } else if count < rows * columns {
            format!("the {rows}x{columns} board ends after {}", counted(count, "tile"))
        } else {
            bad_tile(self.tiles.iter().copied().max().unwrap_or(0), count)
        };
        Error::invalid(message).on_line(self.last_line)
    }
}

fn bad_tile(tile: usize, cells: usize) -> String {
    format!("expected a tile from 0 to {}, found `{tile}`", cells - 1)
}

pub fn bad_sides(rows: usize, columns: usize) -> String {
    format!("expected sides from 2 to 16, found a {rows}x{columns}")
}

/// The ways to take a board whose first row is `row`, each with its number of tiles on a line. The
/// likeliest is first.
fn forms(row: &Row) -> Vec<(Form, usize)> {
    if let Some(digits) = row.only_cell() {
        return vec![(Form::Digits, digits.chars().count()), (Form::Apart, 1)];
    }
    let cells = written_part(row);
    let mut forms = vec![(Form::Apart, cells.len())];
    if places(row).len() == cells.len() + 1 {
        forms.push((Form::Apart, cells.len() + 1));
    }
    if cells.len() > 4 && cells[0].contains(char::is_numeric) {
        forms.push((Form::Numbered, cells.len() - 1));
    }
    forms
}

/// The cells of `row`, without a table's margins.
fn places(row: &Row) -> Vec<&str> {
    let cells: Vec<&str> = row.cells().collect();
    match &cells[..] {
        ["", inside @ .., ""] if row.style == Style::Table => inside.to_vec(),
        _ => cells,
    }
}

/// The cells from the first written one to the last.
pub fn written_part(row: &Row) -> Vec<&str> {
    let mut cells: Vec<&str> = row.cells().skip_while(|cell| cell.is_empty()).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
