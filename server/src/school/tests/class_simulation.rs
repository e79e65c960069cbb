//! Two teachers, their pupils and some outsiders, amid drops and crashes, with every
//! invariant of a class checked after every event. A failure replays from its seed.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use nim_protocol::ClientMessage::{self, *};
use nim_protocol::{
    Destination, GameId, GameKind, Order, Refusal, Reply, Request, RoomCode, SeatToken, Secret,
    ServerMessage, Setup, Switch, TypedRules, Wish,
};
use nim_rules::{Dice, dice_for, learn};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::class_scenes::{Page, assert_fits_a_frame};
use crate::game::{Header, PlayerId, Venue};
use crate::hub::{Command, ConnId, Event};
use crate::names::PUPIL;
use crate::school::classes::StoredClass;
use crate::simulation::Rig;

const SEEDS: u64 = 30;
const STEPS: usize = 2_000;
const TEACHERS: [i64; 2] = [1, 2];
const OUTSIDER: i64 = 3;
/// Whoever is at a computer until they join a class.
const NEWCOMER: i64 = 9;
/// Each pupil's name is this, their class's code and a number, so a leak shows in any message.
const MARK: &str = "Kid";

type Classes = BTreeMap<RoomCode, StoredClass>;

fn class_of(classes: &Classes, player: PlayerId) -> Option<&StoredClass> {
    classes.values().find(|class| class.pupils.contains_key(&player))
}

fn is_halted(classes: &Classes, player: PlayerId) -> bool {
    class_of(classes, player)
        .is_some_and(|class| class.settings.switches.paused || class.settings.poll.is_some())
}

struct Actor {
    player: i64,
    /// The class that they have joined.
    class: Option<RoomCode>,
    conn: Option<ConnId>,
}

/// An `Ask` that awaits its reply.
struct Asked {
    conn: ConnId,
    request: Request,
    /// The first state in the history that has its effect.
    state: usize,
}

struct Simulation {
    rig: Rig,
    dice: Dice,
    actors: Vec<Actor>,
    teachers: HashMap<RoomCode, i64>,
    pages: HashMap<RoomCode, Page>,
    asked: BTreeMap<u32, Asked>,
    serial: u32,
    /// The hub's classes after each step since it started.
    history: Vec<Classes>,
    /// How often each thing worth reaching was reached.
    reached: BTreeMap<String, u32>,
}

impl Simulation {
    fn new(seed: u64, reached: BTreeMap<String, u32>) -> Self {
        let mut rig = Rig::new(seed);
        rig.commits_at_once = false;
        let players = TEACHERS.into_iter().chain([OUTSIDER]).chain([NEWCOMER; 5]);
        Self {
            rig,
            dice: dice_for(seed, 1, 1),
            actors: players.map(|player| Actor { player, class: None, conn: None }).collect(),
            teachers: HashMap::new(),
            pages: HashMap::new(),
            asked: BTreeMap::new(),
            serial: 0,
            history: vec![Classes::new()],
            reached,
        }
    }

    fn reach(&mut self, what: &str) {
        *self.reached.entry(what.into()).or_default() += 1;
    }

    fn step(&mut self) {
        let mut waiting = self.games_that_wait();
        let who = self.dice.random_range(0..self.actors.len());
        match (self.dice.random_range(0..1000), self.actors[who].conn) {
            (..4, _) => {
                self.rig.restart(self.dice.random());
                self.actors.iter_mut().for_each(|actor| actor.conn = None);
                (self.history, self.asked, waiting) = Default::default();
            }
            (..8, _) if self.rig.committing.is_some() => self.rig.event(Event::StoreFailed("")),
            (..220, _) => self.rig.commit(),
            (..245, _) => {
                let seconds = *[1, 2, 2, 70, 400].choose(&mut self.dice).unwrap();
                self.rig.wait(Duration::from_secs(seconds));
            }
            (..275, Some(conn)) => {
                self.actors[who].conn = None;
                self.rig.disconnect(conn);
            }
            (..300, _) => self.check_pages(),
            (_, None) => {
                let conn = self.rig.connect(self.actors[who].player);
                self.actors[who].conn = Some(conn);
                self.rig.send(conn, Resume { token: None });
            }
            (_, Some(conn)) => match self.request(who) {
                Some(request) => self.ask(conn, request),
                None => {
                    let message = self.play(conn);
                    self.rig.send(conn, message);
                }
            },
        }
        self.history.push(self.rig.school.classes.stored());
        self.deliver();
        self.check_halts(&waiting);
        self.check_hub();
    }

    fn ask(&mut self, conn: ConnId, request: Request) {
        self.serial += 1;
        let (id, state) = (self.serial, self.history.len());
        let before = self.rig.school.classes.stored();
        let player = self.rig.hub.player_on(conn);
        self.rig.send(conn, Ask { id, request: request.clone() });
        let after = self.rig.school.classes.stored();
        if let Request::Teach { .. } = request {
            let is_theirs = |class: &StoredClass| Some(class.settings.teacher) == player;
            // Records may change, since a move that was held can end a game with another's pupil.
            let roll = |class: &StoredClass| {
                let pupils = class.pupils.values().map(|pupil| (pupil.name.clone(), pupil.sign_in));
                (class.settings.clone(), pupils.collect::<Vec<_>>())
            };
            let kept =
                |(code, class)| is_theirs(class) || after.get(code).map(roll) == Some(roll(class));
            assert!(before.iter().all(kept), "an order changed another's class");
        }
        self.teachers.extend(after.iter().map(|(&code, class)| (code, class.settings.teacher.0)));
        self.asked.insert(id, Asked { conn, request, state });
    }

    /// Something to do with a class, or nothing if it is time to play.
    fn request(&mut self, who: usize) -> Option<Request> {
        let Actor { player, class: joined, .. } = self.actors[who];
        let (dice, classes) = (&mut self.dice, &self.rig.committed.classes);
        let (is_teacher, roll) = (TEACHERS.contains(&player), dice.random_range(0..100));
        let is_own = |class: &&StoredClass| {
            class.settings.teacher.0 == player || joined == Some(class.settings.code)
        };
        let own = classes.values().find(is_own);
        if is_teacher && own.is_none() {
            return Some(Request::NewClass { name: "Room 12".into() });
        }
        let any = classes.values().choose(dice)?;
        let class = own.filter(|_| dice.random_ratio(9, 10)).unwrap_or(any);
        let code = class.settings.code;
        let name = format!("{MARK}{code}{}", self.serial);
        let wish = Wish { pile: Some(0), count: dice.random_range(1..=2) };
        let room = self.rig.live.values().filter_map(|record| record.header.code).choose(dice);
        Some(match (roll, &class.settings.poll) {
            (..50, _) if player == NEWCOMER => {
                Request::Enrol { code, name, secret: Secret(dice.random()) }
            }
            (..2, _) => Request::Class { code },
            (2, _) => Request::Report { code, from: 0 },
            (3, _) => Request::Tiles { code, since: 0 },
            (4..8, _) => Request::Join { token: SeatToken(dice.random()), code: room? },
            (8..20, Some(poll)) if !is_teacher => Request::Vote { number: poll.number, wish },
            (20..22, _) => Request::Teach { code, order: order(dice, class, name) },
            (22..70, _) if is_teacher => Request::Teach { code, order: order(dice, class, name) },
            _ => return None,
        })
    }

    fn play(&mut self, conn: ConnId) -> ClientMessage {
        let (dice, tables) = (&mut self.dice, self.rig.hub.all_tables());
        if let Some(table) = tables.into_iter().find(|table| table.side_of(conn).is_some()) {
            let (game, turn) = (table.game.header.id, table.game.turn());
            let pile = table.game.piles().iter().position(|&size| size > 0).map(|pile| pile as u8);
            let wish = Wish { pile, count: dice.random_range(1..=2) };
            match (table.game.is_in_play(), dice.random_range(0..100)) {
                (true, ..80) => return Move { game, turn, wish },
                (true, ..85) => return Claim { game },
                (true, ..88) => return Resign { game },
                (true, ..92) => return Hint,
                (true, ..96) => return Say { text: "hi".into() },
                (false, ..40) => return Rematch { game },
                _ => {}
            }
        }
        let token = SeatToken(dice.random());
        let clock = "4+1".parse().ok().filter(|_| dice.random_ratio(1, 3));
        let setup = Setup { game: Some(GameKind::Stones), clock, ..Setup::default() };
        let room = self.rig.live.values().filter_map(|record| record.header.code).choose(dice);
        match (dice.random_range(0..12), room) {
            (0, _) => Play { token, setup, level: None, seed: None, bot: false },
            (1, _) => Host { token, setup, bot: false },
            (2, Some(code)) => Join { token, code },
            (3 | 4, code) => Watch { code: code.filter(|_| dice.random()) },
            (5, _) => Leave,
            (6 | 7, _) => Lobby,
            _ => Match { token, setup },
        }
    }

    fn deliver(&mut self) {
        for (conn, mail) in std::mem::take(&mut self.rig.mail) {
            let Some(who) = self.actors.iter().position(|actor| actor.conn == Some(conn)) else {
                continue;
            };
            for message in mail {
                assert_fits_a_frame(&message);
                self.check_names(who, &message);
                match message {
                    ServerMessage::Reply { id, reply } => {
                        let asked = self.asked.remove(&id).expect("one reply to each ask");
                        self.check_reply(who, &asked, &reply);
                    }
                    ServerMessage::Closing { .. } => self.actors[who].conn = None,
                    _ => {}
                }
                if self.actors[who].conn.is_none() {
                    break;
                }
            }
            // Some of those who were removed try to come back first.
            let actor = &mut self.actors[who];
            let is_gone = class_of(&self.rig.committed.classes, PlayerId(actor.player)).is_none();
            if actor.class.is_some() && actor.conn.is_none() && is_gone && self.dice.random() {
                (actor.player, actor.class) = (NEWCOMER, None);
            }
        }
    }

    fn check_reply(&mut self, who: usize, asked: &Asked, reply: &Reply) {
        if matches!(reply, Reply::Refused { reason: Refusal::StoreFailing, .. }) {
            return;
        }
        if let Request::Teach { code, .. }
        | Request::Tiles { code, .. }
        | Request::Report { code, .. } = asked.request
            && self.teachers[&code] != self.actors[who].player
        {
            assert!(
                matches!(reply, Reply::Refused { reason: Refusal::NotTeacher, .. }),
                "{reply:?}"
            );
            self.reach("not the teacher");
        }
        let done = match (&asked.request, reply) {
            (Request::Teach { order, .. }, Reply::Teach { .. }) => format!("{order:?}"),
            (_, Reply::NewClass { .. } | Reply::Enrol { .. } | Reply::Vote) => format!("{reply:?}"),
            _ => return,
        };
        self.reach(done.split(['(', ' ']).next().unwrap());
        assert!(
            self.history[asked.state..].contains(&self.rig.committed.classes),
            "{done} is not stored"
        );
        let mut pupils =
            self.rig.committed.classes.values().flat_map(|class| class.pupils.values());
        if let Reply::Enrol { sign_in, .. } = reply
            && let Some(pupil) = pupils.find(|pupil| pupil.sign_in.to_string() == *sign_in)
        {
            self.actors[who] = Actor { player: pupil.id.0, class: Some(pupil.class), conn: None };
            self.rig.disconnect(asked.conn);
        }
    }

    fn check_names(&mut self, who: usize, message: &ServerMessage) {
        let Actor { player, class, .. } = self.actors[who];
        let listed: Vec<&String> = match message {
            // It gives back the name that was typed.
            ServerMessage::Reply { reply: Reply::Enrol { .. }, .. } => return,
            ServerMessage::Lobby { waiting, games, .. } => {
                let players = games.iter().flat_map(|game| &game.players.0);
                waiting.iter().map(|seeker| &seeker.name).chain(players).collect()
            }
            ServerMessage::OthersWaiting { waiting } => {
                waiting.iter().map(|seeker| &seeker.name).collect()
            }
            _ => Vec::new(),
        };
        for name in listed {
            assert!(
                name.starts_with(MARK) == class.is_some() && !name.starts_with(PUPIL),
                "{name}"
            );
            self.reach(if class.is_some() { "a class's lobby" } else { "everyone's lobby" });
        }
        let text = format!("{message:?}");
        for rest in text.split(MARK).skip(1) {
            let code: RoomCode = rest[..5].parse().unwrap();
            assert!(class == Some(code) || self.teachers[&code] == player, "{player} got {text}");
        }
        if text.contains(&format!("\"{PUPIL}")) {
            self.reach("a hidden name");
        }
    }

    /// The turn of each game in which a halted pupil is to move.
    fn games_that_wait(&self) -> HashMap<GameId, (PlayerId, u32)> {
        let classes = self.history.last().unwrap();
        let games = self.rig.hub.all_tables().into_iter().map(|table| &table.game);
        games
            .filter_map(|game| {
                let mover = game.header.seats[game.to_move()].key()?.player;
                is_halted(classes, mover).then_some((game.header.id, (mover, game.turn())))
            })
            .collect()
    }

    fn check_halts(&mut self, waiting: &HashMap<GameId, (PlayerId, u32)>) {
        let (hub, classes) = (&self.rig.hub, self.history.last().unwrap());
        let mut has_stopped_a_clock = false;
        for table in hub.all_tables().into_iter() {
            let game = &table.game;
            if let Some(&(mover, turn)) = waiting.get(&game.header.id) {
                assert!(game.turn() == turn || !is_halted(classes, mover), "a move in a halt");
            }
            if game.header.keys().any(|key| is_halted(classes, key.player)) {
                assert!(table.stands_still());
                let is_match = matches!(game.header.venue, Venue::Match { .. });
                has_stopped_a_clock |= is_match && game.is_in_play() && table.is_attended();
            }
        }
        for (_, player, held) in hub.connected() {
            assert!(held.is_none() || is_halted(classes, player), "held after the halt");
        }
        if has_stopped_a_clock {
            self.reach("a halted match");
        }
    }

    fn check_hub(&self) {
        let (hub, classes) = (&self.rig.hub, self.history.last().unwrap());
        let code_of = |player| class_of(classes, player).map(|class| class.settings.code);
        let exists = |player: PlayerId| player.0 > 0 || code_of(player).is_some();
        let is_sound = |header: &Header| {
            header.keys().all(|key| exists(key.player))
                && header.seats.0.iter().all(|seat| !seat.name().contains(MARK))
        };
        for table in hub.all_tables().into_iter() {
            let header = &table.game.header;
            assert!(is_sound(header) || table.game.outcome().is_some());
            let codes: Vec<_> = header.keys().map(|key| code_of(key.player)).collect();
            let is_within = codes.first() == codes.last();
            assert!(!matches!(header.venue, Venue::Match { .. }) || is_within || !is_sound(header));
        }
        hub.assert_sound();
        assert!(hub.connected().all(|(_, player, _)| exists(player)));
        if hub.is_settled() {
            assert_eq!(*classes, self.rig.committed.classes);
            assert!(
                self.rig.live.values().chain(&self.rig.shelf).all(|game| is_sound(&game.header))
            );
            for (id, asked) in &self.asked {
                let Some((.., held)) = hub.connected().find(|(conn, ..)| *conn == asked.conn)
                else {
                    continue;
                };
                let is_held = matches!(held, Some(Command::Ask(held, _)) if held == id);
                assert!(is_held, "no reply to {:?}", asked.request);
            }
        }
    }

    fn settle(&mut self) {
        self.rig.commits_at_once = true;
        self.rig.commit();
        self.rig.wait(Duration::ZERO);
    }

    fn check_pages(&mut self) {
        self.settle();
        for code in self.rig.committed.classes.keys().copied().collect::<Vec<_>>() {
            let conn = self.rig.connect(self.teachers[&code]);
            self.pages.entry(code).or_default().catch_up(&mut self.rig, conn, code);
            self.rig.disconnect(conn);
        }
        self.rig.commits_at_once = false;
    }

    /// Each record is what the finished games add up to, and deleting the classes leaves nothing.
    fn finish(mut self) -> BTreeMap<String, u32> {
        self.settle();
        for (code, class) in self.rig.committed.classes.clone() {
            for pupil in class.pupils.values() {
                let seats =
                    |header: &Header| header.keys().filter(|key| key.player == pupil.id).count();
                let games = self.rig.finished.iter().filter(|record| seats(&record.header) == 1);
                assert_eq!(pupil.record.games as usize, games.count());
                *self.reached.entry("a game on record".into()).or_default() += pupil.record.games;
            }
            let conn = self.rig.connect(class.settings.teacher.0);
            self.rig
                .send(conn, Ask { id: 0, request: Request::Teach { code, order: Order::Delete } });
            assert!(
                class.pupils.keys().all(|&id| self.rig.hub.members().group_of(Some(id)).is_none())
            );
        }
        (self.history, self.asked) = (vec![Classes::new()], BTreeMap::new());
        self.check_hub();
        assert!(
            self.rig.committed.classes.is_empty() && self.rig.school.classes.stored().is_empty()
        );
        self.reached
    }
}

/// Any order, with those that let a class play the likeliest.
fn order(dice: &mut Dice, class: &StoredClass, name: String) -> Order {
    let pupil = class.pupils.keys().choose(dice).map_or(0, |id| id.0.unsigned_abs());
    let words = TypedRules::default();
    let switch = *[Switch::Hints, Switch::Chat, Switch::Open].choose(dice).unwrap();
    match dice.random_range(0..100) {
        0 => Order::Delete,
        1..5 => Order::Remove(pupil),
        5..8 => Order::Renew(pupil),
        8..16 => Order::Rename(pupil, name),
        16..18 => Order::Add(name),
        18..26 => Order::Pose(words),
        26..32 => Order::Reveal,
        32..48 => Order::EndPoll,
        48..52 => Order::Send(None),
        52..56 => Order::Send(Some(Destination::Computer(Box::new(words)))),
        56..60 => Order::Send(Some(Destination::Classmate(Box::new(words)))),
        60..64 => Order::Send(Some(Destination::Stage(learn::course(&[], 3).remove(0).stage))),
        64..76 => Order::Set(switch, dice.random_ratio(3, 4)),
        _ => Order::Set(Switch::Paused, dice.random_ratio(1, 3)),
    }
}

#[test]
fn every_invariant_of_a_class_holds_after_every_event() {
    let mut reached = BTreeMap::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut simulation = Simulation::new(seed, reached);
        (0..STEPS).for_each(|_| simulation.step());
        reached = simulation.finish();
    }
    // The run proves little unless it reaches all of these.
    let orders = "Set Send Pose Reveal EndPoll Add Rename Renew Remove Delete NewClass Enrol Vote";
    let scenes = [
        "not the teacher",
        "a class's lobby",
        "everyone's lobby",
        "a hidden name",
        "a halted match",
        "a game on record",
    ];
    for what in orders.split(' ').chain(scenes) {
        assert!(reached.get(what) >= Some(&10), "{what} is too rare in {reached:?}");
    }
}
