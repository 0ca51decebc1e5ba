//! Reads one entry of a game's log.

use serde_json::Value;

use super::entries::Object;
use crate::problems::picture;
use crate::super2048::{Board, Direction, tile};
use crate::text::{counted, quote};

/// The keys that say whether the game has ended.
const OVER_KEYS: [&str; 4] = ["over", "gameover", "isover", "isgameover"];

pub struct Entry {
    /// `None` starts a game.
    pub direction: Option<Direction>,
    pub board: Grid,
    pub score: Option<u128>,
    pub is_over: Option<bool>,
    /// The keys that the judge does not know.
    pub other_keys: Vec<String>,
}

/// A board as it was logged. Its numbers need not be tiles.
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub cells: Vec<u64>,
}

impl Grid {
    pub fn of(board: &Board) -> Self {
        Self { width: board.width(), cells: board.rows().flatten().collect() }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u64]> {
        self.cells.chunks(self.width)
    }

    pub fn size(&self) -> String {
        format!("{} by {}", counted(self.rows().count(), "row"), counted(self.width, "column"))
    }

    /// Whether every cell is small, and some cell is odd and so no tile.
    pub fn looks_like_exponents(&self) -> bool {
        self.cells.iter().all(|&cell| cell <= 17) && self.cells.iter().any(|cell| cell % 2 == 1)
    }

    /// The rows for people, with brackets where they differ from those of `other`.
    pub fn lines(&self, other: &Self) -> Vec<String> {
        let largest = self.cells.iter().chain(&other.cells).max().unwrap_or(&0);
        picture::marked_rows(&self.cells, &other.cells, self.width, largest.to_string().len())
    }
}

/// An error says what is wrong with the entry.
pub fn parse(mut object: Object, exponents: bool) -> Result<Entry, String> {
    let direction = take(&mut object, &["move"], "left, right, up or down", direction)?;
    let score = take(&mut object, &["score"], "a whole number", whole_number)?;
    let is_over = take(&mut object, &OVER_KEYS, "true or false", Value::as_bool)?;
    let cells = if exponents { "exponents from 0 to 63" } else { "whole numbers" };
    let expected = format!("rows of {cells}, all of one length, or a flat square");
    let board = take(&mut object, &["board"], &expected, |board| parse_grid(board, exponents))?;
    Ok(Entry {
        direction,
        board: board.ok_or_else(|| format!("expected `board` to be {expected}, found none"))?,
        score: score.map(u128::from),
        is_over,
        other_keys: object.into_iter().map(|(key, _)| key).collect(),
    })
}

/// Takes from `object` the value of the first of `names` that it has, and reads that with `read`.
/// Letter case and underscores in a key do not count, and a `null` is no value.
fn take<T>(
    object: &mut Object,
    names: &[&str],
    expected: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>, String> {
    let Some(key) = names.iter().find_map(|name| key_for(object, name)) else { return Ok(None) };
    let value = object.remove(&key).unwrap_or_default();
    let result = read(&value);
    if result.is_none() && !value.is_null() {
        let found = quote(value.to_string().as_bytes());
        return Err(format!("expected `{key}` to be {expected}, found {found}"));
    }
    Ok(result)
}

fn key_for(object: &Object, name: &str) -> Option<String> {
    if object.contains_key(name) {
        return Some(name.to_owned());
    }
    object.keys().find(|key| key.replace('_', "").eq_ignore_ascii_case(name)).cloned()
}

/// A browser names the arrow keys `ArrowLeft` and so on.
fn direction(value: &Value) -> Option<Direction> {
    let word = value.as_str()?.to_lowercase();
    word.strip_prefix("arrow").unwrap_or(&word).parse().ok()
}

/// Reads a list of rows, or a flat list of a square's cells.
fn parse_grid(board: &Value, exponents: bool) -> Option<Grid> {
    let items = board.as_array()?;
    let mut rows = Vec::new();
    if items.first()?.is_array() {
        for row in items {
            rows.push(row.as_array()?.as_slice());
        }
    } else if items.len() == items.len().isqrt().pow(2) {
        rows.extend(items.chunks(items.len().isqrt()));
    }
    let width = rows.first()?.len();
    if width == 0 || rows.iter().any(|row| row.len() != width) {
        return None;
    }
    let mut cells = Vec::new();
    for cell in rows.into_iter().flatten() {
        let number = if cell.is_null() { 0 } else { whole_number(cell)? };
        if exponents && number > tile::MAX.into() {
            return None;
        }
        cells.push(if exponents { tile::value(number as u8) } else { number });
    }
    Some(Grid { width, cells })
}

/// A float such as `2.0` counts too, since NumPy boards often hold floats.
fn whole_number(value: &Value) -> Option<u64> {
    if let Some(number) = value.as_u64() {
        return Some(number);
    }
    let float = value.as_f64()?;
    (float >= 0.0 && float as u64 as f64 == float).then_some(float as u64)
}
