//! Bounds what a power cut can cost, without making a move wait for the disk.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

const PAUSE: Duration = Duration::from_secs(1);

/// Syncs the write-ahead log to the disk about a second after it changes.
pub(super) struct Flusher(SyncSender<()>);

impl Flusher {
    /// Starts the thread, which ends soon after the flusher is dropped.
    pub(super) fn start(wal: &Path) -> io::Result<Self> {
        // SQLite locks other files, so a second handle on this one disturbs nothing.
        let wal = File::options().write(true).open(wal)?;
        let (sender, changes) = mpsc::sync_channel(1);
        thread::Builder::new().name("nim-flusher".into()).spawn(move || {
            while changes.recv().is_ok() {
                thread::sleep(PAUSE);
                let _ = changes.try_recv();
                if let Err(error) = wal.sync_data() {
                    tracing::warn!(%error, "cannot sync the store to the disk");
                }
            }
        })?;
        Ok(Self(sender))
    }

    /// Notes that the log has changed.
    pub(super) fn changed(&self) {
        // A full channel means that a sync is already on its way.
        let _ = self.0.try_send(());
    }
}
