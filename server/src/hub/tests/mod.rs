//! The hub in virtual time: set scenes, and a seeded simulation.

mod coming_back;
mod scenes;
mod simulation;

use super::{Command, ConnId, Hub, Place, Table};
use crate::game::{Ending, PlayerId};

/// Kept apart from the hub's own arithmetic, which it checks.
fn after(piles: &[u32], play: nim_protocol::Move) -> Vec<u32> {
    let mut piles = piles.to_vec();
    piles[usize::from(play.pile)] -= play.count;
    piles
}

/// What the school's tests see of the hub's inside.
impl Hub {
    /// Each index agrees with the tables, and each table with its moves.
    pub(crate) fn assert_sound(&self) {
        for (&id, table) in &self.tables {
            let game = &table.game;
            assert_eq!(
                game.moves()
                    .iter()
                    .fold(game.header.start.to_vec(), |piles, &play| after(&piles, play)),
                game.piles().to_vec()
            );
            assert_eq!(
                game.is_played_out(),
                game.outcome().is_some_and(|outcome| outcome.ending == Ending::PlayedOut)
            );
            assert!(!table.is_done() && table.scheduled == table.deadline());
            assert_eq!(self.lobby.public(table.group).contains(&id), table.is_public());
            assert_eq!(self.deserted.contains(&id), table.is_deserted());
            assert!(game.header.code.is_none_or(|code| self.lobby.room(code) == Some(id)));
            assert!(game.header.keys().all(|key| self.seats.get(&key) == Some(&id)));
            assert!(table.players().all(|conn| self.sessions[&conn].place == Place::Seated(id)));
            assert!(
                table.watchers.iter().all(|conn| self.sessions[conn].place == Place::Watching(id))
            );
        }
        for (conn, session) in &self.sessions {
            match &session.place {
                Place::Idle => {}
                Place::Seeking => {
                    assert_eq!(self.lobby.waiter_like(&self.lobby.waiters[conn]).unwrap().0, *conn)
                }
                Place::Seated(id) => assert!(self.tables[id].side_of(*conn).is_some()),
                Place::Watching(id) => assert!(self.tables[id].watchers.contains(conn)),
            }
        }
        assert!(self.lobby.waiters.keys().all(|conn| self.sessions[conn].place == Place::Seeking));
        assert!(
            self.seats.iter().all(|(key, id)| self.tables[id].game.header.side_of(*key).is_some())
        );
    }

    pub(crate) fn all_tables(&self) -> Vec<&Table> {
        self.tables.values().map(Box::as_ref).collect()
    }

    /// Each connection that has a player, with the command that it has been left holding.
    pub(crate) fn connected(&self) -> impl Iterator<Item = (ConnId, PlayerId, Option<&Command>)> {
        self.sessions.iter().filter_map(|(&conn, it)| Some((conn, it.player?, it.held.as_deref())))
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.ledger.is_settled()
    }
}

impl Table {
    pub(crate) fn seated(&self) -> Vec<ConnId> {
        self.players().collect()
    }

    /// Whether nothing will happen here by itself, unless it is that a deserted game goes to the shelf.
    pub(crate) fn stands_still(&self) -> bool {
        !self.game.is_clock_running() && (self.deadline().is_none() || self.is_deserted())
    }
}
