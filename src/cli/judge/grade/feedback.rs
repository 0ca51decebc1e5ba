//! `--feedback`: a report for each student, in a folder or in a zip.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::row::shown;
use crate::cli::note;
use crate::cli::output::cannot_write;
use crate::judge::Verdict;
use crate::judge::class::{Credit, Export, Marks, Shown, Student};
use crate::judge::stress::Finding;
use crate::system::guard::Guard;
use crate::system::threads::lock;
use crate::text::quote_path;
use crate::text::search::is_among;

/// File systems allow 255 bytes. The rest is for a number and the ending.
const LONGEST_NAME: usize = 200;

pub struct Feedback {
    /// The folder or the zip.
    path: PathBuf,
    guard: Guard,
    /// Each student's report, as a path inside the folder or the zip.
    names: Vec<String>,
    /// The zip so far, if the reports go into one.
    zip: Option<Mutex<ZipWriter<Cursor<Vec<u8>>>>>,
    /// Why a report could not be written. The other students are marked all the same.
    errors: Mutex<Vec<String>>,
}

impl Feedback {
    /// Chooses all names first, so that they do not depend on which thread is quicker. `inputs` are
    /// the files and folders that the command reads.
    pub fn new(path: &Path, mut inputs: Vec<&PathBuf>, students: &[Student]) -> Result<Self> {
        let is_zip = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
        let folder = if is_zip { path.parent().unwrap_or(path) } else { path };
        fs::create_dir_all(folder).with_context(|| cannot_write(path))?;
        // The guard never replaces a file under an input. The reports may go inside the class's
        // folder, where they are not read as students' work, so that input is left out.
        let real_folder = Path::new(".").join(folder).canonicalize()?;
        inputs.retain(|input| input.canonicalize().is_ok_and(|it| !real_folder.starts_with(it)));
        let guard = Guard::new("report", inputs);
        if is_zip {
            guard.check(path)?;
        }

        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for student in students {
            let stem = report_stem(student, is_zip);
            for count in 1.. {
                let name = if count == 1 {
                    format!("{stem}.txt")
                } else {
                    format!("{stem} ({count}).txt")
                };
                // Names are compared in upper case, since macOS and Windows ignore letter case.
                if !taken.insert(name.to_uppercase()) {
                    continue;
                }
                if is_zip || guard.check(&path.join(&name)).is_ok() {
                    names.push(name);
                    break;
                }
                let kept = quote_path(path.join(name));
                note(format!("left {kept} as it is; the new report has a number after its name"));
            }
        }
        let zip = is_zip.then(|| Mutex::new(ZipWriter::new(Cursor::default())));
        Ok(Self { path: path.to_owned(), guard, names, zip, errors: Mutex::default() })
    }

    pub fn write(&self, index: usize, student: &Student, marks: &Marks) {
        let name = &self.names[index];
        if let Err(error) = self.add(name, report(student, marks)) {
            lock(&self.errors).push(format!("{}: {error}", cannot_write(&self.path.join(name))));
        }
    }

    fn add(&self, name: &str, text: String) -> io::Result<()> {
        let Some(zip) = &self.zip else { return self.guard.write(&self.path.join(name), text) };
        let mut zip = lock(zip);
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())
    }

    /// Writes the zip, if the reports go into one. Fails if any report is missing.
    pub fn finish(self) -> Result<()> {
        if let Some(zip) = self.zip {
            let bytes = zip.into_inner().expect("no thread panicked").finish()?.into_inner();
            self.guard.write(&self.path, bytes).context(cannot_write(&self.path))?;
        }
        let errors = lock(&self.errors);
        ensure!(errors.is_empty(), errors.join("\n"));
        Ok(())
    }
}

/// The name of a student's report, without its ending.
fn report_stem(student: &Student, is_zip: bool) -> String {
    const MOODLES_MARK: &str = "_assignsubmission_";
    let handed_in = student.path.file_name().unwrap_or_default().to_string_lossy();
    match (student.export, handed_in.split_once(MOODLES_MARK)) {
        // Moodle takes back the names of its own export, whose form depends on its settings.
        (Some(Export::Moodle), Some((person, rest))) if is_zip => match rest.split_once('_') {
            Some((kind, file)) if !file.is_empty() => {
                format!("{person}{MOODLES_MARK}{kind}_feedback")
            }
            _ => format!("{handed_in}/feedback"),
        },
        (Some(_), _) if student.name == student.id => file_stem(&student.id),
        (Some(_), _) => file_stem(&format!("{}_{}", student.name, student.id)),
        (None, _) if handed_in.starts_with(&student.name) => file_stem(&handed_in),
        (None, _) => file_stem(&format!("{}_{handed_in}", student.name)),
    }
}

/// A name that is valid on every system, and cannot lead to another folder.
fn file_stem(name: &str) -> String {
    let mut name = name.replace(|it: char| it.is_control() || r#"<>:"/\|?*"#.contains(it), "_");
    while name.len() > LONGEST_NAME {
        name.pop();
    }
    // Windows takes `con.py.txt` for a device, and Unix hides a name that starts with a dot.
    let first = name.split('.').next().unwrap_or_default().to_lowercase();
    let device = first.trim_end().trim_end_matches(char::is_numeric);
    let is_device = is_among(device, "aux com con conin$ conout$ lpt nul prn");
    if is_device || first.is_empty() { format!("_{name}") } else { name }
}

fn report(student: &Student, marks: &Marks) -> String {
    let verdict = marks.finding.verdict;
    let mut lines = vec![format!("verdict: {} ({})", verdict.name(), meaning(verdict))];
    if let Some(Credit { passed, failed, score }) = &marks.credit {
        let total = passed + failed.len();
        lines.push(format!("tests passed: {passed} of {total}\nscore: {score} of 100"));
    }
    lines.extend_from_slice(&marks.notes);
    let mut paragraphs = vec![format!("Feedback for {}", shown(&student.name)), lines.join("\n")];
    match &marks.shown {
        Shown::Same => paragraphs.extend(details(&marks.finding)),
        Shown::Generated(finding) => {
            paragraphs
                .push("What follows comes from generated inputs, not from those tests.".into());
            paragraphs.extend(details(finding));
        }
        Shown::Withheld => {}
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let text = paragraphs.join("\n\n") + "\n";
    // The class's folder is cut from the paths in messages, since only the teacher needs it.
    match student.path.parent().filter(|class| class.file_name().is_some()) {
        Some(class) => text.replace(quote_path(class.join("")).trim_end_matches('`'), "`"),
        None => text,
    }
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "every answer was right",
        Verdict::WrongAnswer => "an answer was wrong",
        Verdict::Malformed => "the output is not in the form that the problem asks for",
        Verdict::Crash => "the program ended with an error",
        Verdict::TimeLimit => "the program did not end in time",
        Verdict::MemoryLimit => "the program used too much memory",
        Verdict::Flaky => "the same input gave different results",
        Verdict::NoOutput => "the program gave no answer",
        Verdict::Rejected => "the answers were right, but the program breaks a rule of the judge",
        Verdict::CompileError => "the program does not compile",
        Verdict::NotJudged => "the judge did not run this, so it says nothing of your code",
    }
}

fn details(finding: &Finding) -> Vec<String> {
    let Finding { mistake, facts, blamed, explanation, warnings, .. } = finding;
    let mut paragraphs = Vec::new();
    if let Some(input) = blamed {
        let input = String::from_utf8_lossy(input).trim_end().replace('\n', "\n  ");
        paragraphs.push(format!("The smallest failing input found:\n\n  {input}"));
    }
    paragraphs.push(explanation.clone());
    paragraphs.extend(mistake.as_ref().map(ToString::to_string));
    // Where no input is blamed, the explanation holds the facts.
    if blamed.is_some() && !facts.is_empty() {
        paragraphs.push(format!("found by experiment:\n  {}", facts.join("\n  ")));
    }
    for warning in warnings {
        paragraphs.push(format!("warning: {}", warning.text));
    }
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_its_folder_on_every_system() {
        for (name, stem) in [
            ("../학생/main.py", "_.._학생_main.py"),
            ("a?b\\c\n.py", "a_b_c_.py"),
            ("Con.py", "_Con.py"),
            ("contest.py", "contest.py"),
        ] {
            assert_eq!(file_stem(name), stem);
        }
        assert_eq!(file_stem(&"한".repeat(100)).len(), 198);
    }
}
