//! A tournament's table: two games from one start, and no waiting for an empty chair.

use std::time::Duration;

use nim_protocol::{ServerMessage, Side};

use super::{Context, Table, tell};
use crate::game::{Header, Venue};
use crate::hub::Write;

/// How long each player has for their first move of a game.
pub(in crate::hub) const FIRST_MOVE: Duration = Duration::from_secs(20);
/// How long the first game's result is shown.
const INTERLUDE: Duration = Duration::from_secs(3);

/// A pairing's second game, while the result of its first is shown.
pub(super) struct SecondGame {
    pub(super) at: Duration,
    pub(super) header: Header,
}

impl Table {
    /// Whether a game is under way or still to come.
    pub(in crate::hub) fn goes_on(&self) -> bool {
        self.game.outcome().is_none() || self.second_game.is_some()
    }

    /// Whether a tournament set this table.
    pub(super) fn is_pairing(&self) -> bool {
        matches!(self.game.header.venue, Venue::Tournament { .. })
    }

    /// When the player to move loses on time.
    pub(super) fn time_up_at(&self) -> Option<Duration> {
        let flag_falls_at = self.game.flag_falls_at()?;
        let clock =
            self.game.header.rules.clock.filter(|_| self.is_pairing() && self.game.turn() <= 2);
        // Before a first move the clock was full, so the limit stops and starts with it.
        let full = Duration::from_secs(clock.map_or(0, |clock| clock.seconds).into());
        Some(flag_falls_at.saturating_sub(full.saturating_sub(FIRST_MOVE)))
    }

    /// Follows a pairing's result with its second game, or else sends its watchers away.
    pub(super) fn go_on_with_pairing(&mut self, context: &mut Context) {
        if self.game.header.round == 1 && !self.game.was_no_show() {
            let mut header = self.next_header(context);
            header.swap_sides();
            // In the commit of the first game's result, so that no crash can come between them.
            context.ledger.write(Write::Save(Box::new(header.clone())));
            self.second_game = Some(Box::new(SecondGame { at: context.now + INTERLUDE, header }));
            return;
        }
        for side in Side::BOTH {
            let left = ServerMessage::Presence { side, presence: nim_protocol::Presence::Left };
            tell(self.watchers.iter().copied(), left, context);
        }
    }

    /// Whether the next thing to happen here by itself is the second game.
    pub(in crate::hub) fn is_second_game_next(&self) -> bool {
        self.second_game.as_ref().is_some_and(|second| Some(second.at) == self.deadline())
    }

    /// Puts the second game on the table, for `begin` to show.
    pub(in crate::hub) fn set_up_second_game(&mut self) {
        if let Some(second) = self.second_game.take() {
            self.set_up(second.header, true);
        }
    }
}
