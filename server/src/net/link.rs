//! A two-way stream of messages, whatever carries it.

use std::io;
use std::time::Duration;

use nim_protocol::{ClientMessage, FrameError, ServerCodec, ServerMessage};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

/// Enough for a move many times over. A buffer grows past it only for as long as it must.
const BUFFER: usize = 128;
/// How long a closing socket listens on, so that unread input cannot reset away our last words.
const LINGER: Duration = Duration::from_millis(500);

/// Why no more messages will come.
#[derive(Debug)]
pub(crate) enum LinkError {
    Closed,
    Malformed(String),
}

impl From<io::Error> for LinkError {
    fn from(_: io::Error) -> Self {
        Self::Closed
    }
}

/// Frames over TCP, or JSON over a WebSocket.
pub(crate) trait Link: Send {
    /// The next message. Cancelling it loses nothing.
    fn receive(&mut self) -> impl Future<Output = Result<ClientMessage, LinkError>> + Send;

    /// Adds a message to what the next flush writes.
    fn queue(&mut self, message: &ServerMessage);

    /// Writes all that is queued.
    fn flush(&mut self) -> impl Future<Output = Result<(), LinkError>> + Send;

    /// Ends the link in an orderly way.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

/// Frames over TCP, with far smaller buffers than `Framed` keeps.
pub(super) struct TcpLink {
    socket: TcpStream,
    incoming: BytesMut,
    outgoing: BytesMut,
}

impl TcpLink {
    /// Wraps a socket from which nothing has been read.
    pub(super) fn new(socket: TcpStream) -> Self {
        Self { socket, incoming: BytesMut::new(), outgoing: BytesMut::new() }
    }
}

impl Link for TcpLink {
    async fn receive(&mut self) -> Result<ClientMessage, LinkError> {
        loop {
            match ServerCodec::default().decode(&mut self.incoming) {
                Ok(Some(message)) => return Ok(message),
                Ok(None) => {}
                Err(FrameError::Io(_)) => return Err(LinkError::Closed),
                Err(error) => return Err(LinkError::Malformed(error.to_string())),
            }
            self.incoming.reserve(BUFFER);
            if self.socket.read_buf(&mut self.incoming).await? == 0 {
                return Err(LinkError::Closed);
            }
        }
    }

    fn queue(&mut self, message: &ServerMessage) {
        if let Err(error) = ServerCodec::default().encode(message, &mut self.outgoing) {
            tracing::error!(%error, "cannot send a message");
        }
    }

    async fn flush(&mut self) -> Result<(), LinkError> {
        let grown = self.outgoing.len() > BUFFER;
        self.socket.write_all_buf(&mut self.outgoing).await?;
        if grown {
            self.outgoing = BytesMut::new();
        }
        Ok(())
    }

    async fn close(&mut self) {
        hang_up(&mut self.socket).await;
    }
}

/// Says that no more will be written, and gives the peer a moment to read what was.
pub(super) async fn hang_up(socket: &mut TcpStream) {
    if socket.shutdown().await.is_ok() {
        let mut unread = vec![0; 512];
        let drain = async {
            // A flood is not worth listening to.
            for _ in 0..64 {
                if !socket.read(&mut unread).await.is_ok_and(|count| count > 0) {
                    return;
                }
            }
        };
        let _ = tokio::time::timeout(LINGER, drain).await;
    }
}
