//! Solves Google Kick Start's "Super 2048" files, and slides 2048 boards.
//!
//! ```
//! let mut answers = Vec::new();
//! super2048::solve("1\n2 left\n2 2\n0 4\n".as_bytes(), &mut answers)?;
//! assert_eq!(answers, b"Case #1:\n4 0\n4 0\n");
//! # Ok::<(), super2048::Error>(())
//! ```
//!
//! For one board at a time, see [`Board`].

// Some rules serve only the terminal games.
#![cfg_attr(not(feature = "play"), allow(dead_code))]

// For the programs in `tools/ai`, and no part of the library's API.
#[doc(hidden)]
pub mod ai;
mod batch;
// The binary's entry point, and no part of the library's API.
#[doc(hidden)]
pub mod cli;
mod fifteen;
mod formats;
mod grid;
mod judge;
#[cfg(feature = "play")]
mod play;
mod problems;
mod quote;
mod random;
mod runner;
mod super2048;
mod system;
mod tetris;
mod text;

use std::io::{Read, Write};
use std::num::NonZeroUsize;

pub use super2048::{Board, Direction, Slide};
pub use text::{Error, ErrorKind};

use batch::{Cases, Count};
use super2048::reader::opens_case;

/// Reads a Super 2048 file and writes its answers, on the calling thread.
///
/// Neither side needs buffering. A title above the number of cases is skipped.
///
/// ```
/// let mut answers = Vec::new();
/// super2048::solve("1\r\n2 UP\r\n2,0\r\n2,4\r\n".as_bytes(), &mut answers)?;
/// assert_eq!(answers, b"Case #1:\n4 4\n0 0\n");
/// # Ok::<(), super2048::Error>(())
/// ```
///
/// # Errors
///
/// Bad input, or a failed read or write. After bad input, `output` holds every case before the
/// bad one, and no part of that one.
pub fn solve(input: impl Read, output: impl Write) -> Result<(), Error> {
    let cases = Cases::open(input, Count::First, opens_case, |_note| {})?;
    super2048::fast::solve_on_this_thread(cases, output)
}

/// Like [`solve`], with the same output and errors, on at most `threads` threads.
///
/// Small inputs start no thread.
///
/// ```
/// let (mut answers, threads) = (Vec::new(), std::thread::available_parallelism()?);
/// super2048::solve_parallel("1\n1 up\n8\n".as_bytes(), &mut answers, threads)?;
/// assert_eq!(answers, b"Case #1:\n8\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_parallel(
    input: impl Read + Send,
    output: impl Write + Send,
    threads: NonZeroUsize,
) -> Result<(), Error> {
    let cases = Cases::open(input, Count::First, opens_case, |_note| {})?;
    super2048::solve(cases, output, Some(threads).into())
}
