//! The commands about who this client is, and about classes and tournaments.

use nim_protocol::{RoomCode, printable};

use crate::commands::Invocation;
use crate::console;
use crate::failure::Failure;
use crate::net::{self, Connection, Identity, question};

/// Prints `lines`, made printable.
pub(super) fn say(lines: &[String]) -> Result<(), Failure> {
    console::print(&lines.iter().map(|line| printable(line) + "\n").collect::<String>())
}

/// Refuses a server from before classes.
pub(super) fn modern(connection: Connection) -> Result<Connection, Failure> {
    match connection.has_requests() {
        true => Ok(connection),
        false => Err(Failure::Unfinished(format!(
            "There are no classes, tournaments or sign-in codes on {}; upgrade it, or name another with --server.",
            connection.title()
        ))),
    }
}

/// Connects with `open` and no name. A sign-in that has lapsed is mentioned, and is no obstacle.
pub(super) async fn past_a_lapse(
    invocation: &Invocation,
    open: impl AsyncFn(Identity) -> Result<Connection, Failure>,
) -> Result<Connection, Failure> {
    match open(Identity::of(&invocation.data)).await {
        Err(Failure::SignedOut(sentence)) => {
            console::notice(&sentence);
            invocation.data.reread();
            open(Identity::of(&invocation.data)).await
        }
        opened => opened,
    }
}

/// Makes a player of a stranger. One who has a name keeps it, unless `--name` was typed.
pub(super) async fn as_player(
    connection: Connection,
    invocation: &Invocation,
) -> Result<Connection, Failure> {
    let mut connection = modern(connection)?;
    if connection.name.is_some() && !invocation.is_name_typed {
        return Ok(connection);
    }
    let identity = Identity { data: connection.identity.data.clone(), ..invocation.identity() };
    let mut named = Connection::open(connection.address(), &identity).await?;
    named.embedded = connection.embedded.take();
    Ok(named)
}

/// Connects to the server that has `code`.
pub(super) async fn open_for_code(
    code: RoomCode,
    invocation: &Invocation,
) -> Result<Connection, Failure> {
    let address = match &invocation.server {
        Some(address) => address.clone(),
        None => net::find_room(code, &invocation.data).await?,
    };
    modern(Connection::open(&address, &Identity::of(&invocation.data)).await?)
}

/// Connects as a player to the server that has `class`, or else to the one that `match` would use.
pub(super) async fn open_to_make(
    class: Option<RoomCode>,
    invocation: &Invocation,
) -> Result<Connection, Failure> {
    let address = match (&invocation.server, class) {
        (Some(address), _) => address.clone(),
        (None, Some(class)) => net::find_room(class, &invocation.data).await?,
        (None, None) => net::find_server(&invocation.data).await?,
    };
    let connection = Connection::open(&address, &Identity::of(&invocation.data)).await?;
    if invocation.server.is_none() {
        console::notice(&format!("Found {}.", connection.title()));
    }
    as_player(connection, invocation).await
}

/// The link that joins `code`, and one to its `page` that signs a browser in as this player.
pub(super) async fn links(
    connection: &mut Connection,
    page: &str,
    code: RoomCode,
) -> Result<[String; 2], Failure> {
    let origin = format!("http://{}", connection.address());
    let (link, base) = connection.ask(question::link(origin, code)).await?;
    let own = format!("{base}/{page}/{code}#{}", connection.ask(question::sign_in_code()).await?);
    Ok([link, own])
}
