//! Deleting a player, and taking an old name out of the games that hold it.
//!
//! A player goes in one small transaction. Their games, of which there may be very many, follow a
//! few at a time, so that no move waits for them; `stale_names` says what is left, across a crash.

use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};

use super::Result;
use crate::game::PlayerId;
use crate::names;

/// For how long one transaction works through old games.
const SLICE: Duration = Duration::from_millis(3);

/// Deletes a player or a pupil. Call it in a transaction. Repeating it does no harm.
pub(crate) fn forget(db: &Connection, player: PlayerId) -> Result<()> {
    for sql in [
        "DELETE FROM shelved WHERE first_player = ?1 OR second_player = ?1",
        "DELETE FROM practice WHERE player = ?1",
        "DELETE FROM devices WHERE player = ?1",
        "DELETE FROM pupils WHERE player = ?1",
        "DELETE FROM players WHERE id = ?1",
        // Other people's games and standings still hold the id, so it is never given out again.
        "UPDATE server SET last_removed = ?1 WHERE last_removed < ?1",
    ] {
        db.prepare_cached(sql)?.execute([player.0])?;
    }
    note_stale_name(db, player)
}

/// Has [`scrub`] bring a player's old games in line with what has become of them.
pub(super) fn note_stale_name(db: &Connection, player: PlayerId) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO stale_names VALUES (?1, 0)";
    Ok(db.prepare_cached(sql)?.execute([player.0]).map(drop)?)
}

/// Gives a player this name in each of their games on the shelf.
pub(super) fn rename_on_shelf(db: &Connection, player: PlayerId, name: &str) -> Result<()> {
    for (seat, column) in [(0, "first_player"), (1, "second_player")] {
        let sql = format!("UPDATE shelved SET header = {} WHERE {column} = ?1", renamed(seat));
        db.execute(&sql, params![player.0, name])?;
    }
    Ok(())
}

/// Spends a moment on the games of those who were deleted or renamed. Says whether more are left.
pub(crate) fn scrub(db: &Connection) -> Result<bool> {
    // Looking first takes no lock, which another program may hold.
    if next_stale(db)?.is_none() {
        return Ok(false);
    }
    let (transaction, began) =
        (Transaction::new_unchecked(db, TransactionBehavior::Immediate)?, Instant::now());
    let mut next = next_stale(db)?;
    while let Some((player, done_to, name)) = next.take_if(|_| began.elapsed() < SLICE) {
        let sql = "SELECT min(game) FROM played WHERE player = ?1 AND game > ?2";
        match db
            .prepare_cached(sql)?
            .query_row([player, done_to], |row| row.get::<_, Option<i64>>(0))?
        {
            Some(game) => {
                scrub_game(db, PlayerId(player), game, name.as_deref())?;
                let sql = "UPDATE stale_names SET done_to = ?2 WHERE player = ?1";
                db.prepare_cached(sql)?.execute([player, game])?
            }
            None => {
                db.prepare_cached("DELETE FROM stale_names WHERE player = ?1")?.execute([player])?
            }
        };
        next = next_stale(db)?;
    }
    transaction.commit()?;
    Ok(next.is_some())
}

/// A player whose games are not all done, the last that is, and their name unless they are deleted.
fn next_stale(db: &Connection) -> Result<Option<(i64, i64, Option<String>)>> {
    let sql = "SELECT player, done_to, (SELECT name FROM players WHERE id = player) FROM stale_names LIMIT 1";
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.try_into()).optional()?)
}

fn scrub_game(db: &Connection, player: PlayerId, game: i64, name: Option<&str>) -> Result<()> {
    if name.is_none() {
        db.prepare_cached("DELETE FROM played WHERE player = ?1 AND game = ?2")?
            .execute([player.0, game])?;
        // A finished game goes with the last player whose history has it.
        let sql = "DELETE FROM games WHERE seq = ?1 AND NOT iif(json_valid(header), EXISTS (
                       SELECT 1 FROM played WHERE game = seq
                       AND player IN (header ->> '$.seats[0].person.player', header ->> '$.seats[1].person.player')
                   ), 0)";
        db.prepare_cached(sql)?.execute([game])?;
    }
    // No game holds a pupil's name.
    for seat in [0, 1].into_iter().filter(|_| player.0 > 0) {
        let sql = format!(
            "UPDATE games SET header = {} WHERE seq = ?3 AND {}",
            renamed(seat),
            is_in_seat(seat)
        );
        db.prepare_cached(&sql)?.execute(params![
            player.0,
            name.unwrap_or(names::DELETED),
            game
        ])?;
    }
    Ok(())
}

/// Holds for a row whose header has the player `?1` in `seat`.
fn is_in_seat(seat: u8) -> String {
    format!("iif(json_valid(header), header ->> '$.seats[{seat}].person.player' = ?1, 0)")
}

/// A row's header, with the name `?2` in `seat`.
fn renamed(seat: u8) -> String {
    format!("json_replace(header, '$.seats[{seat}].person.name', ?2)")
}
