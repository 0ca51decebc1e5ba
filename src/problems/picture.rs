//! Lays out boards for people to compare, without colour.

use std::fmt::Display;
use std::ops::Range;

/// A heading and its lines.
pub type Panel<'a> = (&'a str, Vec<String>);

const MAX_WIDTH: usize = 80;
const GAP: usize = 3;
pub const MAX_HEIGHT: usize = 20;
/// A larger board is cropped.
pub const SIDE_SHOWN_WHOLE: usize = 6;

/// The panels next to each other after a blank line, or nothing if they would not fit.
pub fn side_by_side(panels: &[Panel<'_>]) -> String {
    if fit(panels) { wrapped(panels) } else { String::new() }
}

/// The panels in as many rows as they need, each after a blank line.
pub fn wrapped(mut panels: &[Panel<'_>]) -> String {
    let mut text = String::new();
    while !panels.is_empty() {
        // As many panels as fit go into this row, but at least one.
        let count = (2..=panels.len()).rfind(|&count| fit(&panels[..count])).unwrap_or(1);
        // All the panels of a picture have the same height.
        let mut lines = vec!["\n  ".to_owned(); 1 + panels[0].1.len()];
        for panel @ (heading, rows) in &panels[..count] {
            let parts = [*heading].into_iter().chain(rows.iter().map(String::as_str));
            for (line, part) in lines.iter_mut().zip(parts) {
                *line += &format!("{part:0$}", width(panel));
            }
        }
        text.push('\n');
        text.extend(lines.iter().map(|line| line.trim_end_matches(' ')));
        panels = &panels[count..];
    }
    text
}

/// The width of a panel with the gap that follows it.
fn width((heading, lines): &Panel<'_>) -> usize {
    lines.iter().map(String::len).fold(heading.len(), usize::max) + GAP
}

fn fit(panels: &[Panel<'_>]) -> bool {
    2 + panels.iter().map(width).sum::<usize>() <= MAX_WIDTH + GAP
}

/// Rows of `per_row` cells, each as wide as the widest.
pub fn aligned_rows(cells: &[String], per_row: usize) -> Vec<String> {
    let width = cells.iter().map(String::len).fold(0, usize::max);
    let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
    cells.chunks(per_row).map(|row| row.join(" ")).collect()
}

/// Rows of `per_row` cells that are `width` wide. Those that differ from `expected` stand in
/// brackets.
pub fn marked_rows<Cell: Display + PartialEq>(
    cells: &[Cell],
    expected: &[Cell],
    per_row: usize,
    width: usize,
) -> Vec<String> {
    let mut marked = Vec::new();
    for (cell, expected) in cells.iter().zip(expected) {
        let text = if cell == expected { format!("{cell} ") } else { format!("[{cell}]") };
        marked.push(format!("{text:>0$}", width + 2));
    }
    marked.chunks(per_row).map(|row| row.concat()).collect()
}

/// Such as "row 1, column 2", for a `cell` that is counted from 0 in rows of `per_row`.
pub fn place(cell: usize, per_row: usize) -> String {
    format!("row {}, column {}", cell / per_row + 1, cell % per_row + 1)
}

/// At most `size` places of `0..length`, with `place` near their middle.
pub fn window(length: usize, place: usize, size: usize) -> Range<usize> {
    let start = place.saturating_sub(size / 2).min(length.saturating_sub(size));
    start..length.min(start + size)
}

/// Says which part of a board a cropped picture shows. The ranges count from 0.
pub fn caption(rows: &Range<usize>, columns: &Range<usize>) -> String {
    format!("\n\n  {}, {}:", span("row", rows), span("column", columns))
}

/// Such as "row 3" or "rows 3 to 5".
fn span(noun: &str, range: &Range<usize>) -> String {
    if range.len() > 1 {
        format!("{noun}s {} to {}", range.start + 1, range.end)
    } else {
        format!("{noun} {}", range.end)
    }
}
