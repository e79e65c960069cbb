//! The seam between the game and `school`, which builds classes and tournaments on it.
//!
//! The hub holds no class or tournament. It queues [`News`], which `school` reads before the ledger
//! drains, so that a point is committed with its game. A move needs none of this.
//!
//! `school` can reach only what is `pub(crate)`. That is the methods here, those in `terms`, and a
//! few that the hub uses too:
//!
//! - for codes, [`Hub::fresh_code`] and [`Hub::kind_of`];
//! - to arrange a table, [`Hub::set_table`] and [`Hub::begin`];
//! - to give a reserved seat to a connection, [`Hub::require_free`], [`Hub::take_over`],
//!   [`Hub::vacate`] and [`Hub::sit`].

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use nim_protocol::{CloseReason, CodeKind, Reply, RoomCode, ServerMessage, VERSION};

use super::{ConnId, Early, Effect, Hub, Members, Place, Table, TableId};
use crate::game::{Game, PlayerId, Rating, SeatKey};
use crate::refused::Refused;
use crate::takes::Shown;

/// How many messages may wait behind a failing store before senders are turned away.
const MOST_HELD: usize = 100_000;

/// Something that has happened in the hub.
#[derive(Debug)]
pub(crate) enum News {
    /// The time that was set has come.
    Alarm,
    Connected(PlayerId),
    /// The connection has ended, or turned to something else.
    Left(ConnId),
    Renamed(PlayerId, String),
    /// The connection has asked for a reserved seat, and has had no answer.
    SeatAsked(ConnId, SeatKey),
    /// A game has come back from the store.
    GameRestored(TableId),
    /// An arranged table now waits to be told what follows. Any other may be gone already.
    GameEnded(TableId, Box<Game>),
    /// The table that had these seats is gone.
    TableClosed([Option<SeatKey>; 2]),
}

/// The codes and seats that are not the hub's to give out.
#[derive(Default)]
pub(super) struct Reserved {
    /// What each names, for a program and in a word.
    codes: HashMap<RoomCode, (CodeKind, &'static str)>,
    pub(super) seats: BTreeSet<SeatKey>,
}

impl Reserved {
    /// What `code` is reserved for.
    pub(super) fn code(&self, code: RoomCode) -> Option<(CodeKind, &'static str)> {
        self.codes.get(&code).copied()
    }
}

/// Looking.
impl Hub {
    /// The oldest news that has not been read. An alarm comes last, when all else is known.
    pub(crate) fn next_news(&mut self) -> Option<News> {
        self.news
            .pop_front()
            .or_else(|| self.time.is_ringing().then(|| self.time.alarm.take()).map(|_| News::Alarm))
    }

    /// The hub's time.
    pub(crate) fn now(&self) -> Duration {
        self.time.now()
    }

    /// Who is in which group, under what name and terms.
    pub(crate) fn members(&self) -> &Members {
        &self.members
    }

    /// The player on a connection, if it has given a name.
    pub(crate) fn player_on(&self, conn: ConnId) -> Option<PlayerId> {
        self.sessions.get(&conn)?.player
    }

    /// What a connection's new seats are called.
    pub(crate) fn name_on(&self, conn: ConnId) -> &str {
        self.sessions.get(&conn).map_or("", |session| &session.name)
    }

    /// The version of the protocol that a connection speaks.
    pub(crate) fn version_on(&self, conn: ConnId) -> u16 {
        self.sessions.get(&conn).map_or(VERSION, |session| session.version)
    }

    /// What a connection is doing, unless it has ended.
    pub(crate) fn place_of(&self, conn: ConnId) -> Option<Place> {
        self.sessions.get(&conn).map(|session| session.place)
    }

    /// A player's connections.
    pub(crate) fn conns_of(&self, player: PlayerId) -> &[ConnId] {
        self.players.get(&player).map_or(&[], |player| &player.conns)
    }

    /// Each of a player's seats, with its table.
    pub(crate) fn seats_of(&self, player: PlayerId) -> impl Iterator<Item = (SeatKey, TableId)> {
        self.seats.range(SeatKey::all_of(player)).map(|(key, id)| (*key, *id))
    }

    /// A player's rating, if they have one.
    pub(crate) fn rating_of(&self, player: PlayerId) -> Option<Rating> {
        self.ratings.get(&player).map(|rating| rating.on(self.today))
    }

    /// A table, while it is in memory.
    pub(crate) fn table(&self, id: TableId) -> Option<&Table> {
        self.tables.get(&id).map(Box::as_ref)
    }

    /// The table that has the seat `key`.
    pub(crate) fn table_with(&self, key: SeatKey) -> Option<&Table> {
        self.table(*self.seats.get(&key)?)
    }
}

/// Acting.
impl Hub {
    /// Whether an answer to `conn` can be kept until it may be sent. If not, `conn` is closed.
    pub(crate) fn can_answer(&mut self, conn: ConnId) -> bool {
        let is_full = self.time.is_frozen() && self.ledger.held() > MOST_HELD;
        if is_full {
            self.forget(conn);
            self.ledger.emit_now(Effect::Close(conn));
        }
        !is_full
    }

    /// Sends a message, once all that has happened so far is stored.
    pub(crate) fn send(&mut self, conn: ConnId, message: ServerMessage) {
        self.ledger.send(conn, message);
    }

    /// Sends the reply to a read in the same way, unless the store fails. Then it goes at once,
    /// after `without_games`; or it is refused, if the caller has a change that is not stored.
    pub(crate) fn send_read(
        &mut self,
        conn: ConnId,
        id: u32,
        shown: Shown,
        without_games: fn(&mut Reply),
    ) {
        let is_stored = !self.ledger.owes_others();
        let early = if is_stored { Early::Trimmed(without_games) } else { Early::Refused(id) };
        self.answer_read(conn, shown.into_messages(id), early);
    }

    /// Refuses the `Ask` with this `id` at once if the store is failing, and says whether it did.
    pub(crate) fn refuse_if_failing(&mut self, conn: ConnId, id: u32) -> bool {
        let Some(cause) = self.store_trouble else { return false };
        let reply = Refused::while_failing(cause).into();
        self.ledger.send_now(conn, ServerMessage::Reply { id, reply });
        true
    }

    /// Makes every later message wait for the next commit, to which the caller has something to add.
    pub(crate) fn await_commit(&mut self) {
        self.ledger.expect_write();
    }

    /// Asks for one [`News::Alarm`] at this time, in place of any other.
    pub(crate) fn set_alarm(&mut self, at: Option<Duration>) {
        self.time.alarm = at;
    }

    /// Closes each connection of a player, saying why.
    pub(crate) fn disconnect(&mut self, player: PlayerId, reason: CloseReason, text: &str) {
        for conn in self.conns_of(player).to_vec() {
            self.dismiss(conn, reason, text);
        }
    }

    /// Keeps a code from naming a room, because it names this instead. `None` frees it.
    pub(crate) fn reserve_code(&mut self, code: RoomCode, names: Option<(CodeKind, &'static str)>) {
        let _ = match names {
            Some(names) => self.reserved.codes.insert(code, names),
            None => self.reserved.codes.remove(&code),
        };
    }

    /// Says whether a request for the seat `key` is to be passed on as news, table or no table.
    pub(crate) fn reserve_seat(&mut self, key: SeatKey, reserved: bool) {
        let _ = if reserved {
            self.reserved.seats.insert(key)
        } else {
            self.reserved.seats.remove(&key)
        };
    }

    /// Ends a table, and calls off any game there that has no result.
    pub(crate) fn close_table(&mut self, id: TableId) {
        self.at_table(id, Table::close_for_good);
    }

    /// Stores the game that follows at an arranged table: the same start, with sides swapped.
    pub(crate) fn plan_return_game(&mut self, id: TableId) {
        self.at_table(id, Table::plan_return_game);
    }

    /// Puts the planned game on its table, for [`Self::begin`] to show.
    pub(crate) fn set_up_return_game(&mut self, id: TableId) {
        self.at_table(id, |table, _| table.set_up_return_game());
    }
}
