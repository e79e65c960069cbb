//! The loop around a session: it waits for the next event, and carries out the effects.

use std::time::Duration;

use futures_util::future::{LocalBoxFuture, OptionFuture};
use nim_homework::{Bot, BotError, BotMove, Context, Program};
use nim_protocol::{ClientMessage, GameId, GameKind, SeatToken, ServerInfo, ServerMessage};
use nim_server::{Invitation, Server};
use tokio::time::{Instant, sleep_until, timeout};

use super::plan::{MovesFrom, Plan};
use super::{Choice, invitation, review};
use crate::console::{Console, Stdin, Typed, interrupt};
use crate::data::{Bookmark, ServerLocation};
use crate::failure::Failure;
use crate::game::session::{Effect, Event, Exit, Seat, Session};
use crate::net::{Address, Connection, Identity, LiveConnection, NetEvent, RESUME, question};

/// Less than a host waits for its guest to leave.
const REVIEW_PATIENCE: Duration = Duration::from_secs(10);
const REVIEW_ADVICE: &str = "nim-client review shows where that game went wrong, and why.";

/// How this client plays, at whichever table.
pub(crate) struct Options {
    /// The game that is asked for, unless the table is there already.
    pub(crate) choice: Choice,
    /// What makes the moves, unless they are typed.
    pub(crate) bot: Option<Program>,
    /// How programs are run.
    pub(crate) context: Context,
    /// How many games, if that is settled beforehand.
    pub(crate) games: Option<u32>,
    /// Whether piles are counted rather than drawn.
    pub(crate) numbers: bool,
}

impl Options {
    /// Refuses a game that this client's program cannot play.
    pub(crate) fn require_fit_for(&self, game: Option<GameKind>) -> Result<(), Failure> {
        let pair = self.bot.as_ref().zip(game);
        Ok(pair.map_or(Ok(()), |(program, game)| program.require_fit_for(game))?)
    }
}

/// All the I/O of one session.
struct Driver<'a> {
    console: Console<'a>,
    net: LiveConnection,
    /// The bot is here, or else in `thinking`.
    bot: Option<Bot>,
    thinking: Option<LocalBoxFuture<'static, (Bot, Result<BotMove, BotError>)>>,
    identity: Identity,
    address: Address,
    server: ServerInfo,
    location: ServerLocation,
    bookmark: Option<Bookmark>,
    invitation: Invitation,
    embedded: Option<Server>,
    guest_port: Option<u16>,
}

/// Asks for a seat with `opening`, and plays until there is nothing left to play. If the server
/// is inside this client, `guest_port` is where it lets a guest in.
pub(crate) async fn run(
    mut connection: Connection,
    opening: ClientMessage,
    guest_port: Option<u16>,
    stdin: &mut Stdin,
    options: &Options,
) -> Result<Exit, Failure> {
    options.require_fit_for(options.choice.game())?;
    connection.require_version(options.choice.since_version())?;
    let (location, embedded) = (connection.location(), connection.embedded.take());
    let may_invite = matches!(opening, ClientMessage::Host { .. } | ClientMessage::Resume { .. });
    let public_url = public_url(&mut connection, may_invite && embedded.is_none()).await;
    let bot = start_bot(options).await?;
    let reads = bot.is_none() && !matches!(opening, ClientMessage::Watch { .. });
    let console = Console::new(reads.then_some(stdin));
    let person = if console.is_interactive() { MovesFrom::Terminal } else { MovesFrom::Pipe };
    let mut session = Session::new(Plan {
        opening,
        ahead: options.choice.ahead(),
        moves_from: if bot.is_some() { MovesFrom::Bot } else { person },
        games: options.games,
        numbers: options.numbers,
        serves_guest: embedded.is_some() && guest_port.is_some(),
        resumable: embedded.is_none() || connection.server.stores,
        version: connection.version(),
        server: connection.address().to_string(),
        seed: rand::random(),
    });
    let mut driver = Driver {
        address: connection.address().clone(),
        server: connection.server.clone(),
        invitation: Invitation::to(connection.peer()).with_public_url(public_url),
        identity: connection.identity.clone(),
        net: LiveConnection::reconnecting(connection, RESUME),
        thinking: None,
        bookmark: None,
        console,
        bot,
        location,
        embedded,
        guest_port,
    };
    let (started, mut event) = (Instant::now(), Event::Start);
    loop {
        let effects = session.handle(started.elapsed(), event);
        let deadline = session.deadline().map(|at| started + at);
        event = match driver.carry_out(effects, options).await {
            Ok(Some(exit)) => return Ok(driver.finish(exit).await),
            Ok(None) => driver.next(deadline).await,
            Err(failure) => Event::Failed(failure),
        };
        // A room's game is not known until its seat is taken.
        if let Event::Net(NetEvent::Message(ServerMessage::Snapshot(game))) = &event
            && let Err(failure) = options.require_fit_for(Some(game.rules.game))
        {
            event = Event::Failed(failure);
        }
    }
}

async fn start_bot(options: &Options) -> Result<Option<Bot>, Failure> {
    let bot = options.bot.as_ref().map(|program| Bot::start(program, &options.context));
    Ok(OptionFuture::from(bot).await.transpose()?)
}

/// A link that drops meanwhile is left for the session to mend.
async fn public_url(connection: &mut Connection, is_needed: bool) -> Option<String> {
    if !is_needed || !connection.has_requests() {
        return None;
    }
    connection.ask(question::public_url()).await.ok()?
}

impl Driver<'_> {
    async fn next(&mut self, deadline: Option<Instant>) -> Event {
        // Unbiased, so that neither a flood of lines nor one of messages starves the other.
        tokio::select! {
            () = interrupt::received() => Event::Typed(Typed::Interrupt),
            event = self.net.next() => Event::Net(event),
            typed = self.console.read() => Event::Typed(typed),
            Some(()) = OptionFuture::from(deadline.map(sleep_until)) => Event::Tick,
            Some((bot, answer)) = OptionFuture::from(self.thinking.as_mut()) => {
                (self.bot, self.thinking) = (Some(bot), None);
                Event::BotMoved(answer)
            }
        }
    }

    async fn carry_out(
        &mut self,
        effects: Vec<Effect>,
        options: &Options,
    ) -> Result<Option<Exit>, Failure> {
        for effect in effects {
            match effect {
                Effect::Send(message) => self.net.send(message),
                Effect::Print(line) => self.console.line(&line),
                Effect::Notice(text) => self.console.notice(&text),
                Effect::Prompt(prompt) => self.console.prompt(&prompt),
                Effect::ClosePrompt(answer) => self.console.close_prompt(&answer),
                Effect::AskBot(rules, piles, takes) => {
                    let Some(mut bot) = self.bot.take() else { continue };
                    self.thinking = Some(Box::pin(async move {
                        let answer = bot.ask(&rules, &piles, &takes).await;
                        (bot, answer)
                    }));
                }
                Effect::RestartBot => self.bot = start_bot(options).await?,
                Effect::Bookmark(token) => self.bookmark(token),
                Effect::OpenToGuests => self.open_to_guests()?,
                Effect::Invite(code) => {
                    let lines = invitation::lines(&self.invitation, code, self.server.web);
                    lines.iter().for_each(|line| self.console.notice(line));
                }
                Effect::InviteBack(code) => {
                    self.console.notice(&invitation::reminder(&self.invitation, code))
                }
                Effect::RememberServer => self.identity.data.set_last_location(&self.location),
                Effect::KeepReview { game, recommend } => {
                    if self.keep_review(game).await && recommend {
                        self.console.notice(REVIEW_ADVICE);
                    }
                }
                Effect::Exit(exit) => return Ok(Some(exit)),
            }
        }
        self.console.check().map(|()| None)
    }

    fn bookmark(&mut self, token: SeatToken) {
        let is_noted = |old: &Bookmark| old.token == token && old.location == self.location;
        if !self.bookmark.as_ref().is_some_and(is_noted) {
            let new = self.identity.data.bookmark(token, &self.location);
            let old = std::mem::replace(&mut self.bookmark, new);
            old.filter(|old| old.token != token).map(Bookmark::remove);
        }
    }

    fn open_to_guests(&mut self) -> Result<(), Failure> {
        if let (Some(server), Some(port)) = (&mut self.embedded, self.guest_port) {
            self.invitation = server.open_to_guests(port)?;
            self.location = ServerLocation::Hosted { port: self.invitation.port() };
        }
        Ok(())
    }

    /// Says whether `review` will find `game` once this client and its opponent have gone.
    async fn keep_review(&self, game: GameId) -> bool {
        if self.server.one_room {
            let keeping = review::keep(&self.address, &self.identity, game);
            return matches!(timeout(REVIEW_PATIENCE, keeping).await, Ok(Some(())));
        }
        self.embedded.is_none() || self.server.stores
    }

    async fn finish(self, exit: Exit) -> Exit {
        let result = exit.result.and(self.console.check());
        drop(self.console);
        if exit.seat != Seat::Held {
            self.bookmark.map(Bookmark::remove);
        }
        self.net.close().await;
        OptionFuture::from(self.bot.map(Bot::dismiss)).await;
        Exit { result, ..exit }
    }
}
