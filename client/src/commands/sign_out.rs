//! `sign-out`: back to whoever this client was before.

use super::report::say;
use super::user::User;
use crate::console;
use crate::data::SignIn;
use crate::failure::Failure;
use crate::net::{Connection, Identity, Role, question};

/// Forgets a sign-in, and has its server forget this device too if it can be reached.
pub(super) async fn run(user: &User) -> Result<(), Failure> {
    let Some(sign_in) = meant(user).await? else {
        return say(&["Nobody is signed in here, so nothing has changed.".into()]);
    };
    let told = tell_server(&sign_in, user).await;
    sign_in.forget()?;
    if !matches!(told, Ok(()) | Err(Failure::SignedOut(_))) {
        console::notice("The server could not be told, but this computer has forgotten you.");
    }
    say(&["Signed out.".into()])
}

/// The sign-in on the named server, or else on the one last played on, or else the latest.
async fn meant(User { data, server, .. }: &User) -> Result<Option<SignIn>, Failure> {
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

async fn tell_server(sign_in: &SignIn, user: &User) -> Result<(), Failure> {
    let address = user.server.clone().or_else(|| sign_in.address.parse().ok());
    let identity = Identity { expects: Some(sign_in.server), ..user.as_known() };
    Connection::open_or_embed(address.as_ref(), identity).await?.ask(question::sign_out()).await
}
