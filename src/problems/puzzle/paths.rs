//! Answers that are paths of the blank. Many are right, so they are replayed.

use crate::fifteen::puzzle::{Move, Task};
use crate::formats::puzzles::{CAPITALS, PuzzleFormat, Solution};
use crate::problems::mistakes::{Mistake, Name, Rule, WRONG_DIRECTION};
use crate::problems::tokens;

const WRONG_PARITY: Name =
    Name { id: "wrong-parity", title: "the blank's row is left out of the parity" };

/// The moves of an answer, or `None` if it says that there are none.
pub type Claim = Option<Vec<Move>>;

/// The names of the moves, in the order of [`Move::ALL`].
pub const WAYS: [&str; 4] = ["down", "left", "right", "up"];

/// What an answer claims. `None` if it is no path and does not say "unsolvable", as with a number.
pub fn parse(format: &PuzzleFormat, answer: &[u8]) -> Option<Claim> {
    let unsolvable = format.unsolvable.map(str::as_bytes);
    match format.solution {
        Solution::ShortestPath
            if unsolvable.is_some_and(|word| answer.eq_ignore_ascii_case(word)) =>
        {
            Some(None)
        }
        Solution::ShortestPath => {
            // Such an answer is a count and its letters, as in `2 RD`.
            let mut tokens = tokens(answer);
            let (count, letters) = (tokens.next()?, tokens.next().unwrap_or_default());
            if tokens.next().is_some() || count != letters.len().to_string().as_bytes() {
                return None;
            }
            moves_of(&letters.to_ascii_uppercase(), CAPITALS).map(Some)
        }
        _ if Some(answer) == unsolvable => Some(None),
        Solution::Path { letters, .. } => moves_of(answer, letters).map(Some),
        Solution::FewestMoves => None,
    }
}

/// The moves that `word` spells, with these `letters` for down, left, right and up.
pub fn moves_of(word: &[u8], letters: &[u8; 4]) -> Option<Vec<Move>> {
    let mut moves = Vec::new();
    for letter in word {
        moves.push(Move::ALL[letters.iter().position(|known| known == letter)?]);
    }
    Some(moves)
}

/// Why `claim` is false, if it is.
pub fn fault(task: &Task, claim: &Claim) -> Option<String> {
    let Some(moves) = claim else {
        return task.is_solvable().then(|| "the board can be solved".to_owned());
    };
    if !task.is_solvable() {
        return Some("no moves solve this board".to_owned());
    }
    let mut puzzle = task.start;
    for (number, &step) in (1_usize..).zip(moves) {
        let Some(next) = puzzle.after(step) else {
            let way = WAYS[step as usize];
            return Some(format!("move {number} ({way}) takes the blank off the board"));
        };
        puzzle = next;
    }
    (puzzle != task.goal).then(|| "the moves do not reach the goal".to_owned())
}

pub fn mistakes() -> Vec<Mistake> {
    let (same, opposite) = (Move::ALL, Move::ALL.map(Move::opposite));
    let parity = "on an even side, each row between the blank and its home should flip it";
    let mut all = vec![
        wrong_path("the letters give the tile's way, but should give the blank's", false, opposite),
        wrong_path(
            "the path starts with its last move, but should start with its first",
            true,
            same,
        ),
        wrong_path(
            "the path starts from the goal, but should start from the board",
            true,
            opposite,
        ),
        Mistake::new(WRONG_PARITY, parity, Rule::InversionsAlone).needing_repeats(),
    ];
    // A table of letters may not match the table of moves.
    for (second, other) in WAYS.iter().enumerate() {
        for (first, one) in WAYS[..second].iter().enumerate() {
            let mut letters = Move::ALL;
            letters.swap(first, second);
            let detail =
                format!("the path says {one} where it should say {other}, and the reverse");
            all.push(wrong_path(&detail, false, letters).needing_repeats());
        }
    }
    all
}

fn wrong_path(detail: &str, is_reversed: bool, letters: [Move; 4]) -> Mistake {
    Mistake::new(WRONG_DIRECTION, detail, Rule::Path { is_reversed, letters })
}

/// Whether a program with one of the [`mistakes`] would make this `claim`.
pub fn follows(task: &Task, rule: Rule, mut claim: Claim) -> bool {
    if let Rule::Path { is_reversed, letters } = rule {
        if let Some(moves) = &mut claim {
            if is_reversed {
                moves.reverse();
            }
            for step in moves {
                *step = letters[*step as usize];
            }
        }
        return fault(task, &claim).is_none();
    }
    // The only other rule counts inversions alone. An inversion is a tile that stands before a
    // smaller one, and such a program calls a board unsolvable if their number is odd.
    let (tiles, mut inversions) = (task.start.tiles(), 0);
    for (at, &tile) in tiles.iter().enumerate() {
        inversions += tiles[at..].iter().filter(|later| (1..tile).contains(later)).count();
    }
    if inversions % 2 == 1 {
        return claim.is_none();
    }
    claim.is_some() && (!task.is_solvable() || fault(task, &claim).is_none())
}
