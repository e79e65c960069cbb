//! What may be taken comes in a message of its own, just ahead of the one that it belongs to.

use nim_protocol::{ServerMessage, Takes};

/// Keeps takes until their message has come.
#[derive(Debug, Default)]
pub(crate) struct TakesAhead(Vec<Takes>);

impl TakesAhead {
    /// The takes of `message`, which are none in most games. If it is itself takes, it needs no more attention.
    pub(crate) fn of(&mut self, message: &ServerMessage) -> Option<Vec<Takes>> {
        if let ServerMessage::Takes(takes) = message {
            self.0.clone_from(takes);
            return None;
        }
        Some(std::mem::take(&mut self.0))
    }
}
