//! Answers to questions that change nothing.

use serde::{Deserialize, Serialize};

use crate::{GameId, GameKind, Move, Outcome, Pair, RoomCode, Rules, Wish};

/// The most answers that one `Judge` message may carry.
pub const MAX_ANSWERS: usize = 32;

/// Who wins from a position, how, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Solution {
    /// Whether the player to move can force a win.
    pub winning: bool,
    /// Every winning move.
    pub moves: Vec<Move>,
    /// The reasoning, for a person.
    pub explanation: Vec<Passage>,
}

/// One part of an explanation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Passage {
    /// A paragraph, which may be wrapped.
    Text(String),
    /// Lines to show as they are, in a font of fixed width.
    Table(Vec<String>),
}

/// Someone who waits for a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seeker {
    /// Their name.
    pub name: String,
    /// The rules that they ask for.
    pub rules: Rules,
    /// The start that they ask for, unless it is the game's own.
    pub piles: Option<Vec<u32>>,
}

/// A game that anyone may watch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PublicGame {
    /// The code to watch it by.
    pub code: RoomCode,
    /// The named game.
    pub game: GameKind,
    /// Who plays.
    pub players: Pair<String>,
}

/// What someone who joined a room would find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum RoomState {
    /// A free seat.
    Open,
    /// A game in progress.
    Full,
    /// A game that is over.
    Finished,
}

/// One finished game in a player's history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HistoryEntry {
    /// The game's id.
    pub id: GameId,
    /// The named game.
    pub game: GameKind,
    /// Who played.
    pub players: Pair<String>,
    /// The result.
    pub outcome: Outcome,
    /// When it ended, in seconds since 1970.
    pub ended_at: u64,
}

/// One page of a finished game, move by move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Review {
    /// Which game, and how it ended.
    pub entry: HistoryEntry,
    /// Its rules.
    pub rules: Rules,
    /// The piles at the start.
    pub start: Vec<u32>,
    /// The moves of this page.
    pub moves: Vec<ReviewedMove>,
    /// Where the next page starts, if there is one.
    pub next: Option<u32>,
}

/// A move that was played, with what should have been.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewedMove {
    /// The move.
    pub play: Move,
    /// If it turned a win into a loss: a move that would have won, and why.
    pub better: Option<(Move, String)>,
}

/// One row of the leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    /// The player's latest name.
    pub name: String,
    /// Games won.
    pub wins: u32,
    /// Games lost.
    pub losses: u32,
    /// Nim Champ coins earned.
    pub coins: u32,
}

/// What a program answered in one position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    /// The position.
    pub piles: Vec<u32>,
    /// The move that it gave.
    pub wish: Wish,
}

/// How an answer fell short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fault {
    /// Which answer, counted from 0.
    pub index: u32,
    /// What was wrong, in plain words.
    pub text: String,
}
