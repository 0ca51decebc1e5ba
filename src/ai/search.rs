//! Expectimax: the player takes the best move, and new tiles are averaged.
//!
//! The search deepens a move at a time while its budget lasts. To get further on that budget:
//!
//! - A move is skipped if its static score is well below what a sibling has already achieved.
//! - The rarer new tile is searched a move less deep, and on the last move not at all.
//! - A position that is reached twice is searched once.
//! - A first move that falls far behind is dropped, and the search ends when one is left.
//!
//! Most games that are lost without need are lost to a *trap*: a position whose only moves shift the
//! large tiles. So wherever one more new tile could spring a trap, the search looks a move further.

/// Which moves may be chosen: left, right, up and down.
pub type Allowed = [bool; 4];

pub const ANY_MOVE: Allowed = [true; 4];

/// The static score of a move that changes nothing.
pub const ILLEGAL: f32 = f32::NEG_INFINITY;

const MAX_DEPTH: i8 = 24;
const CACHE_BITS: u32 = 15;

/// Three distances between scores that steer a search. They depend on the board that the search
/// begins from, since scores grow with the tiles.
#[derive(Clone, Copy, Default)]
pub struct Stakes {
    /// A lost game scores this much less than the lowest static score among the first moves.
    pub loss: f32,
    /// A move is not searched if its static score is more than this below the searched score of
    /// another move from the same position.
    pub margin: f32,
    /// A first move is dropped from deeper rounds if its score is more than this below the best.
    pub first_move_margin: f32,
}

/// A kind of board, with its static score: the estimate of a position that is made without looking
/// ahead. Higher is better.
pub trait Model {
    type Position: Copy + Default + Eq;

    /// Where left, right, up and down lead, and the static score there or [`ILLEGAL`].
    fn moves(&self, position: Self::Position) -> [(Self::Position, f32); 4];

    /// For each empty cell, the position with a 2 in it and the position with a 4.
    fn spawns(&self, position: Self::Position) -> impl Iterator<Item = [Self::Position; 2]>;

    fn stakes(&self, position: Self::Position) -> Stakes;

    /// What one call of [`Self::moves`] takes from the budget.
    fn work(&self) -> u64;

    /// Whether every move from `position` may do harm. A model with no corner to keep has no traps.
    fn is_trap(_position: Self::Position) -> bool {
        false
    }

    /// Whether one new tile may turn `position` into a trap.
    fn is_near_a_trap(_position: Self::Position) -> bool {
        false
    }

    /// A hash of `position`, for the cache.
    fn key(position: Self::Position) -> u64;
}

#[derive(Clone, Copy, Default)]
struct Entry<Position> {
    position: Position,
    score: f32,
    /// The number of the search that made this entry. Scores depend on the [`Stakes`], so the
    /// entries of earlier searches are ignored.
    search: u16,
    depth: i8,
}

pub struct Search<Position> {
    /// The chances of a new 2 and of a new 4, in the order of a pair from [`Model::spawns`].
    chances: [f32; 2],
    /// The rarer new tile, as an index into such a pair.
    rare_tile: usize,
    cache: Vec<Entry<Position>>,
    /// Counts the searches.
    number: u16,
    /// The score of a lost game in this search.
    loss: f32,
    /// This search's [`Stakes::margin`].
    margin: f32,
    /// How much of the budget the present round has used.
    work: u64,
    best_score: f32,
}

impl<Position: Copy + Default + Eq> Search<Position> {
    pub fn new(four_chance: u8) -> Self {
        Self {
            chances: [100 - four_chance, four_chance].map(|percent| f32::from(percent) / 100.0),
            rare_tile: usize::from(four_chance <= 50),
            cache: Vec::new(),
            number: 0,
            loss: 0.0,
            margin: 0.0,
            work: 0,
            best_score: ILLEGAL,
        }
    }

    /// The score of each legal move that is `allowed`, less that of the best one. If any move is
    /// legal, an allowed one must be.
    pub fn compare_moves<M: Model<Position = Position>>(
        &mut self,
        model: &M,
        position: Position,
        allowed: Allowed,
        budget: u64,
    ) -> [Option<f32>; 4] {
        let moves = model.moves(position);
        let mut values = [None; 4];
        let mut contenders: Vec<usize> = (0..4).filter(|&way| moves[way].1 != ILLEGAL).collect();
        self.best_score = ILLEGAL;
        if contenders.is_empty() {
            return values;
        }
        let worst = contenders.iter().map(|&way| moves[way].1).fold(f32::INFINITY, f32::min);
        let stakes = model.stakes(position);
        self.begin(worst - stakes.loss, stakes.margin);
        let mut previous_work = model.work() * contenders.len() as u64;
        for depth in 1..=MAX_DEPTH {
            self.work = 0;
            let mut scores = [ILLEGAL; 4];
            for &way in &contenders {
                scores[way] = self.expect(model, moves[way].0, depth);
            }
            let best =
                highest([0, 1, 2, 3].map(|way| if allowed[way] { scores[way] } else { ILLEGAL }));
            self.best_score = best;
            contenders.retain(|&way| {
                let value = scores[way] - best;
                values[way] = allowed[way].then_some(value);
                // The first round has not seen the rarer tile, so it drops no allowed move.
                allowed[way] && (depth == 1 || value >= -stakes.first_move_margin)
            });
            // The work grows by about the same factor in each round, so the next round would take
            // work × (work / previous work).
            if contenders.len() < 2 || self.work * self.work > budget * previous_work {
                break;
            }
            previous_work = self.work;
        }
        values
    }

    /// The score of the best allowed move in the last search, or [`ILLEGAL`] if there was none.
    pub fn best_score(&self) -> f32 {
        self.best_score
    }

    fn begin(&mut self, loss: f32, margin: f32) {
        if self.cache.is_empty() || self.number == u16::MAX {
            self.cache = vec![Entry::default(); 1 << CACHE_BITS];
            self.number = 0;
        }
        self.number += 1;
        (self.loss, self.margin) = (loss, margin);
    }

    /// The expected score of `position` before its new tile appears, looking `depth` moves ahead.
    fn expect<M: Model<Position = Position>>(
        &mut self,
        model: &M,
        position: Position,
        depth: i8,
    ) -> f32 {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let slot = (M::key(position).wrapping_mul(SPREAD) >> (u64::BITS - CACHE_BITS)) as usize;
        let entry = &self.cache[slot];
        if entry.position == position && entry.search == self.number && entry.depth >= depth {
            return entry.score;
        }
        let rare_chance = self.chances[self.rare_tile];
        let (mut total, mut cells) = (0.0, 0.0);
        for spawned in model.spawns(position) {
            let mut score = self.choose(model, spawned[1 - self.rare_tile], depth - 1);
            if depth > 1 && rare_chance > 0.0 {
                let rare = self.choose(model, spawned[self.rare_tile], depth - 2);
                score += rare_chance * (rare - score);
            }
            total += score;
            cells += 1.0;
        }
        let score = total / cells;
        self.cache[slot] = Entry { position, score, search: self.number, depth };
        score
    }

    /// The score of the best move from `position`, looking `depth` more moves ahead after that one.
    #[inline(always)]
    fn choose<M: Model<Position = Position>>(
        &mut self,
        model: &M,
        position: Position,
        depth: i8,
    ) -> f32 {
        self.work += model.work();
        let moves = model.moves(position);
        let mut scores = moves.map(|(_, score)| score);
        // Of two sure losses, the later one is better.
        let mut best = self.loss - f32::from(depth);
        // On the last move no score can rise above its static one, so no margin is needed.
        let margin = if depth == 0 { 0.0 } else { self.margin };
        loop {
            let way = index_of_highest(scores);
            let (after, score) = (moves[way].0, scores[way]);
            if score + margin <= best {
                return best;
            }
            if depth > 0 {
                best = higher(best, self.expect(model, after, depth));
            } else if M::is_near_a_trap(after) {
                best = higher(best, score - self.cost_of_traps(model, after, score));
            } else {
                return score;
            }
            scores[way] = ILLEGAL;
        }
    }

    /// How much of its static `score` a position can expect to lose to a trap at the next new tile.
    #[inline(never)]
    fn cost_of_traps<M: Model<Position = Position>>(
        &mut self,
        model: &M,
        position: Position,
        score: f32,
    ) -> f32 {
        let (mut total, mut cells) = (0.0, 0.0);
        for spawned in model.spawns(position) {
            for (tile, next) in spawned.into_iter().enumerate() {
                if M::is_trap(next) {
                    self.work += model.work();
                    let best = highest(model.moves(next).map(|(_, score)| score));
                    total += self.chances[tile] * higher(score - higher(best, self.loss), 0.0);
                }
            }
            cells += 1.0;
        }
        total / cells
    }
}

/// The higher score. This takes one instruction, where `f32::max` spends several more on NaN.
#[inline(always)]
pub fn higher(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

#[inline(always)]
fn highest(scores: [f32; 4]) -> f32 {
    higher(higher(scores[0], scores[1]), higher(scores[2], scores[3]))
}

#[inline(always)]
fn index_of_highest(scores: [f32; 4]) -> usize {
    let across = usize::from(scores[1] > scores[0]);
    let along = 2 + usize::from(scores[3] > scores[2]);
    if scores[along] > scores[across] { along } else { across }
}
