//! What an organiser does: makes a tournament, starts it, stops it and deletes it.

use std::ops::RangeInclusive;
use std::time::Duration;

use nim_protocol::{Control, Destination, Phase, Refusal, Reply, RoomCode, TimeControl};
use nim_rules::{Asked, Ruleset};

use super::stored::{Change, Settings, StoredTournament};
use super::{CutShort, Tournament, Tournaments};
use crate::game::PlayerId;
use crate::hub::Hub;
use crate::limits::Limit;
use crate::refused::{OrRefused, Refused};
use crate::school::Classes;

const CLOCK: TimeControl = TimeControl { seconds: 60, increment: 2 };
const SECONDS: RangeInclusive<u32> = 6..=6 * 60 * 60;
const MOST_PER_ORGANISER: usize = 500;

/// The rules of a tournament that can be held.
fn read_rules(asked: Asked<'_>, seconds: u32) -> OrRefused<Ruleset> {
    let mut rules = Ruleset::for_game(asked)?;
    rules.clock = rules.clock.or(Some(CLOCK));
    rules.largest_fair_start()?;
    let text = if asked.0.first.is_some() {
        "In a tournament each player goes first once, so who goes first cannot be chosen."
    } else if !SECONDS.contains(&seconds) {
        "A tournament lasts from 0.1 to 360 minutes."
    } else {
        return Ok(rules);
    };
    Err(Refused::new(Refusal::BadRules, text))
}

impl Tournaments {
    /// Makes a tournament, and sends its class there if it has one.
    pub(in crate::school) fn create(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        organiser: OrRefused<PlayerId>,
        asked: Asked<'_>,
        seconds: u32,
        class: Option<RoomCode>,
    ) -> OrRefused<Reply> {
        let (rules, organiser) = (read_rules(asked, seconds)?, organiser?);
        class.map(|class| classes.taught_by(class, Some(organiser))).transpose()?;
        if let Some((_, text)) = self.limit_on(organiser) {
            return Err(Refused(Refusal::OverLimit, text));
        }
        let numbers = self.by_code.values().map(|other| other.settings.number.saturating_add(1));
        let number = numbers.max().unwrap_or(0);
        let (code, phase) = (hub.fresh_code(), Phase::Waiting);
        let settings = Settings {
            code,
            number,
            organiser,
            class,
            rules,
            seconds,
            seconds_left: seconds,
            phase,
        };
        self.store(hub, Change::Settings(settings.clone()));
        self.insert(hub, StoredTournament { settings, entrants: Vec::new() });
        if let Some(class) = class {
            self.send_class(hub, classes, class, code)?;
        }
        Ok(Reply::NewTournament { code })
    }

    /// The limit that keeps `organiser` from making another tournament, and what they are told.
    pub(in crate::school) fn limit_on(&self, organiser: PlayerId) -> Option<(Limit, String)> {
        if self.owners().filter(|&(owner, _)| owner == organiser).count() >= MOST_PER_ORGANISER {
            let text = format!("You have {MOST_PER_ORGANISER} tournaments here; delete one first.");
            Some((Limit::TournamentsPerOrganiser, text))
        } else if self.by_code.len() >= self.most as usize {
            Some((Limit::Tournaments, "This server has as many tournaments as it allows.".into()))
        } else {
            None
        }
    }

    /// Carries out an order of the tournament's own organiser. Repeating one does no harm.
    pub(in crate::school) fn organise(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        player: Option<PlayerId>,
        code: RoomCode,
        control: Control,
    ) -> OrRefused<Reply> {
        // One that does not exist is refused in the same words, so that this finds no codes.
        let tournament = self
            .by_code
            .get(&code)
            .filter(|tournament| Some(tournament.settings.organiser) == player);
        let tournament = tournament.ok_or_else(|| {
            Refused(
                Refusal::NotTeacher,
                format!("You are not the organiser of a tournament {code} here."),
            )
        })?;
        match (control, tournament.settings.phase) {
            (Control::Start, Phase::Waiting) => self.set_phase(hub, classes, code, Phase::Running),
            (Control::Start, Phase::Running) => {}
            (Control::Start, Phase::Finished) => {
                let text = format!("Tournament {code} is over; make a new one.");
                return Err(Refused(Refusal::NotNow, text));
            }
            (Control::Stop, _) => self.finish(hub, classes, code),
            (Control::Delete, _) => self.delete(hub, classes, code),
            _ => return Err(Refused::unknown_request()),
        }
        Ok(Reply::Organise)
    }

    /// Sends a class to one of its tournaments, whose games go on, and stops any other.
    pub(in crate::school) fn send_class(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        class: RoomCode,
        code: RoomCode,
    ) -> OrRefused {
        let own = self.by_code.get(&code).filter(|it| it.settings.class == Some(class));
        let none = || Refused(Refusal::NotNow, format!("This class has no tournament {code}."));
        let (spared, words) =
            (own.ok_or_else(none)?.pairings(hub), format!("Play in tournament {code}"));
        classes.send(hub, class, Destination::Tournament(code), words, &spared)?;
        self.stop_those_of(hub, classes, class, Some(code));
        Ok(())
    }

    /// Stops the unfinished tournaments of a class, which has been sent somewhere else, `except` one.
    pub(in crate::school) fn stop_those_of(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        class: RoomCode,
        except: Option<RoomCode>,
    ) {
        let all = self.by_code.values().map(|tournament| &tournament.settings);
        let unfinished = all.filter(|it| it.class == Some(class) && it.phase != Phase::Finished);
        let codes: Vec<_> =
            unfinished.map(|it| it.code).filter(|&code| Some(code) != except).collect();
        codes.into_iter().for_each(|code| self.finish(hub, classes, code));
    }

    /// Deletes the tournaments of a class.
    pub(in crate::school) fn delete_those_of(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        class: RoomCode,
    ) {
        let all = self.by_code.values().map(|tournament| &tournament.settings);
        let own: Vec<_> = all.filter(|it| it.class == Some(class)).map(|it| it.code).collect();
        own.into_iter().for_each(|code| self.delete(hub, classes, code));
    }

    /// Calls off the unfinished games, and makes the standings final.
    pub(super) fn finish(&mut self, hub: &mut Hub, classes: &mut Classes, code: RoomCode) {
        self.cancel_round(code);
        let tournament = self.by_code.get_mut(&code);
        let Some(tournament) =
            tournament.filter(|tournament| tournament.settings.phase != Phase::Finished)
        else {
            return;
        };
        (tournament.left, tournament.settings.seconds_left, tournament.settings.phase) =
            (Duration::ZERO, 0, Phase::Finished);
        for one in &mut tournament.entrants {
            one.cut_short = hub.table_with(one.stored.key).map(|_| CutShort::Stopped);
        }
        let class = tournament.settings.class;
        tournament.pairings(hub).into_iter().for_each(|id| hub.close_table(id));
        self.set_phase(hub, classes, code, Phase::Finished);
        if let Some(class) = class {
            classes.withdraw_direction(hub, class, &Destination::Tournament(code));
        }
    }

    /// Deletes a tournament, and calls off its games.
    pub(in crate::school) fn delete(
        &mut self,
        hub: &mut Hub,
        classes: &mut Classes,
        code: RoomCode,
    ) {
        self.finish(hub, classes, code);
        let entrants = self.by_code.remove(&code).map(|tournament| tournament.entrants);
        for entrant in entrants.into_iter().flatten() {
            hub.reserve_seat(entrant.stored.key, false);
            self.by_seat.remove(&entrant.stored.key);
            entrant.conn.into_iter().for_each(|conn| self.leave(conn));
        }
        hub.reserve_code(code, None);
        self.store(hub, Change::Delete(code));
    }

    fn set_phase(&mut self, hub: &mut Hub, classes: &Classes, code: RoomCode, phase: Phase) {
        let Some(Tournament { settings, last_round, .. }) = self.by_code.get_mut(&code) else {
            return;
        };
        (settings.phase, *last_round) = (phase, hub.now());
        let change = Change::Settings(settings.clone());
        self.store(hub, change);
        self.schedule_round(code);
        self.tell_entries(hub, classes, code);
    }
}
