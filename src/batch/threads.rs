//! Answers a file on several threads. Every thread runs the same loop:
//!
//! 1. It locks the input, and reads some cases: a *batch*.
//! 2. It answers the batch with no lock held, while other threads read and answer theirs.
//! 3. It hands the answers to [`Ordered`], which writes the batches in the order they were read.
//!
//! An error travels with its batch, so the output and the first error never depend on the threads.

use std::io::{self, Write};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::thread;

use super::ordered::{Answers, Ordered};
use crate::system::threads::{lock, spawn_helper};
use crate::text::{Error, Result};

/// Whether more cases follow a batch.
pub enum More {
    Perhaps,
    No,
}

pub struct Job<Batch, Read, Answer, W> {
    reader: Mutex<Reader<Read>>,
    answer: Answer,
    output: Ordered<W>,
    /// This only names the type. Each thread makes its own batch, so the job holds none.
    batch: PhantomData<fn() -> Batch>,
}

struct Reader<Read> {
    read: Read,
    batches_read: u64,
    has_ended: bool,
}

impl<Batch: Default, Read, Answer, W: Write> Job<Batch, Read, Answer, W>
where
    Read: FnMut(&mut Batch) -> Result<More>,
    Answer: Fn(&mut Batch, &mut Answers<'_>) -> Result<()>,
{
    /// `read` fills an empty batch. If it fails, the cases that it has added are still answered.
    /// `answer` writes the answers to a batch, and leaves it empty for reuse.
    pub fn new(read: Read, answer: Answer, output: W) -> Self {
        let reader = Reader { read, batches_read: 0, has_ended: false };
        Self {
            reader: Mutex::new(reader),
            answer,
            output: Ordered::new(output),
            batch: PhantomData,
        }
    }

    pub fn run_on_this_thread(self) -> Result<()> {
        self.work(|| {});
        self.output.finish()
    }

    /// The calling thread is one of the `threads`. The others start only if the first batch is not
    /// the last.
    pub fn run_on_threads(self, threads: usize) -> Result<()>
    where
        Self: Sync,
    {
        thread::scope(|scope| {
            self.work(|| {
                for _ in 1..threads {
                    spawn_helper(scope, || self.work(|| {}));
                }
            });
        });
        self.output.finish()
    }

    /// One thread's whole share of the job: the loop at the top of this file. `start_helpers` is
    /// called once, if the first batch is not the last.
    fn work(&self, start_helpers: impl Fn()) {
        self.output.join();
        let result = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut batch = Batch::default();
            loop {
                let mut reader = lock(&self.reader);
                if reader.has_ended || self.output.has_failed() {
                    return;
                }
                let number = reader.batches_read;
                let more = (reader.read)(&mut batch);
                reader.batches_read += 1;
                reader.has_ended = !matches!(more, Ok(More::Perhaps));
                if number == 0 && !reader.has_ended {
                    start_helpers();
                }
                drop(reader);

                let mut answers = Answers::new(&self.output, number);
                let answered = (self.answer)(&mut batch, &mut answers);
                answers.finish(answered.and(more).err());
            }
        }));
        if let Err(panic) = result {
            // The other threads would wait for this one's answers for ever.
            self.output.fail(Error::write(io::Error::other("a thread panicked")));
            panic::resume_unwind(panic);
        }
        self.output.leave();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::batch::{Label, search_each};

    fn numbers_up_to(last: u64) -> impl FnMut() -> Result<Option<u64>> {
        let mut numbers = 1..=last;
        move || Ok(numbers.next())
    }

    #[test]
    fn answers_keep_their_order_while_later_cases_overtake_a_slow_one() {
        let first_waits_for_last = Barrier::new(2);
        let answer = |number, _: &dyn Fn() -> bool| {
            if number == 1 || number == 500 {
                first_waits_for_last.wait();
            }
            Ok(format!("{number}\n"))
        };
        let mut output = Vec::new();
        search_each(numbers_up_to(500), Label::BeforeAnswer, &mut output, 3, answer).unwrap();
        let expected: String = (1..=500).map(|case| format!("Case #{case}: {case}\n")).collect();
        assert_eq!(String::from_utf8(output).unwrap(), expected);
    }

    #[test]
    fn the_first_failure_ends_the_output_and_calls_off_the_rest() {
        let answer = |number, is_wanted: &dyn Fn() -> bool| {
            while number > 3 && is_wanted() {
                thread::yield_now();
            }
            if number < 3 { Ok(format!("{number}\n")) } else { Err(Error::invalid("too hard")) }
        };
        let mut output = Vec::new();
        let result = search_each(numbers_up_to(u64::MAX), Label::Absent, &mut output, 4, answer);
        assert_eq!(result.unwrap_err().to_string(), "case 3: too hard");
        assert_eq!(output, b"1\n2\n");
    }

    #[test]
    #[should_panic]
    fn a_panic_on_one_thread_does_not_hang_the_others() {
        let answer = |number, _: &dyn Fn() -> bool| {
            assert!(number != 5);
            Ok("x".repeat(1000))
        };
        let _ = search_each(numbers_up_to(u64::MAX), Label::Absent, io::sink(), 3, answer);
    }
}
