//! What can go wrong with a store.

use std::io::{self, ErrorKind};

use nim_protocol::Refusal;
use rusqlite::ErrorCode;

use crate::refused::Refused;

/// What the store's functions return.
pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Why the store could not be opened, read or written. Each reads on from "The store at PATH".
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("is held by another nim-server; stop that one, or name another folder")]
    Held,
    #[error("is locked by another program, which may be suspended; let that one go on, or end it")]
    Locked,
    #[error("is from a newer version of Nim (format {0}); upgrade this program to open it")]
    Newer(u32),
    #[error(
        "is damaged ({0}) and was left untouched; restore a backup, or move it away to start afresh"
    )]
    Damaged(String),
    #[error(
        "cannot be opened for writing ({0}); check this user's permission on the folder and each file in it"
    )]
    Forbidden(String),
    #[error("cannot be written ({0}); check the space on its disk")]
    Disk(String),
    #[error(
        "has had its files deleted or replaced while in use; keep sync and clean-up tools out of its folder, and restart"
    )]
    Displaced,
    #[error("cannot be used ({0})")]
    Unusable(String),
}

impl StoreError {
    /// Damage, described by `what`.
    pub(crate) fn damaged(what: impl ToString) -> Self {
        Self::Damaged(what.to_string())
    }

    /// For a job that the store's thread will never do.
    pub(super) fn stopping() -> Self {
        Self::Unusable("the server is stopping".into())
    }

    /// The cause for a player, who is told no path. It reads on from "because".
    pub(crate) fn cause(&self) -> &'static str {
        match self {
            Self::Held | Self::Locked => {
                "another program has locked its store, and may be suspended (as by Ctrl-Z)"
            }
            Self::Damaged(_) => "its store is damaged",
            Self::Forbidden(_) => "it has no permission to write its store",
            Self::Disk(_) => "its disk may be full",
            Self::Displaced => "its store's files were deleted or replaced, and it needs a restart",
            Self::Newer(_) | Self::Unusable(_) => "its store does not work, as its log explains",
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        let what = error.to_string();
        match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Self::Forbidden(what),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Self::Disk(what)
            }
            _ => Self::Unusable(what),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        let what = error.to_string();
        match error.sqlite_error_code() {
            // Without a code it is a row of the wrong shape; `Unknown` is a missing table.
            None | Some(DatabaseCorrupt | NotADatabase | Unknown) => Self::Damaged(what),
            Some(DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed) => Self::Locked,
            Some(ReadOnly | CannotOpen | PermissionDenied) => Self::Forbidden(what),
            Some(DiskFull | SystemIoFailure) => Self::Disk(what),
            Some(_) => Self::Unusable(what),
        }
    }
}

impl From<StoreError> for Refused {
    fn from(error: StoreError) -> Self {
        tracing::error!("the store {error}");
        Self(
            Refusal::StoreFailing,
            format!("The server cannot use its store for that, since {}.", error.cause()),
        )
    }
}
