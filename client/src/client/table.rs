//! A program's game, kept up to date from the server's messages.

use std::ops::Deref;

use nim_protocol::{Phase, Presence, Refusal, ServerMessage, Side, Snapshot};

use super::Error;

/// A game as far as a [`Client`](crate::Client) has heard of it. It has the fields of a [`Snapshot`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game(Snapshot);

impl Deref for Game {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.0
    }
}

/// The game at which a client sits, or the one that it waits for.
#[derive(Debug, Default)]
pub(super) struct Table {
    pub(super) game: Option<Game>,
    /// Whether the last move is played, and only the result is still to come.
    is_played_out: bool,
    /// Whether the game has ended or been called off, and the program has yet to be told.
    has_news_of_end: bool,
    awaits_opponent: bool,
    /// How far the tournament has got that the client is in.
    pub(super) tournament: Option<Phase>,
}

impl Table {
    /// Takes in what `message` says of the game.
    pub(super) fn hear(&mut self, message: &ServerMessage) {
        use ServerMessage as M;
        let afresh = Self { tournament: self.tournament, ..Self::default() };
        match (message, self.game.as_mut().map(|game| &mut game.0)) {
            (M::Snapshot(game), _) => {
                let has_news_of_end = game.outcome.is_some();
                *self = Self { game: Some(Game(*game.clone())), has_news_of_end, ..afresh };
            }
            (M::Waiting { .. }, _) => *self = Self { awaits_opponent: true, ..afresh },
            (M::Cancelled, _) => *self = Self { has_news_of_end: true, ..afresh },
            (M::Entry(entry), _) => self.tournament = Some(entry.info.phase),
            (&M::Moved { turn, play, last, clocks }, Some(game)) if turn == game.turn => {
                if let Some(size) = game.piles.get_mut(usize::from(play.pile)) {
                    *size = size.saturating_sub(play.count);
                }
                game.recent = game.recent.last().copied().into_iter().chain([play]).collect();
                (game.turn, game.clocks, self.is_played_out) =
                    (turn.saturating_add(1), clocks, last);
            }
            (&M::Ended { outcome, score }, Some(game)) => {
                (game.outcome, self.has_news_of_end) = (Some(outcome), true);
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

    /// Whether the client is to move.
    pub(super) fn is_to_move(&self) -> bool {
        self.in_play().is_some_and(|(game, side)| side == Side::on_turn(game.turn))
    }

    /// Whether there is a turn or an end to report. It is an error if none can come.
    pub(super) fn has_turn(&mut self) -> Result<bool, Error> {
        if std::mem::take(&mut self.has_news_of_end) || self.is_to_move() {
            return Ok(true);
        }
        let goes_on =
            self.awaits_opponent || self.game.as_ref().is_some_and(|game| game.outcome.is_none());
        match self.tournament {
            _ if goes_on => Ok(false),
            None => Err(Error::refused(
                Refusal::NotYourGame,
                "There is no game to wait for; ask for a seat.",
            )),
            Some(Phase::Finished) => {
                Err(Error::refused(Refusal::RoomFinished, "The tournament is over."))
            }
            Some(_) => Ok(false),
        }
    }

    /// The game, if its other player has been away for the whole grace.
    pub(super) fn deserted(&self) -> Option<&Snapshot> {
        let (game, side) = self.in_play()?;
        (game.seats[side.other()].presence == Presence::Overdue).then_some(game)
    }
}
