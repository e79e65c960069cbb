//! One client at one table, from asking for a seat to leaving it: an event in, effects out.
//!
//! Nothing here touches a socket, a clock, a file or a global source of chance. This file says
//! where each event goes; `seating`, `turns` and `ending` are a visit's beginning, middle and end.

mod ending;
mod event;
mod game;
mod school;
mod seating;
mod turns;

use std::ops::ControlFlow;
use std::time::Duration;

use nim_protocol::{
    ClientMessage, GameId, GameKind, Pair, Rating, Refusal, ServerMessage, printable,
};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub(crate) use self::event::{Effect, Event, Exit, Seat};
use self::game::Game;
use crate::console::{MOST_LINES_WITHOUT_A_MOVE, Typed};
use crate::draw::{self, WARNING, paint};
use crate::failure::Failure;
use crate::game::plan::{MovesFrom, Plan};
use crate::game::prompt::{self, Input};
use crate::game::school::School;
use crate::net::{NetEvent, TakesAhead};

const HELP: [&str; 6] = [
    "rules      show the rules",
    "hint       a nudge, then a picture, then the move (against the computer)",
    "say TEXT   chat with your opponent",
    "claim      take the win from an opponent who has been gone too long",
    "resign     give up this game; quit, exit or q gives up and exits",
    "Ctrl-C     leave, and keep your seat for nim-client resume",
];
const NOT_SENT: &str = "That was not sent, since the connection is down.";
/// The ids of the session's own `Ask`s, which their replies repeat.
const HINT: u32 = 1;
const COIN: u32 = 2;

/// Whether the session goes on, or how it ends.
type Flow = ControlFlow<Result<(), Failure>>;
const GO_ON: Flow = ControlFlow::Continue(());
const DONE: Flow = ControlFlow::Break(Ok(()));

/// Ends the session with exit code 1.
fn fail(sentence: impl Into<String>) -> Flow {
    ControlFlow::Break(Err(Failure::unfinished(sentence)))
}

/// What the session is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// A seat, an opponent or the next game.
    Waiting,
    /// The size of the pile, from the player.
    ChoosingStart(GameKind),
    /// Moves. `warning` is when to say that time is short, and how much will be left.
    Playing { warning: Option<(Duration, Duration)> },
    /// A yes or no to playing again.
    AskingAgain,
    /// The opponent's yes to playing again.
    OfferingRematch,
    /// A guest to read the result, before this client takes its server away.
    SeeingGuestOut { until: Duration },
}

/// Where the bot in this seat has got to.
enum BotState {
    /// With its latest answer, as it spelled it.
    Ready { said: String },
    /// About this turn.
    Thinking { game: GameId, turn: u32 },
    /// It is asked nothing more.
    Failed(Failure),
}

/// The exchange with the server, which outlives any one connection.
struct Requests {
    /// What gets this client its place again on a new connection.
    way_back: ClientMessage,
    /// Whether there is a connection.
    is_linked: bool,
    /// Whether the present connection has its place.
    online: bool,
    /// A request that has not been answered. No prompt is shown until it is.
    pending: Option<ClientMessage>,
    /// Whether the last line of chat has yet to come back.
    is_chatting: bool,
}

/// The games so far, which may span several tables.
#[derive(Default)]
struct Series {
    played: u32,
    won: u32,
    /// Whether the player is asked for each game's start.
    chooses_start: bool,
    /// How the session ends once the present game has, if that is settled.
    exit: Option<Result<(), Failure>>,
    /// How a bot first fell short, if it has played on.
    forfeit: Option<Failure>,
}

/// The effects of the event at hand.
#[derive(Default)]
struct Output {
    effects: Vec<Effect>,
    /// Whether anything is above, from which a new block needs an empty line.
    begun: bool,
}

/// One client at one table.
pub(crate) struct Session {
    plan: Plan,
    stage: Stage,
    seat: Seat,
    game: Option<Game>,
    /// The ratings before and after the result that comes next, if it is rated.
    ratings: Option<[Pair<Rating>; 2]>,
    takes: TakesAhead,
    bot: Option<BotState>,
    requests: Requests,
    series: Series,
    school: School,
    lines_without_a_move: u32,
    dice: ChaCha8Rng,
    now: Duration,
    out: Output,
}

impl Session {
    /// A session that waits for [`Event::Start`].
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            stage: Stage::Waiting,
            seat: Seat::None,
            game: None,
            ratings: None,
            takes: TakesAhead::default(),
            bot: (plan.moves_from == MovesFrom::Bot).then(|| BotState::Ready { said: "".into() }),
            requests: Requests {
                way_back: plan.opening.clone(),
                is_linked: true,
                online: false,
                pending: None,
                is_chatting: false,
            },
            series: Series::default(),
            school: School::new(&plan),
            lines_without_a_move: 0,
            dice: ChaCha8Rng::seed_from_u64(plan.seed),
            now: Duration::ZERO,
            out: Output::default(),
            plan,
        }
    }

    /// Acts on `event`. `now` counts from any fixed moment.
    pub(crate) fn handle(&mut self, now: Duration, event: Event) -> Vec<Effect> {
        self.now = now;
        match self.on_event(event) {
            ControlFlow::Continue(()) => self.prompt(),
            ControlFlow::Break(result) => self.leave(result),
        }
        std::mem::take(&mut self.out.effects)
    }

    /// When [`Event::Tick`] is next due.
    pub(crate) fn deadline(&self) -> Option<Duration> {
        match self.stage {
            Stage::Playing { warning } => warning.map(|(at, _)| at),
            Stage::SeeingGuestOut { until } => Some(until),
            _ => None,
        }
    }

    /// Why the bot in this seat could not go on, if it could not.
    pub(crate) fn bot_failure(&self) -> Option<Failure> {
        let Some(BotState::Failed(failure)) = &self.bot else { return None };
        Some(failure.clone())
    }

    fn on_event(&mut self, event: Event) -> Flow {
        match event {
            Event::Start => self.ask_for_seat(self.plan.opening.clone()),
            Event::Net(NetEvent::Message(message)) => return self.on_message(message),
            Event::Net(NetEvent::Lost) => {
                (self.requests.is_linked, self.requests.online) = (false, false);
                self.takes = TakesAhead::default();
                self.out.notice("The connection was lost; reconnecting...");
                if std::mem::take(&mut self.requests.is_chatting) {
                    self.out.notice("What you last said may not have got through.");
                }
            }
            Event::Net(NetEvent::Back) => self.on_reconnected(),
            Event::Net(NetEvent::Failed(failure)) | Event::Failed(failure) => {
                return ControlFlow::Break(Err(failure));
            }
            Event::Typed(Typed::Line(line)) => return self.on_line(&line),
            Event::Typed(Typed::End) => return self.on_leaving("The input ended"),
            Event::Typed(Typed::Interrupt) => return self.on_leaving("Interrupted"),
            Event::BotMoved(answer) => return self.on_bot_move(answer),
            Event::Tick => match self.stage {
                Stage::Playing { warning: Some((at, left)) } if at <= self.now => {
                    self.stage = Stage::Playing { warning: None };
                    let seconds = left.as_secs_f64().ceil();
                    self.out.notice(format!("Hurry: time is short, with {seconds} seconds left."));
                }
                Stage::SeeingGuestOut { until } if until <= self.now => return self.depart(),
                _ => {}
            },
        }
        GO_ON
    }

    fn on_message(&mut self, message: ServerMessage) -> Flow {
        use ServerMessage::*;
        let Some(takes) = self.takes.of(&message) else { return GO_ON };
        if let Some(steps) = self.school.hear(&message, &takes) {
            return self.follow(steps);
        }
        match message {
            Snapshot(snapshot) => return self.on_snapshot(&snapshot, &takes),
            Waiting { token, code, rules } => self.on_waiting(token, code, rules.game),
            Moved { turn, play, last, clocks } => {
                self.on_move(turn, play, last, clocks, takes.first())
            }
            Ended { outcome, score } => return self.on_end(outcome, score),
            Refused { reason, text } => return self.on_refusal(reason, text),
            Presence { side, presence } => return self.on_presence(side, presence),
            Rated { before, after } => self.ratings = Some([before, after]),
            Cancelled => return self.on_cancelled(),
            AskStart { game } => {
                self.stage = Stage::ChoosingStart(game);
                self.out.new_block();
            }
            RematchOffered if self.stage == Stage::AskingAgain => {
                let name = self.game.as_ref().and_then(Game::opponent).map_or("", |(name, _)| name);
                self.out.notice(format!("{name} would like a rematch."));
            }
            Chat { side, text } => {
                let Some(game) = &self.game else { return GO_ON };
                let mine = game.you == Some(side);
                self.requests.pending.take_if(|p| mine && matches!(p, ClientMessage::Say { .. }));
                self.requests.is_chatting &= !mine;
                self.out.notice(format!("<{}> {text}", game.names[side]));
            }
            Solution(solution) => {
                self.requests.pending.take_if(|pending| *pending == ClientMessage::Hint);
                self.out.notices(draw::explanation(&solution.explanation));
            }
            Reply { id: HINT, reply } => self.on_advice(reply),
            Reply { id: COIN, reply: nim_protocol::Reply::Table { coin: true, .. } }
            | CoinAtStake { .. } => self.game.iter_mut().for_each(|game| game.is_for_coin = true),
            Paused { paused: true } => {
                if let Stage::Playing { warning } = &mut self.stage {
                    *warning = None;
                }
                self.out.notice("Paused: the server cannot store moves. Nothing is lost, and the clocks are stopped.");
            }
            Paused { paused: false } => self.out.notice("The server can store moves again."),
            Renamed { side: Some(side), name } => {
                let game = self.game.as_mut().filter(|game| game.is_between_people);
                if let Some(game) = game {
                    let before = std::mem::replace(&mut game.names[side], printable(&name));
                    self.out.notice(format!("{before} is now called {name}."));
                }
            }
            // Between people, the table says it.
            Renamed { side: None, name } if !self.game.iter().any(|it| it.is_between_people) => {
                self.out.notice(format!("You are now called {name}."));
            }
            OthersWaiting { waiting } => self.out.notices(draw::seekers(&waiting, &takes)),
            Notice { text } => self.out.notice(text),
            _ => {}
        }
        GO_ON
    }

    /// A `Refused` has no id, so its reason must say what it answers.
    fn on_refusal(&mut self, reason: Refusal, text: String) -> Flow {
        use ClientMessage::{Claim, Hint, Say};
        use Refusal::*;
        match reason {
            WhichPile | NoSuchPile | CountNotAllowed | NotEnough | LastPiece => {
                return self.on_illegal_move(text);
            }
            BadRules if matches!(self.stage, Stage::ChoosingStart(_)) => {
                self.requests.pending = None;
                self.out.invalid(text);
            }
            // These crossed with news that has been acted on already.
            GameOver | NotYourGame | WrongTurn | NotYourTurn | OpponentLeft => {}
            ChatOff | BadChat | ChatTooFast | NoHintsBetweenPeople | TooEarlyToClaim | NotNow => {
                self.requests.pending.take_if(|it| matches!(it, Say { .. } | Hint | Claim { .. }));
                self.requests.is_chatting = false;
                self.out.notice(text);
            }
            NoSuchGame => return self.on_no_such_game(text),
            _ => return ControlFlow::Break(Err(Failure::Refused(reason, text))),
        }
        GO_ON
    }

    fn on_line(&mut self, line: &[u8]) -> Flow {
        self.lines_without_a_move += u32::from(!self.at_terminal());
        if self.lines_without_a_move > MOST_LINES_WITHOUT_A_MOVE {
            return fail(
                "The input has gone on and on without a move; check what is piped in, and use nim-client resume.",
            );
        }
        if let Some(step) = self.school.read(line) {
            return self.follow([step]);
        }
        let terms = self.school.terms();
        let game = self.game.as_ref();
        let rules = game.map_or("The rules come when the game starts.", |game| &game.rules.summary);
        let input = prompt::parse(line, game.map(|game| game.rules.game));
        match (self.stage, line.trim_ascii().to_ascii_lowercase().as_slice(), input) {
            (Stage::AskingAgain, b"y" | b"yes", _) => self.play_again(),
            (Stage::AskingAgain, b"n" | b"no", _) => return self.see_guest_out(),
            (Stage::ChoosingStart(game), _, Ok(Input::Help)) => {
                self.out.notice(seating::how_to_choose_start(game))
            }
            (
                Stage::Playing { .. } | Stage::Waiting | Stage::OfferingRematch,
                _,
                Ok(Input::Help),
            ) => {
                let example = game.filter(|game| !game.is_over()).map(|game| game.board.example());
                self.out.notices(example.map(|example| format!("To move, type {example}.")));
                self.out.notices(HELP);
                self.out.notices(terms.schedule.map(|schedule| schedule.help));
            }
            (_, _, Ok(Input::Rules)) => self.out.notice(rules),
            (_, _, Ok(Input::Say(text))) => self.request_in_passing(ClientMessage::Say { text }),
            // A person may have changed their mind by the time that it is played. A script's move waits.
            (_, _, Ok(Input::Move(_) | Input::Resign))
                if self.at_terminal()
                    && let Some(why) = terms.halt =>
            {
                self.out.notice(why)
            }
            // The server would hold the resignation for as long as the halt lasts.
            (Stage::Playing { .. }, _, Ok(Input::Quit))
                if self.at_terminal() && terms.halt.is_some() =>
            {
                return self.on_leaving("Left");
            }
            (Stage::Playing { .. }, _, input) => self.on_line_in_game(input),
            (Stage::AskingAgain | Stage::OfferingRematch, _, Ok(Input::Quit)) => {
                return self.see_guest_out();
            }
            (_, _, Ok(Input::Quit)) | (Stage::ChoosingStart(_), _, Ok(Input::Resign)) => {
                return DONE;
            }
            (Stage::AskingAgain, ..) => self.out.notice("Type y to play again, or n to stop."),
            (Stage::ChoosingStart(game), _, input) => self.on_start_typed(game, input.ok()),
            (_, b"", _) => {}
            _ => self.out.notice("No game is being played just now; quit stops waiting."),
        }
        GO_ON
    }

    fn prompt(&mut self) {
        match self.stage {
            _ if self.requests.pending.is_some() => {}
            Stage::ChoosingStart(game) => {
                let prompt = format!("How many {} would you like to start with? ", game.unit(2));
                self.out.push(Effect::Prompt(prompt));
            }
            Stage::AskingAgain => self.out.push(Effect::Prompt("Play again? [y/n] ".into())),
            Stage::Playing { .. } => self.ask_for_move(),
            _ => {}
        }
    }

    /// Waits for a game, in the place that the server has given.
    fn wait(&mut self) {
        (self.stage, self.requests.online, self.requests.pending) = (Stage::Waiting, true, None);
    }

    /// Sends a request now or once the link is back, and waits for its answer.
    fn request(&mut self, request: ClientMessage) {
        if self.requests.online {
            self.out.push(Effect::Send(request.clone()));
        }
        self.requests.pending = Some(request);
    }

    /// Sends a request that is not a move. A script waits for the answer, so that its output is in order.
    fn request_in_passing(&mut self, request: ClientMessage) {
        let is_sent = self.game.is_some() && self.requests.online;
        self.requests.is_chatting |= is_sent && matches!(request, ClientMessage::Say { .. });
        if self.game.is_none() {
            self.out.notice("Nobody is here to read that yet.");
        } else if !self.at_terminal() {
            self.request(request);
        } else if self.requests.online {
            self.out.push(Effect::Send(request));
        } else {
            self.out.notice(NOT_SENT);
        }
    }

    fn at_terminal(&self) -> bool {
        self.plan.moves_from == MovesFrom::Terminal
    }

    fn is_playing(&self) -> bool {
        matches!(self.stage, Stage::Playing { .. })
    }
}

impl Output {
    fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    fn print(&mut self, line: impl Into<String>) {
        self.begun = true;
        self.push(Effect::Print(line.into()));
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.push(Effect::Notice(text.into()));
    }

    fn notices(&mut self, lines: impl IntoIterator<Item: Into<String>>) {
        lines.into_iter().for_each(|line| self.notice(line));
    }

    fn withdraw_prompt(&mut self) {
        self.push(Effect::ClosePrompt(String::new()));
    }

    fn new_block(&mut self) {
        if std::mem::replace(&mut self.begun, true) {
            self.print("");
        }
    }

    fn invalid(&mut self, why: String) {
        self.print(paint(WARNING, "Invalid input"));
        self.notice(why);
    }
}

#[cfg(test)]
mod tests;
