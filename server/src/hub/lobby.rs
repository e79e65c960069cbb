//! Who waits for which rules, which games are public, and the room codes.

use std::collections::{BTreeSet, HashMap, VecDeque};

use nim_protocol::{First, RoomCode, Seeker};
use rand::seq::IndexedRandom;

use super::ConnId;
use super::table::TableId;
use crate::game::Occupant;
use crate::nim::{Dice, Terms};

/// No I, L or O, which pass for 1 and 0; no U, which passes for V; and no other
/// vowel, so that a code spells no word.
const CODE_LETTERS: &[u8] = b"BCDFGHJKMNPQRSTVWXYZ";
/// How many closed rooms are remembered, in order to call them finished.
const CLOSED_CODES_KEPT: usize = 1_000;
/// How many seekers and how many games one answer lists.
pub(super) const MOST_LISTED: usize = 24;

/// Someone who waits for a match.
pub(super) struct Waiter {
    pub(super) conn: ConnId,
    pub(super) occupant: Occupant,
    pub(super) first: First,
}

/// The ways to find a game or an opponent.
#[derive(Default)]
pub(super) struct Lobby {
    /// Never two for the same terms: the second is paired with the first.
    pub(super) waiters: HashMap<Terms, Waiter>,
    pub(super) public: BTreeSet<TableId>,
    rooms: HashMap<RoomCode, TableId>,
    closed: VecDeque<RoomCode>,
}

impl Lobby {
    /// A code that no room has.
    pub(super) fn fresh_code(&self, dice: &mut Dice) -> RoomCode {
        loop {
            let letters: String =
                (0..5).filter_map(|_| CODE_LETTERS.choose(dice)).map(|&c| char::from(c)).collect();
            match letters.parse() {
                Ok(code) if !self.rooms.contains_key(&code) => return code,
                _ => {}
            }
        }
    }

    /// The table that `code` names.
    pub(super) fn room(&self, code: RoomCode) -> Option<TableId> {
        self.rooms.get(&code).copied()
    }

    /// Whether `code` named a room not long ago.
    pub(super) fn was_room(&self, code: RoomCode) -> bool {
        self.closed.contains(&code)
    }

    /// Makes `code` name `table`.
    pub(super) fn open_room(&mut self, code: RoomCode, table: TableId) {
        self.rooms.insert(code, table);
    }

    /// Frees `code`.
    pub(super) fn close_room(&mut self, code: RoomCode) {
        self.rooms.remove(&code);
        self.closed.truncate(CLOSED_CODES_KEPT - 1);
        self.closed.push_front(code);
    }

    /// Those who have been connected longest among the waiters.
    pub(super) fn seekers(&self) -> Vec<Seeker> {
        let mut waiters: Vec<_> = self.waiters.iter().collect();
        waiters.sort_unstable_by_key(|(_, waiter)| waiter.conn);
        let seeker = |(terms, waiter): (&Terms, &Waiter)| Seeker {
            name: waiter.occupant.name().into(),
            rules: terms.to_rules(),
            piles: terms.piles.clone(),
        };
        waiters.into_iter().take(MOST_LISTED).map(seeker).collect()
    }

    /// Whether nothing is left in the lobby but its memory of closed rooms.
    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.waiters.is_empty() && self.public.is_empty() && self.rooms.is_empty()
    }
}
