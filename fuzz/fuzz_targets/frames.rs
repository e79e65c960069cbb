//! Any bytes, into the frame decoder at both ends.

#![no_main]

use std::fmt::Debug;

use nim_protocol::{ClientCodec, FrameError, ServerCodec};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

/// Whatever is decoded must survive being encoded and decoded again.
fn check<M: PartialEq + Debug>(
    stream: &[u8],
    mut decoder: impl Decoder<Item = M, Error = FrameError>,
    mut encoder: impl for<'a> Encoder<&'a M, Error = FrameError>,
) {
    let mut buffer = BytesMut::from(stream);
    while let Ok(Some(message)) = decoder.decode(&mut buffer) {
        let mut again = BytesMut::new();
        encoder.encode(&message, &mut again).unwrap();
        assert_eq!(decoder.decode(&mut again).unwrap(), Some(message));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // As a stream, and as the body of one frame, which gets past the length far more often.
    let framed = [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    for stream in [bytes, &framed] {
        check(stream, ServerCodec::default(), ClientCodec::default());
        check(stream, ClientCodec::default(), ServerCodec::default());
    }
});
