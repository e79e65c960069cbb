//! A player's new name, wherever the old one shows.

use nim_protocol::ServerMessage;

use super::{Hub, Session};
use crate::game::PlayerId;

impl Hub {
    /// Renames `player` on each connection, in the lobby, in tournaments, and in each seat.
    pub(super) fn rename(&mut self, player: PlayerId, name: &str) {
        let is_theirs = |(_, session): &(_, &mut Session)| session.player == Some(player);
        for (conn, session) in self.sessions.iter_mut().filter(is_theirs) {
            session.name = name.into();
            self.ledger.send(*conn, ServerMessage::Renamed { side: None, name: name.into() });
            if let Some(waiter) = self.lobby.waiters.get_mut(conn) {
                (waiter.person.name, waiter.shown_as) = (name.into(), name.into());
            }
        }
        self.rename_entrants(player, name);
        for (key, id) in self.seats_of(player).collect::<Vec<_>>() {
            self.at_table(id, |table, context| table.rename(key, name, context));
        }
    }
}
