//! `tournament`: what an organiser does from a terminal.

use clap::{Args, Subcommand};
use nim_protocol::Control;

use super::flags::WithFlags;
use super::report::say;
use super::rules::NamedGame;
use super::servers::{links, open_for, open_to_make};
use super::tournament_show::TournamentShow;
use super::user::User;
use crate::console;
use crate::failure::Failure;
use crate::game::Choice;
use crate::net::{RoomLink, question};

const USUAL_SECONDS: u32 = 10 * 60;

/// Its commands.
#[derive(Subcommand)]
pub(crate) enum Tournament {
    /// Make a tournament, with you as its organiser, and print its code; --piles is the largest start
    #[command(flags = "minutes for_class piles take last clock name")]
    New {
        #[command(flatten)]
        game: NamedGame,
        #[arg(from_global, id = "minutes")]
        seconds: Option<u32>,
        #[arg(from_global, id = "for_class")]
        class: Option<RoomLink>,
    },
    /// Start pairing its players
    Start(Named),
    /// End it now, and call off its unfinished games
    Stop(Named),
    /// Show its standings; anyone may
    Show(TournamentShow),
    /// Delete it, with its standings
    Delete(Named),
}

/// The tournament that follows a command.
#[derive(Args)]
#[command(flags = "")]
pub(crate) struct Named {
    /// The tournament's code, or its link
    #[arg(value_name = "CODE")]
    tournament: RoomLink,
}

impl Tournament {
    /// Carries one out.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let (Named { tournament }, control, done) = match self {
            Self::New { game, seconds, class } => {
                return make(game.choice(), seconds.unwrap_or(USUAL_SECONDS), class, user).await;
            }
            Self::Show(command) => return command.run(user).await,
            Self::Start(named) => (named, Control::Start, "is running"),
            Self::Stop(named) => (named, Control::Stop, "is over"),
            Self::Delete(named) => (named, Control::Delete, "is deleted"),
        };
        open_for(&tournament, user)
            .await?
            .ask(question::organise(tournament.code, control))
            .await?;
        say(&[format!("Tournament {} {done}.", tournament.code)])
    }
}

async fn make(
    choice: Choice,
    seconds: u32,
    class: Option<RoomLink>,
    user: &User,
) -> Result<(), Failure> {
    if choice.setup.first.is_some() {
        return Err(Failure::usage(
            "In a tournament each player goes first once, so leave out --first.",
        ));
    }
    let user = &class.as_ref().map_or(Ok(user.clone()), |class| user.following(class))?;
    let class = class.map(|class| class.code);
    let mut connection = open_to_make(class, user).await?;
    let code = choice
        .ask(&mut connection, |setup| question::new_tournament(setup, seconds, class))
        .await?;
    user.data.set_last_location(&connection.location());
    say(&[format!("Tournament code: {code}")])?;
    if connection.server.web {
        let [players, own] = links(&mut connection, "tournament", code).await?;
        say(&[format!("Players' link: {players}"), format!("Organiser's link: {own}")])?;
        console::notice("The organiser's link signs a browser in as you, so keep it to yourself.");
    }
    let server = connection.address();
    console::notice(&format!("To play in it: nim-client join {code} --server {server}"));
    console::notice(&format!(
        "To start it:   nim-client tournament start {code} --server {server}"
    ));
    Ok(())
}
