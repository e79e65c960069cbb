//! Who a secret belongs to, and the unique name that they go by.

use nim_protocol::Secret;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};

use super::{Result, devices, removal, shelf};
use crate::game::{Player, PlayerId};
use crate::names;

/// Past this many of one name, the next number is drawn instead of counted up to.
const NUMBERS_COUNTED: u32 = 99;

/// The player whom `secret` names, under `asked_name` from now on if one is given.
/// Only their teacher renames a pupil.
pub(crate) fn recognise(
    db: &Connection,
    secret: Secret,
    asked_name: Option<&str>,
) -> Result<Option<Player>> {
    let known: Option<(i64, String, String, String, bool)> = db
        .prepare_cached(
            "SELECT id, name, name_key, asked_name, class IS NOT NULL FROM players
             WHERE id = (SELECT player FROM devices WHERE secret_hash = ?1)",
        )?
        .query_row([devices::hash(&secret.0)], |row| row.try_into())
        .optional()?;
    let Some((id, name, key, last_asked, is_pupil)) = known else { return Ok(None) };
    let (id, shelved) = (PlayerId(id), shelf::count_of(db, PlayerId(id))?);
    if is_pupil {
        return Ok(Some(Player {
            id,
            name: names::PUPIL.into(),
            private_name: Some(name),
            shelved,
        }));
    }
    let asked = asked_name.unwrap_or(&last_asked);
    let has_come_free = asked_name.is_some() && asked != name && is_free(db, asked, Some(id))?;
    // A key is out of date when names that once counted as different no longer do.
    let is_renamed = asked != last_asked || has_come_free || key != names::key(&name);
    // For the same reason, a failed rename keeps the old name.
    let name = is_renamed.then(|| rename(db, id, asked).ok()).flatten().unwrap_or(name);
    Ok(Some(Player { id, name, private_name: None, shelved }))
}

/// Notes that `player` has come today.
pub(crate) fn note_seen(db: &Connection, player: PlayerId) -> Result<()> {
    // Looking first takes no lock.
    let sql = "SELECT 1 FROM players WHERE id = ?1 AND seen_on < unixepoch() / 86400";
    if db.prepare_cached(sql)?.exists([player.0])? {
        db.execute("UPDATE players SET seen_on = unixepoch() / 86400 WHERE id = ?1", [player.0])?;
    }
    Ok(())
}

/// Stores the player whom `secret` names under a unique form of `asked_name`.
pub(crate) fn enrol(db: &Connection, secret: Secret, asked_name: &str) -> Result<Player> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    // Two connections with one new secret may both have got this far.
    if let Some(player) = recognise(db, secret, None)? {
        return Ok(player);
    }
    let name = unique(db, asked_name, None)?;
    // The column of secrets is from before a player had devices, and only has to be unique.
    let sql = "INSERT INTO players (id, secret_hash, asked_name, name, name_key, seen_on)
               SELECT 1 + max(last_removed, ifnull((SELECT max(id) FROM players), 0)),
                      randomblob(32), ?1, ?2, ?3, unixepoch() / 86400 FROM server";
    let id = db.prepare_cached(sql)?.insert(params![asked_name, name, names::key(&name)])?;
    devices::add(db, PlayerId(id), secret, None)?;
    transaction.commit()?;
    Ok(Player { id: PlayerId(id), name, private_name: None, shelved: 0 })
}

/// Gives `player` a unique form of `asked_name`, unless their name is fixed. Returns their name.
pub(crate) fn rename(db: &Connection, player: PlayerId, asked_name: &str) -> Result<String> {
    if let Some(name) = fixed_name(db, player)? {
        return Ok(name);
    }
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let name = set_name(db, player, asked_name)?;
    transaction.commit()?;
    Ok(name)
}

/// The name of `player`, if the server's owner has given it, so that they cannot change it.
pub(crate) fn fixed_name(db: &Connection, player: PlayerId) -> Result<Option<String>> {
    let mut statement =
        db.prepare_cached("SELECT name FROM players WHERE id = ?1 AND name_is_fixed")?;
    Ok(statement.query_row([player.0], |row| row.get(0)).optional()?)
}

/// Gives `player` a unique form of `asked_name` for good, in their old games too, and returns it.
pub(crate) fn fix_name(db: &Connection, player: PlayerId, asked_name: &str) -> Result<String> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let name = set_name(db, player, asked_name)?;
    db.execute("UPDATE players SET name_is_fixed = 1 WHERE id = ?1", [player.0])?;
    removal::rename_on_shelf(db, player, &name)?;
    removal::note_stale_name(db, player)?;
    transaction.commit()?;
    Ok(name)
}

fn set_name(db: &Connection, player: PlayerId, asked_name: &str) -> Result<String> {
    let name = unique(db, asked_name, Some(player))?;
    db.prepare_cached(
        "UPDATE players SET asked_name = ?2, name = ?3, name_key = ?4 WHERE id = ?1",
    )?
    .execute(params![player.0, asked_name, name, names::key(&name)])?;
    Ok(name)
}

/// `asked_name`, with a number if anyone but its `owner` has it.
fn unique(db: &Connection, asked_name: &str, owner: Option<PlayerId>) -> Result<String> {
    let mut name = asked_name.to_string();
    for number in 2.. {
        if is_free(db, &name, owner)? {
            break;
        }
        let number =
            if number <= NUMBERS_COUNTED { number } else { rand::random_range(100..number * 100) };
        name = names::numbered(asked_name, number);
    }
    Ok(name)
}

fn is_free(db: &Connection, name: &str, owner: Option<PlayerId>) -> Result<bool> {
    let mut holder =
        db.prepare_cached("SELECT 1 FROM players WHERE name_key = ?1 AND id IS NOT ?2")?;
    let is_held = holder.exists(params![names::key(name), owner.map(|player| player.0)])?;
    Ok(!names::is_reserved(name) && !is_held)
}
