//! Judging one game of Tetris.

use std::sync::Arc;

use super::{MIN_WIDTH, explain, mistakes, most_pieces, variants};
use crate::problems::evidence::{on_size, that_hold};
use crate::problems::mistakes::Rule;
use crate::problems::{AnyCase, Case, Comparison, Evidence, Limits, tokens};
use crate::tetris::field::Field;
use crate::tetris::piece::{Cell, KINDS, Piece};
use crate::tetris::{self, GAME_OVER};
use crate::text::{Result, counted, quote};

/// Smaller fields are too small for most faults, so only a bound from here on is worth telling.
const NOTABLE_SIZE: usize = 8;

#[derive(Clone)]
pub struct Game {
    pub width: usize,
    pub height: usize,
    pub pieces: Vec<Piece>,
}

/// What became of one piece.
#[derive(Clone, Copy)]
pub struct Landing {
    pub piece: Piece,
    /// Its lowest row, from the floor.
    pub bottom: usize,
    /// The row above its highest one. The game is over if this is more than the field's height.
    pub top: usize,
    pub cleared_rows: usize,
}

impl Landing {
    /// Drops `piece` into `field`, which stays as it was if the piece does not fit.
    pub fn of(piece: Piece, field: &mut Field) -> Self {
        let (shape, corner) = (piece.shape(), field.landing(piece));
        let mut cleared_rows = 0;
        if field.is_inside(shape, corner) {
            field.lock(shape, corner, |_| cleared_rows += 1);
        }
        Self { piece, bottom: corner.1, top: corner.1 + shape.height, cleared_rows }
    }

    pub fn cells(&self) -> [Cell; 4] {
        self.piece.shape().cells_at((self.piece.x, self.bottom))
    }
}

impl Game {
    /// The final field, or `None` if the game is over.
    pub fn play(&self) -> Option<Field> {
        tetris::play(Some(Field::new(self.width, self.height)), &self.pieces)
    }

    /// What becomes of each piece, up to the one that ends the game.
    pub fn landings(&self) -> Vec<Landing> {
        let (mut field, mut landings) = (Field::new(self.width, self.height), Vec::new());
        for &piece in &self.pieces {
            let landing = Landing::of(piece, &mut field);
            landings.push(landing);
            if landing.top > self.height {
                break;
            }
        }
        landings
    }

    pub fn first_pieces(&self, count: usize) -> Self {
        Self { pieces: self.pieces[..count].to_vec(), ..*self }
    }

    /// The answer that shows a field.
    pub fn field_text(&self, is_filled: impl Fn(Cell) -> bool) -> String {
        let mut text = String::new();
        for y in (0..self.height).rev() {
            text.extend((0..self.width).map(|x| if is_filled((x, y)) { 'x' } else { '.' }));
            text.push(' ');
        }
        text.pop();
        text
    }

    /// The conditions of this game. Those on the pieces' types and turns are listed only if
    /// `on_pieces`.
    fn some_conditions(&self, on_pieces: bool) -> Vec<String> {
        let landings = self.landings();
        let cleared = landings.iter().map(|it| it.cleared_rows).fold(0, usize::max);
        let mut conditions = that_hold(&[
            (landings.iter().any(|it| it.top > self.height), "only when the game is over"),
            (
                landings.iter().any(|it| it.top == self.height),
                "only when a piece reaches the top row",
            ),
            (cleared > 1, "only when a piece clears several rows at once"),
            (cleared > 0, "only when a piece clears a row"),
            (landings.iter().any(|it| it.bottom > 0), "only when a piece lands on another"),
        ]);
        for kind in 1..=KINDS {
            if on_pieces && landings.iter().any(|it| it.piece.kind == kind) {
                conditions.push(format!("only when a piece is of type {kind}"));
            }
        }
        if on_pieces && landings.iter().any(|it| it.piece.rotation > 0) {
            conditions.push("only when a piece is turned".to_owned());
        }
        conditions.extend(on_size("width", self.width, NOTABLE_SIZE));
        conditions.extend(on_size("height", self.height, NOTABLE_SIZE));
        conditions
    }
}

pub fn is_game_over(answer: &[u8]) -> bool {
    answer.eq_ignore_ascii_case(GAME_OVER.as_bytes())
}

/// Those of the `games` whose fields have a size, and whose pieces are all inside.
fn valid(games: Vec<Game>) -> Vec<AnyCase> {
    let mut cases: Vec<AnyCase> = Vec::new();
    for game in games {
        let fits = game.pieces.iter().all(|piece| piece.x + piece.shape().width <= game.width);
        if fits && game.width >= MIN_WIDTH && game.height > 0 {
            cases.push(Arc::new(game));
        }
    }
    cases
}

impl Case for Game {
    fn text(&self) -> String {
        let mut text = format!("{} {} {}\n", self.width, self.height, self.pieces.len());
        for Piece { kind, rotation, x } in &self.pieces {
            text += &format!("{kind} {rotation} {x}\n");
        }
        text
    }

    fn sides(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    fn broken_limit(&self, limits: &Limits) -> Option<String> {
        let (width, count, most) = (self.width, self.pieces.len(), most_pieces(limits));
        if width < MIN_WIDTH {
            return Some(format!("expected a width of at least {MIN_WIDTH}, found {width}"));
        }
        (count > most).then(|| format!("expected at most {most} pieces, found {count}"))
    }

    fn right_answer(&self, _: Option<&[u8]>) -> Result<String> {
        match self.play() {
            Some(field) => Ok(self.field_text(|cell| field.is_filled(cell))),
            None => Ok(GAME_OVER.to_owned()),
        }
    }

    fn compare(&self, expected: &str, given: &[u8]) -> Comparison {
        if given.eq_ignore_ascii_case(expected.as_bytes()) {
            return Comparison::Right;
        }
        if is_game_over(given) {
            return Comparison::Wrong;
        }
        let Self { width, height, .. } = *self;
        let wanted =
            format!("expected {} of {width} `.` or `x`, or `{GAME_OVER}`", counted(height, "row"));
        for (number, row) in (1_usize..).zip(tokens(given)) {
            if row.len() != width || !row.iter().all(|cell| b".xX".contains(cell)) {
                let found = quote(if number == 1 { given } else { row });
                return Comparison::Malformed(format!(", row {number}: {wanted}, found {found}"));
            }
        }
        match tokens(given).count() {
            rows if rows == height => Comparison::Wrong,
            rows => Comparison::Malformed(format!(": {wanted}, found {}", counted(rows, "row"))),
        }
    }

    fn explain(&self, expected: &str, given: &str) -> String {
        explain::difference(self, &expected.to_lowercase(), &given.to_lowercase())
    }

    fn follows(&self, rule: Rule, given: &[u8]) -> Option<bool> {
        let Rule::Tetris(fault) = rule else { return None };
        Some(given.eq_ignore_ascii_case(mistakes::answer_with(fault, self)?.as_bytes()))
    }

    fn simpler(&self) -> Vec<AnyCase> {
        valid(variants::simpler(self))
    }

    fn neighbours(&self, _: &Limits) -> Vec<AnyCase> {
        valid(variants::similar(self))
    }

    fn without_idle_end(&self) -> Option<(AnyCase, &'static str)> {
        const UNREAD: &str = "the pieces after the end of a game are left unread, as by a `break`, \
            and are taken for the next case: without them, every case passes";
        let played = self.landings().len();
        if played == self.pieces.len() {
            return None;
        }
        Some((Arc::new(self.first_pieces(played)), UNREAD))
    }

    fn conditions(&self) -> Vec<String> {
        self.some_conditions(true)
    }

    /// Long games have every piece, so only a piece that fails alone says something.
    fn telling_conditions(&self) -> Vec<String> {
        self.some_conditions(self.pieces.len() == 1)
    }

    fn deductions(&self, evidence: &Evidence<'_>) -> Vec<String> {
        explain::first_wrong_piece(self, evidence).into_iter().collect()
    }
}
