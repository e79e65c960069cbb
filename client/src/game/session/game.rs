//! What the client has been told about one game.

use std::time::Duration;

use nim_protocol::{Advice, GameId, Pair, Presence, Rules, Side, Snapshot, Takes, printable};

use crate::draw;
use crate::game::board::Board;

/// How far a game has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    InPlay,
    /// The last move is played, and only the result is still to come.
    PlayedOut,
    Over,
}

/// A game as far as it has been shown.
pub(super) struct Game {
    pub(super) id: GameId,
    pub(super) rules: Rules,
    /// This client's side, unless it watches.
    pub(super) you: Option<Side>,
    pub(super) is_between_people: bool,
    /// Whether both of them are at this keyboard.
    pub(super) is_shared: bool,
    /// What each side is called on the screen.
    pub(super) names: Pair<String>,
    pub(super) presence: Pair<Presence>,
    pub(super) board: Board,
    pub(super) turn: u32,
    pub(super) clocks: Option<Pair<u32>>,
    pub(super) progress: Progress,
    /// Whether the server has said that a win without a hint would earn a coin.
    pub(super) is_for_coin: bool,
    /// Whether `hint` has been typed.
    pub(super) has_wanted_hint: bool,
    /// The latest hint, and how many of its steps have been shown.
    pub(super) hint: Option<(Box<Advice>, u8)>,
}

impl Game {
    /// The game of `snapshot` as it stands or, `from_start`, as it began. Its result and who
    /// is away are left for the caller to announce.
    pub(super) fn new(snapshot: &Snapshot, takes: &[Takes], from_start: bool) -> Self {
        let (turn, piles, takes) = match from_start {
            true => (1, &snapshot.start, takes.first()),
            false => (snapshot.turn, &snapshot.piles, takes.last()),
        };
        Self {
            id: snapshot.game,
            rules: snapshot.rules.clone(),
            you: snapshot.you,
            is_between_people: snapshot.level.is_none(),
            is_shared: snapshot.level.is_none() && snapshot.code.is_none(),
            names: Pair(Side::BOTH.map(|side| Self::name_in(snapshot, side))),
            presence: Pair([Presence::Here; 2]),
            board: Board::new(snapshot.rules.game, piles, takes),
            turn,
            clocks: snapshot.clocks,
            progress: Progress::InPlay,
            is_for_coin: false,
            has_wanted_hint: false,
            hint: None,
        }
    }

    /// What to call `side` on the screen.
    pub(super) fn name_in(snapshot: &Snapshot, side: Side) -> String {
        match snapshot.level {
            Some(_) if snapshot.you == Some(side) => "Player".into(),
            _ => printable(&snapshot.seats[side].name),
        }
    }

    /// Whether the result has been shown.
    pub(super) fn is_over(&self) -> bool {
        self.progress == Progress::Over
    }

    /// Whether this client has a seat, in a game that goes on.
    pub(super) fn is_mine_to_finish(&self) -> bool {
        self.you.is_some() && !self.is_over()
    }

    /// Whether this client is to move.
    pub(super) fn is_my_turn(&self) -> bool {
        self.progress == Progress::InPlay && (self.is_shared || self.you == Some(self.to_move()))
    }

    /// Whose turn it is.
    pub(super) fn to_move(&self) -> Side {
        Side::on_turn(self.turn)
    }

    /// The other player's name and whereabouts, if that is a person elsewhere and this client plays.
    pub(super) fn opponent(&self) -> Option<(&str, Presence)> {
        let side = self.you.filter(|_| self.is_between_people && !self.is_shared)?.other();
        Some((&self.names[side], self.presence[side]))
    }

    /// "Ana 2:58, Ben 3:00", if there is a clock.
    pub(super) fn clocks(&self) -> Option<String> {
        self.clocks.map(|clocks| self.each_side(|side| draw::clock(clocks[side])))
    }

    /// How long until this client's time is short, and how much will be left then.
    pub(super) fn time_trouble(&self) -> Option<(Duration, Duration)> {
        let left = Duration::from_millis(self.clocks?[self.to_move()].into());
        let short = Duration::from_secs(if self.rules.clock?.seconds >= 120 { 30 } else { 10 });
        self.is_my_turn().then(|| (left.saturating_sub(short), left.min(short)))
    }

    /// "Ana 2, Ben 1": this client's side first, so that the order holds from game to game.
    pub(super) fn each_side(&self, value: impl Fn(Side) -> String) -> String {
        let first = self.you.unwrap_or(Side::First);
        [first, first.other()]
            .map(|side| format!("{} {}", self.names[side], value(side)))
            .join(", ")
    }
}
