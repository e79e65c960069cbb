//! Finds what nobody has used. Use is dated by the day, and from the upgrade to format 3 at the earliest.

use rusqlite::Connection;

use crate::removal::{Subjects, is_old};
use crate::store::Result;
use crate::store::format::parse;

/// After how long what was never used expires.
const DAYS_KEPT: u32 = 90;

/// All that nobody has used for `days`. A class is used when its teacher or a pupil comes, and a
/// player stays while they own anything that does.
pub(crate) fn unused_for(db: &Connection, days: u32) -> Result<Subjects> {
    let (changed, seen) = (is_old("used_on"), is_old("seen_on"));
    let classes = format!(
        "{changed} AND code NOT IN (SELECT class FROM players WHERE id < 0 AND NOT {seen})
         AND code NOT IN (SELECT class FROM tournaments WHERE class IS NOT NULL AND NOT {changed})
         AND NOT EXISTS (SELECT 1 FROM players WHERE id = teacher AND NOT {seen})"
    );
    find(db, days, &classes, &format!("{changed} AND phase != 'running'"), &seen)
}

/// What was never used, and has expired. None of it holds anyone's record.
pub(super) fn expired(db: &Connection) -> Result<Subjects> {
    let changed = is_old("used_on");
    // One that was stopped while it waited is stored as finished.
    let tournaments = format!(
        "{changed} AND phase != 'running'
         AND NOT EXISTS (SELECT 1 FROM entrants WHERE tournament = tournaments.code AND games > 0)"
    );
    let classes = format!(
        "{changed} AND code NOT IN (SELECT class FROM players WHERE id < 0)
         AND code NOT IN (SELECT class FROM tournaments WHERE class IS NOT NULL AND NOT ({tournaments}))"
    );
    let players = format!(
        "{} AND wins + losses + coins = 0 AND NOT EXISTS (SELECT 1 FROM played WHERE player = id)
         AND NOT EXISTS (SELECT 1 FROM practice WHERE player = id)
         AND NOT EXISTS (SELECT 1 FROM shelved WHERE first_player = players.id OR second_player = players.id)
         AND id NOT IN (SELECT player FROM entrants)",
        is_old("seen_on")
    );
    find(db, DAYS_KEPT, &classes, &tournaments, &players)
}

/// Those for which each condition holds, less the players who own a class or a tournament that stays.
fn find(
    db: &Connection,
    days: u32,
    classes: &str,
    tournaments: &str,
    players: &str,
) -> Result<Subjects> {
    let codes = format!(
        "SELECT code FROM tournaments WHERE {tournaments} UNION ALL SELECT code FROM classes WHERE {classes}"
    );
    let players = format!(
        "SELECT id FROM players WHERE id > 0 AND {players}
         AND id NOT IN (SELECT teacher FROM classes WHERE NOT ({classes}))
         AND id NOT IN (SELECT organiser FROM tournaments WHERE NOT ({tournaments}))"
    );
    let (mut codes, mut players) = (db.prepare(&codes)?, db.prepare(&players)?);
    let codes = codes
        .query_and_then([days], |row| parse(&row.get::<_, String>(0)?))?
        .collect::<Result<_>>()?;
    let players = players.query_map([days], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    Ok(Subjects { players, codes, unused_for: Some(days) })
}
