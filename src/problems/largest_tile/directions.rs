//! Finds the broken direction in a program whose whole answer is one number.
//!
//! A board has the same right answer when it is turned or mirrored, but its copies reach that
//! answer by other moves. If only `left` is broken, a board can come out too low only if it needs
//! `left`, since the program would find any way that does without.
//!
//! ```text
//! 2 2    16 needs `left`: fails          2 2    16 needs `right`: passes
//! 4 8                                    8 4
//! ```
//!
//! An answer that is too high comes from a way that the right rules do not have, so no search can
//! tell its moves. Striped boards still tell the axis. Their rows are one line and its double in
//! turn, so they move in step, and `up` and `down` never have anything to do:
//!
//! ```text
//! 2 . 2
//! 4 . 4
//! 2 . 2
//! ```

use super::wrong_search::reaches;
use super::{TileCase, read_case};
use crate::formats::LargestTile;
use crate::problems::slide::wrong_slide::{Ways, WrongSlide, listed};
use crate::problems::slide::{LARGEST_EXPONENT, board_of, largest, lines_of, lines_toward};
use crate::problems::{ENOUGH_FAILURES, Evidence, Observation};
use crate::super2048::Direction::{Down, Left, Right, Up};
use crate::super2048::{Board, Direction};

/// The cells of the turned and mirrored copies of `board`, and of striped boards for both axes.
pub fn companions(board: &Board) -> Vec<Vec<u8>> {
    let mut boards = copies(board);
    for way in [Left, Up] {
        let lines = lines_toward(board, way);
        let line = lines.chunks(board.width()).max_by_key(|line| largest(line));
        let striped = striped(line.expect("a board has lines"));
        boards.extend([board_of(&striped, Up).exponents().to_vec(), striped]);
    }
    boards
}

/// The eight ways to turn and mirror `board`.
fn copies(board: &Board) -> Vec<Vec<u8>> {
    let upside_down = board_of(&lines_toward(board, Down), Up);
    let mut copies = Vec::new();
    for board in [board, &upside_down] {
        copies.extend(Direction::ALL.map(|way| lines_toward(board, way)));
    }
    copies
}

fn striped(row: &[u8]) -> Vec<u8> {
    lines_of(row.len(), |line, step| match row[step] {
        0 => 0,
        tile => tile.min(LARGEST_EXPONENT - 1) + (line % 2) as u8,
    })
}

/// Names the one direction, or else the one axis, that every case in `too_low` needs.
/// Each comes with the exponent of the smallest tile that the program did not reach.
pub fn broken_direction(too_low: &[(TileCase, u8)], evidence: &Evidence<'_>) -> Option<String> {
    let has_passing_copy = too_low.iter().any(|(case, _)| {
        let copies = copies(&case.board);
        copies
            .iter()
            .any(|copy| evidence.passes(&TileCase { board: board_of(copy, Left), ..*case }))
    });
    if too_low.len() < ENOUGH_FAILURES || !has_passing_copy {
        return None;
    }
    let singles: &[&[Direction]] = &[&[Left], &[Right], &[Up], &[Down]];
    for choices in [singles, &[&[Left, Right], &[Up, Down]]] {
        let mut suspects = Vec::new();
        for chosen in choices {
            let ways = Direction::ALL.map(|way| chosen.contains(&way));
            if too_low.iter().all(|(case, tile)| needs(case, *tile, ways)) {
                suspects.push(listed(ways, "`", "or"));
            }
        }
        if let [names] = &suspects[..] {
            return Some(format!(
                "{names} is broken: of the turned and mirrored boards, only those that need that \
                move come out too low"
            ));
        }
    }
    None
}

/// Whether the `tile` seems out of reach when moves in these `ways` do nothing.
fn needs(case: &TileCase, tile: u8, ways: Ways) -> bool {
    reaches(WrongSlide::new(|_| {}, ways), &case.board, case.search.moves, tile, 0) != Some(true)
}

/// Names the axis along which striped boards fail, if they pass along the other.
pub fn broken_axis(search: LargestTile, evidence: &Evidence<'_>) -> Option<String> {
    for (way, other, names) in [(Left, Up, "`left` or `right`"), (Up, Left, "`up` or `down`")] {
        if has_stripes(search, &evidence.failing, way)
            && has_stripes(search, &evidence.passing, other)
            && !has_stripes(search, &evidence.failing, other)
        {
            return Some(format!(
                "{names} is broken: boards that can move only that way fail, and pass when turned"
            ));
        }
    }
    None
}

/// Whether one of the boards is striped so that it moves only this `way` and back.
fn has_stripes(search: LargestTile, observations: &[&Observation], way: Direction) -> bool {
    observations.iter().any(|seen| {
        let board = seen.read(|input| read_case(search, input)).board;
        let lines = lines_toward(&board, way);
        lines == striped(&lines[..board.width()])
    })
}
