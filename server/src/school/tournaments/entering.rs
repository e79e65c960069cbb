//! Players coming to a tournament, taking a break, and going.

use nim_protocol::{CloseReason, Phase, Refusal, Reply, RoomCode, SeatToken};
use nim_rules::review::Chances;
use rand::RngExt;

use super::{Arena, Contender, Ticket};
use crate::game::{PlayerId, SeatKey};
use crate::hub::{ConnId, Hub, Place};
use crate::names;
use crate::refused::{OrRefused, Refused};
use crate::tournament::{Change, Entrant};

const MOST_ENTRANTS: usize = 2_000;
const TAKEN_OVER: &str = "Your place in the tournament was taken over from another window. A pupil has one entry; anyone else may give each program its own --name.";

impl Hub {
    /// Puts `conn` in a tournament, as the entrant that its player is there or else as a new one.
    pub(in crate::hub) fn enter(
        &mut self,
        conn: ConnId,
        player: PlayerId,
        code: RoomCode,
        program: Option<String>,
        on_break: Option<bool>,
    ) -> OrRefused<Reply> {
        let is_open = self.find_tournament(conn, code)?.is_open();
        let (bot, own_name) =
            (program.is_some(), self.sessions.get(&conn).map_or("", |it| &it.name));
        let name = program.filter(|_| !player.is_pupil()).unwrap_or_else(|| own_name.into());
        let ticket = match self.own_ticket(conn, player, code, &name, bot) {
            Some(ticket) => ticket,
            None if is_open => {
                self.require_free(conn)?;
                self.add_entrant(player, code, name, bot)?
            }
            None => {
                let text = format!("Tournament {code} is over, so nobody else can enter.");
                return Err(Refused(Refusal::RoomFinished, text));
            }
        };
        self.require_free_for(conn, ticket)?;
        if is_open {
            self.change_entrant(ticket, |Contender { entrant, cut_short, .. }| {
                entrant.bot |= bot;
                entrant.on_break = on_break.unwrap_or(entrant.on_break);
                cut_short.take_if(|_| on_break.is_some());
            });
        }
        self.come_back(conn, ticket).map(|()| Reply::Enter)
    }

    /// Gives an entrant to `conn`, in place of any older connection, and seats it if they are in a pairing.
    pub(in crate::hub) fn come_back(&mut self, conn: ConnId, ticket: Ticket) -> OrRefused {
        self.require_free_for(conn, ticket)?;
        let contender =
            self.tournaments.contender(ticket).ok_or_else(Refused::nothing_to_resume)?;
        let (key, holder) = (contender.entrant.key, contender.conn);
        if holder > Some(conn) {
            // An old socket's request must not unseat its successor.
            self.dismiss(conn, CloseReason::SeatTaken, TAKEN_OVER);
            return Ok(());
        } else if holder == Some(conn) {
            self.tell_entry(ticket);
            return Ok(());
        }
        self.leave(conn, true);
        if let Some(old) = holder {
            // The opponent need not hear that the chair was empty for no time at all.
            self.set_place(old, Place::Idle);
            self.dismiss(old, CloseReason::SeatTaken, TAKEN_OVER);
        }
        self.change_entrant(ticket, |contender| contender.conn = Some(conn));
        if let Some(session) = self.sessions.get_mut(&conn) {
            session.ticket = Some(ticket);
        }
        self.tell_entry(ticket);
        if let Some(&id) = self.seats.get(&key)
            && let Some(side) = self.table(id)?.game.header.side_of(key)
        {
            self.set_place(conn, Place::Seated(id));
            self.at_table(id, |table, context| table.sit(side, conn, context));
        }
        Ok(())
    }

    /// Takes `conn` out of any tournament. Its entrant stays in the standings.
    pub(in crate::hub) fn leave_tournament(&mut self, conn: ConnId) {
        let ticket = self.sessions.get_mut(&conn).and_then(|session| session.ticket.take());
        if let Some(contender) = ticket.and_then(|ticket| self.tournaments.contender_mut(ticket)) {
            contender.conn = None;
        }
    }

    /// Renames a person wherever they may still be paired. Their programs keep their names.
    pub(in crate::hub) fn rename_entrants(&mut self, player: PlayerId, name: &str) {
        for ticket in self.tournaments.tickets_of(player).collect::<Vec<_>>() {
            let arena = self.tournaments.by_code.get(&ticket.code).filter(|arena| arena.is_open());
            let Some(unique) = arena.map(|arena| arena.unique_name(name, ticket.place)) else {
                continue;
            };
            self.change_entrant(ticket, |Contender { entrant, name_key, .. }| {
                if !entrant.bot {
                    *name_key = names::key(&unique);
                    (entrant.asked_name, entrant.name) = (name.into(), unique);
                }
            });
        }
    }

    /// A player is one person, and may have a program under each other name.
    fn own_ticket(
        &self,
        conn: ConnId,
        player: PlayerId,
        code: RoomCode,
        name: &str,
        bot: bool,
    ) -> Option<Ticket> {
        let find = |is_meant: &dyn Fn(&Contender) -> bool| {
            let mut own = self.tournaments.tickets_of(player).filter(|ticket| ticket.code == code);
            own.find(|&ticket| self.tournaments.contender(ticket).is_some_and(is_meant))
        };
        find(&|one| one.conn == Some(conn))
            .or_else(|| find(&|one| one.entrant.asked_name == name))
            .or_else(|| find(&|one| !bot && !one.entrant.bot))
    }

    /// Refuses a connection that would walk away from any game but this entrant's.
    fn require_free_for(&self, conn: ConnId, ticket: Ticket) -> OrRefused {
        match self.sessions.get(&conn).and_then(|session| session.ticket) == Some(ticket) {
            true => Ok(()),
            false => self.require_free(conn),
        }
    }

    fn add_entrant(
        &mut self,
        player: PlayerId,
        code: RoomCode,
        name: String,
        bot: bool,
    ) -> OrRefused<Ticket> {
        let arena =
            self.tournaments.by_code.get_mut(&code).ok_or_else(Refused::nothing_to_resume)?;
        let ticket = Ticket { code, place: arena.contenders.len() };
        if arena.settings.class.is_some_and(|class| !self.classes.is_in(class, Some(player))) {
            let text =
                "This tournament is for one class; join the class, or sign in as its pupil, first.";
            return Err(Refused::new(Refusal::NotAdmitted, text));
        } else if ticket.place >= MOST_ENTRANTS {
            let text = format!("This tournament is full, with {MOST_ENTRANTS} players.");
            return Err(Refused(Refusal::RoomFull, text));
        }
        let entrant = Entrant {
            key: SeatKey { player, token: SeatToken(self.dice.random()) },
            name: if player.is_pupil() {
                name.clone()
            } else {
                arena.unique_name(&name, ticket.place)
            },
            asked_name: name,
            bot,
            on_break: false,
            points: 0,
            games: 0,
            chances: Chances::default(),
            last_opponent: None,
        };
        arena.contenders.push(Contender::new(entrant.clone(), self.time.now()));
        self.tournaments.tickets.insert(entrant.key, ticket);
        self.store_tournament(Change::Entrant(code, ticket.place, entrant));
        Ok(ticket)
    }
}

impl Arena {
    /// Whether anyone may still be paired.
    pub(super) fn is_open(&self) -> bool {
        self.settings.phase != Phase::Finished && !self.left.is_zero()
    }

    /// `name`, numbered if anyone but the entrant at `place` has it. The store keeps
    /// players' names apart, but not their programs'.
    fn unique_name(&self, name: &str, place: usize) -> String {
        let others = self.contenders.iter().enumerate().filter(|(other, _)| *other != place);
        let is_free = |name: &String| {
            let key = names::key(name);
            !names::is_reserved(name) && others.clone().all(|(_, one)| one.name_key != key)
        };
        let numbered = (2..).map(|number| names::numbered(name, number));
        std::iter::once(name.to_string()).chain(numbered).find(is_free).unwrap_or_default()
    }
}
