//! Text that people paste with a sample: its answers, beside it or below it.

use std::io::Read;

use crate::text::note::Note;
use crate::text::{Input, Line, Result, Titles};

/// If `line` shows that the file is no input, says what it is instead, for an error message.
pub fn other_kind_of_file(line: Line<'_>) -> Option<String> {
    let remark = match before_label(line) {
        Some(before) if before.is_blank() => "this is an answer file, not an input",
        Some(before) if before.starts_with_number() => {
            "the sample's output was pasted beside its input; copy the input alone"
        }
        _ => return line.is_binary().then(|| format!("binary data: {line}")),
    };
    Some(format!("{line}: {remark}"))
}

/// Whether the answers begin at `line`: it is `Case #1:`, or a heading such as `Sample Output`.
pub fn opens_answers(line: Line<'_>) -> bool {
    before_label(line).is_some_and(Line::is_blank)
        || is_heading(line, &["output", "answer", "출력", "输出"])
}

/// Reads to the end if the rest is pasted answers, perhaps under titles. Returns whether it was.
pub fn skip_answers(input: &mut Input<impl Read>) -> Result<bool> {
    let mut titles = Titles::default();
    loop {
        match input.next_line()? {
            Some(line) if opens_answers(line) => break,
            Some(line) if titles.skip(line, line.starts_with_number()) => {}
            _ => return Ok(false),
        }
    }
    skip_to_end(input)?;
    Ok(true)
}

/// Passes over pasted answers, up to the end of the input.
pub fn skip_to_end(input: &mut Input<impl Read>) -> Result<()> {
    while let Some(line) = input.next_line()? {
        if is_heading(line, &["input", "입력", "输入"]) {
            return Err(line.error(format!("a file holds one input, but another begins: {line}")));
        }
    }
    Ok(())
}

/// Whether `line` holds an answer itself, as `답 32` and `=> 16` do. `Sample Output 1` is a
/// heading instead, with its answer below.
pub fn is_answer_note(line: Line<'_>) -> bool {
    Note::parse(line).is_some_and(|note| note.words.len() == 1)
}

/// What stands before `Case #`, if the line has that label outside a comment.
fn before_label(line: Line<'_>) -> Option<Line<'_>> {
    let mut tokens = line.tokens();
    let words_before = tokens.position(|token| token.is("case"))?;
    // A `#` begins a comment, so `Case` is the last token of a line with a label.
    let is_label = tokens.next().is_none() && line.text.contains(&b'#');
    is_label.then(|| line.split(words_before).0)
}

fn is_heading(line: Line<'_>, words: &[&str]) -> bool {
    let text = String::from_utf8_lossy(line.without_comment().text).to_lowercase();
    !line.starts_with_number() && words.iter().any(|word| text.contains(word))
}
