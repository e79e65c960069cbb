//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File, Permissions};
use std::io::{self, Read, stdin};
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::task::Poll;

use rustix::process::{Pid, Signal, kill_current_process_group, kill_process_group};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
use tokio::signal::unix::{SignalKind, signal};

use super::Pipes;

static MODES_AT_START: OnceLock<Termios> = OnceLock::new();

/// Has the terminal pass on each key unechoed. Output is translated as before.
pub(crate) fn enter_raw_mode() -> io::Result<()> {
    let before = tcgetattr(stdin())?;
    let mut modes = before.clone();
    modes.make_raw();
    (modes.output_modes, modes.control_modes) = (before.output_modes, before.control_modes);
    MODES_AT_START.get_or_init(|| before);
    Ok(tcsetattr(stdin(), OptionalActions::Now, &modes)?)
}

/// Puts the terminal back as it was, if it was changed and is still there.
pub(crate) fn leave_raw_mode() {
    MODES_AT_START.get().map(|modes| tcsetattr(stdin(), OptionalActions::Now, modes));
}

/// Stops the client, as Ctrl-Z does outside raw mode, and returns when it is continued.
pub(crate) fn suspend() {
    leave_raw_mode();
    let _ = kill_current_process_group(Signal::TSTP);
    let _ = enter_raw_mode();
}

/// Reading no further than needed leaves the rest of a script for the next command.
pub(crate) fn unbuffered_stdin() -> io::Result<impl Read + Send + 'static> {
    stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// Never: a terminal that is opened for a program here stays open after it.
pub(crate) fn is_double_clicked() -> bool {
    false
}

/// Waits for a line to be typed.
pub(crate) fn wait_for_enter() {
    let _ = stdin().read_line(&mut String::new());
}

/// Creates `folder` and those above it, for their owner alone.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).recursive(true).create(folder)
}

/// Lets the owner of `folder`, and nobody else, list and change it.
pub(crate) fn unlock_folder(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Whether the system ended a process because its processor time was up.
pub(crate) fn ran_out_of_time(end: ExitStatus) -> bool {
    // A supervisor reports a signal as a shell does.
    let signal = end.signal().or(end.code().map(|code| code - 128));
    [Signal::PROF, Signal::XCPU].iter().any(|timer| Some(timer.as_raw()) == signal)
}

/// Starts to listen for the signals that ask a program to stop, and resolves at the first.
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    let listen = |number: Signal| signal(SignalKind::from_raw(number.as_raw()));
    // Handled, a limit on file size is a failed write; unhandled, it kills the process.
    drop(listen(Signal::XFSZ)?);
    // A shell has its background jobs ignore SIGINT, yet scripts rely on it to stop the client.
    let heeded = [Signal::INT, Signal::TERM, Signal::QUIT].into_iter();
    let heeded = heeded.chain(Some(Signal::HUP).filter(|_| !ignores_hangups()));
    let mut signals: Vec<_> = heeded.map(listen).collect::<io::Result<_>>()?;
    Ok(std::future::poll_fn(move |context| {
        let came = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if came { Poll::Ready(()) } else { Poll::Pending }
    }))
}

/// Whether whoever started the client, such as `nohup`, had it ignore SIGHUP. A child
/// tells, since it inherits what is ignored.
fn ignores_hangups() -> bool {
    silent_shell("kill -s HUP $$").stdin(Stdio::null()).status().is_ok_and(|end| end.success())
}

/// The shell, running `line`.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

fn silent_shell(line: &str) -> Command {
    let mut command = shell(line);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// A program and all that it starts. They end when this is dropped, or however else the client ends.
pub(crate) struct ProcessGroup {
    child: tokio::process::Child,
    _watchdog: Watchdog,
}

impl ProcessGroup {
    /// Starts `command` in a group of its own.
    pub(crate) fn spawn(mut command: tokio::process::Command) -> io::Result<Self> {
        let mut leader = silent_shell("trap '' HUP INT QUIT TERM; read line; kill -s KILL 0");
        let watchdog = Watchdog(leader.stdin(Stdio::piped()).process_group(0).spawn()?);
        command.process_group(watchdog.0.id().cast_signed()).kill_on_drop(true);
        Ok(Self { child: command.spawn()?, _watchdog: watchdog })
    }

    /// Hands over the program's streams.
    pub(crate) fn take_pipes(&mut self) -> Pipes {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Waits for the program itself to end.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }
}

/// Leads a group, and kills it when its input ends, which even SIGKILL brings about.
struct Watchdog(Child);

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
