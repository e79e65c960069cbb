//! What a test can do to a process on Unix alone.

use std::sync::Once;

use rustix::process::{Pid, Signal, kill_process};

use crate::Process;

impl Process {
    /// Its process id, as `rustix` takes it.
    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.id().cast_signed()).expect("no child is process 0")
    }

    /// Sends it a signal.
    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).expect("it is running");
    }
}

/// Makes sure that children will heed signals.
pub(crate) fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(stop_passing_on_ignored_signals);
}

/// Tests that run in a script's background or under `nohup` ignore some signals, and so would their
/// children. A handler that does nothing serves as well, and is not inherited.
fn stop_passing_on_ignored_signals() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.map_or(0, |mask| u128::from_str_radix(mask.trim(), 16).unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let context = runtime.enter();
    for number in [Signal::HUP, Signal::INT].map(Signal::as_raw) {
        if ignored >> (number - 1) & 1 == 1 {
            drop(tokio::signal::unix::signal(number.into()).unwrap());
        }
    }
    drop(context);
    runtime.shutdown_background();
}

/// How much memory a process has in use. Linux only.
pub fn resident_bytes(pid: Pid) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/smaps_rollup", pid.as_raw_nonzero()))
        .expect("Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("Rss:")).expect("it has memory");
    line.trim().trim_end_matches(" kB").parse::<u64>().expect("a number") * 1024
}
