//! The weights of the static score, nearly all from `ai-tools tune`. They mean little one by one.

use super::tuned::{Curve, Lines, Share, Weights};

/// For `default` and `strong`.
pub const WEIGHTS: Weights = Weights {
    tile: Curve { of_two: 9.717, growth: [1.42, 1.353, 1.344, 1.335] },
    pair: Curve { of_two: 4.257, growth: [3.051, 2.34, 2.275, 2.01] },
    size: Curve { of_two: 1.166, growth: [2.713, 2.364, 2.456, 2.416] },
    height: Curve { of_two: 2.458, growth: [2.931, 2.372, 2.243, 2.042] },
    place: [
        [4.174, 4.253, 3.517, 2.567],
        [4.057, 4.39, 3.89, 2.893],
        [4.086, 4.093, 3.874, 2.909],
        [2.667, 2.713, 3.042, 2.558],
    ],
    rows: Lines {
        rise_by_line: [11.09, 17.04, 13.47, 11.84],
        rise_by_step: [1.616, 1.108, 0.8989],
        rise_at_all: 0.0692,
        fall: 0.2776,
        dip: 0.14,
    },
    columns: Lines {
        rise_by_line: [15.28, 15.16, 18.66, 12.3],
        rise_by_step: [0.9475, 1.136, 1.032],
        rise_at_all: 0.2228,
        fall: 0.2542,
        dip: -0.188,
    },
    loss: 66.41,
    margin: 1.927,
    first_move_margin: 0.297,
    share: Share { mean_at: 4, most_at: 5 },
};

/// For `quick`, and for a broken corner at any effort. With no table to fall back on, a search does
/// better with curves that level off, so that large tiles do not drown out the need for room.
pub const QUICK_WEIGHTS: Weights = Weights {
    tile: Curve { of_two: 42.0, growth: [2.07, 1.758, 1.714, 1.63] },
    pair: Curve { of_two: 16.0, growth: [1.878, 1.863, 1.726, 1.06] },
    size: Curve { of_two: 1.0, growth: [2.351, 2.208, 1.648, 1.08] },
    height: Curve { of_two: 10.0, growth: [1.442, 1.453, 1.341, 1.135] },
    place: [
        [0.0, 1.33, 2.49, -1.47],
        [-0.0894, -0.195, -0.637, -1.25],
        [-2.6, -2.26, -2.67, -2.97],
        [-2.12, -4.34, -5.38, -2.03],
    ],
    rows: Lines {
        rise_by_line: [23.4, 13.1, 6.62, 3.34],
        rise_by_step: [1.0, 0.491, 0.285],
        rise_at_all: 0.0,
        fall: -0.942,
        dip: 13.9,
    },
    columns: Lines {
        rise_by_line: [19.6, 20.8, 22.8, 2.76],
        rise_by_step: [1.0, 0.709, 0.0349],
        rise_at_all: 0.0,
        fall: -0.942,
        dip: 6.9,
    },
    loss: 65.0,
    margin: 3.3,
    first_move_margin: 5.0,
    share: Share { mean_at: 5, most_at: 7 },
};
