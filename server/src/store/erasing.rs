//! Takes what has been deleted out of old games, and then out of the store's files.
//!
//! `secure_delete` zeroes whatever this program deletes, so that only the log needs emptying.
//!
//! A thread does all that is slow: it copies and syncs the log. It asks the
//! writer only for short steps, which wait their turn among the moves.

use std::fs::File;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::{Result, Store, StoreError, Writer, removal, shelf};
use crate::os;

/// So that no checkpoint has much to copy.
const SCRUBS_PER_CHECKPOINT: u32 = 8;
/// After a checkpoint as quick as this, the writer's own will be quick too...
const QUICK_CHECKPOINT: Duration = Duration::from_millis(10);
/// ...but a slow, busy disk may never manage one.
const LONGEST_CATCHING_UP: Duration = Duration::from_secs(5);
/// Lets several changes share one look, and a server start before the first.
const GATHERING: Duration = Duration::from_millis(100);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// The log cannot be emptied while someone reads it, which seldom lasts.
const READER_PAUSE: Duration = Duration::from_millis(20);
const TRIES_PAST_READERS: u32 = 50;
/// Between sweeps it rests this many times as long as the last took...
const RESTS_PER_SWEEP: u32 = 20;
/// ...but neither that nor a long scrub puts one off for longer than this.
const LONGEST_DELAY: Duration = Duration::from_secs(20);

/// Has `db` count each deletion or change of a name that it makes, whoever wrote the SQL.
pub(super) fn count_deletions(db: &Connection) -> Result<()> {
    let deleted = ["players", "devices", "classes", "tournaments", "entrants", "games"];
    let others = [
        "UPDATE OF name ON players WHEN old.name != new.name".into(),
        "UPDATE OF renewed_code ON players WHEN old.renewed_code IS NOT NULL".into(),
        "UPDATE OF header ON games".into(),
        // A game that is resumed leaves the shelf too.
        format!("DELETE ON shelved WHEN old.active_at <= unixepoch() - {}", shelf::KEPT_SECONDS),
    ];
    db.execute_batch(
        "PRAGMA temp_store = MEMORY;
         CREATE TEMP TABLE deletions (unswept INTEGER); INSERT INTO deletions VALUES (0);",
    )?;
    let changes = deleted.map(|table| format!("DELETE ON {table}")).into_iter().chain(others);
    for (number, change) in changes.enumerate() {
        db.execute_batch(&format!(
            "CREATE TEMP TRIGGER deletion_{number} AFTER {change}
             BEGIN UPDATE deletions SET unswept = unswept + 1; END"
        ))?;
    }
    Ok(())
}

/// Adds to the count of deletions whose bytes may still be in the files.
pub(super) fn add_unswept(db: &Connection, count: i64) -> Result<()> {
    Ok(db.execute("UPDATE deletions SET unswept = unswept + ?1", [count]).map(drop)?)
}

fn unswept(db: &Connection) -> Result<i64> {
    Ok(db.prepare_cached("SELECT unswept FROM deletions")?.query_row([], |row| row.get(0))?)
}

/// Does at once all that is owed, for a store that is about to close.
pub(super) fn finish(writer: &mut Writer) -> Result<()> {
    if unswept(&writer.db)? == 0 {
        return Ok(());
    }
    let scrubbed = loop {
        match removal::scrub(&writer.db) {
            Ok(true) => {}
            done => break done.map(drop),
        }
    };
    past_readers(|| writer.erase_wal())?;
    scrubbed
}

fn past_readers<T>(mut step: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 1..TRIES_PAST_READERS {
        match step() {
            Err(StoreError::Locked) => thread::sleep(READER_PAUSE),
            done => return done,
        }
    }
    step()
}

/// A handle on the thread.
pub(super) struct Eraser {
    changes: SyncSender<()>,
    thread: JoinHandle<()>,
}

impl Eraser {
    /// Starts the thread for the `store` that `writer` will serve.
    pub(super) fn start(store: Store, writer: &Writer) -> Result<Self> {
        let (changes, inbox) = mpsc::sync_channel(1);
        let task = Task {
            store,
            inbox,
            checkpointer: writer.checkpointer()?,
            file: writer.file(),
            rests_until: Instant::now(),
            checkpointed: 0,
        };
        let thread = thread::Builder::new().name("nim-eraser".into()).spawn(|| task.run())?;
        Ok(Self { changes, thread })
    }

    /// Notes that something may have been deleted.
    pub(super) fn changed(&self) {
        // A full channel means that it will look anyway.
        let _ = self.changes.try_send(());
    }

    /// Ends the thread. The store must have let go of its jobs first.
    pub(super) fn stop(self) {
        drop(self.changes);
        let _ = self.thread.join();
    }
}

struct Task {
    store: Store,
    inbox: Receiver<()>,
    checkpointer: Option<Connection>,
    file: Option<Arc<File>>,
    rests_until: Instant,
    /// The count of deletions at the last checkpoint of a rest.
    checkpointed: i64,
}

impl Task {
    fn run(mut self) {
        os::lower_thread_priority();
        let mut was_failing = false;
        while self.sleep(GATHERING) {
            let outcome = self.catch_up();
            if let Err(error) = &outcome
                && !was_failing
                && self.goes_on()
            {
                tracing::warn!("erasing what was deleted must wait, since the store {error}");
            }
            was_failing = outcome.is_err();
            let goes_on = match outcome {
                Ok(true) => self.inbox.recv().is_ok(),
                Ok(false) => true,
                Err(_) => self.sleep(RETRY_PAUSE),
            };
            if !goes_on {
                return;
            }
        }
    }

    /// Does what is due, and says whether that was all.
    fn catch_up(&mut self) -> Result<bool> {
        // A game that cannot be scrubbed must not keep the rest in the files.
        let (is_scrubbed, is_swept) = (self.scrub(), self.sweep_if_due());
        Ok(is_scrubbed? & is_swept?)
    }

    /// Says whether the files are clean afterwards.
    fn sweep_if_due(&mut self) -> Result<bool> {
        let count = self.store.with_writer(|writer| unswept(&writer.db))?;
        if count == 0 {
            return Ok(true);
        } else if Instant::now() < self.rests_until {
            // Deletions touch pages all over the file, which the writer should not have to copy.
            if std::mem::replace(&mut self.checkpointed, count) != count {
                self.checkpoint();
            }
            return Ok(false);
        }
        let began = Instant::now();
        let swept = self.sweep();
        self.rests_until = Instant::now() + (began.elapsed() * RESTS_PER_SWEEP).min(LONGEST_DELAY);
        swept?;
        self.store.with_writer(move |writer| add_unswept(&writer.db, -count))?;
        tracing::debug!(millis = began.elapsed().as_millis() as u64, "erased what was deleted");
        // What was deleted meanwhile has had its notice read already.
        Ok(self.store.with_writer(|writer| unswept(&writer.db))? == 0)
    }

    /// Takes names out of old games for a while, and says whether none is left.
    fn scrub(&self) -> Result<bool> {
        let began = Instant::now();
        while began.elapsed() < LONGEST_DELAY {
            for _ in 0..SCRUBS_PER_CHECKPOINT {
                if !self.store.with_writer(|writer| removal::scrub(&writer.db))? {
                    return Ok(true);
                }
            }
            self.checkpoint();
            // Under a stream of moves only the writer can catch up with the log, and so reuse it.
            self.store.with_writer(Writer::checkpoint)?;
        }
        Ok(false)
    }

    fn sweep(&self) -> Result<()> {
        past_readers(|| {
            self.checkpoint();
            self.store.with_writer(Writer::erase_wal)
        })
    }

    /// Copies the log, and then what came meanwhile, until little is left for the writer.
    fn checkpoint(&self) {
        let (Some(db), Some(file)) = (&self.checkpointer, &self.file) else { return };
        let began = Instant::now();
        while began.elapsed() < LONGEST_CATCHING_UP && self.goes_on() {
            let round = Instant::now();
            // The writer will meet any failure too, and report it.
            let _ = db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()));
            // SQLite syncs only after a checkpoint that no commit has overtaken.
            let _ = file.sync_data();
            if round.elapsed() < QUICK_CHECKPOINT {
                return;
            }
        }
    }

    fn goes_on(&self) -> bool {
        self.inbox.try_recv() != Err(TryRecvError::Disconnected)
    }

    /// Says whether the store is still open afterwards.
    fn sleep(&self, time: Duration) -> bool {
        let until = Instant::now() + time;
        loop {
            match self.inbox.recv_timeout(until.saturating_duration_since(Instant::now())) {
                Ok(()) => {}
                Err(why) => return why == RecvTimeoutError::Timeout,
            }
        }
    }
}
