//! Ctrl-C and the signals that ask the client to stop.

use std::io;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

/// How long the client has to stop by itself. It cannot while it is stuck writing to a full pipe.
const PATIENCE: Duration = Duration::from_secs(3);

/// Says when the client has been asked to stop.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(CancellationToken);

impl Interrupt {
    /// Starts to listen, on a thread of its own.
    pub(crate) fn listen() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let signal = runtime.block_on(async { signals() })?;
        let interrupt = Self::default();
        let token = interrupt.0.clone();
        std::thread::Builder::new().name("nim-signals".into()).spawn(move || {
            runtime.block_on(signal);
            token.cancel();
            std::thread::sleep(PATIENCE);
            std::process::exit(1);
        })?;
        Ok(interrupt)
    }

    /// Acts as a signal would.
    pub(crate) fn raise(&self) {
        self.0.cancel();
    }

    /// Resolves once a signal has come.
    pub(crate) async fn received(&self) {
        self.0.cancelled().await;
    }
}

#[cfg(unix)]
fn signals() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::unix::{SignalKind, signal};

    // Handled, a limit on file size is a failed write; unhandled, it kills the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let mut quit = signal(SignalKind::quit())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
            _ = quit.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn signals() -> io::Result<impl Future<Output = ()> + use<>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
