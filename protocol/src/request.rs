//! Requests that carry an id, and their replies. Each new kind of request goes here.

use serde::{Deserialize, Serialize};

use crate::{First, GameKind, Last, Level, Refusal, Take};

/// What an `Ask` asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// The named games, with their own rules.
    Games,
}

/// What answers a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reply {
    /// The request changed nothing.
    Refused {
        /// Why.
        reason: Refusal,
        /// The same for a person.
        text: String,
    },
    /// Answers `Games`, the default one first.
    Games(Vec<GameInfo>),
}

/// A named game, as it is played when no rule is changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameInfo {
    /// The game.
    pub game: GameKind,
    /// Its start and its rules in a few words, for a person.
    pub about: String,
    /// The smallest that each pile starts.
    pub smallest: Vec<u32>,
    /// The largest.
    pub largest: Vec<u32>,
    /// Whether the player chooses the start, between those.
    pub asks_start: bool,
    /// How many a move may take.
    pub take: Take,
    /// What taking the last piece means.
    pub last: Last,
    /// Who moves first against the computer.
    pub first: First,
    /// The computer's level.
    pub level: Level,
    /// Whether an unaided win earns a coin.
    pub coin: bool,
}
