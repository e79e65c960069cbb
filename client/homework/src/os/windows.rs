//! Windows.

use std::fs::Metadata;
use std::io;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

use super::Pipes;

/// Keeps the console's Ctrl-C from a program, so that the client leaves first, and in good order.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
/// How long programs that have been killed may take to go.
const DYING: Duration = Duration::from_secs(2);

/// Does nothing: no mode keeps an owner out of a folder here.
pub(crate) fn unlock_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Never: the system keeps no such timer here.
pub(crate) fn ran_out_of_time(_end: ExitStatus) -> bool {
    false
}

/// `cmd.exe`, running `line` as if it were typed there.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // It does not read the backslashes that `arg` would put before quotes. With /S it takes off
    // the outer pair and leaves the rest. /D skips start-up scripts, which may print.
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

/// A program and all that it starts, in a job. They end when this is dropped, or however else the
/// client ends.
pub(crate) struct ProcessGroup(Box<dyn ChildWrapper>);

impl ProcessGroup {
    /// Starts `command` in a job of its own.
    pub(crate) fn spawn(command: tokio::process::Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
        command.spawn().map(Self)
    }

    /// Hands over the program's streams.
    pub(crate) fn take_pipes(&mut self) -> Pipes {
        (self.0.stdin().take(), self.0.stdout().take(), self.0.stderr().take())
    }

    /// Waits for the program itself to end.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.0.start_kill();
        // Their folder may be deleted next, which Windows refuses while any of them is in it.
        let deadline = Instant::now() + DYING;
        while matches!(self.0.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Always, since a file here takes its rights from its folder.
pub(crate) fn is_owned_alike(_: &Metadata, _: &Metadata) -> bool {
    true
}
