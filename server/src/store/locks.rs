//! Locks of the operating system, which it releases when a process dies.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use nim_protocol::GameId;

/// Locks the file at `path`, unless another process holds it.
pub(super) fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).truncate(false).write(true).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// The games that this process runs, in a store that others use too.
pub(super) struct GameLocks {
    folder: PathBuf,
    held: HashMap<GameId, File>,
}

impl GameLocks {
    /// Keeps its lock files in `folder`.
    pub(super) fn new(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, held: HashMap::new() })
    }

    /// Claims a game, and says whether it is now this process's to run.
    pub(super) fn claim(&mut self, id: GameId) -> io::Result<bool> {
        if !self.held.contains_key(&id) {
            let file = try_lock(&self.folder.join(id.to_string()))?;
            self.held.extend(file.map(|file| (id, file)));
        }
        Ok(self.held.contains_key(&id))
    }

    /// Whether this process runs the game.
    pub(super) fn holds(&self, id: GameId) -> bool {
        self.held.contains_key(&id)
    }

    /// Lets go of a game that has left the `live` table.
    pub(super) fn release(&mut self, id: GameId) {
        if let Some(_lock) = self.held.remove(&id) {
            // A file that stays behind is empty, and locks nothing.
            let _ = fs::remove_file(self.folder.join(id.to_string()));
        }
    }
}
