//! What is laid down for a player from outside the game: their group, and their terms.
//!
//! Most players have neither. This is the one place that decides what follows for those who do.

use std::collections::{BTreeSet, HashMap};

use nim_protocol::{Pair, Refusal, RoomCode, ServerMessage};

use super::{Action, Command, ConnId, Hub, Place, Question, Table};
use crate::game::{Header, Occupant, PlayerId};
use crate::refused::{OrRefused, Refused};

/// What a player, or a table, may do just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Terms {
    /// Whether clocks and timers stand still, and moves wait.
    pub(crate) halted: bool,
    pub(crate) hints: bool,
    pub(crate) chat: bool,
}

impl Terms {
    const FREE: Self = Self { halted: false, hints: true, chat: true };

    /// Refuses what cannot wait for a halt to end.
    pub(crate) fn require_going(self) -> OrRefused {
        if self.halted { Err(halted()) } else { Ok(()) }
    }

    /// Refuses all that would give a winning move away, if hints are off.
    pub(crate) fn require_hints(self) -> OrRefused {
        if self.hints { Ok(()) } else { Err(switched_off(Refusal::HintsOff, "hints")) }
    }

    /// Refuses chat, if it is off.
    pub(super) fn require_chat(self) -> OrRefused {
        if self.chat { Ok(()) } else { Err(switched_off(Refusal::ChatOff, "chat")) }
    }
}

fn halted() -> Refused {
    Refused::new(Refusal::NotNow, "The teacher has paused the class; wait a moment.")
}

fn switched_off(reason: Refusal, what: &str) -> Refused {
    Refused(reason, format!("The teacher has turned {what} off."))
}

/// Players who have a lobby of their own, and whose names only they and their leader see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    pub(crate) code: RoomCode,
    pub(crate) leader: PlayerId,
}

/// A player who is in a group.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) group: Group,
    /// What the group calls them. No game holds it.
    pub(crate) name: String,
    pub(crate) terms: Terms,
}

/// Everyone who is in a group, connected or not.
#[derive(Default)]
pub(crate) struct Members(HashMap<PlayerId, Member>);

impl Members {
    /// The group that `player` is in.
    pub(crate) fn group_of(&self, player: Option<PlayerId>) -> Option<Group> {
        self.0.get(&player?).map(|member| member.group)
    }

    /// Whether `viewer` is a member of `group`, or its leader.
    pub(crate) fn is_within(&self, group: Group, viewer: Option<PlayerId>) -> bool {
        viewer == Some(group.leader) || self.group_of(viewer) == Some(group)
    }

    /// A member's own name, if `viewer` may see it.
    pub(crate) fn private_name(&self, viewer: Option<PlayerId>, player: PlayerId) -> Option<&str> {
        let member = self.0.get(&player).filter(|member| self.is_within(member.group, viewer));
        member.map(|member| member.name.as_str())
    }

    /// What `viewer` may call whoever has a seat.
    pub(crate) fn name_for<'a>(&'a self, viewer: Option<PlayerId>, seat: &'a Occupant) -> &'a str {
        seat.key().and_then(|key| self.private_name(viewer, key.player)).unwrap_or(seat.name())
    }

    /// The names in a game, as `viewer` may see them.
    pub(crate) fn names_for(&self, viewer: Option<PlayerId>, header: &Header) -> Pair<String> {
        Pair(header.seats.0.each_ref().map(|seat| self.name_for(viewer, seat).into()))
    }

    /// The terms of one player.
    pub(crate) fn terms_of(&self, player: Option<PlayerId>) -> Terms {
        player.and_then(|player| self.0.get(&player)).map_or(Terms::FREE, |member| member.terms)
    }

    /// The terms of a game: the stricter of its players' on each point.
    pub(super) fn terms_in(&self, header: &Header) -> Terms {
        header.keys().map(|key| self.terms_of(Some(key.player))).fold(Terms::FREE, |a, b| Terms {
            halted: a.halted || b.halted,
            hints: a.hints && b.hints,
            chat: a.chat && b.chat,
        })
    }
}

impl Hub {
    /// Puts players in groups, or changes their names or terms, and has their tables and connections follow.
    pub(crate) fn set_members(&mut self, members: impl IntoIterator<Item = (PlayerId, Member)>) {
        let (mut renamed, mut tables, mut conns) = (Vec::new(), BTreeSet::new(), Vec::new());
        for (player, member) in members {
            let Some(old) = self.members.0.insert(player, member.clone()) else { continue };
            if old.terms != member.terms {
                tables.extend(self.seats_of(player).map(|(_, id)| id));
                conns.extend(self.conns_of(player).iter().filter(|_| !member.terms.halted));
            }
            renamed.extend((old.name != member.name).then_some((player, member.name)));
        }
        for (player, name) in renamed {
            for conn in self.conns_of(player).to_vec() {
                self.ledger.send(conn, ServerMessage::Renamed { side: None, name: name.clone() });
            }
            for (key, id) in self.seats_of(player).collect::<Vec<_>>() {
                self.at_table(id, |table, context| table.tell_name(key, context));
            }
        }
        for id in tables {
            self.at_table(id, Table::heed_terms);
        }
        for conn in conns {
            if let Some(held) = self.sessions.get_mut(&conn).and_then(|session| session.held.take())
            {
                self.receive(conn, *held);
            }
        }
    }

    /// Takes a player who is being deleted out of their group, and calls off their unfinished games.
    pub(crate) fn remove_member(&mut self, player: PlayerId) {
        for (key, id) in self.seats_of(player).collect::<Vec<_>>() {
            self.at_table(id, |table, context| table.lose_player(key, context));
        }
        self.members.0.remove(&player);
    }

    /// Whether `command` would start or change a game of a player who is halted.
    pub(super) fn must_wait(&self, conn: ConnId, command: &Command) -> bool {
        let plays = || match command {
            Command::AtTable(_, action) => {
                !matches!(action, Action::Hint | Action::Say(_) | Action::Decline)
            }
            Command::Ask(_, Question::Join(_, code)) | Command::Join(_, code) => {
                self.reserved.code(*code).is_none()
            }
            other => matches!(other, Command::Start(_)),
        };
        !self.members.0.is_empty() && self.members.terms_of(self.player_on(conn)).halted && plays()
    }

    /// Keeps `command` until the halt ends. An `Ask` that it displaces still gets its reply.
    pub(super) fn hold(&mut self, conn: ConnId, command: Option<Command>) {
        let Some(session) = self.sessions.get_mut(&conn) else { return };
        let displaced = std::mem::replace(&mut session.held, command.map(Box::new));
        if let Some(&Command::Ask(id, _)) = displaced.as_deref() {
            self.ledger.send(conn, ServerMessage::Reply { id, reply: halted().into() });
        }
    }

    /// Refuses a member who plays someone on another screen: a group may be sent to its lobby
    /// all at once, and a second opponent would wait in vain.
    pub(super) fn require_one_match(&self, conn: ConnId, player: PlayerId) -> OrRefused {
        let plays_someone = |&other: &ConnId| {
            let Some(Place::Seated(id)) = self.place_of(other) else { return false };
            let game = self.table(id).filter(|_| other != conn).map(|table| &table.game);
            game.is_some_and(|game| game.is_in_play() && game.header.keys().count() == 2)
        };
        if self.members.0.contains_key(&player) && self.conns_of(player).iter().any(plays_someone) {
            let text = "You are playing someone in another window; finish that game first.";
            return Err(Refused::new(Refusal::AlreadyPlaying, text));
        }
        Ok(())
    }
}
