//! Who and what is in a store, of any format.

use nim_protocol::RoomCode;
use rusqlite::{OptionalExtension, Row};
use serde::Serialize;

use super::folder::Folder;
use crate::names;
use crate::store::Result;
use crate::store::format::parse;

/// How many there are of each.
#[derive(Default, Serialize)]
pub(crate) struct Counts {
    /// Without pupils.
    pub(crate) players: u32,
    pub(crate) pupils: u32,
    pub(crate) classes: u32,
    pub(crate) tournaments: u32,
}

/// A player who is no pupil.
#[derive(Serialize)]
pub(crate) struct Listed {
    pub(crate) id: i64,
    pub(crate) name: String,
}

/// A class or a tournament.
#[derive(Clone, Serialize)]
pub(crate) struct Coded {
    pub(crate) code: RoomCode,
    pub(crate) name: String,
    /// The id of its teacher or its organiser.
    pub(crate) owner: i64,
    /// How many pupils or entrants it has.
    pub(crate) members: u32,
    /// The class that a tournament is for.
    #[serde(skip)]
    pub(crate) class: Option<RoomCode>,
}

const CLASSES: &str = "SELECT code, name, teacher, ifnull(pupils, 0), NULL FROM classes LEFT JOIN (
        SELECT class, count(*) AS pupils FROM players WHERE id < 0 GROUP BY class
    ) ON class = code ORDER BY name, code";
/// A tournament has no name but its game and its organiser.
const TOURNAMENTS: &str = "SELECT code,
        iif(json_valid(rules), rules ->> '$.game', 'a game') || ' by '
            || ifnull((SELECT name FROM players WHERE id = organiser AND id > 0), 'a pupil'),
        organiser, (SELECT count(*) FROM entrants WHERE tournament = code), class
    FROM tournaments ORDER BY number";

impl Folder {
    /// How many there are of each.
    pub(crate) fn counts(&self) -> Result<Counts> {
        let count = |rows: &str| {
            self.db.query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0))
        };
        let (players, pupils) = (count("players WHERE id > 0")?, count("players WHERE id < 0")?);
        Ok(match self.version {
            1 => Counts { players, ..Counts::default() },
            _ => Counts {
                players,
                pupils,
                classes: count("classes")?,
                tournaments: count("tournaments")?,
            },
        })
    }

    /// The players with `text` in their name, or in one that they have in a tournament. Oldest first.
    pub(crate) fn players(&self, text: &str) -> Result<Vec<Listed>> {
        let (wanted, mut entrants) = (names::key(text), Vec::new());
        if self.version > 1 && !wanted.is_empty() {
            let mut statement = self.db.prepare("SELECT DISTINCT player, name FROM entrants")?;
            for row in statement.query_map([], listed)? {
                let Listed { id, name } = row?;
                entrants.extend(names::key(&name).contains(&wanted).then_some(id));
            }
        }
        let mut statement = self.db.prepare(
            "SELECT id, name FROM players
             WHERE id > 0 AND (instr(name_key, ?1) OR id IN (SELECT value FROM json_each(?2))) ORDER BY id",
        )?;
        let rows =
            statement.query_map([wanted, serde_json::Value::from(entrants).to_string()], listed)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The player with this id.
    pub(crate) fn player(&self, id: i64) -> Result<Option<Listed>> {
        let mut statement =
            self.db.prepare_cached("SELECT name FROM players WHERE id = ?1 AND id > 0")?;
        Ok(statement.query_row([id], |row| Ok(Listed { id, name: row.get(0)? })).optional()?)
    }

    /// Every class.
    pub(crate) fn classes(&self) -> Result<Vec<Coded>> {
        self.coded(CLASSES)
    }

    /// Every tournament.
    pub(crate) fn tournaments(&self) -> Result<Vec<Coded>> {
        self.coded(TOURNAMENTS)
    }

    fn coded(&self, sql: &str) -> Result<Vec<Coded>> {
        if self.version == 1 {
            return Ok(Vec::new());
        }
        let mut statement = self.db.prepare(sql)?;
        let rows = statement.query_and_then([], |row| {
            let (code, name, owner, members, class): (String, _, _, _, Option<String>) =
                row.try_into()?;
            let class = class.as_deref().map(parse).transpose()?;
            Ok(Coded { code: parse(&code)?, name, owner, members, class })
        })?;
        rows.collect()
    }
}

fn listed(row: &Row<'_>) -> rusqlite::Result<Listed> {
    Ok(Listed { id: row.get(0)?, name: row.get(1)? })
}
