//! A connection that does no more than the load needs: it may skip TLS, or talk to the relay.

use std::io;

use nim_protocol::{
    ClientCodec, ClientMessage, GameId, MAGIC, Reply, Request, Secret, ServerMessage, VERSION,
};
use nim_tests::{Raw, credulous_tls};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;
use tokio_util::either::Either;

/// Put before an address, it has the connection use TLS.
pub const TLS: &str = "tls://";

/// One connection.
pub struct Peer {
    socket: Either<TcpStream, Box<TlsStream<TcpStream>>>,
    unread: BytesMut,
}

impl Peer {
    pub async fn connect(address: &str) -> io::Result<Self> {
        let socket = TcpStream::connect(address.trim_start_matches(TLS)).await?;
        socket.set_nodelay(true)?;
        let socket = match address.starts_with(TLS).then(credulous_tls) {
            Some((config, name)) => {
                Either::Right(TlsConnector::from(config).connect(name, socket).await?.into())
            }
            None => Either::Left(socket),
        };
        Ok(Self { socket, unread: BytesMut::new() })
    }

    /// Shakes hands as a new player, in the first version of the protocol.
    pub async fn enter(address: &str, name: String) -> io::Result<Self> {
        Self::identify(address, VERSION, Secret(rand::random()), Some(name)).await
    }

    pub async fn identify(
        address: &str,
        newest: u16,
        secret: Secret,
        name: Option<String>,
    ) -> io::Result<Self> {
        let mut player = Self::connect(address).await?;
        player.send(&ClientMessage::Hello { magic: MAGIC.into(), oldest: VERSION, newest }).await?;
        player.send(&ClientMessage::Identify { secret, name }).await?;
        player
            .wait_for(|message| matches!(message, ServerMessage::Identified { .. }).then_some(()))
            .await?;
        Ok(player)
    }

    pub async fn ask(&mut self, request: Request) -> io::Result<Reply> {
        self.send(&ClientMessage::Ask { id: 0, request }).await?;
        self.wait_for(|message| match message {
            ServerMessage::Reply { reply, .. } => Some(reply.clone()),
            _ => None,
        })
        .await
    }

    pub async fn send(&mut self, message: &ClientMessage) -> io::Result<()> {
        self.write(&Raw::frame(message)).await
    }

    pub async fn write(&mut self, frame: &[u8]) -> io::Result<()> {
        self.socket.write_all(frame).await?;
        // TLS may hold the bytes back, and nothing else would send them.
        self.socket.flush().await
    }

    async fn read(&mut self) -> io::Result<()> {
        self.unread.reserve(256);
        match self.socket.read_buf(&mut self.unread).await? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    }

    /// Reads on to the message that `pick` wants. A refusal is an error.
    pub async fn wait_for<T>(
        &mut self,
        pick: impl Fn(&ServerMessage) -> Option<T>,
    ) -> io::Result<T> {
        loop {
            match ClientCodec::default().decode(&mut self.unread).map_err(io::Error::other)? {
                None => self.read().await?,
                Some(ServerMessage::Ping) => self.send(&ClientMessage::Pong).await?,
                Some(ServerMessage::Refused { text, .. } | ServerMessage::Closing { text, .. }) => {
                    return Err(io::Error::other(text));
                }
                Some(message) => match pick(&message) {
                    Some(picked) => return Ok(picked),
                    None => continue,
                },
            }
        }
    }

    pub async fn new_game(&mut self) -> io::Result<GameId> {
        self.wait_for(|message| {
            if let ServerMessage::Snapshot(snapshot) = message { Some(snapshot.game) } else { None }
        })
        .await
    }

    /// Waits to see the move of `turn`: from the relay, that is the very frame that was sent.
    pub async fn see(&mut self, turn: u32, relayed: Option<&[u8]>) -> io::Result<()> {
        let Some(frame) = relayed else {
            return self
                .wait_for(|message| {
                    matches!(*message, ServerMessage::Moved { turn: seen, .. } if seen == turn)
                        .then_some(())
                })
                .await;
        };
        while self.unread.len() < frame.len() {
            self.read().await?;
        }
        let intact = self.unread == frame;
        self.unread.clear();
        if intact { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}
