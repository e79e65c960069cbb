//! A Nim client for the terminal. It holds no rules: it sends what is typed,
//! and draws what the server says.

mod command;
mod console;
mod draw;
mod failure;
mod flags;
mod home;
mod input;
mod interrupt;
mod net;
mod play;
mod programs;
mod reports;

use std::process::ExitCode;
use std::time::Duration;

use self::command::{Command, Invocation};
use self::console::Screen;
use self::failure::Failure;
use self::interrupt::Interrupt;

/// How long a game has, after a signal, to leave in good order.
const PARTING: Duration = Duration::from_millis(300);

/// Runs `nim-client` with this process's arguments.
pub fn run() -> ExitCode {
    match command::from_arguments().and_then(carry_out) {
        Ok(()) | Err(Failure::OutputClosed) => ExitCode::SUCCESS,
        Err(failure) => {
            Screen::default().notice(&failure.to_string());
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn carry_out(invocation: Invocation) -> Result<(), Failure> {
    let cannot_start = |error| {
        Failure::unfinished(format!("Cannot start ({error}); close other programs and try again."))
    };
    let interrupt = Interrupt::listen().map_err(cannot_start)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    let interrupted = async {
        interrupt.received().await;
        tokio::time::sleep(PARTING).await;
    };
    let result = runtime.block_on(async {
        tokio::select! {
            result = dispatch(&invocation, &interrupt) => result,
            () = interrupted => Err(Failure::unfinished("Interrupted before it could finish.")),
        }
    });
    // A name lookup that is stuck must not hold up the exit.
    runtime.shutdown_background();
    result
}

async fn dispatch(invocation: &Invocation, interrupt: &Interrupt) -> Result<(), Failure> {
    match &invocation.command {
        Command::Sit(way) => play::start(way, invocation, interrupt).await,
        Command::Lobby => reports::lobby(invocation).await,
        Command::History => reports::history(invocation).await,
        Command::Review(game) => reports::review(*game, invocation).await,
        Command::Leaderboard => reports::leaderboard(invocation).await,
        Command::Solve => reports::solve(invocation).await,
        Command::Grade => reports::grade(invocation).await,
    }
}
