//! What the judge can say of a program.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    Malformed,
    Crash,
    TimeLimit,
    MemoryLimit,
    /// The same input gives different results.
    Flaky,
    NoOutput,
    /// The answers are right, but the program breaks a rule of its judge.
    Rejected,
    CompileError,
    /// The solution could not be judged, through no fault of its own.
    #[default]
    NotJudged,
}

impl Verdict {
    /// Programs read these names, so they never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::Malformed => "malformed",
            Self::Crash => "crash",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::Flaky => "flaky",
            Self::NoOutput => "no-output",
            Self::Rejected => "rejected",
            Self::CompileError => "compile-error",
            Self::NotJudged => "not-judged",
        }
    }
}
