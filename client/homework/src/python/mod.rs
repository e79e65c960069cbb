//! Runs students' Python, each submission in a temporary copy of its own, inside a sandbox.

mod install;
mod interpreter;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::process::Command;

use self::install::Install;
use self::interpreter::Interpreter;
pub(crate) use self::interpreter::Lost;
use crate::error::Error;
use crate::os::{self, Sandbox, Supervised};
use crate::submission::Submission;

const BOOT: &str = include_str!("boot.py");
/// What a script may import.
const MODULES: [(&str, &str); 10] = [
    ("clock", include_str!("clock.py")),
    ("dice", include_str!("dice.py")),
    ("imports", include_str!("imports.py")),
    ("leftovers", include_str!("leftovers.py")),
    ("loader", include_str!("loader.py")),
    ("stage", include_str!("stage.py")),
    ("stand_ins", include_str!("stand_ins.py")),
    ("stopwatch", include_str!("stopwatch.py")),
    ("terminal", include_str!("terminal.py")),
    ("wire", include_str!("wire.py")),
];
/// A user with a name, no windows, the same order in a set every time, and no threads or arenas to
/// fill the memory.
const SETTINGS: [(&str, &str); 10] = [
    ("LOGNAME", "player"),
    ("USER", "player"),
    ("USERNAME", "player"),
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

/// The Python on this computer.
#[derive(Clone)]
pub(crate) struct Python {
    install: Arc<Install>,
    sandbox: Option<Arc<Sandbox>>,
}

/// Runs one of our scripts in a copy of one submission. Both go when this is dropped.
pub(crate) struct Runner {
    python: Python,
    files: BTreeMap<String, Vec<u8>>,
    folder: PathBuf,
    /// Whether a process has had the run of the folder.
    is_used: bool,
    script: &'static str,
    process: Option<Interpreter>,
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
        let runner = python.runner("import stage, wire; wire.send({})", &Submission::default());
        let mut runner = runner.map_err(|error| {
            Error::Unfinished(format!("Cannot make a temporary folder ({error}); check TMPDIR."))
        })?;
        runner.start().await.map_err(|lost| {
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

    /// Copies `submission` into a new folder, for `script`, which may import [`MODULES`].
    pub(crate) fn runner(
        &self,
        script: &'static str,
        submission: &Submission,
    ) -> io::Result<Runner> {
        let (python, files) = (self.clone(), submission.files.clone());
        let runner =
            Runner { python, files, folder: new_folder()?, is_used: false, script, process: None };
        runner.fill_folder().map(|()| runner)
    }
}

impl Runner {
    /// Sends a request and reads its reply, in a new process if there is none. One that is lost ends.
    pub(crate) async fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Lost> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.start().await?,
        };
        let reply = process.ask(request).await?;
        self.process = Some(process);
        Ok(reply)
    }

    /// Whether the next request goes to the process that had the last.
    pub(crate) fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// Ends the process. The next has a new copy.
    pub(crate) fn stop(&mut self) {
        self.process = None;
    }

    fn fill_folder(&self) -> io::Result<()> {
        os::unlock_folder(&self.folder)?;
        // Under a path in this form, Windows takes `con.txt` for a file and not for a device.
        let real = self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone());
        for (name, bytes) in &self.files {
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
        Ok(())
    }

    async fn start(&mut self) -> Result<Interpreter, Lost> {
        if std::mem::replace(&mut self.is_used, true) {
            os::remove_folder(&std::mem::replace(&mut self.folder, new_folder()?));
            self.fill_folder()?;
        }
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
        let modules = BTreeMap::from(MODULES);
        Interpreter::greet(process, &json!([install.path, modules, self.script])).await
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // First, so that nothing is still writing there.
        self.stop();
        os::remove_folder(&self.folder);
    }
}

fn new_folder() -> io::Result<PathBuf> {
    Ok(tempfile::Builder::new().prefix("nim-homework-").tempdir()?.keep())
}
