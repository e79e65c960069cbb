//! A running tournament: its time, and each round of pairing.

use std::time::Duration;

use nim_protocol::{Pair, Phase, RoomCode};
use rand::RngExt;

use super::pairing::{self, Candidate};
use super::stored::Change;
use super::{CutShort, Entrant, Timer, Tournament, Tournaments};
use crate::game::{Occupant, Venue};
use crate::hub::{FIRST_MOVE, Hub, Table};
use crate::school::Classes;

/// How often those who are free are paired.
const ROUND: Duration = Duration::from_millis(500);
/// How long two who have just played wait for anyone else, for each time running that they have met.
const REPEAT_PATIENCE: Duration = Duration::from_secs(10);
/// How long a pairing waits for a class that is halted while the tournament is not.
const HALT_PATIENCE: Duration = Duration::from_secs(60);
/// The time left is stored this often, so a crash adds no more than this to it.
const SECONDS_PER_SAVE: u32 = 5;

impl Tournaments {
    /// Counts the time since the last round, and then pairs, or else ends what can be ended.
    pub(super) fn hold_round(&mut self, hub: &mut Hub, classes: &mut Classes, code: RoomCode) {
        let Some(tournament) = self.by_code.get_mut(&code) else { return };
        let (now, is_paused) = (hub.now(), tournament.is_paused(classes));
        let passed = now - std::mem::replace(&mut tournament.last_round, now);
        let was_open = tournament.is_open();
        if !is_paused {
            tournament.left = tournament.left.saturating_sub(passed);
        }
        let (is_open, seconds_left) = (tournament.is_open(), tournament.seconds_left());
        if was_open != is_open
            || tournament.settings.seconds_left >= seconds_left + SECONDS_PER_SAVE
        {
            tournament.settings.seconds_left = seconds_left;
            let change = Change::Settings(tournament.settings.clone());
            self.store(hub, change);
        }
        self.schedule_round(code);
        if !is_paused {
            self.release_the_held_up(hub, code);
        }
        match (is_paused, is_open) {
            (true, _) => {}
            (false, true) => self.pair_the_free(hub, classes, code),
            (false, false) => self.wind_down(hub, classes, code, was_open),
        }
    }

    /// Sets the timer for the next round, if the tournament is running.
    pub(super) fn schedule_round(&mut self, code: RoomCode) {
        self.timers.extend(self.next_round(code));
    }

    /// Takes that timer back.
    pub(super) fn cancel_round(&mut self, code: RoomCode) {
        self.next_round(code).map(|timer| self.timers.remove(&timer));
    }

    fn next_round(&self, code: RoomCode) -> Option<(Duration, Timer)> {
        let running = self.by_code.get(&code).filter(|it| it.settings.phase == Phase::Running)?;
        Some((running.last_round + ROUND, Timer::Round(code)))
    }

    /// Calls off each pairing that has waited too long for the class of one of its players.
    fn release_the_held_up(&mut self, hub: &mut Hub, code: RoomCode) {
        let Some(Tournament { entrants, .. }) = self.by_code.get(&code) else { return };
        let is_halted = |one: &&Entrant| hub.members().terms_of(Some(one.stored.key.player)).halted;
        let tables =
            entrants.iter().filter(is_halted).filter_map(|one| hub.table_with(one.stored.key));
        let overdue = tables.filter(|table| table.last_active + HALT_PATIENCE <= hub.now());
        let held_up: Vec<_> = overdue.map(|table| (table.id, table.game.header.clone())).collect();
        for (table, header) in held_up {
            for id in
                header.keys().filter_map(|key| self.by_seat.get(&key).copied()).collect::<Vec<_>>()
            {
                self.change_entrant(hub, id, |entrant| entrant.cut_short = Some(CutShort::Stopped));
            }
            hub.close_table(table);
        }
    }

    /// Once time is up, a pairing is played out if anyone is there to play it.
    fn wind_down(&mut self, hub: &mut Hub, classes: &mut Classes, code: RoomCode, is_news: bool) {
        let (Some(tournament), now) = (self.by_code.get(&code), hub.now()) else { return };
        let is_forsaken =
            |table: &Table| !table.is_attended() && table.last_active + FIRST_MOVE <= now;
        for id in tournament.pairings(hub) {
            if hub.table(id).is_some_and(is_forsaken) {
                hub.close_table(id);
            }
        }
        if tournament.pairings(hub).is_empty() {
            self.finish(hub, classes, code);
        } else if is_news {
            self.tell_entries(hub, classes, code);
        }
    }

    fn pair_the_free(&mut self, hub: &mut Hub, classes: &Classes, code: RoomCode) {
        let Some(tournament) = self.by_code.get(&code) else { return };
        let now = hub.now();
        let is_willing = |one: &Entrant| {
            one.conn.is_some()
                && !one.stored.on_break
                && !hub.members().terms_of(Some(one.stored.key.player)).halted
        };
        let is_free = |one: &Entrant| {
            is_willing(one) && one.free_from <= now && hub.table_with(one.stored.key).is_none()
        };
        let others_will_come =
            tournament.entrants.iter().any(|one| is_willing(one) && !is_free(one));
        let candidate = |(position, place): (usize, usize)| {
            let one = Some(&tournament.entrants[place]).filter(|one| is_free(one))?;
            let takes_anyone =
                !others_will_come || one.free_from + REPEAT_PATIENCE * one.meetings <= now;
            Some(Candidate {
                place,
                position,
                last_opponent: one.stored.last_opponent,
                takes_anyone,
            })
        };
        let mut free: Vec<Candidate> =
            tournament.standings().into_iter().enumerate().filter_map(candidate).collect();
        free.sort_by_key(|one| {
            (tournament.entrants[one.place].free_from, tournament.entrants[one.place].stored.games)
        });
        for places in pairing::pair(free) {
            self.seat_pair(hub, classes, code, places);
        }
    }

    fn seat_pair(
        &mut self,
        hub: &mut Hub,
        classes: &Classes,
        code: RoomCode,
        mut places: [usize; 2],
    ) {
        let Some(Tournament { settings, entrants, .. }) = self.by_code.get(&code) else {
            return;
        };
        let Ok(start) = settings.rules.draw_fair_start(&mut self.dice) else { return };
        let rated = places.iter().all(|&place| !entrants[place].stored.bot);
        if self.dice.random() {
            places.reverse();
        }
        let pair = places.map(|place| &entrants[place]);
        let seats =
            pair.map(|one| Occupant::Person { key: one.stored.key, name: one.stored.name.clone() });
        let table =
            hub.set_table(settings.rules.clone(), Venue::Arranged { rated }, start, Pair(seats));
        self.tell_seats(hub, classes, pair.map(|one| one.stored.key));
        hub.begin(table, Pair(pair.map(|one| one.conn)));
    }
}
