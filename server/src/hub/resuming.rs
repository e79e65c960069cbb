//! Coming back to a seat, whether the hub still holds it or only the store does.

use std::cmp::Reverse;

use nim_protocol::{CloseReason, OwnSeat, Refusal, Reply, SeatToken, ServerMessage};

use super::table::TableId;
use super::{Command, ConnId, Effect, Hub, Load, MOST_LISTED, Place, Question, Wanted, Write};
use crate::game::{Game, PlayerId, SeatKey, Venue};
use crate::refused::{OrRefused, Refused};

impl Hub {
    /// What `command` is after, if the store may have it and the hub does not.
    pub(super) fn missing(&self, command: &Command) -> Option<Wanted> {
        match *command {
            Command::Resume { player, token: Some(token), .. }
                if self.tournaments.ticket(SeatKey { player, token }).is_some() =>
            {
                None
            }
            Command::Resume { player, token, from_store: true } => {
                let is_at_hand = |(key, id)| token.is_some() || self.is_empty_seat(key, id);
                let held = self.seat_to_resume(player, token).is_some_and(is_at_hand);
                (!held).then_some(Wanted::Seat(player, token))
            }
            Command::Join(_, code)
            | Command::Ask(
                _,
                Question::Join(_, code) | Question::Class(code) | Question::Code(code),
            )
            | Command::FindRoom(code)
            | Command::Watch(Some(code)) => {
                // A search would wait for as long as the store fails.
                let is_known = self.is_code_taken(code) || self.lobby.was_room(code);
                (!is_known && !self.time.is_frozen()).then_some(Wanted::Room(code))
            }
            _ => None,
        }
    }

    /// Takes up the game that the store found, and carries out the command that wanted it.
    pub(super) fn loaded(&mut self, load: Load, found: OrRefused<Option<Box<Game>>>) {
        let (game, trouble) = found.map_or_else(|why| (None, Some(why)), |game| (game, None));
        let id = game.and_then(|game| self.take_up(*game));
        self.answer(load.conn, load.command, trouble);
        if let Some(id) = id {
            self.settle(id);
        }
    }

    /// Goes back to a seat that the hub holds.
    pub(super) fn resume(
        &mut self,
        conn: ConnId,
        player: PlayerId,
        token: Option<SeatToken>,
    ) -> OrRefused {
        if let Some(ticket) =
            token.and_then(|token| self.tournaments.ticket(SeatKey { player, token }))
        {
            return self.come_back(conn, ticket);
        }
        let (key, id) =
            self.seat_to_resume(player, token).ok_or_else(Refused::nothing_to_resume)?;
        self.return_to(conn, key, id)
    }

    /// Puts `conn` back in a seat, in place of any older connection.
    pub(super) fn return_to(&mut self, conn: ConnId, key: SeatKey, id: TableId) -> OrRefused {
        if let Some(ticket) = self.tournaments.ticket(key) {
            return self.come_back(conn, ticket);
        }
        let table = self.table(id)?;
        let side = table.game.header.side_of(key).ok_or_else(Refused::nothing_to_resume)?;
        let sitting = table.conn(side);
        if sitting != Some(conn) {
            self.require_free(conn)?;
            if self.place(conn)? == Place::Seated(id) {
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
        self.at_table(id, |table, context| table.sit(side, conn, context));
        Ok(())
    }

    /// Closes a connection whose seat another has.
    pub(super) fn close_for_takeover(&mut self, conn: ConnId) {
        self.dismiss(conn, CloseReason::SeatTaken, "Your seat was taken over from another window.");
    }

    /// Closes a connection, saying why.
    pub(super) fn dismiss(&mut self, conn: ConnId, reason: CloseReason, text: &str) {
        self.forget(conn);
        self.ledger.send(conn, ServerMessage::Closing { reason, text: text.into() });
        self.ledger.emit(Effect::Close(conn));
    }

    /// Each of a player's seats, with its table.
    pub(super) fn seats_of(&self, player: PlayerId) -> impl Iterator<Item = (SeatKey, TableId)> {
        let key = |byte: u8| SeatKey { player, token: SeatToken([byte; 8]) };
        self.seats.range(key(u8::MIN)..=key(u8::MAX)).map(|(key, id)| (*key, *id))
    }

    /// Tells `conn` of the player's seats in unfinished games, here and `shelved`.
    pub(super) fn own_seats(&self, conn: ConnId, player: PlayerId, shelved: Vec<OwnSeat>) -> Reply {
        let describe = |(key, id): (SeatKey, TableId)| {
            let table = self.tables.get(&id).filter(|table| table.game.outcome().is_none())?;
            let sitting = table.conn(table.game.header.side_of(key)?);
            let in_use = sitting.is_some_and(|sitting| sitting != conn);
            Some((
                Some(table.last_active),
                table.game.own_seat(
                    key,
                    in_use,
                    &self.names_for(Some(player), &table.game.header),
                )?,
            ))
        };
        let is_shelved =
            |seat: &OwnSeat| !self.seats.contains_key(&SeatKey { player, token: seat.token });
        let shelved = shelved.into_iter().filter(is_shelved).map(|seat| (None, seat));
        let mut seats: Vec<_> = self.seats_of(player).filter_map(describe).chain(shelved).collect();
        seats.sort_by_key(|(active, seat)| (seat.code.is_none(), Reverse(*active)));
        Reply::Seats(seats.into_iter().map(|(_, seat)| seat).take(MOST_LISTED).collect())
    }

    /// Whether no connection is in the seat.
    pub(super) fn is_empty_seat(&self, key: SeatKey, id: TableId) -> bool {
        self.tables.get(&id).is_some_and(|table| {
            table.game.header.side_of(key).is_some_and(|side| table.conn(side).is_none())
        })
    }

    /// Gives a game a table, unless one of its seats has one already.
    pub(super) fn take_up(&mut self, game: Game) -> Option<TableId> {
        let unfinished = game.outcome().is_none();
        // A pupil may have been removed while the store was looking, also just before a crash.
        let is_removed = |key: SeatKey| {
            key.player.is_pupil() && self.classes.circle_of(Some(key.player)).is_none()
        };
        let is_pairing = matches!(game.header.venue, Venue::Tournament { .. });
        if is_pairing && !unfinished {
            return None;
        } else if unfinished
            && (game.header.keys().any(is_removed)
                || is_pairing && !self.is_live_pairing(&game.header))
        {
            self.ledger.write(Write::Discard(game.header.id));
            return None;
        }
        if game.header.keys().any(|key| self.seats.contains_key(&key)) {
            if unfinished {
                self.ledger.write(Write::Shelve(Box::new(game.to_record(self.time.now()))));
            }
            return None;
        }
        if unfinished {
            self.count_shelved(&game.header, -1);
        }
        Some(self.add_table(game))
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
