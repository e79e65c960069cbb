//! How games are spelled in the store. These types are the store's own, so
//! that the wire and the hub can change without touching what is on disk.

use std::fmt::Display;
use std::str::FromStr;

use nim_protocol::{self as wire, GameId, Move, Pair, PileRule, Setup, Side};
use nim_rules::{Asked, Position, Ruleset};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::{Result, StoreError};
use crate::game::{
    Ending, Game, Header, LoggedMove, Occupant, Outcome, PlayerId, Record, SeatKey, Venue,
};

const MOVE_BYTES: usize = 3;
const LOGGED_MOVE_BYTES: usize = 8 + 4 + MOVE_BYTES + 1 + 8;

#[derive(Serialize, Deserialize)]
struct StoredRules {
    game: String,
    piles: Option<Vec<u32>>,
    take: String,
    last: String,
    clock: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pile_rules: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredHeader {
    #[serde(flatten)]
    rules: StoredRules,
    venue: StoredVenue,
    code: Option<String>,
    round: u32,
    score: [u32; 2],
    seats: [StoredSeat; 2],
    start: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start_rules: Vec<String>,
    hinted: bool,
    /// Whether a room's guest moves first. Format 1 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guest_first: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hinted_turns: Vec<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rated: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredVenue {
    Computer {
        level: String,
        seed: u64,
        first: String,
        for_coin: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_retry: bool,
    },
    Match,
    Room,
    Tournament,
    Together,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSeat {
    Nobody,
    Computer,
    Companion(String),
    Person { player: i64, token: String, name: String },
}

/// Reads a value that the store keeps as the word that people type.
pub(crate) fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(StoreError::damaged)
}

/// Each pile's rule, as a word.
pub(crate) fn encode_pile_rules(pile_rules: &[PileRule]) -> Vec<String> {
    let encode = |rule: &PileRule| match rule {
        PileRule::Half => "half".into(),
        PileRule::Twice(most) => format!("most {most}"),
        fixed => fixed.to_string(),
    };
    pile_rules.iter().map(encode).collect()
}

/// The rules that [`encode_pile_rules`] spelled.
pub(crate) fn decode_pile_rules(words: &[String]) -> Result<Vec<PileRule>> {
    let decode = |word: &String| match (word.as_str(), word.strip_prefix("most ")) {
        ("half", _) => Ok(PileRule::Half),
        (_, Some(most)) => parse(most).map(PileRule::Twice),
        (take, None) => parse(take).map(PileRule::Fixed),
    };
    words.iter().map(decode).collect()
}

/// A position of an exercise or a poll, which carries its own rules.
pub(crate) fn decode_position(
    [game, take, last]: [&str; 3],
    piles: Vec<u32>,
    pile_rules: &[String],
) -> Option<(Ruleset, Position)> {
    let setup = Setup {
        game: Some(game.parse().ok()?),
        piles: Some(piles),
        take: Some(take.parse().ok()?),
        last: Some(last.parse().ok()?),
        ..Setup::default()
    };
    Ruleset::for_told(Asked(&setup, &decode_pile_rules(pile_rules).ok()?)).ok()
}

impl StoredRules {
    fn of(rules: &Ruleset) -> Self {
        Self {
            game: rules.preset.game.to_string(),
            piles: rules.start.clone(),
            take: rules.take.to_string(),
            last: rules.last.to_string(),
            clock: rules.clock.map(|clock| clock.to_string()),
            pile_rules: encode_pile_rules(&rules.pile_rules),
        }
    }

    fn read(self) -> Result<Ruleset> {
        let setup = Setup {
            game: Some(parse(&self.game)?),
            piles: self.piles,
            take: Some(parse(&self.take)?),
            last: Some(parse(&self.last)?),
            first: None,
            clock: self.clock.as_deref().map(parse).transpose()?,
        };
        Ruleset::new(Asked(&setup, &decode_pile_rules(&self.pile_rules)?))
            .map_err(StoreError::damaged)
    }
}

/// Rules as JSON, in the keys that a header has for them.
pub(crate) fn encode_rules(rules: &Ruleset) -> Result<String> {
    serde_json::to_string(&StoredRules::of(rules)).map_err(StoreError::damaged)
}

/// The rules that [`encode_rules`] spelled.
pub(crate) fn decode_rules(json: &str) -> Result<Ruleset> {
    serde_json::from_str::<StoredRules>(json).map_err(StoreError::damaged)?.read()
}

/// A header as JSON.
pub(super) fn encode_header(header: &Header) -> Result<String> {
    let stored = StoredHeader {
        rules: StoredRules::of(&header.rules),
        venue: match header.venue {
            Venue::Computer { level, seed, first, for_coin, is_retry } => StoredVenue::Computer {
                level: wire::Level::from(level).to_string(),
                seed,
                first: first.to_string(),
                for_coin,
                is_retry,
            },
            Venue::Match { .. } => StoredVenue::Match,
            Venue::Room { .. } => StoredVenue::Room,
            Venue::Arranged { .. } => StoredVenue::Tournament,
            Venue::Together => StoredVenue::Together,
        },
        code: header.code.map(|code| code.to_string()),
        round: header.round,
        score: header.score.0,
        seats: header.seats.0.each_ref().map(|seat| match seat {
            Occupant::Nobody => StoredSeat::Nobody,
            Occupant::Computer => StoredSeat::Computer,
            Occupant::Companion(name) => StoredSeat::Companion(name.clone()),
            Occupant::Person { key, name } => StoredSeat::Person {
                player: key.player.0,
                token: key.token.to_string(),
                name: name.clone(),
            },
        }),
        start: header.start.to_vec(),
        start_rules: encode_pile_rules(header.start.pile_rules()),
        hinted: header.hinted,
        rated: header.is_rated(),
        hinted_turns: header.hinted_turns.clone(),
        guest_first: match header.venue {
            Venue::Room { guest } => guest.map(|side| side == Side::First),
            _ => None,
        },
    };
    serde_json::to_string(&stored).map_err(StoreError::damaged)
}

/// The header in the `id` and `header` of a row.
pub(super) fn read_header(row: &Row<'_>) -> Result<Header> {
    let (id, json): (String, String) = (row.get("id")?, row.get("header")?);
    let stored: StoredHeader = serde_json::from_str(&json).map_err(StoreError::damaged)?;
    let [first, second] = stored.seats.map(|seat| match seat {
        StoredSeat::Nobody => Ok(Occupant::Nobody),
        StoredSeat::Computer => Ok(Occupant::Computer),
        StoredSeat::Companion(name) => Ok(Occupant::Companion(name)),
        StoredSeat::Person { player, token, name } => parse(&token).map(|token| Occupant::Person {
            key: SeatKey { player: PlayerId(player), token },
            name,
        }),
    });
    Ok(Header {
        id: parse(&id)?,
        rules: stored.rules.read()?,
        venue: match stored.venue {
            StoredVenue::Computer { level, seed, first, for_coin, is_retry } => {
                let level =
                    parse::<wire::Level>(&level)?.try_into().map_err(StoreError::damaged)?;
                Venue::Computer { level, seed, first: parse(&first)?, for_coin, is_retry }
            }
            StoredVenue::Match => Venue::Match { rated: stored.rated },
            StoredVenue::Tournament => Venue::Arranged { rated: stored.rated },
            StoredVenue::Together => Venue::Together,
            StoredVenue::Room => Venue::Room {
                guest: stored
                    .guest_first
                    .map(|first| if first { Side::First } else { Side::Second }),
            },
        },
        code: stored.code.as_deref().map(parse).transpose()?,
        round: stored.round,
        score: Pair(stored.score),
        seats: Pair([first?, second?]),
        start: Position::with_rules(stored.start, &decode_pile_rules(&stored.start_rules)?)
            .map_err(StoreError::damaged)?,
        hinted: stored.hinted,
        hinted_turns: stored.hinted_turns,
    })
}

/// An outcome as words: the winner, the ending and, if earned, `coin`.
pub(super) fn encode_outcome(outcome: Outcome) -> String {
    let winner = if outcome.winner == Side::First { "first" } else { "second" };
    let ending = match outcome.ending {
        Ending::Resigned => "resigned",
        Ending::OutOfTime => "out-of-time",
        Ending::Left => "left",
        Ending::PlayedOut => "played-out",
    };
    format!("{winner} {ending}{}", if outcome.coin { " coin" } else { "" })
}

/// The outcome that [`encode_outcome`] spelled.
pub(super) fn decode_outcome(text: &str) -> Result<Outcome> {
    let mut words = text.split(' ');
    let unknown = || StoreError::damaged("a game has an unknown result");
    let winner = match words.next() {
        Some("first") => Side::First,
        Some("second") => Side::Second,
        _ => return Err(unknown()),
    };
    let ending = match words.next() {
        Some("played-out") => Ending::PlayedOut,
        Some("resigned") => Ending::Resigned,
        Some("out-of-time") => Ending::OutOfTime,
        Some("left") => Ending::Left,
        _ => return Err(unknown()),
    };
    Ok(Outcome { winner, ending, coin: words.next() == Some("coin") })
}

fn pack_move(play: Move) -> [u8; MOVE_BYTES] {
    let [low, high, ..] = play.count.to_le_bytes();
    [play.pile, low, high]
}

fn unpack_move([pile, low, high]: [u8; MOVE_BYTES]) -> Move {
    Move { pile, count: u16::from_le_bytes([low, high]).into() }
}

fn whole_chunks<const N: usize>(bytes: &[u8]) -> Result<&[[u8; N]]> {
    match bytes.as_chunks() {
        (chunks, []) => Ok(chunks),
        _ => Err(StoreError::damaged("a list of moves is cut short")),
    }
}

/// Moves at three bytes each: the pile, then the count, low byte first.
pub(super) fn pack_moves(moves: &[Move]) -> Vec<u8> {
    moves.iter().copied().flat_map(pack_move).collect()
}

/// The moves that [`pack_moves`] packed.
pub(super) fn unpack_moves(bytes: &[u8]) -> Result<Vec<Move>> {
    Ok(whole_chunks(bytes)?.iter().copied().map(unpack_move).collect())
}

/// Appends a move of any game: its id, turn, move, whether it has clocks, and both clocks.
pub(super) fn pack_logged(logged: &LoggedMove, bytes: &mut Vec<u8>) {
    bytes.extend(logged.game.0);
    bytes.extend(logged.turn.to_le_bytes());
    bytes.extend(pack_move(logged.play));
    bytes.push(logged.clocks.is_some().into());
    bytes.extend(logged.clocks.unwrap_or_default().0.map(u32::to_le_bytes).as_flattened());
}

/// The moves that [`pack_logged`] packed.
pub(super) fn unpack_logged(bytes: &[u8]) -> Result<impl Iterator<Item = LoggedMove>> {
    fn field<const N: usize>(entry: &[u8; LOGGED_MOVE_BYTES], at: usize) -> [u8; N] {
        std::array::from_fn(|i| entry[at + i])
    }
    Ok(whole_chunks(bytes)?.iter().map(|entry| LoggedMove {
        game: GameId(field(entry, 0)),
        turn: u32::from_le_bytes(field(entry, 8)),
        play: unpack_move(field(entry, 12)),
        clocks: (entry[15] != 0)
            .then(|| Pair([16, 20].map(|at| u32::from_le_bytes(field(entry, at))))),
    }))
}

/// Both clocks as two columns.
pub(super) fn clock_columns(clocks: Option<Pair<u32>>) -> [Option<u32>; 2] {
    Side::BOTH.map(|side| clocks.map(|clocks| clocks[side]))
}

/// The header, the moves and the clocks in a row.
pub(super) fn read_record(row: &Row<'_>, outcome: Option<Outcome>) -> Result<Record> {
    let clocks = Option::zip(row.get("first_millis")?, row.get("second_millis")?);
    Ok(Record {
        header: read_header(row)?,
        moves: unpack_moves(&row.get::<_, Vec<u8>>("moves")?)?,
        clocks: clocks.map(|(first, second)| Pair([first, second])),
        outcome,
    })
}

/// Replays a record, which is damaged if it breaks its own rules.
pub(super) fn replay(record: Record) -> Result<Game> {
    let id = record.header.id;
    Game::restore(record)
        .ok_or_else(|| StoreError::damaged(format!("game {id} breaks its own rules")))
}
