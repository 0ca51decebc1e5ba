//! What stands around a problem's cases and answers. The solver and the judge both take it from
//! a [`Framing`].

use std::fmt::Display;
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq)]
pub struct Framing {
    pub count: Count,
    pub label: Label,
}

/// How an input says where its cases end.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    /// Their number, T, comes first.
    First,
    /// There is one case.
    One,
    /// They go on to the end of the input.
    UntilEnd,
}

/// What marks the answer to case i. Where a file has several answers and no labels, the judge tells
/// them apart by their lines, so each answer must be one line.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    /// `Case #i:` on a line of its own.
    AboveAnswer,
    /// `Case #i:` at the start of the answer's line.
    BeforeAnswer,
    /// `#i` on a line of its own.
    Number,
    /// No label, but a blank line between one answer and the next.
    BlankLineBetween,
    Absent,
}

impl Framing {
    pub const KICK_START: Self = Self { count: Count::First, label: Label::AboveAnswer };

    /// Writes an input of `total` cases. Each case's `Display` must give its whole lines.
    pub fn write_input(
        self,
        mut out: impl Write,
        total: u64,
        cases: impl IntoIterator<Item: Display>,
    ) -> io::Result<()> {
        if self.count == Count::First {
            writeln!(out, "{total}")?;
        }
        cases.into_iter().try_for_each(|case| write!(out, "{case}"))?;
        out.flush()
    }
}

impl Label {
    /// The label of case `number`, with the space or line end that follows it.
    pub fn text(self, number: u64) -> String {
        match self {
            Self::AboveAnswer => format!("Case #{number}:\n"),
            Self::BeforeAnswer => format!("Case #{number}: "),
            Self::Number => format!("#{number}\n"),
            Self::BlankLineBetween if number > 1 => "\n".to_owned(),
            Self::BlankLineBetween | Self::Absent => String::new(),
        }
    }
}
