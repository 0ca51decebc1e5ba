//! A game of Tetris. It has no clock: it takes an action, or is told how much time has passed.

pub mod scoring;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::falling::{Falling, Kind, Spin};
use super::field::Field;
use crate::random::Random;
use scoring::{Clear, Streak};

pub const WIDTH: usize = 10;
pub const HEIGHT: usize = 20;
/// Four unseen rows lie above the field, for pieces to enter and turn in.
const FULL_HEIGHT: usize = HEIGHT + 4;

/// Pieces fall no faster after this level.
pub const TOP_START_LEVEL: u8 = 15;
const LINES_A_LEVEL: u64 = 10;
pub const SPRINT_LINES: u64 = 40;

/// By level from 1: the milliseconds that a piece takes to fall one row.
const FALL_TIMES: [u64; 15] = [1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7];

/// A resting piece locks after this time. A move gives it a *reprieve*, which starts the time again.
const LOCK_DELAY: Duration = Duration::from_millis(500);
const MAX_REPRIEVES: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Left,
    Right,
    TurnClockwise,
    TurnCounterclockwise,
    SoftDrop,
    HardDrop,
    Hold,
}

/// All that a save holds of a game. The fields are the file's, and must not change. Those with a
/// default came with version 2.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub seed: u64,
    /// How many pieces have been dealt.
    pub dealt: u64,
    pub score: u64,
    pub lines: u64,
    /// `None` when the game is over.
    pub falling: Option<Falling>,
    pub held: Option<Kind>,
    pub may_hold: bool,
    /// From the floor up: `.`, or the letter of the piece that a cell came from.
    pub rows: Vec<String>,
    #[serde(default = "first_level")]
    pub start_level: u8,
    #[serde(default)]
    pub sprint: bool,
    #[serde(default)]
    pub streak: Streak,
}

fn first_level() -> u8 {
    1
}

impl State {
    fn empty(seed: u64, start_level: u8, sprint: bool) -> Self {
        Self { seed, start_level, sprint, may_hold: true, ..Self::default() }
    }

    /// A sprint stays at the level where it started.
    pub fn level(&self) -> u64 {
        u64::from(self.start_level) + if self.sprint { 0 } else { self.lines / LINES_A_LEVEL }
    }

    pub fn is_sprint_won(&self) -> bool {
        self.sprint && self.lines >= SPRINT_LINES
    }

    /// How many pieces have locked. Each left four blocks, in the field or in a cleared row.
    pub fn pieces(&self) -> usize {
        let blocks = self.rows.concat().matches(|cell| cell != '.').count();
        (blocks + self.lines as usize * WIDTH) / 4
    }

    /// `None` if no game can be in this state.
    fn field(&self) -> Option<Field> {
        let mut field = Field::new(WIDTH, FULL_HEIGHT);
        for (y, row) in self.rows.iter().enumerate() {
            if y >= FULL_HEIGHT || row.len() != WIDTH || !row.contains('.') {
                return None;
            }
            for (x, letter) in row.chars().enumerate().filter(|&(_, letter)| letter != '.') {
                Kind::from_letter(letter)?;
                field.fill((x, y));
            }
        }
        // A damaged save must not make a counter overflow.
        let has_room_to_count = self.dealt.max(self.score).max(self.lines) < 1 << 48;
        let is_valid = has_room_to_count
            && (1..=TOP_START_LEVEL).contains(&self.start_level)
            && self.falling.is_none_or(|piece| piece.fits(&field) && !self.is_sprint_won());
        is_valid.then_some(field)
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    state: State,
    field: Field,
    /// The time since the piece last fell, or was reprieved.
    waited: Duration,
    reprieves: u32,
    /// The lowest row that the piece has reached. Falling below it earns new reprieves.
    lowest: u8,
    /// What the piece would earn if it locked now. Any move but a turn ends it.
    spin: Option<Spin>,
    clear: Option<Clear>,
}

impl Game {
    pub fn new(seed: u64, start_level: u8, is_sprint: bool) -> Self {
        let state = State::empty(seed, start_level, is_sprint);
        let mut game = Self::restore(state).expect("an empty field is valid");
        game.enter_next();
        game
    }

    /// `None` if no game can be in this state.
    pub fn restore(state: State) -> Option<Self> {
        let (field, waited) = (state.field()?, Duration::ZERO);
        Some(Self { state, field, waited, reprieves: 0, lowest: u8::MAX, spin: None, clear: None })
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn is_over(&self) -> bool {
        self.state.falling.is_none()
    }

    /// The latest clear or T-spin, if there has been one since the last call.
    pub fn take_clear(&mut self) -> Option<Clear> {
        self.clear.take()
    }

    /// Where the piece would land.
    pub fn ghost(&self) -> Option<Falling> {
        self.state.falling.map(|piece| piece.dropped(&self.field))
    }

    /// The piece that comes after `ahead` others. Pieces come in *bags* of the seven kinds, and
    /// each bag is shuffled by the seed and its own number.
    pub fn upcoming(&self, ahead: u64) -> Kind {
        let number = self.state.dealt + ahead;
        let mut bag = Kind::ALL;
        Random::new(self.state.seed ^ (number / 7).wrapping_mul(0x9e37_79b9_7f4a_7c15))
            .shuffle(&mut bag);
        bag[(number % 7) as usize]
    }

    pub fn act(&mut self, action: Action) {
        let Some(piece) = self.state.falling else { return };
        let field = &self.field;
        match action {
            Action::Left | Action::Right => {
                let by = if action == Action::Left { -1 } else { 1 };
                if let Some(moved) = piece.shifted((by, 0), field) {
                    self.steer(moved, None);
                }
            }
            Action::TurnClockwise | Action::TurnCounterclockwise => {
                let is_clockwise = action == Action::TurnClockwise;
                if let Some((turned, took_last_kick)) = piece.turned(is_clockwise, field) {
                    self.steer(turned, turned.spin(took_last_kick, field));
                }
            }
            Action::SoftDrop => self.state.score += u64::from(self.fall()),
            Action::HardDrop => {
                let landed = piece.dropped(field);
                self.state.score += 2 * u64::from(piece.y - landed.y);
                self.spin = self.spin.filter(|_| landed == piece);
                self.lock(landed);
            }
            Action::Hold if self.state.may_hold => {
                match self.state.held.replace(piece.kind) {
                    Some(kind) => self.enter(kind),
                    None => self.enter_next(),
                }
                self.state.may_hold = false;
            }
            Action::Hold => {}
        }
    }

    /// How long until the piece falls or locks.
    pub fn time_left(&self) -> Option<Duration> {
        self.state.falling.map(|_| self.period().saturating_sub(self.waited))
    }

    pub fn tick(&mut self, mut elapsed: Duration) {
        while let Some((piece, left)) = self.state.falling.zip(self.time_left()) {
            let Some(rest) = elapsed.checked_sub(left) else { break };
            elapsed = rest;
            if !self.fall() {
                self.lock(piece);
            }
        }
        self.waited += elapsed;
    }

    fn is_resting(&self) -> bool {
        self.ghost() == self.state.falling
    }

    /// The whole time from one fall to the next, or from landing to locking.
    fn period(&self) -> Duration {
        let level = self.state.level().min(FALL_TIMES.len() as u64) as usize;
        if self.is_resting() { LOCK_DELAY } else { Duration::from_millis(FALL_TIMES[level - 1]) }
    }

    fn steer(&mut self, moved: Falling, spin: Option<Spin>) {
        let was_resting = self.is_resting();
        (self.state.falling, self.spin) = (Some(moved), spin);
        if (was_resting || self.is_resting()) && self.reprieves < MAX_REPRIEVES {
            self.reprieves += 1;
            self.waited = Duration::ZERO;
        }
    }

    /// Lowers the piece by a row, if it can go.
    fn fall(&mut self) -> bool {
        let Some(lower) = self.state.falling.and_then(|piece| piece.shifted((0, -1), &self.field))
        else {
            return false;
        };
        (self.state.falling, self.spin) = (Some(lower), None);
        if lower.y < self.lowest {
            (self.lowest, self.reprieves) = (lower.y, 0);
        }
        // A kick can lift a piece, which then falls again. With no reprieve left it locks as it
        // lands, or the player could keep it up for ever.
        let is_spent = self.reprieves == MAX_REPRIEVES && self.is_resting();
        self.waited = if is_spent { LOCK_DELAY } else { Duration::ZERO };
        true
    }

    fn lock(&mut self, piece: Falling) {
        let rows = &mut self.state.rows;
        for (x, y) in piece.cells() {
            rows.resize(rows.len().max(y + 1), ".".repeat(WIDTH));
            rows[y].replace_range(x..=x, &piece.kind.letter().to_string());
        }
        let before = rows.clone();
        self.field.lock(piece.shape(), piece.corner(), |y| drop(rows.remove(y)));
        let (cleared, level) = (before.len() - rows.len(), self.state.level());
        if let Some(award) = self.state.streak.award(cleared, self.spin, level) {
            self.state.score += award.points;
            self.clear = Some(Clear { award, before });
        }
        self.state.lines += cleared as u64;
        (self.state.falling, self.state.may_hold) = (None, true);
        if usize::from(piece.y) < HEIGHT && !self.state.is_sprint_won() {
            self.enter_next();
        }
    }

    fn enter_next(&mut self) {
        let kind = self.upcoming(0);
        self.state.dealt += 1;
        self.enter(kind);
    }

    /// A piece enters just above the field, and drops into view at once if there is room.
    fn enter(&mut self, kind: Kind) {
        let shape = kind.shape(0);
        let piece =
            Falling { kind, turns: 0, x: ((WIDTH - shape.width) / 2) as u8, y: HEIGHT as u8 };
        self.state.falling = piece.fits(&self.field).then_some(piece);
        (self.waited, self.reprieves, self.lowest, self.spin) = (Duration::ZERO, 0, piece.y, None);
        for _ in 0..shape.height {
            self.fall();
        }
    }
}

#[cfg(test)]
mod tests;
