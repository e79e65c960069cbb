//! SQLite on its own thread. It answers the hub with events: stored, failed, loaded.

pub(crate) mod devices;
mod error;
mod flusher;
pub(crate) mod format;
mod live;
mod locks;
mod open;
pub(crate) mod players;
pub(crate) mod practice;
pub(crate) mod records;
pub(crate) mod removal;
pub(crate) mod schema;
pub(crate) mod shelf;
pub(crate) mod standings;
#[cfg(test)]
pub(crate) mod tests;
mod writer;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

pub(crate) use self::error::{Result, StoreError};
use self::flusher::Flusher;
pub(crate) use self::open::{Opened, file_of, open, reader};
pub(crate) use self::writer::Writer;
use crate::hub::{Event, Load, Write};
use crate::settings::Storage;

const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Between batches of expired games, which leaves most of the time to moves.
const EXPIRY_PAUSE: Duration = Duration::from_millis(100);

/// SQL of the caller's own, to be committed with the hub's writes. It may be run more than once.
pub(crate) type MoreSql = Box<dyn Fn(&Connection) -> Result<()> + Send>;

/// All that is committed together.
struct Batch {
    writes: Vec<Write>,
    more_sql: Option<MoreSql>,
}

enum Job {
    Commit(Batch),
    Load(Box<Load>),
    Run(Box<dyn FnOnce(&Connection) + Send>),
    Stop,
}

/// A handle on the store's thread.
#[derive(Clone)]
pub(crate) struct Store {
    jobs: Sender<Job>,
    on_disk: bool,
}

impl Store {
    /// Gives `writer` a thread, which reports to `events`.
    pub(crate) fn start(
        writer: Writer,
        storage: &Storage,
        events: UnboundedSender<Event>,
    ) -> Result<(Self, JoinHandle<()>)> {
        let flusher =
            file_of(storage).map(|file| Flusher::start(&open::wal_of(&file))).transpose()?;
        let (jobs, inbox) = mpsc::channel();
        let store = Self { jobs, on_disk: flusher.is_some() };
        let worker = Worker { writer, flusher, events, failing: None };
        let thread =
            thread::Builder::new().name("nim-store".into()).spawn(move || worker.run(&inbox))?;
        Ok((store, thread))
    }

    /// Commits `writes`. Returns the answer if it is immediate; if not, it comes as an event.
    pub(crate) fn commit(
        &self,
        mut writes: Vec<Write>,
        more_sql: Option<MoreSql>,
    ) -> Option<Event> {
        if !self.on_disk {
            // Nothing outlives the process, so what the hub holds need not be kept twice.
            writes.retain(|write| !matches!(write, Write::Save(_) | Write::Move(_)));
        }
        if self.on_disk || !writes.is_empty() || more_sql.is_some() {
            self.send(Job::Commit(Batch { writes, more_sql }));
        }
        (!self.on_disk).then_some(Event::Stored)
    }

    /// Looks for a game. The answer comes as an event.
    pub(crate) fn load(&self, load: Box<Load>) {
        self.send(Job::Load(load));
    }

    /// Runs `work` on the writing connection, after all that was sent before.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.send(Job::Run(Box::new(move |db| drop(answer.send(work(db))))));
        answered
            .await
            .unwrap_or_else(|_| Err(StoreError::Unusable("the server is stopping".into())))
    }

    /// Ends the thread once it has done all that was sent before.
    pub(crate) fn stop(&self) {
        self.send(Job::Stop);
    }

    fn send(&self, job: Job) {
        // The thread is gone only while the server stops.
        let _ = self.jobs.send(job);
    }
}

struct Worker {
    writer: Writer,
    /// `None` for a store in memory, whose commits nobody waits for.
    flusher: Option<Flusher>,
    events: UnboundedSender<Event>,
    /// The batch that failed, and when to try it again.
    failing: Option<(Batch, Instant)>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Job>) {
        let (mut upkeep_at, mut with_dates) = (Instant::now() + EXPIRY_PAUSE, false);
        loop {
            let now = Instant::now();
            if let Some((batch, _)) = self.failing.take_if(|(_, at)| *at <= now) {
                self.commit(batch, true);
            } else if upkeep_at <= now {
                let upkeep = self.writer.keep_up(with_dates);
                with_dates = !upkeep
                    .inspect_err(|error| tracing::warn!("the store {error}"))
                    .unwrap_or(false);
                upkeep_at = now + if with_dates { shelf::UPKEEP } else { EXPIRY_PAUSE };
            }
            let wake_at = self.failing.as_ref().map_or(upkeep_at, |(_, at)| *at);
            let job = inbox.recv_timeout(wake_at.saturating_duration_since(Instant::now()));
            match job {
                Ok(Job::Commit(batch)) => self.commit(batch, false),
                Ok(Job::Load(load)) => {
                    let found = self.writer.load(load.wanted).map(|game| game.map(Box::new));
                    self.report(Event::Loaded(load, found));
                }
                Ok(Job::Run(work)) => {
                    work(&self.writer.db);
                    self.flusher.iter().for_each(Flusher::changed);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Job::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn commit(&mut self, batch: Batch, again: bool) {
        let more_sql =
            |db: &Connection| batch.more_sql.as_ref().map_or(Ok(()), |more_sql| more_sql(db));
        match (self.writer.commit_with(&batch.writes, more_sql), &self.flusher) {
            (Ok(()), None) => {}
            (Err(error), None) => tracing::error!("the store in memory {error}"),
            (Ok(()), Some(flusher)) => {
                self.report(Event::Stored);
                flusher.changed();
                if again {
                    tracing::info!("the store works again; games go on");
                }
                if let Err(error) = self.writer.tidy(flusher.take_synced()) {
                    tracing::warn!("the store {error}");
                }
            }
            (Err(error), Some(_)) => {
                if !again {
                    tracing::error!("the store {error}; games are paused until it works");
                }
                self.report(Event::StoreFailed(error.cause()));
                if matches!(error, StoreError::Disk(_)) {
                    self.writer.empty_wal();
                }
                self.failing = Some((batch, Instant::now() + RETRY_PAUSE));
            }
        }
    }

    fn report(&self, event: Event) {
        // The hub is gone only while the server stops.
        let _ = self.events.send(event);
    }
}
