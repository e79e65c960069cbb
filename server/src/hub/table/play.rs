//! What a seated player can do: move, resign, claim, and ask for a hint or a rematch.

use nim_protocol::{Advice, GameId, Pair, Refusal, ServerMessage, Side, Wish};
use nim_rules::{Illegal, explain};

use super::attendance::Attendance;
use super::{Context, Rematch, Table, span_for, tell};
use crate::game::{Ending, Game, Header, Occupant, Venue, rating, reward};
use crate::hub::{Action, ConnId, News, Write, deal};
use crate::refused::{OrRefused, Refused};

impl Table {
    /// Seats `conns` at a game that is new or has just got its second player,
    /// stores it, and shows it to everyone.
    pub(in crate::hub) fn begin(&mut self, conns: Pair<Option<ConnId>>, context: &mut Context) {
        for side in Side::BOTH {
            if let Some(conn) = conns[side] {
                self.chairs[side].attendance = Attendance::Here(conn);
            }
        }
        let header = &self.game.header;
        if self.game.is_in_play() {
            let [first, second] = header.seats.0.each_ref().map(Occupant::name);
            tracing::info!(parent: &self.span, game = %header.rules.preset.game, first, second, "started");
        }
        context.ledger.write(Write::Save(Box::new(header.clone())));
        self.terms = context.members.terms_in(header);
        self.set_clocks(context);
        self.audience().for_each(|conn| self.show(conn, context));
        self.let_computer_move(context);
    }

    /// Gives a room's unused seat to a `guest`, and begins its game.
    pub(in crate::hub) fn admit(
        &mut self,
        side: Side,
        guest: Occupant,
        conn: ConnId,
        context: &mut Context,
    ) {
        let was_waiting = self.game.header.vacancy().is_some();
        self.chairs[side.other()].missed_start |= was_waiting && self.conn(side.other()).is_none();
        self.chat.clear();
        self.game.reseat(side, guest, context.now);
        deal::tell_names_apart(&mut self.game.header.seats, side);
        self.begin(deal::pair(side, Some(conn), None), context);
    }

    /// Does what the player on `side` asks.
    pub(in crate::hub) fn act(
        &mut self,
        side: Side,
        action: Action,
        context: &mut Context,
    ) -> OrRefused {
        let side = self.game.acting_side(side);
        match action {
            Action::Move { turn, wish } => self.play(side, turn, wish, context),
            Action::Resign => self
                .require_in_play()
                .map(|()| self.finish(side.other(), Ending::Resigned, context)),
            Action::Claim => self.claim(side, context),
            Action::Rematch => self.rematch(side, context),
            Action::Decline => self.decline(side, context),
            Action::Hint => {
                let solution = self.hint(context).map(explain::in_one_piece)?;
                tell(self.conn(side).into_iter(), ServerMessage::Solution(solution), context);
                Ok(())
            }
            Action::Say(text) => self.say(side, &text, context),
        }
    }

    /// Plays a person's move, and the computer's answer if it is the opponent.
    fn play(&mut self, side: Side, turn: u32, wish: Wish, context: &mut Context) -> OrRefused {
        self.require_in_play()?;
        if turn != self.game.turn() {
            let text = format!("This is turn {}, not {turn}.", self.game.turn());
            return Err(Refused(Refusal::WrongTurn, text));
        } else if side != self.game.to_move() {
            return Err(Refused::new(Refusal::NotYourTurn, "It is not your turn."));
        }
        self.apply(wish, context).map_err(|why| {
            Refused::illegal(why, self.game.header.rules.illegal(self.game.piles(), wish, why))
        })?;
        self.let_computer_move(context);
        Ok(())
    }

    /// Takes the game from an opponent who is overdue.
    fn claim(&mut self, side: Side, context: &mut Context) -> OrRefused {
        self.require_in_play()?;
        if self.chairs[side.other()].attendance != Attendance::Overdue {
            let text =
                "You can claim the win only once your opponent has been away for the whole grace.";
            return Err(Refused::new(Refusal::TooEarlyToClaim, text));
        }
        let never_played =
            self.chairs[side.other()].missed_start || self.open_seat() == Some(side.other());
        if self.is_unstarted_match() || never_played {
            self.cancel(context);
        } else {
            self.finish(side, Ending::Left, context);
        }
        Ok(())
    }

    /// Notes that `side` would play again, and starts the next game once both would.
    fn rematch(&mut self, side: Side, context: &mut Context) -> OrRefused {
        self.require_finished()?;
        let opponent = &self.chairs[side.other()];
        if opponent.attendance == Attendance::Left || opponent.rematch == Rematch::No {
            return Err(Refused::new(Refusal::OpponentLeft, "Your opponent has left."));
        }
        if opponent.rematch == Rematch::Yes || opponent.attendance == Attendance::NotNeeded {
            self.start_next_game(context);
        } else if std::mem::replace(&mut self.chairs[side].rematch, Rematch::Yes) != Rematch::Yes {
            tell(self.conn(side.other()).into_iter(), ServerMessage::RematchOffered, context);
        }
        Ok(())
    }

    /// Tells the others that `side` will not play again.
    fn decline(&mut self, side: Side, context: &mut Context) -> OrRefused {
        self.require_finished()?;
        if std::mem::replace(&mut self.chairs[side].rematch, Rematch::No) != Rematch::No {
            self.announce_presence(side, context);
        }
        Ok(())
    }

    /// Explains the position to someone who plays the computer.
    pub(in crate::hub) fn hint(&mut self, context: &mut Context) -> OrRefused<Advice> {
        let Venue::Computer { .. } = self.game.header.venue else {
            let text = "Hints are only for games against the computer.";
            return Err(Refused::new(Refusal::NoHintsBetweenPeople, text));
        };
        self.require_in_play()?;
        self.terms.require_hints()?;
        let (turn, header) = (self.game.turn(), &mut self.game.header);
        // Stored first, so that no crash can turn an aided move into a coin or a chance kept.
        if header.hinted_turns.last() != Some(&turn) {
            header.hinted = true;
            header.hinted_turns.push(turn);
            context.ledger.write(Write::Save(Box::new(self.game.header.clone())));
        }
        Ok(explain::advise(&self.game.header.rules, self.game.piles()))
    }

    /// Ends the game, stores it and tells everyone.
    pub(super) fn finish(&mut self, winner: Side, ending: Ending, context: &mut Context) {
        let outcome = self.game.end(winner, ending, context.now);
        let name = self.game.header.seats[winner].name();
        tracing::info!(parent: &self.span, winner = name, ?ending, "ended");
        let mut credits = reward::credits(&self.game.header, outcome);
        self.rated = rating::rate(context.ratings, &self.game, context.today).map(Box::new);
        for credit in credits.iter_mut().filter(|_| self.rated.is_some()) {
            credit.rating = context.ratings.get(&credit.player).copied();
        }
        context.ledger.write(Write::Finish(Box::new(self.game.to_record(context.now)), credits));
        self.tell_ratings(self.audience(), context);
        let outcome = outcome.into();
        tell(self.audience(), ServerMessage::Ended { outcome, score: self.game.score() }, context);
        context.news.push_back(News::GameEnded(self.id, Box::new(self.game.clone())));
        for side in Side::BOTH {
            if self.chairs[side].attendance == Attendance::Overdue && !self.goes_on() {
                self.chairs[side].attendance = Attendance::Left;
                self.announce_presence(side, context);
            }
        }
    }

    fn require_finished(&self) -> OrRefused {
        if self.game.header.is_arranged() {
            return Err(Refused::new(Refusal::NotNow, "The tournament says who plays next."));
        }
        let not_over = || Refused::new(Refusal::NotNow, "This game is not over yet.");
        self.game.outcome().map(drop).ok_or_else(not_over)
    }

    fn require_in_play(&self) -> OrRefused {
        if self.game.outcome().is_some() {
            Err(Refused::new(Refusal::GameOver, "The game is over."))
        } else if self.game.header.vacancy().is_some() {
            Err(Refused::new(Refusal::NotNow, "The game has not started."))
        } else {
            Ok(())
        }
    }

    fn apply(&mut self, wish: Wish, context: &mut Context) -> Result<(), Illegal> {
        let (side, turn) = (self.game.to_move(), self.game.turn());
        let logged = self.game.play(wish, context.now)?;
        tracing::debug!(parent: &self.span, turn, play = %logged.play, "moved");
        self.last_active = context.now;
        let is_held = self.is_mover_excused();
        if is_held {
            self.set_clocks(context);
        }
        context.ledger.write(Write::Move(logged));
        let last = self.game.is_played_out();
        let moved = ServerMessage::Moved { turn, play: logged.play, last, clocks: logged.clocks };
        // The opponent is the one who is waiting for this, so they hear first.
        let players = [side.other(), side].into_iter().filter_map(|side| self.conn(side));
        if let Some(takes) = self.game.piles().takes(&self.game.header.rules) {
            tell(self.audience(), ServerMessage::Takes(vec![takes]), context);
        }
        tell(players.chain(self.watchers.iter().copied()), moved, context);
        if last {
            self.finish(side, Ending::PlayedOut, context);
        } else if is_held {
            self.tell_clocks(self.audience(), context);
        }
        Ok(())
    }

    fn let_computer_move(&mut self, context: &mut Context) {
        if let Some(play) = self.game.computer_move()
            && let Err(reason) = self.apply(play.into(), context)
        {
            tracing::error!(parent: &self.span, ?reason, "the computer chose an illegal move");
        }
    }

    fn start_next_game(&mut self, context: &mut Context) {
        let (mut header, mut swap) = (self.next_header(context), true);
        if let Venue::Computer { seed, first, .. } = header.venue {
            let (start, side) = deal::against_computer(&header.rules, first, seed, header.round);
            (header.start, swap) = (start, header.seats[side] == Occupant::Computer);
        } else {
            header.start = header.rules.draw_start(context.dice);
        }
        if swap {
            header.swap_sides();
        }
        self.set_up(header, swap);
        self.begin(Pair::default(), context);
    }

    /// The next game at this table, so far with the same start and sides.
    pub(super) fn next_header(&self, context: &mut Context) -> Header {
        Header {
            id: GameId(rand::RngExt::random(context.dice)),
            round: self.game.header.round.saturating_add(1),
            score: self.game.score(),
            hinted: false,
            hinted_turns: Vec::new(),
            ..self.game.header.clone()
        }
    }

    /// Replaces the finished game with the next, in which the players may have `swapped` sides.
    pub(super) fn set_up(&mut self, header: Header, swapped: bool) {
        if swapped {
            self.chairs.0.reverse();
            self.chat.iter_mut().for_each(|(side, _)| *side = side.other());
        }
        self.chairs.0.iter_mut().for_each(|chair| chair.rematch = Rematch::Unsaid);
        (self.game, self.rated) = (Game::new(header), None);
        self.span = span_for(&self.game);
    }
}
