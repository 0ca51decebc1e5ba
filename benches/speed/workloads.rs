//! The benchmark's inputs, with answers from the tests' oracles.

#[path = "../../tests/oracle/super2048.rs"]
mod oracle_2048;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Workload {
    pub name: &'static str,
    pub options: &'static [&'static str],
    pub piped: bool,
    pub rounds: usize,
    source: Source,
}

enum Source {
    Boards { side: usize, cases: usize },
    Official { input: &'static str, expected: &'static str },
}

const fn boards(name: &'static str, side: usize, cases: usize) -> Workload {
    Workload {
        name,
        options: &[],
        piped: false,
        rounds: 15,
        source: Source::Boards { side, cases },
    }
}

pub const WORKLOADS: &[Workload] = &[
    boards("20x20", 20, 102_000),
    boards("4x4", 4, 2_160_000),
    boards("3000x3000", 3000, 4),
    Workload {
        name: "official",
        options: &[],
        piped: false,
        rounds: 501,
        source: Source::Official { input: "super2048/large.in", expected: "super2048/large.ans" },
    },
    Workload { piped: true, ..boards("20x20-piped", 20, 102_000) },
    boards("20x20-tenth", 20, 10_200),
];

/// How many of every thousand cells in the official large file hold 0, 2, 4… 1024.
const OFFICIAL_MIX: [usize; 11] = [412, 204, 158, 24, 23, 24, 23, 23, 22, 22, 65];

impl Workload {
    /// Writes `input` and `expected`, and for boards the input again as `crlf`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        match self.source {
            Source::Boards { side, cases } => write_boards(folder, side, cases),
            Source::Official { input, expected } => {
                let official = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/official");
                if official.exists() {
                    fs::copy(official.join(input), folder.join("input"))?;
                    fs::copy(official.join(expected), folder.join("expected"))?;
                }
                Ok(())
            }
        }
    }
}

fn write_boards(folder: &Path, side: usize, cases: usize) -> Result<()> {
    let tiles: Vec<u64> = (0..)
        .zip(OFFICIAL_MIX)
        .flat_map(|(exponent, share)| vec![1 << exponent & !1; share])
        .collect();
    let mut random = Pcg64Mcg::seed_from_u64(2048);
    let create = |name: &str| File::create(folder.join(name)).map(BufWriter::new);
    let (mut input, mut crlf, mut expected) =
        (create("input")?, create("crlf")?, create("expected")?);
    writeln!(input, "{cases}")?;
    write!(crlf, "{cases}\r\n")?;
    for index in 0..cases {
        let mut below = |bound: usize| random.next_u64() as usize % bound;
        let rows =
            (0..side).map(|_| (0..side).map(|_| tiles[below(tiles.len())]).collect()).collect();
        // The first four cases go each way once, so that a file of four is fair.
        let direction = oracle_2048::DIRECTIONS[if index < 4 { index } else { below(4) }];
        let (case, answer) = oracle_2048::case(index + 1, &rows, direction);
        input.write_all(case.as_bytes())?;
        crlf.write_all(case.replace('\n', "\r\n").as_bytes())?;
        expected.write_all(answer.as_bytes())?;
    }
    for file in [input, crlf, expected] {
        // So that the kernel does not write them back while commands are timed.
        file.into_inner()?.sync_all()?;
    }
    Ok(())
}
