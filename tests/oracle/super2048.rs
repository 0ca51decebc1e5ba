//! 2048, slowly and obviously, on real numbers. It shares no code with the product.

pub type Rows = Vec<Vec<u64>>;

pub const DIRECTIONS: [&str; 4] = ["left", "right", "up", "down"];

/// The board after a move, and the move's points.
pub fn slide(rows: &Rows, direction: &str) -> (Rows, u128) {
    match direction {
        "left" => {
            let (slid, points): (Rows, Vec<u128>) = rows.iter().map(|row| left(row)).unzip();
            (slid, points.iter().sum())
        }
        "right" => turned(rows, mirror, "left"),
        "up" => turned(rows, transpose, "left"),
        "down" => turned(rows, transpose, "right"),
        _ => panic!("{direction} is no direction"),
    }
}

/// A case as an input file has it, and its answer.
pub fn case(number: usize, rows: &Rows, direction: &str) -> (String, String) {
    let input = format!("{} {direction}\n{}", rows.len(), text(rows));
    (input, format!("Case #{number}:\n{}", text(&slide(rows, direction).0)))
}

fn text(rows: &Rows) -> String {
    let line = |row: &Vec<u64>| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" ") + "\n";
    rows.iter().map(line).collect()
}

fn left(row: &[u64]) -> (Vec<u64>, u128) {
    let mut tiles = row.iter().copied().filter(|&tile| tile != 0).peekable();
    let (mut slid, mut points) = (Vec::new(), 0);
    while let Some(tile) = tiles.next() {
        if tiles.next_if_eq(&tile).is_some() {
            slid.push(2 * tile);
            points += 2 * u128::from(tile);
        } else {
            slid.push(tile);
        }
    }
    slid.resize(row.len(), 0);
    (slid, points)
}

fn turned(rows: &Rows, turn: fn(&Rows) -> Rows, direction: &str) -> (Rows, u128) {
    let (slid, points) = slide(&turn(rows), direction);
    (turn(&slid), points)
}

fn mirror(rows: &Rows) -> Rows {
    rows.iter().map(|row| row.iter().rev().copied().collect()).collect()
}

fn transpose(rows: &Rows) -> Rows {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}
