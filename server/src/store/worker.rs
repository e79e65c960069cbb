//! The store's thread: does each job in turn, tries a failed commit again, and keeps house.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use nim_protocol::Refusal;
use rusqlite::Connection;
use tokio::sync::mpsc::UnboundedSender;

use super::erasing::Eraser;
use super::flusher::Flusher;
use super::{Batch, Job, Result, StoreError, Writer, shelf};
use crate::hub::{Event, Load};
use crate::refused::Refused;

const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Between batches of expired games, which leaves most of the time to moves.
const EXPIRY_PAUSE: Duration = Duration::from_millis(100);
/// How often it looks for its files when no write makes it.
const WATCH_PAUSE: Duration = Duration::from_secs(1);
/// However often its health is asked, it tries a write no more often than this.
const PROBE_PAUSE: Duration = Duration::from_secs(2);

/// Owns the writer.
pub(super) struct Worker {
    pub(super) writer: Writer,
    /// `None` for a store in memory, whose commits nobody waits for.
    flusher: Option<Flusher>,
    eraser: Eraser,
    events: UnboundedSender<Event>,
    /// The batch that failed, and when to try it again.
    failing: Option<(Batch, Instant)>,
    /// When a write was last tried for its own sake, and whether it worked.
    probed: Option<(Instant, bool)>,
}

impl Worker {
    /// A worker that reports to `events`.
    pub(super) fn new(
        writer: Writer,
        flusher: Option<Flusher>,
        eraser: Eraser,
        events: UnboundedSender<Event>,
    ) -> Self {
        Self { writer, flusher, eraser, events, failing: None, probed: None }
    }

    /// Works until it is told to stop, and then closes the store.
    pub(super) fn run(mut self, inbox: Receiver<Job>) {
        let (mut upkeep_at, mut with_dates) = (Instant::now() + EXPIRY_PAUSE, false);
        let mut watch_at = Instant::now() + WATCH_PAUSE;
        loop {
            let now = Instant::now();
            if let Some((batch, _)) = self.failing.take_if(|(_, at)| *at <= now) {
                self.commit(batch, true);
            } else if upkeep_at <= now {
                let upkeep = self.writer.keep_up(with_dates);
                self.eraser.changed();
                with_dates = !upkeep
                    .inspect_err(|error| tracing::warn!("the store {error}"))
                    .unwrap_or(false);
                upkeep_at = now + if with_dates { shelf::UPKEEP } else { EXPIRY_PAUSE };
            } else if watch_at <= now {
                // It logs what it finds.
                let _ = self.writer.require_files();
                watch_at = now + WATCH_PAUSE;
            }
            let wake_at = self.failing.as_ref().map_or(upkeep_at.min(watch_at), |(_, at)| *at);
            match inbox.recv_timeout(wake_at.saturating_duration_since(Instant::now())) {
                Ok(Job::Commit(batch)) => self.commit(batch, false),
                Ok(Job::Load(load)) => self.load(load),
                Ok(Job::Run(work)) => work(&mut self),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Job::Stop) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        drop(inbox);
        self.eraser.stop();
    }

    /// Does `work`, which has failed if what it wrote would be gone at the next start.
    pub(super) fn run_checked<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let before = self.writer.db.total_changes();
        let result = work(&self.writer.db);
        let has_written = self.writer.db.total_changes() != before;
        if has_written {
            self.flusher.iter().for_each(Flusher::changed);
            self.eraser.changed();
        }
        if has_written || result.is_err() {
            self.writer.require_files()?;
        }
        result
    }

    /// Whether a commit can be expected to work.
    pub(super) fn is_writable(&mut self) -> bool {
        if self.failing.is_some() || self.writer.require_files().is_err() {
            return false;
        }
        if let Some((_, worked)) = self.probed.filter(|(at, _)| at.elapsed() < PROBE_PAUSE) {
            return worked;
        }
        let probe = self.writer.probe();
        match (&probe, self.probed.is_none_or(|(_, worked)| worked)) {
            (Err(error), true) => tracing::error!("the store {error}"),
            (Ok(()), false) => tracing::info!("the store works again"),
            _ => {}
        }
        match probe {
            Ok(()) => self.tidy(),
            Err(StoreError::Disk(_)) => self.writer.empty_wal(),
            Err(_) => {}
        }
        self.probed = Some((Instant::now(), probe.is_ok()));
        probe.is_ok()
    }

    fn load(&mut self, load: Box<Load>) {
        let found = match self.writer.load(load.wanted) {
            Err(why @ Refused(Refusal::StoreFailing, _)) => {
                Err(self.writer.require_files().map_or_else(Refused::from, |()| why))
            }
            found => found.map(|game| game.map(Box::new)),
        };
        self.report(Event::Loaded(load, found));
    }

    fn commit(&mut self, batch: Batch, again: bool) {
        let more_sql =
            |db: &Connection| batch.more_sql.as_ref().map_or(Ok(()), |more_sql| more_sql(db));
        let committed = self.writer.commit_with(&batch.writes, more_sql);
        // Only afterwards does it prove that the commit went where the next start will look.
        let committed = self.writer.require_files().and(committed);
        if committed.is_ok() && batch.more_sql.is_some() {
            self.eraser.changed();
        }
        match (committed, self.flusher.is_some()) {
            (Ok(()), false) => {}
            (Err(error), false) => tracing::error!("the store in memory {error}"),
            (Ok(()), true) => {
                self.report(Event::Stored);
                if again {
                    tracing::info!("the store works again; games go on");
                    self.writer.set_hurried(false);
                    self.probed = None;
                }
                self.tidy();
            }
            (Err(error), true) => {
                if !again {
                    tracing::error!("the store {error}; games are paused until it works");
                    self.writer.set_hurried(true);
                }
                self.report(Event::StoreFailed(error.cause()));
                if matches!(error, StoreError::Disk(_)) {
                    self.writer.empty_wal();
                }
                self.failing = Some((batch, Instant::now() + RETRY_PAUSE));
            }
        }
    }

    fn tidy(&mut self) {
        let Some(flusher) = &self.flusher else { return };
        flusher.changed();
        if let Err(error) = self.writer.tidy(flusher.take_synced()) {
            tracing::warn!("the store {error}");
        }
    }

    fn report(&self, event: Event) {
        // The hub is gone only while the server stops.
        let _ = self.events.send(event);
    }
}
