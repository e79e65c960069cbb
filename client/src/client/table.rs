//! A program's game, kept up to date from the server's messages.

use nim_protocol::{Presence, ServerMessage, Side, Snapshot};

/// The game at which a client sits.
#[derive(Debug, Default)]
pub(super) struct Table {
    pub(super) game: Option<Snapshot>,
    /// Whether the last move is played, and only the result is still to come.
    is_played_out: bool,
    pub(super) is_cancelled: bool,
}

impl Table {
    /// Takes in what `message` says of the game.
    pub(super) fn hear(&mut self, message: &ServerMessage) {
        use ServerMessage as M;
        match (message, &mut self.game) {
            (M::Snapshot(game), _) => *self = Self { game: Some(*game.clone()), ..Self::default() },
            (M::Waiting { .. }, _) => *self = Self::default(),
            (M::Cancelled, _) => *self = Self { is_cancelled: true, ..Self::default() },
            (&M::Moved { turn, play, last, clocks }, Some(game)) if turn == game.turn => {
                if let Some(size) = game.piles.get_mut(usize::from(play.pile)) {
                    *size = size.saturating_sub(play.count);
                }
                game.recent = game.recent.last().copied().into_iter().chain([play]).collect();
                (game.turn, game.clocks, self.is_played_out) =
                    (turn.saturating_add(1), clocks, last);
            }
            (&M::Ended { outcome, score }, Some(game)) => {
                game.outcome = Some(outcome);
                Side::BOTH.into_iter().for_each(|side| game.seats[side].score = score[side]);
            }
            (&M::Clocks { left, .. }, Some(game)) => game.clocks = Some(left),
            (&M::Presence { side, presence }, Some(game)) => game.seats[side].presence = presence,
            (M::Renamed { side: Some(side), name }, Some(game)) => {
                game.seats[*side].name = name.clone()
            }
            _ => {}
        }
    }

    /// The game and the client's side in it, for as long as there are moves to make.
    pub(super) fn in_play(&self) -> Option<(&Snapshot, Side)> {
        let game =
            self.game.as_ref().filter(|game| game.outcome.is_none() && !self.is_played_out)?;
        Some((game, game.you?))
    }

    /// Whether the client is to move, or the game is over.
    pub(super) fn needs_client(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.outcome.is_some())
            || self.in_play().is_some_and(|(game, side)| side == Side::on_turn(game.turn))
    }

    /// The game, if its other player has been away for the whole grace.
    pub(super) fn deserted(&self) -> Option<&Snapshot> {
        let (game, side) = self.in_play()?;
        (game.seats[side.other()].presence == Presence::Overdue).then_some(game)
    }
}
