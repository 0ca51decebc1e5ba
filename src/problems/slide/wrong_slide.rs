//! The wrong rules for a line, applied to whole boards: in some directions or all, to one line or
//! all, or in the wrong direction. Every problem that slides tiles tries these, as does `judge game`.

use super::wrong_lines::{LINE_RULES, LineRule, NO_MERGE, slide, slide_away};
use crate::problems::mistakes::{Mistake, Rule, WRONG_DIRECTION};
use crate::super2048::Direction;

/// A set of directions: whether it has each of [`Direction::ALL`].
pub type Ways = [bool; 4];
pub const EVERY_WAY: Ways = [true; 4];

#[derive(Clone, Copy)]
pub struct WrongSlide {
    pub rule: LineRule,
    /// The directions that get the `rule`, and not the right one.
    pub scope: Ways,
    /// Whether only the first line on which the `rule` goes wrong gets it.
    errs_once: bool,
    /// For each direction, the way that the tiles really go.
    taken: [Direction; 4],
}

impl WrongSlide {
    pub const RIGHT: Self = Self::new(slide, EVERY_WAY);

    pub const fn new(rule: LineRule, scope: Ways) -> Self {
        Self { rule, scope, errs_once: false, taken: Direction::ALL }
    }

    /// Slides a board that is stored row by row.
    pub fn apply(&self, cells: &mut [u8], width: usize, asked: Direction) {
        let (direction, height) = (self.taken[asked as usize], cells.len() / width);
        let length = if direction.is_vertical() { height } else { width };
        let mut rule = if self.scope[asked as usize] { self.rule } else { slide };
        let mut line = vec![0; length];
        for number in 0..cells.len() / length {
            let at = |step| direction.cell(width, height, number, step);
            for (step, tile) in line.iter_mut().enumerate() {
                *tile = cells[at(step)];
            }
            let before = self.errs_once.then(|| line.clone());
            rule(&mut line);
            if let Some(mut right) = before {
                slide(&mut right);
                if right != line {
                    rule = slide;
                }
            }
            for (step, &tile) in line.iter().enumerate() {
                cells[at(step)] = tile;
            }
        }
    }
}

/// A mistake for each wrong slide.
pub fn mistakes() -> Vec<Mistake> {
    let mut all = Vec::new();
    for (name, detail, rule) in LINE_RULES {
        // People often write each direction apart, and get only some of them wrong.
        for scope in [EVERY_WAY].into_iter().chain(some_ways().rev()) {
            let mistake = Mistake::new(name, detail, Rule::Slide(WrongSlide::new(rule, scope)));
            let fits_by_chance = scope != EVERY_WAY || name == Some(NO_MERGE);
            all.push(if fits_by_chance { mistake.needing_repeats() } else { mistake });
        }
    }
    // These nameless rules get just one line wrong. While one fits, the whole board is not called
    // unmoved, or slid the wrong way.
    for rule in [slide_away as LineRule, |_| {}] {
        let slide = WrongSlide { rule, errs_once: true, ..WrongSlide::RIGHT };
        all.push(Mistake::new(None, "", Rule::Slide(slide)));
    }
    // The mix-ups with the fewest faults come first, so that a direction that was never tried is not
    // blamed. The very first has none, and is left out.
    let mut mix_ups: Vec<_> = four_directions().collect();
    mix_ups.sort_by_cached_key(|&taken| faults_of(taken).len());
    for &taken in &mix_ups[1..] {
        let detail = format!("the program slides {}", faults_of(taken).join(", and "));
        let slide = WrongSlide { taken, ..WrongSlide::RIGHT };
        all.push(Mistake::new(WRONG_DIRECTION, &detail, Rule::Slide(slide)));
    }
    all
}

/// Words for each direction that is `taken` for another.
fn faults_of(taken: [Direction; 4]) -> Vec<String> {
    let pairs = Direction::ALL.into_iter().zip(taken).filter(|(asked, taken)| asked != taken);
    pairs.map(|(asked, taken)| format!("{taken} when it should slide {asked}")).collect()
}

/// Every list of four directions, with repeats or without.
pub fn four_directions() -> impl Iterator<Item = [Direction; 4]> {
    // Each two bits of `code` choose one direction.
    (0..256).map(|code| [6, 4, 2, 0].map(|shift| Direction::ALL[code >> shift & 3]))
}

/// Every set of one to three directions. A set comes before those that contain it.
pub fn some_ways() -> impl DoubleEndedIterator<Item = Ways> {
    // Each bit stands for a direction, so 0 would be none and 15 all four.
    (1..15).map(|bits| [1, 2, 4, 8].map(|bit| bits & bit != 0))
}

/// Such as "left, up and down", with each name between `quotes`, and this `conjunction`.
pub fn listed(ways: Ways, quotes: &str, conjunction: &str) -> String {
    let chosen = Direction::ALL.into_iter().filter(|&way| ways[way as usize]);
    let mut names: Vec<String> = chosen.map(|way| format!("{quotes}{way}{quotes}")).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(", ")) }
}
