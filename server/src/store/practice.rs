//! Each player's progress in the course and the puzzles.

use nim_protocol::Move;
use nim_rules::learn::{Phase, Progress, Question, Round};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use serde::{Deserialize, Serialize};

use super::format::{decode_position, encode_pile_rules};
use super::{Result, StoreError};
use crate::game::PlayerId;

/// A round carries its own rules, so that it outlives any change to its stage.
#[derive(Serialize, Deserialize)]
struct StoredRound {
    won: Vec<usize>,
    number: usize,
    game: String,
    take: String,
    last: String,
    start: Vec<u32>,
    piles: Vec<u32>,
    phase: String,
    played: Vec<(bool, u8, u32)>,
    comment: String,
    counts: bool,
    hinted: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start_rules: Vec<String>,
    /// Each pile's rule before the moves that were `played`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier_rules: Vec<String>,
}

const PHASES: [(&str, Phase); 7] = [
    ("move", Phase::Asking(Question::Move)),
    ("choice", Phase::Asking(Question::FirstOrSecond)),
    ("marks", Phase::Asking(Question::MarkLosing)),
    ("solved", Phase::Solved),
    ("missed move", Phase::Missed(Question::Move)),
    ("missed choice", Phase::Missed(Question::FirstOrSecond)),
    ("missed marks", Phase::Missed(Question::MarkLosing)),
];

/// Lets `change` work on a player's progress in `topic`, and stores what it makes of it.
pub(crate) fn update<T>(
    db: &Connection,
    player: PlayerId,
    topic: &str,
    change: impl FnOnce(&mut Progress) -> T,
) -> Result<T> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let before = read(db, player, topic)?;
    let mut progress = before.clone();
    let result = change(&mut progress);
    if progress != before {
        let Progress { done, streak, best, step, won, round } = progress;
        let round = round.map(|round| serde_json::to_string(&encode(round, won)));
        let round = round.transpose().map_err(StoreError::damaged)?;
        // A player who has just been removed must leave nothing behind.
        db.prepare_cached("INSERT OR REPLACE INTO practice SELECT id, ?2, ?3, ?4, ?5, ?6, ?7 FROM players WHERE id = ?1")?
            .execute(params![player.0, topic, done, streak, best, step, round])?;
    }
    transaction.commit()?;
    Ok(result)
}

/// The stages that a player has passed.
pub(crate) fn stages_done(db: &Connection, player: PlayerId) -> Result<Vec<String>> {
    let mut statement =
        db.prepare_cached("SELECT topic FROM practice WHERE player = ?1 AND done")?;
    Ok(statement.query_map([player.0], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

/// A round that cannot be read is dealt again.
fn read(db: &Connection, player: PlayerId, topic: &str) -> Result<Progress> {
    let sql =
        "SELECT done, streak, best, step, round FROM practice WHERE player = ?1 AND topic = ?2";
    let row: Option<(bool, u32, u32, u32, Option<String>)> = db
        .prepare_cached(sql)?
        .query_row(params![player.0, topic], |row| row.try_into())
        .optional()?;
    let (done, streak, best, step, json) = row.unwrap_or_default();
    let stored: Option<StoredRound> = json.and_then(|json| serde_json::from_str(&json).ok());
    let won = stored.as_ref().map(|stored| stored.won.clone()).unwrap_or_default();
    Ok(Progress { done, streak, best, step, won, round: stored.and_then(decode) })
}

fn encode(round: Round, won: Vec<usize>) -> StoredRound {
    let phase = PHASES.iter().find(|(_, phase)| *phase == round.phase);
    StoredRound {
        won,
        number: round.number,
        game: round.rules.preset.game.to_string(),
        take: round.rules.take.to_string(),
        last: round.rules.last.to_string(),
        start: round.start.to_vec(),
        piles: round.piles.to_vec(),
        phase: phase.map_or("", |(word, _)| word).into(),
        played: round.played.iter().map(|&(mine, play)| (mine, play.pile, play.count)).collect(),
        comment: round.comment,
        counts: round.counts,
        hinted: round.hinted,
        start_rules: encode_pile_rules(round.start.pile_rules()),
        earlier_rules: encode_pile_rules(round.before.pile_rules()),
    }
}

fn decode(stored: StoredRound) -> Option<Round> {
    let words = [&stored.game, &stored.take, &stored.last].map(String::as_str);
    let (rules, start) = decode_position(words, stored.start, &stored.start_rules)?;
    let played: Vec<_> =
        stored.played.iter().map(|&(mine, pile, count)| (mine, Move { pile, count })).collect();
    let mut undone = stored.piles;
    for (_, play) in &played {
        let size = undone.get_mut(usize::from(play.pile))?;
        *size = size.checked_add(play.count)?;
    }
    let (_, before) = decode_position(words, undone, &stored.earlier_rules)?;
    let mut piles = before.clone();
    for &(_, play) in &played {
        piles.play(&rules, play.into()).ok()?;
    }
    let is_within_start = before.len() == start.len()
        && before.iter().zip(start.iter()).all(|(size, most)| size <= most);
    is_within_start.then_some(Round {
        number: stored.number,
        rules,
        start,
        before,
        piles,
        phase: PHASES.iter().find(|(word, _)| *word == stored.phase)?.1,
        played,
        comment: stored.comment,
        counts: stored.counts,
        hinted: stored.hinted,
    })
}
