//! A child process whose output can be waited for.

use std::io::{Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, Command, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use crate::PATIENCE;

/// All that has come out of one pipe so far.
#[derive(Clone)]
pub struct Stream(Arc<(Mutex<Captured>, Condvar)>);

#[derive(Default)]
struct Captured {
    bytes: Vec<u8>,
    ended: bool,
}

impl Stream {
    /// Reads `source` to its end on a thread.
    pub fn capture(mut source: impl Read + Send + 'static) -> Self {
        let stream = Self(Arc::default());
        let shared = Arc::clone(&stream.0);
        thread::spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            loop {
                let count = source.read(&mut chunk).unwrap_or(0);
                let mut captured = shared.0.lock().unwrap();
                captured.bytes.extend(&chunk[..count]);
                captured.ended = count == 0;
                shared.1.notify_all();
                if captured.ended {
                    return;
                }
            }
        });
        stream
    }

    /// Waits until the output so far satisfies `is_there`, and returns it.
    #[track_caller]
    pub fn wait_until(&self, what: &str, is_there: impl Fn(&str) -> bool) -> String {
        let text = self
            .wait(|captured| captured.ended || is_there(&String::from_utf8_lossy(&captured.bytes)))
            .0;
        assert!(is_there(&text), "never saw {what:?} in:\n{text}");
        text
    }

    /// Waits until `text` has come.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        self.wait_for_times(text, 1)
    }

    /// Waits until `text` has come this many times.
    #[track_caller]
    pub fn wait_for_times(&self, text: &str, times: usize) -> String {
        self.wait_until(text, |output| output.matches(text).count() >= times)
    }

    /// Waits for a whole line with `label` in it, and returns what follows the label.
    #[track_caller]
    pub fn after(&self, label: &str) -> String {
        let rest =
            |output: &str| Some(output.split_once(label)?.1.split_once('\n')?.0.trim().to_string());
        rest(&self.wait_until(label, |output| rest(output).is_some())).unwrap()
    }

    /// Waits for the end, and returns everything.
    #[track_caller]
    pub fn whole(&self) -> String {
        let (text, ended) = self.wait(|captured| captured.ended);
        assert!(ended, "the output never ended:\n{text}");
        text
    }

    fn wait(&self, is_done: impl Fn(&Captured) -> bool) -> (String, bool) {
        let (captured, changed) = &*self.0;
        let (captured, _) = changed
            .wait_timeout_while(captured.lock().unwrap(), PATIENCE, |c| !is_done(c))
            .unwrap();
        (String::from_utf8_lossy(&captured.bytes).into(), captured.ended)
    }
}

/// What a process left behind.
#[derive(Debug)]
pub struct Finished {
    /// Its exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl Finished {
    /// Checks the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        self
    }

    /// Checks that standard output has `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in:\n{}\n{}", self.out, self.err);
        self
    }

    /// Checks that standard error has `text`.
    #[track_caller]
    pub fn notes(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }

    /// Standard output as one JSON document.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error} in:\n{}\n{}", self.out, self.err))
    }
}

/// A running child, killed when dropped.
pub struct Process {
    child: Child,
    input: Option<ChildStdin>,
    /// Its standard output.
    pub out: Stream,
    /// Its standard error.
    pub err: Stream,
}

impl Process {
    /// Starts `command` with all three streams piped.
    pub fn start(command: &mut Command) -> Self {
        let (mut process, err) = Self::start_unheard(command);
        process.err = Stream::capture(err);
        process
    }

    /// The same, but whether its standard error is read is up to the caller.
    pub fn start_unheard(command: &mut Command) -> (Self, ChildStderr) {
        #[cfg(unix)]
        crate::signals::prepare();
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("it starts");
        let (out, unheard) = (Stream::capture(child.stdout.take().unwrap()), child.stderr.take());
        let err = Stream::capture(std::io::empty());
        (Self { input: child.stdin.take(), out, err, child }, unheard.unwrap())
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Writes to its input. A process that has exited need not read it.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let _ = self.input.as_mut().expect("its input is open").write_all(bytes.as_ref());
    }

    /// Kills it outright, and waits until it is gone.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Waits for it to exit by itself, with its input still open.
    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        let (err, out) = (self.err.whole(), self.out.whole());
        Finished { code: self.child.wait().unwrap().code(), out, err }
    }

    /// Gives it the rest of its input, and waits for it to exit.
    #[track_caller]
    pub fn finish_with(&mut self, input: impl AsRef<[u8]>) -> Finished {
        self.write(input);
        self.input = None;
        self.finish()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
