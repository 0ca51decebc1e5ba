//! Reads and checks rows 64 bytes at a time, for tiles of up to four digits.
//!
//! Every byte asks "does a tile end here?". Its last two digits tell which tile that must be, and
//! tables then check the others. Two bit masks say where tiles and lines end, and in good rows
//! every line end comes after just `side` tiles:
//!
//! ```text
//! text        2 16 0⏎128 4 4⏎
//! tile ends   1..1.1...1.1.1.
//! exponents   1  4 0   7 2 2
//! line ends   ......1.......1     every fourth event, for side 3
//! ```

use std::arch::x86_64::_pdep_u64;

use crate::batch::{AHEAD, BEHIND};
use crate::super2048::tile;

const BLOCK: usize = 64;
/// A block, with the four digits before it and the byte after it.
pub type Window = [u8; BEHIND + BLOCK + 1];
const _: () = assert!(BEHIND == 4 && AHEAD > BLOCK);
/// Room for a block's tiles.
pub type Tiles = [u8; BLOCK / 2];

/// What the bytes of a block are, a bit each.
pub struct Block {
    pub tile_ends: u64,
    pub line_ends: u64,
    /// Blanks, line ends, and digits that do not end a bad tile.
    pub sound: u64,
}

/// See [`Vector::scan_rows`](super::Vector::scan_rows). `scan_block` also stores the exponents.
#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
pub fn scan_rows(
    text: &[u8],
    side: usize,
    wanted: usize,
    cells: &mut [u8],
    scan_block: impl Fn(&Window, &mut Tiles) -> Block,
) -> (usize, usize) {
    let period = side + 1;
    let every_period = EVERY.get(period).copied().unwrap_or(1);
    let mut tiles_to_line_end = side;
    let (mut rows, mut bytes, mut written) = (0, 0, 0);
    let mut at = 0;
    // The NUL after the text is a fault, so the loop ends there at the latest.
    loop {
        // Anything that may branch comes first: LLVM takes a mask apart bit by bit to carry it
        // across a branch.
        let window = text[at..].first_chunk().expect("the text has a margin");
        let out = cells[written..].first_chunk_mut().expect("the cells have slack");
        let due_events = every_period.unbounded_shl(tiles_to_line_end as u32);

        let Block { tile_ends, line_ends, sound } = scan_block(window, out);
        let events = tile_ends | line_ends;
        let faults = !sound | (_pdep_u64(due_events, events) ^ line_ends);
        let good_ends = line_ends & !faults & faults.wrapping_sub(1);
        let count = good_ends.count_ones() as usize;
        if rows + count >= wanted {
            // Not from `good_ends`, so that the next case need not wait for this one's checks.
            let last_end = _pdep_u64(1 << (wanted - rows - 1), line_ends);
            return (wanted, at + last_end.trailing_zeros() as usize + 1);
        }
        rows += count;
        let after_last_end = at + BLOCK - good_ends.leading_zeros() as usize;
        bytes = std::hint::select_unpredictable(count > 0, after_last_end, bytes);
        if faults != 0 {
            return (rows, bytes);
        }
        tiles_to_line_end = tiles_to_line_end + count * period - events.count_ones() as usize;
        written += tile_ends.count_ones() as usize;
        at += BLOCK;
    }
}

/// Each blank at the index of its low four bits, and nothing else that equals its index's.
pub const BLANKS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0";

/// The top bit for LF and CR. Other bytes with their low four bits are faults in any case.
pub const LINE_ENDS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0x80, 0, 0];

/// By the code of the last digit: what to add to the code of the one before it, so that the sum's
/// low four bits differ for all tiles from 0 to 8192.
pub const OFFSETS: [u8; 16] = [0, 0, 0, 2, 0, 7, 0, 15, 0, 8, 0, 0, 0, 0, 0, 0];
const LARGEST: usize = 13;

/// By place from the end, and by exponent: the code of that digit.
pub const CODES: [[u8; 16]; 4] = {
    let mut table = [[0; 16]; 4];
    let mut exponent = 0;
    while exponent <= LARGEST {
        let (digits, length) = tile::digits(exponent as u8);
        let mut place = 0;
        while place < length {
            table[place][exponent] = digits[length - 1 - place] - b'0' + 1;
            place += 1;
        }
        exponent += 1;
    }
    table
};

/// By hash: the only tile that can have it.
pub const EXPONENTS: [u8; 16] = {
    let mut table = [0; 16];
    let mut exponent = 1;
    while exponent <= LARGEST {
        let hash = (OFFSETS[CODES[0][exponent] as usize] + CODES[1][exponent]) as usize % 16;
        assert!(hash != 0 && table[hash] == 0, "the hash must be perfect");
        table[hash] = exponent as u8;
        exponent += 1;
    }
    table
};

/// By period: bit 0 and every `period`th bit after it.
const EVERY: [u64; BLOCK] = {
    let mut table = [0; BLOCK];
    let mut period = 1;
    while period < BLOCK {
        let mut bit = 0;
        while bit < BLOCK {
            table[period] |= 1 << bit;
            bit += period;
        }
        period += 1;
    }
    table
};
