//! What the server says, and the news of the line to it.

use std::io::IsTerminal;
use std::ops::ControlFlow;

use nim_protocol::{
    ClientMessage, Ending, Move, Pair, Presence, Refusal, RoomCode, Rules, SeatToken,
    ServerMessage, Side, Snapshot,
};
use tokio::time::Instant;

use super::sitting::{Alarm, Flow, GO_ON, Sitting, Stage, fail};
use super::view::View;
use crate::draw;
use crate::failure::Failure;
use crate::home::Place;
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

    fn on_waiting(
        &mut self,
        token: Option<SeatToken>,
        code: Option<RoomCode>,
        rules: &Rules,
    ) -> Flow {
        self.online = true;
        (self.stage, self.pending) = (Stage::Waiting, None);
        match (token, code) {
            (Some(token), Some(code)) => {
                if self.take_seat(token)? {
                    self.out.room_code(code);
                    self.invite(code);
                }
            }
            (Some(_), None) => self
                .notice(&format!("Waiting for someone else who wants to play {}...", rules.game)),
            (None, _) => self.notice("Waiting for the room's second player..."),
        }
        GO_ON
    }

    /// Notes the seat that the server has given, and says whether it is the first.
    fn take_seat(&mut self, token: SeatToken) -> ControlFlow<Result<(), Failure>, bool> {
        self.way_back = ClientMessage::Resume { token: Some(token) };
        let first = !std::mem::replace(&mut self.seated, true);
        if let (Some(port), Some(server), None) =
            (self.plan.guest_port, &mut self.private, &self.invitation)
        {
            // Only now, so that a guest who is trying to come back finds the game loaded.
            match server.open_to_guests(port) {
                Ok(invitation) => {
                    self.place = Place::Hosted { port: self.invitation.insert(invitation).port() }
                }
                Err(error) => {
                    return ControlFlow::Break(Err(Failure::Unfinished(error.to_string())));
                }
            }
        }
        self.bookmark_seat(token);
        ControlFlow::Continue(first)
    }

    fn invite(&mut self, code: RoomCode) {
        let Some(invitation) = self.invitation.clone() else { return };
        self.notice(&format!("On this network, a friend types:  nim-client join {code}"));
        for command in invitation.commands(Some(code)) {
            self.notice(&format!("or, if that finds nothing:        {command}"));
        }
        if self.has_web_page {
            self.notice(&format!(
                "or opens in a browser:            {}",
                invitation.link(Some(code))
            ));
            if let Some(picture) =
                invitation.qr_code(Some(code)).filter(|_| std::io::stderr().is_terminal())
            {
                picture.lines().for_each(|line| self.notice(line));
            }
        }
        self.notice("Waiting for your friend...");
    }

    fn on_snapshot(&mut self, snapshot: Snapshot) -> Flow {
        let was_offline = !std::mem::replace(&mut self.online, true);
        if let Some(token) = snapshot.token {
            self.take_seat(token)?;
        } else {
            self.way_back = ClientMessage::Watch { code: snapshot.code };
        }
        if self.view.as_ref().is_none_or(|view| view.table.game != snapshot.game) {
            self.begin_game(&snapshot);
        }
        self.catch_up(&snapshot);
        if let Some(outcome) = snapshot.outcome {
            self.on_end(outcome, Pair(snapshot.seats.0.each_ref().map(|seat| seat.score)))?;
        }
        for side in Side::BOTH {
            self.on_presence(side, snapshot.seats[side].presence)?;
        }
        // A line of chat may have got through, and saying it twice is worse than not at all.
        self.pending.take_if(|pending| was_offline && matches!(pending, ClientMessage::Say { .. }));
        if was_offline && let Some(pending) = self.pending.clone() {
            self.line.send(pending);
        }
        GO_ON
    }

    fn begin_game(&mut self, snapshot: &Snapshot) {
        let comes_late = self.games_played == 0
            && matches!(
                self.plan.opening,
                ClientMessage::Resume { .. } | ClientMessage::Watch { .. }
            );
        let mut table = Snapshot { outcome: None, ..snapshot.clone() };
        table.seats.0.iter_mut().for_each(|seat| seat.presence = Presence::Here);
        if !comes_late && snapshot.turn as usize == snapshot.recent.len() + 1 {
            // Moves made while the link was down are shown from the start, as if it never was.
            (table.turn, table.piles) = (1, snapshot.start.clone());
        }
        let is_over = snapshot.outcome.is_some() && table.turn == snapshot.turn;
        let view = View::new(table);
        self.out.console.withdraw_prompt();
        if self.games_played == 0 {
            self.notice(&snapshot.rules.summary);
        }
        if view.is_between_people() {
            self.notice(&format!(
                "{} plays {}, and goes first.",
                view.names[Side::First],
                view.names[Side::Second]
            ));
        }
        if snapshot.you.is_some() && self.games_played == 0 {
            self.home.set_last_place(&self.place);
            if let (ClientMessage::Resume { .. }, Place::Hosted { .. }, Some(code)) =
                (&self.plan.opening, &self.place, snapshot.code)
                && let Some(command) =
                    self.invitation.as_ref().and_then(|i| i.commands(Some(code)).into_iter().next())
            {
                self.notice(&format!("The room is open again. If your friend does not come back by themselves: {command}"));
            }
        }
        (self.stage, self.pending, self.view) = (Stage::Playing, None, Some(view));
        if !is_over {
            self.show_turn();
        }
    }

    /// Shows the moves that were missed, or the position if there were too many.
    fn catch_up(&mut self, snapshot: &Snapshot) {
        let Some(view) = &mut self.view else { return };
        let missed = snapshot.turn.wrapping_sub(view.table.turn) as usize;
        view.table.clocks = snapshot.clocks;
        if let Some(skipped) = snapshot.recent.len().checked_sub(missed) {
            let played_out =
                snapshot.outcome.is_some_and(|outcome| outcome.ending == Ending::PlayedOut);
            for (turn, &play) in (view.table.turn..snapshot.turn).zip(&snapshot.recent[skipped..]) {
                self.on_move(turn, play, played_out && turn + 1 == snapshot.turn, snapshot.clocks);
            }
            self.set_time_alarm();
        } else {
            (view.table.turn, view.table.piles) = (snapshot.turn, snapshot.piles.clone());
            self.pending.take_if(|pending| matches!(pending, ClientMessage::Move { .. }));
            if snapshot.outcome.is_none() {
                self.show_turn();
            }
        }
    }

    fn on_move(&mut self, turn: u32, play: Move, last: bool, clocks: Option<Pair<u32>>) {
        let Some(view) = self.view.as_mut().filter(|view| view.table.turn == turn) else { return };
        if let Some(size) = view.table.piles.get_mut(usize::from(play.pile)) {
            *size = size.saturating_sub(play.count);
        }
        (view.table.turn, view.table.clocks, view.played_out) =
            (turn.saturating_add(1), clocks, last);
        self.out.removal(view, Side::on_turn(turn), play);
        self.pending.take_if(|pending| matches!(pending, ClientMessage::Move { .. }));
        self.lines_without_a_move = 0;
        if !last {
            self.show_turn();
        }
    }

    fn show_turn(&mut self) {
        let Some(view) = &self.view else { return };
        self.out.turn(view);
        if let Some(clocks) = view.clocks() {
            self.out.console.notice(&format!("Clock: {clocks}"));
        }
        if let Some((name, _)) =
            view.opponent().filter(|_| view.is_between_people() && !view.is_my_turn())
        {
            self.out.console.notice(&format!("Waiting for {name}..."));
        }
        self.set_time_alarm();
    }

    fn set_time_alarm(&mut self) {
        if self.stage == Stage::Playing {
            let trouble = self.view.as_ref().and_then(View::time_trouble);
            self.alarm =
                trouble.map(|(wait, left)| (Instant::now() + wait, Alarm::TimeIsShort(left)));
        }
    }

    fn on_presence(&mut self, side: Side, presence: Presence) -> Flow {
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
