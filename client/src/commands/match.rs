//! `match`: a game against whoever asks for the same rules.

use clap::Args;
use nim_protocol::{ClientMessage, SeatToken};

use super::flags::WithFlags;
use super::rules::NamedGame;
use super::seating::{FLAGS, SeatFlags, sit};
use super::servers;
use super::user::User;
use crate::failure::Failure;
use crate::net::Connection;

/// Its arguments.
#[derive(Args)]
#[command(flags = FLAGS)]
pub(crate) struct Match {
    #[command(flatten)]
    game: NamedGame,
    #[command(flatten)]
    seat: SeatFlags,
}

impl Match {
    /// Waits on the named server, or else on the LAN's.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let options = self.seat.options(self.game.choice())?;
        options.require_fit_for(options.choice.game())?;
        let opening = ClientMessage::Match {
            token: SeatToken(rand::random()),
            setup: options.choice.setup.clone(),
        };
        let connection =
            Connection::open(&servers::find(None, user).await?, &user.as_named()).await?;
        sit(connection, opening, &options, user).await
    }
}
