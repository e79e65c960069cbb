//! A two-way stream of messages, whatever carries it.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, ready};
use std::time::Duration;

use nim_protocol::{ClientMessage, FrameError, ServerCodec};
use rustls::ServerConfig;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use super::Outbox;
use super::cipher::Cipher;

/// The most that is read at once, which is room for many moves.
const READ_BYTES: usize = 512;
/// How long a closing socket listens on, so that unread input cannot reset away our last words.
const LINGER: Duration = Duration::from_millis(500);

/// One message as it arrived.
pub(crate) enum Received {
    Message(ClientMessage),
    /// One of a later version, with its id if it has one.
    Unknown(Option<u32>),
}

/// Why no more messages will come.
#[derive(Debug)]
pub(crate) enum Broken {
    Closed,
    Malformed(String),
    TooLarge(String),
}

impl From<io::Error> for Broken {
    fn from(_: io::Error) -> Self {
        Self::Closed
    }
}

/// Frames over TCP, or JSON over a WebSocket.
pub(crate) trait Transport: Send {
    /// The next message. Cancelling it loses nothing.
    fn receive(&mut self) -> impl Future<Output = Result<Received, Broken>> + Send;

    /// Where messages wait to be written.
    fn outbox(&self) -> &Arc<Outbox>;

    /// Writes all that is in the outbox.
    fn flush(&mut self) -> impl Future<Output = Result<(), Broken>> + Send;

    /// Ends the link in an orderly way.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

/// Frames over TCP or TLS, without the large buffers that `Framed` keeps.
pub(crate) struct TcpTransport {
    socket: OwnedReadHalf,
    incoming: BytesMut,
    /// The TLS that the client speaks, while `incoming` holds no more than a part of its first record.
    awaited: Option<Arc<ServerConfig>>,
    outbox: Arc<Outbox>,
}

impl TcpTransport {
    /// Wraps a socket from which nothing has been read, and on which the client may speak `tls`.
    pub(crate) fn new(socket: TcpStream, tls: Option<Arc<ServerConfig>>) -> Self {
        let (socket, writer) = socket.into_split();
        Self {
            socket,
            incoming: BytesMut::new(),
            awaited: tls,
            outbox: Arc::new(Outbox::for_frames(writer)),
        }
    }

    /// Reads once. Cancelling it loses nothing.
    async fn read(&mut self) -> io::Result<()> {
        let (taken, has_answer) = poll_fn(|context| {
            let mut room = [MaybeUninit::uninit(); READ_BYTES];
            let mut fresh = ReadBuf::uninit(&mut room);
            ready!(Pin::new(&mut self.socket).poll_read(context, &mut fresh))?;
            Poll::Ready(match fresh.filled_mut() {
                [] => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
                fresh => Ok(self.take_in(fresh)),
            })
        })
        .await?;
        if has_answer {
            Box::pin(self.outbox.write_all()).await?;
        }
        taken
    }

    /// Adds what the `fresh` bytes hold to `incoming`. Says whether TLS has something to answer, even to a fault.
    fn take_in(&mut self, fresh: &mut [u8]) -> (io::Result<()>, bool) {
        let Some(tls) = &self.awaited else {
            return self.outbox.decrypt(fresh, &mut self.incoming);
        };
        self.incoming.extend_from_slice(fresh);
        match Cipher::start(tls, &self.incoming) {
            Ok(Some(cipher)) => self.outbox.set_cipher(cipher),
            unstarted => return (unstarted.map(drop), false),
        }
        self.awaited = None;
        self.outbox.decrypt(&mut std::mem::take(&mut self.incoming), &mut self.incoming)
    }
}

impl Transport for TcpTransport {
    async fn receive(&mut self) -> Result<Received, Broken> {
        while self.awaited.is_some() {
            self.read().await?;
        }
        loop {
            match ServerCodec::for_version(self.outbox.version()).decode(&mut self.incoming) {
                Ok(Some(message)) => return Ok(Received::Message(message)),
                Err(FrameError::Unknown { id, .. }) => return Ok(Received::Unknown(id)),
                Ok(None) if self.incoming.is_empty() => self.incoming = BytesMut::new(),
                Ok(None) => {}
                Err(FrameError::Io(_)) => return Err(Broken::Closed),
                Err(error @ FrameError::TooLarge { .. }) => {
                    return Err(Broken::TooLarge(error.to_string()));
                }
                Err(error) => return Err(Broken::Malformed(error.to_string())),
            }
            self.read().await?;
        }
    }

    fn outbox(&self) -> &Arc<Outbox> {
        &self.outbox
    }

    async fn flush(&mut self) -> Result<(), Broken> {
        if self.awaited.is_some() {
            return Err(Broken::Closed);
        }
        Ok(self.outbox.write_all().await?)
    }

    async fn close(&mut self) {
        self.outbox.say_goodbye();
        if self.outbox.write_all().await.is_ok() {
            hang_up(&mut self.socket).await;
        }
    }
}

/// Says that no more will be written, and gives the peer a moment to read what was.
pub(crate) async fn hang_up(socket: &mut OwnedReadHalf) {
    if SockRef::from(socket.as_ref()).shutdown(Shutdown::Write).is_ok() {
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

#[cfg(test)]
mod tests {
    use nim_protocol::ClientCodec;
    use tokio::io::AsyncWriteExt;
    use tokio::net::TcpListener;
    use tokio_util::codec::Encoder;

    use super::*;

    #[tokio::test]
    async fn a_message_longer_than_a_read_arrives_whole_and_leaves_no_buffer_behind() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut peer = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let mut transport = TcpTransport::new(listener.accept().await.unwrap().0, None);
        let long = ClientMessage::Say { text: "a".repeat(READ_BYTES + 1) };
        let mut frame = BytesMut::new();
        ClientCodec::default().encode(&long, &mut frame).unwrap();
        peer.write_all(&frame).await.unwrap();
        drop(peer);

        assert!(matches!(transport.receive().await, Ok(Received::Message(read)) if read == long));
        assert!(matches!(transport.receive().await, Err(Broken::Closed)));
        assert!(!transport.incoming.try_reclaim(1));
    }
}
