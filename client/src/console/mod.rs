//! The conversation with the player: the game on standard output, notices on
//! standard error, and a prompt.

mod editor;
mod reader;
mod screen;

use std::io::{self, IsTerminal};

use nim_protocol::printable;

use self::editor::Editor;
use self::reader::Reader;
pub(crate) use self::screen::Screen;
use crate::failure::Failure;

/// The most characters of a piped line that are echoed.
const MOST_ECHOED: usize = 240;

/// What came from the keyboard.
pub(crate) enum Typed {
    Line(Vec<u8>),
    End,
    Interrupt,
}

enum Keyboard {
    Editor(Box<Editor>),
    /// A terminal, but with an output going elsewhere.
    Terminal(Reader),
    Piped(Reader),
    /// A program plays, and its answers are echoed as if piped.
    None,
    /// A program plays, and nobody sees its side of the game.
    Unseen,
}

/// The three standard streams during a game.
pub(crate) struct Console {
    keyboard: Keyboard,
    screen: Screen,
    prompting: bool,
}

impl Console {
    /// For a person, with line editing when all three streams are a terminal.
    pub(crate) fn for_person() -> Result<Self, Failure> {
        let capable = std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let editable =
            io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal();
        if let Some(editor) = (editable && capable).then(Editor::start).flatten() {
            return Ok(Self::with(Keyboard::Editor(Box::new(editor))));
        }
        let reader = Reader::start().map_err(|error| {
            Failure::Unfinished(format!("Cannot read the input ({error}); try again."))
        })?;
        Ok(Self::with(if io::stdin().is_terminal() {
            Keyboard::Terminal(reader)
        } else {
            Keyboard::Piped(reader)
        }))
    }

    /// For a program's seat, or a watcher's: nothing is read.
    pub(crate) fn without_keyboard() -> Self {
        Self::with(Keyboard::None)
    }

    /// For the far side of a game that is shown through another console.
    pub(crate) fn unseen() -> Self {
        Self::with(Keyboard::Unseen)
    }

    fn with(keyboard: Keyboard) -> Self {
        Self { keyboard, screen: Screen::default(), prompting: false }
    }

    /// Whether a person is typing, who can be asked things and may type at any time.
    pub(crate) fn is_interactive(&self) -> bool {
        matches!(self.keyboard, Keyboard::Editor(_) | Keyboard::Terminal(_))
    }

    /// Prints a line of the game. Anything from outside must have been made printable.
    pub(crate) fn line(&mut self, text: &str) {
        match &mut self.keyboard {
            Keyboard::Editor(editor) => editor.print(text),
            Keyboard::Unseen => {}
            _ => self.screen.line(text),
        }
    }

    /// Prints a notice, made printable.
    pub(crate) fn notice(&mut self, text: &str) {
        match &mut self.keyboard {
            Keyboard::Editor(editor) => editor.print(&printable(text)),
            Keyboard::Unseen => {}
            _ => self.screen.notice(text),
        }
    }

    /// Shows `prompt`, unless one is showing.
    pub(crate) fn prompt(&mut self, prompt: &str) {
        if !std::mem::replace(&mut self.prompting, true) {
            match &mut self.keyboard {
                Keyboard::Editor(editor) => editor.show_prompt(prompt),
                Keyboard::Unseen => {}
                _ => self.screen.write(prompt),
            }
        }
    }

    /// Takes back a prompt that has not been answered.
    pub(crate) fn withdraw_prompt(&mut self) {
        self.answer("");
    }

    /// Closes the prompt, with `text` after it as if typed.
    pub(crate) fn answer(&mut self, text: &str) {
        if std::mem::take(&mut self.prompting) {
            match &mut self.keyboard {
                Keyboard::Editor(editor) => editor.hide_prompt(),
                _ => self.line(
                    &printable(text.trim_end_matches('\r'))
                        .chars()
                        .take(MOST_ECHOED)
                        .collect::<String>(),
                ),
            }
        }
    }

    /// What is typed next. A pipe is read only at a prompt. Cancelling it loses nothing.
    pub(crate) async fn read(&mut self) -> Typed {
        let typed = match &mut self.keyboard {
            Keyboard::Editor(editor) => editor.read().await,
            Keyboard::Terminal(reader) => reader.read().await,
            Keyboard::Piped(reader) if self.prompting => reader.read().await,
            _ => std::future::pending().await,
        };
        if let Typed::Line(line) = &typed {
            if matches!(self.keyboard, Keyboard::Terminal(_)) && io::stdout().is_terminal() {
                // The terminal has echoed it already.
                self.prompting = false;
            }
            self.answer(&String::from_utf8_lossy(line));
        }
        typed
    }

    /// Whether the game is still getting through to standard output.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.screen.check()
    }
}
