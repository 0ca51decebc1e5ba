//! Reads a case: `W H N`, then N pieces `type rotation x`. A line may hold many of these triples,
//! but may not end inside one.

use std::io::Read;

use super::field::Field;
use super::piece::{KINDS, Piece, ROTATIONS};
use crate::text::{Input, Line, Result, counted};

/// A case's first line.
#[derive(Clone, Copy)]
pub struct Header {
    pub width: usize,
    pub height: usize,
    pub pieces: u64,
}

impl Header {
    pub fn read(input: &mut Input<impl Read>) -> Result<Self> {
        let (line, rest) = first_triple(input.first_of_case()?);
        let header = Self::parse(line)?;
        input.put_back_rest(rest);
        Ok(header)
    }

    fn parse(line: Line<'_>) -> Result<Self> {
        let [width, height, pieces] = line.fields("a width, a height and a number of pieces")?;
        Ok(Self {
            width: line.number_in(width, "a width W", 1..=Field::MAX_SIDE as u64)? as usize,
            height: line.number_in(height, "a height H", 1..=Field::MAX_SIDE as u64)? as usize,
            pieces: line.number_in(pieces, "a number of pieces N", 0..=u64::MAX)?,
        })
    }
}

/// Whether `line` is a header, alone or followed by whole triples.
pub fn opens_case(line: Line<'_>) -> bool {
    Header::parse(first_triple(line).0).is_ok() && line.tokens().count().is_multiple_of(3)
}

/// Reads the piece that follows `done` others.
#[inline(always)]
pub fn read_piece(input: &mut Input<impl Read>, header: Header, done: u64) -> Result<Piece> {
    let (text, at) = input.buffered();
    match tidy_piece(&text[at..], header.width) {
        Some((piece, length)) => {
            input.skip_to(at + length, 1);
            Ok(piece)
        }
        None => {
            // This is for speed. If the result were returned as it is, the compiler would pass the
            // piece through memory and not in registers, in the tidy branch too.
            let Piece { kind, rotation, x } = read_untidy_piece(input, header, done)?;
            Ok(Piece { kind, rotation, x })
        }
    }
}

#[inline(never)]
fn read_untidy_piece(input: &mut Input<impl Read>, header: Header, done: u64) -> Result<Piece> {
    let (line, rest) = first_triple(input.next_of(done, header.pieces, "piece")?);
    let piece = parse_piece(line, header.width)?;
    input.put_back_rest(rest);
    Ok(piece)
}

/// The first three tokens, and the length of the rest of the line. If only one or two more tokens
/// follow, this gives the whole line, which the caller then refuses.
fn first_triple(line: Line<'_>) -> (Line<'_>, usize) {
    let (first, rest) = line.split(3);
    if rest.tokens().nth(2).is_some() { (first, rest.text.len()) } else { (line, 0) }
}

/// Reads a piece in any form, or says what is wrong with it.
fn parse_piece(line: Line<'_>, width: usize) -> Result<Piece> {
    let [kind, rotation, column] = line.fields("a piece: its type, rotation and column")?;
    let mut piece = Piece {
        kind: line.number_in(kind, "a type", 1..=KINDS as u64)? as usize,
        rotation: line.number_in(rotation, "a rotation", 0..=ROTATIONS as u64 - 1)? as usize,
        x: 0,
    };
    let Some(last) = width.checked_sub(piece.shape().width) else {
        let (piece, field) = (piece.shape().width, counted(width, "column"));
        return Err(
            line.error(format!("the piece is {piece} wide, but the field has only {field}"))
        );
    };
    let name = "a column that keeps this piece inside the field,";
    piece.x = line.number_in(column, name, 0..=last as u64)? as usize;
    Ok(piece)
}

/// A valid piece with single spaces, and its line's length. Nearly all of a file is such lines, and
/// this reads them several times as fast as the tokenizer does.
#[inline(always)]
fn tidy_piece(text: &[u8], width: usize) -> Option<(Piece, usize)> {
    let line: &[u8; 10] = text.first_chunk()?;
    let [kind @ b'1'..=b'7', b' ', rotation @ b'0'..=b'3', b' ', ..] = line else { return None };
    let (x, digits) = short_number(*line[4..].first_chunk()?)?;
    let length = match line[4 + digits..] {
        [b'\n', ..] => 5 + digits,
        [b'\r', b'\n', ..] => 6 + digits,
        _ => return None,
    };
    let piece = Piece { kind: (kind - b'0').into(), rotation: (rotation - b'0').into(), x };
    if x + piece.shape().width <= width { Some((piece, length)) } else { None }
}

/// The number at the start of `text`, and how many digits it has.
///
/// All four bytes are converted at once, because a CPU could not predict a branch on the length.
#[inline(always)]
fn short_number(text: [u8; 4]) -> Option<(usize, usize)> {
    // A digit becomes its value, and the sum sets the top bit of every byte that is above nine.
    let values = u32::from_le_bytes(text) ^ 0x3030_3030;
    let above_nine = (((values & 0x7f7f_7f7f) + 0x7676_7676) | values) & 0x8080_8080;
    let length = above_nine.trailing_zeros() / 8;
    // The shift pads the number to four digits, which are then joined in pairs.
    let digits = values.checked_shl(32 - 8 * length)?;
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff;
    Some((((pairs & 0xff) * 100 + (pairs >> 16)) as usize, length as usize))
}

#[cfg(test)]
mod tests {
    use super::short_number;

    #[test]
    fn short_numbers_are_read_up_to_their_end() {
        for (number, after) in (0..10_000).zip(b"\n\r /:\0\xb5".iter().cycle()) {
            let digits = number.to_string();
            let text = [digits.as_bytes(), &[*after], b"99"].concat();
            assert_eq!(short_number(*text.first_chunk().unwrap()), Some((number, digits.len())));
        }
        assert_eq!(short_number(*b" 123"), None);
    }
}
