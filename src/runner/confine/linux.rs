//! Confines a child process on Linux, just before it executes its program.
//!
//! The child gives up root's privileges and the descriptors that it inherited, enters a Landlock
//! domain, and installs the filter of `calls.rs`. All that it starts later inherits these limits.
//! The filter comes with a *listener*, on which the judge hears of each filtered call. The child
//! sends that listener to the judge's [`Supervisor`] through a socket.
#![allow(unsafe_code, reason = "a child can be confined only between `fork` and `exec`")]

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use rustix::process::{Pid, PidfdFlags, getpid, pidfd_open, set_child_subreaper};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};
use seccompiler::BpfProgram;

use super::calls::{self, Call};

/// Landlock's third version, of Linux 6.2, is the first that covers truncating a file.
const LANDLOCK: ABI = ABI::V3;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// The filter, unless this system does not let the judge install one.
static FILTER: LazyLock<Option<BpfProgram>> = LazyLock::new(|| {
    let covers_signals = required().scope(Scope::Signal).and_then(Ruleset::create).is_ok();
    let filter = calls::filter(covers_signals)?;
    // A filter stays on a thread for good, so a spare thread tries it.
    let trial = thread::scope(|scope| scope.spawn(|| calls::install(&filter)).join());
    matches!(trial, Ok(Ok(_))).then_some(filter)
});

/// A ruleset that fails where the kernel lacks a feature, and does not do without it.
fn required() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Whether this system enforces all of the confinement. If not, it enforces as much as it can.
pub fn can_confine() -> bool {
    let landlock = required().handle_access(AccessFs::from_all(LANDLOCK)).and_then(Ruleset::create);
    landlock.is_ok() && FILTER.is_some()
}

/// Waits for one child. If it has confined that child, it answers the filtered calls meanwhile.
#[derive(Default)]
pub struct Supervisor {
    /// The first thing that the child was refused, worded to follow "kept the program from".
    refused: Option<String>,
    writable: Vec<PathBuf>,
    socket: Option<UnixStream>,
    listener: Option<OwnedFd>,
    leader: u32,
    /// This descriptor becomes readable when the child ends.
    ending: Option<OwnedFd>,
    /// The child's folder in `/proc`. Landlock ties the right to read it to its inode, which the
    /// kernel may replace unless the folder is held open.
    _proc_folder: Option<File>,
}

impl Supervisor {
    /// Makes `command` confine its child to these paths. Call [`Self::attach`] once it has started.
    pub fn confine(
        &mut self,
        command: &mut Command,
        writable: &[&Path],
        readable: &[PathBuf],
    ) -> io::Result<()> {
        let mut ruleset = Some(ruleset(writable, readable).map_err(io::Error::other)?);
        let (socket, childs_socket) = UnixStream::pair()?;
        let filter = FILTER.as_ref();
        let enter = move || {
            let ruleset = ruleset.take().ok_or(io::ErrorKind::InvalidInput)?;
            enter(ruleset, filter, &childs_socket)
        };
        // SAFETY: `enter` only makes system calls. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(enter) };
        self.writable = writable.iter().map(PathBuf::from).collect();
        self.socket = Some(socket);
        Ok(())
    }

    pub fn attach(&mut self, leader: u32) {
        self.leader = leader;
        self._proc_folder = File::open(format!("/proc/{leader}")).ok();
        self.listener = self.socket.take().and_then(receive);
        let leader = Pid::from_raw(leader.cast_signed());
        self.ending = leader.and_then(|leader| pidfd_open(leader, PidfdFlags::empty()).ok());
    }

    /// Answers the child's calls for the time of `pause`, or until the child ends.
    pub fn attend(&mut self, pause: Duration) {
        let deadline = Instant::now() + pause;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.wait_for_call(left)
            && let Some(listener) = &self.listener
        {
            let refused = Call::answer_next(listener, self.leader, &self.writable);
            self.refused = self.refused.take().or(refused);
        }
    }

    /// The first thing that was refused to the child, which has ended with this `status`.
    pub fn refused(self, status: ExitStatus) -> Option<String> {
        // The filter knows only the calls of this processor, and kills a program that makes others.
        if status.signal() == Some(libc::SIGSYS) {
            return Some("running as a 32-bit program".to_owned());
        }
        self.refused
    }

    /// Whether the child is waiting for an answer, which is no fault of its own.
    pub fn is_awaited(&self) -> bool {
        self.wait_for_call(Duration::ZERO)
    }

    /// Returns false if the child ends, or makes no call within `timeout`.
    fn wait_for_call(&self, timeout: Duration) -> bool {
        let sources = self.listener.iter().chain(&self.ending);
        let mut sources: Vec<_> = sources.map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        let _ = poll(&mut sources, Timespec::try_from(timeout).ok().as_ref());
        self.listener.is_some() && sources[0].revents().contains(PollFlags::IN)
    }
}

fn ruleset(writable: &[&Path], readable: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
    let all = AccessFs::from_all(LANDLOCK);
    let (root, readable): (Vec<&PathBuf>, Vec<_>) =
        readable.iter().partition(|path| path.parent().is_none());
    Ruleset::default()
        .handle_access(all)?
        .scope(Scope::Signal)?
        .create()?
        .add_rules(path_beneath_rules(writable, all))?
        .add_rules(path_beneath_rules(DEVICES, all))?
        .add_rules(path_beneath_rules(root, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))
}

/// Confines the calling process, which is the child.
fn enter(
    ruleset: RulesetCreated,
    filter: Option<&BpfProgram>,
    judge: &UnixStream,
) -> io::Result<()> {
    // The child adopts the orphans among its descendants, so that their time and memory count.
    let _ = set_child_subreaper(Some(getpid()));
    // Root keeps only its right to pass by files' modes, since it may be judging another's files.
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let inheritable = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })?;
    ruleset
        .add_rules(path_beneath_rules(["/proc/self"], AccessFs::from_read(LANDLOCK)))
        .and_then(RulesetCreated::restrict_self)
        .map_err(|_| io::Error::last_os_error())?;
    // Landlock does not cover a file that is already open, such as one from the user's shell.
    // SAFETY: the call takes only numbers, and closes nothing before the program is executed.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    match filter {
        Some(filter) => send(&calls::install(filter)?, judge),
        None => Ok(()),
    }
}

fn send(listener: &OwnedFd, socket: &UnixStream) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let (mut message, descriptors) = (SendAncillaryBuffer::new(&mut space), [listener.as_fd()]);
    message.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(socket, &[IoSlice::new(&[0])], &mut message, SendFlags::empty())?;
    Ok(())
}

fn receive(socket: UnixStream) -> Option<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut message = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT;
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut message, flags).ok()?;
    match message.drain().next()? {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    }
}
