//! A tile is stored in one byte, as its exponent: 0 is an empty cell, 1 is a 2, 11 is 2048.
//! A merge adds 1.

/// The largest exponent in a file: one more merge still fits a `u64`.
pub const MAX_INPUT: u8 = 62;
/// The largest exponent on a board.
pub const MAX: u8 = 63;

/// What a tile is, for messages.
pub const EXPECTED: &str = "0 or a power of two from 2";

pub const fn value(exponent: u8) -> u64 {
    1 << exponent & !1
}

/// `None` unless `value` is 0 or a power of two from 2.
pub fn exponent(value: u64) -> Option<u8> {
    match value {
        0 => Some(0),
        _ => (value != 1 && value.is_power_of_two()).then_some(value.trailing_zeros() as u8),
    }
}

/// A tile's digits, and how many they are.
pub const fn digits(exponent: u8) -> ([u8; 19], usize) {
    let mut rest = value(exponent);
    let length = if rest == 0 { 1 } else { rest.ilog10() as usize + 1 };
    let mut text = [0; 19];
    let mut index = length;
    while index > 0 {
        index -= 1;
        text[index] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    (text, length)
}
