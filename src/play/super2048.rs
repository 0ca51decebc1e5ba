//! 2048 on the screen.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Screen;
use super::canvas::{BANNER, BLACK, BOLD, Canvas, PLAIN, Size, WHITE};
use super::events::{Key, Waker};
use super::task::Task;
use super::tiles::{self, Page, Tile};
use crate::random::Random;
use crate::super2048::ai::{Effort, Player};
use crate::super2048::game::{Game, Turn, USUAL_FOUR_CHANCE};
use crate::super2048::{Direction, tile};

pub const SIDES: RangeInclusive<usize> = 2..=8;
const AUTOPLAY_PACE: Duration = Duration::from_millis(60);

/// Ink and paper for 2, 4, 8… The last serves all larger tiles.
#[rustfmt::skip]
const COLOURS: [(u8, u8); 15] = [
    (BLACK, 253), (BLACK, 223), (BLACK, 215), (BLACK, 208), (BLACK, 203), (WHITE, 160), (BLACK, 228),
    (BLACK, 220), (BLACK, 149), (BLACK, 79), (BLACK, 39), (WHITE, 26), (WHITE, 92), (WHITE, 125),
    (WHITE, 239),
];

/// The game is the seed and the moves. Board and score are there to catch damage.
#[derive(Serialize, Deserialize)]
pub struct Save {
    size: usize,
    four_chance: u8,
    seed: u64,
    moves: String,
    score: u64,
    board: Vec<Vec<u64>>,
}

pub struct Play2048 {
    four_chance: u8,
    history: History,
    /// The game before a restart, which undo brings back.
    abandoned: Option<History>,
    advice: Advice,
    player: Arc<Mutex<Option<Player>>>,
    thinking: Option<Task<Option<Direction>>>,
}

struct History {
    seed: u64,
    start: Game,
    /// Each move, its marks, and the game after it.
    steps: Vec<(Direction, Turn, Game)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Advice {
    Off,
    Asked,
    Given(Direction),
    Autoplay { wait: Duration },
}

impl History {
    fn new(side: usize, four_chance: u8, seed: u64) -> Self {
        Self { seed, start: Game::new(side, four_chance, seed), steps: Vec::new() }
    }

    /// The game `back` moves ago, or at its start.
    fn game(&self, back: usize) -> &Game {
        self.steps.iter().rev().nth(back).map_or(&self.start, |step| &step.2)
    }

    fn play(&mut self, direction: Direction) -> Option<()> {
        let mut game = self.game(0).clone();
        let turn = game.play(direction)?;
        self.steps.push((direction, turn, game));
        Some(())
    }
}

impl Play2048 {
    pub fn new(side: usize, four_chance: u8, seed: u64) -> Self {
        let history = History::new(side, four_chance, seed);
        Self {
            four_chance,
            history,
            abandoned: None,
            advice: Advice::Off,
            player: Arc::default(),
            thinking: None,
        }
    }

    fn game(&self) -> &Game {
        self.history.game(0)
    }

    fn side(&self) -> usize {
        self.game().board().width()
    }

    fn think(&self, waker: &Waker) -> Task<Option<Direction>> {
        let (player, board, four_chance) =
            (Arc::clone(&self.player), self.game().board().clone(), self.four_chance);
        Task::start(waker, move |is_wanted| {
            let mut player = player.lock().unwrap_or_else(PoisonError::into_inner);
            is_wanted().then(|| {
                player
                    .get_or_insert_with(|| Player::new(Effort::default(), four_chance))
                    .best_move(&board)
            })?
        })
    }

    fn message(&self) -> String {
        let game = self.game();
        match self.advice {
            _ if game.is_over() && game.is_won() => {
                "You reached 2048! Game over: no move is left".to_owned()
            }
            _ if game.is_over() => "Game over: no move is left".to_owned(),
            Advice::Given(direction) => format!("Hint: {direction}"),
            Advice::Asked => "Thinking...".to_owned(),
            _ if game.is_won() && !self.history.game(5).is_won() => {
                "You reached 2048! Keep going".to_owned()
            }
            Advice::Autoplay { .. } => "Autoplay: any key stops it".to_owned(),
            _ if self.abandoned.is_some() && game.moves() == 0 => {
                "New game. Undo brings the last one back".to_owned()
            }
            Advice::Off => String::new(),
        }
    }

    fn tile(&self, canvas: &Canvas<'_>, cell: usize, exponent: u8) -> Tile {
        let Some(rank) = usize::from(exponent).checked_sub(1) else {
            return Tile { label: String::new(), style: PLAIN };
        };
        let (value, (ink, paper)) = (tile::value(exponent), COLOURS[rank.min(COLOURS.len() - 1)]);
        let style = canvas.coloured(ink, paper, PLAIN).patch(BOLD);
        match self.history.steps.last().map(|step| &step.1) {
            Some(turn) if turn.spawned == cell => Tile {
                label: format!("({value})"),
                style: canvas.coloured(BLACK, 153, PLAIN).patch(BOLD),
            },
            Some(turn) if turn.merged.contains(&cell) => Tile {
                label: format!("*{value}*"),
                style: canvas.coloured(ink, paper, BANNER).patch(BOLD),
            },
            _ => Tile { label: value.to_string(), style },
        }
    }
}

impl Screen for Play2048 {
    type Save = Save;

    const NAME: &str = "2048";
    const QUITS_ON_ZERO: bool = true;

    fn resume(save: Save) -> Option<Self> {
        (SIDES.contains(&save.size) && save.four_chance <= 100).then_some(())?;
        let mut screen = Self::new(save.size, save.four_chance, save.seed);
        for letter in save.moves.as_bytes().chunks(1) {
            screen.history.play(Direction::parse(letter)?)?;
        }
        (screen.game().score() == save.score && screen.game().board().to_rows() == save.board)
            .then_some(screen)
    }

    fn save(&self) -> Option<Save> {
        Some(Save {
            size: self.side(),
            four_chance: self.four_chance,
            seed: self.history.seed,
            moves: self.history.steps.iter().map(|step| &step.0.name()[..1]).collect(),
            score: self.game().score(),
            board: self.game().board().to_rows(),
        })
    }

    fn variant(&self) -> String {
        let (side, chance) = (self.side(), self.four_chance);
        let fours =
            if chance == USUAL_FOUR_CHANCE { String::new() } else { format!("-fours-{chance}") };
        format!("{}-{side}x{side}{fours}", Self::NAME)
    }

    fn score(&self) -> Option<u64> {
        Some(self.game().score())
    }

    fn least_size(&self) -> Size {
        tiles::least_size(self.side())
    }

    fn press(&mut self, key: Key) {
        self.thinking = None;
        if let Advice::Autoplay { .. } = std::mem::replace(&mut self.advice, Advice::Off) {
            return;
        }
        match key {
            Key::Arrow(direction) => drop(self.history.play(direction)),
            Key::Char('u') | Key::Backspace => {
                if self.history.steps.pop().is_none()
                    && let Some(abandoned) = self.abandoned.take()
                {
                    self.history = abandoned;
                }
            }
            Key::Char('r') => {
                let fresh = History::new(
                    self.side(),
                    self.four_chance,
                    Random::next_seed(self.history.seed),
                );
                let old = std::mem::replace(&mut self.history, fresh);
                self.abandoned =
                    Some(old).filter(|old| !old.steps.is_empty()).or(self.abandoned.take());
            }
            Key::Char('?' | 'i') => self.advice = Advice::Asked,
            Key::Char('p' | ' ') => self.advice = Advice::Autoplay { wait: Duration::ZERO },
            _ => {}
        }
    }

    fn advance(&mut self, elapsed: Duration, waker: &Waker) -> bool {
        let mut has_moved = false;
        self.advice = match (self.advice, Task::collect(&mut self.thinking)) {
            (_, Some(None)) => Advice::Off,
            (Advice::Autoplay { .. }, Some(Some(direction))) => {
                has_moved = self.history.play(direction).is_some();
                Advice::Autoplay { wait: AUTOPLAY_PACE }
            }
            (_, Some(Some(direction))) => Advice::Given(direction),
            (Advice::Autoplay { wait }, None) => {
                Advice::Autoplay { wait: wait.saturating_sub(elapsed) }
            }
            (advice, None) => advice,
        };
        if matches!(self.advice, Advice::Asked | Advice::Autoplay { wait: Duration::ZERO })
            && self.thinking.is_none()
        {
            self.thinking = Some(self.think(waker));
        }
        has_moved
    }

    fn next_change(&self) -> Option<Duration> {
        match self.advice {
            Advice::Autoplay { wait } if self.thinking.is_none() => Some(wait),
            _ => None,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, best: Option<u64>) {
        let game = self.game();
        let [score, best, moves] =
            [game.score(), best.unwrap_or(0), game.moves()].map(|figure| figure.to_string());
        let cells = game.board().exponents().iter().enumerate();
        let page = Page {
            side: self.side(),
            figures: &[("Score", &score), ("Best", &best), ("Moves", &moves)],
            tiles: cells.map(|(cell, &exponent)| self.tile(canvas, cell, exponent)).collect(),
            message: &self.message(),
            keys: [
                &[("arrows/wasd/hjkl", "move"), ("u", "undo"), ("r", "restart"), ("q", "quit")],
                &[("?", "hint"), ("p", "autoplay"), ("(2)", "new"), ("*4*", "merged")],
            ],
        };
        page.draw(canvas);
    }
}
