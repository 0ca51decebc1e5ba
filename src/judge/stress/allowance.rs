//! How much time and memory one program may take.
//!
//! The limits are those of the problem's own judge, for the program's language. A run is not stopped
//! at them, since the user wants to know first whether its answers are right. A limit from the
//! command line takes the place of the judge's, and does stop a run.

use std::time::Duration;

use super::finding::Warning;
use crate::formats::{Language, Rules};
use crate::judge::Verdict;
use crate::runner::Usage;

/// When a run is stopped, unless its judge or the user allows it longer.
pub const USUAL_STOP: Duration = Duration::from_secs(10);
/// A run that takes longer than this is probably in an endless loop.
const FIRST_LOOK: Duration = Duration::from_secs(2);

pub struct Allowance {
    /// The time after which a run is stopped.
    pub stop: Duration,
    /// The judge's limits, where they are known and the user has set no others.
    seconds: Option<u64>,
    megabytes: Option<u64>,
    /// Such as "Baekjoon allows Python".
    judge_allows: String,
    is_python: bool,
    is_users_time: bool,
}

impl Allowance {
    pub fn new(
        rules: &Rules,
        language: Option<Language>,
        time_limit: Option<Duration>,
        has_memory_limit: bool,
    ) -> Self {
        let seconds = language.and_then(|language| rules.seconds_for(language));
        let megabytes = language.and_then(|language| rules.megabytes_for(language));
        Self {
            stop: time_limit.unwrap_or(USUAL_STOP.max(Duration::from_secs(seconds.unwrap_or(0)))),
            seconds: seconds.filter(|_| time_limit.is_none()),
            megabytes: megabytes.filter(|_| !has_memory_limit),
            judge_allows: format!("{} allows {}", rules.judge, language.map_or("", Language::name)),
            is_python: language == Some(Language::Python),
            is_users_time: time_limit.is_some(),
        }
    }

    /// A shorter time than [`Self::stop`], after which the search for a cause may begin.
    pub fn first_look(&self) -> Duration {
        FIRST_LOOK.min(self.stop)
    }

    /// The time for an input that is tried in the search for a cause. The verdict rests on a test,
    /// so the user need not wait out a long limit again, nor wait past a short one.
    pub fn experiment(&self) -> Duration {
        self.seconds.map_or(USUAL_STOP, Duration::from_secs).clamp(FIRST_LOOK, USUAL_STOP)
    }

    /// `time` is a run's CPU time, or the time that it slept if that is more.
    pub fn is_over_time(&self, time: Duration) -> bool {
        self.seconds.is_some_and(|limit| time > Duration::from_secs(limit))
    }

    /// An objection for each of the judge's limits that a run of this `time` and `usage` is past.
    pub fn objections(&self, time: Duration, usage: Usage) -> Vec<Warning> {
        let (allows, used) = (&self.judge_allows, usage.megabytes());
        let caveat =
            if self.is_python { "machines differ, and PyPy may pass" } else { "machines differ" };
        let mut objections = Vec::new();
        if let Some(limit) = self.seconds
            && self.is_over_time(time)
        {
            let how = if time > usage.cpu_time { "asleep" } else { "of CPU time" };
            let took = time.as_secs_f64();
            let text =
                format!("the slowest run took {took:.2} s {how}, but {allows} {limit} s; {caveat}");
            objections.push(Warning { name: "time", text, verdict: Verdict::TimeLimit });
        }
        if let Some(limit) = self.megabytes
            && used > limit
        {
            let text = format!("a run used {used} MB, but {allows} {limit} MB; {caveat}");
            objections.push(Warning { name: "memory", text, verdict: Verdict::MemoryLimit });
        }
        objections
    }

    /// For a run that was stopped: where the limit comes from, and how to change it.
    pub fn advice_on_time(&self) -> String {
        match self.seconds {
            Some(limit) => {
                format!("{} {limit} s. `--time-limit` sets another limit.", self.judge_allows)
            }
            None if self.is_users_time => "A higher `--time-limit` gives it longer.".to_owned(),
            None => {
                "Its judge's own limit is not known. `--time-limit` gives it longer.".to_owned()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(milliseconds: u64, bytes: u64) -> Usage {
        Usage { cpu_time: Duration::from_millis(milliseconds), bytes }
    }

    fn names(allowance: &Allowance, usage: Usage) -> Vec<&'static str> {
        allowance.objections(usage.cpu_time, usage).iter().map(|objection| objection.name).collect()
    }

    #[test]
    fn only_a_run_past_its_languages_limit_is_objected_to() {
        let rules = &crate::formats::named("boj-1525").rules;
        let of = |language| Allowance::new(rules, Some(language), None, false);
        assert!(names(&of(Language::Cpp), usage(1000, 32 << 20)).is_empty());
        assert!(names(&of(Language::Java), usage(3000, 256 << 20)).is_empty());
        assert_eq!(names(&of(Language::Cpp), usage(1001, (32 << 20) + 1)), ["time", "memory"]);
        let asleep = of(Language::C).objections(Duration::from_secs(2), usage(1, 0));
        assert!(asleep[0].text.starts_with("the slowest run took 2.00 s asleep"));
        assert_eq!(
            of(Language::Python).objections(Duration::from_millis(5500), usage(5500, 0))[0].text,
            "the slowest run took 5.50 s of CPU time, but Baekjoon allows Python 5 s; \
             machines differ, and PyPy may pass"
        );
    }

    #[test]
    fn an_experiment_waits_for_neither_a_long_limit_nor_long_past_a_short_one() {
        for (problem, seconds) in [("2048", 10), ("boj-12209", 5), ("boj-12100", 2)] {
            let rules = &crate::formats::named(problem).rules;
            let allowance = Allowance::new(rules, Some(Language::C), None, false);
            assert_eq!(allowance.experiment().as_secs(), seconds, "{problem}");
        }
    }

    #[test]
    fn the_users_limits_replace_the_judges_and_none_is_invented() {
        let (rules, much) = (&crate::formats::named("boj-12209").rules, usage(9000, 1 << 30));
        let minute = Duration::from_secs(60);
        let users = Allowance::new(rules, Some(Language::Cpp), Some(minute), true);
        assert_eq!((users.stop, names(&users, much)), (minute, vec![]));
        let command = Allowance::new(rules, None, None, false);
        assert_eq!((command.stop, names(&command, much)), (USUAL_STOP, vec![]));
        let python = Allowance::new(rules, Some(Language::Python), None, false);
        assert_eq!(python.stop, Duration::from_secs(17));
    }
}
