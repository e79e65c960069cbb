//! How a connection ends, and its last words.

use std::time::Duration;

use nim_protocol::{CloseReason, ServerMessage};
use tokio::time::timeout;

use crate::limits::Limit;
use crate::net::{Broken, Pass, Transport};

const HANGUP_PATIENCE: Duration = Duration::from_secs(1);

/// How a connection ends.
pub(super) enum Hangup {
    /// There is nobody to tell.
    Gone,
    /// The hub has said all that it had to.
    Dismissed,
    /// With the limit that is the cause, if that has yet to be logged.
    Saying(Box<ServerMessage>, Option<Limit>),
}

impl Hangup {
    /// A close for `reason`, explained by `text`.
    pub(super) fn because(reason: CloseReason, text: impl Into<String>) -> Self {
        Self::Saying(Box::new(ServerMessage::Closing { reason, text: text.into() }), None)
    }

    /// The same for a connection that has reached `limit`.
    pub(super) fn over(limit: Limit, reason: CloseReason, text: impl Into<String>) -> Self {
        Self::Saying(Box::new(ServerMessage::Closing { reason, text: text.into() }), Some(limit))
    }
}

impl From<Broken> for Hangup {
    fn from(error: Broken) -> Self {
        match error {
            Broken::Closed => Self::Gone,
            Broken::Malformed(why) => {
                Self::because(CloseReason::Malformed, format!("Closed because {why}."))
            }
            Broken::TooLarge(why) => Self::over(
                Limit::FrameBytes,
                CloseReason::Malformed,
                format!("Closed because {why}."),
            ),
        }
    }
}

/// Says what there is to say, and closes the transport.
pub(super) async fn depart(transport: &mut impl Transport, pass: &Pass, hangup: Hangup) {
    match hangup {
        Hangup::Gone => return tracing::debug!("disconnected"),
        Hangup::Dismissed => {
            let reason = transport.outbox().farewell().map(tracing::field::debug);
            tracing::debug!(reason, "closed");
        }
        Hangup::Saying(message, limit) => {
            limit.into_iter().for_each(|limit| pass.reached(limit));
            match *message {
                ServerMessage::Closing { reason, .. } => tracing::info!(?reason, "closed"),
                _ => tracing::info!("closed: no protocol version in common"),
            }
            transport.outbox().queue(&message);
        }
    }
    let part = async {
        if transport.flush().await.is_ok() {
            transport.close().await;
        }
    };
    let _ = timeout(HANGUP_PATIENCE, part).await;
}
