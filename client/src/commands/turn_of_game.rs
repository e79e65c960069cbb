//! `ID:N`: one turn of a finished game, from which `play --from` goes on.

use std::str::FromStr;

use nim_protocol::{GameId, Rules, Setup, plain_digits};

use crate::data::KeptReview;
use crate::failure::Failure;
use crate::game::{Board, Choice};

/// A game, and a turn counted from 1.
#[derive(Clone, Copy)]
pub(super) struct TurnOfGame {
    pub(super) game: GameId,
    turn: usize,
}

impl FromStr for TurnOfGame {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |text: &str| {
            let (game, turn) = text.split_once(':')?;
            let turn = turn.trim().parse().ok().filter(|&turn| turn > 0)?;
            Some(Self { game: game.trim().parse().ok()?, turn })
        };
        read(&plain_digits(text))
            .ok_or("write a game's id from history, a colon, and a move's number from its review")
    }
}

impl TurnOfGame {
    /// The rules and the position before this turn of the game that is `reviewed`.
    pub(super) fn position_in(self, reviewed: &KeptReview) -> Result<Choice, Failure> {
        let (KeptReview { review, takes, .. }, turn) = (reviewed, self.turn);
        let earlier = review.moves.get(..turn - 1).ok_or_else(|| {
            Failure::Usage(format!(
                "That game has {} moves, and no move {turn}.",
                review.moves.len()
            ))
        })?;
        let Rules { game, ref take, last, .. } = review.rules;
        let mut board = Board::new(game, &review.start, takes.get(turn - 1));
        earlier.iter().for_each(|reviewed| drop(board.apply(reviewed.play)));
        let (game, piles, take, last) =
            (Some(game), Some(board.piles), Some(take.clone()), Some(last));
        let setup = Setup { game, piles, take, last, ..Setup::default() };
        Ok(Choice { setup, pile_rules: board.takes.rules })
    }
}
