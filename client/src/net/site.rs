//! A connection together with the server inside the client, when that is where it leads.

use nim_server::{Server, Settings, Storage};

use super::{Address, Caller, Connection};
use crate::failure::Failure;
use crate::home::{Home, Place};

/// An open connection, and all that must live as long as it does.
pub(crate) struct Site {
    pub(crate) connection: Connection,
    pub(crate) caller: Caller,
    pub(crate) private: Option<Server>,
}

impl Site {
    /// Connects to the server at `address`, or else to a private one on the caller's store.
    pub(crate) async fn open(
        address: Option<&Address>,
        mut caller: Caller,
    ) -> Result<Self, Failure> {
        if let Some(address) = address {
            return Ok(Self {
                connection: Connection::open(address, &caller).await?,
                caller,
                private: None,
            });
        }
        let storage = caller.home.private_storage();
        if storage == Storage::None {
            caller.home = Home::default();
        }
        let server = Server::start(Settings::private(storage))
            .map_err(|error| Failure::Unfinished(error.to_string()))?;
        let connection = Connection::open(&Address::Ip(server.address()), &caller).await?;
        Ok(Self { connection, caller, private: Some(server) })
    }

    /// Where this is, as it is remembered.
    pub(crate) fn place(&self) -> Place {
        let server = &self.connection.server;
        match self.private {
            Some(_) => Place::Private,
            None => Place::Remote {
                address: self.connection.address().to_string(),
                id: server.id.to_string(),
                one_room: server.one_room,
            },
        }
    }

    /// What to call the server in a notice.
    pub(crate) fn title(&self) -> String {
        match self.private {
            Some(_) => "the private server on this computer".into(),
            None => format!("{} at {}", self.connection.server.name, self.connection.address()),
        }
    }
}
