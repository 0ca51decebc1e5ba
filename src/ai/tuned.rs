//! The static score of a 4x4 board: a sum of bonuses and penalties over its rows and columns, which
//! are looked up in a table.
//!
//! The score favours few tiles, equal tiles side by side, and lines that descend from the top left
//! corner with no small tile caught between larger ones. Rows and columns have different weights,
//! which steers the largest tiles into the shape that [`corner`](super::corner) has a table for.

use super::packed::{Packed, RowTable, Slides, Symmetry, row_table};
use super::search::{Allowed, ILLEGAL, Model, Search, Stakes};

#[derive(Clone, Debug)]
pub struct Weights {
    /// The penalty for a tile, wherever it stands.
    pub tile: Curve,
    /// The bonus for two equal neighbours.
    pub pair: Curve,
    /// A tile's bonus for its cell is its size on this curve, times the cell's weight in `place`.
    pub size: Curve,
    /// The penalties in [`Lines`] are for differences between the heights of neighbouring tiles on
    /// this curve.
    pub height: Curve,
    /// The weight of each cell, by row and column.
    pub place: [[f32; 4]; 4],
    pub rows: Lines,
    pub columns: Lines,
    /// These three are the search's [`Stakes`], as multiples of the height of the board's largest
    /// tile.
    pub loss: f32,
    pub margin: f32,
    pub first_move_margin: f32,
    pub share: Share,
}

/// How the search's budget varies from board to board. It doubles with each tile of 64 or more,
/// since a crowded board is easier to lose.
#[derive(Clone, Debug)]
pub struct Share {
    /// A board with this many such tiles gets the effort's own budget.
    pub mean_at: usize,
    /// Tiles beyond this many add nothing to the budget.
    pub most_at: usize,
}

/// A weight for each tile, which grows by a factor from one tile to the next.
#[derive(Clone, Debug)]
pub struct Curve {
    /// The weight of a 2.
    pub of_two: f32,
    /// The factor for the tiles up to 16, up to 128, up to 1024, and beyond.
    pub growth: [f32; 4],
}

/// The penalties for the shape of a row, read from the left, or of a column, read from the top.
#[derive(Clone, Debug)]
pub struct Lines {
    /// A tile that is higher than the one before it is a rise. Its penalty is the difference in
    /// height, times this weight for which row or column it is in, times `rise_by_step`.
    pub rise_by_line: [f32; 4],
    /// The weight for which of the three pairs of neighbours in the line has the rise.
    pub rise_by_step: [f32; 3],
    /// This fraction of the higher tile's height is added to the difference, so that even a slight
    /// rise costs something.
    pub rise_at_all: f32,
    /// The penalty for each unit of height by which a tile is lower than the one before it.
    pub fall: f32,
    /// The penalty for each unit of height by which a tile is lower than both its neighbours.
    pub dip: f32,
}

type ByExponent = [f32; 16];

impl Curve {
    fn by_exponent(&self) -> ByExponent {
        let mut numbers = [0.0; 16];
        numbers[1] = self.of_two;
        for exponent in 2..16 {
            numbers[exponent] = numbers[exponent - 1] * self.growth[((exponent - 2) / 3).min(3)];
        }
        numbers
    }
}

impl Lines {
    /// The penalty for a line with these `heights`, as the first, second, third and fourth row or
    /// column.
    fn costs(&self, heights: [f32; 4]) -> [f32; 4] {
        let (mut rises, mut rest) = (0.0, 0.0);
        for cell in 0..3 {
            let step = heights[cell + 1] - heights[cell];
            if step > 0.0 {
                rises += self.rise_by_step[cell] * (step + self.rise_at_all * heights[cell + 1]);
            }
            rest += self.fall * (-step).max(0.0);
        }
        for cell in 1..3 {
            rest += self.dip * (heights[cell - 1].min(heights[cell + 1]) - heights[cell]).max(0.0);
        }
        self.rise_by_line.map(|weight| weight * rises + rest)
    }
}

impl Share {
    fn of(&self, budget: u64, board: Packed) -> u64 {
        const LARGE: u8 = 6;
        (budget << board.count_from(LARGE).min(self.most_at)) >> self.mean_at
    }
}

pub struct Tuned {
    slides: &'static Slides,
    /// A line's score as each of the four rows, then as each of the four columns.
    scores: RowTable<[[f32; 4]; 2]>,
    weights: Weights,
}

const AS_ROWS: usize = 0;
const AS_COLUMNS: usize = 1;

impl Tuned {
    pub fn new(weights: &Weights) -> Self {
        let curves = [&weights.tile, &weights.pair, &weights.size, &weights.height];
        let curves = curves.map(Curve::by_exponent);
        let scores = row_table(|line| {
            let [tile, pair, size, height] =
                curves.each_ref().map(|curve| line.map(|exponent| curve[usize::from(exponent)]));
            let pairs: f32 =
                (0..3).filter(|&cell| line[cell] == line[cell + 1]).map(|cell| pair[cell]).sum();
            let in_row = |row: usize| -> f32 {
                (0..4).map(|cell| weights.place[row][cell] * size[cell] - tile[cell]).sum()
            };
            let (rows, columns) = (weights.rows.costs(height), weights.columns.costs(height));
            [
                std::array::from_fn(|row| pairs + in_row(row) - rows[row]),
                columns.map(|cost| pairs - cost),
            ]
        });
        Self { slides: Slides::shared(), scores, weights: weights.clone() }
    }

    /// [`Search::compare_moves`], on `board` turned so that it scores best, and with `budget`
    /// scaled by [`Share`].
    pub fn compare_moves(
        &self,
        search: &mut Search<Packed>,
        board: Packed,
        allowed: Allowed,
        budget: u64,
    ) -> [Option<f32>; 4] {
        let symmetry = self.best_symmetry(board);
        let (turned, allowed) = (symmetry.apply(board), symmetry.apply_to_moves(allowed));
        let budget = self.weights.share.of(budget, board);
        symmetry.undo_on_moves(search.compare_moves(self, turned, allowed, budget))
    }

    /// The height of a tile. Differences between scores are measured in it.
    pub fn height(&self, exponent: u8) -> f32 {
        self.weights.height.by_exponent()[usize::from(exponent)]
    }

    /// The turn or flip that gives `board` its best score. It brings the large tiles to the top
    /// left.
    fn best_symmetry(&self, board: Packed) -> Symmetry {
        let scored = Symmetry::all().map(|symmetry| {
            let board = symmetry.apply(board);
            (symmetry, self.score(board, board.transposed()))
        });
        let best = scored.max_by(|(_, first), (_, second)| first.total_cmp(second));
        best.expect("there are eight symmetries").0
    }

    #[inline(always)]
    fn score(&self, board: Packed, transposed: Packed) -> f32 {
        let lines = |board: Packed, role: usize| {
            let line = |index: usize| self.scores[board.row(index)][role][index];
            (line(0) + line(1)) + (line(2) + line(3))
        };
        lines(board, AS_ROWS) + lines(transposed, AS_COLUMNS)
    }

    #[inline(always)]
    fn scored_move(&self, before: Packed, after: Packed, transposed: Packed) -> (Packed, f32) {
        let score = self.score(after, transposed);
        (after, std::hint::select_unpredictable(after == before, ILLEGAL, score))
    }
}

impl Model for Tuned {
    type Position = Packed;

    #[inline(always)]
    fn moves(&self, board: Packed) -> [(Packed, f32); 4] {
        let [left, right] = self.slides.sideways(board);
        let [up, down] = self.slides.sideways(board.transposed());
        [
            self.scored_move(board, left, left.transposed()),
            self.scored_move(board, right, right.transposed()),
            self.scored_move(board, up.transposed(), up),
            self.scored_move(board, down.transposed(), down),
        ]
    }

    #[inline(always)]
    fn spawns(&self, board: Packed) -> impl Iterator<Item = [Packed; 2]> {
        board.spawns()
    }

    fn stakes(&self, board: Packed) -> Stakes {
        let Weights { loss, margin, first_move_margin, .. } = &self.weights;
        let unit = self.height(board.largest());
        Stakes {
            loss: unit * loss,
            margin: unit * margin,
            first_move_margin: unit * first_move_margin,
        }
    }

    fn work(&self) -> u64 {
        1
    }

    /// The large tiles are at the top left, so a board is a trap if it can move neither left nor up.
    #[inline(always)]
    fn is_trap(board: Packed) -> bool {
        !board.has_pair() & (board.gaps() == 0)
    }

    #[inline(always)]
    fn is_near_a_trap(board: Packed) -> bool {
        let gaps = board.gaps();
        let has_two_gaps = gaps & gaps.wrapping_sub(1) != 0;
        !(board.has_pair() | has_two_gaps)
    }

    fn key(board: Packed) -> u64 {
        board.0
    }
}
