//! One game, from its first move to its result.

mod clock;
pub(crate) mod rating;
mod record;
pub(crate) mod reward;

use std::time::Duration;

use nim_protocol::{Move, OwnSeat, Pair, Side, Takes, Wish};
use nim_rules::{Illegal, Position, computer, dice_for};

use self::clock::Clock;
pub(crate) use self::rating::{Rating, Ratings};
pub(crate) use self::record::{
    Ending, Header, LoggedMove, Occupant, Outcome, Player, PlayerId, Record, SeatKey, Venue,
};
pub(crate) use self::reward::Credit;

/// A game whose piles are always what its moves made them.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) header: Header,
    moves: Vec<Move>,
    piles: Position,
    clock: Option<Clock>,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game before its first move, with its clock stopped.
    pub(crate) fn new(header: Header) -> Self {
        Self {
            moves: Vec::new(),
            piles: header.start.clone(),
            clock: header.rules.clock.map(|control| Clock::new(control, None)),
            outcome: None,
            header,
        }
    }

    /// Replays a record, unless one of its moves breaks the rules.
    pub(crate) fn restore(record: Record) -> Option<Self> {
        let mut game = Self::new(record.header);
        for play in &record.moves {
            game.piles.play(&game.header.rules, (*play).into()).ok()?;
        }
        game.moves = record.moves;
        game.clock = game.header.rules.clock.map(|control| Clock::new(control, record.clocks));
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
    pub(crate) fn piles(&self) -> &Position {
        &self.piles
    }

    /// The moves so far.
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// What may be taken before each of the `latest` moves and now, if the piles have rules of their own.
    pub(crate) fn takes_since(&self, latest: usize) -> Vec<Takes> {
        let Header { start, rules, .. } = &self.header;
        start.takes_along(rules, &self.moves, self.moves.len().saturating_sub(latest))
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
        self.piles.is_over(&self.header.rules)
    }

    /// Whether an arranged game was lost by someone who neither moved nor resigned.
    pub(crate) fn was_no_show(&self) -> bool {
        self.header.is_arranged()
            && self.outcome.is_some_and(|Outcome { winner, ending, .. }| {
                !matches!(ending, Ending::Resigned | Ending::PlayedOut)
                    && self.moves.len() <= winner.other() as usize
            })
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

    /// Whether someone's time is running out.
    pub(crate) fn is_clock_running(&self) -> bool {
        self.flag_falls_at().is_some()
    }

    /// Runs the clock of the player to move if `attended`, or else stops it.
    pub(crate) fn run_clock(&mut self, attended: bool, now: Duration) {
        let side = (attended && self.is_in_play()).then(|| self.to_move());
        if let Some(clock) = &mut self.clock {
            clock.run(side, now);
        }
    }

    /// The side for which the player on `side` acts: at one device, that is whoever is to move.
    pub(crate) fn acting_side(&self, side: Side) -> Side {
        if self.header.venue == Venue::Together && self.is_in_play() {
            self.to_move()
        } else {
            side
        }
    }

    /// The seat with this key, as its player is told of it.
    pub(crate) fn own_seat(
        &self,
        key: SeatKey,
        in_use: bool,
        names: &Pair<String>,
    ) -> Option<OwnSeat> {
        let (header, side) = (&self.header, self.header.side_of(key)?);
        Some(OwnSeat {
            token: key.token,
            code: header.code,
            rules: header.rules.to_wire(),
            piles: self.piles.to_vec(),
            opponent: self.is_in_play().then(|| names[side.other()].clone()),
            your_turn: self.is_in_play() && self.acting_side(side) == self.to_move(),
            in_use,
        })
    }

    /// The seat that a newcomer may have while nobody is in it: a guest's who has never moved.
    pub(crate) fn unused_seat(&self) -> Option<Side> {
        let Venue::Room { guest } = self.header.venue else { return None };
        let guest = guest.filter(|_| self.header.round == 1);
        let unused = |&side: &Side| self.outcome.is_none() && self.moves.len() <= side as usize;
        self.header.vacancy().or(guest.filter(unused))
    }

    /// Gives an unused seat to `newcomer`, with a full clock.
    pub(crate) fn reseat(&mut self, side: Side, newcomer: Occupant, now: Duration) {
        self.header.seats[side] = newcomer;
        if let Some((clock, control)) = self.clock.as_mut().zip(self.header.rules.clock) {
            clock.run(None, now);
            clock.refill(side, control);
        }
    }

    /// Plays what the side to move wishes, or changes nothing.
    pub(crate) fn play(&mut self, wish: Wish, now: Duration) -> Result<LoggedMove, Illegal> {
        let (side, turn) = (self.to_move(), self.turn());
        let play = self.piles.play(&self.header.rules, wish)?;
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
        computer::choose(level, &self.header.rules, &self.piles, &mut dice)
    }

    /// Gives the game its result. Every ending comes through here.
    pub(crate) fn end(&mut self, winner: Side, ending: Ending, now: Duration) -> Outcome {
        let coin = reward::earns_coin(&self.header, winner);
        let outcome = *self.outcome.get_or_insert(Outcome { winner, ending, coin });
        self.run_clock(false, now);
        outcome
    }
}
