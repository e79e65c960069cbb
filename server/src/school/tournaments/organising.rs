//! What an organiser does: makes a tournament, starts it, stops it and deletes it.

use std::ops::RangeInclusive;
use std::time::Duration;

use nim_protocol::{
    Control, Destination, Order, Phase, Refusal, Reply, RoomCode, Setup, TimeControl,
};
use nim_rules::Ruleset;

use super::{Arena, CutShort};
use crate::game::PlayerId;
use crate::hub::Hub;
use crate::hub::table::Table;
use crate::refused::{OrRefused, Refused};
use crate::tournament::{Change, Settings, Stored};

const CLOCK: TimeControl = TimeControl { seconds: 60, increment: 2 };
const SECONDS: RangeInclusive<u32> = 6..=6 * 60 * 60;
const MOST_PER_ORGANISER: usize = 500;

/// A request for a tournament that can be held.
#[derive(Clone, Debug)]
pub(crate) struct NewTournament {
    rules: Ruleset,
    seconds: u32,
    class: Option<RoomCode>,
}

impl NewTournament {
    /// Checks what was asked for.
    pub(crate) fn new(setup: &Setup, seconds: u32, class: Option<RoomCode>) -> OrRefused<Self> {
        let mut rules = Ruleset::for_game(setup)?;
        rules.clock = rules.clock.or(Some(CLOCK));
        rules.largest_fair_start()?;
        let text = if setup.first.is_some() {
            "In a tournament each player goes first once, so who goes first cannot be chosen."
        } else if !SECONDS.contains(&seconds) {
            "A tournament lasts from 0.1 to 360 minutes."
        } else {
            return Ok(Self { rules, seconds, class });
        };
        Err(Refused::new(Refusal::BadRules, text))
    }
}

impl Hub {
    /// Makes a tournament, and sends its class there if it has one.
    pub(in crate::hub) fn new_tournament(
        &mut self,
        organiser: PlayerId,
        asked: NewTournament,
    ) -> OrRefused<Reply> {
        let NewTournament { rules, seconds, class } = asked;
        if let Some(class) = class.filter(|&class| !self.classes.is_taught_by(class, organiser)) {
            return Err(Refused::not_teacher(class));
        }
        let all = self.tournaments.by_code.values().map(|arena| &arena.settings);
        if all.clone().filter(|other| other.organiser == organiser).count() >= MOST_PER_ORGANISER {
            let text = format!("You have {MOST_PER_ORGANISER} tournaments here; delete one first.");
            return Err(Refused(Refusal::OverLimit, text));
        } else if all.len() >= self.policy.tournaments as usize {
            let text = "This server has as many tournaments as it allows.";
            return Err(Refused::new(Refusal::OverLimit, text));
        }
        let number = all.map(|other| other.number.saturating_add(1)).max().unwrap_or(0);
        let (code, phase) = (self.fresh_code(), Phase::Waiting);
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
        self.store_tournament(Change::Settings(settings.clone()));
        self.add_tournament(Stored { settings, entrants: Vec::new() });
        if let Some(class) = class {
            self.teach(organiser, class, Order::Send(Some(Destination::Tournament(code))))?;
        }
        Ok(Reply::NewTournament { code })
    }

    /// Carries out an order of the tournament's own organiser. Repeating one does no harm.
    pub(in crate::hub) fn organise(
        &mut self,
        player: Option<PlayerId>,
        code: RoomCode,
        control: Control,
    ) -> OrRefused<Reply> {
        // One that does not exist is refused in the same words, so that this finds no codes.
        let arena = self
            .tournaments
            .by_code
            .get(&code)
            .filter(|arena| Some(arena.settings.organiser) == player);
        let arena = arena.ok_or_else(|| {
            Refused(
                Refusal::NotTeacher,
                format!("You are not the organiser of a tournament {code} here."),
            )
        })?;
        match (control, arena.settings.phase) {
            (Control::Start, Phase::Waiting) => self.set_phase(code, Phase::Running),
            (Control::Start, Phase::Running) => {}
            (Control::Start, Phase::Finished) => {
                let text = format!("Tournament {code} is over; make a new one.");
                return Err(Refused(Refusal::NotNow, text));
            }
            (Control::Stop, _) => self.finish_tournament(code),
            (Control::Delete, _) => self.delete_tournament(code),
            _ => return Err(Refused::unknown_request()),
        }
        Ok(Reply::Organise)
    }

    /// Whether `code` names a tournament of `class`.
    pub(in crate::hub) fn is_tournament_of(&self, code: RoomCode, class: RoomCode) -> bool {
        self.tournaments.by_code.get(&code).is_some_and(|arena| arena.settings.class == Some(class))
    }

    /// Deletes the tournaments of a class.
    pub(in crate::hub) fn delete_tournaments_of(&mut self, class: RoomCode) {
        let codes = self.tournaments.by_code.keys().copied();
        for code in codes.filter(|&code| self.is_tournament_of(code, class)).collect::<Vec<_>>() {
            self.delete_tournament(code);
        }
    }

    /// Calls off the unfinished games, and makes the standings final.
    pub(super) fn finish_tournament(&mut self, code: RoomCode) {
        self.cancel_round(code);
        let arena = self.tournaments.by_code.get_mut(&code);
        let Some(arena) = arena.filter(|arena| arena.settings.phase != Phase::Finished) else {
            return;
        };
        (arena.left, arena.settings.seconds_left, arena.settings.phase) =
            (Duration::ZERO, 0, Phase::Finished);
        for one in &mut arena.contenders {
            one.cut_short = self.seats.contains_key(&one.entrant.key).then_some(CutShort::Stopped);
        }
        let class = arena.settings.class;
        for id in self.pairings(code) {
            self.at_table(id, Table::close_for_good);
        }
        self.set_phase(code, Phase::Finished);
        if let Some(class) = class {
            self.withdraw_direction(class, &Destination::Tournament(code));
        }
    }

    fn delete_tournament(&mut self, code: RoomCode) {
        self.finish_tournament(code);
        let contenders = self.tournaments.by_code.remove(&code).map(|arena| arena.contenders);
        for contender in contenders.into_iter().flatten() {
            self.tournaments.tickets.remove(&contender.entrant.key);
            contender.conn.into_iter().for_each(|conn| self.leave_tournament(conn));
        }
        self.store_tournament(Change::Delete(code));
    }

    fn set_phase(&mut self, code: RoomCode, phase: Phase) {
        let Some(Arena { settings, last_round, .. }) = self.tournaments.by_code.get_mut(&code)
        else {
            return;
        };
        (settings.phase, *last_round) = (phase, self.time.now());
        let change = Change::Settings(settings.clone());
        self.store_tournament(change);
        self.schedule_round(code);
        self.tell_entries(code);
    }
}
