//! The loop of a game: whatever happens next, from the server, the keyboard or a bot.

use std::ops::ControlFlow;
use std::time::Duration;

use futures_util::future::{LocalBoxFuture, OptionFuture};
use nim_protocol::{ClientMessage, GameId, GameKind, SeatToken, Wish};
use nim_server::{Invitation, Server};
use tokio::time::{Instant, sleep_until};

use super::transcript::Transcript;
use super::view::View;
use crate::failure::Failure;
use crate::home::{Bookmark, Home, Place};
use crate::interrupt::Interrupt;
use crate::net::{Line, Site};
use crate::programs::{Bot, Trouble};

/// Whether the sitting goes on, or how it ends.
pub(super) type Flow = ControlFlow<Result<(), Failure>>;
pub(super) const GO_ON: Flow = ControlFlow::Continue(());
pub(super) const DONE: Flow = ControlFlow::Break(Ok(()));

/// Ends the sitting with exit code 1.
pub(super) fn fail(sentence: impl Into<String>) -> Flow {
    ControlFlow::Break(Err(Failure::unfinished(sentence)))
}

/// What the sitting is for.
pub(super) struct Plan {
    /// The request for a seat, as the command line made it.
    pub(super) opening: ClientMessage,
    /// How many games; `None` asks a person, and is one for anyone else.
    pub(super) games: Option<u32>,
    /// The port to open to guests, when the server is inside this client.
    pub(super) guest_port: Option<u16>,
    pub(super) bot: Option<Bot>,
    /// Whether the games can be looked at afterwards.
    pub(super) recorded: bool,
}

/// What the client is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// A seat, an opponent or the next game.
    Waiting,
    /// The size of the pile, from the player; `fresh` until it has been asked once.
    ChoosingStart {
        game: GameKind,
        fresh: bool,
    },
    Playing,
    /// A yes or no to playing again.
    AskingAgain,
    /// The opponent's yes to playing again.
    OfferingRematch,
    /// A guest to read the result, before this client takes its server away.
    SeeingGuestOut,
}

/// Something to do at a set time.
pub(super) enum Alarm {
    TimeIsShort(Duration),
    StopWaitingForGuest,
}

/// A bot's answer, with the game and the turn that it was asked about.
pub(super) struct Thought {
    pub(super) bot: Bot,
    pub(super) asked: (GameId, u32),
    pub(super) answer: Result<(String, Wish), Trouble>,
}

/// How a sitting ended.
pub(super) struct Exit {
    pub(super) result: Result<(), Failure>,
    /// The seat that was asked for does not exist.
    pub(super) found_nothing: bool,
    pub(super) bot_failed: bool,
}

/// One client at one table.
pub(super) struct Sitting {
    pub(super) plan: Plan,
    pub(super) out: Transcript,
    pub(super) line: Line,
    pub(super) stage: Stage,
    pub(super) view: Option<View>,
    /// What gets this client its place again on a new connection.
    pub(super) way_back: ClientMessage,
    /// Whether the server has answered on the present connection.
    pub(super) online: bool,
    /// A request that has not been answered. No prompt is shown until it is.
    pub(super) pending: Option<ClientMessage>,
    pub(super) thinking: Option<LocalBoxFuture<'static, Thought>>,
    /// What the bot last said, or `None` if a person plays.
    pub(super) bot_said: Option<String>,
    pub(super) alarm: Option<(Instant, Alarm)>,
    pub(super) games_played: u32,
    /// Games won and lost against the computer, which may span several tables.
    pub(super) tally: (u32, u32),
    pub(super) lines_without_a_move: u32,
    /// How the sitting ends once the present game has.
    pub(super) parting: Option<Result<(), Failure>>,
    pub(super) home: Home,
    pub(super) place: Place,
    pub(super) bookmark: Option<Bookmark>,
    /// Whether the server is known to have given, or kept, a seat.
    pub(super) seated: bool,
    /// Whether the server is known to have no such seat.
    pub(super) gone: bool,
    /// Whether the player was asked for the size of the pile.
    pub(super) chose_start: bool,
    pub(super) has_web_page: bool,
    pub(super) invitation: Option<Invitation>,
    pub(super) private: Option<Server>,
}

impl Sitting {
    /// Prepares to carry out `plan` at `site`.
    pub(super) fn new(site: Site, plan: Plan, out: Transcript) -> Self {
        let place = site.place();
        let Site { connection, caller, private } = site;
        Self {
            invitation: private.is_none().then(|| Invitation::to(connection.peer)),
            has_web_page: connection.server.web,
            home: caller.home.clone(),
            line: Line::new(connection, caller),
            stage: Stage::Waiting,
            view: None,
            way_back: plan.opening.clone(),
            online: false,
            pending: None,
            thinking: None,
            bot_said: plan.bot.as_ref().map(|_| String::new()),
            alarm: None,
            games_played: 0,
            tally: (0, 0),
            lines_without_a_move: 0,
            parting: None,
            bookmark: None,
            seated: false,
            gone: false,
            chose_start: false,
            plan,
            out,
            place,
            private,
        }
    }

    /// Plays until there is nothing left to play.
    pub(super) async fn run(mut self, interrupt: &Interrupt) -> Exit {
        self.ask_for_seat(self.plan.opening.clone());
        let result = loop {
            self.prompt();
            if let Err(failure) = self.out.console.check() {
                break Err(failure);
            }
            let alarm_at = self.alarm.as_ref().map(|(at, _)| *at);
            // Unbiased, so that neither a flood of lines nor one of messages starves the other.
            let flow = tokio::select! {
                () = interrupt.received() => self.on_leaving("Interrupted"),
                news = self.line.next() => self.on_news(news),
                typed = self.out.console.read() => self.on_typed(typed),
                Some(thought) = OptionFuture::from(self.thinking.as_mut()) => self.on_thought(thought),
                Some(()) = OptionFuture::from(alarm_at.map(sleep_until)) => self.on_alarm(),
            };
            if let ControlFlow::Break(result) = flow {
                break result;
            }
        };
        let found_nothing = self.gone && !self.seated;
        let bot_failed =
            self.bot_said.is_some() && self.plan.bot.is_none() && self.thinking.is_none();
        Exit { result: self.leave(result).await, found_nothing, bot_failed }
    }

    /// Sends a request for a seat, and notes the seat before it can exist.
    pub(super) fn ask_for_seat(&mut self, request: ClientMessage) {
        use ClientMessage::{Host, Join, Match, Play};
        if let Play { token, .. } | Match { token, .. } | Host { token, .. } | Join { token, .. } =
            request
        {
            self.bookmark_seat(token);
        }
        self.stage = Stage::Waiting;
        self.pending = None;
        self.way_back = request.clone();
        self.line.send(request);
    }

    /// Points the bookmark at the seat that `token` names.
    pub(super) fn bookmark_seat(&mut self, token: SeatToken) {
        if self.bookmark.as_ref().is_none_or(|old| old.token != token || old.place != self.place) {
            let old = std::mem::replace(&mut self.bookmark, self.home.bookmark(token, &self.place));
            old.filter(|old| old.token != token).map(Bookmark::remove);
        }
    }

    /// Sends a request now or once the link is back, and waits for its answer.
    pub(super) fn request(&mut self, request: ClientMessage) {
        if self.online {
            self.line.send(request.clone());
        }
        self.pending = Some(request);
    }

    /// Prints a notice.
    pub(super) fn notice(&mut self, text: &str) {
        self.out.console.notice(text);
    }

    fn prompt(&mut self) {
        match (&mut self.stage, &self.view) {
            _ if self.pending.is_some() => {}
            (Stage::ChoosingStart { game, fresh }, _) => {
                self.out.ask_start(*game, std::mem::take(fresh))
            }
            (Stage::AskingAgain, _) => self.out.console.prompt("Play again? [y/n] "),
            (Stage::Playing, Some(view)) if view.is_my_turn() => {
                self.out.ask_move(view);
                if let Some(mut bot) = self.plan.bot.take() {
                    let table = &view.table;
                    let (rules, piles, asked) =
                        (table.rules.clone(), table.piles.clone(), (table.game, table.turn));
                    self.thinking = Some(Box::pin(async move {
                        let answer =
                            bot.ask(&rules, &piles).await.map(|reply| (reply.said, reply.wish));
                        Thought { bot, asked, answer }
                    }));
                }
            }
            _ => {}
        }
    }

    fn on_alarm(&mut self) -> Flow {
        match self.alarm.take() {
            Some((_, Alarm::TimeIsShort(left))) => {
                let seconds = left.as_secs_f64().ceil();
                self.notice(&format!("Hurry: time is short, with {seconds} seconds left."));
                GO_ON
            }
            Some((_, Alarm::StopWaitingForGuest)) => self.depart(),
            None => GO_ON,
        }
    }
}
