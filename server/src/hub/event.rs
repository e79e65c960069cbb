//! All that goes into the hub, and all that comes out.

use std::time::Duration;

use nim_protocol::{First, GameId, RoomCode, SeatToken, ServerMessage, Wish};
use nim_rules::{Level, Ruleset};

use crate::game::{Credit, Game, Header, LoggedMove, Player, PlayerId, Record, SeatKey};
use crate::refused::{OrRefused, Refused};

/// Names a connection. A later connection has a larger id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConnId(pub(crate) u64);

/// Something that happened.
#[derive(Debug)]
pub(crate) enum Event {
    /// Someone has come with this version of the protocol, who is no player if they have never given a name.
    Connected(ConnId, Option<Box<Player>>, u16),
    Command(ConnId, Command),
    Disconnected(ConnId),
    /// The latest [`Effect::Store`] is committed.
    Stored,
    /// The latest [`Effect::Store`] failed for this cause, and is being tried again.
    StoreFailed(&'static str),
    /// Answers [`Effect::Load`].
    Loaded(Box<Load>, OrRefused<Option<Box<Game>>>),
    /// The process did not run for this long.
    Slept(Duration),
    /// Nothing but the passing of time.
    Tick,
}

/// Something for the driver to do.
#[derive(Debug)]
pub(crate) enum Effect {
    Send(ConnId, ServerMessage),
    Close(ConnId),
    /// Commit these together. There is never more than one commit under way.
    Store {
        writes: Vec<Write>,
        /// Whether someone outside the hub has writes to add.
        is_shared: bool,
    },
    Load(Box<Load>),
    /// The code that this connection tried names a room, so it was no wrong guess.
    CodeKnown(ConnId),
}

/// A change that must be stored before anyone is told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Write {
    /// A new game, or a change to an unfinished one's header.
    Save(Box<Header>),
    Move(LoggedMove),
    /// A result, and what it adds to the standings.
    Finish(Box<Record>, Vec<Credit>),
    /// An unfinished game that nobody is at, which leaves the hub's memory.
    Shelve(Box<Record>),
    /// A game that is called off.
    Discard(GameId),
}

/// What a connection asks of the hub, and is allowed to.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    Start(Box<NewGame>),
    Join(SeatKey, RoomCode),
    /// Goes back to a seat, which only with `from_store` may be one that the hub does not hold.
    Resume {
        player: PlayerId,
        token: Option<SeatToken>,
        from_store: bool,
    },
    Watch(Option<RoomCode>),
    FindRoom(RoomCode),
    Lobby,
    Leave,
    /// Acts in the connection's seat, which must be in the game if one is named.
    AtTable(Option<GameId>, Action),
    /// Answers the `Ask` with this id.
    Ask(u32, Question),
    /// Shows a name that the store has given.
    Rename(PlayerId, String),
    /// Passes on a refusal, so that it overtakes no earlier answer.
    Refuse(Refused),
}

/// What only the hub knows.
#[derive(Clone, Debug)]
pub(crate) enum Question {
    /// A player's seats, to which those that only the store holds are added.
    Seats {
        shelved: Vec<Game>,
    },
    Table,
    Hint,
    /// Joins a room, unless the player is in it on another connection.
    Join(SeatKey, RoomCode),
    Offers,
    /// What a code names.
    Code(RoomCode),
}

/// What a seated player can do.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Move { turn: u32, wish: Wish },
    Resign,
    Claim,
    Rematch,
    Decline,
    Hint,
    Say(String),
}

/// Someone who asks for a seat.
#[derive(Clone, Debug)]
pub(crate) struct Person {
    pub(crate) key: SeatKey,
    pub(crate) name: String,
}

/// A request for a seat at a new table.
#[derive(Clone, Debug)]
pub(crate) struct NewGame {
    pub(crate) seat: SeatKey,
    pub(crate) rules: Ruleset,
    pub(crate) first: Option<First>,
    pub(crate) opponent: Opponent,
    /// Whether a program plays the seat or, in a match, may do so without saying.
    pub(crate) bot: bool,
}

/// Whom a new game is against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Opponent {
    Computer {
        level: Option<Level>,
        seed: Option<u64>,
        /// Whether it plays on from a position of a finished game.
        is_retry: bool,
    },
    /// The next person who asks for the same rules.
    Anyone,
    /// Whoever is given the room's code.
    Invited,
    /// Someone at the same device.
    Companion {
        name: String,
        /// What to call the asker, if not by their own name.
        asker: Option<String>,
    },
}

/// A search of the store for a game that the hub does not hold.
#[derive(Debug)]
pub(crate) struct Load {
    pub(crate) wanted: Wanted,
    pub(super) conn: ConnId,
    /// What to try again afterwards.
    pub(super) command: Command,
}

/// How a game is looked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    /// A player's seat or, without a token, their latest unfinished game.
    Seat(PlayerId, Option<SeatToken>),
    Room(RoomCode),
}
