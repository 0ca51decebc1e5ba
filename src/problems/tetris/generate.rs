//! Games that are built to break solutions.
//!
//! Random pieces end a game within moments, and `Game Over!` hides every other fault. So pieces are
//! placed with some skill on the highest field allowed, and the height is chosen afterwards: roomy,
//! just enough, or a little short.

use super::{Game, Landing, MIN_WIDTH, most_pieces};
use crate::problems::Limits;
use crate::random::Random;
use crate::tetris::field::Field;
use crate::tetris::piece::{KINDS, Piece, ROTATIONS, SPAN};

const UPRIGHT_BAR: Piece = Piece { kind: 6, rotation: 0, x: 0 };

pub fn game(index: u64, limits: &Limits, random: &mut Random) -> Game {
    let (least, most) = (*limits.sizes.start(), *limits.sizes.end());
    let longest = most_pieces(limits);
    let (narrowest, widest) = (least.max(MIN_WIDTH), most.max(MIN_WIDTH));
    let any_width = random.between(narrowest, widest);
    // Narrow fields clear rows most often.
    let narrow = random.between(narrowest, widest.min(narrowest + 3));
    // Of twenty games, four are extremes, five are long on any width, and the rest are narrow.
    let (width, length) = match index % 20 {
        0 => (narrowest, 6),
        1 => (widest, longest),
        6 => (any_width, 0),
        11 => (any_width, longest),
        3 | 9 | 12 | 15 | 19 => (any_width, random.between(1, longest.min(1000))),
        _ => (narrow, random.between(1, longest.min(60))),
    };
    let clumsiness =
        if index % 20 < 2 || length == longest { 0 } else { random.pick(&[0, 3, 15, 60, 100]) };
    // A game that is to end early may also pile up past the highest field.
    let room = if index % 5 == 4 { most + SPAN } else { most };
    let field = Field::new(width, room.min(Field::MAX_SIDE));
    let mut game = play(field, length, clumsiness, index % 10 == 5, random);
    let peak = game.iter().map(|landing| landing.top).max().unwrap_or(0);
    let mut height = if index % 20 == 1 { most } else { random.between(peak.min(most), most) };
    match index % 5 {
        // The game ends on its largest clearing.
        0 => {
            let largest = (0..game.len()).max_by_key(|&number| game[number].cleared_rows);
            game.truncate(largest.map_or(0, |number| number + 1));
        }
        // The field is just high enough.
        2 => height = peak,
        // The field is one row short, for a piece whose own clearing would have saved it.
        3 => {
            if let Some(number) = last_record_that_clears(&game) {
                game.truncate(number + 1);
                height = game[number].top - 1;
            }
        }
        // The game ends early, which leaves pieces to read after its end.
        4 => height = peak.saturating_sub(random.pick(&[1, 1, 2, SPAN])),
        _ => {}
    }
    let pieces = game.iter().map(|landing| landing.piece).collect();
    Game { width, height: height.clamp(least, most), pieces }
}

/// The last piece that reaches higher than all before it, and clears a row.
fn last_record_that_clears(game: &[Landing]) -> Option<usize> {
    let (mut highest, mut last) = (1, None);
    for (number, landing) in game.iter().enumerate() {
        if landing.top > highest && landing.cleared_rows > 0 {
            last = Some(number);
        }
        highest = highest.max(landing.top);
    }
    last
}

/// Plays up to `length` pieces that stay inside `field`. `clumsiness` percent of them go anywhere,
/// and leave overhangs and holes. A well is a last column that is kept for clearing four rows.
fn play(
    mut field: Field,
    length: usize,
    clumsiness: usize,
    has_well: bool,
    random: &mut Random,
) -> Vec<Landing> {
    let width = field.width() - usize::from(has_well);
    let mut game = Vec::new();
    while game.len() < length {
        let lowest = (0..width).min_by_key(|&x| field.top(x)).expect("a field has columns");
        let piece = if has_well && field.top(lowest) >= field.top(width) + SPAN {
            Piece { x: width, ..UPRIGHT_BAR }
        } else if random.chance(clumsiness) {
            piece_over(random.below(width), width, random)
        } else {
            let mut pieces = (0..20).map(|_| piece_over(lowest, width, random));
            let snug = pieces.find(|&piece| leaves_no_hole(&field, piece));
            snug.unwrap_or(Piece { x: lowest, ..UPRIGHT_BAR })
        };
        let landing = Landing::of(piece, &mut field);
        if landing.top > field.height() {
            break;
        }
        game.push(landing);
    }
    game
}

/// Any piece that covers `column`, and stays within `width` columns.
fn piece_over(column: usize, width: usize, random: &mut Random) -> Piece {
    let piece = Piece { kind: random.between(1, KINDS), rotation: random.below(ROTATIONS), x: 0 };
    let piece = if piece.shape().width > width { UPRIGHT_BAR } else { piece };
    let x = column.saturating_sub(random.below(piece.shape().width));
    Piece { x: x.min(width - piece.shape().width), ..piece }
}

fn leaves_no_hole(field: &Field, piece: Piece) -> bool {
    let (shape, (x, y)) = (piece.shape(), field.landing(piece));
    (0..shape.width).all(|column| y + shape.bottoms[column] as usize == field.top(x + column))
}
