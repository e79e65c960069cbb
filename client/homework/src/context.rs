//! What every command here needs: the caller's terminal, and this computer's Python.

use nim_protocol::{GameKind, Wish};
use tokio::sync::OnceCell;

use crate::error::Error;
use crate::python::Python;

/// How the calling program reads and writes, so that homework and bots do so in the same way.
#[derive(Clone, Copy)]
pub struct Console {
    /// Tells the user a line, apart from the report.
    pub notice: fn(&str),
    /// A heading, made printable.
    pub heading: fn(&str) -> String,
    /// A printable line for each row, in columns. The first row holds the headings.
    pub table: fn(Vec<Vec<String>>) -> Vec<String>,
    /// The move that a line would be at the prompt of a game.
    pub read_move: fn(&[u8], GameKind) -> Option<Wish>,
}

/// One for each run of a command.
pub struct Context {
    pub(crate) console: Console,
    sandboxed: bool,
    python: OnceCell<Python>,
}

impl Context {
    /// Costs nothing until homework is run, which is confined if `sandboxed`.
    pub fn new(console: Console, sandboxed: bool) -> Self {
        Self { console, sandboxed, python: OnceCell::new() }
    }

    pub(crate) fn notice(&self, text: &str) {
        (self.console.notice)(text);
    }

    /// The Python for homework. The first call finds it, and says what is not protected.
    pub(crate) async fn python(&self) -> Result<&Python, Error> {
        let find = || async {
            let python = Python::find(self.sandboxed).await?;
            python.warning().inspect(|warning| self.notice(warning));
            Ok(python)
        };
        self.python.get_or_try_init(find).await
    }
}

impl Console {
    /// The headings and then each row as a line.
    pub(crate) fn columns<const N: usize>(
        &self,
        headings: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Vec<String> {
        (self.table)([headings.map(String::from)].into_iter().chain(rows).map(Vec::from).collect())
    }
}
