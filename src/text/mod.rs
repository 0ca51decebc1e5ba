//! Text as people really save it: bytes become lines, lines become tokens, and an [`Error`] says
//! where they are wrong.

mod decoder;
mod error;
mod input;
mod line;
pub mod note;
mod number;
pub mod search;
mod title;
mod token;

pub use crate::quote::{counted, escape, quote, quote_path};
pub use decoder::{Decoded, decode, decoded, refuse_nul};
pub use error::{CANNOT_WRITE, Error, ErrorKind, Result};
pub use input::{Input, READ_SIZE};
pub use line::Line;
pub use title::Titles;
pub use token::Token;
