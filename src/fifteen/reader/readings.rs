//! Finds where each board begins and ends, by following every valid reading of the rows at once.
//!
//! A board has each tile once, so nearly every wrong reading fails within a row or two. Here `3 2`
//! may be a header or a row, and both readings go on until one of them fails:
//!
//! ```text
//!           as a row     as a header
//! 3 2       board 1      header
//! 4 5       board 1      board 1
//! 1 0       board 1      board 1
//! 3 2       board 2      board 1
//! 5 1       board 2      board 2
//! 0 4       board 2      board 2, which lacks tiles
//! ```
//!
//! Boards are ready once a single reading is left. If two readings have merged into that one, both
//! are valid, which is an error. A blank line below a complete board ends all other readings.

use std::collections::VecDeque;
use std::{mem, slice};

use super::draft::{Draft, Form, bad_sides, written_part};
use super::lines::Role;
use crate::fifteen::puzzle::{Puzzle, Shape};
use crate::grid::{self, Row};
use crate::text::{Error, Result};

/// A complete board in some reading.
pub struct Board {
    pub puzzle: Puzzle,
    pub draft: Draft,
    /// The last board of another reading that ends on the same line.
    rival: Option<Box<Puzzle>>,
}

impl Board {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).on_line(self.draft.line)
    }
}

#[derive(Default)]
pub struct Readings {
    /// The shape of every board, if the problem has only one.
    pub only_shape: Option<Shape>,
    /// Whether a lone number on the next row may be a count, and whether one below each board may.
    pub takes_count: bool,
    pub takes_more_counts: bool,
    /// The last count and its line, until a board follows it.
    pub count: Option<(u64, u64)>,
    /// The readings that are inside a board, the oldest first.
    drafts: Vec<Draft>,
    /// Whether every reading is inside a board. If not, one is ready to begin a board: it is at the
    /// top of the file, or has just ended the last board that was `found`.
    is_inside: bool,
    /// The complete boards of all readings, until it is known which of them are real.
    found: Vec<Board>,
    /// Why a row below that board is not part of it, if the row looks like a mistyped one. The board
    /// is then held back until another is complete.
    doubt: Option<Error>,
    /// The boards that are certain.
    pub ready: VecDeque<Board>,
    pub has_any_board: bool,
}

impl Readings {
    /// Gives `row` to every reading, and drops the readings that it does not fit.
    pub fn add_row(&mut self, row: &Row, role: Role) -> Result<()> {
        let is_doubtful =
            !self.is_inside && self.drafts.iter().any(|draft| draft.may_go_on_with(row));
        let mut fault = None;
        for mut draft in mem::take(&mut self.drafts) {
            if draft.tiles.is_empty() {
                draft.role = draft.role.max(role);
            }
            fault = fault.or(draft.go_on(row, &mut self.drafts).err());
        }
        // The row may also begin a board. If no other reading is left, the boards above are
        // certain.
        if !self.is_inside {
            if self.drafts.is_empty() && is_doubtful {
                self.doubt = fault;
            } else if self.drafts.is_empty() {
                self.give_out()?;
            }
            fault = self.begin_board(row, role).err();
        }
        self.find_complete_boards();
        self.settle(fault)
    }

    /// Adds the first draft that the latest row has completed to the boards that are `found`. A
    /// second one is its rival.
    fn find_complete_boards(&mut self) {
        let found = self.found.len();
        for draft in mem::take(&mut self.drafts) {
            let puzzle = draft.puzzle();
            if let Some(puzzle) = puzzle {
                match self.found[found..].first_mut() {
                    // The number at the top may be a count or the side of the same first board.
                    Some(first) if (first.puzzle, first.draft.above) == (puzzle, draft.above) => {}
                    // The top of the 3x3 `876/531/024` is no count above a 2x3.
                    Some(first) if first.draft.may_be_count => {}
                    Some(first) => first.rival = Some(puzzle.into()),
                    None => self.add_board(puzzle, draft.clone()),
                }
            }
            // With no stated shape, a complete board may also be the top of a higher one.
            if puzzle.is_none() || draft.shape.is_none() && draft.form != Form::Numbered {
                self.drafts.push(draft);
            }
        }
    }

    /// Takes `row` as a board's first row, as its header, and as a count, as far as it can be each.
    fn begin_board(&mut self, row: &Row, role: Role) -> Result<()> {
        let cells = written_part(row);
        // A list needs no counts, so there a number that is a board is taken as one.
        let is_board = self.takes_more_counts && Draft::listed(slice::from_ref(row)).is_ok();
        let count =
            number_of(&cells).filter(|_| self.takes_count && role != Role::Goal && !is_board);
        let mut draft = Draft {
            may_be_count: count.is_some(),
            above: self.found.len(),
            shape: self.only_shape,
            role,
            last_line: row.line,
            ..Draft::default()
        };
        let as_row = draft.clone().go_on(row, &mut self.drafts);
        self.takes_count = false;
        self.count = count.map(|count| (count as u64, row.line)).or(self.count);
        self.is_inside = count.is_none();
        let Some((rows, columns)) = header(&cells) else { return as_row };
        let Some(shape) = Shape::new(rows, columns) else {
            // No row has a tile twice, or only one tile, so such a line was meant as a header.
            return if rows == columns || cells.len() == 1 {
                Err(row.error(bad_sides(rows, columns)))
            } else {
                as_row
            };
        };
        if *draft.shape.get_or_insert(shape) == shape {
            self.drafts.push(Draft { has_header: count.is_none(), may_be_count: false, ..draft });
        }
        as_row
    }

    /// Adds a board in brackets or between slashes. Only its header may stand unfinished above it.
    pub fn add_listed(&mut self, mut board: Draft) -> Result<()> {
        let puzzle = board.puzzle().expect("a listed board is complete");
        let shape = puzzle.shape();
        if let Some(header) =
            self.drafts.iter().find(|draft| draft.tiles.is_empty() && draft.shape == Some(shape))
        {
            self.found.truncate(header.above);
            self.is_inside = false;
            (board.has_header, board.role) = (header.has_header, board.role.max(header.role));
        }
        self.keep_only(|_| false)?;
        if let Some(only) = self.only_shape.filter(|&only| only != shape) {
            return Err(Error::invalid(format!("expected a {only} board, found a {shape}"))
                .on_line(board.line));
        }
        self.add_board(puzzle, board);
        self.give_out()
    }

    /// A blank line below a complete board ends the other readings. But a board that has one
    /// between its first two rows is taken to have one between all of them, and goes on.
    pub fn add_blank_line(&mut self) -> Result<()> {
        if !self.is_inside && !self.found.is_empty() {
            self.keep_only(|draft| draft.is_spaced)?;
        }
        for draft in &mut self.drafts {
            draft.is_spaced |= draft.tiles.len() == draft.width;
        }
        Ok(())
    }

    /// Drops the readings that are inside a board, except those that may `go_on`.
    pub fn keep_only(&mut self, go_on: fn(&Draft) -> bool) -> Result<()> {
        let fault = self.drafts.first().filter(|_| self.is_inside).map(Draft::why_unfinished);
        self.drafts.retain(go_on);
        self.settle(fault)
    }

    fn add_board(&mut self, puzzle: Puzzle, draft: Draft) {
        self.found.push(Board { puzzle, draft, rival: None });
        (self.is_inside, self.has_any_board) = (false, true);
        (self.count, self.doubt) = (None, None);
        self.takes_count = self.takes_more_counts;
    }

    /// Does nothing while some reading is inside a board. Once none is, either one reading has
    /// ended on a complete board, and its boards are ready, or all have failed, and `fault` says
    /// why.
    fn settle(&mut self, fault: Option<Error>) -> Result<()> {
        if !self.drafts.is_empty() {
            Ok(())
        } else if self.is_inside {
            Err(self.doubt.take().or(fault).expect("a fault has ended the last reading"))
        } else {
            self.give_out()
        }
    }

    /// Makes the boards of the only reading that is left ready. They are found by following the
    /// chain of [`Draft::above`] up from the last board.
    fn give_out(&mut self) -> Result<()> {
        let mut boards = Vec::new();
        while let Some(board) = self.found.pop() {
            if let Some(rival) = &board.rival {
                let [one, other] = [board.puzzle, **rival]
                    .map(|puzzle| format!("the {} `{}`", puzzle.shape(), puzzle.on_one_line()));
                return Err(board.error(format!(
                    "the rows here may hold {one} or {other}; put a blank line below each board, \
                     or its rows and columns above it, as `2x3`"
                )));
            }
            self.found.truncate(board.draft.above);
            boards.push(board);
        }
        self.ready.extend(boards.into_iter().rev());
        Ok(())
    }
}

/// The number that a row holds alone. Nine digits or more are a board.
fn number_of(cells: &[&str]) -> Option<usize> {
    let [cell] = cells else { return None };
    grid::number(cell).filter(|_| cell.chars().count() < 9)?.try_into().ok()
}

/// The rows and columns of a header such as `3`, `2 3` or `2x3`.
fn header(cells: &[&str]) -> Option<(usize, usize)> {
    match *cells {
        [side] if side.len() <= 2 => number_of(cells).zip(number_of(cells)),
        [size] => grid::size(size),
        [rows, columns] => number_of(&[rows]).zip(number_of(&[columns])),
        _ => None,
    }
}
