//! The ways into a new seat: against the computer, by match, and by room.

use nim_protocol::{
    CodeKind, First, GameId, Pair, Refusal, Reply, RoomCode, RoomState, ServerMessage, Side,
    TimeControl,
};
use nim_rules::{Position, Ruleset};
use rand::RngExt;

use super::lobby::Waiter;
use super::{
    Action, Command, ConnId, Effect, Hub, NewGame, Opponent, Person, Place, TableId, deal,
};
use crate::game::{Game, Header, Occupant, PlayerId, SeatKey, Venue, reward};
use crate::limits::{Limit, Share};
use crate::refused::{OrRefused, Refused};

const MATCH_CLOCK: TimeControl = TimeControl { seconds: 300, increment: 2 };
/// Each piece may be a move to keep, so a game counts once more for each of this many.
const PIECES_PER_GAME: u32 = 50;

/// Who takes a seat, and their connection if they need one.
type Sitter = (Occupant, Option<ConnId>);

impl From<Person> for Occupant {
    fn from(Person { key, name }: Person) -> Self {
        Self::Person { key, name }
    }
}

impl Hub {
    /// Seats `conn` at a new table, or makes it wait for one.
    pub(super) fn start(&mut self, conn: ConnId, asked: NewGame) -> OrRefused {
        let NewGame { seat, mut rules, first, opponent, bot } = asked;
        let person = self.person(conn, seat);
        if self.is_repeat(conn, person.key)? {
            return Ok(());
        }
        self.require_room_for(person.key.player, opponent == Opponent::Invited)?;
        if rules.asks_for_start() && !bot && opponent != Opponent::Anyone {
            self.ledger.send(conn, ServerMessage::AskStart { game: rules.preset.game });
            return Ok(());
        }
        let me = (Occupant::from(person.clone()), Some(conn));
        match opponent {
            Opponent::Computer { level, seed, is_retry } => {
                let level = level.unwrap_or(rules.preset.level);
                let first = first.unwrap_or(rules.preset.first);
                let aided = bot || seed.is_some() || is_retry;
                let for_coin = reward::is_for_coin(&rules, first, level, aided);
                let seed = seed.unwrap_or_else(|| self.dice.random());
                let (start, side) = deal::against_computer(&rules, first, seed, 1);
                let venue = Venue::Computer { level, seed, first, for_coin, is_retry };
                self.start_game(
                    rules,
                    venue,
                    start,
                    deal::pair(side, me, (Occupant::Computer, None)),
                );
            }
            Opponent::Invited => {
                let side = deal::side(first.unwrap_or(First::Random), &mut self.dice);
                let venue = Venue::Room { guest: Some(side.other()) };
                let start = rules.draw_start(&mut self.dice);
                self.start_game(
                    rules,
                    venue,
                    start,
                    deal::pair(side, me, (Occupant::Nobody, None)),
                );
            }
            Opponent::Companion { name, asker } => {
                let side = deal::side(first.unwrap_or(First::Me), &mut self.dice);
                let me = Person { name: asker.unwrap_or(person.name), ..person };
                let (me, companion) = ((me.into(), Some(conn)), (Occupant::Companion(name), None));
                let start = rules.draw_start(&mut self.dice);
                self.start_game(rules, Venue::Together, start, deal::pair(side, me, companion));
            }
            Opponent::Anyone => {
                self.require_one_match(conn, person.key.player)?;
                rules.clock = rules.clock.or(Some(MATCH_CLOCK));
                let group = self.members.group_of(Some(person.key.player));
                let (first, version) = (first.unwrap_or(First::Random), self.version_on(conn));
                self.seek(conn, Waiter::new(person, version, group, rules, first, bot));
            }
        }
        Ok(())
    }

    /// Takes the player's own empty seat in a room, or else the one that nobody has used.
    pub(super) fn join(&mut self, conn: ConnId, person: Person, code: RoomCode) -> OrRefused {
        let room = self.find_room(conn, code);
        if self.is_repeat(conn, person.key)? {
            return Ok(());
        }
        let (id, state) = room?;
        if state == RoomState::Finished {
            return Err(super::directory::finished(code));
        }
        self.require_readable(conn, &self.existing_table(id)?.game)?;
        let is_own = |&(seat, at): &(SeatKey, _)| at == id && self.is_empty_seat(seat, id);
        let own = self.seats_of(person.key.player).find(is_own);
        if let Some((seat, _)) = own {
            return self.return_to(conn, seat, id);
        }
        let table = self.existing_table(id)?;
        let side = table.open_seat().ok_or_else(|| {
            Refused(Refusal::RoomFull, format!("Room {code} is full, but you can watch its game."))
        })?;
        let displaced = table.game.header.seats[side].key();
        self.require_room_for(person.key.player, false)?;
        self.leave(conn, true);
        displaced.map(|key| self.seats.remove(&key));
        self.seats.insert(person.key, id);
        self.set_place(conn, Place::Seated(id));
        self.at_table(id, |table, context| {
            table.admit(side, person.into(), conn, context);
        });
        Ok(())
    }

    /// Joins a room, unless that would seat the player opposite themselves.
    pub(super) fn join_once(
        &mut self,
        conn: ConnId,
        seat: SeatKey,
        code: RoomCode,
    ) -> OrRefused<Reply> {
        if let Some((kind, _)) = self.reserved.code(code) {
            self.ledger.emit_now(Effect::CodeKnown(conn));
            return Ok(Reply::Join { elsewhere: None, kind });
        }
        let room = self.lobby.room(code).and_then(|id| self.tables.get(&id));
        let room = room.filter(|table| self.can_read(conn, &table.game));
        let elsewhere = room.filter(|table| table.game.outcome().is_none()).and_then(|table| {
            let header = &table.game.header;
            let own: Vec<SeatKey> = header.keys().filter(|key| key.player == seat.player).collect();
            let is_taken = |key: &SeatKey| {
                *key != seat && header.side_of(*key).and_then(|side| table.conn(side)).is_some()
            };
            table
                .game
                .own_seat(
                    *own.first().filter(|_| own.iter().all(is_taken))?,
                    true,
                    &self.members.names_for(Some(seat.player), header),
                )
                .map(Box::new)
        });
        match elsewhere {
            Some(_) => drop(self.find_room(conn, code)),
            None => self.join(conn, self.person(conn, seat), code)?,
        }
        Ok(Reply::Join { elsewhere, kind: CodeKind::Room })
    }

    /// Pairs `conn` with whoever waits for the same rules, or makes it wait.
    fn seek(&mut self, conn: ConnId, mine: Waiter) {
        self.leave(conn, true);
        if let Some((other, theirs)) = self.lobby.waiter_like(&mine) {
            let (person, first) = (theirs.person.clone(), theirs.first);
            let venue = Venue::Match { rated: mine.rated && theirs.rated };
            // A group may be sent to its lobby all at once, on every screen that each member has.
            let is_same_member =
                mine.group.is_some() && person.key.player == mine.person.key.player;
            let is_my_ghost = person.key == mine.person.key || is_same_member;
            if is_my_ghost && other > conn {
                // A request that was slow in coming must not unseat its own retry.
                return self.close_for_takeover(conn);
            } else if !is_my_ghost && !self.seats.contains_key(&person.key) {
                let side = deal::side_in_match(mine.first, first, &mut self.dice);
                let start = mine.rules.draw_start(&mut self.dice);
                let (me, them) = ((mine.person.into(), Some(conn)), (person.into(), Some(other)));
                return self.start_game(mine.rules, venue, start, deal::pair(side, me, them));
            }
            self.close_for_takeover(other);
        }
        let (token, rules) = (Some(mine.person.key.token), mine.rules.to_wire());
        self.ledger.send(conn, ServerMessage::Waiting { token, code: None, rules });
        self.set_place(conn, Place::Seeking);
        self.lobby.add_waiter(conn, mine, &self.members, &mut self.ledger);
    }

    /// Whether the seat was made before, and `conn` is now back in it: a request may be
    /// repeated after a dropped link. If not, `conn` must be able to take a new one.
    fn is_repeat(&mut self, conn: ConnId, key: SeatKey) -> OrRefused<bool> {
        if self.pass_on_if_reserved(conn, key) {
            return Ok(true);
        } else if let Some(&id) = self.seats.get(&key) {
            return self.return_to(conn, key, id).map(|()| true);
        }
        self.require_free(conn)?;
        let Some(cause) = self.store_trouble else { return Ok(false) };
        let text = format!("The server cannot store games just now, since {cause}.");
        Err(Refused(Refusal::StoreFailing, text))
    }

    /// Takes the players from wherever they are to a new table, and shows its game.
    fn start_game(&mut self, rules: Ruleset, venue: Venue, start: Position, sitters: Pair<Sitter>) {
        let conns = Pair(sitters.0.each_ref().map(|(_, conn)| *conn));
        let id = self.set_table(rules, venue, start, Pair(sitters.0.map(|(occupant, _)| occupant)));
        conns.0.into_iter().flatten().for_each(|conn| self.leave(conn, true));
        self.begin(id, conns);
    }

    /// Sets a table with a new game, of which nobody has been told yet.
    pub(crate) fn set_table(
        &mut self,
        rules: Ruleset,
        venue: Venue,
        start: Position,
        mut seats: Pair<Occupant>,
    ) -> TableId {
        deal::tell_names_apart(&mut seats, Side::Second);
        let has_code = !matches!(venue, Venue::Computer { .. } | Venue::Together);
        let code = has_code.then(|| self.fresh_code());
        let (id, score, hinted) = (GameId(self.dice.random()), Pair::default(), false);
        let header = Header {
            id,
            rules,
            venue,
            code,
            round: 1,
            score,
            seats,
            start,
            hinted,
            hinted_turns: Vec::new(),
        };
        self.add_table(Game::new(header))
    }

    /// Seats `conns`, which are in no other place, and begins the game on the table.
    pub(crate) fn begin(&mut self, id: TableId, conns: Pair<Option<ConnId>>) {
        conns.0.into_iter().flatten().for_each(|conn| self.set_place(conn, Place::Seated(id)));
        self.at_table(id, |table, context| table.begin(conns, context));
    }

    fn require_room_for(&self, player: PlayerId, hosting: bool) -> OrRefused {
        let reached = self.limit_on(player, hosting);
        reached.map_or(Ok(()), |(_, text)| Err(Refused(Refusal::TooManyGames, text)))
    }

    /// The limit that keeps `player` from another seat, with what they are told.
    pub(crate) fn limit_on(&self, player: PlayerId, hosting: bool) -> Option<(Limit, String)> {
        let mut games = self.players.get(&player).map_or(0, |player| player.shelved);
        let mut rooms = 0;
        for table in self.seats_of(player).filter_map(|(_, id)| self.tables.get(&id)) {
            games += u32::from(table.game.outcome().is_none());
            rooms += u32::from(table.game.header.vacancy().is_some());
        }
        if games >= self.policy.games_per_player {
            let text = format!(
                "You have {games} unfinished games here; resume one and finish or resign it."
            );
            Some((Limit::GamesPerPlayer, text))
        } else if hosting && rooms >= self.policy.rooms_per_player {
            Some((
                Limit::RoomsPerPlayer,
                format!("You have {rooms} rooms open here; close one first."),
            ))
        } else {
            None
        }
    }
}

/// What new games count for.
impl Hub {
    /// What it would count for if `command` began a game. Asking for a seat again is free.
    pub(crate) fn bill_for(&self, conn: ConnId, command: &Command) -> Vec<(Share, u32)> {
        match command {
            Command::Start(asked)
                if !self.seats.contains_key(&asked.seat)
                    && !self.reserved.seats.contains(&asked.seat) =>
            {
                let room = (asked.opponent == Opponent::Invited).then_some((Share::Rooms, 1));
                room.into_iter().chain([bill_for_game(&asked.rules)]).collect()
            }
            Command::AtTable(_, Action::Rematch) => {
                Vec::from_iter(self.game_on(conn).map(|game| bill_for_game(&game.header.rules)))
            }
            _ => Vec::new(),
        }
    }

    /// The game in which `conn` has a seat.
    pub(crate) fn game_on(&self, conn: ConnId) -> Option<&Game> {
        let Place::Seated(id) = self.place_of(conn)? else { return None };
        self.table(id).map(|table| &table.game)
    }

    /// Whether a command of `conn` waits for a halt to end.
    pub(crate) fn is_holding(&self, conn: ConnId) -> bool {
        self.sessions.get(&conn).is_some_and(|session| session.held.is_some())
    }

    /// Does `work`, and returns each table that it arranged, with its players and what it counts for each.
    pub(crate) fn tables_arranged_by(
        &mut self,
        work: impl FnOnce(&mut Self),
    ) -> Vec<(TableId, Vec<ConnId>, (Share, u32))> {
        let before = self.tables_made;
        work(self);
        let tables = (before..self.tables_made).filter_map(|last| self.table(TableId(last + 1)));
        let arranged = tables.filter(|table| table.game.header.is_arranged());
        arranged
            .map(|table| {
                (table.id, table.players().collect(), bill_for_game(&table.game.header.rules))
            })
            .collect()
    }
}

fn bill_for_game(rules: &Ruleset) -> (Share, u32) {
    (Share::Games, 1 + rules.start.iter().flatten().sum::<u32>() / PIECES_PER_GAME)
}
