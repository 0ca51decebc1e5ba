//! The stage benchmark: the chance of going from one set of large tiles to another. It is far
//! quicker and less noisy than whole games.

use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;

use rayon::prelude::*;
use super2048::ai::knowledge::Knowledge;
use super2048::ai::packed::Packed;
use super2048::ai::search::{Model, Search};
use super2048::ai::tuned::Tuned;
use super2048::ai::{Random, USUAL_FOUR_CHANCE};

/// Tiles from the top left, as in `16384 8192 4096/2048 1024 512`.
#[derive(Clone, Copy)]
pub struct Tiles(Packed);

impl FromStr for Tiles {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut board = Packed(0);
        for (row, tiles) in text.split('/').enumerate() {
            for (column, word) in tiles.split_whitespace().enumerate() {
                let exponent = (0..16).find(|&exponent| tile(exponent).to_string() == word);
                let exponent = exponent.filter(|_| row < 4 && column < 4).ok_or(
                    "expected at most four rows of four tiles up to 32768, with / between rows",
                )?;
                board = board.with(4 * row + column, exponent);
            }
        }
        Ok(Self(board))
    }
}

fn tile(exponent: u8) -> u64 {
    if exponent == 0 { 0 } else { 1 << exponent }
}

pub fn spawn(board: Packed, random: &mut Random) -> Packed {
    let spawns: Vec<[Packed; 2]> = board.spawns().collect();
    random.pick(&spawns)[usize::from(random.chance(USUAL_FOUR_CHANCE.into()))]
}

/// `board` with tiles of 2 to 8 on about half of its empty cells, which is usual after a merge.
pub fn with_small_tiles(mut board: Packed, random: &mut Random) -> Packed {
    for cell in 0..16 {
        if board.cell(cell) == 0 && (cell < 8 || random.chance(50)) {
            board = board.with(cell, random.pick(&[1, 1, 2, 2, 3]));
        }
    }
    board
}

/// The sum of the tiles of 256 and more. It never falls.
fn large_sum(board: Packed) -> u64 {
    board.cells().into_iter().filter(|&exponent| exponent >= 8).map(tile).sum()
}

#[derive(Clone, Copy)]
pub struct Stage {
    pub from: Tiles,
    pub to: Tiles,
}

pub struct Trial {
    pub is_won: bool,
    pub last_board: Packed,
    pub moves: u64,
}

/// The product's player on 4x4, with weights and a budget that a tool chooses.
pub struct Contender<'a> {
    pub knowledge: &'a Knowledge,
    pub model: &'a Tuned,
    pub budget: u64,
}

impl Stage {
    pub fn play(self, contender: &Contender<'_>, seed: u64) -> Trial {
        let Contender { knowledge, model, budget } = contender;
        let (mut random, mut search) = (Random::new(seed), Search::new(USUAL_FOUR_CHANCE));
        let (mut board, mut moves) = (with_small_tiles(self.from.0, &mut random), 0);
        while !self.is_won(board) {
            let allowed = knowledge.allowed_on_4x4(board).expect("the tables are prepared");
            let model = knowledge.rescuer(board).unwrap_or(model);
            let values = model.compare_moves(&mut search, board, allowed, *budget);
            let Some(way) = values.iter().position(|&value| value == Some(0.0)) else { break };
            board = spawn(model.moves(board)[way].0, &mut random);
            moves += 1;
        }
        Trial { is_won: self.is_won(board), last_board: board, moves }
    }

    fn is_won(self, board: Packed) -> bool {
        large_sum(board) >= large_sum(self.to.0) && board.largest() >= self.to.0.largest()
    }

    pub fn report(self, contender: &Contender<'_>, seeds: Range<u64>) {
        let clock = cpu_time::ProcessTime::now();
        let played: Vec<Trial> =
            seeds.into_par_iter().map(|seed| self.play(contender, seed)).collect();
        let (trials, mut won, mut moves) = (played.len(), 0, 0);
        // The last boards of the lost trials, by how far they had got.
        let mut losses: BTreeMap<u64, Vec<Packed>> = BTreeMap::new();
        for trial in played {
            moves += trial.moves;
            if trial.is_won {
                won += 1;
            } else {
                let sum = large_sum(trial.last_board) / 512 * 512;
                losses.entry(sum).or_default().push(trial.last_board);
            }
        }
        let chance = f64::from(won) / trials as f64;
        let error = (chance * (1.0 - chance) / trials as f64).sqrt();
        let milliseconds = clock.elapsed().as_secs_f64() * 1e3 / moves as f64;
        println!(
            "{:.1}% ± {:.1} of {trials}, at {milliseconds:.3} ms a move",
            100.0 * chance,
            100.0 * error
        );
        println!("large tiles  lost  some last boards, as exponents in hexadecimal");
        for (sum, boards) in losses {
            let shown: Vec<String> =
                boards.iter().take(4).map(|&board| in_hexadecimal(board)).collect();
            println!("{sum:11}  {:4}  {}", boards.len(), shown.join("  "));
        }
    }
}

fn in_hexadecimal(board: Packed) -> String {
    let digits: Vec<String> = board.cells().iter().map(|cell| format!("{cell:x}")).collect();
    let rows: Vec<String> = digits.chunks(4).map(<[String]>::concat).collect();
    rows.join("/")
}
