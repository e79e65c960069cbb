//! Two network namespaces joined by a cable, with no router and no way out.

use std::path::Path;
use std::process::Command;

use crate::{Process, is_available};

/// Says that the namespace is there, and then holds it until its input closes.
const HOLD: [&str; 3] = ["sh", "-c", "echo ready; exec cat"];

/// One computer on a [`Lan`].
#[derive(Clone, Copy)]
pub struct Machine(u32);

impl Machine {
    /// `program`, to be run on this computer.
    pub fn command(self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new("nsenter");
        command
            .args(["--user", "--net", "--preserve-credentials", "--target", &self.0.to_string()])
            .arg(program.as_ref());
        command
    }

    /// Runs a shell script on this computer, as its root.
    pub fn configure(self, script: &str) {
        let script = format!("PATH=$PATH:/usr/sbin:/sbin; {script}");
        Process::start(self.command("sh").args(["-ec", &script])).finish_with("").exits(0);
    }
}

/// The namespaces, which end when this is dropped.
pub struct Lan {
    /// The computers at 10.77.0.1 and 10.77.0.2.
    pub machines: [Machine; 2],
    _holders: [Process; 2],
}

impl Lan {
    /// Makes the LAN. Where the system allows no namespaces it says so and returns
    /// `None`, except in CI, where that fails the test.
    pub fn create() -> Option<Self> {
        let unshare = || {
            let mut command = Command::new("unshare");
            command.args(["--user", "--map-root-user", "--net"]);
            command
        };
        if !is_available(
            "network namespaces",
            unshare().args(["sh", "-c", "PATH=$PATH:/usr/sbin:/sbin; ip link add type veth"]),
        ) {
            return None;
        }
        let hold = |command: &mut Command| {
            let holder = Process::start(command.args(HOLD));
            holder.out.wait_for("ready");
            (Machine(holder.id()), holder)
        };
        let (first, first_holder) = hold(&mut unshare());
        let (second, second_holder) = hold(first.command("unshare").arg("--net"));
        first
            .configure(&format!("ip link add name lan type veth peer name lan netns {}", second.0));
        for (number, machine) in [(1, first), (2, second)] {
            machine.configure(&format!(
                "ip link set lo up; ip addr add 10.77.0.{number}/24 dev lan; ip link set dev lan up"
            ));
        }
        for machine in [first, second] {
            machine
                .configure("until ip link show dev lan | grep -q 'state UP'; do sleep 0.02; done");
        }
        Some(Self { machines: [first, second], _holders: [first_holder, second_holder] })
    }
}
