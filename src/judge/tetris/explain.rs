//! Shows where a field is wrong.

use super::Case;
use crate::batch::{counted, quote};
use crate::judge::grid::{self, MAX_HEIGHT};
use crate::judge::{Fault, tokens};
use crate::tetris::GAME_OVER;
use crate::tetris::piece::Piece;

pub fn fault(case: &Case, expected: &str, given: &[u8]) -> Option<Fault> {
    let Case { width, height, .. } = *case;
    let about = format!(" ({width} wide, {height} high, {})", counted(case.pieces.len(), "piece"));
    let right: Vec<&str> = expected.split(' ').collect();
    if given.eq_ignore_ascii_case(GAME_OVER.as_bytes()) {
        let field = small(case, || {
            grid::side_by_side(&[("expected", right.iter().map(ToString::to_string).collect())])
        });
        return Some(Fault::Wrong(format!(
            "{about}: expected a field, found `{GAME_OVER}`; every piece rests inside it{field}"
        )));
    }
    let is_row = |row: &[u8]| row.len() == width && row.iter().all(|cell| b".xX".contains(cell));
    if let Some((index, row)) = tokens(given).enumerate().find(|(_, row)| !is_row(row)) {
        let (or_over, found) =
            if index == 0 { (format!(", or `{GAME_OVER}`"), given) } else { (String::new(), row) };
        return Some(Fault::Malformed(format!(
            ", row {}: expected {width} of `.` and `x`{or_over}, found {}",
            index + 1,
            quote(found)
        )));
    }
    let given = String::from_utf8_lossy(given).to_lowercase();
    let wrong: Vec<&str> = given.split_whitespace().collect();
    if wrong.len() != height {
        return Some(Fault::Malformed(format!(
            ": expected {} or `{GAME_OVER}`, found {}",
            counted(height, "row"),
            counted(wrong.len(), "row")
        )));
    }
    if let Err(index) = case.play() {
        let Piece { kind, rotation, x } = case.pieces[index];
        let reason = format!("piece {} (`{kind} {rotation} {x}`) rests above the field", index + 1);
        return Some(Fault::Wrong(format!(
            "{about}: expected `{GAME_OVER}`, found a field; {reason}"
        )));
    }

    let first = expected.bytes().zip(given.bytes()).position(|(right, wrong)| right != wrong)?;
    let (row, column) = (first / (width + 1), first % (width + 1));
    let marks = |row: usize| -> String {
        right[row]
            .chars()
            .zip(wrong[row].chars())
            .map(|(right, wrong)| if right == wrong { ' ' } else { '^' })
            .collect()
    };
    let shown = grid::window(width, column, 60);
    let line = format!(
        "\n\n  row {}, from column {}:\n  expected  {}\n  given     {}\n            {}",
        row + 1,
        shown.start + 1,
        &right[row][shown.clone()],
        &wrong[row][shown.clone()],
        marks(row)[shown].trim_end(),
    );
    let fields = small(case, || {
        let panel = |rows: &[&str]| rows.iter().map(ToString::to_string).collect();
        grid::side_by_side(&[
            ("expected", panel(&right)),
            ("given", panel(&wrong)),
            ("wrong cells", (0..height).map(marks).collect()),
        ])
    });
    let (right, wrong) = (&expected[first..=first], &given[first..=first]);
    Some(Fault::Wrong(format!(
        "{about}, row {}, column {}: expected `{right}`, found `{wrong}`{line}{fields}",
        row + 1,
        column + 1
    )))
}

fn small(case: &Case, drawing: impl FnOnce() -> String) -> String {
    if case.height <= MAX_HEIGHT { drawing() } else { String::new() }
}
