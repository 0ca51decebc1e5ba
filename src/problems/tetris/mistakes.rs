//! Wrong rules for Tetris, played on a plain grid that can hold what a real field cannot.

use super::Game;
use crate::problems::mistakes::{Mistake, Name, Rule, WRONG_DIRECTION};
use crate::tetris::GAME_OVER;
use crate::tetris::piece::{Cell, ROTATIONS};

/// The plain grid is slow, so a larger field is not tried.
const MAX_SIDE: usize = 200;

const SURVIVES: Name =
    Name { id: "row-survives", title: "the second of two adjacent full rows survives" };
const CLEARS_FIRST: Name =
    Name { id: "clears-first", title: "rows are cleared before the height check" };

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// After removing a row, the scan goes on past the one that took its place.
    SkipsNextRow,
    /// The same, in a scan of the piece's own rows only.
    SkipsNextOwnRow,
    OneRowAPiece,
    ClearsFirst,
    Clockwise,
}

pub fn all() -> Vec<Mistake> {
    let next_row = "the row that moves down should be checked too";
    let too_high = "a piece above the field should end the game, even if it fills a row";
    let turn = "the program turns pieces clockwise, but should turn them counterclockwise";
    let faults = [
        (SURVIVES, next_row, Fault::SkipsNextRow),
        (SURVIVES, next_row, Fault::SkipsNextOwnRow),
        (SURVIVES, "one piece should clear every row that it fills", Fault::OneRowAPiece),
        (CLEARS_FIRST, too_high, Fault::ClearsFirst),
        (WRONG_DIRECTION, turn, Fault::Clockwise),
    ];
    faults.map(|(name, detail, fault)| Mistake::new(name, detail, Rule::Tetris(fault))).into()
}

/// What a program with this `fault` prints. `None` if the field is too large to tell.
pub fn answer_with(fault: Fault, game: &Game) -> Option<String> {
    if game.width.max(game.height) > MAX_SIDE {
        return None;
    }
    // The rows go from the floor up to the highest cell.
    let mut rows: Vec<Vec<bool>> = Vec::new();
    for mut piece in game.pieces.iter().copied() {
        if fault == Fault::Clockwise {
            piece.rotation = (ROTATIONS - piece.rotation) % ROTATIONS;
        }
        let cells_at = |y| piece.shape().cells_at((piece.x, y));
        let mut bottom = rows.len();
        while bottom > 0 && !cells_at(bottom - 1).iter().any(|&cell| is_filled(&rows, cell)) {
            bottom -= 1;
        }
        let top = bottom + piece.shape().height;
        rows.resize(rows.len().max(top), vec![false; game.width]);
        for (x, y) in cells_at(bottom) {
            rows[y][x] = true;
        }
        let highest = rows.len();
        let scanned = if fault == Fault::SkipsNextOwnRow { bottom..top } else { 0..highest };
        let mut y = scanned.start;
        while y < scanned.end.min(rows.len()) {
            if !rows[y].contains(&false) {
                rows.remove(y);
                match fault {
                    Fault::SkipsNextRow | Fault::SkipsNextOwnRow => {}
                    Fault::OneRowAPiece => break,
                    _ => continue,
                }
            }
            y += 1;
        }
        let checked_height = if fault == Fault::ClearsFirst { rows.len() } else { highest };
        if checked_height > game.height {
            return Some(GAME_OVER.to_owned());
        }
    }
    Some(game.field_text(|cell| is_filled(&rows, cell)))
}

fn is_filled(rows: &[Vec<bool>], (x, y): Cell) -> bool {
    y < rows.len() && rows[y][x]
}
