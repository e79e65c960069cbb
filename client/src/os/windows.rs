//! Windows.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use crossterm_winapi::{ConsoleMode, Handle, ScreenBuffer};
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

const PROCESSED_LINE_AND_ECHO_INPUT: u32 = 0x7;
const VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
const VIRTUAL_TERMINAL_OUTPUT: u32 = 0x4;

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
