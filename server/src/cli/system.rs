//! What the program asks of the operating system: signals, files and a log.

use std::io;

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::flags::LogFormat;

/// How many lines may wait for a slow log before more are dropped.
const LOG_QUEUE: usize = 8_192;
/// Files kept back for the store, the listener and those who are turned away.
#[cfg(unix)]
const RESERVED_FILES: u64 = 64;

/// Logs to standard error from a thread of its own, so that a stalled log stalls no game.
pub(super) fn start_logging(format: LogFormat) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_QUEUE).finish(io::stderr());
    let filter =
        EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let log =
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer).with_target(false);
    // A program that embeds us may have a subscriber already, and then it stands.
    let _ = match format {
        LogFormat::Text => log.try_init(),
        LogFormat::Json => log.json().try_init(),
    };
    guard
}

/// Raises the limit on open files, and returns how many of `wanted` connections fit under it.
#[cfg(unix)]
pub(super) fn make_room_for(wanted: u32) -> u32 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Resource::Nofile);
    let needed = u64::from(wanted) + RESERVED_FILES;
    // Some systems refuse their own stated maximum, and take a smaller number.
    let raised = [limit.maximum, Some(needed)].into_iter().flatten().find(|&files| {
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
pub(super) fn make_room_for(wanted: u32) -> u32 {
    wanted
}

/// Starts to listen for SIGTERM and Ctrl-C, and returns the wait for either.
#[cfg(unix)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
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

/// Returns the wait for Ctrl-C.
#[cfg(not(unix))]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
