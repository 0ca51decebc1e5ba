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

use std::arch::x86_64::*;

use super::lanes::{bits, compress, load32, look_up};
use crate::batch::{AHEAD, BEHIND};
use crate::super2048::tile;

const BLOCK: usize = 64;
/// A block, the four digits before it, and the byte after it.
const WINDOW: usize = BEHIND + BLOCK + 1;
const _: () = assert!(BEHIND == 4 && AHEAD > BLOCK);

/// See [`Vector::scan_rows`](super::Vector::scan_rows).
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn scan_rows(text: &[u8], side: usize, wanted: usize, cells: &mut [u8]) -> (usize, usize) {
    let period = side + 1;
    let every_period = EVERY.get(period).copied().unwrap_or(1);
    let mut tiles_to_line_end = side;
    let (mut rows, mut bytes, mut written) = (0, 0, 0);
    let mut at = 0;
    // The NUL after the text is a fault, so the loop ends there at the latest.
    loop {
        let window = &text[at..at + WINDOW];
        let (low, high) = (classify(window, 0), classify(window, 32));
        let join = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let line_ends = join(low.line_ends, high.line_ends);
        let events = join(bits(low.tiles), bits(high.tiles)) | line_ends;
        written += store_tiles(low.tiles, high.tiles, cells, written);

        let due = _pdep_u64(every_period.unbounded_shl(tiles_to_line_end as u32), events);
        let faults = !join(low.sound, high.sound) | (due ^ line_ends);
        let good_ends = line_ends & !faults & faults.wrapping_sub(1);
        let count = good_ends.count_ones() as usize;
        if rows + count >= wanted {
            let last_end = _pdep_u64(1 << (wanted - rows - 1), good_ends);
            return (wanted, at + last_end.trailing_zeros() as usize + 1);
        }
        rows += count;
        let after_last_end = at + BLOCK - good_ends.leading_zeros() as usize;
        bytes = std::hint::select_unpredictable(count > 0, after_last_end, bytes);
        if faults != 0 {
            return (rows, bytes);
        }
        tiles_to_line_end = tiles_to_line_end + count * period - events.count_ones() as usize;
        at += BLOCK;
    }
}

/// What 32 bytes of text are.
struct Classes {
    /// Where a tile ends, its exponent with the top bit set; elsewhere zero.
    tiles: __m256i,
    line_ends: u32,
    /// Blanks, line ends, and digits that do not end a bad tile.
    sound: u32,
}

#[inline]
#[target_feature(enable = "avx2")]
fn classify(window: &[u8], start: usize) -> Classes {
    let all = |byte: u8| _mm256_set1_epi8(byte as i8);
    let is = |bytes: __m256i, byte: u8| _mm256_cmpeq_epi8(bytes, all(byte));
    let codes = |bytes: __m256i| _mm256_subs_epu8(bytes, all(b'0' - 1));
    let behind = |distance: usize| load32(window, start + BEHIND - distance);
    let (here, next) = (behind(0), load32(window, start + BEHIND + 1));

    // A digit's code is its value plus one. Any place before the tile's start gets zero.
    let mut places = [codes(here); 5];
    for place in 1..5 {
        places[place] = _mm256_sign_epi8(codes(behind(place)), places[place - 1]);
    }
    let hash = _mm256_add_epi8(look_up(&OFFSETS, places[0]), places[1]);
    let exponents = look_up(&EXPONENTS, hash);
    let mut differences = places[4];
    for place in 0..4 {
        let difference = _mm256_xor_si256(look_up(&CODES[place], exponents), places[place]);
        differences = _mm256_or_si256(differences, difference);
    }

    let is_word = _mm256_cmpgt_epi8(here, all(b'0' - 1));
    let ends_word = _mm256_andnot_si256(_mm256_cmpgt_epi8(next, all(b'0' - 1)), is_word);
    let is_digit = _mm256_and_si256(is_word, _mm256_cmpgt_epi8(all(b'9' + 1), here));
    let is_blank = _mm256_cmpeq_epi8(look_up(&BLANKS, here), here);
    let ends_bad_tile = _mm256_andnot_si256(is(differences, 0), ends_word);
    let is_lone_cr = _mm256_andnot_si256(is(next, b'\n'), is(here, b'\r'));
    Classes {
        tiles: _mm256_and_si256(_mm256_or_si256(exponents, all(0x80)), ends_word),
        line_ends: bits(_mm256_or_si256(is(here, b'\n'), is_lone_cr)),
        sound: bits(_mm256_andnot_si256(ends_bad_tile, _mm256_or_si256(is_digit, is_blank))),
    }
}

/// Writes the exponents among 64 classified bytes to `cells[at..]`, and returns their number.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn store_tiles(low: __m256i, high: __m256i, cells: &mut [u8], at: usize) -> usize {
    // No two neighbours both end a tile, so adding them in pairs halves the work and loses nothing.
    let add_pairs = |bytes: __m256i| _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1));
    let interleaved = _mm256_packus_epi16(add_pairs(low), add_pairs(high));
    let tiles = _mm256_permute4x64_epi64::<0b11_01_10_00>(interleaved);
    compress(_mm256_and_si256(tiles, _mm256_set1_epi8(0x7f)), bits(tiles), cells, at)
}

/// Each blank at the index of its low four bits, and nothing else that equals its index's.
const BLANKS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0";

/// By the code of the last digit: what to add to the code of the one before it, so that the sum's
/// low four bits differ for all tiles from 0 to 8192.
const OFFSETS: [u8; 16] = [0, 0, 0, 2, 0, 7, 0, 15, 0, 8, 0, 0, 0, 0, 0, 0];
const LARGEST: usize = 13;

/// By place from the end, and by exponent: the code of that digit.
const CODES: [[u8; 16]; 4] = {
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
const EXPONENTS: [u8; 16] = {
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
