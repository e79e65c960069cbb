//! Unfinished games that a hub holds. A commit appends its moves to the log as one row, which is
//! far cheaper than updating each game; now and then the log is folded into them.

use std::collections::HashMap;

use nim_protocol::{GameId, Move, Pair, printable};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Result, StoreError, format};
use crate::game::{Game, Header, LoggedMove, PlayerId};
use crate::hub::MOST_DESERTED;

/// Unfinished games, as they were read.
#[derive(Default)]
pub(super) struct Found {
    pub(super) games: Vec<Game>,
    /// Each row that is no game, and what is wrong with it.
    pub(super) damaged: Vec<(i64, String)>,
}

impl Found {
    /// Says in the log what was left out.
    pub(super) fn log_damage(&self) {
        for (row, what) in &self.damaged {
            let what = printable(what);
            tracing::warn!(row, what, "an unfinished game is damaged, and is left out");
        }
    }
}

/// Stores a new game, or a change to the header of an unfinished one.
pub(super) fn save(db: &Connection, header: &Header) -> Result<()> {
    db.prepare_cached(
        "INSERT INTO live (id, header, active_at) VALUES (?1, ?2, unixepoch())
         ON CONFLICT (id) DO UPDATE SET header = ?2",
    )?
    .execute([header.id.to_string(), format::encode_header(header)?])?;
    Ok(())
}

/// Forgets a game. Its moves in the log are dropped at the next fold.
pub(super) fn remove(db: &Connection, id: GameId) -> Result<()> {
    db.prepare_cached("DELETE FROM live WHERE id = ?1")?.execute([id.to_string()])?;
    Ok(())
}

/// Appends packed moves to the log, and returns how many rows it now has.
pub(super) fn append(db: &Connection, packed: &[u8]) -> Result<i64> {
    Ok(db.prepare_cached("INSERT INTO log (moves) VALUES (?1)")?.insert([packed])?)
}

/// Moves all that the log holds into the games' own rows. Call it in a transaction.
pub(super) fn fold(db: &Connection) -> Result<()> {
    let mut read = db.prepare_cached("SELECT moves FROM live WHERE id = ?1")?;
    let mut write = db.prepare_cached(
        "UPDATE live SET moves = ?2, first_millis = ?3, second_millis = ?4 WHERE id = ?1",
    )?;
    for (id, logged) in read_log(db)? {
        let id = id.to_string();
        let packed = read.query_row([&id], |row| Ok(row.get::<_, Vec<u8>>(0))).optional()?;
        // A damaged game must not keep the log from being folded, so it gets what moves it can.
        let Some(Ok(mut moves)) = packed.and_then(Result::ok).map(|all| format::unpack_moves(&all))
        else {
            continue;
        };
        let clocks = catch_up(&mut moves, &logged).unwrap_or(logged[0].clocks);
        let [first, second] = format::clock_columns(clocks);
        write.execute(params![id, format::pack_moves(&moves), first, second])?;
    }
    // Moves name nobody, so their pages are not worth a second write.
    db.execute_batch("PRAGMA secure_delete = FAST")?;
    let emptied = db.execute("DELETE FROM log", []);
    db.execute_batch("PRAGMA secure_delete = ON")?;
    Ok(emptied.map(drop)?)
}

/// Notes that every game but the `damaged` rows is still in use.
pub(super) fn bring_dates_forward(db: &Connection, damaged: &[i64]) -> Result<()> {
    let sql = "UPDATE live SET active_at = unixepoch() WHERE rowid NOT IN (SELECT value FROM json_each(?1))";
    Ok(db.execute(sql, [serde_json::Value::from(damaged).to_string()]).map(drop)?)
}

/// As many of the newest games as a hub starts with, oldest first.
pub(super) fn newest(db: &Connection) -> Result<Found> {
    let sql = "SELECT rowid, * FROM live ORDER BY rowid DESC LIMIT ?1";
    let mut found = read(db, sql, [MOST_DESERTED as u32])?;
    found.games.reverse();
    Ok(found)
}

/// One unfinished game, unless it is damaged.
pub(super) fn one(db: &Connection, id: GameId) -> Result<Option<Game>> {
    let mut found = read(db, "SELECT rowid, * FROM live WHERE id = ?1", [id.to_string()])?;
    found.log_damage();
    Ok(found.games.pop())
}

/// The headers of a player's unfinished games, newest first. A damaged one is left out.
pub(super) fn headers_of(db: &Connection, player: PlayerId) -> Result<Vec<Header>> {
    db.prepare_cached(
        "SELECT id, header FROM live
         WHERE iif(json_valid(header),
             ?1 IN (header ->> '$.seats[0].person.player', header ->> '$.seats[1].person.player'), 0)
         ORDER BY rowid DESC",
    )?
    .query_and_then([player.0], |row| Ok(format::read_header(row).ok()))?
    .filter_map(Result::transpose)
    .collect()
}

fn read(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<Found> {
    // One snapshot of both tables, since another process may fold between two reads.
    let snapshot = db.unchecked_transaction()?;
    let log = read_log(&snapshot)?;
    let mut statement = snapshot.prepare(sql)?;
    let game_in = |row: &Row<'_>| {
        let mut record = format::read_record(row, None)?;
        if let Some(logged) = log.get(&record.header.id) {
            record.clocks = catch_up(&mut record.moves, logged)?;
        }
        format::replay(record)
    };
    let (mut rows, mut found) = (statement.query(params)?, Found::default());
    while let Some(row) = rows.next()? {
        match game_in(row) {
            Ok(game) => found.games.push(game),
            Err(StoreError::Damaged(what)) => found.damaged.push((row.get("rowid")?, what)),
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

fn read_log(db: &Connection) -> Result<HashMap<GameId, Vec<LoggedMove>>> {
    let mut by_game: HashMap<GameId, Vec<LoggedMove>> = HashMap::new();
    let mut statement = db.prepare_cached("SELECT moves FROM log ORDER BY seq")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let packed = row.get::<_, Vec<u8>>(0).unwrap_or_default();
        let Ok(moves) = format::unpack_logged(&packed) else {
            tracing::warn!("some moves of unfinished games are damaged, and are left out");
            continue;
        };
        for logged in moves {
            by_game.entry(logged.game).or_default().push(logged);
        }
    }
    Ok(by_game)
}

/// Adds the logged moves that `moves` lacks, and returns the latest clocks.
fn catch_up(moves: &mut Vec<Move>, logged: &[LoggedMove]) -> Result<Option<Pair<u32>>> {
    for entry in logged {
        // A commit that was reported as failed may be in the log twice.
        match (entry.turn as usize).checked_sub(moves.len()) {
            None | Some(0) => {}
            Some(1) => moves.push(entry.play),
            Some(_) => {
                return Err(StoreError::damaged(format!("game {} is missing a move", entry.game)));
            }
        }
    }
    Ok(logged.last().and_then(|entry| entry.clocks))
}
