//! The bytes and the JSON of every message, pinned; and the codec under random input.

mod samples;

use std::fmt::Debug;

use nim_protocol::{
    ClientCodec, ClientMessage, FrameError, MAX_CLIENT_FRAME, ServerCodec, ServerMessage,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

/// One line a message: its frame in hexadecimal, a space, and its JSON. Released lines never change.
const CLIENT_PINS: &str = include_str!("pins/client.txt");
const SERVER_PINS: &str = include_str!("pins/server.txt");

fn assert_pinned<M, E, D>(messages: &[M], pins: &str, mut encoder: E, mut decoder: D)
where
    M: Serialize + DeserializeOwned + PartialEq + Debug,
    E: for<'a> Encoder<&'a M, Error = FrameError>,
    D: Decoder<Item = M, Error = FrameError>,
{
    let mut lines = Vec::new();
    for message in messages {
        let mut frame = BytesMut::new();
        encoder.encode(message, &mut frame).unwrap();
        let json = serde_json::to_string(message).unwrap();
        lines.push(format!("{frame:x} {json}"));
        assert_eq!(decoder.decode(&mut frame).unwrap().as_ref(), Some(message));
        assert_eq!(&serde_json::from_str::<M>(&json).unwrap(), message);
    }
    assert!(pins.lines().eq(&lines), "the messages are now:\n{}\n", lines.join("\n"));
}

#[test]
fn every_client_message_is_pinned() {
    assert_pinned(
        &samples::from_client(),
        CLIENT_PINS,
        ClientCodec::default(),
        ServerCodec::default(),
    );
}

#[test]
fn every_server_message_is_pinned() {
    assert_pinned(
        &samples::from_server(),
        SERVER_PINS,
        ServerCodec::default(),
        ClientCodec::default(),
    );
}

#[test]
fn every_message_of_version_2_is_pinned_and_marked() {
    let (to_server, to_client) = (ClientCodec::for_version(2), ServerCodec::for_version(2));
    let pins = include_str!("pins/client-2.txt");
    assert_pinned(&samples::version_2::from_client(), pins, to_server, to_client);
    let messages = samples::version_2::from_server();
    let pins = include_str!("pins/server-2.txt");
    assert_pinned(&messages, pins, ServerCodec::for_version(2), ClientCodec::for_version(2));
    assert!(messages.iter().all(|message| message.since_version() == 2));
    assert!(samples::from_server().iter().all(|message| message.since_version() == 1));
}

#[test]
fn every_message_of_version_3_is_pinned_and_marked() {
    let (to_server, to_client) = (ClientCodec::for_version(3), ServerCodec::for_version(3));
    let pins = include_str!("pins/client-3.txt");
    assert_pinned(&samples::version_3::from_client(), pins, to_server, to_client);
    let mut messages = samples::version_3::from_server();
    assert!(messages.iter().all(|message| message.since_version() == 3));
    messages.extend(samples::version_3::reasons());
    messages.push(samples::version_3::pictures());
    let pins = include_str!("pins/server-3.txt");
    assert_pinned(&messages, pins, ServerCodec::for_version(3), ClientCodec::for_version(3));
}

#[test]
fn an_older_peer_is_given_the_reason_that_it_always_was() {
    for (new, old) in samples::version_3::REFUSALS {
        assert_eq!([1, 2, 3].map(|version| new.for_version(version)), [old, old, new]);
        assert_eq!(old.for_version(1), old);
    }
    let old = nim_protocol::CloseReason::SeatTaken;
    for new in samples::version_3::CLOSE_REASONS {
        assert_eq!([1, 2, 3].map(|version| new.for_version(version)), [old, old, new]);
    }
}

#[test]
fn from_version_2_an_unknown_message_is_skipped_and_its_id_is_kept() {
    let (unknown, unknown_with_id) = (b"\0\0\0\x03\xf0\x01\x02", b"\0\0\0\x04\x19\x07\xf0\x01");
    let stream = |last: &[u8]| BytesMut::from(&[unknown, &unknown_with_id[..], last].concat()[..]);
    fn read<D: Decoder<Error = FrameError>>(mut codec: D, mut stream: BytesMut) -> D::Item {
        for expected in [None, Some(7)] {
            let skipped = codec.decode(&mut stream);
            assert!(matches!(skipped, Err(FrameError::Unknown { id, .. }) if id == expected));
        }
        codec.decode(&mut stream).unwrap().unwrap()
    }
    assert_eq!(read(ServerCodec::for_version(2), stream(b"\0\0\0\x01\x02")), ClientMessage::Pong);
    assert_eq!(read(ClientCodec::for_version(2), stream(b"\0\0\0\x01\x03")), ServerMessage::Ping);
    assert!(matches!(ServerCodec::default().decode(&mut stream(b"")), Err(FrameError::Malformed)));
}

#[test]
fn a_frame_is_refused_from_its_length_alone() {
    let header = |length: usize| BytesMut::from(&(length as u32).to_be_bytes()[..]);
    assert!(matches!(ServerCodec::default().decode(&mut header(MAX_CLIENT_FRAME)), Ok(None)));
    assert!(matches!(
        ServerCodec::default().decode(&mut header(MAX_CLIENT_FRAME + 1)),
        Err(FrameError::TooLarge { .. })
    ));
}

#[test]
fn a_frame_holds_exactly_one_message() {
    let empty = &[0, 0, 0, 0][..];
    let pong_and_more = &[0, 0, 0, 2, 2, 2];
    let text_of_a_false_length = &[0, 0, 0, 10, 0, 253, 255, 255, 255, 255, 255, 255, 255, 127];
    for frame in [empty, pong_and_more, text_of_a_false_length] {
        for version in [1, 2] {
            let read = ServerCodec::for_version(version).decode(&mut frame.into());
            assert!(matches!(read, Err(FrameError::Malformed)));
        }
    }
}

#[test]
fn a_message_that_is_too_large_leaves_nothing_half_written() {
    let mut buffer = BytesMut::new();
    let too_large = ClientMessage::Say { text: "x".repeat(MAX_CLIENT_FRAME) };
    assert!(ClientCodec::default().encode(&too_large, &mut buffer).is_err());
    assert!(buffer.is_empty());
}

fn any_message() -> impl Strategy<Value = ClientMessage> {
    prop_oneof![
        prop::sample::select(samples::from_client()),
        ".{0,200}".prop_map(|text| ClientMessage::Say { text }),
        any::<Option<u64>>().prop_map(|before| ClientMessage::History { before }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1940), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn messages_survive_however_the_stream_is_split(messages in prop::collection::vec(any_message(), 1..12), chunk in 1..90_usize) {
        let mut stream = BytesMut::new();
        messages.iter().for_each(|message| ClientCodec::default().encode(message, &mut stream).unwrap());
        let (mut buffer, mut received) = (BytesMut::new(), Vec::new());
        for bytes in stream.chunks(chunk) {
            buffer.extend_from_slice(bytes);
            received.extend(std::iter::from_fn(|| ServerCodec::default().decode(&mut buffer).unwrap()));
        }
        prop_assert_eq!(received, messages);
    }

    #[test]
    fn a_mangled_frame_is_refused_or_read_whole(message in any_message(), place: prop::sample::Index, byte: u8) {
        let mut frame = BytesMut::new();
        ClientCodec::default().encode(&message, &mut frame).unwrap();
        *place.get_mut(&mut frame[4..]) = byte;
        match ServerCodec::default().decode(&mut frame) {
            Ok(decoded) => prop_assert!(decoded.is_some() && frame.is_empty()),
            Err(error) => prop_assert!(matches!(error, FrameError::Malformed)),
        }
    }
}
