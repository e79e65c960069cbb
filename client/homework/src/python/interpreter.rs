//! A running Python that answers each line of JSON with another.

use std::io;
use std::pin::pin;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::os::{self, Supervised};

const MOST_REPLY_BYTES: u64 = 4 << 20;
const MOST_QUOTED: usize = 100;
/// How the last words of Python's `faulthandler` start, when it ends a process that is stuck.
const STUCK: &[u8] = b"Timeout (";
/// How long a reply may take before the process is looked at, which is costly.
const FIRST_WAIT: Duration = Duration::from_secs(2);
/// It is then given up when it has neither answered for this long...
const PATIENCE: Duration = Duration::from_secs(20);
/// ...nor used this much processor time meanwhile, which is more than its stopwatch does.
const SIGN_OF_LIFE: Duration = Duration::from_millis(100);
/// How many times a process that may be at work is waited for.
const MOST_WAITS: usize = 15;

/// A script that answers requests. It ends, with all that it started, when this is dropped.
pub(super) struct Interpreter {
    process: Supervised,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

/// Why there is no reply. Each reads on from "it crashed".
#[derive(Debug, thiserror::Error)]
pub(crate) enum Lost {
    #[error("Python exited")]
    Exited,
    #[error("it used up its processor time")]
    OutOfTime,
    #[error("{0}")]
    Failed(String),
}

impl From<io::Error> for Lost {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl Interpreter {
    /// Sends `process` its `script`, and waits for the first reply, which says that it is ready.
    pub(super) async fn greet(mut process: Supervised, script: &Value) -> Result<Self, Lost> {
        let (Some(requests), Some(replies), _) = process.take_pipes() else {
            return Err(Lost::Exited);
        };
        let mut interpreter = Self { process, requests, replies: BufReader::new(replies) };
        interpreter.ask::<Value>(script).await?;
        Ok(interpreter)
    }

    /// Sends a line of JSON, and reads the one that answers it.
    pub(super) async fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Lost> {
        let request = format!("{request}\n");
        let Self { process, requests, replies } = self;
        let reply = async {
            // A process that has ended shows in the reply.
            let _ = requests.write_all(request.as_bytes()).await;
            let mut line = Vec::new();
            replies.take(MOST_REPLY_BYTES).read_until(b'\n', &mut line).await.map(|_| line)
        };
        let line = while_alive(process, reply).await??;
        if line.is_empty() {
            return Err(self.cause_of_death().await);
        } else if line.starts_with(STUCK) {
            return Err(Lost::OutOfTime);
        }
        serde_json::from_slice(&line).map_err(|_| {
            let start = String::from_utf8_lossy(&line[..line.len().min(MOST_QUOTED)]);
            let start = nim_protocol::printable(start.trim());
            Lost::Failed(format!("in place of an answer came \"{start}\""))
        })
    }

    async fn cause_of_death(&mut self) -> Lost {
        match timeout(PATIENCE, self.process.wait()).await {
            Ok(Ok(end)) if os::ran_out_of_time(end) => Lost::OutOfTime,
            Ok(Ok(end)) if matches!(end.code(), Some(0..128 | 255)) => Lost::Exited,
            _ => Lost::Failed("Python broke down, or had too many threads or files".into()),
        }
    }
}

/// The backstop for a process that its own stopwatch cannot end.
async fn while_alive<T>(process: &Supervised, reply: impl Future<Output = T>) -> Result<T, Lost> {
    let mut reply = pin!(reply);
    if let Ok(reply) = timeout(FIRST_WAIT, &mut reply).await {
        return Ok(reply);
    }
    let mut before = process.cpu_time().unwrap_or_default();
    for _ in 0..MOST_WAITS {
        if let Ok(reply) = timeout(PATIENCE, &mut reply).await {
            return Ok(reply);
        }
        match process.cpu_time() {
            Some(used) if used < before + SIGN_OF_LIFE => break,
            used => before = used.unwrap_or_default(),
        }
    }
    Err(Lost::Failed("it stopped answering".into()))
}
