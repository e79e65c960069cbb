//! What finished games add up to: wins, coins and ratings, and the order that they put players in.

use nim_protocol::{self as wire, RatedStanding};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::Result;
use crate::game::{Credit, PlayerId, Rating, Ratings};

/// Everyone's order, best first: settled ratings, then provisional ones, then the rest.
const BY_RATING: &[&str] = &["settled", "rating", "coins", "wins"];
/// A class's, which rewards what its lesson asks for.
const BY_COINS: &[&str] = &["coins", "wins"];

/// Adds what one game earned a player.
pub(super) fn add(
    db: &Connection,
    Credit { player, wins, losses, coins, rating }: &Credit,
) -> Result<()> {
    db.prepare_cached("UPDATE players SET wins = wins + ?2, losses = losses + ?3, coins = coins + ?4 WHERE id = ?1")?
        .execute(params![player.0, wins, losses, coins])?;
    if let Some(rating @ Rating { points, deviation, volatility, day }) = rating {
        let sql = "UPDATE players SET rating = ?2, deviation = ?3, volatility = ?4, rated_on = ?5, settled_until = ?6 WHERE id = ?1";
        let settled_until = rating.settled_until().unwrap_or(0);
        db.prepare_cached(sql)?.execute(params![
            player.0,
            points,
            deviation,
            volatility,
            day,
            settled_until
        ])?;
    }
    Ok(())
}

/// Marks as provisional the ratings that absence has made so.
pub(super) fn unsettle_the_absent(db: &Connection) -> Result<()> {
    let absent = "settled_until > 0 AND settled_until < unixepoch() / 86400";
    // Looking first takes no lock, which another program may hold.
    if db.prepare_cached(&format!("SELECT 1 FROM players WHERE {absent}"))?.exists([])? {
        db.execute(&format!("UPDATE players SET settled_until = 0 WHERE {absent}"), [])?;
    }
    Ok(())
}

/// A page of the standings that `viewer` is among, and where the next page starts.
pub(crate) fn page(
    db: &Connection,
    viewer: Option<PlayerId>,
    from: u32,
    count: usize,
) -> Result<(Vec<RatedStanding>, Option<u32>)> {
    let (class, order) = among(db, viewer)?;
    let mut rows = db
        .prepare_cached(&format!(
            "SELECT * FROM players WHERE wins + losses > 0 AND class IS ?3
             ORDER BY {} DESC, losses, id LIMIT ?1 OFFSET ?2",
            order.join(" DESC, ")
        ))?
        .query_map(params![count as u32 + 1, from, class], standing)?
        .collect::<rusqlite::Result<Vec<_>>>()?;
    let next = (rows.len() > count).then(|| from.saturating_add(count as u32));
    rows.truncate(count);
    Ok((rows, next))
}

/// A player's rank and row in the standings, if they have a row.
pub(crate) fn of(db: &Connection, player: PlayerId) -> Result<Option<(u32, RatedStanding)>> {
    let (_, order) = among(db, Some(player))?;
    let (theirs, mine) = (order.join(", "), order.join(", me."));
    let mut statement = db.prepare_cached(&format!(
        "SELECT *, (
             SELECT count(*) FROM players WHERE wins + losses > 0 AND class IS me.class
             AND ({theirs}, -losses, -id) >= (me.{mine}, -me.losses, -me.id)
         ) AS rank FROM players AS me WHERE id = ?1 AND wins + losses > 0"
    ))?;
    Ok(statement.query_row([player.0], |row| Ok((row.get("rank")?, standing(row)?))).optional()?)
}

/// The rating of everyone who has one.
pub(crate) fn ratings(db: &Connection) -> Result<Ratings> {
    let sql = "SELECT id, rating, deviation, volatility, rated_on FROM players WHERE rating > 0 AND wins + losses > 0";
    let mut statement = db.prepare(sql)?;
    let ratings = statement.query_map([], |row| Ok((PlayerId(row.get("id")?), rating(row)?)))?;
    Ok(ratings.collect::<rusqlite::Result<_>>()?)
}

/// The class whose standings `viewer` is in, if any, and the order of those standings.
fn among(
    db: &Connection,
    viewer: Option<PlayerId>,
) -> Result<(Option<String>, &'static [&'static str])> {
    let mut statement = db.prepare_cached("SELECT class FROM players WHERE id = ?1")?;
    let class: Option<String> = statement
        .query_row([viewer.map(|player| player.0)], |row| row.get(0))
        .optional()?
        .flatten();
    let order = if class.is_some() { BY_COINS } else { BY_RATING };
    Ok((class, order))
}

fn standing(row: &Row<'_>) -> rusqlite::Result<RatedStanding> {
    let (rating, settled): (Rating, bool) = (rating(row)?, row.get("settled")?);
    Ok(RatedStanding {
        name: row.get("name")?,
        wins: row.get("wins")?,
        losses: row.get("losses")?,
        coins: row.get("coins")?,
        rating: (rating.points > 0)
            .then(|| wire::Rating { provisional: !settled, ..rating.into() }),
    })
}

fn rating(row: &Row<'_>) -> rusqlite::Result<Rating> {
    let (points, day) = (row.get("rating")?, row.get("rated_on")?);
    Ok(Rating { points, deviation: row.get("deviation")?, volatility: row.get("volatility")?, day })
}
