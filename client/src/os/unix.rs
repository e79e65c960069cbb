//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, stdin};
use std::os::fd::AsFd;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::task::Poll;

use rustix::process::{Signal, kill_current_process_group};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
use tokio::signal::unix::{SignalKind, signal};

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
    Command::new("/bin/sh")
        .args(["-c", "kill -s HUP $$"])
        .output()
        .is_ok_and(|end| end.status.success())
}
