//! How a command ends, and the exit code for that.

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
    KattisYes,
    KattisNo,
}

impl Status {
    pub fn kattis(is_good: bool) -> Self {
        if is_good { Self::KattisYes } else { Self::KattisNo }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::WrongUsage | Status::Malformed => 2,
            Status::NoVerdict => 3,
            Status::KattisYes => 42,
            Status::KattisNo => 43,
        })
    }
}
