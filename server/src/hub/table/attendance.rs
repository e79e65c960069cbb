//! Players coming and going, and what the passing of time does to a table.

use std::time::Duration;

use nim_protocol::{ServerMessage, Side};

use super::{Closed, Context, Rematch, Table, tell};
use crate::game::{Ending, SeatKey, Venue};
use crate::hub::{ConnId, Write};

/// How long a table waits when nobody is at it, which is longer than a client tries to
/// come back. Then a room is called off, and a game is left to the store.
const EMPTY_TABLE_KEPT: Duration = Duration::from_secs(5 * 60);
/// How long a finished game waits for a player who may only be reloading the page.
const RESULT_KEPT: Duration = Duration::from_secs(10);

/// Whether a chair's player is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attendance {
    /// The computer's chair, or a free one.
    NotNeeded,
    Here(ConnId),
    /// The grace runs only while the opponent is here to wait it out.
    Away {
        overdue_at: Option<Duration>,
    },
    Overdue,
    Left,
}

impl Table {
    /// Puts `conn` in its player's seat and shows it the table.
    pub(in crate::hub) fn sit(&mut self, side: Side, conn: ConnId, context: &mut Context) {
        let was_here = self.conn(side).is_some();
        self.chairs[side].attendance = Attendance::Here(conn);
        self.chairs[side].missed_start = false;
        self.keep_time(Some(conn), context);
        if !was_here {
            self.announce_presence(side, context);
        }
        self.show(conn, context);
    }

    /// Lets a player or a watcher go, because their link dropped or else `on_purpose`.
    pub(in crate::hub) fn leave(&mut self, conn: ConnId, on_purpose: bool, context: &mut Context) {
        self.watchers.remove(&conn);
        let Some(side) = self.side_of(conn) else { return };
        let finished = !self.goes_on();
        if self.chairs[side].rematch == Rematch::Yes {
            self.chairs[side].rematch = Rematch::Unsaid;
        }
        self.chairs[side].attendance = if finished && on_purpose {
            Attendance::Left
        } else {
            Attendance::Away { overdue_at: None }
        };
        if self.is_unstarted_match() || (on_purpose && self.game.header.vacancy().is_some()) {
            return self.cancel(context);
        }
        self.lingers = finished && !on_purpose && self.game.header.code.is_some();
        self.keep_time(None, context);
        self.announce_presence(side, context);
        if self.is_done() {
            self.dismiss_watchers(context);
        }
    }

    /// When something next happens here by itself.
    pub(in crate::hub) fn deadline(&self) -> Option<Duration> {
        let overdue = Side::BOTH.map(|side| self.overdue_at(side));
        [self.time_up_at(), overdue[0], overdue[1], self.abandoned_at()].into_iter().flatten().min()
    }

    /// Does what the earliest deadline calls for.
    pub(in crate::hub) fn expire(&mut self, context: &mut Context) {
        let deadline = self.deadline();
        if deadline == self.time_up_at() {
            self.finish(self.game.to_move().other(), Ending::OutOfTime, context);
        } else if let Some(side) = Side::BOTH.into_iter().find(|&s| self.overdue_at(s) == deadline)
        {
            self.chairs[side].attendance = if self.goes_on() && self.game.header.vacancy().is_none()
            {
                Attendance::Overdue
            } else {
                Attendance::Left
            };
            self.announce_presence(side, context);
        } else if self.game.is_in_play() {
            self.shelve(context);
        } else if self.game.outcome().is_some() {
            self.lingers = false;
            self.dismiss_watchers(context);
        } else {
            self.cancel(context);
        }
    }

    /// Takes on its players' terms, and stops or starts the clocks and timers to suit.
    pub(in crate::hub) fn heed_terms(&mut self, context: &mut Context) {
        let terms = context.members.terms_in(&self.game.header);
        if std::mem::replace(&mut self.terms, terms).halted == terms.halted {
            return;
        }
        self.keep_time(None, context);
        // A grace begins afresh, so whoever counts it down must hear of it again.
        for side in Side::BOTH.into_iter().filter(|&side| self.overdue_at(side).is_some()) {
            self.announce_presence(side, context);
        }
    }

    /// Ends the table, with no result if it has none yet.
    pub(in crate::hub) fn close_for_good(&mut self, context: &mut Context) {
        if self.game.outcome().is_none() || self.return_game.is_some() {
            return self.cancel(context);
        } else if self.game.header.is_arranged() {
            self.adjourn(context);
        } else {
            self.dismiss_watchers(context);
        }
        self.closed = Some(Closed::Cancelled);
    }

    /// Ends the table because the player in the seat `key` is being deleted, and tells the others so.
    pub(in crate::hub) fn lose_player(&mut self, key: SeatKey, context: &mut Context) {
        let Some(side) = self.game.header.side_of(key) else { return };
        self.chairs[side].attendance = Attendance::Left;
        if self.goes_on() {
            let text = "A player in this game has been deleted from the server.".into();
            tell(self.audience(), ServerMessage::Notice { text }, context);
        } else {
            self.announce_presence(side, context);
        }
        self.close_for_good(context);
    }

    /// Leaves the game to the store.
    pub(in crate::hub) fn shelve(&mut self, context: &mut Context) {
        self.closed = Some(Closed::Shelved);
        context.ledger.write(Write::Shelve(Box::new(self.game.to_record(context.now))));
    }

    /// Whether a player is connected.
    pub(crate) fn is_attended(&self) -> bool {
        self.players().next().is_some()
    }

    /// Whether strangers were paired and neither has moved.
    pub(super) fn is_unstarted_match(&self) -> bool {
        let header = &self.game.header;
        matches!(header.venue, Venue::Match { .. })
            && header.round == 1
            && self.game.is_in_play()
            && self.game.moves().is_empty()
    }

    /// Calls the game off, unrecorded.
    pub(super) fn cancel(&mut self, context: &mut Context) {
        tracing::info!(parent: &self.span, "called off");
        self.closed = Some(Closed::Cancelled);
        let unfinished = self.return_game.as_deref().unwrap_or(&self.game.header);
        context.ledger.write(Write::Discard(unfinished.id));
        tell(self.audience(), ServerMessage::Cancelled, context);
    }

    /// Whether the player to move has yet to see this game: a host who was away when it began,
    /// or a guest who has gone without ever moving, and may have been no more than a link's preview.
    /// A halt excuses anyone.
    pub(super) fn is_mover_excused(&self) -> bool {
        let mover = self.game.to_move();
        self.open_seat() == Some(mover) || self.chairs[mover].missed_start || self.terms.halted
    }

    /// Sets the clocks, and tells all but a `newcomer` if one has started or stopped.
    fn keep_time(&mut self, newcomer: Option<ConnId>, context: &mut Context) {
        let was_running = self.game.is_clock_running();
        self.set_clocks(context);
        if was_running != self.game.is_clock_running() {
            self.tell_clocks(self.audience().filter(|&conn| Some(conn) != newcomer), context);
        }
    }

    /// Starts or stops the clock and each grace to suit who is here.
    pub(super) fn set_clocks(&mut self, context: &Context) {
        let attended = self.is_attended();
        self.last_active = context.now;
        self.game.run_clock(attended && !self.is_mover_excused(), context.now);
        for chair in &mut self.chairs.0 {
            if let Attendance::Away { overdue_at } = &mut chair.attendance {
                *overdue_at = (attended && !self.terms.halted)
                    .then(|| overdue_at.unwrap_or(context.now + context.grace));
            }
        }
    }

    pub(super) fn announce_presence(&self, side: Side, context: &mut Context) {
        if self.game.header.vacancy().is_none() {
            let others = self.audience().filter(|&conn| Some(conn) != self.conn(side));
            let presence = self.presence(side, context);
            tell(others, ServerMessage::Presence { side, presence }, context);
        }
    }

    /// Tells the watchers of a finished game that no rematch is coming.
    fn dismiss_watchers(&mut self, context: &mut Context) {
        for side in Side::BOTH {
            if matches!(self.chairs[side].attendance, Attendance::Away { .. }) {
                self.chairs[side].attendance = Attendance::Left;
                self.announce_presence(side, context);
            }
        }
    }

    fn overdue_at(&self, side: Side) -> Option<Duration> {
        match self.chairs[side].attendance {
            Attendance::Away { overdue_at } => overdue_at,
            _ => None,
        }
    }

    fn abandoned_at(&self) -> Option<Duration> {
        let is_empty =
            if self.game.is_in_play() { self.is_deserted() } else { !self.is_attended() };
        let kept = if self.game.outcome().is_some() { RESULT_KEPT } else { EMPTY_TABLE_KEPT };
        (is_empty
            && !self.game.header.is_arranged()
            && (!self.terms.halted || self.game.is_in_play()))
        .then(|| self.last_active + kept)
    }
}
