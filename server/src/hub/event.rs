//! All that goes into the hub, and all that comes out.

use std::sync::Arc;
use std::time::Duration;

use nim_protocol::{ClientMessage, Refusal, SeatToken, ServerMessage};

use crate::game::{Game, PlayerId, Write};

/// Names a connection. A later connection has a larger id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ConnId(pub(crate) u64);

/// Someone whom the store knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) name: String,
}

/// Who is at the other end of a connection.
#[derive(Clone, Debug)]
pub(crate) struct Visitor {
    /// `None` for someone who has never given a name.
    pub(crate) player: Option<Player>,
    /// Whether they came through a door that is open for one room alone.
    pub(crate) guest: bool,
}

/// A seat that the hub does not hold and the store may.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub(crate) conn: ConnId,
    pub(crate) player: PlayerId,
    pub(crate) token: Option<SeatToken>,
}

/// Something that happened.
#[derive(Debug)]
pub(crate) enum Event {
    Connected(ConnId, Visitor),
    Request(ConnId, ClientMessage),
    Disconnected(ConnId),
    /// The latest [`Effect::Store`] is committed.
    Stored,
    /// The latest [`Effect::Store`] failed, and is being tried again.
    StoreFailed,
    Loaded(Load, Result<Box<Game>, Refusal>),
    /// The process did not run for this long.
    Slept(Duration),
    /// Nothing but the passing of time.
    Tick,
}

/// Something for the driver to do.
#[derive(Debug)]
pub(crate) enum Effect {
    Send(ConnId, Arc<ServerMessage>),
    Close(ConnId),
    /// Commit these together. There is never more than one commit under way.
    Store(Vec<Write>),
    Load(Load),
    /// The code that this connection tried names a room, so it was no wrong guess.
    CodeKnown(ConnId),
}

/// A refusal with its sentence.
#[derive(Debug)]
pub(crate) struct Refused(pub(crate) Refusal, pub(crate) String);

impl Refused {
    /// A refusal for `reason`, explained by `text`.
    pub(crate) fn new(reason: Refusal, text: impl Into<String>) -> Self {
        Self(reason, text.into())
    }

    /// What a guest gets for anything beyond the one room.
    pub(crate) fn one_room_only() -> Self {
        let text =
            "This server is open for one room only; join it by its code, or start nim-server.";
        Self::new(Refusal::OneRoomOnly, text)
    }
}

impl From<crate::nim::BadRules> for Refused {
    fn from(why: crate::nim::BadRules) -> Self {
        Self(Refusal::BadRules, why.to_string())
    }
}

impl From<Refused> for ServerMessage {
    fn from(Refused(reason, text): Refused) -> Self {
        Self::Refused { reason, text }
    }
}
