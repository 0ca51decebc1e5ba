//! Small tools for the fast readers, which look at raw text.

/// The eight bytes from `at`, the first one lowest.
#[inline]
pub fn word_at(text: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(text[at..at + 8].try_into().expect("eight bytes"))
}

/// The first `count` bytes of `word`, which are seven at most.
#[inline]
pub fn low_bytes(word: u64, count: usize) -> u64 {
    word & ((1 << (8 * count)) - 1)
}

/// Where the next line starts, if one ends at `at`.
#[inline]
pub fn after_line_end(text: &[u8], at: usize) -> Option<usize> {
    match text[at] {
        b'\n' => Some(at + 1),
        b'\r' => Some(at + 1 + usize::from(text[at + 1] == b'\n')),
        _ => None,
    }
}
