//! `play`: a game against the computer, or `--against` a student's program.

use std::path::PathBuf;

use clap::Args;
use nim_protocol::{ClientMessage, Level, SeatToken, Seed, Setup, TimeControl};

use super::flags::WithFlags;
use super::grammar::misuse;
use super::rules::NamedGame;
use super::seating::{SeatFlags, sit};
use super::servers::{self, Rooms};
use super::turn_of_game::TurnOfGame;
use super::user::User;
use crate::console::Stdin;
use crate::failure::Failure;
use crate::game::{self, Choice};
use crate::net::Connection;

/// Its flags, which the overview of all commands shows too.
pub(super) const FLAGS: &str = "piles take last first clock level seed from bot homework against function no_sandbox name games numbers";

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
    #[arg(from_global)]
    from: Option<TurnOfGame>,
}

impl Play {
    /// Plays on the named server, or else on the one inside this client.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let Self { game, seat, level, seed, against, from } = self;
        let choice = game.choice();
        if let Some(from) = from {
            let Choice { setup: Setup { clock, .. }, .. } = choice;
            let is_plain =
                choice.setup == Setup { clock, ..Setup::default() } && choice.pile_rules.is_empty();
            if !is_plain || level.is_some() || seed.is_some() || against.is_some() {
                return Err(misuse(
                    "--from sets the game and the opponent, so only its --clock can be chosen",
                ));
            }
            return play_on(from, clock, &seat, user).await;
        }
        let (setup, options) = (choice.setup.clone(), seat.options(choice)?);
        if let Some(file) = against {
            return game::against(&seat.bots.read(&file)?, &user.name, &options).await;
        }
        let (token, seed, bot) = (SeatToken(rand::random()), seed.map(Seed), options.bot.is_some());
        let connection = Connection::open_or_embed(user.server.as_ref(), user.as_named()).await?;
        sit(connection, ClientMessage::Play { token, setup, level, seed, bot }, &options, user)
            .await
    }
}

/// Plays on the server that `review` would ask, unless that is a friend's room or too old.
async fn play_on(
    from: TurnOfGame,
    clock: Option<TimeControl>,
    seat: &SeatFlags,
    user: &User,
) -> Result<(), Failure> {
    let mut connection = servers::open_usual(user.as_named(), Rooms::DoNotCount, user).await?;
    let reviewed = match user.data.kept_review(from.game) {
        Some(kept) => kept,
        None => game::whole_review(&mut connection, from.game).await?,
    };
    let options = seat.options(from.position_in(&reviewed)?)?;
    if connection.require_version(3).is_err() {
        connection = Connection::open_or_embed(None, user.as_named()).await?;
    }
    let (token, setup) =
        (SeatToken(rand::random()), Setup { clock, ..options.choice.setup.clone() });
    game::run(
        connection,
        ClientMessage::PlayFrom { token, setup },
        None,
        &mut Stdin::start()?,
        &options,
    )
    .await?
    .result
}
