//! The games in a pseudo-terminal.
#![cfg(all(unix, feature = "play"))]

#[path = "../common/mod.rs"]
mod common;
mod games;
mod saves;
mod terminal;
mod window;

use window::Window;

/// The numbers in the cells of the grid, row by row, with 0 for an empty one.
fn tiles(window: &Window) -> Vec<u64> {
    let text = window.text();
    let rows: Vec<&str> = text.lines().filter(|line| line.contains('│')).collect();
    let side = rows.first().map_or(1, |row| row.matches('│').count().max(2) - 1);
    let height = (rows.len() / side).max(1);
    let cells = rows
        .into_iter()
        .skip(height / 2)
        .step_by(height)
        .flat_map(|row| row.split('│').skip(1).take(side));
    cells.map(|cell| cell.trim_matches([' ', '(', ')', '*']).parse().unwrap_or(0)).collect()
}
