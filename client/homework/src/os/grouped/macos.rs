//! Confines a program on macOS, with `sandbox-exec` and the shell's limits.
//!
//! Apple calls `sandbox-exec` deprecated, yet ships it, and offers a program that is no signed
//! app nothing else.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use tokio::process::Command;

/// Processor seconds, half-kilobytes in a file, open files and no core dump: as on Linux.
const LIMITS: &str = "ulimit -t 120; ulimit -f 32768; ulimit -n 64; ulimit -c 0; exec \"$@\"";
/// A later rule overrides an earlier one. What is not allowed includes the network, `fork` and
/// the system's services. Python may be installed almost anywhere, so reading is closed only
/// where people keep things.
const PROFILE: &str = r#"(version 1)
(deny default)
(deny process-info*)
(allow process-info* signal (target self))
(allow process-exec sysctl-read file-read*)
(deny file-read-data
    (subpath "/Users") (subpath "/Volumes") (subpath "/private/tmp") (subpath "/private/var/folders"))
(allow file-write-data (literal "/dev/null"))
(allow file-read-data file-write* (subpath (param "OWN")))
"#;

/// What a program may read in the closed places.
pub(crate) struct Sandbox {
    readable: Vec<PathBuf>,
}

impl Sandbox {
    /// The best that this system offers, to a program that needs to read `readable`.
    pub(crate) fn new(readable: Vec<PathBuf>) -> Self {
        // Rules are matched against paths with every link resolved.
        Self { readable: readable.iter().filter_map(|path| path.canonicalize().ok()).collect() }
    }

    /// What a program can do all the same, to follow "can".
    pub(crate) fn gaps(&self) -> Option<&'static str> {
        Some("use any memory and disk space, and read files outside /Users and /Volumes")
    }

    /// `program`, which can change nothing outside `folder`.
    pub(super) fn command(&self, program: &Path, folder: &Path) -> io::Result<Command> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", LIMITS, "sh", "/usr/bin/sandbox-exec"]);
        // As parameters, paths need no quoting.
        let mut define = |name: &str, path: &Path| {
            let mut definition = OsString::from(format!("{name}="));
            definition.push(path);
            command.arg("-D").arg(definition);
        };
        define("OWN", &folder.canonicalize()?);
        let mut profile = String::from(PROFILE);
        for (number, path) in self.readable.iter().enumerate() {
            define(&format!("READ{number}"), path);
            profile += &format!("(allow file-read-data (subpath (param \"READ{number}\")))\n");
        }
        command.args(["-p", &profile]).arg(program);
        Ok(command)
    }
}
