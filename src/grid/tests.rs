//! Random boards, written in random combined forms and sometimes damaged.

use std::io::Read;

use crate::batch::testing::trickle;
use crate::random::Random;
use crate::super2048::pasted::{Options, Squares, read_board};
use crate::super2048::{Board, tile};

type Cells = Vec<Vec<String>>;

/// With `has_corners`, no row or column at the edge is empty, so none can be taken for padding.
fn board(width: usize, height: usize, has_corners: bool, random: &mut Random) -> Board {
    let tiles: &[u8] =
        random.pick(&[&[0, 0, 1, 2, 4, 11, 40][..], &[0, 0, 0, 0, 0, 1], &[1, 2, 7]]);
    let mut cells: Vec<u8> = (0..width * height).map(|_| random.pick(tiles)).collect();
    cells[random.below(width * height)] = 3;
    if has_corners {
        for corner in [0, width - 1, width * (height - 1), width * height - 1] {
            cells[corner] = random.pick(&[3, 5]);
        }
    }
    Board::from_exponents(width, cells)
}

fn spell(board: &Board, exponents: bool, empty: &str) -> Cells {
    let cell = |&exponent: &u8| match exponent {
        0 => empty.to_owned(),
        _ if exponents => exponent.to_string(),
        _ => tile::value(exponent).to_string(),
    };
    board.exponents().chunks(board.width()).map(|row| row.iter().map(cell).collect()).collect()
}

/// Spoils one row: a cell is lost, added or mistyped, or every cell is an unknown sign.
fn damage(cells: &mut Cells, random: &mut Random) {
    let (row, column) = (random.below(cells.len()), random.below(cells[0].len()));
    match random.below(4) {
        3 => cells[row].fill(random.pick(&["#", "?", "x", "E"]).to_owned()),
        0 => drop(cells[row].remove(column)),
        1 => cells[row].insert(column, "2".to_owned()),
        _ => {
            cells[row][column] = random
                .pick(&["99", "x", "2O", "oops", "-2", "2.5", "?", "#N/A", "about 2"])
                .to_owned()
        }
    }
}

/// What stands before the rows, before a row, between cells, after a row, between rows and at the
/// end.
type Layout = [&'static str; 6];

/// Layouts in which a cell may be left unwritten.
const GRIDS: [Layout; 8] = [
    ["", "", ",", "", "\n", ""],
    ["", "\"", "\";\"", "\"", "\n", ""],
    ["", "", "\t", "", "\n", ""],
    ["+--+--+\n", "| ", " | ", " |", "\n+--+--+\n", "\n+--+--+"],
    ["┌──┬──┐\n", "│", "│", "│", "\n├──┼──┤\n", "\n└──┴──┘"],
    ["╔══╗\n", "║ ", " │ ", " ║", "\n", "\n╚══╝"],
    ["| a | b |\n|:-:|:-:|\n", "| ", " | ", " |", "\n", ""],
    ["", "", " | ", "", "\n---+---\n", ""],
];

const OTHERS: [Layout; 17] = [
    ["", "", " ", "", "\n", ""],
    ["", "  ", "\u{a0} ", " # a row", "\n\n", ""],
    ["-----\n", "| ", " ", " |", "\n", "\n-----"],
    ["", "[", ", ", "]", "\n", ""],
    ["", "(", ", ", ")", ",\n", ""],
    ["[", "[", ",", "]", ",", "]"],
    ["[", "[", " ", "]", "\n ", "]"],
    ["[\n", " [\n  ", ",\n  ", "\n ]", ",\n", "\n]"],
    ["array([", "[", ", ", "]", ",\n", "], dtype=int32)"],
    ["int board[H][W] = {\n", "{", ", ", "}", ", // a row\n", "\n};"],
    ["int[][] b = new int[][] {", "new int[]{", ", ", "}", ", ", "};"],
    ["let b: [[u32; 4]; 4] = vec![", "vec![", ", ", "]", ",\n", ",];"],
    ["b := [][]int{", "{", ", ", "}", ", ", "}"],
    ["val b = listOf(", "listOf(", ", ", ")", ", ", ")"],
    ["{\"size\": [4, 4], \"id\": \"#[\", \"rows\": [", "[", ", ", "]", ", ", "], \"score\": 6}"],
    ["{\n'game': {'last': [[0, 1]],\n'board': [", "['", "', '", "']", ",\n", "]}\n}"],
    ["A = [", "", " ", "", "; ", "]"],
];

const TITLES: [&str; 8] = [
    "",
    "",
    "Super 2048\nScore: 128\n",
    "shape (2, 2)\n",
    "Board (after 3 moves)\n\n",
    "\u{feff}```text\n",
    "# 2 boards\n",
    "torch.Size([4, 4])\n",
];

fn write(board: &Board, exponents: bool, is_damaged: bool, random: &mut Random) -> String {
    let is_grid = random.below(3) == 0;
    let [top, left, between, right, below, bottom] =
        random.pick(if is_grid { &GRIDS } else { &OTHERS });
    let empty = random.pick(&["0", "0", ".", "-", "_", "*", "-1", "null", "None"]);
    let mut cells =
        spell(board, exponents, if is_grid && random.below(2) == 0 { "" } else { empty });
    if is_damaged {
        damage(&mut cells, random);
    }
    let rows: Vec<String> =
        cells.iter().map(|row| format!("{left}{}{right}", row.join(between))).collect();
    let text = format!("{}{top}{}{bottom}\n", random.pick(&TITLES), rows.join(below));
    text.replace('\n', random.pick(&["\n", "\r\n", "\r"]))
}

/// The board, or the error's text.
fn one(text: &str, options: Options, read_size: usize) -> Result<Board, String> {
    let source = trickle(text.as_bytes(), read_size);
    read_board(source, options, drop).map_err(|error| error.to_string())
}

/// The boards before the first error, and that error's text.
fn squares(text: &str, options: Options, read_size: usize) -> (Vec<Board>, Option<String>) {
    let mut reader = Squares::new(trickle(text.as_bytes(), read_size), options, 2..=8);
    let mut boards = Vec::new();
    loop {
        match reader.next(drop) {
            Ok(Some(board)) => boards.push(board),
            end => return (boards, end.err().map(|error| error.to_string())),
        }
    }
}

const WHOLE: usize = usize::MAX;

#[test]
fn a_board_reads_as_itself_or_is_refused() {
    let mut refused = 0;
    for seed in 0..4000 {
        let random = &mut Random::new(seed);
        let width = random.between(3, 5);
        let height = random.pick(&[width, width, 3, 4, 5]);
        let [exponents, is_damaged, has_corners] = [(); 3].map(|()| random.below(2) == 0);
        let board = board(width, height, has_corners || width != height, random);
        let text = write(&board, exponents, is_damaged, random);
        let options = Options { width: None, exponents };
        match one(&text, options, WHOLE) {
            Ok(read) => assert_eq!(read, board, "seed {seed}:\n{text}"),
            Err(_) => refused += usize::from(!is_damaged),
        }
        // Damage can leave the top of a tall board as a square.
        if width == height || !is_damaged {
            let (read, error) = squares(&text, options, WHOLE);
            assert!(error.is_some() || read == [board], "seed {seed}:\n{text}");
        }
    }
    // A few whole boards have a second reading, such as a tall one with blank lines in it.
    assert!(refused < 40, "{refused} of about 2000 whole boards were refused");
}

#[test]
fn two_boards_are_never_one() {
    for seed in 0..1000 {
        let random = &mut Random::new(seed);
        let side = random.between(3, 5);
        let boards = [(); 2].map(|()| board(side, side, true, random));
        let text =
            boards.each_ref().map(|board| write(board, false, false, &mut Random::new(seed)));
        // One more blank line parts boards that have one between their rows.
        let text = text.join(random.pick(&["\n\n\n", "\nNext:\n"]));
        assert!(one(&text, Options::default(), WHOLE).is_err(), "{text}");
        let (read, error) = squares(&text, Options::default(), WHOLE);
        assert!(boards.starts_with(&read), "{text}");
        let is_in_doubt = error.as_ref().is_some_and(|error| error.contains("may be"));
        assert!(read.len() == 2 && error.is_none() || is_in_doubt, "{text}{error:?}");
    }
}

#[test]
fn the_result_is_the_same_however_the_bytes_arrive() {
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let mut text = String::new();
        for _ in 0..random.between(1, 3) {
            let board = board(random.between(2, 4), random.between(2, 4), false, random);
            text += &write(&board, false, random.below(4) == 0, random);
        }
        let options = Options::default();
        for size in [1, random.between(2, 40)] {
            assert_eq!(one(&text, options, size), one(&text, options, WHOLE), "{text}");
            assert_eq!(squares(&text, options, size), squares(&text, options, WHOLE), "{text}");
        }
    }
}

#[test]
fn junk_causes_no_panic() {
    let characters: Vec<char> = "[](){}|,;:=#/*\"'\\ \t\n\n0224x.+-é".chars().collect();
    for seed in 0..10_000 {
        let random = &mut Random::new(seed);
        let text: String = (0..random.below(30)).map(|_| random.pick(&characters)).collect();
        let options = Options { width: random.pick(&[None, Some(1), Some(2)]), exponents: false };
        if let Ok(board) = one(&text, options, WHOLE) {
            let options = Options { width: Some(board.width()), ..options };
            assert_eq!(one(&board.to_string(), options, WHOLE), Ok(board), "{text}");
        }
        let (boards, _) = squares(&text, options, WHOLE);
        assert!(boards.iter().all(|board| board.width() == board.height()), "{text}");
    }
}

/// A pipe whose writer is waiting for an answer.
pub struct Silent;

impl Read for Silent {
    fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
        panic!("the reader waited for more input");
    }
}

#[test]
fn a_bot_gets_each_board_read_without_sending_more() {
    for (text, count) in [
        ("2 0\n0 4\n2 4\n4 2\n", 2),
        ("2\t0\t\n0\t4\t\n2\t4\t\n4\t2\t\n", 2),
        ("2,,\n,,4\n,,\n", 1),
        ("| 2 | 0 |\n| 0 | 4 |\n", 1),
        ("| 2 |   |\n|   | 4 |\n", 1),
        ("| 2 |   |\n|   |   |\n\n", 1),
        ("{\"board\": [[2, 0], [0, 4]]}\n[2, 0]\n[0, 4]\n", 2),
        ("0 0 2 0 0 0 0 0 4\n", 1),
    ] {
        let mut reader = Squares::new(text.as_bytes().chain(Silent), Options::default(), 2..=8);
        for _ in 0..count {
            assert!(reader.next(drop).unwrap().is_some(), "{text}");
        }
    }
}

#[test]
fn a_row_is_neither_lost_nor_taken_from_another_board() {
    for text in [
        "2 2 0 0\n0 0 0 2\n0 0 4 4\n----",
        "2 2 0 0\n----\n0 0 0 2\n0 0 4 4",
        "2 2 0 0\n0 0 0 2\n1k 2k 0 0",
        "2 2 0 0\n0 0 0 2\n[ ] [ ] [ ] [ ]",
        "3x3\n2 0 4\n0 8 8",
        "[[2, 0], [], [0, 4]]",
        "4 # # a row",
        "before: 2 0 2 4\nafter: 4 4 0 0",
        "2 0 2 4\nexpected: 4 4 0 0",
        "2 0 2 4\n\n4 4 0 0",
        "[2, 0, 2, 4] - [4, 4, 0, 0]",
        "1. [2, 0, 2, 4]\n2. [4, 4, 0, 0]",
        "{\"board\": \"[[2, 0, 4], [0, 8, 8]]\"}",
    ] {
        assert!(one(text, Options::default(), WHOLE).is_err(), "{text}");
    }
}

#[test]
fn a_list_keeps_its_shape_in_code_that_is_understood() {
    let board = Board::from_rows([[2, 0, 4], [0, 8, 8]]).unwrap();
    for text in [
        "Row 0: [2, 0, 4]\nRow 1: [0, 8, 8]",
        "np.array([2, 0, 4, 0, 8, 8]).reshape(-1, 3)",
        "np.array([2, 0, 4, 0, 8, 8]).reshape(2, -1)",
        "board:\n  - [2, 0, 4]\n  - [0, 8, 8]",
        "2x3\n2 0 4 0 8 8",
        "{\"board\": [2, 0, 4, 0, 8, 8], \"width\": 3}",
        "[2, 0, 4\n 0, 8, 8]",
        "([2, 0, 4], [0, 8, 8])",
        "([[2, 0, 4], [0, 8, 8]], 12, True)",
        "np.array([[2, 0, 4], [0, 8, 8]], np.int32).tolist()",
        "Input: board = [[2, 0, 4], [0, 8, 8]], way = left",
        "`Board::from_rows([[2, 0, 4], [0, 8, 8]])`",
        "np.matrix([[np.int64(2), 0, 4], [None, Some(8), 8]], dtype=object)",
        "Game(score=4, board=[[2, 0, 4], [0, 8, 8]], at=time(1, 2, 3))",
        "int b[2][3] = {2, 0, 4, 0, 8, 8};",
        "int b[][3] =\n{2, 0, 4, 0, 8, 8};",
        "b := [2][3]int{{2, 0, 4}, {0, 8, 8}}",
        "std::array<std::array<int, 3>, 2> b{2, 0, 4, 0, 8, 8};",
        "cases[1][5] = {/* top */ {2, 0, 4}, {0, 8, 8}};",
        "vector<vector<int>> b({{2, 0, 4}, {0, 8, 8}});",
        "Board b{{2, 0, 4}, {0, 8, 8}};",
        "const b = [[2, 0, 4], [0, 8, 8]] as const;",
        "(array([[2, 0, 4], [0, 8, 8]]), {})",
        "let b = Board::new([[2, 0, 4], [0, 8, 8]]);",
        "Board::from([[2, 0, 4], [0, 8, 8]])",
        "console.log([[2, 0, 4], [0, 8, 8]])",
        ">>> return [[2, 0, 4], [0, 8, 8]]",
    ] {
        assert_eq!(one(text, Options::default(), WHOLE).as_ref(), Ok(&board), "{text}");
    }
}

#[test]
fn a_list_in_code_that_is_not_understood_is_refused() {
    for text in [
        "matrix(c(2, 0, 0, 8, 4, 8), nrow=2)",
        "matrix(list(2, 0, 0, 8, 4, 8), nrow=2)",
        "matrix(0, 4, 4)",
        "np.array(B).T",
        "np.array(np.array(B).T)",
        "{\"board\": np.array(B).T, \"score\": 4}",
        "{\"board\": np.rot90(B), \"last\": B}",
        "np.array(B).reshape(3, 2)",
        "np.array([2, 0, 4, 0, 8, 8]).reshape(3, 2).T",
        "np.array([2, 0, 4, 0, 8, 8]).reshape(3, 2, order='F')",
        "np.flip(B, axis=0)",
        "list(zip(*B))",
        "B[::-1]",
        "B[0]",
        "B * 2",
        "B + [[2, 2, 0]]",
        "np.array(B).dot([1, 2, 4])",
        "cbind(c(2, 0, 4), c(0, 8, 8))",
        "A = [2 0 4; 0 8 8]'",
        "[np.zeros(4), np.zeros(4), np.zeros(4)]",
        "[[2, 0], [0, 4], [{\"value\": 2}, {\"value\": 4}]]",
        "[{\"value\": 2}, 0, 2, 4]",
        "[0, 2, 4, last=2]",
        "np.zeros_like(B, dtype=int)",
        "np.rot90(m=B)",
        "4 - np.array(B)",
        "b += B",
        "np.log(B)",
        "Matrix2::from(B)",
        "matrix(c(2, 0, 4))",
        "vector<int> b(16, 2, 4);",
        "int b[2][4] = {{2, 0, 4}, {0, 8, 8}};",
        "int b[N][N] = {2, 0, 4, 8};",
        "int b[4] = {2, 0, 4};",
        "np.array([2, 0, 4, 8]).reshape(h, w)",
    ] {
        let text = text.replace('B', "[[2, 0, 4], [0, 8, 8]]");
        let error = one(&text, Options::default(), WHOLE).expect_err(&text);
        assert!(error.contains("cannot tell"), "{text}: {error}");
    }
}

#[test]
fn an_error_quotes_the_unknown_code_as_it_was_written() {
    for (before, code) in [
        ("[", "Tile(2), 0, 2, 4]"),
        ("[", "pow(2,3), 0, 2, 4]"),
        ("[0, ", "2 * 2, 4]"),
        ("", "2**np.array([[2,0],[4,8]])"),
        ("b = ", "2 * np.array([[2,0],[4,8]])"),
        ("", "1 << np.array([[2,0],[4,8]])"),
        ("", "Transpose[{{2,0},{4,8}}]"),
        ("", "transpose [[2,0],[4,8]]"),
        ("{\"board\": ", "transpose [[2,0],[4,8]]}"),
        ("", "foo([[2,0],[4,8]])"),
        ("", "int b[3][2] = {{2,0},{4,8}}"),
        ("np.array([[2,0],[4,8]])", ".T"),
        ("np.array([2,0,4,0,8,8])", ".reshape(2, 3, order=\"F\")"),
        ("[[2,0],[4,8]]", "[::-1]"),
    ] {
        let error = one(&[before, code].concat(), Options::default(), WHOLE).expect_err(code);
        assert!(error.contains(&format!("`{code}`")), "{error}");
    }
}

#[test]
fn a_sign_in_a_spreadsheet_is_no_heading() {
    for sign in ["?", ":", "=", "? ?"] {
        let text = format!(",{sign},,\n,2,,2\n4,,,8\n,,16,16\n");
        let error = one(&text, Options::default(), WHOLE).expect_err(sign);
        assert!(error.contains("may be a row"), "{error}");
    }
}
