//! Systems on which the client cannot confine a program.

use std::io;
use std::path::{Path, PathBuf};

use tokio::process::Command;

/// Protects nothing.
pub(crate) struct Sandbox;

impl Sandbox {
    /// The best that this system offers.
    pub(crate) fn new(_readable: Vec<PathBuf>) -> Self {
        Self
    }

    /// What a program can do all the same, to follow "can".
    pub(crate) fn gaps(&self) -> Option<&'static str> {
        Some("read and change your files, use the network and any memory, and start programs")
    }

    /// Just `program`.
    pub(super) fn command(&self, program: &Path, _folder: &Path) -> io::Result<Command> {
        Ok(Command::new(program))
    }
}
