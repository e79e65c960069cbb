//! A tournament: what its organiser orders, its standings, and what each player is told.

use serde::{Deserialize, Serialize};

use crate::{Pair, RoomCode, Rules, TileBoard};

/// What a five-letter code names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum CodeKind {
    /// One table.
    Room,
    /// A class.
    Class,
    /// A tournament.
    Tournament,
}

/// What an organiser can do with a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Control {
    /// Starts its time, and the pairing.
    Start,
    /// Ends it at once. Unfinished games are called off.
    Stop,
    /// Stops it, and deletes its standings.
    Delete,
}

/// How far a tournament has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Phase {
    /// Players may enter, and nobody is paired yet.
    Waiting,
    /// It lasts until its time is up and its last pairing has ended.
    Running,
    /// The standings are final.
    Finished,
}

/// A tournament, in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TournamentInfo {
    /// Its code.
    pub code: RoomCode,
    /// What is played, for how long and by which class, for a person.
    pub title: String,
    /// How far it has got.
    pub phase: Phase,
    /// How much longer players are paired.
    pub seconds_left: u32,
    /// Whether its time stands still, because its class is halted.
    pub paused: bool,
    /// How many have entered.
    pub players: u32,
    /// Whether the receiver is its organiser.
    pub is_organiser: bool,
}

/// A tournament, with a page of its standings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tournament {
    /// The tournament.
    pub info: TournamentInfo,
    /// The rules of its games.
    pub rules: Rules,
    /// The largest that each pile starts.
    pub largest: Vec<u32>,
    /// The class that it is for, if the receiver is in that class or teaches it.
    pub class: Option<RoomCode>,
    /// Whether it is for a class that the receiver is outside of.
    pub is_closed: bool,
    /// The rows that were asked for.
    pub standings: Vec<Placing>,
    /// What to send as `from` for the next page of all the rows, if there is one.
    pub next: Option<u32>,
    /// The receiver's own row, if they have entered.
    pub you: Option<Placing>,
    /// The game of the best-placed player who is in one.
    pub featured: Option<FeaturedGame>,
}

/// One row of the standings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Placing {
    /// From 1. Those with equal points and an equal share of chances kept have the same.
    pub rank: u32,
    /// The player's name. A pupil is `Pupil` to anyone outside the class.
    pub name: String,
    /// The same as [`spreadsheet_text`](crate::spreadsheet_text).
    pub cell: String,
    /// Whether a program plays, or has played, for them.
    pub bot: bool,
    /// Games won.
    pub points: u32,
    /// Games finished.
    pub games: u32,
    /// Turns that began in a won position with a losing move in it.
    pub chances: u32,
    /// Those on which the position stayed won.
    pub kept: u32,
    /// What they are doing.
    pub status: Status,
}

/// What someone who has entered a tournament is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Status {
    /// Waits for the start, an opponent or the end.
    Ready,
    /// Is in a pairing: in either of its games, or between them.
    Playing,
    /// Is not paired until they say so.
    OnBreak,
    /// Has no connection in the tournament, and is not paired until they have.
    Away,
}

/// A game that is being played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FeaturedGame {
    /// What `Watch` takes.
    pub code: RoomCode,
    /// The players, the first mover first.
    pub players: Pair<String>,
    /// The turn about to be played, from 1.
    pub turn: u32,
    /// The piles.
    pub board: TileBoard,
}

/// Where one player stands in a tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    /// The tournament.
    pub info: TournamentInfo,
    /// The player's row.
    pub you: Placing,
    /// Whether they are on a break, or will be when their pairing ends.
    pub on_break: bool,
    /// What happens next, for a person.
    pub next: String,
}
