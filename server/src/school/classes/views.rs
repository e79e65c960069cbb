//! What pupils, a projector and a report are told about a class.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use nim_protocol::{
    self as wire, ClassScreen, ClassState, Move, RatedStanding, Refusal, Reply, ReportRow,
    RoomCode, ServerMessage, spreadsheet_text,
};
use nim_rules::explain;

use super::{Class, Desk};
use crate::class::{PUPIL, Pupil};
use crate::game::PlayerId;
use crate::hub::{ConnId, Effect, Hub};
use crate::refused::{OrRefused, Refused};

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
            for play in self.desks.values().filter_map(|desk| self.answer_of(desk)) {
                *counts.entry(play).or_default() += 1;
            }
            let (answers, mut tally) = (counts.values().sum(), Vec::from_iter(counts));
            tally.sort_by_key(|(_, count)| Reverse(*count));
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

    /// A pupil's answer to the poll that is on.
    pub(super) fn answer_of(&self, desk: &Desk) -> Option<Move> {
        let (number, play) = desk.pupil.answer?;
        (number == self.settings.poll.as_ref()?.number).then_some(play)
    }
}

impl Hub {
    /// Tells these pupils, who are of one class, how it stands.
    pub(super) fn tell_class_state(&mut self, pupils: &[PlayerId]) {
        let Some(class) = pupils.first().and_then(|&id| self.classes.class_of(id)) else { return };
        let mut state = class.state();
        if let Some(poll) = state.poll.as_mut().filter(|poll| poll.advice.is_none()) {
            (poll.tally, poll.answers) = (Vec::new(), 0);
        }
        for desk in pupils.iter().filter_map(|id| class.desks.get(id)) {
            state.poll.iter_mut().for_each(|poll| poll.yours = class.answer_of(desk));
            for &conn in &desk.conns {
                self.ledger.send(conn, ServerMessage::Class(Box::new(state.clone())));
            }
        }
    }

    /// What anyone who has a class's code may see of it.
    pub(in crate::hub) fn class_screen(
        &mut self,
        conn: ConnId,
        viewer: Option<PlayerId>,
        code: RoomCode,
    ) -> OrRefused<Reply> {
        let Some(class) = self.classes.by_code.get(&code) else {
            self.kind_of(conn, code)?;
            return Err(Refused(
                Refusal::NotNow,
                format!("{code} is the code of a room or a tournament, not of a class."),
            ));
        };
        self.ledger.emit_now(Effect::CodeKnown(conn));
        let has_names = self.classes.is_inside(class, viewer);
        let standing = |Pupil { id, name, record, coins, .. }: &Pupil| RatedStanding {
            name: if has_names { name.clone() } else { PUPIL.into() },
            wins: record.wins,
            losses: record.games - record.wins,
            coins: *coins,
            rating: self.ratings.get(id).map(|&rating| rating.into()),
        };
        let mut pupils: Vec<&Pupil> = class
            .desks
            .values()
            .map(|desk| &desk.pupil)
            .filter(|pupil| pupil.record.games > 0)
            .collect();
        pupils.sort_by_cached_key(|Pupil { id, record, coins, .. }| {
            let points = self.ratings.get(id).map(|rating| rating.points);
            (Reverse((points, *coins, record.wins)), record.games, *id)
        });
        let standings = pupils.into_iter().take(STANDINGS_SHOWN).map(standing).collect();
        let here = class.desks.values().filter(|desk| !desk.conns.is_empty()).count() as u32;
        Ok(Reply::Class(Box::new(ClassScreen { state: class.state(), here, standings })))
    }

    /// The classes that `teacher` has.
    pub(in crate::hub) fn classes_of(&self, teacher: PlayerId) -> Reply {
        let all = self.classes.by_code.values().map(|class| &class.settings);
        let mut own: Vec<_> = all
            .filter(|class| class.teacher == teacher)
            .map(|class| (class.code, class.name.clone()))
            .collect();
        own.sort_by(|a, b| a.1.cmp(&b.1));
        Reply::Classes(own)
    }

    /// A page of the report, by name, for the class's teacher.
    pub(in crate::hub) fn report(
        &mut self,
        teacher: PlayerId,
        code: RoomCode,
        from: u32,
    ) -> OrRefused<Reply> {
        let class = self.classes.taught_by(code, teacher)?;
        let mut pupils: Vec<&Pupil> = class.desks.values().map(|desk| &desk.pupil).collect();
        pupils.sort_by_cached_key(|pupil| pupil.name.to_lowercase());
        let row = |pupil: &&Pupil| ReportRow {
            id: pupil.id.pupil_number(),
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
