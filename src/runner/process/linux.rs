//! What only Linux offers: measuring a tree through `/proc`, and adopting orphans.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitOptions, getpgid, getpid, kill_process, set_child_subreaper, waitpid,
};

use super::Sample;
use crate::runner::folder::entries;

/// `/proc` gives times in ticks of this length, whatever the kernel's own clock.
const TICK: Duration = Duration::from_millis(10);
const SMALL_BYTES: u64 = 8 << 20;

/// Measures the process `leader` and its living descendants.
pub fn sample(leader: u32) -> Sample {
    let mut sample = Sample { processes: vec![leader], ..Sample::default() };
    let mut peaks = Vec::new();
    while let Some(&id) = sample.processes.get(peaks.len()) {
        let process = PathBuf::from(format!("/proc/{id}"));
        // The four times are the process's own and those of the children that it has waited for.
        for ticks in fields(&process).split(' ').skip(11).take(4) {
            sample.cpu_time += TICK * ticks.parse().unwrap_or(0);
        }
        for thread in entries(&process.join("task")) {
            sample.is_running = sample.is_running || fields(&thread).starts_with('R');
            sample.processes.extend(children(&thread));
        }
        let peak = bytes_in(&process.join("status"), "VmHWM:").unwrap_or(0);
        sample.largest_bytes = sample.largest_bytes.max(peak);
        peaks.push((process, peak));
    }
    // `Pss` divides each page among the processes that share it. It is slow to read, so it is left
    // unread if the processes beside the largest are as small as a shell.
    if peaks.iter().map(|(_, peak)| peak).sum::<u64>() > sample.largest_bytes + SMALL_BYTES {
        for (process, peak) in peaks {
            sample.total_bytes += bytes_in(&process.join("smaps_rollup"), "Pss:").unwrap_or(peak);
        }
    }
    sample
}

pub fn bytes_in_removed_files(processes: &[u32]) -> u64 {
    const BLOCK_BYTES: u64 = 512;
    let mut sizes = HashMap::new();
    for id in processes {
        for descriptor in entries(Path::new(&format!("/proc/{id}/fd"))) {
            if let Ok(file) = descriptor.metadata()
                && file.nlink() == 0
            {
                sizes.insert(file.ino(), file.blocks() * BLOCK_BYTES);
            }
        }
    }
    sizes.values().sum()
}

/// Linux starts a child's `ru_maxrss` at the memory of its parent, so a figure up to this one tells
/// nothing about the child.
pub fn inherited_peak() -> u64 {
    // The kernel's counts are approximate, since each CPU adds its pages up in batches.
    const SLACK: u64 = 2 << 20;
    bytes_in(Path::new("/proc/self/status"), "VmRSS:").unwrap_or(0) + SLACK
}

/// Whether a process has been stopped, as by Ctrl-Z.
pub fn is_stopped(id: u32) -> bool {
    fields(Path::new(&format!("/proc/{id}"))).starts_with('T')
}

/// The machine's memory in bytes, or the limit of the judge's container if that is lower.
pub fn machine_memory() -> Option<u64> {
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = limits.iter().filter_map(|file| read(Path::new(file)).trim().parse().ok());
    limits.chain(bytes_in(Path::new("/proc/meminfo"), "MemTotal:")).min()
}

/// The descendants that left their process group and lost their parent. Killing the group misses
/// them, so the judge has the kernel make them its own children.
pub struct Orphans {
    /// Children to leave alone: those that the judge had already, and those that it may not kill.
    spared: Vec<Pid>,
}

impl Orphans {
    pub fn adopt() -> Self {
        let _ = set_child_subreaper(Some(getpid()));
        Self { spared: adopted() }
    }

    /// Kills every orphan outside the process groups that are still `running`. The children of a
    /// killed orphan become orphans in turn.
    pub fn kill(&mut self, running: &[u32]) {
        let is_running = |id: Pid| running.contains(&id.as_raw_pid().cast_unsigned());
        while let Some(orphan) = adopted().into_iter().find(|&id| {
            !self.spared.contains(&id)
                && !is_running(id)
                && !getpgid(Some(id)).is_ok_and(is_running)
        }) {
            if kill_process(orphan, Signal::KILL).is_err() {
                self.spared.push(orphan);
            } else {
                let _ = waitpid(Some(orphan), WaitOptions::empty());
            }
        }
    }
}

/// The children of the judge's main thread, to which the kernel gives every orphan.
fn adopted() -> Vec<Pid> {
    let main_thread = PathBuf::from(format!("/proc/self/task/{}", std::process::id()));
    children(&main_thread).into_iter().filter_map(|id| Pid::from_raw(id.cast_signed())).collect()
}

/// The processes that one thread has started, from that thread's folder in `/proc`.
fn children(thread: &Path) -> Vec<u32> {
    read(&thread.join("children")).split_whitespace().filter_map(|id| id.parse().ok()).collect()
}

/// The fields of the `stat` file in a process's or a thread's `folder`, from the state on. The name
/// before the state may hold spaces and brackets.
fn fields(folder: &Path) -> String {
    read(&folder.join("stat")).rsplit(") ").next().unwrap_or_default().to_owned()
}

/// Reads a line such as `VmHWM:   1024 kB`.
fn bytes_in(file: &Path, key: &str) -> Option<u64> {
    let text = read(file);
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// The text of a file, which is empty if its process has gone. A process's name need not be UTF-8.
fn read(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}
