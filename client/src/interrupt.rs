//! Ctrl-C and the signals that ask the client to stop.

use std::io;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::os;

/// How long the client has to stop by itself. It cannot while it is stuck writing to a full pipe.
const PATIENCE: Duration = Duration::from_secs(3);

/// Says when the client has been asked to stop.
#[derive(Default)]
pub(crate) struct Interrupt(CancellationToken);

impl Interrupt {
    /// Starts to listen, on a thread of its own.
    pub(crate) fn listen(&self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let signal = runtime.block_on(async { os::stop_signal() })?;
        let token = self.0.clone();
        std::thread::Builder::new().name("nim-signals".into()).spawn(move || {
            runtime.block_on(signal);
            token.cancel();
            std::thread::sleep(PATIENCE);
            os::leave_raw_mode();
            std::process::exit(1);
        })?;
        Ok(())
    }

    /// Resolves once a signal has come.
    pub(crate) async fn received(&self) {
        self.0.cancelled().await;
    }
}
