//! What experiments have shown of a program, and the usual ways to word a case's
//! [conditions](super::Case::conditions).

use super::{AnyCase, Case};
use crate::text::{Input, Result};

/// A claim about all wrong answers needs at least this many of them.
pub const ENOUGH_FAILURES: usize = 5;

/// No problem allows a larger side, so "only up to" says nothing from here on.
const LARGEST_SIDE: usize = 100;

/// What a program made of one case.
#[derive(Clone)]
pub struct Observation {
    pub case: AnyCase,
    /// The case's [text](Case::text), by which two cases are told apart.
    pub text: String,
    /// The program's answer. `None` if the case was alone in its input, and the run crashed, passed
    /// a limit or printed malformed output.
    pub given: Option<Vec<u8>>,
    pub is_right: bool,
}

impl Observation {
    pub fn new(case: &AnyCase, given: Option<Vec<u8>>, is_right: bool) -> Self {
        Self { case: case.clone(), text: case.text(), given, is_right }
    }

    /// The case as its game's own reader gives it.
    pub fn read<T>(&self, read: impl Fn(&mut Input<&[u8]>) -> Result<T>) -> T {
        read(&mut Input::new(self.text.as_bytes())).expect("a case's text is valid")
    }
}

pub struct Evidence<'a> {
    pub failing: Vec<&'a Observation>,
    pub passing: Vec<&'a Observation>,
}

impl<'a> Evidence<'a> {
    pub fn of(observations: &'a [Observation]) -> Self {
        let (passing, failing) = observations.iter().partition(|seen| seen.is_right);
        Self { failing, passing }
    }

    /// Whether `case` was run and got a right answer.
    pub fn passes(&self, case: &dyn Case) -> bool {
        let text = case.text();
        self.passing.iter().any(|seen| seen.text == text)
    }
}

/// The texts of those `conditions` that hold.
pub fn that_hold(conditions: &[(bool, &str)]) -> Vec<String> {
    conditions.iter().filter(|(holds, _)| *holds).map(|(_, text)| text.to_string()).collect()
}

/// The conditions that a `size` meets, such as "only from side 5" if the `noun` is "side". Nearly
/// every fault needs a few cells to show, so no lower bound below `notable` is listed.
pub fn on_size(noun: &str, size: usize, notable: usize) -> Vec<String> {
    let parity = ["even", "odd"][size % 2];
    let mut conditions =
        vec![format!("only {noun} {size} fails"), format!("only when the {noun} is {parity}")];
    conditions.extend((notable..=size).rev().map(|least| format!("only from {noun} {least}")));
    conditions.extend((size..LARGEST_SIDE).map(|most| format!("only up to {noun} {most}")));
    conditions
}
