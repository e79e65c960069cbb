//! Line editing and history, with output printed above the line being typed.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use rustyline_async::{Readline, ReadlineEvent, SharedWriter};

use super::Typed;

/// The terminal in raw mode. Dropping it puts the terminal back as it was.
pub(super) struct Editor {
    readline: Readline,
    writer: SharedWriter,
    /// Output is gathered here, since the writer's queue is short and empties only while reading.
    unshown: String,
    colour: bool,
}

impl Editor {
    /// Takes over the terminal, if it will be taken.
    pub(super) fn start() -> Option<Self> {
        #[cfg(unix)]
        let before = rustix::termios::tcgetattr(io::stdin()).ok()?;
        let Ok((mut readline, writer)) = Readline::new(String::new()) else {
            // The editor can fail after it has switched to raw mode.
            #[cfg(unix)]
            let _ = rustix::termios::tcsetattr(
                io::stdin(),
                rustix::termios::OptionalActions::Now,
                &before,
            );
            return None;
        };
        readline.should_print_line_on(true, false);
        #[cfg(unix)]
        unix::adapt_terminal();
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Some(Self { readline, writer, unshown: String::new(), colour })
    }

    /// Prints a line above the prompt.
    pub(super) fn print(&mut self, line: &str) {
        if self.colour {
            self.unshown.push_str(line);
        } else {
            self.unshown.extend(anstream::adapter::strip_str(line));
        }
        self.unshown.push_str("\r\n");
    }

    /// Changes the prompt, and keeps what has been typed after it.
    pub(super) fn set_prompt(&mut self, prompt: &str) {
        // A terminal that cannot be written cannot be read either, which ends the game.
        let _ = self.readline.update_prompt(prompt);
    }

    /// The next line. Cancelling it loses nothing.
    pub(super) async fn read(&mut self) -> Typed {
        self.show();
        match self.readline.readline().await {
            Ok(ReadlineEvent::Line(line)) => {
                if !line.trim().is_empty() {
                    self.readline.add_history_entry(line.clone());
                }
                Typed::Line(line.into_bytes())
            }
            Ok(ReadlineEvent::Interrupted) => Typed::Interrupt,
            Ok(ReadlineEvent::Eof) | Err(_) => Typed::End,
        }
    }

    fn show(&mut self) {
        // A full queue keeps the text and takes it with the next write.
        if !self.unshown.is_empty() {
            let _ = self.writer.write(std::mem::take(&mut self.unshown).as_bytes());
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.set_prompt("");
        self.show();
        let _ = self.readline.flush();
    }
}

#[cfg(unix)]
mod unix {
    use std::io::stdin;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::io::retry_on_intr;
    use rustix::termios::{InputModes, OptionalActions, tcgetattr, tcsetattr};

    /// Makes up for two gaps in the editor. Neither is worth failing for.
    pub(super) fn adapt_terminal() {
        // It ignores a line feed, which is how pasted text and scripts end a line.
        if let Ok(mut modes) = tcgetattr(stdin()) {
            modes.input_modes |= InputModes::INLCR;
            let _ = tcsetattr(stdin(), OptionalActions::Now, &modes);
        }
        // And it reads a terminal that has hung up for ever, without yielding.
        let _ = std::thread::Builder::new().name("nim-hangup".into()).spawn(|| {
            let terminal = stdin();
            let mut watched = [PollFd::new(&terminal, PollFlags::empty())];
            if retry_on_intr(|| poll(&mut watched, None)).is_ok()
                && watched[0].revents().contains(PollFlags::HUP)
            {
                std::process::exit(1);
            }
        });
    }
}
