//! Windows.

use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use crossterm_winapi::{ConsoleMode, Handle};

/// The shell, and the flag that gives it a command.
pub(crate) const SHELL: [&str; 2] = ["cmd", "/C"];

const PROCESSED_LINE_AND_ECHO_INPUT: u32 = 0x7;
const VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
const VIRTUAL_TERMINAL_OUTPUT: u32 = 0x4;

static MODE_AT_START: OnceLock<u32> = OnceLock::new();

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
    Ok(io::stdin())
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
pub(crate) fn ran_out_of_time(_end: std::process::ExitStatus) -> bool {
    false
}

/// Resolves at Ctrl-C.
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// There are no process groups here: a program ends with its handle, or with the console.
pub(crate) struct ProcessGroup;

impl ProcessGroup {
    /// Never fails.
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    /// Leaves `command` as it is.
    pub(crate) fn adopt(&self, _command: &mut tokio::process::Command) {}
}
