//! Which known mistakes could have made a program's answers.

use super::Mistake;

pub struct Suspects<Case>(Vec<Suspect<Case>>);

struct Suspect<Case> {
    mistake: Mistake<Case>,
    /// It gives every answer of the output that is being checked.
    fits: bool,
    /// It would have got a case wrong that the program got right, in this output or an earlier one.
    is_cleared: bool,
}

impl<Case> Suspects<Case> {
    pub fn new(mistakes: Vec<Mistake<Case>>) -> Self {
        Self(
            mistakes
                .into_iter()
                .map(|mistake| Suspect { mistake, fits: true, is_cleared: false })
                .collect(),
        )
    }

    /// Another output of the same program begins.
    pub fn next_output(&mut self) {
        self.0.iter_mut().for_each(|suspect| suspect.fits = !suspect.is_cleared);
    }

    pub fn weigh(&mut self, case: &Case, given: &[u8], is_right: bool) {
        for suspect in
            self.0.iter_mut().filter(|suspect| suspect.fits || is_right && !suspect.is_cleared)
        {
            let answer = (suspect.mistake.answer)(case);
            if !answer.is_some_and(|answer| given.eq_ignore_ascii_case(answer.as_bytes())) {
                suspect.fits = false;
                suspect.is_cleared |= is_right;
            }
        }
    }

    /// The indexes of those that fit the last output.
    pub fn fitting(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| self.0[index].fits).collect()
    }

    /// A paragraph that names those of `fitting` that are still not cleared, each name once.
    pub fn blame(&self, fitting: &[usize]) -> String {
        let suspects =
            fitting.iter().map(|&index| &self.0[index]).filter(|suspect| !suspect.is_cleared);
        let mut mistakes: Vec<&Mistake<Case>> = suspects.map(|suspect| &suspect.mistake).collect();
        mistakes.dedup_by_key(|mistake| mistake.name);
        let line = |(index, mistake): (usize, &Mistake<Case>)| {
            let lead = if index == 0 { "\n\nlikely mistake" } else { "\nor" };
            format!("{lead}: {} ({})", mistake.name, mistake.detail)
        };
        mistakes.into_iter().enumerate().map(line).collect()
    }
}
