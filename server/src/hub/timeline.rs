//! The hub's time, which stands still while nobody could have played.

use std::collections::BTreeSet;
use std::time::Duration;

use nim_protocol::RoomCode;

use super::table::TableId;

/// Whose deadline it is. Each has one at most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Timer {
    Table(TableId),
    Tournament(RoomCode),
}

/// Turns the driver's time into the hub's, and keeps the deadlines.
#[derive(Default)]
pub(super) struct Timeline {
    now: Duration,
    /// How far the hub's time is behind the driver's.
    skipped: Duration,
    frozen: bool,
    deadlines: BTreeSet<(Duration, Timer)>,
}

impl Timeline {
    /// The hub's time.
    pub(super) fn now(&self) -> Duration {
        self.now
    }

    /// Moves on to the driver's time, leaving out the last `gap` of it.
    pub(super) fn advance(&mut self, driver_now: Duration, gap: Duration) {
        if !self.frozen {
            self.now = self.now.max(driver_now.saturating_sub(self.skipped + gap));
        }
        self.skipped = driver_now.saturating_sub(self.now);
    }

    /// Stops or starts the hub's time.
    pub(super) fn set_frozen(&mut self, frozen: bool) {
        self.frozen = frozen;
    }

    /// Whether time is stopped.
    pub(super) fn is_frozen(&self) -> bool {
        self.frozen
    }

    /// Replaces a deadline.
    pub(super) fn reschedule(
        &mut self,
        timer: Timer,
        old: Option<Duration>,
        new: Option<Duration>,
    ) {
        if old != new {
            old.map(|old| self.deadlines.remove(&(old, timer)));
            new.map(|new| self.deadlines.insert((new, timer)));
        }
    }

    /// A timer whose deadline has come.
    pub(super) fn due(&self) -> Option<Timer> {
        self.deadlines.first().filter(|(at, _)| *at <= self.now).map(|(_, timer)| *timer)
    }

    /// The next deadline, in the driver's time.
    pub(super) fn wake_at(&self) -> Option<Duration> {
        self.deadlines.first().filter(|_| !self.frozen).map(|(at, _)| *at + self.skipped)
    }
}
