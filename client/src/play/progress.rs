//! Follows a game move by move, so that a dropped link leaves no gap in its transcript.

use nim_protocol::{ClientMessage, Ending, Move, Pair, Presence, Side, Snapshot};
use tokio::time::Instant;

use super::sitting::{Alarm, Flow, GO_ON, Sitting, Stage};
use super::view::View;
use crate::home::Place;

impl Sitting {
    /// Takes up a game, or the same one again after a dropped link.
    pub(super) fn on_snapshot(&mut self, snapshot: Snapshot) -> Flow {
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

    /// Shows a move, and the turn after it.
    pub(super) fn on_move(&mut self, turn: u32, play: Move, last: bool, clocks: Option<Pair<u32>>) {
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
}
