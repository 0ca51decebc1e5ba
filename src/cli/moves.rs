//! `super2048 move`: plays moves on one board.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use clap::Args;

use super::arguments::Files;
use super::note;
use crate::batch::{CANNOT_WRITE, counted, quote};
use crate::super2048::{Board, Direction, Slide, bare};

#[derive(Args)]
pub struct Arguments {
    /// Moves such as `up,down,left` or `UDL`, in either case
    #[arg(value_parser = parse_moves)]
    moves: Moves,
    #[command(flatten)]
    files: Files,
    /// Print the board after each move, with its direction and points
    #[arg(long)]
    steps: bool,
    /// Print JSON: the board, the score, whether anything moved, and the legal moves
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Moves(Vec<Direction>);

fn parse_moves(text: &str) -> Result<Moves, String> {
    let mut moves = Vec::new();
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::as_bytes) {
        let initials = || word.chunks(1).map(Direction::parse).collect();
        let parsed: Option<Vec<Direction>> =
            Direction::parse(word).map(|name| vec![name]).or_else(initials);
        moves.extend(parsed.ok_or_else(|| {
            format!("expected left, right, up, down or their initials, found {}", quote(word))
        })?);
    }
    if moves.is_empty() { Err("expected at least one move".to_owned()) } else { Ok(Moves(moves)) }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (source, mut output) = arguments.files.open("a board, a row a line")?;
    let mut board = bare::read_board(source, note)?;
    let mut out = BufWriter::new(&mut output.writer);
    let mut total = Slide { moved: false, points: 0 };
    for (number, &direction) in (1_usize..).zip(&arguments.moves.0) {
        let slide =
            board.slide(direction).with_context(|| format!("move {number} ({direction})"))?;
        total = Slide { moved: total.moved || slide.moved, points: total.points + slide.points };
        let written = match (arguments.steps, arguments.json) {
            (true, true) => write_json(&mut out, &board, slide),
            (true, false) => {
                let remark = if slide.moved { "" } else { ", nothing moved" };
                let points = counted(slide.points, "point");
                write!(out, "Move #{number}: {direction}, {points}{remark}\n{board}")
            }
            (false, _) if number < arguments.moves.0.len() => continue,
            (false, true) => write_json(&mut out, &board, total),
            (false, false) => write!(out, "{board}"),
        };
        written.and_then(|()| out.flush()).context(CANNOT_WRITE)?;
    }
    drop(out);
    output.commit()
}

/// Lists of numbers and of plain words look the same in Rust's debug form as in JSON.
fn write_json(
    out: &mut impl Write,
    board: &Board,
    Slide { moved, points }: Slide,
) -> io::Result<()> {
    for (index, row) in board.rows().enumerate() {
        write!(out, "{}{row:?}", if index == 0 { r#"{"board": ["# } else { ", " })?;
    }
    let legal: Vec<&str> = board.legal_moves().map(Direction::name).collect();
    writeln!(out, r#"], "score": {points}, "moved": {moved}, "legal": {legal:?}}}"#)
}
