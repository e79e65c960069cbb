//! Lines from a pipe, a file or a plain terminal, each read only when asked for.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::time::Duration;

use tokio::sync::mpsc;

use super::Typed;
use crate::input::MOST_LINE_BYTES;

/// A line longer than this is taken for input that will never end.
const ENDLESS_LINE_BYTES: usize = 64 << 20;
const SKIMMING_CHUNK: usize = 64 << 10;
const NON_BLOCKING_PAUSE: Duration = Duration::from_millis(20);

/// Reads standard input on a thread that the process need not wait for when it exits.
pub(super) struct Reader {
    requests: std::sync::mpsc::Sender<()>,
    lines: mpsc::UnboundedReceiver<Vec<u8>>,
    asked: bool,
}

impl Reader {
    /// Starts the thread, which reads nothing yet.
    pub(super) fn start() -> io::Result<Self> {
        let (requests, wanted) = std::sync::mpsc::channel();
        let (sender, lines) = mpsc::unbounded_channel();
        let mut source = unbuffered_stdin();
        std::thread::Builder::new().name("nim-input".into()).spawn(move || {
            let mut unread = VecDeque::new();
            while wanted.recv().is_ok()
                && let Some(line) = read_line(&mut source, &mut unread)
                && sender.send(line).is_ok()
            {}
        })?;
        Ok(Self { requests, lines, asked: false })
    }

    /// The next line. Cancelling it loses nothing.
    pub(super) async fn read(&mut self) -> Typed {
        if !std::mem::replace(&mut self.asked, true) {
            // If the thread has ended, so has the input, which the wait below reports.
            let _ = self.requests.send(());
        }
        let line = self.lines.recv().await;
        self.asked = false;
        line.map_or(Typed::End, Typed::Line)
    }
}

/// Reading no further than needed leaves the rest of a script for the next command.
fn unbuffered_stdin() -> Box<dyn Read + Send> {
    #[cfg(unix)]
    if let Ok(handle) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(handle));
    }
    Box::new(io::stdin())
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
        let mut chunk = vec![0; if line.len() > MOST_LINE_BYTES { SKIMMING_CHUNK } else { 1 }];
        match source.read(&mut chunk) {
            Ok(count) if count > 0 => unread.extend(&chunk[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(NON_BLOCKING_PAUSE)
            }
            _ => return (!line.is_empty()).then_some(line),
        }
    }
    None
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
