//! What becomes of tournaments when a player is deleted, or is renamed by the server's owner.

use nim_protocol::RoomCode;

use super::{Entrant, Tournaments};
use crate::game::PlayerId;
use crate::hub::Hub;
use crate::names;

impl Tournaments {
    /// Each tournament's organiser, with its code.
    pub(in crate::school) fn owners(&self) -> impl Iterator<Item = (PlayerId, RoomCode)> {
        self.by_code.values().map(|it| (it.settings.organiser, it.settings.code))
    }

    /// Whether there is a tournament `code`.
    pub(in crate::school) fn has_code(&self, code: RoomCode) -> bool {
        self.by_code.contains_key(&code)
    }

    /// Whether the tournament `code` has an entrant who is connected.
    pub(in crate::school) fn is_attended(&self, code: RoomCode) -> bool {
        self.by_code.get(&code).is_some_and(|it| it.entrants.iter().any(|one| one.conn.is_some()))
    }

    /// Gives each row of `player` this name, in finished tournaments too, and their programs the same with a number.
    /// The points stay, so that everyone else's still add up.
    pub(in crate::school) fn overwrite_name(
        &mut self,
        hub: &mut Hub,
        player: PlayerId,
        name: &str,
    ) {
        for id in self.entrants_of(player).collect::<Vec<_>>() {
            self.change_entrant(hub, id, |Entrant { stored, name_key, .. }| {
                let name = match stored.bot && name != names::DELETED {
                    true => names::numbered(name, id.place as u32 + 1),
                    false => name.into(),
                };
                *name_key = names::key(&name);
                (stored.asked_name, stored.name) = (name.clone(), name);
            });
        }
    }
}
