//! The end of a game, the next one, and the way out.

use std::ops::ControlFlow;
use std::time::Duration;

use nim_protocol::{ClientMessage, Outcome, Pair, Presence, SeatToken, Side};
use tokio::time::Instant;

use super::sitting::{Alarm, DONE, Flow, GO_ON, Sitting, Stage, fail};
use super::view::View;
use crate::draw;
use crate::failure::Failure;
use crate::home::{Bookmark, Place};

/// Long enough for a guest whose link has stalled to notice, come back and read the result.
const GUEST_PATIENCE: Duration = Duration::from_secs(20);

impl Sitting {
    /// Shows a result, and decides whether another game follows.
    pub(super) fn on_end(&mut self, outcome: Outcome, score: Pair<u32>) -> Flow {
        let Some(view) = self.view.as_mut().filter(|view| view.table.outcome.is_none()) else {
            return GO_ON;
        };
        view.table.outcome = Some(outcome);
        Side::BOTH.into_iter().for_each(|side| view.table.seats[side].score = score[side]);
        (self.pending, self.alarm) = (None, None);
        self.games_played += 1;
        self.out.game_over(view, outcome);

        let (watching, won) = (view.table.you.is_none(), view.table.you == Some(outcome.winner));
        *(if won { &mut self.tally.0 } else { &mut self.tally.1 }) += 1;
        let is_last = self.parting.is_some()
            || match self.plan.games {
                Some(games) => self.games_played >= games,
                None => !self.out.console.is_interactive(),
            };
        if self.plan.games.is_some()
            || score.0.iter().any(|&wins| wins > 1)
            || self.games_played > 1
        {
            let score = match view.is_between_people() {
                true => view.score(),
                false => format!("Player {}, Computer {}", self.tally.0, self.tally.1),
            };
            self.notice(&format!("{}: {score}", if is_last { "Final score" } else { "Score" }));
        }
        if outcome.coin && won {
            self.notice("You beat the Nimatron, and it pays as it did at the 1940 World's Fair:");
            draw::COIN.iter().for_each(|line| self.notice(line.trim_end()));
        } else if !won && !watching && self.plan.recorded && self.bot_said.is_none() {
            self.notice("nim-client review shows where that game went wrong, and why.");
        }

        if is_last {
            self.see_guest_out()
        } else if watching {
            self.stage = Stage::Waiting;
            GO_ON
        } else if self.plan.games.is_some() {
            self.play_again()
        } else {
            self.stage = Stage::AskingAgain;
            GO_ON
        }
    }

    /// Asks for the next game.
    pub(super) fn play_again(&mut self) -> Flow {
        let Some(view) = &self.view else { return DONE };
        let (game, opponent) = (view.table.game, view.opponent().map(|(name, _)| name.to_string()));
        let between_people = view.is_between_people();
        if self.chose_start
            && let ClientMessage::Play { token, .. } = &mut self.plan.opening
        {
            // A new table, so that the player is asked for a start again.
            *token = SeatToken(rand::random());
            self.ask_for_seat(self.plan.opening.clone());
            return GO_ON;
        }
        if let Some(name) = opponent.filter(|_| between_people && self.out.console.is_interactive())
        {
            self.notice(&format!("Waiting for {name} to agree to a rematch..."));
        }
        self.stage = Stage::OfferingRematch;
        self.request(ClientMessage::Rematch { game });
        GO_ON
    }

    /// Acts on a player's leaving a finished game.
    pub(super) fn on_opponent_left(&mut self, name: &str) -> Flow {
        match (&self.stage, self.plan.games) {
            (Stage::Playing, _) => GO_ON,
            (Stage::SeeingGuestOut, _) => self.depart(),
            (_, Some(games)) => {
                let played = self.games_played;
                self.parting = Some(Err(Failure::Unfinished(format!(
                    "{name} left after {played} of {games} games; start again to play the rest."
                ))));
                self.depart()
            }
            (_, None) => {
                self.out.console.withdraw_prompt();
                self.notice(&format!("{name} has left."));
                DONE
            }
        }
    }

    /// Ends the sitting. A host first waits until its guest has seen the result.
    pub(super) fn see_guest_out(&mut self) -> Flow {
        let guest = self
            .view
            .as_ref()
            .and_then(View::opponent)
            .filter(|(_, presence)| *presence != Presence::Left);
        let (Some((name, presence)), Some(view), Place::Hosted { .. }) =
            (guest, &self.view, &self.place)
        else {
            return self.depart();
        };
        if presence != Presence::Here {
            self.out
                .console
                .notice(&format!("Waiting a moment for {name} to come back and see the result..."));
        }
        self.stage = Stage::SeeingGuestOut;
        self.alarm = Some((Instant::now() + GUEST_PATIENCE, Alarm::StopWaitingForGuest));
        self.request(ClientMessage::Decline { game: view.table.game });
        GO_ON
    }

    /// Ends the sitting in the way that was settled before, or else well.
    pub(super) fn depart(&mut self) -> Flow {
        ControlFlow::Break(self.parting.take().unwrap_or(Ok(())))
    }

    /// Acts on Ctrl-C, a signal or the end of the input, which `cause` names.
    pub(super) fn on_leaving(&mut self, cause: &str) -> Flow {
        if self.is_in_game() {
            let next = if self.plan.recorded {
                "nim-client resume goes back to it"
            } else {
                "start again to play another"
            };
            fail(format!("{cause} in the middle of the game; {next}."))
        } else if self.games_played > 0 || matches!(self.plan.opening, ClientMessage::Watch { .. })
        {
            self.depart()
        } else {
            fail(format!("{cause} before the game began; run the command again to play."))
        }
    }

    /// Gives up the place at the table, and keeps the bookmark only if there is a game to go back to.
    pub(super) async fn leave(mut self, result: Result<(), Failure>) -> Result<(), Failure> {
        self.out.console.withdraw_prompt();
        let output = self.out.console.check();
        // Without an answer from the server, it may well hold a seat.
        let in_doubt = self.seated && !self.online && self.view.is_none();
        if self.gone || !(self.is_in_game() || in_doubt) {
            self.bookmark.take().map(Bookmark::remove);
        }
        drop(self.out);
        self.line.send(ClientMessage::Leave);
        self.line.close().await;
        if let Some(bot) = self.plan.bot.take() {
            bot.dismiss().await;
        }
        result.and(output)
    }

    fn is_in_game(&self) -> bool {
        self.view
            .as_ref()
            .is_some_and(|view| view.table.you.is_some() && view.table.outcome.is_none())
    }
}
