//! The commands that lead to a table: which server, and what to ask it for.

use std::time::Duration;

use nim_protocol::{ClientMessage, DEFAULT_PORT};

use crate::commands::Invocation;
use crate::console::{self, Stdin};
use crate::data::{Bookmark, ServerLocation};
use crate::failure::Failure;
use crate::game;
use crate::game::Seat;
use crate::net::{self, Address, Connection, Identity};

/// How long `resume` tries a server that should be up, and a host who may still be coming back.
const SERVER_PATIENCE: Duration = Duration::from_secs(3);
const HOST_PATIENCE: Duration = Duration::from_secs(120);

/// Finds the server for `opening`, and plays or watches there.
pub(crate) async fn sit(opening: ClientMessage, invocation: &Invocation) -> Result<(), Failure> {
    use ClientMessage::{Match, Resume, Watch};
    let address = match (&invocation.server, &opening) {
        (Some(address), _) => Some(address.clone()),
        (None, Watch { code: Some(code) }) => Some(net::find_room(*code, &invocation.data).await?),
        (None, Match { .. } | Watch { .. }) => Some(net::find_server(&invocation.data).await?),
        (None, _) => None,
    };
    let identity = match opening {
        Watch { .. } | Resume { .. } => Identity::of(&invocation.data),
        _ => invocation.identity(),
    };
    let connection = Connection::open_or_embed(address.as_ref(), identity).await?;
    sit_at(connection, opening, invocation).await
}

/// Plays or watches on a connection that is open.
pub(crate) async fn sit_at(
    connection: Connection,
    opening: ClientMessage,
    invocation: &Invocation,
) -> Result<(), Failure> {
    if invocation.server.is_none() && connection.embedded.is_none() {
        console::notice(&format!("Found {}.", connection.title()));
    }
    if let (Some(asked), Some(given)) = (&connection.identity.name, &connection.name)
        && asked != given
    {
        console::notice(&format!("The name {asked} is taken here, so you are {given}."));
    }
    let guest_port = matches!(opening, ClientMessage::Host { .. }).then_some(DEFAULT_PORT);
    game::run(connection, opening, guest_port, &mut Stdin::start()?, &invocation.options())
        .await?
        .result
}

/// Goes back to the newest bookmark that still has a game, or else asks the private server.
pub(crate) async fn resume_latest(invocation: &Invocation) -> Result<(), Failure> {
    let mut stdin = Stdin::start()?;
    loop {
        let bookmark = invocation.data.latest_bookmark();
        let location = bookmark.as_ref().map_or(&ServerLocation::Private, |seat| &seat.location);
        let connection = reach(location, Identity::of(&invocation.data)).await;
        let connection =
            connection.inspect_err(|_| bookmark.iter().for_each(Bookmark::postpone))?;
        let guest_port =
            if let ServerLocation::Hosted { port } = *location { Some(port) } else { None };
        let opening = ClientMessage::Resume { token: bookmark.as_ref().map(|seat| seat.token) };
        let exit =
            game::run(connection, opening, guest_port, &mut stdin, &invocation.options()).await?;
        if exit.seat != Seat::NeverFound || !bookmark.is_some_and(Bookmark::remove) {
            return exit.result;
        }
    }
}

async fn reach(location: &ServerLocation, mut identity: Identity) -> Result<Connection, Failure> {
    let ServerLocation::Remote { address, id, one_room } = location else {
        return Connection::open_or_embed(None, identity).await;
    };
    let address: Address = address.parse().map_err(|why| {
        Failure::Unfinished(format!(
            "The note of your last game has a bad address ({why}); name its server with --server."
        ))
    })?;
    identity.expects = id.parse().ok();
    match Connection::open(&address, &identity).await {
        opened @ (Ok(_) | Err(Failure::KeyChanged { .. })) => opened,
        Err(_) if *one_room => {
            console::notice(&format!("Waiting for the host at {address} to resume too..."));
            net::redial(&address, &identity, HOST_PATIENCE).await
        }
        Err(_) => net::redial(&address, &identity, SERVER_PATIENCE).await,
    }
}
