//! Marks a class, from the zip that a course system exports to the sheet that it takes back.
//!
//! 1. [`items`] lists the class's folder or zip, and [`roster`] decides whose each file is, by the
//!    names that [`exports`] knows.
//! 2. One student's files are copied to a folder of their own, which is all that the student's
//!    programs can read. [`build`] makes programs of them, with the help of [`programs`] for source
//!    files and of [`projects`] for `make`, Go and Cargo.
//! 3. [`mark`] judges those programs, and keeps the best.
//! 4. [`gradebook`] fills in the scores.
//!
//! [`dispute`] finds one student again, so that `judge stress` can repeat steps 2 and 3.

mod build;
mod dispute;
mod exports;
mod gradebook;
mod items;
mod mark;
mod names;
mod programs;
mod projects;
mod roster;
#[cfg(test)]
mod tests;

pub use build::RunCommand;
pub use dispute::disputed_student;
pub use exports::Export;
pub use gradebook::Gradebook;
pub use mark::{Credit, Marker, Marks, Shown};
pub use roster::{Class, Student};
