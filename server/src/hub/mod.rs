//! The two-player game: who sits where, and what happens at each table.
//!
//! The hub takes the time and an event, and returns effects. It holds no socket, clock, file or
//! global source of chance, so a test can run it in virtual time. All that is built on top of the
//! game reaches it through [`seam`].

mod deal;
mod directory;
mod event;
mod ledger;
mod lobby;
mod questions;
mod resuming;
mod seam;
mod seating;
mod sessions;
mod table;
mod terms;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hint::black_box;
use std::time::Duration;

use foldhash::HashMap;
use nim_protocol::Refusal;
use nim_rules::Dice;

pub use self::event::ConnId;
pub(crate) use self::event::{
    Action, Command, Effect, Event, Load, NewGame, Opponent, Person, Question, Wanted, Write,
};
use self::ledger::{Early, Ledger};
use self::lobby::Lobby;
pub(crate) use self::lobby::MOST_LISTED;
pub(crate) use self::seam::News;
use self::seam::Reserved;
use self::sessions::{Online, Session};
pub(crate) use self::sessions::{Place, Renamer};
use self::table::{Closed, Context};
pub(crate) use self::table::{FIRST_MOVE, Table, TableId};
pub(crate) use self::terms::{Group, Member, Members, Terms};
use self::timeline::Timeline;
use crate::game::{Game, Header, Occupant, PlayerId, Ratings, SeatKey};
use crate::refused::{OrRefused, Refused};

/// How many games that nobody is at stay in memory. The oldest of any more are left to the store.
pub(crate) const MOST_DESERTED: usize = 2_000;

/// The operator's choices that the hub enforces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    pub(crate) grace: Duration,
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
    ratings: Ratings,
    /// The date, in days since 1970. Only ratings depend on it.
    pub(crate) today: u32,
    sessions: HashMap<ConnId, Session>,
    players: HashMap<PlayerId, Online>,
    tables: HashMap<TableId, Box<Table>>,
    seats: BTreeMap<SeatKey, TableId>,
    deserted: BTreeSet<TableId>,
    tables_made: u64,
    /// Why the store is failing, while it is.
    store_trouble: Option<&'static str>,
    members: Members,
    reserved: Reserved,
    news: VecDeque<News>,
}

impl Hub {
    /// A hub at time zero, with nobody at it.
    pub(crate) fn new(policy: Policy, dice: Dice, ratings: Ratings) -> Self {
        Self {
            policy,
            dice,
            time: Timeline::default(),
            ledger: Ledger::default(),
            lobby: Lobby::default(),
            ratings,
            today: 0,
            sessions: HashMap::default(),
            players: HashMap::default(),
            tables: HashMap::default(),
            seats: BTreeMap::new(),
            deserted: BTreeSet::new(),
            tables_made: 0,
            store_trouble: None,
            members: Members::default(),
            reserved: Reserved::default(),
            news: VecDeque::new(),
        }
    }

    /// Expires every deadline up to `now`, and then acts on `event`.
    pub(crate) fn handle(&mut self, now: Duration, event: Event) {
        self.time.advance(now, if let Event::Slept(gap) = event { gap } else { Duration::ZERO });
        while let Some(id) = self.time.due() {
            self.at_table(id, Table::expire);
        }
        self.react(event);
        while self.deserted.len() > MOST_DESERTED
            && let Some(id) = self.deserted.pop_first()
        {
            self.at_table(id, Table::shelve);
        }
    }

    /// Moves the effects that may be carried out now into `effects`, with any commit first.
    pub(crate) fn drain_into(&mut self, effects: &mut Vec<Effect>) {
        self.ledger.drain_into(effects);
    }

    /// Has the processor fetch what a move from each of `conns` will touch.
    pub(crate) fn fetch_ahead(&self, conns: impl Iterator<Item = ConnId> + Clone) {
        let tables = conns.filter_map(|conn| match self.place_of(conn)? {
            Place::Seated(id) => self.table(id),
            _ => None,
        });
        for table @ Table { game, scheduled, listed, .. } in tables.clone() {
            black_box((*scheduled, *listed, table.conn(game.to_move()), game.header.id));
            black_box((game.is_in_play(), game.flag_falls_at(), game.header.rules.last));
        }
        for Table { game, .. } in tables {
            black_box((game.piles().first().copied(), game.moves().last().copied()));
        }
    }

    /// Whether there is [`News`], which must be read before the next drain. A move makes none, unless it ends a game.
    pub(crate) fn has_news(&self) -> bool {
        !self.news.is_empty() || self.time.is_ringing()
    }

    /// When the hub next needs a tick.
    pub(crate) fn wake_at(&self) -> Option<Duration> {
        self.time.wake_at()
    }

    /// Whether a commit is under way that can be expected to succeed.
    pub(crate) fn is_committing(&self) -> bool {
        !self.ledger.is_settled() && !self.time.is_frozen()
    }

    fn react(&mut self, event: Event) {
        match event {
            Event::Connected(conn, player, version) => {
                self.connect(conn, player.as_deref(), version)
            }
            Event::Command(conn, command) => {
                if self.can_answer(conn) {
                    self.receive(conn, command);
                }
            }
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

    /// Answers a command, unless it must first wait: for a halt to end, or for the store to find its game.
    fn receive(&mut self, conn: ConnId, command: Command) {
        if self.must_wait(conn, &command) {
            self.hold(conn, Some(command));
        } else if let Some(wanted) = self.missing(conn, &command) {
            self.ledger.emit(Effect::Load(Load { wanted, conn, command }.into()));
        } else {
            self.answer(conn, command, None);
        }
    }

    /// Obeys or refuses, with what the store had to say instead if it was asked in vain.
    fn answer(&mut self, conn: ConnId, command: Command, from_store: Option<Refused>) {
        let is_read = matches!(command, Command::FindRoom(_) | Command::Watch(_));
        match self.obey(conn, command).map_err(|refused| from_store.unwrap_or(refused)) {
            Err(_) if !self.sessions.contains_key(&conn) => {}
            Err(refused @ Refused(Refusal::StoreFailing, _)) => self.ledger.send_now(conn, refused),
            Err(refused) if is_read => {
                self.answer_read(conn, [refused.into()].into_iter(), Early::Whole)
            }
            Err(refused) => self.ledger.send(conn, refused),
            Ok(()) => {}
        }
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
            Command::Ask(id, question) => self.answer_question(conn, id, question),
            Command::Rename(player, name) => self.rename(player, &name, Renamer::Themselves),
            Command::Refuse(refused) => return Err(refused),
        }
        Ok(())
    }

    fn existing_table(&self, id: TableId) -> OrRefused<&Table> {
        self.table(id).ok_or_else(|| Refused::new(Refusal::NoSuchGame, "That game is gone."))
    }

    /// Changes a table, and then brings the hub's indexes in line with it.
    fn at_table<T>(
        &mut self,
        id: TableId,
        act: impl FnOnce(&mut Table, &mut Context) -> T,
    ) -> Option<T> {
        let mut context = Context {
            ledger: &mut self.ledger,
            dice: &mut self.dice,
            ratings: &mut self.ratings,
            news: &mut self.news,
            sessions: &self.sessions,
            members: &self.members,
            now: self.time.now(),
            today: self.today,
            grace: self.policy.grace,
        };
        let result = act(self.tables.get_mut(&id)?, &mut context);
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
        self.tables.insert(id, Box::new(Table::new(id, game, &self.members, self.time.now())));
        id
    }

    fn settle(&mut self, id: TableId) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        let done = table.is_done();
        let deadline = table.deadline().filter(|_| !done);
        self.time.reschedule(id, std::mem::replace(&mut table.scheduled, deadline), deadline);
        let listed = [table.is_public(), table.is_deserted()].map(|belongs| belongs && !done);
        let [was_public, was_deserted] = std::mem::replace(&mut table.listed, listed);
        if was_public != listed[0] {
            self.lobby.set_public(table.group, id, listed[0]);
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
            self.news.push_back(News::TableClosed(header.seats.0.each_ref().map(Occupant::key)));
        }
    }

    fn count_shelved(&mut self, header: &Header, change: i32) {
        for key in header.keys() {
            if let Some(player) = self.players.get_mut(&key.player) {
                player.shelved = player.shelved.saturating_add_signed(change);
            }
        }
    }

    fn set_store_trouble(&mut self, cause: Option<&'static str>) {
        if std::mem::replace(&mut self.store_trouble, cause) != cause {
            self.time.set_frozen(cause.is_some());
            self.sessions.keys().for_each(|&conn| self.ledger.send_pause(conn, cause));
            if let Some(cause) = cause {
                self.ledger.release_answers(cause);
                for Load { conn, command, .. } in self.ledger.recall_searches() {
                    self.answer(conn, command, None);
                }
            }
        }
    }
}
