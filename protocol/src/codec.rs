//! Frames: a big-endian `u32` length, then that many bytes of bincode.
//!
//! This is the only file that knows bincode.

use std::io;
use std::marker::PhantomData;

use bincode::config::Config;
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::bytes::{Buf, BufMut, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use crate::{ClientMessage, ServerMessage, VERSION};

/// The most bytes that the body of a client's frame may have.
pub const MAX_CLIENT_FRAME: usize = 2 * 1024;

/// The most bytes that the body of a server's frame may have.
pub const MAX_SERVER_FRAME: usize = 16 * 1024;

const PREFIX: usize = 4;

/// The number of both `Ask` and `Reply`, whose first field is an id.
const WITH_ID: u32 = 25;

/// Keeps a false length inside a frame from reserving memory. bincode charges
/// each integer its full width, hence the room to spare.
const DECODE_LIMIT: usize = 8 * MAX_SERVER_FRAME;

fn config() -> impl Config {
    bincode::config::standard().with_limit::<DECODE_LIMIT>()
}

/// Why a frame could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The frame is longer than the protocol allows.
    #[error("a frame of {length} bytes is over the limit of {limit}")]
    TooLarge {
        /// Its length.
        length: usize,
        /// The most that it may be.
        limit: usize,
    },
    /// The frame does not hold exactly one message.
    #[error("a frame does not hold a message of the Nim protocol")]
    Malformed,
    /// The connection failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// From version 2: the frame held a message of a later version. It has
    /// been skipped, and the next can be read.
    #[error("a frame holds a message that this version does not know")]
    #[non_exhaustive]
    Unknown {
        /// The id, if it was an `Ask` or a `Reply`.
        id: Option<u32>,
    },
}

/// Reads frames of `In` and writes frames of `Out`, each up to its limit.
#[derive(Debug)]
pub struct Codec<In, Out, const MAX_IN: usize, const MAX_OUT: usize> {
    version: u16,
    messages: PhantomData<fn(Out) -> In>,
}

/// The codec at a client's end.
pub type ClientCodec = Codec<ServerMessage, ClientMessage, MAX_SERVER_FRAME, MAX_CLIENT_FRAME>;

/// The codec at a server's end.
pub type ServerCodec = Codec<ClientMessage, ServerMessage, MAX_CLIENT_FRAME, MAX_SERVER_FRAME>;

impl<In, Out, const MAX_IN: usize, const MAX_OUT: usize> Default
    for Codec<In, Out, MAX_IN, MAX_OUT>
{
    fn default() -> Self {
        Self::for_version(VERSION)
    }
}

impl<In, Out, const MAX_IN: usize, const MAX_OUT: usize> Codec<In, Out, MAX_IN, MAX_OUT> {
    /// The codec for a connection whose ends have agreed on `version`.
    pub fn for_version(version: u16) -> Self {
        Self { version, messages: PhantomData }
    }
}

/// Why `body`, which holds no `In`, may be skipped, if it may.
fn unknown<In: DeserializeOwned>(body: &[u8]) -> Option<FrameError> {
    let (number, width): (u32, _) = decode(body).ok()?;
    if number == WITH_ID {
        let (id, _) = decode(&body[width..]).ok()?;
        return Some(FrameError::Unknown { id: Some(id) });
    }
    // Given only its number, a known message runs out of bytes; serde itself refuses any other.
    matches!(decode::<In>(&body[..width]), Err(DecodeError::OtherString(_)))
        .then_some(FrameError::Unknown { id: None })
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, usize), DecodeError> {
    bincode::serde::decode_from_slice(bytes, config())
}

impl<In: DeserializeOwned, Out, const MAX_IN: usize, const MAX_OUT: usize> Decoder
    for Codec<In, Out, MAX_IN, MAX_OUT>
{
    type Item = In;
    type Error = FrameError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<In>, FrameError> {
        let Some((prefix, rest)) = buffer.split_first_chunk::<PREFIX>() else {
            return Ok(None);
        };
        let length = u32::from_be_bytes(*prefix) as usize;
        if length > MAX_IN {
            return Err(FrameError::TooLarge { length, limit: MAX_IN });
        }
        let Some(body) = rest.get(..length) else {
            return Ok(None);
        };
        let read = match decode(body) {
            Ok((message, used)) if used == length => Ok(Some(message)),
            _ if self.version == VERSION => return Err(FrameError::Malformed),
            _ => Err(unknown::<In>(body).ok_or(FrameError::Malformed)?),
        };
        buffer.advance(PREFIX + length);
        read
    }
}

impl<In, Out: Serialize, const MAX_IN: usize, const MAX_OUT: usize> Encoder<&Out>
    for Codec<In, Out, MAX_IN, MAX_OUT>
{
    type Error = FrameError;

    fn encode(&mut self, message: &Out, buffer: &mut BytesMut) -> Result<(), FrameError> {
        let start = buffer.len();
        buffer.put_u32(0);
        let error =
            match bincode::serde::encode_into_std_write(message, &mut buffer.writer(), config()) {
                Ok(length) if length <= MAX_OUT => {
                    buffer[start..start + PREFIX].copy_from_slice(&(length as u32).to_be_bytes());
                    return Ok(());
                }
                Ok(length) => FrameError::TooLarge { length, limit: MAX_OUT },
                Err(_) => FrameError::Malformed,
            };
        buffer.truncate(start);
        Err(error)
    }
}
