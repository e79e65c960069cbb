//! `sign-in` and `sign-out`.

use nim_protocol::Secret;

use super::servers::{as_player, modern, past_a_lapse, say};
use crate::commands::Invocation;
use crate::console;
use crate::data::SignIn;
use crate::failure::Failure;
use crate::net::{Connection, Identity, Role, question};

/// Prints the code of the player that this client is.
pub(crate) async fn show_code(invocation: &Invocation) -> Result<(), Failure> {
    let connection = super::history::open(Identity::of(&invocation.data), invocation).await?;
    let mut connection = as_player(connection, invocation).await?;
    say(&[format!("Sign-in code: {}", connection.ask(question::sign_in_code()).await?)])?;
    let name = connection.name.as_deref().unwrap_or("you");
    console::notice(&format!("Whoever types it on this server is {name}, so keep it to yourself."));
    Ok(())
}

/// Makes this client the player who has `code`, on one server.
pub(crate) async fn sign_in(code: &str, invocation: &Invocation) -> Result<(), Failure> {
    let open = async |identity| super::history::open(identity, invocation).await;
    let mut connection = modern(past_a_lapse(invocation, open).await?)?;
    let secret = Secret(rand::random());
    let (name, class, already) = connection.ask(question::sign_in(code.into(), secret)).await?;
    let class = class.map(|class| format!(", of {class}")).unwrap_or_default();
    if already {
        invocation.data.set_last_location(&connection.location());
        return say(&[format!("You are {name}{class} already.")]);
    }
    adopt(&connection, secret, invocation)?;
    say(&[format!("Signed in as {name}{class}. nim-client sign-out undoes that.")])
}

/// Has later commands go to this server, as the player whom `secret` names.
pub(super) fn adopt(
    connection: &Connection,
    secret: Secret,
    Invocation { data, .. }: &Invocation,
) -> Result<(), Failure> {
    data.sign_in(connection.server.id, connection.address().to_string(), secret)?;
    data.set_last_location(&connection.location());
    Ok(())
}

/// Forgets a sign-in, and has its server forget this device too if it can be reached.
pub(crate) async fn sign_out(invocation: &Invocation) -> Result<(), Failure> {
    let Some(sign_in) = meant(invocation).await? else {
        return say(&["Nobody is signed in here, so nothing has changed.".into()]);
    };
    let told = tell_server(&sign_in, invocation).await;
    sign_in.forget()?;
    if !matches!(told, Ok(()) | Err(Failure::SignedOut(_))) {
        console::notice("The server could not be told, but this computer has forgotten you.");
    }
    say(&["Signed out.".into()])
}

/// The sign-in on the named server, or else on the one last played on, or else the latest.
async fn meant(Invocation { data, server, .. }: &Invocation) -> Result<Option<SignIn>, Failure> {
    let all = data.sign_ins();
    let Some(latest) = all.first() else { return Ok(None) };
    let Some(address) = server else {
        let last = data.last_location().and_then(|location| data.sign_in_on(location.server()?));
        return Ok(last.or_else(|| Some(latest.clone())));
    };
    if let Ok(stranger) = Connection::open(address, &Identity::nobody(data, Role::Scout)).await {
        return Ok(data.sign_in_on(stranger.server.id));
    }
    match all.iter().find(|sign_in| sign_in.address == address.to_string()) {
        Some(sign_in) => Ok(Some(sign_in.clone())),
        None => Err(Failure::Unfinished(format!(
            "Cannot reach {address}, and the latest sign-in is at {0}; to end that one, add --server {0}.",
            latest.address
        ))),
    }
}

async fn tell_server(sign_in: &SignIn, invocation: &Invocation) -> Result<(), Failure> {
    let address = invocation.server.clone().or_else(|| sign_in.address.parse().ok());
    let identity = Identity { expects: Some(sign_in.server), ..Identity::of(&invocation.data) };
    Connection::open_or_embed(address.as_ref(), identity).await?.ask(question::sign_out()).await
}
