//! Reads files of puzzles as courses and public collections write them.
//!
//! ```text
//! 3          2 3        17  1 2 3 4 x 6 7 5 8     123406758     [[1, 2, 3],
//! 1 2 3      123                                                 [4, 0, 5]]
//! 4 0 6      4_5
//! 7 5 8
//! ```
//!
//! [`crate::grid`] cuts the text into rows, [`lines`] says what each line means here, and [`readings`]
//! finds the boards. This file counts them, and gives each its goal.

mod draft;
mod lines;
mod readings;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io::Read;
use std::mem;

use super::goal::{Goal, GoalChoice};
use super::puzzle::{Puzzle, Shape, Task};
use crate::batch::Count;
use crate::text::{Error, Result};
use draft::Draft;
use lines::{Lines, Role};
use readings::Board;

/// A file on disk is read this many puzzles ahead of the answers, which takes about 5 MB.
const READ_AHEAD: usize = 10_000;

/// What a problem says about its files.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The shape of every board, if there is only one.
    pub shape: Option<Shape>,
    /// Even with [`Count::First`], a file may leave out its count.
    pub count: Count,
    /// The goal that the problem or the user has chosen. The file may state no other.
    pub goal: Option<GoalChoice>,
    /// The problem has no answer for a board that cannot be solved.
    pub must_be_solvable: bool,
}

impl Rules {
    /// Any boards, to any goal.
    pub const ANY: Self =
        Self { shape: None, count: Count::First, goal: None, must_be_solvable: false };
}

/// The puzzles of a file, one after another.
pub struct Puzzles<R> {
    lines: Lines<R>,
    rules: Rules,
    /// Whether a file of a one-case problem may hold several samples.
    pub allows_samples: bool,
    /// No program waits for an answer before it writes more of a file on disk. So such a file is read
    /// ahead, and a goal that comes too late stops the run before any answer to another goal.
    pub is_on_disk: bool,
    /// The text is a list of counterexamples, in which each board may have a count above it.
    is_list: bool,
    total: Option<u64>,
    /// The line of the number at the top of the file, as long as that number may turn out to be no
    /// count: see [`Self::choose_count_or_side`].
    top_line: Option<u64>,
    /// The puzzles that are read but not yet given out, each with its first line.
    tasks: VecDeque<(Task, u64)>,
    /// How many puzzles have been read.
    done: u64,
    /// The first line of the puzzle that was given out last.
    pub line: u64,
    /// Whether the input goes on, or the error that has ended it.
    has_more: Result<bool>,
    /// No more puzzles will be added to the `tasks`.
    has_ended: bool,
    /// The last board, if it is a start whose goal may follow, or a goal whose boards must follow.
    waiting: Option<Board>,
    /// The goal that the file has stated for the boards below it.
    stated_goal: Option<Puzzle>,
    /// Each board of the file needs a goal of its own.
    is_paired: bool,
    /// The named goals that every board so far can reach, to suggest to the user. `None` once some
    /// board can reach its own goal.
    other_goals: Option<Vec<Goal>>,
}

impl<R: Read> Puzzles<R> {
    /// `note` hears of text that is skipped.
    pub fn open(source: R, rules: Rules, note: impl FnMut(String) + Send + 'static) -> Self {
        let mut lines = Lines::new(source, rules.goal, Box::new(note));
        lines.readings.only_shape = rules.shape;
        lines.readings.takes_count = rules.count == Count::First;
        Self {
            lines,
            rules,
            allows_samples: false,
            is_on_disk: false,
            is_list: false,
            total: (rules.count == Count::One).then_some(1),
            top_line: None,
            tasks: VecDeque::new(),
            done: 0,
            line: 0,
            has_more: Ok(true),
            has_ended: false,
            waiting: None,
            stated_goal: None,
            is_paired: rules.goal == Some(GoalChoice::Paired),
            other_goals: rules.shape.is_none().then(|| Goal::ALL.into()),
        }
    }

    /// Lets the file state no other goal than the chosen one. A caller needs this if it writes the
    /// boards out again, since it writes them without the file's goal.
    pub fn with_chosen_goal_only(mut self) -> Self {
        self.rules.goal.get_or_insert_default();
        self
    }

    /// Takes any number of boards, whatever the counts above them say. The source is the part of a
    /// file that has `lines_above` above it.
    pub fn into_list(mut self, lines_above: u64) -> Self {
        self.lines.scanner.input.add_lines(lines_above);
        self.lines.readings.takes_more_counts = self.rules.count == Count::First;
        Self { is_list: true, total: None, ..self.with_chosen_goal_only() }
    }

    /// How many puzzles the file says that it has. This reads up to the first row.
    pub fn total(&mut self) -> Option<u64> {
        while self.lines.readings.takes_count && !self.is_list && matches!(self.has_more, Ok(true))
        {
            self.has_more = self.lines.read();
            (self.total, self.top_line) = self.lines.readings.count.unzip();
        }
        self.total
    }

    /// The next board with its goal, or `None` after the last.
    pub fn next(&mut self) -> Result<Option<Task>> {
        self.total();
        while !self.has_ended && self.tasks.len() < if self.is_on_disk { READ_AHEAD } else { 1 } {
            if let Err(error) = self.step() {
                // The answers before a fault stand, unless the fault may be about their goal.
                if self.lines.has_seen_goal && !self.is_paired && self.stated_goal.is_none() {
                    self.tasks.clear();
                }
                let is_in_case = !self.is_list
                    && self.rules.count != Count::One
                    && self.total != Some(self.done);
                self.has_more =
                    Err(if is_in_case { error.in_case(self.done + 1, self.total) } else { error });
                self.has_ended = true;
            }
        }
        let Some((task, line)) = self.tasks.pop_front() else {
            return mem::replace(&mut self.has_more, Ok(false)).and(Ok(None));
        };
        self.line = line;
        Ok(Some(task))
    }

    /// Takes a board that is ready, or else reads on, or else ends the file.
    fn step(&mut self) -> Result<()> {
        if let Some(board) = self.lines.readings.ready.pop_front() {
            return self.add_board(board);
        }
        match mem::replace(&mut self.has_more, Ok(false)) {
            Ok(true) => self.has_more = self.lines.read(),
            Ok(false) => self.end()?,
            Err(error) if self.is_paired || self.lines.has_seen_goal => return Err(error),
            // A board that waits for a goal is still answered, since there is no sign of one.
            Err(error) => return self.end_waiting().and(Err(error)),
        }
        Ok(())
    }

    /// Takes `board` as a goal, or as a start. A start becomes a task once its goal is known.
    fn add_board(&mut self, board: Board) -> Result<()> {
        let Draft { role, line, own_goal, .. } = board.draft;
        let is_goal =
            role == Role::Goal || self.rules.goal == Some(GoalChoice::Paired) && own_goal.is_none();
        match self.waiting.take() {
            // This is the goal of the board above it.
            Some(start) if start.draft.role != Role::Goal && is_goal => {
                self.is_paired = true;
                return self.add_task(&start, self.checked(board.puzzle, line)?);
            }
            // This is the first board below a goal.
            Some(goal) if goal.draft.role == Role::Goal && role != Role::Goal => {}
            other => {
                self.waiting = other;
                self.end_waiting()?;
            }
        }
        if role == Role::Goal {
            return self.add_goal_above(board);
        }
        self.choose_count_or_side(Some(&board));
        self.check_count(&board)?;
        self.is_paired |= self.stated_goal.is_none() && own_goal.is_some();
        // Only the first board waits for a goal, and only if it has a heading or a goal is in sight. A
        // program that sends bare boards through a pipe may be waiting for the answer.
        let may_have_goal = self.done == 0 && (role == Role::Start || self.lines.has_seen_goal);
        match own_goal.or(self.stated_goal) {
            Some(goal) => self.add_task(&board, self.checked(goal, line)?)?,
            None if self.is_paired || may_have_goal => self.waiting = Some(board),
            None => self.add_task(&board, self.chosen_goal(board.puzzle.shape()))?,
        }
        Ok(())
    }

    /// Stops waiting for a goal, or for a goal's first board. A start that needs no goal of its own
    /// gets the chosen one, and anything else is an error.
    fn end_waiting(&mut self) -> Result<()> {
        match self.waiting.take() {
            Some(goal) if goal.draft.role == Role::Goal => {
                Err(misplaced(&goal, "this goal has no board"))
            }
            Some(start) if self.is_paired => {
                Err(start.error("this board is not followed by its goal"))
            }
            Some(start) => self.add_task(&start, self.chosen_goal(start.puzzle.shape())),
            None => Ok(()),
        }
    }

    /// Takes `goal` for the boards below it. If boards above it have had another, it is refused.
    fn add_goal_above(&mut self, goal: Board) -> Result<()> {
        if self.done == 0 || self.stated_goal.is_some() {
            self.stated_goal = Some(self.checked(goal.puzzle, goal.draft.line)?);
            self.waiting = Some(goal);
        } else if self.is_paired || goal.puzzle != self.chosen_goal(goal.puzzle.shape()) {
            return Err(misplaced(&goal, "this goal comes too late for the boards above it"));
        } else {
            // It only confirms the goal that was used.
            self.lines.has_seen_goal = false;
        }
        Ok(())
    }

    fn add_task(&mut self, start: &Board, goal: Puzzle) -> Result<()> {
        let (task, shape) = (Task { start: start.puzzle, goal }, start.puzzle.shape());
        if shape != goal.shape() {
            return Err(
                start.error(format!("the board is {shape}, but its goal is {}", goal.shape()))
            );
        }
        if self.rules.must_be_solvable && !task.is_solvable() {
            return Err(
                start.error("no moves solve this puzzle, and the problem has no answer for that")
            );
        }
        self.other_goals.take_if(|_| task.is_solvable());
        if let Some(goals) = &mut self.other_goals {
            goals.retain(|goal| goal.is_reachable_from(&task.start));
        }
        self.tasks.push_back((task, start.draft.line));
        self.done += 1;
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.end_waiting()?;
        self.choose_count_or_side(None);
        let last_line = self.lines.scanner.line;
        if let Some((_, line)) = self.lines.readings.count.filter(|_| self.is_list) {
            return Err(Error::invalid("no case follows this number").on_line(line));
        } else if last_line == 0 && !self.is_list {
            return Err(Error::invalid("the input is empty"));
        } else if self.done < self.total.unwrap_or((!self.is_list).into()) {
            return Err(Error::early_end("before this case").on_line(last_line));
        }
        self.suggest_goals();
        self.has_ended = true;
        Ok(())
    }

    /// A number at the top is a side, and no count, if a board of that side follows it, and then the
    /// end of the file or another header. The boards are the same either way. This is called with
    /// each `next` board, and with `None` at the end.
    fn choose_count_or_side(&mut self, next: Option<&Board>) {
        let (Some(top_line), Some(side)) = (self.top_line.take(), self.total) else { return };
        let reason = match next {
            // The number was the board's first row, as `123` is above `406` and `758`.
            Some(first) if first.draft.line == top_line => {
                self.total = None;
                return;
            }
            // If the first board has that side, the question stays open.
            Some(first) if self.done == 0 => {
                let has_side =
                    Shape::new(side as usize, side as usize) == Some(first.puzzle.shape());
                self.top_line = (has_side && !first.draft.has_header && self.rules.shape.is_none())
                    .then_some(top_line);
                return;
            }
            Some(second) if second.draft.has_header => "the next board has a header too",
            None if self.done == 1 => "one board of that side is all that follows",
            _ => return,
        };
        self.total = None;
        (self.lines.note)(format!("took the {side} at the top as the side, since {reason}"));
    }

    /// Refuses a `board` that the count does not allow.
    fn check_count(&mut self, board: &Board) -> Result<()> {
        let one_case = "a file of this problem holds one case";
        match self.rules.count {
            _ if self.total != Some(self.done) => {}
            Count::One if self.allows_samples && board.draft.role > Role::Joined => {
                self.total = None;
                (self.lines.note)(format!("{one_case}, but more follow; answered each"));
            }
            Count::One => return Err(board.error(format!("{one_case}, but the input goes on"))),
            _ => return Err(board.error(format!("T is {}, but the input goes on", self.done))),
        }
        Ok(())
    }

    /// The goal of a board for which the file states none.
    fn chosen_goal(&self, shape: Shape) -> Puzzle {
        self.rules.goal.unwrap_or_default().board_or_usual(shape)
    }

    /// Returns the goal that is `stated` on `line`, unless the user or the problem has chosen another.
    fn checked(&self, stated: Puzzle, line: u64) -> Result<Puzzle> {
        let chosen = self.rules.goal.and_then(|goal| goal.board(stated.shape()));
        let Some(chosen) = chosen.filter(|&chosen| chosen != stated) else { return Ok(stated) };
        let message = format!(
            "the file states the goal `{}`, but `--goal` or the problem has `{}`; make them agree",
            stated.on_one_line(),
            chosen.on_one_line()
        );
        Err(Error::invalid(message).on_line(line))
    }

    /// Tells the user if no board can reach the goal, but all can reach another.
    fn suggest_goals(&mut self) {
        let Some(goals) =
            self.other_goals.take().filter(|_| !self.is_paired && self.stated_goal.is_none())
        else {
            return;
        };
        let mut options: Vec<String> =
            goals.iter().map(|goal| format!("`--goal {}`", goal.name())).collect();
        // Two boards that both cannot reach one goal can reach each other.
        if self.done.is_multiple_of(2) {
            options.insert(0, "`--goal paired` (if each is followed by its goal)".to_owned());
        }
        if self.done > 0 && !options.is_empty() {
            (self.lines.note)(format!(
                "no board can reach the goal, but all can be solved with {}",
                options.join(" or ")
            ));
        }
    }
}

fn misplaced(goal: &Board, cause: &str) -> Error {
    goal.error(format!(
        "{cause}; write it above its boards, or give `--goal paired` if each board is followed by \
         its goal"
    ))
}
