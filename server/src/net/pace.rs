//! How fast one connection is served.

use std::time::Duration;

use nim_protocol::ClientMessage;

use crate::queries::is_query;
use crate::rate::{Allowance, Rate};

/// Questions get a short burst, because a long one shows in the latency of other people's moves.
const QUESTION_BURST: u32 = 30;
/// Working out a position costs about as much as this many pages of records.
const REASONING_COST: u32 = 10;

/// One allowance for all messages, and a tighter one for those that make the server look or think.
pub(super) struct Pace {
    rate: Rate,
    messages: Allowance,
    questions: Allowance,
}

impl Pace {
    /// Allows messages at `rate`, and questions at half of it.
    pub(super) fn new(rate: Rate) -> Self {
        Self { rate, messages: Allowance::default(), questions: Allowance::default() }
    }

    /// Counts `request`, and returns how long it must wait.
    pub(super) fn charge(&mut self, request: &ClientMessage, now: Duration) -> Duration {
        use ClientMessage::{Exam, Hint, Lobby, Resume, Solve};
        let wait = self.messages.spend(self.rate, 1, now);
        let cost = match request {
            Solve { .. } | Exam { .. } | Hint => REASONING_COST,
            Lobby | Resume { .. } => 1,
            other if is_query(other) => 1,
            _ => return wait,
        };
        let rate = Rate { burst: QUESTION_BURST, interval: 2 * self.rate.interval };
        wait.max(self.questions.spend(rate, cost, now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    /// How many of `request` get through in the first second, each sent as soon as it may be.
    fn served_in_a_second(request: &ClientMessage) -> usize {
        let (mut pace, mut now) = (Pace::new(Limits::default().message_rate()), Duration::ZERO);
        let times = std::iter::repeat_with(|| {
            now += pace.charge(request, now);
            now
        });
        times.take_while(|&at| at <= Duration::from_secs(1)).count()
    }

    #[test]
    fn each_kind_of_message_gets_its_burst_and_then_its_pace() {
        assert_eq!(served_in_a_second(&ClientMessage::Leave), 400 + 200);
        assert_eq!(served_in_a_second(&ClientMessage::Leaderboard { from: 0 }), 30 + 100);
        assert_eq!(served_in_a_second(&ClientMessage::Hint), 3 + 10);
    }
}
