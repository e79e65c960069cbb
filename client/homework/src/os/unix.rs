//! Linux, macOS and the BSDs.

use std::fs::{Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use super::Pipes;

/// Lets the owner of `folder`, and nobody else, list and change it.
pub(crate) fn unlock_folder(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Whether the system ended a process because its processor time was up.
pub(crate) fn ran_out_of_time(end: ExitStatus) -> bool {
    // A supervisor reports a signal as a shell does.
    let signal = end.signal().or(end.code().map(|code| code - 128));
    [Signal::PROF, Signal::XCPU].iter().any(|timer| Some(timer.as_raw()) == signal)
}

/// The shell, running `line`.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

fn silent_shell(line: &str) -> Command {
    let mut command = shell(line);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// A program and all that it starts. They end when this is dropped, or however else the client ends.
pub(crate) struct ProcessGroup {
    child: tokio::process::Child,
    _watchdog: Watchdog,
}

impl ProcessGroup {
    /// Starts `command` in a group of its own.
    pub(crate) fn spawn(mut command: tokio::process::Command) -> io::Result<Self> {
        let mut leader = silent_shell("trap '' HUP INT QUIT TERM; read line; kill -s KILL 0");
        let watchdog = Watchdog(leader.stdin(Stdio::piped()).process_group(0).spawn()?);
        command.process_group(watchdog.0.id().cast_signed()).kill_on_drop(true);
        Ok(Self { child: command.spawn()?, _watchdog: watchdog })
    }

    /// Hands over the program's streams.
    pub(crate) fn take_pipes(&mut self) -> Pipes {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Waits for the program itself to end.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }
}

/// Leads a group, and kills it when its input ends, which even SIGKILL brings about.
struct Watchdog(Child);

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

/// Whether two files have the same owner, the same group and as many names.
pub(crate) fn is_owned_alike(one: &Metadata, other: &Metadata) -> bool {
    let facts = |it: &Metadata| (it.uid(), it.gid(), it.nlink());
    facts(one) == facts(other)
}
