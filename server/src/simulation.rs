//! For tests, and no part of the stable interface: the real hub in virtual time,
//! with a store that commits only when told to, and a mailbox for each connection.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use nim_protocol::{ClientMessage, GameId, NEWEST_VERSION, Secret, ServerMessage};
use nim_rules::dice_for;

use crate::game::{Game, Player, PlayerId, Ratings, Record, SeatKey};
pub use crate::hub::ConnId;
use crate::hub::{Effect, Event, Hub, Policy, Wanted, Write};
use crate::limits::Limits;
use crate::names::PUPIL;
use crate::requests::{self, Visitor, Work};
use crate::school::simulation::Committed;
use crate::school::{Changes, Saved, School};

pub(super) const GRACE: Duration = Duration::from_secs(60);

/// A hub and its school, whose every draw follows from `seed` and the number of the `start`.
fn start(seed: u64, start: u32, saved: Saved, unfinished: Vec<Game>) -> (Hub, School) {
    let policy = Policy { grace: GRACE, rooms_per_player: 3, games_per_player: 5 };
    let limits = Limits { classes: 3, tournaments: 3, ..Limits::default() };
    let mut hub = Hub::new(policy, dice_for(seed, start, 0), Ratings::new());
    let mut school = School::new(&mut hub, limits, dice_for(seed, start, 2), saved);
    hub.restore(unfinished);
    school.catch_up(&mut hub);
    (hub, school)
}

/// The hub, and all that it acts on.
pub struct Rig {
    pub(super) hub: Hub,
    pub(super) school: School,
    pub(super) now: Duration,
    pub(super) live: BTreeMap<GameId, Record>,
    pub(super) shelf: Vec<Record>,
    pub(super) finished: Vec<Record>,
    pub(super) committed: Committed,
    pub(super) committing: Option<(Vec<Write>, Option<Changes>)>,
    pub(super) commits_at_once: bool,
    pub(super) mail: BTreeMap<ConnId, Vec<ServerMessage>>,
    pub(super) closed: BTreeSet<ConnId>,
    visitors: BTreeMap<ConnId, Visitor>,
    seed: u64,
    connections: u64,
}

impl Rig {
    /// A hub with nobody at it, whose every draw follows from `seed`.
    pub fn new(seed: u64) -> Self {
        let (hub, school) = start(seed, 0, Saved::default(), Vec::new());
        Self {
            hub,
            school,
            now: Duration::ZERO,
            live: BTreeMap::new(),
            shelf: Vec::new(),
            finished: Vec::new(),
            committed: Committed::default(),
            committing: None,
            commits_at_once: true,
            mail: BTreeMap::new(),
            closed: BTreeSet::new(),
            visitors: BTreeMap::new(),
            seed,
            connections: 0,
        }
    }

    /// Connects the player with this number, who unless a pupil is called `P` and that number.
    pub fn connect(&mut self, player: i64) -> ConnId {
        self.connect_as(player, false)
    }

    pub(super) fn connect_as(&mut self, player: i64, guest: bool) -> ConnId {
        self.connect_with(player, guest, NEWEST_VERSION)
    }

    pub(crate) fn connect_with(&mut self, player: i64, guest: bool, version: u16) -> ConnId {
        self.connections += 1;
        let conn = ConnId(self.connections);
        let id = PlayerId(player);
        // Pupils have ids below zero.
        let name = if player < 0 { PUPIL.into() } else { format!("P{player}") };
        let seats = self.shelf.iter().flat_map(|record| record.header.keys());
        let player = Player {
            id,
            name,
            private_name: None,
            shelved: seats.filter(|key| key.player == id).count() as u32,
        };
        let visitor = Visitor {
            player: Some(player.clone()),
            secret: Secret([0; 16]),
            guest,
            may_chat: true,
            version,
            pile_rules: Vec::new(),
        };
        self.visitors.insert(conn, visitor);
        self.event(Event::Connected(conn, Some(Box::new(player)), version));
        conn
    }

    /// Sends a message that the hub answers.
    pub fn send(&mut self, conn: ConnId, request: ClientMessage) {
        match requests::admit(request, self.visitors.get_mut(&conn).unwrap()).1 {
            Work::Hub(command) => self.event(Event::Command(conn, command)),
            Work::Answer(answer) => self.mail.entry(conn).or_default().push(*answer),
            Work::Nobody => {}
            Work::School(ask) => {
                self.handle(Event::Tick);
                self.school.answer(&mut self.hub, conn, *ask);
                self.carry_out();
            }
            Work::Beside(_) => panic!("only the hub and the school are simulated"),
        }
    }

    /// Drops a connection.
    pub fn disconnect(&mut self, conn: ConnId) {
        self.event(Event::Disconnected(conn));
    }

    /// Whether the hub has closed a connection.
    pub fn is_closed(&self, conn: ConnId) -> bool {
        self.closed.contains(&conn)
    }

    /// Sends a request, and returns all that the connection has been sent since it last looked.
    pub fn ask(&mut self, conn: ConnId, request: ClientMessage) -> Vec<ServerMessage> {
        self.send(conn, request);
        self.take(conn)
    }

    /// All that the connection has been sent since it last looked.
    pub fn take(&mut self, conn: ConnId) -> Vec<ServerMessage> {
        self.mail.remove(&conn).unwrap_or_default()
    }

    /// Lets time pass.
    pub fn wait(&mut self, time: Duration) {
        self.now += time;
        self.event(Event::Tick);
    }

    /// Kills the hub. A commit that was under way `survives`, or not.
    pub fn restart(&mut self, survives: bool) {
        if let Some(writes) = self.committing.take().filter(|_| survives) {
            self.store(writes);
        }
        let unfinished = self.live.values().map(|record| Game::restore(record.clone()).unwrap());
        self.connections += 1;
        (self.hub, self.school) =
            start(self.seed, self.connections as u32, self.committed.saved(), unfinished.collect());
        self.now = Duration::ZERO;
        self.mail.clear();
    }

    pub(super) fn commit(&mut self) {
        if let Some(writes) = self.committing.take() {
            self.store(writes);
            self.event(Event::Stored);
        }
    }

    #[cfg(test)]
    pub(super) fn record(&self, id: GameId) -> Option<&Record> {
        let mut put_away = self.shelf.iter().chain(&self.finished);
        self.live.get(&id).or_else(|| put_away.rfind(|record| record.header.id == id))
    }

    pub(super) fn event(&mut self, event: Event) {
        self.handle(event);
        self.carry_out();
    }

    fn handle(&mut self, event: Event) {
        self.hub.handle(self.now, event);
        self.school.catch_up(&mut self.hub);
    }

    fn carry_out(&mut self) {
        let (mut effects, mut loads) = (Vec::new(), Vec::new());
        self.hub.drain_into(&mut effects);
        for effect in effects {
            match effect {
                Effect::Send(conn, message) => self.mail.entry(conn).or_default().push(message),
                Effect::Close(conn) => assert!(self.closed.insert(conn), "closed twice"),
                Effect::Store { writes, is_shared } => {
                    let commit = (writes, is_shared.then(|| self.school.take_changes()));
                    assert!(self.committing.replace(commit).is_none(), "two commits at once")
                }
                Effect::Load(load) => loads.push(load),
                Effect::CodeKnown(_) => {}
            }
        }
        if self.commits_at_once {
            self.commit();
        }
        for load in loads {
            let found =
                self.load(load.wanted).map(|record| Box::new(Game::restore(record).unwrap()));
            self.event(Event::Loaded(load, Ok(found)));
        }
    }

    fn load(&mut self, wanted: Wanted) -> Option<Record> {
        let is_wanted = |record: &Record| match wanted {
            Wanted::Room(code) => record.header.code == Some(code),
            Wanted::Seat(player, token) => record
                .header
                .keys()
                .any(|key| key == SeatKey { player, token: token.unwrap_or(key.token) }),
        };
        if let Some(index) = self.shelf.iter().rposition(is_wanted) {
            let record = self.shelf.remove(index);
            self.live.insert(record.header.id, record.clone());
            return Some(record);
        }
        let has_token = matches!(wanted, Wanted::Seat(_, Some(_)));
        self.finished.iter().rfind(|record| has_token && is_wanted(record)).cloned()
    }

    fn store(&mut self, (writes, changes): (Vec<Write>, Option<Changes>)) {
        for write in writes {
            match write {
                Write::Save(header) => {
                    assert!(
                        self.finished.iter().all(|record| record.header.id != header.id),
                        "saved after its end"
                    );
                    let fresh = Record {
                        header: (*header).clone(),
                        moves: Vec::new(),
                        clocks: None,
                        outcome: None,
                    };
                    self.live.entry(header.id).or_insert(fresh).header.clone_from(&header);
                }
                Write::Move(logged) => {
                    let record =
                        self.live.get_mut(&logged.game).expect("a move in a game that is not live");
                    assert_eq!(
                        logged.turn as usize,
                        record.moves.len() + 1,
                        "a move lost or doubled"
                    );
                    record.moves.push(logged.play);
                    record.clocks = logged.clocks;
                }
                Write::Finish(record, _) | Write::Shelve(record) => {
                    let live = self.live.remove(&record.header.id).expect("a game ended twice");
                    assert_eq!(live.moves, record.moves);
                    if record.outcome.is_some() { &mut self.finished } else { &mut self.shelf }
                        .push(*record);
                }
                Write::Discard(id) => drop(self.live.remove(&id).expect("a game ended twice")),
            }
        }
        for pupil in changes.map(|changes| self.committed.apply(changes)).unwrap_or_default() {
            let has_seat = |record: &Record| record.header.keys().any(|key| key.player == pupil);
            assert!(!self.live.values().any(has_seat), "a game outlives its pupil");
            self.shelf.retain(|record| !has_seat(record));
        }
    }
}
