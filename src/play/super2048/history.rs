//! A game of 2048 with all its past, so that any move can be taken back.

use crate::super2048::Direction;
use crate::super2048::game::{Game, Turn};

pub struct History {
    pub seed: u64,
    start: Game,
    steps: Vec<Step>,
}

struct Step {
    direction: Direction,
    turn: Turn,
    after: Game,
}

impl History {
    pub fn new(side: usize, four_chance: u8, seed: u64) -> Self {
        Self { seed, start: Game::new(side, four_chance, seed), steps: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        self.moves_ago(0)
    }

    /// Or the start, if there were fewer moves.
    pub fn moves_ago(&self, count: usize) -> &Game {
        self.steps.iter().rev().nth(count).map_or(&self.start, |step| &step.after)
    }

    pub fn last_turn(&self) -> Option<&Turn> {
        self.steps.last().map(|step| &step.turn)
    }

    pub fn initials(&self) -> String {
        self.steps.iter().map(|step| &step.direction.name()[..1]).collect()
    }

    /// Returns whether anything moved.
    pub fn play(&mut self, direction: Direction) -> bool {
        let mut after = self.game().clone();
        let Some(turn) = after.play(direction) else { return false };
        self.steps.push(Step { direction, turn, after });
        true
    }

    pub fn undo(&mut self) {
        self.steps.pop();
    }
}
