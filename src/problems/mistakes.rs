//! Wrong rules that people program, and deciding whether one of them made a program's answers.
//!
//! A rule is a suspect for as long as it gives every answer that the program gave, right or wrong.
//! It is named only if no rule of another name is left, and it has explained enough wrong answers.
//! Some rules have no name, and serve only to prevent a wrong guess. Say that `0 2`, slid left,
//! comes back as `0 2`. The board may be unmoved, but a loop may also have stopped before the last
//! cell. While that nameless rule fits too, "the board is unmoved" is not told.

use std::fmt;

use super::slide::wrong_slide::{EVERY_WAY, Ways, WrongSlide, listed};
use super::{Case, largest_tile, tetris};
use crate::fifteen::puzzle::Move;
use crate::super2048::Direction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    /// Programs read this in `--json`, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
}

pub const WRONG_DIRECTION: Name = Name { id: "wrong-direction", title: "a wrong direction" };

/// What a wrong program does. [`Case::follows`] works out its answers.
#[derive(Clone, Copy)]
pub enum Rule {
    Slide(WrongSlide),
    ZeroOnSide1,
    /// Each tile is printed as what this function makes of it.
    Overflow(fn(i128) -> i128),
    /// A game adds its new tile before it slides.
    SpawnsFirst,
    /// The search for the largest tile plays this many moves.
    Depth(usize),
    ZeroIfStuck,
    /// That search has a fault, and tries the directions in this order.
    Search(largest_tile::Fault, [Direction; 4]),
    Tetris(tetris::Fault),
    /// The program finds a right path but writes it wrongly: backward if it `is_reversed`, and with
    /// D, L, R and U standing for the moves in `letters`.
    Path {
        is_reversed: bool,
        letters: [Move; 4],
    },
    /// A puzzle is called solvable if its inversions are even, wherever the blank is.
    InversionsAlone,
}

pub struct Mistake {
    pub name: Option<Name>,
    pub detail: String,
    pub rule: Rule,
    /// How many wrong answers it must explain before it is named.
    needed: usize,
    /// How many it has explained.
    explained: usize,
}

impl Mistake {
    pub fn new(name: impl Into<Option<Name>>, detail: &str, rule: Rule) -> Self {
        Self { name: name.into(), detail: detail.to_owned(), rule, needed: 1, explained: 0 }
    }

    /// For a rule that could fit one or two wrong answers by chance.
    pub fn needing_repeats(self) -> Self {
        Self { needed: 3, ..self }
    }

    /// The directions in which the program goes wrong.
    pub fn scope(&self) -> Ways {
        if let Rule::Slide(slide) = self.rule { slide.scope } else { EVERY_WAY }
    }
}

/// A mistake that is named.
#[derive(Clone, Debug, PartialEq)]
pub struct Blame {
    pub name: Name,
    pub detail: String,
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "likely mistake: {} ({})", self.name.title, self.detail)
    }
}

/// The mistakes that fit so far. Of variants that fit equally well, the earliest is described.
pub struct Suspects(pub Vec<Mistake>);

impl Suspects {
    /// Weighs one answer. `follows` says whether a rule would have given it, if that is known.
    pub fn weigh(&mut self, is_right: bool, follows: impl Fn(Rule) -> Option<bool>) {
        self.0.retain_mut(|mistake| {
            let follows = follows(mistake.rule);
            mistake.explained += usize::from(!is_right && follows == Some(true));
            follows != Some(false)
        });
    }

    /// How much running `case` would tell: most if the suspects disagree on it, and nothing if all
    /// of them get it right.
    pub fn interest_in(&self, case: &dyn Case) -> u8 {
        if self.0.is_empty() {
            return 0;
        }
        let Ok(right) = case.right_answer(None) else { return 0 };
        let follows = self.0.iter().map(|mistake| case.follows(mistake.rule, right.as_bytes()));
        match follows.filter(|&follows| follows == Some(false)).count() {
            0 => 0,
            erring if erring == self.0.len() => 1,
            _ => 2,
        }
    }

    /// The suspects that explain a wrong answer, even if they cannot be named.
    pub fn fitting(&self) -> impl Iterator<Item = &Mistake> {
        self.0.iter().filter(|mistake| mistake.explained > 0)
    }

    /// The one mistake that is left, if it has explained at least `least` wrong answers.
    pub fn blame(&self, least: usize) -> Option<Blame> {
        let first =
            self.fitting().find(|mistake| mistake.explained >= mistake.needed.max(least))?;
        if self.fitting().any(|other| other.name != first.name) {
            return None;
        }
        let (mut detail, scope) = (first.detail.clone(), first.scope());
        if scope != EVERY_WAY && self.fitting().all(|other| other.scope() == scope) {
            detail = format!("only for {}: {detail}", listed(scope, "", "and"));
        }
        Some(Blame { name: first.name?, detail })
    }
}
