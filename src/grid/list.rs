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
//! Code may change a list, as `.T`, `2 * [2, 0]` and `[Tile(2), 0]` do. So a grid is refused unless
//! all the code before, in and after its brackets is known to keep it as it is.

use std::mem;
use std::sync::Arc;

use super::row::SEPARATORS;
use super::{Grid, Item, MAX_PROSE, Row, Style, is_cell, is_listed};
use crate::system::memory::has_room_for;
use crate::text::{Error, Result, quote};

const MAX_DEPTH: usize = 32;

/// With these limits an endless list is refused before it fills the memory. The first is the number
/// of cells on the largest board.
const MAX_CELLS: usize = 1 << 28;
const MAX_ROWS: usize = 1 << 22;

/// These names make a list of their arguments. Digits in a name do not count.
const LIST_MAKERS: &str = "array arrayof intarrayof longarrayof list listof mutablelistof aslist \
    of vec vector seq";

/// These names keep a list as it is.
const LIST_WRAPPERS: &str = "asarray intarray uintarray arraylist tuple deque dict tensor matrix \
    board grid game puzzle board.new board.from vec.from from_rows ok print console.log \
    return row start goal state my the is to";
/// These functions keep a cell as it is.
const CELL_WRAPPERS: &str = "some optional int uint float";

/// These named arguments and endings do not change a list's cells. In the text outside a list, `[]`
/// stands for any brackets that hold no board, so `.copy[]` is `.copy()`.
const IDLE_KEYS: &str = "dtype device requires_grad";
const IDLE_ENDINGS: [&str; 4] = [".tolist[]", ".astype[]", ".copy[]", "as const"];

/// In a label, this marks an object that is an item of a list, as in `[{"goal": [1, 2, 3, 0]}]`.
pub const EACH: &str = "*";

/// What a pair of brackets holds. Code that is safe around one kind is safe around those before it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Content {
    Nothing,
    /// Every item has a key, as in `Game(board=[2, 0], score=4)`.
    #[default]
    Keys,
    Lists,
    Cells,
}

/// A pair of brackets that is still open.
#[derive(Default)]
struct Pair {
    label: String,
    /// The pair's start as it was written, with the code before its bracket.
    start: String,
    is_round: bool,
    content: Content,
    /// The most that the code before the bracket is known to keep as it is.
    safe_content: Content,
    /// The key of the item that is being read, with a colon.
    key: String,
    /// Whether that key's value, or else any item so far, is a list.
    has_list: bool,
    /// How many of the [`CELL_WRAPPERS`] are open.
    wrappers: usize,
    /// The first code in the pair that is not understood, as it was written.
    unknown_code: Option<Arc<str>>,
    /// How many grids there were when the pair opened.
    first_grid: usize,
}

#[derive(Default)]
pub(super) struct Parser {
    /// The innermost open pair, and those around it. The outermost stands for the whole statement, and
    /// its key is the text outside all brackets since the last board.
    pair: Pair,
    outer: Vec<Pair>,
    /// All the text since the last board, as it was written.
    written: String,
    has_board: bool,
    /// The sides that a declaration gives the outermost list, from the innermost to the outermost.
    sides: Vec<Option<usize>>,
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
    fn is_open(&self) -> bool {
        !self.outer.is_empty()
    }

    /// Whether a bracket is open, or a declaration such as `int b[2][3] =` still lacks its list.
    pub fn needs_more(&self) -> bool {
        self.is_open()
            || self.written.trim_end().ends_with('=') && declared_sides(&self.written).len() > 1
    }

    /// Reads one line, token by token. A list may go on over many lines.
    pub fn add_line(&mut self, line: u64, mut text: &str) -> Result<()> {
        self.row.line = line;
        // The words since the last punctuation, which shows whether they are cells, a key or a name.
        let mut words = Vec::new();
        // The rest of the line from those words on, and the punctuation before them.
        let (mut code, mut last_mark) = (text, "");
        while !text.is_empty() && !is_comment(text) {
            let before = &code[..code.len() - text.len()];
            let token;
            (token, text) = text.split_at(token_length(text, self.is_open()));
            if token.starts_with("/*") {
                code = if words.is_empty() { text } else { code };
                continue;
            }
            if token == "{" && !self.is_open() {
                self.sides = declared_sides(&self.written);
            }
            if self.written.len() < MAX_PROSE {
                self.written += clipped(token, MAX_PROSE);
            }
            match token {
                "[" | "(" | "{" => self.open(token, before, code, &mut words)?,
                _ if !self.is_open() => self.add_prose(token),
                ":" | "=" => {
                    let key = clipped(words.pop().unwrap_or_default(), MAX_PROSE).to_lowercase();
                    self.add_cells(&mut words, code)?;
                    let is_in_list = self.pair.has_list || self.has_loose_rows();
                    self.refuse_if(is_in_list && !is_listed(&key, IDLE_KEYS), code);
                    self.end_grid()?;
                    (self.pair.key, self.pair.has_list) = (key + ":", false);
                }
                "]" | ")" | "}" | "," | ";" => {
                    // Between commas, the sign in `2 * 2` is no empty cell.
                    let is_sum = words.len() > 1 && (words.contains(&"*") || words.contains(&"-"));
                    self.refuse_if(is_sum && (token == "," || last_mark == ","), code);
                    self.add_cells(&mut words, code)?;
                    self.end_item(token)?;
                }
                "|" => return Err(self.row.error("a table may not stand in brackets")),
                " " | "\t" | "[]" => {}
                _ => words.push(token.trim_matches(['"', '\'']).trim()),
            }
            if matches!(token, "[" | "(" | "{" | "]" | ")" | "}" | "," | ";" | ":" | "=") {
                (code, last_mark) = (text, token);
            }
        }
        self.add_cells(&mut words, code)?;
        // In MATLAB a line ends a row, as a semicolon does.
        if self.outer.len() == 1 && self.has_item { self.end_row() } else { Ok(()) }
    }

    /// Refuses the grids of the open pair, if the text at the start of `code` `is_unknown`.
    fn refuse_if(&mut self, is_unknown: bool, code: &str) {
        if is_unknown && self.pair.unknown_code.is_none() {
            self.pair.unknown_code = Some(start_of(code).into());
        }
    }

    /// Whether the open pair has rows, or a board's worth of cells, that are in no grid yet.
    fn has_loose_rows(&self) -> bool {
        !self.rows.is_empty() || self.pair.key.is_empty() && !self.row.is_short()
    }

    /// Keeps `text` from outside all brackets, which becomes the label of the next grid.
    fn add_prose(&mut self, text: &str) {
        if self.pair.key.len() < MAX_PROSE {
            self.pair.key += &clipped(text, MAX_PROSE).to_lowercase();
        }
    }

    /// Moves the `words` into the row as cells. An empty string is an empty cell, and a number
    /// loses its type, as in `2_u32` or `4L`.
    fn add_cells(&mut self, words: &mut Vec<&str>, code: &str) -> Result<()> {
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
            self.refuse_if(self.pair.has_list && (self.has_item || !self.rows.is_empty()), code);
            if self.pair.key.is_empty() && self.pair.content == Content::Keys {
                self.pair.content = Content::Cells;
            }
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

    /// Begins a pair at its `bracket`. `code` is the rest of the line, from the text `before` it on.
    fn open(
        &mut self,
        bracket: &str,
        before: &str,
        code: &str,
        words: &mut Vec<&str>,
    ) -> Result<()> {
        // Words before a bracket are a type or a function, as in `new int[]{` or `np.array(`.
        if !words.iter().any(|word| is_cell(word)) {
            words.clear();
        }
        self.add_cells(words, code)?;
        let is_round = bracket == "(";
        let name = without_label(if self.is_open() { before } else { &self.pair.key });
        if self.is_open() && is_round && is_named(name.trim(), CELL_WRAPPERS) {
            self.pair.wrappers += 1;
            return Ok(());
        }
        let last_word = before.rsplit(['.', ':', ' ']).next().unwrap_or_default();
        let safe_content = match safe_content(&name, bracket) {
            // Only the start of so long a text was kept.
            _ if self.pair.key.len() >= MAX_PROSE && !is_bare(&self.pair.key) => Content::Nothing,
            Some(content) => content,
            None if is_round && last_word.starts_with(char::is_lowercase) => Content::Nothing,
            // Any type may name an object.
            None => Content::Keys,
        };
        self.refuse_if(!self.row.cells.is_empty(), code);
        self.is_nested |= self.is_open();
        let is_item = self.is_open() && self.pair.key.is_empty() && bracket == "{";
        let label = self.label() + if is_item { EACH } else { "" };
        let (start, first_grid) = (start_of(code), self.grids.len());
        let inner = Pair { label, start, is_round, safe_content, first_grid, ..Pair::default() };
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
        let Pair { content, safe_content, has_list, first_grid, .. } = self.pair;
        let start = mem::take(&mut self.pair.start);
        let has_grids = self.grids.len() > first_grid;
        self.refuse_if(content > safe_content || has_grids && self.has_loose_rows(), &start);
        let unknown_code = self.pair.unknown_code.take();
        // Anything may follow a whole grid in a tuple. Every other item is a part of its list.
        let is_part = matches!(&self.outer[..], [_, .., around]
            if around.key.is_empty() && !(around.is_round && first_grid > around.first_grid));
        // An empty list among rows becomes a cell that no game accepts, or its row would be lost.
        if is_part && content == Content::Keys && !has_grids {
            self.row.push("[]");
        }
        self.end_row()?;
        if has_list || unknown_code.is_some() || self.outer.len() == 1 {
            self.end_grid()?;
        }
        self.pair = self.outer.pop().expect("a pair is open");
        (self.pair.has_list, self.has_item) = (true, true);
        if self.pair.key.is_empty() {
            self.pair.content = Content::Lists;
        }
        if let Some(code) = unknown_code {
            self.refuse_if(is_part, &code);
            for grid in &mut self.grids[first_grid..] {
                grid.unknown_code.get_or_insert_with(|| code.clone());
            }
        }
        fold_to_stated_size(&mut self.grids[first_grid..], &start)?;
        if self.is_open() { Ok(()) } else { self.end_value(first_grid, content) }
    }

    /// Ends the outermost pair, which held the `content` and the grids from `first_grid` on.
    fn end_value(&mut self, first_grid: usize, content: Content) -> Result<()> {
        let (sides, grids) = (mem::take(&mut self.sides), &mut self.grids[first_grid..]);
        let before = self.pair.key.trim();
        // Brackets after a grid and an operator, as in `[2, 0, 0, 4] * [1, 1, 1, 1]`, are no board.
        let is_operand = self.has_board
            && (before == "-" || before.starts_with(['.', '+', '*', '@', '/', '[', '\'']));
        if is_operand || grids.iter().all(Grid::is_short) {
            // These brackets may be part of the text, as in `int b[4] =` or `.dot([1, 2, 3])`.
            self.add_prose("[]");
            return Ok(());
        }
        for grid in grids {
            let fits = match (&sides[..], content) {
                (&[length @ Some(_)], Content::Cells) => fit(grid, Some(1), length)?,
                ([None, _, ..], Content::Cells) => false,
                (&[width, height, ..], Content::Cells | Content::Lists) => {
                    fit(grid, height, width)?
                }
                _ => true,
            };
            if !fits {
                return Err(grid.rows[0].error(format!(
                    "cannot tell how the list fills the size in {}; write each row in full, in \
                     brackets of its own",
                    quote(self.written.trim().as_bytes())
                )));
            }
        }
        self.pair.key.clear();
        self.written.clear();
        self.has_board = true;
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
        let grid =
            Grid { label: self.label(), rows: mem::take(&mut self.rows), unknown_code: None };
        push(&mut self.grids, grid)
    }

    /// The rows or the grids that were read. There are none if the brackets are only prose.
    pub fn finish(mut self) -> Result<Vec<Item>> {
        let mut last_text = self.pair.key.trim_matches(SEPARATORS);
        // NumPy's `.reshape(2, 3)` gives a flat list its size.
        if let [flat, size] = &mut self.grids[..]
            && (last_text, flat.rows.len(), size.rows.len()) == (".reshape[]", 1, 1)
            && let [height, width] = sides_in(size)[..]
            && height.or(width).is_some()
            && fit(flat, height, width)?
        {
            last_text = "";
        }
        if self.grids.iter().all(Grid::is_short) {
            // With no words around them, even the smallest lists are data.
            if !is_bare(last_text)
                || self.grids.iter().all(|grid| grid.numbers() < grid.rows[0].cells().count())
            {
                return Ok(Vec::new());
            }
        } else if !is_idle(last_text) {
            return Err(unknown_code(&self.row, &self.written));
        }
        // `[2, 0], [0, 4],` is two rows, and more may follow on the next line.
        let are_rows = self.grids.iter().all(|grid| {
            grid.rows.len() == 1 && is_bare(&grid.label) && grid.unknown_code.is_none()
        });
        if self.is_nested || !are_rows {
            return Ok(vec![Item::Grids(self.grids)]);
        }
        Ok(self.grids.into_iter().flat_map(|grid| grid.rows).map(Item::Line).collect())
    }
}

pub(super) fn unknown_code(row: &Row, code: &str) -> Error {
    let code = quote(code.trim_matches(SEPARATORS).as_bytes());
    row.error(format!("cannot tell what the code at {code} does; paste only the board's rows"))
}

/// As much of `code` as an error shows.
fn start_of(code: &str) -> String {
    clipped(code.trim_start(), 48).to_owned()
}

fn clipped(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

/// The `code` before a bracket, without a label, a bullet or a prompt. It is in lower case, with
/// `.` for `::` and with `<>` for a type's arguments.
fn without_label(code: &str) -> String {
    let mut code = code.to_lowercase().replace("::", ".").replace("->", "=").replace("<-", "=");
    if let Some(end) =
        code.rfind('=').filter(|&end| !code[..end].ends_with(['+', '-', '*', '/', '<']))
    {
        code.drain(..=end);
    }
    if let (Some(start), Some(end)) = (code.find('<'), code.rfind('>'))
        && start < end
    {
        code.replace_range(start + 1..end, "");
    }
    let code = code.rsplit([':', ',', ';']).next().unwrap_or_default();
    code.trim_start_matches(|c| " \t-*•>→$`\"'&@".contains(c)).to_owned()
}

/// The most that the `code` before a `bracket` keeps as it is, if each of its words is known.
fn safe_content(code: &str, bracket: &str) -> Option<Content> {
    let is_call = bracket == "(" && !code.ends_with(' ');
    let is_array = code.contains("[]");
    let mut content = Content::Cells;
    // A type has come, so the next word is the name that is declared.
    let mut follows_type = false;
    for word in code.split_whitespace().filter(|&word| word != "new" || bracket == "[") {
        let name = word.replace(char::is_numeric, "").replace("[]", "").replace("<>", "");
        let name = name.trim_end_matches(['!', '.', ')']);
        let is_type = word.contains("<>") || is_listed(word, "board grid matrix");
        let is_declared = follows_type && bracket != "[" || bracket == "{" && (is_type || is_array);
        let is_maker = name.is_empty() || is_named(name, LIST_MAKERS);
        let is_wrapper = is_named(name, LIST_WRAPPERS) || is_named(name, CELL_WRAPPERS);
        if !(is_maker || is_wrapper || is_declared && is_path(name)) {
            return None;
        }
        // The numbers in `matrix(0, 4, 4)` and `vector<int>(4, 0)` are no cells.
        content = if is_call && (is_type || !is_maker) { Content::Lists } else { Content::Cells };
        follows_type = is_type;
    }
    Some(content)
}

fn is_path(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "._".contains(c))
}

/// Whether a `path` such as `np.int64` ends in one of the `names`.
fn is_named(path: &str, names: &str) -> bool {
    let path = path.trim_end_matches(char::is_numeric);
    let mut endings = path.match_indices('.').map(|(dot, _)| &path[dot + 1..]).chain([path]);
    is_path(path) && endings.any(|ending| is_listed(ending, names))
}

/// The sides, innermost first, in `int b[2][3] =`, `[2][3]int` or `array<array<int, 3>, 2> b`.
fn declared_sides(code: &str) -> Vec<Option<usize>> {
    let code = code.rsplit(';').next().unwrap_or_default().trim_end_matches([' ', '\t', '=']);
    if code.contains("array<") {
        let arguments = code.split('>').filter_map(|piece| piece.rsplit_once(','));
        return arguments.map(|(_, text)| side(text)).collect();
    }
    let mut rest = code.trim_end_matches(char::is_alphanumeric);
    let ends_in_type = rest.len() < code.len();
    let mut sides = Vec::new();
    while let Some((head, text)) = rest.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        sides.push(side(text));
        rest = head.trim_end();
    }
    // With no type, the numbers are indices, as in `b[1] =`.
    if ends_in_type || rest.split_whitespace().count() > 1 { sides } else { Vec::new() }
}

/// A side such as `-1` or `N` is not known.
fn side(text: &str) -> Option<usize> {
    text.trim().parse().ok().filter(|&side| side > 0)
}

fn sides_in(size: &Grid) -> Vec<Option<usize>> {
    size.rows[0].cells().take(3).map(side).collect()
}

/// Each item owns small allocations, whose failure would abort the process. So before a long list
/// doubles, this checks for the memory that all its items will take.
fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    let will_double = items.len() == items.capacity() && items.len() > 1000;
    if will_double && !has_room_for(8 * size_of_val(&items[..])) {
        return Err(Error::out_of_memory("the list"));
    }
    items.push(item);
    Ok(())
}

/// Folds the flat grids that stand beside `"size": [2, 3]`, `"rows": 2` or `"width": 3`.
fn fold_to_stated_size(grids: &mut [Grid], code: &str) -> Result<()> {
    let (mut height, mut width) = (None, None);
    for size in grids.iter().filter(|grid| grid.is_short()) {
        // A label ends in its key and a colon, as `game:size:` does.
        match (size.label.rsplit([':', '*']).nth(1), &sides_in(size)[..]) {
            (Some("size" | "shape" | "dims" | "dimensions"), &[rows, columns]) => {
                (height, width) = (rows, columns);
            }
            (Some("rows" | "height"), &[rows]) => height = rows,
            (Some("cols" | "columns" | "width"), &[columns]) => width = columns,
            _ => {}
        }
    }
    for grid in grids {
        if grid.rows.len() == 1 && !grid.is_short() && !fit(grid, height, width)? {
            grid.unknown_code = Some(code.into());
        }
    }
    Ok(())
}

/// Folds `grid` if it is flat, and returns whether it then has the sides that are known.
fn fit(grid: &mut Grid, height: Option<usize>, width: Option<usize>) -> Result<bool> {
    if let [row] = &grid.rows[..]
        && let Some(width) = width.or(height.map(|height| row.cells().count().div_ceil(height)))
    {
        grid.rows = folded(row, width)?;
    }
    Ok(height.is_none_or(|height| height == grid.rows.len())
        && width.is_none_or(|width| width == grid.rows[0].cells().count()))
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
        || IDLE_ENDINGS.contains(&text)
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
