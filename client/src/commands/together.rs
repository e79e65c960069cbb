//! `together`: two people at one keyboard.

use clap::Args;
use nim_protocol::{ClientMessage, SeatToken, clean_name};

use super::flags::WithFlags;
use super::rules::NamedGame;
use super::seating::SeatFlags;
use super::servers;
use super::user::User;
use crate::console::Stdin;
use crate::failure::Failure;
use crate::game;
use crate::net::Connection;

/// Its arguments.
#[derive(Args)]
#[command(flags = "piles take last first clock name with games numbers")]
pub(crate) struct Together {
    #[command(flatten)]
    game: NamedGame,
    #[command(flatten)]
    seat: SeatFlags,
    #[arg(from_global)]
    with: Option<String>,
}

impl Together {
    /// Plays on the named server, or else on the one inside this client.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let with = clean_name(self.with.as_deref().unwrap_or("Friend"))
            .map_err(|why| Failure::Usage(format!("The name after --with will not do: {why}.")))?;
        let options = self.seat.options(self.game.choice())?;
        let (token, setup) = (SeatToken(rand::random()), options.choice.setup.clone());
        let connection = Connection::open_or_embed(user.server.as_ref(), user.as_known()).await?;
        connection.require_version(3)?;
        // Here `--name` is for this game alone, since it may well be a visitor's.
        let name = user.is_name_typed.then(|| user.name.clone());
        let connection = servers::with_some_name(connection, user).await?;
        let opening = ClientMessage::Together { token, setup, name, with };
        game::run(connection, opening, None, &mut Stdin::start()?, &options).await?.result
    }
}
