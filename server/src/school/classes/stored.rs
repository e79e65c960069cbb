//! A class and its pupils as they are stored.

use std::collections::BTreeMap;

use nim_protocol::{Direction, Move, PupilRecord, RoomCode, Secret, Switches};
use nim_rules::{Position, Ruleset};

use crate::game::PlayerId;
use crate::sign_in::SignInCode;

/// What a pupil is called in stored games and logs, and to anyone outside the class.
pub(crate) const PUPIL: &str = "Pupil";

/// A class, without its pupils.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub(crate) code: RoomCode,
    pub(crate) name: String,
    pub(crate) teacher: PlayerId,
    pub(crate) switches: Switches,
    pub(crate) direction: Option<Direction>,
    pub(crate) poll: Option<Poll>,
}

/// A position that has been put to a class. Each pupil holds their own answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Poll {
    pub(crate) number: u32,
    pub(crate) rules: Ruleset,
    pub(crate) piles: Position,
    pub(crate) revealed: bool,
}

/// A player who belongs to a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pupil {
    pub(crate) id: PlayerId,
    pub(crate) class: RoomCode,
    pub(crate) name: String,
    pub(crate) sign_in: SignInCode,
    pub(crate) record: PupilRecord,
    pub(crate) coins: u32,
    /// Their latest answer, with the number of its poll.
    pub(crate) answer: Option<(u32, Move)>,
}

/// A whole class, at rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stored {
    pub(crate) settings: Settings,
    pub(crate) pupils: BTreeMap<PlayerId, Pupil>,
}

/// A change to a class that must be stored. Repeating one does no harm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Settings(Settings),
    Pupil(Pupil),
    /// Lets a device in as a pupil.
    Device(PlayerId, Secret),
    /// Signs a pupil out everywhere.
    SignOut(PlayerId),
    RemovePupil(PlayerId),
    /// Comes after the removal of each of its pupils.
    Delete(RoomCode),
}

impl PlayerId {
    /// The pupil whom a teacher's page knows by `number`. The hub draws pupils' ids below zero,
    /// where the store, which counts up, never gives one out.
    pub(crate) fn of_pupil(number: u64) -> Self {
        Self(0_i64.saturating_sub_unsigned(number))
    }

    /// Whether this is or was a pupil.
    pub(crate) fn is_pupil(self) -> bool {
        self.0 < 0
    }

    /// The number by which a teacher's page knows this pupil.
    pub(crate) fn pupil_number(self) -> u64 {
        self.0.unsigned_abs()
    }
}
