//! The log, which goes to standard error from a thread of its own, so that a stalled log stalls no game.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::flags::LogFormat;

/// How many lines may wait for a slow log before more are dropped.
const QUEUE: usize = 8_192;
/// How long the log's thread rests after writing. Waking it for each line costs more than the line.
const REST: Duration = Duration::from_millis(20);
/// How long a program that is ending waits for its last lines to be written.
const PATIENCE: Duration = Duration::from_secs(1);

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
        let log = tracing_subscriber::registry().with(wanted());
        // A program that embeds us may have a subscriber already, and then it stands.
        let _ = match format {
            LogFormat::Text => log.with(layer).try_init(),
            LogFormat::Json => log.with(layer.json()).try_init(),
        };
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
        let _ = self.0.try_send(Some(line.to_vec()));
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
        std::thread::sleep(REST);
    }
}

/// The levels and targets in `RUST_LOG`. A part that cannot be read is named and left out.
fn wanted() -> Targets {
    let asked = std::env::var("RUST_LOG").unwrap_or_default();
    let parts: Vec<&str> = (asked.split(',').map(str::trim).filter(|part| !part.is_empty()))
        .filter(|part| {
            let is_known = !part.contains(['[', '{']) && part.parse::<Targets>().is_ok();
            if !is_known {
                let _ = writeln!(
                    io::stderr(),
                    "Ignoring {part:?} in RUST_LOG: give a level, or TARGET=LEVEL."
                );
            }
            is_known
        })
        .collect();
    // On the screen that shows the link and the QR code, routine lines would scroll them away.
    let shares_screen = io::stdout().is_terminal() && io::stderr().is_terminal();
    let usual = if shares_screen { LevelFilter::WARN } else { LevelFilter::INFO };
    match parts.join(",").parse() {
        Ok(targets) if !parts.is_empty() => targets,
        _ => Targets::new().with_default(usual),
    }
}
