//! The two players' remaining time.

use std::time::Duration;

use nim_protocol::{Pair, Side, TimeControl};

/// A chess clock. It keeps durations, so time spent stopped costs nobody.
#[derive(Clone, Debug)]
pub(super) struct Clock {
    left: Pair<Duration>,
    increment: Duration,
    /// Whose time is running, and since when.
    running: Option<(Side, Duration)>,
}

impl Clock {
    /// A stopped clock, showing `saved` milliseconds or else the full time.
    pub(super) fn new(control: TimeControl, saved: Option<Pair<u32>>) -> Self {
        let millis = saved.unwrap_or(Pair([control.seconds * 1000; 2]));
        Self {
            left: Pair(millis.0.map(|millis| Duration::from_millis(millis.into()))),
            increment: Duration::from_secs(control.increment.into()),
            running: None,
        }
    }

    /// Runs the time of `side` from `now` on, or nobody's.
    pub(super) fn run(&mut self, side: Option<Side>, now: Duration) {
        self.left = self.left_at(now);
        self.running = side.map(|side| (side, now));
    }

    /// Gives `side` the time that a move earns.
    pub(super) fn credit(&mut self, side: Side) {
        self.left[side] += self.increment;
    }

    /// Gives `side` all of its time back.
    pub(super) fn refill(&mut self, side: Side, control: TimeControl) {
        self.left[side] = Duration::from_secs(control.seconds.into());
    }

    /// When the running side's time is up.
    pub(super) fn deadline(&self) -> Option<Duration> {
        self.running.map(|(side, since)| since + self.left[side])
    }

    /// The milliseconds that each side has at `now`.
    pub(super) fn millis(&self, now: Duration) -> Pair<u32> {
        Pair(self.left_at(now).0.map(|left| u32::try_from(left.as_millis()).unwrap_or(u32::MAX)))
    }

    fn left_at(&self, now: Duration) -> Pair<Duration> {
        let mut left = self.left;
        if let Some((side, since)) = self.running {
            left[side] = left[side].saturating_sub(now.saturating_sub(since));
        }
        left
    }
}
