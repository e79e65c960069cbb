//! Threads beside the hub, for work that changes nothing and must delay no move.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::os;
use crate::refused::{OrRefused, Refused};
use crate::store::{self, Store, StoreError};

const THREADS: usize = 2;

type Job = Box<dyn FnOnce(Option<&Connection>) + Send>;

/// A small pool of threads. Its queue is bounded, since each connection waits for its answer.
pub(crate) struct Queries {
    jobs: Sender<Job>,
    /// Where the records are when there is no file to open a second time.
    in_memory: Option<Store>,
}

impl Queries {
    /// Starts the threads, which end when the pool is dropped.
    pub(crate) fn start(
        file: Option<&Path>,
        store: &Store,
    ) -> Result<(Self, Vec<JoinHandle<()>>), StoreError> {
        let (jobs, inbox) = mpsc::channel();
        let inbox = Arc::new(Mutex::new(inbox));
        let threads = (0..THREADS).map(|_| {
            let (db, inbox) = (file.map(store::reader).transpose()?, Arc::clone(&inbox));
            Ok(thread::Builder::new()
                .name("nim-queries".into())
                .spawn(move || work(db.as_ref(), &inbox))?)
        });
        let threads = threads.collect::<Result<_, StoreError>>()?;
        Ok((Self { jobs, in_memory: file.is_none().then(|| store.clone()) }, threads))
    }

    /// Does `work` that needs no records.
    pub(crate) async fn think<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> OrRefused<T> {
        self.run(move |_| work()).await.ok_or_else(Refused::stopping)
    }

    /// Does `work` with the records.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> OrRefused<T> + Send + 'static,
    ) -> OrRefused<T> {
        let answer = match &self.in_memory {
            Some(store) => store.run(move |db| Ok(work(db))).await.ok(),
            None => self.run(move |db| Some(work(db?))).await.flatten(),
        };
        answer.ok_or_else(Refused::stopping)?
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(Option<&Connection>) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answered) = oneshot::channel();
        // If the pool is gone, so is `sender`, and the wait below ends.
        let _ = self.jobs.send(Box::new(move |db| drop(sender.send(job(db)))));
        answered.await.ok()
    }
}

fn work(db: Option<&Connection>, inbox: &Mutex<Receiver<Job>>) {
    os::lower_thread_priority();
    while let Some(job) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
        job(db);
    }
}
