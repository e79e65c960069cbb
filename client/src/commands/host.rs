//! `host`: a room for a friend.

use clap::Args;
use nim_protocol::{ClientMessage, SeatToken};

use super::flags::WithFlags;
use super::rules::NamedGame;
use super::seating::{FLAGS, SeatFlags, sit};
use super::user::User;
use crate::failure::Failure;
use crate::net::Connection;

/// Its arguments.
#[derive(Args)]
#[command(flags = FLAGS)]
pub(crate) struct Host {
    #[command(flatten)]
    game: NamedGame,
    #[command(flatten)]
    seat: SeatFlags,
}

impl Host {
    /// Opens it on the named server, or else on the one inside this client.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let options = self.seat.options(self.game.choice())?;
        let setup = options.choice.setup.clone();
        let (token, bot) = (SeatToken(rand::random()), options.bot.is_some());
        let connection = Connection::open_or_embed(user.server.as_ref(), user.as_named()).await?;
        sit(connection, ClientMessage::Host { token, setup, bot }, &options, user).await
    }
}
