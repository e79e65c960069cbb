//! The log, which goes to standard error from a thread of its own, so that a stalled log stalls no game.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::flags::LogFormat;

/// What the target of every line begins with.
const OUR_TARGET: &str = env!("CARGO_CRATE_NAME");
/// How many lines may wait for a slow log before more are dropped.
const QUEUE: usize = 8_192;
/// How long the log's thread rests after writing. Waking it for each line costs more than the line.
const REST: Duration = Duration::from_millis(20);
/// How long a program that is ending waits for its last lines to be written.
const PATIENCE: Duration = Duration::from_secs(1);

/// How many lines have been dropped since the log last said so.
static DROPPED: AtomicUsize = AtomicUsize::new(0);

/// The running log. Dropping it writes the lines that still wait.
pub(super) struct Log {
    queue: Queue,
    ended: Receiver<()>,
}

/// Takes each line whole, or drops it if too many wait. `None` ends the log.
#[derive(Clone)]
struct Queue(SyncSender<Option<Vec<u8>>>);

impl Log {
    /// Starts logging what `RUST_LOG` asks for.
    pub(super) fn start(format: LogFormat) -> io::Result<Self> {
        let (lines, waiting) = mpsc::sync_channel(QUEUE);
        let (running, ended) = mpsc::channel();
        std::thread::Builder::new().name("nim-log".into()).spawn(move || {
            write_lines(&waiting);
            drop(running);
        })?;
        let queue = Queue(lines);
        let writer = queue.clone();
        let layer =
            tracing_subscriber::fmt::layer().with_writer(move || writer.clone()).with_target(false);
        let asked = std::env::var("RUST_LOG").unwrap_or_default();
        let parts = asked.split(',').map(str::trim).filter(|part| !part.is_empty());
        let (parts, ignored): (Vec<_>, Vec<_>) = parts.partition(is_understood);
        let log = tracing_subscriber::registry().with(wanted(&parts));
        // A program that embeds us may have a subscriber already, and then it stands.
        let _ = match format {
            LogFormat::Text => log.with(layer).try_init(),
            LogFormat::Json => log.with(layer.json()).try_init(),
        };
        for part in ignored {
            tracing::warn!(
                part,
                "RUST_LOG takes a level, or {OUR_TARGET}::MODULE=LEVEL; ignoring this"
            );
        }
        Ok(Self { queue, ended })
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let _ = self.queue.0.try_send(None);
        let _ = self.ended.recv_timeout(PATIENCE);
    }
}

impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.try_send(Some(line.to_vec())).is_err() {
            DROPPED.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_lines(waiting: &Receiver<Option<Vec<u8>>>) {
    let mut out = BufWriter::new(io::stderr());
    while let Ok(first) = waiting.recv() {
        for line in [first].into_iter().chain(waiting.try_iter()) {
            let Some(line) = line else { return };
            // A log that cannot be written has nowhere to say so.
            let _ = out.write_all(&line);
        }
        let _ = out.flush();
        if let lines @ 1.. = DROPPED.swap(0, Ordering::Relaxed) {
            tracing::warn!(lines, "the log was not being read, and lines were dropped");
        }
        std::thread::sleep(REST);
    }
}

/// Whether a `part` of `RUST_LOG` is a level, or names a target that there can be.
fn is_understood(part: &&str) -> bool {
    let target = part.split('=').next().unwrap_or_default();
    let is_ours = target.starts_with(OUR_TARGET) || OUR_TARGET.starts_with(target);
    part.parse::<LevelFilter>().is_ok()
        || is_ours && !part.contains('[') && part.parse::<Targets>().is_ok()
}

/// What the `parts` of `RUST_LOG` ask for. Only a level among them can silence every warning.
fn wanted(parts: &[&str]) -> Targets {
    // On the screen that shows the link and the QR code, routine lines would scroll them away.
    let shares_screen = io::stdout().is_terminal() && io::stderr().is_terminal();
    let usual = if parts.is_empty() && !shares_screen { "info" } else { "warn" };
    [&[usual], parts].concat().join(",").parse().unwrap_or_default()
}
