//! Classes and their pupils in the store.

use std::collections::BTreeMap;

use nim_protocol::{Destination, Direction, Move, PupilRecord, Switches, TypedRules};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::stored::{Change, Poll, Settings, StoredClass, StoredPupil};
use crate::game::PlayerId;
use crate::names;
use crate::sign_in::SignInCode;
use crate::store::format::{decode_position, encode_pile_rules, parse};
use crate::store::{Result, StoreError, devices, removal};

/// Dates the class of the pupil `?1`.
const MARK_USED: &str = "UPDATE classes SET used_on = unixepoch() / 86400
    WHERE code = (SELECT class FROM players WHERE id = ?1) AND used_on < unixepoch() / 86400";

#[derive(Serialize, Deserialize)]
struct StoredDirection {
    number: u32,
    words: String,
    /// `stage`, `computer`, `classmate` or `tournament`.
    kind: String,
    /// The stage's name, the tournament's code, or else the game, piles, take, last, first, clock and level.
    fields: [String; 7],
}

#[derive(Serialize, Deserialize)]
struct StoredPoll {
    number: u32,
    game: String,
    take: String,
    last: String,
    piles: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pile_rules: Vec<String>,
    revealed: bool,
}

/// Stores one change. Call it in a transaction.
pub(in crate::school) fn apply(db: &Connection, change: &Change) -> Result<()> {
    match change {
        Change::Settings(settings) => save_settings(db, settings),
        Change::Pupil(pupil) => save_pupil(db, pupil),
        Change::Device(player, secret) => devices::add(db, *player, *secret, None),
        Change::SignOut(player) => {
            Ok(db.execute("DELETE FROM devices WHERE player = ?1", [player.0]).map(drop)?)
        }
        Change::RemovePupil(player) => {
            db.prepare_cached(MARK_USED)?.execute([player.0])?;
            removal::forget(db, *player)
        }
        Change::Delete(code) => {
            Ok(db.execute("DELETE FROM classes WHERE code = ?1", [code.to_string()]).map(drop)?)
        }
    }
}

/// Every class, with its pupils.
pub(in crate::school) fn all(db: &Connection) -> Result<Vec<StoredClass>> {
    let mut classes = BTreeMap::new();
    for settings in db.prepare("SELECT * FROM classes")?.query_and_then([], read_settings)? {
        let settings = settings?;
        classes.insert(settings.code, StoredClass { settings, pupils: BTreeMap::new() });
    }
    let sql = "SELECT *, (SELECT count(*) FROM practice WHERE player = id AND done) AS stages_done
               FROM pupils JOIN players ON id = pupils.player";
    for pupil in db.prepare(sql)?.query_and_then([], read_pupil)? {
        let pupil = pupil?;
        classes.get_mut(&pupil.class).map(|class| class.pupils.insert(pupil.id, pupil));
    }
    Ok(classes.into_values().collect())
}

fn save_settings(db: &Connection, settings: &Settings) -> Result<()> {
    let direction = settings.direction.clone().map(|Direction { number, to, words }| {
        let fields = |typed: TypedRules| {
            [typed.game, typed.piles, typed.take, typed.last, typed.first, typed.clock, typed.level]
        };
        let (kind, typed) = match to {
            Destination::Computer(typed) => ("computer", *typed),
            Destination::Classmate(typed) => ("classmate", *typed),
            Destination::Stage(game) => ("stage", TypedRules { game, ..TypedRules::default() }),
            Destination::Tournament(code) => {
                ("tournament", TypedRules { game: code.to_string(), ..TypedRules::default() })
            }
            _ => ("", TypedRules::default()),
        };
        serde_json::to_string(&StoredDirection {
            number,
            words,
            kind: kind.into(),
            fields: fields(typed),
        })
    });
    let poll = settings.poll.as_ref().map(|Poll { number, rules, piles, revealed }| {
        let [game, take, last] =
            [rules.preset.game.to_string(), rules.take.to_string(), rules.last.to_string()];
        serde_json::to_string(&StoredPoll {
            number: *number,
            game,
            take,
            last,
            piles: piles.to_vec(),
            pile_rules: encode_pile_rules(piles.pile_rules()),
            revealed: *revealed,
        })
    });
    let [direction, poll] =
        [direction, poll].map(|json| json.transpose().map_err(StoreError::damaged));
    let (Settings { code, name, teacher, .. }, Switches { paused, hints, chat, open }) =
        (settings, settings.switches);
    db.prepare_cached(
        "INSERT OR REPLACE INTO classes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, unixepoch() / 86400)",
    )?
    .execute(params![
        code.to_string(),
        name,
        teacher.0,
        paused,
        hints,
        chat,
        open,
        direction?,
        poll?
    ])?;
    Ok(())
}

/// A direction or a poll that cannot be read is dropped.
fn read_settings(row: &Row<'_>) -> Result<Settings> {
    let direction = |json: String| {
        let StoredDirection { number, words, kind, fields } = serde_json::from_str(&json).ok()?;
        let [game, piles, take, last, first, clock, level] = fields;
        let typed = Box::new(TypedRules { game, piles, take, last, first, clock, level });
        let to = match kind.as_str() {
            "computer" => Destination::Computer(typed),
            "classmate" => Destination::Classmate(typed),
            "tournament" => Destination::Tournament(typed.game.parse().ok()?),
            _ => Destination::Stage(typed.game),
        };
        Some(Direction { number, to, words })
    };
    let poll = |json: String| {
        let StoredPoll { number, game, take, last, piles, pile_rules, revealed } =
            serde_json::from_str(&json).ok()?;
        let (rules, piles) = decode_position([&game, &take, &last], piles, &pile_rules)?;
        Some(Poll { number, rules, piles, revealed })
    };
    Ok(Settings {
        code: parse(&row.get::<_, String>("code")?)?,
        name: row.get("name")?,
        teacher: PlayerId(row.get("teacher")?),
        switches: Switches {
            paused: row.get("paused")?,
            hints: row.get("hints")?,
            chat: row.get("chat")?,
            open: row.get("open")?,
        },
        direction: row.get::<_, Option<String>>("direction")?.and_then(direction),
        poll: row.get::<_, Option<String>>("poll")?.and_then(poll),
    })
}

/// Wins, losses and coins are left to the games that earn them, and stages to their own table.
fn save_pupil(db: &Connection, pupil: &StoredPupil) -> Result<()> {
    let (id, class) = (pupil.id.0, pupil.class.to_string());
    // No key of another player's has a space in it.
    let key = format!("{class} {}", names::key(&pupil.name));
    db.prepare_cached(
        "INSERT INTO players (id, secret_hash, asked_name, name, name_key, class, code_hash)
         VALUES (?1, randomblob(32), '', ?2, ?3, ?4, ?5)
         ON CONFLICT (id) DO UPDATE SET name = ?2, name_key = ?3, code_hash = ?5",
    )?
    .execute(params![id, pupil.name, key, class, devices::hash(&pupil.sign_in.0)])?;
    db.prepare_cached(MARK_USED)?.execute([id])?;
    let (PupilRecord { chances, kept, .. }, (poll, play)) = (pupil.record, pupil.answer.unzip());
    db.prepare_cached("INSERT OR REPLACE INTO pupils VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?
        .execute(params![
            id,
            pupil.sign_in.to_string(),
            chances,
            kept,
            poll,
            play.map(|play| play.pile),
            play.map(|play| play.count)
        ])?;
    Ok(())
}

fn read_pupil(row: &Row<'_>) -> Result<StoredPupil> {
    let (wins, losses): (u32, u32) = (row.get("wins")?, row.get("losses")?);
    let play = Option::zip(row.get("answer_pile")?, row.get("answer_count")?)
        .map(|(pile, count)| Move { pile, count });
    let sign_in = SignInCode::read(&row.get::<_, String>("sign_in")?);
    Ok(StoredPupil {
        id: PlayerId(row.get("id")?),
        class: parse(&row.get::<_, String>("class")?)?,
        name: row.get("name")?,
        sign_in: sign_in
            .ok_or_else(|| StoreError::damaged("a pupil's sign-in code is cut short"))?,
        record: PupilRecord {
            games: wins.saturating_add(losses),
            wins,
            chances: row.get("chances")?,
            kept: row.get("kept")?,
            stages_done: row.get("stages_done")?,
        },
        coins: row.get("coins")?,
        answer: Option::zip(row.get("poll")?, play),
    })
}
