//! A two-way stream of messages, whatever carries it.

use std::io;
use std::net::Shutdown;
use std::sync::Arc;
use std::time::Duration;

use nim_protocol::{ClientMessage, FrameError, ServerCodec};
use rustls::ServerConfig;
use socket2::SockRef;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use super::cipher::Cipher;
use super::{BUFFER, Outbox};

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

/// Frames over TCP or TLS, with far smaller buffers than `Framed` keeps.
pub(crate) struct TcpTransport {
    socket: OwnedReadHalf,
    incoming: BytesMut,
    security: Security,
    outbox: Arc<Outbox>,
}

/// What comes between the socket and the frames.
enum Security {
    None,
    /// What has been read so far is of the first record.
    Awaited(Arc<ServerConfig>),
    Encrypted,
}

impl TcpTransport {
    /// Wraps a socket from which nothing has been read, and on which the client may speak `tls`.
    pub(crate) fn new(socket: TcpStream, tls: Option<Arc<ServerConfig>>) -> Self {
        let (socket, writer) = socket.into_split();
        let security = tls.map_or(Security::None, Security::Awaited);
        Self {
            socket,
            incoming: BytesMut::new(),
            security,
            outbox: Arc::new(Outbox::for_frames(writer)),
        }
    }

    /// Reads once. Cancelling it loses nothing.
    async fn read(&mut self) -> io::Result<()> {
        let mut start = self.incoming.len();
        self.incoming.reserve(BUFFER);
        if self.socket.read_buf(&mut self.incoming).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        match &self.security {
            Security::None => return Ok(()),
            Security::Awaited(tls) => {
                let Some(cipher) = Cipher::start(tls, &self.incoming)? else { return Ok(()) };
                self.outbox.set_cipher(cipher);
                (self.security, start) = (Security::Encrypted, 0);
            }
            Security::Encrypted => {}
        }
        let (decrypted, has_answer) = self.outbox.decrypt(&mut self.incoming, start);
        if has_answer {
            // The handshake is all that needs so much room.
            self.incoming = self.incoming[..].into();
            Box::pin(self.outbox.write_all()).await?;
        }
        decrypted
    }
}

impl Transport for TcpTransport {
    async fn receive(&mut self) -> Result<Received, Broken> {
        while matches!(self.security, Security::Awaited(_)) {
            self.read().await?;
        }
        loop {
            match ServerCodec::for_version(self.outbox.version()).decode(&mut self.incoming) {
                Ok(Some(message)) => return Ok(Received::Message(message)),
                Err(FrameError::Unknown { id, .. }) => return Ok(Received::Unknown(id)),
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
        if matches!(self.security, Security::Awaited(..)) {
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
