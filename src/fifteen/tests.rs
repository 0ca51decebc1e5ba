//! Answering a file of puzzles.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::*;
use crate::batch::{Label, search_each};

/// A disk that turns out to be full once a search is under way.
struct FullDisk<'a>(&'a AtomicU32);

impl Write for FullDisk<'_> {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        while self.0.load(Relaxed) == 0 {
            std::thread::yield_now();
        }
        Err(io::ErrorKind::StorageFull.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_failed_write_calls_off_the_searches() {
    let solved_then_80_moves = "1 2\n3 0\n0 12 9 13\n15 11 10 14\n3 7 2 5\n4 8 6 1\n";
    let tried = AtomicU32::new(0);
    let solver = solver::Solver::default();
    let mut puzzles =
        reader::Puzzles::open(solved_then_80_moves.as_bytes(), reader::Rules::ANY, drop);
    let next_task = || puzzles.next();
    let solved = search_each(next_task, Label::Absent, FullDisk(&tried), 2, |task, is_wanted| {
        let moves = solver.solve_task(&task, &mut |length| {
            tried.store(length, Relaxed);
            is_wanted()
        })?;
        Ok(format!("{moves:?}"))
    });
    assert!(solved.is_err());
    assert!(tried.load(Relaxed) < 80);
}
