//! What the player, or the bot in their seat, asks for.

use nim_protocol::{ClientMessage, SeatToken, Wish};

use super::sitting::{DONE, Flow, GO_ON, Sitting, Stage, Thought, fail};
use crate::console::Typed;
use crate::failure::Failure;
use crate::input::{self, Input};
use crate::programs;

/// After this many piped lines in a row with no move among them, the input is taken to be endless.
const MOST_LINES_WITHOUT_A_MOVE: u32 = 20_000;

const HELP: [&str; 7] = [
    "2, or B2   take 2, or 2 from pile B",
    "rules      show the rules",
    "hint       explain this position (against the computer)",
    "say TEXT   chat with your opponent",
    "claim      take the win from an opponent who has been gone too long",
    "resign     give up this game; quit gives up and exits",
    "Ctrl-C     leave, and keep your seat for nim-client resume",
];

impl Sitting {
    /// Acts on the keyboard.
    pub(super) fn on_typed(&mut self, typed: Typed) -> Flow {
        let line = match typed {
            Typed::Line(line) => line,
            Typed::End => return self.on_leaving("The input ended"),
            Typed::Interrupt => return self.on_leaving("Interrupted"),
        };
        self.lines_without_a_move += u32::from(!self.out.console.is_interactive());
        if self.lines_without_a_move > MOST_LINES_WITHOUT_A_MOVE {
            return fail(
                "The input has gone on and on without a move; check what is piped in, and use nim-client resume.",
            );
        }
        let input = input::parse(&line);
        match (&self.stage, line.trim_ascii().to_ascii_lowercase().as_slice(), input) {
            (Stage::AskingAgain, b"y" | b"yes", _) => return self.play_again(),
            (Stage::AskingAgain, b"n" | b"no", _) => return self.see_guest_out(),
            (_, _, Ok(Input::Help)) => HELP.iter().for_each(|line| self.notice(line)),
            (_, _, Ok(Input::Rules)) => {
                let summary = self.view.as_ref().map(|view| view.table.rules.summary.clone());
                self.notice(
                    &summary.unwrap_or_else(|| "The rules are shown when the game starts.".into()),
                );
            }
            (_, _, Ok(Input::Say(text))) => self.aside(ClientMessage::Say { text }),
            (Stage::Playing, _, Ok(input)) => return self.in_game(input),
            (Stage::AskingAgain | Stage::OfferingRematch, _, Ok(Input::Quit)) => {
                return self.see_guest_out();
            }
            (_, _, Ok(Input::Quit)) | (Stage::ChoosingStart { .. }, _, Ok(Input::Resign)) => {
                return DONE;
            }
            (Stage::AskingAgain, ..) => self.notice("Type y to play again, or n to stop."),
            (Stage::ChoosingStart { .. }, ..) if self.pending.is_some() => {
                self.notice("One moment...")
            }
            (Stage::ChoosingStart { .. }, _, Ok(Input::Move(Wish { pile: None, count }))) => {
                self.start_with(count)
            }
            (Stage::ChoosingStart { .. }, _, Ok(Input::Hint)) => {
                self.notice("Hints come once the game has started.")
            }
            (Stage::ChoosingStart { .. }, ..) => {
                self.out.invalid("Type a whole number from 15 to 10000.")
            }
            (Stage::Playing, _, Err(why)) if self.is_my_move() => {
                self.out.invalid(&why.to_string())
            }
            (_, b"", _) => {}
            (Stage::Playing, ..) => {
                self.notice("It is not your turn; help lists what you can type.")
            }
            _ => self.notice("No game is being played just now; quit stops waiting."),
        }
        GO_ON
    }

    /// Acts on a bot's answer.
    pub(super) fn on_thought(&mut self, thought: Thought) -> Flow {
        self.thinking = None;
        let is_current = self.is_my_move()
            && self.view.as_ref().is_some_and(|v| (v.table.game, v.table.turn) == thought.asked);
        match thought.answer {
            Ok((said, wish)) => {
                self.plan.bot = Some(thought.bot);
                if is_current {
                    self.out.console.answer(&said);
                    self.bot_said = Some(said);
                    return self.in_game(Input::Move(wish));
                }
                GO_ON
            }
            Err(trouble) => self.give_up_on_bot(&trouble.what),
        }
    }

    /// Resigns for a bot that cannot go on, so that nobody waits for it, and then fails.
    pub(super) fn give_up_on_bot(&mut self, what: &str) -> Flow {
        self.out.console.withdraw_prompt();
        self.plan.bot = None;
        let Some(view) = &self.view else { return fail(format!("The bot {what}.")) };
        let position = programs::position(view.table.rules.game, &view.table.piles);
        self.parting = Some(Err(Failure::Unfinished(format!(
            "With {position} the bot {what}; fix it and try again."
        ))));
        if self.stage != Stage::Playing {
            return self.see_guest_out();
        }
        self.request(ClientMessage::Resign { game: view.table.game });
        GO_ON
    }

    fn is_my_move(&self) -> bool {
        let busy =
            matches!(self.pending, Some(ClientMessage::Move { .. } | ClientMessage::Resign { .. }));
        self.stage == Stage::Playing
            && !busy
            && self.view.as_ref().is_some_and(|view| view.is_my_turn())
    }

    fn in_game(&mut self, input: Input) -> Flow {
        let Some((game, turn)) = self.view.as_ref().map(|view| (view.table.game, view.table.turn))
        else {
            return GO_ON;
        };
        match input {
            Input::Move(wish) if self.is_my_move() => {
                self.request(ClientMessage::Move { game, turn, wish })
            }
            Input::Move(_) => self.notice("It is not your turn, so that move was not played."),
            Input::Hint => self.aside(ClientMessage::Hint),
            Input::Claim => self.aside(ClientMessage::Claim { game }),
            Input::Resign | Input::Quit => {
                if input == Input::Quit {
                    self.parting = Some(Ok(()));
                }
                self.request(ClientMessage::Resign { game });
            }
            Input::Help | Input::Rules | Input::Say(_) => {}
        }
        GO_ON
    }

    /// Sends a request that is not a move. A script waits for the answer, so that its output is in order.
    fn aside(&mut self, request: ClientMessage) {
        if self.view.is_none() {
            self.notice("Nobody is here to read that yet.");
        } else if !self.out.console.is_interactive() {
            self.request(request);
        } else if self.online {
            self.line.send(request);
        } else {
            self.notice("That was not sent, since the connection is down.");
        }
    }

    fn start_with(&mut self, size: u32) {
        let mut request = self.plan.opening.clone();
        if let ClientMessage::Play { setup, token, .. } | ClientMessage::Host { setup, token, .. } =
            &mut request
        {
            setup.piles = Some(vec![size]);
            *token = SeatToken(rand::random());
        }
        self.chose_start = true;
        let stage = self.stage.clone();
        self.ask_for_seat(request.clone());
        // The question stands until the server has taken the answer.
        (self.stage, self.pending) = (stage, Some(request));
    }
}
