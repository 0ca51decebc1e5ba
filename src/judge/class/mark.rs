//! Judges one student: tries their programs until one passes, keeps the best, and finds what the
//! student may be shown of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build::{Builder, Candidate, NotJudged, Work};
use super::names::{is_header, is_source};
use super::roster::Student;
use crate::judge::Verdict;
use crate::judge::stress::{Finding, Listener, Score, Settings, Test};
use crate::judge::stress::{run_all_tests, run_tests, wire_up};
use crate::problems::Problem;
use crate::runner::Program;
use crate::text::quote_path;

/// How many of one student's programs are tried. The row names the rest as not run.
const MAX_CANDIDATES: usize = 50;
/// How many files a row names before it only counts them.
const FILES_NAMED: usize = 5;

pub struct Marker<'a> {
    pub problem: &'a dyn Problem,
    pub settings: &'a Settings,
    pub builder: Builder<'a>,
    /// The teacher's tests, if there are any. They alone decide the verdict then.
    pub given: Option<&'a [Test]>,
    /// Empty if the teacher gave tests and wants no feedback.
    pub generated: &'a [Test],
}

pub struct Marks {
    /// The path by which `judge stress` finds the same program.
    pub path: PathBuf,
    pub finding: Finding,
    /// How each of the teacher's tests went. `None` without tests, or if there is no verdict.
    pub scores: Option<Vec<Score>>,
    /// Sentences on what counted, which the student may read too.
    pub notes: Vec<String>,
    pub evidence: Evidence,
}

/// What a student may be shown beside the verdict. Nothing that comes from the teacher's tests is,
/// since even a shrunk input, a warning or a program's stderr may give a test away.
pub enum Evidence {
    /// The finding that gave the verdict owes nothing to the teacher's tests.
    Same,
    /// What the same program did on generated inputs.
    Generated(Box<Finding>),
    Withheld,
}

impl Marks {
    pub fn tests_passed(&self) -> Option<usize> {
        Some(self.scores.as_ref()?.iter().filter(|score| score.passed).count())
    }

    /// From 0 to 100: the share of a test's cases that count, averaged over the tests.
    pub fn score(&self) -> Option<f64> {
        let scores = self.scores.as_ref()?;
        let mean = scores.iter().map(|score| score.share).sum::<f64>() / scores.len() as f64;
        // Rounding must not hide a wrong answer.
        let highest = if mean < 1.0 { 9_999.0 } else { 10_000.0 };
        Some((mean * 10_000.0).round().min(highest) / 100.0)
    }

    /// The score, or without tests of the teacher's the number of rounds that were right.
    fn merit(&self) -> f64 {
        self.score().unwrap_or(self.finding.right_tests as f64)
    }
}

/// One of a student's programs, and how it did.
struct Attempt<'a> {
    candidate: &'a Candidate,
    marks: Marks,
    /// `None` if no test reached it.
    program: Option<Program<'a>>,
}

impl Attempt<'_> {
    /// The higher, the better. What could not be judged may be the real solution, so it stands above
    /// a program that got nothing right.
    fn rank(&self) -> (f64, bool, bool, bool) {
        let is_likely = self.candidate.is_likely;
        let is_open = is_likely && self.marks.finding.verdict == Verdict::NotJudged;
        (self.marks.merit(), is_open, is_likely, self.program.is_some())
    }
}

impl Marker<'_> {
    /// Whatever keeps one student's work from running is its verdict, and stops no other. If one of
    /// the student's programs starts at the path `wanted`, only that one is tried.
    pub fn mark(&self, student: &Student, wanted: Option<&Path>, progress: Listener<'_>) -> Marks {
        let work = match Work::new(&self.builder, student, wanted) {
            Ok(work) => work,
            Err(error) => return self.failed(&student.path, &error),
        };
        let (files, faults) = (&work.copies.files, &work.copies.faults);
        let mut unused: BTreeSet<&PathBuf> = work.candidates.iter().map(|it| &it.name).collect();
        unused.extend(files.keys().filter(|name| is_source(name) && !is_header(name)));
        let best = self.best_attempt(&work, &mut unused, progress);

        // A file that could not be taken may be the real solution, so only an earned mark stands.
        let mut marks = match best.filter(|best| faults.is_empty() || best.marks.merit() > 0.0) {
            Some(best) => self.finish(best, &work, progress),
            None => self.failed(&student.path, &why_no_program(&work).into()),
        };
        let untold = faults.iter().filter(|fault| !marks.finding.facts.contains(fault));
        marks.notes.extend(untold.take(FILES_NAMED).cloned());
        if !unused.is_empty() {
            marks.notes.push(format!("not run: {}", list(unused)));
        }
        if !work.copies.left_out.is_empty() {
            let names = list(&work.copies.left_out);
            marks.notes.push(format!("links and libraries that were left out: {names}"));
        }
        // Without an export's names, a file does not tell which other files are its student's.
        if student.export.is_none() {
            let mut handed_in = student.items.iter().map(|(_, item)| &item.path);
            let whole = handed_in.find(|&whole| marks.path.starts_with(whole));
            marks.path = whole.unwrap_or(&student.path).clone();
        }
        marks
    }

    /// Takes the files that go into any attempt out of `unused`.
    fn best_attempt<'a>(
        &self,
        work: &'a Work<'a>,
        unused: &mut BTreeSet<&PathBuf>,
        progress: Listener<'_>,
    ) -> Option<Attempt<'a>> {
        let mut best: Option<Attempt<'_>> = None;
        for candidate in work.candidates.iter().take(MAX_CANDIDATES) {
            let (programs, parts) = work.build(candidate);
            for name in parts.iter().chain([&candidate.name]) {
                unused.remove(name);
            }
            let path = &work.copies.files[&candidate.name];
            for program in programs {
                let tried = program.and_then(|program| self.test(program, path, progress));
                let (marks, program) = tried.unwrap_or_else(|it| (self.failed(path, &it), None));
                let attempt = Attempt { candidate, marks, program };
                if attempt.marks.finding.verdict == Verdict::Accepted {
                    return Some(attempt);
                }
                if best.as_ref().is_none_or(|best| attempt.rank() > best.rank()) {
                    best = Some(attempt);
                }
            }
        }
        best
    }

    /// Also gives the program back, if the tests reached it.
    fn test<'a>(
        &self,
        mut program: Program<'a>,
        path: &Path,
        progress: Listener<'_>,
    ) -> Result<(Marks, Option<Program<'a>>)> {
        let Self { problem, settings, given, generated, .. } = *self;
        if let Some(finding) = wire_up(problem, &mut program, settings, progress)? {
            return Ok((self.marks(path, finding), None));
        }
        let Some(given) = given else {
            let finding =
                run_tests(problem, &program, settings, generated.iter().cloned(), progress)?;
            return Ok((self.marks(path, finding), Some(program)));
        };
        let (finding, scores, broken_rule) =
            run_all_tests(problem, &program, settings, given, progress)?;
        let mut marks = Marks { evidence: Evidence::Withheld, ..self.marks(path, finding) };
        match broken_rule {
            Some(rule) => marks.notes.push(format!("no test counts, for a broken rule: {rule}")),
            None => marks.scores = Some(scores),
        }
        Ok((marks, Some(program)))
    }

    /// The marks of a `finding`, with no credit for any of the teacher's tests.
    fn marks(&self, path: &Path, finding: Finding) -> Marks {
        let tests = self.given.filter(|_| finding.verdict != Verdict::NotJudged);
        let scores = tests.map(|tests| vec![Score::default(); tests.len()]);
        Marks { path: path.to_owned(), finding, scores, notes: vec![], evidence: Evidence::Same }
    }

    /// The marks of work that `error` kept from being run.
    fn failed(&self, path: &Path, error: &anyhow::Error) -> Marks {
        let mut marks = self.marks(path, Finding::of_error(error));
        if let Some(reason) = error.downcast_ref::<NotJudged>() {
            marks.finding.advice = reason.advice();
        } else if marks.finding.verdict == Verdict::NotJudged {
            // Any other error is about the teacher's machine.
            marks.evidence = Evidence::Withheld;
        }
        marks
    }

    /// Adds to the `best` attempt's marks which program it was, and what its student may be shown.
    fn finish(&self, best: Attempt<'_>, work: &Work<'_>, progress: Listener<'_>) -> Marks {
        let Attempt { candidate, mut marks, program } = best;
        let rivals = work.candidates.iter().filter(|it| it.is_likely && it.name != candidate.name);
        let count = rivals.count() + 1;
        if count > 1 {
            let name = quote_path(&candidate.name);
            marks.notes.insert(0, format!("the best of {count} programs is {name}"));
        }
        let Self { problem, settings, given, generated, .. } = *self;
        if let Some(program) = program.filter(|_| given.is_some() && !generated.is_empty())
            && !is_flawless(&marks.finding)
            && let Ok(mut shown) =
                run_tests(problem, &program, settings, generated.iter().cloned(), progress)
            && !is_flawless(&shown)
        {
            drop_folder(&mut shown, work.copies.folder.path());
            marks.evidence = Evidence::Generated(Box::new(shown));
        }
        drop_folder(&mut marks.finding, work.copies.folder.path());
        marks
    }
}

fn is_flawless(finding: &Finding) -> bool {
    finding.verdict == Verdict::Accepted && finding.warnings.is_empty()
}

fn why_no_program(work: &Work<'_>) -> NotJudged {
    let files = &work.copies.files;
    NotJudged::Because(match work.copies.faults.first() {
        Some(fault) => fault.clone(),
        None if files.is_empty() => "no file was handed in".to_owned(),
        None => format!("no program was handed in, only {}", list(files.keys())),
    })
}

fn list<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> String {
    let mut files = files.into_iter();
    let names: Vec<String> = files.by_ref().take(FILES_NAMED).map(quote_path).collect();
    match files.count() {
        0 => names.join(", "),
        rest => format!("{} and {rest} more", names.join(", ")),
    }
}

/// Takes the scratch `folder` out of the paths in a finding, which leaves the student's own names.
fn drop_folder(finding: &mut Finding, folder: &Path) {
    let folder = folder.display().to_string();
    let with_separator = format!("{folder}{}", std::path::MAIN_SEPARATOR);
    let warnings = finding.warnings.iter_mut().map(|warning| &mut warning.text);
    for text in finding.facts.iter_mut().chain(warnings).chain([&mut finding.explanation]) {
        *text = text.replace(&with_separator, "").replace(&folder, ".");
    }
}
