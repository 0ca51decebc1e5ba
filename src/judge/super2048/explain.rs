//! Shows where a board is wrong.

use super::Case;
use crate::batch::{counted, quote};
use crate::judge::grid::{self, MAX_HEIGHT};
use crate::judge::{Fault, tokens};
use crate::super2048::tile;

pub fn fault(case: &Case, expected: &str, given: &[u8]) -> Option<Fault> {
    let side = case.side();
    let place = |cell: usize| format!("row {}, column {}", cell / side + 1, cell % side + 1);
    if let Some((cell, token)) =
        tokens(given).take(side * side).enumerate().find(|(_, token)| !is_integer(token))
    {
        return Some(Fault::Malformed(format!(
            ", {}: expected a number, found {}",
            place(cell),
            quote(token)
        )));
    }
    let count = tokens(given).count();
    if count != side * side {
        let (tiles, rows) = (counted(side * side, "tile"), counted(side, "row"));
        let extra = tokens(given)
            .nth(side * side)
            .map(|token| format!("; the first extra is {}", quote(token)));
        return Some(Fault::Malformed(format!(
            ": expected {tiles} in {rows}, found {count}{}",
            extra.unwrap_or_default()
        )));
    }
    let given = str::from_utf8(given).ok()?;
    let (cell, (right, wrong)) = expected
        .split(' ')
        .zip(given.split(' '))
        .enumerate()
        .find(|(_, (right, wrong))| right != wrong)?;
    let views = Views { case, expected, given };
    let headline = format!(
        " ({side}x{side}, {}), {}: expected {right}, found {wrong}",
        case.direction,
        place(cell)
    );
    Some(Fault::Wrong(headline + &views.line_through(cell) + &views.boards()))
}

fn is_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    (1..=40).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit)
}

struct Views<'a> {
    case: &'a Case,
    expected: &'a str,
    given: &'a str,
}

impl Views<'_> {
    /// The row or column that slid, before the move, as expected and as given.
    fn line_through(&self, cell: usize) -> String {
        let side = self.case.side();
        let (row, column) = (cell / side, cell % side);
        let (name, line, across, place, start, stride) = if self.case.direction.is_vertical() {
            ("column", column, "rows", row, column, side)
        } else {
            ("row", row, "columns", column, row * side, 1)
        };
        let shown = grid::window(side, place, 10);
        let part = if shown.len() < side {
            format!(", {across} {} to {}", shown.start + 1, shown.end)
        } else {
            String::new()
        };
        let [before, expected, given] = self
            .lines(start + shown.start * stride, stride, shown.len(), shown.len())
            .map(|lines| lines.concat());
        let lines = [
            format!("{name} {}{part}:", line + 1),
            format!("before   {before}"),
            format!("expected {expected}"),
            format!("given    {given}"),
        ];
        format!("\n{}", lines.map(|line| format!("\n  {}", line.trim_end())).concat())
    }

    fn boards(&self) -> String {
        let side = self.case.side();
        if side > MAX_HEIGHT {
            return String::new();
        }
        let [before, expected, given] = self.lines(0, 1, side * side, side);
        grid::side_by_side(&[(" before", before), (" expected", expected), (" given", given)])
    }

    /// `count` cells of each of the three boards, aligned, in lines of `per_line`.
    fn lines(
        &self,
        start: usize,
        stride: usize,
        count: usize,
        per_line: usize,
    ) -> [Vec<String>; 3] {
        let exponents = self.case.board.exponents().iter().skip(start).step_by(stride).take(count);
        let before: Vec<String> =
            exponents.map(|&exponent| tile::value(exponent).to_string()).collect();
        let before: Vec<&str> = before.iter().map(String::as_str).collect();
        let [expected, given] = [self.expected, self.given]
            .map(|text| Vec::from_iter(text.split(' ').skip(start).step_by(stride).take(count)));
        let width =
            before.iter().chain(&expected).chain(&given).map(|cell| cell.len()).max().unwrap_or(1);
        [(&before, &before), (&expected, &expected), (&given, &expected)].map(|(cells, right)| {
            cells
                .chunks(per_line)
                .zip(right.chunks(per_line))
                .map(|(cells, right)| grid::marked(cells, right, width))
                .collect()
        })
    }
}
