//! Reads what stands in brackets, whichever language wrote it.
//!
//! The innermost brackets each hold a row, and the rows that stand side by side are a grid. A key's
//! value is a grid of its own. Each grid is labelled with the text and the keys that lead to it, and a
//! game picks its boards by these labels:
//!
//! ```text
//! Text                                  Label          Rows
//! int b[2][2] = {{2, 0}, {0, 4}};       int b[][] =    2 0/0 4
//! array([2 0; 0 Some(4)], dtype=int)    array          2 0/0 4
//! {"game": {"tiles": [2, 0, 0, 4]}}     game:tiles:    2 0 0 4
//! ```
//!
//! Any other code may change a list, as `.T` and `matrix(c(2, 0, 0, 4), nrow=2)` do. So a grid in
//! such code is refused.

use std::mem;

use super::row::SEPARATORS;
use super::{Grid, Item, MAX_PROSE, Row, Style, is_cell, is_listed};
use crate::system::memory::has_room_for;
use crate::text::{Error, Result, quote};

const MAX_DEPTH: usize = 32;

/// With these limits an endless list is refused before it fills the memory. The first is the number
/// of cells on the largest board.
const MAX_CELLS: usize = 1 << 28;
const MAX_ROWS: usize = 1 << 22;

/// These functions make a list of their arguments. Digits in a name do not count.
const LIST_MAKERS: &str = "array arrayof intarrayof longarrayof list listof mutablelistof aslist \
    of vector seq";

/// These functions keep a list as it is.
const LIST_WRAPPERS: &str = "asarray intarray uintarray tuple deque tensor matrix board grid game \
    puzzle from_rows some ok print";
/// These functions keep a cell as it is.
const CELL_WRAPPERS: &str = "some optional int uint float";

/// These named arguments and methods do not change a list's cells. In the text outside a list, `[]`
/// stands for any brackets that hold no board, so `.copy[]` is `.copy()`.
const IDLE_KEYS: &str = "dtype device requires_grad";
const IDLE_METHODS: &str = ".tolist[] .astype[] .copy[]";

/// In a label, this marks an object that is an item of a list, as in `[{"goal": [1, 2, 3, 0]}]`.
pub const EACH: &str = "*";

/// A pair of brackets that is still open.
#[derive(Default)]
struct Pair {
    label: String,
    /// The name before a round bracket.
    function: String,
    /// The key of the item that is being read, with a colon.
    key: String,
    /// Whether that key's value, or else any item so far, is a list.
    has_list: bool,
    /// How many of the [`CELL_WRAPPERS`] are open.
    wrappers: usize,
    /// The pair mixes lists with cells or keys, so it is code that is not understood.
    is_mixed: bool,
    /// How many grids there were when the pair opened.
    first_grid: usize,
}

#[derive(Default)]
pub(super) struct Parser {
    /// The innermost open pair, and those around it. The outermost stands for the whole statement, and
    /// its key is the text outside all brackets since the last board.
    pair: Pair,
    outer: Vec<Pair>,
    /// The row and the grid that are being read, and the grids before them.
    row: Row,
    rows: Vec<Row>,
    grids: Vec<Grid>,
    /// Whether an item has come since the last comma.
    has_item: bool,
    is_nested: bool,
    cell_count: usize,
    row_count: usize,
}

impl Parser {
    pub fn is_open(&self) -> bool {
        !self.outer.is_empty()
    }

    /// Reads one line, token by token. A list may go on over many lines.
    pub fn add_line(&mut self, line: u64, mut text: &str) -> Result<()> {
        self.row.line = line;
        // The words since the last punctuation, which shows whether they are cells, a key or a name.
        let mut words = Vec::new();
        while !text.is_empty() && !is_comment(text) {
            let token;
            (token, text) = text.split_at(token_length(text, self.is_open()));
            match token {
                "[" | "(" | "{" => self.open(token, &mut words)?,
                _ if token.starts_with("/*") => {}
                _ if !self.is_open() => self.add_prose(token),
                ":" | "=" => {
                    let key = words.pop().unwrap_or_default().to_lowercase();
                    self.add_cells(&mut words)?;
                    let is_among_lists = self.pair.has_list || !self.rows.is_empty();
                    self.pair.is_mixed |= is_among_lists && !is_listed(&key, IDLE_KEYS);
                    self.end_grid()?;
                    (self.pair.key, self.pair.has_list) = (key + ":", false);
                }
                "]" | ")" | "}" | "," | ";" => {
                    self.add_cells(&mut words)?;
                    self.end_item(token)?;
                }
                "|" => return Err(self.row.error("a table may not stand in brackets")),
                " " | "\t" | "[]" => {}
                _ => words.push(token.trim_matches(['"', '\'']).trim()),
            }
        }
        self.add_cells(&mut words)?;
        // In MATLAB a line ends a row, as a semicolon does.
        if self.outer.len() == 1 && self.has_item { self.end_row() } else { Ok(()) }
    }

    /// Keeps `text` from outside all brackets, which becomes the label of the next grid.
    fn add_prose(&mut self, text: &str) {
        if self.pair.key.len() < MAX_PROSE {
            self.pair.key += &text.to_lowercase();
        }
    }

    /// Moves the `words` into the row as cells. An empty string is an empty cell, and a number
    /// loses its type, as in `2_u32` or `4L`.
    fn add_cells(&mut self, words: &mut Vec<&str>) -> Result<()> {
        // A key's string may hold a whole board, as `"1 2 3 0"` does.
        let separator = if self.pair.key.is_empty() { '\n' } else { ' ' };
        for word in words.drain(..).flat_map(|word| word.split(separator)) {
            let (digits, suffix) =
                word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
            let is_typed = !digits.is_empty()
                && suffix.trim_start_matches('_').starts_with(['u', 'U', 'i', 'L', 'n', 'f']);
            self.row
                .cells
                .try_reserve(word.len() + 2)
                .map_err(|_| Error::out_of_memory("the list"))?;
            let cell = if is_typed { digits } else { word };
            self.row.push(if cell.is_empty() { "0" } else { cell });
            // A cell may be the next item after a whole grid, as a score is, but not after a row.
            self.pair.is_mixed |= self.pair.has_list && (self.has_item || !self.rows.is_empty());
            self.has_item = true;
            self.cell_count += 1;
        }
        if self.cell_count > MAX_CELLS || self.row_count > MAX_ROWS || self.outer.len() > MAX_DEPTH
        {
            return Err(self.row.error(format!(
                "the brackets are past the limit of {MAX_DEPTH} deep, {MAX_ROWS} rows or {MAX_CELLS} cells"
            )));
        }
        Ok(())
    }

    /// Begins a pair at its opening `bracket`.
    fn open(&mut self, bracket: &str, words: &mut Vec<&str>) -> Result<()> {
        // Words before a bracket are a type or a function, as in `new int[]{` or `np.array(`.
        let mut name = if self.is_open() { String::new() } else { self.pair.key.clone() };
        if !words.iter().any(|word| is_cell(word)) {
            name += &mem::take(words).join(" ").to_lowercase();
        }
        self.add_cells(words)?;
        let last_word = name.rsplit([' ', '.', ':', '=', '\'']).next().filter(|_| bracket == "(");
        let function = last_word.unwrap_or_default().replace(char::is_numeric, "");
        if self.is_open() && is_listed(&function, CELL_WRAPPERS) {
            self.pair.wrappers += 1;
            return Ok(());
        }
        self.pair.is_mixed |= !self.row.cells.is_empty();
        self.is_nested |= self.is_open();
        let is_item = self.is_open() && self.pair.key.is_empty() && bracket == "{";
        let label = self.label() + if is_item { EACH } else { "" };
        let inner = Pair { label, function, first_grid: self.grids.len(), ..Pair::default() };
        self.outer.push(mem::replace(&mut self.pair, inner));
        self.row.style = Style::List(char::from(bracket.as_bytes()[0]));
        self.has_item = false;
        Ok(())
    }

    /// Ends an item at a `mark`: a comma, a semicolon or a closing bracket.
    ///
    /// A missing item, as in `[2,,4]`, and a doubtful `;` become cells that no game accepts. So they
    /// are errors only in a list that is picked as a board.
    fn end_item(&mut self, mark: &str) -> Result<()> {
        if self.pair.wrappers > 0 {
            self.pair.wrappers -= 1;
            return Ok(());
        }
        if !self.pair.key.is_empty() {
            self.end_grid()?;
            self.pair.key.clear();
            self.pair.has_list = false;
        }
        match mark {
            "," if !self.has_item => self.row.push(",,"),
            "," => {}
            // `[2; 4]` is a row in OCaml, a column in MATLAB and four cells in Rust.
            ";" if self.row.only_cell().is_some() => self.row.push(";"),
            ";" => self.end_row()?,
            _ => return self.close(),
        }
        self.has_item = false;
        Ok(())
    }

    /// Ends the innermost pair. Its cells become a row, or its rows a grid.
    fn close(&mut self) -> Result<()> {
        let Pair { ref function, has_list, is_mixed, first_grid, .. } = self.pair;
        // A call with only named arguments is an object, such as `Game(board=[2, 0], score=4)`.
        let has_arguments = has_list || !self.row.cells.is_empty();
        let is_known =
            is_listed(function, LIST_MAKERS) || has_list && is_listed(function, LIST_WRAPPERS);
        // Rows stand beside whole grids here, as in `[[[2, 0], [0, 4]], [2, 0]]`.
        let has_two_depths = !self.rows.is_empty() && has_list && self.grids.len() > first_grid;
        let is_unknown_code =
            is_mixed || has_two_depths || has_arguments && !function.is_empty() && !is_known;
        // An empty list among rows becomes a cell that no game accepts, or its row would be lost.
        let is_among_rows = matches!(&self.outer[..], [_, .., around] if around.key.is_empty());
        if is_among_rows && !has_arguments && self.grids.len() == first_grid {
            self.row.push("[]");
        }
        self.end_row()?;
        if has_list || is_unknown_code || self.outer.len() == 1 {
            self.end_grid()?;
        }
        self.pair = self.outer.pop().expect("a pair is open");
        (self.pair.has_list, self.has_item) = (true, true);
        let is_outermost = !self.is_open();
        let grids = &mut self.grids[first_grid..];
        for grid in &mut *grids {
            grid.is_in_unknown_code |= is_unknown_code;
        }
        fold_to_stated_size(grids)?;
        let before = self.pair.key.trim();
        // Brackets after a grid and an operator, as in `[2, 0, 0, 4] * [1, 1, 1, 1]`, are no board.
        let is_operand =
            first_grid > 0 && (before == "-" || before.starts_with(['.', '+', '*', '@']));
        if is_outermost && (is_operand || grids.iter().all(Grid::is_short)) {
            // These brackets may be part of the text, as in `int b[4] =` or `.dot([1, 2, 3])`.
            self.add_prose("[]");
        } else if is_outermost {
            self.pair.key.clear();
        }
        Ok(())
    }

    fn label(&self) -> String {
        format!("{}{}", self.pair.label, self.pair.key.trim_matches(SEPARATORS))
    }

    fn end_row(&mut self) -> Result<()> {
        if self.row.cells.is_empty() {
            return Ok(());
        }
        self.row_count += 1;
        let cells = mem::take(&mut self.row.cells);
        push(&mut self.rows, Row { cells, ..self.row.clone() })
    }

    fn end_grid(&mut self) -> Result<()> {
        self.end_row()?;
        if self.rows.is_empty() {
            return Ok(());
        }
        let grid = Grid {
            label: self.label(),
            rows: mem::take(&mut self.rows),
            is_in_unknown_code: false,
        };
        push(&mut self.grids, grid)
    }

    /// The rows or the grids that were read. There are none if the brackets are only prose.
    pub fn finish(mut self) -> Result<Vec<Item>> {
        let mut last_text = self.pair.key.trim_matches(SEPARATORS);
        // NumPy's `.reshape(2, 3)` gives a flat list its size.
        if let [flat, size] = &mut self.grids[..]
            && (last_text, flat.rows.len(), size.rows[0].cells().count()) == (".reshape[]", 1, 2)
        {
            (last_text, size.label) = ("", "shape:".to_owned());
            fold_to_stated_size(&mut self.grids)?;
        }
        if self.grids.iter().all(Grid::is_short) {
            // With no words around them, even the smallest lists are data.
            if !is_bare(last_text)
                || self.grids.iter().all(|grid| grid.numbers() < grid.rows[0].cells().count())
            {
                return Ok(Vec::new());
            }
        } else if !is_idle(last_text) {
            let text = quote(last_text.as_bytes());
            return Err(self
                .row
                .error(format!("cannot tell what {text} does to the list before it")));
        }
        // `[2, 0], [0, 4],` is two rows, and more may follow on the next line.
        let are_rows = self.grids.iter().all(|grid| grid.rows.len() == 1 && is_bare(&grid.label));
        if self.is_nested || !are_rows {
            return Ok(vec![Item::Grids(self.grids)]);
        }
        Ok(self.grids.into_iter().flat_map(|grid| grid.rows).map(Item::Line).collect())
    }
}

/// `Vec::push`, with an error if memory runs out. Each item owns small allocations, whose failure
/// would abort the process. So before a long list doubles, this checks that the new items will fit.
fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    let will_double = items.len() == items.capacity() && items.len() > 1000;
    if will_double && !has_room_for(6 * size_of_val(&items[..])) {
        return Err(Error::out_of_memory("the list"));
    }
    items.push(item);
    Ok(())
}

/// Folds the flat grids that stand beside `"size": [2, 3]`, `"rows": 2` or `"width": 3`.
fn fold_to_stated_size(grids: &mut [Grid]) -> Result<()> {
    let (mut height, mut width) = (None, None);
    for Grid { label, rows, .. } in grids.iter().filter(|grid| grid.is_short()) {
        // A side of -1 is whatever the other leaves.
        let sides: Vec<Option<usize>> =
            rows[0].cells().map(|cell| cell.parse().ok().filter(|&side| side > 0)).collect();
        // A label ends in its key and a colon, as `game:size:` does.
        match (label.rsplit([':', '*']).nth(1), &sides[..]) {
            (Some("size" | "shape" | "dims" | "dimensions"), &[rows, columns]) => {
                (height, width) = (rows, columns);
            }
            (Some("rows" | "height"), &[rows]) => height = rows,
            (Some("cols" | "columns" | "width"), &[columns]) => width = columns,
            _ => {}
        }
    }
    for grid in grids {
        if let [row] = &grid.rows[..]
            && let Some(width) = width.or(height.map(|height| row.cells().count().div_ceil(height)))
            && !row.is_short()
        {
            grid.rows = folded(row, width)?;
            grid.is_in_unknown_code |= height.is_some_and(|height| height != grid.rows.len());
        }
    }
    Ok(())
}

/// Cuts `flat` into rows of `width` cells.
fn folded(flat: &Row, width: usize) -> Result<Vec<Row>> {
    if !has_room_for(3 * flat.cells.len()) {
        return Err(Error::out_of_memory("the list"));
    }
    let mut rows = Vec::new();
    for (index, cell) in flat.cells().enumerate() {
        if index % width == 0 {
            push(&mut rows, Row { line: flat.line, ..Row::default() })?;
        }
        rows[index / width].push(cell);
    }
    Ok(rows)
}

/// Whether `text` only stands between rows, or bullets or numbers one, as `-` and `Row 0:` do.
fn is_bare(text: &str) -> bool {
    let rest = text.trim_start_matches("row").trim_start().trim_start_matches(char::is_numeric);
    rest.trim_matches(['[', ']', ',', ' ', '-', ':']).is_empty()
}

/// Whether the `text` after a list leaves it as it is, as a closing quote or `score = 4` does.
fn is_idle(text: &str) -> bool {
    text.trim_matches(['`', '"', '.', '>']).is_empty()
        || text.starts_with(char::is_alphabetic) && text.contains([':', '='])
        || is_listed(text, IDLE_METHODS)
}

/// Whether `text` starts with a comment. `#,` is a cell instead. A comment that would hide a
/// closing bracket is taken for prose, as in `(https://example.org)`.
fn is_comment(text: &str) -> bool {
    (text.starts_with('#') && !text.starts_with("#,") || text.starts_with("//"))
        && (text.len() > MAX_PROSE
            || text.matches([')', ']']).count() <= text.matches(['(', '[']).count())
}

/// The length of the token at the start of `text`: a mark, a word, a string or a comment.
fn token_length(text: &str, is_in_brackets: bool) -> usize {
    const MARKS: &[u8] = b"[](){},;:= \t";
    match text.as_bytes() {
        [b'/', b'*', ..] => text.find("*/").map_or(text.len(), |end| end + 2),
        // The `[]` of a type, as in `new int[]{2, 0}`, and the `::` of a path.
        [b'[', b']', next, ..] if !b",]})".contains(next) => 2,
        [b':', b':', ..] => 2,
        [quote @ (b'"' | b'\''), rest @ ..] if is_in_brackets => {
            let mut at = 0;
            while at < rest.len() && rest[at] != *quote {
                at += if rest[at] == b'\\' { 2 } else { 1 };
            }
            if at < rest.len() { at + 2 } else { 1 }
        }
        [first, ..] if MARKS.contains(first) => 1,
        bytes => bytes.iter().take_while(|byte| !MARKS.contains(byte)).count(),
    }
}
