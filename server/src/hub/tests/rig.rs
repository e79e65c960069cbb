//! A hub with a store that commits only when told to, and a mailbox for each connection.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use nim_protocol::{ClientMessage, GameId, Refusal, ServerMessage};

use crate::game::{Game, PlayerId, Record, SeatKey, Write};
use crate::hub::{ConnId, Effect, Event, Hub, Load, Player, Policy, Visitor};
use crate::nim::dice_for;

pub(super) const GRACE: Duration = Duration::from_secs(60);
const POLICY: Policy =
    Policy { grace: GRACE, chat: true, rooms_per_player: 3, games_per_player: 5 };

pub(super) struct Rig {
    pub(super) hub: Hub,
    pub(super) now: Duration,
    pub(super) live: BTreeMap<GameId, Record>,
    pub(super) finished: Vec<Record>,
    pub(super) committing: Option<Vec<Write>>,
    pub(super) commits_at_once: bool,
    pub(super) mail: BTreeMap<ConnId, Vec<ServerMessage>>,
    pub(super) closed: BTreeSet<ConnId>,
    seed: u64,
    connections: u64,
}

impl Rig {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            hub: Hub::new(POLICY, dice_for(seed, 0, 0), Vec::new()),
            now: Duration::ZERO,
            live: BTreeMap::new(),
            finished: Vec::new(),
            committing: None,
            commits_at_once: true,
            mail: BTreeMap::new(),
            closed: BTreeSet::new(),
            seed,
            connections: 0,
        }
    }

    pub(super) fn connect(&mut self, player: i64) -> ConnId {
        self.connect_as(player, false)
    }

    pub(super) fn connect_as(&mut self, player: i64, guest: bool) -> ConnId {
        self.connections += 1;
        let conn = ConnId(self.connections);
        let player = Some(Player { id: PlayerId(player), name: format!("P{player}") });
        self.event(Event::Connected(conn, Visitor { player, guest }));
        conn
    }

    pub(super) fn send(&mut self, conn: ConnId, request: ClientMessage) {
        self.event(Event::Request(conn, request));
    }

    /// Sends a request, and returns all that the connection has been sent since it last looked.
    pub(super) fn ask(&mut self, conn: ConnId, request: ClientMessage) -> Vec<ServerMessage> {
        self.send(conn, request);
        self.take(conn)
    }

    pub(super) fn take(&mut self, conn: ConnId) -> Vec<ServerMessage> {
        self.mail.remove(&conn).unwrap_or_default()
    }

    pub(super) fn wait(&mut self, time: Duration) {
        self.now += time;
        self.event(Event::Tick);
    }

    /// Kills the hub. A commit that was under way `survives`, or not.
    pub(super) fn restart(&mut self, survives: bool) {
        if let Some(writes) = self.committing.take().filter(|_| survives) {
            self.store(writes);
        }
        let games =
            self.live.values().map(|record| Game::restore(record.clone()).unwrap()).collect();
        self.connections += 1;
        self.hub = Hub::new(POLICY, dice_for(self.seed, self.connections as u32, 0), games);
        self.now = Duration::ZERO;
        self.mail.clear();
    }

    pub(super) fn commit(&mut self) {
        if let Some(writes) = self.committing.take() {
            self.store(writes);
            self.event(Event::Stored);
        }
    }

    pub(super) fn record(&self, id: GameId) -> Option<&Record> {
        self.live.get(&id).or_else(|| self.finished.iter().rfind(|record| record.header.id == id))
    }

    pub(super) fn event(&mut self, event: Event) {
        self.hub.handle(self.now, event);
        let (mut effects, mut loads) = (Vec::new(), Vec::new());
        self.hub.drain_into(&mut effects);
        for effect in effects {
            match effect {
                Effect::Send(conn, message) => {
                    self.mail.entry(conn).or_default().push((*message).clone())
                }
                Effect::Close(conn) => assert!(self.closed.insert(conn), "closed twice"),
                Effect::Store(writes) => {
                    assert!(self.committing.replace(writes).is_none(), "two commits at once")
                }
                Effect::Load(load) => loads.push(load),
                Effect::CodeKnown(_) => {}
            }
        }
        if self.commits_at_once {
            self.commit();
        }
        for load in loads {
            self.event(Event::Loaded(load, self.load(load)));
        }
    }

    fn load(&self, Load { player, token, .. }: Load) -> Result<Box<Game>, Refusal> {
        let key = SeatKey { player, token: token.ok_or(Refusal::NoSuchGame)? };
        let record = self.finished.iter().rfind(|record| record.header.side_of(key).is_some());
        Ok(Box::new(Game::restore(record.ok_or(Refusal::NoSuchGame)?.clone()).unwrap()))
    }

    fn store(&mut self, writes: Vec<Write>) {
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
                Write::Finish(record) => {
                    let live = self.live.remove(&record.header.id).expect("a game ended twice");
                    assert_eq!(live.moves, record.moves);
                    self.finished.push(*record);
                }
                Write::Discard(id) => drop(self.live.remove(&id).expect("a game ended twice")),
            }
        }
    }
}
