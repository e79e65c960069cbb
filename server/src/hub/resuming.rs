//! Coming back to a seat, whether the hub still holds it or only the store does.

use std::cmp::Reverse;

use nim_protocol::{CloseReason, Refusal, Reply, SeatToken};

use super::table::TableId;
use super::{Command, ConnId, Hub, Load, MOST_LISTED, News, Place, Question, Wanted, Write};
use crate::game::{Game, PlayerId, SeatKey};
use crate::refused::{OrRefused, Refused};

const TAKEN_OVER: &str = "Your seat was taken over from another window.";

impl Hub {
    /// Sets a table for each game that was unfinished when the server last stopped.
    pub(crate) fn restore(&mut self, unfinished: Vec<Game>) {
        for game in unfinished {
            if let Some(id) = self.take_up(game) {
                self.settle(id);
            }
        }
    }

    /// What `command` is after, if the store may have it and the hub does not.
    pub(super) fn missing(&self, conn: ConnId, command: &Command) -> Option<Wanted> {
        match *command {
            Command::Resume { player, token: Some(token), .. }
                if self.reserved.seats.contains(&SeatKey { player, token }) =>
            {
                None
            }
            Command::Resume { player, token, from_store: true } => {
                let is_at_hand =
                    |(key, id)| token.is_some() || self.rank_seat(conn, key, id) == [true; 2];
                let held = self.seat_to_resume(conn, player, token).is_some_and(is_at_hand);
                (!held).then_some(Wanted::Seat(player, token))
            }
            Command::Join(_, code)
            | Command::Ask(_, Question::Join(_, code) | Question::Code(code))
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
        if token.is_some_and(|token| self.pass_on_if_reserved(conn, SeatKey { player, token })) {
            return Ok(());
        }
        let (key, id) =
            self.seat_to_resume(conn, player, token).ok_or_else(Refused::nothing_to_resume)?;
        self.return_to(conn, key, id)
    }

    /// Puts `conn` back in a seat, in place of any older connection.
    pub(super) fn return_to(&mut self, conn: ConnId, key: SeatKey, id: TableId) -> OrRefused {
        if self.pass_on_if_reserved(conn, key) {
            return Ok(());
        }
        let table = self.existing_table(id)?;
        let side = table.game.header.side_of(key).ok_or_else(Refused::nothing_to_resume)?;
        self.require_readable(conn, &table.game)?;
        let sitting = table.conn(side);
        if sitting != Some(conn) {
            self.require_free(conn)?;
            if self.place(conn)? == Place::Seated(id) {
                return Err(Refused::new(Refusal::AlreadyPlaying, "You are in the other seat."));
            }
            if !self.take_over(sitting, conn, TAKEN_OVER) {
                return Ok(());
            }
            self.leave(conn, true);
        }
        self.sit(conn, key);
        Ok(())
    }

    /// Closes the older of two connections that want one seat, and says whether `conn` is left.
    pub(crate) fn take_over(&mut self, holder: Option<ConnId>, conn: ConnId, why: &str) -> bool {
        // An old socket's request must not unseat its successor.
        if holder > Some(conn) {
            self.dismiss(conn, CloseReason::SeatTaken, why);
            return false;
        }
        if let Some(old) = holder {
            // The opponent need not hear that the chair was empty for no time at all.
            self.set_place(old, Place::Idle);
            self.dismiss(old, CloseReason::SeatTaken, why);
        }
        true
    }

    /// Puts `conn`, which is in no other place, in the seat `key` if a table has it.
    pub(crate) fn sit(&mut self, conn: ConnId, key: SeatKey) {
        let Some(table) = self.table_with(key) else { return };
        let (id, Some(side)) = (table.id, table.game.header.side_of(key)) else { return };
        self.set_place(conn, Place::Seated(id));
        self.at_table(id, |table, context| table.sit(side, conn, context));
    }

    /// Closes a connection whose seat another has.
    pub(super) fn close_for_takeover(&mut self, conn: ConnId) {
        self.dismiss(conn, CloseReason::SeatTaken, TAKEN_OVER);
    }

    /// Tells `conn` of the player's seats in unfinished games, here and `shelved`.
    pub(super) fn own_seats(&self, conn: ConnId, player: PlayerId, shelved: &[Game]) -> Reply {
        let describe = |game: &Game, key: SeatKey, in_use: bool| {
            let names = self.members.names_for(Some(player), &game.header);
            game.own_seat(key, in_use, &names).filter(|_| self.can_read(conn, game))
        };
        let here = self.seats_of(player).filter_map(|(key, id)| {
            let table = self.table(id).filter(|table| table.game.outcome().is_none())?;
            let sitting = table.conn(table.game.header.side_of(key)?);
            let in_use = sitting.is_some_and(|sitting| sitting != conn);
            Some((Some(table.last_active), describe(&table.game, key, in_use)?))
        });
        let shelved = shelved
            .iter()
            .flat_map(|game| game.header.keys().map(move |key| (game, key)))
            .filter(|(_, key)| key.player == player && !self.seats.contains_key(key))
            .filter_map(|(game, key)| Some((None, describe(game, key, false)?)));
        let mut seats: Vec<_> = here.chain(shelved).collect();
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
    fn take_up(&mut self, game: Game) -> Option<TableId> {
        let unfinished = game.outcome().is_none();
        // A finished game comes back only for the sake of a rematch.
        if !unfinished && game.header.is_arranged() {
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
        let id = self.add_table(game);
        self.news.push_back(News::GameRestored(id));
        Some(id)
    }

    /// Leaves a request for a reserved seat to whoever reserved it, and says whether this is one.
    pub(super) fn pass_on_if_reserved(&mut self, conn: ConnId, key: SeatKey) -> bool {
        let is_reserved = self.reserved.seats.contains(&key);
        self.news.extend(is_reserved.then_some(News::SeatAsked(conn, key)));
        is_reserved
    }

    /// Whether `conn` can play in a seat, and whether that is free.
    fn rank_seat(&self, conn: ConnId, key: SeatKey, id: TableId) -> [bool; 2] {
        let is_readable = self.table(id).is_some_and(|table| self.can_read(conn, &table.game));
        [is_readable, self.is_empty_seat(key, id)]
    }

    fn seat_to_resume(
        &self,
        conn: ConnId,
        player: PlayerId,
        token: Option<SeatToken>,
    ) -> Option<(SeatKey, TableId)> {
        if let Some(token) = token {
            let key = SeatKey { player, token };
            return self.seats.get(&key).map(|&id| (key, id));
        }
        let ranked = self.seats_of(player).filter_map(|(key, id)| {
            let table = self.tables.get(&id).filter(|table| table.game.outcome().is_none())?;
            Some((self.rank_seat(conn, key, id), table.last_active, id, key))
        });
        ranked.max().map(|(_, _, id, key)| (key, id))
    }
}
