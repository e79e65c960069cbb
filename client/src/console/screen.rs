//! Standard output and standard error, when no line is being edited.

use std::io::{self, ErrorKind, Write};

use nim_protocol::printable;

use crate::failure::Failure;

/// The two output streams. Colour is stripped from whichever should not have it.
#[derive(Default)]
pub(crate) struct Screen {
    failure: Option<Failure>,
}

impl Screen {
    /// Writes to standard output. Anything from outside must have been made printable.
    pub(crate) fn write(&mut self, text: &str) {
        let mut out = anstream::stdout().lock();
        if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            self.failure.get_or_insert(match error.kind() {
                ErrorKind::BrokenPipe => Failure::OutputClosed,
                _ => Failure::Unfinished(format!(
                    "Cannot write the output ({error}); send it somewhere else."
                )),
            });
        }
    }

    /// Writes a line to standard output.
    pub(crate) fn line(&mut self, text: &str) {
        self.write(&format!("{text}\n"));
    }

    /// Writes a line, made printable, to standard error.
    pub(crate) fn notice(&self, text: &str) {
        // A game can go on with nobody reading its notices.
        let _ = io::stderr().write_all(format!("{}\n", printable(text)).as_bytes());
    }

    /// Whether all that was written to standard output got there.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.failure.clone().map_or(Ok(()), Err)
    }
}
