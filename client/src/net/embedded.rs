//! The server inside the client, which stands in when no other is named.

use nim_server::{Server, Settings, Storage};

use super::address::Address;
use super::connection::{Connection, Identity};
use crate::data::{DataFolder, ServerLocation};
use crate::failure::Failure;

impl Connection {
    /// Connects to the server at `address`, or else to a private one on the data folder's store.
    pub(crate) async fn open_or_embed(
        address: Option<&Address>,
        mut identity: Identity,
    ) -> Result<Self, Failure> {
        if let Some(address) = address {
            return Self::open(address, &identity).await;
        }
        let storage = identity.data.private_storage();
        if storage == Storage::None {
            identity.data = DataFolder::default();
        }
        let server = Server::start(Settings::private(storage))?;
        let mut connection = Self::open(&Address::Own(server.address()), &identity).await?;
        connection.embedded = Some(server);
        Ok(connection)
    }

    /// Where the server is, as it is remembered.
    pub(crate) fn location(&self) -> ServerLocation {
        let (address, id) = (self.address().to_string(), self.server.id.to_string());
        match self.embedded {
            Some(_) => ServerLocation::Private,
            None => ServerLocation::Remote { address, id, one_room: self.server.one_room },
        }
    }

    /// What to call the server in a notice.
    pub(crate) fn title(&self) -> String {
        match self.embedded {
            Some(_) => "the private server on this computer".into(),
            None => format!("{} at {}", self.server.name, self.address()),
        }
    }
}

impl From<nim_server::StartError> for Failure {
    fn from(error: nim_server::StartError) -> Self {
        Self::Unfinished(error.to_string())
    }
}
