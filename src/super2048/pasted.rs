//! 2048 boards as people paste them, for `move`, `ai hint` and [`Board::from_str`].
//!
//! [`crate::grid`] cuts the text into rows. This file says how a tile is spelled, where a board
//! ends, and which of an object's lists is the board.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::reader::MAX_SIDE;
use super::{Board, tile};
use crate::grid::block::{self, Block, UNWRITTEN, is_vacant};
use crate::grid::{self, Grid, Item, Kind, Row, Scanner, Style};
use crate::system::memory::has_room_for;
use crate::text::{Error, Result, quote};

/// The keys under which an object usually keeps its board.
const BOARD_KEYS: [&str; 6] = ["board:", "grid:", "tiles:", "cells:", "matrix:", "state:"];

/// Even a table with tall cells takes fewer lines than this.
const MAX_LINES_OF_A_SQUARE: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// How many tiles a row has. A flat list is folded to this width.
    pub width: Option<usize>,
    /// The cells hold 1, 2, 3 for 2, 4, 8.
    pub exponents: bool,
}

/// Reads the one board of `source`, of any shape. Of the boards that `move --steps` prints, this
/// takes the last. `note` hears of the lines that are skipped.
pub fn read_board(
    source: impl Read,
    options: Options,
    mut note: impl FnMut(String),
) -> Result<Board> {
    let mut boards = Squares { sides: None, ..Squares::new(source, options, 1..=1) };
    let mut board = boards.next(&mut note)?.expect("an input without a board is an error");
    while let Some(next) = boards.next(&mut note)? {
        if !boards.above.is_step {
            return Err(boards.fault("expected one board, but a second begins here".to_owned()));
        }
        board = next;
    }
    Ok(board)
}

/// Reads a board in any form that `super2048 move` reads.
///
/// ```
/// let board: super2048::Board = "2 2\n0 4".parse()?;
/// assert_eq!(board, "[[2, 2], [null, 4]]".parse()?);
/// assert_eq!(board.to_rows(), [[2, 2], [0, 4]]);
/// // This may be four tiles with padding, or a board of nine cells.
/// assert!(",,\n,2,2\n,4,4".parse::<super2048::Board>().is_err());
/// # Ok::<(), super2048::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_board(text.as_bytes(), Options::default(), drop)
    }
}

/// Boards, one after another.
pub struct Squares<R> {
    scanner: Scanner<R>,
    options: Options,
    /// The sides of the squares that are taken. With none, any rectangle is.
    sides: Option<RangeInclusive<usize>>,
    /// The boards of a list that are still to be given out.
    listed: VecDeque<Vec<Row>>,
    /// Those boards are the values of a key.
    are_keyed: bool,
    /// The last board was a spreadsheet that writes its empty cells. So blank places in the next
    /// board are padding too, even if that board has no `0` to show it.
    is_sheet_of_zeros: bool,
    /// The first line of the last board, or 0 before any.
    line: u64,
    above: Above,
}

/// What the lines above a board have said of it.
#[derive(Default)]
struct Above {
    /// The board is one of those that `move --steps` prints.
    is_step: bool,
    /// The rows and columns of a line such as `4x4`.
    size: Option<(usize, usize)>,
    /// The last rule above or in the board.
    rule: Option<Row>,
}

impl<R: Read> Squares<R> {
    pub fn new(source: R, options: Options, sides: RangeInclusive<usize>) -> Self {
        Self {
            scanner: Scanner::new(source),
            options,
            sides: Some(sides),
            listed: VecDeque::new(),
            are_keyed: false,
            is_sheet_of_zeros: false,
            line: 0,
            above: Above::default(),
        }
    }

    /// The next board. A square whose cells are all written is returned without waiting for the
    /// line below it. `note` hears of the lines that are skipped.
    pub fn next(&mut self, mut note: impl FnMut(String)) -> Result<Option<Board>> {
        self.above = Above::default();
        loop {
            if let Some(rows) = self.listed.pop_front() {
                // Each row's text is freed as its cells are read, which leaves room for them.
                let mut block = Block::default();
                for row in rows {
                    let cells = self.cells(&row)?;
                    block.push(row, cells, false);
                }
                return self.board(block, self.are_keyed).map(Some);
            }
            match self.scanner.next()? {
                None if self.line == 0 => return Err(Error::invalid("the input holds no board")),
                None => return Ok(None),
                Some(Item::Grids(grids)) => self.pick_boards(grids)?,
                Some(Item::Line(row))
                    if self.is_sheet_of_zeros && row.written().next().is_none() => {}
                Some(Item::Line(row)) if row.kind == Kind::Cells && !self.is_title(&row)? => {
                    let block = self.read_block(row)?;
                    if self.line == 0 && block.rows.len() == 1 && self.is_complete(&block) {
                        note("took each line as a whole board".to_owned());
                    }
                    // A spreadsheet's blank rows between boards are padding, unless they make a square.
                    if block.first.style == Style::Table
                        || block::is_square(&block.rows)
                        || !block.rows.iter().all(|row| is_vacant(row))
                    {
                        return self.board(block, false).map(Some);
                    }
                }
                Some(Item::Line(line)) => {
                    self.above.is_step |= line.text.starts_with("Move #");
                    self.scanner.note_on(&line).into_iter().for_each(&mut note);
                    self.above.rule = (line.kind == Kind::Rule).then_some(line);
                }
            }
        }
    }

    /// Whether `row` is a size such as `4x4` or `(4, 4)`, or the game's name. The last two are rows
    /// if another like them follows.
    fn is_title(&mut self, row: &Row) -> Result<bool> {
        if let Some(size) = row.only_cell().and_then(grid::size) {
            self.above.size = Some(size);
            return Ok(true);
        }
        let is_pair = row.style == Style::List('(') && row.cells().count() == 2;
        if !is_pair && row.only_cell() != Some("2048") {
            return Ok(false);
        }
        let Some(item) = self.scanner.next()? else { return Ok(self.line > 0) };
        let is_row = matches!(&item, Item::Line(next) if next.kind == Kind::Cells
            && next.style == row.style
            && (is_pair || next.only_cell().is_some()));
        self.scanner.ahead.push_front(item);
        Ok(!is_row)
    }

    /// Reads the rows from `first` on. They end at words, at a row with another style, or at
    /// more blank lines or rules than stand between the first two rows. A square may end sooner.
    fn read_block(&mut self, first: Row) -> Result<Block> {
        let mut block = Block::default();
        block.has_zeros = self.is_sheet_of_zeros && first.style == Style::Sheet;
        let cells = self.cells(&first)?;
        // A first row with every cell written gives a square's side, so no gap ends that square.
        let has_side = self.sides.is_some() && !cells.contains(&UNWRITTEN);
        block.push(first, cells, self.above.rule.is_some());
        let (mut blank_lines, mut rules) = (0, 0);
        let (mut most_blank_lines, mut most_rules) = (u64::MAX, u64::MAX);
        while !self.is_complete(&block)
            && (has_side || blank_lines <= most_blank_lines && rules <= most_rules)
            && (blank_lines == 0 || !block::is_square(&block.rows))
            && let Some(item) = self.scanner.next()?
        {
            match item {
                Item::Line(row)
                    if row.kind == Kind::Cells && are_alike(row.style, block.first.style) =>
                {
                    if block.rows.len() == 1 {
                        // A table's cells may be several lines high, with a rule below each row.
                        most_rules = rules.max((row.style == Style::Table).into());
                        most_blank_lines = blank_lines;
                    }
                    let cells = self.cells(&row)?;
                    block.push(row, cells, rules > 0);
                    (blank_lines, rules) = (0, 0);
                }
                Item::Line(Row { kind: Kind::Blank, .. }) => blank_lines += 1,
                Item::Line(Row { kind: Kind::Comment, .. }) => {}
                Item::Line(line) if line.kind == Kind::Rule => {
                    rules += 1;
                    self.above.rule = Some(line);
                }
                item => {
                    self.scanner.ahead.push_front(item);
                    break;
                }
            }
        }
        if block.rows.len() == 2 && most_blank_lines > 0 && block.rows[0].len() > 2 {
            return Err(block.first.error(
                "this row and the next may be one board, or two boards of one row; remove the blank \
                 line between them, or one of them",
            ));
        }
        Ok(block)
    }

    /// A longer row than this is a whole square.
    fn longest_row(&self) -> Option<usize> {
        self.sides.as_ref().map(|sides| self.options.width.unwrap_or(*sides.end()))
    }

    /// Whether `block` is all of a board, or already too much, whatever the next line is.
    fn is_complete(&self, block: &Block) -> bool {
        let Some(longest) = self.longest_row() else { return block.rows.len() > MAX_SIDE };
        block::written_columns(&block.rows[0]).count() > longest
            || block.first.style == Style::Sheet
                && !block.has_zeros
                && block.rows[0].len() > longest + 1
            || block.rows.len() == MAX_LINES_OF_A_SQUARE
            || block.is_whole_square()
    }

    /// Lists the boards among the `grids` of a statement: those under a usual key, or else the nested
    /// ones, or else the long ones.
    fn pick_boards(&mut self, mut grids: Vec<Grid>) -> Result<()> {
        if grids.iter().any(|grid| grid.label.ends_with("position:x:")) {
            let fault = "each tile needs a `value` and a `position` of its own within `size`";
            let rows = placed_tiles(&grids).ok_or_else(|| grids[0].rows[0].error(fault))?;
            self.listed.push_back(rows);
            return Ok(());
        }
        self.above.is_step = grids.iter().any(|grid| grid.label == "moved:");
        let best = grids.iter().map(likeness_to_board).max();
        grids.retain(|grid| Some(likeness_to_board(grid)) == best);
        let one = &grids[0].rows[0];
        self.are_keyed = grids[0].label.ends_with(':');
        if self.are_keyed && best < Some([false, true, false]) {
            return Err(one.error("these brackets hold no board"));
        }
        if let Some(other) = grids.iter().find(|grid| grid.label != grids[0].label) {
            return Err(one.error(format!(
                "the board may be the list that starts with {one}, or the one that starts with {}; \
                 paste only one",
                other.rows[0]
            )));
        }
        for grid in grids {
            let length = grid.rows[0].cells().count();
            let is_square = grid.rows.len() == length && self.options.width.is_none();
            let are_flat = !is_square && self.longest_row().is_some_and(|longest| length > longest);
            self.listed.extend(grid.into_boards(are_flat)?);
        }
        Ok(())
    }

    /// The exponents of a row's tiles.
    fn cells(&self, row: &Row) -> Result<Vec<u8>> {
        let takes_digits = self.options.width.map_or(self.sides.is_some(), |width| width > 1);
        let digits = row.digits().filter(|_| takes_digits);
        let row = digits.as_ref().unwrap_or(row);
        if self.options.width.is_none()
            && let Some([b'0', b'0'..=b'9', ..]) = row.only_cell().map(str::as_bytes)
        {
            return Err(row.error(format!(
                "{row} may be one number or a row of digits; give `--width 1` for numbers, or the \
                 width of a row for digits"
            )));
        }
        let mut cells = Vec::with_capacity(row.cells().count());
        for cell in row.cells() {
            cells.push(if cell.is_empty() { UNWRITTEN } else { self.exponent(row, cell)? });
        }
        Ok(cells)
    }

    fn exponent(&self, row: &Row, cell: &str) -> Result<u8> {
        // `ai hint` must be able to merge the largest tile that it takes.
        let largest = if self.sides.is_some() { tile::MAX_INPUT } else { tile::MAX };
        let number = grid::number(cell);
        let exponent = match number {
            Some(number) if self.options.exponents => u8::try_from(number).ok(),
            Some(number) => u64::try_from(number).ok().and_then(tile::exponent),
            // Among tiles, an `x` is more likely a typing error than an empty cell.
            None => (grid::is_cell(cell) && !cell.eq_ignore_ascii_case("x")).then_some(0),
        };
        if let Some(exponent) = exponent.filter(|&exponent| exponent <= largest) {
            return Ok(exponent);
        }
        let advice = match number {
            _ if self.options.exponents => &format!("an exponent goes from 0 to {largest}"),
            Some(1..20) => {
                "if the board has 1, 2, 3 for 2, 4, 8, give `--exponents`, and remove any thousands \
                 separators or numbers of rows and columns"
            }
            Some(number) if number > 1 << largest => &format!("the limit is 2^{largest}"),
            _ if row.only_cell().is_some() => "if each digit is a cell, give `--width`",
            _ => "write each tile alone, as a plain number",
        };
        let (expected, found) = (tile::EXPECTED, quote(cell.as_bytes()));
        Err(row.error(format!("expected a tile ({expected}), found {found}; {advice}")))
    }

    /// Makes a board of `block`, if it has a shape that the options and the command allow.
    fn board(&mut self, block: Block, is_keyed: bool) -> Result<Board> {
        self.line = block.first.line;
        self.is_sheet_of_zeros = block.first.style == Style::Sheet && block.has_zeros;
        // The rows without padding, another reading of them and the board itself are each a copy.
        let copies = if block.rows.iter().any(|row| row.contains(&UNWRITTEN)) { 3 } else { 1 };
        if !has_room_for(copies * block.rows.iter().map(Vec::len).sum::<usize>()) {
            return Err(Error::out_of_memory("the board"));
        }
        let has_bars = block.first.text.contains('|');
        let rows = block.into_rows(self.options.width)?;
        let width = if let [row] = &rows[..] {
            self.width_of_flat(row.len(), is_keyed)?
        } else {
            rows[0].len()
        };
        let mut cells = rows.concat();
        let height = cells.len().checked_div(width).unwrap_or(0);
        // `----` beside rows of four may be a row of empty cells, unless the board is whole without it.
        if let Some(rule) = self.above.rule.as_ref().filter(|_| height != width && !has_bars)
            && rule
                .only_cell()
                .is_some_and(|signs| signs.len() == width && grid::is_cell(&signs[..1]))
        {
            return Err(rule.doubtful_row());
        }
        let expected = match (self.options.width, self.above.size, &self.sides) {
            (Some(given), ..) if given != width => format!("rows of `--width {given}`"),
            // Some people write the columns first.
            (_, Some(size), _) if size != (height, width) && size != (width, height) => {
                "the size that stands above the board".to_owned()
            }
            (.., Some(sides)) if height != width || !sides.contains(&width) => {
                format!("a square board of side {} to {}", sides.start(), sides.end())
            }
            _ if height == 0 || width.max(height) > MAX_SIDE => {
                format!("sides from 1 to the limit of {MAX_SIDE}")
            }
            _ => {
                for cell in cells.iter_mut().filter(|cell| **cell == UNWRITTEN) {
                    *cell = 0;
                }
                return Ok(Board::from_exponents(width, cells));
            }
        };
        Err(self.fault(format!("expected {expected}, found {}", block::shape(height, width))))
    }

    /// The width of a board whose `count` tiles are all in one row. Four tiles on a line are a first
    /// row, but no other row can follow a board that `is_keyed` in an object.
    fn width_of_flat(&self, count: usize, is_keyed: bool) -> Result<usize> {
        let side = count.isqrt();
        match self.options.width.or(self.above.size.map(|(_, columns)| columns)) {
            Some(given) if count.is_multiple_of(given) => Ok(given),
            None if side * side == count && self.sides.is_some() && (side > 2 || is_keyed) => Ok(side),
            None if side * side == count && side > 2 => Err(self.fault(format!(
                "the {count} tiles may be one row, or {side} rows of {side}; give `--width {count}` \
                 or `--width {side}`"
            ))),
            _ => Ok(count),
        }
    }

    fn fault(&self, message: String) -> Error {
        Error::invalid(message).on_line(self.line)
    }
}

/// Whether two rows may be of one board. Spaces, commas and tabs may be mixed.
fn are_alike(one: Style, other: Style) -> bool {
    one == other
        || matches!((one, other), (Style::Spaced | Style::Sheet, Style::Spaced | Style::Sheet))
}

/// Ranks the grids of an object. An earlier property counts for more than all later ones.
fn likeness_to_board(grid: &Grid) -> [bool; 3] {
    let has_key = BOARD_KEYS.iter().any(|key| grid.label.ends_with(key));
    [!grid.is_short(), has_key, grid.rows.len() > 1]
}

/// The rows of the original game's saved state, whose tiles each have an `x`, a `y` and a `value`.
fn placed_tiles(grids: &[Grid]) -> Option<Vec<Row>> {
    let side = usize::from(values(grids, "size:").first()?.parse::<u8>().ok()?);
    let [xs, ys, tiles] =
        ["*position:x:", "*position:y:", "cells:*value:"].map(|key| values(grids, key));
    let mut cells = vec![vec!["0"; side]; side];
    for (index, tile) in tiles.iter().enumerate() {
        let (x, y): (usize, usize) = (xs.get(index)?.parse().ok()?, ys.get(index)?.parse().ok()?);
        *cells.get_mut(y)?.get_mut(x).filter(|cell| **cell == "0")? = tile;
    }
    let line = grids[0].rows[0].line;
    let rows = cells.iter().map(|row| Row::split(line, &row.join(" ")));
    (!tiles.is_empty() && xs.len() == tiles.len()).then(|| rows.collect())
}

/// The plain values of the keys that end with `key`.
fn values<'a>(grids: &'a [Grid], key: &str) -> Vec<&'a str> {
    let named = grids.iter().filter(|grid| grid.label.ends_with(key));
    named.filter_map(|grid| grid.rows[0].only_cell()).collect()
}
