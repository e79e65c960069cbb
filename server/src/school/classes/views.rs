//! What pupils, a projector and a report are told about a class.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use nim_protocol::{
    self as wire, ClassScreen, ClassState, Move, NEWEST_VERSION, RatedStanding, Refusal, Reply,
    ReportRow, RoomCode, ServerMessage, Takes, spreadsheet_text,
};
use nim_rules::{Solver, explain};

use super::stored::{self, StoredPupil};
use super::{Class, Classes, Pupil, orders};
use crate::game::PlayerId;
use crate::hub::{ConnId, Hub};
use crate::names::PUPIL;
use crate::refused::{OrRefused, Refused, UPGRADE};
use crate::takes::{self, Shown};

const ANSWERS_TALLIED: usize = 12;
const STANDINGS_SHOWN: usize = 10;
/// As many rows as fit a frame with the longest names.
const REPORT_ROWS: usize = 50;

impl Class {
    /// The class as its teacher sees it.
    pub(super) fn state(&self) -> ClassState {
        let settings = &self.settings;
        let poll = settings.poll.as_ref().map(|poll| {
            let mut counts: BTreeMap<Move, u32> = BTreeMap::new();
            for play in self.pupils.values().filter_map(|pupil| self.answer_of(pupil)) {
                *counts.entry(play).or_default() += 1;
            }
            let (answers, mut tally) = (counts.values().sum(), Vec::from_iter(counts));
            let solver = || Solver::new(&poll.rules, &poll.piles);
            let winning =
                if poll.revealed { solver().winning_moves(&poll.piles) } else { Vec::new() };
            tally.sort_by_key(|(play, count)| Reverse((winning.contains(play), *count)));
            tally.truncate(ANSWERS_TALLIED);
            let advice = poll.revealed.then(|| explain::advise(&poll.rules, &poll.piles));
            wire::Poll {
                number: poll.number,
                rules: poll.rules.to_wire(),
                piles: poll.piles.to_vec(),
                yours: None,
                tally,
                answers,
                advice,
            }
        });
        let (code, name) = (settings.code, settings.name.clone());
        ClassState {
            code,
            name,
            switches: settings.switches,
            direction: settings.direction.clone(),
            poll,
        }
    }

    /// What may be taken in the position that has been put to it.
    pub(super) fn poll_takes(&self) -> Vec<Takes> {
        self.settings.poll.iter().filter_map(|poll| poll.piles.takes(&poll.rules)).collect()
    }

    /// A pupil's answer to the poll that is on.
    pub(super) fn answer_of(&self, pupil: &Pupil) -> Option<Move> {
        let (number, play) = pupil.stored.answer?;
        (number == self.settings.poll.as_ref()?.number).then_some(play)
    }
}

/// `state` without a question or a direction that `version` of the protocol lacks. The class still waits.
pub(super) fn fitted(mut state: ClassState, version: u16) -> ClassState {
    let hidden = state.poll.take_if(|poll| poll.rules.game.since_version() > version);
    state.switches.paused |= hidden.is_some();
    state
        .direction
        .take_if(|it| version < NEWEST_VERSION && orders::since_version(&it.to) > version);
    state
}

impl Classes {
    /// Tells these pupils, who are of one class, how it stands.
    pub(super) fn tell_state(&self, hub: &mut Hub, pupils: &[PlayerId]) {
        let Some(class) = pupils.first().and_then(|&id| self.class_of(id)) else { return };
        let mut state = class.state();
        if let Some(poll) = state.poll.as_mut().filter(|poll| poll.advice.is_none()) {
            (poll.tally, poll.answers) = (Vec::new(), 0);
        }
        for pupil in pupils.iter().filter_map(|id| class.pupils.get(id)) {
            state.poll.iter_mut().for_each(|poll| poll.yours = class.answer_of(pupil));
            for conn in hub.conns_of(pupil.stored.id).to_vec() {
                let told = fitted(state.clone(), hub.version_on(conn));
                let upgrade = (told != state).then(|| ServerMessage::Notice {
                    text: format!("Your teacher has chosen a new game. {UPGRADE}"),
                });
                let news =
                    takes::ahead_of(class.poll_takes(), ServerMessage::Class(Box::new(told)));
                news.chain(upgrade).for_each(|message| hub.send(conn, message));
            }
        }
    }

    /// What anyone who has a class's code may see of it.
    pub(in crate::school) fn screen(
        &self,
        hub: &mut Hub,
        conn: ConnId,
        code: RoomCode,
    ) -> OrRefused<Shown> {
        hub.kind_of(conn, code)?;
        let Some(class) = self.by_code.get(&code) else {
            return Err(Refused(
                Refusal::NotNow,
                format!("{code} is the code of a room or a tournament, not of a class."),
            ));
        };
        let viewer = hub.player_on(conn);
        let standing = |StoredPupil { id, record, coins, .. }: &StoredPupil| RatedStanding {
            name: hub.members().private_name(viewer, *id).unwrap_or(PUPIL).into(),
            wins: record.wins,
            losses: record.games - record.wins,
            coins: *coins,
            rating: hub.rating_of(*id).map(Into::into),
        };
        let mut pupils: Vec<&StoredPupil> = class
            .pupils
            .values()
            .map(|pupil| &pupil.stored)
            .filter(|pupil| pupil.record.games > 0)
            .collect();
        pupils.sort_by_cached_key(|StoredPupil { id, record, coins, .. }| {
            (Reverse((*coins, record.wins)), record.games, *id)
        });
        let standings = pupils.into_iter().take(STANDINGS_SHOWN).map(standing).collect();
        let here = class.pupils.keys().filter(|&&id| !hub.conns_of(id).is_empty()).count() as u32;
        let state = fitted(class.state(), hub.version_on(conn));
        Ok(Shown(
            class.poll_takes(),
            Reply::Class(Box::new(ClassScreen { state, here, standings })),
        ))
    }

    /// The classes that `teacher` has.
    pub(in crate::school) fn list_for(&self, teacher: PlayerId) -> Reply {
        let all = self.by_code.values().map(|class| &class.settings);
        let mut own: Vec<_> = all
            .filter(|class| class.teacher == teacher)
            .map(|class| (class.code, class.name.clone()))
            .collect();
        own.sort_by(|a, b| a.1.cmp(&b.1));
        Reply::Classes(own)
    }

    /// A page of the report, by name, for the class's teacher.
    pub(in crate::school) fn report(
        &self,
        viewer: Option<PlayerId>,
        code: RoomCode,
        from: u32,
    ) -> OrRefused<Reply> {
        let class = self.taught_by(code, viewer)?;
        let mut pupils: Vec<&StoredPupil> =
            class.pupils.values().map(|pupil| &pupil.stored).collect();
        pupils.sort_by_cached_key(|pupil| pupil.name.to_lowercase());
        let row = |pupil: &&StoredPupil| ReportRow {
            id: stored::pupil_number(pupil.id),
            name: pupil.name.clone(),
            cell: spreadsheet_text(&pupil.name),
            sign_in: pupil.sign_in.to_string(),
            record: pupil.record,
        };
        let end = (from as usize).saturating_add(REPORT_ROWS);
        Ok(Reply::Report {
            name: class.settings.name.clone(),
            pupils: pupils.iter().take(end).skip(from as usize).map(row).collect(),
            next: (end < pupils.len()).then_some(end as u32),
        })
    }
}
