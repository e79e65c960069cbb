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

use super::Outbox;
use super::cipher::Cipher;

/// Enough for a move many times over. The buffer grows only for a frame that needs it.
const BUFFER: usize = 128;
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
    /// With what has been read of the first record.
    Awaited(Arc<ServerConfig>, BytesMut),
    /// With room to read records into.
    Encrypted(BytesMut),
}

impl TcpTransport {
    /// Wraps a socket from which nothing has been read, and on which the client may speak `tls`.
    pub(crate) fn new(socket: TcpStream, tls: Option<Arc<ServerConfig>>) -> Self {
        let (socket, writer) = socket.into_split();
        let security = tls.map_or(Security::None, |tls| Security::Awaited(tls, BytesMut::new()));
        Self {
            socket,
            incoming: BytesMut::new(),
            security,
            outbox: Arc::new(Outbox::for_frames(writer)),
        }
    }

    /// Reads once. Cancelling it loses nothing.
    async fn read(&mut self) -> io::Result<()> {
        let unread = match &mut self.security {
            Security::None => &mut self.incoming,
            Security::Awaited(_, records) | Security::Encrypted(records) => records,
        };
        unread.reserve(BUFFER);
        if self.socket.read_buf(unread).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut is_first = false;
        if let Security::Awaited(tls, records) = &mut self.security
            && let Some(cipher) = Cipher::start(tls, records)?
        {
            self.outbox.set_cipher(cipher);
            (self.security, is_first) = (Security::Encrypted(std::mem::take(records)), true);
        }
        let Security::Encrypted(records) = &mut self.security else { return Ok(()) };
        let decrypt = |cipher: &mut Cipher| {
            (cipher.decrypt(records, &mut self.incoming), cipher.has_unsent())
        };
        let (decrypted, has_answer) = self.outbox.with_cipher(decrypt).unwrap_or((Ok(()), false));
        if is_first {
            *records = BytesMut::new()
        } else {
            records.clear()
        }
        if has_answer {
            // The handshake's reply, or an alert that says what was wrong.
            Box::pin(self.outbox.write_all()).await?;
        }
        decrypted
    }
}

impl Transport for TcpTransport {
    async fn receive(&mut self) -> Result<Received, Broken> {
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
        self.outbox.with_cipher(Cipher::say_goodbye);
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
