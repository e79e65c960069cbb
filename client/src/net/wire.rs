//! Frames over one socket, with or without TLS.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::select_ok;
use nim_protocol::{
    ClientCodec, ClientMessage, FrameError, MAX_SERVER_FRAME, ServerMessage, VERSION,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_rustls::client::TlsStream;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};
use tokio_util::either::Either;

use super::address::Address;
use super::tls;
use crate::failure::Failure;

/// The server pings every four seconds at the least.
const SILENCE_LIMIT: Duration = Duration::from_secs(12);
/// The head start that each of a host's addresses has on the next.
const STAGGER: Duration = Duration::from_millis(100);

/// A socket, and the frames on their way through it.
pub(super) struct Wire {
    socket: Either<TcpStream, Box<TlsStream<TcpStream>>>,
    /// The fingerprint of the server's key, if the link is encrypted.
    pub(super) key: Option<String>,
    pub(super) version: u16,
    pub(super) address: Address,
    pub(super) peer: SocketAddr,
    /// Whether the server runs on this computer, at whichever of its addresses.
    pub(super) is_local: bool,
    pub(super) heard_at: Instant,
    unread: BytesMut,
    unsent: BytesMut,
}

impl Wire {
    /// Connects in plain TCP, by `deadline` or not at all.
    pub(super) async fn dial(address: &Address, deadline: Instant) -> Result<Self, Failure> {
        let dialled = timeout_at(deadline, first_to_answer(address))
            .await
            .unwrap_or_else(|late| Err(late.into()));
        let (socket, peer) = dialled.map_err(|error| {
            let why = match error.kind() {
                ErrorKind::ConnectionRefused => "nothing is listening there".into(),
                ErrorKind::TimedOut => "no answer".into(),
                ErrorKind::HostUnreachable => "no computer answers there".into(),
                ErrorKind::NetworkUnreachable => "this computer is on no network that leads there".into(),
                _ => error.to_string(),
            };
            let checks = match address {
                _ if error.kind() == ErrorKind::NetworkUnreachable => "and this computer's Wi-Fi or cable",
                Address::Ip(address) if address.ip().is_loopback() => "and that the server is running",
                _ => "that the server is running, and that its computer's firewall lets it be reached",
            };
            let sentence = format!("Cannot reach a Nim server at {address} ({why}); check the address, {checks}.");
            Failure::Unreachable(sentence)
        })?;
        Ok(Self {
            is_local: socket.local_addr().is_ok_and(|local| local.ip() == peer.ip()),
            socket: Either::Left(socket),
            key: None,
            version: VERSION,
            address: address.clone(),
            peer,
            heard_at: Instant::now(),
            unread: BytesMut::new(),
            unsent: BytesMut::new(),
        })
    }

    /// The same wire in TLS, if the server will have it. Nothing may have been sent yet.
    pub(super) async fn secured(self) -> Option<Self> {
        let Either::Left(socket) = self.socket else { return Some(self) };
        let (stream, key) = tls::secure(socket).await.ok()?;
        Some(Self { socket: Either::Right(Box::new(stream)), key: Some(key), ..self })
    }

    /// Sends one message. Cancelling it leaves the rest of the frame to go before the next.
    pub(super) async fn send(&mut self, message: &ClientMessage) -> Result<(), Failure> {
        ClientCodec::default().encode(message, &mut self.unsent).map_err(|_| self.lost())?;
        let writing = async {
            self.socket.write_all_buf(&mut self.unsent).await?;
            self.socket.flush().await
        };
        let written = timeout_at(Instant::now() + SILENCE_LIMIT, writing).await;
        written.ok().and_then(Result::ok).ok_or_else(|| self.lost())
    }

    /// The next message that this version knows. A link that has closed or fallen silent is lost.
    pub(super) async fn receive(&mut self) -> Result<ServerMessage, Failure> {
        loop {
            match ClientCodec::for_version(self.version).decode(&mut self.unread) {
                Ok(Some(message)) => return Ok(message),
                Err(FrameError::Unknown { .. }) => {}
                Err(_) => return Err(Failure::confused()),
                Ok(None) => {
                    self.unread.reserve(MAX_SERVER_FRAME);
                    let reading = self.socket.read_buf(&mut self.unread);
                    let Ok(Ok(1..)) = timeout_at(self.heard_at + SILENCE_LIMIT, reading).await
                    else {
                        return Err(self.lost());
                    };
                    self.heard_at = Instant::now();
                }
            }
        }
    }

    /// Hangs up, and waits until the server has read all that was sent.
    pub(super) async fn close(mut self) {
        if self.socket.shutdown().await.is_ok() {
            while self.receive().await.is_ok() {}
        }
    }

    fn lost(&self) -> Failure {
        self.address.unreachable("stopped answering; check the network and try again")
    }
}

async fn first_to_answer(address: &Address) -> io::Result<(TcpStream, SocketAddr)> {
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
