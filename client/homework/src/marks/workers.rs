//! Does many jobs on a few threads, since judging a student's games is real work.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, JoinHandle};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::error::Error;

/// Dropping this abandons the jobs, and waits until their processes and folders are gone.
#[derive(Default)]
struct Workers {
    stop: CancellationToken,
    threads: Vec<JoinHandle<()>>,
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.stop.cancel();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// The result of `job` for each number below `total`, in order. `progress` is told of each as it comes.
pub(super) async fn run<T: Send + 'static>(
    total: usize,
    job: impl AsyncFn(usize) -> T + Send + Sync + 'static,
    progress: impl Fn(usize, &T),
) -> Result<Vec<T>, Error> {
    let cannot = |error: io::Error| {
        Error::Unfinished(format!("Cannot mark ({error}); close other programs and try again."))
    };
    let shared = Arc::new((job, AtomicUsize::new(0)));
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let mut workers = Workers::default();
    // One more than there are cores fills the gaps while a process starts or a program idles.
    let count = thread::available_parallelism().map_or(1, usize::from) + 1;
    for _ in 0..count.min(total) {
        let (shared, sender, stop) = (Arc::clone(&shared), sender.clone(), workers.stop.clone());
        let work = move || {
            let (job, next) = &*shared;
            let jobs = async {
                while let Some(index) =
                    Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&it| it < total)
                {
                    let _ = sender.send(Ok((index, job(index).await)));
                }
            };
            match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => drop(runtime.block_on(stop.run_until_cancelled(jobs))),
                Err(error) => drop(sender.send(Err(error))),
            }
        };
        workers
            .threads
            .push(thread::Builder::new().name("nim-marking".into()).spawn(work).map_err(cannot)?);
    }
    drop(sender);

    let mut results = BTreeMap::new();
    while results.len() < total {
        let next =
            receiver.recv().await.unwrap_or_else(|| Err(io::Error::other("a thread stopped")));
        let (index, result) = next.map_err(cannot)?;
        progress(results.len() + 1, &result);
        results.insert(index, result);
    }
    Ok(results.into_values().collect())
}
