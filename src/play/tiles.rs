//! The page that 2048 and the 15-puzzle share: figures, a grid of tiles, a message, and keys.

use ratatui::style::Style;

use super::canvas::{BANNER, BOLD, Canvas, DIM, PLAIN, Size};

const CELL_WIDTH: usize = 8;
const TALL_CELL: usize = 3;
const LEAST_WIDTH: usize = 56;
/// The figures above the grid; the message and two rows of keys below it.
const OTHER_ROWS: usize = 4;

pub struct Tile {
    pub label: String,
    pub style: Style,
}

pub struct Page<'a> {
    pub side: usize,
    pub figures: &'a [(&'a str, &'a str)],
    pub tiles: Vec<Tile>,
    pub message: &'a str,
    pub keys: [&'a [(&'a str, &'a str)]; 2],
}

/// Where a grid was drawn in the window.
#[derive(Clone, Copy)]
pub struct Grid {
    corner: Size,
    side: usize,
    cell_height: usize,
}

impl Grid {
    pub fn cell_at(self, column: u16, row: u16) -> Option<usize> {
        let along = |place: u16, start: usize, size: usize| {
            let offset = usize::from(place).checked_sub(start)?;
            (!offset.is_multiple_of(size + 1) && offset / (size + 1) < self.side)
                .then_some(offset / (size + 1))
        };
        Some(
            along(row, self.corner.1, self.cell_height)? * self.side
                + along(column, self.corner.0, CELL_WIDTH)?,
        )
    }
}

pub fn least_size(side: usize) -> Size {
    size(side, 1)
}

fn size(side: usize, cell_height: usize) -> Size {
    (LEAST_WIDTH.max(side * (CELL_WIDTH + 1) + 1), side * (cell_height + 1) + 1 + OTHER_ROWS)
}

impl Page<'_> {
    pub fn draw(&self, canvas: &mut Canvas<'_>) -> Grid {
        let side = self.side;
        let cell_height = if size(side, TALL_CELL).1 <= canvas.window().1 { TALL_CELL } else { 1 };
        let (width, height) = size(side, cell_height);
        canvas.frame((width, height));
        canvas.pairs(0, self.figures, [PLAIN, BOLD]);

        let left = (width - side * (CELL_WIDTH + 1) - 1) / 2;
        for y in 0..=side * (cell_height + 1) {
            let [start, fill, cross, end] = match y {
                0 => ["╭", "─", "┬", "╮"],
                _ if y == side * (cell_height + 1) => ["╰", "─", "┴", "╯"],
                _ if y.is_multiple_of(cell_height + 1) => ["├", "─", "┼", "┤"],
                _ => ["│", " ", "│", "│"],
            };
            let line = vec![fill.repeat(CELL_WIDTH); side].join(cross);
            canvas.text(left, 1 + y, &format!("{start}{line}{end}"), DIM);
        }
        for (cell, tile) in self.tiles.iter().enumerate() {
            let (x, y) =
                (left + 1 + cell % side * (CELL_WIDTH + 1), 2 + cell / side * (cell_height + 1));
            for row in 0..cell_height {
                let label = if row == cell_height / 2 { &tile.label } else { "" };
                canvas.text(x, y + row, &format!("{label:^CELL_WIDTH$.CELL_WIDTH$}"), tile.style);
            }
        }

        if !self.message.is_empty() {
            canvas.centred(height - 3, &format!(" {} ", self.message), BANNER);
        }
        canvas.keys(height - 2, self.keys[0]);
        canvas.keys(height - 1, self.keys[1]);
        Grid { corner: canvas.in_window((left, 1)), side, cell_height }
    }
}
