//! Ctrl-C and the signals that ask the client to stop.

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::os;

/// How long the client has to stop by itself. It cannot while it is stuck writing to a full pipe.
const PATIENCE: Duration = Duration::from_secs(3);

/// One for the process, as its signals are.
static STOP: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);

/// Starts to listen, on a thread of its own.
pub(crate) fn listen() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let signal = runtime.block_on(async { os::stop_signal() })?;
    std::thread::Builder::new().name("nim-signals".into()).spawn(move || {
        runtime.block_on(signal);
        STOP.cancel();
        std::thread::sleep(PATIENCE);
        os::leave_raw_mode();
        std::process::exit(1);
    })?;
    Ok(())
}

/// Resolves once a signal has come.
pub(crate) async fn received() {
    STOP.cancelled().await;
}
