//! Players coming to a tournament, taking a break, and going.

use nim_protocol::{Refusal, Reply, RoomCode, SeatToken};
use nim_rules::review::Chances;
use rand::RngExt;

use super::stored::{Change, StoredEntrant};
use super::{Entrant, EntrantId, Tournament, Tournaments};
use crate::game::{PlayerId, SeatKey};
use crate::hub::{ConnId, Hub};
use crate::names;
use crate::refused::{OrRefused, Refused};
use crate::school::Classes;

const MOST_ENTRANTS: usize = 2_000;
const TAKEN_OVER: &str = "Your place in the tournament was taken over from another window. A pupil has one entry; anyone else may give each program its own --name.";

impl Tournaments {
    /// Puts `conn` in a tournament, as the entrant that its player is there or else as a new one.
    pub(in crate::school) fn enter(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        conn: ConnId,
        code: RoomCode,
        program: Option<String>,
        on_break: Option<bool>,
    ) -> OrRefused<Reply> {
        let program = program.as_deref().map(names::read).transpose()?;
        let player = hub.player_on(conn).ok_or_else(Refused::nameless)?;
        let tournament = self.find(hub, conn, code)?;
        tournament.require_readable(hub, conn)?;
        let (is_open, bot) = (tournament.is_open(), program.is_some());
        let name = entry_name(hub, conn, player, program);
        let id = match self.own_entrant(conn, player, code, &name, bot) {
            Some(id) => id,
            None if is_open => {
                hub.require_free(conn)?;
                self.add_entrant(hub, classes, player, code, name, bot)?
            }
            None => {
                let text = format!("Tournament {code} is over, so nobody else can enter.");
                return Err(Refused(Refusal::RoomFinished, text));
            }
        };
        self.require_free_for(hub, conn, id)?;
        if is_open {
            self.change_entrant(hub, id, |Entrant { stored, cut_short, .. }| {
                stored.bot |= bot;
                stored.on_break = on_break.unwrap_or(stored.on_break);
                cut_short.take_if(|_| on_break.is_some());
            });
        }
        self.come_back(hub, classes, conn, id).map(|()| Reply::Enter)
    }

    /// How many entrants `conn` would add by entering: none if it only comes back.
    pub(in crate::school) fn added_by_entering(
        &self,
        hub: &Hub,
        conn: ConnId,
        code: RoomCode,
        program: Option<&str>,
    ) -> OrRefused<usize> {
        let program = program.map(names::read).transpose()?;
        let player = hub.player_on(conn).ok_or_else(Refused::nameless)?;
        let (bot, name) = (program.is_some(), entry_name(hub, conn, player, program));
        match self.by_code.get(&code).filter(|tournament| tournament.is_open()) {
            Some(open) if self.own_entrant(conn, player, code, &name, bot).is_none() => {
                open.require_place().map(|()| 1)
            }
            _ => Ok(0),
        }
    }

    /// How many tournaments there are, and how many entrants.
    pub(in crate::school) fn sizes(&self) -> [usize; 2] {
        [self.by_code.len(), self.by_seat.len()]
    }

    /// Gives an entrant to `conn`, in place of any older connection, and seats it if they are in a pairing.
    pub(super) fn come_back(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        conn: ConnId,
        id: EntrantId,
    ) -> OrRefused {
        self.require_free_for(hub, conn, id)?;
        self.by_code.get(&id.code).map(|it| it.require_readable(hub, conn)).transpose()?;
        let entrant = self.entrant(id).ok_or_else(Refused::nothing_to_resume)?;
        let (key, holder) = (entrant.stored.key, entrant.conn);
        if holder == Some(conn) {
            self.tell_entry(hub, classes, id);
        } else if hub.take_over(holder, conn, TAKEN_OVER) {
            holder.into_iter().chain([conn]).for_each(|conn| self.leave(conn));
            classes.stop_practising(conn);
            hub.vacate(conn, true);
            self.by_conn.insert(conn, id);
            self.change_entrant(hub, id, |entrant| entrant.conn = Some(conn));
            self.tell_entry(hub, classes, id);
            hub.sit(conn, key);
        }
        Ok(())
    }

    /// Takes `conn` out of any tournament. Its entrant stays in the standings.
    pub(super) fn leave(&mut self, conn: ConnId) {
        if let Some(entrant) = self.by_conn.remove(&conn).and_then(|id| self.entrant_mut(id)) {
            entrant.conn = None;
        }
    }

    /// Renames a person wherever they may still be paired. Their programs keep their names.
    pub(super) fn rename(&mut self, hub: &mut Hub, player: PlayerId, name: &str) {
        for id in self.entrants_of(player).collect::<Vec<_>>() {
            let open = self.by_code.get(&id.code).filter(|tournament| tournament.is_open());
            let Some(unique) = open.map(|open| open.unique_name(name, id.place)) else { continue };
            self.change_entrant(hub, id, |Entrant { stored, name_key, .. }| {
                if !stored.bot {
                    *name_key = names::key(&unique);
                    (stored.asked_name, stored.name) = (name.into(), unique);
                }
            });
        }
    }

    /// A player is one person, and may have a program under each other name.
    fn own_entrant(
        &self,
        conn: ConnId,
        player: PlayerId,
        code: RoomCode,
        name: &str,
        bot: bool,
    ) -> Option<EntrantId> {
        let find = |is_meant: &dyn Fn(&Entrant) -> bool| {
            let mut own = self.entrants_of(player).filter(|id| id.code == code);
            own.find(|&id| self.entrant(id).is_some_and(is_meant))
        };
        find(&|one| one.conn == Some(conn))
            .or_else(|| find(&|one| one.stored.asked_name == name))
            .or_else(|| find(&|one| !bot && !one.stored.bot))
    }

    /// Refuses a connection that would walk away from any game but this entrant's.
    fn require_free_for(&self, hub: &Hub, conn: ConnId, id: EntrantId) -> OrRefused {
        if self.by_conn.get(&conn) == Some(&id) { Ok(()) } else { hub.require_free(conn) }
    }

    fn add_entrant(
        &mut self,
        hub: &mut Hub,
        classes: &Classes,
        player: PlayerId,
        code: RoomCode,
        name: String,
        bot: bool,
    ) -> OrRefused<EntrantId> {
        let tournament = self.by_code.get(&code).ok_or_else(Refused::nothing_to_resume)?;
        let place = tournament.entrants.len();
        let is_outsider = |class: RoomCode| classes.title_for(hub, class, Some(player)).is_none();
        if tournament.settings.class.is_some_and(is_outsider) {
            let text =
                "This tournament is for one class; join the class, or sign in as its pupil, first.";
            return Err(Refused::new(Refusal::NotAdmitted, text));
        }
        tournament.require_place()?;
        let entrant = StoredEntrant {
            key: SeatKey { player, token: SeatToken(self.dice.random()) },
            name: if is_pupil(hub, player) {
                name.clone()
            } else {
                tournament.unique_name(&name, place)
            },
            asked_name: name,
            bot,
            on_break: false,
            points: 0,
            games: 0,
            chances: Chances::default(),
            last_opponent: None,
        };
        self.store(hub, Change::Entrant(code, place, entrant.clone()));
        self.insert_entrant(hub, code, entrant);
        Ok(EntrantId { code, place })
    }
}

/// A pupil has one entry, under the name that strangers see.
pub(super) fn is_pupil(hub: &Hub, player: PlayerId) -> bool {
    hub.members().group_of(Some(player)).is_some()
}

fn entry_name(hub: &Hub, conn: ConnId, player: PlayerId, program: Option<String>) -> String {
    program.filter(|_| !is_pupil(hub, player)).unwrap_or_else(|| hub.name_on(conn).into())
}

impl Tournament {
    fn require_place(&self) -> OrRefused {
        if self.entrants.len() < MOST_ENTRANTS {
            return Ok(());
        }
        let text = format!("This tournament is full, with {MOST_ENTRANTS} players.");
        Err(Refused(Refusal::RoomFull, text))
    }

    /// `name`, numbered if anyone but the entrant at `place` has it. The store keeps
    /// players' names apart, but not their programs'.
    fn unique_name(&self, name: &str, place: usize) -> String {
        let others = self.entrants.iter().enumerate().filter(|(other, _)| *other != place);
        let is_free = |name: &String| {
            let key = names::key(name);
            !names::is_reserved(name) && others.clone().all(|(_, one)| one.name_key != key)
        };
        let numbered = (2..).map(|number| names::numbered(name, number));
        std::iter::once(name.to_string()).chain(numbered).find(is_free).unwrap_or_default()
    }
}
