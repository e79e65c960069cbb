//! What has yet to be written to one connection.
//!
//! The driver writes to a TCP socket itself whenever the socket has room, which
//! is nearly always and saves waking two tasks for each move. The connection's
//! own task is woken only for what is left over, and for a WebSocket.

use std::future::poll_fn;
use std::hint::black_box;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use nim_protocol::{CloseReason, Reply, ServerCodec, ServerMessage, VERSION};
use socket2::SockRef;
use tokio::net::tcp::OwnedWriteHalf;
use tokio_util::bytes::{Buf, BufMut, BytesMut};
use tokio_util::codec::Encoder;

use super::cipher::Cipher;
use crate::os;

/// Enough to encode and encrypt a move without growing.
const ROOM_FOR_A_MOVE: usize = 120;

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
    /// Why the peer was told that it is being closed, if it was.
    farewell: Option<CloseReason>,
    closed: bool,
    task: Option<Waker>,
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

    /// Adds the `fresh` bytes to `plain`, decrypted if the connection has TLS.
    /// Says whether that has left anything to write.
    pub(super) fn decrypt(&self, fresh: &mut [u8], plain: &mut BytesMut) -> (io::Result<()>, bool) {
        let Backlog { bytes, cipher, .. } = &mut *self.backlog();
        let waiting = bytes.len();
        let decrypted = match cipher {
            Some(cipher) => cipher.decrypt(fresh, plain, bytes),
            None => {
                plain.extend_from_slice(fresh);
                Ok(())
            }
        };
        (decrypted, bytes.len() > waiting)
    }

    /// Adds the record that tells an end from a cut, if the connection has TLS.
    pub(super) fn say_goodbye(&self) {
        let Backlog { bytes, cipher, .. } = &mut *self.backlog();
        cipher.iter_mut().for_each(|cipher| cipher.say_goodbye(bytes));
    }

    /// Adds a message if the peer can read it, and returns how many bytes were waiting before it.
    pub(crate) fn queue(&self, message: &ServerMessage) -> usize {
        let backlog = &mut *self.backlog();
        let waiting = backlog.bytes.len();
        if message.since_version() > self.version() {
            return waiting;
        }
        if let ServerMessage::Closing { reason, .. } = message {
            backlog.farewell = Some(*reason);
        }
        let older = with_known_reason(message, self.version());
        let message = older.as_ref().unwrap_or(message);
        backlog.spoken = true;
        backlog.bytes.reserve(ROOM_FOR_A_MOVE);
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
        } else if let Some(cipher) = &mut backlog.cipher {
            cipher.encrypt(&mut backlog.bytes, waiting);
        }
        waiting
    }

    /// Writes what can be written without waiting, and leaves the rest to the connection's task.
    pub(crate) fn dispatch(&self) {
        // Asking tokio whether the socket has room would cost a wait for memory, and it nearly always has.
        let send = |socket: &OwnedWriteHalf, bytes: &[u8]| {
            SockRef::from(socket.as_ref()).send_with_flags(bytes, os::SEND_FLAGS)
        };
        if !matches!(self.try_write(send), Ok(true)) {
            self.wake_task();
        }
    }

    /// Has the processor fetch what sending to each of `outboxes` will touch.
    pub(crate) fn fetch_ahead<'a>(outboxes: impl Iterator<Item = &'a Self> + Clone) {
        for Self { socket, version, .. } in outboxes.clone() {
            let socket = socket.as_ref().map(|socket| SockRef::from(socket.as_ref()));
            black_box((version.load(Ordering::Relaxed), socket));
        }
        // A lock waits for memory by itself, so it is taken only now.
        for outbox in outboxes {
            outbox.backlog().cipher.iter().for_each(|cipher| cipher.fetch_ahead());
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
            } else if !backlog.bytes.is_empty() {
                return Poll::Ready(Call::Flush);
            }
            backlog.task.get_or_insert_with(|| context.waker().clone()).clone_from(context.waker());
            Poll::Pending
        })
        .await
    }

    /// Writes all of the frames, however long that takes.
    pub(super) async fn write_all(&self) -> io::Result<()> {
        while !self.try_write(OwnedWriteHalf::try_write)?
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

    /// The reason in the last `Closing` that was queued.
    pub(crate) fn farewell(&self) -> Option<CloseReason> {
        self.backlog().farewell
    }

    /// Whether anything has been queued since this was last asked.
    pub(crate) fn take_spoken(&self) -> bool {
        std::mem::take(&mut self.backlog().spoken)
    }

    /// Has `send` write what the socket takes. Says whether the backlog is now empty.
    fn try_write(
        &self,
        send: impl Fn(&OwnedWriteHalf, &[u8]) -> io::Result<usize>,
    ) -> io::Result<bool> {
        let bytes = &mut self.backlog().bytes;
        let Some(socket) = &self.socket else { return Ok(bytes.is_empty()) };
        while !bytes.is_empty() {
            match send(socket, bytes) {
                Ok(count) if count == bytes.len() => *bytes = BytesMut::new(),
                Ok(count) => bytes.advance(count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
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
