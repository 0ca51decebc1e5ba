//! Sliding puzzles, by the rules that a [`PuzzleFormat`] states.

mod boards;
mod case;
mod paths;

use std::io::Read;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::mistakes::Mistake;
use super::{AnyCase, InputFile, Limits, Problem, Reader, Set, Settings, Sink};
use crate::batch;
use crate::fifteen::goal::GoalChoice;
use crate::fifteen::puzzle::{Puzzle, SIDES, Shape, Task};
use crate::fifteen::reader::{Puzzles, Rules};
use crate::fifteen::solver::{MAX_THREADS, Solver};
use crate::formats::Format;
use crate::formats::puzzles::{PuzzleFormat, Solution};
use crate::random::Random;
use crate::system::threads::Threads;
use crate::text::Result;
use case::PuzzleCase;

/// Where the judge promises no limit, a generated walk is this long at most. A right solution
/// would take long on a 4x4 puzzle that is farther from its goal.
const USUAL_FARTHEST: usize = 45;

#[derive(Clone)]
pub struct PuzzleProblem {
    format: &'static Format,
    rules: PuzzleFormat,
    /// `None` if neither the user nor the problem has chosen a goal, so that a file may state one.
    goal: Option<GoalChoice>,
    /// The solver keeps its tables from one case and one file to the next.
    solver: Arc<Solver>,
    threads: Threads,
}

impl PuzzleProblem {
    pub fn new(format: &'static Format, rules: PuzzleFormat, settings: Settings) -> Self {
        let Settings { goal, max_positions, threads } = settings;
        let own_goal =
            rules.side.map(|side| GoalChoice::Board(rules.goal.board(Shape::square(side))));
        let solver = Arc::new(Solver::new(threads, max_positions));
        Self { format, rules, goal: own_goal.or(goal), solver, threads }
    }

    pub fn open<R: Read>(
        &self,
        source: R,
        note: impl FnMut(String) + Send + 'static,
    ) -> Puzzles<R> {
        let rules = Rules {
            shape: self.rules.side.map(Shape::square),
            count: self.format.framing.count,
            goal: self.goal,
            must_be_solvable: self.rules.unsolvable.is_none(),
        };
        Puzzles::open(source, rules, note)
    }

    pub fn case(&self, task: Task) -> AnyCase {
        Arc::new(PuzzleCase { task, problem: self.clone() })
    }

    /// The goal for made-up boards. It has this `side`, unless the goal was chosen as a board.
    fn goal_for(&self, side: usize) -> Puzzle {
        self.goal.unwrap_or_default().board_or_usual(Shape::square(side))
    }

    /// Whether the problem has an answer for `task`.
    fn has_answer(&self, task: &Task) -> bool {
        task.is_solvable() || self.rules.unsolvable.is_some()
    }
}

impl Problem for PuzzleProblem {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn solve(&self, file: InputFile<'_>, output: Sink<'_>) -> Result<()> {
        let InputFile { source, is_on_disk, note, watcher } = file;
        let mut puzzles = self.open(source, note);
        puzzles.allows_samples = true;
        puzzles.is_on_disk = is_on_disk;
        let total = puzzles.total();
        let (label, threads) = (self.format.framing.label, self.threads.count().min(MAX_THREADS));
        batch::search_each(
            || puzzles.next(),
            label,
            output,
            threads,
            |task, is_wanted| {
                let moves = self.solver.solve_task(&task, &mut |length| {
                    watcher.trying(length, total);
                    is_wanted()
                })?;
                watcher.answered();
                Ok(self.rules.answer_text(moves.as_deref()) + "\n")
            },
        )?;
        if let Some(complaint) = self.solver.take_complaint() {
            watcher.complain(complaint);
        }
        Ok(())
    }

    fn reader(&self) -> Reader<'_> {
        Reader::Puzzles(self)
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        self.rules.side.map_or(SIDES, |side| side..=side)
    }

    fn generate(&self, index: u64, limits: &Limits, random: &mut Random) -> AnyCase {
        // The sides take turns, and the largest gets two turns: 2, 3, 4, 4, 2, 3...
        let (least, most) = limits.sizes.clone().into_inner();
        let goal = self.goal_for(most.min(least + index as usize % (most - least + 2)));
        let promised = self.rules.farthest.unwrap_or(USUAL_FARTHEST);
        let farthest = match limits.set {
            Set::Tiny => promised.min(6),
            Set::Small => promised.min(20),
            Set::Large => promised,
        };
        let is_large = limits.set == Set::Large;
        let mut task = boards::generate(goal, index, farthest, is_large, random);
        if !self.has_answer(&task) {
            // The kind after an unsolvable one is always solvable.
            task = boards::generate(goal, index + 1, farthest, is_large, random);
        }
        self.case(task)
    }

    fn mistakes(&self) -> Vec<Mistake> {
        if self.rules.solution == Solution::FewestMoves { Vec::new() } else { paths::mistakes() }
    }
}
