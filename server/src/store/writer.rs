//! The one connection that writes: commits the hub's batches and finds old seats.

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nim_protocol::Refusal;
use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::files::Files;
use super::locks::GameLocks;
use super::{Result, StoreError, erasing, format, live, open, records, shelf, standings};
use crate::game::{Game, PlayerId, SeatKey};
use crate::hub::{Wanted, Write};
use crate::refused::{OrRefused, Refused};

/// The log is folded at whichever of these it reaches first.
const MOST_LOG_ROWS: i64 = 8_192;
const MOST_LOG_BYTES: u64 = 4 << 20;
/// How many writes make a checkpoint worth its three syncs.
const WRITES_PER_CHECKPOINT: usize = 2_000;
/// The most that SQLite's log may grow between those checkpoints, on a disk with room for it.
const MOST_WAL_BYTES: u64 = 128 << 20;
const PAGE_BYTES: u64 = 4_096;
/// With less than this free, the disk counts as full.
const LEAST_FREE_BYTES: u64 = 16 * PAGE_BYTES;
/// How long a server's write waits for another program's lock before games are paused.
const OWN_PATIENCE: Duration = Duration::from_secs(1);
/// The same for a write that will be tried again anyway, behind which reads should not wait.
const HURRIED_PATIENCE: Duration = Duration::from_millis(5);
/// How many finished games a server without a store is sure to remember.
const GAMES_KEPT_IN_MEMORY: i64 = 1_000;

/// What claim this process has on the database.
pub(super) enum Ownership {
    Exclusive { _lock: File },
    Shared(GameLocks),
    InMemory,
}

/// Owns the writing connection.
pub(crate) struct Writer {
    pub(crate) db: Connection,
    /// `None` in memory. It must be dropped after `db`.
    files: Option<Files>,
    /// Whether those files have gone from their folder, so that nothing may be written.
    is_displaced: bool,
    is_hurried: bool,
    /// The rows of `live` that cannot be read, and so are left to expire.
    pub(super) damaged: Vec<i64>,
    ownership: Ownership,
    log_rows: i64,
    log_bytes: u64,
    /// How much of the disk each of the two logs may take.
    log_allowance: u64,
    writes_since_checkpoint: usize,
}

impl Writer {
    /// Wraps a connection whose schema is up to date.
    pub(super) fn new(db: Connection, ownership: Ownership, files: Option<Files>) -> Self {
        Self {
            db,
            files,
            is_displaced: false,
            is_hurried: false,
            damaged: Vec::new(),
            ownership,
            log_rows: 0,
            log_bytes: 0,
            log_allowance: 0,
            writes_since_checkpoint: 0,
        }
    }

    /// Stores all of `writes`, and then what `more_sql` does, or else nothing. Repeating a batch does no harm.
    pub(crate) fn commit_with(
        &mut self,
        writes: &[Write],
        more_sql: impl FnOnce(&Connection) -> Result<()>,
    ) -> Result<()> {
        let mut packed = Vec::new();
        let log_rows = in_transaction(&self.db, || {
            for write in writes {
                match write {
                    Write::Move(logged) => format::pack_logged(logged, &mut packed),
                    Write::Save(header) => {
                        if let Ownership::Shared(locks) = &mut self.ownership {
                            locks.claim(header.id)?;
                        }
                        live::save(&self.db, header)?;
                    }
                    Write::Discard(id) => live::remove(&self.db, *id)?,
                    Write::Shelve(record) => shelf::put(&self.db, record)?,
                    Write::Finish(record, credits) => {
                        live::remove(&self.db, record.header.id)?;
                        if let Some(outcome) = record.outcome {
                            records::insert(&self.db, record, outcome, credits)?;
                        }
                    }
                }
            }
            more_sql(&self.db)?;
            if matches!(self.ownership, Ownership::InMemory) {
                records::keep_latest(&self.db, GAMES_KEPT_IN_MEMORY)?;
            }
            (!packed.is_empty()).then(|| live::append(&self.db, &packed)).transpose()
        })?;
        self.log_rows = log_rows.unwrap_or(self.log_rows);
        self.log_bytes += packed.len() as u64;
        self.writes_since_checkpoint += writes.len().max(1);

        if let Ownership::Shared(locks) = &mut self.ownership {
            for write in writes {
                match write {
                    Write::Discard(id) => locks.release(*id),
                    Write::Finish(record, _) | Write::Shelve(record) => {
                        locks.release(record.header.id)
                    }
                    Write::Save(_) | Write::Move(_) => {}
                }
            }
        }
        Ok(())
    }

    /// Checkpoints SQLite's log, and folds our own, if either has grown long.
    ///
    /// No move is stored while a checkpoint syncs, so it waits until the flusher
    /// has `just_synced` nearly everything.
    pub(super) fn tidy(&mut self, just_synced: bool) -> Result<()> {
        if just_synced {
            self.fit_logs_to_disk()?;
        }
        if just_synced && self.writes_since_checkpoint >= WRITES_PER_CHECKPOINT {
            self.checkpoint()?;
        }
        if self.log_rows < MOST_LOG_ROWS && self.log_bytes < MOST_LOG_BYTES.min(self.log_allowance)
        {
            return Ok(());
        }
        (self.log_rows, self.log_bytes) = (0, 0);
        in_transaction(&self.db, || live::fold(&self.db))
    }

    /// Keeps the logs to a quarter of the free space. A log that filled the disk
    /// would leave no room to checkpoint it, and so could never be emptied.
    pub(super) fn fit_logs_to_disk(&mut self) -> Result<()> {
        // A power of two seldom changes.
        let allowance = 1 << (self.free_bytes() / 4).clamp(16 * PAGE_BYTES, MOST_WAL_BYTES).ilog2();
        if std::mem::replace(&mut self.log_allowance, allowance) != allowance {
            let pages = allowance / PAGE_BYTES;
            self.db.execute_batch(&format!(
                "PRAGMA wal_autocheckpoint = {pages}; PRAGMA journal_size_limit = {allowance};"
            ))?;
        }
        Ok(())
    }

    /// Gives the space of SQLite's log back to a disk that is full, if that can still be done.
    pub(super) fn empty_wal(&mut self) {
        let _ = self.hurried(Self::truncate_wal);
    }

    /// Copies as much of SQLite's log into the file as no reader is in the way of.
    pub(super) fn checkpoint(&mut self) -> Result<()> {
        self.writes_since_checkpoint = 0;
        Ok(self.db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?)
    }

    /// Another connection that can do the same, if this is a server's own store.
    pub(super) fn checkpointer(&self) -> Result<Option<Connection>> {
        let is_own = matches!(self.ownership, Ownership::Exclusive { .. });
        self.files.as_ref().filter(|_| is_own).map(|files| open::second(&files.path)).transpose()
    }

    /// The database file, if there is one.
    pub(super) fn file(&self) -> Option<Arc<File>> {
        self.files.as_ref().map(|files| Arc::clone(&files.handle))
    }

    /// Copies SQLite's log into the file and empties it, or fails at once if someone is reading it.
    pub(super) fn erase_wal(&mut self) -> Result<()> {
        if self.files.is_some() { self.hurried(Self::truncate_wal) } else { Ok(()) }
    }

    /// Fails if the store's files have been deleted or replaced. From then until they are back,
    /// it can only be read, and a server keeps a copy of it for its next start.
    pub(super) fn require_files(&mut self) -> Result<()> {
        let Some(files) = &mut self.files else { return Ok(()) };
        let is_displaced = !files.are_in_place();
        if is_displaced != self.is_displaced {
            if is_displaced {
                tracing::error!("the store {}", StoreError::Displaced);
            } else {
                files.drop_rescued()?;
                tracing::info!("the store's files are back");
            }
            self.db.pragma_update(None, "query_only", is_displaced)?;
            // Closing would delete whichever log now has the name of ours.
            self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_displaced)?;
            self.is_displaced = is_displaced;
        }
        if is_displaced && matches!(self.ownership, Ownership::Exclusive { .. }) {
            files.rescue(&self.db);
        }
        if is_displaced { Err(StoreError::Displaced) } else { Ok(()) }
    }

    /// Commits one page that changes nothing, to learn whether that can be done.
    pub(super) fn probe(&mut self) -> Result<()> {
        // The log may have room in it for a while, on a disk that has none.
        if self.free_bytes() < LEAST_FREE_BYTES {
            return Err(StoreError::Disk("hardly a byte is free".into()));
        }
        self.writes_since_checkpoint += 1;
        in_transaction(&self.db, || {
            let version: u32 =
                self.db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok(self.db.pragma_update(None, "user_version", version)?)
        })
    }

    /// Sets whether a write gives up almost at once on a store that another program has locked.
    pub(super) fn set_hurried(&mut self, is_hurried: bool) {
        self.is_hurried = is_hurried;
        // It fails only for a time too long to count.
        let _ = self.db.busy_timeout(match self.ownership {
            _ if is_hurried => HURRIED_PATIENCE,
            Ownership::Exclusive { .. } => OWN_PATIENCE,
            Ownership::Shared(_) | Ownership::InMemory => open::SHARING_PATIENCE,
        });
    }

    /// Does `work` in that way.
    pub(super) fn hurried<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_hurried = self.is_hurried;
        self.set_hurried(true);
        let result = work(self);
        self.set_hurried(was_hurried);
        result
    }

    fn truncate_wal(&mut self) -> Result<()> {
        self.writes_since_checkpoint = 0;
        let is_busy = self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if is_busy { Err(StoreError::Locked) } else { Ok(()) }
    }

    fn free_bytes(&self) -> u64 {
        let free = self.files.as_ref().and_then(|files| fs4::available_space(&files.path).ok());
        free.unwrap_or(u64::MAX)
    }

    /// Dates the games in memory, ages ratings, and drops expired games. Says whether there may be more to drop.
    pub(super) fn keep_up(&self, with_dates: bool) -> Result<bool> {
        if with_dates && matches!(self.ownership, Ownership::Exclusive { .. }) {
            live::bring_dates_forward(&self.db, &self.damaged)?;
        }
        standings::unsettle_the_absent(&self.db)?;
        shelf::drop_expired(&self.db)
    }

    /// In a shared store, deletes a player's unfinished games that no process runs. Refuses if another runs one.
    pub(super) fn drop_unfinished(&mut self, player: PlayerId) -> OrRefused {
        let Ownership::Shared(locks) = &mut self.ownership else { return Ok(()) };
        let mut ids = Vec::from_iter(live::headers_of(&self.db, player)?.iter().map(|it| it.id));
        ids.retain(|&id| !locks.holds(id));
        let claims = ids.iter().map(|&id| locks.claim(id)).collect::<io::Result<Vec<_>>>();
        let dropped = match claims.map_err(StoreError::from) {
            Ok(claims) if claims.contains(&false) => {
                let text = "You have a game open in another window; finish it or close that first.";
                Err(Refused::new(Refusal::PlayedElsewhere, text))
            }
            claims => claims
                .and_then(|_| ids.iter().try_for_each(|&id| live::remove(&self.db, id)))
                .map_err(Refused::from),
        };
        ids.into_iter().for_each(|id| locks.release(id));
        dropped
    }

    /// The game that is `wanted`, among those that the hub does not hold. It is now the hub's.
    pub(super) fn load(&mut self, wanted: Wanted) -> Result<Option<Game>, Refused> {
        let mut elsewhere = false;
        if let (Ownership::Shared(locks), Wanted::Seat(player, token)) =
            (&mut self.ownership, wanted)
        {
            for header in live::headers_of(&self.db, player)? {
                let is_other =
                    token.is_some_and(|token| header.side_of(SeatKey { player, token }).is_none());
                if is_other || locks.holds(header.id) {
                    continue;
                } else if !locks.claim(header.id).map_err(StoreError::from)? {
                    elsewhere = true;
                    continue;
                }
                // Read only now: until the lock was ours, the game could still change.
                match live::one(&self.db, header.id)? {
                    Some(game) => return Ok(Some(game)),
                    None => locks.release(header.id),
                }
            }
        }
        if let Some(game) = shelf::find(&self.db, wanted)? {
            let id = game.header.id;
            if let Ownership::Shared(locks) = &mut self.ownership
                && !locks.claim(id).map_err(StoreError::from)?
            {
                elsewhere = true;
            } else {
                in_transaction(&self.db, || shelf::take(&self.db, id))?;
                return Ok(Some(game));
            }
        }
        match wanted {
            _ if elsewhere => {
                let text = "Your unfinished game is open in another window; go on there.";
                Err(Refused::new(Refusal::PlayedElsewhere, text))
            }
            Wanted::Seat(player, Some(token)) => {
                Ok(records::latest_in_seat(&self.db, SeatKey { player, token })?)
            }
            Wanted::Seat(_, None) | Wanted::Room(_) => Ok(None),
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // This is the last chance to save a store that has lost its files.
        self.files.iter_mut().for_each(|files| files.rescue_at = Instant::now());
        if self.require_files().is_ok()
            && let Err(error) = erasing::finish(self)
        {
            tracing::warn!(
                "erasing what was deleted waits for the next start, since the store {error}"
            );
        }
    }
}

/// Like rusqlite's transactions, but without parsing `BEGIN` and `COMMIT` anew for each move.
fn in_transaction<T>(db: &Connection, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let run = |sql: &str| db.prepare_cached(sql)?.execute([]);
    run("BEGIN IMMEDIATE")?;
    let result = work().and_then(|value| Ok(run("COMMIT").map(|_| value)?));
    if !db.is_autocommit() {
        run("ROLLBACK")?;
    }
    result
}
