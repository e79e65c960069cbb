//! The devices that a player has, and the sign-in code that adds one.
//!
//! A pupil's code is stored for their teacher to read. Any other is stored only as a hash, and
//! sealed under the secret of each device, so that each can show it and a copy of the store cannot.

use nim_protocol::Secret;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use sha2::{Digest, Sha256};

use super::Result;
use crate::game::PlayerId;
use crate::sign_in::SignInCode;

/// Whom a sign-in code names.
pub(crate) struct Named {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    /// The name of their class, if they are a pupil.
    pub(crate) class: Option<String>,
}

/// Only hashes are stored, so a copy of the store lets nobody pose as a device.
pub(crate) fn hash(bytes: &[u8]) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

/// Lets the device with `secret` in as `player`, unless it is someone's already.
pub(crate) fn add(
    db: &Connection,
    player: PlayerId,
    secret: Secret,
    code: Option<SignInCode>,
) -> Result<()> {
    let sealed = code.map(|code| seal(code.0, secret));
    db.prepare_cached("INSERT OR IGNORE INTO devices VALUES (?1, ?2, ?3)")?.execute(params![
        hash(&secret.0),
        player.0,
        sealed
    ])?;
    Ok(())
}

/// The sign-in code of the player on this device, drawn if they have none yet.
pub(crate) fn code_of(db: &Connection, secret: Secret) -> Result<Option<SignInCode>> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let sql = "SELECT player, sealed_code, (SELECT sign_in FROM pupils WHERE pupils.player = devices.player)
               FROM devices WHERE secret_hash = ?1";
    let row: Option<(i64, Option<[u8; 12]>, Option<String>)> =
        db.prepare_cached(sql)?.query_row([hash(&secret.0)], |row| row.try_into()).optional()?;
    let player = match row {
        None => return Ok(None),
        Some((_, _, Some(pupils))) => return Ok(SignInCode::read(&pupils)),
        Some((_, Some(sealed), None)) => return Ok(Some(SignInCode(seal(sealed, secret)))),
        // Every other device came by the code, so this is the player's only one, unless that was renewed.
        Some((player, None, None)) => player,
    };
    let sql = "SELECT renewed_code FROM players WHERE id = ?1";
    let renewed: Option<[u8; 12]> = db.query_row(sql, [player], |row| row.get(0))?;
    let code = renewed.map_or_else(|| SignInCode::draw(&mut rand::rng()), SignInCode);
    db.execute(
        "UPDATE devices SET sealed_code = ?2 WHERE secret_hash = ?1",
        params![hash(&secret.0), seal(code.0, secret)],
    )?;
    db.execute(
        "UPDATE players SET code_hash = ?2, renewed_code = iif(
             EXISTS (SELECT 1 FROM devices WHERE player = ?1 AND sealed_code IS NULL), renewed_code, NULL
         ) WHERE id = ?1",
        params![player, hash(&code.0)],
    )?;
    transaction.commit()?;
    Ok(Some(code))
}

/// Draws a new code for `player`, in place of any old one. Their devices stay. It can be sealed only
/// with a device's secret, so it is stored readably until each of those has asked for it.
pub(crate) fn renew_code(db: &Connection, player: PlayerId) -> Result<SignInCode> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let code = SignInCode::draw(&mut rand::rng());
    let devices =
        db.execute("UPDATE devices SET sealed_code = NULL WHERE player = ?1", [player.0])?;
    db.execute(
        "UPDATE players SET code_hash = ?2, renewed_code = ?3 WHERE id = ?1",
        params![player.0, hash(&code.0), (devices > 0).then_some(code.0)],
    )?;
    transaction.commit()?;
    Ok(code)
}

/// Lets the device with `secret` in as whoever has `code`, unless the asker is that player `already`.
pub(crate) fn sign_in(
    db: &Connection,
    code: SignInCode,
    secret: Secret,
    already: Option<PlayerId>,
) -> Result<Option<Named>> {
    let sql = "SELECT id, name, (SELECT name FROM classes WHERE code = class) FROM players WHERE code_hash = ?1";
    let named = db.prepare_cached(sql)?.query_row([hash(&code.0)], |row| {
        Ok(Named { player: PlayerId(row.get(0)?), name: row.get(1)?, class: row.get(2)? })
    });
    let named = named.optional()?;
    if let Some(named) = named.as_ref().filter(|named| Some(named.player) != already) {
        add(db, named.player, secret, Some(code))?;
    }
    Ok(named)
}

/// Makes `secret` worth nothing.
pub(crate) fn sign_out(db: &Connection, secret: Secret) -> Result<()> {
    db.prepare_cached("DELETE FROM devices WHERE secret_hash = ?1")?.execute([hash(&secret.0)])?;
    Ok(())
}

/// Sealing twice gives the code back.
fn seal(code: [u8; 12], secret: Secret) -> [u8; 12] {
    let pad = hash(&[b"sign-in code", &secret.0[..]].concat());
    std::array::from_fn(|index| code[index] ^ pad[index])
}
