//! SQLite on its own thread. It answers the hub with events: stored, failed, loaded.

pub(crate) mod devices;
mod erasing;
mod error;
mod files;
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
mod worker;
mod writer;

use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use self::erasing::Eraser;
pub(crate) use self::error::{Result, StoreError};
pub(crate) use self::files::{copy_into, rescued_of};
use self::flusher::Flusher;
pub(crate) use self::open::{LOCK_NAME, Opened, file_of, is_unused_copy, open, reader, writable};
use self::worker::Worker;
pub(crate) use self::writer::Writer;
use crate::game::PlayerId;
use crate::hub::{Event, Load, Write};
use crate::refused::OrRefused;
use crate::settings::Storage;

/// A store that takes longer than this to say how it is, is not well.
const HEALTH_PATIENCE: Duration = Duration::from_secs(3);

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
    Run(Box<dyn FnOnce(&mut Worker) + Send>),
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
        let eraser = Eraser::start(store.clone(), &writer)?;
        let worker = Worker::new(writer, flusher, eraser, events);
        let thread =
            thread::Builder::new().name("nim-store".into()).spawn(move || worker.run(inbox))?;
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
        self.with_worker(|worker| worker.run_checked(work)).await
    }

    /// Tries a write that nobody should wait for, and that may be lost if the store is locked or full.
    pub(crate) fn try_in_passing(
        &self,
        work: impl FnOnce(&Connection) -> Result<()> + Send + 'static,
    ) {
        self.send(Job::Run(Box::new(|Worker { writer, .. }| {
            let _ = writer.hurried(|writer| work(&writer.db));
        })));
    }

    /// Deletes a player's unfinished games that no hub holds, unless another process runs one of them.
    pub(crate) async fn drop_unfinished(&self, player: PlayerId) -> OrRefused {
        self.with_worker(move |worker| worker.writer.drop_unfinished(player)).await
    }

    /// Whether the store can be written. Asking often causes no more writes.
    pub(crate) async fn is_writable(&self) -> bool {
        let (answer, answered) = oneshot::channel();
        self.send(Job::Run(Box::new(|worker| {
            let _ = answer.send(worker.is_writable());
        })));
        tokio::time::timeout(HEALTH_PATIENCE, answered).await == Ok(Ok(true))
    }

    async fn with_worker<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        work: impl FnOnce(&mut Worker) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let (answer, answered) = oneshot::channel();
        self.send(Job::Run(Box::new(|worker| drop(answer.send(work(worker))))));
        answered.await.unwrap_or_else(|_| Err(StoreError::stopping().into()))
    }

    /// Runs `work` between two jobs, and blocks until it is done.
    fn with_writer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = mpsc::channel();
        self.send(Job::Run(Box::new(move |Worker { writer, .. }| {
            drop(answer.send(writer.require_files().and_then(|()| writer.hurried(work))));
        })));
        answered.recv().unwrap_or_else(|_| Err(StoreError::stopping()))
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
