//! A class and its pupils as they are stored.

use std::collections::BTreeMap;

use nim_protocol::{Direction, Move, PupilRecord, RoomCode, Secret, Switches};
use nim_rules::{Position, Ruleset};

use crate::game::PlayerId;
use crate::sign_in::SignInCode;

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
pub(crate) struct StoredPupil {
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
pub(crate) struct StoredClass {
    pub(crate) settings: Settings,
    pub(crate) pupils: BTreeMap<PlayerId, StoredPupil>,
}

/// A change to a class that must be stored. Repeating one does no harm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Settings(Settings),
    Pupil(StoredPupil),
    /// Lets a device in as a pupil.
    Device(PlayerId, Secret),
    /// Signs a pupil out everywhere.
    SignOut(PlayerId),
    RemovePupil(PlayerId),
    /// Comes after the removal of each of its pupils.
    Delete(RoomCode),
}

/// The pupil whom a teacher's page knows by `number`. Pupils' ids are drawn below zero, where the
/// store, which counts up, never gives one out.
pub(super) fn pupil_id(number: u64) -> PlayerId {
    PlayerId(0_i64.saturating_sub_unsigned(number))
}

/// The number by which a teacher's page knows a pupil.
pub(super) fn pupil_number(id: PlayerId) -> u64 {
    id.0.unsigned_abs()
}

/// Whether `id` is or was a pupil's.
pub(super) fn is_pupil_id(id: PlayerId) -> bool {
    id.0 < 0
}
