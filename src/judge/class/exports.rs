//! How course systems name what they export. A name tells whose a file or a folder is, and what its
//! student called it.
//!
//! | System | A child of the export | Id |
//! |---|---|---|
//! | Moodle | `Student A_4711_assignsubmission_file/` | 4711 |
//! | Moodle, with folders off | `Student A_4711_assignsubmission_file_main.py` | 4711 |
//! | Blackboard | `Lab 3_astudent_attempt_2026-10-01-10-30-00_main.py` | astudent |
//! | Gradescope | `submission_444/`, beside `submission_metadata.yml` | 444 |
//! | Canvas | `astudent_55_903_main.py`, or `astudent_LATE_55_903_main-1.py` | 55 |
//! | Canvas, anonymous | `anon_Xy7Qa_903_main.py` | Xy7Qa |
//!
//! Moodle makes these names in `mod/assign/classes/downloader.php`, and Canvas in
//! `lib/content_zipper.rb`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::items::Item;
use super::names::{file_name, is_document};
use super::programs::Sources;
use super::roster::{Student, work_in};
use crate::text::quote_path;

const GRADESCOPE_METADATA: &str = "submission_metadata.yml";
/// Gradescope's list holds every attempt's test output, so it can be long.
const MAX_METADATA_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Export {
    Moodle,
    Blackboard,
    Gradescope,
    Canvas,
}

/// What a name in an export says.
pub struct Label<'a> {
    export: Export,
    student: &'a str,
    /// For Blackboard this still starts with the assignment's title: see [`blackboard_title`].
    id: &'a str,
    /// Blackboard's time of the attempt, or Canvas's id of the file.
    upload: &'a str,
    /// The name that the student gave the file. It is empty for a folder and for a receipt.
    own_name: &'a str,
}

impl<'a> Label<'a> {
    /// Canvas comes last, since its pattern also fits some names of the other systems.
    pub fn read(name: &'a str, is_folder: bool) -> Option<Self> {
        if is_folder {
            moodle(name).or_else(|| gradescope(name))
        } else {
            moodle(name).or_else(|| blackboard(name)).or_else(|| canvas(name))
        }
    }
}

fn moodle(name: &str) -> Option<Label<'_>> {
    let (person, rest) = name.split_once("_assignsubmission_")?;
    // Only the group of those who have no group lacks a number.
    let (student, id) = person.rsplit_once('_').unwrap_or((person, person));
    // The rest is the kind of submission, such as `file` or `onlinetext`, and then the own name.
    let own_name = rest.split_once('_').map_or("", |(_kind, own_name)| own_name);
    Some(Label { export: Export::Moodle, student, id, upload: "", own_name })
}

fn blackboard(name: &str) -> Option<Label<'_>> {
    const MARK: &str = "_attempt_";
    const TIME: &str = "2026-10-01-10-30-00";
    for (at, _) in name.match_indices(MARK) {
        let (upload, rest) = name[at + MARK.len()..].split_at_checked(TIME.len())?;
        if upload.split('-').count() == 6 && upload.split('-').all(is_number) {
            let (id, own_name) = (&name[..at], rest.strip_prefix('_').unwrap_or(""));
            return Some(Label { export: Export::Blackboard, student: id, id, upload, own_name });
        }
    }
    None
}

fn gradescope(name: &str) -> Option<Label<'_>> {
    let id = name.strip_prefix("submission_").filter(|id| is_number(id))?;
    Some(Label { export: Export::Gradescope, student: name, id, upload: "", own_name: "" })
}

fn canvas(name: &str) -> Option<Label<'_>> {
    // A student's name may hold `_`, but never a number between two of them. So the first such
    // number is the id.
    for (at, _) in name.match_indices('_') {
        let person = &name[..at];
        let (id, rest) = name[at + 1..].split_once('_')?;
        let is_anonymous = person == "anon" || person == "LATE_anon";
        if !is_anonymous && !is_number(id) {
            continue;
        }
        let (upload, own_name) = match rest.split_once('_') {
            Some((upload, own_name)) if is_number(upload) => (upload, own_name),
            None if rest == "text.html" || rest == "link.html" => ("", rest),
            _ => continue,
        };
        let student = if is_anonymous { id } else { person.trim_end_matches("_LATE") };
        return Some(Label { export: Export::Canvas, student, id, upload, own_name });
    }
    None
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The children of a class that bear one student's id.
type Group<'a> = Vec<(Label<'a>, &'a Item)>;

/// The students that an export names among `children`, and the children that are left.
pub fn exported_students(children: &[Item]) -> Result<(Vec<Student>, Vec<Item>)> {
    let names: Vec<String> = children.iter().map(|child| file_name(&child.path)).collect();
    let mut groups: HashMap<(Export, &str), Group<'_>> = HashMap::new();
    let (mut metadata, mut others) = (Vec::new(), Vec::new());
    for (name, child) in names.iter().zip(children) {
        match Label::read(name, child.is_folder()) {
            Some(label) => groups.entry((label.export, label.id)).or_default().push((label, child)),
            None if name == GRADESCOPE_METADATA => metadata = child.start(MAX_METADATA_BYTES),
            None => others.push(child.clone()),
        }
    }
    let metadata = String::from_utf8_lossy(&metadata);
    let submitters = gradescope_names(&metadata);
    let blackboards = groups.keys().filter(|(export, _)| *export == Export::Blackboard);
    let title = blackboard_title(&blackboards.map(|&(_, id)| id).collect::<Vec<_>>());

    let mut students = Vec::new();
    for (&(export, mut id), group) in &groups {
        let (label, first) = &group[0];
        let (mut name, items) = (label.student.to_owned(), own_items(group));
        if export == Export::Blackboard {
            id = &id[title.len()..];
            name = id.to_owned();
        } else if export == Export::Canvas {
            // Canvas's pattern is so loose that `hw_3_20239999_main.cpp` fits it, as student 3. A
            // class of such names has only that one id.
            let is_alone = groups.len() == 1;
            let fits = fits_canvas(group, is_alone);
            if is_alone && !fits {
                return Ok((Vec::new(), children.to_vec()));
            }
            ensure!(
                fits && (!is_alone || Sources::read(&items).count_programs() < 2),
                "cannot tell whose files these are: {} is named as in an export of Canvas, but the \
                 files with its id seem to be several students'; put each student's files in a \
                 folder of their own",
                quote_path(&first.path)
            );
        } else if let Some(submitters) = submitters.get(label.student) {
            name = submitters.join(", ");
        }
        let (id, export, path) = (id.to_owned(), Some(export), first.path.clone());
        students.push(Student { name, id, export, path, is_named: false, items });
    }
    Ok((students, others))
}

/// Whether Canvas may have named this `group`. There, all files with one id have the same student,
/// and no two have the same name or upload number. The numbers are checked only if the group
/// `is_alone`, since several ids are evidence enough of Canvas.
fn fits_canvas(group: &Group<'_>, is_alone: bool) -> bool {
    let (mut own_names, mut uploads) = (HashSet::new(), HashSet::new());
    group.iter().all(|(label, _)| {
        label.student == group[0].0.student
            && own_names.insert(label.own_name)
            && (!is_alone || uploads.insert(label.upload))
    })
}

/// One student's files and folders, each with the path that the student gave it.
fn own_items(group: &Group) -> Vec<Item> {
    let has_attempts = group.iter().any(|(label, _)| label.upload != group[0].0.upload);
    let mut uncounted: HashMap<String, usize> = HashMap::new();
    for (label, _) in group {
        *uncounted.entry(without_canvas_count(label.own_name)).or_default() += 1;
    }
    let mut items = Vec::new();
    for (label, item) in group {
        let without_count = without_canvas_count(label.own_name);
        let mut item = Item::clone(item);
        item.name = match label.export {
            _ if item.is_folder() => PathBuf::new(),
            _ if label.own_name.is_empty() => continue,
            // `part-1.h` beside `part-2.h` was numbered by its student.
            Export::Canvas if uncounted[&without_count] == 1 => without_count.into(),
            Export::Blackboard if has_attempts => Path::new(label.upload).join(label.own_name),
            _ => label.own_name.into(),
        };
        items.push(item);
    }
    items
}

/// Whether `item` holds an export, perhaps further down. A student's own names may fit the patterns
/// of Gradescope and Canvas, so for those it takes more than one name.
pub fn is_export(item: &Item) -> bool {
    let children = work_in(item);
    let (mut canvas_students, mut has_others) = (HashSet::new(), false);
    for child in &children {
        let name = file_name(&child.path);
        match Label::read(&name, child.is_folder()) {
            Some(Label { export: Export::Moodle | Export::Blackboard, .. }) => return true,
            Some(Label { export: Export::Canvas, student, .. }) => {
                canvas_students.insert(student.to_owned());
            }
            _ if name == GRADESCOPE_METADATA => return true,
            _ => has_others |= !is_document(child),
        }
    }
    canvas_students.len() > 1 && !has_others || matches!(&children[..], [only] if is_export(only))
}

/// The start of Blackboard's `ids` that is the assignment's title, with the `_` after it. Both the
/// title and a user's name may hold `_`, so the title is what all of them have in common.
fn blackboard_title<'a>(ids: &[&'a str]) -> &'a str {
    let first = ids.first().copied().unwrap_or_default();
    for (at, _) in first.rmatch_indices('_') {
        let title = &first[..=at];
        if ids.iter().all(|id| id.starts_with(title)) {
            return title;
        }
    }
    ""
}

/// `main-1.py` as `main.py`. Canvas numbers a name that its student has uploaded before.
fn without_canvas_count(name: &str) -> String {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    match stem.rsplit_once('-') {
        Some((stem, count)) if is_number(count) && count.len() <= 2 => format!("{stem}{ending}"),
        _ => name.to_owned(),
    }
}

/// The students' names in Gradescope's `metadata`, by the name of their submission's folder. The
/// file is YAML, but only these two kinds of line are needed of it.
pub fn gradescope_names(metadata: &str) -> HashMap<&str, Vec<&str>> {
    let mut names: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut folder = "";
    for line in metadata.lines() {
        if line.starts_with("submission_") {
            folder = line.trim_end().trim_end_matches(':');
        } else if let Some(name) =
            line.strip_prefix("  - :name: ").or(line.strip_prefix("    :name: "))
        {
            names.entry(folder).or_default().push(name.trim().trim_matches(['"', '\'']));
        }
    }
    names
}
