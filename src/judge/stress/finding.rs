//! All that the judge has to say of one program.

use super::Test;
use crate::judge::Verdict;
use crate::problems::mistakes::Blame;
use crate::runner::{CompileError, Usage};

#[derive(Default)]
pub struct Finding {
    pub verdict: Verdict,
    /// The known mistake that explains the failure, if one was identified.
    pub mistake: Option<Blame>,
    /// Sentences on what experiments showed, such as "only `down` fails".
    pub facts: Vec<String>,
    /// The first test that failed, even if its input is not to blame.
    pub failed_test: Option<Test>,
    /// The smallest input that fails as that test does. `None` if no input is to blame.
    pub blamed: Option<Vec<u8>>,
    /// The report for people. Its first line is a summary that can stand alone.
    pub explanation: String,
    /// Options of the judge that may help. No other field names one, so a student's report can
    /// leave them out.
    pub advice: String,
    /// The most CPU time and memory that a test took, or `None` if no test ran.
    pub usage: Option<Usage>,
    /// How many tests were answered rightly before the verdict was reached.
    pub right_tests: usize,
    /// Only a program whose answers were all right has warnings.
    pub warnings: Vec<Warning>,
}

/// Why the real judge rejects, or may reject, a program whose answers are right.
pub struct Warning {
    /// Programs read these names, so they never change.
    pub name: &'static str,
    /// For people, on one line.
    pub text: String,
    /// The verdict that follows from it. [`Verdict::Accepted`] if it only warns.
    pub verdict: Verdict,
}

impl Warning {
    pub fn rejecting(name: &'static str, text: String) -> Self {
        Self { name, text, verdict: Verdict::Rejected }
    }
}

impl Finding {
    pub fn new(verdict: Verdict, explanation: String) -> Self {
        Self { verdict, explanation, ..Self::default() }
    }

    /// The finding for a failure that every input would have, or that comes and goes.
    pub fn of_no_input(verdict: Verdict, fact: &str, details: &str) -> Self {
        let explanation = format!("No input is to blame: {fact}.\n\n{details}");
        Self {
            facts: vec![fact.to_owned()],
            ..Self::new(verdict, explanation.trim_end().to_owned())
        }
    }

    /// The finding for a solution that could not be built or run. Only a compile error is the
    /// solution's fault, so any other error gives [`Verdict::NotJudged`].
    pub fn of_error(error: &anyhow::Error) -> Self {
        let explanation = format!("{error:#}");
        let Some(error) = error.downcast_ref::<CompileError>() else {
            return Self {
                facts: vec![explanation.clone()],
                ..Self::new(Verdict::NotJudged, explanation)
            };
        };
        let advice = error.refusal.clone().unwrap_or_default();
        Self { facts: vec![error.gist()], advice, ..Self::new(Verdict::CompileError, explanation) }
    }

    pub fn has_right_answers(&self) -> bool {
        self.verdict == Verdict::Accepted || !self.warnings.is_empty()
    }

    pub fn advise(&mut self, advice: &str) {
        if !self.advice.is_empty() {
            self.advice.push('\n');
        }
        self.advice += advice;
    }
}
