//! The arrangements that a puzzle may have to reach.

use super::puzzle::{Move, Puzzle, Shape, Task};

/// What `--goal` says.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a run has one, and its settings are copied")]
pub enum GoalChoice {
    Named(Goal),
    /// Every board must have the shape of this one, and reach it.
    Board(Puzzle),
    /// In the input, each board is followed by its goal.
    Paired,
}

impl Default for GoalChoice {
    fn default() -> Self {
        Self::Named(Goal::BlankLast)
    }
}

impl GoalChoice {
    /// The goal of a board of `shape`, which may have another shape. `None` if each has its own.
    pub fn board(self, shape: Shape) -> Option<Puzzle> {
        match self {
            Self::Named(goal) => Some(goal.board(shape)),
            Self::Board(goal) => Some(goal),
            Self::Paired => None,
        }
    }

    /// The same, with the usual goal where each board has its own.
    pub fn board_or_usual(self, shape: Shape) -> Puzzle {
        self.board(shape).unwrap_or(Puzzle::solved(shape))
    }
}

/// A goal that is defined for every shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// 1, 2, 3… row by row, then the blank.
    BlankLast,
    /// The blank, then 1, 2, 3… as in Korf's 100.
    BlankFirst,
    /// 1, 2, 3… clockwise from the top left, and the blank where that ends.
    Spiral,
}

impl Goal {
    pub const ALL: [Self; 3] = [Self::BlankLast, Self::BlankFirst, Self::Spiral];

    /// As `--goal` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::BlankLast => "blank-last",
            Self::BlankFirst => "blank-first",
            Self::Spiral => "spiral",
        }
    }

    /// The solved board of `shape`.
    pub fn board(self, shape: Shape) -> Puzzle {
        let tiles = match self {
            Self::BlankLast => return Puzzle::solved(shape),
            Self::BlankFirst => (0..shape.cells()).map(|tile| tile as u8).collect(),
            Self::Spiral => spiral(shape),
        };
        Puzzle::with_shape(shape, &tiles).expect("a goal has each tile once")
    }

    pub fn task(self, start: Puzzle) -> Task {
        Task { start, goal: self.board(start.shape()) }
    }

    pub fn is_reachable_from(self, puzzle: &Puzzle) -> bool {
        self.task(*puzzle).is_solvable()
    }
}

/// Walks clockwise from the top left, and turns at each wall and at each cell that has its tile.
fn spiral(shape: Shape) -> Vec<u8> {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut tiles = vec![0; shape.cells()];
    let (mut cell, mut turns) = (0, 0);
    for tile in 1..shape.cells() {
        tiles[cell] = tile as u8;
        cell = loop {
            match CLOCKWISE[turns % 4].from(cell, shape) {
                Some(next) if tiles[next] == 0 => break next,
                _ => turns += 1,
            }
        };
    }
    tiles
}

#[test]
fn spirals_wind_clockwise() {
    assert_eq!(spiral(Shape::new(2, 3).unwrap()), [1, 2, 3, 0, 5, 4]);
    assert_eq!(spiral(Shape::new(4, 3).unwrap()), [1, 2, 3, 10, 11, 4, 9, 0, 5, 8, 7, 6]);
    assert_eq!(spiral(Shape::square(16))[7 * 16 + 7..][..2], [253, 254]);
    let spiral = |side| spiral(Shape::square(side));
    assert_eq!(spiral(2), [1, 2, 0, 3]);
    assert_eq!(spiral(3), [1, 2, 3, 8, 0, 4, 7, 6, 5]);
    assert_eq!(spiral(4), [1, 2, 3, 4, 12, 13, 14, 5, 11, 0, 15, 6, 10, 9, 8, 7]);
}
