//! What `/proc` says about processes.

use std::fs;
use std::time::Duration;

use rustix::process::Pid;

/// Fields of `/proc/PID/stat`, numbered as in its manual.
const PARENT: usize = 4;
const USER_TICKS: usize = 14;
const SYSTEM_TICKS: usize = 15;
const THREADS: usize = 20;
const MILLISECONDS_A_TICK: u64 = 10;

/// The processes that `parent` has started or adopted.
pub(super) fn children(parent: Pid) -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    all.filter(|&pid| field(pid, PARENT) == parent.as_raw_pid().try_into().ok()).collect()
}

/// The processor time that a process has used.
pub(super) fn cpu_time(pid: Pid) -> Option<Duration> {
    let ticks = field(pid, USER_TICKS)? + field(pid, SYSTEM_TICKS)?;
    Some(Duration::from_millis(ticks * MILLISECONDS_A_TICK))
}

/// How many threads a process has.
pub(super) fn threads(pid: Pid) -> Option<u64> {
    field(pid, THREADS)
}

fn field(pid: Pid, number: usize) -> Option<u64> {
    let stat = fs::read(format!("/proc/{}/stat", pid.as_raw_pid())).ok()?;
    // The second field is a name in brackets, which may hold anything.
    String::from_utf8_lossy(&stat).rsplit(')').next()?.split(' ').nth(number - 2)?.parse().ok()
}

/// Whether SIGKILL has been sent to the process with this id.
pub(super) fn is_being_killed(id: u32) -> bool {
    const SIGKILL_BIT: u64 = 1 << 8;
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let pending = status.lines().find_map(|line| line.strip_prefix("ShdPnd:"));
    pending
        .and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & SIGKILL_BIT != 0)
}
