//! All that differs between operating systems.

use std::fs::DirBuilder;
use std::io;
use std::path::Path;

/// Whether `SO_REUSEADDR` lets a restarted server have its port back. Windows gives it another meaning.
pub(crate) const REUSE_ADDRESS: bool = cfg!(unix);

/// Whether a new computer lets no connection in until its owner allows it.
pub(crate) const FIREWALL_IS_ON: bool = cfg!(windows);

/// What keeps a write to a closed socket from ending a program that heeds `SIGPIPE`, as `std` does it.
#[cfg(target_os = "linux")]
pub(crate) const SEND_FLAGS: i32 = libc::MSG_NOSIGNAL;
/// `std` passes none here.
#[cfg(not(target_os = "linux"))]
pub(crate) const SEND_FLAGS: i32 = 0;

/// Files kept back for the store, the listener and those who are turned away.
#[cfg(unix)]
const RESERVED_FILES: u64 = 64;
/// The limit on open files that every macOS accepts.
#[cfg(unix)]
const OPEN_MAX: u64 = 10_240;

/// Creates `folder` and those above it, for their owner alone.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Keeps `file` from everyone but its owner, if it is there and its disk can.
#[cfg(unix)]
pub(crate) fn make_private(file: &Path) {
    let _ = std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600));
}

/// Does nothing: a file has its folder's permissions here.
#[cfg(not(unix))]
pub(crate) fn make_private(_file: &Path) {}

/// Tells a file from any other that takes its name.
pub(crate) type FileIdentity = (u64, u64);

/// Which file is at `path` now.
#[cfg(unix)]
pub(crate) fn identity_of(path: &Path) -> io::Result<FileIdentity> {
    use std::os::unix::fs::MetadataExt;

    path.metadata().map(|file| (file.dev(), file.ino()))
}

/// The same for all: nobody can delete or replace a file that SQLite has open here.
#[cfg(not(unix))]
pub(crate) fn identity_of(_path: &Path) -> io::Result<FileIdentity> {
    Ok((0, 0))
}

/// Lets other threads have the processor first, where a priority belongs to one thread.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// Raises the limit on open files, and returns how many of `wanted` connections fit under it.
#[cfg(unix)]
pub(crate) fn make_room_for(wanted: u32) -> u32 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Resource::Nofile);
    let needed = u64::from(wanted) + RESERVED_FILES;
    // Some systems refuse their own stated maximum, and take a smaller number.
    let raised =
        [limit.maximum, Some(needed), Some(OPEN_MAX)].into_iter().flatten().find(|&files| {
            limit.current.is_some_and(|current| files > current)
                && setrlimit(Resource::Nofile, Rlimit { current: Some(files), ..limit }).is_ok()
        });
    let files = raised.or(limit.current).unwrap_or(needed);
    let room = files.saturating_sub(RESERVED_FILES).max(files / 2);
    if room < u64::from(wanted) {
        tracing::warn!(
            files,
            connections = room,
            "the limit on open files allows fewer connections than asked for"
        );
    }
    room.min(wanted.into()) as u32
}

/// Other systems have no such limit to raise.
#[cfg(not(unix))]
pub(crate) fn make_room_for(wanted: u32) -> u32 {
    wanted
}

/// Starts to listen for SIGTERM and Ctrl-C, and returns the wait for either.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    // Handled, a limit on file size is a failed write; unhandled, it kills the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Starts to listen for Ctrl-C, Ctrl-Break, the closing of the window and a shutdown, and returns
/// the wait for any.
#[cfg(windows)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut pause) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// Whether the server seems to have a window of its own, which will close with it. In a shell's
/// window, the command line has moved the cursor.
#[cfg(windows)]
pub(crate) fn is_double_clicked() -> bool {
    let screen = crossterm_winapi::ScreenBuffer::current().and_then(|screen| screen.info());
    std::env::args_os().len() == 1
        && io::IsTerminal::is_terminal(&io::stdin())
        && screen.is_ok_and(|screen| screen.cursor_pos() == crossterm_winapi::Coord::new(0, 0))
}

/// Never: a terminal that is opened for a program here stays open after it.
#[cfg(not(windows))]
pub(crate) fn is_double_clicked() -> bool {
    false
}
