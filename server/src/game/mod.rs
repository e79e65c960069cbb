//! One game, from its first move to its result.

mod clock;
mod record;

use std::time::Duration;

use nim_protocol::{Ending, Move, Outcome, Pair, Refusal, Side, Wish};

use self::clock::Clock;
pub(crate) use self::record::{
    Header, LoggedMove, Occupant, PlayerId, Record, SeatKey, Venue, Write,
};
use crate::nim::{computer, dice_for};

/// A game whose piles are always what its moves made them.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) header: Header,
    moves: Vec<Move>,
    piles: Vec<u32>,
    clock: Option<Clock>,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game before its first move, with its clock stopped.
    pub(crate) fn new(header: Header) -> Self {
        Self {
            moves: Vec::new(),
            piles: header.start.clone(),
            clock: header.terms.clock.map(|control| Clock::new(control, None)),
            outcome: None,
            header,
        }
    }

    /// Replays a record, unless one of its moves breaks the rules.
    pub(crate) fn restore(record: Record) -> Option<Self> {
        let mut game = Self::new(record.header);
        for play in &record.moves {
            game.header.terms.rules.check(&game.piles, (*play).into()).ok()?;
            game.piles[usize::from(play.pile)] -= play.count;
        }
        game.moves = record.moves;
        game.clock = game.header.terms.clock.map(|control| Clock::new(control, record.clocks));
        game.outcome = record.outcome;
        (game.outcome.is_some() || !game.is_played_out()).then_some(game)
    }

    /// The game as it is stored.
    pub(crate) fn to_record(&self, now: Duration) -> Record {
        Record {
            header: self.header.clone(),
            moves: self.moves.clone(),
            clocks: self.clocks(now),
            outcome: self.outcome,
        }
    }

    /// The piles as they stand.
    pub(crate) fn piles(&self) -> &[u32] {
        &self.piles
    }

    /// The moves so far.
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The result, once there is one.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The turn about to be played, from 1.
    pub(crate) fn turn(&self) -> u32 {
        self.moves.len() as u32 + 1
    }

    /// Whose turn it is.
    pub(crate) fn to_move(&self) -> Side {
        Side::on_turn(self.turn())
    }

    /// Whether both seats are taken and there is no result yet.
    pub(crate) fn is_in_play(&self) -> bool {
        self.outcome.is_none() && self.header.vacancy().is_none()
    }

    /// Whether no move is left.
    pub(crate) fn is_played_out(&self) -> bool {
        self.header.terms.rules.is_over(&self.piles)
    }

    /// Games won at this table, this one included.
    pub(crate) fn score(&self) -> Pair<u32> {
        let mut score = self.header.score;
        if let Some(outcome) = self.outcome {
            score[outcome.winner] = score[outcome.winner].saturating_add(1);
        }
        score
    }

    /// Milliseconds left for each side.
    pub(crate) fn clocks(&self, now: Duration) -> Option<Pair<u32>> {
        self.clock.as_ref().map(|clock| clock.millis(now))
    }

    /// When the player to move runs out of time.
    pub(crate) fn flag_falls_at(&self) -> Option<Duration> {
        self.clock.as_ref()?.deadline()
    }

    /// Runs the clock of the player to move if `attended`, or else stops it.
    pub(crate) fn run_clock(&mut self, attended: bool, now: Duration) {
        let side = (attended && self.is_in_play()).then(|| self.to_move());
        if let Some(clock) = &mut self.clock {
            clock.run(side, now);
        }
    }

    /// Plays the move that `side` wishes for `turn`, or changes nothing.
    pub(crate) fn play(
        &mut self,
        side: Side,
        turn: u32,
        wish: Wish,
        now: Duration,
    ) -> Result<LoggedMove, Refusal> {
        if self.outcome.is_some() {
            return Err(Refusal::GameOver);
        } else if turn != self.turn() {
            return Err(Refusal::WrongTurn);
        } else if side != self.to_move() {
            return Err(Refusal::NotYourTurn);
        }
        let play = self.header.terms.rules.check(&self.piles, wish)?;
        self.piles[usize::from(play.pile)] -= play.count;
        self.moves.push(play);
        if let Some(clock) = &mut self.clock {
            clock.run(Some(side.other()), now);
            clock.credit(side);
        }
        Ok(LoggedMove { game: self.header.id, turn, play, clocks: self.clocks(now) })
    }

    /// The computer's move, when it is the computer's turn.
    pub(crate) fn computer_move(&self) -> Option<Move> {
        let Venue::Computer { level, seed, .. } = self.header.venue else { return None };
        if !self.is_in_play() || self.header.seats[self.to_move()] != Occupant::Computer {
            return None;
        }
        let mut dice = dice_for(seed, self.header.round, self.turn());
        computer::choose(level, &self.header.terms.rules, &self.piles, &mut dice)
    }

    /// Gives the game its result. Every ending comes through here.
    pub(crate) fn end(&mut self, winner: Side, ending: Ending, now: Duration) -> Outcome {
        let coin = matches!(self.header.venue, Venue::Computer { for_coin: true, .. })
            && !self.header.hinted
            && self.header.seats[winner] != Occupant::Computer;
        let outcome = *self.outcome.get_or_insert(Outcome { winner, ending, coin });
        self.run_clock(false, now);
        outcome
    }
}
