//! Processors for which there is no list of system calls.

use std::io;

/// Always fails.
pub(super) fn restrict() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
