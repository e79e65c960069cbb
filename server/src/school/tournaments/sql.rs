//! Tournaments and their standings in the store.

use std::collections::BTreeMap;

use nim_protocol::{Phase, RoomCode};
use nim_rules::review::Chances;
use rusqlite::{Connection, Row, params};

use super::stored::{Change, Settings, StoredEntrant, StoredTournament};
use crate::game::{PlayerId, SeatKey};
use crate::store::format::{decode_rules, encode_rules, parse};
use crate::store::{Result, StoreError};

const PHASES: [(Phase, &str); 3] =
    [(Phase::Waiting, "waiting"), (Phase::Running, "running"), (Phase::Finished, "finished")];

/// Stores one change. Call it in a transaction.
pub(in crate::school) fn apply(db: &Connection, change: &Change) -> Result<()> {
    match change {
        Change::Settings(settings) => save_settings(db, settings),
        Change::Entrant(code, place, entrant) => save_entrant(db, *code, *place, entrant),
        Change::Delete(code) => {
            db.execute("DELETE FROM entrants WHERE tournament = ?1", [code.to_string()])?;
            Ok(db
                .execute("DELETE FROM tournaments WHERE code = ?1", [code.to_string()])
                .map(drop)?)
        }
    }
}

/// Every tournament, with its entrants.
pub(in crate::school) fn all(db: &Connection) -> Result<Vec<StoredTournament>> {
    let mut tournaments = BTreeMap::new();
    for settings in db.prepare("SELECT * FROM tournaments")?.query_and_then([], read_settings)? {
        let settings = settings?;
        tournaments.insert(settings.code, StoredTournament { settings, entrants: Vec::new() });
    }
    let mut statement = db.prepare("SELECT * FROM entrants ORDER BY tournament, place")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let code: RoomCode = parse(&row.get::<_, String>("tournament")?)?;
        let place = row.get::<_, u32>("place")? as usize;
        let stored = tournaments.get_mut(&code).filter(|stored| stored.entrants.len() == place);
        let gap = || StoreError::damaged(format!("a part of tournament {code} is missing"));
        stored.ok_or_else(gap)?.entrants.push(read_entrant(row)?);
    }
    Ok(tournaments.into_values().collect())
}

fn save_settings(db: &Connection, settings: &Settings) -> Result<()> {
    let phase = PHASES.iter().find(|(phase, _)| *phase == settings.phase).map(|(_, word)| word);
    db.prepare_cached(
        "INSERT OR REPLACE INTO tournaments VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, unixepoch() / 86400)",
    )?
    .execute(params![
        settings.code.to_string(),
        settings.number,
        settings.organiser.0,
        settings.class.map(|class| class.to_string()),
        encode_rules(&settings.rules)?,
        settings.seconds,
        settings.seconds_left,
        phase,
    ])?;
    Ok(())
}

fn read_settings(row: &Row<'_>) -> Result<Settings> {
    let stored: String = row.get("phase")?;
    let phase = PHASES.iter().find(|(_, word)| *word == stored);
    Ok(Settings {
        code: parse(&row.get::<_, String>("code")?)?,
        number: row.get("number")?,
        organiser: PlayerId(row.get("organiser")?),
        class: row.get::<_, Option<String>>("class")?.as_deref().map(parse).transpose()?,
        rules: decode_rules(&row.get::<_, String>("rules")?)?,
        seconds: row.get("seconds")?,
        seconds_left: row.get("seconds_left")?,
        phase: phase.ok_or_else(|| StoreError::damaged("a tournament has an unknown phase"))?.0,
    })
}

fn save_entrant(
    db: &Connection,
    code: RoomCode,
    place: usize,
    entrant: &StoredEntrant,
) -> Result<()> {
    db.prepare_cached(
        "INSERT OR REPLACE INTO entrants VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
    )?
    .execute(params![
        code.to_string(),
        place as u32,
        entrant.key.player.0,
        entrant.key.token.to_string(),
        entrant.asked_name,
        entrant.name,
        entrant.bot,
        entrant.on_break,
        entrant.points,
        entrant.games,
        entrant.chances.had,
        entrant.chances.kept,
        entrant.last_opponent.map(|place| place as u32),
    ])?;
    Ok(())
}

fn read_entrant(row: &Row<'_>) -> Result<StoredEntrant> {
    Ok(StoredEntrant {
        key: SeatKey {
            player: PlayerId(row.get("player")?),
            token: parse(&row.get::<_, String>("token")?)?,
        },
        asked_name: row.get("asked_name")?,
        name: row.get("name")?,
        bot: row.get("bot")?,
        on_break: row.get("on_break")?,
        points: row.get("points")?,
        games: row.get("games")?,
        chances: Chances { had: row.get("chances")?, kept: row.get("kept")? },
        last_opponent: row.get::<_, Option<u32>>("last_opponent")?.map(|place| place as usize),
    })
}
