//! Who waits for which rules, which games are public, and the room codes.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use nim_protocol::{First, Offer, RoomCode, Seeker, ServerMessage, Takes};
use nim_rules::Ruleset;

use super::ledger::Ledger;
use super::table::TableId;
use super::{ConnId, Group, Members, Person};
use crate::takes;

/// How many closed rooms are remembered, in order to call them finished.
const CLOSED_CODES_KEPT: usize = 1_000;
/// How many seekers, games or seats one answer lists.
pub(crate) const MOST_LISTED: usize = 24;

/// Someone who waits for a match.
pub(super) struct Waiter {
    pub(super) person: Person,
    /// The version of the protocol that they speak.
    version: u16,
    pub(super) group: Option<Group>,
    pub(super) rules: Ruleset,
    pub(super) first: First,
    /// Whether they are a person who leaves the start and the first mover to the server.
    pub(super) rated: bool,
    /// How many newcomers they have been told of, so that nobody can flood their screen.
    told: usize,
}

impl Waiter {
    /// Someone who has just asked.
    pub(super) fn new(
        person: Person,
        version: u16,
        group: Option<Group>,
        rules: Ruleset,
        first: First,
        bot: bool,
    ) -> Self {
        let rated = !bot && first == First::Random && rules.is_unchanged();
        Self { person, version, group, rules, first, rated, told: 0 }
    }

    /// Whether someone in `group` who speaks `version` could take up their offer.
    fn is_for(&self, group: Option<Group>, version: u16) -> bool {
        self.group == group && self.rules.preset.game.since_version() <= version
    }

    /// How such a person sees it.
    fn to_wire(&self, members: &Members) -> (Takes, Seeker) {
        let player = self.person.key.player;
        let name = members.private_name(Some(player), player).unwrap_or(&self.person.name).into();
        let seeker = Seeker { name, rules: self.rules.to_wire(), piles: self.rules.start.clone() };
        (takes::asked_for(&self.rules.pile_rules), seeker)
    }
}

/// The ways to find a game or an opponent. Each group has lists of its own, and `None` is everyone else.
#[derive(Default)]
pub(super) struct Lobby {
    pub(super) waiters: BTreeMap<ConnId, Waiter>,
    /// Never two in a group for the same rules: the second is paired with the first.
    by_rules: HashMap<(Option<Group>, Ruleset), ConnId>,
    public: HashMap<Option<Group>, BTreeSet<TableId>>,
    rooms: HashMap<RoomCode, TableId>,
    closed: VecDeque<RoomCode>,
}

impl Lobby {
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

    /// The games that anyone in `group` may watch, oldest first.
    pub(super) fn public(&self, group: Option<Group>) -> &BTreeSet<TableId> {
        static NONE: BTreeSet<TableId> = BTreeSet::new();
        self.public.get(&group).unwrap_or(&NONE)
    }

    /// Lists a game in `group`, or takes it off the list.
    pub(super) fn set_public(&mut self, group: Option<Group>, table: TableId, listed: bool) {
        let games = self.public.entry(group).or_default();
        let _ = if listed { games.insert(table) } else { games.remove(&table) };
        if games.is_empty() {
            self.public.remove(&group);
        }
    }

    /// Whoever waits for the same game as `other`.
    pub(super) fn waiter_like(&self, other: &Waiter) -> Option<(ConnId, &Waiter)> {
        let conn = *self.by_rules.get(&(other.group, other.rules.clone()))?;
        Some((conn, self.waiters.get(&conn)?))
    }

    /// Makes `conn` wait, and tells it and those who wait for other rules of each other.
    pub(super) fn add_waiter(
        &mut self,
        conn: ConnId,
        waiter: Waiter,
        members: &Members,
        ledger: &mut Ledger,
    ) {
        let (takes, waiting) = self.seekers(waiter.group, waiter.version, members);
        if !waiting.is_empty() {
            ledger.send_all(conn, takes::ahead_of(takes, ServerMessage::OthersWaiting { waiting }));
        }
        let others = self.waiters.iter_mut().filter(|(_, it)| waiter.is_for(it.group, it.version));
        for (&other, theirs) in others.take(MOST_LISTED) {
            theirs.told += 1;
            if theirs.told <= MOST_LISTED {
                let (takes, seeker) = waiter.to_wire(members);
                let news = ServerMessage::OthersWaiting { waiting: vec![seeker] };
                ledger.send_all(other, takes::ahead_of([takes], news));
            }
        }
        self.by_rules.insert((waiter.group, waiter.rules.clone()), conn);
        self.waiters.insert(conn, waiter);
    }

    /// Ends the wait of `conn`.
    pub(super) fn remove_waiter(&mut self, conn: ConnId) {
        self.waiters
            .remove(&conn)
            .map(|waiter| self.by_rules.remove(&(waiter.group, waiter.rules)));
    }

    /// Those who have been connected longest among the waiters for someone in `group` who speaks `version`.
    pub(super) fn seekers(
        &self,
        group: Option<Group>,
        version: u16,
        members: &Members,
    ) -> (Vec<Takes>, Vec<Seeker>) {
        self.offers(group, version, members).map(|(takes, offer)| (takes, offer.seeker)).unzip()
    }

    /// The same, with all that they ask for.
    pub(super) fn offers(
        &self,
        group: Option<Group>,
        version: u16,
        members: &Members,
    ) -> impl Iterator<Item = (Takes, Offer)> {
        let waiters = self.waiters.values().filter(move |waiter| waiter.is_for(group, version));
        waiters.take(MOST_LISTED).map(|waiter| {
            let (takes, seeker) = waiter.to_wire(members);
            (takes, Offer { seeker, first: waiter.first, rated: waiter.rated })
        })
    }

    /// Whether nothing is left in the lobby but its memory of closed rooms.
    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.by_rules.is_empty() && self.public.is_empty() && self.rooms.is_empty()
    }
}
