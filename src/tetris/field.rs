//! The field and its rules, for the contest's problem and for the playable game.
//!
//! Rows are bit sets, and exist only up to the highest cell. Each column remembers its top and each
//! row its count, so a piece that clears no row costs the same in a field of any size.

use super::piece::{Cell, Piece};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    height: usize,
    words_per_row: usize,
    bits: Vec<u64>,
    /// By row: how many cells are filled.
    counts: Vec<u16>,
    /// By column: the row above its highest cell.
    tops: Vec<u16>,
}

impl Field {
    /// The largest width and height.
    pub const MAX_SIDE: usize = 10_000;

    pub fn new(width: usize, height: usize) -> Self {
        assert!(width.max(height) <= Self::MAX_SIDE);
        let words_per_row = width.div_ceil(64);
        Self { height, words_per_row, bits: Vec::new(), counts: Vec::new(), tops: vec![0; width] }
    }

    pub fn width(&self) -> usize {
        self.tops.len()
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The row above the highest cell of column `x`.
    pub fn top(&self, x: usize) -> usize {
        self.tops[x].into()
    }

    pub fn is_inside(&self, (x, y): Cell) -> bool {
        x < self.width() && y < self.height
    }

    pub fn is_filled(&self, (x, y): Cell) -> bool {
        self.bits.get(y * self.words_per_row + x / 64).is_some_and(|word| word >> (x % 64) & 1 == 1)
    }

    pub fn is_full(&self, y: usize) -> bool {
        self.counts.get(y).is_some_and(|&count| usize::from(count) == self.width())
    }

    /// Whether any of `cells` is outside the field or already filled.
    pub fn collides(&self, cells: [Cell; 4]) -> bool {
        cells.into_iter().any(|cell| !self.is_inside(cell) || self.is_filled(cell))
    }

    /// Where `piece` comes to rest when it falls from far above, which may be above the field.
    #[inline]
    pub fn landing(&self, piece: Piece) -> [Cell; 4] {
        let cells = piece.shape().cells.map(|(x, y)| (piece.x + x, y));
        let bottom =
            cells.iter().fold(0, |bottom, &(x, y)| bottom.max(self.top(x).saturating_sub(y)));
        cells.map(|(x, y)| (x, bottom + y))
    }

    /// Plays a piece by the contest's rules. Returns false, and changes nothing, if it rests above
    /// the field: that is decided before any row is cleared.
    #[inline]
    pub fn drop_piece(&mut self, piece: Piece) -> bool {
        let cells = self.landing(piece);
        let fits = cells.iter().all(|&cell| self.is_inside(cell));
        if fits {
            self.lock(cells, |_| {});
        }
        fits
    }

    /// Fills `cells` and removes the rows that are then full. Calls `cleared` with each, from the
    /// top down, so that the numbers of those to come still hold.
    #[inline]
    pub fn lock(&mut self, cells: [Cell; 4], mut cleared: impl FnMut(usize)) {
        cells.into_iter().for_each(|cell| self.fill(cell));
        if cells.iter().any(|&(_, y)| self.is_full(y)) {
            let mut rows = cells.map(|(_, y)| y);
            rows.sort_unstable();
            for y in (rows[0]..=rows[3]).rev() {
                if self.is_full(y) {
                    self.remove_row(y);
                    cleared(y);
                }
            }
        }
    }

    /// Fills an empty cell.
    #[inline]
    pub fn fill(&mut self, (x, y): Cell) {
        if y >= self.counts.len() {
            self.counts.resize(y + 1, 0);
            self.bits.resize((y + 1) * self.words_per_row, 0);
        }
        self.bits[y * self.words_per_row + x / 64] |= 1 << (x % 64);
        self.counts[y] += 1;
        self.tops[x] = self.tops[x].max(y as u16 + 1);
    }

    /// Removes a full row. The rows above move down whole.
    pub fn remove_row(&mut self, y: usize) {
        self.counts.remove(y);
        self.bits.drain(y * self.words_per_row..(y + 1) * self.words_per_row);
        for x in 0..self.width() {
            // If the row held the column's top, a hole may lie open now.
            let highest = (0..self.top(x) - 1).rev().find(|&y| self.is_filled((x, y)));
            self.tops[x] = highest.map_or(0, |y| y as u16 + 1);
        }
    }

    /// Draws row `y` with `.` and `x`.
    pub fn draw_row(&self, y: usize, line: &mut [u8]) {
        line.fill(b'.');
        if y < self.counts.len() {
            for (x, letter) in line.iter_mut().enumerate() {
                *letter = if self.is_filled((x, y)) { b'x' } else { b'.' };
            }
        }
    }
}
