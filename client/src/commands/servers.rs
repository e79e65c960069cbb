//! Which server a command talks to.

use nim_protocol::{RoomCode, Secret};

use super::user::User;
use crate::console;
use crate::data::ServerLocation;
use crate::failure::Failure;
use crate::net::{self, Address, Connection, Identity, RoomLink, question};

/// Whether a friend's room, whose server is there for one game, can answer a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rooms {
    Count,
    DoNotCount,
}

/// The named server; or else the one on the LAN that has `code`, or that everyone there prefers.
pub(super) async fn find(code: Option<RoomCode>, user: &User) -> Result<Address, Failure> {
    match (&user.server, code) {
        (Some(address), _) => Ok(address.clone()),
        (None, Some(code)) => net::find_room(code, &user.data).await,
        (None, None) => net::find_server(&user.data).await,
    }
}

/// Connects to the named server, or the one last played on, or the private one.
pub(super) async fn open_usual(
    identity: Identity,
    rooms: Rooms,
    user: &User,
) -> Result<Connection, Failure> {
    if let Some(address) = &user.server {
        return Connection::open(address, &identity).await;
    }
    let connection = match last_played_on(&identity, rooms).await {
        Some(connection) => connection?,
        None => Connection::open_or_embed(None, identity).await?,
    };
    console::notice(&format!("From {}.", connection.title()));
    Ok(connection)
}

async fn last_played_on(identity: &Identity, rooms: Rooms) -> Option<Result<Connection, Failure>> {
    let ServerLocation::Remote { address, id, one_room } = identity.data.last_location()? else {
        return None;
    };
    let identity = Identity { expects: id.parse().ok(), ..identity.clone() };
    let why_not = if one_room && rooms == Rooms::DoNotCount {
        format!("You last played in a private room at {address}, which is for that game alone.")
    } else {
        match Connection::open(&address.parse().ok()?, &identity).await {
            opened @ (Ok(_) | Err(Failure::SignedOut(_) | Failure::KeyChanged { .. })) => {
                return Some(opened);
            }
            Err(_) => format!("The server that you last played on, at {address}, is gone."),
        }
    };
    console::notice(&why_not);
    None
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
    user: &User,
    open: impl AsyncFn(Identity) -> Result<Connection, Failure>,
) -> Result<Connection, Failure> {
    match open(user.as_known()).await {
        Err(Failure::SignedOut(sentence)) => {
            console::notice(&sentence);
            user.data.reread();
            open(user.as_known()).await
        }
        opened => opened,
    }
}

/// Makes a player of a stranger. One who has a name keeps it, unless `--name` was typed.
pub(super) async fn as_player(connection: Connection, user: &User) -> Result<Connection, Failure> {
    let connection = modern(connection)?;
    if user.is_name_typed {
        named(connection, user).await
    } else {
        with_some_name(connection, user).await
    }
}

/// Makes a player of a stranger, and renames nobody.
pub(super) async fn with_some_name(
    connection: Connection,
    user: &User,
) -> Result<Connection, Failure> {
    if connection.name.is_some() { Ok(connection) } else { named(connection, user).await }
}

async fn named(mut connection: Connection, user: &User) -> Result<Connection, Failure> {
    let identity = Identity { data: connection.identity.data.clone(), ..user.as_named() };
    let mut named = Connection::open(connection.address(), &identity).await?;
    named.embedded = connection.embedded.take();
    Ok(named)
}

/// Has later commands go to this server, as the player whom `secret` names.
pub(super) fn adopt(connection: &Connection, secret: Secret, user: &User) -> Result<(), Failure> {
    user.data.sign_in(connection.server.id, connection.address().to_string(), secret)?;
    user.data.set_last_location(&connection.location());
    Ok(())
}

/// Connects to the server that has the class or the tournament of `link`.
pub(super) async fn open_for(link: &RoomLink, user: &User) -> Result<Connection, Failure> {
    let address = find(Some(link.code), &user.following(link)?).await?;
    modern(Connection::open(&address, &user.as_known()).await?)
}

/// Connects as a player to the server that has `class`, or else to the one that `match` would use.
pub(super) async fn open_to_make(
    class: Option<RoomCode>,
    user: &User,
) -> Result<Connection, Failure> {
    let connection = Connection::open(&find(class, user).await?, &user.as_known()).await?;
    if user.server.is_none() {
        console::notice(&format!("Found {}.", connection.title()));
    }
    as_player(connection, user).await
}

/// Connects to the usual server, for a lesson or a puzzle.
pub(super) async fn open_to_practise(
    identity: Identity,
    user: &User,
) -> Result<Connection, Failure> {
    let connection = open_usual(identity, Rooms::DoNotCount, user).await?;
    match connection.has_requests() {
        true => Ok(connection),
        false => Err(Failure::Unfinished(format!(
            "There are no lessons or puzzles on {}; upgrade it, or name another with --server.",
            connection.title()
        ))),
    }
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
