//! Points for a piece that locks, as in today's official games.
//!
//! Four rows at once, or a T-spin that clears any, is a *difficult* clear. One that follows another,
//! with no plain clear between them, is *back-to-back* and earns half as much again. Pieces in a row
//! that all clear something make a *combo*: the second adds 50, the third 100, and so on. So at
//! level 2, a T-spin double right after four rows earns (1200 * 3/2 + 50) * 2 = 3700.

use serde::{Deserialize, Serialize};

use crate::tetris::falling::Spin;

const COMBO_POINTS: u64 = 50;

/// What one piece's clear leaves for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Streak {
    /// How many pieces in a row have cleared something.
    clears: u8,
    /// Whether the last clear was difficult.
    difficult: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Award {
    pub rows: usize,
    pub spin: Option<Spin>,
    pub is_back_to_back: bool,
    /// How many clears in a row came before this one.
    pub combo: u8,
    pub points: u64,
}

#[derive(Clone, Debug)]
pub struct Clear {
    pub award: Award,
    /// The field's rows with the full ones still among them.
    pub before: Vec<String>,
}

impl Streak {
    /// `None` if the piece earns nothing.
    pub fn award(&mut self, rows: usize, spin: Option<Spin>, level: u64) -> Option<Award> {
        let plain_points = match spin {
            None => [0, 100, 300, 500, 800][rows],
            // A mini never clears three rows: a T that does has all four corners blocked.
            Some(Spin::Mini) => [100, 200, 400][rows],
            Some(Spin::Full) => [400, 800, 1200, 1600][rows],
        };
        let (mut combo, mut is_back_to_back) = (0, false);
        if rows == 0 {
            self.clears = 0;
        } else {
            let difficult = rows == 4 || spin.is_some();
            (combo, is_back_to_back) = (self.clears, difficult && self.difficult);
            *self = Self { clears: combo.saturating_add(1), difficult };
        }
        let bonus = if is_back_to_back { plain_points / 2 } else { 0 };
        let points = (plain_points + bonus + COMBO_POINTS * u64::from(combo)) * level;
        (points > 0).then_some(Award { rows, spin, is_back_to_back, combo, points })
    }
}

#[cfg(test)]
mod tests {
    use super::Spin::{Full, Mini};
    use super::*;

    #[test]
    fn combos_and_back_to_back_clears_build_up_and_break() {
        let mut streak = Streak::default();
        for (rows, spin, points) in [
            (4, None, 800),
            (2, Some(Full), 1800 + 50),
            (1, Some(Mini), 300 + 100),
            // A piece that clears nothing ends the combo, but not back-to-back.
            (0, None, 0),
            (0, Some(Full), 400),
            (0, Some(Mini), 100),
            (3, Some(Full), 2400),
            (3, None, 500 + 50),
            (4, None, 800 + 100),
            (1, None, 100 + 150),
            // Nor does it start back-to-back.
            (0, Some(Full), 400),
            (1, Some(Full), 800),
            (2, Some(Mini), 600 + 50),
        ] {
            let earned = streak.award(rows, spin, 3).map_or(0, |award| award.points);
            assert_eq!(earned, 3 * points, "{rows} {spin:?}");
        }
    }
}
