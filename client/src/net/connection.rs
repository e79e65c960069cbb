//! One TCP connection to a server: the handshake, then messages.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::select_ok;
use nim_protocol::{
    ClassState, ClientCodec, ClientMessage, CloseReason, FrameError, MAGIC, MAX_SERVER_FRAME,
    NEWEST_VERSION, Reply, Request, ServerId, ServerInfo, ServerMessage, VERSION,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use self::NetError::{Permanent, Temporary};
use super::Address;
use crate::console;
use crate::data::DataFolder;
use crate::failure::Failure;

const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(5);
/// The server pings every four seconds at the least.
const SILENCE_LIMIT: Duration = Duration::from_secs(12);
/// The head start that each of a host's addresses has on the next.
const STAGGER: Duration = Duration::from_millis(100);
const NOT_NIM: &str = "does not answer as a Nim server; check the address and the port";
const KEEPS_NOTHING: &str = "has shut down, and keeps no games; start it again to play a new one";
const LAPSED: &str = "no longer knows the player who was signed in here, so this client has signed out; nim-client sign-in CODE signs in again";

/// Who is connecting.
#[derive(Clone, Default)]
pub(crate) struct Identity {
    pub(crate) data: DataFolder,
    /// The name to play under; `None` changes nothing on the server.
    pub(crate) name: Option<String>,
    /// Whether `name` is also for a player who has signed in.
    pub(crate) renames: bool,
    /// The only server that will do, when coming back to a game.
    pub(crate) expects: Option<ServerId>,
}

impl Identity {
    /// The player whose secrets are in `data`, under the name that each server has for them.
    pub(crate) fn of(data: &DataFolder) -> Self {
        Self { data: data.clone(), ..Self::default() }
    }
}

/// Why a connection did not open, or ended.
pub(crate) enum NetError {
    /// Trying again may work.
    Temporary(Failure),
    /// Trying again will not.
    Permanent(Failure),
}

impl From<NetError> for Failure {
    fn from(error: NetError) -> Self {
        let (Temporary(failure) | Permanent(failure)) = error;
        failure
    }
}

/// A connection that has finished its handshake.
pub(crate) struct Connection {
    wire: Wire,
    pub(crate) server: ServerInfo,
    /// The player's name, as the server made it unique.
    pub(crate) name: Option<String>,
    /// Whether the player has signed in, rather than being the client's own.
    pub(crate) is_signed_in: bool,
    /// How a pupil's class stood, if that was heard while waiting for an answer.
    pub(crate) class: Option<Box<ClassState>>,
    pub(crate) peer: SocketAddr,
    pub(crate) identity: Identity,
    /// The server itself, if it is inside this client. It stops when this is dropped.
    pub(crate) embedded: Option<nim_server::Server>,
}

struct Wire {
    socket: TcpStream,
    codec: ClientCodec,
    version: u16,
    unread: BytesMut,
    unsent: BytesMut,
    address: Address,
    heard_at: Instant,
}

impl Connection {
    /// Connects and shakes hands, within a few seconds or not at all.
    pub(crate) async fn open(address: &Address, identity: &Identity) -> Result<Self, NetError> {
        let deadline = Instant::now() + HANDSHAKE_PATIENCE;
        let dialled =
            timeout_at(deadline, dial(address)).await.unwrap_or_else(|late| Err(late.into()));
        let (socket, peer) = dialled.map_err(|error| {
            let why = match error.kind() {
                ErrorKind::ConnectionRefused => "nothing is listening there".into(),
                ErrorKind::TimedOut => "no answer".into(),
                _ => error.to_string(),
            };
            let sentence = format!("Cannot reach a Nim server at {address} ({why}); check the address, and that the server is running.");
            Temporary(Failure::Unfinished(sentence))
        })?;
        let mut wire = Wire {
            socket,
            codec: ClientCodec::default(),
            version: VERSION,
            unread: BytesMut::new(),
            unsent: BytesMut::new(),
            address: address.clone(),
            heard_at: Instant::now(),
        };
        let shaken = timeout_at(deadline, wire.shake(identity)).await;
        let (server, name, is_signed_in) =
            shaken.map_err(|_| Temporary(wire.complaint(NOT_NIM)))??;
        let identity = identity.clone();
        let mut connection =
            Self { wire, server, name, is_signed_in, class: None, peer, identity, embedded: None };
        if is_signed_in && connection.identity.renames {
            connection.rename().await.map_err(Temporary)?;
        }
        connection.identity.name.take_if(|_| is_signed_in);
        Ok(connection)
    }

    /// Gives a player who has signed in the name that was asked for, or says why not.
    async fn rename(&mut self) -> Result<(), Failure> {
        let wished = self.identity.name.clone().filter(|name| Some(name) != self.name.as_ref());
        let Some(wished) = wished else { return Ok(()) };
        match self.reply_to(Request::Rename { name: wished.clone() }).await? {
            Reply::Rename { name } => {
                if name != wished {
                    console::notice(&format!(
                        "The name {wished} cannot be had, so you are {name}."
                    ));
                }
                self.name = Some(name);
            }
            Reply::Refused { text, .. } => console::notice(&text),
            _ => return Err(Failure::confused()),
        }
        Ok(())
    }

    /// The address as it was asked for.
    pub(crate) fn address(&self) -> &Address {
        &self.wire.address
    }

    /// Sends one message.
    pub(crate) async fn send(&mut self, message: &ClientMessage) -> Result<(), NetError> {
        self.wire.send(message).await
    }

    /// The next message other than a ping. Cancelling it loses no message.
    pub(crate) async fn receive(&mut self) -> Result<ServerMessage, NetError> {
        loop {
            match self.wire.receive().await.unwrap_or_else(|| Err(self.wire.lost()))? {
                ServerMessage::Ping => self.wire.send(&ClientMessage::Pong).await?,
                ServerMessage::Closing { reason, text } => {
                    let for_good = reason == CloseReason::ShuttingDown && !self.server.stores;
                    return Err(match for_good {
                        true => Permanent(self.wire.complaint(KEEPS_NOTHING)),
                        false => closed(reason, text),
                    });
                }
                message => return Ok(message),
            }
        }
    }

    /// Sends a question and returns its answer, after showing any notices. A refusal is a failure.
    pub(crate) async fn ask(&mut self, question: &ClientMessage) -> Result<ServerMessage, Failure> {
        self.ask_with(question, console::notice).await
    }

    /// Whether the server is new enough for [`Self::request`].
    pub(crate) fn has_requests(&self) -> bool {
        self.wire.version > VERSION
    }

    /// Whether a five-letter code can be a class's or a tournament's here.
    pub(crate) fn may_have_classes(&self) -> bool {
        self.has_requests() && !self.server.one_room
    }

    /// Like `ask`, for a request of version 2.
    pub(crate) async fn request(&mut self, request: Request) -> Result<Reply, Failure> {
        match self.reply_to(request).await? {
            Reply::Refused { reason, text } => Err(Failure::refused(reason, text)),
            reply => Ok(reply),
        }
    }

    /// Like `request`, but a refusal is a reply like any other.
    pub(crate) async fn reply_to(&mut self, request: Request) -> Result<Reply, Failure> {
        match self.ask(&ClientMessage::Ask { id: 0, request }).await? {
            ServerMessage::Reply { reply, .. } => Ok(reply),
            _ => Err(Failure::confused()),
        }
    }

    /// Like `ask`, but notices go to `on_notice`.
    pub(crate) async fn ask_with(
        &mut self,
        question: &ClientMessage,
        on_notice: fn(&str),
    ) -> Result<ServerMessage, Failure> {
        self.wire.heard_at = Instant::now();
        self.send(question).await?;
        loop {
            match self.receive().await? {
                ServerMessage::Paused { .. } | ServerMessage::Renamed { .. } => {}
                ServerMessage::Class(state) => self.class = Some(state),
                ServerMessage::Notice { text } => on_notice(&text),
                ServerMessage::Refused { reason, text } => {
                    return Err(Failure::refused(reason, text));
                }
                answer => return Ok(answer),
            }
        }
    }

    /// Hangs up, and waits until the server has read all that was sent.
    pub(crate) async fn close(mut self) {
        if self.wire.socket.shutdown().await.is_ok() {
            while let Some(Ok(_)) = self.wire.receive().await {}
        }
    }

    /// Whether the server runs on this computer, at whichever of its addresses.
    pub(super) fn is_local(&self) -> bool {
        self.wire.socket.local_addr().is_ok_and(|local| local.ip() == self.peer.ip())
    }
}

impl Wire {
    /// Returns the server, the player's name, and whether they have signed in.
    async fn shake(
        &mut self,
        identity: &Identity,
    ) -> Result<(ServerInfo, Option<String>, bool), NetError> {
        let (oldest, newest) = (VERSION, NEWEST_VERSION);
        self.send(&ClientMessage::Hello { magic: MAGIC.into(), oldest, newest }).await?;
        let (version, server, offered) = match self.receive().await {
            Some(Ok(ServerMessage::Welcome { version, server, secret })) => {
                (version, server, secret)
            }
            Some(Ok(ServerMessage::Closing { reason, text })) => return Err(closed(reason, text)),
            Some(Ok(ServerMessage::Incompatible { oldest, newest })) => {
                let (theirs, ours, end) = match oldest > NEWEST_VERSION {
                    true => (oldest, NEWEST_VERSION, "this client"),
                    false => (newest, VERSION, "the server"),
                };
                let what = format!(
                    "speaks version {theirs} of the protocol and this client version {ours}; upgrade {end}"
                );
                return Err(Permanent(self.complaint(&what)));
            }
            _ => return Err(Temporary(self.complaint(NOT_NIM))),
        };
        (self.codec, self.version) = (ClientCodec::for_version(version), version);
        if identity.expects.is_some_and(|id| id != server.id) {
            let what = "is no longer the server that had your game; start a new one";
            return Err(Permanent(self.complaint(what)));
        }
        let (secret, sign_in) = identity.data.secret_for(server.id, offered).map_err(Permanent)?;
        // With a name, a secret that has lapsed would make a new player.
        let name = identity.name.clone().filter(|_| sign_in.is_none());
        self.send(&ClientMessage::Identify { secret, name }).await?;
        loop {
            match self.receive().await.unwrap_or_else(|| Err(self.lost()))? {
                ServerMessage::Identified { name } => {
                    if let Some(lapsed) = sign_in.as_ref().filter(|_| name.is_none()) {
                        lapsed.forget().map_err(Permanent)?;
                        let sentence = self.complaint(LAPSED).to_string();
                        return Err(Permanent(Failure::SignedOut(sentence)));
                    }
                    return Ok((server, name, sign_in.is_some()));
                }
                ServerMessage::Notice { text } => console::notice(&text),
                ServerMessage::Closing { reason, text } => return Err(closed(reason, text)),
                _ => return Err(Permanent(Failure::confused())),
            }
        }
    }

    /// Cancelling it leaves the rest of the frame to go before the next.
    async fn send(&mut self, message: &ClientMessage) -> Result<(), NetError> {
        self.codec.encode(message, &mut self.unsent).map_err(|_| self.lost())?;
        let writing = self.socket.write_all_buf(&mut self.unsent);
        let written = timeout_at(Instant::now() + SILENCE_LIMIT, writing).await;
        written.ok().and_then(Result::ok).ok_or_else(|| self.lost())
    }

    /// The next message that this version knows, or `None` once the link has closed or fallen silent.
    async fn receive(&mut self) -> Option<Result<ServerMessage, NetError>> {
        loop {
            match self.codec.decode(&mut self.unread) {
                Ok(Some(message)) => return Some(Ok(message)),
                Err(FrameError::Unknown { .. }) => {}
                Err(_) => return Some(Err(Permanent(Failure::confused()))),
                Ok(None) => {
                    self.unread.reserve(MAX_SERVER_FRAME);
                    let reading = self.socket.read_buf(&mut self.unread);
                    let count = timeout_at(self.heard_at + SILENCE_LIMIT, reading).await.ok()?;
                    count.ok().filter(|&count| count > 0)?;
                    self.heard_at = Instant::now();
                }
            }
        }
    }

    fn lost(&self) -> NetError {
        Temporary(self.complaint("stopped answering; check the network and try again"))
    }

    fn complaint(&self, what: &str) -> Failure {
        Failure::Unfinished(format!("The server at {} {what}.", self.address))
    }
}

fn closed(reason: CloseReason, text: String) -> NetError {
    match reason {
        CloseReason::BadName => Permanent(Failure::Usage(text)),
        CloseReason::SeatTaken | CloseReason::Malformed => Permanent(Failure::Unfinished(text)),
        _ => Temporary(Failure::Unfinished(text)),
    }
}

async fn dial(address: &Address) -> io::Result<(TcpStream, SocketAddr)> {
    let candidates = address.resolve().await?;
    if candidates.is_empty() {
        return Err(io::Error::other("the name has no address"));
    }
    let attempts = (0..).zip(candidates).map(|(place, peer)| {
        Box::pin(async move {
            if place > 0 {
                sleep(STAGGER * place).await;
            }
            let socket = TcpStream::connect(peer).await?;
            socket.set_nodelay(true)?;
            Ok((socket, peer))
        })
    });
    select_ok(attempts).await.map(|(connected, _)| connected)
}
