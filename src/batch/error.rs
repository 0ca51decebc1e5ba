//! The one error type: bad input with its place, or a failed read or write.

use std::{fmt, io};

pub const CANNOT_WRITE: &str = "cannot write the output";

pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, or a failed read or write.
///
/// The message names the line, the case, what was found and what was expected. After a failed
/// read or write, [`source`](std::error::Error::source) is the [`io::Error`].
#[derive(Debug)]
pub struct Error(Box<Kind>);

#[derive(Debug)]
enum Kind {
    Invalid { line: Option<u64>, case: Option<(u64, u64)>, message: String },
    Read(io::Error),
    Write(io::Error),
}

impl Error {
    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self(Box::new(Kind::Invalid { line: None, case: None, message: message.into() }))
    }

    pub(crate) fn read(cause: io::Error) -> Self {
        Self(Box::new(Kind::Read(cause)))
    }

    pub(crate) fn write(cause: io::Error) -> Self {
        Self(Box::new(Kind::Write(cause)))
    }

    pub(crate) fn on_line(mut self, number: u64) -> Self {
        if let Kind::Invalid { line, .. } = &mut *self.0 {
            *line = Some(number);
        }
        self
    }

    pub(crate) fn in_case(mut self, number: u64, total: u64) -> Self {
        if let Kind::Invalid { case, .. } = &mut *self.0 {
            *case = Some((number, total));
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Kind::Read(_) => f.write_str("cannot read the input"),
            Kind::Write(_) => f.write_str(CANNOT_WRITE),
            Kind::Invalid { line, case, message } => match (line, case) {
                (Some(line), Some((case, total))) => {
                    write!(f, "line {line}, case {case} of {total}: {message}")
                }
                (Some(line), None) => write!(f, "line {line}: {message}"),
                (None, _) => f.write_str(message),
            },
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &*self.0 {
            Kind::Read(cause) | Kind::Write(cause) => Some(cause),
            Kind::Invalid { .. } => None,
        }
    }
}
