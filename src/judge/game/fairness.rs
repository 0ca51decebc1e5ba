//! Tells whether new tiles are biased, and accuses a fair game less than once in a million.
//!
//! Several gamblers bet on each new tile at fair odds. Each starts with a wealth of 1, and backs
//! whatever has so far come up more often than it should. Say that a game always takes the first of
//! four empty cells, and a gambler has learnt to put half of everything there:
//!
//! ```text
//! wealth   1 → 2 → 4 → 8 …      half the stake, paid four to one
//! ```
//!
//! In a fair game no way of betting gains on average, so the chance that a wealth *ever* reaches W
//! is at most 1 in W (Ville's inequality). That holds however the player moves and whenever the
//! log ends. [`PROOF`] is over a million times the number of gamblers.

use std::collections::HashMap;

use super::turn::Turn;

/// A gambler who reaches this wealth has proved a bias.
const PROOF: f64 = 2e7;
const _: () = assert!(PROOF > 1e6 * (1 + VIEWS.len()) as f64);

/// A gambler acts as if each class had already come up this often, just as it should. That keeps
/// the first few tiles from costing much.
const CAUTION: f64 = 2.0;

/// One of the cells that were `empty` when a tile appeared: the one at index `rank` in that list.
struct Choice<'a> {
    turn: &'a Turn,
    empty: &'a [usize],
    rank: usize,
}

/// A view sorts the empty cells into numbered *classes*, such as their rows, and gives a cell's
/// class. Each view has its own gambler, and classes that some faulty game would favour.
type View = fn(&Choice<'_>) -> usize;

const VIEWS: [(&str, View); 9] = [
    ("the first or the last empty cell", |choice| {
        usize::from(choice.rank == 0) + 2 * usize::from(choice.rank + 1 == choice.empty.len())
    }),
    ("early or late empty cells", |choice| 4 * choice.rank / choice.empty.len()),
    ("some rows", |choice| choice.cell() / choice.width()),
    ("some columns", |choice| choice.cell() % choice.width()),
    ("some cells", |choice| choice.cell()),
    ("cells that were, or were not, empty before the move", |choice| {
        usize::from(choice.turn.before.exponents()[choice.cell()] == 0)
    }),
    ("cells by their distance from the wall", |choice| {
        let (width, turn) = (choice.width(), choice.turn);
        let (place, length) = if turn.direction.is_vertical() {
            (choice.cell() / width, turn.before.height())
        } else {
            (choice.cell() % width, width)
        };
        if turn.direction.is_reversed() { length - 1 - place } else { place }
    }),
    ("cells by how many others are empty in their row", |choice| {
        let row = choice.turn.slid.rows().nth(choice.cell() / choice.width());
        row.map_or(0, |row| row.iter().filter(|&&tile| tile == 0).count())
    }),
    ("cells by how many tiles come just before them", |choice| {
        let previous = choice.rank.checked_sub(1).map_or(0, |rank| choice.empty[rank] + 1);
        (choice.cell() - previous).min(4)
    }),
];

impl Choice<'_> {
    fn cell(&self) -> usize {
        self.empty[self.rank]
    }

    fn width(&self) -> usize {
        self.turn.slid.width
    }
}

pub struct Fairness {
    four_chance: u8,
    /// How many new tiles were seen, and how many of them were fours.
    pub tiles: u64,
    fours: u64,
    on_fours: Gambler,
    on_cells: [Gambler; VIEWS.len()],
}

impl Fairness {
    pub fn new(four_chance: u8) -> Self {
        let on_cells = std::array::from_fn(|_| Gambler::new());
        Self { four_chance, tiles: 0, fours: 0, on_fours: Gambler::new(), on_cells }
    }

    pub fn observe(&mut self, turn: &Turn, cell: usize, is_four: bool) {
        self.tiles += 1;
        self.fours += u64::from(is_four);
        let chance = f64::from(self.four_chance) / 100.0;
        self.on_fours.bet(&[(0, 1.0 - chance), (1, chance)], is_four.into());
        let cells = &turn.slid.cells;
        let empty: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
        let chosen = empty.binary_search(&cell).expect("the new tile is on an empty cell");
        for (gambler, (_, view)) in self.on_cells.iter_mut().zip(VIEWS) {
            let mut outcomes = Vec::with_capacity(empty.len());
            for rank in 0..empty.len() {
                let class = view(&Choice { turn, empty: &empty, rank });
                outcomes.push((class, 1.0 / empty.len() as f64));
            }
            gambler.bet(&outcomes, chosen);
        }
    }

    pub fn accusation(&self) -> Option<String> {
        const DOUBT: &str = "A fair game looks like this less than once in a million.";
        let Self { four_chance, tiles, fours, .. } = *self;
        if self.on_fours.wealth >= PROOF {
            let percent = 100.0 * fours as f64 / tiles as f64;
            return Some(format!(
                "biased new tiles: {fours} of {tiles} are fours ({percent:.1}%), and {four_chance}% should be\n\n\
                 {DOUBT} If another share is meant, give it with `--four-chance`."
            ));
        }
        let gamblers =
            self.on_cells.iter().zip(VIEWS).filter(|(gambler, _)| gambler.wealth >= PROOF);
        // Of those who have won, the one who did so first has the best account of the bias.
        let (_, (favoured, _)) = gamblers.min_by_key(|(gambler, _)| gambler.bets)?;
        Some(format!(
            "biased cells: the {tiles} new tiles do not fall evenly on the empty cells\n\n\
             They favour {favoured}. {DOUBT}"
        ))
    }
}

struct Gambler {
    /// At [`PROOF`] the gambler stops.
    wealth: f64,
    bets: u64,
    /// By class: how often it came up, and how often it should have.
    record: HashMap<usize, (f64, f64)>,
}

impl Gambler {
    fn new() -> Self {
        Self { wealth: 1.0, bets: 0, record: HashMap::new() }
    }

    /// How many times more often `class` has come up than it should have.
    fn favour(&self, class: usize) -> f64 {
        let (seen, expected) = self.record.get(&class).copied().unwrap_or_default();
        (seen + CAUTION) / (expected + CAUTION)
    }

    /// Each outcome has a class and a fair chance. The one at index `happened` came up.
    fn bet(&mut self, outcomes: &[(usize, f64)], happened: usize) {
        if self.wealth >= PROOF {
            return;
        }
        // The wealth is spread over the outcomes by chance times favour, and paid at fair odds.
        let mean: f64 = outcomes.iter().map(|&(class, chance)| chance * self.favour(class)).sum();
        let (class, chance) = outcomes[happened];
        self.wealth =
            if chance == 0.0 { f64::INFINITY } else { self.wealth * self.favour(class) / mean };
        self.bets += 1;
        for &(class, chance) in outcomes {
            self.record.entry(class).or_default().1 += chance;
        }
        self.record.entry(class).or_default().0 += 1.0;
    }
}
