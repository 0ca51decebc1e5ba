//! Finds a student's work again from the path in their row, or from their folder or their zip.
//!
//! A name from an export tells whose the file is, so the student's other files are sought beside it.
//! Any other path is taken to be the whole of the student's work.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::exports::{Export, Label, exported_students, is_export};
use super::items::Item;
use super::names::{family, file_name, is_source};
use super::programs::stands_alone;
use super::projects::Tool;
use super::roster::Student;
use crate::runner::{Kind, is_executable};
use crate::text::quote_path;

/// The student whose work is at `path`, or `None` if that is the user's own program. The other
/// arguments tell whether the user gave `--run` and `--tests`.
pub fn disputed_student(
    path: &Path,
    has_commands: bool,
    has_tests: bool,
) -> Result<Option<Student>> {
    let is_certain = has_commands || is_submission(path);
    if !is_certain && !is_source(path) {
        return Ok(None);
    }
    // Any folder on the way to `path` may be a student's in an export. The outermost is tried
    // first.
    let mut labelled: Vec<&Path> = path.ancestors().filter(|it| is_labelled(it)).collect();
    while let Some(child) = labelled.pop() {
        if let Some(student) = exported_student(child)? {
            return Ok(Some(student));
        }
    }
    let item = item_at(path)?;
    ensure!(
        !is_export(&item),
        "{} is a whole class; name one student in it, or use `judge grade`",
        quote_path(path)
    );
    // A student's single file looks just like the user's own. If it needs no other file, it is
    // judged as a student's, to be safe: it then cannot read the tests or the files beside it.
    let is_loose = has_tests
        && path.is_file()
        && Kind::of(path) == Kind::Source
        && stands_alone(&item, &siblings(path)?);
    Ok((is_certain || is_loose).then(|| Student::of(item, false)))
}

/// Whether `path` can only be meant as a student's work, and as no source file or command.
fn is_submission(path: &Path) -> bool {
    if path.is_dir() || outermost_zip(path).is_some() {
        return true;
    }
    if !path.is_file() || is_executable(path) || family(path).is_some() {
        return false;
    }
    // An export loses the mode that made a script executable.
    Tool::of(path).is_some() || is_labelled(path) || Item::on_disk(path).start(2) == b"#!"
}

fn is_labelled(path: &Path) -> bool {
    let name = file_name(path);
    Label::read(&name, true).or(Label::read(&name, false)).is_some()
}

/// The student to whom an export gives the file or folder `child`, if it lies in one.
fn exported_student(child: &Path) -> Result<Option<Student>> {
    let Ok((students, others)) = exported_students(&siblings(child)?) else { return Ok(None) };
    // One `hw_3_2026_main.cpp`, alone or among other sources, only happens to fit Canvas's pattern.
    let is_by_chance = matches!(students[..], [Student { export: Some(Export::Canvas), .. }])
        && is_source(child)
        && (students[0].items.len() == 1 || others.iter().any(|other| is_source(&other.path)));
    if is_by_chance {
        return Ok(None);
    }
    Ok(students
        .into_iter()
        .find(|it| it.path == child || it.items.iter().any(|item| item.path == child)))
}

/// All that lies in the same folder as `path`.
fn siblings(path: &Path) -> Result<Vec<Item>> {
    Ok(item_at(path.parent().unwrap_or(path))?.children().unwrap_or_default())
}

fn outermost_zip(path: &Path) -> Option<&Path> {
    path.ancestors().find(|ancestor| Item::on_disk(ancestor).is_zip() && ancestor.is_file())
}

/// What is at `path`, which may lead into a zip. If it leads on into a second zip, that whole zip is
/// returned.
fn item_at(path: &Path) -> Result<Item> {
    let start = outermost_zip(path).unwrap_or(path);
    let mut item = Item::on_disk(start);
    while item.path != path && (item.path == start || item.is_folder()) {
        let child = item.children()?.into_iter().find(|child| path.starts_with(&child.path));
        item = child.with_context(|| format!("there is no {} in that zip", quote_path(path)))?;
    }
    Ok(item)
}
