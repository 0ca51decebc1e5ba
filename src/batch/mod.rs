//! Files of cases: what stands around the cases, and loops that answer them in order.

mod cases;
mod framing;
mod ordered;
mod pasted_answers;
#[cfg(test)]
pub mod testing;
mod threads;

use std::fmt::Display;
use std::io::{BufWriter, Read, Write};

pub use cases::Cases;
pub use framing::{Count, Framing, Label};
pub use ordered::Answers;
pub use threads::{Job, More};

use crate::text::{Error, Input, Result};

/// Writes each case's label and its answer. `answer_next` reads a case and returns that answer.
pub fn solve_each<R: Read, Answer: Display>(
    mut cases: Cases<R>,
    label: Label,
    output: impl Write,
    answer_next: impl Fn(&mut Input<R>) -> Result<Answer>,
) -> Result<()> {
    let mut output = BufWriter::new(output);
    while let Some(answer) = cases.next(&answer_next)? {
        write!(output, "{}{answer}", label.text(cases.done())).map_err(Error::write)?;
        if cases.input.is_idle() {
            output.flush().map_err(Error::write)?;
        }
    }
    output.flush().map_err(Error::write)
}

/// Like [`solve_each`], for cases that may take long. Each thread answers one case at a time.
///
/// `answer` also gets a function that says whether answers are still wanted. It says no once the
/// output or an earlier case has failed.
pub fn search_each<Case>(
    mut next_case: impl FnMut() -> Result<Option<Case>> + Send,
    label: Label,
    output: impl Write + Send,
    threads: usize,
    answer: impl Fn(Case, &dyn Fn() -> bool) -> Result<String> + Sync,
) -> Result<()> {
    // A batch here is one case with its number.
    let mut number = 0;
    let read = |batch: &mut Option<(u64, Case)>| {
        let Some(case) = next_case()? else { return Ok(More::No) };
        number += 1;
        *batch = Some((number, case));
        Ok(More::Perhaps)
    };
    let write = |batch: &mut Option<(u64, Case)>, answers: &mut Answers<'_>| {
        let Some((number, case)) = batch.take() else { return Ok(()) };
        let text = answer(case, &|| answers.are_wanted())
            .map_err(|error| Error::invalid(format!("case {number}: {error}")))?;
        answers.push(label.text(number).as_bytes());
        answers.push(text.as_bytes());
        Ok(())
    };
    Job::new(read, write, output).run_on_threads(threads)
}
