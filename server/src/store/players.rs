//! Who a secret belongs to, and the unique name that they go by.

use nim_protocol::Secret;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use sha2::{Digest, Sha256};

use super::StoreError;
use crate::game::PlayerId;
use crate::hub::Player;
use crate::names;

/// Past this many of one name, the next number is drawn instead of counted up to.
const NUMBERS_COUNTED: u32 = 99;

/// The player whom `secret` names, under `asked_name` from now on if one is given.
pub(crate) fn recognise(
    db: &Connection,
    secret: Secret,
    asked_name: Option<&str>,
) -> Result<Option<Player>, StoreError> {
    let known = db
        .prepare_cached("SELECT id, name, asked_name FROM players WHERE secret_hash = ?1")?
        .query_row([hash(secret)], |row| {
            Ok((Player { id: PlayerId(row.get(0)?), name: row.get(1)? }, row.get::<_, String>(2)?))
        })
        .optional()?;
    Ok(known.map(|(player, last_asked)| match asked_name {
        // A full disk must not keep someone from their game, so a failed rename keeps the old name.
        Some(name) if name != last_asked => enrol(db, secret, name).unwrap_or(player),
        _ => player,
    }))
}

/// Stores the player whom `secret` names under a unique form of `asked_name`.
pub(crate) fn enrol(
    db: &Connection,
    secret: Secret,
    asked_name: &str,
) -> Result<Player, StoreError> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let hash = hash(secret);
    let mut name = asked_name.to_string();
    for number in 2.. {
        let taken = db
            .prepare_cached("SELECT 1 FROM players WHERE name_key = ?1 AND secret_hash != ?2")?
            .exists(params![names::key(&name), hash])?;
        if !taken && !names::is_reserved(&name) {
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
        .query_row(params![hash, asked_name, name, names::key(&name)], |row| row.get(0))?;
    transaction.commit()?;
    Ok(Player { id: PlayerId(id), name })
}

/// Only the hash is stored, so a copy of the store lets nobody pose as a player.
fn hash(secret: Secret) -> [u8; 32] {
    Sha256::digest(secret.0).into()
}
