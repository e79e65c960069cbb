//! `sign-in`: being the same player on another device.

use clap::Args;
use nim_protocol::Secret;

use super::flags::WithFlags;
use super::report::say;
use super::servers::{Rooms, adopt, as_player, modern, open_usual, past_a_lapse};
use super::user::User;
use crate::console;
use crate::failure::Failure;
use crate::net::question;

/// Its arguments.
#[derive(Args)]
#[command(flags = "name")]
pub(crate) struct SignIn {
    /// A sign-in code, in any case, with or without its dashes
    code: Option<String>,
}

impl SignIn {
    /// Uses the code, or else shows the player's own.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        match self.code {
            Some(code) => sign_in(code, user).await,
            None => show_code(user).await,
        }
    }
}

/// Prints the code of the player that this client is.
async fn show_code(user: &User) -> Result<(), Failure> {
    let connection = open_usual(user.as_known(), Rooms::DoNotCount, user).await?;
    let mut connection = as_player(connection, user).await?;
    say(&[format!("Sign-in code: {}", connection.ask(question::sign_in_code()).await?)])?;
    let name = connection.name.as_deref().unwrap_or("you");
    console::notice(&format!("Whoever types it on this server is {name}, so keep it to yourself."));
    Ok(())
}

/// Makes this client the player who has `code`, on one server.
async fn sign_in(code: String, user: &User) -> Result<(), Failure> {
    let open = async |identity| open_usual(identity, Rooms::DoNotCount, user).await;
    let mut connection = modern(past_a_lapse(user, open).await?)?;
    let secret = Secret(rand::random());
    let (name, class, already) = connection.ask(question::sign_in(code, secret)).await?;
    let class = class.map(|class| format!(", of {class}")).unwrap_or_default();
    if already {
        user.data.set_last_location(&connection.location());
        return say(&[format!("You are {name}{class} already.")]);
    }
    adopt(&connection, secret, user)?;
    say(&[format!("Signed in as {name}{class}. nim-client sign-out undoes that.")])
}
