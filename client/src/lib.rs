//! A Nim client for the terminal. It holds no rules: it sends what is typed,
//! and draws what the server says.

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

use nim_protocol::{ClientMessage, SeatToken};

use self::commands::{Command, Invocation};
use self::data::{Bookmark, ServerLocation};
use self::failure::Failure;

/// How long a game has, after a signal, to leave in good order.
const PARTING: Duration = Duration::from_millis(300);

/// Runs `nim-client` with this process's arguments.
pub fn run() -> ExitCode {
    nim_homework::launch_if_asked();
    let has_own_window = os::is_double_clicked();
    let invocation = commands::from_arguments().map(|mut invocation| {
        // A double click is the only command that such a player has.
        let is_private = |seat: Bookmark| seat.location == ServerLocation::Private;
        if has_own_window && invocation.data.free_bookmark().is_some_and(is_private) {
            invocation.command = Command::Resume;
        }
        invocation
    });
    let failure = invocation.and_then(carry_out).err();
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

fn carry_out(invocation: Invocation) -> Result<(), Failure> {
    let cannot_start = |error| {
        Failure::unfinished(format!("Cannot start ({error}); close other programs and try again."))
    };
    console::interrupt::listen().map_err(cannot_start)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    let interrupted = async {
        console::interrupt::received().await;
        tokio::time::sleep(PARTING).await;
    };
    let result = runtime.block_on(async {
        tokio::select! {
            result = dispatch(&invocation) => result,
            () = interrupted => Err(Failure::unfinished("Interrupted before it could finish.")),
        }
    });
    // A name lookup that is stuck must not hold up the exit.
    runtime.shutdown_background();
    result
}

async fn dispatch(invocation: &Invocation) -> Result<(), Failure> {
    let Invocation { level, seed, .. } = *invocation;
    let (token, setup) = (SeatToken(rand::random()), invocation.setup.clone());
    let bot = !invocation.programs.is_empty();
    let sit = |opening| commands::resume::sit(opening, invocation);
    match &invocation.command {
        Command::Play(_) => match &invocation.against {
            Some(program) => {
                game::against(program, &invocation.name, &invocation.setup, &invocation.options())
                    .await
            }
            None => sit(ClientMessage::Play { token, setup, level, seed, bot }).await,
        },
        Command::Match(_) => sit(ClientMessage::Match { token, setup }).await,
        Command::Host(_) => sit(ClientMessage::Host { token, setup, bot }).await,
        Command::Join { room } => commands::join::join(room.code, invocation).await,
        Command::Watch { room } => {
            sit(ClientMessage::Watch { code: room.as_ref().map(|room| room.code) }).await
        }
        Command::Resume => match invocation.server {
            Some(_) => sit(ClientMessage::Resume { token: None }).await,
            None => commands::resume::resume_latest(invocation).await,
        },
        Command::Learn { stage } => commands::learn::learn(stage.as_deref(), invocation).await,
        Command::Puzzle(_) => commands::learn::puzzle(invocation).await,
        Command::SignIn { code: Some(code) } => commands::sign_in::sign_in(code, invocation).await,
        Command::SignIn { code: None } => commands::sign_in::show_code(invocation).await,
        Command::SignOut => commands::sign_in::sign_out(invocation).await,
        Command::Class(command) => commands::class::teach(command, invocation).await,
        Command::Tournament(command) => commands::tournament::organise(command, invocation).await,
        Command::Forget { address } => commands::forget::forget(address, &invocation.data).await,
        Command::Lobby => commands::lobby::lobby(invocation).await,
        Command::History => commands::history::history(invocation).await,
        Command::Review { id } => commands::review::review(*id, invocation).await,
        Command::Leaderboard => commands::history::leaderboard(invocation).await,
        Command::Solve(_) => commands::solve::solve(invocation).await,
        Command::League(_) => commands::grade::league(invocation).await,
        Command::Grade(_) => match &invocation.marking {
            Some(marking) => commands::grade::marks(marking, invocation).await,
            None => commands::grade::grade(invocation).await,
        },
    }
}
