//! Coming back to a seat, whether the hub still holds it or only the store does.

use nim_protocol::{CloseReason, Refusal, SeatToken};

use super::session::Place;
use super::table::TableId;
use super::{ConnId, Effect, Hub, Load, Refused};
use crate::game::{Game, PlayerId, SeatKey};

impl Hub {
    /// Goes back to a seat that the hub holds, or else asks the store for it.
    pub(super) fn resume(&mut self, conn: ConnId, token: Option<SeatToken>) -> Result<(), Refused> {
        let visitor = &self.session(conn)?.visitor;
        let guest = visitor.guest;
        let player = visitor.player.as_ref().ok_or_else(|| not_resumable(Refusal::NoSuchGame))?.id;
        match self.seat_to_resume(player, token) {
            Some((key, id)) => self.return_to(conn, key, id),
            None if guest => Err(not_resumable(Refusal::NoSuchGame)),
            None => {
                self.ledger.emit(Effect::Load(Load { conn, player, token }));
                Ok(())
            }
        }
    }

    /// Takes up a game that the store found, and seats whoever asked for it.
    pub(super) fn loaded(
        &mut self,
        load: Load,
        found: Result<Box<Game>, Refusal>,
    ) -> Result<(), Refused> {
        if let Some((key, id)) = self.seat_to_resume(load.player, load.token) {
            return self.return_to(load.conn, key, id);
        }
        if !self.ledger.is_settled() && found.as_ref().is_ok_and(|game| game.outcome().is_none()) {
            // The game may have been played on and put away since the store read it.
            self.ledger.emit(Effect::Load(load));
            return Ok(());
        }
        let game = found.map_err(not_resumable)?;
        let wanted =
            |key: &SeatKey| key.player == load.player && load.token.is_none_or(|t| t == key.token);
        let key = game.header.keys().find(wanted);
        let clashes = game.header.keys().any(|key| self.seats.contains_key(&key));
        let key = key.filter(|_| !clashes).ok_or_else(|| not_resumable(Refusal::NoSuchGame))?;
        let id = self.add_table(*game);
        let seated = self.return_to(load.conn, key, id);
        self.settle(id);
        seated
    }

    /// Puts `conn` back in a seat, in place of any older connection.
    pub(super) fn return_to(
        &mut self,
        conn: ConnId,
        key: SeatKey,
        id: TableId,
    ) -> Result<(), Refused> {
        let table = self.table(id)?;
        let side =
            table.game.header.side_of(key).ok_or_else(|| not_resumable(Refusal::NoSuchGame))?;
        let sitting = table.conn(side);
        if sitting != Some(conn) {
            self.require_free(conn)?;
            if self.session(conn)?.place == Place::Seated(id) {
                return Err(Refused::new(Refusal::AlreadyPlaying, "You are in the other seat."));
            }
            if sitting > Some(conn) {
                // An old socket's request must not unseat its successor.
                self.close_for_takeover(conn);
                return Ok(());
            }
            self.leave(conn, true);
            if let Some(old) = sitting {
                self.set_place(old, Place::Idle);
                self.close_for_takeover(old);
            }
        }
        self.set_place(conn, Place::Seated(id));
        self.at_table(id, |table, _, scene| table.sit(side, conn, scene));
        Ok(())
    }

    /// Closes a connection whose seat another has.
    pub(super) fn close_for_takeover(&mut self, conn: ConnId) {
        self.close(conn, CloseReason::SeatTaken, "Your seat was taken over from another window.");
    }

    /// Each of a player's seats, with its table.
    pub(super) fn seats_of(&self, player: PlayerId) -> impl Iterator<Item = (SeatKey, TableId)> {
        let key = |byte: u8| SeatKey { player, token: SeatToken([byte; 8]) };
        self.seats.range(key(u8::MIN)..=key(u8::MAX)).map(|(key, id)| (*key, *id))
    }

    /// Whether no connection is in the seat.
    pub(super) fn is_empty_seat(&self, key: SeatKey, id: TableId) -> bool {
        self.tables.get(&id).is_some_and(|table| {
            table.game.header.side_of(key).is_some_and(|side| table.conn(side).is_none())
        })
    }

    fn seat_to_resume(
        &self,
        player: PlayerId,
        token: Option<SeatToken>,
    ) -> Option<(SeatKey, TableId)> {
        if let Some(token) = token {
            let key = SeatKey { player, token };
            return self.seats.get(&key).map(|&id| (key, id));
        }
        let ranked = self.seats_of(player).filter_map(|(key, id)| {
            let table = self.tables.get(&id).filter(|table| table.game.outcome().is_none())?;
            Some((self.is_empty_seat(key, id), table.last_active, id, key))
        });
        ranked.max().map(|(_, _, id, key)| (key, id))
    }
}

fn not_resumable(reason: Refusal) -> Refused {
    let text = match reason {
        Refusal::PlayedElsewhere => "Your unfinished game is open in another window; go on there.",
        Refusal::StoreFailing => "The server cannot read that game from its store; see its log.",
        _ => "You have no unfinished game here; start a new one.",
    };
    Refused::new(reason, text)
}
