//! Files of puzzles in many forms, whole and damaged. Nothing is solved here.

use proptest::prelude::*;

use super::{Puzzles, Rules};
use crate::batch::testing::{self, choices, damage, edits, read_size, trickle, untidy_lines};
use crate::fifteen::goal::{Goal, GoalChoice};
use crate::fifteen::puzzle::{Move, Puzzle, Shape, Task};
use crate::grid::tests::Silent;
use crate::random::Random;

/// The tasks before the first error, and that error, when reads give `read_size` bytes each.
fn tasks(text: &[u8], goal: Option<GoalChoice>, read_size: usize) -> (Vec<Task>, Option<String>) {
    let mut puzzles = Puzzles::open(trickle(text, read_size), Rules { goal, ..Rules::ANY }, drop);
    let mut tasks = Vec::new();
    loop {
        match puzzles.next() {
            Ok(Some(task)) => tasks.push(task),
            end => return (tasks, end.err().map(|error| error.to_string())),
        }
    }
}

fn boards(text: impl AsRef<[u8]>, size: usize) -> (Vec<Puzzle>, Option<String>) {
    let (tasks, error) = tasks(text.as_ref(), None, size);
    (tasks.iter().map(|task| task.start).collect(), error)
}

/// The shapes that `text` is read as, with `/` for a line end, and then `error` if there is one.
fn shapes(text: &str) -> String {
    let (boards, error) = boards(text.replace('/', "\n"), usize::MAX);
    let shapes = boards.iter().map(|board| board.shape().to_string());
    Vec::from_iter(shapes.chain(error.map(|_| "error".to_owned()))).join(" ")
}

fn file(seed: u64) -> String {
    let mut random = Random::new(seed);
    format!(
        "2\n{}{}",
        Puzzle::shuffled(Shape::square(2), &mut random),
        Puzzle::shuffled(Shape::square(3), &mut random)
    )
}

/// Boards of one side, in a random form. Damage doubles a tile or mistypes it.
fn collection(puzzles: &[Puzzle], is_damaged: bool, random: &mut Random) -> String {
    // Before a board (`N` is its number, `S` its side), between tiles, between rows, and after it.
    const FORMS: [[&str; 4]; 11] = [
        ["", " ", "\n", "\n"],
        ["S\n", "\t", " # a row\n", "\n\n"],
        ["S S\n", " ", "\n", "\n"],
        ["", ",", ",", "\n"],
        ["  N   ", " ", " ", "\r\n"],
        ["N) ", " ", " ", "\n"],
        ["[[", ", ", "], [", "]]\n"],
        ["board = np.array([[", " ", "]\n [", "]], dtype=int)\n"],
        ["int b[S][S] = {\n  {", ", ", "},\n  {", "}\n};\n"],
        ["{\"tiles\": [\n  ", ",\n  ", ",\n  ", "\n],\n\"id\": N\n}\n"],
        ["", "", "", "\n"],
    ];
    let [before, between, below, after] = random.pick(&FORMS);
    let blank = random.pick(&["0", "x", "X", "-", "_", "*"]);
    let mut text = random.pick(&["", "# made by hand\n", "My puzzles\n"]).to_owned();
    if random.below(2) == 0 {
        text += &format!("{}\n", puzzles.len());
    }
    for (number, puzzle) in (1_usize..).zip(puzzles) {
        let spell = |&tile: &u8| match tile {
            0 => blank.to_owned(),
            _ if between.is_empty() => format!("{tile:X}"),
            _ => tile.to_string(),
        };
        let mut tiles = Vec::from_iter(puzzle.tiles().iter().map(spell));
        if is_damaged && number == puzzles.len() {
            let cell = random.between(1, tiles.len() - 1);
            tiles[cell] = random.pick(&[tiles[0].as_str(), "y", "17"]).to_owned();
        }
        let rows = Vec::from_iter(tiles.chunks(puzzle.side()).map(|row| row.join(between)));
        let fill = |form: &str| {
            form.replace('N', &number.to_string()).replace('S', &puzzle.side().to_string())
        };
        text += &format!("{}{}{}", fill(before), rows.join(below), fill(after));
    }
    text
}

/// A board a few moves from a goal, so that its top rows are often a complete board themselves.
fn near_a_goal(shape: Shape, random: &mut Random) -> Puzzle {
    let goal = random.pick(&Goal::ALL).board(shape);
    (0..random.below(8))
        .fold(goal, |board, _| board.after(random.pick(&Move::ALL)).unwrap_or(board))
}

fn any_shape(random: &mut Random) -> Shape {
    let [rows, columns] = [(); 2].map(|()| random.pick(&[2, 2, 3, 3, 4, 4, 5, 7, 9, 10, 12, 16]));
    Shape::new(rows, columns).unwrap()
}

/// `board` in a form that shows its shape.
fn rectangle(board: &Puzzle, form: usize) -> String {
    let (rows, columns) = (board.shape().rows(), board.shape().columns());
    let text = board.to_string();
    let join = |between: &str| Vec::from_iter(text.lines()).join(between);
    match form {
        0 => format!("{text}\n"),
        1 => format!("{rows} {columns}\n{text}"),
        2 => format!("{rows} {columns}\n{}\n", join(" ")),
        3 => format!("{}\n", join("/")),
        4 => format!("[[{}]]\n", join("], [")),
        5 => format!("{{\"tiles\": [{}], \"size\": [{rows}, {columns}]}}\n", join(" ")),
        _ => format!("+--+\n| {} |\n+--+\n\n", join("|\n+--+\n|").replace(' ', " | ")),
    }
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn untidy_files_read_as_tidy_ones(seed: u64, size in read_size(), choices in choices()) {
        let tidy = boards(file(seed), usize::MAX);
        prop_assert_eq!((tidy.0.len(), &tidy.1), (2, &None));
        let text = untidy_lines(&file(seed), &choices);
        prop_assert!(boards(&text, size) == tidy, "{:?}", String::from_utf8_lossy(&text));
    }

    #[test]
    fn a_collection_reads_as_its_boards_or_not_at_all(seed: u64, size in read_size(), is_damaged: bool) {
        let mut random = Random::new(seed);
        let shape = Shape::square(random.between(3, 4));
        let puzzles = Vec::from_iter((0..random.between(1, 4)).map(|_| Puzzle::shuffled(shape, &mut random)));
        let text = collection(&puzzles, is_damaged, &mut random);
        match boards(&text, size) {
            (read, None) => prop_assert_eq!(read, puzzles, "{}", text),
            (read, Some(error)) => prop_assert!(is_damaged && puzzles.starts_with(&read), "{}{}", text, error),
        }
    }

    #[test]
    fn rectangles_read_as_themselves(seed: u64, form in 0..7_usize, has_count: bool) {
        let mut random = Random::new(seed);
        let count = random.between(1, 3);
        let puzzles = Vec::from_iter((0..count).map(|_| near_a_goal(any_shape(&mut random), &mut random)));
        let top = if has_count { format!("{count}\n") } else { String::new() };
        let text = top + &String::from_iter(puzzles.iter().map(|board| rectangle(board, form)));
        prop_assert_eq!(boards(&text, usize::MAX), (puzzles, None), "{}", text);
    }

    #[test]
    fn a_side_above_a_square_is_heeded_however_slowly_it_arrives(seed: u64, side in 2..=16_usize) {
        let board = near_a_goal(Shape::square(side), &mut Random::new(seed));
        prop_assert_eq!(boards(format!("{side}\n{board}"), 1), (vec![board], None));
    }

    #[test]
    fn each_start_gets_the_goal_below_it(seed: u64, form in 0..7_usize, has_headings: bool) {
        let mut random = Random::new(seed);
        let shape = any_shape(&mut random);
        let [start, goal] = [(); 2].map(|()| near_a_goal(shape, &mut random));
        let [above, between] = if has_headings { ["Start:\n", "Goal:\n"] } else { ["", ""] };
        let text = format!("{above}{}{between}{}", rectangle(&start, form), rectangle(&goal, form));
        let read = tasks(text.repeat(2).as_bytes(), Some(GoalChoice::Paired), usize::MAX);
        prop_assert_eq!(read, (vec![Task { start, goal }; 2], None), "{}", text);
    }

    #[test]
    fn damaged_files_read_the_same_however_split(seed: u64, size in read_size(), edits in edits()) {
        let input = damage(&file(seed), edits);
        prop_assert_eq!(boards(&input, size), boards(&input, usize::MAX));
    }
}

#[test]
fn a_board_that_begins_like_a_smaller_one_is_read_whole_or_refused() {
    for (text, expected) in [
        ("1 2/3 4", "2x2"),
        ("1 2/3 4/0 5", "3x2"),
        ("1 2/3 0/5 4", "3x2"),
        ("1 2/3 4/1 2/3 4", "2x2 2x2"),
        // This is a 2x2 and a 3x2, or a 3x2 and a 2x2. A blank line chooses.
        ("1 2/3 0/4 5/1 2/3 0", "error"),
        ("1 2/3 0//4 5/1 2/3 0", "2x2 3x2"),
        ("1 2/3 0/4 5//1 2/3 0", "3x2 2x2"),
        ("1 2/3 0/4 5/1 2/3 0/4 5", "3x2 3x2"),
        ("1 2 3/4 5 0", "2x3"),
        ("1 2 3/4 5 0/7 8 6", "3x3"),
        ("1 2 3/4 5 0/7 1 2/3 4 5/6 8 0", "2x3 3x3"),
        // Cut short, or mistyped in the last row.
        ("1 2 3/4 5 6", "error"),
        ("1 2 3/4 5 6/7 8", "error"),
        ("1 2/3 4/5 6 3", "error"),
        ("1 2 3/4 5 0/7 8 5", "error"),
        ("1 2 3 4 5 6 7 8 9/10 11 y 13 14 15 16 17 18", "error"),
        // A whole case before an error stays.
        ("1 2/3 0/1 2/3 3", "2x2 error"),
        // Six tiles on a line have no shape.
        ("1 2 3 4 5 0", "error"),
    ] {
        assert_eq!(shapes(text), expected, "{text}");
    }
}

#[test]
fn a_side_past_the_limit_gets_no_answer() {
    for side in [17, 20, 25, 36, 50] {
        let tiles = Vec::from_iter((1..side * side).chain([0]).map(|tile| tile.to_string()));
        let rows = String::from_iter(tiles.chunks(side).map(|row| row.join(" ") + "\n"));
        let (boards, error) = boards(format!("{side}\n{rows}"), usize::MAX);
        assert!(boards.is_empty() && error.unwrap().contains("16"), "{side}");
    }
}

#[test]
fn two_numbers_are_a_header_unless_they_are_a_row() {
    for (text, expected) in [
        ("2 3/1 0", "2x2"),
        ("2 3/1 2 3/4 5 6", "2x3"),
        ("2 3/123/450", "2x3"),
        ("2x3/1 2 3 4 5 0", "2x3"),
        ("3 2/1 0/2 3/4 5", "3x2"),
        ("3 2/1 0/2 3/1 0", "2x2 2x2"),
        ("3 2/1 0/4 5", "3x2"),
        ("3 2/4 5/1 0/3 2/5 1/0 4", "3x2 3x2"),
        ("2,3,/1,4,5/6,7,8", "3x3"),
        ("2,3,/1,4,5/2,3,0", "2x3"),
        ("1 2/3 4/2 5/1 2 3 4 5/6 7 8 9 0", "2x2 2x5"),
        ("12/30", "2x2"),
        ("876/531/024", "3x3"),
        ("1/1023", "2x2"),
        ("Puzzle 1:/1 2/3 0", "2x2"),
        ("|a|b|/|-|-|/|1|2|/|3| |", "2x2"),
        ("17 17/1 2", "error"),
    ] {
        assert_eq!(shapes(text), expected, "{text}");
    }
}

#[test]
fn a_header_a_blank_line_or_a_bracket_ends_the_wait() {
    for text in [
        "1 2\n3 0\n\n",
        "123406758\n\n",
        "3 2\n1 0\n4 5\n\n",
        "[[1, 2], [3, 4]]\n",
        "2 3\n123\n456\n",
    ] {
        let source = std::io::Read::chain(text.as_bytes(), Silent);
        assert!(Puzzles::open(source, Rules::ANY, drop).next().unwrap().is_some(), "{text}");
    }
}

#[test]
fn many_copies_of_a_board_whose_top_is_complete_are_all_read_whole() {
    for gap in ["\n", ""] {
        let text = format!("1 2 3\n4 6 8\n7 5 0\n10 11 9\n{gap}").repeat(4000);
        let (boards, error) = boards(text, usize::MAX);
        assert_eq!((boards.len(), error), (4000, None));
        assert!(boards.iter().all(|board| board.shape().rows() == 4));
    }
}

#[test]
fn a_stated_goal_is_used_or_the_file_is_refused() {
    let start = Puzzle::new(&[1, 0, 2, 3, 4, 5, 6, 7, 8]).unwrap();
    let task = Goal::BlankFirst.task(start);
    let read = |text: &str, goal| {
        let text = text.replace('S', "1 0 2 3 4 5 6 7 8").replace('G', "0 1 2 3 4 5 6 7 8");
        tasks(text.as_bytes(), goal, usize::MAX)
    };
    for (text, count) in [
        ("goal: G\nS\nS", 2),
        ("2\ntarget state\n0 1 2\n3 4 5\n6 7 8\n\nS\nS", 2),
        ("start:\nS\n\ngoal:\nG\n\nstart:\nS\n\ngoal:\nG", 2),
        ("S\nfinal state: 012345678", 1),
        ("start = [S]\n\ngoal_state = [G]", 1),
        ("[S] -> [G]", 1),
        ("goal:\n3\nG\n3\nS", 1),
        ("{\"goal\": [G], \"first\": [S], \"worst\": [S]}", 2),
        ("{\"from\": [S], \"to\": [G]}", 1),
        ("Enter the start state\nS\nEnter the goal state matrix\nG", 1),
        ("{\"starts\": [[S], [S]], \"goals\": [[G], [G]]}", 2),
        ("[{\"goal\": [G], \"board\": [S]}, {\"board\": [S], \"goal\": [G]}]", 2),
        ("{\"puzzles\": [[S], [S]], \"goalState\": \"012345678\"}", 2),
        ("[{\"board\": [S], \"goal\": [G]}, {\"board\": [S], \"goal\": [G]}]", 2),
    ] {
        assert_eq!(read(text, None), (vec![task; count], None), "{text}");
    }
    for text in [
        "# the goal is G\nS",
        "goal: spiral\nS",
        "goal G\nS",
        "goal: top-left\nS",
        "Goal: 0 to 8\nS",
        "G # goal\nS",
        "[G] // the goal\nS",
        "{\"a\": [S], \"goal\": \"snail\"}",
        "[{\"board\": [S], \"goal\": [G]}, {\"board\": [S]}]",
        // A second name may be a goal's.
        "{\"puzzle\": [S], \"solution\": [G]}",
        "{\"puzzles\": [[S], [S]], \"wanted\": [G]}",
        "{\"solution\": [G], \"start\": [S]}",
        "s = [S]\n\ng = [G]",
        "puzzle:\nS\n\nsolution:\nG",
        "S\nsolution: G",
        "solve([S], [G])",
    ] {
        assert!(matches!(read(text, None), (tasks, Some(_)) if tasks.is_empty()), "{text}");
    }
    assert!(read("S\n\ngoal: G", None).1.is_some_and(|error| error.contains("too late")));
    let chosen = Some(GoalChoice::Named(Goal::BlankFirst));
    assert_eq!(read("S\n\ngoal: G\n\nS\n\ngoal: G", chosen), (vec![task; 2], None));
    assert_eq!(
        read("Type a start\nS\nType a goal:\nG", Some(GoalChoice::Paired)),
        (vec![task], None)
    );

    let two_names = "{\"first\": [S], \"worst\": [S]}";
    assert_eq!(read(two_names, chosen), (vec![task; 2], None));
    assert_eq!(read("{\"a\": [S], \"b\": [G]}", Some(GoalChoice::Paired)), (vec![task], None));
    for text in ["2\nPuzzle 1:\nS\nPuzzle 2:\nS", "part A:\nS\npart B:\nS", "Easy:\nS\nHard:\nS"] {
        assert_eq!(read(text, None), (vec![Goal::BlankLast.task(start); 2], None), "{text}");
    }

    // The goal in one object is never that of another.
    let (own, bare) = ("{\"board\": [S], \"goal\": [G]}\n", "{\"board\": [S]}\n");
    let usual = Goal::BlankLast.task(start);
    assert!(matches!(read(&[own, bare].concat(), None), (tasks, Some(_)) if tasks == [task]));
    assert_eq!(read(&[bare, own].concat(), None), (vec![usual, task], None));
    assert_eq!(read("# 21 moves from the goal\nS", None), (vec![usual], None));
    assert!(read("goal: G\nS", Some(GoalChoice::Named(Goal::BlankLast))).1.is_some());
}

#[test]
fn a_file_on_disk_gets_no_answer_before_a_goal_that_comes_too_late() {
    for (text, answers) in [
        ("1 0\n2 3\n\nGoal:\n0 1\n2 3\n", 0),
        ("2 2\n1 0\n2 3\n2 2\n1 0\n2 3\nGoal: 0 1 2 3\n", 0),
        ("1 0\n2 3\n\n# the goal has the blank first\n", 0),
        // Any other fault leaves the answers above it.
        ("1 0\n2 3\n\n1 1\n", 1),
    ] {
        let mut puzzles = Puzzles::open(text.as_bytes(), Rules::ANY, drop);
        puzzles.is_on_disk = true;
        for _ in 0..answers {
            assert!(puzzles.next().unwrap().is_some(), "{text}");
        }
        let error = puzzles.next().unwrap_err().to_string();
        assert_eq!(Some(error), tasks(text.as_bytes(), None, 1).1, "{text}");
    }
}

/// Near a goal, the top rows of a board are often a complete board themselves.
#[test]
fn boards_in_mixed_forms_read_as_themselves_or_are_refused() {
    for seed in 0..3000 {
        let random = &mut Random::new(seed);
        let (mut puzzles, mut lines) = (Vec::new(), Vec::new());
        for _ in 0..random.between(1, 4) {
            let shape = Shape::new(random.between(2, 4), random.between(2, 4)).unwrap();
            let makers: [fn(Shape, &mut Random) -> Puzzle; 2] = [near_a_goal, Puzzle::shuffled];
            let puzzle = random.pick(&makers)(shape, random);
            let text = rectangle(&puzzle, random.below(7));
            let text = if random.below(3) == 0 { text.trim_end() } else { &text };
            lines.extend(text.lines().map(str::to_owned));
            puzzles.push(puzzle);
        }
        let is_damaged = random.below(2) == 0;
        if is_damaged {
            let line = random.below(lines.len());
            lines[line] = lines[line].replacen('1', random.pick(&["y", "99", "1 1", "1O", "?"]), 1);
        }
        let text = lines.join("\n");
        let (read, error) = boards(&text, usize::MAX);
        assert!(read == puzzles || error.is_some(), "seed {seed}:\n{text}");
        if !is_damaged && let Some(error) = &error {
            assert!(error.contains("may hold"), "seed {seed}:\n{text}\n{error}");
        }
        assert_eq!(boards(&text, 1), (read, error), "{text}");
    }
}

#[test]
fn junk_causes_no_panic() {
    let characters: Vec<char> = "[](){}|,;:=#/\" \t\n\n\n00112233x.-é".chars().collect();
    for seed in 0..10_000 {
        let random = &mut Random::new(seed);
        let text: String = (0..random.below(20)).map(|_| random.pick(&characters)).collect();
        assert_eq!(boards(&text, 1), boards(&text, usize::MAX), "{text}");
    }
}

#[test]
fn a_long_list_on_one_line_gives_every_board() {
    let text = format!("[{}]", ["[[1, 2, 3], [4, 0, 6], [7, 5, 8]]"; 20_000].join(", "));
    let (boards, error) = boards(text, usize::MAX);
    assert_eq!((boards.len(), error), (20_000, None));
}

#[test]
fn brackets_may_be_nested_32_deep() {
    let nested =
        |depth| boards(format!("{}1 2 3 0{}", "[".repeat(depth), "]".repeat(depth)), usize::MAX);
    assert_eq!((nested(32).0.len(), nested(32).1), (1, None));
    assert!(nested(33).1.unwrap().contains("past the limit of 32"));
}
