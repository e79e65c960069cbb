//! A move: asked of the player, sent, and shown when the server has played it.

use nim_homework::{BotError, BotMove};
use nim_protocol::{ClientMessage, Ending, Move, Pair, Reply, Request, Side, Snapshot, Takes};

use super::game::Progress;
use super::{BotState, Effect, Flow, GO_ON, Game, HINT, Session, Stage};
use crate::draw::{self, HEADING, paint};
use crate::failure::Failure;
use crate::game::board::Board;
use crate::game::prompt::{Input, Nonsense};

impl Session {
    /// Prompts for a move if it is this client's turn, and puts the question to its bot.
    pub(super) fn ask_for_move(&mut self) {
        let Some(game) = self.game.as_ref().filter(|game| game.is_my_turn()) else { return };
        self.out.push(Effect::Prompt(game.board.prompt()));
        if let Some(bot @ BotState::Ready { .. }) = &mut self.bot {
            *bot = BotState::Thinking { game: game.id, turn: game.turn };
            let Board { piles, takes, .. } = &game.board;
            self.out.push(Effect::AskBot(game.rules.clone(), piles.clone(), takes.clone()));
        }
    }

    /// Acts on a line that a person typed during a game.
    pub(super) fn on_line_in_game(&mut self, input: Result<Input, Nonsense>) {
        let Some(Game { id: game, turn, ref board, .. }) = self.game else { return };
        match input {
            Ok(Input::Move(wish)) if self.may_move() => {
                self.request(ClientMessage::Move { game, turn, wish })
            }
            Ok(Input::Move(_)) => {
                self.out.notice("It is not your turn, so that move was not played.")
            }
            Ok(Input::Hint) if self.plan.version < 2 => {
                self.request_in_passing(ClientMessage::Hint)
            }
            Ok(Input::Hint) => self.hint(),
            Ok(Input::Claim) => self.request_in_passing(ClientMessage::Claim { game }),
            Ok(Input::Resign) => self.request(ClientMessage::Resign { game }),
            Ok(Input::Quit) => {
                self.series.exit = Some(Ok(()));
                self.request(ClientMessage::Resign { game });
            }
            Err(why) if self.may_move() => {
                self.out.invalid(format!("{why} Type {}, or help.", board.example()))
            }
            Ok(Input::Help | Input::Rules | Input::Say(_)) | Err(Nonsense::Empty) => {}
            Err(_) => self.out.notice("It is not your turn; help lists what you can type."),
        }
    }

    /// Takes the server's advice and shows its first step, or says why there is none.
    pub(super) fn on_advice(&mut self, reply: Reply) {
        self.requests.pending.take_if(|pending| matches!(pending, ClientMessage::Ask { .. }));
        match (reply, &mut self.game) {
            (Reply::Hint(advice), Some(game)) if game.board.piles == advice.picture.piles => {
                // Hints that were typed before the first was answered are its next steps.
                let old = game.hint.take().filter(|(old, _)| *old == advice);
                game.hint = Some((advice, old.map_or(0, |(_, shown)| shown)));
                self.hint();
            }
            (Reply::Refused { text, .. }, Some(game)) if !game.is_over() => self.out.notice(text),
            _ => {}
        }
    }

    /// Shows the next step of the hint for this position, or all of it to a script, once there is one.
    fn hint(&mut self) {
        let at_terminal = self.at_terminal();
        let Some(Game { hint, board, is_for_coin, has_wanted_hint, .. }) = &mut self.game else {
            return;
        };
        if !std::mem::replace(has_wanted_hint, true) && *is_for_coin && at_terminal {
            return self
                .out
                .notice("With a hint, a win earns no coin. Type hint again to have one.");
        }
        match hint.as_mut().filter(|(advice, _)| advice.picture.piles == board.piles) {
            Some((advice, shown)) => {
                *shown = shown.saturating_add(1);
                self.out.notices(draw::hint(
                    advice,
                    at_terminal.then_some(*shown),
                    self.plan.numbers,
                ));
            }
            None => {
                self.request_in_passing(ClientMessage::Ask { id: HINT, request: Request::Hint })
            }
        }
    }

    /// Plays a bot's answer, unless the game has moved on since it was asked.
    pub(super) fn on_bot_move(&mut self, answer: Result<BotMove, BotError>) -> Flow {
        let Some(BotState::Thinking { game, turn }) = self.bot else { return GO_ON };
        let BotMove { said, wish } = match answer {
            Ok(reply) => reply,
            Err(error) => return self.give_up_on_bot(&error.what),
        };
        if self.may_move()
            && self.game.as_ref().is_some_and(|now| (now.id, now.turn) == (game, turn))
        {
            self.out.push(Effect::ClosePrompt(said.clone()));
            self.request(ClientMessage::Move { game, turn, wish });
        }
        self.bot = Some(BotState::Ready { said });
        GO_ON
    }

    /// Has a person try again. A bot would only say the same.
    pub(super) fn on_illegal_move(&mut self, why: String) -> Flow {
        self.requests.pending = None;
        if let Some(BotState::Ready { said }) = &self.bot {
            let why = why.trim_end_matches('.');
            let what = format!("said \"{said}\", which is against the rules ({why})");
            return self.give_up_on_bot(&what);
        }
        self.out.invalid(why);
        GO_ON
    }

    /// Shows a move, and the turn after it.
    pub(super) fn on_move(
        &mut self,
        turn: u32,
        play: Move,
        last: bool,
        clocks: Option<Pair<u32>>,
        takes: Option<&Takes>,
    ) {
        let Some(game) = self.game.as_mut().filter(|game| game.turn == turn && !game.is_over())
        else {
            return;
        };
        let removal = game.board.apply(play);
        game.board.takes = takes.cloned().unwrap_or_default();
        self.out.print(format!("{} {removal}", game.names[Side::on_turn(turn)]));
        (game.turn, game.clocks) = (turn.saturating_add(1), clocks);
        self.requests.pending.take_if(|pending| matches!(pending, ClientMessage::Move { .. }));
        self.lines_without_a_move = 0;
        if last {
            game.progress = Progress::PlayedOut;
        } else {
            self.show_turn();
        }
    }

    /// Shows the moves that were missed, or the position if there were too many.
    pub(super) fn catch_up(&mut self, snapshot: &Snapshot, takes: &[Takes]) {
        let Some(game) = &mut self.game else { return };
        let missed = snapshot.turn.wrapping_sub(game.turn) as usize;
        game.clocks = snapshot.clocks;
        if let Some(skipped) = snapshot.recent.len().checked_sub(missed) {
            let played_out =
                snapshot.outcome.is_some_and(|outcome| outcome.ending == Ending::PlayedOut);
            for (turn, index) in (game.turn..snapshot.turn).zip(skipped..snapshot.recent.len()) {
                let (play, last) =
                    (snapshot.recent[index], played_out && turn + 1 == snapshot.turn);
                self.on_move(turn, play, last, snapshot.clocks, takes.get(index + 1));
            }
            self.set_time_warning();
        } else {
            game.turn = snapshot.turn;
            game.board = Board::new(game.rules.game, &snapshot.piles, takes.last());
            self.requests.pending.take_if(|pending| matches!(pending, ClientMessage::Move { .. }));
            if snapshot.outcome.is_none() {
                self.show_turn();
            }
        }
    }

    /// Shows the turn's heading, the piles and the clocks.
    pub(super) fn show_turn(&mut self) {
        let Some(game) = &self.game else { return };
        self.out.new_block();
        self.out.print(paint(HEADING, &format!("-- Turn {} --", game.turn)));
        game.board.draw(self.plan.numbers).into_iter().for_each(|line| self.out.print(line));
        self.out.print("");
        self.out.notices(game.clocks().map(|clocks| format!("Clock: {clocks}")));
        if let Some((name, _)) = game.opponent().filter(|_| !game.is_my_turn()) {
            self.out.notice(format!("Waiting for {name}..."));
        } else if game.is_shared {
            self.out.notice(format!("{} to move.", game.names[game.to_move()]));
        }
        self.set_time_warning();
    }

    /// Sets when to say that time is short, which is never during a halt.
    pub(super) fn set_time_warning(&mut self) {
        if let (Stage::Playing { warning }, Some(game)) = (&mut self.stage, &self.game) {
            let trouble = game.time_trouble().filter(|_| self.school.terms().halt.is_none());
            *warning = trouble.map(|(wait, left)| (self.now + wait, left));
        }
    }

    fn may_move(&self) -> bool {
        use ClientMessage::{Move, Resign};
        let busy = matches!(self.requests.pending, Some(Move { .. } | Resign { .. }));
        self.is_playing() && !busy && self.game.as_ref().is_some_and(Game::is_my_turn)
    }

    /// Resigns for a bot that cannot go on, so that nobody waits for it, and then fails.
    fn give_up_on_bot(&mut self, what: &str) -> Flow {
        self.out.withdraw_prompt();
        let failure = Failure::Unfinished(match &self.game {
            Some(game) => {
                let position = draw::position(game.rules.game, &game.board.piles);
                format!("With {position} the bot {what}; fix it and try again.")
            }
            None => format!("The bot {what}."),
        });
        if self.school.terms().schedule.is_some() {
            self.forfeit(failure);
            return GO_ON;
        }
        let Some(game) = &self.game else { return Flow::Break(Err(failure)) };
        self.series.exit = Some(Err(failure.clone()));
        self.bot = Some(BotState::Failed(failure));
        if !self.is_playing() {
            return self.see_guest_out();
        }
        self.request(ClientMessage::Resign { game: game.id });
        GO_ON
    }

    /// Has a bot that fell short lose this game alone, and start afresh for the next.
    fn forfeit(&mut self, failure: Failure) {
        self.out.notice(format!("This game is forfeited. {failure}"));
        self.series.forfeit.get_or_insert(failure);
        self.bot = Some(BotState::Ready { said: String::new() });
        if let Some(game) = self.game.as_ref().filter(|game| !game.is_over()) {
            self.request(ClientMessage::Resign { game: game.id });
        }
        self.out.push(Effect::RestartBot);
    }
}
