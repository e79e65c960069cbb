//! The client for programs.

mod error;
mod table;

use std::collections::VecDeque;
use std::fmt;
use std::path::Path;

use nim_protocol::{
    ClientMessage, Level, Refusal, Reply, Request, RoomCode, SeatToken, ServerMessage, Setup, Side,
    Snapshot, Wish,
};

pub use self::error::Error;
pub use self::table::Game;
use self::table::Table;
use crate::data::DataFolder;
use crate::failure::Failure;
use crate::net::question::{self, Question};
use crate::net::{Connection, Identity, LiveConnection, MOST_UNREAD, NetEvent};

/// One player on one connection. Its games count as a program's, so they change no rating.
///
/// ```
/// use nim_client::{Client, Error};
/// use nim_protocol::{First, Refusal, Setup, Side, Wish};
/// use nim_server::{Server, Settings, Storage};
///
/// #[tokio::main(flavor = "current_thread")]
/// async fn main() -> Result<(), Box<dyn std::error::Error>> {
///     let server = Server::start(Settings::private(Storage::None))?;
///     let mut ana = Client::connect_unverified(server.address(), "Ana").await?;
///     let mut ben = Client::connect_unverified(server.address(), "Ben").await?;
///     let stones = |count| Wish { pile: None, count };
///
///     // Five stones: take 1 to 3, and whoever must take the last one loses.
///     let setup = Setup { piles: Some(vec![5]), first: Some(First::Me), ..Setup::default() };
///     ben.join(ana.host(setup).await?).await?;
///     assert_eq!(ana.turn().await?.piles, [5]);
///     ana.take(stones(1)).await?;
///     assert_eq!(ben.turn().await?.piles, [4]);
///     let greedy = ben.take(stones(9)).await;
///     assert!(matches!(greedy, Err(Error::Refused { reason: Refusal::CountNotAllowed, .. })));
///     ben.take(stones(3)).await?;
///     assert_eq!(ana.turn().await?.outcome.map(|end| end.winner), Some(Side::Second));
///     Ok(())
/// }
/// ```
///
/// It needs a Tokio runtime, on which a task answers the server's pings. It prints nothing, and
/// does not reconnect. Dropping it leaves the table.
///
/// Any call may be cancelled. What it has sent stays sent, and the answer comes from
/// [`next`](Self::next). At most 1,024 messages are kept for that; past them, a call fails until
/// some have been read.
pub struct Client {
    net: LiveConnection,
    version: u16,
    table: Table,
    /// What was heard while waiting for an answer.
    unread: VecDeque<ServerMessage>,
    /// What has been sent and not yet answered. A refusal has no id, so there is only ever one.
    open: Option<Question<()>>,
}

impl Client {
    /// Connects to `address`, which is `HOST[:PORT]`, as the player who is kept in `folder`.
    ///
    /// The folder is used as `nim-client` uses `NIM_HOME`. The server's key is remembered there
    /// when it is first met, and a server that shows another is told nothing. Any warning that
    /// `nim-client` would print comes as a [`ServerMessage::Notice`].
    pub async fn connect(
        address: impl fmt::Display,
        name: &str,
        folder: impl AsRef<Path>,
    ) -> Result<Self, Error> {
        Self::open(address.to_string(), name, DataFolder::at(folder.as_ref().into())).await
    }

    /// Connects as a new player to whatever answers at `address`, and touches no file. The
    /// server's key is not checked, so this is for a server of your own, as in a test.
    pub async fn connect_unverified(address: impl fmt::Display, name: &str) -> Result<Self, Error> {
        Self::open(address.to_string(), name, DataFolder::default()).await
    }

    /// Starts a game against the computer, at `level` or else the game's own.
    pub async fn play_computer(&mut self, setup: Setup, level: Option<Level>) -> Result<(), Error> {
        self.ask(question::play(new_seat(), setup, level)).await
    }

    /// Opens a room, and gives the code by which the other player joins it.
    pub async fn host(&mut self, setup: Setup) -> Result<RoomCode, Error> {
        self.ask(question::host(new_seat(), setup)).await
    }

    /// Takes the free seat of a room.
    pub async fn join(&mut self, code: RoomCode) -> Result<(), Error> {
        self.ask(question::join(new_seat(), code)).await
    }

    /// Asks for a match against whoever wants the same rules. It does not wait for one to come.
    pub async fn seek_match(&mut self, setup: Setup) -> Result<(), Error> {
        self.ask(question::seek(new_seat(), setup, self.version)).await
    }

    /// Waits until this client is to move or the game has its `outcome`, and gives the game.
    ///
    /// It reads past every message on the way, and claims the win from an opponent who has been
    /// away for too long. Each result is given once: the next call waits for a tournament's next
    /// game, and is refused if there is none to wait for.
    pub async fn turn(&mut self) -> Result<Game, Error> {
        loop {
            self.unread.clear();
            if self.open.is_none()
                && let Some(game) = self.table.next_turn()?
            {
                return Ok(game);
            } else if let Some(game) = self.table.deserted().filter(|_| self.open.is_none()) {
                // A refusal means that the opponent is back, or that the game has ended anyway.
                self.send(&question::claim(game.game));
            }
            self.receive().await?;
        }
    }

    /// Makes a move, and waits until the server has played it.
    pub async fn take(&mut self, wish: Wish) -> Result<(), Error> {
        let (game, side) = self.seat().await?;
        if side != Side::on_turn(game.turn) {
            return Err(Error::refused(Refusal::NotYourTurn, "It is not your turn."));
        }
        let question = question::take(game.game, game.turn, wish);
        self.ask(question).await
    }

    /// Gives up the game.
    pub async fn resign(&mut self) -> Result<(), Error> {
        let (game, side) = self.seat().await?;
        let question = question::resign(game.game, side);
        self.ask(question).await
    }

    /// Sends a [`Request`], such as for a hint or to enter a tournament, and gives its reply.
    pub async fn request(&mut self, request: Request) -> Result<Reply, Error> {
        if self.version < 2 {
            let text = "This server is too old for requests; upgrade it.";
            return Err(Error::refused(Refusal::Unexpected, text));
        }
        self.ask(question::any(request)).await
    }

    /// The server's next message, apart from pings, and replies or refusals that a call has given.
    pub async fn next(&mut self) -> Result<ServerMessage, Error> {
        let message = match self.unread.pop_front() {
            Some(message) => message,
            None => self.receive().await?,
        };
        // An end that is read here is not given again by `turn`.
        if is_end(&message)
            && self.table.ends.len() > self.unread.iter().filter(|it| is_end(it)).count()
        {
            self.table.ends.pop_front();
        }
        Ok(message)
    }

    /// The latest game, as far as any call has heard of it. Offers of a rematch are not kept in it.
    pub fn game(&self) -> Option<&Game> {
        self.table.game.as_ref()
    }

    async fn open(address: String, name: &str, data: DataFolder) -> Result<Self, Error> {
        let address = address.parse().map_err(|why| {
            Error::of(Failure::Usage(format!("'{address}' is not a server: {why}.")))
        })?;
        let (identity, mut notices) =
            (Identity { name: Some(name.into()), ..Identity::of(&data) }, Vec::new());
        let connection =
            Connection::open_quietly(&address, &identity, &mut notices).await.map_err(Error::of)?;
        Ok(Self {
            version: connection.version(),
            net: LiveConnection::new(connection),
            table: Table::default(),
            unread: notices.into_iter().map(|text| ServerMessage::Notice { text }).collect(),
            open: None,
        })
    }

    /// The game in play, and this client's side in it.
    async fn seat(&mut self) -> Result<(&Snapshot, Side), Error> {
        let meant = self.table.in_play().map(|(game, _)| game.game);
        self.settle().await?;
        if !self.table.is_to_move() && self.version >= 2 {
            // Its reply comes after all that the server has sent so far, such as the other's move.
            match self.request(Request::Table).await {
                Ok(_) | Err(Error::Refused { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let is_meant = |(game, _): &(&Snapshot, Side)| meant.is_none_or(|id| id == game.game);
        self.table.in_play().filter(is_meant).ok_or_else(|| match self.table.game {
            Some(_) => Error::refused(Refusal::GameOver, "The game is over."),
            None => Error::refused(Refusal::NotNow, "No game has begun."),
        })
    }

    async fn ask<A: 'static>(&mut self, question: Question<A>) -> Result<A, Error> {
        self.settle().await?;
        self.require_room()?;
        self.send(&question);
        loop {
            let heard = self.read_ahead().await?;
            let Some(answer) = question.answer(heard) else { continue };
            if matches!(heard, ServerMessage::Refused { .. } | ServerMessage::Reply { .. }) {
                self.unread.pop_back();
            }
            return answer.map_err(Error::of);
        }
    }

    fn send<A: 'static>(&mut self, question: &Question<A>) {
        self.net.send(question.message.clone());
        self.open = Some(question.unheeded());
    }

    /// Waits out the answer to a call that was cancelled.
    async fn settle(&mut self) -> Result<(), Error> {
        while self.open.is_some() {
            self.require_room()?;
            self.read_ahead().await?;
        }
        Ok(())
    }

    /// Receives a message, and keeps it for `next`.
    async fn read_ahead(&mut self) -> Result<&ServerMessage, Error> {
        let heard = self.receive().await?;
        Ok(self.unread.push_back_mut(heard))
    }

    fn require_room(&self) -> Result<(), Error> {
        if self.unread.len() < MOST_UNREAD { Ok(()) } else { Err(Error::Unread) }
    }

    /// Notes what follows if `heard` answers the open question.
    fn close_question(&mut self, heard: &ServerMessage) {
        use ClientMessage::{BotMatch, Claim, Host, Join, Match, Play};
        let Some(answer) = self.open.as_ref().and_then(|open| open.answer(heard)) else { return };
        match (self.open.take().map(|open| open.message), answer) {
            (
                Some(Play { .. } | Host { .. } | Join { .. } | Match { .. } | BotMatch { .. }),
                Ok(()),
            ) => self.table.sit_down(),
            // Someone else may have called the game off, and the claim's refusal be on its way.
            (Some(Claim { .. }), _) if *heard == ServerMessage::Cancelled && self.version >= 2 => {
                self.send(&question::any(Request::Table));
            }
            _ => {}
        }
    }

    async fn receive(&mut self) -> Result<ServerMessage, Error> {
        loop {
            match self.net.next().await {
                NetEvent::Message(heard) => {
                    self.close_question(&heard);
                    self.table.hear(&heard);
                    return Ok(heard);
                }
                NetEvent::Failed(failure) => {
                    return Err(match Error::of(failure) {
                        Error::Other { text } => Error::Disconnected { text },
                        error => error,
                    });
                }
                NetEvent::Lost | NetEvent::Back => {}
            }
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("game", &self.table.game).finish_non_exhaustive()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.net.send(ClientMessage::Leave);
    }
}

fn is_end(message: &ServerMessage) -> bool {
    matches!(message, ServerMessage::Ended { .. } | ServerMessage::Cancelled)
}

fn new_seat() -> SeatToken {
    SeatToken(rand::random())
}
