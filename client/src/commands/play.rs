//! `play`: a game against the computer, or `--against` a student's program.

use std::path::PathBuf;

use clap::Args;
use nim_protocol::{ClientMessage, Level, SeatToken, Seed};

use super::flags::WithFlags;
use super::rules::NamedGame;
use super::seating::{SeatFlags, sit};
use super::user::User;
use crate::failure::Failure;
use crate::game;
use crate::net::Connection;

/// Its flags, which the overview of all commands shows too.
pub(super) const FLAGS: &str = "piles take last first clock level seed bot homework against function no_sandbox name games numbers";

/// Its arguments.
#[derive(Args)]
#[command(flags = FLAGS)]
pub(crate) struct Play {
    #[command(flatten)]
    game: NamedGame,
    #[command(flatten)]
    seat: SeatFlags,
    #[arg(from_global)]
    level: Option<Level>,
    #[arg(from_global)]
    seed: Option<u64>,
    #[arg(from_global)]
    against: Option<PathBuf>,
}

impl Play {
    /// Plays on the named server, or else on the one inside this client.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let Self { game, seat, level, seed, against } = self;
        let (setup, options) = (game.setup(), seat.options()?);
        if let Some(file) = against {
            return game::against(&seat.bots.read(&file)?, &user.name, &setup, &options).await;
        }
        let (token, seed, bot) = (SeatToken(rand::random()), seed.map(Seed), options.bot.is_some());
        let connection = Connection::open_or_embed(user.server.as_ref(), user.as_named()).await?;
        sit(connection, ClientMessage::Play { token, setup, level, seed, bot }, &options, user)
            .await
    }
}
