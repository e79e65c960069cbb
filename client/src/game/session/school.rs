//! Does what the school says.

use super::{Effect, Flow, GO_ON, NOT_SENT, Session};
use crate::game::school::Step;

impl Session {
    /// Takes each step, unless one ends the session.
    pub(super) fn follow(&mut self, steps: impl IntoIterator<Item = Step>) -> Flow {
        for step in steps {
            match step {
                Step::Notice(text) => self.out.notice(text),
                Step::Send(message) if self.requests.is_linked => {
                    self.out.push(Effect::Send(message))
                }
                Step::Send(_) => self.out.notice(NOT_SENT),
                Step::RememberServer => self.out.push(Effect::RememberServer),
                Step::Wait(if_cut_short) => {
                    self.wait();
                    if self.game.take_if(|game| !game.is_over()).is_some() {
                        self.out.withdraw_prompt();
                        self.out.notices(if_cut_short);
                    }
                    if self.series.exit.is_some() {
                        return self.depart();
                    }
                }
                Step::Finish(lines) => {
                    self.out.new_block();
                    lines.into_iter().for_each(|line| self.out.print(line));
                    self.series.exit =
                        self.series.exit.take().or(self.series.forfeit.take().map(Err));
                    return self.depart();
                }
                Step::Fail(failure) => return Flow::Break(Err(failure)),
            }
        }
        if self.school.terms().halt.is_some() {
            self.set_time_warning();
        }
        GO_ON
    }
}
