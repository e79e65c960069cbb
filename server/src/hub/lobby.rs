//! Who waits for which rules, which games are public, and the room codes.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use nim_protocol::{First, RoomCode, Seeker, ServerMessage};
use rand::seq::IndexedRandom;

use super::ledger::Ledger;
use super::table::TableId;
use super::{ConnId, Person};
use crate::nim::{Dice, Ruleset};

/// No I, L or O, which pass for 1 and 0; no U, which passes for V; and no other
/// vowel, so that a code spells no word.
const CODE_LETTERS: &[u8] = b"BCDFGHJKMNPQRSTVWXYZ";
/// How many closed rooms are remembered, in order to call them finished.
const CLOSED_CODES_KEPT: usize = 1_000;
/// How many seekers, games or seats one answer lists.
pub(crate) const MOST_LISTED: usize = 24;

/// Someone who waits for a match.
pub(super) struct Waiter {
    pub(super) person: Person,
    pub(super) rules: Ruleset,
    pub(super) first: First,
    /// How many newcomers they have been told of, so that nobody can flood their screen.
    told: usize,
}

impl Waiter {
    /// Someone who has just asked.
    pub(super) fn new(person: Person, rules: Ruleset, first: First) -> Self {
        Self { person, rules, first, told: 0 }
    }

    fn to_wire(&self) -> Seeker {
        let piles = self.rules.start.as_deref().map(<[u32]>::to_vec);
        Seeker { name: self.person.name.clone(), rules: self.rules.to_wire(), piles }
    }
}

/// The ways to find a game or an opponent.
#[derive(Default)]
pub(super) struct Lobby {
    pub(super) waiters: BTreeMap<ConnId, Waiter>,
    /// Never two for the same rules: the second is paired with the first.
    by_rules: HashMap<Ruleset, ConnId>,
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

    /// Frees `code`, and remembers it if its room is `finished`.
    pub(super) fn close_room(&mut self, code: RoomCode, finished: bool) {
        self.rooms.remove(&code);
        if finished {
            self.closed.truncate(CLOSED_CODES_KEPT - 1);
            self.closed.push_front(code);
        }
    }

    /// Whoever waits for `rules`.
    pub(super) fn waiter_for(&self, rules: &Ruleset) -> Option<(ConnId, &Waiter)> {
        let conn = *self.by_rules.get(rules)?;
        Some((conn, self.waiters.get(&conn)?))
    }

    /// Makes `conn` wait, and tells it and those who wait for other rules of each other.
    pub(super) fn add_waiter(&mut self, conn: ConnId, waiter: Waiter, ledger: &mut Ledger) {
        if !self.waiters.is_empty() {
            ledger.send(conn, ServerMessage::OthersWaiting { waiting: self.seekers() });
        }
        for (&other, theirs) in self.waiters.iter_mut().take(MOST_LISTED) {
            theirs.told += 1;
            if theirs.told <= MOST_LISTED {
                ledger
                    .send(other, ServerMessage::OthersWaiting { waiting: vec![waiter.to_wire()] });
            }
        }
        self.by_rules.insert(waiter.rules.clone(), conn);
        self.waiters.insert(conn, waiter);
    }

    /// Ends the wait of `conn`.
    pub(super) fn remove_waiter(&mut self, conn: ConnId) {
        self.waiters.remove(&conn).map(|waiter| self.by_rules.remove(&waiter.rules));
    }

    /// Those who have been connected longest among the waiters.
    pub(super) fn seekers(&self) -> Vec<Seeker> {
        self.waiters.values().take(MOST_LISTED).map(Waiter::to_wire).collect()
    }

    /// Whether nothing is left in the lobby but its memory of closed rooms.
    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.by_rules.is_empty() && self.public.is_empty() && self.rooms.is_empty()
    }
}
