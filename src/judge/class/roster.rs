//! Decides who the students of a class are, and which files are whose, before anything is built.
//!
//! Each child of the class's folder is looked up in the table of [exports](super::exports). A child
//! that no export names is one student. Where the names suggest otherwise, marking does not start,
//! since a guess could give one student another's mark.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::exports::{Export, exported_students, is_export};
use super::items::Item;
use super::names::{file_name, is_document, is_header, is_side_file, is_source, stem};
use super::programs::Sources;
use super::projects::Tool;
use crate::text::quote_path;

pub struct Student {
    pub name: String,
    pub id: String,
    /// `None` if the student is just a child of the class's folder.
    pub export: Option<Export>,
    /// The student's folder, or else their first file.
    pub path: PathBuf,
    /// Whether the teacher named the student's file, which may then be a compiled program.
    pub(super) is_named: bool,
    /// What the student handed in. A folder has no name, since it stands for all their work.
    pub(super) items: Vec<Item>,
}

#[derive(Default)]
pub struct Class {
    /// In the order of the arguments, and within a folder in the order of the names.
    pub students: Vec<Student>,
    /// What lies among the students and is no student's, such as a `README.txt`.
    pub skipped: Vec<PathBuf>,
    /// The teacher's own files and folders, with their links resolved.
    own: Vec<PathBuf>,
}

impl Class {
    /// A single folder or zip among the `arguments` is the class. Several arguments are its
    /// children, as the shell lists them for `class/*`. The teacher's `own` files and folders, such
    /// as the tests, may lie among the students'.
    pub fn read(arguments: &[PathBuf], own: &[&PathBuf]) -> Result<Self> {
        let own = own.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut class = Self { own, ..Self::default() };
        let items: Vec<Item> = arguments.iter().map(|path| Item::on_disk(path)).collect();
        match &items[..] {
            [only] if only.is_folder() || only.is_zip() => class.add(&only.children()?, false)?,
            _ => class.add(&items, true)?,
        }
        ensure!(!class.students.is_empty(), "{} holds no submission", quote_path(&arguments[0]));
        let mut seen = HashSet::new();
        for student in &class.students {
            ensure!(
                student.export.is_none() || seen.insert((student.export, &student.id)),
                "the student of {} is in two exports; mark one export at a time",
                quote_path(&student.path)
            );
        }
        Ok(class)
    }

    /// Adds the students among `all` children of a class. `are_named` tells whether those are the
    /// command's arguments.
    fn add(&mut self, all: &[Item], are_named: bool) -> Result<()> {
        let mut children = all.to_vec();
        children.retain(|child| !child.path.canonicalize().is_ok_and(|it| self.own.contains(&it)));
        let (mut students, mut others) = exported_students(&children)?;
        // Beside an export, a document is the teacher's. Elsewhere it may be all a student's work.
        let skipped =
            others.extract_if(.., |it| is_side_file(it) || is_document(it) && !students.is_empty());
        self.skipped.extend(skipped.map(|child| child.path));
        if let Some(part) = loose_part(&others, are_named) {
            bail!(
                "cannot tell whose files these are: {} seems to belong with a file beside it, and \
                 its name is from no known export; put each student's files in a folder of their \
                 own, or give a single student's folder to `judge stress`",
                quote_path(part)
            );
        }

        // Unzipping often puts the class one folder down, and a teacher may name several classes.
        let (mut classes, mut plain): (Vec<Item>, Vec<Item>) =
            others.into_iter().partition(is_export);
        if students.is_empty() && plain.iter().all(is_class) {
            // Each folder holds several programs, so it may be a class or a student. Students give
            // their files the same names, while classes have different students. This guess must
            // agree with the call: classes are named one by one, and students by their folder.
            let are_classes = share_no_name(&plain);
            ensure!(
                plain.len() < 2 || are_classes == are_named,
                "cannot tell whose files these are: {} and the folders beside it each hold several \
                 programs; if they are classes, name them all, and if they are students, name the \
                 folder that holds them",
                quote_path(&plain[0].path)
            );
            if are_classes {
                classes.append(&mut plain);
            }
        }

        students.extend(plain_students(plain, are_named));
        let places: HashMap<&PathBuf, usize> = all.iter().map(|it| &it.path).zip(0..).collect();
        students.sort_by_key(|student| places[&student.path]);
        self.students.extend(students);
        for class in classes {
            self.add(&class.children()?, false)?;
        }
        Ok(())
    }
}

impl Student {
    /// The student whose work is the file, the folder or the zip `item`.
    pub(super) fn of(mut item: Item, is_named: bool) -> Self {
        let mut name = stem(&item.path);
        if item.is_folder() {
            name = file_name(&item.path);
            item.name.clear();
        }
        Self {
            id: name.clone(),
            name,
            export: None,
            path: item.path.clone(),
            is_named,
            items: vec![item],
        }
    }

    /// Whether the work is one source file on the disk, which no export has named.
    pub fn is_loose_source(&self) -> bool {
        self.export.is_none() && is_source(&self.path) && self.path.is_file()
    }
}

/// A student for each of the `children`. But `a.pdf` or `a.zip` beside `a.py` is that student's.
fn plain_students(mut children: Vec<Item>, are_named: bool) -> Vec<Student> {
    let folders: HashSet<Option<&Path>> = children.iter().map(|it| it.path.parent()).collect();
    // With `class/*/main.py`, each file's folder has the student's name.
    let have_own_folders = children.len() > 1 && folders.len() == children.len();
    let (mut students, mut by_stem) = (Vec::<Student>::new(), HashMap::<PathBuf, usize>::new());
    // Additions come last, so that the student whom they may join is there already.
    children.sort_by_key(is_addition);
    for child in children {
        let (may_join, is_file) = (is_addition(&child), !child.is_folder());
        let mut student = Student::of(child, are_named);
        let folder = student.path.parent().map(file_name).unwrap_or_default();
        if have_own_folders && is_file && !folder.is_empty() {
            (student.name, student.id) = (folder.clone(), folder);
        }
        let owner =
            *by_stem.entry(student.path.with_file_name(&student.name)).or_insert(students.len());
        match students.get_mut(owner) {
            Some(owner) if may_join => owner.items.extend(student.items),
            _ => students.push(student),
        }
    }
    students
}

fn is_addition(child: &Item) -> bool {
    child.is_zip() || is_document(child)
}

/// One of the `children` that is no student by itself: a header, a makefile, a folder `src`, a
/// script that another imports, `a_board.py` beside `a_main.py`, or `a (1).py` beside `a.py`.
fn loose_part(children: &[Item], are_named: bool) -> Option<PathBuf> {
    let mut paths = Vec::new();
    for child @ Item { path, .. } in children {
        if child.is_folder() {
            if path.ends_with("include") || path.ends_with("src") {
                return Some(path.clone());
            }
        } else if is_header(path) || Tool::of(path).is_some() {
            return Some(path.clone());
        } else if is_source(path) {
            paths.push(path);
        }
    }
    // A file such as `a_main.py` owns the others whose names start with `a_`.
    for &path in &paths {
        let name = stem(path);
        let prefix = name.strip_suffix("main").or(name.strip_suffix("Main"));
        // Whoever names `main.cpp` and `slow.cpp` wants a row for each.
        let prefix = prefix.filter(|it| it.ends_with(['_', '-']) || it.is_empty() && !are_named);
        let Some(prefix) = prefix else { continue };
        for &other in &paths {
            if other != path && other.parent() == path.parent() && stem(other).starts_with(prefix) {
                return Some(other.clone());
            }
        }
    }
    second_try(children).or_else(|| Sources::read(children).module().filter(|_| !are_named))
}

/// A source file such as `a (1).py` beside `a.py`, which is how a browser names a second download.
fn second_try(children: &[Item]) -> Option<PathBuf> {
    let files = children.iter().filter(|child| !child.is_folder() && is_source(&child.name));
    let stems: HashSet<_> = files.clone().map(|file| file.path.with_extension("")).collect();
    for Item { path, .. } in files {
        if let Some((original, count)) = stem(path).rsplit_once(" (")
            && count.trim_end_matches(')').parse::<u8>().is_ok()
            && stems.contains(&path.with_file_name(original))
        {
            return Some(path.clone());
        }
    }
    None
}

/// Whether `item` looks more like a class than like one student's work.
fn is_class(item: &Item) -> bool {
    let children = work_in(item);
    if let [only] = &children[..] {
        return is_class(only);
    }
    let (folders, mut sources): (Vec<_>, Vec<_>) =
        children.iter().cloned().partition(|child| child.is_folder() || child.is_zip());
    sources.retain(|file| is_source(&file.name));
    if folders.len() > sources.len().max(1) {
        // A makefile beside folders makes them a project, unless they hold the same names.
        return loose_part(&children, false).is_none() || !share_no_name(&folders);
    }
    let has_main = sources.iter().any(|file| stem(&file.name).eq_ignore_ascii_case("main"));
    !has_main && second_try(&sources).is_none() && Sources::read(&sources).count_programs() > 1
}

/// The children of a folder or a zip that may be a student's. A damaged zip has none.
pub(super) fn work_in(item: &Item) -> Vec<Item> {
    let mut children = item.children().unwrap_or_default();
    children.retain(|child| !is_side_file(child));
    children
}

/// Whether no two of the `folders` hold something of the same name.
fn share_no_name(folders: &[Item]) -> bool {
    let mut names = HashSet::new();
    folders.iter().flat_map(work_in).all(|child| names.insert(child.name))
}
