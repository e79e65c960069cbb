//! Bounds what a power cut can cost, without making a move wait for the disk.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

const PAUSE: Duration = Duration::from_secs(1);

/// Syncs the write-ahead log to the disk about a second after it changes.
pub(super) struct Flusher {
    changes: SyncSender<()>,
    synced: Arc<AtomicBool>,
}

impl Flusher {
    /// Starts the thread, which ends soon after the flusher is dropped.
    pub(super) fn start(wal: &Path) -> io::Result<Self> {
        // SQLite locks other files, so a second handle on this one disturbs nothing.
        let wal = File::options().write(true).open(wal)?;
        let (sender, changes) = mpsc::sync_channel(1);
        let flusher = Self { changes: sender, synced: Arc::default() };
        let synced = Arc::clone(&flusher.synced);
        thread::Builder::new().name("nim-flusher".into()).spawn(move || {
            while changes.recv().is_ok() {
                thread::sleep(PAUSE);
                let _ = changes.try_recv();
                if let Err(error) = wal.sync_data() {
                    tracing::warn!(%error, "cannot sync the store to the disk");
                }
                synced.store(true, Ordering::Relaxed);
            }
        })?;
        Ok(flusher)
    }

    /// Notes that the log has changed.
    pub(super) fn changed(&self) {
        // A full channel means that a sync is already on its way.
        let _ = self.changes.try_send(());
    }

    /// Whether the log has been synced since this was last asked.
    pub(super) fn take_synced(&self) -> bool {
        self.synced.swap(false, Ordering::Relaxed)
    }
}
