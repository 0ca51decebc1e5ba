//! How each real judge builds and runs a solution, from the judges' help pages. A problem's own
//! limits are in its row of the table.

use super::Language::{self, C, Cpp, Go, Java, JavaScript, Kotlin, Python, Ruby, Rust};

pub struct Rules {
    /// The judge's name, for messages.
    pub judge: &'static str,
    /// The macros that C and C++ get.
    pub defines: &'static [&'static str],
    /// The `-std=` to try first for C.
    pub c_standard: &'static str,
    /// The only standards of C++ that the judge has, the newest first. Empty if it has all, or if
    /// they are not known.
    pub cpp_standards: &'static [&'static str],
    /// The version of Java, if the judge has only an old one.
    pub java_release: Option<u32>,
    /// The heap and the properties with which Java and Kotlin run.
    pub java_flags: &'static str,
    /// The modules that the judge does not let Python import.
    pub refused_python_modules: &'static [&'static str],
    pub stack_megabytes: u64,
    /// Whether a solution may use files, and not only stdin and stdout.
    pub allows_files: bool,
    /// The name that Java's main class must have, in no package.
    pub java_class: Option<&'static str>,
    /// The problem's limits on CPU time and on memory, or `None` where they are not known.
    pub seconds: Option<u64>,
    pub megabytes: Option<u64>,
    /// What each language gets of those limits. A language that is not listed has no known limit.
    pub allowances: &'static [Allowance],
}

/// What a judge gives to some languages. Each pair is `(factor, extra)`: `seconds: (2, 1)` is twice
/// the problem's time limit, and one second more.
pub struct Allowance {
    pub languages: &'static [Language],
    pub seconds: (u64, u64),
    pub megabytes: (u64, u64),
}

impl Rules {
    pub fn seconds_for(&self, language: Language) -> Option<u64> {
        let (factor, extra) = self.allowance(language)?.seconds;
        Some(self.seconds? * factor + extra)
    }

    pub fn megabytes_for(&self, language: Language) -> Option<u64> {
        let (factor, extra) = self.allowance(language)?.megabytes;
        Some(self.megabytes? * factor + extra)
    }

    fn allowance(&self, language: Language) -> Option<&Allowance> {
        self.allowances.iter().find(|allowance| allowance.languages.contains(&language))
    }
}

/// For a problem that is on no judge.
///
/// Java's heap starts small. By default it grows with the machine's memory, and garbage fills it,
/// which would inflate the measured peak. Its maximum is raised, so that a program reaches the
/// judge's memory limit before Java's own.
pub const NO_JUDGE: Rules = Rules {
    judge: "the judge",
    defines: &["ONLINE_JUDGE"],
    c_standard: "gnu17",
    cpp_standards: &[],
    java_release: None,
    java_flags: "-Xms32m -XX:MaxRAMPercentage=75.0 -DONLINE_JUDGE=true",
    refused_python_modules: &[],
    stack_megabytes: 512,
    allows_files: true,
    java_class: None,
    seconds: None,
    megabytes: None,
    allowances: &[],
};

/// In 2014, contestants ran their programs themselves, on a file that they downloaded.
pub const KICK_START: Rules = Rules {
    judge: "Kick Start",
    seconds: Some(30),
    megabytes: Some(1024),
    allowances: &[FOR_ALL],
    ..NO_JUDGE
};

/// What the online judges have in common. A new judge's rules start from these.
const ONLINE: Rules = Rules { allows_files: false, java_class: Some("Main"), ..NO_JUDGE };

/// C and C++ get just the limits that the problem states.
const AS_STATED: Allowance = Allowance { languages: &[C, Cpp], seconds: (1, 0), megabytes: (1, 0) };

/// Every language gets just the limits that the problem states.
const FOR_ALL: Allowance = Allowance {
    languages: &[C, Cpp, Go, Java, JavaScript, Kotlin, Python, Ruby, Rust],
    ..AS_STATED
};

pub const KATTIS: Rules = Rules {
    judge: "Kattis",
    defines: &[],
    cpp_standards: &["gnu++2b"],
    java_flags: "-Xms32m -XX:MaxRAMPercentage=75.0",
    java_class: None,
    ..ONLINE
};

const BAEKJOON_JVM: Allowance =
    Allowance { languages: &[Java, Kotlin], seconds: (2, 1), megabytes: (2, 16) };

/// Baekjoon's allowances. That of Java and Kotlin is a parameter, since a problem may change it.
const fn baekjoon_allowances(jvm: Allowance) -> [Allowance; 7] {
    [
        AS_STATED,
        jvm,
        Allowance { languages: &[Python], seconds: (3, 2), megabytes: (2, 32) },
        Allowance { languages: &[JavaScript], seconds: (3, 2), megabytes: (2, 0) },
        Allowance { languages: &[Rust], seconds: (1, 0), megabytes: (1, 16) },
        Allowance { languages: &[Go], seconds: (1, 2), megabytes: (1, 512) },
        Allowance { languages: &[Ruby], seconds: (1, 5), megabytes: (1, 512) },
    ]
}

pub const BAEKJOON: Rules = Rules {
    judge: "Baekjoon",
    defines: &["ONLINE_JUDGE", "BOJ"],
    c_standard: "gnu11",
    java_flags: "-Xms1024m -Xmx1920m -DONLINE_JUDGE=1 -DBOJ=1",
    allowances: &baekjoon_allowances(BAEKJOON_JVM),
    ..ONLINE
};

pub const BAEKJOON_WITH_256_MB_FOR_JVM: Rules = Rules {
    allowances: &baekjoon_allowances(Allowance { megabytes: (0, 256), ..BAEKJOON_JVM }),
    ..BAEKJOON
};

pub const UVA: Rules = Rules { judge: "UVa", cpp_standards: &["gnu++11", "gnu++98"], ..ONLINE };

pub const POJ: Rules =
    Rules { judge: "POJ", cpp_standards: &["gnu++98"], allowances: &[AS_STATED], ..ONLINE };

pub const HDU: Rules = Rules {
    judge: "HDU",
    allowances: &[AS_STATED, Allowance { languages: &[Java], seconds: (2, 0), megabytes: (2, 0) }],
    ..ONLINE
};

pub const SWEA: Rules = Rules {
    judge: "SWEA",
    cpp_standards: &["gnu++14"],
    java_release: Some(8),
    java_class: Some("Solution"),
    refused_python_modules: &["sys"],
    stack_megabytes: 1,
    megabytes: Some(256),
    allowances: &[Allowance { languages: &[C, Cpp, Java, Python], ..AS_STATED }],
    ..ONLINE
};

pub const ACWING: Rules = Rules { judge: "AcWing", allowances: &[AS_STATED], ..ONLINE };

pub const LUOGU: Rules = Rules { judge: "Luogu", allowances: &[AS_STATED], ..ONLINE };

pub const AIZU: Rules = Rules { judge: "Aizu", allowances: &[AS_STATED], ..ONLINE };

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::named;

    #[test]
    fn a_language_gets_its_allowance_or_no_limit() {
        let limits = |name: &str, language| {
            let rules = &named(name).rules;
            (rules.seconds_for(language), rules.megabytes_for(language))
        };
        assert_eq!(limits("boj-12100", Cpp), (Some(1), Some(512)));
        assert_eq!(limits("boj-12100", Python), (Some(5), Some(1056)));
        assert_eq!(limits("boj-1525", Kotlin), (Some(3), Some(256)));
        assert_eq!(limits("boj-12209", Java), (Some(11), Some(1040)));
        assert_eq!(limits("poj-1077", Java), (None, None));
        assert_eq!(limits("boj-12094", Cpp), (Some(1), Some(512)));
        assert_eq!(limits("swea-6109", Java), (None, Some(256)));
        assert_eq!(limits("2048", Python), (Some(30), Some(1024)));
        assert_eq!(limits("fifteen", Cpp), (None, None));
    }
}
