//! The ways in which a whole command stops short. A student's fault is never one.

/// Each holds one sentence that names the cause and what to do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// What was asked for will not do.
    #[error("{0}")]
    Usage(String),
    /// It could not be finished.
    #[error("{0}")]
    Unfinished(String),
}
