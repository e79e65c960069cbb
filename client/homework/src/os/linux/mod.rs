//! Confines a program on Linux.
//!
//! The client starts a copy of itself as a supervisor. That starts another, which confines
//! itself and then becomes the program. So no code has to run between `fork` and `exec`.

#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "no_calls.rs")]
mod calls;
mod confine;
mod processes;
mod supervisor;

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getppid, kill_process, set_parent_process_death_signal,
    waitid,
};
use serde::{Deserialize, Serialize};
use tokio::process::{Child, Command};

pub(crate) use self::confine::Sandbox;
use super::Pipes;

/// The first argument of a copy. An [`Order`] follows, then the program and its arguments.
const LAUNCH: &str = "--launch-homework";
const FAILED_TO_LAUNCH: i32 = 126;

/// What a copy of the client is to do.
#[derive(Serialize, Deserialize)]
struct Order {
    supervises: bool,
    parent: u32,
    sandbox: Option<Sandbox>,
}

impl Order {
    fn new(supervises: bool, sandbox: Option<Sandbox>) -> Self {
        Self { supervises, parent: std::process::id(), sandbox }
    }

    fn command(&self) -> io::Result<Command> {
        // Unlike its path, this still leads to the client while that is being upgraded.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("nim-client").arg(LAUNCH).arg(serde_json::to_string(self)?);
        Ok(command)
    }

    fn is_orphaned(&self) -> bool {
        // A killed client stays the parent until its last thread has gone, which may be later.
        processes::is_being_killed(self.parent)
            || Pid::as_raw(getppid()).cast_unsigned() != self.parent
    }

    fn carry_out(&self, program: OsString, arguments: Vec<OsString>) -> io::Result<i32> {
        let parting = if self.supervises { Signal::TERM } else { Signal::KILL };
        set_parent_process_death_signal(Some(parting))?;
        if self.is_orphaned() {
            return Err(io::Error::other("the client has gone"));
        } else if self.supervises {
            let mut command = Self::new(false, self.sandbox.clone()).command()?;
            return supervisor::supervise(command.arg(program).args(arguments), self);
        }
        self.sandbox.as_ref().map(Sandbox::enter).transpose()?;
        Err(std::process::Command::new(program).args(arguments).exec())
    }
}

/// A program that ends with all that it started, when this is dropped or however the client ends.
pub(crate) struct Supervised {
    /// The supervisor, which has the program's streams and ends as it does.
    child: Child,
}

impl Supervised {
    /// Starts `program` in `folder`, once `prepare` has added arguments, variables and streams.
    /// It ends with the calling thread, and the folder is deleted if the client is killed.
    pub(crate) fn spawn(
        program: &Path,
        folder: &Path,
        sandbox: Option<&Sandbox>,
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        let mut command = Order::new(true, sandbox.cloned()).command()?;
        // In its own group, the supervisor survives a signal to the client's, and can clear up.
        prepare(command.arg(program).current_dir(folder).process_group(0));
        Ok(Self { child: command.spawn()? })
    }

    /// Hands over the program's streams.
    pub(crate) fn take_pipes(&mut self) -> Pipes {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Waits for the program to end.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    /// The processor time that the program has used.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        processes::children(self.pid()?).into_iter().map(processes::cpu_time).sum()
    }

    fn pid(&self) -> Option<Pid> {
        Pid::from_raw(self.child.id()?.cast_signed())
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        if let Some(pid) = self.pid() {
            let _ = kill_process(pid, Signal::TERM);
            // Its folder is deleted next, so nothing may still be writing there. Tokio reaps it.
            let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), ended));
        }
    }
}

/// Call this first in `main`. It never returns in a copy that was started to confine homework.
pub fn launch_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == LAUNCH)
        && let (Some(order), Some(program)) = (arguments.next(), arguments.next())
        && let Ok(order) = serde_json::from_slice::<Order>(order.as_encoded_bytes())
    {
        std::process::exit(order.carry_out(program, arguments.collect()).unwrap_or_else(|error| {
            // In place of the program's first line.
            let _ = writeln!(io::stdout(), "{error}");
            FAILED_TO_LAUNCH
        }));
    }
}
