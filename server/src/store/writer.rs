//! The one connection that writes: commits the hub's batches and finds old seats.

use std::fs::File;

use nim_protocol::Refusal;
use rusqlite::Connection;

use super::locks::GameLocks;
use super::{StoreError, format, live, records};
use crate::game::{Game, SeatKey, Write};
use crate::hub::Load;

/// The log is folded at whichever of these it reaches first.
const MOST_LOG_ROWS: i64 = 8_192;
const MOST_LOG_BYTES: usize = 4 << 20;
/// How many writes make a checkpoint worth its three syncs.
const WRITES_PER_CHECKPOINT: usize = 2_000;
/// How many finished games a server without a store is sure to remember.
const GAMES_KEPT_IN_MEMORY: i64 = 1_000;

/// What claim this process has on the database.
pub(super) enum Tenure {
    Sole { _lock: File },
    Shared(GameLocks),
    Memory,
}

/// Owns the writing connection.
pub(super) struct Writer {
    pub(super) db: Connection,
    tenure: Tenure,
    log_rows: i64,
    log_bytes: usize,
    writes_since_checkpoint: usize,
}

impl Writer {
    /// Wraps a connection whose schema is up to date.
    pub(super) fn new(db: Connection, tenure: Tenure) -> Self {
        Self { db, tenure, log_rows: 0, log_bytes: 0, writes_since_checkpoint: 0 }
    }

    /// Stores all of `writes` or none. Repeating a batch does no harm.
    pub(super) fn commit(&mut self, writes: &[Write]) -> Result<(), StoreError> {
        let mut packed = Vec::new();
        let log_rows = in_transaction(&self.db, || {
            for write in writes {
                match write {
                    Write::Move(logged) => format::pack_logged(logged, &mut packed),
                    Write::Save(header) => {
                        if let Tenure::Shared(locks) = &mut self.tenure {
                            locks.claim(header.id)?;
                        }
                        live::save(&self.db, header)?;
                    }
                    Write::Discard(id) => live::remove(&self.db, *id)?,
                    Write::Finish(record) => {
                        live::remove(&self.db, record.header.id)?;
                        if let Some(outcome) = record.outcome {
                            records::insert(&self.db, record, outcome)?;
                        }
                    }
                }
            }
            if matches!(self.tenure, Tenure::Memory) {
                records::keep_latest(&self.db, GAMES_KEPT_IN_MEMORY)?;
            }
            (!packed.is_empty()).then(|| live::append(&self.db, &packed)).transpose()
        })?;
        self.log_rows = log_rows.unwrap_or(self.log_rows);
        self.log_bytes += packed.len();
        self.writes_since_checkpoint += writes.len();

        if let Tenure::Shared(locks) = &mut self.tenure {
            for write in writes {
                match write {
                    Write::Discard(id) => locks.release(*id),
                    Write::Finish(record) => locks.release(record.header.id),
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
    pub(super) fn tidy(&mut self, just_synced: bool) -> Result<(), StoreError> {
        if just_synced && self.writes_since_checkpoint >= WRITES_PER_CHECKPOINT {
            self.writes_since_checkpoint = 0;
            self.db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?;
        }
        if self.log_rows < MOST_LOG_ROWS && self.log_bytes < MOST_LOG_BYTES {
            return Ok(());
        }
        (self.log_rows, self.log_bytes) = (0, 0);
        in_transaction(&self.db, || live::fold(&self.db))
    }

    /// The game for a seat that the hub does not hold, or why there is none.
    pub(super) fn load(&mut self, load: Load) -> Result<Result<Game, Refusal>, StoreError> {
        if let Tenure::Shared(locks) = &mut self.tenure {
            let mut elsewhere = false;
            for header in live::headers_of(&self.db, load.player)? {
                if load.token.is_some_and(|token| header.keys().all(|key| key.token != token)) {
                    continue;
                }
                if !locks.claim(header.id)? {
                    elsewhere = true;
                    continue;
                }
                // Read only now: until the lock was ours, the game could still change.
                match live::one(&self.db, header.id)? {
                    Some(game) => return Ok(Ok(game)),
                    None => locks.release(header.id),
                }
            }
            if elsewhere {
                return Ok(Err(Refusal::PlayedElsewhere));
            }
        }
        let key = load.token.map(|token| SeatKey { player: load.player, token });
        let finished = key.map(|key| records::latest_in_seat(&self.db, key)).transpose()?;
        Ok(finished.flatten().ok_or(Refusal::NoSuchGame))
    }
}

/// Like rusqlite's transactions, but without parsing `BEGIN` and `COMMIT` anew for each move.
fn in_transaction<T>(
    db: &Connection,
    work: impl FnOnce() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let run = |sql: &str| db.prepare_cached(sql)?.execute([]);
    run("BEGIN IMMEDIATE")?;
    let result = work().and_then(|value| Ok(run("COMMIT").map(|_| value)?));
    if !db.is_autocommit() {
        run("ROLLBACK")?;
    }
    result
}
