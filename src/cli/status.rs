//! How a command ends, and the exit code for that.

use std::fmt;
use std::ops::RangeInclusive;
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    /// Bad input, an I/O error, or a wrong answer.
    Failure,
    WrongUsage,
    /// testlib's "presentation error".
    Malformed,
    /// testlib's "fail": the judge could not judge.
    NoVerdict,
    /// Whether a validator for Kattis accepts what it was given.
    Kattis(bool),
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::WrongUsage | Status::Malformed => 2,
            Status::NoVerdict => 3,
            Status::Kattis(true) => 42,
            Status::Kattis(false) => 43,
        })
    }
}

/// Wrong usage that shows only when arguments are seen together.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl WrongUsage {
    /// Returns the `value` of an `option` if it is in `range`, and is an error otherwise.
    pub fn unless_within(
        option: &str,
        value: usize,
        range: RangeInclusive<usize>,
    ) -> Result<usize, Self> {
        if range.contains(&value) {
            return Ok(value);
        }
        let (first, last) = range.into_inner();
        Err(Self(format!("expected a {option} from {first} to {last}, found {value}")))
    }
}

impl fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}
