//! The ways in which the client stops short.

use nim_protocol::{CloseReason, Refusal};

/// Each holds one sentence that names the cause and what to do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    /// Bad flags, rules or files.
    #[error("{0}")]
    Usage(String),
    /// Could not finish.
    #[error("{0}")]
    Unfinished(String),
    /// The server would not do what was asked.
    #[error("{1}")]
    Refused(Refusal, String),
    /// The server has closed the connection.
    #[error("{1}")]
    Closed(CloseReason, String),
    /// No link could be made, or it has dropped.
    #[error("{0}")]
    Unreachable(String),
    /// The server no longer knows the player, and so they are forgotten.
    #[error("{0}")]
    SignedOut(String),
    /// A server does not have the key that is remembered for it. It is `stripped` if it shows
    /// none though it is new enough to, which may be the link's fault.
    #[error("{sentence}")]
    KeyChanged { sentence: String, stripped: bool },
    /// Whoever read standard output has stopped, and needs no explanation.
    #[error("Standard output is closed.")]
    OutputClosed,
}

impl Failure {
    /// Bad flags, rules or files.
    pub(crate) fn usage(sentence: impl Into<String>) -> Self {
        Self::Usage(sentence.into())
    }

    /// Could not finish.
    pub(crate) fn unfinished(sentence: impl Into<String>) -> Self {
        Self::Unfinished(sentence.into())
    }

    /// The server said something that has no place in the conversation.
    pub(crate) fn confused() -> Self {
        Self::unfinished(
            "The server gave an answer that makes no sense; upgrade both ends and try again.",
        )
    }

    /// What the program exits with.
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::OutputClosed => 0,
            Self::Usage(_)
            | Self::Refused(Refusal::BadRules | Refusal::BadText, _)
            | Self::Closed(CloseReason::BadName, _) => 2,
            _ => 1,
        }
    }

    /// Whether connecting again may help.
    pub(crate) fn is_temporary(&self) -> bool {
        use CloseReason::{BadName, Malformed, Removed, SeatTaken, SignedOut};
        match self {
            Self::Closed(BadName | Malformed | Removed | SeatTaken | SignedOut, _) => false,
            Self::Closed(..) | Self::Unreachable(_) => true,
            Self::KeyChanged { stripped, .. } => *stripped,
            _ => false,
        }
    }
}

impl From<nim_homework::Error> for Failure {
    fn from(error: nim_homework::Error) -> Self {
        match error {
            nim_homework::Error::Usage(sentence) => Self::Usage(sentence),
            nim_homework::Error::Unfinished(sentence) => Self::Unfinished(sentence),
        }
    }
}
