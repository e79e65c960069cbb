//! Stays outside the sandbox, to enforce what the kernel has no limit for, and to clear up.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, wait};
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

use super::{Order, processes};
use crate::os::{remove_folder, unlock_folder};

const INSPECTION_INTERVAL: Duration = Duration::from_millis(100);
const MOST_THREADS: u64 = 64;
const MOST_BYTES_ADDED: u64 = 64 << 20;
/// What each file and folder counts for besides its length, which also caps their number.
const BYTES_AN_ENTRY: u64 = 16 << 10;

/// Runs `command` until it ends or must, ends all that it started, and returns its exit code.
pub(super) fn supervise(command: &mut Command, order: &Order) -> io::Result<i32> {
    set_child_subreaper(Some(getpid()))?;
    let folder = std::env::current_dir()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let code = runtime.block_on(watch(command, order.sandbox.as_ref().map(|_| folder.as_path())));
    // Each death may hand this process more orphans. It is an error to wait when there are none.
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            for child in processes::children(getpid()) {
                let _ = kill_process(child, Signal::KILL);
            }
            let _ = wait(WaitOptions::empty());
        }
    }
    if order.is_orphaned() {
        remove_folder(&folder);
    }
    code
}

async fn watch(command: &mut Command, capped: Option<&Path>) -> io::Result<i32> {
    let mut dismissal = signal(SignalKind::terminate())?;
    let most_bytes = capped.map_or(0, |folder| size(folder).unwrap_or(0)) + MOST_BYTES_ADDED;
    let mut child = command.spawn()?;
    let pid = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
    let is_greedy = |folder| {
        pid.and_then(processes::threads).is_some_and(|threads| threads > MOST_THREADS)
            || size(folder).is_none_or(|bytes| bytes > most_bytes)
    };
    loop {
        tokio::select! {
            end = child.wait() => {
                return end.map(|end| end.code().unwrap_or(128 + end.signal().unwrap_or(0)));
            }
            _ = dismissal.recv() => child.start_kill()?,
            () = tokio::time::sleep(INSPECTION_INTERVAL) => if capped.is_some_and(is_greedy) {
                child.start_kill()?;
            }
        }
    }
}

/// The bytes under `root`, unless some are out of reach.
fn size(root: &Path) -> Option<u64> {
    let (mut bytes, mut folders) = (0, vec![PathBuf::from(root)]);
    while let Some(folder) = folders.pop() {
        // The program can make no link, so this cannot be led outside.
        let entries = match unlock_folder(&folder).and_then(|()| fs::read_dir(&folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries.ok()?,
        };
        for entry in entries.flatten() {
            bytes += BYTES_AN_ENTRY + entry.metadata().map_or(0, |about| about.len());
            folders.extend(entry.file_type().is_ok_and(|is| is.is_dir()).then(|| entry.path()));
        }
    }
    Some(bytes)
}
