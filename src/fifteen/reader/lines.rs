//! What each line or list means in a file of puzzles: a row, a board, a heading, a goal or an answer.

use std::io::Read;
use std::mem;

use super::draft::Draft;
use super::readings::{Board, Readings};
use crate::fifteen::goal::{Goal, GoalChoice};
use crate::grid::{self, Grid, Item, Kind, Row, Scanner, Style, is_listed};
use crate::system::memory::has_room_for;
use crate::text::note::Note;
use crate::text::{Error, Line, Result, quote};

/// A label or a key that contains one of these names a goal. Spaces and underscores do not count,
/// and `=` counts as a colon.
const GOAL_WORDS: &str = "goal,target,desired,dest:,destination,expected:,expectedstate,\
    expectedboard,final:,finalstate,finalboard,finalconfig,finish:,end:,endstate,solved:,\
    solvedstate,목표,目标";

/// A label that is exactly one of these names a goal too, as in `[1, 0, 2, 3] -> [0, 1, 2, 3]`.
const ARROWS: &str = "-> => → == to to:";

/// A line that names a goal is the heading of the board below it, if it has only these words.
const HEADING_WORDS: &str = "goal goalstate target desired destination final finish end solved \
    목표 目标 to enter the is state board puzzle position configuration matrix node";

/// A line that names a goal and has one of these describes that goal in words.
const GOAL_DESCRIPTIONS: &str = "blank,spiral,snail";

/// A line with one of these phrases only mentions the goal, as `12 moves from the goal` does.
const REMARK_WORDS: &str =
    "move,step,dist,reach,to goal,to the goal,from goal,from the goal,goal is to,null,true,false";

/// A board under a label with one of these may be followed by its goal.
const START_WORDS: &str = "start,init,=";

/// A label that has one of these words, or is one of the plain names, surely names no goal.
const PUZZLE_WORDS: &str = "start,init,easy,medium,hard";
const PLAIN_NAMES: &str = "puzzle board grid tiles cells state";

/// What the lines above a board and its label say about it. If they say several of these things,
/// the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The board directly follows the one before it.
    #[default]
    Joined,
    /// Some line stands above the board.
    Apart,
    /// The board has a heading, so its goal may follow it.
    Start,
    Goal,
}

pub struct Lines<R> {
    pub scanner: Scanner<R>,
    pub readings: Readings,
    pub note: Box<dyn FnMut(String) + Send>,
    /// Some line has named a goal, or may have.
    pub has_seen_goal: bool,
    chosen_goal: Option<GoalChoice>,
    /// The role that the lines since the last row give to the next row.
    role: Role,
    /// The last of those lines that ends with a colon.
    heading: String,
    /// The letters of the first board's label. It is empty if that label surely names no goal.
    first_name: String,
    /// The last line was a heading such as `Sample Output`, so a lone number is an answer.
    is_below_answer_heading: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(
        source: R,
        chosen_goal: Option<GoalChoice>,
        note: Box<dyn FnMut(String) + Send>,
    ) -> Self {
        Self {
            scanner: Scanner::new(source),
            readings: Readings::default(),
            note,
            has_seen_goal: false,
            chosen_goal,
            role: Role::Joined,
            heading: String::new(),
            first_name: String::new(),
            is_below_answer_heading: false,
        }
    }

    /// Gives one more line or statement to the readings. Returns false at the end of the input.
    pub fn read(&mut self) -> Result<bool> {
        match self.scanner.next()? {
            Some(Item::Line(row)) => self.add_line(&row)?,
            Some(Item::Grids(grids)) => self.add_grids(grids)?,
            None => {
                self.readings.keep_only(|_| false)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add_line(&mut self, row: &Row) -> Result<()> {
        let is_answer = row.kind != Kind::Blank && self.is_answer(row);
        if row.kind == Kind::Cells && !is_answer {
            // A puzzle has only one blank, so `,,` is padding and `|-|-|` is Markdown's rule.
            if row.written().all(|cell| cell == "-" && row.style == Style::Table) {
                return Ok(());
            }
            let role = self.take_role("")?;
            return self.readings.add_row(row, role);
        }
        let text = row.text.to_lowercase();
        let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        if role_of(&text) == Role::Goal && words.all(|word| is_listed(word, HEADING_WORDS)) {
            (self.role, self.has_seen_goal) = (Role::Goal, true);
            return Ok(());
        }
        if !is_answer {
            self.refuse_goal_in_words(&text)?;
        }
        self.scanner.note_on(row).into_iter().for_each(&mut self.note);
        self.role = self.role.max(if row.kind == Kind::Words { Role::Start } else { Role::Apart });
        match row.kind {
            Kind::Blank => self.readings.add_blank_line()?,
            Kind::Words if text.trim_end().ends_with(':') && !self.has_seen_goal => {
                self.heading = text
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether `row` is an answer that was pasted with the boards, as `answer: 8` is.
    fn is_answer(&mut self, row: &Row) -> bool {
        let is_below_heading =
            self.is_below_answer_heading && row.only_cell().is_some_and(|cell| cell.len() < 4);
        // Looking for a note takes longer than reading a row, so the usual row is not searched.
        let line = Some(Line::new(row.line, row.text.as_bytes()))
            .filter(|line| !line.starts_with_number());
        let words = line.and_then(Note::parse).map(|note| note.words.len());
        self.is_below_answer_heading = words == Some(0);
        is_below_heading || words.is_some_and(|words| words < 3)
    }

    /// The role of the next row or listed board, which has this `label`.
    fn take_role(&mut self, label: &str) -> Result<Role> {
        // Only a label can name a goal, so a board with the comment `# goal` is refused.
        self.refuse_goal_in_words(&self.scanner.comment.to_lowercase())?;
        let role = mem::take(&mut self.role).max(role_of(label));
        self.has_seen_goal |= role == Role::Goal;
        let heading = mem::take(&mut self.heading);
        let label = if label.is_empty() { &heading } else { label };
        // A last single letter is dropped, so that `Puzzle A:` and `Puzzle B:` have the same name.
        let lettered =
            label.rsplit_once(' ').filter(|(_, last)| matches!(last.as_bytes(), [_, b':']));
        let stem = lettered.map_or(label, |(stem, _)| stem);
        let mut name: String = stem.matches(char::is_alphabetic).collect();
        let is_named = !name.is_empty();
        if has_any(&name, PUZZLE_WORDS) || is_listed(&name, PLAIN_NAMES) {
            name.clear();
        }
        if is_named && !self.has_seen_goal && name != self.first_name {
            // A board under another name than the first, such as `solution`, may be a goal.
            if self.readings.has_any_board && self.chosen_goal.is_none() {
                return Err(self.doubtful_goal(label, "may name another puzzle, or a goal"));
            }
            self.first_name = name;
        }
        // A heading ends the board above it.
        if role >= Role::Start {
            self.readings.keep_only(|draft| draft.tiles.is_empty())?;
        }
        Ok(role)
    }

    /// Refuses `text` if it may state a goal in some way other than as a board.
    fn refuse_goal_in_words(&mut self, text: &str) -> Result<()> {
        if role_of(text) != Role::Goal {
            return Ok(());
        }
        let is_described = text.matches(char::is_numeric).count() > 2
            || text.trim_end().ends_with(':')
            || has_any(text, GOAL_DESCRIPTIONS);
        let is_remark = !text.contains("goal") || has_any(text, REMARK_WORDS);
        let is_harmless = match self.chosen_goal {
            Some(GoalChoice::Paired) => true,
            Some(GoalChoice::Named(goal)) => !is_described || text.contains(goal.name()),
            Some(GoalChoice::Board(_)) => !is_described,
            None => !is_described && is_remark || text.contains(Goal::BlankLast.name()),
        };
        if is_harmless { Ok(()) } else { Err(self.doubtful_goal(text, "seems to state a goal")) }
    }

    fn doubtful_goal(&mut self, text: &str, doubt: &str) -> Error {
        self.has_seen_goal = true;
        // The boards that are ready come from the same statement, so it may be their goal.
        self.readings.ready.clear();
        let text = quote(text.trim().as_bytes());
        let advice = "write a goal as a board after `Goal:`, or leave it out and give `--goal`";
        Error::invalid(format!("{text} {doubt}; {advice}")).on_line(self.scanner.line)
    }

    /// Adds the boards of one object or statement. Every list that is long enough is a board.
    fn add_grids(&mut self, grids: Vec<Grid>) -> Result<()> {
        let (mut starts, mut goals) = (Vec::new(), Vec::new());
        for grid in grids {
            let label = grid.label.clone();
            if grid.is_short() {
                let cells: Vec<&str> = grid.rows[0].cells().collect();
                self.refuse_goal_in_words(&format!("{label} {}", cells.join(" ").to_lowercase()))?;
                continue;
            }
            // No board has two rows that are each a board, so such a grid is a list of flat boards.
            let are_flat = grid.rows.chunks(1).take(2).all(|row| Draft::listed(row).is_ok());
            let boards = if role_of(&label) == Role::Goal { &mut goals } else { &mut starts };
            for rows in grid.into_boards(are_flat)? {
                boards.push((label.clone(), rows));
            }
        }
        // A goal that stands alone is added as a board, with the role of a goal.
        if starts.is_empty() {
            mem::swap(&mut starts, &mut goals);
        }
        // One goal serves all the boards, unless it stands in one of a list of objects.
        let is_shared = matches!(&goals[..], [(label, _)] if !label.contains(grid::EACH));
        if starts.is_empty() || !is_shared && ![0, starts.len()].contains(&goals.len()) {
            let fault = if starts.is_empty() {
                "these brackets hold no board"
            } else {
                "only some of these boards have a goal; give each one"
            };
            return Err(Error::invalid(fault).on_line(self.scanner.line));
        }
        if !has_room_for(starts.len() * 3 * size_of::<Board>()) {
            return Err(Error::out_of_memory("the list"));
        }
        self.has_seen_goal |= !goals.is_empty();
        let mut goals = goals.iter().cycle();
        for (label, rows) in starts {
            let role = self.take_role(&label)?;
            let mut board = Draft { role, ..Draft::listed(&rows)? };
            if let Some((_, goal)) = goals.next() {
                board.own_goal = Draft::listed(goal)?.puzzle();
            }
            self.readings.add_listed(board)?;
        }
        Ok(())
    }
}

/// Whether `text` contains one of the `phrases`, which have commas between them.
fn has_any(text: &str, phrases: &str) -> bool {
    phrases.split(',').any(|phrase| text.contains(phrase))
}

/// The role that a `label` in lower case gives to its board.
fn role_of(label: &str) -> Role {
    if label.is_empty() {
        return Role::Joined;
    }
    let joined = label.replace([' ', '_'], "").replace('=', ":");
    if has_any(&joined, GOAL_WORDS) || is_listed(label.trim_start_matches(grid::EACH), ARROWS) {
        Role::Goal
    } else if has_any(label, START_WORDS) {
        Role::Start
    } else {
        Role::Joined
    }
}
