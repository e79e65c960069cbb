//! The parts of a game in progress.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{GameId, Level, RoomCode, Rules, SeatToken};

/// One of the two players, named for who moves first in this game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Side {
    /// Moves on the odd turns.
    First,
    /// Moves on the even turns.
    Second,
}

impl Side {
    /// Both sides, in the order of play.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opposing side.
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// The side that moves on `turn`, counted from 1.
    pub fn on_turn(turn: u32) -> Self {
        if turn % 2 == 1 { Self::First } else { Self::Second }
    }
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pair<T>(pub [T; 2]);

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}

/// A move as a person gives it, which may leave the pile unsaid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Wish {
    /// The pile, counted from 0; `None` means the only one left.
    pub pile: Option<u8>,
    /// How many pieces to take.
    pub count: u32,
}

/// A move that the server has played or recommends. It is spelled `B2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Move {
    /// The pile, counted from 0.
    pub pile: u8,
    /// How many pieces it takes.
    pub count: u32,
}

impl Move {
    /// The letter by which people name a pile: `A` for pile 0.
    pub fn letter(pile: usize) -> char {
        ('A'..='Z').nth(pile).unwrap_or('?')
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::letter(self.pile.into()), self.count)
    }
}

impl From<Move> for Wish {
    fn from(play: Move) -> Self {
        Self { pile: Some(play.pile), count: play.count }
    }
}

/// How a game came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Ending {
    /// It was played to the last piece.
    PlayedOut,
    /// The loser resigned.
    Resigned,
    /// The loser ran out of time.
    OutOfTime,
    /// The loser left, and the winner claimed the game.
    Left,
}

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outcome {
    /// Who won.
    pub winner: Side,
    /// How.
    pub ending: Ending,
    /// Whether the win earned a Nim Champ coin.
    pub coin: bool,
}

/// Whether a player is at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Presence {
    /// Connected.
    Here,
    /// The link dropped, and the seat is kept.
    Away {
        /// How long until the opponent may claim the win.
        grace_seconds: u32,
    },
    /// Away for longer than the grace: the opponent may claim the win.
    Overdue,
    /// Done with a finished game, so there will be no rematch.
    Left,
}

/// What everyone may know about one seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SeatView {
    /// The name of whoever sits here.
    pub name: String,
    /// Whether they are connected.
    pub presence: Presence,
    /// Games that they have won at this table.
    pub score: u32,
    /// Whether they have asked for a rematch.
    pub wants_rematch: bool,
}

/// All that a client needs to draw a game, at its start or on coming back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Snapshot {
    /// The game.
    pub game: GameId,
    /// Its rules.
    pub rules: Rules,
    /// The code by which it can be watched. With neither this nor a `level`, both players are at
    /// the receiver's device.
    pub code: Option<RoomCode>,
    /// The computer's level, when it is one of the players.
    pub level: Option<Level>,
    /// The receiver's side; `None` for someone who watches.
    pub you: Option<Side>,
    /// The token of the receiver's seat.
    pub token: Option<SeatToken>,
    /// The two seats.
    pub seats: Pair<SeatView>,
    /// The piles at the start.
    pub start: Vec<u32>,
    /// The piles now.
    pub piles: Vec<u32>,
    /// The turn about to be played, counted from 1.
    pub turn: u32,
    /// The last two moves, oldest first: all that a player can have missed.
    pub recent: Vec<Move>,
    /// Milliseconds left on each clock.
    pub clocks: Option<Pair<u32>>,
    /// The result, once there is one.
    pub outcome: Option<Outcome>,
}
