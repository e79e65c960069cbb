//! Players coming and going, and what the passing of time does to a table.

use std::time::Duration;

use nim_protocol::{Ending, ServerMessage, Side};

use super::{Again, Scene, Table, tell};
use crate::game::{Venue, Write};
use crate::hub::ConnId;

/// How long a room waits for its host to come back: longer than a client tries.
const EMPTY_ROOM_KEPT: Duration = Duration::from_secs(5 * 60);
/// How long an unfinished game waits when nobody is at it.
const DESERTED_GAME_KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Whether a chair's player is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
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
    pub(in crate::hub) fn sit(&mut self, side: Side, conn: ConnId, scene: &mut Scene<'_>) {
        let was_here = self.conn(side).is_some();
        self.chairs[side].link = Link::Here(conn);
        self.keep_time(scene);
        if !was_here {
            self.announce_presence(side, scene);
        }
        let view = self.view(Some(side), scene);
        scene.ledger.send(conn, view);
    }

    /// Empties a seat, because its link dropped or, `on_purpose`, its player left.
    pub(in crate::hub) fn stand(&mut self, side: Side, on_purpose: bool, scene: &mut Scene<'_>) {
        let finished = self.game.outcome().is_some();
        if self.chairs[side].again == Again::Yes {
            self.chairs[side].again = Again::Unsaid;
        }
        self.chairs[side].link =
            if finished && on_purpose { Link::Left } else { Link::Away { overdue_at: None } };
        if self.is_unstarted_match() || (on_purpose && self.game.header.vacancy().is_some()) {
            return self.cancel(scene);
        }
        self.keep_time(scene);
        self.announce_presence(side, scene);
        if self.is_done() {
            self.dismiss_watchers(scene);
        }
    }

    /// When something next happens here by itself.
    pub(in crate::hub) fn deadline(&self) -> Option<Duration> {
        let overdue = Side::BOTH.map(|side| self.overdue_at(side));
        [self.game.flag_falls_at(), overdue[0], overdue[1], self.abandoned_at()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Does what the earliest deadline calls for.
    pub(in crate::hub) fn expire(&mut self, scene: &mut Scene<'_>) {
        let deadline = self.deadline();
        if deadline == self.game.flag_falls_at() {
            self.finish(self.game.to_move().other(), Ending::OutOfTime, scene);
        } else if let Some(side) = Side::BOTH.into_iter().find(|&s| self.overdue_at(s) == deadline)
        {
            self.chairs[side].link =
                if self.game.is_in_play() { Link::Overdue } else { Link::Left };
            self.announce_presence(side, scene);
        } else {
            self.cancel(scene);
        }
    }

    pub(super) fn is_attended(&self) -> bool {
        self.players().next().is_some()
    }

    /// Whether strangers were paired and neither has moved.
    pub(super) fn is_unstarted_match(&self) -> bool {
        let header = &self.game.header;
        header.venue == Venue::Match
            && header.round == 1
            && self.game.is_in_play()
            && self.game.moves().is_empty()
    }

    /// Calls the game off, unrecorded.
    pub(super) fn cancel(&mut self, scene: &mut Scene<'_>) {
        tracing::info!(parent: &self.span, "called off");
        self.cancelled = true;
        scene.ledger.write(Write::Discard(self.game.header.id));
        tell(self.audience(), ServerMessage::Cancelled, scene);
    }

    /// Starts or stops the clock and each grace to suit who is here.
    pub(super) fn keep_time(&mut self, scene: &Scene<'_>) {
        let attended = self.is_attended();
        self.last_active = scene.now;
        self.game.run_clock(attended, scene.now);
        for chair in &mut self.chairs.0 {
            if let Link::Away { overdue_at } = &mut chair.link {
                *overdue_at = attended.then(|| overdue_at.unwrap_or(scene.now + scene.grace));
            }
        }
    }

    pub(super) fn announce_presence(&self, side: Side, scene: &mut Scene<'_>) {
        if self.game.header.vacancy().is_none() {
            let others = self.audience().filter(|&conn| Some(conn) != self.conn(side));
            let presence = self.presence(side, scene);
            tell(others, ServerMessage::Presence { side, presence }, scene);
        }
    }

    /// Tells the watchers of a finished game that no rematch is coming.
    fn dismiss_watchers(&mut self, scene: &mut Scene<'_>) {
        for side in Side::BOTH {
            if matches!(self.chairs[side].link, Link::Away { .. }) {
                self.chairs[side].link = Link::Left;
                self.announce_presence(side, scene);
            }
        }
    }

    fn overdue_at(&self, side: Side) -> Option<Duration> {
        match self.chairs[side].link {
            Link::Away { overdue_at } => overdue_at,
            _ => None,
        }
    }

    fn abandoned_at(&self) -> Option<Duration> {
        let kept = if self.game.is_in_play() { DESERTED_GAME_KEPT } else { EMPTY_ROOM_KEPT };
        (!self.is_attended()).then(|| self.last_active + kept)
    }
}
