//! The server's pure core: it takes the time and an event, and returns effects.
//!
//! It holds no socket, clock, file or global source of chance, so a test can
//! run it in virtual time.

mod deal;
mod directory;
mod event;
mod ledger;
mod lobby;
mod resuming;
mod seating;
mod session;
mod table;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use nim_protocol::{ClientMessage, CloseReason, GameId, Refusal, ServerMessage, Side};

pub(crate) use self::event::{ConnId, Effect, Event, Load, Player, Refused, Visitor};
use self::ledger::Ledger;
use self::lobby::Lobby;
use self::session::{Place, Session};
use self::table::{Scene, Table, TableId};
use self::timeline::Timeline;
use crate::game::{Game, SeatKey};
use crate::nim::Dice;

/// How many messages may wait behind a failing store before senders are turned away.
const MOST_HELD: usize = 100_000;

/// The operator's choices that the hub enforces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    pub(crate) grace: Duration,
    pub(crate) chat: bool,
    pub(crate) rooms_per_player: u32,
    pub(crate) games_per_player: u32,
}

/// Every connection and every game in memory.
pub(crate) struct Hub {
    policy: Policy,
    dice: Dice,
    time: Timeline,
    ledger: Ledger,
    lobby: Lobby,
    sessions: HashMap<ConnId, Session>,
    tables: HashMap<TableId, Box<Table>>,
    seats: BTreeMap<SeatKey, TableId>,
    tables_made: u64,
}

impl Hub {
    /// A hub at time zero, in which the `unfinished` games wait for their players.
    pub(crate) fn new(policy: Policy, dice: Dice, unfinished: Vec<Game>) -> Self {
        let mut hub = Self {
            policy,
            dice,
            time: Timeline::default(),
            ledger: Ledger::default(),
            lobby: Lobby::default(),
            sessions: HashMap::new(),
            tables: HashMap::new(),
            seats: BTreeMap::new(),
            tables_made: 0,
        };
        for game in unfinished {
            let id = hub.add_table(game);
            hub.settle(id);
        }
        hub
    }

    /// Expires every deadline up to `now`, and then acts on `event`.
    pub(crate) fn handle(&mut self, now: Duration, event: Event) {
        self.time.advance(now, if let Event::Slept(gap) = event { gap } else { Duration::ZERO });
        while let Some(id) = self.time.due() {
            self.at_table(id, |table, _, scene| table.expire(scene));
        }
        match event {
            Event::Connected(conn, visitor) => {
                self.sessions.insert(conn, Session { visitor, place: Place::Idle });
                if self.time.is_frozen() {
                    self.ledger.send_now(conn, ServerMessage::Paused { paused: true });
                }
            }
            Event::Request(conn, _) if self.time.is_frozen() && self.ledger.held() > MOST_HELD => {
                self.forget(conn);
                self.ledger.emit_now(Effect::Close(conn));
            }
            Event::Request(conn, request) => {
                let answer = self.route(conn, request);
                self.report(conn, answer);
            }
            Event::Disconnected(conn) => self.forget(conn),
            Event::Stored => {
                self.set_paused(false);
                self.ledger.committed();
            }
            Event::StoreFailed => self.set_paused(true),
            Event::Loaded(load, found) => {
                let answer = self.loaded(load, found);
                self.report(load.conn, answer);
            }
            Event::Slept(_) | Event::Tick => {}
        }
    }

    /// Moves the effects that may be carried out now into `effects`.
    pub(crate) fn drain_into(&mut self, effects: &mut Vec<Effect>) {
        self.ledger.drain_into(effects);
    }

    /// When the hub next needs a tick.
    pub(crate) fn wake_at(&self) -> Option<Duration> {
        self.time.wake_at()
    }

    /// Whether a commit is under way that can be expected to succeed.
    pub(crate) fn is_committing(&self) -> bool {
        !self.ledger.is_settled() && !self.time.is_frozen()
    }

    fn route(&mut self, conn: ConnId, request: ClientMessage) -> Result<(), Refused> {
        use ClientMessage as Ask;
        self.session(conn)?;
        match request {
            Ask::Move { game, turn, wish } => {
                self.in_seat(conn, Some(game), |table, side, _, scene| {
                    table.play(side, turn, wish, scene)
                })
            }
            Ask::Resign { game } => {
                self.in_seat(conn, Some(game), |table, side, _, scene| table.resign(side, scene))
            }
            Ask::Claim { game } => {
                self.in_seat(conn, Some(game), |table, side, _, scene| table.claim(side, scene))
            }
            Ask::Rematch { game } => self.in_seat(conn, Some(game), Table::rematch),
            Ask::Decline { game } => {
                self.in_seat(conn, Some(game), |table, side, _, scene| table.decline(side, scene))
            }
            Ask::Hint => self.in_seat(conn, None, |table, side, _, scene| table.hint(side, scene)),
            Ask::Say { .. } if !self.policy.chat => {
                Err(Refused::new(Refusal::ChatOff, "Chat is turned off on this server."))
            }
            Ask::Say { text } => {
                self.in_seat(conn, None, |table, side, _, scene| table.say(side, &text, scene))
            }
            Ask::Play { token, setup, level, seed, bot } => {
                self.play_computer(conn, token, &setup, (level, seed, bot))
            }
            Ask::Match { token, setup } => self.seek(conn, token, &setup),
            Ask::Host { token, setup, bot } => self.host(conn, token, &setup, bot),
            Ask::Join { token, code } => self.join(conn, token, code),
            Ask::Resume { token } => self.resume(conn, token),
            Ask::Watch { code } => self.watch(conn, code),
            Ask::FindRoom { code } => self.report_room(conn, code),
            Ask::Lobby => {
                self.report_lobby(conn);
                Ok(())
            }
            Ask::Leave => {
                self.leave(conn, true);
                Ok(())
            }
            _ => Err(Refused::new(Refusal::Unexpected, "That message is out of place here.")),
        }
    }

    fn report(&mut self, conn: ConnId, answer: Result<(), Refused>) {
        match answer {
            Err(_) if !self.sessions.contains_key(&conn) => {}
            Err(refused @ Refused(Refusal::StoreFailing, _)) => self.ledger.send_now(conn, refused),
            Err(refused) => self.ledger.send(conn, refused),
            Ok(()) => {}
        }
    }

    fn set_paused(&mut self, paused: bool) {
        if self.time.set_frozen(paused) {
            for &conn in self.sessions.keys() {
                self.ledger.send_now(conn, ServerMessage::Paused { paused });
            }
        }
    }

    fn session(&self, conn: ConnId) -> Result<&Session, Refused> {
        self.sessions
            .get(&conn)
            .ok_or_else(|| Refused::new(Refusal::Unexpected, "You are not connected."))
    }

    fn table(&self, id: TableId) -> Result<&Table, Refused> {
        let table = self.tables.get(&id).map(Box::as_ref);
        table.ok_or_else(|| Refused::new(Refusal::NoSuchGame, "That game is gone."))
    }

    fn set_place(&mut self, conn: ConnId, place: Place) {
        if let Some(session) = self.sessions.get_mut(&conn) {
            session.place = place;
        }
    }

    /// Refuses a connection that would walk away from an unfinished game.
    fn require_free(&self, conn: ConnId) -> Result<(), Refused> {
        match self.session(conn)?.place {
            Place::Seated(id) if self.table(id)?.game.outcome().is_none() => {
                Err(Refused::new(Refusal::AlreadyPlaying, "Finish or leave your game first."))
            }
            _ => Ok(()),
        }
    }

    /// Acts for the seat that `conn` holds, which must be in `game` if one is named.
    fn in_seat(
        &mut self,
        conn: ConnId,
        game: Option<GameId>,
        act: impl FnOnce(&mut Table, Side, &mut Dice, &mut Scene<'_>) -> Result<(), Refused>,
    ) -> Result<(), Refused> {
        let not_yours = || Refused::new(Refusal::NotYourGame, "You have no seat in that game.");
        let Place::Seated(id) = self.session(conn)?.place else { return Err(not_yours()) };
        let acted = self.at_table(id, |table, dice, scene| {
            let side =
                table.side_of(conn).filter(|_| game.is_none_or(|id| id == table.game.header.id));
            act(table, side.ok_or_else(not_yours)?, dice, scene)
        });
        acted.unwrap_or_else(|| Err(not_yours()))
    }

    /// Changes a table, and then brings the hub's indexes in line with it.
    fn at_table<T>(
        &mut self,
        id: TableId,
        act: impl FnOnce(&mut Table, &mut Dice, &mut Scene<'_>) -> T,
    ) -> Option<T> {
        let mut scene =
            Scene { ledger: &mut self.ledger, now: self.time.now(), grace: self.policy.grace };
        let result = act(self.tables.get_mut(&id)?, &mut self.dice, &mut scene);
        self.settle(id);
        Some(result)
    }

    fn add_table(&mut self, mut game: Game) -> TableId {
        self.tables_made += 1;
        let id = TableId(self.tables_made);
        if let Some(code) = &mut game.header.code {
            // A finished game's code may have been given out again.
            if self.lobby.room(*code).is_some() {
                *code = self.lobby.fresh_code(&mut self.dice);
            }
            self.lobby.open_room(*code, id);
        }
        self.seats.extend(game.header.keys().map(|key| (key, id)));
        self.tables.insert(id, Box::new(Table::new(game, self.time.now())));
        id
    }

    fn settle(&mut self, id: TableId) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        let done = table.is_done();
        let deadline = table.deadline().filter(|_| !done);
        self.time.reschedule(id, std::mem::replace(&mut table.scheduled, deadline), deadline);
        let listed = table.is_public() && !done;
        if std::mem::replace(&mut table.listed, listed) != listed {
            if listed {
                self.lobby.public.insert(id)
            } else {
                self.lobby.public.remove(&id)
            };
        }
        if done && let Some(table) = self.tables.remove(&id) {
            table.audience().for_each(|conn| self.set_place(conn, Place::Idle));
            for key in table.game.header.keys() {
                self.seats.remove(&key);
            }
            if let Some(code) = table.game.header.code {
                self.lobby.close_room(code);
            }
        }
    }

    /// Takes `conn` out of wherever it is.
    fn leave(&mut self, conn: ConnId, on_purpose: bool) {
        let Some(session) = self.sessions.get_mut(&conn) else { return };
        match std::mem::take(&mut session.place) {
            Place::Idle => {}
            Place::Seeking(terms) => {
                self.lobby.waiters.remove(&terms);
            }
            Place::Watching(id) => {
                self.at_table(id, |table, _, _| table.watchers.retain(|&watcher| watcher != conn));
            }
            Place::Seated(id) => {
                self.at_table(id, |table, _, scene| {
                    if let Some(side) = table.side_of(conn) {
                        table.stand(side, on_purpose, scene);
                    }
                });
            }
        }
    }

    fn forget(&mut self, conn: ConnId) {
        self.leave(conn, false);
        self.sessions.remove(&conn);
    }

    fn close(&mut self, conn: ConnId, reason: CloseReason, text: &str) {
        self.forget(conn);
        self.ledger.send(conn, ServerMessage::Closing { reason, text: text.into() });
        self.ledger.emit(Effect::Close(conn));
    }
}
