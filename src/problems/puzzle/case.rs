//! Judging one sliding puzzle.

use super::PuzzleProblem;
use super::boards::{along, flipped, one_move_from, with_twins};
use super::paths::{self, Claim, parse};
use crate::fifteen::goal::GoalChoice;
use crate::fifteen::puzzle::{Puzzle, Task};
use crate::formats::puzzles::{PuzzleLayout, Solution};
use crate::problems::case::{compare_number, malformed};
use crate::problems::evidence::{on_size, that_hold};
use crate::problems::mistakes::Rule;
use crate::problems::{AnyCase, Case, Comparison, Evidence, Limits, Observation, picture};
use crate::text::{Result, counted, quote};

/// A search asks now and then whether it may go on. While a case is shrunk, it is told yes this
/// many times, which takes about a second. Without a limit, one large board could stall the report.
const PATIENCE: usize = 200;
/// Most faults need a few moves to show, so only lengths from here on are worth telling.
const NOTABLE_LENGTH: usize = 6;
/// Lengths are blamed only if this many puzzles of other lengths have passed.
const ENOUGH_PASSES: usize = 12;

pub struct PuzzleCase {
    pub task: Task,
    pub problem: PuzzleProblem,
}

impl Case for PuzzleCase {
    fn text(&self) -> String {
        let Task { start, goal } = &self.task;
        match self.problem.rules.layout {
            _ if self.problem.goal == Some(GoalChoice::Paired) => format!("{start}{goal}"),
            PuzzleLayout::Rows => start.to_string(),
            PuzzleLayout::OneLine => format!("{}\n", self.tiles_of(start).join(" ")),
            PuzzleLayout::OneLineApart => format!("\n{}\n", self.tiles_of(start).join(" ")),
            PuzzleLayout::Digits => format!("{}\n", self.tiles_of(start).concat()),
        }
    }

    fn sides(&self) -> [usize; 2] {
        let shape = self.task.start.shape();
        [shape.columns(), shape.rows()]
    }

    fn broken_limit(&self, _: &Limits) -> Option<String> {
        let [columns, rows] = self.sides();
        if columns != rows {
            return Some(format!("the limits allow only squares, and this is {rows}x{columns}"));
        }
        self.too_far(&self.task)
    }

    /// Solutions that POJ has accepted fail on the solved puzzle.
    fn doubt(&self) -> Option<&'static str> {
        (self.problem.rules.may_omit_solved && self.is_solved()).then_some(
            "the judge may never test the solved puzzle: its statement gives no answer for it",
        )
    }

    fn right_answer(&self, jury: Option<&[u8]>) -> Result<String> {
        let rules = &self.problem.rules;
        let mut claim = jury.and_then(|answer| parse(rules, answer)).flatten();
        let is_usable = claim.as_ref().is_some_and(|moves| moves.len() <= self.longest_path())
            && !self.is_solved()
            && paths::fault(&self.task, &claim).is_none();
        if !is_usable {
            claim = self.problem.solver.solve_task(&self.task, &mut |_| true)?;
        }
        Ok(rules.answer_text(claim.as_deref()))
    }

    fn has_empty_answer(&self) -> bool {
        matches!(self.problem.rules.solution, Solution::Path { .. }) && self.is_solved()
    }

    fn compare(&self, expected: &str, given: &[u8]) -> Comparison {
        let rules = &self.problem.rules;
        let Some(claim) = parse(rules, given) else {
            let path = match rules.solution {
                Solution::FewestMoves => return compare_number(given),
                Solution::ShortestPath => "a count and that many of L, R, U and D",
                Solution::Path { letters, .. } => {
                    &format!("a line of the letters {}", quote(letters))
                }
            };
            let other = rules.unsolvable.map(|text| format!(", or `{text}`")).unwrap_or_default();
            return malformed(&format!("{path}{other}"), given);
        };
        if self.fault(expected, &claim).is_some() {
            return Comparison::Wrong;
        }
        match (claim, self.length_of(expected)) {
            (Some(moves), Some(fewest))
                if rules.solution == Solution::ShortestPath && moves.len() < fewest =>
            {
                let length = moves.len();
                Comparison::BeatsJury(format!(
                    ": it takes {fewest} moves, but OUTPUT needs only {length}"
                ))
            }
            _ => Comparison::Right,
        }
    }

    fn explain(&self, expected: &str, given: &str) -> String {
        let fault = match parse(&self.problem.rules, given.as_bytes()) {
            Some(claim) => self.fault(expected, &claim),
            // The answer is a number of moves.
            None if self.task.is_solvable() => None,
            None => Some("no moves solve this board".to_owned()),
        };
        let fault = fault.unwrap_or_else(|| format!("the fewest moves are {expected}"));
        let [expected, given] = [expected, given].map(|answer| match answer.len() {
            0 => "(an empty line)".to_owned(),
            1..=100 => answer.to_owned(),
            _ => quote(answer.as_bytes()),
        });
        let mut panels = vec![("board", self.rows_of(&self.task.start))];
        if !self.task.goal.is_solved() {
            panels.push(("goal", self.rows_of(&self.task.goal)));
        }
        format!(
            ": {fault}\n\n  expected  {expected}\n  given     {given}{}",
            picture::wrapped(&panels)
        )
    }

    fn follows(&self, rule: Rule, given: &[u8]) -> Option<bool> {
        Some(paths::follows(&self.task, rule, parse(&self.problem.rules, given)?))
    }

    /// The boards within a move of each goal, smallest first, and then those on the way to the goal.
    fn simpler(&self) -> Vec<AnyCase> {
        let (task, [columns, rows]) = (self.task, self.sides());
        let goals = (2..columns.min(rows)).map(|side| self.problem.goal_for(side));
        let mut tasks = Vec::new();
        for goal in goals.chain([task.goal]) {
            let solved = Task { start: goal, goal };
            tasks.extend(with_twins([solved].into_iter().chain(one_move_from(solved))));
        }
        // If this board is one of those, only the ones before it are simpler.
        if let Some(place) = tasks.iter().position(|near| *near == task) {
            tasks.truncate(place);
        } else {
            // An unsolvable board gets simpler by the moves that solve its twin.
            let twin = if task.is_solvable() { task } else { flipped(task) };
            let moves = self.quick_solution(&twin).unwrap_or_default();
            tasks.extend(along(task, &moves)[1..].iter().rev());
        }
        self.others(tasks.into_iter())
    }

    /// The boards within two moves, each also with its solvability flipped.
    fn neighbours(&self, _: &Limits) -> Vec<AnyCase> {
        let near = one_move_from(self.task).chain(one_move_from(self.task).flat_map(one_move_from));
        self.others(with_twins(near).filter(|task| self.too_far(task).is_none()))
    }

    fn conditions(&self) -> Vec<String> {
        let ([columns, rows], is_solvable) = (self.sides(), self.task.is_solvable());
        let mut conditions = if columns == rows { on_size("side", rows, 4) } else { Vec::new() };
        conditions.extend(that_hold(&[
            (self.is_solved(), "only a solved board fails"),
            (is_solvable, "only solvable boards fail"),
            (!is_solvable, "only unsolvable boards fail"),
        ]));
        conditions
    }

    fn deductions(&self, evidence: &Evidence<'_>) -> Vec<String> {
        if self.is_solved() {
            let fact = "it fails even on the solved puzzle, which needs no move";
            return that_hold(&[(evidence.failing.len() > 1, fact)]);
        }
        let lengths = self.lengths_of(&evidence.failing);
        // A puzzle with no length is an unsolvable one.
        if lengths.len() < evidence.failing.len() {
            let mut answers = evidence.failing.iter().filter_map(|seen| seen.given.as_deref());
            let fails_both_ways =
                answers.any(|given| parse(&self.problem.rules, given) == Some(None));
            let fact = "unsolvable puzzles fail, and solvable ones are called unsolvable";
            return that_hold(&[(fails_both_ways, fact)]);
        }
        let fact = self.failing_lengths(&lengths, evidence).or_else(|| self.first_move(evidence));
        fact.into_iter().collect()
    }
}

impl PuzzleCase {
    fn is_solved(&self) -> bool {
        self.task.start == self.task.goal
    }

    /// Those of the `tasks` that the problem has an answer for.
    fn others(&self, tasks: impl Iterator<Item = Task>) -> Vec<AnyCase> {
        let problem = &self.problem;
        tasks.filter(|task| problem.has_answer(task)).map(|task| problem.case(task)).collect()
    }

    /// The tiles as the problem writes them.
    fn tiles_of(&self, puzzle: &Puzzle) -> Vec<String> {
        let mut tiles: Vec<String> = puzzle.tiles().iter().map(u8::to_string).collect();
        if self.problem.rules.layout.is_one_line() {
            tiles[puzzle.blank()] = "x".to_owned();
        }
        tiles
    }

    fn rows_of(&self, puzzle: &Puzzle) -> Vec<String> {
        picture::aligned_rows(&self.tiles_of(puzzle), puzzle.side())
    }

    /// A shortest solution, if there is one that is quick to find.
    fn quick_solution(&self, task: &Task) -> Claim {
        let mut asked = 0;
        let solution = self.problem.solver.solve_task(task, &mut |_| {
            asked += 1;
            asked <= PATIENCE
        });
        solution.ok()?
    }

    /// Says so if `task` needs more moves than the judge promises.
    fn too_far(&self, task: &Task) -> Option<String> {
        let farthest = self.problem.rules.farthest.filter(|_| task.is_solvable())?;
        match self.problem.solver.solve_task(task, &mut |length| length as usize <= farthest) {
            Ok(Some(moves)) if moves.len() <= farthest => None,
            _ => Some(format!("the puzzle needs over {farthest} moves")),
        }
    }

    /// How many moves the judge allows a path, if it need not be a shortest one.
    fn longest_path(&self) -> usize {
        match self.problem.rules.solution {
            Solution::Path { longest, .. } => longest,
            _ => usize::MAX,
        }
    }

    /// How many moves a right `answer` takes. `None` if it says that there are none.
    fn length_of(&self, answer: &str) -> Option<usize> {
        match parse(&self.problem.rules, answer.as_bytes()) {
            Some(claim) => claim.as_ref().map(Vec::len),
            None => answer.parse().ok(),
        }
    }

    /// The fewest moves for each of the `observations` that can be solved.
    fn lengths_of(&self, observations: &[&Observation]) -> Vec<usize> {
        let mut lengths = Vec::new();
        for seen in observations {
            // A path that was accepted as a shortest one spares a search, which could be a long one.
            let is_shortest =
                seen.is_right && self.problem.rules.solution == Solution::ShortestPath;
            let answer = seen.case.right_answer(seen.given.as_deref().filter(|_| is_shortest));
            lengths.extend(answer.ok().and_then(|answer| self.length_of(&answer)));
        }
        lengths
    }

    /// Why `claim` is no right answer, if it is not.
    fn fault(&self, expected: &str, claim: &Claim) -> Option<String> {
        if let Some(fault) = paths::fault(&self.task, claim) {
            return Some(fault);
        }
        let (length, fewest) = (claim.as_ref()?.len(), self.length_of(expected)?);
        let (moves, longest) = (counted(length, "move"), self.longest_path());
        if self.problem.rules.solution == Solution::ShortestPath && length > fewest {
            return Some(format!("solved in {moves}, but {fewest} will do"));
        }
        // A puzzle past the judge's limits may need more. A shortest path is right then.
        (length > longest.max(fewest))
            .then(|| format!("solved in {moves}, but at most {longest} are allowed"))
    }

    /// Names the range of the `failing` lengths, if most puzzles in that range fail.
    fn failing_lengths(&self, failing: &[usize], evidence: &Evidence<'_>) -> Option<String> {
        let (least, most) = (*failing.iter().min()?, *failing.iter().max()?);
        if least < most.min(NOTABLE_LENGTH) {
            return None;
        }
        let passing = self.lengths_of(&evidence.passing);
        let passed = passing.iter().filter(|length| (least..=most).contains(length)).count();
        let (failed, others) = (failing.len(), passing.len() - passed);
        let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
        (failed >= passed && others >= ENOUGH_PASSES).then(|| {
            format!(
                "only solutions of length {range} fail: {failed} of {} such puzzles, and none of \
                {others} others",
                failed + passed
            )
        })
    }

    /// Names the move that the program lacks, if this puzzle passes once that move is made.
    fn first_move(&self, evidence: &Evidence<'_>) -> Option<String> {
        let (start, step) = (self.task.start, *self.quick_solution(&self.task)?.first()?);
        let next = self.problem.case(Task { start: start.after(step)?, ..self.task });
        let (way, place) =
            (paths::WAYS[step as usize], picture::place(start.blank(), start.side()));
        evidence
            .passes(&*next)
            .then(|| format!("the puzzle passes once the blank has gone {way} from {place}"))
    }
}
