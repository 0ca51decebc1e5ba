//! Games that are like a failing one: simpler ones to shrink it, and similar ones to learn from.
//! Some have too small a field, and the caller drops those.

use std::ops::Range;

use super::Game;
use crate::problems::case::{omissions, stretches};
use crate::tetris::piece::{KINDS, Piece, ROTATIONS};

/// No more than this many pieces are tried one by one, since each try costs a run.
const FEW_PIECES: usize = 32;
/// How far the sizes and the number of pieces of a similar game may differ.
pub const REACH: usize = 10;

/// Steps toward the smallest field with the fewest pieces.
pub fn simpler(game: &Game) -> Vec<Game> {
    let Game { width, height, ref pieces } = *game;
    let shorter: Vec<Game> =
        omissions(pieces).into_iter().map(|pieces| Game { pieces, ..*game }).collect();
    let mut games = shorter.clone();
    // Later pieces may hide a fault and show it again, so each start of the game is tried too.
    games.extend((0..pieces.len().min(FEW_PIECES)).map(|length| game.first_pieces(length)));
    games.extend(stretches(width).into_iter().map(|columns| narrowed(game, columns)));
    for lower in [1, 2, 3, 4, height / 2, height - 1] {
        if lower < height {
            games.push(Game { height: lower, ..game.clone() });
        }
    }
    // A game may fail because its pile is just too high. With fewer pieces, it fails so only in a
    // lower field.
    for game in shorter.iter().take(FEW_PIECES) {
        for height in height.saturating_sub(4)..height {
            games.push(Game { height, ..game.clone() });
        }
    }
    for (index, &piece) in pieces.iter().enumerate().take(FEW_PIECES) {
        for (rotation, x) in [(piece.rotation % 2, piece.x), (0, piece.x), (piece.rotation, 0)] {
            let plainer = Piece { rotation, x, ..piece };
            if plainer != piece {
                games.push(with_piece(game, index, plainer));
            }
        }
    }
    games
}

/// The same pieces in fields of other sizes, fewer of them, and each other piece for the last.
pub fn similar(game: &Game) -> Vec<Game> {
    let Game { width, height, ref pieces } = *game;
    let mut games = Vec::new();
    for step in 1..=REACH {
        for width in [width + step, width.saturating_sub(step)] {
            games.push(Game { width, ..game.clone() });
        }
        for height in [height + step, height.saturating_sub(step)] {
            games.push(Game { height, ..game.clone() });
        }
        games.push(game.first_pieces(pieces.len().saturating_sub(step)));
    }
    if let Some(&Piece { x, .. }) = pieces.last() {
        for kind in 1..=KINDS {
            for rotation in 0..ROTATIONS {
                games.push(with_piece(game, pieces.len() - 1, Piece { kind, rotation, x }));
            }
        }
    }
    games
}

fn with_piece(game: &Game, index: usize, piece: Piece) -> Game {
    let mut other = game.clone();
    other.pieces[index] = piece;
    other
}

/// The game without `columns`, and without the pieces that start in them or no longer fit.
fn narrowed(game: &Game, columns: Range<usize>) -> Game {
    let (width, mut pieces) = (game.width - columns.len(), Vec::new());
    for &piece in game.pieces.iter().filter(|piece| !columns.contains(&piece.x)) {
        let x = if piece.x < columns.end { piece.x } else { piece.x - columns.len() };
        if x + piece.shape().width <= width {
            pieces.push(Piece { x, ..piece });
        }
    }
    Game { width, pieces, ..*game }
}
