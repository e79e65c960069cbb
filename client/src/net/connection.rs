//! One TCP connection to a server: the handshake, then messages.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::select_ok;
use futures_util::{SinkExt, StreamExt};
use nim_protocol::{
    ClientCodec, ClientMessage, CloseReason, FrameError, MAGIC, ServerId, ServerInfo,
    ServerMessage, VERSION,
};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::codec::Framed;

use super::Address;
use crate::failure::Failure;
use crate::home::Home;

const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(5);
/// The server pings every four seconds at the least.
const SILENCE_LIMIT: Duration = Duration::from_secs(12);
/// The head start that each of a host's addresses has on the next.
const STAGGER: Duration = Duration::from_millis(100);
const NOT_NIM: &str = "does not answer as a Nim server; check the address and the port";

/// Who is connecting.
#[derive(Clone, Default)]
pub(crate) struct Caller {
    pub(crate) home: Home,
    /// The name to play under; `None` changes nothing on the server.
    pub(crate) name: Option<String>,
    /// The only server that will do, when coming back to a game.
    pub(crate) expects: Option<ServerId>,
}

/// Why a connection did not open, or ended.
pub(crate) enum Broken {
    /// Trying again may work.
    ForNow(Failure),
    /// Trying again will not.
    ForGood(Failure),
}

impl From<Broken> for Failure {
    fn from(broken: Broken) -> Self {
        let (Broken::ForNow(failure) | Broken::ForGood(failure)) = broken;
        failure
    }
}

/// A connection that has finished its handshake.
pub(crate) struct Connection {
    wire: Wire,
    pub(crate) server: ServerInfo,
    /// The player's name, as the server made it unique.
    pub(crate) name: Option<String>,
    pub(crate) peer: SocketAddr,
}

struct Wire {
    frames: Framed<TcpStream, ClientCodec>,
    address: Address,
    heard_at: Instant,
}

impl Connection {
    /// Connects and shakes hands, within a few seconds or not at all.
    pub(crate) async fn open(address: &Address, caller: &Caller) -> Result<Self, Broken> {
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
            Broken::ForNow(Failure::Unfinished(sentence))
        })?;
        let frames = Framed::new(socket, ClientCodec::default());
        let mut wire = Wire { frames, address: address.clone(), heard_at: Instant::now() };
        let shaken = timeout_at(deadline, wire.shake(caller)).await;
        let (server, name) = shaken.map_err(|_| Broken::ForNow(wire.complaint(NOT_NIM)))??;
        Ok(Self { wire, server, name, peer })
    }

    /// The address as it was asked for.
    pub(crate) fn address(&self) -> &Address {
        &self.wire.address
    }

    /// Sends one message.
    pub(crate) async fn send(&mut self, message: &ClientMessage) -> Result<(), Broken> {
        self.wire.send(message).await
    }

    /// The next message other than a ping. Cancelling it loses no message.
    pub(crate) async fn receive(&mut self) -> Result<ServerMessage, Broken> {
        loop {
            match self.wire.receive().await.unwrap_or_else(|| Err(self.wire.lost()))? {
                ServerMessage::Ping => self.wire.send(&ClientMessage::Pong).await?,
                ServerMessage::Closing { reason: CloseReason::ShuttingDown, .. }
                    if !self.server.stores =>
                {
                    let what =
                        "has shut down, and keeps no games; start it again to play a new one";
                    return Err(Broken::ForGood(self.wire.complaint(what)));
                }
                ServerMessage::Closing { reason, text } => return Err(closed(reason, text)),
                message => return Ok(message),
            }
        }
    }

    /// Sends a question and returns its answer. A refusal is a failure.
    pub(crate) async fn ask(&mut self, question: &ClientMessage) -> Result<ServerMessage, Failure> {
        self.wire.heard_at = Instant::now();
        self.send(question).await?;
        loop {
            match self.receive().await? {
                ServerMessage::Paused { .. } => {}
                ServerMessage::Refused { reason, text } => {
                    return Err(Failure::refused(reason, text));
                }
                answer => return Ok(answer),
            }
        }
    }

    /// Hangs up, and waits until the server has read all that was sent.
    pub(super) async fn close(mut self) {
        if SinkExt::<&ClientMessage>::close(&mut self.wire.frames).await.is_ok() {
            while let Some(Ok(_)) = self.wire.frames.next().await {}
        }
    }
}

impl Wire {
    async fn shake(&mut self, caller: &Caller) -> Result<(ServerInfo, Option<String>), Broken> {
        self.send(&ClientMessage::Hello { magic: MAGIC.into(), oldest: VERSION, newest: VERSION })
            .await?;
        let (server, offered) = match self.receive().await {
            Some(Ok(ServerMessage::Welcome { server, secret, .. })) => (server, secret),
            Some(Ok(ServerMessage::Closing { reason, text })) => return Err(closed(reason, text)),
            Some(Ok(ServerMessage::Incompatible { oldest, newest })) => {
                let (theirs, end) =
                    if oldest > VERSION { (oldest, "this client") } else { (newest, "the server") };
                let what = format!(
                    "speaks version {theirs} of the protocol and this client version {VERSION}; upgrade {end}"
                );
                return Err(Broken::ForGood(self.complaint(&what)));
            }
            _ => return Err(Broken::ForNow(self.complaint(NOT_NIM))),
        };
        if caller.expects.is_some_and(|id| id != server.id) {
            return Err(Broken::ForGood(
                self.complaint("is no longer the server that had your game; start a new one"),
            ));
        }
        let secret = caller.home.secret_for(server.id, offered).map_err(Broken::ForGood)?;
        self.send(&ClientMessage::Identify { secret, name: caller.name.clone() }).await?;
        match self.receive().await.unwrap_or_else(|| Err(self.lost()))? {
            ServerMessage::Identified { name } => Ok((server, name)),
            ServerMessage::Closing { reason, text } => Err(closed(reason, text)),
            _ => Err(Broken::ForGood(Failure::confused())),
        }
    }

    async fn send(&mut self, message: &ClientMessage) -> Result<(), Broken> {
        match timeout_at(Instant::now() + SILENCE_LIMIT, self.frames.send(message)).await {
            Ok(Ok(())) => Ok(()),
            _ => Err(self.lost()),
        }
    }

    /// The next frame, or `None` once the link has closed or fallen silent.
    async fn receive(&mut self) -> Option<Result<ServerMessage, Broken>> {
        let frame = timeout_at(self.heard_at + SILENCE_LIMIT, self.frames.next()).await.ok()??;
        self.heard_at = Instant::now();
        match frame {
            Ok(message) => Some(Ok(message)),
            Err(FrameError::Io(_)) => None,
            Err(_) => Some(Err(Broken::ForGood(Failure::confused()))),
        }
    }

    fn lost(&self) -> Broken {
        Broken::ForNow(self.complaint("stopped answering; check the network and try again"))
    }

    fn complaint(&self, what: &str) -> Failure {
        Failure::Unfinished(format!("The server at {} {what}.", self.address))
    }
}

fn closed(reason: CloseReason, text: String) -> Broken {
    match reason {
        CloseReason::BadName => Broken::ForGood(Failure::Usage(text)),
        CloseReason::SeatTaken | CloseReason::Malformed => {
            Broken::ForGood(Failure::Unfinished(text))
        }
        _ => Broken::ForNow(Failure::Unfinished(text)),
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
