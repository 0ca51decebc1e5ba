//! Puzzles to test with: generated ones, and those near a failing one.

use super::paths::moves_of;
use crate::fifteen::puzzle::{Move, Puzzle, Shape, Task};
use crate::formats::puzzles::CAPITALS;
use crate::random::Random;

/// Ways from a goal to the farthest puzzles that a judge may ask, by the side and the blank's home.
/// Each is a shortest way, so its first `n` moves lead to a puzzle that needs exactly `n`. Random
/// walks seldom get so far, and the few that do take a right solution long to solve.
///
/// No 3x3 puzzle is farther from its goal than these. The 4x4 ones need UVa's 45 moves. A plain
/// search by Manhattan distances solves each within 250,000 positions, while one that weights the
/// distances by 3/2 or more passes UVa's limit of 50 moves.
const FAR_WAYS: [(usize, usize, &[&str]); 3] = [
    (3, 8, &["UULDDLURRULLDRRDLLURURDDLUURDDL"]),
    (3, 4, &["ULDDRUULDDRUULDRRULDRDLUULDDRU"]),
    (
        4,
        15,
        &[
            "ULULDDRRUUULLLDDRRUULLDDDRRURUULLLDRDLDRRRUUU",
            "LURUULLLDDRRURULLLDDRDLURRURULLLDDRDRUULDDRUR",
            "LLLUURURRDLDLLUURRDRDLLUURDRDDLLLUURDLUURRDDL",
            "UUULDDDRUUULDLLDDRRRUULLULDRDRUULDLDRDRRUUULD",
            "UUULDLULDDRDRURUULDLDRRUULLDDDLUURDDRUUULDDLU",
        ],
    ),
];

/// No 3x3 puzzle needs more moves.
const FARTHEST_3X3: usize = 31;

/// Case `index` of the mix for this `goal`. If it is solvable, it needs at most `farthest` moves. Only
/// a test that `is_large` gets the hardest kinds.
pub fn generate(
    goal: Puzzle,
    index: u64,
    farthest: usize,
    is_large: bool,
    random: &mut Random,
) -> Task {
    let (solved, length) = (Task { start: goal, goal }, random.between(1, farthest));
    let way = far_way(solved, index / 11, farthest).filter(|_| is_large);
    // The mix has eleven kinds. Kind 0 is the farthest puzzle and 6 is nearly as far, 4 is solved
    // already, and 2, 7 and 9 cannot be solved. The rest are random, and can be.
    match (index % 11, way) {
        (0, Some(way)) => way[way.len() - 1],
        (0, None) => wander(solved, farthest.min(5), random),
        (1, _) => wander(solved, farthest, random),
        (2, _) => flipped(wander(solved, length, random)),
        (4, _) => solved,
        (6, Some(way)) => way[way.len().saturating_sub(1 + random.between(1, 10))],
        (7 | 9, _) => shuffled(goal, false, random),
        (5 | 8 | 10, Some(_)) if goal.side() == 3 && farthest >= FARTHEST_3X3 => {
            shuffled(goal, true, random)
        }
        _ => wander(solved, length, random),
    }
}

/// The puzzles along one of the [`FAR_WAYS`], for at most `farthest` moves. The ways from this goal
/// take turns, and each is also mirrored on the diagonal.
fn far_way(solved: Task, turn: u64, farthest: usize) -> Option<Vec<Task>> {
    let home = (solved.goal.shape(), solved.goal.blank());
    let (_, _, ways) = FAR_WAYS.iter().find(|way| (Shape::square(way.0), way.1) == home)?;
    // Mirroring on the diagonal swaps down with right, and left with up.
    let letters = if turn.is_multiple_of(2) { CAPITALS } else { b"RUDL" };
    let mut moves = moves_of(ways[turn as usize % ways.len()].as_bytes(), letters)?;
    moves.truncate(farthest);
    Some(along(solved, &moves))
}

/// The puzzle after none of the `moves`, after the first, and so on, until one leaves the board.
pub fn along(mut task: Task, moves: &[Move]) -> Vec<Task> {
    let mut tasks = vec![task];
    for &step in moves {
        let Some(start) = task.start.after(step) else { break };
        task.start = start;
        tasks.push(task);
    }
    tasks
}

/// Any puzzle for this `goal` that `is_solvable`, or any that is not.
fn shuffled(goal: Puzzle, is_solvable: bool, random: &mut Random) -> Task {
    let task = Task { start: Puzzle::shuffled(goal.shape(), random), goal };
    if task.is_solvable() == is_solvable { task } else { flipped(task) }
}

/// The end of a walk that never turns straight back.
fn wander(mut task: Task, length: usize, random: &mut Random) -> Task {
    let mut previous = task;
    for _ in 0..length {
        let next: Vec<Task> = one_move_from(task).filter(|&next| next != previous).collect();
        (previous, task) = (task, random.pick(&next));
    }
    task
}

pub fn one_move_from(Task { start, goal }: Task) -> impl Iterator<Item = Task> {
    Move::ALL.into_iter().filter_map(move |step| Some(Task { start: start.after(step)?, goal }))
}

/// The puzzle with its two highest tiles swapped, which turns solvable into unsolvable and back.
pub fn flipped(Task { start, goal }: Task) -> Task {
    let mut tiles = start.tiles().to_vec();
    let highest = (tiles.len() - 1) as u8;
    let last = start.cell_of(highest).expect("the board has the tile");
    let second_last = start.cell_of(highest - 1).expect("the board has the tile");
    tiles.swap(last, second_last);
    Task {
        start: Puzzle::with_shape(start.shape(), &tiles).expect("a swap keeps every tile"),
        goal,
    }
}

/// The `tasks`, each followed by its [`flipped`] twin.
pub fn with_twins(tasks: impl Iterator<Item = Task>) -> impl Iterator<Item = Task> {
    tasks.flat_map(|task| [task, flipped(task)])
}
