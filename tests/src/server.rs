//! A real `nim-server` on a free loopback port.

use std::path::PathBuf;

use crate::{Finished, Process, User, server_binary};

/// A server that can be killed and started again on the same port and store.
pub struct Server {
    /// The running program.
    pub process: Process,
    /// Where it listens.
    pub address: String,
    operator: User,
    flags: String,
}

impl Server {
    /// Starts one with a fresh store, and these flags as well.
    pub fn start(flags: &str) -> Self {
        Self::start_as(User::new("operator"), flags)
    }

    /// Starts one on the store in the `operator`'s folder.
    pub fn start_as(operator: User, flags: &str) -> Self {
        let process = launch(&operator, "127.0.0.1:0", flags);
        Self { address: process.out.after("Listening on "), process, operator, flags: flags.into() }
    }

    /// Starts another program on the same store, without waiting for it to listen.
    pub fn launch_again(&self, address: &str) -> Process {
        launch(&self.operator, address, &self.flags)
    }

    /// Kills it outright if it is running, and starts it again.
    pub fn restart(&mut self) {
        self.process.kill();
        loop {
            self.process = self.launch_again(&self.address);
            if self
                .process
                .err
                .wait_until("a start", |log| log.contains("started") || log.contains("in use"))
                .contains("started")
            {
                self.process.out.wait_for("Listening on");
                return;
            }
            // Some other test's outgoing connection has borrowed the port for a moment.
        }
    }

    /// Someone new who uses this server.
    pub fn user(&self, name: &str) -> User {
        User::new(name).using(Some(&self.address))
    }

    /// Starts one of the owner's commands on its store.
    pub fn start_command(&self, arguments: &str) -> Process {
        let arguments = shlex::split(arguments).expect("quotes match");
        Process::start(self.operator.command(server_binary()).args(arguments))
    }

    /// The same, to its end.
    pub fn command(&self, arguments: &str) -> Finished {
        self.start_command(arguments).finish()
    }

    /// The database file.
    pub fn store(&self) -> PathBuf {
        self.operator.home().join("server").join("nim.sqlite")
    }
}

fn launch(operator: &User, address: &str, flags: &str) -> Process {
    let flags = shlex::split(flags).expect("quotes match");
    Process::start(operator.command(server_binary()).args(["--listen", address]).args(flags))
}
