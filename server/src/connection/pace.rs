//! How fast one connection may send.

use std::time::Duration;

use tokio::time::Instant;

use crate::rate::{Allowance, Rate};
use crate::requests::Cost;

/// Questions get a short burst, because a long one shows in the latency of other people's moves.
const QUESTION_BURST: u32 = 30;
/// Working out a position costs about as much as this many pages of records.
const LOOKUPS_PER_THOUGHT: u32 = 10;

/// One allowance for all messages, and one at half its rate for those that make the server look or think.
pub(super) struct Pace {
    began: Instant,
    rate: Rate,
    messages: Allowance,
    questions: Allowance,
}

impl Pace {
    /// Full allowances, which refill at `rate`.
    pub(super) fn new(rate: Rate) -> Self {
        Self {
            began: Instant::now(),
            rate,
            messages: Allowance::default(),
            questions: Allowance::default(),
        }
    }

    /// Counts a message, and returns how long it must wait.
    pub(super) fn charge(&mut self, cost: Cost) -> Duration {
        self.charge_at(cost, self.began.elapsed())
    }

    fn charge_at(&mut self, cost: Cost, now: Duration) -> Duration {
        let wait = self.messages.spend(self.rate, 1, now);
        let lookups = match cost {
            Cost::Plain | Cost::Guess => return wait,
            Cost::Lookup => 1,
            Cost::Thought => LOOKUPS_PER_THOUGHT,
        };
        let rate = Rate { burst: QUESTION_BURST, interval: 2 * self.rate.interval };
        wait.max(self.questions.spend(rate, lookups, now))
    }
}

#[cfg(test)]
mod tests {
    use nim_protocol::{ClientMessage, Secret};

    use super::*;
    use crate::limits::Limits;
    use crate::requests::{self, Visitor};

    /// How many of `message` get through in the first second, each sent as soon as it may be.
    fn served_in_a_second(message: ClientMessage) -> usize {
        let mut visitor = Visitor {
            player: None,
            secret: Secret([0; 16]),
            guest: false,
            may_chat: true,
            version: 1,
            pile_rules: Vec::new(),
        };
        let (cost, _) = requests::admit(message, &mut visitor);
        let (mut pace, mut now) = (Pace::new(Limits::default().message_rate()), Duration::ZERO);
        let times = std::iter::repeat_with(|| {
            now += pace.charge_at(cost, now);
            now
        });
        times.take_while(|&at| at <= Duration::from_secs(1)).count()
    }

    #[test]
    fn each_kind_of_message_gets_its_burst_and_then_its_pace() {
        assert_eq!(served_in_a_second(ClientMessage::Leave), 400 + 200);
        assert_eq!(served_in_a_second(ClientMessage::Leaderboard { from: 0 }), 30 + 100);
        assert_eq!(served_in_a_second(ClientMessage::Hint), 3 + 10);
    }
}
