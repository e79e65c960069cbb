//! The table through which a command hands an order to the server, and gets its answer.

use std::thread::sleep;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::folder::{Folder, require_in_place};
use super::orders::{Answer, Order};
use crate::store::{Result, StoreError};

const LOOK_AGAIN: Duration = Duration::from_millis(20);
const STOPPED: &str = "The server stopped before it answered. Each part is either done or not begun; run the command again.";

/// Leaves `order` for the server that has `folder`, and waits for its answer.
pub(crate) fn send(folder: &Folder, order: &Order) -> Result<Answer> {
    let (db, request) = (&folder.db, serde_json::to_string(order).map_err(StoreError::damaged)?);
    // Not the next number, which a command that has outlived its own row could take for its own.
    let id = rand::random_range(1..i64::MAX);
    db.execute("INSERT INTO orders VALUES (?1, ?2, NULL)", params![id, request])?;
    let answer = loop {
        sleep(LOOK_AGAIN);
        require_in_place(&folder.path)?;
        let is_served = folder.is_served()?;
        let mut statement = db.prepare_cached("SELECT reply FROM orders WHERE id = ?1")?;
        match statement.query_row([id], |row| row.get::<_, Option<String>>(0)).optional()? {
            Some(Some(reply)) => {
                break serde_json::from_str(&reply).map_err(StoreError::damaged)?;
            }
            Some(None) if is_served => {}
            _ => break Err(STOPPED.into()),
        }
    };
    db.execute("DELETE FROM orders WHERE id = ?1", [id])?;
    Ok(answer)
}

/// Throws away what a command that was cut off has left, which must not be carried out unwatched.
pub(crate) fn clear(db: &Connection) -> Result<()> {
    if db.prepare("SELECT 1 FROM orders")?.exists([])? {
        db.execute("DELETE FROM orders", [])?;
    }
    Ok(())
}

/// An order that has no answer, with its id. `None` in its place is one from another version.
pub(super) fn next(db: &Connection) -> Result<Option<(i64, Option<Order>)>> {
    let mut statement = db.prepare_cached("SELECT id, request FROM orders WHERE reply IS NULL")?;
    let row: Option<(i64, String)> = statement.query_row([], |row| row.try_into()).optional()?;
    Ok(row.map(|(id, request)| (id, serde_json::from_str(&request).ok())))
}

/// Answers the order with this `id`.
pub(super) fn answer(db: &Connection, id: i64, answer: &Answer) -> Result<()> {
    let reply = serde_json::to_string(answer).map_err(StoreError::damaged)?;
    Ok(db
        .execute("UPDATE orders SET request = NULL, reply = ?2 WHERE id = ?1", params![id, reply])
        .map(drop)?)
}
