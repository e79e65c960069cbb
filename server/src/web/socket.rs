//! The protocol's messages as JSON, one to a WebSocket text message.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use nim_protocol::{ClientMessage, MAX_CLIENT_FRAME, VERSION};
use serde_json::Value;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::net::{Broken, Outbox, Received, Transport};

/// JSON is wordier than a frame.
const MOST_MESSAGE_BYTES: usize = 4 * MAX_CLIENT_FRAME;
const READ_BUFFER: usize = 512;
const MOST_UNWRITTEN_BYTES: usize = 1 << 20;
/// The WebSocket's own pings bypass the message rate, so a run of them is cut off.
const MOST_CONTROL_FRAMES_IN_A_ROW: u32 = 64;

/// A WebSocket that has finished its HTTP handshake.
pub(super) struct WebTransport {
    socket: WebSocketStream<TokioIo<Upgraded>>,
    outbox: Arc<Outbox>,
    control_frames: u32,
}

impl WebTransport {
    /// Takes over an upgraded connection.
    pub(super) async fn new(stream: Upgraded) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_write_buffer_size(MOST_UNWRITTEN_BYTES)
            .max_frame_size(Some(MOST_MESSAGE_BYTES))
            .max_message_size(Some(MOST_MESSAGE_BYTES));
        let socket =
            WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config))
                .await;
        Self { socket, outbox: Arc::new(Outbox::for_json()), control_frames: 0 }
    }
}

impl Transport for WebTransport {
    async fn receive(&mut self) -> Result<Received, Broken> {
        let malformed = |why: &str| Broken::Malformed(why.into());
        while self.control_frames <= MOST_CONTROL_FRAMES_IN_A_ROW {
            match self.socket.next().await {
                Some(Ok(Message::Text(json))) => {
                    self.control_frames = 0;
                    let known = serde_json::from_str(&json).ok().map(Received::Message);
                    return known
                        .or_else(|| unknown(&json).filter(|_| self.outbox.version() > VERSION))
                        .ok_or_else(|| malformed("a text is not a message of the Nim protocol"));
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => self.control_frames += 1,
                // Reading on sends the answering Close, and then ends.
                Some(Ok(Message::Close(_))) => {}
                Some(Ok(Message::Binary(_))) => {
                    return Err(malformed("messages must be JSON text"));
                }
                Some(Err(Error::Capacity(_))) => {
                    return Err(Broken::TooLarge("a message is too large".into()));
                }
                _ => return Err(Broken::Closed),
            }
        }
        Err(malformed("there were too many WebSocket pings"))
    }

    fn outbox(&self) -> &Arc<Outbox> {
        &self.outbox
    }

    async fn flush(&mut self) -> Result<(), Broken> {
        let lines = self.outbox.take_lines();
        for json in String::from_utf8_lossy(&lines).lines() {
            self.socket.feed(Message::text(json)).await.map_err(|_| Broken::Closed)?;
        }
        self.socket.flush().await.map_err(|_| Broken::Closed)
    }

    async fn close(&mut self) {
        // The peer may be gone already, which is all that closing is for.
        let _ = self.socket.close(None).await;
    }
}

/// What `json` is if it has the shape of a message, but is one of a later version.
fn unknown(json: &str) -> Option<Received> {
    let message: Value = serde_json::from_str(json).ok()?;
    if let Some(ask) = message.get("Ask") {
        return Some(Received::Unknown(Some(ask["id"].as_u64()?.try_into().ok()?)));
    }
    let name = message.as_str().or_else(|| Some(message.as_object()?.keys().next()?.as_str()))?;
    let error = serde_json::from_value::<ClientMessage>(name.into()).err()?;
    error.to_string().starts_with("unknown variant").then_some(Received::Unknown(None))
}
