//! Standard input, read only when asked for.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::time::Duration;

use tokio::sync::mpsc;

use crate::failure::Failure;
use crate::os;

/// The most bytes that a line may have.
pub(crate) const MOST_LINE_BYTES: usize = 1_024;
/// A line longer than this is taken for input that will never end.
const ENDLESS_LINE_BYTES: usize = 64 << 20;
const SKIMMING_CHUNK: usize = 64 << 10;
const NON_BLOCKING_PAUSE: Duration = Duration::from_millis(20);

/// What came from the keyboard.
pub(crate) enum Typed {
    Line(Vec<u8>),
    End,
    Interrupt,
}

/// How much to read.
pub(super) enum Unit {
    Line,
    /// Whatever has been typed.
    Keys,
}

/// Reads standard input on a thread that the process need not wait for when it exits.
pub(crate) struct Stdin {
    pub(super) is_terminal: bool,
    requests: std::sync::mpsc::Sender<Unit>,
    answers: mpsc::UnboundedReceiver<Vec<u8>>,
    asked: bool,
}

impl Stdin {
    /// Starts the thread, which reads nothing yet. A second would steal from the first.
    pub(crate) fn start() -> Result<Self, Failure> {
        let failure =
            |error| Failure::Unfinished(format!("Cannot read the input ({error}); try again."));
        let (requests, wanted) = std::sync::mpsc::channel();
        let (sender, answers) = mpsc::unbounded_channel();
        let (mut source, mut unread) = (os::unbuffered_stdin().map_err(failure)?, VecDeque::new());
        let read = move |unit| match unit {
            Unit::Line => read_line(&mut source, &mut unread),
            Unit::Keys => read_some(&mut source, SKIMMING_CHUNK),
        };
        let work = move || wanted.iter().map_while(read).try_for_each(|bytes| sender.send(bytes));
        std::thread::Builder::new().name("nim-input".into()).spawn(work).map_err(failure)?;
        Ok(Self { is_terminal: io::stdin().is_terminal(), requests, answers, asked: false })
    }

    /// The next `unit`, unless the input has ended or hung up. Cancelling it loses nothing.
    pub(super) async fn read(&mut self, unit: Unit) -> Option<Vec<u8>> {
        if !std::mem::replace(&mut self.asked, true) {
            // If the thread has ended, so has the input, which the wait below reports.
            let _ = self.requests.send(unit);
        }
        let answer = self.answers.recv().await;
        self.asked = false;
        answer
    }
}

/// One line without its end, cut just past the longest that means anything.
fn read_line(source: &mut impl Read, unread: &mut VecDeque<u8>) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let mut length = 0;
    while length < ENDLESS_LINE_BYTES {
        let end = unread.make_contiguous().iter().position(|&byte| byte == b'\n');
        let room = (MOST_LINE_BYTES + 1).saturating_sub(line.len());
        length += unread.len();
        line.extend(unread.drain(..end.unwrap_or(unread.len())).take(room));
        if unread.pop_front().is_some() {
            return Some(line);
        }
        match read_some(source, if line.len() > MOST_LINE_BYTES { SKIMMING_CHUNK } else { 1 }) {
            Some(chunk) => unread.extend(chunk),
            None => return (!line.is_empty()).then_some(line),
        }
    }
    None
}

/// From one byte to `most`, unless the input has ended.
fn read_some(source: &mut impl Read, most: usize) -> Option<Vec<u8>> {
    let mut chunk = vec![0; most];
    loop {
        match source.read(&mut chunk).map_err(|error| error.kind()) {
            Ok(count @ 1..) => return Some(chunk[..count].to_vec()),
            Err(ErrorKind::Interrupted) => {}
            Err(ErrorKind::WouldBlock) => std::thread::sleep(NON_BLOCKING_PAUSE),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_line_is_cut_and_the_next_is_whole() {
        let text = format!("{}\n\n3\n2", "9".repeat(200_000));
        let (mut source, mut unread) = (text.as_bytes(), VecDeque::new());
        let lines: Vec<_> = std::iter::from_fn(|| read_line(&mut source, &mut unread)).collect();
        assert_eq!(lines, [vec![b'9'; MOST_LINE_BYTES + 1], vec![], vec![b'3'], vec![b'2']]);
    }

    #[test]
    fn nothing_past_the_line_is_read() {
        let mut source = &b"1\n2\n"[..];
        assert_eq!(read_line(&mut source, &mut VecDeque::new()), Some(vec![b'1']));
        assert_eq!(source, b"2\n");
    }
}
