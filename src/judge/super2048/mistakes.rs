//! Wrong rules for the slide, as people really program them. A line has its wall at index 0.

use super::{Case, slid_text};
use crate::judge::Mistake;
use crate::super2048::Direction::{self, Down, Left, Right, Up};
use crate::super2048::tile;

/// Trying dozens of rules on a larger board would take too long.
const MAX_SIDE: usize = 500;

type Line = Vec<i128>;
type LineRule = fn(Line) -> Line;

const AGAIN: &str = "a merged tile merges again";

/// Variants of one mistake stand together.
const LINE_RULES: [(&str, &str, LineRule); 9] = [
    (AGAIN, "`2 2 4` left is `4 4 0`, not `8 0 0`", |line| stack(line, 1)),
    (AGAIN, "`2 2 4` left is `4 4 0`, not `8 0 0`", |line| stack(line, usize::MAX)),
    (AGAIN, "`2 2 4` left is `4 4 0`, not `8 0 0`", until_stable),
    (AGAIN, "`4 2 2` left is `4 4 0`, not `8 0 0`", |line| reversed(stack(reversed(line), 1))),
    ("only one merge a line", "`2 2 2 2` left is `4 4 0 0`, not `4 2 2 0`", |line| {
        pack(merge(pack(line), 1))
    }),
    ("pairs are taken from the wrong end", "`2 2 2` right is `0 2 4`, not `0 4 2`", |line| {
        reversed(slide(reversed(line)))
    }),
    ("a gap blocks a merge", "`2 0 2` left is `4 0 0`, not `2 2 0`", |line| {
        pack(merge(line, usize::MAX))
    }),
    ("a gap is left after a merge", "`2 2 2` left is `4 2 0`, not `4 0 2`", |line| {
        merge(pack(line), usize::MAX)
    }),
    ("the board is unmoved", "the answer is the input", |line| line),
];

/// People often write each direction apart, and get only some of them wrong.
const SCOPES: [(&str, &[Direction]); 5] = [
    ("", &Direction::ALL),
    ("for right and down", &[Right, Down]),
    ("for left and up", &[Left, Up]),
    ("for left and right", &[Left, Right]),
    ("for up and down", &[Up, Down]),
];

const OVERFLOWS: [(&str, LineRule); 2] = [
    ("two tiles of 1073741824 make 2147483648", |line| {
        slide(line).into_iter().map(|tile| (tile as i32).into()).collect()
    }),
    ("two tiles of 2147483648 make 4294967296", |line| {
        slide(line).into_iter().map(|tile| (tile as u32).into()).collect()
    }),
];

pub fn all() -> Vec<Mistake<Case>> {
    let by_line = LINE_RULES.into_iter().flat_map(|(name, detail, rule)| {
        SCOPES.map(|(remark, scope)| {
            let detail = if scope.len() == 4 {
                detail.to_owned()
            } else {
                format!("only {remark}: {detail}")
            };
            mistake(name, detail, move |case| {
                answer_by(if scope.contains(&case.direction) { rule } else { slide }, case)
            })
        })
    });
    let by_overflow = OVERFLOWS.map(|(detail, rule)| {
        mistake("32-bit overflow", detail.to_owned(), move |case| answer_by(rule, case))
    });
    let by_direction = direction_mix_ups().into_iter().map(|(detail, taken)| {
        mistake("a wrong direction", detail, move |case| {
            slid_text(&case.board, taken[case.direction as usize])
        })
    });
    by_line.chain(by_overflow).chain(by_direction).collect()
}

fn mistake(
    name: &'static str,
    detail: String,
    answer: impl Fn(&Case) -> String + 'static,
) -> Mistake<Case> {
    Mistake {
        name,
        detail,
        answer: Box::new(move |case| (case.side() <= MAX_SIDE).then(|| answer(case))),
    }
}

/// What left, right, up and down are taken for. The narrowest claims come first.
fn direction_mix_ups() -> Vec<(String, [Direction; 4])> {
    let mut mix_ups = Vec::new();
    for asked in Direction::ALL {
        for taken in Direction::ALL.into_iter().filter(|&taken| taken != asked) {
            let one_wrong =
                Direction::ALL.map(|direction| if direction == asked { taken } else { direction });
            mix_ups.push((format!("{asked} slides {taken}"), one_wrong));
        }
    }
    let several = [
        ("left and right are swapped", [Right, Left, Up, Down]),
        ("up and down are swapped", [Left, Right, Down, Up]),
        ("right slides left and down slides up", [Left, Left, Up, Up]),
        ("up slides left and down slides right", [Left, Right, Left, Right]),
        ("every move goes the opposite way", [Right, Left, Down, Up]),
        ("rows and columns are swapped", [Up, Down, Left, Right]),
        ("every move is a quarter turn clockwise off", [Up, Down, Right, Left]),
        ("every move is a quarter turn counterclockwise off", [Down, Up, Left, Right]),
    ];
    mix_ups.extend(several.map(|(detail, taken)| (detail.to_owned(), taken)));
    mix_ups.extend(Direction::ALL.map(|taken| (format!("every move slides {taken}"), [taken; 4])));
    mix_ups
}

fn answer_by(rule: LineRule, case: &Case) -> String {
    let (side, exponents) = (case.side(), case.board.exponents());
    let mut cells = vec![0; side * side];
    for line in 0..side {
        let tiles = (0..side).map(|step| tile::value(exponents[case.cell(line, step)]).into());
        for (step, tile) in rule(tiles.collect()).into_iter().enumerate() {
            cells[case.cell(line, step)] = tile;
        }
    }
    cells.iter().map(i128::to_string).collect::<Vec<_>>().join(" ")
}

/// The tiles without the gaps.
fn pack(mut line: Line) -> Line {
    line.retain(|&tile| tile != 0);
    line
}

/// Merges the first `most` pairs of neighbours in place, leaving gaps.
fn merge(mut line: Line, mut most: usize) -> Line {
    for index in 1..line.len() {
        if most > 0 && line[index] != 0 && line[index] == line[index - 1] {
            line[index - 1] += std::mem::take(&mut line[index]);
            most -= 1;
        }
    }
    line
}

/// The right rule, from the parts that the wrong ones are made of.
fn slide(line: Line) -> Line {
    pack(merge(pack(line), usize::MAX))
}

fn reversed(mut line: Line) -> Line {
    line.reverse();
    line
}

/// Each arriving tile merges up to `most` times in a row, with merged tiles too.
fn stack(line: Line, most: usize) -> Line {
    let mut resting = Line::new();
    for mut tile in pack(line) {
        for _ in 0..most {
            let Some(equal) = resting.pop_if(|last| *last == tile) else { break };
            tile += equal;
        }
        resting.push(tile);
    }
    resting
}

fn until_stable(line: Line) -> Line {
    let slid = slide(line.clone());
    if slid == line { line } else { until_stable(slid) }
}
