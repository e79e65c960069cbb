//! The ways into a new seat: against the computer, by match, and by room.

use nim_protocol::{
    First, GameKind, Level, Pair, Refusal, RoomCode, RoomState, SeatToken, Seed, ServerMessage,
    Setup, TimeControl,
};
use rand::RngExt;

use super::lobby::Waiter;
use super::session::Place;
use super::{ConnId, Hub, Refused, deal};
use crate::game::{Game, Header, Occupant, PlayerId, SeatKey, Venue};
use crate::nim::Terms;

const MATCH_CLOCK: TimeControl = TimeControl { seconds: 300, increment: 2 };

impl Hub {
    /// Starts a game against the computer.
    pub(super) fn play_computer(
        &mut self,
        conn: ConnId,
        token: SeatToken,
        setup: &Setup,
        (level, seed, bot): (Option<Level>, Option<Seed>, bool),
    ) -> Result<(), Refused> {
        let Some((key, person)) = self.new_seat(conn, token)? else { return Ok(()) };
        let terms = self.terms_for(conn, setup)?;
        self.require_room_for(key.player, false)?;
        if terms.asks_for_start() && !bot {
            self.ledger.send(conn, ServerMessage::AskStart { game: terms.game });
            return Ok(());
        }
        let level = level.unwrap_or(terms.own_level());
        let first = setup.first.unwrap_or(terms.own_first());
        let for_coin = terms.game == GameKind::Nimatron
            && terms.is_unchanged()
            && first == terms.own_first()
            && level == Level::Perfect
            && seed.is_none()
            && !bot;
        let seed = seed.map_or_else(|| self.dice.random(), |Seed(seed)| seed);
        let (start, side) = deal::against_computer(&terms, first, seed, 1);
        let venue = Venue::Computer { level, seed, first, for_coin };
        let seats = deal::pair(side, person, Occupant::Computer);
        let header = deal::header(terms, venue, seats, start, &mut self.dice);
        self.begin(header, deal::pair(side, Some(conn), None));
        Ok(())
    }

    /// Pairs `conn` with whoever waits for the same terms, or makes it wait.
    pub(super) fn seek(
        &mut self,
        conn: ConnId,
        token: SeatToken,
        setup: &Setup,
    ) -> Result<(), Refused> {
        let Some((key, person)) = self.new_seat(conn, token)? else { return Ok(()) };
        let mut terms = self.terms_for(conn, setup)?;
        terms.clock = terms.clock.or(Some(MATCH_CLOCK));
        self.require_room_for(key.player, false)?;
        self.leave(conn, true);
        let first = setup.first.unwrap_or(First::Random);

        if let Some(waiter) = self.lobby.waiters.remove(&terms) {
            self.set_place(waiter.conn, Place::Idle);
            let their_key = waiter.occupant.key();
            if their_key == Some(key) && waiter.conn > conn {
                // A request that was slow in coming must not unseat its own retry.
                self.wait_for_match(terms, waiter);
                self.close_for_takeover(conn);
                return Ok(());
            } else if their_key
                .is_some_and(|theirs| theirs == key || self.seats.contains_key(&theirs))
            {
                self.close_for_takeover(waiter.conn);
            } else {
                let side = deal::side_in_match(first, waiter.first, &mut self.dice);
                let seats = deal::pair(side, person, waiter.occupant);
                let header = self.header_with_code(terms, Venue::Match, seats);
                self.begin(header, deal::pair(side, Some(conn), Some(waiter.conn)));
                return Ok(());
            }
        }
        let rules = terms.to_rules();
        self.ledger.send(conn, ServerMessage::Waiting { token: Some(token), code: None, rules });
        self.wait_for_match(terms, Waiter { conn, occupant: person, first });
        Ok(())
    }

    /// Opens a private room.
    pub(super) fn host(
        &mut self,
        conn: ConnId,
        token: SeatToken,
        setup: &Setup,
        bot: bool,
    ) -> Result<(), Refused> {
        let Some((key, person)) = self.new_seat(conn, token)? else { return Ok(()) };
        let terms = self.terms_for(conn, setup)?;
        self.require_room_for(key.player, true)?;
        if terms.asks_for_start() && !bot {
            self.ledger.send(conn, ServerMessage::AskStart { game: terms.game });
            return Ok(());
        }
        let side = deal::side(setup.first.unwrap_or(First::Random), &mut self.dice);
        let header =
            self.header_with_code(terms, Venue::Room, deal::pair(side, person, Occupant::Nobody));
        self.begin(header, deal::pair(side, Some(conn), None));
        Ok(())
    }

    /// Takes the free seat of a room, or the player's own empty one.
    pub(super) fn join(
        &mut self,
        conn: ConnId,
        token: SeatToken,
        code: RoomCode,
    ) -> Result<(), Refused> {
        let room = self.find_room(conn, code);
        let Some((key, person)) = self.new_seat(conn, token)? else { return Ok(()) };
        let (id, state) = room?;
        let header = &self.table(id)?.game.header;
        let Some(side) = header.vacancy() else {
            let own = self
                .seats_of(key.player)
                .find(|&(seat, at)| at == id && self.is_empty_seat(seat, id));
            return match own {
                _ if state == RoomState::Finished => Err(super::directory::finished(code)),
                Some((seat, _)) => self.return_to(conn, seat, id),
                None => Err(Refused(
                    Refusal::RoomFull,
                    format!("Room {code} is full, but you can watch its game."),
                )),
            };
        };
        self.require_room_for(key.player, false)?;
        self.leave(conn, true);
        self.seats.insert(key, id);
        self.set_place(conn, Place::Seated(id));
        self.at_table(id, |table, _, scene| {
            table.game.header.seats[side] = person;
            deal::tell_names_apart(&mut table.game.header.seats, side);
            table.begin(deal::pair(side, Some(conn), None), scene);
        });
        Ok(())
    }

    /// The seat to be made for `token`, or `None` if it was made before and
    /// `conn` is now back in it: a request may be repeated after a dropped link.
    fn new_seat(
        &mut self,
        conn: ConnId,
        token: SeatToken,
    ) -> Result<Option<(SeatKey, Occupant)>, Refused> {
        let (key, person) = self.session(conn)?.sitter(token)?;
        if let Some(&id) = self.seats.get(&key) {
            return self.return_to(conn, key, id).map(|()| None);
        }
        self.require_free(conn)?;
        if self.time.is_frozen() {
            let text =
                "The server cannot store games just now (its disk may be full); try again later.";
            return Err(Refused::new(Refusal::StoreFailing, text));
        }
        Ok(Some((key, person)))
    }

    fn terms_for(&self, conn: ConnId, setup: &Setup) -> Result<Terms, Refused> {
        if self.session(conn)?.visitor.guest {
            return Err(Refused::one_room_only());
        }
        Ok(Terms::for_game(setup)?)
    }

    fn header_with_code(&mut self, terms: Terms, venue: Venue, seats: Pair<Occupant>) -> Header {
        let code = Some(self.lobby.fresh_code(&mut self.dice));
        let start = terms.draw_start(&mut self.dice);
        Header { code, ..deal::header(terms, venue, seats, start, &mut self.dice) }
    }

    fn begin(&mut self, header: Header, conns: Pair<Option<ConnId>>) {
        let id = self.add_table(Game::new(header));
        for conn in conns.0.into_iter().flatten() {
            self.leave(conn, true);
            self.set_place(conn, Place::Seated(id));
        }
        self.at_table(id, |table, _, scene| table.begin(conns, scene));
    }

    fn wait_for_match(&mut self, terms: Terms, waiter: Waiter) {
        self.set_place(waiter.conn, Place::Seeking(Box::new(terms.clone())));
        self.lobby.waiters.insert(terms, waiter);
    }

    fn require_room_for(&self, player: PlayerId, hosting: bool) -> Result<(), Refused> {
        let (mut games, mut rooms) = (0, 0);
        for table in self.seats_of(player).filter_map(|(_, id)| self.tables.get(&id)) {
            games += u32::from(table.game.outcome().is_none());
            rooms += u32::from(table.game.header.vacancy().is_some());
        }
        let text = if games >= self.policy.games_per_player {
            format!("You have {games} unfinished games here; resume one and finish or resign it.")
        } else if hosting && rooms >= self.policy.rooms_per_player {
            format!("You have {rooms} rooms open here; close one first.")
        } else {
            return Ok(());
        };
        Err(Refused(Refusal::TooManyGames, text))
    }
}
