//! Why the server said no. Each travels with a sentence for a person.

use serde::{Deserialize, Serialize};

/// Why a request was refused. Nothing changed, and the connection stays open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Refusal {
    /// The setup does not make a game.
    BadRules,
    /// The connection has no seat in the game that it named.
    NotYourGame,
    /// The game is over.
    GameOver,
    /// It is the other player's turn.
    NotYourTurn,
    /// The move names a turn other than the present one.
    WrongTurn,
    /// Several piles are left, and the move names none.
    WhichPile,
    /// The game has no such pile.
    NoSuchPile,
    /// The rules do not allow taking that many.
    CountNotAllowed,
    /// The pile holds fewer than that.
    NotEnough,
    /// The move would take the last piece in a game where that loses.
    LastPiece,
    /// No room has that code.
    NoSuchRoom,
    /// Every seat of the room, or every place in the class or the tournament, is taken.
    RoomFull,
    /// The room's game has finished.
    RoomFinished,
    /// There is no such game to resume, watch or review.
    NoSuchGame,
    /// Another program on the same computer is running that game.
    PlayedElsewhere,
    /// The connection is already in an unfinished game.
    AlreadyPlaying,
    /// The game has not started, or has not finished, as the request needs.
    NotNow,
    /// The opponent has not been away for the whole grace.
    TooEarlyToClaim,
    /// A player has left or declined, so there is no rematch.
    OpponentLeft,
    /// Hints are given only against the computer.
    NoHintsBetweenPeople,
    /// The server has chat turned off.
    ChatOff,
    /// The chat line is empty or too long.
    BadChat,
    /// Chat lines are coming too fast.
    ChatTooFast,
    /// The player has too many rooms or unfinished games.
    TooManyGames,
    /// The request needs a name, and the connection gave none that will do.
    NameNeeded,
    /// This server is open to the LAN for one room alone.
    OneRoomOnly,
    /// The store cannot be read or written just now.
    StoreFailing,
    /// The message is out of place, or asks for too much at once.
    Unexpected,
    /// From version 2, and only in a `Reply`: only a class's teacher, a tournament's organiser or the server's owner may do that.
    NotTeacher,
    /// From version 3: someone in the class has that name.
    NameTaken,
    /// From version 3: the pupil's teacher has turned hints off.
    HintsOff,
    /// From version 3: the class takes no newcomers, or the tournament is for a class of others.
    NotAdmitted,
    /// From version 3: the player or the server has as many classes or tournaments as it may.
    OverLimit,
    /// From version 3: a class's name, a list of names or a sign-in code cannot be read.
    BadText,
    /// From version 3: nobody has that sign-in code.
    UnknownSignIn,
}

/// Why the server is closing the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum CloseReason {
    /// The server is stopping. Stored games go on when it is back.
    ShuttingDown,
    /// The server, or this address's share of it, is full.
    Full,
    /// A frame was too large, unreadable or out of place.
    Malformed,
    /// The handshake took too long, or the client fell silent.
    TimedOut,
    /// The client does not read what it is sent.
    NotReading,
    /// Another connection has taken this one's seat. Do not reconnect.
    SeatTaken,
    /// The name is empty or too long.
    BadName,
    /// Too many new players have come from this address.
    TooManyPlayers,
    /// The store cannot record a new player just now.
    StoreFailing,
    /// From version 3: the player has been deleted, or is no longer in their class. Do not reconnect.
    Removed,
    /// From version 3: the pupil's teacher has renewed their sign-in code. Do not reconnect.
    SignedOut,
}

impl Refusal {
    /// The reason that a peer of `version` is given for this one.
    pub fn for_version(self, version: u16) -> Self {
        match self {
            _ if version >= 3 => self,
            Self::NameTaken => Self::AlreadyPlaying,
            Self::HintsOff => Self::NoHintsBetweenPeople,
            Self::NotAdmitted => Self::RoomFull,
            Self::OverLimit => Self::TooManyGames,
            Self::BadText => Self::BadRules,
            Self::UnknownSignIn => Self::NoSuchRoom,
            _ => self,
        }
    }
}

impl CloseReason {
    /// The reason that a peer of `version` is given for this one.
    pub fn for_version(self, version: u16) -> Self {
        match self {
            Self::Removed | Self::SignedOut if version < 3 => Self::SeatTaken,
            _ => self,
        }
    }
}
