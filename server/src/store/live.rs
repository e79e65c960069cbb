//! Unfinished games that a hub holds. A commit appends its moves to the log as one row, which is
//! far cheaper than updating each game; now and then the log is folded into them.

use std::collections::HashMap;

use nim_protocol::{GameId, Move, Pair};
use rusqlite::{Connection, OptionalExtension, params};

use super::{Result, StoreError, format};
use crate::game::{Game, Header, LoggedMove, PlayerId};
use crate::hub::MOST_DESERTED;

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
        let Some(packed) = read.query_row([&id], |row| row.get::<_, Vec<u8>>(0)).optional()? else {
            continue;
        };
        let mut moves = format::unpack_moves(&packed)?;
        let [first, second] = format::clock_columns(catch_up(&mut moves, &logged)?);
        write.execute(params![id, format::pack_moves(&moves), first, second])?;
    }
    db.execute("DELETE FROM log", [])?;
    Ok(())
}

/// As many of the newest games as a hub starts with, oldest first.
pub(super) fn newest(db: &Connection) -> Result<Vec<Game>> {
    let mut games =
        read(db, "SELECT * FROM live ORDER BY rowid DESC LIMIT ?1", [MOST_DESERTED as u32])?;
    games.reverse();
    Ok(games)
}

/// One unfinished game.
pub(super) fn one(db: &Connection, id: GameId) -> Result<Option<Game>> {
    Ok(read(db, "SELECT * FROM live WHERE id = ?1", [id.to_string()])?.pop())
}

/// The headers of a player's unfinished games, newest first.
pub(super) fn headers_of(db: &Connection, player: PlayerId) -> Result<Vec<Header>> {
    db.prepare_cached(
        "SELECT id, header FROM live
         WHERE ?1 IN (header ->> '$.seats[0].person.player', header ->> '$.seats[1].person.player')
         ORDER BY rowid DESC",
    )?
    .query_and_then([player.0], format::read_header)?
    .collect()
}

fn read(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<Vec<Game>> {
    // One snapshot of both tables, since another process may fold between two reads.
    let snapshot = db.unchecked_transaction()?;
    let log = read_log(&snapshot)?;
    let mut statement = snapshot.prepare(sql)?;
    let games = statement.query_and_then(params, |row| {
        let mut record = format::read_record(row, None)?;
        if let Some(logged) = log.get(&record.header.id) {
            record.clocks = catch_up(&mut record.moves, logged)?;
        }
        format::replay(record)
    })?;
    games.collect()
}

fn read_log(db: &Connection) -> Result<HashMap<GameId, Vec<LoggedMove>>> {
    let mut by_game: HashMap<GameId, Vec<LoggedMove>> = HashMap::new();
    let mut statement = db.prepare_cached("SELECT moves FROM log ORDER BY seq")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        for logged in format::unpack_logged(&row.get::<_, Vec<u8>>(0)?)? {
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
