//! Classes: who belongs to which, what that lets them see, and what their teacher has switched off.

mod orders;
mod pupils;
mod tiles;
mod views;

use std::collections::{BTreeMap, HashMap};

use nim_protocol::{Refusal, RoomCode, Secret, Switches, Tile};

pub(crate) use self::tiles::Practising;
use super::{ConnId, Session};
use crate::class::{Pupil, Settings, Stored};
use crate::game::{Header, Occupant, PlayerId};
use crate::refused::{OrRefused, Refused};

/// Whose lobby someone is in: their class's, or else everyone's.
pub(super) type Circle = Option<RoomCode>;

/// Every class on the server.
#[derive(Default)]
pub(super) struct Classes {
    by_code: BTreeMap<RoomCode, Class>,
    of_pupil: HashMap<PlayerId, RoomCode>,
}

struct Class {
    settings: Settings,
    desks: BTreeMap<PlayerId, Desk>,
    /// A teacher's page that has seen only older stamps than this must start afresh. Each
    /// start of the hub counts from a random stamp, so that a page is never misled by a restart.
    first_stamp: u64,
    last_stamp: u64,
}

/// A pupil, with all about them that is not stored.
struct Desk {
    pupil: Pupil,
    conns: Vec<ConnId>,
    /// The device that joined, so that it can repeat a request whose answer was lost.
    joined_with: Option<Secret>,
    /// Wrong answers since the last round that counted, and games lost since the last win.
    misses: u32,
    losses: u32,
    /// The tile as it last stood, with the stamp of its last change.
    shown: Option<(u64, Tile)>,
}

impl Desk {
    fn new(pupil: Pupil) -> Self {
        Self { pupil, conns: Vec::new(), joined_with: None, misses: 0, losses: 0, shown: None }
    }
}

impl Class {
    /// Whether its games wait: in a pause, and while a position is put to it.
    fn is_halted(&self) -> bool {
        self.settings.switches.paused || self.settings.poll.is_some()
    }
}

impl Classes {
    /// Adds a class that is new, or that the store had.
    pub(super) fn insert(&mut self, Stored { settings, pupils }: Stored, stamp: u64) {
        self.of_pupil.extend(pupils.keys().map(|&id| (id, settings.code)));
        let desks = pupils.into_iter().map(|(id, pupil)| (id, Desk::new(pupil))).collect();
        self.by_code.insert(
            settings.code,
            Class { settings, desks, first_stamp: stamp, last_stamp: stamp },
        );
    }

    /// Whether `code` names a class.
    pub(super) fn has(&self, code: RoomCode) -> bool {
        self.by_code.contains_key(&code)
    }

    /// Whether there is any class at all, without which a move need not look here.
    pub(super) fn any(&self) -> bool {
        !self.by_code.is_empty()
    }

    /// The class that `player` is a pupil of.
    pub(super) fn circle_of(&self, player: Option<PlayerId>) -> Circle {
        self.of_pupil.get(&player?).copied()
    }

    /// Whether `player` is in a class whose games wait.
    pub(super) fn halts(&self, player: PlayerId) -> bool {
        self.class_of(player).is_some_and(Class::is_halted)
    }

    /// Whether the games of the class `code` wait.
    pub(super) fn is_halted(&self, code: RoomCode) -> bool {
        self.by_code.get(&code).is_some_and(Class::is_halted)
    }

    /// Whether `viewer` is the teacher or a pupil of the class `code`.
    pub(super) fn is_in(&self, code: RoomCode, viewer: Option<PlayerId>) -> bool {
        self.title_for(code, viewer).is_some()
    }

    /// The name of the class `code`, if `viewer` is in it.
    pub(super) fn title_for(&self, code: RoomCode, viewer: Option<PlayerId>) -> Option<&str> {
        let class = self.by_code.get(&code).filter(|class| self.is_inside(class, viewer));
        class.map(|class| class.settings.name.as_str())
    }

    /// Whether `player` is the teacher of the class `code`.
    pub(super) fn is_taught_by(&self, code: RoomCode, player: PlayerId) -> bool {
        self.by_code.get(&code).is_some_and(|class| class.settings.teacher == player)
    }

    /// Each class as the store should have it.
    #[cfg(test)]
    pub(super) fn stored(&self) -> BTreeMap<RoomCode, Stored> {
        let stored = |class: &Class| Stored {
            settings: class.settings.clone(),
            pupils: class.desks.iter().map(|(&id, desk)| (id, desk.pupil.clone())).collect(),
        };
        self.by_code.iter().map(|(&code, class)| (code, stored(class))).collect()
    }

    fn class_of(&self, player: PlayerId) -> Option<&Class> {
        self.by_code.get(self.of_pupil.get(&player)?)
    }

    fn desk_mut(&mut self, player: PlayerId) -> Option<&mut Desk> {
        self.by_code.get_mut(self.of_pupil.get(&player)?)?.desks.get_mut(&player)
    }

    /// A class that does not exist is refused in the same words, so that this finds no codes.
    fn taught_by(&mut self, code: RoomCode, player: PlayerId) -> OrRefused<&mut Class> {
        let class = self.by_code.get_mut(&code).filter(|class| class.settings.teacher == player);
        class.ok_or_else(|| Refused::not_teacher(code))
    }

    /// Whether `viewer` is the teacher or a pupil of `class`.
    fn is_inside(&self, class: &Class, viewer: Option<PlayerId>) -> bool {
        viewer == Some(class.settings.teacher)
            || self.circle_of(viewer) == Some(class.settings.code)
    }

    /// What `viewer` may call whoever has a seat.
    pub(super) fn name_for<'a>(&'a self, viewer: Option<PlayerId>, seat: &'a Occupant) -> &'a str {
        let player = seat.key().map(|key| key.player);
        let class = player
            .and_then(|player| self.class_of(player))
            .filter(|class| self.is_inside(class, viewer));
        class
            .zip(player)
            .and_then(|(class, player)| class.desks.get(&player))
            .map_or(seat.name(), |desk| &desk.pupil.name)
    }
}

/// What a table needs to know about those at it.
#[derive(Clone, Copy)]
pub(super) struct People<'a> {
    pub(super) classes: &'a Classes,
    pub(super) sessions: &'a HashMap<ConnId, Session>,
}

impl<'a> People<'a> {
    /// What `conn` may call whoever has a seat.
    pub(super) fn name_for(self, conn: ConnId, seat: &'a Occupant) -> &'a str {
        self.classes.name_for(self.sessions.get(&conn).and_then(|session| session.player), seat)
    }

    /// Whether a pupil of any class plays.
    pub(super) fn has_pupil(self, header: &Header) -> bool {
        header.keys().any(|key| self.classes.of_pupil.contains_key(&key.player))
    }

    /// Whether a game waits for a class.
    pub(super) fn halts(self, header: &Header) -> bool {
        header.keys().any(|key| self.classes.halts(key.player))
    }

    /// Refuses with `reason` unless the class of each pupil in a game has `switch` on.
    pub(super) fn require(
        self,
        header: &Header,
        switch: fn(&Switches) -> bool,
        reason: Refusal,
        what: &str,
    ) -> OrRefused {
        let mut classes = header.keys().filter_map(|key| self.classes.class_of(key.player));
        match classes.all(|class| switch(&class.settings.switches)) {
            true => Ok(()),
            false => Err(Refused::switched_off(reason, what)),
        }
    }
}
