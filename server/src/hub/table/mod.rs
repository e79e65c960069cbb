//! A game with the people around it, from one rematch to the next.

mod arranged;
mod attendance;
mod play;
mod talk;

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use foldhash::HashMap;
use nim_protocol::{Pair, Presence, RoomState, SeatView, ServerMessage, Side, Snapshot};
use nim_rules::Dice;
use tracing::Span;

pub(crate) use self::arranged::FIRST_MOVE;
use self::attendance::Attendance;
use self::talk::ChatLog;
use super::ledger::Ledger;
use super::sessions::Session;
use super::{ConnId, Group, Members, News, Terms};
use crate::game::{Game, Header, Occupant, Rating, Ratings, Venue, reward};
use crate::rate::Allowance;
use crate::takes;

/// How many moves a snapshot has: all that a player can have missed.
const RECENT_MOVES: usize = 2;

/// Names a table while it is in memory. A later table has a larger id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId(pub(super) u64);

/// What a table needs from the hub in order to act.
pub(super) struct Context<'a> {
    pub(super) ledger: &'a mut Ledger,
    pub(super) dice: &'a mut Dice,
    pub(super) ratings: &'a mut Ratings,
    pub(super) news: &'a mut VecDeque<News>,
    pub(super) sessions: &'a HashMap<ConnId, Session>,
    pub(super) members: &'a Members,
    pub(super) now: Duration,
    pub(super) today: u32,
    pub(super) grace: Duration,
}

impl Context<'_> {
    /// What `conn` may call whoever has a seat.
    fn name_for(&self, conn: ConnId, seat: &Occupant) -> String {
        let viewer = self.sessions.get(&conn).and_then(|session| session.player);
        self.members.name_for(viewer, seat).into()
    }
}

/// What a player has said to playing again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rematch {
    Unsaid,
    Yes,
    No,
}

/// Why a table goes before its game has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Closed {
    Cancelled,
    /// The store keeps the game until someone comes back for it.
    Shelved,
}

struct Chair {
    attendance: Attendance,
    rematch: Rematch,
    chat: Allowance,
    /// Whether the game began while its player was away, and they have not been back.
    missed_start: bool,
}

/// One game, its two chairs and its watchers.
pub(crate) struct Table {
    pub(crate) id: TableId,
    pub(crate) game: Game,
    /// The game that an arranged table is to have next, while the last result is shown.
    return_game: Option<Box<Header>>,
    /// The ratings before and after the game's result, if it changed them.
    rated: Option<Box<[Pair<Rating>; 2]>>,
    chairs: Pair<Chair>,
    pub(super) watchers: BTreeSet<ConnId>,
    chat: ChatLog,
    /// Whether a finished game waits a moment for a player whose link dropped.
    lingers: bool,
    /// Whose lobby lists it, if it is a match.
    pub(super) group: Option<Group>,
    terms: Terms,
    /// When a player last came, went or moved.
    pub(crate) last_active: Duration,
    pub(super) closed: Option<Closed>,
    /// The deadline that the hub's timeline holds for this table.
    pub(super) scheduled: Option<Duration>,
    /// Whether the hub's lists of public and of deserted tables have this one.
    pub(super) listed: [bool; 2],
    span: Span,
}

impl Table {
    /// A table at which nobody has sat down yet.
    pub(super) fn new(id: TableId, game: Game, members: &Members, now: Duration) -> Self {
        let group = members.group_of(game.header.keys().next().map(|key| key.player));
        let chair = |seat: &Occupant| Chair {
            attendance: if seat.key().is_some() {
                Attendance::Away { overdue_at: None }
            } else {
                Attendance::NotNeeded
            },
            rematch: Rematch::Unsaid,
            chat: Allowance::default(),
            missed_start: false,
        };
        Self {
            chairs: Pair(game.header.seats.0.each_ref().map(chair)),
            id,
            return_game: None,
            rated: None,
            watchers: BTreeSet::new(),
            chat: ChatLog::new(),
            lingers: false,
            group,
            terms: members.terms_in(&game.header),
            last_active: now,
            closed: None,
            scheduled: None,
            listed: [false; 2],
            span: span_for(&game),
            game,
        }
    }

    /// The connection in a seat.
    pub(super) fn conn(&self, side: Side) -> Option<ConnId> {
        match self.chairs[side].attendance {
            Attendance::Here(conn) => Some(conn),
            _ => None,
        }
    }

    /// The seat that a connection is in.
    pub(crate) fn side_of(&self, conn: ConnId) -> Option<Side> {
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

    /// The seat that a newcomer would get.
    pub(super) fn open_seat(&self) -> Option<Side> {
        self.game.unused_seat().filter(|&side| self.conn(side).is_none())
    }

    /// What someone who joined would find.
    pub(super) fn room_state(&self) -> RoomState {
        match (self.game.outcome(), self.open_seat()) {
            (Some(_), _) => RoomState::Finished,
            (None, Some(_)) => RoomState::Open,
            (None, None) => RoomState::Full,
        }
    }

    /// Whether the lobby should list this game.
    pub(super) fn is_public(&self) -> bool {
        matches!(self.game.header.venue, Venue::Match { .. })
            && self.game.is_in_play()
            && self.is_attended()
    }

    /// Whether a game is in play that nobody is at, not even to watch.
    pub(super) fn is_deserted(&self) -> bool {
        self.audience().next().is_none()
            && self.game.is_in_play()
            && !self.game.header.is_arranged()
    }

    /// Whether a game is under way or may be to come, whatever the players say.
    pub(super) fn goes_on(&self) -> bool {
        self.game.outcome().is_none() || self.game.header.is_arranged()
    }

    /// Whether there is no more reason to keep this table in memory.
    pub(super) fn is_done(&self) -> bool {
        self.closed.is_some() || !(self.goes_on() || self.is_attended() || self.lingers)
    }

    /// Shows the table as it stands to a player or a watcher.
    pub(super) fn show(&self, conn: ConnId, context: &mut Context) {
        self.tell_ratings([conn].into_iter(), context);
        let view = self.view(conn, context);
        let takes =
            self.game.header.vacancy().is_none().then(|| self.game.takes_since(RECENT_MOVES));
        context.ledger.send_all(conn, takes::ahead_of(takes.into_iter().flatten(), view));
        if self.game.is_in_play() && reward::coin_at_stake(&self.game.header) {
            context.ledger.send(conn, ServerMessage::CoinAtStake { game: self.game.header.id });
        }
        if !self.game.is_clock_running() {
            self.tell_clocks([conn].into_iter(), context);
        }
    }

    /// Says how the result changed the players' ratings, if it did.
    fn tell_ratings(&self, conns: impl Iterator<Item = ConnId>, context: &mut Context) {
        if let Some(change) = &self.rated {
            let [before, after] = change.map(|pair| Pair(pair.0.map(Into::into)));
            tell(conns, ServerMessage::Rated { before, after }, context);
        }
    }

    /// Says what the clocks show and whether one runs, in a timed game that is in play.
    fn tell_clocks(&self, conns: impl Iterator<Item = ConnId>, context: &mut Context) {
        if let Some(left) = self.game.clocks(context.now).filter(|_| self.game.is_in_play()) {
            let running = self.game.is_clock_running();
            tell(conns, ServerMessage::Clocks { left, running }, context);
        }
    }

    fn view(&self, conn: ConnId, context: &Context) -> ServerMessage {
        let (header, you) = (&self.game.header, self.side_of(conn));
        let token = you.and_then(|side| header.seats[side].key()).map(|key| key.token);
        let rules = header.rules.to_wire();
        if header.vacancy().is_some() {
            return ServerMessage::Waiting { token, code: header.code, rules };
        }
        let seat = |side: Side| SeatView {
            name: context.name_for(conn, &header.seats[side]),
            presence: self.presence(side, context),
            score: self.game.score()[side],
            wants_rematch: self.chairs[side].rematch == Rematch::Yes,
        };
        let moves = self.game.moves();
        ServerMessage::Snapshot(Box::new(Snapshot {
            game: header.id,
            rules,
            code: header.code,
            level: match header.venue {
                Venue::Computer { level, .. } => Some(level.into()),
                _ => None,
            },
            you,
            token,
            seats: Pair(Side::BOTH.map(seat)),
            start: header.start.to_vec(),
            piles: self.game.piles().to_vec(),
            turn: self.game.turn(),
            recent: moves[moves.len().saturating_sub(RECENT_MOVES)..].to_vec(),
            clocks: self.game.clocks(context.now),
            outcome: self.game.outcome().map(Into::into),
        }))
    }

    fn presence(&self, side: Side, context: &Context) -> Presence {
        match self.chairs[side].attendance {
            _ if self.chairs[side].rematch == Rematch::No => Presence::Left,
            Attendance::NotNeeded | Attendance::Here(_) => Presence::Here,
            Attendance::Away { overdue_at } => {
                let left = overdue_at.map_or(context.grace, |at| at.saturating_sub(context.now));
                Presence::Away { grace_seconds: left.as_secs_f64().ceil() as u32 }
            }
            Attendance::Overdue => Presence::Overdue,
            Attendance::Left => Presence::Left,
        }
    }
}

fn tell(conns: impl Iterator<Item = ConnId>, message: ServerMessage, context: &mut Context) {
    conns.for_each(|conn| context.ledger.send(conn, message.clone()));
}

fn span_for(game: &Game) -> Span {
    tracing::info_span!(parent: None, "game", id = %game.header.id)
}
