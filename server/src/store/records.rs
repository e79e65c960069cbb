//! Finished games.

use nim_protocol::{GameId, HistoryEntry, Pair};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};

use super::{Result, format, standings};
use crate::game::{Credit, Game, Header, Outcome, PlayerId, Record, SeatKey};

/// As many rows as fit a frame with the longest names.
pub(crate) const MOST_ROWS: usize = 64;
/// How far back in a player's games a seat's token is looked for.
const GAMES_SEARCHED_FOR_A_SEAT: u32 = 1_000;

/// A page of one player's games.
#[derive(Default)]
pub(crate) struct History {
    /// Newest first.
    pub(crate) games: Vec<(HistoryEntry, Header)>,
    /// How many more belong on this page, but cannot be read.
    pub(crate) damaged: usize,
    /// Where the next page starts.
    pub(crate) next: Option<u64>,
}

/// Adds a finished game to its players' histories and standings, once.
pub(super) fn insert(
    db: &Connection,
    record: &Record,
    outcome: Outcome,
    credits: &[Credit],
) -> Result<()> {
    let header = &record.header;
    let [first, second] = format::clock_columns(record.clocks);
    let inserted = db
        .prepare_cached(
            "INSERT OR IGNORE INTO games (id, header, outcome, ended_at, first_millis, second_millis, moves)
             VALUES (?1, ?2, ?3, unixepoch(), ?4, ?5, ?6)",
        )?
        .execute(params![
            header.id.to_string(),
            format::encode_header(header)?,
            format::encode_outcome(outcome),
            first,
            second,
            format::pack_moves(&record.moves),
        ])?;
    if inserted == 0 {
        return Ok(());
    }
    let seq = db.last_insert_rowid();
    for key in header.keys() {
        db.prepare_cached("INSERT OR IGNORE INTO played VALUES (?1, ?2, ?3)")?.execute(params![
            key.player.0,
            seq,
            key.token.to_string()
        ])?;
    }

    credits.iter().try_for_each(|credit| standings::add(db, credit))
}

/// Forgets all but the latest `count` games, once there are twice as many.
pub(super) fn keep_latest(db: &Connection, count: i64) -> Result<()> {
    let (oldest, newest): (Option<i64>, Option<i64>) = db
        .prepare_cached("SELECT (SELECT min(seq) FROM games), (SELECT max(seq) FROM games)")?
        .query_row([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    if let Some((oldest, newest)) = oldest.zip(newest)
        && newest - oldest >= 2 * count
    {
        db.execute("DELETE FROM played WHERE game <= ?1", [newest - count])?;
        db.execute("DELETE FROM games WHERE seq <= ?1", [newest - count])?;
    }
    Ok(())
}

/// Holds for a row of `played` whose game is not among the names in the JSON array `?2`.
const IS_LISTED: &str = "(?2 = '[]' OR NOT EXISTS (
    SELECT 1 FROM games WHERE seq = game
    AND iif(json_valid(header), header ->> '$.game', '') IN (SELECT value FROM json_each(?2))
))";

/// The names of the games that `version` of the protocol lacks, as a JSON array.
fn games_after(version: u16) -> String {
    let games = nim_rules::games().into_iter().filter(|info| info.game.since_version() > version);
    serde_json::Value::from_iter(games.map(|info| info.game.to_string())).to_string()
}

/// A page of those of a player's games that `version` of the protocol has.
pub(crate) fn history(
    db: &Connection,
    player: PlayerId,
    version: u16,
    before: Option<u64>,
    count: usize,
) -> Result<History> {
    let before = before.and_then(|seq| i64::try_from(seq).ok()).unwrap_or(i64::MAX);
    let mut rows = db
        .prepare_cached(&format!(
            "SELECT seq, id, header, outcome, ended_at FROM games WHERE seq IN (
                 SELECT DISTINCT game FROM played WHERE player = ?1 AND game < ?3 AND {IS_LISTED}
                 ORDER BY game DESC LIMIT ?4
             ) ORDER BY seq DESC"
        ))?
        .query_and_then(params![player.0, games_after(version), before, count as i64 + 1], |row| {
            let listed = |header: Header| Ok((entry(row, &header)?, header));
            Ok((row.get::<_, i64>("seq")?, format::read_header(row).and_then(listed)))
        })?
        .collect::<Result<Vec<_>>>()?;
    let next = (rows.len() > count).then(|| rows[count - 1].0 as u64);
    rows.truncate(count);
    let listed = rows.len();
    let readable = |(seq, entry): (i64, Result<_>)| {
        entry.inspect_err(|error| tracing::warn!(seq, "the store {error}")).ok()
    };
    let games: Vec<_> = rows.into_iter().filter_map(readable).collect();
    Ok(History { damaged: listed - games.len(), games, next })
}

/// The finished game with this id.
pub(crate) fn by_id(db: &Connection, id: GameId) -> Result<Option<(HistoryEntry, Game)>> {
    find(db, "SELECT * FROM games WHERE id = ?1", [id.to_string()])
}

/// The game that a player finished last, of those that `version` of the protocol has.
pub(crate) fn latest_of(db: &Connection, player: PlayerId, version: u16) -> Result<Option<GameId>> {
    let mut statement = db.prepare_cached(&format!(
        "SELECT id FROM games WHERE seq = (
             SELECT game FROM played WHERE player = ?1 AND {IS_LISTED} ORDER BY game DESC LIMIT 1
         )"
    ))?;
    let params = params![player.0, games_after(version)];
    let id: Option<String> = statement.query_row(params, |row| row.get(0)).optional()?;
    id.as_deref().map(format::parse).transpose()
}

/// The game that was finished last in this seat.
pub(super) fn latest_in_seat(db: &Connection, key: SeatKey) -> Result<Option<Game>> {
    let sql = "SELECT * FROM games WHERE seq = (
                   SELECT max(game) FROM (SELECT * FROM played WHERE player = ?1 ORDER BY game DESC LIMIT ?3)
                   WHERE token = ?2
               )";
    let found =
        find(db, sql, params![key.player.0, key.token.to_string(), GAMES_SEARCHED_FOR_A_SEAT])?;
    Ok(found.map(|(_, game)| game))
}

fn find(db: &Connection, sql: &str, params: impl Params) -> Result<Option<(HistoryEntry, Game)>> {
    let mut statement = db.prepare_cached(sql)?;
    let mut games = statement.query_and_then(params, |row| {
        let outcome = format::decode_outcome(&row.get::<_, String>("outcome")?)?;
        let game = format::replay(format::read_record(row, Some(outcome))?)?;
        Ok((entry(row, &game.header)?, game))
    })?;
    games.next().transpose()
}

/// The players have the names that anyone may see.
fn entry(row: &Row<'_>, header: &Header) -> Result<HistoryEntry> {
    Ok(HistoryEntry {
        id: header.id,
        game: header.rules.preset.game,
        players: Pair(header.seats.0.each_ref().map(|seat| seat.name().into())),
        outcome: format::decode_outcome(&row.get::<_, String>("outcome")?)?.into(),
        ended_at: row.get::<_, i64>("ended_at")?.max(0) as u64,
    })
}
