//! Transposes bytes in blocks of 16 by 16.

use std::arch::x86_64::*;

use super::lanes::{load16, store_first};

const BLOCK: usize = 16;

/// Sets `to[column][row] = from[row][column]`, and changes nothing else. Both need 15 bytes of
/// room after their last row.
#[inline]
#[target_feature(enable = "avx2")]
pub fn transpose(
    from: &[u8],
    from_stride: usize,
    to: &mut [u8],
    to_stride: usize,
    rows: usize,
    columns: usize,
) {
    for top in (0..rows).step_by(BLOCK) {
        for left in (0..columns).step_by(BLOCK) {
            let (height, width) = (BLOCK.min(rows - top), BLOCK.min(columns - left));
            let mut block = [_mm_setzero_si128(); BLOCK];
            for (row, lanes) in block[..height].iter_mut().enumerate() {
                *lanes = load16(from, (top + row) * from_stride + left);
            }
            block = riffle(riffle(riffle(riffle(block))));
            for (column, &lanes) in block[..width].iter().enumerate() {
                store_first(to, (left + column) * to_stride + top, lanes, height);
            }
        }
    }
}

/// Interleaves the block's halves. That rotates the eight bits of each byte's index by one, so
/// four riffles swap row and column.
#[inline]
#[target_feature(enable = "avx2")]
fn riffle(block: [__m128i; BLOCK]) -> [__m128i; BLOCK] {
    let mut riffled = block;
    for row in 0..BLOCK / 2 {
        riffled[2 * row] = _mm_unpacklo_epi8(block[row], block[row + BLOCK / 2]);
        riffled[2 * row + 1] = _mm_unpackhi_epi8(block[row], block[row + BLOCK / 2]);
    }
    riffled
}
