//! A program's game, kept up to date from the server's messages.

use std::collections::VecDeque;
use std::ops::Deref;

use nim_protocol::{Phase, Presence, Refusal, ServerMessage, Side, Snapshot, Takes};

use super::Error;
use crate::net::TakesAhead;

/// A game as far as a [`Client`](crate::Client) has heard of it. It has the fields of a [`Snapshot`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game(Snapshot, Option<Takes>);

impl Game {
    /// What may be taken from each pile just now, in a game whose piles have rules of their own.
    pub fn takes(&self) -> Option<&Takes> {
        self.1.as_ref()
    }
}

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
    /// Each game that has ended since the client last sat down, until the program is told of it.
    pub(super) ends: VecDeque<Result<Game, Error>>,
    awaits_opponent: bool,
    ahead: TakesAhead,
    /// How far the tournament has got that the client is in.
    tournament: Option<Phase>,
}

impl Table {
    /// Takes in what `message` says of the game.
    pub(super) fn hear(&mut self, message: &ServerMessage) {
        use ServerMessage as M;
        let Some(mut takes) = self.ahead.of(message) else { return };
        match (message, self.game.as_mut()) {
            (M::Snapshot(game), _) => self.show(Some(Game(*game.clone(), takes.pop())), false),
            (M::Waiting { .. }, _) => self.show(None, true),
            (M::Cancelled, _) => {
                self.show(None, false);
                self.ends.push_back(Err(Error::CalledOff));
            }
            (M::Entry(entry), _) => {
                (self.tournament, self.awaits_opponent) = (Some(entry.info.phase), false)
            }
            (&M::Moved { turn, play, last, clocks }, Some(Game(game, now)))
                if turn == game.turn =>
            {
                *now = takes.pop();
                if let Some(size) = game.piles.get_mut(usize::from(play.pile)) {
                    *size = size.saturating_sub(play.count);
                }
                game.recent = game.recent.last().copied().into_iter().chain([play]).collect();
                (game.turn, game.clocks, self.is_played_out) =
                    (turn.saturating_add(1), clocks, last);
            }
            (&M::Ended { outcome, score }, Some(Game(game, now))) => {
                game.outcome = Some(outcome);
                Side::BOTH.into_iter().for_each(|side| game.seats[side].score = score[side]);
                self.ends.push_back(Ok(Game(game.clone(), now.clone())));
            }
            (&M::Clocks { left, .. }, Some(Game(game, _))) => game.clocks = Some(left),
            (&M::Presence { side, presence }, Some(Game(game, _))) => {
                game.seats[side].presence = presence
            }
            (M::Renamed { side: Some(side), name }, Some(Game(game, _))) => {
                game.seats[*side].name = name.clone()
            }
            _ => {}
        }
    }

    /// Notes that the client has a new seat, and so has left any tournament.
    pub(super) fn sit_down(&mut self) {
        self.tournament = None;
        self.ends.clear();
    }

    fn show(&mut self, game: Option<Game>, awaits_opponent: bool) {
        (self.game, self.awaits_opponent, self.is_played_out) = (game, awaits_opponent, false);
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

    /// The turn or the end to report, unless it is still to come. It is an error if none can.
    pub(super) fn next_turn(&mut self) -> Result<Option<Game>, Error> {
        if let Some(end) = self.ends.pop_front() {
            return end.map(Some);
        } else if self.is_to_move() {
            return Ok(self.game.clone());
        }
        let goes_on =
            self.awaits_opponent || self.game.as_ref().is_some_and(|game| game.outcome.is_none());
        match self.tournament {
            _ if goes_on => Ok(None),
            None => Err(Error::refused(
                Refusal::NotYourGame,
                "There is no game to wait for; ask for a seat.",
            )),
            Some(Phase::Finished) => {
                Err(Error::refused(Refusal::RoomFinished, "The tournament is over."))
            }
            Some(_) => Ok(None),
        }
    }

    /// The game, if its other player has been away for the whole grace.
    pub(super) fn deserted(&self) -> Option<&Snapshot> {
        let (game, side) = self.in_play()?;
        (game.seats[side.other()].presence == Presence::Overdue).then_some(game)
    }
}
