//! The line being typed at a terminal in raw mode: its keys, its history and its drawing.
//!
//! `tui_input` edits the text. The terminal is never asked anything but its width.

use std::io::{self, Write};

use nim_protocol::printable;
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthChar;

use super::stdin::{MOST_LINE_BYTES, Stdin, Typed, Unit};
use crate::os;

/// The terminal in raw mode. Dropping it puts the terminal back as it was.
#[derive(Default)]
pub(super) struct Editor {
    prompt: String,
    line: Input,
    history: Vec<String>,
    /// The lines that Up has gone past, the unfinished one first.
    newer: Vec<String>,
    /// Bytes that have come, and have not been acted on.
    keys: Vec<u8>,
    after_return: bool,
    /// What is on the screen before the cursor and after it.
    drawn: (String, String),
}

impl Editor {
    /// Takes over the terminal, if it will be taken.
    pub(super) fn start() -> Option<Self> {
        os::enter_raw_mode().ok().map(|()| Self::default())
    }

    /// Changes the prompt, and keeps what has been typed after it.
    pub(super) fn set_prompt(&mut self, prompt: &str) {
        self.prompt = prompt.into();
    }

    /// Takes the line off the screen until the next `read`, so that output can go in its place.
    pub(super) fn erase(&mut self) {
        self.draw(Default::default());
    }

    /// The next line. Cancelling it loses nothing.
    pub(super) async fn read(&mut self, stdin: &mut Stdin) -> Typed {
        loop {
            while let Some(length) = key_length(&self.keys) {
                let key: Vec<u8> = self.keys.drain(..length).collect();
                if let Some(typed) = self.press(str::from_utf8(&key).unwrap_or_default()) {
                    return typed;
                }
            }
            let (text, cursor) = (self.line.value(), self.line.cursor());
            let before = self.prompt.chars().chain(text.chars().take(cursor)).collect();
            self.draw((before, text.chars().skip(cursor).collect()));
            match stdin.read(Unit::Keys).await {
                Some(bytes) => self.keys.extend(bytes),
                None => return Typed::End,
            }
        }
    }

    fn press(&mut self, key: &str) -> Option<Typed> {
        let after_return = std::mem::replace(&mut self.after_return, key == "\r");
        match key {
            "\n" if after_return => {}
            "\r" | "\n" => return Some(Typed::Line(self.accept().into_bytes())),
            "\x03" => return Some(Typed::Interrupt),
            "\x04" if self.line.value().is_empty() => return Some(Typed::End),
            "\x0c" => {
                self.erase();
                write("\x1b[H\x1b[2J");
            }
            "\x1a" => {
                self.erase();
                os::suspend();
            }
            "\x10" | "\x1b[A" | "\x1bOA" => {
                let older = self.history.iter().rev().nth(self.newer.len())?.clone();
                self.newer.push(std::mem::replace(&mut self.line, older.into()).into());
            }
            "\x0e" | "\x1b[B" | "\x1bOB" => self.line = self.newer.pop()?.into(),
            _ => match edit(key)? {
                InputRequest::InsertChar(_) | InputRequest::Yank
                    if self.line.value().len() > MOST_LINE_BYTES => {}
                request => drop(self.line.handle(request)),
            },
        }
        None
    }

    /// Leaves the finished line on the screen, once, and starts a new one.
    fn accept(&mut self) -> String {
        let line = self.line.value_and_reset();
        self.erase();
        write(&format!("{}{line}\r\n", std::mem::take(&mut self.prompt)));
        self.newer.clear();
        if !line.trim().is_empty() && self.history.last() != Some(&line) {
            self.history.push(line.clone());
        }
        line
    }

    fn draw(&mut self, wanted: (String, String)) {
        if wanted == self.drawn {
            return;
        }
        // Today's width serves for the old line too, since a resized terminal wraps it anew.
        let width = terminal_size().0;
        let (before, whole) = (&wanted.0, format!("{}{}", wanted.0, wanted.1));
        let ((row, column), end) = (cell_after(before, width), cell_after(&whole, width));
        let step = |count: usize, direction: char| match count {
            0 => String::new(),
            _ => format!("\x1b[{count}{direction}"),
        };
        let to_start = step(cell_after(&self.drawn.0, width).0, 'A');
        // A terminal wraps a full row only when one more character comes.
        let wrap = if end.0 > 0 && end.1 == 0 { " " } else { "" };
        let to_cursor = step(end.0 - row, 'A') + &step(column, 'C');
        write(&format!("\r{to_start}\x1b[J{whole}{wrap}\r{to_cursor}"));
        self.drawn = wanted;
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.erase();
        os::leave_raw_mode();
    }
}

/// How many of `bytes` make the first key, once they have all come.
fn key_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [] | [0x1b] => None,
        [0x1b, b'[' | b'O', rest @ ..] => {
            let end = rest.iter().position(|byte| !(0x20..0x40).contains(byte))?;
            // A control key breaks off a sequence, and counts by itself.
            Some(2 + end + usize::from(rest[end].is_ascii_graphic()))
        }
        [0x1b, 0x20..0x80, ..] => Some(2),
        [0xc2..0xf5, rest @ ..] => {
            let wanted = bytes[0].leading_ones() as usize - 1;
            let found = rest.iter().take(wanted).take_while(|&byte| byte >> 6 == 0b10).count();
            (found == wanted || found < rest.len()).then_some(1 + found)
        }
        _ => Some(1),
    }
}

/// What a key does to the text, by Readline's conventions.
fn edit(key: &str) -> Option<InputRequest> {
    use InputRequest::*;
    Some(match key {
        "\x01" | "\x1b[H" | "\x1bOH" | "\x1b[1~" | "\x1b[7~" => GoToStart,
        "\x05" | "\x1b[F" | "\x1bOF" | "\x1b[4~" | "\x1b[8~" => GoToEnd,
        "\x02" | "\x1b[D" | "\x1bOD" => GoToPrevChar,
        "\x06" | "\x1b[C" | "\x1bOC" => GoToNextChar,
        "\x1bb" | "\x1b[1;5D" | "\x1b[1;3D" => GoToPrevWord,
        "\x1bf" | "\x1b[1;5C" | "\x1b[1;3C" => GoToNextWord,
        "\x08" | "\x7f" => DeletePrevChar,
        "\x04" | "\x1b[3~" => DeleteNextChar,
        "\x17" | "\x1b\x7f" => DeletePrevWord,
        "\x1bd" | "\x1b[3;5~" => DeleteNextWord,
        "\x15" => DeleteFromStart,
        "\x0b" => DeleteTillEnd,
        "\x19" => Yank,
        _ if key.starts_with('\x1b') => return None,
        _ => InsertChar(printable(key).chars().next()?),
    })
}

/// The row and column that follow `text` on a screen of `width` columns.
fn cell_after(text: &str, width: usize) -> (usize, usize) {
    text.chars().fold((0, 0), |(row, column), c| match column + c.width().unwrap_or(0) {
        end if end < width => (row, end),
        end if end == width => (row + 1, 0),
        end => (row + 1, end - column),
    })
}

fn write(text: &str) {
    // A terminal that cannot be written cannot be read either, which ends the game.
    let _ = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
}

/// The terminal's columns and rows; 80 by 24 if it does not say.
pub(crate) fn terminal_size() -> (usize, usize) {
    terminal_size::terminal_size().map_or((80, 24), |size| (size.0.0.into(), size.1.0.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_whole_or_waited_for_and_a_broken_one_swallows_nothing() {
        for partial in [&b"\x1b"[..], b"\x1b[", b"\x1b[1;5", b"\xe6\x9d"] {
            assert_eq!(key_length(partial), None, "{partial:?}");
        }
        for (bytes, length) in [
            (&b"\x1b[1;5Dx"[..], 6),
            (b"\xe6\x9d\x8ex", 3),
            (b"\x1b\x03", 1),
            (b"\x1b[1\r", 3),
            (b"\xe6\r", 1),
            (b"\xffx", 1),
        ] {
            assert_eq!(key_length(bytes), Some(length), "{bytes:?}");
        }
    }

    #[test]
    fn a_wide_character_that_does_not_fit_starts_the_next_row() {
        assert_eq!(cell_after("ab李", 4), (1, 0));
        assert_eq!(cell_after("abc李", 4), (1, 2));
    }
}
