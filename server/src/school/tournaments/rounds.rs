//! A running tournament: its time, each round of pairing, and what its results add up to.

use std::collections::BTreeSet;
use std::time::Duration;

use nim_protocol::{First, Pair, Phase, RoomCode, Side};

use super::pairing::{self, Candidate};
use super::{Arena, Contender, CutShort, Ticket};
use crate::game::{Header, Occupant, Venue, reward};
use crate::hub::table::{FIRST_MOVE, Table, TableId};
use crate::hub::timeline::Timer;
use crate::hub::{Hub, deal};
use crate::tournament::Change;

/// How often those who are free are paired.
const ROUND: Duration = Duration::from_millis(500);
/// Time to read a result and one's rank before the next pairing.
const REST: Duration = Duration::from_secs(2);
/// How long two who have just played wait for anyone else, for each time running that they have met.
const REPEAT_PATIENCE: Duration = Duration::from_secs(10);
/// The time left is stored this often, so a crash adds no more than this to it.
const SECONDS_PER_SAVE: u32 = 5;

impl Hub {
    /// Counts the time since the last round, and then pairs, or else ends what can be ended.
    pub(in crate::hub) fn hold_round(&mut self, code: RoomCode) {
        self.cancel_round(code);
        let (now, is_paused) = (self.time.now(), self.is_paused(code));
        let Some(arena) = self.tournaments.by_code.get_mut(&code) else { return };
        let passed = now - std::mem::replace(&mut arena.last_round, now);
        let was_open = arena.is_open();
        if !is_paused {
            arena.left = arena.left.saturating_sub(passed);
        }
        let (is_open, seconds_left) = (arena.is_open(), arena.seconds_left());
        if was_open != is_open || arena.settings.seconds_left >= seconds_left + SECONDS_PER_SAVE {
            arena.settings.seconds_left = seconds_left;
            let change = Change::Settings(arena.settings.clone());
            self.store_tournament(change);
        }
        self.schedule_round(code);
        match (is_paused, is_open) {
            (true, _) => {}
            (false, true) => self.pair_the_free(code),
            (false, false) => self.wind_down(code, was_open),
        }
    }

    /// Adds a game that has just ended to the standings, if it is a tournament's.
    pub(in crate::hub) fn score_pairing(&mut self, id: TableId) {
        let Some(game) = self.tables.get(&id).map(|table| &table.game) else { return };
        let Some((outcome, tickets)) = game.outcome().zip(self.tickets_in(&game.header)) else {
            return;
        };
        let chances = Pair(Side::BOTH.map(|side| reward::chances_on(game, Some(side))));
        let (was_no_show, is_first_game) = (game.was_no_show(), game.header.round == 1);
        let free_from = self.time.now() + REST;
        for side in Side::BOTH {
            self.change_entrant(tickets[side], |contender| {
                let entrant = &mut contender.entrant;
                entrant.games += 1;
                entrant.points += u32::from(side == outcome.winner);
                entrant.chances.had = entrant.chances.had.saturating_add(chances[side].had);
                entrant.chances.kept = entrant.chances.kept.saturating_add(chances[side].kept);
                let opponent = Some(tickets[side.other()].place);
                let is_repeat = std::mem::replace(&mut entrant.last_opponent, opponent) == opponent;
                if is_first_game {
                    contender.meetings = if is_repeat { contender.meetings + 1 } else { 1 };
                }
                let why = if side == outcome.winner {
                    CutShort::OpponentAbsent
                } else {
                    CutShort::Absent
                };
                contender.cut_short = was_no_show.then_some(why);
                entrant.on_break |= contender.cut_short == Some(CutShort::Absent);
                contender.free_from = free_from;
            });
        }
        // A table that has closed says so itself.
        if self.table(id).is_ok_and(Table::goes_on) {
            self.tell_pair(tickets);
        }
    }

    /// Begins a pairing's second game.
    pub(in crate::hub) fn begin_second_game(&mut self, id: TableId) {
        self.at_table(id, |table, _| table.set_up_second_game());
        self.announce_pairing(id);
        self.at_table(id, |table, context| table.begin(Pair::default(), context));
    }

    /// Tells the players of a table that has a new game, if it is a tournament's, where they stand.
    pub(in crate::hub) fn announce_pairing(&mut self, id: TableId) {
        if let Some(tickets) =
            self.table(id).ok().and_then(|table| self.tickets_in(&table.game.header))
        {
            self.tell_pair(tickets);
        }
    }

    /// The entrants in a game, if it is a tournament's.
    pub(in crate::hub) fn tickets_in(&self, header: &Header) -> Option<Pair<Ticket>> {
        let Venue::Tournament { .. } = header.venue else { return None };
        let [first, second] =
            header.seats.0.each_ref().map(|seat| self.tournaments.ticket(seat.key()?));
        Some(Pair([first?, second?]))
    }

    /// Whether a stored game belongs to a tournament that is still running.
    pub(in crate::hub) fn is_live_pairing(&self, header: &Header) -> bool {
        let arena =
            self.tickets_in(header).and_then(|pair| self.tournaments.by_code.get(&pair.0[0].code));
        arena.is_some_and(|arena| arena.settings.phase == Phase::Running)
    }

    /// Whether a tournament's time stands still, with its class.
    pub(super) fn is_paused(&self, code: RoomCode) -> bool {
        let class = self.tournaments.by_code.get(&code).and_then(|arena| arena.settings.class);
        class.is_some_and(|class| self.classes.is_halted(class))
    }

    /// A tournament's tables.
    pub(super) fn pairings(&self, code: RoomCode) -> BTreeSet<TableId> {
        let contenders =
            self.tournaments.by_code.get(&code).into_iter().flat_map(|arena| &arena.contenders);
        contenders.filter_map(|one| self.seats.get(&one.entrant.key).copied()).collect()
    }

    pub(super) fn schedule_round(&mut self, code: RoomCode) {
        self.time.reschedule(Timer::Tournament(code), None, self.next_round(code));
    }

    pub(super) fn cancel_round(&mut self, code: RoomCode) {
        self.time.reschedule(Timer::Tournament(code), self.next_round(code), None);
    }

    fn next_round(&self, code: RoomCode) -> Option<Duration> {
        let arena = self.tournaments.by_code.get(&code)?;
        (arena.settings.phase == Phase::Running).then(|| arena.last_round + ROUND)
    }

    /// Once time is up, a pairing is played out if anyone is there to play it.
    fn wind_down(&mut self, code: RoomCode, is_news: bool) {
        for id in self.pairings(code) {
            let is_forsaken = |table: &Table| {
                table.players().next().is_none()
                    && table.last_active + FIRST_MOVE <= self.time.now()
            };
            if self.table(id).is_ok_and(is_forsaken) {
                self.at_table(id, Table::close_for_good);
            }
        }
        if self.pairings(code).is_empty() {
            self.finish_tournament(code);
        } else if is_news {
            self.tell_entries(code);
        }
    }

    fn pair_the_free(&mut self, code: RoomCode) {
        let Some(arena) = self.tournaments.by_code.get(&code) else { return };
        let now = self.time.now();
        let is_willing = |one: &Contender| {
            one.conn.is_some()
                && !one.entrant.on_break
                && !self.classes.halts(one.entrant.key.player)
        };
        let is_free = |one: &Contender| {
            is_willing(one) && one.free_from <= now && !self.seats.contains_key(&one.entrant.key)
        };
        let others_will_come = arena.contenders.iter().any(|one| is_willing(one) && !is_free(one));
        let candidate = |(position, place): (usize, usize)| {
            let one = Some(&arena.contenders[place]).filter(|one| is_free(one))?;
            let takes_anyone =
                !others_will_come || one.free_from + REPEAT_PATIENCE * one.meetings <= now;
            Some(Candidate {
                place,
                position,
                last_opponent: one.entrant.last_opponent,
                takes_anyone,
            })
        };
        let mut free: Vec<Candidate> =
            arena.standings().into_iter().enumerate().filter_map(candidate).collect();
        free.sort_by_key(|one| {
            (arena.contenders[one.place].free_from, arena.contenders[one.place].entrant.games)
        });
        for places in pairing::pair(free) {
            self.seat_pair(code, places);
        }
    }

    fn seat_pair(&mut self, code: RoomCode, places: [usize; 2]) {
        let Some(Arena { settings, contenders, .. }) = self.tournaments.by_code.get(&code) else {
            return;
        };
        let Ok(start) = settings.rules.draw_fair_start(&mut self.dice) else { return };
        let rated = places.iter().all(|&place| !contenders[place].entrant.bot);
        let [one, other] = places.map(|place| {
            let Contender { entrant, conn, .. } = &contenders[place];
            (Occupant::Person { key: entrant.key, name: entrant.name.clone() }, *conn)
        });
        let sitters = deal::pair(deal::side(First::Random, &mut self.dice), one, other);
        self.begin(settings.rules.clone(), Venue::Tournament { rated }, start, sitters);
    }
}

impl Arena {
    /// Rounded up, so that 0 means that time is up.
    pub(super) fn seconds_left(&self) -> u32 {
        self.left.as_millis().div_ceil(1000) as u32
    }
}
