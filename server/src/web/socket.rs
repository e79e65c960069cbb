//! The protocol's messages as JSON, one to a WebSocket text message.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use nim_protocol::{ClientMessage, MAX_CLIENT_FRAME};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::net::{Link, LinkError, Outbox};

/// JSON is wordier than a frame.
const MOST_MESSAGE_BYTES: usize = 4 * MAX_CLIENT_FRAME;
const READ_BUFFER: usize = 512;
const MOST_UNWRITTEN_BYTES: usize = 1 << 20;
/// The WebSocket's own pings bypass the message rate, so a run of them is cut off.
const MOST_CONTROL_FRAMES_IN_A_ROW: u32 = 64;

/// A WebSocket that has finished its HTTP handshake.
pub(super) struct WebLink {
    socket: WebSocketStream<TokioIo<Upgraded>>,
    outbox: Arc<Outbox>,
    control_frames: u32,
}

impl WebLink {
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

impl Link for WebLink {
    async fn receive(&mut self) -> Result<ClientMessage, LinkError> {
        let malformed = |why: &str| LinkError::Malformed(why.into());
        while self.control_frames <= MOST_CONTROL_FRAMES_IN_A_ROW {
            match self.socket.next().await {
                Some(Ok(Message::Text(json))) => {
                    self.control_frames = 0;
                    return serde_json::from_str(&json)
                        .map_err(|_| malformed("a text is not a message of the Nim protocol"));
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => self.control_frames += 1,
                Some(Ok(Message::Binary(_))) => {
                    return Err(malformed("messages must be JSON text"));
                }
                Some(Err(Error::Capacity(_))) => return Err(malformed("a message is too large")),
                _ => return Err(LinkError::Closed),
            }
        }
        Err(malformed("there were too many WebSocket pings"))
    }

    fn outbox(&self) -> &Arc<Outbox> {
        &self.outbox
    }

    async fn flush(&mut self) -> Result<(), LinkError> {
        let lines = self.outbox.take_lines();
        for json in String::from_utf8_lossy(&lines).lines() {
            self.socket.feed(Message::text(json)).await.map_err(|_| LinkError::Closed)?;
        }
        self.socket.flush().await.map_err(|_| LinkError::Closed)
    }

    async fn close(&mut self) {
        // The peer may be gone already, which is all that closing is for.
        let _ = self.socket.close(None).await;
    }
}
