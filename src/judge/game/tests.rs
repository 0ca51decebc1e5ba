use proptest::prelude::*;

use super::{Ruling, check};
use crate::batch::testing::{self, damage, edits, read_size, trickle};

const ENTRIES: [&str; 3] = [
    r#"{"board": [[2, 0], [0, 2]], "player": "é\"}"}"#,
    r#"{"move": "left", "board": [[2, 2], [2, 0]], "Score": 0}"#,
    r#"{"move": "ArrowUp", "board": [4, 2, 0, 4], "score": 4, "gameOver": false}"#,
];

fn ruling(log: &[u8], read_size: usize) -> String {
    match check(Box::new(trickle(log, read_size)), 10, false) {
        Ok(Ruling::Accepted(text) | Ruling::Fault(text)) => text,
        Err(error) => format!("error: {error}"),
    }
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn a_log_gets_one_ruling_however_the_bytes_arrive(size in read_size(), edits in edits()) {
        let lines = format!("\u{feff}\r\n{}", ENTRIES.join("\r\n"));
        let array = format!("\n[{}]\n", ENTRIES.join(",\n"));
        for log in [lines, array] {
            prop_assert!(ruling(log.as_bytes(), 1).starts_with("accepted: 1 game, 2 moves"));
            let log = damage(&log, edits.clone());
            for size in [1, size] {
                prop_assert_eq!(ruling(&log, size), ruling(&log, usize::MAX));
            }
        }
    }
}
