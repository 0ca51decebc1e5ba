//! What every problem shares: untidy text in, `Case #i:` answers out, in order.

mod answers;
mod cases;
mod decoder;
mod error;
mod input;
mod line;
mod number;
mod ordered;
mod quote;
#[cfg(test)]
pub mod testing;
pub mod words;
mod workers;

use std::io::Read;

pub use answers::Answers;
pub use cases::{Cases, MAX_TITLE_LINES, is_title, skipped_title};
pub use decoder::Decoder;
pub use error::{CANNOT_WRITE, Error, Result};
pub use input::Input;
#[cfg(all(target_arch = "x86_64", not(portable)))]
pub use input::{AHEAD, BEHIND};
pub use line::{Line, Token};
pub use quote::{counted, escape, quote, quote_path};
pub use workers::{solve, solve_parallel};

/// A contest problem. Cases are read by one thread at a time, and answered by many at once.
pub trait Problem: Sync {
    /// Cases that are read but not yet answered. Each thread reuses one.
    type Batch: Default;

    /// More threads than this would cost memory and gain nothing.
    const USEFUL_THREADS: usize;

    /// Input up to this many bytes is solved before a thread could pay for its start.
    const SMALL_INPUT: u64 = 1 << 20;

    /// Whether a line with words in it is a case's first line, and so cannot be a title.
    fn opens_case(_line: Line<'_>) -> bool {
        false
    }

    /// Adds the next case to `batch`. A bad case adds nothing.
    fn read(&self, input: &mut Input<impl Read>, batch: &mut Self::Batch) -> Result<()>;

    /// Whether to answer `batch` now, however little text it came from.
    fn is_full(_batch: &Self::Batch) -> bool {
        false
    }

    /// Writes the answers to `batch`, and empties it.
    fn answer(&self, batch: &mut Self::Batch, answers: &mut Answers<'_>);
}
