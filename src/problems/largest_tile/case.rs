//! Judging one board, whose whole answer is one tile.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{directions, mistakes, read_case};
use crate::formats::LargestTile;
use crate::problems::case::{compare_number, plain_number};
use crate::problems::evidence::{on_size, that_hold};
use crate::problems::mistakes::Rule;
use crate::problems::slide::{self, board_of, largest, lines_toward, value, variants};
use crate::problems::{AnyCase, Case, Comparison, Evidence, Limits, picture};
use crate::super2048::best_tile::best_tile;
use crate::super2048::slide::slide_cells;
use crate::super2048::{Board, Direction};
use crate::text::{Result, counted};

/// A board that has more rows or columns in use is not drawn.
const MAX_SIDE_SHOWN: usize = 12;

pub struct TileCase {
    pub board: Board,
    pub search: LargestTile,
}

impl TileCase {
    /// The exponent of the right answer.
    pub fn best(&self) -> u8 {
        best_tile(&self.board, self.search.moves).exponent
    }

    pub fn is_stuck(&self) -> bool {
        self.board.legal_moves().next().is_none()
    }

    /// The cases with these `lines` toward `direction`. The judge promises at least one tile.
    fn others(&self, lines: &[Vec<u8>], direction: Direction) -> Vec<AnyCase> {
        let mut cases: Vec<AnyCase> = Vec::new();
        for lines in lines.iter().filter(|lines| largest(lines) > 0) {
            cases.push(Arc::new(Self { board: board_of(lines, direction), ..*self }));
        }
        cases
    }

    /// As few moves as make the largest tile.
    fn shortest_way(&self) -> Vec<Direction> {
        let mut best = best_tile(&self.board, self.search.moves);
        while let Some(fewer) = best.moves.len().checked_sub(1)
            && let sooner = best_tile(&self.board, fewer)
            && sooner.exponent == best.exponent
        {
            best = sooner;
        }
        best.moves
    }

    /// What is impossible about a wrong answer, whichever moves the program searches.
    fn breach(&self, given: i128) -> Option<&'static str> {
        let cells = self.board.exponents();
        if given < value(largest(cells)) {
            Some(
                "some answers are below a tile that the board starts with: a tile is lost or \
                overlooked",
            )
        } else if given.count_ones() != 1 {
            Some("some answers are no power of two, which every merge should make")
        } else if given > cells.iter().copied().map(value).sum() {
            Some("some answers are more than the whole board adds up to: something is gained")
        } else {
            None
        }
    }
}

impl Case for TileCase {
    fn text(&self) -> String {
        format!("{}\n{}", self.board.width(), self.board)
    }

    fn sides(&self) -> [usize; 2] {
        [self.board.width(); 2]
    }

    fn broken_limit(&self, _: &Limits) -> Option<String> {
        if largest(self.board.exponents()) == 0 {
            return Some("the board has no tile".to_owned());
        }
        slide::too_large_tile(&self.board)
    }

    fn right_answer(&self, _: Option<&[u8]>) -> Result<String> {
        Ok(value(self.best()).to_string())
    }

    fn compare(&self, _: &str, given: &[u8]) -> Comparison {
        compare_number(given)
    }

    fn explain(&self, expected: &str, given: &str) -> String {
        let (side, moves) = (self.board.width(), self.search.moves);
        let start = format!(" ({side}x{side}): expected {expected}, found {given}, which is too");
        if plain_number(given.as_bytes()) >= plain_number(expected.as_bytes()) {
            return format!("{start} high: no {moves} moves make more than {expected}");
        }
        let way = self.shortest_way();
        if way.is_empty() {
            return format!("{start} low: the board starts with a {expected}");
        }
        let names: Vec<&str> = way.iter().map(|direction| direction.name()).collect();
        let (count, names) = (counted(way.len(), "move"), names.join(", "));
        format!("{start} low: {expected} takes {count}: {names}{}", draw_steps(&self.board, &way))
    }

    fn follows(&self, rule: Rule, given: &[u8]) -> Option<bool> {
        mistakes::follows(self, rule, given)
    }

    fn simpler(&self) -> Vec<AnyCase> {
        let mut cases = Vec::new();
        for way in [Direction::Left, Direction::Up] {
            cases.extend(self.others(&variants::simpler(&lines_toward(&self.board, way)), way));
        }
        cases
    }

    fn neighbours(&self, limits: &Limits) -> Vec<AnyCase> {
        self.others(&variants::similar(self.board.exponents(), &limits.sizes), Direction::Left)
    }

    fn companions(&self) -> Vec<AnyCase> {
        self.others(&directions::companions(&self.board), Direction::Left)
    }

    fn conditions(&self) -> Vec<String> {
        let mut conditions = on_size("side", self.board.width(), 7);
        // A tile that no file may hold can only come from merges, whatever the board starts with.
        for least in (slide::LARGEST_EXPONENT + 1..=self.best()).rev() {
            conditions.push(format!("only when the right answer is {} or more", value(least)));
        }
        conditions.extend(slide::on_tiles(&self.board));
        let (needed, moves) = (self.shortest_way().len(), self.search.moves);
        conditions.extend(that_hold(&[
            (needed == 0, "only when no move makes a larger tile"),
            (needed == moves, &format!("only when the answer takes all {moves} moves")),
            (needed > 1, "only when the answer takes several moves"),
            (needed > 0, "only when the answer comes from a merge"),
        ]));
        conditions
    }

    fn deductions(&self, evidence: &Evidence<'_>) -> Vec<String> {
        let (mut facts, mut too_high, mut too_low) = (BTreeSet::new(), 0, Vec::new());
        for seen in &evidence.failing {
            let Some(given) = seen.given.as_deref().and_then(plain_number) else { continue };
            let case = seen.read(|input| read_case(self.search, input));
            facts.extend(case.breach(given));
            if case.is_stuck() {
                facts.insert(slide::FAILS_AT_REST);
            }
            // This is the smallest tile that the program did not reach.
            let missed = given.max(1).ilog2() as u8 + 1;
            let best = case.best();
            if given > value(best) {
                too_high += 1;
            } else if missed <= best {
                too_low.push((case, missed));
            }
        }
        // A search that does not undo its moves favours the directions that it tries first, so it
        // would look as if the others were broken. Most of its wrong answers are too high, so no
        // direction is blamed if over two thirds are.
        let takes_extra_moves = too_high > 0 && facts.is_empty();
        if !takes_extra_moves || 3 * too_high <= 2 * evidence.failing.len() {
            let mut broken = directions::broken_direction(&too_low, evidence);
            // A program that overlooks a column of its last board fails along one axis too, but is
            // never too high.
            if broken.is_none() && too_high > 0 {
                broken = directions::broken_axis(self.search, evidence);
            }
            if let Some(fact) = broken {
                return vec![fact];
            }
        }
        if takes_extra_moves {
            facts.insert(
                "some answers are too high, but no tile is gained: they take extra moves or merges",
            );
        }
        facts.into_iter().map(str::to_owned).collect()
    }
}

/// The board at the start and after each move, as many side by side as fit. A large board is drawn
/// without the rows and columns that stay empty, and not at all if that leaves too much.
fn draw_steps(board: &Board, moves: &[Direction]) -> String {
    let (side, mut cells) = (board.width(), board.exponents().to_vec());
    let mut steps = vec![("start", cells.clone())];
    for &direction in moves {
        slide_cells(&mut cells, side, direction, |_, _| {});
        steps.push((direction.name(), cells.clone()));
    }
    let (mut rows, mut columns) = (BTreeSet::new(), BTreeSet::new());
    for cell in 0..side * side {
        if side <= picture::SIDE_SHOWN_WHOLE || steps.iter().any(|(_, cells)| cells[cell] > 0) {
            rows.insert(cell / side);
            columns.insert(cell % side);
        }
    }
    if rows.len().max(columns.len()) > MAX_SIDE_SHOWN {
        return String::new();
    }
    let mut panels = Vec::new();
    for (heading, cells) in steps {
        let mut tiles = Vec::new();
        for row in &rows {
            tiles
                .extend(columns.iter().map(|column| value(cells[row * side + column]).to_string()));
        }
        panels.push((heading, picture::aligned_rows(&tiles, columns.len())));
    }
    let is_cropped = rows.len().min(columns.len()) < side;
    let caption =
        if is_cropped { "\n\n  without the rows and columns that stay empty:" } else { "" };
    caption.to_owned() + &picture::wrapped(&panels)
}
