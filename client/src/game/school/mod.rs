//! Classes and tournaments, as a player meets them.
//!
//! A session knows them only as a [`School`], which sees each message and each typed line first.
//! What it has to say is in `seam`.

mod class;
mod seam;
pub(crate) mod standings;
mod tournament;

use nim_protocol::{ServerMessage, Takes};

pub(crate) use self::class::Class;
pub(super) use self::seam::{Step, Terms};
use self::tournament::Tournament;
pub(crate) use self::tournament::enter;
use super::plan::Plan;

/// The player's class and tournament. It stays silent for someone who is in neither.
pub(super) struct School {
    class: Class,
    tournament: Tournament,
}

impl School {
    /// For a session that is to carry out `plan`.
    pub(super) fn new(plan: &Plan) -> Self {
        Self {
            class: Class::new(plan.server.clone(), plan.numbers),
            tournament: Tournament::new(plan),
        }
    }

    /// What to do about `message`, unless it is the session's own business.
    pub(super) fn hear(&mut self, message: &ServerMessage, takes: &[Takes]) -> Option<Vec<Step>> {
        let news = self.class.hear(message, takes).or_else(|| self.class.new_name(message));
        let steps = news.map(|news| news.into_iter().map(Step::Notice).collect());
        steps.or_else(|| self.tournament.hear(message))
    }

    /// The same for a typed line.
    pub(super) fn read(&self, line: &[u8]) -> Option<Step> {
        let answer = self.class.answer(line).map(|vote| vote.map_or_else(Step::Notice, Step::Send));
        answer.or_else(|| self.tournament.read(line))
    }

    /// What the session must go by just now.
    pub(super) fn terms(&self) -> Terms {
        let halt = self.class.is_halted().then(|| self.class.why_halted());
        Terms { halt, schedule: self.tournament.schedule() }
    }
}
