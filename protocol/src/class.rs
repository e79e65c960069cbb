//! A class: what its teacher orders, and what each of its screens is shown.

use serde::{Deserialize, Serialize};

use crate::{
    Advice, GameId, GameKind, Last, Move, RatedStanding, RoomCode, Rules, Take, TypedRules,
};

/// What a teacher can do with a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Order {
    /// Turns something on or off.
    Set(Switch, bool),
    /// Sends everyone somewhere, or takes that back. Going ends a pause and a poll, stops the
    /// class's other tournaments, and calls off the games that pupils would lose by leaving.
    Send(Option<Destination>),
    /// Puts a position to the whole class, whose games wait meanwhile.
    Pose(TypedRules),
    /// Shows everyone the winning move.
    Reveal,
    /// Takes the position away.
    EndPoll,
    /// Adds the pupils in a list, one name a line.
    Add(String),
    /// Renames the pupil with this id.
    Rename(u64, String),
    /// Gives a pupil a new sign-in code, and signs them out everywhere.
    Renew(u64),
    /// Deletes a pupil, with their records.
    Remove(u64),
    /// Deletes the class, with all of its pupils.
    Delete,
}

/// One of a class's [`Switches`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Switch {
    /// Every screen, clock and timer stands still.
    Paused,
    /// Pupils may have hints, and use `Solve`.
    Hints,
    /// Pupils may chat.
    Chat,
    /// Newcomers may join.
    Open,
}

/// How each [`Switch`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Switches {
    /// See [`Switch::Paused`].
    pub paused: bool,
    /// See [`Switch::Hints`].
    pub hints: bool,
    /// See [`Switch::Chat`].
    pub chat: bool,
    /// See [`Switch::Open`].
    pub open: bool,
}

/// Where a class can be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Destination {
    /// The stage of the course with this name.
    Stage(String),
    /// A game against the computer.
    Computer(Box<TypedRules>),
    /// A match against a classmate.
    Classmate(Box<TypedRules>),
    /// One of the class's own tournaments.
    Tournament(RoomCode),
}

/// Where a class has been sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Direction {
    /// Differs each time, also when the place is the same.
    pub number: u32,
    /// Where.
    pub to: Destination,
    /// The same for a person.
    pub words: String,
}

/// A position that has been put to a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Poll {
    /// Names it, so that a late answer is not counted for the next.
    pub number: u32,
    /// The rules.
    pub rules: Rules,
    /// The piles.
    pub piles: Vec<u32>,
    /// The receiver's own answer.
    pub yours: Option<Move>,
    /// The commonest answers, with how many gave each. Pupils get it once it is revealed.
    pub tally: Vec<(Move, u32)>,
    /// How many answers there are in all, likewise.
    pub answers: u32,
    /// The winning move with its picture, once it is revealed.
    pub advice: Option<Advice>,
}

/// What everyone may know about a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClassState {
    /// Its code.
    pub code: RoomCode,
    /// Its name.
    pub name: String,
    /// What is on and off.
    pub switches: Switches,
    /// Where it was last sent.
    pub direction: Option<Direction>,
    /// The position that has been put to it.
    pub poll: Option<Poll>,
}

/// What a projector shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClassScreen {
    /// The class.
    pub state: ClassState,
    /// How many pupils are connected.
    pub here: u32,
    /// Its best ten. Someone outside the class gets `Pupil` for each name.
    pub standings: Vec<RatedStanding>,
}

/// What has changed on a teacher's page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tiles {
    /// The class.
    pub state: ClassState,
    /// Whether these replace all earlier tiles.
    pub afresh: bool,
    /// The tiles that have changed.
    pub tiles: Vec<Tile>,
    /// What to send as `since` next time.
    pub next: u64,
    /// Whether more have changed than fit a frame.
    pub more: bool,
}

/// One pupil, as their teacher sees them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tile {
    /// Names the pupil.
    pub id: u64,
    /// Their name.
    pub name: String,
    /// Whether they are connected.
    pub here: bool,
    /// What they are doing, for a person.
    pub doing: String,
    /// Why they seem to be stuck, if they do.
    pub stuck: Option<String>,
    /// The piles in front of them.
    pub board: Option<TileBoard>,
    /// Their record.
    pub record: PupilRecord,
    /// Their answer to the poll.
    pub answer: Option<Move>,
}

/// The piles in front of a pupil.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TileBoard {
    /// The named game.
    pub game: GameKind,
    /// How many a move may take.
    pub take: Take,
    /// What taking the last piece means.
    pub last: Last,
    /// The piles at the start.
    pub start: Vec<u32>,
    /// The piles now.
    pub piles: Vec<u32>,
    /// The move that led here.
    pub latest: Option<Move>,
}

/// What a pupil has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PupilRecord {
    /// Games finished.
    pub games: u32,
    /// Games won.
    pub wins: u32,
    /// Turns that began in a won position with a losing move in it, and had no hint.
    pub chances: u32,
    /// Those on which the position stayed won.
    pub kept: u32,
    /// Stages of the course that are done.
    pub stages_done: u32,
}

/// One row of a class's report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReportRow {
    /// Names the pupil.
    pub id: u64,
    /// Their name.
    pub name: String,
    /// The same as [`spreadsheet_text`](crate::spreadsheet_text).
    pub cell: String,
    /// Their sign-in code.
    pub sign_in: String,
    /// Their record.
    pub record: PupilRecord,
}

/// A move with which a pupil gave a win away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastMistake {
    /// The game.
    pub game: GameId,
    /// The turn.
    pub turn: u32,
    /// When the game ended, in seconds since 1970.
    pub ended_at: u64,
    /// What was taken, and what would have won.
    pub text: String,
}
