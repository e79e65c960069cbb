//! Windows.

use std::io::{self, IsTerminal, Read};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossterm_winapi::{ConsoleMode, Handle, ScreenBuffer};
use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

use super::Pipes;

const PROCESSED_LINE_AND_ECHO_INPUT: u32 = 0x7;
const VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
const VIRTUAL_TERMINAL_OUTPUT: u32 = 0x4;
/// Keeps the console's Ctrl-C from a program, so that the client leaves first, and in good order.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
/// How long programs that have been killed may take to go.
const DYING: Duration = Duration::from_secs(2);

static MODE_AT_START: OnceLock<u32> = OnceLock::new();
/// Held during each read of standard input.
static READING: Mutex<()> = Mutex::new(());

/// Has the console pass on each key unechoed, and speak in escape sequences both ways.
pub(crate) fn enter_raw_mode() -> io::Result<()> {
    let (input, output) = (ConsoleMode::from(Handle::current_in_handle()?), ConsoleMode::new()?);
    output.set_mode(output.mode()? | VIRTUAL_TERMINAL_OUTPUT)?;
    let before = input.mode()?;
    MODE_AT_START.get_or_init(|| before);
    input.set_mode(before & !PROCESSED_LINE_AND_ECHO_INPUT | VIRTUAL_TERMINAL_INPUT)
}

/// Puts the console's input back as it was, if it was changed and is still there.
pub(crate) fn leave_raw_mode() {
    if let (Some(&mode), Ok(input)) = (MODE_AT_START.get(), Handle::current_in_handle()) {
        let _ = ConsoleMode::from(input).set_mode(mode);
    }
}

/// Windows has no job control.
pub(crate) fn suspend() {}

/// Standard input, with its buffer: only that turns a console's UTF-16 into UTF-8.
pub(crate) fn unbuffered_stdin() -> io::Result<impl Read + Send + 'static> {
    Ok(Input)
}

struct Input;

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let _reading = READING.lock();
        io::stdin().read(bytes)
    }
}

/// Whether the client seems to have a window of its own, which will close with it. In a shell's
/// window, the command line has moved the cursor. Files that are dropped on it come as whole paths.
pub(crate) fn is_double_clicked() -> bool {
    let cursor = ScreenBuffer::current().and_then(|screen| screen.info()).map(|it| it.cursor_pos());
    std::env::args_os().skip(1).all(|argument| Path::new(&argument).is_absolute())
        && io::stdin().is_terminal()
        && cursor.is_ok_and(|cursor| (cursor.x, cursor.y) == (0, 0))
}

/// Waits for a line to be typed.
pub(crate) fn wait_for_enter() {
    match READING.try_lock() {
        Ok(_) => drop(io::stdin().read_line(&mut String::new())),
        // A read that is under way cannot be called off, and will get the key.
        Err(_) => drop(READING.lock()),
    }
}

/// Creates `folder` and those above it. A user's data folder is private already.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)
}

/// Does nothing: no mode keeps an owner out of a folder here.
pub(crate) fn unlock_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Never: the system keeps no such timer here.
pub(crate) fn ran_out_of_time(_end: ExitStatus) -> bool {
    false
}

/// Starts to listen for Ctrl-C, Ctrl-Break and the closing of the window, and resolves at the first.
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    let (mut interrupt, mut pause, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
        }
    })
}

/// `cmd.exe`, running `line` as if it were typed there.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // It does not read the backslashes that `arg` would put before quotes. With /S it takes off
    // the outer pair and leaves the rest. /D skips start-up scripts, which may print.
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

/// A program and all that it starts, in a job. They end when this is dropped, or however else the
/// client ends.
pub(crate) struct ProcessGroup(Box<dyn ChildWrapper>);

impl ProcessGroup {
    /// Starts `command` in a job of its own.
    pub(crate) fn spawn(command: tokio::process::Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
        command.spawn().map(Self)
    }

    /// Hands over the program's streams.
    pub(crate) fn take_pipes(&mut self) -> Pipes {
        (self.0.stdin().take(), self.0.stdout().take(), self.0.stderr().take())
    }

    /// Waits for the program itself to end.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.0.start_kill();
        // Their folder may be deleted next, which Windows refuses while any of them is in it.
        let deadline = Instant::now() + DYING;
        while matches!(self.0.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
