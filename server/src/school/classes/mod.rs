//! Classes: who belongs to which, and what their teacher has switched off.

mod orders;
mod pupils;
mod roster;
pub(super) mod sql;
mod stored;
mod tiles;
mod views;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use nim_protocol::{CodeKind, Exercise, Refusal, RoomCode, Secret, Tile};
use nim_rules::Dice;
use rand::RngExt;

pub(super) use self::stored::{Change, StoredClass};
#[cfg(test)]
pub(super) use self::stored::{Poll, Settings, StoredPupil};
pub(crate) use self::tiles::Practising;
use crate::game::PlayerId;
use crate::hub::{ConnId, Group, Hub, Member, News, Terms};
use crate::refused::{OrRefused, Refused};

pub(super) const REMOVED: &str = "You are no longer in this class.";

/// Every class on the server.
pub(crate) struct Classes {
    by_code: BTreeMap<RoomCode, Class>,
    of_pupil: HashMap<PlayerId, RoomCode>,
    /// What each pupil's connection is practising, and since when.
    exercises: HashMap<ConnId, (Exercise, Duration)>,
    /// The list that each class's teacher is in the middle of sending.
    drafts: HashMap<RoomCode, roster::Draft>,
    /// How many classes there may be.
    pub(super) most: u32,
    dice: Dice,
    unsaved: Vec<Change>,
}

/// A class, with all about it that is not stored.
pub(super) struct Class {
    settings: stored::Settings,
    pupils: BTreeMap<PlayerId, Pupil>,
    /// A teacher's page that has seen only older stamps than this must start afresh. Each
    /// start of the server counts from a random stamp, so that a page is never misled by a restart.
    first_stamp: u64,
    last_stamp: u64,
}

/// A pupil, with all about them that is not stored.
struct Pupil {
    stored: stored::StoredPupil,
    /// The device that joined, so that it can repeat a request whose answer was lost.
    joined_with: Option<Secret>,
    /// Wrong answers since the last round that counted, and games lost since the last win.
    misses: u32,
    losses: u32,
    /// The tile as it last stood, with the stamp of its last change.
    shown: Option<(u64, Tile)>,
}

impl Pupil {
    fn new(stored: stored::StoredPupil) -> Self {
        Self { stored, joined_with: None, misses: 0, losses: 0, shown: None }
    }
}

impl Class {
    /// Whether its games wait: in a pause, and while a position is put to it.
    fn is_halted(&self) -> bool {
        self.settings.switches.paused || self.settings.poll.is_some()
    }

    fn group(&self) -> Group {
        Group { code: self.settings.code, leader: self.settings.teacher }
    }

    /// All that the hub needs to know of a pupil.
    fn member(&self, pupil: &Pupil) -> (PlayerId, Member) {
        let switches = self.settings.switches;
        let terms = Terms { halted: self.is_halted(), hints: switches.hints, chat: switches.chat };
        (pupil.stored.id, Member { group: self.group(), name: pupil.stored.name.clone(), terms })
    }

    fn members(&self) -> impl Iterator<Item = (PlayerId, Member)> {
        self.pupils.values().map(|pupil| self.member(pupil))
    }
}

impl Classes {
    /// Takes up the classes that the store had, of which there may be `most`.
    pub(super) fn new(hub: &mut Hub, most: u32, dice: Dice, saved: Vec<StoredClass>) -> Self {
        let (by_code, of_pupil, exercises, drafts, unsaved) = Default::default();
        let mut classes = Self { by_code, of_pupil, exercises, drafts, most, dice, unsaved };
        saved.into_iter().for_each(|class| classes.insert(hub, class));
        classes
    }

    /// Does what the hub's news means for a class.
    pub(super) fn hear(&mut self, hub: &mut Hub, news: &News) {
        match *news {
            News::Connected(player) => self.tell_state(hub, &[player]),
            News::Left(conn) => {
                self.stop_practising(conn);
                self.drafts.retain(|_, draft| draft.from != conn);
            }
            News::GameEnded(_, ref game) => self.credit_pupils(hub, game),
            _ => {}
        }
    }

    /// What has changed since this was last called.
    pub(super) fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.unsaved)
    }

    /// Each class's teacher, with its code.
    pub(super) fn owners(&self) -> impl Iterator<Item = (PlayerId, RoomCode)> {
        self.by_code.values().map(|class| (class.settings.teacher, class.settings.code))
    }

    /// The pupils of the class `code`.
    pub(super) fn pupils_of(&self, code: RoomCode) -> Vec<PlayerId> {
        self.by_code.get(&code).into_iter().flat_map(|class| class.pupils.keys().copied()).collect()
    }

    /// Whether the teacher or a pupil of the class `code` is connected.
    pub(super) fn is_attended(&self, hub: &Hub, code: RoomCode) -> bool {
        self.by_code.get(&code).is_some_and(|class| {
            let mut people = class.pupils.keys().chain([&class.settings.teacher]);
            people.any(|&person| !hub.conns_of(person).is_empty())
        })
    }

    /// Whether the games of the class `code` wait.
    pub(super) fn is_halted(&self, code: RoomCode) -> bool {
        self.by_code.get(&code).is_some_and(Class::is_halted)
    }

    /// The name of the class `code`, if `viewer` is its teacher or its pupil.
    pub(super) fn title_for(
        &self,
        hub: &Hub,
        code: RoomCode,
        viewer: Option<PlayerId>,
    ) -> Option<&str> {
        let class =
            self.by_code.get(&code).filter(|class| hub.members().is_within(class.group(), viewer));
        class.map(|class| class.settings.name.as_str())
    }

    /// The class `code`, for its teacher. One that does not exist is refused in the same words, so
    /// that this finds no codes.
    pub(super) fn taught_by(&self, code: RoomCode, viewer: Option<PlayerId>) -> OrRefused<&Class> {
        let class = self.by_code.get(&code).filter(|class| Some(class.settings.teacher) == viewer);
        class.ok_or_else(|| not_teacher(code))
    }

    /// The pupil with this `number` in the class `code`, for its teacher.
    pub(crate) fn pupil_of(
        &self,
        teacher: PlayerId,
        code: RoomCode,
        number: u64,
    ) -> OrRefused<PlayerId> {
        self.taught_by(code, Some(teacher))?;
        self.pupil_in(code, number).map_err(|_| not_teacher(code))
    }

    /// Each class as the store should have it.
    #[cfg(test)]
    pub(super) fn stored(&self) -> BTreeMap<RoomCode, StoredClass> {
        let stored = |class: &Class| StoredClass {
            settings: class.settings.clone(),
            pupils: class.pupils.iter().map(|(&id, pupil)| (id, pupil.stored.clone())).collect(),
        };
        self.by_code.iter().map(|(&code, class)| (code, stored(class))).collect()
    }

    fn insert(&mut self, hub: &mut Hub, StoredClass { settings, pupils }: StoredClass) {
        let (code, stamp) = (settings.code, self.fresh_stamp());
        self.of_pupil.extend(pupils.keys().map(|&id| (id, code)));
        let pupils = pupils.into_iter().map(|(id, pupil)| (id, Pupil::new(pupil))).collect();
        let class = Class { settings, pupils, first_stamp: stamp, last_stamp: stamp };
        hub.reserve_code(code, Some((CodeKind::Class, "class")));
        hub.set_members(class.members());
        self.by_code.insert(code, class);
    }

    fn store(&mut self, hub: &mut Hub, change: Change) {
        self.unsaved.push(change);
        hub.await_commit();
    }

    /// A stamp that JavaScript can hold exactly, with room to count up from it.
    fn fresh_stamp(&mut self) -> u64 {
        self.dice.random_range(1..1 << 52)
    }

    fn class(&self, code: RoomCode) -> OrRefused<&Class> {
        let missing = || Refused(Refusal::NoSuchRoom, format!("There is no class {code} here."));
        self.by_code.get(&code).ok_or_else(missing)
    }

    fn class_of(&self, player: PlayerId) -> Option<&Class> {
        self.by_code.get(self.of_pupil.get(&player)?)
    }

    /// The pupil who has this `number` in the class `code`.
    pub(super) fn pupil_in(&self, code: RoomCode, number: u64) -> OrRefused<PlayerId> {
        let id = Some(stored::pupil_id(number)).filter(|id| self.of_pupil.get(id) == Some(&code));
        id.ok_or_else(|| Refused::new(Refusal::NotNow, "That pupil is not in the class."))
    }

    fn pupil_mut(&mut self, player: PlayerId) -> Option<&mut Pupil> {
        self.by_code.get_mut(self.of_pupil.get(&player)?)?.pupils.get_mut(&player)
    }

    /// Whether `player` was a pupil, and is one no more.
    pub(super) fn is_removed(&self, player: PlayerId) -> bool {
        stored::is_pupil_id(player) && !self.of_pupil.contains_key(&player)
    }
}

fn not_teacher(code: RoomCode) -> Refused {
    Refused(
        Refusal::NotTeacher,
        format!(
            "You are not the teacher of a class {code} here, or it has been deleted. If you made it on another device, sign in with your code from there."
        ),
    )
}
