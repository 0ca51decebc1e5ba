//! Reading and sliding with AVX2. Property tests hold both equal to their portable twins.
//!
//! All of the crate's `unsafe` is in this file and in [`lanes`].
#![allow(unsafe_code)]

mod lanes;
mod scan;
mod slide_large;
mod slide_small;
mod transpose;

use super::Direction;

/// Proof that this CPU has the features that the functions of this module are compiled for.
#[derive(Clone, Copy, Debug)]
pub struct Vector(());

impl Vector {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// Reads up to `wanted` rows of `side` tiles into `cells`, and stops before the first that is
    /// unusual or incomplete. Returns how many rows and bytes it read.
    ///
    /// `text` is [`Input::unread_with_margin`](crate::batch::Input::unread_with_margin).
    #[inline]
    pub fn scan_rows(
        self,
        text: &[u8],
        side: usize,
        wanted: usize,
        cells: &mut [u8],
    ) -> (usize, usize) {
        // SAFETY: `self` exists, so the CPU has the features.
        unsafe { scan::scan_rows(text, side, wanted, cells) }
    }

    /// Slides the square board that starts `cells`. [`SLACK`](super::SLACK) bytes must follow it,
    /// and stay as they are.
    #[inline]
    pub fn slide(self, cells: &mut [u8], side: usize, direction: Direction, scratch: &mut Vec<u8>) {
        // SAFETY: `self` exists, so the CPU has the features.
        unsafe {
            if side <= slide_small::MAX_SIDE {
                slide_small::slide(cells, side, direction);
            } else {
                slide_large::slide(cells, side, direction, scratch);
            }
        }
    }
}
