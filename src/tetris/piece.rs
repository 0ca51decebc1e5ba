//! The seven pieces, as the contest numbers and turns them.

/// A column from the left and a row from the floor.
pub type Cell = (usize, usize);

pub const KINDS: usize = 7;
pub const ROTATIONS: usize = 4;

/// A piece about to fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The contest's type, 1 to 7.
    pub kind: usize,
    /// Quarter turns counterclockwise, 0 to 3.
    pub rotation: usize,
    /// The column of its left edge.
    pub x: usize,
}

impl Piece {
    pub fn shape(self) -> &'static Shape {
        &SHAPES[self.kind - 1][self.rotation]
    }
}

/// Four cells that touch the left and the bottom of their box.
#[derive(Clone, Copy)]
pub struct Shape {
    pub cells: [Cell; 4],
    pub width: usize,
    pub height: usize,
}

/// Each type at rotation 0, from the top row down.
const DRAWINGS: [&str; KINDS] =
    ["x./xx/.x", ".x/xx/x.", "x./x./xx", ".x/.x/xx", "xx/xx", "x/x/x/x", ".x./xxx"];

static SHAPES: [[Shape; ROTATIONS]; KINDS] = {
    let mut table = [[Shape::drawn(DRAWINGS[0]); ROTATIONS]; KINDS];
    let mut index = 0;
    while index < KINDS * ROTATIONS {
        let (kind, rotation) = (index / ROTATIONS, index % ROTATIONS);
        table[kind][rotation] = match rotation {
            0 => Shape::drawn(DRAWINGS[kind]),
            _ => table[kind][rotation - 1].turned(),
        };
        index += 1;
    }
    table
};

impl Shape {
    const fn drawn(drawing: &str) -> Self {
        let drawing = drawing.as_bytes();
        let mut width = 0;
        while drawing[width] != b'/' {
            width += 1;
        }
        let height = drawing.len().div_ceil(width + 1);
        let mut cells = [(0, 0); 4];
        let (mut index, mut found) = (0, 0);
        while found < 4 {
            if drawing[index] == b'x' {
                cells[found] = (index % (width + 1), height - 1 - index / (width + 1));
                found += 1;
            }
            index += 1;
        }
        Self { cells, width, height }
    }

    /// A quarter turn counterclockwise.
    const fn turned(self) -> Self {
        let mut cells = self.cells;
        let mut index = 0;
        while index < 4 {
            let (x, y) = cells[index];
            cells[index] = (self.height - 1 - y, x);
            index += 1;
        }
        Self { cells, width: self.height, height: self.width }
    }
}
