//! Limits how often something may happen, with time as an argument.

use std::time::Duration;

/// A burst, and then a steady pace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub(crate) burst: u32,
    pub(crate) interval: Duration,
}

/// What is left of one burst.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance {
    /// When all that was spent will have been earned back.
    full_at: Duration,
}

impl Allowance {
    /// Spends `cost`, on credit if need be, and returns how long to wait for it.
    pub(crate) fn spend(&mut self, rate: Rate, cost: u32, now: Duration) -> Duration {
        self.full_at = self.full_at.max(now) + rate.interval * cost;
        self.full_at.saturating_sub(now + rate.interval * rate.burst)
    }

    /// Spends one if it can be had without waiting.
    pub(crate) fn try_spend(&mut self, rate: Rate, now: Duration) -> bool {
        self.try_spend_many(rate, 1, now)
    }

    /// Spends all of `cost` if it can be had without waiting, or else nothing.
    pub(crate) fn try_spend_many(&mut self, rate: Rate, cost: u32, now: Duration) -> bool {
        let mut spent = *self;
        let affordable = spent.spend(rate, cost, now).is_zero();
        if affordable {
            *self = spent;
        }
        affordable
    }

    /// Gives `count` back.
    pub(crate) fn refund(&mut self, rate: Rate, count: u32) {
        self.full_at = self.full_at.saturating_sub(rate.interval * count);
    }

    /// Whether the whole burst is there, so that forgetting this loses nothing.
    pub(crate) fn is_full(self, now: Duration) -> bool {
        self.full_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const RATE: Rate = Rate { burst: 2, interval: SECOND };

    #[test]
    fn a_burst_is_free_and_the_rest_is_paced() {
        let mut allowance = Allowance::default();
        let waits = [(); 4].map(|()| allowance.spend(RATE, 1, SECOND * 50).as_secs());
        assert_eq!(waits, [0, 0, 1, 2]);
    }

    #[test]
    fn a_refused_try_costs_nothing_and_time_or_a_refund_restores_one() {
        let mut allowance = Allowance::default();
        let tries = [0, 0, 0, 0, 1, 1].map(|seconds| allowance.try_spend(RATE, SECOND * seconds));
        assert_eq!(tries, [true, true, false, false, true, false]);
        allowance.refund(RATE, 1);
        assert!(allowance.try_spend(RATE, SECOND));
    }
}
