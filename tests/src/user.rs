//! Someone with a data folder of their own.

use std::env::var_os;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Finished, Machine, Process, client_binary};

/// The variables without which the system does not work.
const INHERITED: &[&str] =
    if cfg!(windows) { &["PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "TEMP"] } else { &["PATH"] };

/// A person, with a name and a `NIM_HOME`.
pub struct User {
    home: TempDir,
    name: String,
    server: Option<String>,
    machine: Option<Machine>,
}

impl User {
    /// Someone who plays alone.
    pub fn new(name: &str) -> Self {
        Self { home: tempfile::tempdir().unwrap(), name: name.into(), server: None, machine: None }
    }

    /// Sets their `NIM_SERVER`, or clears it.
    pub fn using(self, server: Option<&str>) -> Self {
        Self { server: server.map(String::from), ..self }
    }

    /// Puts them at one of a LAN's machines.
    pub fn at(self, machine: Machine) -> Self {
        Self { machine: Some(machine), ..self }
    }

    /// Their data folder.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Writes a file under their folder.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.home().join(name.replace('/', std::path::MAIN_SEPARATOR_STR));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    /// `program`, in their folder and with their environment alone.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let program = program.as_ref();
        let mut command =
            self.machine.map_or_else(|| Command::new(program), |machine| machine.command(program));
        command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, var_os(name)?))));
        command.env("NIM_HOME", self.home()).env("NIM_NAME", &self.name).current_dir(self.home());
        command.envs(self.server.iter().map(|server| ("NIM_SERVER", server)));
        command
    }

    /// Starts `nim-client` with `arguments`, which are split as a shell would.
    pub fn start(&self, arguments: &str) -> Process {
        Process::start(
            self.command(client_binary()).args(shlex::split(arguments).expect("quotes match")),
        )
    }

    /// Runs `nim-client` to its end, with `input` piped in.
    #[track_caller]
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
        self.start(arguments).finish_with(input)
    }

    /// Runs a report, and returns its JSON.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        self.run(&format!("{arguments} --json"), "").exits(0).json()
    }

    /// Opens a room, and returns the client and the code.
    #[track_caller]
    pub fn host(&self, arguments: &str) -> (Process, String) {
        let host = self.start(&format!("host {arguments}"));
        let code = host.out.after("Room code: ");
        (host, code)
    }
}
