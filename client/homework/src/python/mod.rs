//! Runs students' Python, each submission in a temporary copy of its own, inside a sandbox.

mod install;
mod interpreter;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use serde_json::json;
use tokio::process::Command;

use self::install::Install;
pub(crate) use self::interpreter::{Interpreter, Lost};
use crate::error::Error;
use crate::os::{self, Sandbox, Supervised};

const STAGE: &str = include_str!("stage.py");
/// Reads where to import from, `stage` and the script from its input: Windows keeps arguments short.
/// It closes what the client's own parent left open, since an open file is past the sandbox's reach.
const BOOT: &str = "import sys
sys.path[:] = filter(None, sys.path)
import json, os
os.closerange(3, 1024)
sys.path[:], stage_source, script = json.loads(sys.stdin.buffer.readline())
stage = sys.modules['stage'] = type(sys)('stage')
exec(compile(stage_source, 'stage', 'exec'), vars(stage))
exec(compile(script, 'script', 'exec'), {})";
/// No windows, the same order in a set every time, and no threads or arenas to fill the memory.
const SETTINGS: [(&str, &str); 7] = [
    ("MPLBACKEND", "Agg"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUTF8", "1"),
    ("MALLOC_ARENA_MAX", "1"),
    ("MKL_NUM_THREADS", "1"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
];
/// The variables without which some Pythons do not start.
const INHERITED: [&str; 2] = ["LD_LIBRARY_PATH", "SYSTEMROOT"];
const OWN_FOLDERS: [&str; 5] = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"];

/// A submission: the bytes of each file, by its path with `/` between folders.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// The Python on this computer.
#[derive(Clone)]
pub(crate) struct Python {
    install: Arc<Install>,
    sandbox: Option<Arc<Sandbox>>,
}

/// One submission's folder, which is deleted when this is dropped.
pub(crate) struct Workspace {
    python: Python,
    folder: PathBuf,
}

impl Python {
    /// Finds a Python 3 that works, and makes sure that it does so in the sandbox too.
    pub(crate) async fn find(sandboxed: bool) -> Result<Self, Error> {
        let install = install::find().await.ok_or_else(|| {
            Error::Unfinished(
                "None of python3, python and py runs Python 3.8 or later; install it and try again.".into(),
            )
        })?;
        let sandbox = sandboxed.then(|| Arc::new(Sandbox::new(install.readable.clone())));
        let python = Self { install: Arc::new(install), sandbox };
        // Otherwise a fault of this computer would show as every student's.
        let workspace = python.workspace(&Files::new()).map_err(|error| {
            Error::Unfinished(format!("Cannot make a temporary folder ({error}); check TMPDIR."))
        })?;
        workspace.start("import stage; stage.send({})").await.map_err(|lost| {
            let name = nim_protocol::printable(&python.install.executable.to_string_lossy());
            let or = if sandboxed { ", or --no-sandbox for files that you trust" } else { "" };
            Error::Unfinished(format!("Cannot start {name} ({lost}); try another Python{or}."))
        })?;
        Ok(python)
    }

    /// One line on what is not protected, unless everything is.
    pub(crate) fn warning(&self) -> Option<String> {
        Some(match &self.sandbox {
            Some(sandbox) => {
                let gaps = sandbox.gaps()?;
                format!(
                    "This system has no full sandbox: homework can {gaps}. Run only files that you trust."
                )
            }
            None => "With --no-sandbox, homework can read and change your files, use the network \
                     and start programs."
                .into(),
        })
    }

    /// Copies `files` into a new folder.
    pub(crate) fn workspace(&self, files: &Files) -> io::Result<Workspace> {
        let folder = tempfile::Builder::new().prefix("nim-homework-").tempdir()?.keep();
        let workspace = Workspace { python: self.clone(), folder };
        os::unlock_folder(&workspace.folder)?;
        // Under a path in this form, Windows takes `con.txt` for a file and not for a device.
        let real = workspace.folder.canonicalize().unwrap_or_else(|_| workspace.folder.clone());
        for (name, bytes) in files {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(ErrorKind::InvalidFilename.into());
            }
            let path = real.join(name);
            let made = std::fs::create_dir_all(path.parent().unwrap_or(&real));
            match made.and_then(|()| std::fs::write(path, bytes)) {
                // A stray file from another system, such as `why?.txt`, costs nobody their mark.
                Err(error) if error.kind() == ErrorKind::InvalidFilename => {}
                written => written?,
            }
        }
        Ok(workspace)
    }
}

impl Workspace {
    /// Starts `script`, which may import `stage`, and waits until it sends its first reply.
    pub(crate) async fn start(&self, script: &str) -> Result<Interpreter, Lost> {
        let Python { install, sandbox } = &self.python;
        let prepare = |command: &mut Command| {
            if sandbox.is_some() {
                let inherited = INHERITED.map(|name| Some((name, std::env::var_os(name)?)));
                command.env_clear().envs(inherited.into_iter().flatten());
                command.envs(OWN_FOLDERS.map(|name| (name, &self.folder)));
            }
            install::isolate(command).envs(SETTINGS);
            command.args(["-s", "-B", "-c", BOOT]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        };
        let (program, sandbox) = (&install.executable, sandbox.as_deref());
        let process = Supervised::spawn(program, &self.folder, sandbox, prepare)?;
        Interpreter::greet(process, &json!([install.path, STAGE, script])).await
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        os::remove_folder(&self.folder);
    }
}
