//! The ways in which the client stops short.

use nim_protocol::Refusal;

/// Each holds one sentence that names the cause and what to do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    /// Bad flags or rules: exit code 2.
    #[error("{0}")]
    Usage(String),
    /// Could not finish: exit code 1.
    #[error("{0}")]
    Unfinished(String),
    /// The server no longer knows who was signed in, and so they are forgotten: exit code 1.
    #[error("{0}")]
    SignedOut(String),
    /// A server does not have the key that is remembered for it: exit code 1.
    #[error("{0}")]
    KeyChanged(String),
    /// Whoever read standard output has stopped, and needs no explanation.
    #[error("Standard output is closed.")]
    OutputClosed,
}

impl Failure {
    /// Bad flags or rules.
    pub(crate) fn usage(sentence: impl Into<String>) -> Self {
        Self::Usage(sentence.into())
    }

    /// Could not finish.
    pub(crate) fn unfinished(sentence: impl Into<String>) -> Self {
        Self::Unfinished(sentence.into())
    }

    /// The server refused what the command needs.
    pub(crate) fn refused(reason: Refusal, text: String) -> Self {
        if matches!(reason, Refusal::BadRules | Refusal::BadText) {
            Self::Usage(text)
        } else {
            Self::Unfinished(text)
        }
    }

    /// The server answered one question with the answer to another.
    pub(crate) fn confused() -> Self {
        Self::unfinished(
            "The server gave an answer that makes no sense; upgrade both ends and try again.",
        )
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
