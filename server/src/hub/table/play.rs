//! What a seated player can do: move, resign, claim, ask for a hint or a rematch, and chat.

use std::time::Duration;

use nim_protocol::{Ending, GameId, Pair, Refusal, ServerMessage, Side, Wish, printable};

use super::attendance::Link;
use super::{Again, Scene, Table, span_for, tell};
use crate::game::{Game, Header, Occupant, Venue, Write};
use crate::hub::{ConnId, Refused, deal};
use crate::nim::{Dice, explain};
use crate::rate::Rate;

const MOST_CHAT_CHARS: usize = 200;
const CHAT_RATE: Rate = Rate { burst: 8, interval: Duration::from_secs(1) };

impl Table {
    /// Seats `conns` at a game that is new or has just got its second player,
    /// stores it, and shows it to everyone.
    pub(in crate::hub) fn begin(&mut self, conns: Pair<Option<ConnId>>, scene: &mut Scene<'_>) {
        for side in Side::BOTH {
            if let Some(conn) = conns[side] {
                self.chairs[side].link = Link::Here(conn);
            }
        }
        let header = &self.game.header;
        if self.game.is_in_play() {
            let [first, second] = header.seats.0.each_ref().map(Occupant::name);
            tracing::info!(parent: &self.span, game = %header.terms.game, first, second, "started");
        }
        scene.ledger.write(Write::Save(Box::new(header.clone())));
        self.keep_time(scene);
        self.show_everyone(scene);
        self.let_computer_move(scene);
    }

    /// Plays a person's move, and the computer's answer if it is the opponent.
    pub(in crate::hub) fn play(
        &mut self,
        side: Side,
        turn: u32,
        wish: Wish,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        self.require_in_play()?;
        self.apply(side, turn, wish, scene).map_err(|reason| {
            let text = match reason {
                Refusal::NotYourTurn => "It is not your turn.".into(),
                Refusal::WrongTurn => format!("This is turn {}, not {turn}.", self.game.turn()),
                _ => self.game.header.terms.words().illegal(self.game.piles(), wish, reason),
            };
            Refused(reason, text)
        })?;
        self.let_computer_move(scene);
        Ok(())
    }

    /// Gives the game to the opponent.
    pub(in crate::hub) fn resign(
        &mut self,
        side: Side,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        self.require_in_play()?;
        self.finish(side.other(), Ending::Resigned, scene);
        Ok(())
    }

    /// Takes the game from an opponent who is overdue.
    pub(in crate::hub) fn claim(
        &mut self,
        side: Side,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        self.require_in_play()?;
        if self.chairs[side.other()].link != Link::Overdue {
            let text =
                "You can claim the win only once your opponent has been away for the whole grace.";
            return Err(Refused::new(Refusal::TooEarlyToClaim, text));
        }
        if self.is_unstarted_match() {
            self.cancel(scene);
        } else {
            self.finish(side, Ending::Left, scene);
        }
        Ok(())
    }

    /// Notes that `side` would play again, and starts the next game once both would.
    pub(in crate::hub) fn rematch(
        &mut self,
        side: Side,
        dice: &mut Dice,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        self.require_finished()?;
        let opponent = &self.chairs[side.other()];
        if opponent.link == Link::Left || opponent.again == Again::No {
            let name = self.game.header.seats[side.other()].name();
            return Err(Refused(Refusal::OpponentLeft, format!("{name} has left.")));
        }
        if opponent.again == Again::Yes || opponent.link == Link::NotNeeded {
            self.start_next_game(dice, scene);
        } else if std::mem::replace(&mut self.chairs[side].again, Again::Yes) != Again::Yes {
            tell(self.conn(side.other()).into_iter(), ServerMessage::RematchOffered, scene);
        }
        Ok(())
    }

    /// Tells the others that `side` will not play again.
    pub(in crate::hub) fn decline(
        &mut self,
        side: Side,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        self.require_finished()?;
        if std::mem::replace(&mut self.chairs[side].again, Again::No) != Again::No {
            self.announce_presence(side, scene);
        }
        Ok(())
    }

    /// Explains the position to someone who plays the computer.
    pub(in crate::hub) fn hint(
        &mut self,
        side: Side,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        let Venue::Computer { for_coin, .. } = self.game.header.venue else {
            let text = "Hints are only for games against the computer.";
            return Err(Refused::new(Refusal::NoHintsBetweenPeople, text));
        };
        self.require_in_play()?;
        if for_coin && !std::mem::replace(&mut self.game.header.hinted, true) {
            scene.ledger.write(Write::Save(Box::new(self.game.header.clone())));
        }
        let solution = explain::solve(&self.game.header.terms, self.game.piles());
        tell(self.conn(side).into_iter(), ServerMessage::Solution(solution), scene);
        Ok(())
    }

    /// Passes a line of chat to both players.
    pub(in crate::hub) fn say(
        &mut self,
        side: Side,
        text: &str,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refused> {
        let text = printable(text).trim().to_string();
        if self.game.header.vacancy().is_some() {
            Err(Refused::new(Refusal::NotNow, "Nobody is here to read that yet."))
        } else if !(1..=MOST_CHAT_CHARS).contains(&text.chars().count()) {
            Err(Refused(
                Refusal::BadChat,
                format!("A chat line has 1 to {MOST_CHAT_CHARS} characters."),
            ))
        } else if !self.chairs[side].chat.try_spend(CHAT_RATE, scene.now) {
            Err(Refused::new(Refusal::ChatTooFast, "You are chatting too fast; wait a second."))
        } else {
            tell(self.players(), ServerMessage::Chat { side, text }, scene);
            Ok(())
        }
    }

    /// Ends the game, stores it and tells everyone.
    pub(super) fn finish(&mut self, winner: Side, ending: Ending, scene: &mut Scene<'_>) {
        let outcome = self.game.end(winner, ending, scene.now);
        let name = self.game.header.seats[winner].name();
        tracing::info!(parent: &self.span, winner = name, ?ending, "ended");
        scene.ledger.write(Write::Finish(Box::new(self.game.to_record(scene.now))));
        tell(self.audience(), ServerMessage::Ended { outcome, score: self.game.score() }, scene);
        for side in Side::BOTH {
            if self.chairs[side].link == Link::Overdue {
                self.chairs[side].link = Link::Left;
                self.announce_presence(side, scene);
            }
        }
    }

    fn require_finished(&self) -> Result<(), Refused> {
        self.game
            .outcome()
            .map(drop)
            .ok_or_else(|| Refused::new(Refusal::NotNow, "This game is not over yet."))
    }

    fn require_in_play(&self) -> Result<(), Refused> {
        if self.game.outcome().is_some() {
            Err(Refused::new(Refusal::GameOver, "The game is over."))
        } else if self.game.header.vacancy().is_some() {
            Err(Refused::new(Refusal::NotNow, "The game has not started."))
        } else {
            Ok(())
        }
    }

    fn apply(
        &mut self,
        side: Side,
        turn: u32,
        wish: Wish,
        scene: &mut Scene<'_>,
    ) -> Result<(), Refusal> {
        let logged = self.game.play(side, turn, wish, scene.now)?;
        tracing::debug!(parent: &self.span, turn, play = %logged.play, "moved");
        self.last_active = scene.now;
        scene.ledger.write(Write::Move(logged));
        let last = self.game.is_played_out();
        let moved = ServerMessage::Moved { turn, play: logged.play, last, clocks: logged.clocks };
        // The opponent is the one who is waiting for this, so they hear first.
        let players = [side.other(), side].into_iter().filter_map(|side| self.conn(side));
        tell(players.chain(self.watchers.iter().copied()), moved, scene);
        if last {
            self.finish(side, Ending::PlayedOut, scene);
        }
        Ok(())
    }

    fn let_computer_move(&mut self, scene: &mut Scene<'_>) {
        if let Some(play) = self.game.computer_move()
            && let Err(reason) =
                self.apply(self.game.to_move(), self.game.turn(), play.into(), scene)
        {
            tracing::error!(parent: &self.span, ?reason, "the computer chose an illegal move");
        }
    }

    fn start_next_game(&mut self, dice: &mut Dice, scene: &mut Scene<'_>) {
        let mut header = Header {
            id: GameId(rand::RngExt::random(dice)),
            round: self.game.header.round.saturating_add(1),
            score: self.game.score(),
            hinted: false,
            ..self.game.header.clone()
        };
        let swap = match header.venue {
            Venue::Computer { seed, first, .. } => {
                let (start, side) =
                    deal::against_computer(&header.terms, first, seed, header.round);
                header.start = start;
                header.seats[side] == Occupant::Computer
            }
            Venue::Match | Venue::Room => {
                header.start = header.terms.draw_start(dice);
                true
            }
        };
        if swap {
            header.seats.0.reverse();
            header.score.0.reverse();
            self.chairs.0.reverse();
        }
        self.chairs.0.iter_mut().for_each(|chair| chair.again = Again::Unsaid);
        self.game = Game::new(header);
        self.span = span_for(&self.game);
        self.begin(Pair::default(), scene);
    }
}
