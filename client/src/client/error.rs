//! What a program is told when its client cannot do as it asks.

use nim_protocol::{CloseReason, Refusal, printable};

use crate::failure::Failure;
use crate::net::MOST_UNREAD;

/// Why a call to a [`Client`](crate::Client) failed. Each `text` is a sentence that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has changed, and the client can go on.
    #[error("{text}")]
    #[non_exhaustive]
    Refused {
        /// Why.
        reason: Refusal,
        /// The same for a person.
        text: String,
    },
    /// The game was called off, and does not count. The client can ask for another seat.
    #[error("The game was called off.")]
    CalledOff,
    /// So many messages are unread that the call was not made. Read some, and call again.
    #[error("{MOST_UNREAD} messages are unread; read them with next or turn.")]
    Unread,
    /// The server cannot be reached, or the link has dropped.
    #[error("{text}")]
    #[non_exhaustive]
    Disconnected {
        /// What happened.
        text: String,
    },
    /// The server has closed the connection.
    #[error("{text}")]
    #[non_exhaustive]
    Closed {
        /// Why.
        reason: CloseReason,
        /// The same for a person.
        text: String,
    },
    /// The server lacks the key that is remembered for it, so it was told nothing.
    #[error("{text}")]
    #[non_exhaustive]
    KeyChanged {
        /// What was seen, and what to do.
        text: String,
    },
    /// Anything else, such as an address that cannot be read, or a folder that cannot be written.
    #[error("{text}")]
    #[non_exhaustive]
    Other {
        /// What happened.
        text: String,
    },
}

impl Error {
    /// `failure`, as a program sees it. This is no `From`, which would be public.
    pub(super) fn of(failure: Failure) -> Self {
        let text = printable(&failure.to_string());
        match failure {
            Failure::Refused(reason, _) => Self::Refused { reason, text },
            Failure::Closed(reason, _) => Self::Closed { reason, text },
            Failure::KeyChanged { .. } => Self::KeyChanged { text },
            _ if failure.is_temporary() => Self::Disconnected { text },
            _ => Self::Other { text },
        }
    }

    /// A refusal that needs no server.
    pub(super) fn refused(reason: Refusal, text: &str) -> Self {
        Self::Refused { reason, text: text.into() }
    }
}
