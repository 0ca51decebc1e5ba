//! The contest's Tetris, slowly and obviously. It shares no code with the product.

/// Type, rotation and column.
pub type Piece = (usize, usize, usize);

const DRAWINGS: [&[&str]; 7] = [
    &["x.", "xx", ".x"],
    &[".x", "xx", "x."],
    &["x.", "x.", "xx"],
    &[".x", ".x", "xx"],
    &["xx", "xx"],
    &["x", "x", "x", "x"],
    &[".x.", "xxx"],
];

/// A turned piece's cells, as rows from its top and columns from its left.
pub fn cells(kind: usize, rotation: usize) -> Vec<(usize, usize)> {
    let rows = DRAWINGS[kind - 1].iter().enumerate();
    let mut cells: Vec<_> = rows
        .flat_map(|(row, text)| text.match_indices('x').map(move |(column, _)| (row, column)))
        .collect();
    for _ in 0..rotation {
        let right = cells.iter().map(|cell| cell.1).max().unwrap();
        cells = cells.iter().map(|&(row, column)| (right - column, row)).collect();
    }
    cells
}

/// A case as an input file has it, and its answer.
pub fn case(number: usize, width: usize, height: usize, pieces: &[Piece]) -> (String, String) {
    let lines: String =
        pieces.iter().map(|(kind, rotation, x)| format!("{kind} {rotation} {x}\n")).collect();
    let field = play(width, height, pieces).unwrap_or_else(|| "Game Over!\n".to_owned());
    (format!("{width} {height} {}\n{lines}", pieces.len()), format!("Case #{number}:\n{field}"))
}

fn play(width: usize, height: usize, pieces: &[Piece]) -> Option<String> {
    const SKY: usize = 4;
    let mut rows = vec![vec!['.'; width]; SKY + height];
    for &(kind, rotation, x) in pieces {
        let cells = cells(kind, rotation);
        let is_free = |top: usize| {
            cells
                .iter()
                .all(|(row, column)| rows.get(top + row).is_some_and(|row| row[x + column] == '.'))
        };
        let top = (0..).take_while(|&top| is_free(top)).last().unwrap();
        if top < SKY {
            return None;
        }
        cells.iter().for_each(|(row, column)| rows[top + row][x + column] = 'x');
        rows.retain(|row| row.contains(&'.'));
        while rows.len() < SKY + height {
            rows.insert(0, vec!['.'; width]);
        }
    }
    Some(rows[SKY..].iter().map(|row| String::from_iter(row) + "\n").collect())
}
