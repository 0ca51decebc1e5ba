//! Text in a box at the middle of the window.
//!
//! Text keeps the terminal's own colours, and whatever is coloured sets both its ink and its
//! paper. So all of it is readable on light and on dark.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const BANNER: Style = BOLD.add_modifier(Modifier::REVERSED);

/// Of the 256 colours, two that themes do not change.
pub const BLACK: u8 = 16;
pub const WHITE: u8 = 231;

/// Columns and rows.
pub type Size = (usize, usize);

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub has_colour: bool,
    origin: Size,
    width: usize,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, has_colour: bool) -> Self {
        Self { buffer, has_colour, origin: (0, 0), width: 0 }
    }

    pub fn window(&self) -> Size {
        (self.buffer.area.width.into(), self.buffer.area.height.into())
    }

    /// Whether the window has at least this size. If not, says so in it.
    pub fn require(&mut self, (width, height): Size) -> bool {
        let window = self.window();
        let fits = window.0 >= width && window.1 >= height;
        if !fits {
            for (row, line) in
                ["Too small", &format!("Need {width}x{height}"), "Paused"].into_iter().enumerate()
            {
                self.text(0, row, line, BOLD);
            }
        }
        fits
    }

    /// Makes places count from the corner of a box of this size.
    pub fn frame(&mut self, (width, height): Size) {
        let window = self.window();
        self.origin = (window.0.saturating_sub(width) / 2, window.1.saturating_sub(height + 1) / 2);
        self.width = width;
    }

    /// Where a place in the box is in the window.
    pub fn in_window(&self, (x, y): Size) -> Size {
        (self.origin.0 + x, self.origin.1 + y)
    }

    /// Ink on paper, or `otherwise` if colours are off.
    pub fn coloured(&self, ink: u8, paper: u8, otherwise: Style) -> Style {
        if self.has_colour {
            PLAIN.fg(Color::Indexed(ink)).bg(Color::Indexed(paper))
        } else {
            otherwise
        }
    }

    /// What does not fit the window is cut.
    pub fn text(&mut self, x: usize, y: usize, text: &str, style: Style) {
        let ((x, y), window) = (self.in_window((x, y)), self.window());
        if x < window.0 && y < window.1 {
            self.buffer.set_string(x as u16, y as u16, text, Style::reset().patch(style));
        }
    }

    pub fn centred(&mut self, y: usize, text: &str, style: Style) {
        self.pieces(y, &[(text, style)]);
    }

    /// A centred line of pairs, such as a name and its figure, in these two styles.
    pub fn pairs(&mut self, y: usize, pairs: &[(&str, &str)], styles: [Style; 2]) {
        let pieces: Vec<(&str, Style)> = pairs
            .iter()
            .flat_map(|&(first, second)| {
                [("   ", PLAIN), (first, styles[0]), (" ", PLAIN), (second, styles[1])]
            })
            .collect();
        self.pieces(y, pieces.get(1..).unwrap_or_default());
    }

    /// A centred line of keys and what they do.
    pub fn keys(&mut self, y: usize, keys: &[(&str, &str)]) {
        self.pairs(y, keys, [BOLD, PLAIN]);
    }

    /// Puts warnings on the last rows of the window, over whatever is there.
    pub fn warn(&mut self, warnings: &[String]) {
        let (width, height) = self.window();
        self.origin = (0, 0);
        let mut lines: Vec<String> = Vec::new();
        for warning in warnings {
            lines.push("Warning:".to_owned());
            for word in warning.split(' ') {
                match lines.last_mut().filter(|line| line.len() + word.len() < width) {
                    Some(line) => *line += &format!(" {word}"),
                    None => lines.push(word.to_owned()),
                }
            }
        }
        for (y, line) in (height.saturating_sub(lines.len())..).zip(lines) {
            self.text(0, y, &format!("{line:width$}"), BANNER);
        }
    }

    fn pieces(&mut self, y: usize, pieces: &[(&str, Style)]) {
        let length = |text: &str| text.chars().count();
        let mut x = self.width.saturating_sub(pieces.iter().map(|piece| length(piece.0)).sum()) / 2;
        for &(text, style) in pieces {
            self.text(x, y, text, style);
            x += length(text);
        }
    }
}
