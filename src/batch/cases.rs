//! Reads what stands around the cases: perhaps a title, the count if there is one, and the end.

use std::io::Read;

use super::Count;
use super::pasted_answers::{
    is_answer_note, opens_answers, other_kind_of_file, skip_answers, skip_to_end,
};
use crate::text::{Error, ErrorKind, Input, Line, Result, Titles};

const COUNT: &str = "the number of cases T";

/// A file of cases that is being read. It counts them, and the game's own reader reads each one.
pub struct Cases<R> {
    pub input: Input<R>,
    /// Whether the source is a file on disk, in which a read never waits for a writer.
    pub is_on_disk: bool,
    /// Whether a file of a one-case problem may hold several samples. The judge takes only one.
    pub allows_samples: bool,
    count: Count,
    /// How many cases the input says that it has.
    total: Option<u64>,
    done: u64,
    /// The line of a note such as `answer: 8` that has just been skipped. What follows it is either
    /// the next sample or more of that answer.
    answer_line: Option<u64>,
    note: Box<dyn FnMut(String) + Send>,
}

impl<R: Read> Cases<R> {
    /// Reads up to the first case. `opens_case` says whether a line begins a case, and so is no
    /// title. `note` is called with a message for the user about any text that is skipped.
    pub fn open(
        source: R,
        count: Count,
        opens_case: impl Fn(Line<'_>) -> bool,
        mut note: impl FnMut(String) + Send + 'static,
    ) -> Result<Self> {
        let mut input = Input::new(source);
        let expected = if count == Count::First { COUNT } else { "a case" };
        let titles = skip_titles(&mut input, &opens_case, expected)?;
        let total = match count {
            Count::First => Some(read_count(&mut input, &opens_case)?),
            Count::One => Some(1),
            Count::UntilEnd => None,
        };
        for title in titles.0 {
            note(title);
        }
        Ok(Self {
            input,
            is_on_disk: false,
            allows_samples: false,
            count,
            total,
            done: 0,
            answer_line: None,
            note: Box::new(note),
        })
    }

    /// How many cases have been read.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// How many more cases may follow.
    pub fn left(&self) -> u64 {
        self.total.map_or(u64::MAX, |total| total - self.done)
    }

    /// Reads the next case with `read`. After the last, checks that no more follow.
    #[inline]
    pub fn next<T>(&mut self, read: impl FnOnce(&mut Input<R>) -> Result<T>) -> Result<Option<T>> {
        if !self.has_more()? {
            return Ok(None);
        }
        self.done += 1;
        match read(&mut self.input) {
            Ok(case) => {
                if self.count == Count::One && self.done == 2 {
                    let note =
                        "a file of this problem holds one case, but more follow; answered each";
                    (self.note)(note.to_owned());
                }
                Ok(Some(case))
            }
            // What looked like a further sample was more of the pasted answer above it.
            Err(error) if error.kind() == ErrorKind::InvalidInput && self.answer_line.is_some() => {
                self.done -= 1;
                self.skip_rest_of_answer()?;
                Ok(None)
            }
            // A message need not name the only case.
            Err(error) if self.count == Count::One && self.done == 1 => Err(error),
            Err(error) => Err(error.in_case(self.done, self.total)),
        }
    }

    /// Counts cases that `super2048::fast` has read without [`Self::next`]. They must be within the
    /// total.
    pub fn add_done(&mut self, count: u64) {
        self.done += count;
    }

    /// Whether another case is due. If not, only pasted answers may follow, and they are skipped.
    fn has_more(&mut self) -> Result<bool> {
        if self.total.is_some_and(|total| self.done < total) {
            return Ok(true);
        }
        if self.count == Count::One && self.has_another_sample()? {
            self.total = None;
            return Ok(true);
        }
        let Some(line) = self.input.next_line()? else { return Ok(false) };
        // Where the cases go on to the end, this line begins one. Otherwise it is past the `limit`.
        let limit = match self.count {
            Count::UntilEnd if self.done == 0 || !opens_answers(line) => {
                self.input.put_back();
                return Ok(true);
            }
            Count::One => "a file of this problem holds one case".to_owned(),
            _ => format!("T is {}", self.done),
        };
        let surplus = line.error(format!("{limit}, but the input goes on: {line}"));
        let note =
            format!("skipped line {} and below, which look like answers: {line}", line.number);
        self.input.put_back();
        if !skip_answers(&mut self.input)? {
            return Err(surplus);
        }
        (self.note)(note);
        Ok(false)
    }

    /// People keep several samples of a one-case problem in a file, set apart by blank lines or by
    /// their answers. Skips such answer notes, and returns whether a further sample follows.
    fn has_another_sample(&mut self) -> Result<bool> {
        let mut is_apart = self.input.peek(is_blank_line_next)?;
        self.answer_line = None;
        while let Some(line) = self.input.next_line()? {
            let number = line.number;
            if is_answer_note(line) {
                is_apart = true;
                if opens_answers(line) {
                    self.answer_line = Some(number);
                }
                (self.note)(format!("skipped line {number}, which looks like an answer: {line}"));
                continue;
            }
            let is_sample = self.allows_samples && is_apart && line.starts_with_number();
            self.input.put_back();
            if !is_sample {
                self.skip_rest_of_answer()?;
            }
            return Ok(is_sample);
        }
        Ok(false)
    }

    /// Skips to the end of the input, if an answer has begun.
    fn skip_rest_of_answer(&mut self) -> Result<()> {
        if let Some(line) = self.answer_line.take() {
            skip_to_end(&mut self.input)?;
            (self.note)(format!("skipped all below line {line} too"));
        }
        Ok(())
    }
}

fn is_blank_line_next(input: &mut Input<impl Read>) -> Result<bool> {
    Ok(input.next_line_or_part()?.is_some_and(Line::is_blank))
}

/// Reads up to the first line of data, where `expected` should stand.
fn skip_titles(
    input: &mut Input<impl Read>,
    opens_case: impl Fn(Line<'_>) -> bool,
    expected: &str,
) -> Result<Titles> {
    let mut titles = Titles::default();
    // If no data follows, the lines were no titles after all, and the error points at the first.
    let mut first_fault = None;
    while let Some(line) = input.next_line()? {
        if let Some(kind) = other_kind_of_file(line) {
            return Err(line.unexpected(expected, kind));
        }
        let (first, rest) = line.split(1);
        let is_count = first.is_one_number() && (rest.text.is_empty() || opens_case(rest));
        if !titles.skip(line, is_count || opens_case(line)) {
            input.put_back();
            return Ok(titles);
        }
        first_fault.get_or_insert_with(|| line.unexpected(expected, line));
    }
    Err(first_fault.unwrap_or_else(|| Error::invalid("the input is empty")))
}

/// Reads the number of cases, which the first case may follow on its line.
fn read_count(input: &mut Input<impl Read>, opens_case: impl Fn(Line<'_>) -> bool) -> Result<u64> {
    let line = input.first_of_case()?;
    let fault = line.unexpected(COUNT, line);
    let (first, rest) = line.split(1);
    if !first.is_one_number() {
        return Err(fault);
    }
    let [count] = first.fields(COUNT)?;
    let count = line.number_in(count, COUNT, 0..=u64::MAX)?;
    if rest.text.is_empty() {
        return Ok(count);
    }
    let (opens_here, is_one_number) = (opens_case(rest), rest.is_one_number());
    let length = rest.text.len();
    input.put_back_rest(length);
    // The first case's side may end this line, with its direction on the next.
    if opens_here || is_one_number && input.peek(has_word_below)? { Ok(count) } else { Err(fault) }
}

/// Whether the line below the rest of this one starts with a word.
fn has_word_below(input: &mut Input<impl Read>) -> Result<bool> {
    input.rest_of_line()?;
    Ok(input.next_line()?.is_some_and(|below| !below.starts_with_number()))
}
