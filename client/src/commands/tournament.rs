//! `tournament`: what an organiser does from a terminal.

use nim_protocol::{Control, RoomCode};

use super::servers::{links, open_for_code, open_to_make, say};
use crate::commands::{Invocation, TournamentCommand};
use crate::console;
use crate::failure::Failure;
use crate::net::question;

const USUAL_SECONDS: u32 = 10 * 60;

/// Carries out a `tournament` command.
pub(crate) async fn organise(
    command: &TournamentCommand,
    invocation: &Invocation,
) -> Result<(), Failure> {
    let (named, control, done) = match command {
        TournamentCommand::New(_) => return new_tournament(invocation).await,
        TournamentCommand::Show(named) => {
            let code = named.tournament.code;
            return super::tournament_show::tournament(
                open_for_code(code, invocation).await?,
                code,
                invocation,
            )
            .await;
        }
        TournamentCommand::Start(named) => (named, Control::Start, "is running"),
        TournamentCommand::Stop(named) => (named, Control::Stop, "is over"),
        TournamentCommand::Delete(named) => (named, Control::Delete, "is deleted"),
    };
    let code = named.tournament.code;
    open_for_code(code, invocation).await?.ask(question::organise(code, control)).await?;
    say(&[format!("Tournament {code} {done}.")])
}

async fn new_tournament(invocation: &Invocation) -> Result<(), Failure> {
    let class: Option<RoomCode> = invocation.class;
    let mut connection = open_to_make(class, invocation).await?;
    let (setup, seconds) = (invocation.setup.clone(), invocation.seconds.unwrap_or(USUAL_SECONDS));
    let code = connection.ask(question::new_tournament(setup, seconds, class)).await?;
    invocation.data.set_last_location(&connection.location());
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
