//! A game with the people around it, from one rematch to the next.

mod attendance;
mod play;

use std::sync::Arc;
use std::time::Duration;

use nim_protocol::{Pair, Presence, RoomState, SeatView, ServerMessage, Side, Snapshot};
use tracing::Span;

use self::attendance::Link;
use super::ledger::Ledger;
use super::{ConnId, Effect};
use crate::game::{Game, Occupant, Venue};
use crate::rate::Allowance;

/// Names a table while it is in memory. A later table has a larger id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TableId(pub(super) u64);

/// What a table needs from the hub in order to act.
pub(super) struct Scene<'a> {
    pub(super) ledger: &'a mut Ledger,
    pub(super) now: Duration,
    pub(super) grace: Duration,
}

/// What a player has said to playing again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Again {
    Unsaid,
    Yes,
    No,
}

struct Chair {
    link: Link,
    again: Again,
    chat: Allowance,
}

/// One game, its two chairs and its watchers.
pub(super) struct Table {
    pub(super) game: Game,
    chairs: Pair<Chair>,
    pub(super) watchers: Vec<ConnId>,
    /// When a player last came, went or moved.
    pub(super) last_active: Duration,
    /// Whether the game was called off, so that the table must go.
    cancelled: bool,
    /// The deadline that the hub's timeline holds for this table.
    pub(super) scheduled: Option<Duration>,
    /// Whether the hub's lobby lists this table.
    pub(super) listed: bool,
    span: Span,
}

impl Table {
    /// A table at which nobody has sat down yet.
    pub(super) fn new(game: Game, now: Duration) -> Self {
        let chair = |seat: &Occupant| Chair {
            link: if seat.key().is_some() {
                Link::Away { overdue_at: None }
            } else {
                Link::NotNeeded
            },
            again: Again::Unsaid,
            chat: Allowance::default(),
        };
        Self {
            chairs: Pair(game.header.seats.0.each_ref().map(chair)),
            watchers: Vec::new(),
            last_active: now,
            cancelled: false,
            scheduled: None,
            listed: false,
            span: span_for(&game),
            game,
        }
    }

    /// The connection in a seat.
    pub(super) fn conn(&self, side: Side) -> Option<ConnId> {
        match self.chairs[side].link {
            Link::Here(conn) => Some(conn),
            _ => None,
        }
    }

    /// The seat that a connection is in.
    pub(super) fn side_of(&self, conn: ConnId) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.conn(side) == Some(conn))
    }

    /// The players who are connected.
    pub(super) fn players(&self) -> impl Iterator<Item = ConnId> {
        Side::BOTH.into_iter().filter_map(|side| self.conn(side))
    }

    /// The players who are connected, then the watchers.
    pub(super) fn audience(&self) -> impl Iterator<Item = ConnId> {
        self.players().chain(self.watchers.iter().copied())
    }

    /// What someone who joined would find.
    pub(super) fn room_state(&self) -> RoomState {
        match (self.game.outcome(), self.game.header.vacancy()) {
            (Some(_), _) => RoomState::Finished,
            (None, Some(_)) => RoomState::Open,
            (None, None) => RoomState::Full,
        }
    }

    /// Whether the lobby should list this game.
    pub(super) fn is_public(&self) -> bool {
        self.game.header.venue == Venue::Match && self.game.is_in_play() && self.is_attended()
    }

    /// Whether there is no more reason to keep this table in memory.
    pub(super) fn is_done(&self) -> bool {
        self.cancelled || (self.game.outcome().is_some() && !self.is_attended())
    }

    /// The table as it stands, for the player on side `you` or for a watcher.
    pub(super) fn view(&self, you: Option<Side>, scene: &Scene<'_>) -> ServerMessage {
        let header = &self.game.header;
        let token = you.and_then(|side| header.seats[side].key()).map(|key| key.token);
        let rules = header.terms.to_rules();
        if header.vacancy().is_some() {
            return ServerMessage::Waiting { token, code: header.code, rules };
        }
        let seat = |side: Side| SeatView {
            name: header.seats[side].name().into(),
            presence: self.presence(side, scene),
            score: self.game.score()[side],
            wants_rematch: self.chairs[side].again == Again::Yes,
        };
        let moves = self.game.moves();
        ServerMessage::Snapshot(Box::new(Snapshot {
            game: header.id,
            rules,
            code: header.code,
            level: match header.venue {
                Venue::Computer { level, .. } => Some(level),
                Venue::Match | Venue::Room => None,
            },
            you,
            token,
            seats: Pair(Side::BOTH.map(seat)),
            start: header.start.clone(),
            piles: self.game.piles().to_vec(),
            turn: self.game.turn(),
            recent: moves[moves.len().saturating_sub(2)..].to_vec(),
            clocks: self.game.clocks(scene.now),
            outcome: self.game.outcome(),
        }))
    }

    fn presence(&self, side: Side, scene: &Scene<'_>) -> Presence {
        match self.chairs[side].link {
            _ if self.chairs[side].again == Again::No => Presence::Left,
            Link::NotNeeded | Link::Here(_) => Presence::Here,
            Link::Away { overdue_at } => {
                let left = overdue_at.map_or(scene.grace, |at| at.saturating_sub(scene.now));
                Presence::Away { grace_seconds: left.as_secs_f64().ceil() as u32 }
            }
            Link::Overdue => Presence::Overdue,
            Link::Left => Presence::Left,
        }
    }

    fn show_everyone(&self, scene: &mut Scene<'_>) {
        for conn in self.audience() {
            let view = self.view(self.side_of(conn), scene);
            scene.ledger.send(conn, view);
        }
    }
}

fn tell(conns: impl Iterator<Item = ConnId>, message: ServerMessage, scene: &mut Scene<'_>) {
    let message = Arc::new(message);
    for conn in conns {
        scene.ledger.emit(Effect::Send(conn, Arc::clone(&message)));
    }
}

fn span_for(game: &Game) -> Span {
    tracing::info_span!(parent: None, "game", id = %game.header.id)
}
