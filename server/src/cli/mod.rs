//! The `nim-server` program: flags in, a running server, an exit code out.

mod flags;
mod system;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use nim_protocol::printable;

use self::flags::Flags;
use crate::{Invitation, Server, Settings, StartError};

/// Runs `nim-server` with this process's arguments, until SIGTERM or Ctrl-C.
pub fn run() -> ExitCode {
    let flags = match Flags::try_parse() {
        Ok(flags) => flags,
        Err(help) if !help.use_stderr() => {
            return help.print().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
        }
        Err(error) => {
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
            return fail(2, &format!("Bad flags: {cause}; see nim-server --help."));
        }
    };
    let log = system::start_logging(flags.log_format);
    let served = flags
        .into_settings()
        .and_then(|settings| serve(settings).map_err(|error| error.to_string()));
    drop(log);
    served.map_or_else(|why| fail(1, &why), |()| ExitCode::SUCCESS)
}

fn serve(mut settings: Settings) -> Result<(), StartError> {
    settings.limits.connections = system::make_room_for(settings.limits.connections);
    let web = settings.web;
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        let stop = system::stop_signal()?;
        let server = Server::start(settings)?;
        // Nobody may be reading, and the server is of use all the same.
        let _ = greet(&server, web);
        stop.await;
        tracing::info!("stopping");
        Ok(())
    })
}

fn greet(server: &Server, web: bool) -> io::Result<()> {
    let invitation = Invitation::for_listener(server.address());
    let place = if server.address().ip().is_loopback() {
        "On this computer"
    } else {
        "On another computer"
    };
    let mut out = io::stdout().lock();
    writeln!(out, "Listening on {}", server.address())?;
    writeln!(out, "{place}, type:")?;
    for command in invitation.commands(None) {
        writeln!(out, "  {command}")?;
    }
    if web {
        writeln!(out, "or open in a browser:\n  {}", invitation.link(None))?;
        if let Some(code) = invitation.qr_code(None).filter(|_| out.is_terminal()) {
            writeln!(out, "{code}")?;
        }
    }
    Ok(())
}

fn fail(code: u8, sentence: &str) -> ExitCode {
    // With standard error closed, the exit code is all that can be said.
    let _ = writeln!(io::stderr(), "{}", printable(sentence));
    ExitCode::from(code)
}
