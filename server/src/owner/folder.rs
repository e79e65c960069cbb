//! A data folder, as a command sees it from outside the server.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::settings::Storage;
use crate::store::{self, Result, StoreError, schema};

/// A store that exists, and that this user may read and write.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) db: Connection,
    /// The store's format, which only starting a server on it changes.
    pub(crate) version: usize,
}

impl Folder {
    /// The database file in the folder at `path`.
    pub(crate) fn file_in(path: &Path) -> PathBuf {
        store::file_of(&Storage::Own(path.into())).unwrap_or_default()
    }

    /// Opens the store at `path`, whether or not a server has it. `None` if there is none.
    pub(crate) fn open(path: &Path) -> Result<Option<Self>> {
        let file = Self::file_in(path);
        require_in_place(path)?;
        if !file.try_exists()? {
            return Ok(None);
        }
        let db = store::writable(&file)?;
        // An order may hold a name or a code, and the server sees to its own log.
        db.execute_batch(
            "PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = NORMAL",
        )?;
        Ok(Some(Self { path: path.into(), version: schema::version(&db)?, db }))
    }

    /// Whether a server has it just now.
    pub(crate) fn is_served(&self) -> Result<bool> {
        let Ok(lock) = File::open(self.path.join(store::LOCK_NAME)) else { return Ok(false) };
        match lock.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

/// Refuses a folder whose store is no longer the one that its server goes on from.
pub(super) fn require_in_place(path: &Path) -> Result<()> {
    let why = "its files vanished while it was served; start the server again, to go on from the copy that it saved";
    match store::rescued_of(&Folder::file_in(path)).try_exists()? {
        true => Err(StoreError::Unusable(why.into())),
        false => Ok(()),
    }
}
