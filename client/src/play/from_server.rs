//! What the server says, and the news of the line to it.

use std::ops::ControlFlow;

use nim_protocol::{ClientMessage, Presence, Refusal, ServerMessage, Side};

use super::sitting::{Alarm, Flow, GO_ON, Sitting, Stage, fail};
use super::view::View;
use crate::draw;
use crate::failure::Failure;
use crate::net::News;

impl Sitting {
    /// Acts on the line's news.
    pub(super) fn on_news(&mut self, news: News) -> Flow {
        match news {
            News::Message(message) => return self.on_message(message),
            News::Failed(failure) => return ControlFlow::Break(Err(failure)),
            News::Lost => {
                self.online = false;
                self.notice("The connection was lost; reconnecting...");
            }
            News::Back => {
                self.notice("Reconnected.");
                if self.pending.is_some() || !matches!(self.stage, Stage::ChoosingStart { .. }) {
                    self.line.send(self.way_back.clone());
                }
            }
        }
        GO_ON
    }

    fn on_message(&mut self, message: ServerMessage) -> Flow {
        match message {
            ServerMessage::Snapshot(snapshot) => return self.on_snapshot(*snapshot),
            ServerMessage::Waiting { token, code, rules } => {
                return self.on_waiting(token, code, &rules);
            }
            ServerMessage::Moved { turn, play, last, clocks } => {
                self.on_move(turn, play, last, clocks)
            }
            ServerMessage::Ended { outcome, score } => return self.on_end(outcome, score),
            ServerMessage::Refused { reason, text } => return self.on_refusal(reason, text),
            ServerMessage::Presence { side, presence } => return self.on_presence(side, presence),
            ServerMessage::Cancelled => return self.on_cancelled(),
            ServerMessage::AskStart { game } => {
                self.stage = Stage::ChoosingStart { game, fresh: true }
            }
            ServerMessage::RematchOffered if self.stage == Stage::AskingAgain => {
                let name = self.view.as_ref().and_then(View::opponent).map_or("", |(name, _)| name);
                self.notice(&format!("{name} would like a rematch."));
            }
            ServerMessage::Chat { side, text } => {
                let Some(view) = &self.view else { return GO_ON };
                let mine = view.table.you == Some(side);
                self.pending
                    .take_if(|pending| mine && matches!(pending, ClientMessage::Say { .. }));
                self.out.console.notice(&format!("<{}> {text}", view.names[side]));
            }
            ServerMessage::Solution(solution) => {
                self.pending.take_if(|pending| *pending == ClientMessage::Hint);
                draw::explanation(&solution.explanation).iter().for_each(|line| self.notice(line));
            }
            ServerMessage::Paused { paused: true } => {
                self.alarm.take_if(|(_, alarm)| matches!(alarm, Alarm::TimeIsShort(_)));
                self.notice("Paused: the server cannot store moves (its disk may be full). Nothing is lost, and the clocks are stopped.");
            }
            ServerMessage::Paused { paused: false } => {
                self.notice("The server can store moves again.")
            }
            _ => {}
        }
        GO_ON
    }

    /// Acts on where the other player is.
    pub(super) fn on_presence(&mut self, side: Side, presence: Presence) -> Flow {
        let Some(view) = self.view.as_mut().filter(|view| view.table.you != Some(side)) else {
            return GO_ON;
        };
        let before = std::mem::replace(&mut view.table.seats[side].presence, presence);
        let (name, game) = (view.names[side].clone(), view.table.game);
        let can_claim = view.table.you.is_some() && view.table.outcome.is_none();
        match presence {
            Presence::Left => return self.on_opponent_left(&name),
            Presence::Overdue if can_claim && !self.out.console.is_interactive() => {
                self.line.send(ClientMessage::Claim { game });
            }
            _ if std::mem::discriminant(&before) == std::mem::discriminant(&presence) => {}
            Presence::Here => self.notice(&format!("{name} is back.")),
            Presence::Away { grace_seconds } if can_claim => self.notice(&format!(
                "{name} has lost the connection. If they are not back in {grace_seconds} seconds, you may claim the win."
            )),
            Presence::Away { .. } => self.notice(&format!("{name} has lost the connection.")),
            Presence::Overdue if can_claim => {
                self.notice(&format!("{name} has not come back. Type claim to take the win, or keep waiting."));
            }
            _ => {}
        }
        GO_ON
    }

    fn on_cancelled(&mut self) -> Flow {
        self.out.console.withdraw_prompt();
        (self.view, self.alarm) = (None, None);
        if let Some(parting) = self.parting.take() {
            return ControlFlow::Break(parting);
        } else if !matches!(self.plan.opening, ClientMessage::Match { .. }) {
            return fail("The game was called off before it began; start a new one.");
        }
        self.notice("A player left before the first move, so that game is cancelled.");
        self.ask_for_seat(self.plan.opening.clone());
        GO_ON
    }

    fn on_refusal(&mut self, reason: Refusal, text: String) -> Flow {
        use Refusal::*;
        let unstarted = self
            .view
            .as_ref()
            .is_some_and(|view| view.table.turn == 1 && view.table.outcome.is_none());
        match (reason, &self.pending) {
            (WhichPile | NoSuchPile | CountNotAllowed | NotEnough | LastPiece, _) => {
                self.pending = None;
                if let Some(said) = self.bot_said.clone() {
                    let why = text.trim_end_matches('.');
                    return self.give_up_on_bot(&format!(
                        "said \"{said}\", which is against the rules ({why})"
                    ));
                }
                self.out.invalid(&text);
            }
            (BadRules, Some(_)) => {
                self.pending = None;
                self.out.invalid(&text);
            }
            // These crossed with news that has been acted on already.
            (GameOver | NotYourGame | WrongTurn | NotYourTurn, _) => {}
            (OpponentLeft, _) => {}
            (
                ChatOff | BadChat | ChatTooFast | NoHintsBetweenPeople | TooEarlyToClaim | NotNow,
                _,
            ) => {
                self.pending.take_if(|pending| {
                    matches!(
                        pending,
                        ClientMessage::Say { .. }
                            | ClientMessage::Hint
                            | ClientMessage::Claim { .. }
                    )
                });
                self.notice(&text);
            }
            (NoSuchGame, _)
                if unstarted && matches!(self.plan.opening, ClientMessage::Match { .. }) =>
            {
                return self.on_cancelled();
            }
            (NoSuchGame, _) => {
                self.gone = true;
                return fail(text);
            }
            _ => return ControlFlow::Break(Err(Failure::refused(reason, text))),
        }
        GO_ON
    }
}
