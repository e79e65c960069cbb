//! Deleting players, with all that they own, and classes and tournaments, whoever owns them.

use std::collections::HashSet;

use nim_protocol::{CloseReason, RoomCode};

use super::School;
use super::classes::REMOVED;
use crate::game::PlayerId;
use crate::hub::{Hub, News, Renamer};
use crate::names;
use crate::refused::OrRefused;

const DELETED: &str = "Your player has been deleted from this server.";

impl School {
    /// Deletes `players`, with their classes and tournaments, all in the next commit.
    pub(crate) fn delete_players(&mut self, hub: &mut Hub, players: &[PlayerId]) {
        self.delete_all_owned_by(hub, players);
        for &player in players {
            // First, so that nobody is told before it is stored.
            hub.await_commit();
            hub.remove_member(player);
            hub.disconnect(player, CloseReason::Removed, DELETED);
            hub.forget_rating(player);
            self.tournaments.overwrite_name(hub, player, names::DELETED);
            self.unsaved.push(player);
        }
        self.deleted.extend(players);
    }

    /// Deletes the class or the tournament with this code, if there is one.
    pub(crate) fn delete_code(&mut self, hub: &mut Hub, code: RoomCode) {
        if self.tournaments.has_code(code) {
            self.tournaments.delete(hub, &mut self.classes, code);
        } else {
            self.delete_all_owned_by(hub, &self.classes.pupils_of(code));
            self.tournaments.delete_those_of(hub, &mut self.classes, code);
            self.classes.delete(hub, code);
        }
    }

    /// Deletes a pupil, with any tournament that they have made.
    pub(super) fn delete_pupil(&mut self, hub: &mut Hub, code: RoomCode, number: u64) -> OrRefused {
        let pupil = self.classes.pupil_in(code, number)?;
        self.delete_all_owned_by(hub, &[pupil]);
        self.classes.remove_pupil(hub, code, pupil);
        Ok(())
    }

    fn delete_all_owned_by(&mut self, hub: &mut Hub, players: &[PlayerId]) {
        let owned = self.classes.owners().chain(self.tournaments.owners());
        for (_, code) in Vec::from_iter(owned.filter(|(owner, _)| players.contains(owner))) {
            self.delete_code(hub, code);
        }
    }

    /// Whether anyone is at the class or the tournament with this code just now.
    pub(crate) fn is_attended(&self, hub: &Hub, code: RoomCode) -> bool {
        self.classes.is_attended(hub, code) || self.tournaments.is_attended(code)
    }

    /// Everyone who has a class or a tournament.
    pub(crate) fn owners(&self) -> HashSet<PlayerId> {
        let owned = self.classes.owners().chain(self.tournaments.owners());
        owned.map(|(owner, _)| owner).collect()
    }

    /// Gives `player` a name that the server's owner has chosen, wherever the old one shows.
    pub(crate) fn overwrite_name(&mut self, hub: &mut Hub, player: PlayerId, name: &str) {
        hub.rename(player, name, Renamer::Owner);
        self.tournaments.overwrite_name(hub, player, name);
    }

    /// A player or a pupil may have been deleted while the store was looking up them or their game.
    pub(super) fn keep_out_the_deleted(&self, hub: &mut Hub, news: &News) {
        let why_gone = |player| match self.classes.is_removed(player) {
            true => Some(REMOVED),
            false => self.deleted.contains(&player).then_some(DELETED),
        };
        match *news {
            News::Connected(player) => {
                if let Some(why) = why_gone(player) {
                    hub.disconnect(player, CloseReason::Removed, why);
                }
            }
            News::GameRestored(id) => {
                let game = hub.table(id).map(|it| &it.game).filter(|it| it.outcome().is_none());
                if game.is_some_and(|it| it.header.keys().any(|key| why_gone(key.player).is_some()))
                {
                    hub.close_table(id);
                }
            }
            _ => {}
        }
    }
}
