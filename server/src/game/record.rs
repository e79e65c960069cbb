//! What the hub and the store tell each other about a game.

use std::ops::RangeInclusive;

use nim_protocol::{self as wire, First, GameId, Move, Pair, RoomCode, SeatToken, Side};
use nim_rules::{Level, Position, Ruleset};

/// A player, as the store numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PlayerId(pub(crate) i64);

/// Someone whom the store knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    /// What games, logs and strangers call them.
    pub(crate) name: String,
    /// Their own name, if that is not for strangers. They cannot change it.
    pub(crate) private_name: Option<String>,
    /// How many of their unfinished games only the store holds.
    pub(crate) shelved: u32,
}

/// Names a seat for as long as its table lasts, rematches included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SeatKey {
    pub(crate) player: PlayerId,
    pub(crate) token: SeatToken,
}

impl SeatKey {
    /// Every key that `player` could have, for a search in an ordered map.
    pub(crate) fn all_of(player: PlayerId) -> RangeInclusive<Self> {
        let key = |byte: u8| Self { player, token: SeatToken([byte; 8]) };
        key(u8::MIN)..=key(u8::MAX)
    }
}

/// Who has a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    /// The free seat of a room.
    Nobody,
    Computer,
    /// Someone at the other player's device, who is no player of their own.
    Companion(String),
    Person {
        key: SeatKey,
        name: String,
    },
}

impl Occupant {
    /// The seat's key, if a person has it.
    pub(crate) fn key(&self) -> Option<SeatKey> {
        match self {
            Self::Person { key, .. } => Some(*key),
            Self::Nobody | Self::Computer | Self::Companion(_) => None,
        }
    }

    /// What to call them.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Nobody => "",
            Self::Computer => "Computer",
            Self::Person { name, .. } | Self::Companion(name) => name,
        }
    }
}

/// How the players came together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Venue {
    Computer {
        level: Level,
        seed: u64,
        first: First,
        /// Whether a win without a hint earns a coin.
        for_coin: bool,
        /// Whether it plays on from a position whose answer a review may have shown.
        is_retry: bool,
    },
    Match {
        /// Whether people play, from a start and a first mover that the server chose.
        rated: bool,
    },
    Room {
        /// The seat that is not the host's, in the room's first game.
        guest: Option<Side>,
    },
    /// At one device, whose connection moves for both.
    Together,
    /// By someone else's choice, as in a tournament.
    Arranged {
        /// Whether both players are people.
        rated: bool,
    },
}

/// How a game came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    PlayedOut,
    Resigned,
    OutOfTime,
    Left,
}

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) winner: Side,
    pub(crate) ending: Ending,
    pub(crate) coin: bool,
}

impl From<Outcome> for wire::Outcome {
    fn from(Outcome { winner, ending, coin }: Outcome) -> Self {
        let ending = match ending {
            Ending::PlayedOut => wire::Ending::PlayedOut,
            Ending::Resigned => wire::Ending::Resigned,
            Ending::OutOfTime => wire::Ending::OutOfTime,
            Ending::Left => wire::Ending::Left,
        };
        Self { winner, ending, coin }
    }
}

/// All of a game that its moves do not change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) id: GameId,
    pub(crate) rules: Ruleset,
    pub(crate) venue: Venue,
    pub(crate) code: Option<RoomCode>,
    /// Which game at its table this is, from 1.
    pub(crate) round: u32,
    /// Games won at the table before this one.
    pub(crate) score: Pair<u32>,
    pub(crate) seats: Pair<Occupant>,
    pub(crate) start: Position,
    pub(crate) hinted: bool,
    /// The turns on which the person had a hint.
    pub(crate) hinted_turns: Vec<u32>,
}

impl Header {
    /// The keys of the seats that people have.
    pub(crate) fn keys(&self) -> impl Iterator<Item = SeatKey> {
        self.seats.0.iter().filter_map(Occupant::key)
    }

    /// The side whose seat has this key.
    pub(crate) fn side_of(&self, key: SeatKey) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.seats[side].key() == Some(key))
    }

    /// The side on which `player` sits, or the first if they have both.
    pub(crate) fn side_played_by(&self, player: PlayerId) -> Option<Side> {
        self.keys().find(|key| key.player == player).and_then(|key| self.side_of(key))
    }

    /// Gives each player the other side.
    pub(crate) fn swap_sides(&mut self) {
        self.seats.0.reverse();
        self.score.0.reverse();
    }

    /// Whether the result changes ratings.
    pub(crate) fn is_rated(&self) -> bool {
        matches!(self.venue, Venue::Match { rated: true } | Venue::Arranged { rated: true })
    }

    /// Whether someone other than its players set this game up, and says what follows it.
    pub(crate) fn is_arranged(&self) -> bool {
        matches!(self.venue, Venue::Arranged { .. })
    }

    /// The oldest version of the protocol in which it can be played or watched.
    pub(crate) fn since_version(&self) -> u16 {
        if self.venue == Venue::Together { 3 } else { self.rules.preset.game.since_version() }
    }

    /// The free seat, while a room waits for its guest.
    pub(crate) fn vacancy(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.seats[side] == Occupant::Nobody)
    }
}

/// A whole game, at rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) header: Header,
    pub(crate) moves: Vec<Move>,
    /// Milliseconds left after the last move.
    pub(crate) clocks: Option<Pair<u32>>,
    pub(crate) outcome: Option<Outcome>,
}

/// One move of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LoggedMove {
    pub(crate) game: GameId,
    pub(crate) turn: u32,
    pub(crate) play: Move,
    pub(crate) clocks: Option<Pair<u32>>,
}
