//! A running `--bot` command: one line in for each turn, one line out.

use std::process::Stdio;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use nim_protocol::{Rules, Take, Takes};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::{BotError, BotMove, Cause, shorten};
use crate::context::Console;
use crate::os::{self, ProcessGroup};

const ANSWER_PATIENCE: Duration = Duration::from_secs(5);
/// How long a program has to exit by itself once its input or its output has ended.
const EXIT_PATIENCE: Duration = Duration::from_millis(300);
const MOST_LINE_BYTES: usize = 1_024;
const COMPLAINT_BYTES_KEPT: usize = 2_048;
const MOST_QUOTED: usize = 60;
const MOST_REPORTED: usize = 200;

/// A program and all that it starts, which die when this is dropped.
pub(super) struct Running {
    pub(super) started: Instant,
    group: ProcessGroup,
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    last_complaint: JoinHandle<String>,
    has_answered: bool,
    console: Console,
}

impl Running {
    /// Has the shell start `line`.
    pub(super) fn start(line: &str, console: Console) -> Result<Self, BotError> {
        let unstarted = |error| BotError::fatal("", format!("could not be started ({error})"));
        let mut command = Command::from(os::shell(line));
        // Python holds back what it prints into a pipe, and a beginner does not know to flush.
        command.env("PYTHONUNBUFFERED", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(command).map_err(unstarted)?;
        let (stdin, Some(stdout), Some(stderr)) = group.take_pipes() else {
            return Err(BotError::fatal("", "could not be given pipes".into()));
        };
        Ok(Self {
            group,
            stdin,
            stdout,
            last_complaint: tokio::spawn(last_line(stderr)),
            started: Instant::now(),
            has_answered: false,
            console,
        })
    }

    /// Asks for a move.
    pub(super) async fn ask(
        &mut self,
        rules: &Rules,
        piles: &[u32],
        takes: &Takes,
    ) -> Result<BotMove, BotError> {
        let mut output = Vec::new();
        if self.has_answered {
            self.stdout.read_buf(&mut output).now_or_never();
            if !output.trim_ascii().is_empty() {
                let said = shorten(&output, MOST_QUOTED);
                let what =
                    format!("printed \"{said}\" before it was asked: one line a turn is all");
                return Err(BotError::fatal(&said, what).of(Cause::Illegal));
            }
        }
        let ended =
            timeout(ANSWER_PATIENCE, self.exchange(&question(rules, piles, takes), &mut output))
                .await;
        self.has_answered = true;
        let text = output.trim_ascii_start();
        let (line, rest) =
            text.split_at(text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len()));
        let said = shorten(line, MOST_QUOTED);
        let seconds = ANSWER_PATIENCE.as_secs();
        let cause = match ended {
            Err(_) => Cause::Timeout,
            Ok(true) if said.is_empty() => Cause::Crash,
            Ok(_) => Cause::Illegal,
        };
        let what = match (ended, (self.console.read_move)(line, rules.game)) {
            (Err(_), _) if said.is_empty() => format!("gave no answer in {seconds} seconds"),
            (Err(_), _) => {
                format!("printed \"{said}\" but did not end the line in {seconds} seconds")
            }
            (Ok(true), _) if said.is_empty() => self.cause_of_death().await,
            (_, Some(wish)) if rest.trim_ascii().is_empty() => {
                return Ok(BotMove { said, wish });
            }
            (_, Some(_)) => {
                format!("said \"{said}\" and went on printing: one line a turn is all")
            }
            _ if output.len() > MOST_LINE_BYTES => {
                format!("flooded its output, starting with \"{said}\"")
            }
            _ => format!("said \"{said}\", which is not a move"),
        };
        Err(BotError::fatal(&said, what).of(cause))
    }

    /// Ends the program's input, and gives it a moment to exit by itself.
    pub(super) async fn dismiss(mut self) {
        self.stdin = None;
        let _ = timeout(EXIT_PATIENCE, self.group.wait()).await;
    }

    /// Sends `question` and reads a line, or too much, into `output`. Says whether the output ended.
    async fn exchange(&mut self, question: &str, output: &mut Vec<u8>) -> bool {
        if let Some(stdin) = &mut self.stdin {
            // A program that has closed its input may have left an answer all the same.
            let _ = stdin.write_all(question.as_bytes()).await;
        }
        while output.len() <= MOST_LINE_BYTES && !output.trim_ascii_start().contains(&b'\n') {
            output.reserve(MOST_LINE_BYTES);
            if !self.stdout.read_buf(output).await.is_ok_and(|count| count > 0) {
                return true;
            }
        }
        false
    }

    async fn cause_of_death(&mut self) -> String {
        let status = timeout(EXIT_PATIENCE, self.group.wait()).await.ok().and_then(Result::ok);
        let complaint =
            timeout(EXIT_PATIENCE, &mut self.last_complaint).await.ok().and_then(Result::ok);
        let how = match status.map(|status| status.code()) {
            None => "closed its output without an answer".into(),
            Some(None) => "crashed without an answer".into(),
            Some(Some(code)) => format!("exited with code {code} and no answer"),
        };
        match complaint.filter(|complaint| !complaint.is_empty()) {
            Some(complaint) => format!("{how} ({complaint})"),
            None => how,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.last_complaint.abort();
    }
}

fn question(rules: &Rules, piles: &[u32], takes: &Takes) -> String {
    let listed = takes.listed();
    let take: Value = match (&listed[..], &rules.take) {
        ([only], _) => only.as_slice().into(),
        (_, Take::Any) => "any".into(),
        (_, Take::UpTo(most)) => (1..=(*most).min(u16::MAX.into())).collect(),
        (_, Take::List(counts)) => counts.as_slice().into(),
    };
    // What may be taken now does not say what may be later, so a medley names its rules too.
    let named: Value = takes.rules.iter().map(ToString::to_string).collect();
    let each =
        (listed.len() > 1).then(|| format!(",\"takes\":{},\"rules\":{named}", Value::from(listed)));
    let (piles, last, each) = (Value::from(piles), rules.last, each.unwrap_or_default());
    // The keys and their order are fixed.
    format!("{{\"piles\":{piles},\"take\":{take},\"last\":\"{last}\"{each}}}\n")
}

/// Reads standard error to its end, so that the program never blocks on it.
async fn last_line(mut stderr: ChildStderr) -> String {
    let mut tail = Vec::with_capacity(16 * COMPLAINT_BYTES_KEPT);
    while stderr.read_buf(&mut tail).await.is_ok_and(|count| count > 0) {
        tail.drain(..tail.len().saturating_sub(COMPLAINT_BYTES_KEPT));
    }
    // `cmd.exe` breaks its sentence on an unknown command after a comma.
    let tail = String::from_utf8_lossy(&tail).replace(",\r\n", ", ");
    shorten(tail.trim_ascii().lines().last().unwrap_or_default().as_bytes(), MOST_REPORTED)
}
