//! Line editing and history, with output printed above the line being typed.

use std::future::poll_fn;
use std::io::{self, Write};
use std::pin::pin;
use std::task::Poll;

use anstream::{AutoStream, ColorChoice};
use rustyline_async::{Readline, ReadlineEvent, SharedWriter};

use super::Typed;

/// The terminal in raw mode. Dropping it puts the terminal back as it was.
pub(super) struct Editor {
    readline: Readline,
    writer: SharedWriter,
    /// Output is gathered here, since the writer's queue is short and empties only while reading.
    unshown: String,
    /// A prompt that waits for that output, so that no question comes before its piles.
    next_prompt: Option<String>,
    colour: bool,
}

impl Editor {
    /// Takes over the terminal, if it will be taken.
    pub(super) fn start() -> Option<Self> {
        #[cfg(unix)]
        let before = rustix::termios::tcgetattr(io::stdin()).ok()?;
        #[cfg(unix)]
        unix::assume_size_if_unknown();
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
        Some(Self { readline, writer, unshown: String::new(), next_prompt: None, colour })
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

    /// Shows a prompt below all that has been printed, and keeps what has been typed after it.
    pub(super) fn show_prompt(&mut self, prompt: &str) {
        self.next_prompt = Some(prompt.into());
    }

    /// Takes the prompt away, and keeps what has been typed.
    pub(super) fn hide_prompt(&mut self) {
        self.next_prompt = None;
        // A terminal that cannot be written cannot be read either, which ends the game.
        let _ = self.readline.update_prompt("");
    }

    /// The next line. Cancelling it loses nothing.
    pub(super) async fn read(&mut self) -> Typed {
        self.show();
        // The editor prints only while it is polled.
        let polled_once =
            poll_fn(|context| Poll::Ready(pin!(self.readline.readline()).poll(context)));
        let event = match polled_once.await {
            Poll::Ready(event) => event,
            Poll::Pending => {
                self.next_prompt.take().map(|prompt| self.readline.update_prompt(&prompt));
                self.readline.readline().await
            }
        };
        match event {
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
        self.hide_prompt();
        self.show();
        let _ = self.readline.flush();
    }
}

#[cfg(unix)]
mod unix {
    use std::io::stdin;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::io::retry_on_intr;
    use rustix::termios::{
        InputModes, OptionalActions, Winsize, tcgetattr, tcgetwinsize, tcsetattr, tcsetwinsize,
    };

    /// A serial line may report no size, which the editor would take for one column.
    pub(super) fn assume_size_if_unknown() {
        if let Ok(size) = tcgetwinsize(stdin())
            && size.ws_col == 0
        {
            let _ = tcsetwinsize(stdin(), Winsize { ws_col: 80, ws_row: 24, ..size });
        }
    }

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
