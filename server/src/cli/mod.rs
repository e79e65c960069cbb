//! The `nim-server` program: flags in, a running server, an exit code out.

mod flags;
mod logging;
mod owner;
mod remove;

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::ExitCode;

use clap::Parser;
use nim_protocol::{DEFAULT_PORT, printable};

use self::flags::Flags;
use self::logging::Log;
use self::owner::Failure;
use crate::invitation::Invitation;
use crate::os;
use crate::server::{Server, StartError};
use crate::settings::Settings;

/// Runs `nim-server` with this process's arguments, until SIGTERM or Ctrl-C.
pub fn run() -> ExitCode {
    let mut flags = match Flags::try_parse() {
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
    if let Some(command) = flags.command.take() {
        let done = flags.folder().map_err(Failure::Usage).and_then(|folder| command.run(&folder));
        return match done.map(|text| writeln!(io::stdout(), "{text}")) {
            // A reader that has had enough, such as `head`, is no failure.
            Ok(_) => ExitCode::SUCCESS,
            Err(Failure::Usage(why)) => fail(2, &why),
            Err(Failure::Unfinished(why)) => fail(1, &why),
        };
    }
    let has_own_window = os::is_double_clicked();
    let opens_page = flags.open || has_own_window;
    let served = Log::start(flags.log_format).map_err(|error| error.to_string()).and_then(|_log| {
        serve(flags.into_settings()?, opens_page).map_err(|error| error.to_string())
    });
    let Err(why) = served else { return ExitCode::SUCCESS };
    let code = fail(1, &why);
    if has_own_window {
        // A second double click is how a teacher gets back a page that was closed.
        let running = SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT));
        if TcpStream::connect(running).is_ok() && open_page(running, None).is_ok() {
            let _ = writeln!(io::stderr(), "A server is running already, at http://{running}/");
        }
        let _ = writeln!(io::stderr(), "Press Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
    code
}

fn serve(mut settings: Settings, opens_page: bool) -> Result<(), StartError> {
    settings.limits.fit_connections(os::make_room_for(settings.limits.connections));
    let (web, public_url) = (settings.web, settings.public_url.as_ref().map(ToString::to_string));
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        let stop = os::stop_signal()?;
        let server = Server::start(settings)?;
        // Nobody may be reading, and the server is of use all the same.
        let _ = greet(&server, web, public_url.clone());
        if opens_page {
            open_page(server.address(), public_url)?;
        }
        stop.await;
        tracing::info!("stopping");
        Ok(())
    })
}

fn greet(server: &Server, web: bool, public_url: Option<String>) -> io::Result<()> {
    let invitation = Invitation::for_listener(server.address()).with_public_url(public_url);
    let place = if server.address().ip().is_loopback() {
        "On this computer"
    } else if invitation.is_local() {
        "This computer is on no network, so only it can play. On it"
    } else {
        "On another computer"
    };
    let mut out = io::stdout().lock();
    writeln!(out, "Listening on {}", server.address())?;
    writeln!(out, "{place}, type:")?;
    let qr_code = invitation.qr_code(None).filter(|_| web && out.is_terminal());
    // With the QR code, a screen of 24 rows has room for two addresses.
    for command in invitation.commands(None).iter().take(qr_code.as_ref().map_or(usize::MAX, |_| 2))
    {
        writeln!(out, "  {command}")?;
    }
    if web {
        writeln!(out, "or open in a browser:\n  {}", invitation.link(None))?;
    }
    invitation.firewall_advice().map(|advice| writeln!(out, "{advice}")).transpose()?;
    qr_code.map(|code| writeln!(out, "{code}")).transpose()?;
    Ok(())
}

/// Has the browser show the page, from a thread: some launchers stay until the browser is closed.
fn open_page(mut address: SocketAddr, public_url: Option<String>) -> io::Result<()> {
    if address.ip().is_unspecified() {
        // A browser knows its player by the page's address, and this one is the same on every network.
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let link = Invitation::to(address).with_public_url(public_url).link(None);
    let open = move || {
        if let Err(error) = open::that(&link) {
            tracing::warn!(%error, "cannot start a browser; open {link} yourself");
        }
    };
    std::thread::Builder::new().name("nim-open".into()).spawn(open).map(drop)
}

fn fail(code: u8, sentence: &str) -> ExitCode {
    // With standard error closed, the exit code is all that can be said.
    let _ = writeln!(io::stderr(), "{}", printable(sentence));
    ExitCode::from(code)
}
