//! Systems on which the client cannot confine a program.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::{Child, Command};

use super::ProcessGroup;

/// Protects nothing.
pub(crate) struct Sandbox;

impl Sandbox {
    /// The best that this system offers.
    pub(crate) fn new(_readable: Vec<PathBuf>) -> Self {
        Self
    }

    /// What a program can do all the same, to follow "can".
    pub(crate) fn gaps(&self) -> Option<&'static str> {
        Some(
            "read and change your files, use the network and any memory, and leave programs running",
        )
    }
}

/// A program, which ends with its process group when this is dropped.
pub(crate) struct Supervised {
    pub(crate) child: Child,
    _group: ProcessGroup,
}

impl Supervised {
    /// Starts `program` in `folder`, once `prepare` has added arguments, variables and streams.
    pub(crate) fn spawn(
        program: &Path,
        folder: &Path,
        _sandbox: Option<&Sandbox>,
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        let (group, mut command) = (ProcessGroup::new()?, Command::new(program));
        prepare(&mut command);
        group.adopt(&mut command);
        Ok(Self { child: command.current_dir(folder).kill_on_drop(true).spawn()?, _group: group })
    }

    /// Not known here.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        None
    }
}

/// Returns at once: programs are started directly here.
pub(crate) fn launch_if_asked() {}
