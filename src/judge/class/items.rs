//! Files and folders as they were handed in, whether they lie on the disk or in a zip.
//!
//! An [`Item`] only lists them. Nothing is unpacked until one student's [`Copies`] is made, so a
//! large class needs no more room than its largest students.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::names::{ending, is_library, is_litter};
use crate::runner::Scratch;
use crate::system::threads::lock;
use crate::text::quote_path;

const ZIP_QUOTA: Quota = Quota { max_files: 500_000, max_mib: 65_536, files: 0, bytes: 0 };
const STUDENT_QUOTA: Quota = Quota { max_files: 20_000, max_mib: 512, files: 0, bytes: 0 };
/// How many zips may lie within each other in what one student handed in.
const MAX_NESTED_ZIPS: usize = 4;
const MAX_NESTED_FOLDERS: usize = 100;

#[derive(Clone)]
pub struct Item {
    /// The path as the teacher knows it. A zip stands in it like a folder: `class.zip/a/main.py`.
    pub path: PathBuf,
    /// The name that the student gave the item. It is the end of `path`, unless an export or a
    /// [`Student`](super::Student) says otherwise.
    pub name: PathBuf,
    kind: Kind,
    /// The zip that the item lies in, if any.
    zip: Option<Arc<Zip>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Folder,
    /// `index` is the file's place in its zip.
    File {
        size: u64,
        index: usize,
    },
    /// A cache, a folder of libraries, a device, or a link, which may lead to another student's work.
    LeftOut,
}

/// The paths and the kinds of what one folder holds.
type Listing = BTreeMap<PathBuf, Kind>;

struct Zip {
    archive: Mutex<ZipArchive<File>>,
    folders: HashMap<PathBuf, Listing>,
}

impl Item {
    fn new(path: &Path, kind: Kind, zip: Option<Arc<Zip>>) -> Self {
        Self { path: path.into(), name: path.file_name().unwrap_or_default().into(), kind, zip }
    }

    /// A link at `path` is followed, since the teacher named it. No link below it is.
    pub fn on_disk(path: &Path) -> Self {
        // An empty path stands for the current folder.
        Self::new(path, Kind::of(Path::new(".").join(path).metadata()), None)
    }

    /// The folder that this zip holds. `file` has the zip's bytes.
    fn unzipped(&self, file: File) -> Result<Self> {
        let archive = ZipArchive::new(file)?;
        let (entries, mut quota) = (archive.metadata(), ZIP_QUOTA);
        let mut folders: HashMap<PathBuf, Listing> = HashMap::new();
        for index in 0..entries.len() {
            let entry = entries.entry(index)?;
            // Some of Windows's tools write backslashes.
            let name = entry.name()?.replace('\\', "/");
            check_name(name.as_ref())?;
            quota.take(name.as_ref(), entry.size())?;
            let mut kind = if name.ends_with('/') {
                Kind::Folder
            } else if entry.is_symlink() {
                Kind::LeftOut
            } else {
                Kind::File { size: entry.size(), index }
            };
            // A zip need not list its folders, so each one on the way to an entry is added here.
            let mut path: PathBuf = self.path.join(name).components().collect();
            while path != self.path {
                let child = path.clone();
                path.pop();
                folders.entry(path.clone()).or_default().insert(child, kind);
                kind = Kind::Folder;
            }
        }
        let zip = Arc::new(Zip { archive: Mutex::new(archive), folders });
        Ok(Self { kind: Kind::Folder, zip: Some(zip), ..self.clone() })
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub fn is_zip(&self) -> bool {
        matches!(self.kind, Kind::File { .. }) && ending(&self.path) == "zip"
    }

    /// What a folder, or a zip on the disk, holds, in the order of the names and without litter.
    pub fn children(&self) -> Result<Vec<Self>> {
        self.list().with_context(|| self.cannot_read())
    }

    fn list(&self) -> Result<Vec<Self>> {
        let mut listing = Listing::new();
        if let Some(zip) = &self.zip {
            listing = zip.folders.get(&self.path).cloned().unwrap_or_default();
        } else if self.is_zip() {
            return self.unzipped(File::open(&self.path)?)?.list();
        } else if self.is_folder() {
            for entry in fs::read_dir(Path::new(".").join(&self.path))? {
                let entry = entry?;
                listing.insert(self.path.join(entry.file_name()), Kind::of(entry.metadata()));
            }
        }
        // Cargo marks its `target` with this file.
        let is_cache = listing.contains_key(&self.path.join("CACHEDIR.TAG"));
        let mut children = Vec::new();
        for (path, kind) in listing {
            if !is_litter(&path) {
                let kind = if is_cache || is_library(&path) { Kind::LeftOut } else { kind };
                children.push(Self::new(&path, kind, self.zip.clone()));
            }
        }
        Ok(children)
    }

    /// The first `limit` bytes of a file. One that cannot be read counts as empty here, and fails
    /// with its cause when it is copied.
    pub fn start(&self, limit: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = self.write_to(&mut bytes, limit);
        bytes
    }

    fn write_to(&self, out: &mut impl io::Write, limit: u64) -> io::Result<u64> {
        let Kind::File { index, .. } = self.kind else { return Ok(0) };
        match &self.zip {
            Some(zip) => io::copy(&mut lock(&zip.archive).by_index(index)?.take(limit), out),
            None => io::copy(&mut File::open(&self.path)?.take(limit), out),
        }
    }

    /// Copies a file into `copy`. It fails on a file that is longer than its stated size, since
    /// only that size has been counted against the quota.
    fn fill(&self, copy: io::Result<File>) -> Result<File> {
        let mut copy = copy?;
        let copied = self.write_to(&mut copy, self.size() + 1)?;
        ensure!(copied <= self.size(), "it is larger than its zip says");
        Ok(copy)
    }

    fn size(&self) -> u64 {
        if let Kind::File { size, .. } = self.kind { size } else { 0 }
    }

    fn cannot_read(&self) -> String {
        format!("cannot read {}", quote_path(&self.path))
    }
}

impl Kind {
    fn of(metadata: io::Result<fs::Metadata>) -> Self {
        match metadata {
            Ok(metadata) if metadata.is_dir() => Self::Folder,
            Ok(metadata) if !metadata.is_file() => Self::LeftOut,
            // What cannot be looked at passes for a file, so that copying it tells the cause.
            metadata => Self::File { size: metadata.map_or(0, |it| it.len()), index: 0 },
        }
    }
}

/// This is stricter than the zip crate's `enclosed_name`, which lets `a/../b/main.py` pass from one
/// student to another.
fn check_name(name: &Path) -> Result<()> {
    let stays_inside =
        name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let quoted = quote_path(name);
    ensure!(stays_inside, "the name {quoted} leaves its folder");
    ensure!(
        name.iter().count() <= MAX_NESTED_FOLDERS,
        "{quoted} is past the limit of {MAX_NESTED_FOLDERS} nested folders"
    );
    Ok(())
}

/// Counts files by their stated sizes, so that too many are refused before a byte is unpacked.
#[derive(Clone, Copy)]
struct Quota {
    max_files: usize,
    max_mib: u64,
    files: usize,
    bytes: u64,
}

impl Quota {
    fn take(&mut self, path: &Path, size: u64) -> Result<()> {
        let (path, Self { max_files, max_mib, files, bytes }) = (quote_path(path), *self);
        ensure!(files < max_files, "{path} is past the limit of {max_files} files and folders");
        ensure!(size <= (max_mib << 20) - bytes, "{path} is past the limit of {max_mib} MiB");
        self.files += 1;
        self.bytes += size;
        Ok(())
    }

    /// This quota after taking `item`, and all that it holds if it is a folder.
    fn after(mut self, item: &Item) -> Result<Self> {
        self.take(&item.path, item.size())?;
        if item.is_folder() {
            for child in item.children().unwrap_or_default() {
                self = self.after(&child)?;
            }
        }
        Ok(self)
    }
}

/// One student's files under their own names, in a folder that holds nothing else. A zip is
/// unpacked into a folder of the zip's name. Dropping the copies removes them.
pub struct Copies {
    pub folder: Scratch,
    /// For each file's path inside the folder, the path by which the teacher knows it.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The links, caches and libraries, which are not copied.
    pub left_out: Vec<PathBuf>,
    /// Why a file or a zip could not be taken. The student's other files are taken all the same.
    pub faults: Vec<String>,
    quota: Quota,
}

impl Copies {
    /// Copies the `items` into the empty `folder`.
    pub fn new(folder: Scratch, items: &[Item]) -> Self {
        let mut copies = Self {
            folder,
            files: BTreeMap::new(),
            left_out: Vec::new(),
            faults: Vec::new(),
            quota: STUDENT_QUOTA,
        };
        for item in items {
            let added = copies.add_within_quota(item, &item.name, 0);
            copies.note_fault(added);
        }
        copies
    }

    fn note_fault(&mut self, result: Result<()>) {
        self.faults.extend(result.err().map(|error| format!("{error:#}")));
    }

    /// Takes all of `item` or none of it, since a part of a submission could earn a wrong mark.
    fn add_within_quota(&mut self, item: &Item, name: &Path, zips: usize) -> Result<()> {
        check_name(&item.name)?;
        self.quota = self.quota.after(item)?;
        self.add(item, name, zips)
    }

    /// `zips` is the number of the student's zips that `item` lies in.
    fn add(&mut self, item: &Item, name: &Path, zips: usize) -> Result<()> {
        let place = self.folder.join(name);
        if item.kind == Kind::LeftOut {
            self.left_out.push(name.to_owned());
        } else if item.is_folder() {
            // A makefile may count on an empty folder.
            fs::create_dir_all(place)?;
            for child in item.children()? {
                let added = self.add(&child, &name.join(&child.name), zips);
                self.note_fault(added);
            }
        } else if item.is_zip() {
            let path = quote_path(&item.path);
            ensure!(zips < MAX_NESTED_ZIPS, "{path} is past the limit of {MAX_NESTED_ZIPS} zips");
            let folder = item.fill(tempfile::tempfile_in(&*self.folder));
            let folder = folder.and_then(|copy| item.unzipped(copy));
            self.add_within_quota(&folder.with_context(|| item.cannot_read())?, name, zips + 1)?;
        } else {
            fs::create_dir_all(place.parent().unwrap_or(&place))?;
            item.fill(File::create_new(place)).with_context(|| item.cannot_read())?;
            self.files.insert(name.to_owned(), item.path.clone());
        }
        Ok(())
    }
}
