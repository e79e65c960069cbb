//! What has yet to be written to one connection.
//!
//! The driver writes to a TCP socket itself whenever the socket has room, which
//! is nearly always and saves waking two tasks for each move. The connection's
//! own task is woken only for what is left over, and for a WebSocket.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use nim_protocol::{Reply, ServerCodec, ServerMessage, VERSION};
use tokio::net::tcp::OwnedWriteHalf;
use tokio_util::bytes::{Buf, BufMut, BytesMut};
use tokio_util::codec::Encoder;

use super::cipher::Cipher;

/// A buffer that has grown past this is given back once it is empty.
const BUFFER_KEPT: usize = 128;

/// Encoded messages, in order, whoever queued them.
pub(crate) struct Outbox {
    /// The socket that takes the backlog as frames. Without one, it is lines of JSON.
    socket: Option<OwnedWriteHalf>,
    /// The version of the protocol that the peer reads.
    version: AtomicU16,
    backlog: Mutex<Backlog>,
}

#[derive(Default)]
struct Backlog {
    bytes: BytesMut,
    /// Here, since it must see the bytes in their order. Reading needs it too.
    cipher: Option<Box<Cipher>>,
    /// Whether anything was queued since [`Outbox::take_spoken`].
    spoken: bool,
    closed: bool,
    task: Option<Waker>,
}

impl Backlog {
    fn is_empty(&self) -> bool {
        self.bytes.is_empty() && !self.cipher.as_ref().is_some_and(|cipher| cipher.has_unsent())
    }
}

/// A socket that is written to without waiting.
struct Eager<'a>(&'a OwnedWriteHalf);

impl Write for Eager<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `message` with its reason as a peer of `version` knows it, if it has a reason.
fn with_known_reason(message: &ServerMessage, version: u16) -> Option<ServerMessage> {
    use ServerMessage::{Closing, Refused};
    Some(match message {
        Closing { reason, text } => {
            Closing { reason: reason.for_version(version), text: text.clone() }
        }
        Refused { reason, text } => {
            Refused { reason: reason.for_version(version), text: text.clone() }
        }
        ServerMessage::Reply { id, reply: Reply::Refused { reason, text } } => {
            let reply = Reply::Refused { reason: reason.for_version(version), text: text.clone() };
            ServerMessage::Reply { id: *id, reply }
        }
        _ => return None,
    })
}

/// Why the connection's task is needed.
pub(crate) enum Call {
    Flush,
    Close,
}

impl Outbox {
    /// For frames over TCP.
    pub(super) fn for_frames(socket: OwnedWriteHalf) -> Self {
        Self { socket: Some(socket), version: VERSION.into(), backlog: Mutex::default() }
    }

    /// For lines of JSON, which the connection's task takes out and sends.
    pub(crate) fn for_json() -> Self {
        Self { socket: None, version: VERSION.into(), backlog: Mutex::default() }
    }

    /// The version of the protocol that was agreed, or the first until one is.
    pub(crate) fn version(&self) -> u16 {
        self.version.load(Ordering::Relaxed)
    }

    /// Notes the version that was agreed.
    pub(crate) fn set_version(&self, version: u16) {
        self.version.store(version, Ordering::Relaxed);
    }

    /// Encrypts all that is written from now on.
    pub(super) fn set_cipher(&self, cipher: Box<Cipher>) {
        self.backlog().cipher = Some(cipher);
    }

    /// Lends out the connection's TLS, if it has any.
    pub(super) fn with_cipher<T>(&self, work: impl FnOnce(&mut Cipher) -> T) -> Option<T> {
        self.backlog().cipher.as_deref_mut().map(work)
    }

    /// Adds a message if the peer can read it, and returns how many bytes were waiting before it.
    pub(crate) fn queue(&self, message: &ServerMessage) -> usize {
        let mut backlog = self.backlog();
        let waiting = backlog.bytes.len();
        if message.since_version() > self.version() {
            return waiting;
        }
        let older = with_known_reason(message, self.version());
        let message = older.as_ref().unwrap_or(message);
        backlog.spoken = true;
        let encoded = match self.socket {
            Some(_) => {
                ServerCodec::default().encode(message, &mut backlog.bytes).map_err(io::Error::other)
            }
            None => serde_json::to_writer((&mut backlog.bytes).writer(), message)
                .map(|()| backlog.bytes.put_u8(b'\n'))
                .map_err(io::Error::other),
        };
        if let Err(error) = encoded {
            backlog.bytes.truncate(waiting);
            tracing::error!(%error, "cannot send a message");
        }
        waiting
    }

    /// Writes what can be written without waiting, and leaves the rest to the connection's task.
    pub(crate) fn dispatch(&self) {
        if !matches!(self.try_write(), Ok(true)) {
            self.wake_task();
        }
    }

    /// Tells the connection's task to write what is left and hang up.
    pub(crate) fn close(&self) {
        self.backlog().closed = true;
        self.wake_task();
    }

    /// Resolves when the connection's task has something to do here.
    pub(crate) async fn call(&self) -> Call {
        poll_fn(|context| {
            let mut backlog = self.backlog();
            if backlog.closed {
                return Poll::Ready(Call::Close);
            } else if !backlog.is_empty() {
                return Poll::Ready(Call::Flush);
            }
            backlog.task.get_or_insert_with(|| context.waker().clone()).clone_from(context.waker());
            Poll::Pending
        })
        .await
    }

    /// Writes all of the frames, however long that takes.
    pub(super) async fn write_all(&self) -> io::Result<()> {
        while !self.try_write()?
            && let Some(socket) = &self.socket
        {
            socket.writable().await?;
        }
        Ok(())
    }

    /// Takes out all of the lines of JSON.
    pub(crate) fn take_lines(&self) -> BytesMut {
        std::mem::take(&mut self.backlog().bytes)
    }

    /// Whether anything has been queued since this was last asked.
    pub(crate) fn take_spoken(&self) -> bool {
        std::mem::take(&mut self.backlog().spoken)
    }

    /// Says whether the backlog is now empty.
    fn try_write(&self) -> io::Result<bool> {
        let backlog = &mut *self.backlog();
        let Some(socket) = &self.socket else { return Ok(backlog.is_empty()) };
        let (bytes, mut written) = (&mut backlog.bytes, Ok(()));
        let grown = bytes.len() > BUFFER_KEPT;
        if let Some(cipher) = &mut backlog.cipher {
            written = cipher.encrypt(bytes, &mut Eager(socket));
        }
        while written.is_ok() && !bytes.is_empty() {
            written = socket.try_write(bytes).map(|count| bytes.advance(count));
        }
        if grown && bytes.is_empty() {
            *bytes = BytesMut::new();
        }
        match written {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
            written => written.map(|()| true),
        }
    }

    fn wake_task(&self) {
        if let Some(task) = self.backlog().task.take() {
            task.wake();
        }
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
