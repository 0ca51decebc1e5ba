use proptest::prelude::*;

use super::list;
use crate::batch::testing::{self, damage, edits, read_size, trickle};
use crate::problems::Problem;
use crate::problems::testing::named;

/// All that the list gives, as text: its tests, or its error.
fn outcome(problem: &dyn Problem, text: &[u8], read_size: usize) -> Result<Vec<String>, String> {
    let tests = list::read(problem, Box::new(trickle(text, read_size)), "list", drop);
    let tests = tests.map_err(|error| error.to_string())?;
    Ok(tests
        .iter()
        .map(|test| format!("{} {:?} {:?}", test.label, test.input, test.answer))
        .collect())
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn a_list_reads_the_same_however_the_bytes_arrive(size in read_size(), edits in edits()) {
        let boards = "반례 1\r\n2 left\r\n2 2\r\n0 4\r\n답\r\n4 0\r\n4 0\r\n\r\n1 up\r\n2\r\n=> 2";
        let tiles = "1 2\n0 3\nanswer: 1 R\n\n[[1, 2], [3, 0]]\n=> 0\n";
        let (slides, fifteen) = (&*named("2048"), &*named("fifteen"));
        prop_assert_eq!(outcome(slides, boards.as_bytes(), 1).map(|tests| tests.len()), Ok(2));
        prop_assert_eq!(outcome(fifteen, tiles.as_bytes(), 1).map(|tests| tests.len()), Ok(2));
        let (boards, tiles) = (damage(boards, edits.clone()), damage(tiles, edits));
        for size in [1, size] {
            prop_assert_eq!(outcome(slides, &boards, size), outcome(slides, &boards, usize::MAX));
            prop_assert_eq!(outcome(fifteen, &tiles, size), outcome(fifteen, &tiles, usize::MAX));
        }
    }
}

#[test]
fn cases_below_a_note_keep_their_line_numbers() {
    let lists = [
        ("2048", "1 up\n2\n=> 2\n\n1 left\n4\n=> 4\n"),
        ("fifteen", "1 2\n0 3\n=> 1 R\n\n1 2\n3 0\n=> 0\n"),
    ];
    for (name, text) in lists {
        let tests = list::read(&*named(name), Box::new(text.as_bytes()), "list", drop).unwrap();
        let labels: Vec<&str> = tests.iter().map(|test| &test.label[..]).collect();
        assert_eq!(labels, ["line 1", "line 5"], "{name}");
    }
}
