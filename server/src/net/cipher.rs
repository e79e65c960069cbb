//! One connection's TLS. The driver writes to sockets itself, so this has no task or stream of its own.

use std::io::{self, BufRead, ErrorKind, Write};
use std::sync::Arc;

use rustls::{ServerConfig, ServerConnection};
use tokio_util::bytes::{Buf, BytesMut};

/// What a TLS handshake starts with, where a frame has a zero and HTTP a capital letter.
pub(crate) const FIRST_BYTE: u8 = 0x16;
/// Twice what a client with the largest keys in use sends before its first message.
const MOST_HANDSHAKE_BYTES: usize = 4 * 1024;

/// Turns records into bytes, and bytes into records.
pub(super) struct Cipher {
    session: ServerConnection,
    handshake_bytes: usize,
}

impl Cipher {
    /// Starts a session once `unread` has a whole record, so that stalling before then holds no more than those bytes.
    pub(super) fn start(tls: &Arc<ServerConfig>, unread: &[u8]) -> io::Result<Option<Box<Self>>> {
        let [_, _, _, high, low, body @ ..] = unread else { return Ok(None) };
        match usize::from(u16::from_be_bytes([*high, *low])) {
            MOST_HANDSHAKE_BYTES.. => Err(ErrorKind::InvalidData.into()),
            length if length > body.len() => Ok(None),
            _ => {
                let session = ServerConnection::new(Arc::clone(tls)).map_err(io::Error::other)?;
                Ok(Some(Box::new(Self { session, handshake_bytes: 0 })))
            }
        }
    }

    /// Adds what `records` complete to `plain`.
    pub(super) fn decrypt(&mut self, mut records: &[u8], plain: &mut BytesMut) -> io::Result<()> {
        while !records.is_empty() {
            let count = self.session.read_tls(&mut records)?;
            self.session.process_new_packets().map_err(io::Error::other)?;
            self.handshake_bytes += if self.session.is_handshaking() { count } else { 0 };
            if count == 0 || self.handshake_bytes > MOST_HANDSHAKE_BYTES {
                return Err(ErrorKind::InvalidData.into());
            }
            let mut reader = self.session.reader();
            while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
                let length = chunk.len();
                plain.extend_from_slice(chunk);
                reader.consume(length);
            }
        }
        Ok(())
    }

    /// Writes `plain` to `socket`, and takes no more of it than the socket has room for.
    pub(super) fn encrypt(
        &mut self,
        plain: &mut BytesMut,
        socket: &mut dyn Write,
    ) -> io::Result<()> {
        loop {
            while self.session.wants_write() {
                self.session.write_tls(socket)?;
            }
            if plain.is_empty() {
                return Ok(());
            }
            match self.session.writer().write(plain)? {
                0 => return Err(ErrorKind::WriteZero.into()),
                count => plain.advance(count),
            }
        }
    }

    /// Whether any records wait for the socket.
    pub(super) fn has_unsent(&self) -> bool {
        self.session.wants_write()
    }

    /// Queues the record that tells an end from a cut.
    pub(super) fn say_goodbye(&mut self) {
        self.session.send_close_notify();
    }
}
