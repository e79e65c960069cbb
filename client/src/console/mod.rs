//! The conversation with the player: the game on standard output, notices on
//! standard error, and a prompt.

pub(crate) mod columns;
mod editor;
pub(crate) mod interrupt;
mod stdin;

use std::io::{self, ErrorKind, IsTerminal, Write};

use nim_protocol::printable;

use self::editor::Editor;
pub(crate) use self::editor::terminal_size;
use self::stdin::Unit;
pub(crate) use self::stdin::{MOST_LINE_BYTES, Stdin, Typed};
use crate::failure::Failure;

/// After this many piped lines in a row with no move among them, the input is taken to be endless.
pub(crate) const MOST_LINES_WITHOUT_A_MOVE: u32 = 20_000;
/// The most characters of a piped line that are echoed.
const MOST_ECHOED: usize = 240;

/// Writes to standard output. Anything from outside must have been made printable.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Failure::Unfinished(format!(
            "Cannot write the output ({error}); send it somewhere else."
        )),
    })
}

/// Writes a line, made printable, to standard error.
pub(crate) fn notice(text: &str) {
    // A game can go on with nobody reading its notices.
    let _ = io::stderr().write_all(format!("{}\n", printable(text)).as_bytes());
}

/// The three standard streams during a game.
pub(crate) struct Console<'a> {
    /// `None` when a program plays or the client only watches.
    stdin: Option<&'a mut Stdin>,
    /// There is one when all three streams are a capable terminal.
    editor: Option<Editor>,
    prompting: bool,
    written: Result<(), Failure>,
}

impl<'a> Console<'a> {
    /// A console that reads `stdin`, or nothing.
    pub(crate) fn new(stdin: Option<&'a mut Stdin>) -> Self {
        let editable = stdin.as_ref().is_some_and(|stdin| stdin.is_terminal)
            && io::stdout().is_terminal()
            && io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let editor = editable.then(Editor::start).flatten();
        Self { stdin, editor, prompting: false, written: Ok(()) }
    }

    /// Whether a person is typing, who can be asked things and may type at any time.
    pub(crate) fn is_interactive(&self) -> bool {
        self.stdin.as_ref().is_some_and(|stdin| stdin.is_terminal)
    }

    /// Prints a printable line of the game, which closes an unanswered prompt.
    pub(crate) fn line(&mut self, text: &str) {
        self.close_prompt("");
        self.write(&format!("{text}\n"));
    }

    /// Prints a notice, made printable, above the line being typed.
    pub(crate) fn notice(&mut self, text: &str) {
        self.editor.as_mut().map(Editor::erase);
        notice(text);
    }

    /// Shows `prompt`, unless one is showing.
    pub(crate) fn prompt(&mut self, prompt: &str) {
        if !std::mem::replace(&mut self.prompting, true) {
            match &mut self.editor {
                Some(editor) => editor.set_prompt(prompt),
                None => self.write(prompt),
            }
        }
    }

    /// Closes the prompt, with `answer` after it as if typed.
    pub(crate) fn close_prompt(&mut self, answer: &str) {
        if std::mem::take(&mut self.prompting) {
            let echo = printable(answer.trim_end_matches('\r'));
            match &mut self.editor {
                Some(editor) => editor.set_prompt(""),
                None => self.line(&echo.chars().take(MOST_ECHOED).collect::<String>()),
            }
        }
    }

    /// What is typed next. A pipe is read only at a prompt. Cancelling it loses nothing.
    pub(crate) async fn read(&mut self) -> Typed {
        let typed = match (&mut self.stdin, &mut self.editor) {
            (Some(stdin), Some(editor)) => editor.read(stdin).await,
            (Some(stdin), None) if stdin.is_terminal || self.prompting => {
                stdin.read(Unit::Line).await.map_or(Typed::End, Typed::Line)
            }
            _ => std::future::pending().await,
        };
        if let Typed::Line(line) = &typed {
            // A terminal shows the line already.
            self.prompting &= !(self.is_interactive() && io::stdout().is_terminal());
            self.close_prompt(&String::from_utf8_lossy(line));
        }
        typed
    }

    /// Whether the game is still getting through to standard output.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.written.clone()
    }

    fn write(&mut self, text: &str) {
        self.editor.as_mut().map(Editor::erase);
        self.written = self.check().and_then(|()| print(text));
    }
}
