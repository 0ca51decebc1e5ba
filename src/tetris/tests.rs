//! The solver against the oracle.

#[path = "../../tests/oracle/tetris.rs"]
mod oracle;

use proptest::prelude::*;

use super::*;
use crate::batch::testing::{self, choices, damage, edits, read_size, untidy};
use crate::random::Random;

/// The output and the error on two threads, when reads give `read_size` bytes each.
fn answers_to(text: &[u8], read_size: usize) -> (String, Option<String>) {
    let threads = std::num::NonZeroUsize::new(2).into();
    let (output, error, _) =
        testing::outcome(reader::opens_case, text, read_size, |cases, output| {
            solve(cases, Label::AboveAnswer, output, threads)
        });
    (output, error)
}

/// An input and its answers. The lowest of several tries is played, so that rows get cleared.
fn file(seed: u64) -> (String, String) {
    let mut random = Random::new(seed);
    let case = |number| {
        let (width, height) = (random.pick(&[1, 2, 3, 4, 5, 7, 64, 65]), random.between(1, 30));
        let mut field = Field::new(width, 2000);
        let mut pieces = Vec::new();
        for _ in 0..random.below(5 * width + 20) {
            let tries = (0..3 * width).map(|_| Piece {
                kind: random.between(1, 7),
                rotation: random.below(4),
                x: random.below(width),
            });
            let inside = tries.filter(|piece| piece.x + piece.shape().width <= width);
            if let Some(piece) =
                inside.min_by_key(|&piece| 2 * field.landing(piece).1 + piece.shape().height)
            {
                field.drop_piece(piece);
                pieces.push((piece.kind, piece.rotation, piece.x));
            }
        }
        oracle::case(number, width, height, &pieces)
    };
    let (cases, answers): (String, String) = (1..=3).map(case).unzip();
    (format!("3\n{cases}"), answers)
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn tidy_and_untidy_files_match_the_oracle(seed: u64, size in read_size(), choices in choices()) {
        let (input, answers) = file(seed);
        prop_assert_eq!(answers_to(input.as_bytes(), size), (answers.clone(), None));
        prop_assert_eq!(answers_to(&untidy(&input, &choices), size), (answers, None));
    }

    /// Reads of one byte never give the fast reader a whole line.
    #[test]
    fn damaged_files_read_the_same_on_both_paths(seed: u64, edits in edits()) {
        let input = damage(&file(seed).0, edits);
        prop_assert_eq!(answers_to(&input, usize::MAX), answers_to(&input, 1));
    }
}

#[test]
fn a_game_longer_than_a_batch_matches_the_oracle() {
    let squares =
        |count: usize| -> Vec<_> { (0..count).map(|index| (5, 0, 2 * (index % 3))).collect() };
    let (cases, answers): (String, String) = (1..)
        .zip([4, 2 * MAX_WAITING + 5, 2])
        .map(|(number, count)| oracle::case(number, 6, 2, &squares(count)))
        .unzip();
    assert_eq!(answers_to(format!("3\n{cases}").as_bytes(), usize::MAX), (answers, None));
}

/// Rows are cleared far below a tower, and on top of deep wells, in turns.
#[test]
fn games_with_towers_and_wells_match_the_oracle() {
    const UPRIGHT: (usize, usize) = (6, 0);
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let width = random.between(3, 5);
        let (mut field, mut pieces) = (Field::new(width, 3000), Vec::new());
        for _ in 0..30 {
            // A run of one kind of play: one column, all the columns but one, or anything.
            let (style, column) = (random.below(4), random.below(width));
            for turn in 0..random.between(1, 120) {
                let ((kind, rotation), x) = match style {
                    0 => (UPRIGHT, column),
                    1 => (UPRIGHT, (column + 1 + turn % (width - 1)) % width),
                    2 => (UPRIGHT, (0..width).min_by_key(|&x| field.top(x)).unwrap()),
                    _ if turn > 8 => break,
                    _ => ((random.between(1, 7), random.below(4)), random.below(width)),
                };
                let piece = Piece { kind, rotation, x };
                if x + piece.shape().width <= width && field.drop_piece(piece) {
                    pieces.push((kind, rotation, x));
                }
            }
        }
        let (case, answer) = oracle::case(1, width, 3000, &pieces);
        assert!(answers_to(format!("1\n{case}").as_bytes(), usize::MAX) == (answer, None));
    }
}

#[test]
fn a_well_that_is_covered_and_uncovered_keeps_its_depth() {
    let mut pieces: Vec<_> = (0..120).map(|index| (6, 0, index % 3)).collect();
    for _ in 0..30 {
        // A flat piece covers the well and clears itself; an upright one goes to the bottom.
        pieces.extend([(6, 1, 0), (6, 0, 3), (6, 0, 0), (6, 0, 1), (6, 0, 2), (6, 1, 0)]);
    }
    pieces.push((6, 0, 3));
    let (case, answer) = oracle::case(1, 4, 200, &pieces);
    assert_eq!(answers_to(format!("1\n{case}").as_bytes(), usize::MAX), (answer, None));
}
