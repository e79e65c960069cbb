//! `resume`: back to an unfinished game.

use std::time::Duration;

use clap::Args;
use nim_protocol::ClientMessage;

use super::flags::WithFlags;
use super::seating::{SeatFlags, sit};
use super::user::User;
use crate::console::{self, Stdin};
use crate::data::{Bookmark, DataFolder, ServerLocation};
use crate::failure::Failure;
use crate::game::{self, Choice, Options, Seat};
use crate::net::{self, Address, Connection, Identity};

/// How long `resume` tries a server that should be up, and a host who may still be coming back.
const SERVER_PATIENCE: Duration = Duration::from_secs(3);
const HOST_PATIENCE: Duration = Duration::from_secs(120);

/// Its arguments.
#[derive(Args)]
#[command(flags = "games numbers")]
pub(crate) struct Resume {
    #[command(flatten)]
    seat: SeatFlags,
}

impl Resume {
    /// Asks the named server for the player's latest game, or else goes by the bookmarks.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let options = self.seat.options(Choice::default())?;
        let Some(address) = &user.server else { return by_bookmark(&user.data, &options).await };
        let connection = Connection::open(address, &user.as_known()).await?;
        sit(connection, ClientMessage::Resume { token: None }, &options, user).await
    }
}

/// Goes back to the newest bookmark that still has a game, or else asks the private server.
async fn by_bookmark(data: &DataFolder, options: &Options) -> Result<(), Failure> {
    let mut stdin = Stdin::start()?;
    loop {
        let bookmark = data.latest_bookmark();
        let location = bookmark.as_ref().map_or(&ServerLocation::Private, |seat| &seat.location);
        let connection = reach(location, Identity::of(data)).await;
        let connection =
            connection.inspect_err(|_| bookmark.iter().for_each(Bookmark::postpone))?;
        let guest_port =
            if let ServerLocation::Hosted { port } = *location { Some(port) } else { None };
        let opening = ClientMessage::Resume { token: bookmark.as_ref().map(|seat| seat.token) };
        let exit = game::run(connection, opening, guest_port, &mut stdin, options).await?;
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
            net::redial(&address, &identity, HOST_PATIENCE, net::RESUME).await
        }
        Err(_) => net::redial(&address, &identity, SERVER_PATIENCE, net::RESUME).await,
    }
}
