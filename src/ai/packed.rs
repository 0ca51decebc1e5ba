//! A 4x4 board in 64 bits: four bits a cell, the top left cell lowest. A row is then a `u16`,
//! and anything about a row can be looked up in a table.

use std::sync::LazyLock;

use crate::super2048::Board;
use crate::super2048::slide::slide_line;

const MAX_EXPONENT: u8 = 15;
/// Only tiles of 512 and more count toward an overflow. Smaller ones are too many merges away from
/// 65536 for a search to get there.
const LARGE: u8 = 9;
const ONE_IN_EACH_CELL: u64 = 0x1111_1111_1111_1111;
const NOT_THE_LAST_COLUMN: u64 = 0x0111_0111_0111_0111;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Packed(pub u64);

impl Packed {
    /// `None` if the board is not 4x4, or is full of different tiles that cannot be made to fit.
    ///
    /// Tiles above 32768 do not fit. If there is one, or the large tiles can merge into one, the
    /// largest are halved down into the gaps below them. That keeps their order, and which of them
    /// are equal.
    pub fn new(board: &Board) -> Option<Self> {
        if board.width() != 4 {
            return None;
        }
        let mut cells: [u8; 16] = board.exponents().try_into().ok()?;
        while can_overflow(&cells) {
            let largest = cells.into_iter().fold(0, u8::max);
            let gap = (1..largest).rfind(|exponent| !cells.contains(exponent))?;
            cells = cells.map(|cell| cell - u8::from(cell > gap));
        }
        Some(Self(pack(&cells)))
    }

    pub fn from_cells(cells: [u8; 16]) -> Self {
        Self(pack(&cells))
    }

    pub fn cell(self, index: usize) -> u8 {
        (self.0 >> (4 * index) & 15) as u8
    }

    pub fn with(self, index: usize, exponent: u8) -> Self {
        Self(self.0 & !(15 << (4 * index)) | u64::from(exponent) << (4 * index))
    }

    pub fn largest(self) -> u8 {
        self.cells().into_iter().fold(0, u8::max)
    }

    /// How many tiles have at least this exponent.
    pub fn count_from(self, exponent: u8) -> usize {
        self.cells().into_iter().filter(|&other| other >= exponent).count()
    }

    pub fn cells(self) -> [u8; 16] {
        std::array::from_fn(|index| self.cell(index))
    }

    #[inline(always)]
    pub fn row(self, index: usize) -> usize {
        (self.0 >> (16 * index)) as u16 as usize
    }

    /// For each empty cell, the board with a 2 in it and the board with a 4.
    #[inline(always)]
    pub fn spawns(self) -> impl Iterator<Item = [Self; 2]> {
        let mut empty = zero_cells(self.0);
        std::iter::from_fn(move || {
            let cell = empty & empty.wrapping_neg();
            empty ^= cell;
            (cell != 0).then_some([Self(self.0 | cell), Self(self.0 | cell << 1)])
        })
    }

    /// Whether two equal tiles stand side by side, or one above the other.
    #[inline(always)]
    pub fn has_pair(self) -> bool {
        let as_the_next = zero_cells(self.0 ^ self.0 >> 4) & NOT_THE_LAST_COLUMN;
        let as_the_one_below = zero_cells(self.0 ^ self.0 >> 16);
        (as_the_next | as_the_one_below) & !zero_cells(self.0) != 0
    }

    /// A bit for each empty cell that has a tile next to it on the right, or below it.
    #[inline(always)]
    pub fn gaps(self) -> u64 {
        let tiles = zero_cells(self.0) ^ ONE_IN_EACH_CELL;
        (tiles >> 4 & NOT_THE_LAST_COLUMN | tiles >> 16) & !tiles
    }

    /// Swaps cells across the diagonal of each 2x2 block, then the blocks themselves.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        self.swapped(0x0000_f0f0_0000_f0f0, 12).swapped(0x0000_0000_ff00_ff00, 24)
    }

    fn mirrored(self) -> Self {
        self.swapped(0x0f0f_0f0f_0f0f_0f0f, 4).swapped(0x00ff_00ff_00ff_00ff, 8)
    }

    fn upside_down(self) -> Self {
        self.swapped(0x0000_ffff_0000_ffff, 16).swapped(0x0000_0000_ffff_ffff, 32)
    }

    #[inline(always)]
    fn swapped(self, mask: u64, distance: u32) -> Self {
        Self(swap_bits(self.0, mask, distance))
    }
}

/// The lowest bit of each cell whose four bits are all 0.
#[inline(always)]
fn zero_cells(bits: u64) -> u64 {
    let halves = bits | bits >> 1;
    !(halves | halves >> 2) & ONE_IN_EACH_CELL
}

/// Whether the large tiles add up to 65536 or more.
fn can_overflow(cells: &[u8]) -> bool {
    let large = cells.iter().filter(|&&exponent| exponent >= LARGE);
    large.map(|exponent| 1_u128 << exponent).sum::<u128>() >= 2 << MAX_EXPONENT
}

/// Exchanges the bits in `mask` with those `distance` above them.
#[inline(always)]
pub fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}

/// Exponents above 15 become 15. So two tiles of 32768 merge into one of 32768: its value is too
/// small, but the merge still frees a cell.
fn pack(cells: &[u8]) -> u64 {
    cells.iter().rfold(0, |bits, &cell| bits << 4 | u64::from(cell.min(MAX_EXPONENT)))
}

/// An entry for each of the 65,536 possible rows.
pub type RowTable<T> = Box<[T; 1 << 16]>;

pub fn row_table<T>(entry: impl Fn([u8; 4]) -> T) -> RowTable<T> {
    let cells = |row: u64| std::array::from_fn(|index| Packed(row).cell(index));
    let entries: Box<[T]> = (0..1 << 16).map(|row| entry(cells(row))).collect();
    entries.try_into().ok().expect("an entry for every row")
}

/// A row slid left, and slid right.
pub fn left_and_right([a, b, c, d]: [u8; 4]) -> [[u8; 4]; 2] {
    let (mut left, mut right) = ([a, b, c, d], [d, c, b, a]);
    slide_line(&mut left, |_, _| {});
    slide_line(&mut right, |_, _| {});
    right.reverse();
    [left, right]
}

/// Every row, slid left and slid right.
pub struct Slides(RowTable<[u16; 2]>);

impl Slides {
    pub fn shared() -> &'static Self {
        static SLIDES: LazyLock<Slides> = LazyLock::new(|| {
            Slides(row_table(|row| left_and_right(row).map(|slid| pack(&slid) as u16)))
        });
        &SLIDES
    }

    /// The board after a move left, and after a move right.
    #[inline(always)]
    pub fn sideways(&self, board: Packed) -> [Packed; 2] {
        let (mut left, mut right) = (0, 0);
        for index in 0..4 {
            let slid = self.0[board.row(index)];
            left |= u64::from(slid[0]) << (16 * index);
            right |= u64::from(slid[1]) << (16 * index);
        }
        [Packed(left), Packed(right)]
    }
}

/// One of the eight ways to turn and flip a board.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    mirror: bool,
    upside_down: bool,
    transpose: bool,
}

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|n| Self { mirror: n & 1 != 0, upside_down: n & 2 != 0, transpose: n & 4 != 0 })
    }

    pub fn apply(self, board: Packed) -> Packed {
        let board = if self.mirror { board.mirrored() } else { board };
        let board = if self.upside_down { board.upside_down() } else { board };
        if self.transpose { board.transposed() } else { board }
    }

    /// Takes one entry each for left, right, up and down on a board, and reorders them for the
    /// turned board.
    pub fn apply_to_moves<T: Copy>(self, facts: [T; 4]) -> [T; 4] {
        let mut turned = facts;
        for (way, fact) in facts.into_iter().enumerate() {
            turned[self.turn(way)] = fact;
        }
        turned
    }

    /// The inverse of [`Self::apply_to_moves`].
    pub fn undo_on_moves<T: Copy>(self, facts: [T; 4]) -> [T; 4] {
        std::array::from_fn(|way| facts[self.turn(way)])
    }

    /// The move on the turned board that matches the move with the index `way`. In an index, the
    /// low bit tells a move from its opposite, and the high bit tells vertical from sideways.
    fn turn(self, way: usize) -> usize {
        let reversed = if way < 2 { self.mirror } else { self.upside_down };
        way ^ usize::from(reversed) ^ (2 * usize::from(self.transpose))
    }
}
