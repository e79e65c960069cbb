//! Getting a seat, getting it back, and who is in the other one.

use std::mem::{discriminant, replace};
use std::ops::ControlFlow;

use nim_protocol::{
    ClientMessage, GameKind, Pair, Presence, Request, RoomCode, SeatToken, Side, Snapshot, Takes,
    Wish,
};
use rand::RngExt;

use super::{COIN, Effect, Flow, GO_ON, Game, Seat, Session, Stage, fail};
use crate::draw;
use crate::game::prompt::Input;

impl Session {
    /// Sends a request for a seat, and notes the seat before it can exist.
    pub(super) fn ask_for_seat(&mut self, request: ClientMessage) {
        use ClientMessage::{Host, Join, Match, Play, PlayFrom, Together};
        if let Play { token, .. }
        | PlayFrom { token, .. }
        | Together { token, .. }
        | Match { token, .. }
        | Host { token, .. }
        | Join { token, .. } = request
        {
            self.out.push(Effect::Bookmark(token));
        }
        let request = match request {
            Match { token, setup } if self.bot.is_some() && self.plan.version >= 2 => {
                ClientMessage::BotMatch { token, setup }
            }
            other => other,
        };
        (self.stage, self.requests.pending) = (Stage::Waiting, None);
        self.requests.way_back = request.clone();
        self.send_for_seat(request);
    }

    fn send_for_seat(&mut self, request: ClientMessage) {
        let messages = self.plan.ahead.clone().into_iter().chain([request]);
        self.out.effects.extend(messages.map(Effect::Send));
    }

    /// The opening request for a seat of its own, with `start` if the player chose one.
    pub(super) fn new_table_request(&mut self, start: Option<u32>) -> ClientMessage {
        use ClientMessage::{Host, Play, Together};
        let mut request = self.plan.opening.clone();
        if let Play { setup, token, .. }
        | Host { setup, token, .. }
        | Together { setup, token, .. } = &mut request
        {
            (setup.piles, *token) = (start.map(|size| vec![size]), SeatToken(self.dice.random()));
        }
        request
    }

    /// Acts on an answer to "how many to start with".
    pub(super) fn on_start_typed(&mut self, game: GameKind, input: Option<Input>) {
        match input {
            _ if self.requests.pending.is_some() => self.out.notice("One moment..."),
            Some(Input::Move(Wish { pile: None, count })) => {
                let request = self.new_table_request(Some(count));
                self.series.chooses_start = true;
                self.ask_for_seat(request.clone());
                // The question stands until the server has taken the answer.
                (self.stage, self.requests.pending) = (Stage::ChoosingStart(game), Some(request));
            }
            Some(Input::Hint) => self.out.notice("Hints come once the game has started."),
            _ => self.out.invalid(how_to_choose_start(game)),
        }
    }

    /// Asks for the same place on a new connection, unless the player has still to say which.
    pub(super) fn on_reconnected(&mut self) {
        self.requests.is_linked = true;
        self.out.notice("Reconnected.");
        if self.requests.pending.is_some() || !matches!(self.stage, Stage::ChoosingStart(_)) {
            let scheduled = self.school.terms().schedule.map(|schedule| schedule.way_back);
            self.send_for_seat(scheduled.unwrap_or(self.requests.way_back.clone()));
        }
    }

    /// Says what is being waited for, and how a friend can come.
    pub(super) fn on_waiting(
        &mut self,
        token: Option<SeatToken>,
        code: Option<RoomCode>,
        game: GameKind,
    ) {
        self.wait();
        match (token, code) {
            (Some(token), Some(code)) => {
                if self.take_seat(token) {
                    self.out.print(format!("Room code: {code}"));
                    self.out.push(Effect::Invite(code));
                }
            }
            (Some(_), None) => {
                self.out.notice(format!("Waiting for someone else who wants to play {game}..."))
            }
            (None, _) => self.out.notice("Waiting for the room's second player..."),
        }
    }

    /// Takes up a game, or the same one again after a dropped link or a change of guest.
    pub(super) fn on_snapshot(&mut self, snapshot: &Snapshot, takes: &[Takes]) -> Flow {
        let was_offline = !replace(&mut self.requests.online, true);
        match snapshot.token {
            Some(token) => drop(self.take_seat(token)),
            None => self.requests.way_back = ClientMessage::Watch { code: snapshot.code },
        }
        match self.game.as_mut().filter(|game| game.id == snapshot.game) {
            None => self.begin_game(snapshot, takes),
            Some(game) => {
                for side in Side::BOTH {
                    let name = Game::name_in(snapshot, side);
                    let before = replace(&mut game.names[side], name.clone());
                    // Only another's seat in a room can change hands, and only until they have moved.
                    let is_settled =
                        game.you == Some(side) || game.turn > 2 || snapshot.code.is_none();
                    if before != name && is_settled {
                        self.out.notice(format!("{before} is now called {name}."));
                    } else if before != name {
                        game.presence[side] = Presence::Here;
                        self.out.notice(format!("{name} has sat down in place of {before}."));
                    }
                }
            }
        }
        self.catch_up(snapshot, takes);
        if let Some(outcome) = snapshot.outcome {
            self.on_end(outcome, Pair(snapshot.seats.0.each_ref().map(|seat| seat.score)))?;
        }
        for side in Side::BOTH {
            self.on_presence(side, snapshot.seats[side].presence)?;
        }
        if was_offline {
            // A line of chat may have got through, and saying it twice is worse than not at all.
            self.requests.pending.take_if(|pending| matches!(pending, ClientMessage::Say { .. }));
            self.out.effects.extend(self.requests.pending.clone().map(Effect::Send));
        }
        GO_ON
    }

    /// Acts on where the other player is.
    pub(super) fn on_presence(&mut self, side: Side, presence: Presence) -> Flow {
        let at_terminal = self.at_terminal();
        let Some(game) = self.game.as_mut().filter(|game| game.you != Some(side)) else {
            return GO_ON;
        };
        let before = replace(&mut game.presence[side], presence);
        let (name, can_claim) = (game.names[side].clone(), game.is_mine_to_finish());
        match presence {
            Presence::Left => return self.on_opponent_left(&name),
            Presence::Overdue if can_claim && !at_terminal => {
                self.out.push(Effect::Send(ClientMessage::Claim { game: game.id }));
            }
            _ if discriminant(&before) == discriminant(&presence) => {}
            Presence::Here => self.out.notice(format!("{name} is back.")),
            Presence::Away { grace_seconds } if can_claim => self.out.notice(format!(
                "{name} has lost the connection. If they are not back in {grace_seconds} seconds, you may claim the win."
            )),
            Presence::Away { .. } => self.out.notice(format!("{name} has lost the connection.")),
            Presence::Overdue if can_claim => self.out.notice(format!(
                "{name} has not come back. Type claim to take the win, or keep waiting."
            )),
            _ => {}
        }
        GO_ON
    }

    /// Waits for the next opponent if it was a match that was called off, and otherwise ends.
    pub(super) fn on_cancelled(&mut self) -> Flow {
        self.out.withdraw_prompt();
        let had_begun = self.game.take().is_some_and(|game| game.turn > 1);
        if let Some(exit) = self.series.exit.take() {
            return ControlFlow::Break(exit);
        } else if had_begun {
            return fail("The game was called off, and does not count.");
        } else if !matches!(self.plan.opening, ClientMessage::Match { .. }) {
            return fail("The game was called off before it began; start a new one.");
        }
        self.out.notice("A player left before the first move, so that game is cancelled.");
        self.ask_for_seat(self.plan.opening.clone());
        GO_ON
    }

    /// Acts on the server's not knowing the seat that was asked for.
    pub(super) fn on_no_such_game(&mut self, text: String) -> Flow {
        let unstarted = self.game.as_ref().is_some_and(|game| game.turn == 1 && !game.is_over());
        if unstarted && matches!(self.plan.opening, ClientMessage::Match { .. }) {
            return self.on_cancelled();
        }
        self.seat = if self.seat == Seat::Held { Seat::None } else { Seat::NeverFound };
        fail(text)
    }

    /// Notes the seat that the server has given, and says whether it is the first.
    fn take_seat(&mut self, token: SeatToken) -> bool {
        self.requests.way_back = ClientMessage::Resume { token: Some(token) };
        let first = replace(&mut self.seat, Seat::Held) != Seat::Held;
        if first && self.plan.serves_guest {
            self.out.push(Effect::OpenToGuests);
        }
        self.out.push(Effect::Bookmark(token));
        first
    }

    fn begin_game(&mut self, snapshot: &Snapshot, takes: &[Takes]) {
        let is_first = self.series.played == 0;
        let resumes = matches!(self.plan.opening, ClientMessage::Resume { .. });
        let watches = matches!(self.plan.opening, ClientMessage::Watch { .. });
        // Moves made while the link was down are shown from the start, as if it never was.
        let has_every_move = snapshot.turn as usize == snapshot.recent.len() + 1;
        let game =
            Game::new(snapshot, takes, has_every_move && !(is_first && (resumes || watches)));
        self.out.withdraw_prompt();
        if is_first {
            let summary = snapshot.rules.summary.clone();
            self.out.notices(if self.at_terminal() {
                draw::paragraph(&summary)
            } else {
                vec![summary]
            });
        }
        if game.is_between_people {
            let [first, second] = &game.names.0;
            self.out.notice(format!("{first} plays {second}, and goes first."));
        }
        if let ClientMessage::Together { with, .. } = &self.plan.opening
            && is_first
            && !game.names.0.iter().any(|name| name.starts_with(with))
        {
            self.out.notice(format!(
                "The server does not keep the name {with}, so --with is not used."
            ));
        }
        if is_first && !watches {
            self.out.push(Effect::RememberServer);
            let reopened = snapshot.code.filter(|_| resumes && self.plan.serves_guest);
            self.out.effects.extend(reopened.map(Effect::InviteBack));
        }
        // Version 3 says unasked whether a coin is at stake.
        if self.plan.version == 2 && !game.is_between_people && self.at_terminal() {
            self.out.push(Effect::Send(ClientMessage::Ask { id: COIN, request: Request::Table }));
        }
        let has_a_turn = snapshot.outcome.is_none() || game.turn != snapshot.turn;
        (self.stage, self.requests.pending) = (Stage::Playing { warning: None }, None);
        self.game = Some(game);
        if has_a_turn {
            self.show_turn();
        }
    }
}

/// What may be typed as the start of `game`.
pub(super) fn how_to_choose_start(game: GameKind) -> String {
    let info = nim_server::games().into_iter().find(|info| info.game == game);
    let range = info.and_then(|info| {
        Some(format!(" from {} to {}", info.smallest.first()?, info.largest.first()?))
    });
    format!("Type a whole number{}.", range.unwrap_or_default())
}
