//! The end of a game, the next one, and the way out.

use std::ops::ControlFlow;
use std::time::Duration;

use nim_protocol::{ClientMessage, Ending, Outcome, Pair, Presence};

use super::game::Progress;
use super::{DONE, Effect, Exit, Flow, GO_ON, Seat, Session, Stage, fail};
use crate::draw::{self, HEADING, paint};
use crate::failure::Failure;

/// Long enough for a guest whose link has stalled to notice, come back and read the result.
const GUEST_PATIENCE: Duration = Duration::from_secs(20);

impl Session {
    /// Shows a result, and decides whether another game follows.
    pub(super) fn on_end(&mut self, outcome: Outcome, score: Pair<u32>) -> Flow {
        let (at_terminal, series) = (self.at_terminal(), &mut self.series);
        let (ratings, is_scheduled) = (self.ratings.take(), self.school.terms().schedule.is_some());
        let Some(game) = self.game.as_mut().filter(|game| !game.is_over()) else { return GO_ON };
        (game.progress, self.requests.pending) = (Progress::Over, None);
        self.out.new_block();
        self.out.print(paint(HEADING, "Game Over!"));
        let loser = outcome.winner.other();
        let result = match outcome.ending {
            Ending::OutOfTime if is_scheduled && game.turn <= 2 => format!(
                "{} wins ({} made no first move)",
                game.names[outcome.winner], game.names[loser]
            ),
            _ => draw::result(&game.names, outcome),
        };
        self.out.print(paint(HEADING, &result));

        let won = game.you == Some(outcome.winner);
        series.played += 1;
        series.won += u32::from(won);
        let is_last = series.exit.is_some()
            || self
                .plan
                .games
                .map_or(!at_terminal && !is_scheduled, |games| series.played >= games);
        let is_series =
            self.plan.games.is_some() || score.0.iter().any(|&wins| wins > 1) || series.played > 1;
        if is_series && !is_scheduled {
            let score = match game.is_between_people {
                true => game.each_side(|side| score[side].to_string()),
                false => format!("Player {}, Computer {}", series.won, series.played - series.won),
            };
            self.out.notice(format!("{}: {score}", if is_last { "Final score" } else { "Score" }));
        }
        if let Some([before, after]) = ratings {
            let ratings = game.each_side(|side| {
                let change = i64::from(after[side].points) - i64::from(before[side].points);
                format!("{} ({change:+})", after[side])
            });
            let is_new = after.0.iter().any(|rating| rating.provisional);
            let note = if is_new { ". A rating with ? rests on few games." } else { "" };
            self.out.notice(format!("Ratings: {ratings}{note}"));
        }
        if outcome.coin && won {
            self.out
                .notice("You beat the Nimatron, and it pays as it did at the 1940 World's Fair:");
            self.out.notices(draw::COIN.map(str::trim_end));
        }
        if game.you.is_some() {
            let recommend = (!won || game.is_shared) && self.bot.is_none() && !is_scheduled;
            self.out.push(Effect::KeepReview { game: game.id, recommend });
        }

        match (game.you, self.plan.games) {
            _ if is_last => return self.see_guest_out(),
            _ if is_scheduled => self.stage = Stage::Waiting,
            (None, _) => self.stage = Stage::Waiting,
            (_, Some(_)) => self.play_again(),
            (_, None) => self.stage = Stage::AskingAgain,
        }
        GO_ON
    }

    /// Asks for the next game.
    pub(super) fn play_again(&mut self) {
        if self.series.chooses_start && matches!(self.plan.opening, ClientMessage::Play { .. }) {
            // A new table, so that the player is asked for a start again.
            let request = self.new_table_request(None);
            self.ask_for_seat(request);
        } else if let Some(game) = &self.game {
            if let Some((name, _)) = game.opponent().filter(|_| self.at_terminal()) {
                self.out.notice(format!("Waiting for {name} to agree to a rematch..."));
            }
            self.stage = Stage::OfferingRematch;
            self.request(ClientMessage::Rematch { game: game.id });
        }
    }

    /// Acts on a player's leaving a finished game.
    pub(super) fn on_opponent_left(&mut self, name: &str) -> Flow {
        match (self.stage, self.plan.games) {
            (Stage::Playing { .. }, _) => GO_ON,
            (Stage::SeeingGuestOut { .. }, _) => self.depart(),
            (_, Some(games)) => fail(format!(
                "{name} left after {} of {games} games; start again to play the rest.",
                self.series.played
            )),
            (_, None) => {
                self.out.withdraw_prompt();
                self.out.notice(format!("{name} has left."));
                DONE
            }
        }
    }

    /// Ends the session. A host first waits until its guest has seen the result.
    pub(super) fn see_guest_out(&mut self) -> Flow {
        let Some(game) = self.game.as_ref().filter(|_| self.plan.serves_guest) else {
            return self.depart();
        };
        match game.opponent() {
            None | Some((_, Presence::Left)) => return self.depart(),
            Some((_, Presence::Here)) => {}
            Some((name, _)) => self
                .out
                .notice(format!("Waiting a moment for {name} to come back and see the result...")),
        }
        self.stage = Stage::SeeingGuestOut { until: self.now + GUEST_PATIENCE };
        self.request(ClientMessage::Decline { game: game.id });
        GO_ON
    }

    /// Ends the session in the way that was settled before, or else well.
    pub(super) fn depart(&mut self) -> Flow {
        ControlFlow::Break(self.series.exit.take().unwrap_or(Ok(())))
    }

    /// Acts on Ctrl-C, a signal or the end of the input, which `cause` names.
    pub(super) fn on_leaving(&mut self, cause: &str) -> Flow {
        if let Some(schedule) = self.school.terms().schedule {
            fail(format!("{cause} {}", schedule.farewell))
        } else if let Some(game) = self.game.as_ref().filter(|game| game.is_mine_to_finish()) {
            let is_new_guest =
                matches!(self.plan.opening, ClientMessage::Join { .. }) && self.series.played == 0;
            let has_not_moved = game.you.is_some_and(|side| game.turn <= side as u32 + 1);
            let next = match self.plan.resumable {
                true if is_new_guest && has_not_moved => {
                    "nim-client resume goes back to it, unless someone else joins first"
                }
                true => "nim-client resume goes back to it",
                false => "start again to play another",
            };
            fail(format!("{cause} in the middle of the game; {next}."))
        } else if self.series.played > 0 || matches!(self.plan.opening, ClientMessage::Watch { .. })
        {
            self.depart()
        } else {
            fail(format!("{cause} before the game began; run the command again to play."))
        }
    }

    /// Gives up the place at the table.
    pub(super) fn leave(&mut self, result: Result<(), Failure>) {
        let seat = match (self.seat, &self.game) {
            (Seat::NeverFound, _) => Seat::NeverFound,
            (Seat::Held, Some(game)) if game.is_mine_to_finish() => Seat::Held,
            // The server cannot be told, so it may well hold the room open.
            (Seat::Held, None) if !self.requests.online => Seat::Held,
            _ => Seat::None,
        };
        self.out.withdraw_prompt();
        self.out.push(Effect::Send(ClientMessage::Leave));
        self.out.push(Effect::Exit(Exit { result, seat }));
    }
}
