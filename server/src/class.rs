//! A class and its pupils as they are stored, and the sign-in codes that name players.

use std::collections::BTreeMap;
use std::fmt;

use nim_protocol::{Direction, Move, PupilRecord, RoomCode, Secret, Switches};
use nim_rules::{Position, Ruleset};
use rand::Rng;

use crate::game::PlayerId;
use crate::names;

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

/// Twelve letters, which at two guesses a second nobody finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SignInCode(pub(crate) [u8; 12]);

impl SignInCode {
    /// A new one.
    pub(crate) fn draw(dice: &mut impl Rng) -> Self {
        Self(names::code_letters(dice))
    }

    /// The code that someone typed, in any case and with any dashes or spaces.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let letters: Vec<u8> = names::key(text)
            .chars()
            .filter(|c| c.is_alphanumeric())
            .map(|c| c.try_into().ok())
            .collect::<Option<_>>()?;
        letters.to_ascii_uppercase().try_into().ok().map(Self)
    }
}

impl fmt::Display for SignInCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.0.chunks(4).map(String::from_utf8_lossy).collect();
        f.write_str(&groups.join("-"))
    }
}

impl fmt::Debug for SignInCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SignInCode(..)")
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_back_whatever_its_case_and_dashes() {
        let code = SignInCode(*b"BCDFGHJKMNPQ");
        assert_eq!(code.to_string(), "BCDF-GHJK-MNPQ");
        for text in ["BCDF-GHJK-MNPQ", "bcdfghjkmnpq", " bcdf – ghjk mnpq.", "ＢＣＤＦ-GHJK-MNPQ"]
        {
            assert_eq!(SignInCode::read(text), Some(code), "{text}");
        }
        assert_eq!(
            [SignInCode::read("BCDF-GHJK"), SignInCode::read("BCDF-GHJK-MNP龙")],
            [None, None]
        );
    }
}
