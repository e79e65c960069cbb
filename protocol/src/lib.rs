//! What both ends of a Nim connection agree on: the messages, the values in
//! them and the frames that carry them. No game logic lives here.
//!
//! The encoding is positional, so a released struct or variant never gains,
//! loses or reorders a field. Enums that may gain variants at their end are
//! `#[non_exhaustive]`.

mod advice;
mod cell;
mod class;
mod client_message;
mod codec;
mod drawing;
mod game;
mod ids;
mod numbers;
mod practice;
mod rating;
mod reasons;
mod reports;
mod request;
mod roster;
mod rules;
mod server_message;
mod takes;
mod text;
mod tournament;
#[cfg(test)]
mod typescript;

pub use advice::{Advice, Counting, Figure, Picture, Rung};
pub use cell::spreadsheet_text;
pub use class::{
    ClassScreen, ClassState, Destination, Direction, Order, PastMistake, Poll, PupilRecord,
    ReportRow, Switch, Switches, Tile, TileBoard, Tiles,
};
pub use client_message::ClientMessage;
pub use codec::{ClientCodec, Codec, FrameError, MAX_CLIENT_FRAME, MAX_SERVER_FRAME, ServerCodec};
pub use game::{Ending, Move, Outcome, Pair, Presence, SeatView, Side, Snapshot, Wish};
pub use ids::{GameId, RoomCode, SeatToken, Secret, Seed, ServerId};
pub use numbers::{TypedPiles, plain_digits};
pub use practice::{Attempt, Exercise, Passed, StageInfo, Task, Topic};
pub use rating::{RatedStanding, Rating};
pub use reasons::{CloseReason, Refusal};
pub use reports::{
    Answer, Fault, HistoryEntry, MAX_ANSWERS, Passage, PublicGame, Review, ReviewedMove, RoomState,
    Seeker, Solution, Standing,
};
pub use request::{GameInfo, Offer, OwnSeat, Reply, Request, Summary, TypedRules};
pub use roster::{MAX_PUPILS, Roster, read_roster};
pub use rules::{First, GameKind, InvalidValue, Last, Level, Rules, Setup, Take, TimeControl};
pub use server_message::{ServerInfo, ServerMessage};
pub use takes::{PileRule, Takes, TypedTake};
pub use text::{MAX_NAME_CHARS, clean_name, printable};
pub use tournament::{
    CodeKind, Control, Entry, FeaturedGame, Phase, Placing, Status, Tournament, TournamentInfo,
};

/// What a client's first frame says, to tell it from other traffic.
pub const MAGIC: &str = "nim";

/// The first version of the protocol, which every server speaks. Programs
/// offer it as their whole range, so it never changes.
pub const VERSION: u16 = 1;

/// The newest version of the protocol that this crate describes.
pub const NEWEST_VERSION: u16 = 3;

/// The TCP port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 6460;

/// The DNS-SD service type under which servers announce themselves.
pub const SERVICE_TYPE: &str = "_nim._tcp.local.";
