//! How many threads to run, and sharing work among them.

use std::io;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, Scope};

/// How many threads may run: a given number, or one for each core.
#[derive(Clone, Copy, Default)]
pub struct Threads(Option<NonZeroUsize>);

impl Threads {
    /// Counting cores reads several files, so ask only when there is work for them.
    pub fn count(self) -> usize {
        self.0.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

impl From<Option<NonZeroUsize>> for Threads {
    fn from(count: Option<NonZeroUsize>) -> Self {
        Self(count)
    }
}

/// Locks `mutex` even if a thread panicked with it: that panic is reported when the thread is joined.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread that shares in `work`. If the system refuses it, the others do its share.
pub fn spawn_helper<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    let _ = thread::Builder::new().spawn_scoped(scope, work);
}

/// Runs the jobs numbered from 0 to `jobs` on several threads. `finished` gets each result as soon
/// as those before it are in, which rayon's `collect` cannot do. After an error, no further job
/// starts.
///
/// `work` gets a job's number, and a function that says whether results are still wanted.
pub fn in_order<T: Send>(
    jobs: u64,
    threads: usize,
    work: impl Fn(u64, &dyn Fn() -> bool) -> io::Result<T> + Sync,
    mut finished: impl FnMut(T) -> io::Result<()>,
) -> io::Result<()> {
    /// The threads wait once this many jobs are ahead of a slow one.
    const MOST_AHEAD: usize = 4096;

    // Each job has a channel for its result. A thread adds the receiving end to the `line` while it
    // holds the lock on the numbers, so those ends arrive in the order of the jobs.
    let (line, receivers) = mpsc::sync_channel(MOST_AHEAD);
    let (numbers, is_wanted) = (&Mutex::new(0..jobs), &AtomicBool::new(true));
    let work = &work;
    thread::scope(|scope| {
        for _ in 0..jobs.min(threads as u64) {
            let line = line.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                loop {
                    let ((sender, receiver), mut numbers) = (mpsc::channel(), lock(numbers));
                    let (Some(job), Ok(())) = (numbers.next(), line.send(receiver)) else { break };
                    drop(numbers);
                    let _ = sender.send(work(job, &|| is_wanted.load(Relaxed)));
                }
            })?;
        }
        drop(line);
        // The results end at a channel that stays empty: the jobs have run out, or one has panicked.
        let result = receivers
            .into_iter()
            .map_while(|receiver| receiver.recv().ok())
            .try_for_each(|result| finished(result?));
        is_wanted.store(false, Relaxed);
        result
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_while_later_jobs_overtake_a_slow_one() {
        let (first_waits_for_last, mut results) = (Barrier::new(2), Vec::new());
        let work = |job, _: &dyn Fn() -> bool| {
            if job == 0 || job == 499 {
                first_waits_for_last.wait();
            }
            Ok(job)
        };
        in_order(500, 3, work, |job| {
            results.push(job);
            Ok(())
        })
        .unwrap();
        assert!(results.into_iter().eq(0..500));
    }

    #[test]
    fn an_error_calls_off_the_other_jobs() {
        let work = |job, is_wanted: &dyn Fn() -> bool| {
            while job > 3 && is_wanted() {
                thread::yield_now();
            }
            if job < 3 { Ok(()) } else { Err(io::Error::other(format!("job {job}"))) }
        };
        assert_eq!(in_order(u64::MAX, 4, work, Ok).unwrap_err().to_string(), "job 3");
    }
}
