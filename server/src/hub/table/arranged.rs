//! A table that its players did not choose. It waits for no empty chair, offers no rematch, and
//! stays until whoever set it says what follows.

use std::time::Duration;

use nim_protocol::{Presence, ServerMessage, Side};

use super::{Context, Table, tell};
use crate::hub::Write;

/// How long each player has for their first move of a game.
pub(crate) const FIRST_MOVE: Duration = Duration::from_secs(20);

impl Table {
    /// When the player to move loses on time.
    pub(super) fn time_up_at(&self) -> Option<Duration> {
        let (flag_falls_at, header) = (self.game.flag_falls_at()?, &self.game.header);
        let clock = header.rules.clock.filter(|_| header.is_arranged() && self.game.turn() <= 2);
        // Before a first move the clock was full, so the limit stops and starts with it.
        let full = Duration::from_secs(clock.map_or(0, |clock| clock.seconds).into());
        Some(flag_falls_at.saturating_sub(full.saturating_sub(FIRST_MOVE)))
    }

    /// Stores the next game: the same start, with sides swapped.
    pub(in crate::hub) fn plan_return_game(&mut self, context: &mut Context) {
        let mut header = self.next_header(context);
        header.swap_sides();
        context.ledger.write(Write::Save(Box::new(header.clone())));
        self.return_game = Some(Box::new(header));
    }

    /// Puts the planned game on the table, for `begin` to show.
    pub(in crate::hub) fn set_up_return_game(&mut self) {
        if let Some(header) = self.return_game.take() {
            self.set_up(*header, true);
        }
    }

    /// Tells the watchers that both players have gone.
    pub(super) fn adjourn(&self, context: &mut Context) {
        for side in Side::BOTH {
            let left = ServerMessage::Presence { side, presence: Presence::Left };
            tell(self.watchers.iter().copied(), left, context);
        }
    }
}
