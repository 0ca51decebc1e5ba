//! Shows where a field is wrong, and tells what became of the piece that made it so.

use std::ops::Range;

use super::case::is_game_over;
use super::variants::REACH;
use super::{Game, Landing};
use crate::problems::{Case, Evidence, picture};
use crate::tetris::GAME_OVER;
use crate::tetris::field::Field;
use crate::tetris::piece::{Cell, Piece};
use crate::text::counted;

/// A larger field is cropped to this many cells around the fault.
const SHOWN_COLUMNS: usize = 16;
const SHOWN_ROWS: usize = 10;

/// Shows where two well-formed answers in lower case differ, beside the field as it was when the
/// last piece landed.
pub fn difference(game: &Game, expected: &str, given: &str) -> String {
    let (&Game { width, height, .. }, landings) = (game, game.landings());
    let (right, wrong, number) = (expected.as_bytes(), given.as_bytes(), landings.len());

    // The picture is centred on the first wrong cell, or else on the last piece.
    let (mut focus, mut top) = ((0, 0), height);
    if let Some(last) = landings.last() {
        (focus, top) = ((last.piece.x, last.bottom), height.max(last.top));
    }
    let fault = if is_game_over(wrong) {
        format!(": expected a field, found `{GAME_OVER}`; every piece rests inside it")
    } else if is_game_over(right) {
        format!(": expected `{GAME_OVER}`, found a field; piece {number} rests above the field")
    } else {
        // A space follows each row of an answer.
        let at = (0..right.len()).find(|&at| right[at] != wrong[at]).expect("the fields differ");
        focus = (at % (width + 1), height - 1 - at / (width + 1));
        let place = picture::place(at, width + 1);
        format!(", {place}: expected `{}`, found `{}`", &expected[at..=at], &given[at..=at])
    };
    let pieces = counted(game.pieces.len(), "piece");
    let mut text = format!(" ({width} wide, {height} high, {pieces}){fault}");

    // These rows count from the floor, and may go above the field. A report counts from the top.
    let rows = picture::window(top, focus.1, SHOWN_ROWS);
    let columns = picture::window(width, focus.0, SHOWN_COLUMNS);
    if columns.len() < width || rows.len() < top {
        text +=
            &picture::caption(&(height.saturating_sub(rows.end)..height - rows.start), &columns);
    }

    let (mut panels, heading) = (Vec::new(), format!("piece {number} lands"));
    if let Some(last) = landings.last() {
        let field = game.first_pieces(number - 1).play().expect("the earlier pieces fit");
        let lines = draw(&rows, &columns, |cell| match cell {
            _ if last.cells().contains(&cell) => 'o',
            _ if field.is_filled(cell) => 'x',
            (_, y) if y < height => '.',
            _ => ' ',
        });
        panels.push((&heading[..], lines));
    }
    for (heading, answer) in [("expected", right), ("given", wrong)] {
        if !is_game_over(answer) {
            panels.push((heading, draw(&rows, &columns, |cell| letter(game, answer, cell))));
        }
    }
    if !is_game_over(right) && !is_game_over(wrong) {
        let marks = draw(&rows, &columns, |cell| {
            if letter(game, right, cell) == letter(game, wrong, cell) { ' ' } else { '^' }
        });
        panels.push(("wrong cells", marks));
    }
    text + &picture::wrapped(&panels)
}

/// The lines of a picture, from the top, with the `letter` of each cell.
fn draw(rows: &Range<usize>, columns: &Range<usize>, letter: impl Fn(Cell) -> char) -> Vec<String> {
    let mut lines = Vec::new();
    for y in rows.clone().rev() {
        lines.push(columns.clone().map(|x| letter((x, y))).collect());
    }
    lines
}

/// The letter for a cell in an `answer` that is a field. A cell above the field is a space.
fn letter(game: &Game, answer: &[u8], (x, y): Cell) -> char {
    match game.height.checked_sub(y + 1) {
        Some(row) => answer[row * (game.width + 1) + x].to_ascii_lowercase().into(),
        None => ' ',
    }
}

/// Names the first piece after which the fields differ, and says what became of it. That is the
/// `smallest` failing game's last piece, if the game passes without it.
pub fn first_wrong_piece(smallest: &Game, evidence: &Evidence<'_>) -> Option<String> {
    let (number, Piece { kind, rotation, x }) = (smallest.pieces.len(), smallest.pieces.last()?);
    if !evidence.passes(&smallest.first_pieces(number - 1)) {
        return None;
    }
    // In a low field, a misplaced piece looks like a wrong end of the game. A higher one shows more.
    let (game, highest) = (0..=REACH).rev().find_map(|more| {
        let game = Game { height: smallest.height + more, ..smallest.clone() };
        let text = game.text();
        Some((game, evidence.failing.iter().find(|seen| seen.text == text)?))
    })?;
    let (given, landing) = (highest.given.as_deref()?, game.landings().pop()?);
    let fate = match game.first_pieces(number - 1).play() {
        None => "comes after the end of the game, and should change nothing",
        _ if landing.top > game.height => "should end the game",
        _ if is_game_over(given) => "should not end the game",
        _ if landing.cleared_rows > 0 => {
            &format!("should clear {}", counted(landing.cleared_rows, "row"))
        }
        Some(before) => misplacement(&game, landing, &before, given),
    };
    Some(format!(
        "the answer is right until piece {number} (`{kind} {rotation} {x}`), which {fate}"
    ))
}

/// What the `given` field shows of a piece that should only have added its four cells.
fn misplacement(game: &Game, landing: Landing, before: &Field, given: &[u8]) -> &'static str {
    let is_filled = |cell| letter(game, given, cell) == 'x';
    let mut added = Vec::new();
    for x in 0..game.width {
        for y in 0..game.height {
            match (before.is_filled((x, y)), is_filled((x, y))) {
                (true, false) => return "makes older cells vanish, though no row is full",
                (false, true) => added.push((x, y)),
                _ => {}
            }
        }
    }
    if added.is_empty() {
        return "is missing from the field";
    }
    for bottom in 0..game.height {
        let cells = Landing { bottom, ..landing }.cells();
        if cells.into_iter().all(is_filled) && added.iter().all(|cell| cells.contains(cell)) {
            return if bottom < landing.bottom { "lands too low" } else { "lands too high" };
        }
    }
    "has the wrong shape, or is in the wrong column"
}
