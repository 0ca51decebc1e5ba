//! The field and its rules, for the contest's problem and for the playable game.
//!
//! Each column remembers its top, which shows at once where a piece lands. Each row counts its filled
//! cells, which shows at once whether it is full. The cells themselves are bits, and one word holds a
//! *band* of 64 rows of one column. So even in a high field, a few shifts remove a row from a column:
//!
//! ```text
//! row       4 3 2 1 0
//! before    1 0 1 1 0     Row 2 goes. The bits below it stay, and those above it move down.
//! after     0 1 0 1 0
//! ```

use std::array::from_fn;

use super::piece::{Cell, Piece, SPAN, Shape};
use crate::system::memory::try_grow;

/// The number of rows in a band.
const BAND: usize = u64::BITS as usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    width: usize,
    height: usize,
    // A piece is always taken as `SPAN` columns by `SPAN` rows, which needs no branch on its size.
    // So each of these lists ends with spares, which stay 0.
    /// Band by band from the floor, a word for each column.
    words: Vec<u64>,
    /// For each row, how many of its cells are filled.
    counts: Vec<i16>,
    /// For each column, the row above its highest cell.
    tops: Vec<i16>,
}

impl Field {
    /// The largest width and height.
    pub const MAX_SIDE: usize = 10_000;

    pub fn new(width: usize, height: usize) -> Self {
        Self::try_new(width, height).expect("there is memory for a field")
    }

    /// `None` if the system has too little memory. Playing on the field takes no more.
    pub fn try_new(width: usize, height: usize) -> Option<Self> {
        assert!(width.max(height) <= Self::MAX_SIDE);
        let words = zeros(width * (height.div_ceil(BAND) + 1) + SPAN)?;
        let (counts, tops) = (zeros(height + SPAN)?, zeros(width + SPAN)?);
        Some(Self { width, height, words, counts, tops })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The row above the highest cell of column `x`.
    pub fn top(&self, x: usize) -> usize {
        self.tops[x] as usize
    }

    pub fn is_filled(&self, (x, y): Cell) -> bool {
        y < self.height && self.band(y / BAND)[x] >> (y % BAND) & 1 == 1
    }

    /// Whether `shape` is inside the field when its bottom left corner is at `(x, y)`.
    pub fn is_inside(&self, shape: &Shape, (x, y): Cell) -> bool {
        x + shape.width <= self.width && y + shape.height <= self.height
    }

    /// Whether `shape` there leaves the field or covers a filled cell.
    pub fn collides(&self, shape: &Shape, corner: Cell) -> bool {
        !self.is_inside(shape, corner)
            || shape.cells_at(corner).into_iter().any(|cell| self.is_filled(cell))
    }

    /// Where `piece` comes to rest when it falls from far above, which may be above the field.
    #[inline]
    pub fn landing(&self, piece: Piece) -> Cell {
        let (tops, bottoms) = (&self.tops[piece.x..piece.x + SPAN], piece.shape().bottoms);
        let mut y = 0;
        for column in 0..SPAN {
            y = y.max(tops[column] - bottoms[column]);
        }
        (piece.x, y as usize)
    }

    /// Plays a piece by the contest's rules. Returns false, and changes nothing, if it rests above
    /// the field: that is decided before any row is cleared.
    #[inline(always)]
    pub fn drop_piece(&mut self, piece: Piece) -> bool {
        let (shape, corner) = (piece.shape(), self.landing(piece));
        let fits = self.is_inside(shape, corner);
        if fits {
            self.lock(shape, corner, |_| {});
        }
        fits
    }

    /// Fills the cells of a shape that does not collide, and removes the rows that are then full.
    /// Calls `cleared` with the number of each, from the top down, so that no removal renumbers the
    /// rows that are still to go.
    #[inline(always)]
    pub fn lock(&mut self, shape: &Shape, (x, y): Cell, mut cleared: impl FnMut(usize)) {
        let (first, shift) = (y / BAND * self.width + x, y % BAND);
        for (word, cells) in span(&mut self.words, first).iter_mut().zip(shape.columns) {
            *word |= cells << shift;
        }
        // The top of the shape may lie in the next band.
        if shift + SPAN > BAND {
            let words = span(&mut self.words, first + self.width);
            for (word, cells) in words.iter_mut().zip(shape.columns) {
                *word |= cells >> (BAND - shift);
            }
        }
        let (tops, counts) = (span(&mut self.tops, x), span(&mut self.counts, y));
        *tops = from_fn(|column| tops[column].max(y as i16 + shape.tops[column]));
        *counts = from_fn(|row| counts[row] + shape.counts[row]);

        // A bit for each full row, so that the usual case of none takes a single branch.
        let mut full = 0_u32;
        for (row, &count) in counts.iter().enumerate() {
            full |= u32::from(count as usize == self.width) << row;
        }
        while let Some(row) = full.checked_ilog2() {
            full ^= 1 << row;
            self.remove_row(y + row as usize);
            cleared(y + row as usize);
        }
    }

    /// Fills one empty cell, and clears nothing.
    pub fn fill(&mut self, (x, y): Cell) {
        self.words[y / BAND * self.width + x] |= 1 << (y % BAND);
        self.counts[y] += 1;
        self.tops[x] = self.tops[x].max(y as i16 + 1);
    }

    /// Draws row `y` with `.` and `x`.
    pub fn draw_row(&self, y: usize, line: &mut [u8]) {
        line.fill(b'.');
        if self.counts[y] > 0 {
            for (letter, word) in line.iter_mut().zip(self.band(y / BAND)) {
                *letter = if word >> (y % BAND) & 1 == 1 { b'x' } else { b'.' };
            }
        }
    }

    fn band(&self, number: usize) -> &[u64] {
        &self.words[number * self.width..][..self.width]
    }

    /// Removes a full row. The rows above it move down whole.
    fn remove_row(&mut self, y: usize) {
        let highest = self.tops.iter().copied().max().unwrap_or(0) as usize;
        self.counts.copy_within(y + 1..=highest, y);
        // `staying` has a bit for each row below `y`. In higher bands, every row moves.
        let mut staying = (1 << (y % BAND)) - 1;
        for band in y / BAND..highest.div_ceil(BAND) {
            let (words, next_band) = self.words[band * self.width..].split_at_mut(self.width);
            for (word, above) in words.iter_mut().zip(next_band) {
                let lowered = *word >> 1 | *above << (BAND - 1);
                *word = *word & staying | lowered & !staying;
            }
            staying = 0;
        }
        for top in &mut self.tops[..self.width] {
            *top -= 1;
        }
        if y == 0 {
            return;
        }
        // Where the row held a column's top, a hole below it may lie open now.
        for x in 0..self.width {
            if self.top(x) == y {
                self.tops[x] = self.find_top(x, y / BAND) as i16;
            }
        }
    }

    /// The top of column `x`, which has no cell above the band `highest`.
    fn find_top(&self, x: usize, highest: usize) -> usize {
        for band in (0..=highest).rev() {
            if let Some(bit) = self.band(band)[x].checked_ilog2() {
                return band * BAND + bit as usize + 1;
            }
        }
        0
    }
}

/// The [`SPAN`] items from `start` on.
#[inline]
fn span<T>(items: &mut [T], start: usize) -> &mut [T; SPAN] {
    items[start..].first_chunk_mut().expect("there are spares")
}

fn zeros<T: Clone + Default>(count: usize) -> Option<Vec<T>> {
    let mut zeros = Vec::new();
    try_grow(&mut zeros, count).then_some(())?;
    zeros.resize(count, T::default());
    Some(zeros)
}
