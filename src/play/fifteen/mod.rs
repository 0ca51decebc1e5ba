//! The 15-puzzle on the screen: title, deal, play, cleared.

mod draw;
mod round;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Screen;
use super::canvas::{Canvas, Size};
use super::events::{Key, Waker};
use super::task::Task;
use super::tiles::{self, Grid};
use crate::fifteen::game::Game;
use crate::fifteen::puzzle::{Move, Puzzle};
use crate::fifteen::solver::Solver;
use crate::random::Random;
use round::{Mode, Round};

pub const SIDES: RangeInclusive<usize> = 3..=4;
const TYPING_TIME: Duration = Duration::from_millis(700);
const SHOWING_PACE: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
pub struct Save {
    /// For the deal after this one.
    next_seed: u64,
    deal: Vec<u8>,
    /// The way the blank went.
    moves: String,
    milliseconds: u64,
    helped: bool,
}

pub struct PlayFifteen {
    side: usize,
    next_seed: u64,
    /// `None` on the title page.
    round: Option<Round>,
    solver: Arc<Solver>,
    grid: Option<Grid>,
}

impl PlayFifteen {
    pub fn new(side: usize, seed: u64) -> Self {
        Self { side, next_seed: seed, round: None, solver: Arc::default(), grid: None }
    }

    fn deal(&mut self) {
        self.round = Some(Round::new(Game::deal(self.side, &mut Random::new(self.next_seed))));
        self.next_seed = Random::next_seed(self.next_seed);
    }
}

impl Screen for PlayFifteen {
    type Save = Save;

    const LESS_IS_BETTER: bool = true;
    const USES_MOUSE: bool = true;

    fn resume(save: Save) -> Option<Self> {
        let deal = Puzzle::new(&save.deal).filter(|deal| SIDES.contains(&deal.side()))?;
        let mut round = Round::new(Game::on(deal)?);
        for letter in save.moves.chars() {
            round.play(Move::from_letter(letter)?);
            if matches!(round.mode, Mode::Refused(_)) {
                return None;
            }
        }
        let round = Round {
            time: Duration::from_millis(save.milliseconds),
            is_timed: false,
            helped: save.helped,
            ..round
        };
        Some(Self { round: Some(round), ..Self::new(deal.side(), save.next_seed) })
    }

    fn save(&self) -> Option<Save> {
        self.round.as_ref().map(|round| Save {
            next_seed: self.next_seed,
            deal: round.game.dealt().tiles().to_vec(),
            moves: round.game.moves().iter().map(|step| step.letter()).collect(),
            milliseconds: round.time.as_millis() as u64,
            helped: round.helped,
        })
    }

    fn variant(&self) -> String {
        format!("fifteen-{0}x{0}", self.side)
    }

    fn all_variants() -> Vec<String> {
        SIDES.map(|side| Self::new(side, 0).variant()).collect()
    }

    fn afresh(&self, seed: u64) -> Self {
        Self::new(self.side, seed)
    }

    /// The seconds that a clear without help took.
    fn score(&self) -> Option<u64> {
        let round =
            self.round.as_ref().filter(|round| round.game.puzzle().is_solved() && !round.helped)?;
        Some(round.time.as_secs())
    }

    fn least_size(&self) -> Size {
        tiles::least_size(self.side)
    }

    fn press(&mut self, key: Key) {
        let Some(round) = &mut self.round else {
            if key == Key::Enter {
                self.deal();
            }
            return;
        };
        // An Enter that ends the last tile's number must not skip the result.
        let ends_a_number = !round.typing_time.is_zero();
        let is_digit = matches!(key, Key::Char('0'..='9'));
        round.typing_time = if is_digit { TYPING_TIME } else { Duration::ZERO };
        match (&round.mode, key) {
            (Mode::Cleared { .. }, Key::Enter) if !ends_a_number => self.deal(),
            (Mode::Cleared { .. } | Mode::ConfirmingDeal, Key::Char('r')) => self.deal(),
            (Mode::Cleared { .. }, _) => {}
            _ => round.press(key, self.grid),
        }
    }

    fn advance(&mut self, elapsed: Duration, waker: &Waker) -> bool {
        let Some(round) = &mut self.round else { return false };
        let before = (round.game.moves().len(), round.helped);
        round.typing_time = round.typing_time.saturating_sub(elapsed);
        if round.is_timed {
            round.time += elapsed;
        }
        if let Some(moves) = Task::collect(&mut round.thinking).flatten() {
            round.take_answer(moves);
        }
        if let Mode::Showing { moves, wait } = &mut round.mode {
            *wait = wait.saturating_sub(elapsed);
            if wait.is_zero() {
                *wait = SHOWING_PACE;
                let step = moves.remove(0);
                round.play(step);
            }
        }
        if let Some(puzzle) = round.question().filter(|_| round.thinking.is_none()) {
            let solver = Arc::clone(&self.solver);
            round.thinking = Some(Task::start(waker, move |is_wanted| {
                solver.solve(&puzzle, &mut |_| is_wanted())
            }));
        }
        (round.game.moves().len(), round.helped) != before
    }

    fn next_change(&self) -> Option<Duration> {
        let round = self.round.as_ref()?;
        match round.mode {
            Mode::Showing { wait, .. } => Some(wait),
            _ => round.is_timed.then(|| Duration::from_secs(round.time.as_secs() + 1) - round.time),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, best: Option<u64>) {
        self.grid = Some(draw::page(canvas, self.side, self.round.as_ref(), best));
    }
}
