//! `judge game` on the logs of a small clone. Single faults are in `fixtures/game`.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};
use super2048::{Board, Direction};

use crate::common::run;

/// Chooses among the empty cells, given by their indexes, with a random number.
type Spawner = fn(&[usize], usize) -> usize;

const FAIR: Spawner = |empty, random| empty[random % empty.len()];

/// Games of random moves on three rows of four.
fn log(seed: u64, moves: usize, four_chance: u64, spawner: Spawner) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let (mut board, mut score, mut is_over) = (Board::from_rows([[0]]).unwrap(), 0, true);
    let mut lines = Vec::new();
    while lines.len() < moves {
        if is_over {
            (board, score) = (Board::from_rows([[2, 0, 0, 0], [0; 4], [0, 0, 2, 0]]).unwrap(), 0);
            lines.push(json!({"board": board.to_rows()}));
        }
        let direction = Direction::ALL[random.next_u64() as usize % 4];
        let slide = board.slide(direction).unwrap();
        let mut cells = board.to_rows().concat();
        if slide.moved {
            let empty = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell] == 0));
            let cell = spawner(&empty, random.next_u32() as usize);
            cells[cell] = if random.next_u64() % 100 < four_chance { 4 } else { 2 };
        }
        board = Board::from_rows(cells.chunks(4)).unwrap();
        score += slide.points as u64;
        is_over = !Direction::ALL.into_iter().any(|way| board.can_slide(way));
        lines.push(json!({"move": direction.to_string(), "board": board.to_rows(), "score": score, "over": is_over}));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn fair_games_are_accepted() {
    for seed in 0..20 {
        let run = run(&["judge", "game"], log(seed, 2000, 10, FAIR));
        assert!(run.code == 0 && run.stdout.starts_with("accepted: "), "{run:?}");
    }
    assert_eq!(run(&["judge", "game", "--four-chance", "50"], log(1, 2000, 50, FAIR)).code, 0);
}

#[test]
fn bias_is_found() {
    let biased: [(u64, Spawner, &str); 6] = [
        (0, FAIR, "are fours (0.0%)"),
        (20, FAIR, "and 10% should be"),
        (10, |empty, _| empty[0], "the first or the last empty cell"),
        (10, |empty, random| empty[random % (empty.len() - 1).max(1)], "biased cells"),
        // The next empty cell after a random one.
        (
            10,
            |empty, random| *empty.iter().find(|&&cell| cell >= random % 12).unwrap_or(&empty[0]),
            "biased cells",
        ),
        (
            10,
            |empty, random| {
                *empty
                    .iter()
                    .filter(|&&cell| cell < 8)
                    .cycle()
                    .nth(random % 840)
                    .unwrap_or(&empty[0])
            },
            "biased cells",
        ),
    ];
    for (four_chance, spawner, words) in biased {
        let run = run(&["judge", "game"], log(1, 2000, four_chance, spawner));
        assert!(run.code == 1 && run.stdout.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn a_log_with_nothing_to_check_fails() {
    let run = run(&["judge", "game"], log(1, 9, 10, FAIR).replace("move", "dir"));
    assert!(run.code == 2 && run.stdout.contains("ignored keys: `dir`"), "{run:?}");
}

#[test]
fn an_array_gets_the_ruling_of_its_lines() {
    let right = log(1, 300, 10, FAIR);
    let expected = run(&["judge", "game"], &right);
    let entries: Vec<Value> = right.lines().map(|line| line.parse().unwrap()).collect();
    let (first, rest) = entries.split_at(100);
    let pretty = serde_json::to_string_pretty(&entries).unwrap();
    let utf16 =
        Vec::from_iter(format!("\u{feff}\r\n{pretty}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(run(&["judge", "game"], utf16), expected);
    for text in [
        json!(entries).to_string(),
        format!("\u{feff}\n\n    {pretty}\n"),
        format!("{}\n{}\n", json!(first), json!(rest)),
        right.replace("{", "\u{feff}{"),
        right.replace(",", ",\n"),
    ] {
        assert_eq!(run(&["judge", "game"], text), expected);
    }
}

#[test]
fn a_fault_in_an_array_names_its_entry() {
    let start = r#"[{"board": [[2, 0]]}, "#;
    for (rest, code, words) in [
        (r#"{"move": "right", "board": [[0, 2]]}, oops"#, 1, "entry 2: no new tile"),
        ("7]", 2, "entry 2: expected a JSON object"),
        (r#"{"move": "#, 2, "entry 2: the log ends before"),
        ("", 2, "entry 2: the log ends before"),
        ("\n oops]", 2, "entry 2: expected a JSON object, found `oops]`"),
        ("{\"board\": [[2\n0]]}]", 2, "entry 2: expected JSON"),
        (&format!("{{\"a\": {}}}", "[0,".repeat(1000)), 2, "entry 2: expected JSON"),
        (&format!("{{\"{}", "x,".repeat(3 << 20)), 2, "entry 2: it is over the limit"),
    ] {
        let run = run(&["judge", "game"], format!("{start}{rest}"));
        assert!(run.code == code && run.stdout.contains(words), "{run:?}");
    }
}

#[test]
fn exponents_are_read_on_request_and_suggested_otherwise() {
    let log = r#"{"board": [[1, 1], [0, 3]]}
        {"move": "left", "board": [[2, 0], [3, 1]], "score": 4}"#;
    let accepted = run(&["judge", "game", "--exponents"], log).stdout;
    assert!(accepted.starts_with("accepted: 1 game, 1 move;"), "{accepted}");
    let plain = run(&["judge", "game"], log);
    assert!(plain.code == 2 && plain.stdout.contains("add `--exponents`"), "{plain:?}");
    let too_large = run(&["judge", "game", "--exponents"], r#"{"board": [[64]]}"#);
    assert!(too_large.code == 2 && too_large.stdout.contains("0 to 63"), "{too_large:?}");
}

#[test]
fn a_fault_in_the_call_exits_3() {
    for call in ["--four-chance 101", "--nonsense", "absent.log", "--problem tetris"] {
        assert_eq!(
            run(&Vec::from_iter(format!("judge game {call}").split(' ')), "").code,
            3,
            "{call}"
        );
    }
}
