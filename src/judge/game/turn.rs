//! One move of a logged game: the slide, and then the new tile.

use std::collections::VecDeque;

use super::log::Grid;
use crate::problems::mistakes::{Mistake, Name, Rule, Suspects};
use crate::problems::picture::{self, MAX_HEIGHT};
use crate::problems::slide::wrong_slide::{self, WrongSlide};
use crate::super2048::{Board, Direction, tile};
use crate::text::Result;

const SPAWNS_FIRST: Name =
    Name { id: "spawns-first", title: "the new tile comes before the slide" };

/// Wrong rules are not tried on boards with more cells.
const MAX_CELLS_FOR_MISTAKES: usize = 1 << 12;

pub struct Turn {
    pub before: Board,
    pub direction: Direction,
    /// After the right slide, with no new tile yet.
    pub slid: Grid,
    has_moved: bool,
    pub points: u128,
    logged: Grid,
}

impl Turn {
    pub fn new(before: &Board, direction: Direction, logged: &Grid) -> Result<Self> {
        let mut slid = before.clone();
        let slide = slid.slide(direction)?;
        let (before, slid, logged) = (before.clone(), Grid::of(&slid), logged.clone());
        Ok(Self { before, direction, slid, has_moved: slide.moved, points: slide.points, logged })
    }

    /// The cell and the value of the first tile that the slide does not account for.
    pub fn new_tile(&self) -> Option<(usize, u64)> {
        differences(&self.slid.cells, &self.logged.cells).next().map(|(cell, _, new)| (cell, new))
    }

    /// What is wrong with the logged board, if anything. The `earlier` turns were right.
    pub fn fault(&self, earlier: &VecDeque<Self>) -> Option<String> {
        let changes: Vec<_> = differences(&self.slid.cells, &self.logged.cells).collect();
        let (direction, width) = (self.direction, self.slid.width);
        // Each change is a cell, what the right slide leaves there, and what the log has there.
        let headline = match changes[..] {
            [] if !self.has_moved => return None,
            [(_, 0, 2 | 4)] if self.has_moved => return None,
            [] => format!("no new tile, though {direction} moved the board"),
            _ if changes.iter().any(|&(_, old, _)| old != 0) => {
                return Some(self.wrong_slide(&changes, earlier));
            }
            _ if !self.has_moved => format!("a new tile, though {direction} moved nothing"),
            [(cell, _, new)] => {
                format!("the new tile in {} is {new}, not 2 or 4", picture::place(cell, width))
            }
            _ => format!("{} new tiles after {direction}, not one", changes.len()),
        };
        Some(headline + &self.boards())
    }

    /// The report on a tile that the slide should not have left, with the mistake that explains it.
    fn wrong_slide(&self, changes: &[(usize, u64, u64)], earlier: &VecDeque<Self>) -> String {
        let mut mistakes = wrong_slide::mistakes();
        let detail = "slide first, then fill a cell that is empty afterwards";
        mistakes.push(Mistake::new(SPAWNS_FIRST, detail, Rule::SpawnsFirst));
        let mut suspects = Suspects(mistakes);
        suspects.weigh(false, |rule| self.follows(rule));
        for turn in earlier {
            suspects.weigh(true, |rule| turn.follows(rule));
        }
        let blame = suspects.blame(1).map(|blame| format!("\n\n{blame}")).unwrap_or_default();

        let &(cell, old, new) =
            changes.iter().find(|(_, old, _)| *old != 0).expect("a tile is wrong");
        let (direction, place) = (self.direction, picture::place(cell, self.slid.width));
        let kind = match changes {
            [(_, _, 2 | 4)] if blame.is_empty() => {
                "a wrong slide, or a new tile put on top of another"
            }
            _ => "a wrong slide",
        };
        format!("{kind}: {direction}, {place}: expected {old}, found {new}{}{blame}", self.boards())
    }

    /// Whether `rule` gives the logged board. A slide is followed by at most one new tile.
    fn follows(&self, rule: Rule) -> Option<bool> {
        let Rule::Slide(slide) = rule else { return self.spawns_first() };
        let slid = self.slid_by(&slide, self.before.exponents().to_vec())?;
        let changes: Vec<_> = differences(&slid, &self.logged.cells).take(2).collect();
        let has_moved = slid != Grid::of(&self.before).cells;
        Some(matches!((has_moved, &changes[..]), (false, []) | (_, [(_, 0, 2 | 4)])))
    }

    /// Whether some new tile, and then the right slide, gives the logged board.
    fn spawns_first(&self) -> Option<bool> {
        let before = self.before.exponents();
        for cell in (0..before.len()).filter(|&cell| before[cell] == 0) {
            for exponent in [1, 2] {
                let mut spawned = before.to_vec();
                spawned[cell] = exponent;
                if self.slid_by(&WrongSlide::RIGHT, spawned)? == self.logged.cells {
                    return Some(true);
                }
            }
        }
        // Such a game may well do nothing when the board is full or nothing moves.
        Some(!before.contains(&0) || !self.has_moved && self.slid == self.logged)
    }

    /// The tiles that `slide` makes of the exponents `cells`. `None` if the board or a tile is too
    /// large.
    fn slid_by(&self, slide: &WrongSlide, mut cells: Vec<u8>) -> Option<Vec<u64>> {
        if cells.len() > MAX_CELLS_FOR_MISTAKES {
            return None;
        }
        slide.apply(&mut cells, self.slid.width, self.direction);
        cells.into_iter().map(|cell| (cell <= tile::MAX).then(|| tile::value(cell))).collect()
    }

    /// The boards side by side, if they fit.
    pub fn boards(&self) -> String {
        if self.before.height() > MAX_HEIGHT {
            return String::new();
        }
        let before = Grid::of(&self.before);
        picture::side_by_side(&[
            (" before", before.lines(&before)),
            (&format!(" slid {}", self.direction), self.slid.lines(&self.slid)),
            (" logged", self.logged.lines(&self.slid)),
        ])
    }
}

/// Each cell that differs, with its old and its new value.
fn differences(old: &[u64], new: &[u64]) -> impl Iterator<Item = (usize, u64, u64)> {
    let cells = old.iter().zip(new).enumerate();
    cells.filter(|(_, (old, new))| old != new).map(|(cell, (&old, &new))| (cell, old, new))
}
