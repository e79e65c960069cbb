//! What can go wrong with a store.

use std::io;

use rusqlite::ErrorCode;

/// Why the store could not be opened, read or written. Each reads on from "The store at PATH".
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("is held by another nim-server; stop that one, or name another folder")]
    Held,
    #[error("is from a newer version of Nim (format {0}); upgrade this program to open it")]
    Newer(u32),
    #[error(
        "is damaged ({0}) and was left untouched; restore a backup, or move it away to start afresh"
    )]
    Damaged(String),
    #[error("cannot be used ({0}); check the folder and the space on its disk")]
    Unusable(String),
}

impl StoreError {
    /// Damage, described by `what`.
    pub(super) fn damaged(what: impl ToString) -> Self {
        Self::Damaged(what.to_string())
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Unusable(error.to_string())
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            // Without a code it is a row of the wrong shape; `Unknown` is a missing table.
            None
            | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                Self::damaged(error)
            }
            Some(_) => Self::Unusable(error.to_string()),
        }
    }
}
