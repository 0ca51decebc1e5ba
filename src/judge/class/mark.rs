//! Judges one student: tries their programs until one passes, keeps the best, and finds what the
//! student may be shown of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build::{Candidate, NotJudged, RunCommand, Work};
use super::items::Copies;
use super::names::{is_header, is_source};
use super::roster::Student;
use crate::judge::Verdict;
use crate::judge::stress::{Finding, Listener, Referee, Score, Settings, Test};
use crate::judge::stress::{run_all_tests, run_tests, wire_up};
use crate::problems::Problem;
use crate::runner::{Launcher, Program};
use crate::text::quote_path;

/// How many of one student's programs are tried. The row names the rest as not run.
const MAX_CANDIDATES: usize = 50;
/// How many files a row names before it only counts them.
const FILES_NAMED: usize = 5;

pub struct Marker<'a> {
    pub problem: &'a dyn Problem,
    pub settings: &'a Settings,
    pub launcher: &'a Launcher,
    pub commands: &'a [RunCommand],
    /// The teacher's tests, if there are any. They alone decide the verdict then.
    pub given: Option<&'a [Test]>,
    /// Empty if the teacher gave tests and wants no feedback.
    pub generated: &'a [Test],
}

pub struct Marks {
    /// The path by which `judge stress` finds the same program.
    pub path: PathBuf,
    pub finding: Finding,
    /// `None` without tests of the teacher's, or if there is no verdict.
    pub credit: Option<Credit>,
    /// Sentences on what counted, which the student may read too.
    pub notes: Vec<String>,
    pub shown: Shown,
}

/// What a student may be shown beside the verdict. Nothing that comes from the teacher's tests is,
/// since even a shrunk input, a warning or a program's stderr may give a test away.
pub enum Shown {
    /// The finding that gave the verdict owes nothing to the teacher's tests.
    Same,
    /// What the same program did on generated inputs.
    Generated(Box<Finding>),
    Withheld,
}

/// What a program earned on the teacher's tests.
pub struct Credit {
    pub passed: usize,
    /// The labels of the other tests.
    pub failed: Vec<String>,
    /// From 0 to 100: the share of a test's cases that count, averaged over the tests.
    pub score: f64,
}

impl Credit {
    /// A test that has none of the `scores` earns nothing.
    fn new(tests: &[Test], scores: &[Score]) -> Self {
        let (mut failed, mut shares) = (Vec::new(), 0.0);
        for (index, test) in tests.iter().enumerate() {
            let score = scores.get(index).copied().unwrap_or_default();
            shares += score.share;
            if !score.passed {
                failed.push(test.label.clone());
            }
        }
        let mean = shares / tests.len() as f64;
        // Rounding must not hide a wrong answer.
        let highest = if mean < 1.0 { 9_999.0 } else { 10_000.0 };
        let score = (mean * 10_000.0).round().min(highest) / 100.0;
        Self { passed: tests.len() - failed.len(), failed, score }
    }
}

impl Marks {
    pub fn score(&self) -> Option<f64> {
        self.credit.as_ref().map(|credit| credit.score)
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
    /// `None` if it could not be built, or there was no way to give it a test.
    program: Option<Program<'a>>,
}

impl Attempt<'_> {
    /// The higher, the better. What could not be judged may be the real solution, so it stands above
    /// a program that got nothing right.
    fn rank(&self) -> impl PartialOrd {
        let is_likely = self.candidate.is_likely;
        let is_open = is_likely && self.marks.finding.verdict == Verdict::NotJudged;
        (self.marks.merit(), is_open, is_likely, self.program.is_some())
    }
}

impl Marker<'_> {
    /// Whatever keeps one student's work from running is its verdict, and stops no other. If one of
    /// the student's programs starts at the path `wanted`, only that one is tried.
    pub fn mark(&self, student: &Student, wanted: Option<&PathBuf>, progress: Listener) -> Marks {
        let work = match Work::new(self.launcher, student) {
            Ok(work) => work,
            Err(error) => return self.failed(&student.path, error),
        };
        let Copies { folder, files, left_out, faults, .. } = &work.copies;
        let mut candidates = work.candidates(self.commands, student.is_named);
        if candidates.iter().any(|it| files.get(&it.name) == wanted) {
            candidates.retain(|it| files.get(&it.name) == wanted);
        }
        let mut used = BTreeSet::new();
        let best = self.best_attempt(&work, &candidates, &mut used, progress);

        // A file that could not be taken may be the real solution, so only an earned mark stands.
        let mut marks = match best.filter(|best| faults.is_empty() || best.marks.merit() > 0.0) {
            Some(best) => self.finish(best, &candidates, progress),
            None => self.failed(&student.path, why_no_program(&work.copies).into()),
        };
        drop_folder(&mut marks.finding, folder);
        if let Shown::Generated(finding) = &mut marks.shown {
            drop_folder(finding, folder);
        }
        let untold = faults.iter().filter(|fault| !marks.finding.facts.contains(fault));
        marks.notes.extend(untold.take(FILES_NAMED).cloned());
        let mut runnable: BTreeSet<_> = candidates.iter().map(|it| &it.name).collect();
        runnable.extend(files.keys().filter(|name| is_source(name) && !is_header(name)));
        marks.notes.extend(list("not run:", &runnable - &used));
        marks.notes.extend(list("links and libraries that were left out:", left_out));
        // `judge stress` must find all of the student's work from the row's path. An export's names
        // lead from one file to the others. Without them, the path is that of the whole folder.
        if student.export.is_none() {
            let mut handed_in = student.items.iter().map(|item| &item.path);
            let whole = handed_in.find(|&whole| marks.path.starts_with(whole));
            marks.path = whole.unwrap_or(&student.path).clone();
        }
        marks
    }

    /// Adds the files that go into any attempt to `used`.
    fn best_attempt<'a>(
        &self,
        work: &'a Work,
        candidates: &'a [Candidate],
        used: &mut BTreeSet<&'a PathBuf>,
        progress: Listener,
    ) -> Option<Attempt<'a>> {
        let mut best: Option<Attempt> = None;
        for candidate in candidates.iter().take(MAX_CANDIDATES) {
            used.insert(&candidate.name);
            let path = &work.copies.files[&candidate.name];
            for program in work.build(candidate, used) {
                let tried = program.and_then(|program| self.test(program, path, progress));
                let (marks, program) = tried.unwrap_or_else(|it| (self.failed(path, it), None));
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

    /// Runs the tests on `program`. It is given back for further runs, unless there was no way to
    /// give it a test.
    fn test<'a>(
        &self,
        mut program: Program<'a>,
        path: &Path,
        progress: Listener,
    ) -> Result<(Marks, Option<Program<'a>>)> {
        if let Some(finding) = wire_up(self.problem, &mut program, self.settings, progress)? {
            return Ok((self.marks(path, finding, &[]), None));
        }
        let Some(given) = self.given else {
            let finding = self.run_generated(&program, progress)?;
            return Ok((self.marks(path, finding, &[]), Some(program)));
        };
        let referee = Referee::new(self.problem, &program, self.settings, progress);
        let (finding, scores, broken_rule) = run_all_tests(&referee, given)?;
        let counted: &[Score] = if broken_rule.is_none() { &scores } else { &[] };
        let mut marks = Marks { shown: Shown::Withheld, ..self.marks(path, finding, counted) };
        if let Some(rule) = broken_rule {
            marks.notes.push(format!("no test counts, for a broken rule: {rule}"));
        }
        Ok((marks, Some(program)))
    }

    fn run_generated(&self, program: &Program, progress: Listener) -> Result<Finding> {
        let referee = Referee::new(self.problem, program, self.settings, progress);
        run_tests(&referee, self.generated.iter().cloned())
    }

    fn marks(&self, path: &Path, finding: Finding, scores: &[Score]) -> Marks {
        let tests = self.given.filter(|_| finding.verdict != Verdict::NotJudged);
        let credit = tests.map(|tests| Credit::new(tests, scores));
        Marks { path: path.into(), finding, credit, notes: Vec::new(), shown: Shown::Same }
    }

    /// The marks of work that `error` kept from being run.
    fn failed(&self, path: &Path, error: anyhow::Error) -> Marks {
        let mut marks = self.marks(path, Finding::of_error(&error), &[]);
        match error.downcast() {
            Ok(NotJudged::UnknownLanguage(ending)) => {
                marks.finding.advice = format!("`--run '.{ending}=COMMAND {{}}'` gives a command");
            }
            // Any other error is about the teacher's machine, which is not for the student to read.
            Err(_) if marks.finding.verdict == Verdict::NotJudged => marks.shown = Shown::Withheld,
            _ => {}
        }
        marks
    }

    /// Adds to the `best` attempt's marks which program it was, and what its student may be shown.
    fn finish(&self, best: Attempt, candidates: &[Candidate], progress: Listener) -> Marks {
        let Attempt { candidate, mut marks, program } = best;
        let count =
            candidates.iter().filter(|it| it.is_likely || it.name == candidate.name).count();
        if count > 1 {
            let name = quote_path(&candidate.name);
            marks.notes.insert(0, format!("the best of {count} programs is {name}"));
        }
        if matches!(marks.shown, Shown::Withheld)
            && !self.generated.is_empty()
            && !is_flawless(&marks.finding)
            && let Some(program) = program
            && let Ok(shown) = self.run_generated(&program, progress)
            && !is_flawless(&shown)
        {
            marks.shown = Shown::Generated(Box::new(shown));
        }
        marks
    }
}

fn is_flawless(finding: &Finding) -> bool {
    finding.verdict == Verdict::Accepted && finding.warnings.is_empty()
}

fn why_no_program(copies: &Copies) -> NotJudged {
    let others = list("no program was handed in, only", copies.files.keys());
    let reason = copies.faults.first().cloned().or(others);
    NotJudged::Because(reason.unwrap_or("no file was handed in".into()))
}

/// The `heading`, and the first few of the `files`. `None` if there are no files.
fn list<'a>(heading: &str, files: impl IntoIterator<Item = &'a PathBuf>) -> Option<String> {
    let mut files = files.into_iter();
    let names: Vec<_> = files.by_ref().take(FILES_NAMED).map(quote_path).collect();
    match files.count() {
        _ if names.is_empty() => None,
        0 => Some(format!("{heading} {}", names.join(", "))),
        rest => Some(format!("{heading} {} and {rest} more", names.join(", "))),
    }
}

/// Takes the scratch `folder` out of the paths in a finding, which leaves the student's own names.
fn drop_folder(finding: &mut Finding, folder: &Path) {
    let (inside, folder) = (folder.join("").display().to_string(), folder.display().to_string());
    let warnings = finding.warnings.iter_mut().map(|warning| &mut warning.text);
    for text in finding.facts.iter_mut().chain(warnings).chain([&mut finding.explanation]) {
        *text = text.replace(&inside, "").replace(&folder, ".");
    }
}
