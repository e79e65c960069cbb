//! Connections coming and going, and what each is doing meanwhile.

use nim_protocol::{CloseReason, Refusal, ServerMessage};

use super::{Command, ConnId, Effect, Hub, News, Person, TableId};
use crate::game::{Game, Player, PlayerId, SeatKey};
use crate::refused::{OrRefused, Refused};

/// What a connection is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Idle,
    Seeking,
    Seated(TableId),
    Watching(TableId),
}

/// Who has chosen a player's new name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Renamer {
    Themselves,
    /// The server's.
    Owner,
}

/// One connection, past its handshake.
pub(super) struct Session {
    pub(super) player: Option<PlayerId>,
    /// What new seats are called. Two connections of one player may differ.
    pub(super) name: Box<str>,
    /// The version of the protocol that it speaks.
    pub(super) version: u16,
    pub(super) place: Place,
    /// What it asked for during a halt, to be done when the halt ends.
    pub(super) held: Option<Box<Command>>,
}

/// A player who is connected.
pub(super) struct Online {
    pub(super) conns: Vec<ConnId>,
    /// How many of their unfinished games only the store holds.
    pub(super) shelved: u32,
}

impl Hub {
    /// Takes in a new connection.
    pub(super) fn connect(&mut self, conn: ConnId, player: Option<&Player>, version: u16) {
        if let Some(&Player { id, shelved, .. }) = player {
            self.players
                .entry(id)
                .or_insert(Online { conns: Vec::new(), shelved })
                .conns
                .push(conn);
            self.news.push_back(News::Connected(id));
        }
        let name = player.map_or("", |player| &player.name).into();
        let player = player.map(|player| player.id);
        self.sessions
            .insert(conn, Session { player, name, version, place: Place::Idle, held: None });
        if self.store_trouble.is_some() {
            self.ledger.send_pause(conn, self.store_trouble);
        }
    }

    /// Takes `conn` out of wherever it is, and out of all that was built on top of the game.
    pub(super) fn leave(&mut self, conn: ConnId, on_purpose: bool) {
        self.news.push_back(News::Left(conn));
        self.vacate(conn, on_purpose);
    }

    /// Takes `conn` out of its seat, its wait for one, or its place among the watchers.
    pub(crate) fn vacate(&mut self, conn: ConnId, on_purpose: bool) {
        self.hold(conn, None);
        let Some(session) = self.sessions.get_mut(&conn) else { return };
        match std::mem::replace(&mut session.place, Place::Idle) {
            Place::Idle => {}
            Place::Seeking => self.lobby.remove_waiter(conn),
            Place::Watching(id) | Place::Seated(id) => {
                self.at_table(id, |table, context| table.leave(conn, on_purpose, context));
            }
        }
    }

    /// Lets go of a connection that has ended.
    pub(super) fn forget(&mut self, conn: ConnId) {
        self.leave(conn, false);
        if let Some(id) = self.sessions.remove(&conn).and_then(|session| session.player)
            && let Some(player) = self.players.get_mut(&id)
        {
            player.conns.retain(|&other| other != conn);
            if player.conns.is_empty() {
                self.players.remove(&id);
            }
        }
    }

    /// Keeps a connection open, but as nobody's.
    pub(crate) fn make_nameless(&mut self, conn: ConnId) {
        if let Some(version) = self.sessions.get(&conn).map(|session| session.version) {
            self.forget(conn);
            self.connect(conn, None, version);
        }
    }

    /// Lets go of the rating of a player who is gone.
    pub(crate) fn forget_rating(&mut self, player: PlayerId) {
        self.ratings.remove(&player);
    }

    /// Closes a connection, saying why.
    pub(crate) fn dismiss(&mut self, conn: ConnId, reason: CloseReason, text: &str) {
        self.forget(conn);
        self.ledger.send(conn, ServerMessage::Closing { reason, text: text.into() });
        self.ledger.emit(Effect::Close(conn));
    }

    /// Renames `player` on each connection, in the lobby, and in each seat.
    pub(crate) fn rename(&mut self, player: PlayerId, name: &str, by: Renamer) {
        for conn in self.conns_of(player).to_vec() {
            self.sessions.entry(conn).and_modify(|session| session.name = name.into());
            self.lobby.waiters.entry(conn).and_modify(|waiter| waiter.person.name = name.into());
            self.ledger.send(conn, ServerMessage::Renamed { side: None, name: name.into() });
        }
        for (key, id) in self.seats_of(player).collect::<Vec<_>>() {
            self.at_table(id, |table, context| table.rename(key, name, by, context));
        }
        self.news.push_back(News::Renamed(player, name.into()));
    }

    /// What `conn` is doing.
    pub(super) fn place(&self, conn: ConnId) -> OrRefused<Place> {
        self.place_of(conn).ok_or_else(|| Refused::unexpected("You are not connected."))
    }

    /// Notes what `conn` is doing.
    pub(super) fn set_place(&mut self, conn: ConnId, place: Place) {
        self.sessions.entry(conn).and_modify(|session| session.place = place);
    }

    /// Whoever asks for the seat `key` on `conn`.
    pub(super) fn person(&self, conn: ConnId, key: SeatKey) -> Person {
        Person { key, name: self.name_on(conn).into() }
    }

    /// Whether `conn` speaks a version in which `game` can be played or watched.
    pub(super) fn can_read(&self, conn: ConnId, game: &Game) -> bool {
        self.require_readable(conn, game).is_ok()
    }

    /// Refuses it otherwise.
    pub(super) fn require_readable(&self, conn: ConnId, game: &Game) -> OrRefused {
        Refused::unless_new_enough(self.version_on(conn), game.header.since_version())
    }

    /// Refuses a connection that would walk away from an unfinished game.
    pub(crate) fn require_free(&self, conn: ConnId) -> OrRefused {
        match self.place(conn)? {
            Place::Seated(id) if self.existing_table(id)?.goes_on() => {
                Err(Refused::new(Refusal::AlreadyPlaying, "Finish or leave your game first."))
            }
            _ => Ok(()),
        }
    }
}
