//! Notices when the files that a store has open are no longer those in its folder, and saves
//! what they hold.

use std::convert::Infallible;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant, UNIX_EPOCH};

use rusqlite::Connection;

use super::open::wal_of;
use super::{Result, StoreError};
use crate::os::{self, FileIdentity};

/// After a rescue that failed, which may have filled the disk for a moment.
const RESCUE_PAUSE: Duration = Duration::from_secs(10);
/// Between two syncs of a copy that is being written.
const SYNC_PAUSE: Duration = Duration::from_millis(5);

/// The database and its log, as they were opened.
pub(super) struct Files {
    pub(super) path: PathBuf,
    pub(super) wal: PathBuf,
    identities: [FileIdentity; 2],
    /// For syncing the database. Closing any handle on a file drops this process's locks on it,
    /// SQLite's too, so this one must outlive every connection.
    pub(super) handle: Arc<File>,
    is_rescued: bool,
    pub(super) rescue_at: Instant,
}

impl Files {
    /// Notes which files are at `path` and beside it.
    pub(super) fn note(path: PathBuf) -> io::Result<Self> {
        let wal = wal_of(&path);
        Ok(Self {
            identities: [os::identity_of(&path)?, os::identity_of(&wal)?],
            handle: Arc::new(File::options().write(true).open(&path)?),
            is_rescued: false,
            rescue_at: Instant::now(),
            path,
            wal,
        })
    }

    /// Whether the next start would open these same files.
    pub(super) fn are_in_place(&self) -> bool {
        [&self.path, &self.wal].into_iter().zip(self.identities).all(|(path, opened)| {
            match os::identity_of(path) {
                Ok(found) => found == opened,
                // Any other failure says nothing of what is there.
                Err(error) => {
                    !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                }
            }
        })
    }

    /// Writes all that `db` holds where the next start looks first, unless that is done.
    pub(super) fn rescue(&mut self, db: &Connection) {
        let (rescued, draft) = (rescued_of(&self.path), self.path.with_extension("rescuing"));
        // A copy that has become the store must not be laid over it again.
        let is_done = self.is_rescued && (rescued.exists() || self.path.exists());
        if is_done || Instant::now() < self.rescue_at {
            return;
        }
        match copy(db, &draft).and_then(|()| Ok(fs::rename(&draft, &rescued)?)) {
            Ok(()) => {
                self.is_rescued = true;
                let copy = rescued.display();
                tracing::warn!(%copy, "all that the store held is saved; restart the server to go on from it");
            }
            Err(error) => {
                let _ = fs::remove_file(&draft);
                self.rescue_at = Instant::now() + RESCUE_PAUSE;
                tracing::error!("the copy that would save the store {error}");
            }
        }
    }

    /// Deletes the rescued copy, which the next write would leave behind the times.
    pub(super) fn drop_rescued(&mut self) -> io::Result<()> {
        match fs::remove_file(rescued_of(&self.path)) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => self.is_rescued = false,
        }
        Ok(())
    }
}

/// Makes a rescued copy, if there is one, the store at `file`. What is there now is put aside.
pub(super) fn take_up_rescued(file: &Path) -> io::Result<()> {
    let rescued = rescued_of(file);
    if !rescued.exists() {
        return Ok(());
    }
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let aside = file.with_file_name(format!("displaced-{now}"));
    for found in [wal_of(file), file.with_extension("sqlite-shm"), file.into()] {
        if let Some(name) = found.file_name().filter(|_| found.exists()) {
            os::create_private_folder(&aside)?;
            fs::rename(&found, aside.join(name))?;
        }
    }
    fs::rename(rescued, file)?;
    tracing::warn!("going on from the copy that was saved when the store's files were lost");
    if aside.exists() {
        let folder = aside.display();
        tracing::warn!(%folder, "the files found in their place are kept; delete them if they are of no use");
    }
    Ok(())
}

pub(crate) fn rescued_of(file: &Path) -> PathBuf {
    file.with_extension("rescued")
}

fn copy(db: &Connection, draft: &Path) -> Result<()> {
    draft.parent().map(os::create_private_folder).transpose()?;
    File::create(draft)?;
    os::make_private(draft);
    db.execute_batch("PRAGMA query_only = OFF")?;
    let copied = copy_into(db, draft);
    db.execute_batch("PRAGMA query_only = ON")?;
    copied
}

/// Writes all that `db` holds into the empty file `draft`, and on to the disk.
pub(crate) fn copy_into(db: &Connection, draft: &Path) -> Result<()> {
    // SQLite would take a name that begins with `file:` for a URI.
    let name = std::path::absolute(draft)?;
    let name = name.to_str().ok_or_else(|| StoreError::Unusable("its path is not text".into()))?;
    let handle = &File::options().write(true).open(draft)?;
    let (copying, is_done) = mpsc::channel::<Infallible>();
    thread::scope(|scope| {
        // A little at a time: behind one large sync, the server's own would wait, and its moves with them.
        let syncer = scope.spawn(move || {
            while is_done.recv_timeout(SYNC_PAUSE) == Err(RecvTimeoutError::Timeout) {
                handle.sync_data()?;
            }
            handle.sync_all()
        });
        let copied = db.execute("VACUUM INTO ?1", [name]);
        drop(copying);
        copied?;
        Ok(syncer.join().map_err(|_| StoreError::stopping())??)
    })
}
