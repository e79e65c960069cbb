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
/// A process is given up when it has neither answered for this long...
const PATIENCE: Duration = Duration::from_secs(60);
/// ...nor used this much processor time meanwhile, which is more than its stopwatch does.
const SIGN_OF_LIFE: Duration = Duration::from_millis(300);
/// How many times a process that may be at work is waited for.
const MOST_WAITS: usize = 10;

/// A script that answers requests. It ends, with all that it started, when this is dropped.
pub(crate) struct Interpreter {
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
    /// Waits for the first reply of `process`, which says that it is ready.
    pub(super) async fn greet(mut process: Supervised) -> Result<Self, Lost> {
        let pipes = process.child.stdin.take().zip(process.child.stdout.take());
        let (requests, replies) = pipes.ok_or(Lost::Exited)?;
        let mut interpreter = Self { process, requests, replies: BufReader::new(replies) };
        interpreter.exchange::<Value>("").await?;
        Ok(interpreter)
    }

    /// Sends a line of JSON, and reads the one that answers it.
    pub(crate) async fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Lost> {
        self.exchange(&format!("{request}\n")).await
    }

    async fn exchange<T: DeserializeOwned>(&mut self, request: &str) -> Result<T, Lost> {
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
        }
        serde_json::from_slice(&line).map_err(|_| {
            let start = String::from_utf8_lossy(&line[..line.len().min(MOST_QUOTED)]);
            let start = nim_protocol::printable(start.trim());
            Lost::Failed(format!("in place of an answer came \"{start}\""))
        })
    }

    async fn cause_of_death(&mut self) -> Lost {
        match timeout(PATIENCE, self.process.child.wait()).await {
            Ok(Ok(end)) if os::ran_out_of_time(end) => Lost::OutOfTime,
            Ok(Ok(end)) if end.code().is_some_and(|code| code < 128 || code == 255) => Lost::Exited,
            _ => Lost::Failed("Python broke down, or had too many threads or files".into()),
        }
    }
}

/// The backstop for a process that its own stopwatch cannot end.
async fn while_alive<T>(process: &Supervised, reply: impl Future<Output = T>) -> Result<T, Lost> {
    let (mut reply, mut before) = (pin!(reply), Duration::ZERO);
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
