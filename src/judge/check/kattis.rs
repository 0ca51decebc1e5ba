//! The arguments that a Kattis/ICPC package gives to its output validator, such as
//! `case_sensitive`. They mean here what they mean to Kattis's default validator.

use anyhow::{Result, ensure};

use super::answer_file::is_space;
use crate::text::{decode, quote};

#[derive(Default, PartialEq)]
pub struct Strictness {
    case_sensitive: bool,
    space_change_sensitive: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

impl Strictness {
    /// Unknown words are passed over, since a package may give all its validators the same ones.
    pub fn parse<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut strictness = Self::default();
        while let Some(word) = words.next() {
            match word {
                "case_sensitive" => strictness.case_sensitive = true,
                "space_change_sensitive" => strictness.space_change_sensitive = true,
                "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                    let number = words.next().and_then(|number| parse_float(number.as_bytes()));
                    ensure!(number.is_some(), "expected a number after `{word}`");
                    if word != "float_relative_tolerance" {
                        strictness.absolute_tolerance = number;
                    }
                    if word != "float_absolute_tolerance" {
                        strictness.relative_tolerance = number;
                    }
                }
                _ => {}
            }
        }
        Ok(strictness)
    }

    /// `output`, with each number that is close enough to the `answer`'s replaced by that one.
    pub fn rounded(&self, output: &[u8], answer: &[u8]) -> Vec<u8> {
        let mut right_words = runs(answer).filter(|run| !is_spacing(run));
        let mut rounded = Vec::new();
        for given in runs(output) {
            let right = if is_spacing(given) { None } else { right_words.next() };
            match right {
                Some(right) if self.is_close(given, right) => rounded.extend(right),
                _ => rounded.extend(given),
            }
        }
        rounded
    }

    fn is_close(&self, given: &[u8], right: &[u8]) -> bool {
        let (Some(given), Some(right)) = (parse_float(given), parse_float(right)) else {
            return false;
        };
        let error = (given - right).abs();
        self.absolute_tolerance.is_some_and(|most| error <= most)
            || self.relative_tolerance.is_some_and(|most| error <= most * right.abs())
    }

    /// The first place where an output that is otherwise right is not strict enough.
    pub fn violation(&self, raw_output: &[u8], raw_answer: &[u8]) -> Option<String> {
        let (output, answer) = (&decode(raw_output), &decode(raw_answer));
        if self.space_change_sensitive && (output == raw_output) != (answer == raw_answer) {
            let fault = "only one of the output and the answer has a byte order mark or is UTF-16";
            return Some(format!("line 1: {fault} (space_change_sensitive)"));
        }
        let mut right_runs = runs(answer).filter(|run| self.compares(run));
        let mut line = 1;
        // An empty run stands for the end of a file.
        for given in runs(output).chain([&b""[..]]) {
            if self.compares(given) {
                let right = right_runs.next().unwrap_or_default();
                if let Some(rule) = self.broken_rule(given, right) {
                    let (right, given) = (describe(right), describe(given));
                    return Some(format!("line {line}: expected {right}, found {given} ({rule})"));
                }
            }
            line += memchr::memchr_iter(b'\n', given).count();
        }
        None
    }

    fn compares(&self, run: &[u8]) -> bool {
        self.space_change_sensitive || !is_spacing(run)
    }

    /// Two words may differ and both be right, as two paths do, so only their case is compared.
    fn broken_rule(&self, given: &[u8], right: &[u8]) -> Option<&'static str> {
        if given == right {
            return None;
        }
        if is_spacing(given) || is_spacing(right) {
            return Some("space_change_sensitive");
        }
        let differs_in_case = given.eq_ignore_ascii_case(right)
            || given.len() == right.len() && has_lower_case(given) != has_lower_case(right);
        (self.case_sensitive && differs_in_case).then_some("case_sensitive")
    }
}

fn is_spacing(run: &[u8]) -> bool {
    run.first().is_some_and(is_space)
}

fn has_lower_case(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_lowercase)
}

fn describe(run: &[u8]) -> String {
    if run.is_empty() { "the end".to_owned() } else { quote(run) }
}

/// Words, and the white space between them.
fn runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|first, second| is_space(first) == is_space(second))
}

fn parse_float(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
