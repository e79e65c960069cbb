//! A Nim client. It holds no rules: it sends what is wished, and shows what the server says.
//!
//! [`run`] is the `nim-client` program. [`Client`] plays from inside another program.

mod client;
mod commands;
mod console;
mod data;
mod draw;
mod failure;
mod game;
mod net;
mod os;
mod practice;

use std::process::ExitCode;
use std::time::Duration;

pub use self::client::{Client, Error, Game};
use self::console::interrupt;
use self::failure::Failure;

/// How long a game has, after a signal, to leave in good order.
const PARTING: Duration = Duration::from_millis(300);

/// Runs `nim-client` with this process's arguments.
pub fn run() -> ExitCode {
    nim_homework::launch_if_asked();
    let has_own_window = os::is_double_clicked();
    let asked = commands::read(has_own_window);
    let failure = asked.and_then(|(command, user)| carry_out(command.run(&user))).err();
    let code = failure.as_ref().map_or(0, Failure::exit_code);
    if let Some(failure) = failure.filter(|_| code > 0) {
        console::notice(&failure.to_string());
    }
    if has_own_window {
        console::notice(
            "There are more games, a course, and play with a friend: type nim-client --help in a terminal.",
        );
        console::notice("Press Enter to close this window.");
        os::wait_for_enter();
    }
    code.into()
}

fn carry_out(command: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
    let cannot_start = |error| {
        Failure::unfinished(format!("Cannot start ({error}); close other programs and try again."))
    };
    interrupt::listen().map_err(cannot_start)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    let interrupted = async {
        interrupt::received().await;
        tokio::time::sleep(PARTING).await;
    };
    let result = runtime.block_on(async {
        tokio::select! {
            result = command => result,
            () = interrupted => Err(Failure::unfinished("Interrupted before it could finish.")),
        }
    });
    // A name lookup that is stuck must not hold up the exit.
    runtime.shutdown_background();
    result
}
