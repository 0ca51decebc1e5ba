//! Looking for words in what a program or a person wrote, which need not be UTF-8.

use memchr::memmem;

pub fn contains(text: &[u8], part: &str) -> bool {
    memmem::find(text, part.as_bytes()).is_some()
}

/// `text` with `new` in place of each `old`.
pub fn replaced(text: &[u8], old: &str, new: &str) -> Vec<u8> {
    let (mut result, mut done) = (Vec::new(), 0);
    for start in memmem::find_iter(text, old) {
        result.extend(&text[done..start]);
        result.extend(new.bytes());
        done = start + old.len();
    }
    result.extend(&text[done..]);
    result
}

/// Whether `word` is in a list of `words` that has spaces between them.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}
