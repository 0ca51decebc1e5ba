//! One case of an input file, as the judge sees it. An answer here has no label, and is tokens with
//! single spaces between them.

use std::ops::Range;
use std::sync::Arc;

use super::mistakes::Rule;
use super::{Evidence, Limits};
use crate::text::{Result, quote};

pub type AnyCase = Arc<dyn Case>;

pub trait Case: Send + Sync {
    /// The case's lines in an input file.
    fn text(&self) -> String;

    /// The width and the height of its board or field.
    fn sides(&self) -> [usize; 2];

    /// Which of the problem's limits the case is past, other than that on its [`Self::sides`].
    fn broken_limit(&self, limits: &Limits) -> Option<String>;

    /// Why the real judge may never test this valid case, as a sentence for the user. Such a case is
    /// tried last and is left out of experiments, so that failing on it hides no other fault.
    fn doubt(&self) -> Option<&'static str> {
        None
    }

    /// A right answer. `jury` is the official answer, if the test came with one, and may stand in
    /// for a slow search. A search that gives up is an error.
    fn right_answer(&self, jury: Option<&[u8]>) -> Result<String>;

    /// Whether the right answer is an empty line.
    fn has_empty_answer(&self) -> bool {
        false
    }

    /// Judges any answer.
    fn judge(&self, expected: &str, given: &[u8]) -> Comparison {
        if given == expected.as_bytes() { Comparison::Right } else { self.compare(expected, given) }
    }

    /// Judges an answer that is not the `expected` one to the letter.
    fn compare(&self, expected: &str, given: &[u8]) -> Comparison;

    /// Shows what is wrong with an answer that is [`Comparison::Wrong`], in words that go on from
    /// "case N". It is asked only about the one case that a report shows.
    fn explain(&self, expected: &str, given: &str) -> String;

    /// In what way a [`Comparison::Wrong`] answer is wrong, such as "has the right tiles, in wrong
    /// places". The report tells it if every wrong answer has the same symptom.
    fn symptom(&self, _given: &[u8]) -> Option<&'static str> {
        None
    }

    /// Whether a program with one of the problem's wrong rules would give this answer. `None` if the
    /// case is too large to tell.
    fn follows(&self, rule: Rule, given: &[u8]) -> Option<bool>;

    /// Valid cases that are strictly simpler, the boldest steps first.
    fn simpler(&self) -> Vec<AnyCase>;

    /// Valid cases that differ from this one in one or two respects. They test its
    /// [`Self::conditions`]: "only `down` fails" is told only if some neighbours go another way,
    /// and pass.
    fn neighbours(&self, limits: &Limits) -> Vec<AnyCase>;

    /// Cases that [`Self::deductions`] compares with this one, such as its mirror image.
    fn companions(&self) -> Vec<AnyCase> {
        Vec::new()
    }

    /// The case without its *idle end*: a last part that cannot change the answer, such as the
    /// pieces after "Game Over!". A program may forget to read that part, and then misread the next
    /// case. The sentence is told if the failure goes away without it.
    fn without_idle_end(&self) -> Option<(AnyCase, &'static str)> {
        None
    }

    /// What is true of this case and not of all. Each is worded as the fact to tell if all failing
    /// cases share it, such as "only `down` fails". A narrower one comes before a wider one.
    fn conditions(&self) -> Vec<String>;

    /// Those [`Self::conditions`] that are worth testing if this is the smallest failing case.
    fn telling_conditions(&self) -> Vec<String> {
        self.conditions()
    }

    /// Sentences on where the fault lies, as far as they follow from the `evidence` and from this
    /// being the smallest failing case.
    fn deductions(&self, evidence: &Evidence<'_>) -> Vec<String>;
}

/// The verdict on one answer. Each text is printed right after "case N", so it begins with a colon
/// or a comma.
#[derive(PartialEq)]
pub enum Comparison {
    Right,
    Wrong,
    Malformed(String),
    /// The answer is valid, and better than the jury's.
    BeatsJury(String),
}

/// The words of an answer.
pub fn tokens(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.split(|&byte| byte == b' ').filter(|token| !token.is_empty())
}

/// A number that is written the one right way: with no plus sign and no leading zero.
pub fn plain_number(token: &[u8]) -> Option<i128> {
    any_number(token).filter(|number| number.to_string().as_bytes() == token)
}

pub fn any_number(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// [`Case::compare`] for an answer that should be one number.
pub fn compare_number(given: &[u8]) -> Comparison {
    match any_number(given) {
        None => malformed("one number", given),
        Some(_) if plain_number(given).is_some() => Comparison::Wrong,
        Some(number) => {
            Comparison::Malformed(format!(": {} must be spelt `{number}`", quote(given)))
        }
    }
}

pub fn malformed(expected: &str, given: &[u8]) -> Comparison {
    let found = if given.is_empty() { "an empty line".to_owned() } else { quote(given) };
    Comparison::Malformed(format!(": expected {expected}, found {found}"))
}

/// Copies of `items`, each with one of the [`stretches`] left out.
pub fn omissions<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut copies = Vec::new();
    for gap in stretches(items.len()) {
        copies.push([&items[..gap.start], &items[gap.end..]].concat());
    }
    copies
}

/// The ranges to try leaving out: all of `0..length`, then its halves, its quarters and so on, each
/// size from the end backward. There are at most 256, since each costs a run of the user's program.
pub fn stretches(length: usize) -> Vec<Range<usize>> {
    let (mut stretches, mut size) = (Vec::new(), 2 * length);
    while size > 1 {
        size = size.div_ceil(2);
        for start in (0..length).step_by(size).rev() {
            stretches.push(start..length.min(start + size));
        }
    }
    stretches.truncate(256);
    stretches
}
