//! Who a secret belongs to, and the unique name that they go by.

use nim_protocol::Secret;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use sha2::{Digest, Sha256};

use super::{Result, shelf};
use crate::game::{Player, PlayerId};
use crate::names;

/// Past this many of one name, the next number is drawn instead of counted up to.
const NUMBERS_COUNTED: u32 = 99;

/// The player whom `secret` names, under `asked_name` from now on if one is given.
pub(crate) fn recognise(
    db: &Connection,
    secret: Secret,
    asked_name: Option<&str>,
) -> Result<Option<Player>> {
    let known: Option<(i64, String, String, String)> = db
        .prepare_cached(
            "SELECT id, name, name_key, asked_name FROM players WHERE secret_hash = ?1",
        )?
        .query_row([hash(secret)], |row| row.try_into())
        .optional()?;
    let Some((id, name, key, last_asked)) = known else { return Ok(None) };
    let asked = asked_name.unwrap_or(&last_asked);
    let has_come_free = asked_name.is_some() && asked != name && is_free(db, asked, secret)?;
    // A key is out of date when names that once counted as different no longer do.
    let is_renamed = asked != last_asked || has_come_free || key != names::key(&name);
    // A full disk must not keep someone from their game, so a failed rename keeps the old name.
    let renamed = is_renamed.then(|| enrol(db, secret, asked).ok()).flatten();
    let name = renamed.map_or(name, |player| player.name);
    Ok(Some(Player { id: PlayerId(id), name, shelved: shelf::count_of(db, PlayerId(id))? }))
}

/// Stores the player whom `secret` names under a unique form of `asked_name`.
pub(crate) fn enrol(db: &Connection, secret: Secret, asked_name: &str) -> Result<Player> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let mut name = asked_name.to_string();
    for number in 2.. {
        if is_free(db, &name, secret)? {
            break;
        }
        let number =
            if number <= NUMBERS_COUNTED { number } else { rand::random_range(100..number * 100) };
        name = names::numbered(asked_name, number);
    }
    let id = db
        .prepare_cached(
            "INSERT INTO players (secret_hash, asked_name, name, name_key) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (secret_hash) DO UPDATE SET asked_name = ?2, name = ?3, name_key = ?4
             RETURNING id",
        )?
        .query_row(params![hash(secret), asked_name, name, names::key(&name)], |row| row.get(0))?;
    transaction.commit()?;
    Ok(Player { id: PlayerId(id), name, shelved: 0 })
}

fn is_free(db: &Connection, name: &str, secret: Secret) -> Result<bool> {
    let mut holder =
        db.prepare_cached("SELECT 1 FROM players WHERE name_key = ?1 AND secret_hash != ?2")?;
    Ok(!names::is_reserved(name) && !holder.exists(params![names::key(name), hash(secret)])?)
}

/// Only the hash is stored, so a copy of the store lets nobody pose as a player.
fn hash(secret: Secret) -> [u8; 32] {
    Sha256::digest(secret.0).into()
}
