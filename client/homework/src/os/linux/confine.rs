//! What a confined program may read, write and use up.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
    path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::calls;

/// Each soft limit, and the hard one.
const LIMITS: [(Resource, u64, u64); 5] = [
    (Resource::Cpu, 120, 121),
    (Resource::As, 1 << 30, 1 << 30),
    (Resource::Fsize, 16 << 20, 16 << 20),
    (Resource::Nofile, 64, 64),
    (Resource::Core, 0, 0),
];
/// Shared libraries, and the data that distributions move out of Python's packages.
const SYSTEM_FILES: [&str; 15] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/gnu/store",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/matplotlibrc",
    "/usr/share/fonts",
    "/usr/share/matplotlib",
    "/usr/share/zoneinfo",
    "/dev/random",
    "/dev/urandom",
];

/// The protections that this kernel offers.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    readable: Vec<OsString>,
    guards_files: bool,
    guards_calls: bool,
}

impl Sandbox {
    /// The best that this system offers, to a program that needs to read `readable`.
    pub(crate) fn new(readable: Vec<PathBuf>) -> Self {
        // Both protections bind only the thread that asks for them.
        let trial = || (restrict_files(&[]).is_ok(), calls::restrict().is_ok());
        let outcome = std::thread::Builder::new().spawn(trial).ok().and_then(|it| it.join().ok());
        let (guards_files, guards_calls) = outcome.unwrap_or((true, true));
        let readable = readable.into_iter().map(PathBuf::into_os_string).collect();
        Self { readable, guards_files, guards_calls }
    }

    /// What a program can do all the same, to follow "can".
    pub(crate) fn gaps(&self) -> Option<&'static str> {
        match (self.guards_files, self.guards_calls) {
            (true, true) => None,
            (false, true) => Some("read and change your files (Landlock is missing)"),
            (true, false) => Some(
                "use the network, start and signal programs, and empty or lock your files \
                 (seccomp is missing)",
            ),
            (false, false) => Some(
                "read and change your files, use the network, and start and signal programs \
                 (Landlock and seccomp are missing)",
            ),
        }
    }

    /// Confines this process to its current folder, for good. Fails rather than do less.
    pub(super) fn enter(&self) -> io::Result<()> {
        self.guards_files.then(|| restrict_files(&self.readable)).transpose()?;
        for (resource, soft, hard) in LIMITS {
            let ceiling = getrlimit(resource).maximum.unwrap_or(u64::MAX);
            let [current, maximum] = [soft, hard].map(|limit| Some(limit.min(ceiling)));
            setrlimit(resource, Rlimit { current, maximum })?;
        }
        self.guards_calls.then(calls::restrict).transpose().map(drop)
    }
}

fn restrict_files(readable: &[OsString]) -> io::Result<()> {
    use AccessFs::{Execute, MakeBlock, MakeChar, MakeSock, MakeSym, ReadFile, WriteFile};
    // What older kernels lack of this version, the filter on system calls makes up for.
    let (read, all) = (AccessFs::from_read(ABI::V5), AccessFs::from_all(ABI::V5));
    let own = all & !(Execute | MakeBlock | MakeChar | MakeSock | MakeSym);
    let restrict = || {
        Ruleset::default()
            .handle_access(all)?
            .create()?
            .add_rules(path_beneath_rules(SYSTEM_FILES, read))?
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules(["/dev/null"], ReadFile | WriteFile))?
            .add_rules(path_beneath_rules(["."], own))?
            .restrict_self()
    };
    match restrict().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::Error::other("Landlock is missing")),
        _ => Ok(()),
    }
}
