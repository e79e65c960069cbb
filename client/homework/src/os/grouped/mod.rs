//! Runs a program in a process group, on systems where the client cannot supervise it more closely.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "unconfined.rs")]
mod confine;

use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use tokio::process::Command;

pub(crate) use self::confine::Sandbox;
use super::{Pipes, ProcessGroup};

/// A program that ends with its group, when this is dropped or however the client ends.
pub(crate) struct Supervised(ProcessGroup);

impl Supervised {
    /// Starts `program` in `folder`, once `prepare` has added arguments, variables and streams.
    pub(crate) fn spawn(
        program: &Path,
        folder: &Path,
        sandbox: Option<&Sandbox>,
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        let mut command = match sandbox {
            Some(sandbox) => sandbox.command(program, folder)?,
            None => Command::new(program),
        };
        prepare(command.current_dir(folder));
        ProcessGroup::spawn(command).map(Self)
    }

    /// Hands over the program's streams.
    pub(crate) fn take_pipes(&mut self) -> Pipes {
        self.0.take_pipes()
    }

    /// Waits for the program to end.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait().await
    }

    /// Not known here.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        None
    }
}

/// Returns at once: the client starts no copies of itself here.
pub fn launch_if_asked() {}
