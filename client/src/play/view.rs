//! What the client has been told about a game.

use std::time::Duration;

use nim_protocol::{Pair, Presence, Side, Snapshot, printable};

use crate::draw;

/// A game as last heard: a snapshot, kept up to date move by move.
pub(super) struct View {
    pub(super) table: Snapshot,
    /// What each side is called on the screen.
    pub(super) names: Pair<String>,
    /// Whether the last move is played, and only the result is still to come.
    pub(super) played_out: bool,
}

impl View {
    /// Starts from a snapshot.
    pub(super) fn new(table: Snapshot) -> Self {
        let name = |side: Side| match table.level {
            Some(_) if table.you == Some(side) => "Player".into(),
            _ => printable(&table.seats[side].name),
        };
        Self { names: Pair(Side::BOTH.map(name)), played_out: false, table }
    }

    /// Whose turn it is, unless the game is over.
    pub(super) fn to_move(&self) -> Option<Side> {
        (!self.played_out && self.table.outcome.is_none()).then(|| Side::on_turn(self.table.turn))
    }

    /// Whether this client is to move.
    pub(super) fn is_my_turn(&self) -> bool {
        self.table.you.is_some() && self.to_move() == self.table.you
    }

    /// Whether two people play.
    pub(super) fn is_between_people(&self) -> bool {
        self.table.level.is_none()
    }

    /// The opponent's name and whereabouts, unless this client only watches.
    pub(super) fn opponent(&self) -> Option<(&str, Presence)> {
        let side = self.table.you?.other();
        Some((&self.names[side], self.table.seats[side].presence))
    }

    /// "Ana 2:58, Ben 3:00", if there is a clock.
    pub(super) fn clocks(&self) -> Option<String> {
        let clocks = self.table.clocks?;
        Some(self.each_side(|side| draw::clock(clocks[side])))
    }

    /// "Ana 2, Ben 1".
    pub(super) fn score(&self) -> String {
        self.each_side(|side| self.table.seats[side].score.to_string())
    }

    /// How long until this client's time is short, and how much will be left then.
    pub(super) fn time_trouble(&self) -> Option<(Duration, Duration)> {
        let left = Duration::from_millis(self.table.clocks?[self.table.you?].into());
        let short =
            Duration::from_secs(if self.table.rules.clock?.seconds >= 120 { 30 } else { 10 });
        self.is_my_turn().then(|| (left.saturating_sub(short), left.min(short)))
    }

    /// Both sides, this client's first, so that the order holds from game to game.
    fn each_side(&self, value: impl Fn(Side) -> String) -> String {
        let first = self.table.you.unwrap_or(Side::First);
        [first, first.other()]
            .map(|side| format!("{} {}", self.names[side], value(side)))
            .join(", ")
    }
}
