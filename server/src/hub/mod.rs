//! The server's pure core: it takes the time and an event, and returns effects.
//!
//! It holds no socket, clock, file or global source of chance, so a test can
//! run it in virtual time.

#[path = "../school/classes/mod.rs"]
mod classes;
mod deal;
mod directory;
mod event;
mod ledger;
mod lobby;
mod naming;
mod questions;
mod resuming;
mod seating;
mod table;
#[cfg(test)]
mod tests;
mod timeline;
#[path = "../school/tournaments/mod.rs"]
mod tournaments;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use nim_protocol::{CloseReason, Exercise, Refusal, Reply, ServerMessage};
use nim_rules::Dice;

pub(crate) use self::classes::Practising;
use self::classes::{Classes, People};
pub use self::event::ConnId;
pub(crate) use self::event::{
    Action, Command, Effect, Event, Load, NewGame, Opponent, Person, Question, Saved, Wanted, Write,
};
use self::ledger::Ledger;
use self::lobby::Lobby;
pub(crate) use self::lobby::MOST_LISTED;
use self::table::{Closed, Context, Table, TableId};
use self::timeline::{Timeline, Timer};
pub(crate) use self::tournaments::NewTournament;
use self::tournaments::{Ticket, Tournaments};
use crate::class::PUPIL;
use crate::game::{Game, Header, Player, PlayerId, Ratings, SeatKey};
use crate::refused::{OrRefused, Refused};

/// How many games that nobody is at stay in memory. The oldest of any more are left to the store.
pub(crate) const MOST_DESERTED: usize = 2_000;
/// How many messages may wait behind a failing store before senders are turned away.
const MOST_HELD: usize = 100_000;

/// The operator's choices that the hub enforces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    pub(crate) grace: Duration,
    pub(crate) rooms_per_player: u32,
    pub(crate) games_per_player: u32,
    pub(crate) classes: u32,
    pub(crate) tournaments: u32,
}

/// What a connection is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Idle,
    Seeking,
    Seated(TableId),
    Watching(TableId),
}

/// One connection, past its handshake.
struct Session {
    player: Option<PlayerId>,
    /// What new seats are called. Two connections of one player may differ.
    name: Box<str>,
    place: Place,
    /// Whom it plays for in a tournament, at a table or between two.
    ticket: Option<Ticket>,
    /// What a pupil asked for while the class was halted. It is done when the class goes on.
    held: Option<Box<Command>>,
    /// What a pupil is practising, and since when.
    exercise: Option<Box<(Exercise, Duration)>>,
}

/// A player who is connected.
struct Online {
    connections: u32,
    /// How many of their unfinished games only the store holds.
    shelved: u32,
}

/// Every connection and every game in memory.
pub(crate) struct Hub {
    policy: Policy,
    dice: Dice,
    time: Timeline,
    ledger: Ledger,
    lobby: Lobby,
    classes: Classes,
    tournaments: Tournaments,
    ratings: Ratings,
    sessions: HashMap<ConnId, Session>,
    players: HashMap<PlayerId, Online>,
    tables: HashMap<TableId, Box<Table>>,
    seats: BTreeMap<SeatKey, TableId>,
    deserted: BTreeSet<TableId>,
    tables_made: u64,
    /// Why the store is failing, while it is.
    store_trouble: Option<&'static str>,
}

impl Hub {
    /// A hub at time zero, in which the unfinished games wait for their players.
    pub(crate) fn new(policy: Policy, dice: Dice, saved: Saved) -> Self {
        let Saved { unfinished, classes, tournaments, ratings } = saved;
        let mut hub = Self {
            policy,
            dice,
            time: Timeline::default(),
            ledger: Ledger::default(),
            lobby: Lobby::default(),
            classes: Classes::default(),
            tournaments: Tournaments::default(),
            ratings,
            sessions: HashMap::new(),
            players: HashMap::new(),
            tables: HashMap::new(),
            seats: BTreeMap::new(),
            deserted: BTreeSet::new(),
            tables_made: 0,
            store_trouble: None,
        };
        for class in classes {
            let stamp = hub.fresh_stamp();
            hub.classes.insert(class, stamp);
        }
        tournaments.into_iter().for_each(|tournament| hub.add_tournament(tournament));
        for game in unfinished {
            if let Some(id) = hub.take_up(game) {
                hub.settle(id);
            }
        }
        hub
    }

    /// Expires every deadline up to `now`, and then acts on `event`.
    pub(crate) fn handle(&mut self, now: Duration, event: Event) {
        self.time.advance(now, if let Event::Slept(gap) = event { gap } else { Duration::ZERO });
        while let Some(timer) = self.time.due() {
            match timer {
                Timer::Table(id) => self.expire(id),
                Timer::Tournament(code) => self.hold_round(code),
            }
        }
        self.react(event);
        while self.deserted.len() > MOST_DESERTED
            && let Some(id) = self.deserted.pop_first()
        {
            self.at_table(id, Table::shelve);
        }
    }

    /// Moves the effects that may be carried out now into `effects`. A commit of less than `fewest` writes waits.
    pub(crate) fn drain_into(&mut self, effects: &mut Vec<Effect>, fewest: usize) {
        self.ledger.drain_into(effects, fewest);
    }

    /// Whether a commit waits for nothing but more writes.
    pub(crate) fn is_gathering(&self) -> bool {
        self.ledger.gathered() > 0
    }

    /// When the hub next needs a tick.
    pub(crate) fn wake_at(&self) -> Option<Duration> {
        self.time.wake_at()
    }

    /// Whether a commit is under way that can be expected to succeed.
    pub(crate) fn is_committing(&self) -> bool {
        !self.ledger.is_settled() && !self.time.is_frozen()
    }

    fn expire(&mut self, id: TableId) {
        match self.table(id).is_ok_and(Table::is_second_game_next) {
            true => self.begin_second_game(id),
            false => drop(self.at_table(id, Table::expire)),
        }
    }

    fn react(&mut self, event: Event) {
        match event {
            Event::Connected(conn, player) => self.connect(conn, player.as_deref()),
            Event::Command(conn, _) if self.time.is_frozen() && self.ledger.held() > MOST_HELD => {
                self.forget(conn);
                self.ledger.emit_now(Effect::Close(conn));
            }
            Event::Command(conn, command) if self.must_wait(conn, &command) => {
                self.hold(conn, Some(command));
            }
            Event::Command(conn, command) => match self.missing(&command) {
                Some(wanted) => {
                    self.ledger.emit(Effect::Load(Load { wanted, conn, command }.into()))
                }
                None => self.answer(conn, command, None),
            },
            Event::Disconnected(conn) => self.forget(conn),
            Event::Stored => {
                self.set_store_trouble(None);
                self.ledger.committed();
            }
            Event::StoreFailed(cause) => self.set_store_trouble(Some(cause)),
            Event::Loaded(load, found) => self.loaded(*load, found),
            Event::Slept(_) | Event::Tick => {}
        }
    }

    /// Whether `command` would start or change a game of a pupil whose class is halted.
    fn must_wait(&self, conn: ConnId, command: &Command) -> bool {
        let plays = || match command {
            Command::AtTable(_, action) => {
                !matches!(action, Action::Hint | Action::Say(_) | Action::Decline)
            }
            Command::Ask(_, Question::Join(_, code)) | Command::Join(_, code) => {
                self.gathering(*code).is_none()
            }
            other => matches!(other, Command::Start(_)),
        };
        self.classes.any()
            && self.player_on(conn).is_some_and(|player| self.classes.halts(player))
            && plays()
    }

    /// Keeps `command` for when the class goes on. An `Ask` that it displaces still gets its reply.
    fn hold(&mut self, conn: ConnId, command: Option<Command>) {
        let Some(session) = self.sessions.get_mut(&conn) else { return };
        let displaced = std::mem::replace(&mut session.held, command.map(Box::new));
        if let Some(&Command::Ask(id, _)) = displaced.as_deref() {
            let reply = Refused::class_halted().into();
            self.ledger.send(conn, ServerMessage::Reply { id, reply });
        }
    }

    fn player_on(&self, conn: ConnId) -> Option<PlayerId> {
        self.sessions.get(&conn)?.player
    }

    fn obey(&mut self, conn: ConnId, command: Command) -> OrRefused {
        let place = self.place(conn)?;
        match command {
            Command::AtTable(game, action) => {
                let acted = match place {
                    Place::Seated(id) => self.at_table(id, |table, context| {
                        let is_meant = game.is_none_or(|id| id == table.game.header.id);
                        Some(table.act(table.side_of(conn).filter(|_| is_meant)?, action, context))
                    }),
                    Place::Idle | Place::Seeking | Place::Watching(_) => None,
                };
                acted.flatten().ok_or_else(Refused::not_seated)??;
            }
            Command::Start(game) => self.start(conn, *game)?,
            Command::Join(seat, code) => self.join(conn, self.person(conn, seat), code)?,
            Command::Resume { player, token, .. } => self.resume(conn, player, token)?,
            Command::Watch(code) => self.watch(conn, code)?,
            Command::FindRoom(code) => self.report_room(conn, code)?,
            Command::Lobby => self.report_lobby(conn),
            Command::Leave => self.leave(conn, true),
            Command::Ask(id, question) => {
                let reply = self.reply_to(conn, question).unwrap_or_else(Reply::from);
                self.ledger.send(conn, ServerMessage::Reply { id, reply });
            }
            Command::Practising(practising) => self.note_practice(conn, *practising),
            Command::Rename(player, name) => self.rename(player, &name),
            Command::Refuse(refused) => return Err(refused),
        }
        Ok(())
    }

    /// Obeys or refuses, with what the store had to say instead if it was asked in vain.
    fn answer(&mut self, conn: ConnId, command: Command, from_store: Option<Refused>) {
        match self.obey(conn, command).map_err(|refused| from_store.unwrap_or(refused)) {
            Err(_) if !self.sessions.contains_key(&conn) => {}
            Err(refused @ Refused(Refusal::StoreFailing, _)) => self.ledger.send_now(conn, refused),
            Err(refused) => self.ledger.send(conn, refused),
            Ok(()) => {}
        }
    }

    fn set_store_trouble(&mut self, cause: Option<&'static str>) {
        if std::mem::replace(&mut self.store_trouble, cause) != cause {
            self.time.set_frozen(cause.is_some());
            self.sessions.keys().for_each(|&conn| self.ledger.send_pause(conn, cause));
        }
    }

    fn place(&self, conn: ConnId) -> OrRefused<Place> {
        let place = self.sessions.get(&conn).map(|session| session.place);
        place.ok_or_else(|| Refused::new(Refusal::Unexpected, "You are not connected."))
    }

    fn person(&self, conn: ConnId, key: SeatKey) -> Person {
        let name = self.sessions.get(&conn).map_or("", |session| &session.name);
        Person { key, name: name.into() }
    }

    fn table(&self, id: TableId) -> OrRefused<&Table> {
        let table = self.tables.get(&id).map(Box::as_ref);
        table.ok_or_else(|| Refused::new(Refusal::NoSuchGame, "That game is gone."))
    }

    fn set_place(&mut self, conn: ConnId, place: Place) {
        if let Some(session) = self.sessions.get_mut(&conn) {
            session.place = place;
        }
    }

    /// Refuses a connection that would walk away from an unfinished game.
    fn require_free(&self, conn: ConnId) -> OrRefused {
        match self.place(conn)? {
            Place::Seated(id) if self.table(id)?.goes_on() => {
                Err(Refused::new(Refusal::AlreadyPlaying, "Finish or leave your game first."))
            }
            _ => Ok(()),
        }
    }

    /// Changes a table, and then brings the hub's indexes in line with it.
    fn at_table<T>(
        &mut self,
        id: TableId,
        act: impl FnOnce(&mut Table, &mut Context) -> T,
    ) -> Option<T> {
        let (now, grace) = (self.time.now(), self.policy.grace);
        let people = People { classes: &self.classes, sessions: &self.sessions };
        let mut context = Context {
            ledger: &mut self.ledger,
            dice: &mut self.dice,
            people,
            ratings: &mut self.ratings,
            now,
            grace,
        };
        let table = self.tables.get_mut(&id)?;
        let result = act(table, &mut context);
        if std::mem::take(&mut table.has_just_ended) {
            self.credit_pupils(id);
            self.score_pairing(id);
        }
        self.settle(id);
        Some(result)
    }

    fn add_table(&mut self, mut game: Game) -> TableId {
        self.tables_made += 1;
        let id = TableId(self.tables_made);
        if let Some(code) = &mut game.header.code {
            // While the game was out of memory, its code may have been given out again.
            if self.is_code_taken(*code) {
                *code = self.fresh_code();
            }
            self.lobby.open_room(*code, id);
        }
        self.seats.extend(game.header.keys().map(|key| (key, id)));
        let circle = self.classes.circle_of(game.header.keys().next().map(|key| key.player));
        let halted = game.header.keys().any(|key| self.classes.halts(key.player));
        self.tables.insert(id, Box::new(Table::new(game, circle, halted, self.time.now())));
        id
    }

    fn settle(&mut self, id: TableId) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        let done = table.is_done();
        let deadline = table.deadline().filter(|_| !done);
        self.time.reschedule(
            Timer::Table(id),
            std::mem::replace(&mut table.scheduled, deadline),
            deadline,
        );
        let listed = [table.is_public(), table.is_deserted()].map(|belongs| belongs && !done);
        let [was_public, was_deserted] = std::mem::replace(&mut table.listed, listed);
        if was_public != listed[0] {
            self.lobby.set_public(table.circle, id, listed[0]);
        }
        if was_deserted != listed[1] {
            let _ = if listed[1] { self.deserted.insert(id) } else { self.deserted.remove(&id) };
        }
        if done && let Some(table) = self.tables.remove(&id) {
            let (header, shelved) = (&table.game.header, table.closed == Some(Closed::Shelved));
            table.audience().for_each(|conn| self.set_place(conn, Place::Idle));
            for key in header.keys() {
                self.seats.remove(&key);
            }
            if let Some(code) = header.code {
                self.lobby.close_room(code, !shelved);
            }
            self.count_shelved(header, shelved.into());
            self.tickets_in(header).into_iter().for_each(|tickets| self.tell_pair(tickets));
        }
    }

    fn count_shelved(&mut self, header: &Header, change: i32) {
        for key in header.keys() {
            if let Some(player) = self.players.get_mut(&key.player) {
                player.shelved = player.shelved.saturating_add_signed(change);
            }
        }
    }

    fn connect(&mut self, conn: ConnId, player: Option<&Player>) {
        if let Some(&Player { id, shelved, .. }) = player {
            self.players.entry(id).or_insert(Online { connections: 0, shelved }).connections += 1;
        }
        let name = player
            .map_or("", |player| if player.id.is_pupil() { PUPIL } else { &player.name })
            .into();
        let player = player.map(|player| player.id);
        self.sessions.insert(
            conn,
            Session { player, name, place: Place::Idle, ticket: None, held: None, exercise: None },
        );
        if player.is_some_and(|player| player.is_pupil() && !self.admit_pupil(conn, player)) {
            return self.dismiss(conn, CloseReason::Removed, "You are no longer in this class.");
        }
        if self.store_trouble.is_some() {
            self.ledger.send_pause(conn, self.store_trouble);
        }
    }

    /// Takes `conn` out of wherever it is.
    fn leave(&mut self, conn: ConnId, on_purpose: bool) {
        self.hold(conn, None);
        self.leave_tournament(conn);
        let Some(session) = self.sessions.get_mut(&conn) else { return };
        session.exercise = None;
        match std::mem::replace(&mut session.place, Place::Idle) {
            Place::Idle => {}
            Place::Seeking => self.lobby.remove_waiter(conn),
            Place::Watching(id) | Place::Seated(id) => {
                self.at_table(id, |table, context| table.leave(conn, on_purpose, context));
            }
        }
    }

    fn forget(&mut self, conn: ConnId) {
        self.leave(conn, false);
        if let Some(id) = self.sessions.remove(&conn).and_then(|session| session.player)
            && let Some(player) = self.players.get_mut(&id)
        {
            player.connections -= 1;
            if player.connections == 0 {
                self.players.remove(&id);
            }
            self.release_pupil(conn, id);
        }
    }
}
