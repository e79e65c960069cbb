//! What the commands that lead to a table share.

use clap::Args;
use nim_protocol::{ClientMessage, DEFAULT_PORT};

use super::bots::BotFlags;
use super::user::User;
use crate::console::{self, Stdin};
use crate::failure::Failure;
use crate::game::{self, Choice, Options};
use crate::net::Connection;

/// The flags of `match` and `host`.
pub(super) const FLAGS: &str =
    "piles take last first clock bot homework function no_sandbox name games numbers";

/// The flags that say how a seat is played.
#[derive(Args)]
pub(super) struct SeatFlags {
    #[command(flatten)]
    pub(super) bots: BotFlags,
    #[arg(from_global)]
    games: Option<u32>,
    #[arg(from_global)]
    numbers: bool,
}

impl SeatFlags {
    /// How to play the game of `choice`. It reads the program, if there is one.
    pub(super) fn options(&self, choice: Choice) -> Result<Options, Failure> {
        let Self { ref bots, games, numbers } = *self;
        Ok(Options { choice, bot: bots.one()?, context: bots.context(), games, numbers })
    }
}

/// Asks for a place with `opening`, and plays or watches there.
pub(super) async fn sit(
    connection: Connection,
    opening: ClientMessage,
    options: &Options,
    user: &User,
) -> Result<(), Failure> {
    if user.server.is_none() && connection.embedded.is_none() {
        console::notice(&format!("Found {}.", connection.title()));
    }
    if let (Some(asked), Some(given)) = (&connection.identity.name, &connection.name)
        && asked != given
    {
        console::notice(&why_called(asked, given));
    }
    let guest_port = matches!(opening, ClientMessage::Host { .. }).then_some(DEFAULT_PORT);
    game::run(connection, opening, guest_port, &mut Stdin::start()?, options).await?.result
}

/// Why a player who `asked` for one name was `given` another. A name that is taken gets a number,
/// for which it may be cut short; any other is one that the server will not change.
fn why_called(asked: &str, given: &str) -> String {
    match given.rsplit_once(' ') {
        Some((stem, number)) if asked.starts_with(stem) && number.parse::<u32>().is_ok() => {
            format!("The name {asked} is taken here, so you are {given}.")
        }
        _ => format!("This server keeps your name as {given}, so {asked} is not used."),
    }
}
