//! Builds and runs other people's programs: solutions for the judge, and bots for the AI.
//!
//! A [`Program`] is a solution that is ready to run. It comes about in these steps:
//!
//! 1. `command.rs` tells a source file from a command, which runs as it was typed.
//! 2. `build/` builds the source as the real judge would.
//! 3. `redirect/` keeps the files that the solution opens in a scratch folder, and finds out which
//!    of them are its input and its output.
//!
//! Every compiler and every solution runs through the [`Launcher`]. It has `confine/` shut the
//! program in, and `process/` start, measure and kill it.
//!
//! A bot needs none of these steps. `bot.rs` starts its command and talks to it through pipes.

mod bot;
mod build;
mod command;
mod confine;
mod folder;
mod launcher;
mod process;
mod program;
mod redirect;

pub use bot::BotCommand;
pub use build::sanitize::{Clue, Sanitized};
pub use build::{CompileError, Objection};
pub use command::{Kind, is_executable};
pub use confine::can_confine;
pub use folder::{Scratch, unlock};
pub use launcher::{Ending, Launcher, Memory, RunOptions, indented};
pub use process::{Usage, describe};
pub use program::Program;
pub use redirect::connect::{Connection, Fit, connect};
pub use redirect::lexer::Code;
