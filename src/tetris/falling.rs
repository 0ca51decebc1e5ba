//! The piece that the player steers, turned by the Super Rotation System (SRS).

use serde::{Deserialize, Serialize};

use super::field::Field;
use super::piece::{Cell, Piece, ROTATIONS, Shape};

/// The seven kinds of piece, in the order of the contest's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    S,
    Z,
    L,
    J,
    O,
    I,
    T,
}

impl Kind {
    pub const ALL: [Self; 7] = [Self::S, Self::Z, Self::L, Self::J, Self::O, Self::I, Self::T];

    pub fn letter(self) -> char {
        b"SZLJOIT"[self as usize].into()
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter)
    }

    /// The shape after `turns` quarter turns clockwise from the way the piece enters.
    pub fn shape(self, turns: usize) -> &'static Shape {
        // The contest's rotation in which each kind enters. Its rotations go counterclockwise.
        let entering = [1, 1, 1, 3, 0, 1, 0][self as usize];
        let rotation = (entering + ROTATIONS - turns % ROTATIONS) % ROTATIONS;
        Piece { kind: self as usize + 1, rotation, x: 0 }.shape()
    }
}

/// The two kinds of T-spin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spin {
    Mini,
    Full,
}

type Offset = (isize, isize);

/// A turned piece that does not fit is *kicked*: it takes the first of these offsets where it does,
/// with y going up. Each row is for a clockwise turn after so many others. The turn back uses the
/// same row with the opposite signs.
const KICKS: [[Offset; 4]; ROTATIONS] = [
    [(-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(1, 0), (1, -1), (0, 2), (1, 2)],
    [(1, 0), (1, 1), (0, -2), (1, -2)],
    [(-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const KICKS_OF_I: [[Offset; 4]; ROTATIONS] = [
    [(-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(1, 0), (-2, 0), (1, -2), (-2, 1)],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Falling {
    pub kind: Kind,
    /// Quarter turns clockwise, 0 to 3.
    pub turns: u8,
    /// The column of its leftmost cell, and the row of its lowest.
    pub x: u8,
    pub y: u8,
}

impl Falling {
    pub fn shape(self) -> &'static Shape {
        self.kind.shape(self.turns.into())
    }

    pub fn corner(self) -> Cell {
        (self.x.into(), self.y.into())
    }

    pub fn cells(self) -> [Cell; 4] {
        self.shape().cells_at(self.corner())
    }

    pub fn fits(self, field: &Field) -> bool {
        !field.collides(self.shape(), self.corner())
    }

    /// The piece moved by an offset, if it fits there.
    pub fn shifted(self, (right, up): Offset, field: &Field) -> Option<Self> {
        let shift = |place: u8, by: isize| u8::try_from(isize::from(place) + by).ok();
        Some(Self { x: shift(self.x, right)?, y: shift(self.y, up)?, ..self })
            .filter(|piece| piece.fits(field))
    }

    /// The piece, as far down as it can go.
    pub fn dropped(self, field: &Field) -> Self {
        self.shifted((0, -1), field).map_or(self, |lower| lower.dropped(field))
    }

    /// The turned piece, and whether it took the last of the kicks.
    pub fn turned(self, clockwise: bool, field: &Field) -> Option<(Self, bool)> {
        let turned = Self { turns: (self.turns % 4 + if clockwise { 1 } else { 3 }) % 4, ..self };
        let (row, sign) = if clockwise { (self.turns % 4, 1) } else { (turned.turns, -1) };
        let kicks = if self.kind == Kind::I { KICKS_OF_I } else { KICKS }[usize::from(row)];
        let (from, to) = (self.place_in_box(), turned.place_in_box());
        for (x, y) in [(0, 0)].into_iter().chain(kicks) {
            let offset = (to.0 - from.0 + sign * x, to.1 - from.1 + sign * y);
            if let Some(piece) = turned.shifted(offset, field) {
                return Some((piece, (x, y) == kicks[3]));
            }
        }
        None
    }

    /// What a piece that has just turned to here earns. A T spins if three corners of its box are
    /// blocked, by cells, walls or floor. That is a mini unless both corners that it points to are
    /// among them, or it came by the last kick.
    ///
    /// ```text
    /// x..   full     |T.    mini
    /// TTT            |TT
    /// xTx            |Tx
    /// ```
    pub fn spin(self, took_last_kick: bool, field: &Field) -> Option<Spin> {
        // The corners go clockwise, so the two that a T points to are number `turns` and the next.
        const CORNERS: [Offset; ROTATIONS] = [(0, 2), (2, 2), (2, 0), (0, 0)];
        let (left, bottom) = self.place_in_box();
        let mut blocked = [true; ROTATIONS];
        for (corner, (x, y)) in CORNERS.into_iter().enumerate() {
            if let Some(column) = usize::from(self.x).checked_add_signed(x - left)
                && let Some(row) = usize::from(self.y).checked_add_signed(y - bottom)
            {
                blocked[corner] = column >= field.width() || field.is_filled((column, row));
            }
        }
        let is_spin = self.kind == Kind::T && blocked.iter().filter(|&&is| is).count() >= 3;
        let faces_both = (0..2).all(|next| blocked[(usize::from(self.turns) + next) % ROTATIONS]);
        is_spin.then_some(if faces_both || took_last_kick { Spin::Full } else { Spin::Mini })
    }

    /// A piece turns inside a square box, which stays still. This is where in the box it lies.
    fn place_in_box(self) -> Offset {
        let places = match self.kind {
            Kind::O => [(0, 0); 4],
            Kind::I => [(0, 2), (2, 0), (0, 1), (1, 0)],
            _ => [(0, 1), (1, 0), (0, 0), (0, 0)],
        };
        places[usize::from(self.turns % 4)]
    }
}
