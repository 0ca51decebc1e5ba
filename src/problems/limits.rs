//! How large an input may be.

use std::ops::RangeInclusive;

use crate::formats::Format;

/// A size of test. Besides choosing a row's `small` or `large`, it stands for the limits that only
/// one game has, such as the number of pieces in Tetris.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Set {
    /// The judge's own experiments use this size, which can be taken in at a glance.
    #[value(skip)]
    Tiny,
    Small,
    Large,
}

#[derive(Clone)]
pub struct Limits {
    /// How many cases a generated file has.
    pub cases: u64,
    /// How many a valid file may have.
    pub most_cases: u64,
    /// The range of a board's side, or of a field's width and height.
    pub sizes: RangeInclusive<usize>,
    pub set: Set,
}

impl Limits {
    pub fn of(format: &Format, set: Set) -> Self {
        let test_set = if set == Set::Large { &format.large } else { &format.small };
        let most_cases = if format.allows_any_count { u32::MAX.into() } else { test_set.cases };
        Self { cases: test_set.cases, most_cases, sizes: test_set.sizes.clone(), set }
    }

    pub fn holds_one_case(&self) -> bool {
        self.most_cases == 1
    }

    /// These limits, cut down to the `format`'s small set as far as they allow.
    pub fn small(&self, format: &Format) -> Self {
        let sizes = self.sizes_up_to(*format.small.sizes.end());
        Self { cases: self.cases.min(format.small.cases), sizes, set: Set::Small, ..*self }
    }

    pub fn tiny(&self) -> Self {
        Self { sizes: self.sizes_up_to(4), set: Set::Tiny, ..*self }
    }

    fn sizes_up_to(&self, size: usize) -> RangeInclusive<usize> {
        let (least, most) = self.sizes.clone().into_inner();
        least..=size.clamp(least, most)
    }
}
