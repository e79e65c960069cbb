//! A tournament and its entrants as they are stored, and the order of the standings.

use std::cmp::Ordering;

use nim_protocol::{Phase, RoomCode};
use nim_rules::Ruleset;
use nim_rules::review::Chances;

use crate::game::{PlayerId, SeatKey};

/// A tournament, without its entrants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub(crate) code: RoomCode,
    /// A later tournament has a larger one.
    pub(crate) number: u32,
    pub(crate) organiser: PlayerId,
    /// The class that it is for.
    pub(crate) class: Option<RoomCode>,
    /// Their start is the largest that is drawn.
    pub(crate) rules: Ruleset,
    pub(crate) seconds: u32,
    pub(crate) seconds_left: u32,
    pub(crate) phase: Phase,
}

/// One row of the standings: a person, or one of a person's programs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredEntrant {
    /// Names their seat in each pairing.
    pub(crate) key: SeatKey,
    /// The name that they came with, and the same made unique in the tournament.
    pub(crate) asked_name: String,
    pub(crate) name: String,
    pub(crate) bot: bool,
    pub(crate) on_break: bool,
    pub(crate) points: u32,
    pub(crate) games: u32,
    pub(crate) chances: Chances,
    /// By place in the order of entering.
    pub(crate) last_opponent: Option<usize>,
}

impl StoredEntrant {
    /// Puts the better first: by points, and then by the share of chances kept.
    pub(crate) fn standing(&self, other: &Self) -> Ordering {
        let share = |a: Chances, b: Chances| u64::from(a.kept) * u64::from(b.had.max(1));
        (other.points.cmp(&self.points)).then_with(|| {
            share(other.chances, self.chances).cmp(&share(self.chances, other.chances))
        })
    }
}

/// A whole tournament, at rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredTournament {
    pub(crate) settings: Settings,
    /// In the order of entering.
    pub(crate) entrants: Vec<StoredEntrant>,
}

/// A change to a tournament that must be stored. Repeating one does no harm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Settings(Settings),
    /// The entrant at this place in the order of entering.
    Entrant(RoomCode, usize, StoredEntrant),
    Delete(RoomCode),
}
