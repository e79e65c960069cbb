//! One connection's TLS. The driver writes to sockets itself, so this has no task or stream of its own.
//!
//! It works in the buffers that it is given. With a thousand connections, each buffer that one of them
//! keeps for itself is one that the processor has to fetch from memory.

use std::hint::black_box;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::server::{ServerConnectionData, UnbufferedServerConnection};
use rustls::unbuffered::{
    ConnectionState, EncodeError, EncodeTlsData, EncryptError, UnbufferedStatus, WriteTraffic,
};
use tokio_util::bytes::BytesMut;

/// What a TLS handshake starts with, where a frame has a zero and HTTP a capital letter.
pub(crate) const FIRST_BYTE: u8 = 0x16;
/// Twice what a client with the largest keys in use sends before its first message.
const MOST_HANDSHAKE_BYTES: usize = 4 * 1024;
/// More than the longest record that TLS allows.
const MOST_UNREAD_BYTES: usize = 17 * 1024;
/// What a record adds to its content: a header, a type and a tag.
const RECORD_BYTES: usize = 5 + 1 + 16;

/// Turns records into bytes, and bytes into records.
pub(super) struct Cipher {
    session: UnbufferedServerConnection,
    /// What has come of records that are not whole yet.
    unread: Vec<u8>,
    handshake_bytes: usize,
    /// After an error, the session must not be given the same records again.
    has_failed: bool,
}

impl Cipher {
    /// Starts a session once `unread` has a whole record, so that stalling before then holds no more than those bytes.
    pub(super) fn start(tls: &Arc<ServerConfig>, unread: &[u8]) -> io::Result<Option<Box<Self>>> {
        let [_, _, _, high, low, body @ ..] = unread else { return Ok(None) };
        match usize::from(u16::from_be_bytes([*high, *low])) {
            MOST_HANDSHAKE_BYTES.. => Err(ErrorKind::InvalidData.into()),
            length if length > body.len() => Ok(None),
            _ => Ok(Some(Box::new(Self {
                session: UnbufferedServerConnection::new(Arc::clone(tls))
                    .map_err(io::Error::other)?,
                unread: Vec::new(),
                handshake_bytes: 0,
                has_failed: false,
            }))),
        }
    }

    /// Adds to `plain` the content of the records that the `fresh` bytes complete.
    /// The handshake's reply, or an alert that says what was wrong, is added to `outgoing`.
    pub(super) fn decrypt(
        &mut self,
        fresh: &mut [u8],
        plain: &mut BytesMut,
        outgoing: &mut BytesMut,
    ) -> io::Result<()> {
        let mut unread = std::mem::take(&mut self.unread);
        if unread.is_empty() {
            let used = self.read_records(fresh, plain, outgoing)?;
            unread.extend_from_slice(&fresh[used..]);
        } else {
            unread.extend_from_slice(fresh);
            let used = self.read_records(&mut unread, plain, outgoing)?;
            unread.drain(..used);
        }
        self.handshake_bytes += if self.session.is_handshaking() { fresh.len() } else { 0 };
        if !unread.is_empty() {
            self.unread = unread;
        }
        if self.handshake_bytes > MOST_HANDSHAKE_BYTES || self.unread.len() > MOST_UNREAD_BYTES {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(())
    }

    /// Replaces the bytes in `outgoing` from `start` on with their records. Before the handshake
    /// has ended, or after an error, there is no way to send them, and they are dropped.
    pub(super) fn encrypt(&mut self, outgoing: &mut BytesMut, start: usize) {
        let end = outgoing.len();
        self.write(outgoing, end - start, |traffic, before, room| {
            traffic.encrypt(&before[start..], room)
        });
        outgoing.copy_within(end.., start);
        outgoing.truncate(outgoing.len() - (end - start));
    }

    /// Has the processor fetch the parts of the session that can be reached from here.
    pub(super) fn fetch_ahead(&self) {
        let Self { session, has_failed, .. } = self;
        let state = (session.is_handshaking(), session.wants_write(), session.protocol_version());
        black_box((*has_failed, state, session.alpn_protocol()));
    }

    /// Adds the record that tells an end from a cut.
    pub(super) fn say_goodbye(&mut self, outgoing: &mut BytesMut) {
        self.write(outgoing, 0, |traffic, _, room| traffic.queue_close_notify(room));
    }

    /// Returns how many bytes of `records` the session is done with.
    fn read_records(
        &mut self,
        records: &mut [u8],
        plain: &mut BytesMut,
        outgoing: &mut BytesMut,
    ) -> io::Result<usize> {
        let mut used = 0;
        // Once it has failed, all that is wanted of the session is its alert.
        while !self.has_failed || self.session.wants_write() {
            let UnbufferedStatus { mut discard, state } =
                self.session.process_tls_records(&mut records[used..]);
            let mut is_done = false;
            match state {
                Ok(ConnectionState::ReadTraffic(mut traffic)) => {
                    while let Some(Ok(record)) = traffic.next_record() {
                        plain.extend_from_slice(record.payload);
                        discard += record.discard;
                    }
                }
                Ok(ConnectionState::EncodeTlsData(data)) => encode(data, outgoing),
                Ok(ConnectionState::TransmitTlsData(data)) => data.done(),
                Ok(ConnectionState::PeerClosed) => {}
                Ok(_) => is_done = true,
                Err(_) => self.has_failed = true,
            }
            used = records.len().min(used + discard);
            if is_done {
                return Ok(used);
            }
        }
        Err(ErrorKind::InvalidData.into())
    }

    /// Has `fill` add records with `length` bytes of content to `outgoing`. It is shown what is there before them.
    fn write(
        &mut self,
        outgoing: &mut BytesMut,
        length: usize,
        fill: impl Fn(&mut Traffic<'_>, &[u8], &mut [u8]) -> Result<usize, EncryptError>,
    ) {
        if self.has_failed || self.session.is_handshaking() {
            return;
        }
        let status = self.session.process_tls_records(&mut self.unread);
        let Ok(ConnectionState::WriteTraffic(mut traffic)) = status.state else { return };
        let (end, mut size) = (outgoing.len(), length + RECORD_BYTES);
        let written = loop {
            outgoing.resize(end + size, 0);
            let (before, room) = outgoing.split_at_mut(end);
            match fill(&mut traffic, before, room) {
                // It takes several records, or a change of keys goes with it.
                Err(EncryptError::InsufficientSize(short)) => size = short.required_size,
                written => break written.unwrap_or(0),
            }
        };
        outgoing.truncate(end + written);
    }
}

type Traffic<'a> = WriteTraffic<'a, ServerConnectionData>;

fn encode(mut data: EncodeTlsData<'_, ServerConnectionData>, outgoing: &mut BytesMut) {
    let end = outgoing.len();
    while let Err(EncodeError::InsufficientSize(short)) = data.encode(&mut outgoing[end..]) {
        outgoing.resize(end + short.required_size, 0);
    }
}
