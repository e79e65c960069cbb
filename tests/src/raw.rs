//! A client that speaks the wire protocol itself, and so can say anything.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use nim_protocol::{
    ClientCodec, ClientMessage, GameId, MAGIC, Refusal, SeatToken, Secret, ServerMessage, Snapshot,
    VERSION, Wish,
};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use crate::PATIENCE;

/// A token that no seat has.
pub fn random_token() -> SeatToken {
    SeatToken(rand::random())
}

/// One blocking connection.
pub struct Raw {
    /// The socket, for writing what is no message at all.
    pub socket: TcpStream,
    unread: BytesMut,
}

impl Raw {
    /// Connects, and says nothing.
    pub fn connect(address: &str) -> io::Result<Self> {
        let socket = TcpStream::connect(address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Self { socket, unread: BytesMut::new() })
    }

    /// Connects as a new player.
    #[track_caller]
    pub fn new_player(address: &str, name: &str) -> Self {
        Self::identify(address, Secret(rand::random()), name).expect("the server lets us in")
    }

    /// Connects as the player whom `secret` names, or returns the server's last word.
    pub fn identify(
        address: &str,
        secret: Secret,
        name: &str,
    ) -> Result<Self, Option<ServerMessage>> {
        let mut raw = Self::connect(address).map_err(|_| None)?;
        raw.send(&ClientMessage::Hello { magic: MAGIC.into(), oldest: VERSION, newest: VERSION });
        raw.send(&ClientMessage::Identify { secret, name: Some(name.into()) });
        loop {
            match raw.next_message() {
                Some(ServerMessage::Welcome { .. }) => {}
                Some(ServerMessage::Identified { .. }) => return Ok(raw),
                other => return Err(other),
            }
        }
    }

    /// A message as the bytes of its frame.
    pub fn frame(message: &ClientMessage) -> BytesMut {
        let mut frame = BytesMut::new();
        ClientCodec::default().encode(message, &mut frame).expect("it fits");
        frame
    }

    /// A move in a game with one pile.
    pub fn take(game: GameId, turn: u32, count: u32) -> ClientMessage {
        ClientMessage::Move { game, turn, wish: Wish { pile: None, count } }
    }

    /// Sends a message. A closed connection shows at the next read.
    pub fn send(&mut self, message: &ClientMessage) {
        let _ = self.socket.write_all(&Self::frame(message));
    }

    /// The next message other than a ping, or `None` once the connection has closed.
    #[track_caller]
    pub fn next_message(&mut self) -> Option<ServerMessage> {
        let mut chunk = [0; 4096];
        loop {
            match ClientCodec::default()
                .decode(&mut self.unread)
                .expect("the server's frames are sound")
            {
                Some(ServerMessage::Ping) => self.send(&ClientMessage::Pong),
                Some(message) => return Some(message),
                None => match self.socket.read(&mut chunk) {
                    Ok(count) if count > 0 => self.unread.extend(&chunk[..count]),
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                        panic!("the server says nothing")
                    }
                    _ => return None,
                },
            }
        }
    }

    /// The next message.
    #[track_caller]
    pub fn receive(&mut self) -> ServerMessage {
        self.next_message().expect("the connection is open")
    }

    /// Sends a message, and returns the next one.
    #[track_caller]
    pub fn ask(&mut self, message: &ClientMessage) -> ServerMessage {
        self.send(message);
        self.receive()
    }

    /// The next message, which must be a snapshot.
    #[track_caller]
    pub fn snapshot(&mut self) -> Snapshot {
        match self.receive() {
            ServerMessage::Snapshot(snapshot) => *snapshot,
            other => panic!("not a snapshot: {other:?}"),
        }
    }

    /// Sends a message that must be refused, and returns why it was.
    #[track_caller]
    pub fn refusal(&mut self, message: &ClientMessage) -> Refusal {
        match self.ask(message) {
            ServerMessage::Refused { reason, .. } => reason,
            other => panic!("{message:?} got {other:?}"),
        }
    }
}
