//! Finds the Python on this computer.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use tokio::process::Command;
use tokio::time::timeout;

const PROBE: &str = include_str!("probe.py");
const COMMANDS: [(&str, &[&str]); 3] = [("python3", &[]), ("python", &[]), ("py", &["-3"])];
/// For an installer's stub that waits for a click.
const PATIENCE: Duration = Duration::from_secs(60);

/// A Python 3.8 or later, as it describes itself.
#[derive(Deserialize)]
pub(super) struct Install {
    /// The real program, behind any shim.
    pub(super) executable: PathBuf,
    /// Where it imports from, the user's own packages included.
    pub(super) path: Vec<String>,
    /// The files and folders that it needs.
    pub(super) readable: Vec<PathBuf>,
}

/// The first of Python's usual names that really runs it.
pub(super) async fn find() -> Option<Install> {
    for (name, flags) in COMMANDS {
        if let Some(install) = probe(Command::new(name).args(flags)).await {
            return Some(install);
        }
    }
    None
}

/// Keeps the user's settings for Python, and the current folder's modules, out of `command`.
pub(super) fn isolate(command: &mut Command) -> &mut Command {
    // The flag -I would also hide the user's packages, and undo a fixed hash seed.
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"PYTHON") && name != "PYTHONUSERBASE" {
            command.env_remove(name);
        }
    }
    command.env("PYTHONSAFEPATH", "1")
}

async fn probe(command: &mut Command) -> Option<Install> {
    isolate(command).args(["-c", PROBE]).stdin(Stdio::null()).kill_on_drop(true);
    let output = timeout(PATIENCE, command.output()).await.ok()?.ok()?;
    let mut lines = output.stdout.split(|&byte| byte == b'\n');
    lines.find_map(|line| serde_json::from_slice(line).ok()).filter(|_| output.status.success())
}
