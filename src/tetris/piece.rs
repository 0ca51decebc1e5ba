//! The seven pieces, as the contest numbers and turns them.

use std::sync::LazyLock;

/// A column from the left and a row from the floor.
pub type Cell = (usize, usize);

pub const KINDS: usize = 7;
pub const ROTATIONS: usize = 4;
/// No piece is wider or higher.
pub const SPAN: usize = 4;

/// A column that a shape does not have gets this as its bottom, and minus this as its top. It then
/// never decides a landing, so all four columns can be compared without a branch.
const ABSENT: i16 = 20_000;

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
    /// By row: how many cells it has.
    pub counts: [i16; SPAN],
    /// By column: its cells as bits, its lowest row, and the row above its highest.
    pub columns: [u64; SPAN],
    pub bottoms: [i16; SPAN],
    pub tops: [i16; SPAN],
}

/// Each type at rotation 0, from the top row down.
const DRAWINGS: [&str; KINDS] =
    ["x./xx/.x", ".x/xx/x.", "x./x./xx", ".x/.x/xx", "xx/xx", "x/x/x/x", ".x./xxx"];

static SHAPES: LazyLock<[[Shape; ROTATIONS]; KINDS]> = LazyLock::new(|| DRAWINGS.map(rotations));

fn rotations(drawing: &str) -> [Shape; ROTATIONS] {
    let mut shapes = [Shape::drawn(drawing); ROTATIONS];
    for rotation in 1..ROTATIONS {
        shapes[rotation] = shapes[rotation - 1].turned();
    }
    shapes
}

impl Shape {
    /// The cells when the bottom left corner is at `(left, bottom)`.
    pub fn cells_at(&self, (left, bottom): Cell) -> [Cell; 4] {
        self.cells.map(|(x, y)| (left + x, bottom + y))
    }

    fn new(cells: [Cell; 4], width: usize, height: usize) -> Self {
        let (mut counts, mut columns) = ([0; SPAN], [0; SPAN]);
        let (mut bottoms, mut tops) = ([ABSENT; SPAN], [-ABSENT; SPAN]);
        for (x, y) in cells {
            counts[y] += 1;
            columns[x] |= 1 << y;
            bottoms[x] = bottoms[x].min(y as i16);
            tops[x] = tops[x].max(y as i16 + 1);
        }
        Self { cells, width, height, counts, columns, bottoms, tops }
    }

    fn drawn(drawing: &str) -> Self {
        let rows: Vec<&str> = drawing.rsplit('/').collect();
        let mut cells = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            cells.extend(row.match_indices('x').map(|(x, _)| (x, y)));
        }
        Self::new(cells.try_into().expect("a piece has four cells"), rows[0].len(), rows.len())
    }

    /// A quarter turn counterclockwise.
    fn turned(self) -> Self {
        Self::new(self.cells.map(|(x, y)| (self.height - 1 - y, x)), self.height, self.width)
    }
}
