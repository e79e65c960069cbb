//! Unfinished games that nobody is at. They cost no memory, and expire by date.

use std::time::Duration;

use nim_protocol::GameId;
use rusqlite::types::Value;
use rusqlite::{Connection, params};

use super::{Result, format, live};
use crate::game::{Game, PlayerId, Record, SeatKey};
use crate::hub::{MOST_DESERTED, MOST_LISTED, Wanted};

/// How long a game is kept after anyone was last at it.
pub(super) const KEPT_SECONDS: u32 = 30 * 24 * 60 * 60;
/// How often the games in memory have their date brought forward, and old ones are dropped.
pub(super) const UPKEEP: Duration = Duration::from_secs(60 * 60);
/// Few enough that no move waits long behind them.
const DROPPED_AT_ONCE: usize = 500;

/// Moves a game from `live` to the shelf.
pub(super) fn put(db: &Connection, record: &Record) -> Result<()> {
    let header = &record.header;
    let [first, second] = format::clock_columns(record.clocks);
    let moves = format::pack_moves(&record.moves);
    db.prepare_cached("INSERT OR REPLACE INTO shelved VALUES (?1, ?2, ?3, ?4, ?5, unixepoch())")?
        .execute(params![
        header.id.to_string(),
        format::encode_header(header)?,
        first,
        second,
        moves
    ])?;
    live::remove(db, header.id)
}

/// Shelves the games that a starting server should not hold, and says whether there were any:
/// those that were left long ago, and all but the newest. Rooms that still wait are dropped,
/// and so are arranged games, whose players will be paired afresh. One too damaged for the
/// shelf stays where it is until its time is up.
pub(super) fn put_leftovers(db: &Connection) -> Result<bool> {
    let is_left = format!(
        "active_at < unixepoch() - {} OR rowid <= (SELECT rowid FROM live ORDER BY rowid DESC LIMIT 1 OFFSET {MOST_DESERTED})",
        2 * UPKEEP.as_secs()
    );
    if !db.prepare(&format!("SELECT 1 FROM live WHERE {is_left}"))?.exists([])? {
        return Ok(false);
    }
    let transaction = db.unchecked_transaction()?;
    live::fold(db)?;
    db.execute_batch(&format!(
        "CREATE TEMP TABLE leaving AS SELECT rowid AS row FROM live WHERE {is_left};
         INSERT OR REPLACE INTO shelved SELECT * FROM live WHERE rowid IN leaving
             AND iif(json_valid(header), 'nobody' NOT IN (header ->> '$.seats[0]', header ->> '$.seats[1]')
                 AND header ->> '$.venue' != 'tournament'
                 AND typeof(header ->> '$.seats[0].person.player') IN ('integer', 'null')
                 AND typeof(header ->> '$.seats[1].person.player') IN ('integer', 'null'), 0);
         DELETE FROM live WHERE rowid IN leaving
             AND (json_valid(header) OR active_at <= unixepoch() - {KEPT_SECONDS});
         DROP TABLE leaving;"
    ))?;
    transaction.commit()?;
    // There may have been very many, and the next start should not have to read them in the log.
    db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
    Ok(true)
}

/// The newest game on the shelf that is `wanted`.
pub(super) fn find(db: &Connection, wanted: Wanted) -> Result<Option<Game>> {
    let (condition, key, seat): (_, Value, _) = match wanted {
        Wanted::Seat(player, token) => {
            let seat = token.map(|token| SeatKey { player, token });
            ("(first_player = ?1 OR second_player = ?1)", player.0.into(), seat)
        }
        Wanted::Room(code) => ("code = ?1", code.to_string().into(), None),
    };
    // A plus keeps SQLite from choosing the index of dates.
    let mut statement = db.prepare_cached(&format!(
        "SELECT * FROM shelved WHERE {condition} AND +active_at > unixepoch() - {KEPT_SECONDS}
         ORDER BY +active_at DESC, rowid DESC"
    ))?;
    let is_other = |record: &Record| seat.is_some_and(|seat| record.header.side_of(seat).is_none());
    let mut games = statement
        .query_and_then([key], |row| format::read_record(row, None))?
        .filter(|record| !record.as_ref().is_ok_and(is_other))
        .map(|record| format::replay(record?));
    // One damaged game must not hide the others.
    let first = games.next().transpose();
    first.or_else(|damage| games.find_map(Result::ok).map(Some).ok_or(damage))
}

/// Moves a game from the shelf back to `live`. Call it in a transaction.
pub(super) fn take(db: &Connection, id: GameId) -> Result<()> {
    db.prepare_cached(
        "INSERT OR REPLACE INTO live
         SELECT id, header, first_millis, second_millis, moves, unixepoch() FROM shelved WHERE id = ?1",
    )?
    .execute([id.to_string()])?;
    db.prepare_cached("DELETE FROM shelved WHERE id = ?1")?.execute([id.to_string()])?;
    Ok(())
}

/// How many of a player's games are on the shelf.
pub(super) fn count_of(db: &Connection, player: PlayerId) -> Result<u32> {
    let sql = "SELECT count(*) FROM shelved
               WHERE (first_player = ?1 OR second_player = ?1) AND +active_at > unixepoch() - ?2";
    Ok(db.prepare_cached(sql)?.query_row(params![player.0, KEPT_SECONDS], |row| row.get(0))?)
}

/// A player's latest games on the shelf. A damaged one is left out.
pub(crate) fn games_of(db: &Connection, player: PlayerId) -> Result<Vec<Game>> {
    let mut statement = db.prepare_cached(
        "SELECT * FROM shelved
         WHERE (first_player = ?1 OR second_player = ?1) AND +active_at > unixepoch() - ?2
         ORDER BY code IS NULL, +active_at DESC, rowid DESC LIMIT ?3",
    )?;
    let params = params![player.0, KEPT_SECONDS, MOST_LISTED as u32];
    let games =
        statement.query_and_then(params, |row| format::replay(format::read_record(row, None)?))?;
    Ok(games.filter_map(Result::ok).collect())
}

/// Drops some games whose time is up, and says whether there may be more.
pub(super) fn drop_expired(db: &Connection) -> Result<bool> {
    let expired = "SELECT rowid FROM shelved WHERE active_at <= unixepoch() - ?1 LIMIT ?2";
    let params = [KEPT_SECONDS, DROPPED_AT_ONCE as u32];
    // Looking first takes no lock, which another program may hold.
    Ok(db.prepare_cached(expired)?.exists(params)?
        && db.execute(&format!("DELETE FROM shelved WHERE rowid IN ({expired})"), params)?
            == DROPPED_AT_ONCE)
}
