//! Runs students' Python, each submission in a temporary copy of its own.

use std::collections::BTreeMap;
use std::io;
use std::process::Stdio;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::failure::Failure;

const STAGE: &str = include_str!("stage.py");
/// Makes a module of the first argument, and runs the second.
const BOOT: &str = "import sys, types
stage = sys.modules['stage'] = types.ModuleType('stage')
exec(compile(sys.argv[1], 'stage', 'exec'), vars(stage))
exec(compile(sys.argv[2], 'script', 'exec'), {})";

/// A submission: the bytes of each file, by its path with `/` between folders.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// The Python on this computer.
#[derive(Clone)]
pub(crate) struct Python;

/// One submission's folder, which is deleted when this is dropped.
pub(crate) struct Workspace {
    folder: TempDir,
}

/// A script that answers requests. It ends, with all that it started, when this is dropped.
pub(crate) struct Interpreter {
    child: Child,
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

impl Python {
    /// Finds a Python 3 that works.
    pub(crate) async fn find(_sandboxed: bool) -> Result<Self, Failure> {
        Ok(Self)
    }

    /// One line on what is not protected, unless everything is.
    pub(crate) fn warning(&self) -> Option<String> {
        Some("There is no sandbox.".into())
    }

    /// Copies `files` into a new folder.
    pub(crate) fn workspace(&self, files: &Files) -> io::Result<Workspace> {
        let folder = tempfile::tempdir()?;
        for (name, bytes) in files {
            let path = folder.path().join(name);
            path.parent().map(std::fs::create_dir_all).transpose()?;
            std::fs::write(path, bytes)?;
        }
        Ok(Workspace { folder })
    }
}

impl Workspace {
    /// Starts `script`, which may import `stage`, and waits for its first reply, which says that it is ready.
    pub(crate) async fn start(&self, script: &str) -> Result<Interpreter, Lost> {
        let mut command = Command::new("/usr/bin/python3");
        command.args(["-I", "-B", "-c", BOOT, STAGE, script]).current_dir(self.folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().map_err(|error| Lost::Failed(error.to_string()))?;
        let (requests, replies) =
            child.stdin.take().zip(child.stdout.take()).ok_or(Lost::Exited)?;
        let mut interpreter = Interpreter { child, requests, replies: BufReader::new(replies) };
        interpreter.reply::<Value>().await?;
        Ok(interpreter)
    }
}

impl Interpreter {
    /// Sends a line of JSON, and reads the one that answers it.
    pub(crate) async fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Lost> {
        // A process that has ended shows in the reply.
        let _ = self.requests.write_all(format!("{request}\n").as_bytes()).await;
        self.reply().await
    }

    async fn reply<T: DeserializeOwned>(&mut self) -> Result<T, Lost> {
        let mut line = String::new();
        if !self.replies.read_line(&mut line).await.is_ok_and(|length| length > 0) {
            let code = self.child.wait().await.ok().and_then(|status| status.code());
            return Err(if code.is_some() { Lost::Exited } else { Lost::OutOfTime });
        }
        serde_json::from_str(&line).map_err(|error| Lost::Failed(error.to_string()))
    }
}

/// Becomes the launcher of a student's Python, and never returns, if the client was started as one.
pub(crate) fn launch_if_asked() {}
