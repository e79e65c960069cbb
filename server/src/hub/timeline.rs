//! The hub's time, which stands still while nobody could have played.

use std::collections::BTreeSet;
use std::time::Duration;

use super::table::TableId;

/// Turns the driver's time into the hub's, and keeps the deadlines.
#[derive(Default)]
pub(super) struct Timeline {
    now: Duration,
    /// How far the hub's time is behind the driver's.
    skipped: Duration,
    frozen: bool,
    deadlines: BTreeSet<(Duration, TableId)>,
    /// When someone outside the hub wants to be woken.
    pub(super) alarm: Option<Duration>,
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

    /// Replaces a table's deadline.
    pub(super) fn reschedule(&mut self, id: TableId, old: Option<Duration>, new: Option<Duration>) {
        if old != new {
            old.map(|old| self.deadlines.remove(&(old, id)));
            new.map(|new| self.deadlines.insert((new, id)));
        }
    }

    /// A table whose deadline has come.
    pub(super) fn due(&self) -> Option<TableId> {
        self.deadlines.first().filter(|(at, _)| *at <= self.now).map(|(_, id)| *id)
    }

    /// Whether the time for the alarm has come.
    pub(super) fn is_ringing(&self) -> bool {
        self.alarm.is_some_and(|at| at <= self.now)
    }

    /// The next deadline or alarm, in the driver's time.
    pub(super) fn wake_at(&self) -> Option<Duration> {
        let first = self.deadlines.first().map(|(at, _)| *at).into_iter().chain(self.alarm).min();
        first.filter(|_| !self.frozen).map(|at| at + self.skipped)
    }
}
